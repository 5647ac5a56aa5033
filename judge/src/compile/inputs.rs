//! The files that a program depends on, as its build finds them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::stage::Staging;
use super::{Flavor, cargo, plan};
use crate::base::folder::{RealPath, identity, is_cache, is_litter_in_walk, located};
use crate::cache::{Cache, Key, Stamp, key_of};
use crate::model::{Problem, Source};

/// Files whose change, arrival or removal could change a result. All paths are absolute.
#[derive(Default)]
pub struct Inputs {
    /// These need not exist.
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeMap<PathBuf, Counts>,
}

/// Which files in a folder count, from few to many.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counts {
    /// Java and its like use a source beside them without naming it, so nothing tells that it is missed.
    RemovedSources,
    Sources,
    Everything,
}

impl Inputs {
    /// Adds a path both as it is spelt and as what it links to, since either can change.
    pub fn add_file(&mut self, file: &Path) {
        self.files.extend([located(file)].into_iter().chain(file.real_path()));
    }

    /// Adds a file, or a folder and those of its files that count.
    pub fn add(&mut self, path: &Path, counts: Counts) {
        self.add_file(path);
        if path.is_dir() {
            let known = self.folders.entry(identity(path)).or_insert(counts);
            *known = counts.max(*known);
        }
    }

    /// Adds what programs may read without it being staged. A folder that holds the problem itself counts
    /// only by its sources, because reports and logs are written there too.
    pub fn add_outside(&mut self, path: &Path, problem: &Problem) {
        let holds_problem = identity(&problem.path).starts_with(path);
        self.add(path, if holds_problem { Counts::Sources } else { Counts::Everything });
    }

    /// Stages the program as a build would, and adds all that this reads or looks for. It compiles nothing.
    pub fn add_program(&mut self, source: &Source, problem: &Problem, cache: &Cache) {
        for path in source.resources.iter().chain(&source.include).chain([&source.path]) {
            self.add(path, Counts::Everything);
        }
        source.grader.iter().for_each(|grader| self.add(&grader.folder, Counts::RemovedSources));
        source.grader.iter().flat_map(|grader| &grader.files).for_each(|file| self.add_file(file));
        let mut stage = Staging::new(None, cache, problem, source);
        // A program that cannot be staged still depends on what was read until then.
        if let Ok(Some(mut plan)) = plan::plan(&mut stage) {
            let _ = cargo::adopt(&mut stage, &mut plan, Flavor::Optimised);
            plan.language.named_paths().for_each(|path| self.add_outside(&path, problem));
            if plan.language.syntax.sees_siblings() {
                self.add(stage.policy.home(), Counts::RemovedSources);
            }
        }
        problem.languages.read.iter().for_each(|path| self.add_outside(path, problem));
        let named = stage.files.values().map(|file| &file.origin).chain(&stage.sought);
        named.filter(|file| !file.is_dir()).for_each(|file| self.add_file(file));
    }

    /// Whether a change to `file` counts. If it is a symlink or a submodule, so does all that lies behind it.
    pub fn covers(&self, file: &Path, problem: &Problem) -> bool {
        let is_source = || problem.languages.is_source(file);
        let is_counted = |folder: &Path| match self.folders.get(folder) {
            None => false,
            Some(Counts::RemovedSources) => is_source() && !file.exists(),
            Some(Counts::Sources) => is_source(),
            Some(Counts::Everything) => true,
        };
        let next = self.files.range(file.to_owned()..).next();
        next.is_some_and(|known| known.starts_with(file)) || file.ancestors().any(is_counted)
    }

    /// The files that count and exist now, and the folders that they were looked for in.
    pub fn existing(&self, problem: &Problem) -> (BTreeSet<PathBuf>, BTreeSet<PathBuf>) {
        let mut files: BTreeSet<_> = self.files.iter().filter(|file| file.is_file()).cloned().collect();
        let mut folders = BTreeSet::new();
        for (folder, counts) in self.folders.iter().filter(|(_, counts)| **counts != Counts::RemovedSources) {
            let is_wanted = |entry: &walkdir::DirEntry| {
                !is_litter_in_walk(entry) && (entry.depth() == 0 || !is_cache(entry.path()))
            };
            for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted).flatten()
            {
                if entry.file_type().is_dir() {
                    folders.insert(entry.into_path());
                } else if *counts == Counts::Everything || problem.languages.is_source(entry.path()) {
                    files.insert(entry.into_path());
                }
            }
        }
        (files, folders)
    }

    /// A key that changes whenever a file arrives or goes.
    pub fn names(&self, problem: &Problem) -> Key {
        key_of(&self.existing(problem).0.iter().map(|file| file.as_os_str()).collect::<Vec<_>>())
    }

    /// A key that changes whenever one of the files does. It holds on this machine only.
    pub fn stamps(&self, problem: &Problem) -> Key {
        let (files, _) = self.existing(problem);
        key_of(&files.iter().map(|file| (file.as_os_str(), Stamp::of(file))).collect::<Vec<_>>())
    }
}
