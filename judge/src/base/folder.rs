//! Looking into folders, and up from them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use super::diagnostic::Fault;
use crate::base::wording::nearest;

pub const CACHE_VARIABLE: &str = "JUDGE_CACHE_DIR";
/// The folders that hold solutions, and so never cases or settings.
pub const SOLUTION_FOLDERS: [&str; 2] = ["solutions", "submissions"];

/// Use this in place of `canonicalize`. On Windows that gives `\\?\C:\a`, which compilers cannot read.
pub trait RealPath {
    /// The absolute path with no symlinks, of something that exists.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        super::sys::real_path(self)
    }
}

/// Something in a folder. Symlinks are followed, and one that leads nowhere counts as a file.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_link: bool,
}

impl Entry {
    /// The name without a file's extension.
    pub fn stem(&self) -> &str {
        self.name.rsplit_once('.').filter(|_| !self.is_folder).map_or(&self.name, |(stem, _)| stem)
    }
}

/// What `folder` holds, in no order, less what is hidden or litter.
pub fn entries(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut all = entries_named(folder, |name| !is_litter(name))?;
    all.retain(|entry| !(entry.is_folder && is_cache(&entry.path)));
    Ok(all)
}

/// As [`entries`], for a format that has its own rule on which names count.
pub fn entries_named(folder: &Path, counts: impl Fn(&str) -> bool) -> io::Result<Vec<Entry>> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().into_string().unwrap_or_else(|name| text_of(&name).into_owned());
        if counts(&name) {
            let (kind, path) = (entry.file_type()?, entry.path());
            let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
            all.push(Entry { name, path, is_folder, is_link: kind.is_symlink() });
        }
    }
    Ok(all)
}

/// Some CI systems keep only a cache that lies in the checkout, where its files could pass for cases.
pub fn is_cache(folder: &Path) -> bool {
    static NAMED: LazyLock<Option<PathBuf>> = LazyLock::new(|| from_variable(CACHE_VARIABLE));
    NAMED.as_ref().is_some_and(|cache| cache.file_name() == folder.file_name() && is_same(cache, folder))
}

/// As [`entries`], in natural order.
pub fn list(folder: &Path) -> Result<Vec<Entry>, Fault> {
    let mut all = entries(folder).map_err(|error| Fault::file("read", folder, &error))?;
    all.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(all)
}

/// As [`list`], but a folder that is not there is empty.
pub fn list_if_any(folder: &Path) -> Result<Vec<Entry>, Fault> {
    if folder.is_dir() { list(folder) } else { Ok(Vec::new()) }
}

/// Whether it is hidden, or was left behind by an editor, an archiver or a build.
pub fn is_litter(name: &str) -> bool {
    let leftovers = ["__MACOSX", "__pycache__", "node_modules", "target", "Thumbs.db", "desktop.ini"];
    let is_backup = name.ends_with('~') || (name.starts_with('#') && name.ends_with('#'));
    name.starts_with('.') || is_backup || name.ends_with(".dSYM") || leftovers.contains(&name)
}

/// `path` and all that is under it, less litter, in the order of the names.
pub fn walk(path: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> + use<> {
    walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|it| !is_litter_in_walk(it))
}

/// Whether a walk should leave out this entry as litter. The folder that it starts from is never left out.
pub fn is_litter_in_walk(entry: &walkdir::DirEntry) -> bool {
    entry.depth() > 0 && is_litter(&entry.file_name().to_string_lossy())
}

/// Compares runs of digits as numbers, so that 2 comes before 10.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    /// The number that `text` starts with, less its leading zeros, and what follows.
    fn number(text: &[u8]) -> (&[u8], &[u8]) {
        let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        (&digits[digits.iter().take_while(|&&digit| digit == b'0').count()..], rest)
    }
    // A folder's contents stay together: `a/z` comes before `a-b`.
    let weight = |byte: u8| if byte == b'/' { 0 } else { byte };
    let (mut left, mut right) = (a.as_bytes(), b.as_bytes());
    while let ([x, left_rest @ ..], [y, right_rest @ ..]) = (left, right) {
        let order;
        if x.is_ascii_digit() && y.is_ascii_digit() {
            let (m, n);
            ((m, left), (n, right)) = (number(left), number(right));
            order = (m.len(), m).cmp(&(n.len(), n));
        } else {
            (order, left, right) = (weight(*x).cmp(&weight(*y)), left_rest, right_rest);
        }
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then_with(|| a.cmp(b))
}

