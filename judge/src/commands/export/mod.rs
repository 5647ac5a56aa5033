//! `judge export`: a native or Polygon problem as a Kattis package.

mod data;
mod extras;
mod groups;
mod latex;
mod metadata;
mod package;
mod program;
mod proof;
mod statement;
mod submissions;
mod tools;

use std::path::Path;

use self::package::Package;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault, Level};
use crate::base::shell;
use crate::discover::Request;
use crate::engine::{Machine, Session, Stop, Toolkit};
use crate::format;
use crate::model::{Case, FileKind, Format, Io, Problem, Protocol, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Version {
    /// The Kattis format of 2025-09
    #[value(name = "kattis")]
    Current,
    /// The legacy Kattis format, which DOMjudge and problemtools read
    #[value(name = "kattis-legacy")]
    Legacy,
}

pub struct Exported {
    pub cases: usize,
    pub submissions: usize,
    pub warnings: Diagnostics,
}

/// Writes the package to `output`, but only once it has been judged to the same verdicts as the problem.
pub fn export(path: &Path, version: Version, output: &Path, machine: &Machine) -> Result<Exported, Fault> {
    let problem = load(path, machine)?;
    refuse_what_is_lost(&problem)?;
    let mut package = Package::draft(&problem, version, output)?;
    package.warnings.extend(problem.warnings().cloned());
    let names = statement::write(&mut package, &problem)?;

    let session = Session::new(machine, [&problem])?;
    let mut toolkit = Toolkit::new(&session, &problem);
    toolkit.keep_results(true);
    toolkit.complete(&Vec::from_iter(0..problem.cases.len()), &|_| {})?;
    // A legacy folder depends on results that a settled score leaves out.
    let stop = if problem.scoring.scored { Stop::Never } else { Stop::WhenSettled };
    let results = proof::judge_original(&toolkit, stop)?;

    let checking = tools::write(&mut package, &toolkit, &results)?;
    let layout = data::write(&mut package, &toolkit, &checking)?;
    let submissions = submissions::write(&mut package, &toolkit, &layout, &results)?;
    metadata::write(&mut package, &toolkit, &names, &checking)?;
    extras::write(&mut package, &problem, &layout)?;
    proof::check(&mut package, &problem, &layout, submissions.iter().zip(&results), machine)?;
    Ok(Exported { cases: problem.cases.len(), submissions: submissions.len(), warnings: package.finish()? })
}

fn load(path: &Path, machine: &Machine) -> Result<Problem, Fault> {
    super::load_one(&Request { paths: vec![path.to_owned()], ..Request::default() }, &machine.cache)
}

fn refuse_what_is_lost(problem: &Problem) -> Result<(), Fault> {
    let path = problem.show(&problem.root);
    if problem.format == Format::Kattis {
        return Err(Fault::problem(format!("{path} is a Kattis package already."))
            .help("Copy it, or name a native problem or a Polygon package."));
    }
    if problem.cases.is_empty() {
        return Err(format::no_cases(problem));
    }
    let is_compared_apart = |case: &Case| case.rules.comparison != problem.cases[0].rules.comparison;
    if let Some(other) = problem.cases.iter().find(|case| problem.task.compares() && is_compared_apart(case))
    {
        let (first, other) = (&problem.cases[0].name, &other.name);
        let why = format!(
            "{path} compares {first} and {other} by different rules, but the package would have one."
        );
        return Err(
            Fault::problem(why).help(r#"Name one in problem.json, such as "compare": {"mode": "tokens"}."#)
        );
    }
    let tools = problem.task.tools().into_iter().map(|(_, tool)| tool).chain(&problem.validation.validators);
    let foreign = [
        (problem.build.submitted.grader.is_some(), "a grader"),
        (problem.task.is_output_only(), "`output_only`"),
        (matches!(problem.task, Task::MultiPass { .. }), "`passes`"),
        (tools.into_iter().any(|tool| tool.protocol == Protocol::Cms), "a program in the CMS protocol"),
    ];
    if let Some((_, what)) = foreign.into_iter().find(|(is_there, _)| *is_there) {
        return Err(Fault::problem(format!(
            "{path} has {what}, which cannot be carried into a Kattis package."
        ))
        .help("Export a copy of the problem that does without it."));
    }
    if let Task::Batch(task) = &problem.task
        && let Io { input: Some(file), .. } | Io { output: Some(file), .. } = &task.io
    {
        return Err(Fault::problem(format!(
            "{path} has its solutions use the file {file}, but a Kattis package has only stdin and stdout."
        ))
        .help("Change the problem and its solutions to use those."));
    }
    let is_missed = |kind| matches!(kind, FileKind::Case | FileKind::Solution | FileKind::Tool);
    if let Some(unused) =
        problem.passed_over.iter().find(|it| is_missed(it.kind) && it.why.level != Level::Note)
    {
        let why = &unused.why;
        let message = format!("the package would lack a part of {path}: {}", why.message);
        let help = why.help.clone().or(Some("Put it to use, or take it out of the problem.".to_owned()));
        return Err(Diagnostic { level: Level::Error, message, help, ..why.clone() }.into());
    }
    let unanswered = problem.cases.iter().filter(|case| case.expected.is_none() && problem.task.compares());
    let mut lacking = problem.unwritten_cases().into_iter().chain(unanswered.map(|case| &case.name));
    match lacking.next().filter(|_| !problem.generation.on_demand) {
        Some(case) => Err(Fault::problem(format!("the case {case} of {path} lacks a file."))
            .help(format!("Run `judge gen {}` to write it.", shell::path(&problem.path)))),
        None => Ok(()),
    }
}
