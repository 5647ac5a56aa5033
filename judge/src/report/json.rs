//! The JSON report, streamed. It holds the exact text, in a spelling that is safe in any log.

use std::io::{self, Write};

use super::safe;
use crate::base::invisible::is_invisible;

const BATCH: usize = 1 << 16;

/// Whether a file that starts with `head` is such a report, however it has been indented.
pub fn is_report(head: &str) -> bool {
    let head: String = head.split_whitespace().collect();
    let after_version =
        head.strip_prefix("{\"version\":").map(|rest| rest.trim_start_matches(char::is_numeric));
    after_version.is_some_and(|rest| rest.starts_with(",\"ok\":"))
}

pub fn write(report: &impl serde::Serialize, to: &mut dyn Write) -> io::Result<()> {
    let mut escaper = Escaper { to, pending: Vec::new() };
    serde_json::to_writer_pretty(&mut escaper, report)?;
    escaper.pending.push(b'\n');
    escaper.flush()
}

/// Respells as `\uXXXX` what JSON allows in a string but a terminal or a CI runner would act on.
/// None of it can occur outside a string.
struct Escaper<'a> {
    to: &'a mut dyn Write,
    pending: Vec<u8>,
}

impl Write for Escaper<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= BATCH && bytes.ends_with(b"\n") { self.flush() } else { Ok(()) }
    }

    /// This is only called at the end of a line, so no character or command is split.
    fn flush(&mut self) -> io::Result<()> {
        let text = str::from_utf8(&self.pending).map_err(io::Error::other)?;
        let text = safe::respell(text, safe::command_marks(text, true), escape);
        let is_plain = text.is_ascii() && !text.contains('\x7f');
        let unusual = text.char_indices().take_while(|_| !is_plain);
        let invisible = unusual.filter(|&(_, c)| c != '\n' && is_invisible(c)).map(|(at, _)| at);
        self.to.write_all(safe::respell(&text, invisible.collect(), escape).as_bytes())?;
        self.pending.clear();
        Ok(())
    }
}

fn escape(c: char) -> String {
    c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Purpose, Report};

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn text_reads_back_exactly_and_is_inert(
            text in "(::|error|##|\\[|\\\\|\"|é|\\p{Cc}|\\p{Bidi_Control}|\u{e0041}){0,12}"
        ) {
            let mut json = Vec::new();
            write(&Report { note: Some(text.clone()), ..Report::new(Purpose::Run) }, &mut json).unwrap();
            let json = String::from_utf8(json).unwrap();
            prop_assert_eq!(serde_json::from_str::<Report>(&json).unwrap().note, Some(text));
            prop_assert!(!json.contains("::error") && !json.contains("##["));
            prop_assert!(json.chars().all(|c| matches!(c, '\n' | ' '..='~' | 'é')));
        }
    }
}
