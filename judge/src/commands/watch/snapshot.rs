//! The files on which a call's result depends, and their state.
//!
//! An event only prompts a new snapshot. So reports, logs and an editor's own files never start a round.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::folder::{RealPath, is_litter, is_litter_in_walk, located};
use crate::cache::{Cache, Stamp};
use crate::discover::{self, Request};
use crate::engine::dependencies;
use crate::language::Languages;
use crate::model::Problem;

#[derive(Default)]
pub struct Snapshot {
    /// Where a new file may be a case or a solution.
    searched: BTreeSet<PathBuf>,
    /// A file that would count if it existed has no stamp.
    files: BTreeMap<PathBuf, Option<Stamp>>,
    /// The errors and warnings of loading.
    said: Vec<String>,
}

impl Snapshot {
    pub fn take(request: &Request, cache: &Cache) -> Self {
        let choice = &request.choice;
        let mut snapshot = Self::default();
        for loaded in discover::load(request, cache) {
            let path = discover::path_of(&loaded);
            match &loaded {
                Ok(problem) => snapshot.add_problem(problem, cache),
                Err(broken) => {
                    // A broken problem has no list of dependencies, but mending it changes its error.
                    snapshot.said.push(broken.fault.to_string());
                    Languages::settings_files(path)
                        .into_iter()
                        .flatten()
                        .for_each(|file| snapshot.add(&file));
                }
            }
            snapshot.search(path, false);
            // Other problems' solutions lie there too, so none counts until the problem has it.
            choice.tree_for(path).inspect(|tree| snapshot.search(tree, false));
        }
        request.paths.iter().for_each(|path| snapshot.search(path, false));
        choice.files.iter().for_each(|file| snapshot.search(file, true));
        snapshot
    }

    fn add_problem(&mut self, problem: &Problem, cache: &Cache) {
        let mut inputs = dependencies::of_problem(problem, cache);
        problem.solutions.iter().for_each(|solution| inputs.add_program(&solution.source, problem, cache));
        let (files, folders) = inputs.existing(problem);
        files.union(&inputs.files).for_each(|file| self.add(file));
        self.searched.extend(folders);
        self.said.extend(problem.warnings().map(ToString::to_string));
    }

    /// Adds a file, or a folder and, if `files_count`, all that it holds.
    fn search(&mut self, path: &Path, files_count: bool) {
        let Some(folder) = path.real_path().ok().filter(|real| real.is_dir()) else {
            return self.add(path);
        };
        let walk = WalkDir::new(folder).into_iter();
        for entry in walk.filter_entry(|it| !is_litter_in_walk(it)).flatten() {
            if entry.file_type().is_dir() {
                self.searched.insert(entry.into_path());
            } else if files_count {
                self.add(entry.path());
            }
        }
    }

    fn add(&mut self, file: &Path) {
        let stamp = Stamp::of(file).filter(|_| !file.is_dir());
        self.files.extend(file.real_path().ok().map(|target| (target, stamp)));
        self.files.insert(located(file), stamp);
    }

    /// The folders to watch. Watching files would not do, since an editor that saves by renaming replaces
    /// them.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let parents = self.files.keys().chain(&self.searched).filter_map(|path| path.parent());
        parents.chain(self.searched.iter().map(PathBuf::as_path)).collect()
    }

    pub fn may_be_outdated_by(&self, path: &Path) -> bool {
        let is_searched = |folder: &Path| self.searched.contains(folder);
        let is_kept =
            path.file_name().is_some_and(|name| name == ".timelimit" || !is_litter(&name.to_string_lossy()));
        self.files.range(path.to_owned()..).next().is_some_and(|(file, _)| file.starts_with(path))
            || is_searched(path)
            || is_kept && path.parent().is_some_and(is_searched)
    }

    /// What to call the change since `earlier`, if there is one.
    pub fn change_since(&self, earlier: &Self) -> Option<String> {
        let stamp = |snapshot: &Self, file: &Path| snapshot.files.get(file).copied().flatten();
        let mut files = self.files.keys().chain(earlier.files.keys());
        match files.find(|file| stamp(self, file) != stamp(earlier, file)) {
            Some(file) => Some(file.file_name().unwrap_or_default().to_string_lossy().into_owned()),
            None => (self.said != earlier.said).then(|| "the problem".to_owned()),
        }
    }
}