/// The folder that holds `path`, spelt so that it still reads well: that of `.` is `..`.
pub fn parent(path: &Path) -> Option<PathBuf> {
    match path.components().next_back()? {
        Component::Normal(_) => Some(tidy(path.parent()?)),
        // A root is its own parent. On Windows it may stand for a folder elsewhere, as a mapped drive does.
        _ => Some(tidy(&path.join("..")))
            .filter(|above| above.real_path().is_ok_and(|it| it != identity(path))),
    }
}

/// The folder that holds `file`, as a path that can be opened.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The root of the git checkout that `real` lies in. `real` has to be absolute.
pub fn checkout_of(real: &Path) -> Option<&Path> {
    real.ancestors().find(|folder| folder.join(".git").exists())
}

/// The folders that hold `path`, nearest first, up to the root of its repository if it is in one.
pub fn parents(path: &Path) -> impl Iterator<Item = PathBuf> {
    let step = |path: &Path| if path.join(".git").exists() { None } else { parent(path) };
    std::iter::successors(step(path), move |folder| step(folder))
}

/// `path` without a needless `./` or a final slash.
pub fn tidy(path: &Path) -> PathBuf {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
}

/// The same path without `.`, and without `..` except at the start.
pub fn normalise(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            Component::ParentDir if plain.has_root() => {}
            _ => plain.push(part),
        }
    }
    plain
}

/// The last part of `path`, also where that is `.` or `..`.
pub fn name_of(path: &Path) -> String {
    let name = path.file_name().map(ToOwned::to_owned);
    let name = name.or_else(|| Some(path.real_path().ok()?.file_name()?.to_owned()));
    text_of(name.as_deref().unwrap_or(path.as_os_str())).into_owned()
}

/// A name as text. One that is not UTF-8 is spelt as in a URL, `%EE%E4`, so that two such names stay distinct.
pub fn text_of(name: &OsStr) -> Cow<'_, str> {
    name.to_str().map(Cow::Borrowed).unwrap_or_else(|| {
        let mut text = String::new();
        for chunk in name.as_encoded_bytes().utf8_chunks() {
            text += &chunk.valid().replace('%', "%25");
            text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
        }
        Cow::Owned(text)
    })
}

/// `path` with `/` between its parts on every system, as the names of cases and the files of packages have it.
pub fn with_slashes(path: &Path) -> String {
    slashed(path.to_string_lossy()).into_owned()
}

/// As [`with_slashes`], for a path that is already text.
pub fn slashed(path: Cow<'_, str>) -> Cow<'_, str> {
    if MAIN_SEPARATOR == '/' { path } else { path.replace(MAIN_SEPARATOR, "/").into() }
}

/// The last part of `path`, less its extension.
pub fn stem_of(path: &Path) -> Cow<'_, str> {
    text_of(path.file_stem().unwrap_or_default())
}

