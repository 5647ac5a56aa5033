//! Batch tasks: the solution reads an input, and its output is compared or checked.

use std::io::{Read, Write};
use std::path::Path;

use super::checker::Checkers;
use super::compare::{self, CompareError, Difference};
use super::{BuiltTool, Pass, files};
use crate::base::diagnostic::Fault;
use crate::base::files::copy_all;
use crate::exec::{Input, Runner};
use crate::model::{Case, CaseResult, Io, Task, Verdict};

/// Compares the output with the expected file as it is printed.
pub fn compare(pass: &mut Pass<'_>, io: &Io) -> Result<CaseResult, Fault> {
    let trial = pass.trial;
    if !trial.has_answer() {
        let (shown, mut result) = pass.run(io, |output| trial.excerpt(output))?;
        if result.verdict == Verdict::Ac {
            result.verdict = Verdict::Unchecked;
            result.message = match trial.problem.new_cases.takes_generated {
                true => "there is no expected file; add one, or have `judge gen` write it",
                false => "there is no expected output; add one to the case",
            }
            .to_owned();
        }
        result.detail_mut().output = shown.flatten();
        return Ok(pass.finish(result));
    }
    let expected = trial.case.expected.as_deref().unwrap_or(Path::new("the answer"));
    let rules = &trial.case.rules.comparison;
    let (compared, mut result) = pass.run(io, |output| match trial.held {
        Some(held) => compare::compare_sized(rules, held.answer, held.answer.len() as u64, output),
        None => compare::compare(rules, expected, output),
    })?;
    record(&mut result, compared.unwrap_or(Ok(None)), expected)?;
    Ok(pass.finish(result))
}

type Compared = Result<Option<Difference>, CompareError>;

fn record(result: &mut CaseResult, compared: Compared, expected: &Path) -> Result<(), Fault> {
    match compared {
        Err(CompareError::Expected(error)) => return Err(files::unreadable(expected, &error)),
        Err(CompareError::Output(error)) => return Err(Fault::system("read a program's output", &error)),
        Ok(Some(difference)) if result.verdict == Verdict::Ac => {
            result.verdict = Verdict::Wa;
            result.message = difference.message;
            result.mismatch = Some(Box::new(difference.mismatch));
            let detail = result.detail_mut();
            detail.hint = detail.hint.take().or(difference.hint);
            (detail.expected, detail.output) = (Some(difference.expected), Some(difference.output));
        }
        Ok(_) => {}
    }
    Ok(())
}

/// Has the checkers judge the output.
pub fn check(pass: &mut Pass<'_>, io: &Io, checkers: &mut Checkers<'_>) -> Result<CaseResult, Fault> {
    let (output, mut result) = pass.run(io, hold)?;
    if let Some(output) = output.filter(|_| result.verdict == Verdict::Ac).transpose()? {
        checkers.check(pass.input, &output, &mut result)?;
        // A partial score may yet make it a failure.
        if result.verdict != Verdict::Ac || result.credit.is_some() {
            result.detail_mut().output = pass.trial.excerpt(&mut output.reader());
            result.detail_mut().expected = pass.trial.excerpt(&mut checkers.answer.reader());
        }
    }
    Ok(pass.finish(result))
}

/// Writes the output to `to` without judging it.
pub fn answer(pass: &mut Pass<'_>, io: &Io, to: &mut dyn Write) -> Result<CaseResult, Fault> {
    let (written, result) = pass.run(io, |output| copy_all(output, to))?;
    written.transpose().map_err(|error| Fault::system("save a program's output", &error))?;
    Ok(pass.finish(result))
}

/// Judges an output that no solution printed, in a task that [has answers](Task::has_answers).
pub fn check_output(
    runner: &mut Runner,
    task: &Task<BuiltTool>,
    case: &Case,
    output: &mut dyn Read,
) -> Result<CaseResult, Fault> {
    let Some(expected) = &case.expected else {
        return Ok(CaseResult::new(&case.name, Verdict::Je, "it has no .ans file. Add one."));
    };
    let mut result = CaseResult::new(&case.name, Verdict::Ac, "");
    if task.compares() {
        record(&mut result, compare::compare(&case.rules.comparison, expected, output), expected)?;
    } else {
        let mut checkers = Checkers::start(runner, task, case, files::answer(case)?)?;
        checkers.check(&files::input(runner, case)?, &hold(output)?, &mut result)?;
        checkers.release(runner);
    }
    Ok(result)
}

fn hold(output: &mut dyn Read) -> Result<Input, Fault> {
    Input::new(|held| copy_all(output, held))
        .map_err(|error| Fault::system("hold a program's output", &error))
}
