//! Puts the user's modules in a table, with an importer that reads it. Each keeps its own names, and runs
//! when it is first imported.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{check_growth, read_utf8};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault};
use crate::base::folder::{folder_of, is_same};
use crate::language::tokens::is_word;
use crate::language::{python_folders, python_modules};

const IMPORTER: &str = include_str!("importer.py");
/// The modules that come with Python, from `sys.stdlib_module_names`, and those of PyPy.
const STANDARD: &str = include_str!("python_standard.txt");

/// Gives the bundle, and the files of its modules.
pub fn join(
    source: &Path,
    folders: &[PathBuf],
    warnings: &mut Diagnostics,
) -> Result<(String, Vec<PathBuf>), Fault> {
    let main = read_utf8(source)?;
    let modules = imported(source, &main, folders)?;
    let texts = modules.values().map(|(file, text)| (&**file, text));
    for (file, text) in [(source, &main)].into_iter().chain(texts) {
        let is_bundled = |name: &str| modules.keys().any(|path| path.split(['/', '.']).next() == Some(name));
        for name in required(text).into_iter().filter(|name| !is_bundled(name)) {
            let why = format!("{} imports `{name}`, which is not in the bundle.", file.display());
            let help = "If it is yours, give its folder with -I. If not, submit only where it is installed.";
            warnings.add(Diagnostic::warning(why).help(help));
        }
    }
    if modules.is_empty() {
        return Ok((main, Vec::new()));
    }
    // These lines mean something only at the top.
    let (top, rest) = main.split_at(top_length(&main));
    let mut table = String::new();
    for (name, (_, text)) in &modules {
        let text = text.replace("\r\n", "\n").replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
        table += &format!("'{name}': '''\\\n{text}''',\n");
    }
    let files = modules.into_values().map(|(file, _)| file).collect();
    Ok((format!("{top}{IMPORTER}\n\n_JudgeBundle({{\n{table}}})\n\n{rest}"), files))
}

/// The packages, other than Python's own, that `text` imports whatever happens, so not under `try` or `if`.
fn required(text: &str) -> BTreeSet<&str> {
    let statements = text.lines().filter_map(|line| line.split(['#', ';']).next());
    let lists = statements.filter_map(|line| match line.strip_prefix("from ") {
        Some(rest) => Some(rest.split_once(" import")?.0),
        None => line.strip_prefix("import "),
    });
    let paths = lists.flat_map(|list| list.split(',')).filter_map(|item| item.split(" as ").next());
    let is_name = |name: &str| name.starts_with(char::is_alphabetic) && !name.contains(' ');
    paths
        .filter_map(|path| path.trim().split('.').next())
        .filter(|name| is_name(name) && !STANDARD.split_whitespace().any(|known| known == *name))
        .collect()
}

/// The length of the start of `text` that holds its shebang and its imports from `__future__`.
fn top_length(text: &str) -> usize {
    const FUTURE: &str = "from __future__ import";
    let through = |start: usize, end: char| text[start..].find(end).map_or(text.len(), |at| start + at + 1);
    let mut futures = text.rmatch_indices(FUTURE).map(|(at, _)| at);
    match futures.find(|&at| at == 0 || text[..at].ends_with('\n')) {
        Some(at) if text[at + FUTURE.len()..].trim_start().starts_with('(') => {
            through(through(at, ')'), '\n')
        }
        Some(at) => through(at, '\n'),
        None if text.starts_with("#!") => through(0, '\n'),
        None => 0,
    }
}

/// The file and the text of each module that the program may import, by its path from a searched folder.
fn imported(
    source: &Path,
    main: &str,
    folders: &[PathBuf],
) -> Result<BTreeMap<String, (PathBuf, String)>, Fault> {
    let (mut folders, mut modules, mut bytes) = (folders.to_vec(), BTreeMap::new(), 0);
    let mut pending = vec![(String::new(), source.to_owned(), main.to_owned())];
    while let Some((name, file, text)) = pending.pop() {
        let added = python_folders(&text).into_iter().map(|folder| folder_of(&file).join(folder));
        folders.extend(added.filter(|folder| folder.is_dir() && !name.contains('/')));
        let mut wanted = python_modules(&text);
        if name.ends_with("__init__.py") && text.contains("__all__") {
            // `from package import *` imports the modules that this lists.
            let listed = text
                .split(['"', '\''])
                .flat_map(|word| [format!("{word}.py"), format!("{word}/__init__.py")]);
            wanted.extend(listed);
        }
        // The guesses do not tell `import x` from `from . import x`, and a module too many does no harm.
        for name in wanted.iter().flat_map(|path| [resolve("", path), resolve(&name, path)]).flatten() {
            let found = folders.iter().map(|folder| folder.join(&name)).find(|file| file.is_file());
            let is_new = |file: &PathBuf| !modules.contains_key(&name) && !is_same(file, source);
            let Some(file) = found.filter(is_new) else { continue };
            let text = read_utf8(&file)?;
            bytes += text.len();
            check_growth(&file, bytes, 0)?;
            pending.push((name.clone(), file.clone(), text.clone()));
            modules.insert(name, (file, text));
        }
    }
    Ok(modules)
}

/// The module that `path` names from the module `from`, if it is a valid name.
fn resolve(from: &str, path: &str) -> Option<String> {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in path.strip_suffix(".py")?.split('/') {
        match part {
            ".." => drop(parts.pop()?),
            _ if !part.is_empty() && part.chars().all(is_word) => parts.push(part),
            _ => return None,
        }
    }
    Some(parts.join("/") + ".py")
}
