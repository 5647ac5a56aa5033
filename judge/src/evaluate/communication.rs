//! Communication tasks: a manager talks with copies of the solution, each in a sandbox of its own.

use std::ffi::OsString;

use super::checker::{CMS_INPUT, CheckerRun, Checkers, MANAGER_STDOUT, unplaced};
use super::dialogue::{self, Dialogue, JURY, SHORT_WAIT};
use super::protocol::Judgement;
use super::{BuiltTool, Pass};
use crate::base::diagnostic::Fault;
use crate::base::units::Limits;
use crate::exec::{self, Command, Facts, Hub, Limit, Member, Rest, Tap, WorkingFolder};
use crate::model::{CaseResult, Channel, Communication, Verdict};

pub fn judge(
    pass: &mut Pass<'_>,
    task: &Communication<BuiltTool>,
    checkers: &mut Checkers<'_>,
) -> Result<CaseResult, Fault> {
    let mut result =
        dialogue::judge(pass, |pass, command, tap| converse(pass, task, command, checkers.first(), tap))?;
    checkers.check_written(MANAGER_STDOUT, pass.input, &mut result)?;
    Ok(pass.finish(result))
}

fn converse(
    Pass { trial, runner, input }: &mut Pass<'_>,
    task: &Communication<BuiltTool>,
    command: &Command,
    manager: &mut CheckerRun<'_>,
    tap: Option<Tap<'_>>,
) -> Result<Dialogue, Fault> {
    let tool = manager.tool;
    manager.place(CMS_INPUT, input)?;
    let _ = manager.worker.folder().remove(MANAGER_STDOUT);
    let stdout = manager.worker.folder().create(MANAGER_STDOUT).map_err(unplaced)?;
    // The manager may have to do as much as all the copies together.
    let time = tool.limits.time.max(command.cpu * task.copies as u32);
    let own_command = tool.program.command(Limits { time, ..tool.limits }, [] as [OsString; 0]);
    let own_command = dialogue::outlasting(own_command, command);

    let judgement_of =
        |facts: &Facts, folder: &WorkingFolder| match task.checkers.is_empty() || !facts.succeeded() {
            true => tool.judgement(facts, &own_command, folder),
            false => Judgement::new(Verdict::Ac, ""),
        };
    // The manager may read to the end of a copy's output, and then answer it.
    let command = &Command { may_hang_up: task.channel == Channel::Stdio, ..command.clone() };
    let mut workers = (0..task.copies).map(|_| trial.worker(runner)).collect::<Result<Vec<_>, _>>()?;
    let mut running = task.copies;
    let mut copies = exec::run_star(
        Hub { member: Member { worker: &mut manager.worker, command: &own_command }, stdin: input, stdout },
        workers.iter_mut().map(|worker| Member { worker, command }).collect(),
        task.channel == Channel::Fifos,
        tap,
        |member, facts, folder| match member {
            JURY if judgement_of(facts, folder).verdict == Verdict::Ac => Rest::GoOn,
            JURY => Rest::Stop,
            // Only what the manager does next can show whether it was the one that hung.
            _ if facts.limit == Some(Limit::Wall) => Rest::EndWithin(SHORT_WAIT),
            _ if !facts.succeeded() => Rest::Stop,
            _ => {
                running -= 1;
                if running == 0 { Rest::EndWithin(own_command.cpu * 2) } else { Rest::GoOn }
            }
        },
    )?;
    workers.into_iter().for_each(|worker| runner.release(worker));
    let interactor = copies.remove(JURY);
    let judgement = judgement_of(&interactor, manager.worker.folder());
    let (culprit, solution) = as_one(copies);
    let lead = match culprit.filter(|_| task.copies > 1) {
        _ if task.copies > 1 && solution.cpu > trial.limits.time => "all copies together: ".to_owned(),
        Some(copy) => format!("copy {copy}: "),
        None => String::new(),
    };
    let was_relayed = task.channel == Channel::Fifos || tap.is_some();
    Ok(Dialogue { solution, interactor, judgement, lead, was_relayed })
}

/// The copy that failed first, if one did, and its facts with the figures of all. As in CMS, the time limit
/// also holds for the sum of their times.
fn as_one(mut copies: Vec<Facts>) -> (Option<usize>, Facts) {
    let cpu = copies.iter().map(|copy| copy.cpu).sum();
    let wall = copies.iter().map(|copy| copy.wall).max().unwrap_or_default();
    let memory = copies.iter().map(|copy| copy.memory).max().unwrap_or_default();
    let failed = || (0..copies.len()).filter(|&copy| !copies[copy].succeeded());
    let first = failed().min_by_key(|&copy| copies[copy].ended);
    // All copies reach the wall limit together, and one that was not waiting held up the others.
    let is_idle = |&copy: &usize| copies[copy].limit == Some(Limit::Wall);
    let sleeper = || failed().filter(is_idle).find(|&copy| copies[copy].waiting.is_none());
    let culprit = first.filter(is_idle).and_then(|_| sleeper()).or(first);
    let ended = first.map(|first| copies[first].ended);
    // The last to end stands for copies that all ended well.
    let last = (0..copies.len()).max_by_key(|&copy| copies[copy].ended).unwrap_or_default();
    let facts = copies.swap_remove(culprit.unwrap_or(last));
    (culprit, Facts { cpu, wall, memory, ended: ended.unwrap_or(facts.ended), ..facts })
}
