//! Interactive tasks: the solution talks with an interactor.

use std::io::Write;

use super::Pass;
use super::checker::{CheckerRun, Checkers, OUTPUT};
use super::dialogue::{self, Dialogue, JURY, SHORT_WAIT};
use crate::base::diagnostic::Fault;
use crate::base::files::copy_all;
use crate::exec::{self, Command, Member, Pipe, Rest};
use crate::model::{CaseResult, Verdict};

const SOLUTION: usize = JURY + 1;

pub fn judge(pass: &mut Pass<'_>, checkers: &mut Checkers<'_>) -> Result<CaseResult, Fault> {
    let mut result = interact(pass, checkers.first())?;
    checkers.check_written(OUTPUT, pass.input, &mut result)?;
    Ok(pass.finish(result))
}

/// The answer is what the interactor writes to its output file.
pub fn answer(pass: &mut Pass<'_>, to: &mut dyn Write) -> Result<CaseResult, Fault> {
    let mut checkers = pass.start_checkers()?;
    let result = interact(pass, checkers.first())?;
    if result.verdict == Verdict::Ac {
        let saved = copy_all(&mut checkers.first().written(OUTPUT)?.reader(), to);
        saved.map_err(|error| Fault::system("save an interactor's output", &error))?;
    }
    checkers.release(pass.runner);
    Ok(pass.finish(result))
}

/// They talk over bare pipes, so that the judge adds nothing to their times. A transcript needs the
/// judge in between, and is therefore taken in a second run, of a case that failed, or under `-v`.
fn interact(pass: &mut Pass<'_>, interactor: &mut CheckerRun<'_>) -> Result<CaseResult, Fault> {
    dialogue::judge(pass, |Pass { trial, runner, input }, command, tap| {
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
        let was_relayed = tap.is_some();
        Ok(Dialogue { solution, interactor: jury, judgement, lead: String::new(), was_relayed })
    })
}
