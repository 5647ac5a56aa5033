//! Which files a build may be given.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::base::backend::Backend;
use crate::base::folder::{RealPath, folder_of, identity};
use crate::base::sys;
use crate::cache::Cache;
use crate::exec::Sandbox;
use crate::model::{Problem, Source};

/// A file that a source names, but that isolation keeps from it.
#[derive(Clone, Debug)]
pub struct Withheld {
    pub shown: PathBuf,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    ProblemData,
    Hidden,
    Outside,
    OtherProgram,
    LeavesTree,
    NotHandedIn,
}

impl Withheld {
    pub fn explain(&self) -> String {
        const GRANT: &str = "To allow it, list it under \"read\" in judge.json, or use --sandbox off.";
        const RELAX: &str = "For code that you trust, leave out --sandbox strict.";
        let (what, way_out) = match self.reason {
            Reason::ProblemData => {
                ("part of a problem's data", "For code that you trust, use --sandbox off.")
            }
            Reason::Hidden => ("a hidden file", GRANT),
            Reason::Outside => ("not a source file, and outside the program's own folder", GRANT),
            Reason::OtherProgram => ("another solution or program", RELAX),
            Reason::LeavesTree => ("a symlink out of the solutions tree", RELAX),
            Reason::NotHandedIn => ("outside the student's own folder", "Hand in every file that is used."),
        };
        format!("The sandbox withheld {}: it is {what}. {way_out}", self.shown.display())
    }
}

pub struct Policy<'a> {
    /// Without a sandbox, everything may be staged.
    sandbox: Option<&'a Sandbox>,
    cache: &'a Cache,
    problem: &'a Problem,
    source: &'a Source,
    /// The source itself if it is a folder, else the folder that holds it. With no symlinks.
    home: PathBuf,
    is_folder: bool,
    root: Option<PathBuf>,
    /// The file that the problem was unpacked from.
    archive: Option<PathBuf>,
    /// Where the cases that are symlinks lead, which may be beside the solution and under any name.
    linked_cases: OnceLock<HashSet<PathBuf>>,
    /// The Cargo packages that it is built with.
    packages: Vec<PathBuf>,
}

impl<'a> Policy<'a> {
    pub fn new(
        sandbox: Option<&'a Sandbox>,
        cache: &'a Cache,
        problem: &'a Problem,
        source: &'a Source,
    ) -> Self {
        let is_folder = source.path.is_dir();
        let home = identity(if is_folder { &source.path } else { folder_of(&source.path) });
        Self {
            sandbox,
            cache,
            problem,
            source,
            home,
            is_folder,
            root: problem.root.real_path().ok(),
            archive: problem
                .path
                .ancestors()
                .find(|path| path.is_file())
                .and_then(|zip| zip.real_path().ok()),
            linked_cases: OnceLock::new(),
            packages: Vec::new(),
        }
    }

