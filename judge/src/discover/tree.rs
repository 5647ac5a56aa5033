//! A solutions tree: the `solutions/` folder that serves many problems.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Fault;
use crate::base::folder::{self, Entry};
use crate::format::native::sources;
use crate::model::name_key;

#[derive(Debug)]
pub struct Tree {
    pub path: PathBuf,
    /// `N/`, `N.ext` and `src/bin/N.rs`, by the key of `N`.
    entries: BTreeMap<String, Vec<Entry>>,
}

/// The nearest `solutions/` beside `problem` or a parent of it, within the repository.
pub fn nearest(problem: &Path) -> Option<PathBuf> {
    let is_tree =
        |tree: &PathBuf| tree.is_dir() && !folder::identity(problem).starts_with(folder::identity(tree));
    folder::parents(problem).map(|parent| folder::tidy(&parent.join("solutions"))).find(is_tree)
}

/// The name of the problem that the file at `inner`, relative to a tree, is filed under.
pub fn problem_of(inner: &Path) -> Option<String> {
    let inner = match inner.strip_prefix("src/bin") {
        Ok(target) => target,
        Err(_) if is_cargo_source(inner) => return None,
        Err(_) => inner,
    };
    let mut parts = inner.iter();
    let first = Path::new(parts.next()?);
    let name = if parts.next().is_some() { first.as_os_str() } else { first.file_stem()? };
    Some(folder::text_of(name).into_owned())
}

impl Tree {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        if !folder::require(path)?.is_dir() {
            return Err(Fault::problem(format!("{} is not a folder of solutions.", path.display()))
                .help("Unpack it if it is a zip, or name a single solution with -s."));
        }
        let mut all = folder::list(path)?;
        all.retain(|entry| !is_cargo_source(entry.name.as_ref()));
        all.extend(folder::list_if_any(&path.join("src/bin"))?);
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for entry in all {
            entries.entry(name_key(entry.stem())).or_default().push(entry);
        }
        Ok(Self { path: folder::tidy(path), entries })
    }

    pub fn serves(&self, problem: &str) -> bool {
        self.entries
            .get(&name_key(problem))
            .into_iter()
            .flatten()
            .any(|entry| !sources::is_auxiliary(&entry.name))
    }

    /// What is filed under `problem`. The files of each list may use each other as modules.
    pub fn filed_under(&self, problem: &str) -> Result<Vec<Vec<Entry>>, Fault> {
        let entries = self.entries.get(&name_key(problem)).into_iter().flatten();
        // A folder under `src/bin/` is a single program.
        let holds_many = |entry: &Entry| {
            entry.is_folder && entry.path.parent().is_some_and(|parent| !parent.ends_with("src/bin"))
        };
        let (folders, single): (Vec<_>, Vec<_>) = entries.cloned().partition(holds_many);
        let many = folders.iter().map(|many| with_cargo_targets(&many.path, folder::list(&many.path)?));
        many.chain([Ok(single)]).collect()
    }

    /// What is filed under none of `problems`.
    pub fn strays(&self, problems: &[String]) -> Vec<&Entry> {
        let keys: HashSet<_> = problems.iter().map(|name| name_key(name)).collect();
        self.entries.iter().filter(|(key, _)| !keys.contains(*key)).flat_map(|(_, all)| all).collect()
    }
}

/// The `entries` of a folder. If it is a Cargo package, its bin targets stand for its `src/`.
pub fn with_cargo_targets(path: &Path, mut entries: Vec<Entry>) -> Result<Vec<Entry>, Fault> {
    if entries.iter().any(|entry| entry.name == "Cargo.toml") {
        entries.retain(|entry| !is_cargo_source(entry.name.as_ref()));
        entries.extend(
            folder::list_if_any(&path.join("src"))?.into_iter().filter(|entry| entry.name == "main.rs"),
        );
        entries.extend(folder::list_if_any(&path.join("src/bin"))?);
    }
    Ok(entries)
}

/// Whether Cargo takes this path within a package for a part of the package.
pub fn is_cargo_source(inner: &Path) -> bool {
    inner.starts_with("src") || inner == Path::new("build.rs")
}
