//! What can be made again, kept between calls. A stale or damaged entry is rebuilt.
//!
//! `folders/KEY/` holds `data/` and the manifest that vouches for it; `values/KEY` is one checksummed
//! value. Both appear and disappear by a rename from or to `tmp/`, so a kill never leaves half of one.

mod background;
mod lease;
mod manifest;
mod stamp;
mod trim;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;
use std::{env, process};

use tempfile::TempDir;

pub use self::background::Background;
use self::lease::Lease;
pub use self::stamp::{Stamp, content_hash, hash_file};
use crate::base::diagnostic::{Fault, cause};
use crate::base::folder::{CACHE_VARIABLE, RealPath, from_variable};
use crate::base::sync::lock;
use crate::base::units::{GIB, parse_size};
use crate::base::{files, sys};

pub type Key = blake3::Hash;

const DEFAULT_SIZE_CAP: u64 = 4 * GIB;

/// The key of whatever `parts` describe, as this version of the judge makes it.
pub fn key_of(parts: &impl serde::Serialize) -> Key {
    let mut hasher = blake3::Hasher::new();
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    postcard::to_io(parts, &mut hasher).expect("key parts hold bytes, not paths, so they always encode");
    hasher.finalize()
}

#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
    size_cap: u64,
    lease: Lease,
    grew: AtomicBool,
    unpacked: Mutex<HashMap<Stamp, PathBuf>>,
}

/// An empty folder to fill. Dropping it removes it, unless it was committed.
#[derive(Debug)]
pub struct Draft {
    entry: TempDir,
    data: PathBuf,
}

impl Draft {
    pub fn path(&self) -> &Path {
        &self.data
    }
}

impl Cache {
    /// Opens the cache in `JUDGE_CACHE_DIR`, or else in the user's cache folder.
    pub fn open() -> Result<Self, Fault> {
        let size_cap = match env::var("JUDGE_CACHE_LIMIT") {
            Ok(text) if !text.is_empty() => parse_size(&text)
                .map_err(|why| Fault::problem(format!("JUDGE_CACHE_LIMIT is `{text}`: {why}.")))?,
            _ => DEFAULT_SIZE_CAP,
        };
        let unusable = |root: &Path, error: io::Error| {
            Fault::machine(format!(
                "cannot use {} as the cache: {}. Point JUDGE_CACHE_DIR at a writable folder with free space.",
                root.display(),
                cause(&error)
            ))
        };
        if let Some(root) = from_variable(CACHE_VARIABLE) {
            return Self::at(&root, size_cap).map_err(|error| unusable(&root, error));
        }
        let usual = sys::cache_folder().map(|folder| folder.join("judge"));
        usual.and_then(|root| Self::at(&root, size_cap).ok()).map(Ok).unwrap_or_else(|| {
            // Containers often run with no home folder, or a read-only one.
            let root = env::temp_dir().join(format!("judge-cache-{}", sys::user_id()));
            make_private(&root)
                .and_then(|()| Self::at(&root, size_cap))
                .map_err(|error| unusable(&root, error))
        })
    }

    pub fn at(root: &Path, size_cap: u64) -> io::Result<Self> {
        for part in ["folders", "values", "leases", "tmp"] {
            sys::create_private_folder(&root.join(part))?;
        }
        let root = root.real_path()?;
        Ok(Self {
            lease: Lease::take(&root)?,
            root,
            size_cap,
            grew: AtomicBool::new(false),
            unpacked: Mutex::default(),
        })
    }

    /// The cache's folder, as an absolute path with no symlinks.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder stored under `key`. If there is none, or it is damaged, `fill` writes an empty
    /// folder that then takes its place atomically. It is not evicted while this process lives.
    pub fn folder(&self, key: Key, fill: impl FnOnce(&Path) -> Result<(), Fault>) -> Result<PathBuf, Fault> {
        if let Some(found) = self.find(key) {
            return Ok(found);
        }
        let draft = self.draft()?;
        fill(draft.path())?;
        self.commit(key, draft)
    }

    /// A folder with these files, each given by its path and its content. An error says "cannot `purpose`".
    pub fn folder_with(&self, contents: &[(String, Vec<u8>)], purpose: &str) -> Result<PathBuf, Fault> {
        self.folder(key_of(&("files", contents)), |folder| {
            let contents = contents.iter().map(|(path, content)| (path, content));
            files::write_all(folder, contents).map_err(|error| Fault::system(purpose, &error))
        })
    }

    /// As [`Self::folder`], for the contents of an archive. Each problem of a contest asks, so it is read once.
    pub fn unpacked(
        &self,
        archive: &Path,
        fill: impl FnOnce(&Path) -> Result<(), Fault>,
    ) -> Result<PathBuf, Fault> {
        let mut known = lock(&self.unpacked);
        let stamp = Stamp::of(archive);
        if let Some(folder) = stamp.and_then(|stamp| known.get(&stamp)) {
            return Ok(folder.clone());
        }
        let content = content_hash(archive)?;
        let folder = self.folder(key_of(&("archive", content.as_bytes())), fill)?;
        known.extend(stamp.map(|stamp| (stamp, folder.clone())));
        Ok(folder)
    }

