//! Keeping the cache under its size cap.
//!
//! Measuring a full cache takes longer than a small build. So a tally holds its size as last measured, and
//! then a line for each entry added since.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::manifest::MANIFEST;
use super::{Cache, NAME_LENGTH, lease};
use crate::base::diagnostic::Fault;
use crate::base::sys;

const TALLY: &str = "leases/tally";
/// A tally misses what was added while it was rewritten, or by another version, so a long one is not trusted.
const LONGEST_TALLY: usize = 256;

struct CacheEntry {
    used: SystemTime,
    name: String,
    path: PathBuf,
    size: u64,
}

impl Cache {
    /// Evicts the least recently used entries down to the size cap, if this process added any.
    pub fn trim(&self) {
        if self.grew.swap(false, Ordering::Relaxed) && self.tally().is_none_or(|size| size > self.size_cap) {
            self.shrink_to(self.size_cap).ok();
        }
    }

    /// Notes that the file or folder at `path` was added.
    pub(super) fn count(&self, path: &Path) {
        self.grew.store(true, Ordering::Relaxed);
        let tally = File::options().append(true).open(self.root.join(TALLY));
        let _ = tally.and_then(|mut tally| tally.write_all(format!("{}\n", size_of(path)).as_bytes()));
    }

    fn tally(&self) -> Option<u64> {
        let text = fs::read_to_string(self.root.join(TALLY)).ok()?;
        let sizes = text.strip_prefix("measured ").filter(|sizes| sizes.lines().count() <= LONGEST_TALLY)?;
        sizes.lines().try_fold(0u64, |total, size| total.checked_add(size.parse().ok()?))
    }

    /// Removes everything that no running judge uses. Gives the bytes freed.
    pub fn clean(&self) -> Result<u64, Fault> {
        // What is being made in the background would otherwise appear a moment later.
        super::Background::find(self).inspect(|background| background.wait(|| false));
        self.shrink_to(0).map_err(|error| self.write_fault(&error))
    }

    fn shrink_to(&self, cap: u64) -> io::Result<u64> {
        let mut entries = self.entries()?;
        entries.sort_by_key(|entry| entry.used);
        let total: u64 = entries.iter().map(|entry| entry.size).sum();
        let _alone = self.lock(File::lock)?;
        let pinned = lease::sweep(&self.root)?;
        // A full cache is given some room, so that the next build need not measure it again.
        let (wanted, mut freed) = (if total > cap { cap - cap / 16 } else { cap }, 0);
        for entry in entries {
            if cap > 0 && total - freed <= wanted {
                break;
            }
            if !entry.path.is_dir() {
                fs::remove_file(&entry.path).ok();
            } else if pinned.contains(&entry.name) {
                continue;
            } else {
                self.discard(&entry.path)?;
            }
            freed += entry.size;
        }
        let _ = fs::write(self.root.join(TALLY), format!("measured {}\n", total - freed));
        Ok(freed)
    }

    /// Only names that the judge gives count: `JUDGE_CACHE_DIR` may hold a person's files too.
    fn entries(&self) -> io::Result<Vec<CacheEntry>> {
        let mut entries = Vec::new();
        for found in fs::read_dir(self.root.join("folders"))?.chain(fs::read_dir(self.root.join("values"))?) {
            let found = found?;
            let (name, path) = (found.file_name().to_string_lossy().into_owned(), found.path());
            if name.len() == NAME_LENGTH && name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                let marker = if path.is_dir() { path.join(MANIFEST) } else { path.clone() };
                let used = marker.metadata().and_then(|file| file.modified());
                entries.push(CacheEntry {
                    used: used.unwrap_or(SystemTime::UNIX_EPOCH),
                    size: size_of(&path),
                    name,
                    path,
                });
            }
        }
        Ok(entries)
    }
}

fn size_of(path: &Path) -> u64 {
    let files =
        WalkDir::new(path).into_iter().flatten().filter_map(|found| found.path().symlink_metadata().ok());
    files.map(|file| sys::size_on_disk(&file)).sum()
}
