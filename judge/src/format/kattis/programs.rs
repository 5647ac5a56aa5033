//! The package's own programs: validators and graders.

use std::path::{Path, PathBuf};

use super::list;
use super::settings::{Feature, Metadata, Version};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::extension_of;
use crate::format::has_scripts;
use crate::model::{FileKind, Io, Problem, Protocol, Source, Task, Tool};

/// Files that people leave among programs, and that are plainly none. It is shorter than the native
/// list, since it decides which validator runs, and in which folder.
const DOCUMENTS: [&str; 12] =
    ["md", "txt", "yaml", "h", "hpp", "pdf", "bak", "orig", "pyc", "class", "o", "out"];
/// BAPCtools switches a program off with one of these extensions.
const SWITCHED_OFF: [&str; 2] = ["template", "disabled"];

pub fn find(problem: &mut Problem, settings: &Metadata) -> Result<(), Fault> {
    output_validators(problem, settings)?;
    for folder in ["input_validators", "input_format_validators"] {
        for path in entries(problem, folder)? {
            if is_program(problem, &path) {
                problem.validation.validators.push(tool(settings, &path));
            } else {
                problem.validation.is_partial = true;
                let why = match extension_of(&path) {
                    "ctd" => "judge cannot run checktestdata scripts",
                    "viva" => "judge cannot run VIVA scripts",
                    _ => "it is in no language that judge knows",
                };
                problem.warn_of(&path, &format!("does not check the inputs: {why}"));
            }
        }
    }
    let graders = entries(problem, "graders")?;
    let graders: Vec<_> = graders.iter().filter(|path| is_program(problem, path)).collect();
    match graders[..] {
        [] => {}
        [grader] => problem.grader = Some(tool(settings, grader).source),
        _ => {
            return Err(problem.fault(&problem.root.join("graders"), "holds several graders. Keep only one."));
        }
    }
    for folder in ["answer_validators", "static_validator"] {
        if !entries(problem, folder)?.is_empty() {
            problem.warn_of(&problem.root.join(folder), "is not run");
        }
    }
    Ok(())
}

fn output_validators(problem: &mut Problem, settings: &Metadata) -> Result<(), Fault> {
    let mut paths = entries(problem, "output_validators")?;
    let single = problem.root.join("output_validator");
    match &entries(problem, "output_validator")?[..] {
        [] => {}
        [nested] if nested.is_dir() => paths = vec![nested.clone()],
        _ => paths = vec![single],
    }
    let is_needed =
        [Feature::Custom, Feature::Score, Feature::Interactive, Feature::MultiPass].map(|it| settings.is(it));
    let is_needed = is_needed.contains(&true);
    let metadata = problem.show_inner("problem.yaml");
    if settings.version == Version::Legacy && !is_needed {
        let Some(path) = paths.first() else { return Ok(()) };
        // Which of the two the jury used decides verdicts, so it is not guessed.
        if settings.yaml.get("validation").is_none() {
            return Err(Fault::problem(format!(
                "{metadata} does not say whether to use {}. Add `validation: custom` or `validation: default`.",
                problem.show(path)
            )));
        }
        problem.warn_of(path, &format!("is not used: {metadata} says `validation: default`"));
        return Ok(());
    }
    if let Some(path) = paths.iter().find(|path| !is_program(problem, path)) {
        return Err(Fault::problem(format!(
            "the output validator {} is in no language that judge knows. Add its language to judge.json, or give its folder a `run` script.",
            problem.show(path)
        )));
    }
    if paths.is_empty() && is_needed {
        let folder =
            if settings.version == Version::Legacy { "output_validators" } else { "output_validator" };
        return Err(Fault::problem(format!(
            "{metadata} calls for an output validator. Put it in {folder}/."
        )));
    }
    let mut checkers: Vec<_> = paths.iter().map(|path| tool(settings, path)).collect();
    let interactor = checkers.pop_if(|_| settings.is(Feature::Interactive));
    if interactor.is_some() && !checkers.is_empty() {
        return Err(Fault::problem(format!(
            "{metadata} is interactive, but there are several output validators. Keep only one."
        )));
    }
    let task = Task::new(Io::default(), checkers, interactor);
    let passes = settings.limit("validation_passes");
    problem.task = match settings.is(Feature::MultiPass) {
        true => Task::MultiPass {
            most: passes.map_or(Ok(2.0), |passes| passes.number(1.0, 1e6))? as u32,
            each: Box::new(task),
        },
        false => task,
    };
    Ok(())
}

/// What may be programs in one of the package's folders.
pub fn entries(problem: &mut Problem, folder: &str) -> Result<Vec<PathBuf>, Fault> {
    let folder = problem.root.join(folder);
    let is_document = |path: &PathBuf| {
        (DOCUMENTS.contains(&extension_of(path)) || path.ends_with("README")) && !path.is_dir()
    };
    let paths = list(problem, &folder)?.into_iter().map(|name| folder.join(name));
    let (off, programs): (Vec<_>, Vec<_>) =
        paths.filter(|path| !is_document(path)).partition(|path| SWITCHED_OFF.contains(&extension_of(path)));
    for path in off {
        let why =
            Diagnostic::note(format!("not used: {}, as its extension switches it off.", problem.show(&path)));
        problem.pass_over(FileKind::Other, [path], why);
    }
    Ok(programs)
}

fn is_program(problem: &Problem, path: &Path) -> bool {
    has_scripts(path) || has_known_language(problem, path)
}

pub fn has_known_language(problem: &Problem, path: &Path) -> bool {
    let mut files = walkdir::WalkDir::new(path).into_iter().flatten().filter(|entry| !entry.path().is_dir());
    files.any(|file| problem.languages.knows(file.path()))
}

fn tool(settings: &Metadata, path: &Path) -> Tool {
    let source = Source {
        path: path.to_owned(),
        constants: settings.constants.clone(),
        is_tool: true,
        tries_newest_standard: true,
        runs_among_its_files: path.is_dir() && settings.version != Version::Legacy,
        ..Source::default()
    };
    Tool::new(source, Protocol::Kattis)
}
