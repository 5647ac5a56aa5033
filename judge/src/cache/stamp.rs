//! Telling whether a file has changed, by its content or without reading it.

use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Fault;
use crate::base::{files, sys};

pub fn hash_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(files::open(path)?)?.finalize())
}

/// As [`hash_file`], for a file of the user's that has to be read.
pub fn content_hash(path: &Path) -> Result<blake3::Hash, Fault> {
    hash_file(path).map_err(|error| Fault::file("read", path, &error))
}

/// A stamp differs after any write to its file, even one that restores the size and the modification time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    id: (u64, u64),
    size: u64,
    modified: Option<Duration>,
    changed: (i64, i64),
}

impl Stamp {
    /// The stamp of the file that `path` leads to, if there is one.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self::new(path, &file))
    }

    pub fn new(path: &Path, file: &Metadata) -> Self {
        let modified = file.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let (id, changed) = sys::id_and_change_time(path, file);
        Self { id, size: file.len(), modified, changed }
    }

    /// Whether the file changed after `other` did.
    pub fn is_newer_than(&self, other: &Self) -> bool {
        self.changed > other.changed
    }

    /// Timestamps are coarse, so a file that changed a moment ago could change again and keep its stamp.
    pub fn is_settled(&self) -> bool {
        let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(self.changed.0.unsigned_abs());
        changed.elapsed().is_ok_and(|age| age > Duration::from_secs(2))
    }
}
