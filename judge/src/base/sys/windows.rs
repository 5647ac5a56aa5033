//! What `unix.rs` offers, on Windows. Files have no modes here, and a user's folders are private by default.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::{Duration, SystemTime};

use windows_sys::Win32::Foundation as error;
use windows_sys::Win32::Storage::FileSystem as win;
use windows_sys::Win32::System::Console;

use crate::base::folder::{folder_of, from_variable, has_extension};

pub const END_OF_INPUT: &str = "Ctrl-Z and Enter";
pub const EMPTY_FILE: &str = "NUL";
pub const PATH_SEPARATOR: char = ';';
/// Toolchains have no usual folder here.
pub const SYSTEM_PATH: &str = "";
pub const PROGRAM_ENDINGS: &[&str] = &[".exe", ".bat", ".cmd"];

/// `dunce` takes the prefix off a drive's path, but not off that of a network share.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    let share = real.to_str().and_then(|real| real.strip_prefix(r"\\?\UNC\"));
    Ok(share.map(|rest| format!(r"\\{rest}").into()).unwrap_or(real))
}

/// Opens a file to read. As on Unix, a folder can be opened too.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(win::FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

pub fn open_to_append(path: &Path) -> io::Result<Option<File>> {
    File::options().append(true).create(true).open(path).map(Some)
}

/// A lock would keep readers out too, so the claim is that no other process may open the file to write.
pub fn claim(path: &Path) -> io::Result<Option<File>> {
    match File::options().write(true).create(true).truncate(false).share_mode(win::FILE_SHARE_READ).open(path)
    {
        Err(failure) if is_one_of(&failure, &[error::ERROR_SHARING_VIOLATION]) => Ok(None),
        opened => opened.map(Some),
    }
}

pub fn create_new(path: &Path, _executable: bool) -> io::Result<File> {
    File::create_new(path)
}

/// Few users may make a symlink, so this makes a second name for the file that it would lead to.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    let (link, original) = (link.as_ref(), folder_of(link.as_ref()).join(target));
    if original.is_file() {
        fs::hard_link(original, link)
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "on Windows a symlink has to lead to a plain file"))
    }
}

/// A virus scanner holds new files open for a moment, and until then their folder cannot be moved.
pub fn rename_folder(from: &Path, to: &Path) -> io::Result<()> {
    let _ = fs::remove_dir(to);
    for _ in 0..100 {
        match fs::rename(from, to) {
            Err(failure) if is_held(&failure) => std::thread::sleep(Duration::from_millis(20)),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

pub fn is_held(failure: &io::Error) -> bool {
    is_one_of(failure, &[error::ERROR_ACCESS_DENIED, error::ERROR_SHARING_VIOLATION])
}

/// A handle that was opened to read may not do this.
pub fn set_modified(_file: &File, path: &Path, time: SystemTime) -> io::Result<()> {
    File::options().access_mode(win::FILE_WRITE_ATTRIBUTES).open(path)?.set_modified(time)
}

pub fn ordinary_file<'a, 'b>() -> tempfile::Builder<'a, 'b> {
    tempfile::Builder::new()
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_executable(path: &Path) -> bool {
    has_extension(path, &["exe", "bat", "cmd"]) && path.is_file()
}

pub fn mode(file: &Metadata) -> u32 {
    u32::from(file.is_dir()) | u32::from(file.is_symlink()) << 1
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Each user has a temporary folder, so no number is needed to tell theirs apart.
pub fn user_id() -> u32 {
    0
}

pub fn is_private(_file: &Metadata) -> bool {
    true
}

pub fn is_shared_folder(_folder: &Metadata) -> bool {
    false
}

/// The volume and the file's number on it, and when the file last changed. Only a handle tells these.
pub fn id_and_change_time(path: &Path, file: &Metadata) -> ((u64, u64), (i64, i64)) {
    const TICKS_PER_SECOND: i64 = 10_000_000;
    const SECONDS_BEFORE_1970: i64 = 11_644_473_600;
    let (mut about, mut times) =
        (win::BY_HANDLE_FILE_INFORMATION::default(), win::FILE_BASIC_INFO::default());
    let mut options = File::options();
    options.access_mode(win::FILE_READ_ATTRIBUTES).custom_flags(win::FILE_FLAG_BACKUP_SEMANTICS);
    if let Ok(opened) = options.open(path) {
        let (handle, size) = (opened.as_raw_handle(), size_of_val(&times) as u32);
        // SAFETY: the handle is open, and each pointer is to a live value of the type that its call fills in.
        unsafe {
            win::GetFileInformationByHandle(handle, &mut about);
            win::GetFileInformationByHandleEx(handle, win::FileBasicInfo, (&raw mut times).cast(), size);
        }
    }
    let number = match u64::from(about.nFileIndexHigh) << 32 | u64::from(about.nFileIndexLow) {
        // Some network drives number no files, and two must never pass for one.
        0 => BuildHasherDefault::<DefaultHasher>::new().hash_one(path),
        number => number,
    };
    // FAT keeps no time of change.
    let ticks = if times.ChangeTime == 0 { file.last_write_time() as i64 } else { times.ChangeTime };
    let changed = (ticks / TICKS_PER_SECOND - SECONDS_BEFORE_1970, ticks % TICKS_PER_SECOND * 100);
    ((about.dwVolumeSerialNumber.into(), number), changed)
}

pub fn size_on_disk(file: &Metadata) -> u64 {
    file.len().next_multiple_of(4096)
}

pub fn free_space(folder: &Path) -> Option<u64> {
    let (name, mut free) = (Vec::from_iter(folder.as_os_str().encode_wide().chain([0])), 0);
    // SAFETY: the name ends in NUL, `free` is live, and the other two results may be left out.
    (unsafe { win::GetDiskFreeSpaceExW(name.as_ptr(), &mut free, null_mut(), null_mut()) } != 0)
        .then_some(free)
}

pub fn home_folder() -> Option<PathBuf> {
    std::env::home_dir()
}

pub fn cache_folder() -> Option<PathBuf> {
    from_variable("LOCALAPPDATA")
}

/// A path as git printed it, which is in UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> &Path {
    Path::new(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()))
}

/// A colon would lead to another drive or into a hidden stream, and dots and spaces at the end are dropped.
pub fn is_plain_name(name: &str) -> bool {
    !name.contains(':') && !name.trim_end_matches(['.', ' ']).is_empty()
}

/// A console shows escape codes as text until it is told otherwise.
pub fn obey_escape_codes() {
    for stream in [Console::STD_OUTPUT_HANDLE, Console::STD_ERROR_HANDLE] {
        let mut mode = 0;
        // SAFETY: `mode` is live, and the calls just fail on a handle that is no console.
        unsafe {
            let console = Console::GetStdHandle(stream);
            if Console::GetConsoleMode(console, &mut mode) != 0 {
                Console::SetConsoleMode(console, mode | Console::ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            }
        }
    }
}

pub fn is_symlink_loop(failure: &io::Error) -> bool {
    is_one_of(failure, &[error::ERROR_CANT_RESOLVE_FILENAME])
}

pub fn is_exhausted(failure: &io::Error) -> bool {
    let codes =
        [error::ERROR_TOO_MANY_OPEN_FILES, error::ERROR_NO_SYSTEM_RESOURCES, error::ERROR_COMMITMENT_LIMIT];
    failure.kind() == io::ErrorKind::OutOfMemory || is_one_of(failure, &codes)
}

pub fn is_one_of(failure: &io::Error, codes: &[error::WIN32_ERROR]) -> bool {
    failure.raw_os_error().is_some_and(|code| codes.contains(&code.cast_unsigned()))
}
