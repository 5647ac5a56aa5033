//! Reads files without ever waiting for one, and writes them so that nothing is half-written or lost.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::diagnostic::Fault;
use super::folder::folder_of;
use super::sys;

/// A draft is hidden, so that it is never taken for a case.
pub const DRAFT_PREFIX: &str = ".judge-";

/// Opens a regular file. A FIFO or a device could block or never end, so it is `Unsupported`.
pub fn open(path: &Path) -> io::Result<File> {
    open_with_size(path).map(|(file, _)| file)
}

pub fn open_with_size(path: &Path) -> io::Result<(File, u64)> {
    let file = sys::open_without_waiting(path)?;
    match file.metadata()? {
        about if about.is_file() => Ok((file, about.len())),
        _ => Err(io::Error::new(io::ErrorKind::Unsupported, "it is not a regular file")),
    }
}

/// The first `most` bytes of a regular file.
pub fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    read_up_to(open(path)?, most)
}

pub fn read_up_to(from: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// The whole of a regular file of the user's.
pub fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    read_start(path, u64::MAX).map_err(|error| Fault::file("read", path, &error))
}

/// The `content` of `path` as text, for a file in which no byte may be lost.
pub fn utf8(path: &Path, content: Vec<u8>) -> Result<String, Fault> {
    String::from_utf8(content)
        .map_err(|_| Fault::problem(format!("{} is not UTF-8.", path.display())).help("Save it as UTF-8."))
}

/// Replaces `path` in one step with what `write` writes.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    draft(path, write)?.persist(path).map(drop).map_err(|failure| failure.error)
}

/// As [`replace`], but fails with `AlreadyExists` rather than overwrite anything.
pub fn create(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    draft(path, write)?.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// As [`create`], for content in memory that is written for the user.
pub fn write_new(path: &Path, content: &[u8]) -> Result<(), Fault> {
    create(path, |to| to.write_all(content)).map_err(|error| Fault::file("write", path, &error))
}

/// Writes each content to its path under `root`, which is a new folder of the judge's own.
pub fn write_all<P: AsRef<Path>, C: AsRef<[u8]>>(
    root: &Path,
    all: impl IntoIterator<Item = (P, C)>,
) -> io::Result<()> {
    all.into_iter().try_for_each(|(path, content)| {
        let file = root.join(path);
        fs::create_dir_all(folder_of(&file)).and_then(|()| fs::write(file, content))
    })
}

fn draft(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    let mut draft = sys::ordinary_file().prefix(DRAFT_PREFIX).tempfile_in(folder)?;
    let mut buffered = BufWriter::new(draft.as_file_mut());
    write(&mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    Ok(draft)
}

/// `io::copy`, with a buffer fit for hundreds of megabytes that costs little for a few bytes.
pub fn copy_all(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<()> {
    if io::copy(&mut from.take(1 << 16), to)? == 1 << 16 {
        io::copy(&mut io::BufReader::with_capacity(1 << 18, from), to)?;
    }
    Ok(())
}
