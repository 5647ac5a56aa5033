//! Where the files of a case that is yet to be written belong.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::native::{cases, role};
use crate::base::folder;
use crate::model::{Case, Problem};

/// The folders in which packages keep their statements, those in English first.
pub const STATEMENT_FOLDERS: [&str; 4] =
    ["statement", "problem_statement", "statements/english", "statements"];

pub struct CaseFiles {
    pub input: PathBuf,
    pub expected: PathBuf,
}

/// The way that one problem lays out its cases.
pub struct Layout<'a> {
    root: &'a Path,
    cases: HashMap<&'a str, &'a Case>,
    top: &'a Path,
    expected_extension: &'static str,
}

impl<'a> Layout<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self {
            root: &problem.root,
            cases: problem.cases.iter().map(|case| (&*case.name, case)).collect(),
            top: problem.new_cases.folder.as_deref().unwrap_or(&problem.root),
            expected_extension: problem.new_cases.expected_extension,
        }
    }

    /// The files of the case `name`: those that it has, or else those that would give it that name.
    pub fn files(&self, name: &str) -> CaseFiles {
        if let Some(case) = self.cases.get(name) {
            let expected = case.expected.clone();
            let expected = expected
                .unwrap_or_else(|| role::expected_path(self.root, &case.input, self.expected_extension));
            return CaseFiles { input: case.input.clone(), expected };
        }
        let top = self.top;
        let joins_others = !top.exists()
            && top.parent() == Some(self.root)
            && name.split_once('/').is_some_and(|(first, _)| self.root.join(first).is_dir());
        let base = if joins_others { self.root } else { top };
        CaseFiles {
            input: base.join(format!("{name}.in")),
            expected: base.join(format!("{name}.{}", self.expected_extension)),
        }
    }
}

/// The folder for the settings and the new cases of the problem `name` of a flat round. `a/` will not do,
/// since `a` is often the program that was built from `a.cpp`.
pub fn flat_folder(round: &Path, name: &str) -> PathBuf {
    folder::tidy(&round.join("tests").join(name))
}

/// The folder in which the problem's `problem.json` is, or would be.
pub fn settings_folder(problem: &Problem) -> PathBuf {
    if problem.shares_folder { flat_folder(&problem.root, &problem.name) } else { problem.root.clone() }
}

/// Whether the judge or Cargo takes a folder of this name for something other than a problem.
pub fn is_reserved(name: &str) -> bool {
    role::is_case_folder(name)
        || cases::holds_programs(name)
        || folder::is_litter(name)
        || matches!(name, "problems" | "src")
}

/// Refuses a name that a case written as `cases/NAME.in` would not be found under.
pub fn check_case_name(name: &str) -> Result<(), String> {
    let is_found = |part: &str| !part.is_empty() && !folder::is_litter(part) && !cases::holds_programs(part);
    if name.split('/').all(is_found)
        && !name.contains(char::is_control)
        && role::of(&format!("{name}.in")).key == name
    {
        return Ok(());
    }
    Err(format!(
        "`{name}` cannot name a case. Write a relative path such as `secret/random`, with no part that is \
         hidden or called `in`, `out`, `solutions` or `target`"
    ))
}

/// Whether there is no input or expected file whose path is `stem` and an extension.
pub fn is_unused_stem(stem: &Path) -> bool {
    ["in"]
        .into_iter()
        .chain(role::EXPECTED_EXTENSIONS)
        .all(|role| stem.with_added_extension(role).symlink_metadata().is_err())
}
