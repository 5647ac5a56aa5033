//! Unpacks a zip into the cache, refusing one that reaches outside itself or is unreasonably big.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use crate::base::diagnostic::{Fault, cause};
use crate::base::units::{GIB, show_size};
use crate::base::{files, folder, sys};
use crate::cache::Cache;

const MAX_LINK: u64 = 4096;

/// How much may still be written.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub entries: usize,
    pub bytes: u64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { entries: 200_000, bytes: 8 * GIB }
    }
}

impl Allowance {
    /// Takes one entry of that size out of it.
    pub fn spend(&mut self, bytes: u64) -> Option<()> {
        *self = Self { entries: self.entries.checked_sub(1)?, bytes: self.bytes.checked_sub(bytes)? };
        Some(())
    }
}

/// What becomes of a zip's symlinks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Links {
    /// They are kept, and one that leaves the zip is an error.
    Kept,
    /// Each leads only to itself.
    Cut,
}

pub fn is_zip(path: &Path) -> bool {
    folder::has_extension(path, &["zip", "kpp"]) && path.is_file()
}

/// The zip that `path` is or goes through, as `contest.zip/a` does, and the rest of the path.
pub fn split(path: &Path) -> Option<(&Path, &Path)> {
    let zip = path.ancestors().find(|ancestor| is_zip(ancestor))?;
    Some((zip, path.strip_prefix(zip).ok()?))
}

/// Where the file really is, if `path` goes through a zip.
pub fn resolve(path: &Path, cache: &Cache) -> Result<PathBuf, Fault> {
    split(path).map_or_else(|| Ok(path.to_owned()), |(zip, inner)| Ok(unpack(zip, cache)?.join(inner)))
}

/// The paths of the zip's files, or none if it cannot be read.
pub fn names(zip: &Path) -> Vec<String> {
    let archive = files::open(zip).ok().and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    let names = archive.iter().flat_map(ZipArchive::file_names).flatten();
    names.filter(|name| !name.ends_with('/')).map(String::from).collect()
}

/// Polygon calls its zips `name-7$linux.zip`, after the revision.
pub fn problem_name(zip: &Path) -> String {
    let stem = folder::stem_of(zip);
    let revised = stem.strip_suffix("$linux").or_else(|| stem.strip_suffix("$windows"));
    revised.and_then(|name| name.rsplit_once('-')).map_or(&*stem, |(name, _)| name).to_owned()
}

/// The folder in the cache that holds the zip's contents, less the folders that merely wrap them.
pub fn unpack(zip: &Path, cache: &Cache) -> Result<PathBuf, Fault> {
    let mut folder = cache.unpacked(zip, |into| {
        let file = files::open(zip).map_err(|error| Fault::file("read", zip, &error))?;
        extract(BufReader::new(file), into, &mut Allowance::default(), Links::Kept)
            .map_err(|refusal| refusal.into_fault(zip))
    })?;
    while let Ok([only]) = folder::entries(&folder).as_deref()
        && only.is_folder
        && !only.is_link
        && !["sample", "samples", "secret", "problems"].contains(&only.name.as_str())
    {
        folder = only.path.clone();
    }
    Ok(folder)
}

/// Unpacks a zip of students' files as it is. No link in it can be followed, so none has to be refused.
pub fn extract_foreign(zip: &Path, into: &Path, allowance: &mut Allowance) -> Result<(), UnpackError> {
    let file = files::open(zip).map_err(|error| UnpackError::Damaged(cause(&error)))?;
    extract(BufReader::new(file), into, allowance, Links::Cut)
}

#[derive(Debug)]
pub enum UnpackError {
    Damaged(String),
    Unsafe(String),
    TooBig(String),
    Disk(io::Error),
}

impl UnpackError {
    pub fn into_fault(self, zip: &Path) -> Fault {
        let (why, way_out) = match self {
            Self::Damaged(why) => (why, "Download it again, or unpack it yourself and judge the folder."),
            Self::Unsafe(why) => (why, "Pack it again with paths and links that stay inside it."),
            Self::TooBig(why) => (why, "If you trust it, unpack it yourself and judge the folder."),
            Self::Disk(error) => return Fault::system(&format!("unpack {}", zip.display()), &error),
        };
        Fault::problem(format!("cannot unpack {}: {why}. {way_out}", zip.display()))
    }

    fn damaged(error: impl ToString) -> Self {
        Self::Damaged(error.to_string())
    }

    /// The error for a failure to make the entry `path` on the disk.
    fn making(path: &Path, error: io::Error) -> Self {
        use io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory};
        match error.kind() {
            AlreadyExists | IsADirectory | NotADirectory => {
                Self::Damaged(format!("`{}` clashes with another entry", path.display()))
            }
            InvalidFilename | InvalidInput => {
                Self::Damaged(format!("`{}`: {}", path.display(), cause(&error)))
            }
            _ => Self::Disk(error),
        }
    }
}

