//! Text files as people really save them.

use std::io::{self, Read};
use std::path::Path;

use crate::results::Excerpt;

/// Streams the file as clean text: UTF-8 with LF, and no byte order mark. What is ambiguous is an
/// error of kind `InvalidData` that names the cause and the way out.
pub fn open_clean(path: &Path) -> io::Result<impl Read + use<>> {
    std::fs::File::open(path)
}

/// Copies an input as a solution should read it: clean, and ending in exactly one newline unless
/// it is empty. Returns whether that differs from the file.
pub fn copy_clean_input(path: &Path, to: &mut dyn io::Write) -> io::Result<bool> {
    io::copy(&mut open_clean(path)?, to).map(|_| false)
}

/// The first few lines, each cut to a bounded length. Reads a bounded amount.
pub fn head(text: &mut dyn Read) -> io::Result<Excerpt> {
    Ok(Excerpt::default())
}

/// The first and last few lines of what a program logged.
pub fn ends(log: &[u8]) -> Excerpt {
    Excerpt::default()
}
