//! Turns what the jobs of one problem gave into its result.

use std::ffi::OsString;

use super::explain::add_transcript;
use super::queue::{Judged, SolutionRun};
use super::{Options, ProblemRun, Toolkit, explain};
use crate::base::diagnostic::{Blame, Diagnostic, Fault};
use crate::base::shell;
use crate::base::units::{Limits, MIB, show_size};
use crate::compile::{Build, Outcome, Program};
use crate::evaluate::Trial;
use crate::exec::{Runner, stack_ceiling};
use crate::model::{Case, CaseResult, Problem, ProblemResult, SolutionResult, Source, Verdict};
use crate::score;

/// A problem's result before any solution is in it.
pub fn heading(problem: &Problem, limits: Limits) -> ProblemResult {
    let mut result = ProblemResult {
        name: problem.name.clone(),
        path: problem.show(&problem.root),
        title: problem.title.clone(),
        format: problem.format,
        time_limit_ms: limits.time.as_millis() as u64,
        memory_limit_mib: limits.memory / MIB,
        ..ProblemResult::default()
    };
    problem.warnings().for_each(|warning| result.add(warning.clone()));
    let is_too_low = |&ceiling: &u64| ceiling < limits.memory && can_be_raised(ceiling, std::env::consts::OS);
    if let Some(ceiling) = stack_ceiling().filter(is_too_low) {
        let warning = format!(
            "the stack cannot grow past {} here, less than the memory limit, so deep recursion may crash.",
            show_size(ceiling)
        );
        result.add(Diagnostic::warning(warning).help("Raise the hard limit that `ulimit -Hs` shows."));
    }
    result
}

/// macOS's own ceiling on the stack is just under 64 MiB. Builds get round it, and a crash names it.
fn can_be_raised(ceiling: u64, os: &str) -> bool {
    os != "macos" || ceiling < 63 * MIB
}

/// A solution is `None` if `--fail-fast` stopped the call before it. This fails only if it is interrupted.
pub fn conclude(
    runner: &mut Runner,
    run: &ProblemRun<'_>,
    solutions: Vec<Option<(&Result<Build, Fault>, Judged)>>,
    options: &Options,
) -> Result<ProblemResult, Fault> {
    let (toolkit, problem) = (run.toolkit, run.toolkit.problem);
    let mut result = heading(problem, run.limits);
    let was_begun = solutions.iter().any(Option::is_some);
    let broken_tool =
        was_begun.then(|| toolkit.task(runner).err()).flatten().map(Fault::diagnostic).transpose()?;
    broken_tool.iter().for_each(|error| result.add(error.clone()));

    for (chosen, outcome) in run.solutions.iter().zip(solutions) {
        let mut solution = unjudged(problem, chosen);
        match outcome {
            None => {
                solution.message = "not judged, because of --fail-fast".to_owned();
                solution.cases = with_skipped(problem, chosen, Vec::new());
            }
            Some((Err(fault), _)) => result.add(fault.clone().diagnostic()?),
            Some((Ok(build), Judged { results, fault })) => {
                (solution.language, solution.build) = (build.language.clone(), build.result.clone());
                match (&build.outcome, &broken_tool) {
                    (Outcome::CompileError, _) => {
                        (solution.verdict, solution.ok) =
                            (Verdict::Ce, solution.expected.contains(&Verdict::Ce))
                    }
                    (Outcome::NoToolchain(remedy), _) if chosen.solution.optional => {
                        result.diagnostics.warn(format!("{} was skipped: {remedy}", solution.name));
                        (solution.ok, solution.message) = (true, "its language is not installed".to_owned());
                    }
                    (Outcome::NoToolchain(remedy), _) => {
                        result.add(Diagnostic::machine(format!("cannot judge {}: {remedy}", solution.path)))
                    }
                    (Outcome::Ready(program), None) => {
                        if program.is_pypy && chosen.solution.source.prefers_pypy {
                            result
                                .diagnostics
                                .note("Python ran under PyPy, as it did for this package's jury");
                        }
                        solution.cases = with_skipped(problem, chosen, results);
                        let graded = grade(runner, toolkit, chosen, &mut solution);
                        for fault in fault.into_iter().chain(graded.err()) {
                            result.add(fault.diagnostic()?);
                        }
                        follow_up(runner, run, chosen, program, options, &mut solution)?;
                    }
                    (Outcome::Ready(_), Some(Diagnostic { blame: Blame::Problem, .. })) => {
                        solution.verdict = Verdict::Je;
                        solution.message = "the problem's own program does not compile".to_owned();
                    }
                    (Outcome::Ready(_), Some(_)) => {}
                }
            }
        }
        result.add_solution(solution);
    }
    let lacks_language = |solution: &SolutionResult| solution.ok && solution.verdict == Verdict::Skip;
    if !result.solutions.is_empty() && result.solutions.iter().all(lacks_language) {
        let message =
            format!("nothing in {} was judged, since no solution's language is installed.", result.path);
        result.add(Diagnostic::machine(message).help("See `judge doctor`."));
    }
    toolkit.session.cancel.check()?;
    Ok(result)
}

