//! The list of an entry's files, which exposes damage.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Stamp, hash_file, read_sealed, seal};
use crate::base::sys;

pub const DATA: &str = "data";
pub const MANIFEST: &str = "manifest";

#[derive(Serialize, Deserialize)]
struct ListedFile {
    name: Vec<u8>,
    mode: u32,
    stamp: Stamp,
    content: [u8; 32],
}

pub fn write(entry: &Path) -> io::Result<()> {
    let items = walk(entry).map(|found| {
        let (path, name, file) = found?;
        let (stamp, content) = (Stamp::new(&path, &file), digest(&path, &file)?);
        Ok(ListedFile { name, mode: sys::mode(&file), stamp, content })
    });
    fs::write(entry.join(MANIFEST), seal(&items.collect::<io::Result<Vec<_>>>()?)?)
}

/// Whether the entry holds exactly what was stored. Only files whose stamps changed are read.
pub fn check(entry: &Path) -> bool {
    let Some(mut items) = read_sealed::<Vec<ListedFile>>(&entry.join(MANIFEST)) else { return false };
    let mut on_disk = walk(entry);
    let mut restamped = false;
    for item in &mut items {
        let Some(Ok((path, name, file))) = on_disk.next() else { return false };
        if name != item.name || sys::mode(&file) != item.mode {
            return false;
        }
        if !file.is_dir() && Stamp::new(&path, &file) != item.stamp {
            if digest(&path, &file).ok() != Some(item.content) {
                return false;
            }
            item.stamp = Stamp::new(&path, &file);
            restamped = true;
        }
    }
    if restamped {
        // A cache that CI restored from an archive is read in full only once.
        crate::base::files::replace(&entry.join(MANIFEST), |out| out.write_all(&seal(&items)?)).ok();
    }
    on_disk.next().is_none()
}

fn walk(entry: &Path) -> impl Iterator<Item = io::Result<(std::path::PathBuf, Vec<u8>, Metadata)>> {
    let prefix = entry.as_os_str().len();
    WalkDir::new(entry.join(DATA)).sort_by_file_name().into_iter().map(move |found| {
        let path = found?.into_path();
        let file = path.symlink_metadata()?;
        let name = path.as_os_str().as_encoded_bytes()[prefix..].to_vec();
        Ok((path, name, file))
    })
}

fn digest(path: &Path, file: &Metadata) -> io::Result<[u8; 32]> {
    let hash = match file.file_type() {
        kind if kind.is_file() => hash_file(path)?,
        kind if kind.is_symlink() => blake3::hash(fs::read_link(path)?.as_os_str().as_encoded_bytes()),
        _ => blake3::hash(b""),
    };
    Ok(hash.into())
}