    /// The folder stored under `key`, if it is intact. It is not evicted while this process lives.
    pub fn find(&self, key: Key) -> Option<PathBuf> {
        let entry = self.entry(key);
        if !entry.exists() {
            return None;
        }
        self.lock(File::lock_shared).and_then(|_no_eviction| self.lease.pin(key)).ok()?;
        manifest::check(&entry).then(|| entry.join(manifest::DATA))
    }

    /// Where the folder with that key is, or will be.
    pub fn path_of(&self, key: Key) -> PathBuf {
        self.entry(key).join(manifest::DATA)
    }

    pub fn draft(&self) -> Result<Draft, Fault> {
        let make = || {
            let entry = self.scratch()?;
            let data = entry.path().join(manifest::DATA);
            fs::create_dir(&data)?;
            Ok(Draft { entry, data })
        };
        make().map_err(|error| self.write_fault(&error))
    }

    /// Stores `draft` under `key`, unless another judge has meanwhile stored its own.
    pub fn commit(&self, key: Key, draft: Draft) -> Result<PathBuf, Fault> {
        let entry = self.entry(key);
        let publish = || {
            manifest::write(draft.entry.path())?;
            self.count(draft.entry.path());
            let _alone = self.lock(File::lock)?;
            self.lease.pin(key)?;
            if !manifest::check(&entry) {
                self.discard(&entry)?;
                sys::rename_folder(draft.entry.path(), &entry)?;
            }
            Ok(entry.join(manifest::DATA))
        };
        publish().map_err(|error| self.write_fault(&error))
    }

    /// A small value stored under `key`; `None` if it is missing or damaged.
    pub fn load<T: serde::de::DeserializeOwned>(&self, key: Key) -> Option<T> {
        read_sealed(&self.value(key))
    }

    /// Replaces the value under `key` atomically, if the disk allows.
    pub fn store<T: serde::Serialize>(&self, key: Key, value: &T) {
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(self.lease.workspace()?)?;
            draft.write_all(&seal(value)?)?;
            draft.persist(self.value(key)).map_err(|failure| failure.error)
        };
        if write().is_ok() {
            self.count(&self.value(key));
        }
    }

    pub fn write_fault(&self, error: &io::Error) -> Fault {
        Fault::system(&format!("write to the cache in {}", self.root.display()), error)
    }

    fn entry(&self, key: Key) -> PathBuf {
        self.root.join("folders").join(name_of(key))
    }

    fn value(&self, key: Key) -> PathBuf {
        self.root.join("values").join(name_of(key))
    }

    fn scratch(&self) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix(&format!("{}-", process::id())).tempdir_in(self.lease.workspace()?)
    }

    /// The lock file is opened afresh each time, so that it also orders the threads of one process.
    fn lock(&self, how: fn(&File) -> io::Result<()>) -> io::Result<File> {
        let file = self.lock_file("lock")?;
        how(&file)?;
        Ok(file)
    }

    /// The file that is locked while a process fills the cache in the background.
    pub fn background_lock(&self) -> io::Result<File> {
        self.lock_file("background")
    }

    fn lock_file(&self, name: &str) -> io::Result<File> {
        File::options().read(true).append(true).create(true).open(self.root.join("leases").join(name))
    }

    fn discard(&self, entry: &Path) -> io::Result<()> {
        if entry.symlink_metadata().is_err() {
            return Ok(());
        }
        // On a full disk there is no room for the bin. The manifest exposes a half-removed entry.
        match self.scratch() {
            Ok(bin) => sys::rename_folder(entry, &bin.path().join("old")),
            Err(_) => fs::remove_dir_all(entry),
        }
    }
}

const NAME_LENGTH: usize = 32;

fn name_of(key: Key) -> String {
    key.to_hex()[..NAME_LENGTH].to_owned()
}

/// The cache holds programs that will be run, so in a shared folder it must not be someone else's.
fn make_private(folder: &Path) -> io::Result<()> {
    sys::create_private_folder(folder)?;
    let found = folder.symlink_metadata()?;
    if found.is_dir() && sys::is_private(&found) {
        Ok(())
    } else {
        Err(io::Error::other("another user can write to it"))
    }
}

fn seal(value: &impl serde::Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
    bytes.extend(*blake3::hash(&bytes).as_bytes());
    Ok(bytes)
}

/// Reads a value if its checksum holds, and marks the file as just used so that it is evicted last.
fn read_sealed<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    let file = files::open(path).ok()?;
    let bytes = files::read_up_to(&file, u64::MAX).ok()?;
    let (body, checksum) = bytes.split_last_chunk()?;
    if blake3::hash(body) != *checksum {
        return None;
    }
    sys::set_modified(&file, path, SystemTime::now()).ok();
    postcard::from_bytes(body).ok()
}

#[cfg(test)]
mod tests;