    pub fn admit_package(&mut self, folder: &Path) {
        self.packages.push(folder.to_owned());
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Why the source itself, which resolves to `real`, may not be built.
    pub fn refuses_source(&self, real: &Path) -> Option<Reason> {
        let path = &self.source.path;
        if self.is_strict()
            && let Some(tree) = &self.source.tree
            && !tree.real_path().is_ok_and(|tree| real.starts_with(tree))
        {
            Some(Reason::LeavesTree)
        } else if !self.is_isolated() || !path.is_symlink() || self.is_folder {
            None
        } else if self.is_strict() && self.is_listed_solution(real) {
            Some(Reason::OtherProgram)
        } else if self.is_case(real) {
            Some(Reason::ProblemData)
        } else if self.problem.languages.is_source(real)
            || !self.problem.languages.is_source(path) && sys::is_executable(real)
        {
            None
        } else {
            Some(if self.is_in_a_problem(real) { Reason::ProblemData } else { Reason::Outside })
        }
    }

    /// Why a file that the problem itself adds to the build may not be staged.
    pub fn refuses_supplied(&self, real: &Path) -> Option<Reason> {
        let is_packaged = self.root.as_ref().is_some_and(|root| real.starts_with(root));
        // A loader may have laid the files out in the cache.
        let is_laid_out = self
            .source
            .include
            .as_ref()
            .is_some_and(|include| real.starts_with(include) && include.starts_with(self.cache.root()));
        // Several problems may share a grader, so it need not lie in this one.
        let mut graders = self.source.grader.iter().flat_map(|grader| &grader.files);
        let is_grader = self.problem.languages.is_source(real) && graders.any(|file| identity(file) == real);
        if (is_packaged || is_laid_out || is_grader) && !self.is_case(real) {
            None
        } else {
            self.refuses(real)
        }
    }

    /// Why the file `real`, which the source refers to or holds, may not be staged.
    pub fn refuses(&self, real: &Path) -> Option<Reason> {
        let languages = &self.problem.languages;
        if let Some(own) = &self.source.hand_in {
            let mut libraries =
                languages.read.iter().chain(&languages.include).chain(&self.source.additions.folders);
            let is_classmates = own.parent().is_some_and(|class| real.starts_with(class));
            if real.starts_with(own) {
                return None;
            } else if is_classmates || !libraries.any(|library| real.starts_with(library)) {
                return Some(Reason::NotHandedIn);
            }
        }
        if !self.is_isolated() {
            return None;
        }
        let is_source = languages.is_source(real);
        let is_near = real.starts_with(&self.home);
        // A folder that holds a problem is not a program's own, even if it is given as one.
        let is_own =
            is_near && self.is_folder && !self.problems().any(|problem| problem.starts_with(&self.home));
        let grants = || languages.read.iter().filter(|granted| real.starts_with(granted));
        // To grant a problem's folder, or one above it, is not to grant its data.
        let is_granted_part =
            grants().any(|granted| !self.problems().any(|problem| problem.starts_with(granted)));
        if self.is_case(real) || self.is_in_a_problem(real) && !(is_source || is_own || is_granted_part) {
            Some(Reason::ProblemData)
        } else if self.is_strict() && !is_own && self.is_other_program(real) {
            Some(Reason::OtherProgram)
        } else if grants().next().is_some() {
            None
        } else if self.unshared_parts(real).any(|part| part.as_encoded_bytes().starts_with(b".")) {
            Some(Reason::Hidden)
        } else {
            let is_packaged =
                !self.is_strict() && self.packages.iter().any(|package| real.starts_with(package));
            (!is_source && !is_near && !is_packaged).then_some(Reason::Outside)
        }
    }

    pub fn is_isolated(&self) -> bool {
        self.sandbox.is_some_and(|sandbox| sandbox.backend != Backend::Off)
    }

    pub fn is_for_strangers(&self) -> bool {
        self.sandbox.is_some_and(|sandbox| sandbox.strict)
    }

    fn is_strict(&self) -> bool {
        self.is_for_strangers() && !self.source.is_tool
    }

    fn problems(&self) -> impl Iterator<Item = &PathBuf> {
        self.sandbox.into_iter().flat_map(|sandbox| &sandbox.hidden).chain(&self.root)
    }

    fn is_in_a_problem(&self, real: &Path) -> bool {
        self.problems().any(|problem| real.starts_with(problem))
    }

    fn is_case(&self, real: &Path) -> bool {
        // A zip holds every case, and may lie beside the solution.
        if self.archive.as_deref() == Some(real) {
            return true;
        }
        let files = || self.problem.cases.iter().flat_map(crate::model::Case::files);
        let targets = || files().filter(|file| file.is_symlink()).filter_map(|link| link.real_path().ok());
        let mut namesakes = files().filter(|file| file.file_name() == real.file_name());
        namesakes.any(|file| file.real_path().is_ok_and(|file| file == real))
            || self.linked_cases.get_or_init(|| targets().collect()).contains(real)
    }

    fn is_other_program(&self, real: &Path) -> bool {
        if self.packages.iter().any(|package| real == package.join("build.rs")) {
            return self.is_listed_solution(real);
        }
        let is_program = self.problem.languages.of_file(real).is_some_and(|language| {
            crate::base::files::read_start(real, u64::MAX)
                .is_ok_and(|text| language.syntax.is_program(&String::from_utf8_lossy(&text)))
        });
        is_program
            || sys::is_executable(real) && !self.problem.languages.is_source(real)
            || self.is_listed_solution(real)
    }

    fn is_listed_solution(&self, real: &Path) -> bool {
        let solutions = self.problem.solutions.iter().chain(&self.problem.jury.submissions);
        let paths = solutions.map(|solution| &solution.source.path);
        let mut others = paths.filter(|path| **path != self.source.path && !path.is_symlink());
        others.any(|path| path.real_path().is_ok_and(|other| real.starts_with(other)))
    }

    fn unshared_parts<'p>(&self, real: &'p Path) -> impl Iterator<Item = &'p OsStr> + use<'p> {
        real.iter().skip(real.iter().zip(&self.home).take_while(|(theirs, ours)| theirs == ours).count())
    }
}
