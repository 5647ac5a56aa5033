//! What can be made again, kept between calls. A stale or damaged entry is rebuilt.

use std::path::{Path, PathBuf};

use crate::verdict::Fault;

pub type Key = blake3::Hash;

#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    /// The one cache of this process, in `JUDGE_CACHE_DIR` or the user's cache folder.
    pub fn open() -> Result<&'static Self, Fault> {
        todo!()
    }

    /// Absolute, with no symlinks.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder stored under `key`. If there is none, or it is damaged, `fill` writes an empty
    /// folder that then takes its place atomically. It is not evicted while this process lives.
    pub fn folder(&self, key: Key, fill: impl FnOnce(&Path) -> Result<(), Fault>) -> Result<PathBuf, Fault> {
        todo!()
    }

    /// A small value stored under `key`; `None` if it is missing or damaged.
    pub fn load<T: serde::de::DeserializeOwned>(&self, key: Key) -> Option<T> {
        None
    }

    /// Replaces the value under `key` atomically, if the disk allows.
    pub fn store<T: serde::Serialize>(&self, key: Key, value: &T) {}

    /// Evicts the least recently used entries down to the size cap, if this process added any.
    pub fn trim(&self) {}
}
