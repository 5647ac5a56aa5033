//! Kattis problem packages: legacy, 2023-07-draft and 2025-09, with DOMjudge's extras.

mod arguments;
mod data;
mod generators;
mod grading;
mod programs;
mod settings;
mod submissions;
mod subtasks;

use std::fs;
use std::path::Path;

use crate::base::diagnostic::Fault;
use crate::base::folder;
use crate::base::units::show_time;
use crate::model::{NewCases, Origin, Problem, TimeBound};

pub const OUTPUT_VALIDATORS: [&str; 2] = ["output_validator", "output_validators"];

pub fn is_package(folder: &Path) -> bool {
    let has = |names: &[&str]| names.iter().any(|name| folder.join(name).exists());
    // Other tools have a problem.yaml too.
    has(&["problem.yaml"]) && has(&["data", "submissions", "statement", "problem_statement"])
        || has(&settings::DOMJUDGE_FILES) && has(&["data/secret", "data/sample"])
}

pub fn load(problem: &mut Problem) -> Result<(), Fault> {
    let settings = settings::read(problem)?;
    problem.new_cases = NewCases {
        folder: Some(problem.root.join("data")),
        expected_extension: "ans",
        stress_prefix: "secret/stress-",
        needs_expected: true,
        folders_are_groups: true,
        takes_generated: false,
        ..NewCases::default()
    };
    generators::refuse_ungenerated(problem)?;
    programs::find(problem, &settings)?;
    let data = data::read(problem, &settings)?;
    problem.scoring = grading::read(problem, &settings, &data)?;
    submissions::find(problem, &settings, &data)?;

    if settings.limit("output").is_none() {
        // The usual default would reject the jury's own answer if that is longer.
        let answers = problem.cases.iter().filter_map(|case| fs::metadata(case.expected.as_ref()?).ok());
        let longest = answers.map(|answer| answer.len()).max().unwrap_or(0);
        problem.limits.output = problem.limits.output.max(2 * longest);
    }
    let mut bounds = problem.solutions.iter().flat_map(|solution| &solution.expectation.bounds);
    if problem.limit_rules.infers_time() && !bounds.any(|bound| bound.side == TimeBound::Lower) {
        problem.limit_rules.time = Origin::Default;
        problem.diagnostics.warn(format!(
            "the package has no time limit, and no accepted submission to infer one from, so it is {}; set one with -t",
            show_time(problem.limits.time)
        ));
    }
    Ok(())
}

/// The names in a folder, in order, without those that the format treats as absent.
fn list(problem: &mut Problem, folder: &Path) -> Result<Vec<String>, Fault> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let shown = problem.show(folder);
    let is_absent =
        |name: &str| name.starts_with(['.', '-']) || name.ends_with(['~', '#']) || name == "__pycache__";
    let entries = folder::entries_named(folder, |name| !is_absent(name))
        .map_err(|error| Fault::file("read", shown.as_ref(), &error))?;
    let mut names: Vec<_> = entries.into_iter().map(|entry| entry.name).collect();
    names.sort();
    names.retain(|name| {
        // `+` is not in the format's list either, but it is in that of its extensions: `a.c++`.
        let allowed = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-+".contains(&byte));
        if !allowed {
            problem.diagnostics.warn(format!(
                "{shown}/{name} is ignored: names in a package may hold only letters, digits, `_`, `.` and `-`"
            ));
        }
        allowed
    });
    Ok(names)
}
