//! Loads a native problem: any folder of cases, with or without a `problem.json`.

pub mod cases;
mod groups;
pub mod needs;
mod recipes;
pub mod role;
pub mod settings;
pub mod sources;
pub mod submissions;
mod task;
pub(super) mod tools;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::settings::{InteractorSettings, SettingsFile};
pub use self::tools::own_program;
use super::cms::italian::{self, Italian};
use super::imported::{Imported, Suite};
use super::{Stage, cms, foreign, layout};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::{self, Entry};
use crate::base::units::MIB;
use crate::base::wording::some_of;
use crate::cache::Cache;
use crate::model::{CaseRules, Io, NewCases, Origin, Problem, Task};

/// Which files are a problem's, where that is not simply all that its folder holds.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    /// Other problems' files and folders inside its folder.
    pub nested: Vec<PathBuf>,
    /// In a folder that it shares with other problems, only these files and folders hold its cases.
    pub parts: Option<Vec<PathBuf>>,
    /// The sources beside its cases that are named after it. `a_checker.py` has the name `checker.py` here.
    pub beside: Vec<Entry>,
    /// The generators and brute forces that all the problems of a flat round may use.
    pub shared: Vec<Entry>,
    /// The files in which another tool keeps its cases.
    pub suites: Vec<Suite>,
}

impl Extent {
    /// What lies loose in the problem whose folder is `root`, in natural order.
    pub fn entries(&self, root: &Path) -> Result<Vec<Entry>, Fault> {
        let mut entries = if self.parts.is_some() { Vec::new() } else { folder::list(root)? };
        if !self.nested.is_empty() {
            let nested: HashSet<_> = self.nested.iter().collect();
            entries.retain(|entry| !nested.contains(&folder::tidy(&entry.path)));
        }
        entries.extend_from_slice(&self.beside);
        Ok(entries)
    }
}

/// Fills `problem` from its files, of which `entries` lie loose. It returns those that are part of no case.
pub fn load(
    problem: &mut Problem,
    file: &SettingsFile,
    extent: &Extent,
    entries: &[Entry],
    imported: &Imported,
    stage: Stage,
    cache: &Cache,
) -> Result<Vec<PathBuf>, Fault> {
    let settings = &file.settings;
    // Settings that say how to compare show that `check.py` is not meant to decide.
    let check = settings.compare.is_none().then_some("check");
    let checker = tools::find(problem, entries, ("checker", check), settings.checker.as_ref(), file)?;
    let validator =
        tools::find(problem, entries, ("validator", Some("val")), settings.validator.as_ref(), file)?;
    let interactor = settings.interactor.as_ref().map(InteractorSettings::tool);
    let interactor = tools::find(problem, entries, ("interactor", None), interactor.as_ref(), file)?;
    problem.task = Task::new(Io::default(), Vec::from_iter(checker), interactor);
    problem.validation.validators.extend(validator);
    // No verdict depends on a generator, so one that cannot be run is no reason to stop.
    let generator = |entries| {
        let found = ["gen", "generator"].iter().flat_map(|role| tools::by_convention(problem, entries, role));
        found.flatten().min_by(|a, b| a.path.cmp(&b.path))
    };
    problem.generation.generator = generator(entries).or_else(|| generator(&extent.shared));
    problem.generation.recipes = recipes::read(problem, file)?;

    let italian = Italian::open(problem, settings)?;
    task::apply(problem, file)?;
    problem.title = settings.title.clone().or(problem.title.take()).or(imported.title.clone());
    problem.set_limits(imported.time, imported.memory, Origin::File(imported.file.clone()));
    let path = layout::settings_folder(problem).join("problem.json");
    let time = settings.time_limit_ms.map(Duration::from_millis);
    problem.set_limits(time, settings.memory_limit_mib.map(|mib| mib * MIB), Origin::File(path.clone()));
    problem.limits.output = settings.output_limit_mib.map_or(problem.limits.output, |mib| mib * MIB);
    problem.settings.push(path);

    let mut apart: Vec<_> = problem.tools().into_iter().map(|(_, source)| source.path.clone()).collect();
    apart.extend_from_slice(&extent.nested);
    apart.extend(problem.build.submitted.grader.iter().map(|grader| grader.folder.clone()));
    apart.extend(italian.iter().flat_map(|_| italian::PARTS.map(|part| problem.root.join(part))));
    apart.push(problem.validation.spec_path.clone());
    // Library Checker copies the inputs in `gen/` to `in/`.
    let is_copied = problem.root.join("info.toml").exists() && problem.root.join("in").is_dir();
    apart.extend(is_copied.then(|| problem.root.join("gen")));
    let chosen = settings.compare.as_ref().map(Into::into);
    let comparison =
        chosen.or(imported.comparison).or(italian.is_some().then(cms::white_diff)).unwrap_or_default();
    let rules = Arc::new(CaseRules { comparison, ..CaseRules::default() });
    let unused = cases::find(problem, extent.parts.as_deref(), &apart, &imported.files(), &rules)?;
    problem.new_cases = new_cases(problem, rules);
    imported.add_cases(problem, chosen, cache)?;
    if stage == Stage::Finished {
        warn_of_unwritten(problem);
    }
    match italian {
        Some(italian) => italian.complete(problem, settings, stage)?,
        None if stage == Stage::Finished => italian::refuse_ungenerated(problem)?,
        None => {}
    }
    foreign::check(problem, settings)?;
    groups::apply(problem, file, stage)?;
    groups::warn_of_ungrouped(problem);
    Ok(unused)
}

/// New cases follow the habits of those that are there.
fn new_cases(problem: &Problem, rules: Arc<CaseRules>) -> NewCases {
    let data = problem.root.join("data");
    let folder = if problem.shares_folder {
        problem.root.join(layout::flat_folder(Path::new(""), &problem.name))
    } else if problem.cases.first().is_some_and(|case| case.input.starts_with(&data)) {
        data
    } else {
        problem.root.join("cases")
    };
    let usual = problem.cases.iter().find_map(|case| case.expected.as_ref()?.extension());
    // Polygon's `.a` is read, but never written.
    let extension = role::EXPECTED_EXTENSIONS
        .into_iter()
        .filter(|known| *known != "a")
        .find(|known| usual.is_some_and(|usual| usual == *known));
    NewCases {
        folder: Some(folder),
        expected_extension: extension.unwrap_or("out"),
        rules: vec![(String::new(), rules)],
        ..NewCases::default()
    }
}

fn warn_of_unwritten(problem: &mut Problem) {
    let unwritten = problem.unwritten_cases();
    if !unwritten.is_empty() {
        let names = some_of(&unwritten);
        let missing = Diagnostic::warning(format!("generated cases are missing: {names}."));
        problem.diagnostics.add(missing.help("Run `judge gen` to write them."));
    }
}
