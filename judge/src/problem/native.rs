//! Loads a native problem: any folder of cases, with or without a `problem.json`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::settings::SettingsFile;
use super::{CaseRules, Io, Problem, Source, Stage, cases, cms, folder, groups, recipes, solutions, tools};
use crate::units::MIB;
use crate::verdict::Fault;

/// Fills `problem` from its folder, less the folders of the `nested` problems.
pub fn load(
    problem: &mut Problem,
    file: &SettingsFile,
    nested: &[PathBuf],
    stage: Stage,
) -> Result<(), Fault> {
    let settings = &file.settings;
    let entries =
        folder::entries(&problem.root).map_err(|error| Fault::file("read", &problem.root, &error))?;
    let checker = tools::find(problem, &entries, "checker", settings.checker.as_ref(), file)?;
    let validator = tools::find(problem, &entries, "validator", settings.validator.as_ref(), file)?;
    problem.interactor = tools::find(problem, &entries, "interactor", settings.interactor.as_ref(), file)?;
    problem.checkers.extend(checker);
    problem.validators.extend(validator);
    // No verdict depends on a generator, so one that cannot be run is no reason to stop.
    let generators =
        ["gen", "generator"].iter().flat_map(|role| tools::by_convention(problem, &entries, role));
    problem.generator = generators.flatten().min_by(|a, b| a.path.cmp(&b.path));
    problem.recipes = recipes::read(problem, file)?;

    cms::apply(problem, settings)?;
    problem.title = settings.title.clone().or(problem.title.take());
    let limits = &mut problem.limits;
    limits.time = settings.time_limit_ms.map_or(limits.time, Duration::from_millis);
    limits.memory = settings.memory_limit_mib.map_or(limits.memory, |mib| mib * MIB);
    limits.output = settings.output_limit_mib.map_or(limits.output, |mib| mib * MIB);
    if let Some(io) = &settings.io {
        problem.io = Io { input: io.input.clone(), output: io.output.clone() };
        check_io(problem, file)?;
    }

    let own = problem.checkers.iter().chain(&problem.interactor).chain(&problem.validators);
    let mut apart: Vec<_> = own.map(|tool| tool.source.path.clone()).collect();
    apart.extend_from_slice(nested);
    let comparison = settings.compare.as_ref().map(Into::into).unwrap_or_default();
    cases::find(problem, &apart, &Arc::new(CaseRules { comparison, ..CaseRules::default() }))?;
    if stage == Stage::Finished {
        warn_of_unwritten(problem);
    }
    if !entries.iter().any(|entry| entry.name == "problem.json") {
        let is_slip = |name: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), "problem.json") <= 2;
        let names = entries.iter().map(|entry| &*entry.name).filter(|name| name.starts_with(['p', 'P']));
        if let Some(slip) = names.into_iter().find(is_slip) {
            problem.warnings.push(format!("{slip} is not read. Did you mean to call it problem.json?"));
        }
    }
    groups::apply(problem, file, stage)?;
    solutions::add_own(problem)
}

fn check_io(problem: &Problem, file: &SettingsFile) -> Result<(), Fault> {
    let message = match &problem.io {
        Io { input: None, output: None } => return Ok(()),
        Io { input, output } if input == output => {
            "the input and the output are one file. Rename one of them."
        }
        _ if problem.interactor.is_some() => "an interactor talks over stdin and stdout. Remove `io`.",
        _ => return Ok(()),
    };
    Err(file.fault(&["io"], message))
}

fn warn_of_unwritten(problem: &mut Problem) {
    if problem.recipes.is_empty() {
        return;
    }
    let written: HashSet<_> = problem.cases.iter().map(|case| &case.name).collect();
    let names = problem.recipes.iter().map(|recipe| &recipe.case);
    let unwritten: Vec<_> = names.filter(|name| !written.contains(name)).collect();
    if !unwritten.is_empty() {
        let names = folder::some_of(&unwritten);
        problem
            .warnings
            .push(format!("generated cases are missing: {names}. Run `judge gen` to write them."));
    }
}

/// The program that `reference` names: one of the problem's solutions, or a file in its folder.
pub fn reference(problem: &Problem, name: &str, file: &SettingsFile) -> Result<Source, Fault> {
    let solutions = || problem.solutions.iter();
    let named = solutions()
        .find(|solution| solution.name == name)
        .or_else(|| solutions().find(|solution| solution.source.path.ends_with(Path::new(name))));
    let message = match named {
        _ if name.is_empty() => "`reference` is empty. Write a solution's file name.".to_owned(),
        Some(solution) if solution.expectation.must_pass() => return Ok(solution.source.clone()),
        Some(_) => {
            format!("the reference `{name}` is a submission that is meant to fail. Name one that passes.")
        }
        None if problem.root.join(name).exists() => {
            return Ok(Source { path: problem.root.join(name), ..Source::default() });
        }
        None => {
            let hint = folder::suggestion(name, solutions().map(|solution| &*solution.name));
            format!("the reference `{name}` is none of the problem's solutions. Write one's file name.{hint}")
        }
    };
    Err(file.fault(&["reference"], &message))
}
