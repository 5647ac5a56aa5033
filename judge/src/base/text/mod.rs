//! Text files as people really save them.

mod clean;
mod encoding;
mod excerpt;
mod placeholders;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

pub use clean::Clean;
pub use excerpt::{Excerpt, Line, Position, WHOLE_BYTES, Window, ends, head, spell, whole};
pub use placeholders::{fill_in, placeholders};

use super::diagnostic::Fault;
use super::files;
use super::units::show_size;

/// Streams a regular file as clean text: UTF-8 with LF, and no byte order mark. What is ambiguous is an
/// error of kind `InvalidData` that names the cause and the way out. A binary file passes untouched.
pub fn open_clean(path: &Path) -> io::Result<Clean<File>> {
    let (file, size) = files::open_with_size(path)?;
    Clean::new(file, Some(size))
}

/// As [`open_clean`], but a file that is to be read `verbatim` stays as it is.
pub fn open(path: &Path, verbatim: bool) -> io::Result<Box<dyn Read>> {
    Ok(if verbatim { Box::new(files::open(path)?) } else { Box::new(open_clean(path)?) })
}

/// The clean bytes of a settings file, which may hold at most `most` of them.
pub fn read_bytes(path: &Path, most: u64) -> Result<Vec<u8>, Fault> {
    let read = open_clean(path).and_then(|text| files::read_up_to(text, most + 1));
    let bytes = read.map_err(|error| Fault::file("read", path, &error))?;
    if bytes.len() as u64 > most {
        return Err(Fault::problem(format!("{} is over the limit of {}.", path.display(), show_size(most)))
            .help("Shorten it."));
    }
    Ok(bytes)
}

/// As [`read_bytes`], for a format in which a stray byte of a code page does no harm.
pub fn read(path: &Path, most: u64) -> Result<String, Fault> {
    read_bytes(path, most).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// A source file as UTF-8 with no byte order mark. Its line ends stay, since a string may hold them.
pub fn decode_source(bytes: Vec<u8>) -> Vec<u8> {
    let mut decoded = Vec::new();
    let is_wide = matches!(encoding::Encoding::of(&bytes), encoding::Encoding::Wide(wide) if wide.decode(&bytes, &mut decoded).is_some());
    let text = if is_wide { decoded } else { bytes };
    text.strip_prefix(encoding::BOM).map(Vec::from).unwrap_or(text)
}

/// Copies an input as a solution should read it: clean, and ending in a newline unless it is empty or binary.
///
/// Blank lines at the end stay. `0\n\n` may be a length and an empty list, and without its last
/// line a correct solution would crash.
pub fn copy_clean_input(path: &Path, to: &mut dyn io::Write) -> io::Result<bool> {
    copy_input(open_clean(path)?, to)
}

/// As [`copy_clean_input`], for an input in memory.
pub fn clean_input(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut clean = Vec::with_capacity(bytes.len() + 1);
    copy_input(Clean::new(bytes, Some(bytes.len() as u64))?, &mut clean).map(|_| clean)
}

/// Gives whether the copy differs from the original.
fn copy_input(mut input: Clean<impl Read>, to: &mut dyn io::Write) -> io::Result<bool> {
    let mut last = b'\n';
    while let piece @ [.., end] = input.fill_buf()? {
        to.write_all(piece)?;
        last = *end;
        let length = piece.len();
        input.consume(length);
    }
    let lacks_newline = last != b'\n' && !input.is_binary();
    if lacks_newline {
        to.write_all(b"\n")?;
    }
    Ok(lacks_newline || input.has_changed())
}

/// The number of the line that holds the byte at `offset`, counted from 1.
pub fn line_at(text: &[u8], offset: usize) -> u64 {
    Position::START.after(&text[..offset.min(text.len())]).line
}