fn extract(
    zip: impl Read + Seek,
    into: &Path,
    allowance: &mut Allowance,
    treatment: Links,
) -> Result<(), UnpackError> {
    let mut archive = ZipArchive::new(zip).map_err(UnpackError::damaged)?;
    let paths = check_contents(&mut archive, allowance)?;
    let mut links = Vec::new();
    for (index, path) in paths.iter().enumerate().filter(|(_, path)| !path.starts_with("__MACOSX")) {
        let mut entry = archive.by_index(index).map_err(UnpackError::damaged)?;
        let is_folder = entry.is_dir() || path.as_os_str().is_empty();
        let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
        fs::create_dir_all(into.join(folder)).map_err(|error| UnpackError::making(path, error))?;
        if entry.is_symlink() && !is_folder {
            let mut target = String::new();
            entry.take(MAX_LINK).read_to_string(&mut target).map_err(UnpackError::damaged)?;
            links.push((path, if treatment == Links::Cut { folder::name_of(path) } else { target }));
        } else if !is_folder {
            let file =
                sys::create_new(&into.join(path), entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0));
            let size = entry.size();
            copy(&mut entry, size, path, &mut file.map_err(|error| UnpackError::making(path, error))?)?;
        }
    }
    // Links come last, so that nothing is written through one and each lies in a real folder.
    for (path, target) in links {
        if !stays_inside(path, Path::new(&target)) {
            return Err(UnpackError::Unsafe(format!(
                "the link `{}` to `{target}` leaves it",
                path.display()
            )));
        }
        sys::symlink(target, into.join(path)).map_err(|error| UnpackError::making(path, error))?;
    }
    Ok(())
}

/// Checks the table of contents before anything is written, and gives each entry's path.
fn check_contents(
    archive: &mut ZipArchive<impl Read + Seek>,
    allowance: &mut Allowance,
) -> Result<Vec<PathBuf>, UnpackError> {
    if archive.len() > allowance.entries {
        return Err(UnpackError::TooBig(format!(
            "it has {} entries, and the limit is {}",
            archive.len(),
            allowance.entries
        )));
    }
    let mut left = *allowance;
    let mut paths = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(UnpackError::damaged)?;
        let name = entry.name().map_err(UnpackError::damaged)?;
        paths.push(
            inner_path(&name).ok_or_else(|| UnpackError::Unsafe(format!("the path `{name}` leaves it")))?,
        );
        if left.spend(entry.size()).is_none() {
            return Err(UnpackError::TooBig(format!(
                "it holds more than the limit of {}",
                show_size(allowance.bytes)
            )));
        }
    }
    *allowance = left;
    Ok(paths)
}

/// A relative path that cannot climb. Windows tools write backslashes.
pub(super) fn inner_path(name: &str) -> Option<PathBuf> {
    let name = name.replace('\\', "/");
    let parts = Path::new(&name).components().filter(|part| *part != Component::CurDir);
    parts.map(|part| is_name(&part).then_some(part)).collect()
}

/// `..` is allowed only at the start: after a name, which may be a link, it could lead anywhere.
fn stays_inside(link: &Path, target: &Path) -> bool {
    let parts: Vec<_> = target.components().filter(|part| *part != Component::CurDir).collect();
    let climbs = parts.iter().take_while(|part| **part == Component::ParentDir).count();
    !target.as_os_str().is_empty()
        && climbs < link.components().count()
        && parts[climbs..].iter().all(is_name)
}

fn is_name(part: &Component<'_>) -> bool {
    matches!(part, Component::Normal(name) if sys::is_plain_name(&name.to_string_lossy()))
}

/// Copies no more than the `size` that the table of contents promised.
fn copy(entry: &mut impl Read, mut size: u64, path: &Path, to: &mut File) -> Result<(), UnpackError> {
    let damaged = |why: &str| UnpackError::Damaged(format!("`{}` is damaged ({why})", path.display()));
    let mut buffer = [0; 1 << 16];
    loop {
        let read = entry.read(&mut buffer).map_err(|error| damaged(&cause(&error)))?;
        if read == 0 {
            return Ok(());
        }
        size = size.checked_sub(read as u64).ok_or_else(|| damaged("it is longer than it says"))?;
        to.write_all(&buffer[..read]).map_err(UnpackError::Disk)?;
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;
    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;
    use crate::base::folder::RealPath;

    /// An entry with a target is a link.
    fn zip_of(entries: &[(String, Option<String>)]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, target) in entries {
            // A repeated name is refused by the writer, and left out.
            let _ = match target {
                Some(target) => zip.add_symlink(name, target, SimpleFileOptions::default()),
                None => zip
                    .start_file(name, SimpleFileOptions::default())
                    .map(|()| zip.write_all(b"1 2\n").unwrap()),
            };
        }
        zip.finish().unwrap().into_inner()
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(200))]

        #[test]
        fn nothing_unpacked_leads_outside(
            entries in prop::collection::vec(
                ("(a|b|\\.\\.)(/[ab]){0,2}", prop::option::of("(a|b|\\.|\\.\\.)(/(a|b|\\.\\.)){0,2}")),
                1..5,
            )
        ) {
            let desk = tempfile::tempdir().unwrap();
            let outer = desk.path().real_path().unwrap().join("1/2/3/4");
            let into = outer.join("into");
            fs::create_dir_all(&into).unwrap();
            let _ = extract(Cursor::new(zip_of(&entries)), &into, &mut Allowance::default(), Links::Kept);
            prop_assert_eq!(fs::read_dir(&outer).unwrap().count(), 1);
            for entry in walkdir::WalkDir::new(&into) {
                prop_assert!(entry.unwrap().path().real_path().map_or(true, |real| real.starts_with(&into)));
            }
        }

        #[test]
        fn a_damaged_zip_is_never_blamed_on_the_disk(damage in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
            let mut zip = zip_of(&[("d/1.in".into(), None), ("d/2.in".into(), Some("1.in".into()))]);
            for (place, byte) in damage {
                let place = place % zip.len();
                zip[place] = byte;
            }
            let outcome = extract(Cursor::new(zip), tempfile::tempdir().unwrap().path(), &mut Allowance::default(), Links::Kept);
            prop_assert!(!matches!(outcome, Err(UnpackError::Disk(_))), "{outcome:?}");
        }
    }
}
