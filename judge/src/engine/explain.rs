//! Runs a failing case again to learn where the program went wrong. That never changes a verdict.

use super::{Session, checked_limits, which_test};
use crate::base::diagnostic::Fault;
use crate::base::units::MIB;
use crate::compile::{Flavor, Outcome};
use crate::evaluate::Trial;
use crate::exec::Runner;
use crate::model::{CaseResult, Crash, Source, Verdict};

/// The stack is made this small so that endless recursion ends in a trace, and not at the memory limit.
const SHORT_STACK: u64 = 64 * MIB;

/// Which failures are worth a checked build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recheck {
    Nothing,
    Crashes,
    /// A bad index or an overflow often gives a wrong answer and no crash.
    CrashesAndWrongAnswers,
}

/// Adds a crash's line and callers, the test that failed and an interaction's transcript to `failure`, which `trial` of `source` gave.
/// It fails only if it is interrupted.
pub fn explain(
    session: &Session,
    runner: &mut Runner,
    trial: Trial<'_>,
    source: &Source,
    recheck: Recheck,
    failure: &mut CaseResult,
) -> Result<(), Fault> {
    if let Some(Some(crash)) = if_possible(find_crash(session, runner, trial, source, recheck, failure))? {
        failure.detail_mut().crash = Some(crash);
    }
    if trial.task.interactor().is_none() {
        return which_test::find(runner, trial, failure);
    }
    add_transcript(runner, trial, failure)
}

/// Runs an interaction again to write it down. It fails only if it is interrupted.
pub fn add_transcript(runner: &mut Runner, trial: Trial<'_>, result: &mut CaseResult) -> Result<(), Fault> {
    match if_possible(Trial { record: true, ..trial }.judge(runner))? {
        Some(replay) if replay.verdict == result.verdict => {
            let (detail, replay) = (result.detail_mut(), replay.detail.unwrap_or_default());
            (detail.transcript, detail.transcript_left_out) = (replay.transcript, replay.transcript_left_out);
        }
        _ => {
            let hint =
                "There is no transcript, because the case went otherwise when it was run again to take one.";
            result.detail_mut().hint.get_or_insert_with(|| hint.to_owned());
        }
    }
    Ok(())
}

/// An explanation that cannot be had is left out, so only an interruption remains a fault.
pub(super) fn if_possible<T>(attempt: Result<T, Fault>) -> Result<Option<T>, Fault> {
    attempt.map(Some).or_else(|fault| fault.diagnostic().map(|_| None))
}

/// Runs a checked build, if that could tell more than is known.
fn find_crash(
    session: &Session,
    runner: &mut Runner,
    trial: Trial<'_>,
    source: &Source,
    recheck: Recheck,
    failure: &CaseResult,
) -> Result<Option<Crash>, Fault> {
    let known = failure.crash();
    let overflowed = known.is_some_and(|crash| crash.stack_overflow);
    let known_line = known.and_then(|crash| crash.line);
    let could_tell_more = match failure.verdict {
        _ if recheck == Recheck::Nothing => false,
        // An assertion or a panic names its line, but only a checked build names the callers.
        _ if known_line.is_some() => {
            known.is_some_and(|it| it.callers.is_empty()) && trial.program.has_checked_build()
        }
        Verdict::Mle => overflowed || trial.program.sizes_own_stack(),
        Verdict::Re => trial.program.has_checked_build(),
        Verdict::Wa => recheck == Recheck::CrashesAndWrongAnswers && trial.program.has_checked_build(),
        _ => false,
    };
    if !could_tell_more {
        return Ok(None);
    }
    let stack = match failure.verdict {
        _ if overflowed => Some(SHORT_STACK.min(trial.limits.memory)),
        // If a stack of half the limit overflows, the stack was most of the memory.
        Verdict::Mle => Some(trial.limits.memory / 2),
        _ => None,
    };
    let build = session.builder.build(runner, trial.problem, source, Flavor::Checked, &|| {})?;
    let Outcome::Ready(program) = build.outcome else { return Ok(None) };
    let result =
        Trial { program: &program, limits: checked_limits(trial.limits), stack, ..trial }.judge(runner)?;
    let crash = result.detail.and_then(|detail| detail.crash);
    let crash = crash.filter(|crash| known_line.is_none() || crash.line == known_line);
    Ok(crash.filter(|crash| stack.is_none() || crash.stack_overflow).map(|crash| match failure.verdict {
        Verdict::Wa => Crash { cause: format!("a checked build stops: {}", crash.cause), ..crash },
        _ => crash,
    }))
}
