//! Cuts a few short lines out of a text of any size.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use crate::base::files::read_up_to;

/// A few lines out of a text of any size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// Their numbers rise, and jump where lines are left out. An empty text has none.
    pub lines: Vec<Line>,
    /// Whether the text goes on after the last line.
    pub more: bool,
    /// The number and column of the first mismatch on this side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focus: Option<(u64, u64)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub number: u64,
    /// The column of the first character of `text`; above 1 if the line's start is left out.
    pub column: u64,
    /// The line end is left out. A byte that is not UTF-8 is spelt `\xNN`.
    pub text: String,
    /// Whether the line goes on after `text`.
    pub cut: bool,
}

/// The most characters kept of a line.
const WIDTH: usize = 200;
const HEAD_LINES: usize = 10;
const HEAD_BYTES: usize = 64 * 1024;
/// How many lines of a log are kept from its start, and from its end.
const LOG_LINES: (usize, usize) = (6, 10);
/// Lines on each side of a focus.
const CONTEXT: usize = 3;

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where `bytes` end if they start here.
    pub fn after(self, bytes: &[u8]) -> Self {
        match memchr::memrchr(b'\n', bytes) {
            None => Self { line: self.line, column: self.column + characters(bytes) },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count() as u64,
                column: 1 + characters(&bytes[last + 1..]),
            },
        }
    }
}

fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

fn characters(bytes: &[u8]) -> u64 {
    let starts = || bytes.iter().filter(|byte| starts_character(**byte)).count();
    (if bytes.is_ascii() { bytes.len() } else { starts() }) as u64
}

/// The text of `bytes`, with `\xNN` for each that is not UTF-8.
pub fn spell(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// The length in bytes of the first `count` characters, where each stray byte counts as one.
fn length_of(bytes: &[u8], count: usize) -> usize {
    let lengths = bytes[..bytes.len().min(4 * count)]
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().map(char::len_utf8).chain(chunk.invalid().iter().map(|_| 1)));
    lengths.take(count).sum()
}

/// `bytes` is a line with its end, or as much of one as is known if the text `goes_on`.
fn line(start: Position, bytes: &[u8], goes_on: bool, keep_return: bool) -> Line {
    let (bytes, unfinished) = match bytes {
        [text @ .., b'\r', b'\n'] if !keep_return => (text, false),
        [text @ .., b'\n'] => (text, false),
        text => (text, goes_on),
    };
    let shown = length_of(bytes, WIDTH);
    let cut = unfinished || shown < bytes.len();
    Line { number: start.line, column: start.column, text: spell(&bytes[..shown]), cut }
}

fn line_from_start((number, bytes): (u64, &[u8]), goes_on: bool) -> Line {
    line(Position { line: number, column: 1 }, bytes, goes_on, false)
}

fn split_lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

/// The first few lines, each cut to a bounded length. Reads a bounded amount.
pub fn head(text: &mut dyn Read) -> io::Result<Excerpt> {
    let bytes = read_up_to(text, HEAD_BYTES as u64 + 1)?;
    let goes_on = bytes.len() > HEAD_BYTES;
    let mut all = (1..).zip(split_lines(&bytes[..bytes.len().min(HEAD_BYTES)]));
    let lines = all.by_ref().take(HEAD_LINES).map(|it| line_from_start(it, goes_on)).collect();
    Ok(Excerpt { lines, more: goes_on || all.next().is_some(), focus: None })
}

/// The most bytes of one text that `-v` shows.
pub const WHOLE_BYTES: usize = 1 << 20;

/// Every line, uncut, of the first `most` bytes.
pub fn whole(text: &mut dyn Read, most: usize) -> io::Result<Excerpt> {
    let bytes = read_up_to(text, most as u64 + 1)?;
    let more = bytes.len() > most;
    let uncut = |(number, bytes): (u64, &[u8])| {
        let text = bytes.strip_suffix(b"\n").map(|text| text.strip_suffix(b"\r").unwrap_or(text));
        Line { number, column: 1, text: spell(text.unwrap_or(bytes)), cut: more && text.is_none() }
    };
    let lines = (1..).zip(split_lines(&bytes[..bytes.len().min(most)])).map(uncut).collect();
    Ok(Excerpt { lines, more, focus: None })
}

/// The first and last few lines of what a program logged.
pub fn ends(log: &[u8]) -> Excerpt {
    let log = log.trim_ascii_end();
    let mut all = split_lines(log);
    let mut kept: Vec<_> = (1..).zip(all.by_ref().take(LOG_LINES.0)).collect();
    let first = kept.len();
    kept.extend((1..=Position::START.after(log).line).rev().zip(all.rev().take(LOG_LINES.1)));
    kept[first..].reverse();
    Excerpt { lines: kept.into_iter().map(|it| line_from_start(it, false)).collect(), ..Excerpt::default() }
}

/// The bytes round one place in a text.
#[derive(Debug)]
pub struct Window {
    pub bytes: Vec<u8>,
    /// Where `bytes` start in the text.
    pub start: Position,
    /// An index into `bytes`, or their length at the end of the text.
    pub focus: usize,
    /// Whether the text goes on after `bytes`.
    pub goes_on: bool,
}

impl Window {
    pub fn place(&self) -> Position {
        self.start.after(&self.bytes[..self.focus])
    }

    /// The line of the focus and a few on each side. Long lines are cut to the columns round the focus.
    pub fn excerpt(&self, keep_returns: bool) -> Excerpt {
        let focus = self.place();
        let first_column =
            if focus.column > WIDTH as u64 * 3 / 4 { focus.column - WIDTH as u64 / 2 } else { 1 };
        let mut excerpt =
            Excerpt { lines: Vec::new(), more: self.goes_on, focus: Some((focus.line, focus.column)) };
        let mut next = self.start;
        for bytes in split_lines(&self.bytes) {
            let start = next;
            next = Position { line: start.line + 1, column: 1 };
            if start.line > focus.line + CONTEXT as u64 {
                excerpt.more = true;
                break;
            }
            if start.line + (CONTEXT as u64) < focus.line
                || start.line < focus.line && start.column > first_column
            {
                continue;
            }
            let mut starts = (0..bytes.len()).filter(|index| starts_character(bytes[*index]));
            // A line that ends before the chosen columns is shown from its start.
            let skipped = match first_column.saturating_sub(start.column) {
                0 => 0,
                columns => starts.nth(columns as usize).unwrap_or(0),
            };
            let (left_out, shown) = bytes.split_at(skipped);
            excerpt.lines.push(line(start.after(left_out), shown, self.goes_on, keep_returns));
        }
        excerpt
    }
}
