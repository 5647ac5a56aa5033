//! Interactive tasks: the solution talks with an interactor.

use std::io::Write;

use super::Trial;
use super::checker::{CheckerRun, Checkers, OUTPUT};
use super::dialogue::{self, Dialogue, JURY, SHORT_WAIT};
use crate::base::diagnostic::Fault;
use crate::base::files::copy_all;
use crate::exec::{self, Command, Input, Member, Pipe, Rest, Runner};
use crate::model::{CaseResult, Verdict};

const SOLUTION: usize = JURY + 1;

pub fn judge(
    trial: &Trial<'_>,
    runner: &mut Runner,
    input: &Input,
    checkers: &mut Checkers<'_>,
) -> Result<CaseResult, Fault> {
    let mut result = interact(trial, runner, input, checkers.first())?;
    checkers.check_written(OUTPUT, input, &mut result)?;
    trial.add_input(&mut result, input);
    Ok(result)
}

/// The answer is what the interactor writes to its output file.
pub fn answer(
    trial: &Trial<'_>,
    runner: &mut Runner,
    input: &Input,
    to: &mut dyn Write,
) -> Result<CaseResult, Fault> {
    let mut checkers = trial.start_checkers(runner)?;
    let mut result = interact(trial, runner, input, checkers.first())?;
    if result.verdict == Verdict::Ac {
        let saved = copy_all(&mut checkers.first().written(OUTPUT)?.reader(), to);
        saved.map_err(|error| Fault::system("save an interactor's output", &error))?;
    }
    checkers.release(runner);
    trial.add_input(&mut result, input);
    Ok(result)
}

/// They talk over bare pipes, so that the judge adds nothing to their times. A transcript needs the
/// judge in between, and is therefore taken in a second run, of a case that failed, or under `-v`.
fn interact(
    trial: &Trial<'_>,
    runner: &mut Runner,
    input: &Input,
    interactor: &mut CheckerRun<'_>,
) -> Result<CaseResult, Fault> {
    dialogue::judge(trial, runner, |runner, command, tap| {
        let own_command =
            Command { may_hang_up: true, ..dialogue::outlasting(interactor.prepare(input)?, command) };
        let (tool, mut worker) = (interactor.tool, trial.worker(runner)?);
        let mut all = exec::run_group(
            &mut [
                Member { worker: &mut interactor.worker, command: &own_command },
                Member { worker: &mut worker, command },
            ],
            &[Pipe { from: SOLUTION, to: JURY }, Pipe { from: JURY, to: SOLUTION }],
            tap,
            |member, facts, folder| match member {
                SOLUTION if facts.succeeded() => Rest::EndWithin(own_command.cpu * 2),
                SOLUTION => Rest::EndWithin(SHORT_WAIT),
                _ if tool.judgement(facts, &own_command, folder).verdict == Verdict::Ac => Rest::GoOn,
                _ => Rest::Stop,
            },
        )?;
        runner.release(worker);
        let [jury, solution] = [JURY, SOLUTION].map(|member| std::mem::take(&mut all[member]));
        let judgement = tool.judgement(&jury, &own_command, interactor.worker.folder());
        Ok(Dialogue {
            solution,
            interactor: jury,
            judgement,
            lead: String::new(),
            was_relayed: tap.is_some(),
        })
    })
}
