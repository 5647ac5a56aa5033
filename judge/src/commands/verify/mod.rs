//! `judge verify`: checks a problem's inputs, its submissions, its checker and its time limit.

mod inputs;
mod matrix;
mod probes;
mod submissions;

use super::call::{Call, Prepared};
use crate::base::diagnostic::Fault;
use crate::base::units::count;
use crate::discover::Loaded;
use crate::engine::{Options, SolutionRun, Stop, Toolkit, judge_one};
use crate::model::{Event, Observer, ProblemResult, Report, SolutionResult, Verdict};

/// A check of the chosen cases of a problem, which adds what it finds to the result.
type Check = fn(&Toolkit<'_>, &[usize], &mut ProblemResult) -> Result<(), Fault>;

const CHECKS: [Check; 4] =
    [inputs::validate, probes::run_own_tests, inputs::find_duplicates, probes::probe_checker];

pub fn verify(call: &Call<'_>, report: &mut Report, observer: Observer<'_>) -> Result<(), Fault> {
    report.sandbox = call.session.backend();
    let chosen = |loaded: &Loaded| loaded.as_ref().map_or(Vec::new(), |it| call.plan.cases.choose(&it.cases));
    let cases: Vec<_> = call.problems.iter().map(chosen).collect();
    let works = call.problems.iter().zip(&cases).map(|(loaded, cases)| {
        loaded.as_ref().map(|problem| (problem, &cases[..])).map_err(|broken| &*broken.name)
    });
    let own: Vec<_> = match call.share(&works.collect::<Vec<_>>(), &[], report) {
        Some(shares) => shares.iter().map(|share| &call.problems[share.place]).collect(),
        None => call.problems.iter().collect(),
    };

    // Submissions fail on purpose here, so --fail-fast goes by whole problems.
    let options = Options { fail_fast: false, measure_overruns: true, ..call.plan.options.clone() };
    for (index, loaded) in own.iter().enumerate() {
        if call.plan.options.fail_fast && !report.ok {
            report
                .diagnostics
                .warn(format!("--fail-fast left {} unchecked", count(own.len() - index, "problem")));
            break;
        }
        let result = match call.prepare(index, loaded, observer)? {
            Ok(prepared) => verify_problem(&prepared, index, &options, call.plan.full, observer)?,
            Err(result) => *result,
        };
        observer(Event::Finished { problem: index, result: &result });
        report.add_problem(result);
    }
    Ok(())
}

/// It fails only if it is interrupted.
fn verify_problem(
    prepared: &Prepared<'_>,
    index: usize,
    options: &Options,
    is_full: bool,
    observer: Observer<'_>,
) -> Result<ProblemResult, Fault> {
    let run = prepared.run(index, Stop::WhenSettled);
    let mut result = judge_one(&run, options, observer)?;
    result.diagnostics.extend(prepared.notes.clone());
    submissions::grant_extra_time(&run, &mut result)?;
    result.sections = matrix::sections(prepared.toolkit.problem, &prepared.cases);
    if is_full {
        matrix::fill_in(&run, &mut result, options, observer)?;
    }

    observer(Event::Working { problem: index, what: "validating inputs" });
    for check in CHECKS {
        // A check that cannot be made does not stop the others.
        if let Err(fault) = check(&prepared.toolkit, &prepared.cases, &mut result) {
            result.add(fault.diagnostic()?);
        }
    }
    observer(Event::Working { problem: index, what: "weighing the cases and the time limit" });
    let findings = submissions::assess(&run, &result.solutions, options)?;
    result.diagnostics.extend(findings);
    Ok(result)
}

/// The cases that `run` left out when it gave `result`.
fn skipped(run: &SolutionRun<'_>, result: &SolutionResult) -> impl Iterator<Item = usize> {
    run.cases.iter().zip(&result.cases).filter(|(_, it)| it.verdict == Verdict::Skip).map(|(&case, _)| case)
}
