//! Remembers which files the judge wrote into a problem, to tell them from a person's work.
//!
//! The record lies in the problem and holds only relative paths and hashes, so it survives a clone.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Fault;
use crate::base::folder::stays_inside;
use crate::base::units::MIB;
use crate::base::{files, text};
use crate::cache::content_hash;

/// The record of the files that `judge listen` wrote.
pub const RECEIVED: &str = ".received.json";
/// The key under which the record holds the reference's name, in place of a file's hash.
const REFERENCE: &str = "$reference";
const LARGEST_RECORD: u64 = 256 * MIB;

/// Whose a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// There is no such file.
    Nobody,
    /// It is as the judge left it.
    Judge,
    Person,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    root: PathBuf,
    name: &'static str,
    /// The name of the solution that wrote the expected files. Older records have none.
    pub reference: Option<String>,
    hashes: BTreeMap<PathBuf, String>,
}

impl Record {
    /// The record `name` in the folder `root`; empty if there is none.
    pub fn load(root: &Path, name: &'static str) -> Result<Self, Fault> {
        let path = root.join(name);
        let damaged = |cause: String| {
            Fault::problem(format!(
                "{} is damaged: {cause}. Restore it, or delete it: that only makes the judge treat the \
                 files that it wrote as yours.",
                path.display()
            ))
        };
        let mut hashes: BTreeMap<PathBuf, String> = match path.symlink_metadata() {
            Ok(_) => serde_json::from_str(&text::read(&path, LARGEST_RECORD)?)
                .map_err(|error| damaged(error.to_string()))?,
            Err(_) => BTreeMap::new(),
        };
        let reference = hashes.remove(Path::new(REFERENCE));
        match hashes.keys().find(|file| !stays_inside(file)) {
            Some(file) => Err(damaged(format!("{} is outside the problem", file.display()))),
            None => Ok(Self { root: root.to_owned(), name, reference, hashes }),
        }
    }

    pub fn save(&self) -> Result<(), Fault> {
        let path = self.root.join(self.name);
        if self.hashes.is_empty() {
            return remove(&path);
        }
        let mut entries = self.hashes.clone();
        entries.extend(self.reference.clone().map(|name| (REFERENCE.into(), name)));
        files::replace(&path, |file| {
            serde_json::to_writer_pretty(&mut *file, &entries)?;
            writeln!(file)
        })
        .map_err(|error| Fault::file("write", &path, &error))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.hashes.keys().map(|file| self.root.join(file)).collect()
    }

    /// The hash of what the judge last wrote to `file`.
    pub fn hash(&self, file: &Path) -> Option<&str> {
        self.hashes.get(self.key(file)).map(String::as_str)
    }

    pub fn owner(&self, file: &Path) -> Result<Owner, Fault> {
        Ok(match (file.symlink_metadata(), self.hash(file)) {
            (Err(error), _) if error.kind() == io::ErrorKind::NotFound => Owner::Nobody,
            (Err(error), _) => return Err(Fault::file("read", file, &error)),
            (Ok(found), Some(hash)) if found.is_file() && hash == hash_of(file)? => Owner::Judge,
            (Ok(_), _) => Owner::Person,
        })
    }

    /// Notes that `file`, with that hash, is the judge's.
    pub fn claim(&mut self, file: &Path, hash: String) {
        self.hashes.insert(self.key(file).to_owned(), hash);
    }

    pub fn forget(&mut self, file: &Path) {
        self.hashes.remove(self.key(file));
    }

    /// Writes `file` and claims it, unless it is a person's. Returns whether it was written.
    pub fn write(&mut self, file: &Path, content: &[u8]) -> Result<bool, Fault> {
        if self.owner(file)? == Owner::Person {
            return Ok(false);
        }
        // The claim is saved first, so that a kill never leaves the judge's file looking like a person's.
        self.delete(file)?;
        self.claim(file, short(blake3::hash(content)));
        self.save()?;
        files::write_new(file, content)?;
        Ok(true)
    }

    /// Forgets `file`, and deletes it unless it is a person's.
    pub fn delete(&mut self, file: &Path) -> Result<(), Fault> {
        if self.owner(file)? == Owner::Judge {
            remove(file)?;
        }
        self.forget(file);
        Ok(())
    }

    fn key<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(&self.root).unwrap_or(file)
    }
}

/// A file's hash as the record holds it.
pub fn hash_of(file: &Path) -> Result<String, Fault> {
    content_hash(file).map(short)
}

fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}

fn remove(file: &Path) -> Result<(), Fault> {
    match fs::remove_file(file) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Fault::file("delete", file, &error)),
        _ => Ok(()),
    }
}
