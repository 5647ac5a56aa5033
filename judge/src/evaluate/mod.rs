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

use std::io::{Read, Write};
use std::sync::Arc;

pub use self::attached::Attached;
pub use self::batch::check_output;
use self::checker::Checkers;
pub use self::ending::flag_near_limit;
pub use self::fork_server::ForkServer;
use crate::base::diagnostic::{Blame, Fault};
use crate::base::units::Limits;
use crate::compile::Program;
use crate::exec::{Input, Runner};
use crate::model::{Case, CaseResult, Problem, Protocol, Task, Verdict};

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

impl<'a> Trial<'a> {
    pub fn new(
        problem: &'a Problem,
        task: &'a Task<BuiltTool>,
        program: &'a Program,
        case: &'a Case,
        limits: Limits,
    ) -> Self {
        Self {
            problem,
            task,
            program,
            case,
            limits,
            overtime: 1.0,
            record: false,
            whole: false,
            held: None,
            stack: None,
        }
    }

    /// A case whose files cannot be read is a `JE`, so that the others are still judged.
    pub fn judge(&self, runner: &mut Runner) -> Result<CaseResult, Fault> {
        let mut result = match self.with_input(runner, |runner, input| self.judge_input(runner, input)) {
            Err(Fault::Error(error)) if error.blame == Blame::Problem => {
                CaseResult::new(&self.case.name, Verdict::Je, error.to_string())
            }
            outcome => outcome?,
        };
        result.sample = self.case.sample;
        Ok(result)
    }

    /// Writes to `to` what an expected file would hold if this program were the reference. `AC` means
    /// that it ran well, and that an interactor or a multi-pass checker accepted it.
    pub fn answer(&self, runner: &mut Runner, to: &mut dyn Write) -> Result<CaseResult, Fault> {
        self.with_input(runner, |runner, input| match self.task {
            Task::Batch(task) | Task::OutputOnly(task) => batch::answer(self, task, runner, input, to),
            Task::Interactive(_) => interactive::answer(self, runner, input, to),
            Task::Communication(_) | Task::MultiPass { .. } => self.judge_input(runner, input),
        })
    }

    fn judge_input(&self, runner: &mut Runner, input: &Input) -> Result<CaseResult, Fault> {
        if let Some(task) = self.task.batch()
            && (task.checkers.is_empty() || !self.has_answer())
        {
            return batch::compare(self, task, runner, input);
        }
        let mut checkers = self.start_checkers(runner)?;
        let result = self.judge_with(self.task, runner, input, &mut checkers)?;
        if result.verdict == Verdict::Ac && checkers.next_pass()?.is_some() {
            return Err(multi_pass::too_many(1));
        }
        checkers.release(runner);
        Ok(result)
    }

    fn judge_with(
        &self,
        task: &Task<BuiltTool>,
        runner: &mut Runner,
        input: &Input,
        checkers: &mut Checkers<'_>,
    ) -> Result<CaseResult, Fault> {
        match task {
            Task::Batch(task) | Task::OutputOnly(task) => batch::check(self, task, runner, input, checkers),
            Task::Communication(task) => communication::judge(self, task, runner, input, checkers),
            Task::Interactive(_) => interactive::judge(self, runner, input, checkers),
            Task::MultiPass { most, each } => multi_pass::judge(self, *most, each, runner, input, checkers),
        }
    }

    fn with_input<T>(
        &self,
        runner: &mut Runner,
        work: impl FnOnce(&mut Runner, &Input) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        match self.held {
            Some(held) => work(runner, held.input),
            None => files::input(runner, self.case).and_then(|input| work(runner, &input)),
        }
    }

    /// The input and the answer as programs get them, unless one has more than `most` bytes.
    pub fn texts(&self, runner: &Runner, most: u64) -> Option<[Vec<u8>; 2]> {
        let text = |input: &Input| {
            let mut text = Vec::new();
            input
                .reader()
                .take(most + 1)
                .read_to_end(&mut text)
                .ok()
                .filter(|&size| size as u64 <= most)
                .map(|_| text)
        };
        if let Some(held) = self.held {
            return Some([text(held.input)?, held.answer.to_vec()]);
        }
        self.case.files().all(|file| file.metadata().is_ok_and(|about| about.len() <= most)).then_some(())?;
        Some([text(&files::input(runner, self.case).ok()?)?, text(&files::answer(self.case).ok()?)?])
    }

    fn has_answer(&self) -> bool {
        self.held.is_some() || self.case.expected.is_some()
    }

    fn start_checkers(&self, runner: &mut Runner) -> Result<Checkers<'a>, Fault> {
        let answer = self.held.map_or_else(|| files::answer(self.case), |held| Input::of(held.answer))?;
        Checkers::start(runner, self.task, self.case, answer)
    }
}
