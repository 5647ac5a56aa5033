//! Decides which of a student's files is the solution of which problem.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::copy::{HandIn, without_archive_ending};
use super::names::key;
use crate::base::diagnostic::Fault;
use crate::base::folder::{self, folder_of};
use crate::discover::{Loaded, path_of};
use crate::format::native::role::is_among;
use crate::language::{Language, Languages, Syntax, read_text};

/// A file with such a stem is the one to start, in a problem's folder or where there is only one problem.
const MAIN_STEMS: &str = "main __main__ solution program app";

/// The names and the languages of the problems that were set.
pub struct Assignment {
    pub names: Vec<String>,
    by_key: HashMap<String, usize>,
    languages: Vec<Arc<Languages>>,
    /// Some problem is output-only, so a large file that is no source may be a solution.
    pub takes_outputs: bool,
}

impl Assignment {
    pub fn new(problems: &[Loaded]) -> Result<Self, Fault> {
        let (mut names, mut by_key, mut languages) =
            (Vec::new(), HashMap::new(), vec![Languages::built_in()]);
        for (index, loaded) in problems.iter().enumerate() {
            let name = crate::discover::name_of(loaded);
            if let Some(other) = by_key.insert(key(name), index) {
                let (one, other) = (path_of(&problems[other]).display(), path_of(loaded).display());
                return Err(Fault::problem(format!("a student's file could not tell {one} from {other}."))
                    .help("Rename one of the problems, or mark them in separate calls."));
            }
            names.push(name.to_owned());
            languages.extend(loaded.iter().map(|problem| problem.languages.clone()));
        }
        languages.dedup_by(|one, other| Arc::ptr_eq(one, other));
        let takes_outputs = problems.iter().flatten().any(|problem| problem.task.is_output_only());
        Ok(Self { names, by_key, languages, takes_outputs })
    }

    /// The problem that a folder, a zip or a source file of this name is for.
    pub fn problem_named(&self, name: &str) -> Option<usize> {
        let path = Path::new(name);
        let stem =
            if self.is_source(path) { folder::stem_of(path) } else { without_archive_ending(name).into() };
        // A browser saves a second download as `sum (1).py`.
        let copy = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        let original = copy.filter(|(_, number)| number.parse::<u8>().is_ok()).map(|(original, _)| original);
        [&*stem].into_iter().chain(original).find_map(|stem| self.by_key.get(&key(stem)).copied())
    }

    /// The problem that the file at `inner` is for, if any, and how plainly it says so.
    pub fn claim(&self, inner: &Path) -> Option<(usize, Rank)> {
        let name = folder::name_of(inner);
        // Notepad saves `sum.py` as `sum.py.txt`.
        let stem = folder::stem_of(Path::new(name.strip_suffix(".txt").unwrap_or(&name)));
        if let Some(problem) = self.problem_named(&name).or_else(|| self.problem_named(&stem)) {
            return Some((problem, Rank::Named));
        }
        let is_main = is_among(&stem, MAIN_STEMS);
        let by_folder =
            inner.iter().rev().skip(1).find_map(|name| self.problem_named(&folder::text_of(name)));
        let problem = by_folder.or((is_main && self.names.len() == 1).then_some(0))?;
        Some((problem, if is_main { Rank::Main } else { Rank::InFolder }))
    }

    /// The outermost folder around `inner` that has the problem's name.
    fn folder_for<'a>(&self, problem: usize, inner: &'a Path) -> Option<&'a Path> {
        let is_named = |folder: &&Path| {
            folder.file_name().is_some_and(|name| self.problem_named(&folder::text_of(name)) == Some(problem))
        };
        inner.ancestors().skip(1).filter(is_named).last()
    }

    pub fn is_source(&self, file: &Path) -> bool {
        let file = self.with_known_extension(file);
        self.languages.iter().any(|languages| languages.is_source(&file))
    }

    /// `SUM.py` for `SUM.PY`.
    pub fn with_known_extension(&self, file: &Path) -> PathBuf {
        let lower = file.with_extension(file.extension().unwrap_or_default().to_ascii_lowercase());
        if self.language(file).is_none() && self.language(&lower).is_some() { lower } else { file.to_owned() }
    }

    fn language(&self, file: &Path) -> Option<&Language> {
        self.languages.iter().rev().find_map(|languages| languages.of_file(file))
    }
}

/// Of the programs in one project, only those that rank highest are solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It only lies in a folder that has the problem's name.
    InFolder,
    Main,
    Named,
    /// It is called `main` or the like, and uses the file that has the problem's name.
    MainOfNamed,
}

