//! C and C++ as the preprocessor reads them, line by line.

use crate::language::Syntax;
use crate::language::tokens::{Kind, is_word, pieces};

/// A line, with those that a backslash, a comment or a raw string joins to it.
pub struct Line<'a> {
    pub raw: &'a [u8],
    /// Its text without comments, line ends and outer spaces.
    pub code: String,
}

impl Line<'_> {
    /// The name of its directive, and what follows that.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let rest = self.code.strip_prefix('#')?.trim_start();
        let name = first_name(rest);
        Some((name, rest[name.len()..].trim_start()))
    }
}

pub fn first_name(text: &str) -> &str {
    text.split(|letter| !is_word(letter)).next().unwrap_or_default()
}

pub fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let (mut lines, mut start, mut code) = (Vec::new(), 0, Vec::new());
    for (kind, span) in pieces(text, Syntax::C) {
        let (end, piece) = (span.end, &text[span]);
        match (kind, piece) {
            (Kind::Comment, _) => code.push(b' '),
            (Kind::Space, [b'\\', ..]) => {}
            _ => code.extend_from_slice(piece),
        }
        if piece == b"\n" || end == text.len() {
            lines.push(Line {
                raw: &text[start..end],
                code: String::from_utf8_lossy(&code).trim().to_owned(),
            });
            start = end;
            code.clear();
        }
    }
    lines
}