fn unjudged(problem: &Problem, run: &SolutionRun<'_>) -> SolutionResult {
    let path = &run.solution.source.path;
    SolutionResult {
        name: run.solution.name.clone(),
        path: problem.show(path),
        language: problem.language_name(path),
        expected: run.solution.expectation.verdicts.clone(),
        expected_score: run.solution.expectation.score(),
        ..SolutionResult::default()
    }
}

fn with_skipped(
    problem: &Problem,
    run: &SolutionRun<'_>,
    mut results: Vec<Option<CaseResult>>,
) -> Vec<CaseResult> {
    results.resize(run.cases.len(), None);
    let cases = run.cases.iter().map(|&case| &problem.cases[case]);
    let skipped =
        |case: &Case| CaseResult { sample: case.sample, ..CaseResult::new(&case.name, Verdict::Skip, "") };
    results.into_iter().zip(cases).map(|(result, case)| result.unwrap_or_else(|| skipped(case))).collect()
}

fn grade(
    runner: &mut Runner,
    toolkit: &Toolkit<'_>,
    run: &SolutionRun<'_>,
    solution: &mut SolutionResult,
) -> Result<(), Fault> {
    let mut cases = vec![None; toolkit.problem.cases.len()];
    for (&case, result) in run.cases.iter().zip(&solution.cases) {
        cases[case] = Some(result);
    }
    let mut ask = (toolkit.problem.grader.as_ref())
        .map(|grader| |args: &[String], results: &str| toolkit.ask_grader(runner, grader, args, results));
    let ask = ask.as_mut().map(|ask| ask as score::AskGrader<'_>);
    score::grade(&toolkit.problem.scoring, &run.solution.expectation, &cases, ask)?.apply(solution);
    Ok(())
}

/// Explains the first failure, gives the command that repeats it, and takes the transcripts that are wanted.
fn follow_up(
    runner: &mut Runner,
    run: &ProblemRun<'_>,
    chosen: &SolutionRun<'_>,
    program: &Program,
    options: &Options,
    solution: &mut SolutionResult,
) -> Result<(), Fault> {
    let (toolkit, source) = (run.toolkit, &chosen.solution.source);
    // A student cannot run a secret case again, so a crash is traced even if it is not the first failure.
    let mut owes_crash = source.hand_in.is_some();
    for (result, &case) in solution.cases.iter_mut().zip(chosen.cases.iter()) {
        let is_first_failure = result.verdict.is_failure() && solution.rerun.is_none();
        if is_first_failure {
            solution.rerun = Some(rerun_command(toolkit.problem, source, &result.name, options));
        }
        let trial = Trial {
            whole: options.whole,
            ..toolkit.trial(runner, program, &toolkit.cases()[case], run.limits)?
        };
        let is_owed = result.verdict == Verdict::Re && !result.sample && std::mem::take(&mut owes_crash);
        if let Some(recheck) = options.explain.filter(|_| (is_first_failure || is_owed) && !solution.ok) {
            explain(toolkit.session, runner, trial, source, recheck, result)?;
        } else if options.whole && trial.task.interactor().is_some() && result.verdict != Verdict::Skip {
            add_transcript(runner, trial, result)?;
        }
    }
    Ok(())
}

/// The command that judges one solution on one case again.
pub fn rerun_command(problem: &Problem, solution: &Source, case: &str, options: &Options) -> String {
    // A file out of a zip exists only where it was unpacked, so it goes by that path.
    let (problem, solution) = (shell::path(&problem.path), shell::path(&solution.path));
    let rest = ["-c", case].map(OsString::from).into_iter().chain(options.rerun_flags.iter().cloned());
    format!("judge {problem} -s {solution} {}", shell::join(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stack_ceiling_that_every_mac_has_is_no_warning() {
        let usual = 64 * MIB - (16 << 10);
        assert!(!can_be_raised(usual, "macos"));
        assert!(can_be_raised(8 * MIB, "macos") && can_be_raised(usual, "linux"));
    }
}
