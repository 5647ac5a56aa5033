//! A folder that an untrusted program writes in. Nothing here follows a symlink.

use std::ffi::{CStr, CString, OsString};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};

use crate::base::sys::free_space_on;
use crate::exec::ENTRY_BYTES;

const DIRECTORY: OFlags = OFlags::DIRECTORY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);
const DEEPEST: u32 = 48;

/// Changes the mode of a folder inside another, which an isolated worker has its own way to do.
pub(super) type SetMode<'a> = &'a dyn Fn(BorrowedFd<'_>, &CStr, Mode) -> io::Result<()>;

pub struct WorkingFolder {
    /// Where the program sees it.
    pub path: PathBuf,
    descriptor: OwnedFd,
    /// Mount points of the sandbox.
    kept: Vec<OsString>,
}

impl WorkingFolder {
    pub(super) fn new(descriptor: OwnedFd, path: PathBuf, kept: Vec<OsString>) -> Self {
        Self { path, descriptor, kept }
    }

    pub(super) fn at(path: &Path, kept: Vec<OsString>) -> io::Result<Self> {
        Ok(Self::new(rustix::fs::open(path, DIRECTORY, Mode::empty())?, path.to_owned(), kept))
    }

    /// Makes a new file, and the folders above it.
    pub fn create(&self, name: impl AsRef<Path>) -> io::Result<File> {
        self.file(name.as_ref(), OFlags::RDWR | OFlags::CREATE | OFlags::EXCL)
    }

    pub fn create_folder(&self, name: &str) -> io::Result<()> {
        Ok(rustix::fs::mkdirat(self, name, Mode::RWXU)?)
    }

    /// `None` unless it is a regular file: a link could lead the judge to the expected file.
    pub fn open(&self, name: impl AsRef<Path>) -> Option<File> {
        let file = self.file(name.as_ref(), OFlags::RDONLY | OFlags::NONBLOCK).ok()?;
        file.metadata().ok()?.is_file().then_some(file)
    }

    pub fn remove(&self, name: impl AsRef<Path>) -> io::Result<()> {
        let (parent, name) = self.parent_of(name.as_ref(), false)?;
        Ok(rustix::fs::unlinkat(parent, name, AtFlags::empty())?)
    }

    fn file(&self, path: &Path, flags: OFlags) -> io::Result<File> {
        let (parent, name) = self.parent_of(path, flags.contains(OFlags::CREATE))?;
        let flags = flags | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(parent, name, flags, Mode::RUSR | Mode::WUSR)?.into())
    }

    fn parent_of<'a>(&self, path: &'a Path, create: bool) -> io::Result<(OwnedFd, &'a std::ffi::OsStr)> {
        let name = path.file_name().ok_or(io::ErrorKind::InvalidInput)?;
        let mut parent = self.descriptor.try_clone()?;
        for component in path.parent().into_iter().flat_map(Path::components) {
            let Component::Normal(step) = component else { return Err(io::ErrorKind::InvalidInput.into()) };
            if create {
                let _ = rustix::fs::mkdirat(&parent, step, Mode::RWXU);
            }
            parent = rustix::fs::openat(&parent, step, DIRECTORY, Mode::empty())?;
        }
        Ok((parent, name))
    }

    fn entries(&self) -> io::Result<Vec<CString>> {
        let mut names = names_in(self.as_fd())?;
        names.retain(|name| !self.kept.iter().any(|kept| kept.as_encoded_bytes() == name.to_bytes()));
        Ok(names)
    }

    /// The bytes stored in it. What cannot be measured counts as too much.
    pub(super) fn usage(&self, set_mode: SetMode<'_>) -> u64 {
        self.entries().map_or(u64::MAX, |names| usage_of(self.as_fd(), &names, DEEPEST, set_mode))
    }

    /// Removes all that is in it. Nested folders are moved to the top first, so depth is no obstacle.
    pub(super) fn clear(&self) -> io::Result<()> {
        let mut pending = self.entries()?;
        let mut moved = 0u64;
        while let Some(name) = pending.pop() {
            if rustix::fs::unlinkat(self, &name, AtFlags::empty()).is_ok() {
                continue;
            }
            let inner = unlock(self.as_fd(), &name)?;
            for child in names_in(inner.as_fd())? {
                if rustix::fs::unlinkat(&inner, &child, AtFlags::empty()).is_err() {
                    unlock(inner.as_fd(), &child)?;
                    let free = loop {
                        moved += 1;
                        let name = CString::new(format!(".{moved}"))?;
                        if rustix::fs::statat(self, &name, AtFlags::SYMLINK_NOFOLLOW).is_err() {
                            break name;
                        }
                    };
                    rustix::fs::renameat(&inner, &child, self, &free)?;
                    pending.push(free);
                }
            }
            rustix::fs::unlinkat(self, &name, AtFlags::REMOVEDIR)?;
        }
        Ok(())
    }

    /// The bytes that are left on its disk, if that has a size.
    pub(super) fn free_space(&self) -> Option<u64> {
        free_space_on(rustix::fs::fstatvfs(self).ok()?)
    }
}

impl AsFd for WorkingFolder {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.descriptor.as_fd()
    }
}

/// Opens a folder whatever its mode. No process of the run is left to swap it for a link.
fn unlock(parent: BorrowedFd<'_>, name: &CStr) -> io::Result<OwnedFd> {
    let status = rustix::fs::statat(parent, name, AtFlags::SYMLINK_NOFOLLOW)?;
    if FileType::from_raw_mode(status.st_mode).is_dir() {
        rustix::fs::chmodat(parent, name, Mode::RWXU, AtFlags::empty())?;
    }
    Ok(rustix::fs::openat(parent, name, DIRECTORY, Mode::empty())?)
}

fn names_in(folder: BorrowedFd<'_>) -> io::Result<Vec<CString>> {
    let mut names = Vec::new();
    for entry in Dir::read_from(folder)? {
        let entry = entry?;
        if entry.file_name() != c"." && entry.file_name() != c".." {
            names.push(entry.file_name().to_owned());
        }
    }
    Ok(names)
}

fn usage_of(folder: BorrowedFd<'_>, names: &[CString], depth_left: u32, set_mode: SetMode<'_>) -> u64 {
    let of_entry = |name: &CString| -> io::Result<u64> {
        let status = rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?;
        if !FileType::from_raw_mode(status.st_mode).is_dir() {
            return Ok(ENTRY_BYTES.max(status.st_size.unsigned_abs()));
        }
        let depth_left = depth_left.checked_sub(1).ok_or(io::ErrorKind::PermissionDenied)?;
        // A folder that the program has locked must be opened to be measured.
        let (mode, readable) = (Mode::from_raw_mode(status.st_mode), Mode::RUSR | Mode::XUSR);
        if !mode.contains(readable) {
            set_mode(folder, name, mode | readable)?;
        }
        let inner = rustix::fs::openat(folder, name, DIRECTORY, Mode::empty())?;
        Ok(ENTRY_BYTES.saturating_add(usage_of(
            inner.as_fd(),
            &names_in(inner.as_fd())?,
            depth_left,
            set_mode,
        )))
    };
    // Any other error means that the entry went away meanwhile.
    let unmeasured =
        |error: io::Error| if error.kind() == io::ErrorKind::PermissionDenied { u64::MAX } else { 0 };
    names.iter().map(|name| of_entry(name).unwrap_or_else(unmeasured)).fold(0, u64::saturating_add)
}