/// It is empty if there is none.
pub fn extension_of(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// Whether its name less its extension is one of `stems`, in any letter case.
pub fn has_stem(path: &Path, stems: &[&str]) -> bool {
    path.file_stem().is_some_and(|own| stems.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The canonical path if the file exists, so that two spellings of one path compare equal.
pub fn identity(path: &Path) -> PathBuf {
    path.real_path().unwrap_or_else(|_| path.to_owned())
}

/// Whether both paths lead to the same file or folder.
pub fn is_same(a: &Path, b: &Path) -> bool {
    identity(a) == identity(b)
}

/// Whether `path` exists, and really lies outside `folder`.
pub fn leads_out(path: &Path, folder: &Path) -> bool {
    path.real_path().is_ok_and(|real| !real.starts_with(identity(folder)))
}

/// Whether joining `path` to a folder gives a place inside that folder.
pub fn stays_inside(path: &Path) -> bool {
    !path.as_os_str().is_empty() && path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// Whether `name` can only mean a file directly in a folder.
pub fn is_file_name(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref())
        && !name.contains('\0')
        && super::sys::is_plain_name(name)
}

/// The bytes in the file at `path`, or in all the files under it.
pub fn size_of_files(path: &Path) -> u64 {
    let all = walkdir::WalkDir::new(path).into_iter().flatten().filter_map(|it| it.path().metadata().ok());
    all.filter(|file| file.is_file()).map(|file| file.len()).sum()
}

/// Whether its extension is one of `known`, in any letter case.
pub fn has_extension(file: &Path, known: &[&str]) -> bool {
    file.extension().is_some_and(|own| known.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Where `path` itself is, not what it links to. It need not exist.
pub fn located(path: &Path) -> PathBuf {
    match (parent(path), path.file_name()) {
        (Some(up), Some(name)) => up.real_path().unwrap_or_else(|_| located(&up)).join(name),
        _ => identity(path),
    }
}

/// Whether it is machine code for Linux, macOS or Windows.
pub fn is_binary(file: &Path) -> bool {
    let marks = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];
    first_bytes(file).is_some_and(|start| marks.contains(&&start))
}

pub fn is_script(file: &Path) -> bool {
    matches!(first_bytes(file), Some([b'#', b'!', ..]))
}

/// Whether the system can start it as it is.
pub fn is_executable(file: &Path) -> bool {
    super::sys::is_executable(file) && (is_binary(file) || is_script(file))
}

fn first_bytes(file: &Path) -> Option<[u8; 4]> {
    super::files::read_start(file, 4).ok()?.try_into().ok()
}

/// Fails, with the nearest real path, unless something is at `path`.
pub fn require(path: &Path) -> Result<fs::Metadata, Fault> {
    fs::metadata(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound if path.is_symlink() => {
            Fault::problem(format!("{} is a symlink to something that does not exist.", tidy(path).display()))
                .help("Mend the link or remove it.")
        }
        io::ErrorKind::NotFound => {
            let real = nearest_path(path).or_else(|| nearest_path(&Path::new("problems").join(path)));
            let way_out =
                real.map_or("Check the path.".into(), |real| format!("Did you mean {}?", real.display()));
            Fault::problem(format!("{} does not exist.", tidy(path).display())).help(way_out)
        }
        _ => Fault::file("read", path, &error),
    })
}

fn nearest_path(path: &Path) -> Option<PathBuf> {
    let mut real = PathBuf::from(".");
    for part in path.components() {
        if real.join(part).exists() {
            real.push(part);
        } else {
            let there = entries(&real).ok()?;
            real.push(nearest(&part.as_os_str().to_string_lossy(), there.iter().map(|entry| &*entry.name))?);
        }
    }
    Some(tidy(&real))
}

/// The path in an environment variable, unless that is unset or empty.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_sort_by_value_and_folders_stay_together() {
        let sorted =
            ["01", "1", "2", "10", "99999999999999999999999", "a", "a/2", "a/10", "a-b", "a2b", "a10"];
        assert!(sorted.is_sorted_by(|a, b| natural_order(a, b).is_lt()));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(512))]

        #[test]
        fn natural_order_is_total(mut names in prop::collection::vec("[019a/é-]{0,5}", 8)) {
            names.sort_by(|a, b| natural_order(a, b));
            for (index, a) in names.iter().enumerate() {
                for b in &names[index..] {
                    prop_assert_eq!(natural_order(a, b), if a == b { Ordering::Equal } else { Ordering::Less });
                    prop_assert_eq!(natural_order(b, a), natural_order(a, b).reverse());
                }
            }
        }
    }
}
