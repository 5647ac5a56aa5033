//! The calls outside `exec` that only Unix has.

use std::ffi::OsStr;
pub use std::fs::canonicalize as real_path;
use std::fs::{self, File, Metadata, Permissions, TryLockError};
use std::io;
use std::os::unix::ffi::OsStrExt;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::folder::from_variable;

/// The keys that end what is typed into a terminal.
pub const END_OF_INPUT: &str = "Ctrl-D";
pub const EMPTY_FILE: &str = "/dev/null";
/// What stands between the folders of `PATH`.
pub const PATH_SEPARATOR: char = ':';
/// The `PATH` that programs get.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// What may follow a command's name in the name of its file.
pub const PROGRAM_ENDINGS: &[&str] = &[];

/// Opens a file to read. A FIFO with no writer does not make it wait.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

/// Opens a file to append to, or gives `None` for a FIFO that has no reader.
pub fn open_to_append(path: &Path) -> io::Result<Option<File>> {
    match File::options().append(true).create(true).custom_flags(libc::O_NONBLOCK).open(path) {
        Ok(file) => {
            rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
            Ok(Some(file))
        }
        Err(error) if error.raw_os_error() == Some(libc::ENXIO) && path.metadata()?.file_type().is_fifo() => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Opens a file to write, unless another process has claimed it. The claim lasts while the file is open.
pub fn claim(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().append(true).create(true).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// An empty folder at `to` is replaced.
pub fn rename_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Dates a file that is open to read.
pub fn set_modified(file: &File, _path: &Path, time: SystemTime) -> io::Result<()> {
    file.set_modified(time)
}

/// Makes a file that must not exist yet.
pub fn create_new(path: &Path, executable: bool) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(if executable { 0o755 } else { 0o644 }).open(path)
}

/// Makes temporary files with the permissions of an ordinary new file, which the umask then narrows.
pub fn ordinary_file<'a, 'b>() -> tempfile::Builder<'a, 'b> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(Permissions::from_mode(0o666));
    builder
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Whether it is a regular file that may be run.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// A file's type and permissions as one number.
pub fn mode(file: &Metadata) -> u32 {
    file.mode()
}

/// Makes a folder, and those above it, for this user alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Whether it belongs to this user, and nobody else may write to it.
pub fn is_private(file: &Metadata) -> bool {
    file.uid() == user_id() && file.mode() & 0o022 == 0
}

/// Whether it is a folder like `/tmp`, in which every user makes files.
pub fn is_shared_folder(folder: &Metadata) -> bool {
    const STICKY_AND_WRITABLE_BY_ALL: u32 = 0o1002;
    folder.mode() & STICKY_AND_WRITABLE_BY_ALL == STICKY_AND_WRITABLE_BY_ALL
}

/// The device and the inode, which are the same for every name of one file. Then when the file last changed in
/// any way, as seconds and nanoseconds since 1970, which no program can set.
pub fn id_and_change_time(_path: &Path, file: &Metadata) -> ((u64, u64), (i64, i64)) {
    ((file.dev(), file.ino()), (file.ctime(), file.ctime_nsec()))
}

pub fn size_on_disk(file: &Metadata) -> u64 {
    file.len().max(file.blocks() * 512)
}

/// The bytes that are left on the disk that holds `path`, if it has a size.
pub fn free_space(path: &Path) -> Option<u64> {
    free_space_on(rustix::fs::statvfs(path).ok()?)
}

pub fn free_space_on(disk: rustix::fs::StatVfs) -> Option<u64> {
    (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// The user's home folder. Without `HOME`, `std` asks glibc, which may load a shared library for the answer.
/// That can crash a statically linked program, so such a build reads `/etc/passwd` itself.
pub fn home_folder() -> Option<PathBuf> {
    if !cfg!(all(target_env = "gnu", target_feature = "crt-static")) {
        return std::env::home_dir();
    }
    from_variable("HOME")
        .or_else(|| home_in(&fs::read("/etc/passwd").ok()?, rustix::process::getuid().as_raw()))
}

/// Where the user's programs keep what they can make again.
pub fn cache_folder() -> Option<PathBuf> {
    let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    from_variable("XDG_CACHE_HOME")
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(from_variable("HOME")?.join(in_home)))
}

fn home_in(passwd: &[u8], user: u32) -> Option<PathBuf> {
    passwd.split(|&byte| byte == b'\n').find_map(|line| {
        let fields: Vec<_> = line.split(|&byte| byte == b':').collect();
        let [_, _, id, _, _, home, _] = fields[..] else { return None };
        (id == user.to_string().as_bytes()).then(|| path_from_bytes(home).to_owned())
    })
}

/// A path as another program printed it.
pub fn path_from_bytes(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes).as_ref()
}

/// Whether one part of a path means a file of that name, and nothing else.
pub fn is_plain_name(_name: &str) -> bool {
    true
}

/// A terminal here does so by itself.
pub fn obey_escape_codes() {}

/// Whether the cause may be that another program has the file open.
pub fn is_held(_error: &io::Error) -> bool {
    false
}

pub fn is_symlink_loop(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ELOOP)
}

/// Whether the system has run out of memory, descriptors or processes.
pub fn is_exhausted(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::ENOMEM | libc::EMFILE | libc::ENFILE | libc::EAGAIN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_home_folder_is_found_by_the_user_id() {
        let passwd = b"root:x:0:10:root:/root:/bin/sh\n\n+\nzoe:x:10:0:Zo\xEB:/home/zoe:\n";
        assert_eq!(home_in(passwd, 0), Some("/root".into()));
        assert_eq!(home_in(passwd, 10), Some("/home/zoe".into()));
        assert_eq!(home_in(passwd, 1), None);
    }
}
