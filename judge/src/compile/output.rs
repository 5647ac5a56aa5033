//! What a compiler left behind, which is as untrusted as the compiler.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::stage::inside;
use crate::base::folder::{RealPath, extension_of};
use crate::base::sys;
use crate::base::units::MIB;
use crate::cache::Stamp;

/// Files outside the stage that a build read, as they were then.
pub type OutsideFiles = Vec<(OsString, Option<Stamp>)>;

pub fn are_current(dependencies: &OutsideFiles) -> bool {
    dependencies.iter().all(|(path, stamp)| Stamp::of(path.as_ref()) == *stamp)
}

/// Leaves only plain files and folders in `root`, so that nothing in it leads elsewhere. A symlink to a
/// file inside becomes a hard link. Files become executable, which a sandboxed compiler cannot arrange.
pub fn make_plain(root: &Path) -> io::Result<()> {
    let mut folders = vec![root.to_owned()];
    let mut links = Vec::new();
    while let Some(folder) = folders.pop() {
        sys::make_executable(&folder)?;
        for found in fs::read_dir(&folder)? {
            let found = found?;
            let (path, kind) = (found.path(), found.file_type()?);
            if kind.is_dir() {
                folders.push(path);
            } else if kind.is_file() {
                sys::make_executable(&path)?;
            } else {
                let target =
                    path.real_path().ok().filter(|target| target.starts_with(root) && target.is_file());
                links.push((path, target));
            }
        }
    }
    for (link, target) in links {
        fs::remove_file(&link)?;
        target.map_or(Ok(()), |target| fs::hard_link(target, link))?;
    }
    Ok(())
}

/// Makes the text files in `root` name `to` wherever they name `root`, which is about to be moved there.
pub fn relocate(root: &Path, to: &Path) -> io::Result<()> {
    let (from, to) = (root.display().to_string(), to.display().to_string());
    for found in WalkDir::new(root) {
        let file = found?.into_path();
        if let Some(text) =
            fs::read_to_string(&file).ok().filter(|text| text.contains(&from) && !text.contains('\0'))
        {
            fs::write(file, text.replace(&from, &to))?;
        }
    }
    Ok(())
}

/// Copies what `is_wanted` of a plain folder, with its modification times.
pub fn copy_tree(from: &Path, to: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
    for found in WalkDir::new(from).into_iter().filter_entry(|found| is_wanted(found.path())) {
        let found = found?;
        let copy = to.join(inside(from, found.path()));
        if found.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(found.path(), &copy)?;
            sys::set_modified(&fs::File::open(&copy)?, &copy, found.path().metadata()?.modified()?)?;
        }
    }
    Ok(())
}

/// The absolute paths outside `cache` that the make-style `*.d` files in `root` name.
pub fn dependencies(root: &Path, cache: &Path) -> OutsideFiles {
    let lists = WalkDir::new(root).into_iter().flatten().filter(|found| {
        extension_of(found.path()) == "d"
            && found.metadata().is_ok_and(|file| file.is_file() && file.len() < 4 * MIB)
    });
    let (mut texts, mut unreadable) = (Vec::new(), Vec::new());
    for list in lists {
        match fs::read_to_string(list.path()) {
            Ok(text) => texts.push(text),
            // An older GCC on Windows writes in a code page. The list then stands for the files that it names,
            // and since it moves with the draft, the build never looks current.
            Err(_) => unreadable.push(list.into_path()),
        }
    }
    // On Windows a path may begin at the root and name no drive.
    let rooted = texts.iter().flat_map(|text| prerequisites(text)).filter(|path| Path::new(path).has_root());
    let mut paths: Vec<PathBuf> = rooted.flat_map(std::path::absolute).collect();
    paths.retain(|path| !path.starts_with(cache) && !path.starts_with("/dev"));
    paths.extend(unreadable);
    paths.sort();
    paths.dedup();
    paths.iter().map(|path| (path.into(), Stamp::of(path))).collect()
}

fn prerequisites(rules: &str) -> Vec<String> {
    let rules = rules
        .replace("\r\n", "\n")
        .replace("\\\n", " ")
        .replace("\\ ", "\0")
        .replace("\\#", "#")
        .replace("$$", "$");
    let lists = rules.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    lists
        .flat_map(|(_, list)| list.split(' '))
        .filter(|name| !name.is_empty())
        .map(|name| name.replace('\0', " "))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    #[cfg(unix)]
    fn only_links_that_stay_inside_survive() {
        let desk = tempfile::TempDir::new().unwrap();
        let root = desk.path().real_path().unwrap().join("draft");
        fs::create_dir(&root).unwrap();
        fs::write(root.join("a.out"), "program").unwrap();
        fs::write(desk.path().join("secret"), "42").unwrap();
        sys::symlink("a.out", root.join("run")).unwrap();
        sys::symlink("../secret", root.join("leak")).unwrap();
        make_plain(&root).unwrap();
        assert!(root.join("run").symlink_metadata().unwrap().is_file());
        assert!(root.join("leak").symlink_metadata().is_err());
    }

    #[test]
    fn a_build_whose_headers_cannot_be_named_is_never_current() {
        for (list, is_current) in [(&b"a: /lib/x.h\n"[..], true), (b"a: /\xe1\xe8\xe1/x.h\n", false)] {
            let cache = tempfile::TempDir::new().unwrap();
            let draft = cache.path().join("draft");
            fs::create_dir(&draft).unwrap();
            fs::write(draft.join("a.d"), list).unwrap();
            let found = dependencies(&draft, cache.path());
            fs::rename(draft, cache.path().join("entry")).unwrap();
            assert_eq!(are_current(&found), is_current);
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn escaped_names_are_read_back(names in prop::collection::vec("/[a-c #$é]{1,8}", 1..5)) {
            let escape = |name: &String| name.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#");
            let list = names.iter().map(escape).collect::<Vec<_>>().join(" \\\n ");
            let rules = format!("C:\\program: {list}\n");
            prop_assert_eq!(&prerequisites(&rules), &names);
            prop_assert_eq!(prerequisites(&rules.replace('\n', "\r\n")), names);
        }
    }
}
