//! The package's own programs: validators and graders.

use std::path::{Path, PathBuf};

use super::list;
use super::settings::{Settings, Trait, Version};
use crate::problem::{Problem, Protocol, Source, Tool};
use crate::verdict::Fault;

/// Files that people leave among programs, and that are plainly none.
const DOCUMENTS: [&str; 12] =
    ["md", "txt", "yaml", "h", "hpp", "pdf", "bak", "orig", "pyc", "class", "o", "out"];

pub fn find(problem: &mut Problem, settings: &Settings) -> Result<(), Fault> {
    output_validators(problem, settings)?;
    for folder in ["input_validators", "input_format_validators"] {
        for path in entries(problem, folder)? {
            if is_program(problem, &path) {
                problem.validators.push(tool(settings, &path));
            } else {
                problem.lacks_a_validator = true;
                let why = match path.extension().and_then(|extension| extension.to_str()) {
                    Some("ctd") => "judge cannot run checktestdata scripts",
                    Some("viva") => "judge cannot run VIVA scripts",
                    _ => "it is in no language that judge knows",
                };
                problem.warnings.push(format!("{} does not check the inputs: {why}", problem.show(&path)));
            }
        }
    }
    let graders = entries(problem, "graders")?;
    let graders: Vec<_> = graders.iter().filter(|path| is_program(problem, path)).collect();
    match graders[..] {
        [] => {}
        [grader] => problem.grader = Some(tool(settings, grader).source),
        _ => {
            let folder = problem.show(&problem.root.join("graders"));
            return Err(Fault::Problem(format!("{folder} holds several graders. Keep only one.")));
        }
    }
    for folder in ["answer_validators", "static_validator"] {
        if !entries(problem, folder)?.is_empty() {
            problem.warnings.push(format!("{} is not run", problem.show(&problem.root.join(folder))));
        }
    }
    Ok(())
}

fn output_validators(problem: &mut Problem, settings: &Settings) -> Result<(), Fault> {
    let mut paths = entries(problem, "output_validators")?;
    let single = problem.root.join("output_validator");
    match &entries(problem, "output_validator")?[..] {
        [] => {}
        [nested] if nested.is_dir() => paths = vec![nested.clone()],
        _ => paths = vec![single],
    }
    let is_needed =
        [Trait::Custom, Trait::Score, Trait::Interactive, Trait::MultiPass].map(|it| settings.is(it));
    let is_needed = is_needed.contains(&true);
    let metadata = problem.show(&problem.root.join("problem.yaml"));
    if settings.version == Version::Legacy && !is_needed {
        return match paths.first() {
            // Which of the two the jury used decides verdicts, so it is not guessed.
            Some(path) if settings.yaml.get("validation").is_none() => Err(Fault::Problem(format!(
                "{metadata} does not say whether to use {}. Add `validation: custom` or `validation: default`.",
                problem.show(path)
            ))),
            Some(path) => {
                let unused = problem.show(path);
                problem.warnings.push(format!("{unused} is not used: {metadata} says `validation: default`"));
                Ok(())
            }
            None => Ok(()),
        };
    }
    if let Some(path) = paths.iter().find(|path| !is_program(problem, path)) {
        return Err(Fault::Problem(format!(
            "the output validator {} is in no language that judge knows. Add its language to judge.json, or give its folder a `run` script.",
            problem.show(path)
        )));
    }
    if paths.is_empty() && is_needed {
        let folder =
            if settings.version == Version::Legacy { "output_validators" } else { "output_validator" };
        return Err(Fault::Problem(format!(
            "{metadata} calls for an output validator. Put it in {folder}/."
        )));
    }
    problem.checkers = paths.iter().map(|path| tool(settings, path)).collect();
    if settings.is(Trait::Interactive) {
        problem.interactor = problem.checkers.pop();
        if !problem.checkers.is_empty() {
            return Err(Fault::Problem(format!(
                "{metadata} is interactive, but there are several output validators. Keep only one."
            )));
        }
    }
    Ok(())
}

/// What may be programs in one of the package's folders.
pub fn entries(problem: &mut Problem, folder: &str) -> Result<Vec<PathBuf>, Fault> {
    let folder = problem.root.join(folder);
    let is_document = |path: &PathBuf| {
        let listed =
            path.extension().is_some_and(|extension| DOCUMENTS.iter().any(|known| extension == *known));
        (listed || path.ends_with("README")) && !path.is_dir()
    };
    Ok(list(problem, &folder)?
        .iter()
        .map(|name| folder.join(name))
        .filter(|path| !is_document(path))
        .collect())
}

fn is_program(problem: &Problem, path: &Path) -> bool {
    path.join("build").is_file() || path.join("run").is_file() || has_known_language(problem, path)
}

pub fn has_known_language(problem: &Problem, path: &Path) -> bool {
    let mut files = walkdir::WalkDir::new(path).into_iter().flatten().filter(|entry| !entry.path().is_dir());
    files.any(|file| problem.languages.of_file(file.path()).is_some())
}

fn tool(settings: &Settings, path: &Path) -> Tool {
    let source = Source {
        path: path.to_owned(),
        constants: settings.constants.clone(),
        is_tool: true,
        ..Source::default()
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Tool { name, source, protocol: Protocol::Kattis }
}
