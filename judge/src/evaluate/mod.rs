//! Runs one program on one case, and turns the facts into a verdict. Each kind of task has a file.

mod attached;
mod batch;
mod checker;
mod communication;
mod compare;
pub mod crash;
mod dialogue;
mod ending;
mod files;
mod fork_server;
mod interactive;
mod multi_pass;
mod output_only;
mod protocol;
mod run;
pub mod tool;

use std::io::Write;
use std::sync::Arc;

pub use self::attached::Attached;
pub use self::batch::check_output;
use self::checker::Checkers;
pub use self::ending::flag_near_limit;
pub use self::fork_server::ForkServer;
use crate::base::diagnostic::{Blame, Fault};
use crate::base::files::read_up_to;
use crate::base::units::Limits;
use crate::compile::Program;
use crate::exec::{Input, Runner};
use crate::model::{Award, Case, CaseResult, Problem, Protocol, Task, Verdict};
use crate::score::check_award;

/// One of a problem's own programs, built.
#[derive(Clone, Debug)]
pub struct BuiltTool {
    /// Its file name.
    pub name: String,
    /// What messages call it: "the checker problems/x/checker.rs".
    pub title: String,
    pub protocol: Protocol,
    pub program: Arc<Program>,
    pub limits: Limits,
    /// The words that the jury's rules look for in its messages.
    pub sought: Vec<String>,
}

/// One program on one case.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub problem: &'a Problem,
    pub task: &'a Task<BuiltTool>,
    pub program: &'a Program,
    pub case: &'a Case,
    pub limits: Limits,
    /// What a checker may award on the case.
    pub award: Award,
    /// The program may run this many times the time limit, to show how far over it is.
    pub overtime: f64,
    /// An interaction is recorded for its transcript, which slows it.
    pub record: bool,
    /// The detail holds whole texts and not a few lines of each, and a pass keeps its stderr.
    pub whole: bool,
    /// This stands in for the case's files.
    pub held: Option<Held<'a>>,
    /// A stack smaller than the memory limit makes an overflow leave a trace.
    pub stack: Option<u64>,
}

/// A case that exists only in memory.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub input: &'a Input,
    pub answer: &'a [u8],
}

impl Trial<'_> {
    /// A case whose files cannot be read is a `JE`, so that the others are still judged.
    pub fn judge(&self, runner: &mut Runner) -> Result<CaseResult, Fault> {
        let mut result = match self.start(runner, |pass| pass.judge()) {
            Err(Fault::Error(error)) if error.blame == Blame::Problem => {
                CaseResult::new(&self.case.name, Verdict::Je, error.to_string())
            }
            outcome => outcome?,
        };
        result.sample = self.case.sample;
        check_award(self.award, &mut result);
        Ok(result)
    }

    /// Writes to `to` what an expected file would hold if this program were the reference. `AC` means
    /// that it ran well, and that an interactor or a multi-pass checker accepted it.
    pub fn answer(&self, runner: &mut Runner, to: &mut dyn Write) -> Result<CaseResult, Fault> {
        self.start(runner, |pass| match self.task {
            Task::Batch(task) | Task::OutputOnly(task) => batch::answer(pass, &task.io, to),
            Task::Interactive(_) => interactive::answer(pass, to),
            Task::Communication(_) | Task::MultiPass { .. } => pass.judge(),
        })
    }

    fn start<T>(
        &self,
        runner: &mut Runner,
        work: impl FnOnce(&mut Pass<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let input = match self.held {
            Some(held) => held.input,
            None => &files::input(runner, self.case)?,
        };
        work(&mut Pass { trial: self, runner, input })
    }

    /// The input and the answer as programs get them, unless one has more than `most` bytes.
    pub fn texts(&self, runner: &Runner, most: u64) -> Option<[Vec<u8>; 2]> {
        let text =
            |input: &Input| read_up_to(input.reader(), most + 1).ok().filter(|it| it.len() as u64 <= most);
        if let Some(held) = self.held {
            return Some([text(held.input)?, held.answer.to_vec()]);
        }
        self.case.files().all(|file| file.metadata().is_ok_and(|about| about.len() <= most)).then_some(())?;
        Some([text(&files::input(runner, self.case).ok()?)?, text(&files::answer(self.case).ok()?)?])
    }

    fn has_answer(&self) -> bool {
        self.held.is_some() || self.case.expected.is_some()
    }
}

/// A trial that is under way, and the input that the solution is to get. Most tasks have only one pass.
struct Pass<'a> {
    trial: &'a Trial<'a>,
    runner: &'a mut Runner,
    input: &'a Input,
}

impl<'a> Pass<'a> {
    fn judge(&mut self) -> Result<CaseResult, Fault> {
        let trial = self.trial;
        if let Some(task) = trial.task.batch().filter(|task| task.checkers.is_empty() || !trial.has_answer())
        {
            return batch::compare(self, &task.io);
        }
        let mut checkers = self.start_checkers()?;
        let result = self.judge_with(trial.task, &mut checkers)?;
        if result.verdict == Verdict::Ac && checkers.next_pass()?.is_some() {
            return Err(multi_pass::too_many(1));
        }
        checkers.release(self.runner);
        Ok(result)
    }

    fn judge_with(
        &mut self,
        task: &Task<BuiltTool>,
        checkers: &mut Checkers<'_>,
    ) -> Result<CaseResult, Fault> {
        match task {
            Task::Batch(task) | Task::OutputOnly(task) => batch::check(self, &task.io, checkers),
            Task::Communication(task) => communication::judge(self, task, checkers),
            Task::Interactive(_) => interactive::judge(self, checkers),
            Task::MultiPass { most, each } => multi_pass::judge(self, *most, each, checkers),
        }
    }

    fn start_checkers(&mut self) -> Result<Checkers<'a>, Fault> {
        let Trial { task, case, held, .. } = *self.trial;
        let answer = held.map_or_else(|| files::answer(case), |held| Input::of(held.answer))?;
        Checkers::start(self.runner, task, case, answer)
    }
}
