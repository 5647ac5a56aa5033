//! Finds a line of the solution's own in one frame of a trace.

use super::shortened;
use crate::compile::OwnSource;
use crate::model::Caller;

pub fn named_in(frame: &str, sources: &[OwnSource]) -> Option<Caller> {
    // The JDK's frames give bare file names, which a solution's may share.
    if frame.contains("java.base/") {
        return None;
    }
    let mut marks = frame.match_indices("\", line ").chain(frame.match_indices(':'));
    marks.find_map(|(at, mark)| {
        let after = &frame[at + mark.len()..];
        let line: u64 = after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let source =
            sources.iter().find(|source| source.names.iter().any(|name| ends_in_path(&frame[..at], name)))?;
        let code =
            source.text.split(|&byte| byte == b'\n').nth(usize::try_from(line).ok()?.checked_sub(1)?)?;
        Some(Caller { file: source.shown.clone(), line, code: shortened(&String::from_utf8_lossy(code)) })
    })
}

/// Whether `name` is the whole of the path that ends `text`, and not the tail of a library's.
fn ends_in_path(text: &str, name: &str) -> bool {
    let Some(before) = text.strip_suffix(name) else { return false };
    let before =
        before.trim_end_matches("./").trim_end_matches("file://").trim_end_matches("command-line-arguments/");
    before.is_empty() || before.ends_with([' ', '\t', '"', '('])
}