/// One of a student's sources.
struct Candidate<'a> {
    inner: &'a Path,
    syntax: Syntax,
    is_program: bool,
    problem: Option<usize>,
    rank: Rank,
    /// The outermost folder with the problem's name, or else the one that the file lies in.
    project: &'a Path,
}

impl<'a> Candidate<'a> {
    fn new(inner: &'a Path, hand_in: &HandIn, assignment: &Assignment) -> Option<Self> {
        let (language, path) = (assignment.language(inner)?, hand_in.folder.join(inner));
        let (text, claim) = (read_text(&path), assignment.claim(inner));
        let (problem, mut rank) = (claim.map(|it| it.0), claim.map_or(Rank::InFolder, |it| it.1));
        if let (Rank::Main, Some(problem), Some(text)) = (rank, problem, &text) {
            let used = language.references(&path, text);
            if used.iter().any(|used| {
                assignment.is_source(&used.path)
                    && assignment.claim(&used.path) == Some((problem, Rank::Named))
                    && folder_of(&path).join(&used.path).is_file()
            }) {
                rank = Rank::MainOfNamed;
            }
        }
        let project = problem.and_then(|problem| assignment.folder_for(problem, inner)).or(inner.parent())?;
        let is_program = text.is_some_and(|text| language.syntax.is_program(&text));
        Some(Self { inner, syntax: language.syntax, is_program, problem, rank, project })
    }

    /// What to build. C can call into a file that it never names, so a program alone in its folder gets all of it.
    fn source(&self, all: &[Self]) -> &'a Path {
        let folder = self.inner.parent().unwrap_or(self.inner);
        let others =
            || all.iter().filter(|other| other.inner != self.inner && other.inner.starts_with(folder));
        let is_module = |other: &Self| {
            !other.is_program && other.syntax == Syntax::C && other.problem.or(self.problem) == self.problem
        };
        let is_project = self.syntax == Syntax::C
            && self.is_program
            && (self.rank != Rank::Named || self.is_in_own_folder());
        if is_project && others().next().is_some() && others().all(is_module) { folder } else { self.inner }
    }

    fn is_in_own_folder(&self) -> bool {
        let stem = key(&folder::stem_of(self.inner));
        self.inner
            .iter()
            .rev()
            .skip(1)
            .any(|name| key(without_archive_ending(&folder::text_of(name))) == stem)
    }
}

/// The student's solutions of each problem.
pub fn solutions(hand_in: &HandIn, assignment: &Assignment, problems: &[Loaded]) -> Vec<Vec<PathBuf>> {
    let all: Vec<_> =
        hand_in.files.iter().filter_map(|inner| Candidate::new(inner, hand_in, assignment)).collect();
    let solutions_of = |problem: usize| {
        let mut own: Vec<_> = all.iter().filter(|file| file.problem == Some(problem)).collect();
        let loaded = problems[problem].as_ref().ok();
        if own.is_empty() && loaded.is_some_and(|problem| problem.task.is_output_only()) {
            return folders_of_outputs(hand_in, assignment, problem);
        }
        // Where a grader has `main`, a student's own is in the sample grader that they tried their work with.
        let needs_main = loaded.is_none_or(|problem| problem.build.submitted.grader.is_none());
        if own.iter().any(|file| file.is_program == needs_main) {
            own.retain(|file| file.is_program == needs_main);
        }
        let mut best = HashMap::new();
        for file in &own {
            let rank = best.entry(file.project).or_insert(file.rank);
            *rank = file.rank.max(*rank);
        }
        own.retain(|file| {
            file.inner.ancestors().filter_map(|it| best.get(it)).all(|best| file.rank >= *best)
        });
        own.iter().map(|file| hand_in.folder.join(file.source(&all)).components().collect()).collect()
    };
    (0..problems.len()).map(solutions_of).collect()
}

/// The outermost folders that have the problem's name, or the whole hand-in if that is the only problem.
fn folders_of_outputs(hand_in: &HandIn, assignment: &Assignment, problem: usize) -> Vec<PathBuf> {
    let named = hand_in.files.iter().filter_map(|file| assignment.folder_for(problem, file));
    let mut folders: Vec<PathBuf> =
        named.map(|folder| hand_in.folder.join(folder).components().collect()).collect();
    folders.dedup();
    let is_all = folders.is_empty() && assignment.names.len() == 1 && !hand_in.files.is_empty();
    if is_all { vec![hand_in.folder.clone()] } else { folders }
}
