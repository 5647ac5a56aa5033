//! Decides who is to blame when a solution has talked with an interactor or a manager.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use super::protocol::Judgement;
use super::{Pass, Trial};
use crate::base::diagnostic::Fault;
use crate::base::sync::lock;
use crate::exec::{Command, Facts, Limit, Pipe, Tap, Waiting};
use crate::model::{CaseResult, Side, Task, Utterance, Verdict};

/// The interactor or the manager has this position in the group, so it is heard first if both sides end at
/// once. The copies of the solution follow.
pub const JURY: usize = 0;
/// How long an interactor gets to end after a solution that failed, when its judgement matters little.
pub const SHORT_WAIT: Duration = Duration::from_secs(3);
/// The solution gets this many times the wall limit after a run in which the interactor took much of it.
const STRETCH: u32 = 5;

pub struct Dialogue {
    pub solution: Facts,
    pub interactor: Facts,
    pub judgement: Judgement,
    /// These words go before the cause if the solution failed, such as which copy of it did.
    pub lead: String,
    /// The judge copied what they said, which takes a few times as long as the interactor's own part.
    pub was_relayed: bool,
}

/// The interactor ends with the solution or soon after, so its wall limit is only for one that then hangs.
pub fn outlasting(interactor: Command, solution: &Command) -> Command {
    Command { wall: solution.wall * 25 + interactor.wall, ..interactor }
}

/// Has `converse` run the solution's command against the interactor, and gives the case's result.
pub fn judge(
    pass: &mut Pass<'_>,
    mut converse: impl FnMut(&mut Pass<'_>, &Command, Option<Tap<'_>>) -> Result<Dialogue, Fault>,
) -> Result<CaseResult, Fault> {
    let trial = pass.trial;
    let mut attempt = |command: &Command| {
        let transcript = Mutex::new(Transcript::default());
        let tap = |pipe, bytes: &[u8]| lock(&transcript).note(pipe, bytes, trial.whole);
        converse(pass, command, trial.record.then_some(&tap)).map(|dialogue| (dialogue, transcript))
    };
    let mut command = trial.command();
    let (mut dialogue, mut transcript) = attempt(&command)?;
    let taken = dialogue.busy() * if dialogue.was_relayed { STRETCH } else { 1 };
    if dialogue.is_deadlocked() && taken > command.wall / STRETCH {
        command.wall *= STRETCH;
        (dialogue, transcript) = attempt(&command)?;
    }
    let mut result = trial.measured(pass.runner, &dialogue.solution, &command);
    dialogue.blame(trial, &mut result);
    lock(&transcript).add_to(trial, &mut result);
    Ok(result)
}

impl Dialogue {
    /// Turns the result of the solution's own run into that of the case.
    fn blame(&self, trial: &Trial<'_>, result: &mut CaseResult) {
        let role = trial.task.interactor_role();
        let judgement = match self.interactor.limit {
            Some(Limit::Wall) => {
                Judgement::new(Verdict::Je, &format!("the {role} did not end after the solution had ended"))
            }
            _ => self.judgement.clone(),
        };
        // A rejection stands whatever became of the solution afterwards.
        let was_decided = judgement.verdict != Verdict::Ac
            && self.interactor.ended < self.solution.ended
            && self.solution.cpu <= trial.limits.time;
        if self.interactor_hung() {
            let why = format!("the {role} hung: it neither read nor wrote while the solution waited for it");
            Judgement::new(Verdict::Je, &why).apply(result);
        } else if was_decided || result.verdict == Verdict::Ac {
            judgement.apply(result);
            result.detail.iter_mut().for_each(|detail| detail.hint = None);
        } else if self.is_deadlocked() {
            result.message = format!("{}{}. {}", self.lead, result.message, self.who_waited(role));
        } else {
            result.message.insert_str(0, &self.lead);
        }
    }

    /// The least that the interactor can have spent running, or ready to run, before the solution ended.
    fn busy(&self) -> Duration {
        let afterwards = self.interactor.ended.saturating_sub(self.solution.ended);
        (self.interactor.cpu + self.interactor.queued).saturating_sub(afterwards)
    }

    /// Whether the solution ran out of wall time waiting for an interactor that was not waiting for it.
    /// One that was would have woken at the end of its input, to exit or to spin until it was stopped.
    fn interactor_hung(&self) -> bool {
        let never_woke = self.interactor.cpu + self.interactor.queued < SHORT_WAIT / 3;
        self.solution.limit == Some(Limit::Wall)
            && self.solution.waiting == Some(Waiting::ToRead)
            && matches!(self.interactor.limit, Some(Limit::Wall | Limit::Cpu))
            && (never_woke || self.busy() > self.solution.wall / 2)
    }

    /// Whether the wall limit ended the solution while both were running.
    fn is_deadlocked(&self) -> bool {
        self.solution.limit == Some(Limit::Wall) && self.solution.ended < self.interactor.ended
    }

    fn who_waited(&self, role: &str) -> String {
        match self.solution.waiting {
            Some(Waiting::ToWrite) => format!(
                "The solution was waiting to write, and the {role} was not reading. Read each reply before printing more."
            ),
            Some(Waiting::ToRead) => format!(
                "The solution was waiting to read, and so was the {role}: a deadlock. Flush stdout after each line."
            ),
            None => format!(
                "The {role} was waiting for the solution. If that printed its move, flush stdout after each line."
            ),
        }
    }
}

/// The end of an interaction.
#[derive(Default)]
struct Transcript {
    /// Each line comes with the positions of the member that spoke and of the one that listened.
    lines: VecDeque<((usize, usize), Vec<u8>)>,
    left_out: u64,
    /// The jury's side sent raw integers, as a manager does to its stub. They tell a reader nothing.
    is_binary: bool,
}

impl Transcript {
    fn note(&mut self, Pipe { from, to }: Pipe, bytes: &[u8], whole: bool) {
        let (last_lines, longest_line) = if whole { (10_000, 4 << 10) } else { (12, 200_usize) };
        let Self { lines, left_out, is_binary } = self;
        *is_binary |= from == JURY && bytes.contains(&0);
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let unfinished = lines.pop_back_if(|(way, line)| *way == (from, to) && !line.ends_with(b"\n"));
            let mut line = unfinished.map(|(_, line)| line).unwrap_or_default();
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            if let Some(room) = longest_line.checked_sub(line.len()) {
                line.extend(text.iter().take(room));
                line.extend(if text.len() > room { "…" } else { "" }.bytes());
            }
            line.extend(&piece[text.len()..]);
            if lines.len() == last_lines {
                lines.pop_front();
                *left_out += 1;
            }
            lines.push_back(((from, to), line));
        }
    }

    fn add_to(&self, trial: &Trial<'_>, result: &mut CaseResult) {
        if self.lines.is_empty() || self.is_binary {
            return;
        }
        let (jury, copies) = match trial.task {
            Task::Communication(task) => (Side::Manager, task.copies),
            _ => (Side::Interactor, 1),
        };
        let utterance = |&((from, to), ref line): &(_, Vec<u8>)| {
            let (from, member) = if from == JURY { (jury, to) } else { (Side::Solution, from) };
            let copy = if copies > 1 { format!("[{}] ", member - 1) } else { String::new() };
            Utterance { from, text: copy + String::from_utf8_lossy(line).lines().next().unwrap_or("") }
        };
        result.detail_mut().transcript = self.lines.iter().map(utterance).collect();
        result.detail_mut().transcript_left_out = self.left_out.try_into().ok();
    }
}
