//! Judges the problem and then its package, and refuses a package that judges otherwise.

use std::collections::HashMap;
use std::sync::Arc;

use super::data::Layout;
use super::package::Package;
use crate::base::diagnostic::{Blame, Diagnostic, Fault, Level, Status};
use crate::base::shell;
use crate::base::wording::first_lines;
use crate::engine::{Machine, Options, ProblemRun, Session, Stop, Toolkit, judge_one};
use crate::model::{Problem, SolutionResult, Verdict};
use crate::score::earns;

/// Legacy graders keep six decimals for each group.
const SCORE_TOLERANCE: f64 = 1e-4;

/// Gives the result of each solution. A problem that fails its own checks is not exported.
pub fn judge_original(toolkit: &Toolkit<'_>, stop: Stop) -> Result<Vec<SolutionResult>, Fault> {
    let (problem, results) = (toolkit.problem, judge(toolkit, stop)?);
    match results.iter().find(|result| !is_sound(result)) {
        Some(result) => Err(Fault::problem(format!("{} {}", result.path, complaint(result)))
            .help(format!("Make `judge verify {}` pass first.", shell::path(&problem.path)))),
        None => Ok(results),
    }
}

/// `submissions` has each one's name in the package, and its result in the problem.
pub fn check<'a>(
    package: &mut Package,
    problem: &Problem,
    layout: &Layout,
    submissions: impl Iterator<Item = (&'a String, &'a SolutionResult)>,
    machine: &Machine,
) -> Result<(), Fault> {
    let submissions: Vec<_> = submissions.collect();
    let refusal = |why: String| {
        Fault::problem(format!("the package of {} would not work: {why}", problem.show(&problem.root)))
            .help("A program may rest on something that the package lacks, such as a crate or a macro of judge.json.")
    };
    let judged = || {
        let mut copy = super::load(&package.root, machine)?;
        // No other judge has the user's library, or the solutions that lie near the package.
        copy.languages = Arc::new(problem.languages.without_library());
        copy.solutions.retain(|solution| submissions.iter().any(|(name, _)| **name == solution.name));
        copy.path = ".".into();
        let session = Session::new(machine, [&copy, problem])?;
        judge(&Toolkit::new(&session, &copy), Stop::WhenSettled)
    };
    let results = judged().map_err(|fault| match fault {
        Fault::Error(error) if error.blame == Blame::Problem => refusal(error.to_string()),
        other => other,
    })?;
    for (name, before) in submissions {
        let after = results.iter().find(|result| result.name == *name);
        let after =
            after.ok_or_else(|| refusal(format!("{} is in no language of the format.", before.path)))?;
        if before.verdict == Verdict::Skip || after.verdict == Verdict::Skip {
            package.warnings.warn(format!("{} is exported, but could not be judged here", before.path));
            continue;
        }
        match difference(layout, before, after) {
            Some((why, true)) => package.warnings.add(
                Diagnostic::warning(format!("{} {why}", before.path))
                    .help("It is close to the time limit, or is Python, which a package runs under PyPy."),
            ),
            Some((why, false)) => return Err(refusal(format!("{} {why}", before.path))),
            None => {}
        }
    }
    Ok(())
}

/// Validates every input, and judges every solution.
fn judge(toolkit: &Toolkit<'_>, stop: Stop) -> Result<Vec<SolutionResult>, Fault> {
    let (problem, cases) = (toolkit.problem, toolkit.cases());
    toolkit.session.pool.map(cases, |slot, case| toolkit.require_valid(slot, case, None))?;
    toolkit.task(&mut toolkit.session.pool.slot())?;
    let run = ProblemRun::new(0, toolkit, problem.limits, &Vec::from_iter(0..cases.len()), stop);
    let result = judge_one(&run, &Options::default(), &|_| {})?;
    match result.diagnostics.into_iter().find(|diagnostic| diagnostic.level == Level::Error) {
        Some(error) => Err(error.into()),
        None => Ok(result.solutions),
    }
}

fn is_sound(result: &SolutionResult) -> bool {
    result.status() == Status::Success
}

fn complaint(result: &SolutionResult) -> String {
    let faulty = result.cases.iter().find(|case| case.verdict.is_problem_fault());
    let case = faulty.or(result.first_failure()).map(|case| format!("on {}: {}", case.name, case.message));
    let log = (result.verdict == Verdict::Ce).then(|| first_lines(&result.build.log, 10));
    let causes = [Some(result.message.clone()).filter(|it| !it.is_empty()), case, log];
    let causes: String = causes.into_iter().flatten().map(|cause| format!("; {cause}")).collect();
    format!("gets {}, and does not do as expected{causes}", result.verdict)
}

/// How the results differ, and whether time alone may explain that.
fn difference(layout: &Layout, before: &SolutionResult, after: &SolutionResult) -> Option<(String, bool)> {
    let places: HashMap<_, _> = layout.places.iter().map(|place| (&place.name, place)).collect();
    let differences = after.cases.iter().filter_map(|case| {
        let place = places.get(&case.name)?;
        let old = before.cases.get(place.case)?;
        let verdicts =
            [if place.takes_shares && earns(old) { Verdict::Ac } else { old.verdict }, case.verdict];
        (verdicts[0].kattis_code() != verdicts[1].kattis_code() && !verdicts.contains(&Verdict::Skip)).then(
            || {
                let why = format!(
                    "gets {} on {}, but {} in the package. {}",
                    old.verdict, old.name, case.verdict, case.message
                );
                (why.trim_end().to_owned(), verdicts.contains(&Verdict::Tle))
            },
        )
    });
    let scores = before.score.zip(after.score).filter(|(old, new)| (old - new).abs() > SCORE_TOLERANCE);
    differences
        .min_by_key(|(_, is_timing)| *is_timing)
        .or_else(|| scores.map(|(old, new)| (format!("scores {old}, but {new} in the package."), false)))
        .or_else(|| (!is_sound(after)).then(|| (complaint(after), false)))
}
