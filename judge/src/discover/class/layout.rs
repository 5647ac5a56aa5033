//! Notices when a folder was taken for one student or one problem, and may be several.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::copy::HandIn;
use super::matching::Assignment;
use super::names::key;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::{self, text_of};
use crate::base::wording::some_of;
use crate::format::native::role;
use crate::format::settings_names::settings_in;
use crate::model::Problem;

const SECTION_HELP: &str = "Give a folder of students to --students on its own. If it is one student's, \
    name that student in --roster.";

/// Says so if all the `solutions` lie in folders that could be students', and two have one of the same problem.
pub fn section(hand_in: &HandIn, assignment: &Assignment, solutions: &[Vec<PathBuf>]) -> Option<Diagnostic> {
    let all = || solutions.iter().flatten();
    let top = all().next()?.ancestors().find(|top| all().all(|path| path.starts_with(top)))?;
    let owner = |path: &PathBuf| {
        let owner = top.join(path.strip_prefix(top).ok()?.iter().next()?);
        let inner = owner.strip_prefix(&hand_in.folder).ok()?;
        let is_work =
            inner.iter().any(|name| name == "src" || assignment.problem_named(&text_of(name)).is_some());
        (owner.is_dir() && !is_work).then(|| folder::name_of(&owner))
    };
    let owners = solutions.iter().map(|own| own.iter().map(owner).collect::<Option<BTreeSet<_>>>());
    let owners = owners.collect::<Option<Vec<_>>>()?.into_iter().find(|owners| owners.len() > 1)?;
    let owners = some_of(&Vec::from_iter(owners));
    let message = format!("not marked, as it may hold several students: {owners} solve the same problem.");
    Some(Diagnostic::warning(message).help(SECTION_HELP))
}

/// Where half of the folders are sections, the others cannot be trusted to be students.
pub fn refuse_sections(sections: &[String], folders: usize) -> Result<(), Fault> {
    if sections.is_empty() || sections.len() * 2 < folders {
        return Ok(());
    }
    let message = format!("several students may share a folder: {}.", some_of(sections));
    Err(Fault::problem(message).help(SECTION_HELP))
}

/// The folders of cases that would be problems if they had solutions, as `hw1/sum` is in `hw1`.
pub struct PossibleProblems(Vec<(String, PathBuf)>);

impl PossibleProblems {
    pub fn of<'a>(problems: impl Iterator<Item = &'a Problem>) -> Self {
        let is_guessed = |problem: &&Problem| {
            problem.solutions.is_empty()
                && settings_in(&problem.root, |name| problem.root.join(name).is_file()).is_none()
        };
        let mut all = BTreeSet::new();
        for problem in problems.filter(is_guessed) {
            let root = folder::tidy(&problem.root);
            for case in &problem.cases {
                let inner = case.input.strip_prefix(&root).unwrap_or(&case.input);
                let name = inner.parent().filter(|it| it.is_relative()).and_then(|it| it.iter().next());
                let name = name.map(text_of).filter(|name| !role::is_case_folder(name) && name != ".");
                all.extend(
                    name.filter(|name| key(name) != key(&problem.name))
                        .map(|name| (name.into_owned(), problem.path.clone())),
                );
            }
        }
        Self(all.into_iter().collect())
    }

    /// Fails if one of the student's sources is called after such a folder, or lies in one that is.
    pub fn refuse_if_solved(&self, hand_in: &HandIn, assignment: &Assignment) -> Result<(), Fault> {
        let is_named = |file: &Path, name: &str| {
            file.with_extension("").iter().any(|part| key(&text_of(part)) == key(name))
        };
        for (name, whole) in &self.0 {
            if let Some(file) = hand_in.files.iter().find(|it| assignment.is_source(it) && is_named(it, name))
            {
                let parts = self.0.iter().filter(|(_, other)| other == whole);
                let parts: Vec<_> = parts.map(|(name, _)| whole.join(name).display().to_string()).collect();
                let (file, whole) = (file.display(), whole.display());
                return Err(Fault::problem(format!(
                    "{whole} is read as one problem, but a student's {file} is called after its folder {name}."
                ))
                .help(format!(
                    "Give each problem's folder: {}. If it is one problem, put a problem.json with {{}} in it.",
                    parts.join(" ")
                )));
            }
        }
        Ok(())
    }
}
