//! The state of every job of a call, and the choice of the next one. It runs nothing.

use std::sync::Arc;

use super::pool::Queue;
use crate::base::diagnostic::Fault;
use crate::base::units::{Limits, millis};
use crate::evaluate::flag_near_limit;
use crate::model::{CaseResult, Problem, Solution, Verdict};
use crate::score::Skipper;

/// Later failures keep their message but not their excerpts, so that memory stays bounded.
const DETAILED_FAILURES: usize = 200;
/// A pass may have logged a mebibyte, so only this many keep that.
const LOGGED_PASSES: usize = 200;

/// A solution, and the cases to judge it on.
#[derive(Clone)]
pub struct SolutionRun<'a> {
    pub solution: &'a Solution,
    /// Rising indexes into the problem's cases.
    pub cases: Arc<[usize]>,
    pub stop: Stop,
}

/// When a solution's remaining cases are skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Never,
    /// They are skipped once they cannot change its verdict or score.
    WhenSettled,
    AtFailure,
    /// They are skipped once a run is far over the time limit.
    AtTimeout,
}

/// A problem's index in the queue, and a solution's index in that problem.
pub type SolutionId = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobId {
    /// Builds a problem's checkers and interactor.
    Tools(usize),
    Build(SolutionId),
    /// The second number counts within the solution's cases.
    Case(SolutionId, usize),
    /// Makes a problem's result. Problems are concluded one at a time, in order.
    Conclude(usize),
}

pub enum Outcome {
    /// A build gave something to run, or a problem was concluded.
    Done,
    CompileError,
    /// A build gave nothing to run, and the solution is not to blame.
    Unusable,
    Judged(Result<CaseResult, Fault>),
    Interrupted,
}

/// What the jobs of one solution gave.
#[derive(Debug, Default)]
pub struct Judged {
    /// There is one for each of the first cases, which is `None` where the case was skipped.
    pub results: Vec<Option<CaseResult>>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Running,
    Ready,
    Failed,
}

pub struct JobQueue<'a> {
    problems: Vec<ProblemState<'a>>,
    /// Problems below this index have been concluded.
    first_open: usize,
    is_concluding: bool,
    fail_fast: bool,
    /// Under `--fail-fast`, this is the earliest solution that is known to have failed.
    halt: Option<SolutionId>,
    pub was_interrupted: bool,
}

struct ProblemState<'a> {
    problem: &'a Problem,
    limits: Limits,
    tools: Progress,
    solutions: Vec<SolutionState<'a>>,
}

struct SolutionState<'a> {
    run: &'a SolutionRun<'a>,
    build: Progress,
    judged: Judged,
    /// Positions below this have been handed out or skipped.
    next: usize,
    /// Positions below this are final.
    settled: usize,
    running: usize,
    failures: usize,
    logged: usize,
    is_stopped: bool,
    skipper: Option<Skipper<'a>>,
}

impl Queue for JobQueue<'_> {
    type Id = JobId;
    /// A conclusion comes with each solution's results, or `None` for one that `--fail-fast` left out.
    type Job = (JobId, Vec<Option<Judged>>);
    type Outcome = Outcome;

    /// A thread stays with its solution, whose worker is warm. Otherwise it takes one that no other
    /// thread has, so that little is run only to be skipped.
    fn take(&mut self, previous: Option<JobId>) -> Option<(JobId, Self::Job)> {
        if self.was_interrupted {
            return None;
        }
        if let Some(judged) = self.take_conclusion() {
            let id = JobId::Conclude(self.first_open);
            return Some((id, (id, judged)));
        }
        let same =
            if let Some(JobId::Case(solution, _)) = previous { self.take_case(solution) } else { None };
        let id = same
            .or_else(|| (self.first_open..self.problems.len()).find_map(|problem| self.take_from(problem)))?;
        Some((id, (id, Vec::new())))
    }

    fn finish(&mut self, id: JobId, outcome: Outcome) {
        let progress = if matches!(outcome, Outcome::Done) { Progress::Ready } else { Progress::Failed };
        self.was_interrupted |= matches!(outcome, Outcome::Interrupted);
        match (id, outcome) {
            (JobId::Tools(problem), _) => self.problems[problem].tools = progress,
            (JobId::Build(solution), outcome) => {
                self.solution(solution).build = progress;
                if matches!(outcome, Outcome::CompileError) {
                    self.note_failure(solution);
                }
            }
            (JobId::Case(solution, position), Outcome::Judged(result)) => {
                self.record(solution, position, result)
            }
            (JobId::Case(solution, _), _) => self.solution(solution).running -= 1,
            (JobId::Conclude(_), _) => (self.first_open, self.is_concluding) = (self.first_open + 1, false),
        }
    }

    fn wants(&self, id: JobId) -> bool {
        let JobId::Case(solution, position) = id else { return true };
        !self.is_halted(solution) && !self.problems[solution.0].solutions[solution.1].is_needless(position)
    }
}

impl<'a> JobQueue<'a> {
    pub fn new(
        problems: impl Iterator<Item = (&'a Problem, Limits, &'a [SolutionRun<'a>])>,
        fail_fast: bool,
    ) -> Self {
        let problems = problems.map(|(problem, limits, runs)| ProblemState {
            problem,
            limits,
            tools: Progress::Waiting,
            solutions: runs.iter().map(|run| SolutionState::new(problem, run)).collect(),
        });
        Self {
            problems: problems.collect(),
            first_open: 0,
            is_concluding: false,
            fail_fast,
            halt: None,
            was_interrupted: false,
        }
    }

    fn solution(&mut self, (problem, solution): SolutionId) -> &mut SolutionState<'a> {
        &mut self.problems[problem].solutions[solution]
    }

    fn is_halted(&self, solution: SolutionId) -> bool {
        self.halt.is_some_and(|halt| solution > halt)
    }

    fn take_from(&mut self, problem: usize) -> Option<JobId> {
        if self.is_halted((problem, 0)) {
            return None;
        }
        if self.problems[problem].tools == Progress::Waiting {
            self.problems[problem].tools = Progress::Running;
            return Some(JobId::Tools(problem));
        }
        let solutions = (0..self.problems[problem].solutions.len()).map(|solution| (problem, solution));
        if let Some(id) =
            solutions.clone().find(|&id| self.solution(id).build == Progress::Waiting && !self.is_halted(id))
        {
            self.solution(id).build = Progress::Running;
            return Some(JobId::Build(id));
        }
        let unattended =
            solutions.clone().find_map(|id| (self.solution(id).running == 0).then(|| self.take_case(id))?);
        unattended.or_else(|| solutions.clone().find_map(|id| self.take_case(id)))
    }

    fn take_case(&mut self, id: SolutionId) -> Option<JobId> {
        if self.is_halted(id) || self.problems[id.0].tools != Progress::Ready {
            return None;
        }
        let state =
            self.problems[id.0].solutions.get_mut(id.1).filter(|state| state.build == Progress::Ready)?;
        while state.next < state.run.cases.len() {
            state.next += 1;
            if !state.is_needless(state.next - 1) {
                state.running += 1;
                return Some(JobId::Case(id, state.next - 1));
            }
        }
        None
    }

    fn take_conclusion(&mut self) -> Option<Vec<Option<Judged>>> {
        let index = self.first_open;
        let problem = self.problems.get(index).filter(|_| !self.is_concluding)?;
        if problem.tools == Progress::Running
            || problem.tools == Progress::Waiting && !self.is_halted((index, 0))
        {
            return None;
        }
        let is_done = |(solution, state): (usize, &SolutionState<'_>)| match state.build {
            _ if state.running > 0 => false,
            Progress::Running => false,
            _ if self.is_halted((index, solution)) => true,
            Progress::Waiting => false,
            Progress::Failed => true,
            Progress::Ready => problem.tools == Progress::Failed || state.settled == state.run.cases.len(),
        };
        if !problem.solutions.iter().enumerate().rev().all(is_done) {
            return None;
        }
        self.is_concluding = true;
        let states = std::mem::take(&mut self.problems[index].solutions).into_iter().enumerate();
        Some(
            states
                .map(|(solution, state)| (!self.is_halted((index, solution))).then_some(state.judged))
                .collect(),
        )
    }

    fn record(&mut self, id: SolutionId, position: usize, result: Result<CaseResult, Fault>) {
        let is_wanted = self.wants(JobId::Case(id, position));
        let problem = &mut self.problems[id.0];
        let state = &mut problem.solutions[id.1];
        state.running -= 1;
        match result {
            _ if !is_wanted => {}
            Err(Fault::Interrupted) => self.was_interrupted = true,
            Err(fault) => (state.judged.fault, state.is_stopped) = (Some(fault), true),
            Ok(mut result) => {
                flag_near_limit(&mut result, problem.limits);
                state.judged.results.resize(state.run.cases.len(), None);
                state.judged.results[position] = Some(result);
            }
        }
        let limit = problem.limits.time;
        state.settle(millis(limit)..millis(problem.problem.limit_rules.too_slow(limit)), self.fail_fast);
        if state.failures > 0 {
            self.note_failure(id);
        }
    }

    fn note_failure(&mut self, solution: SolutionId) {
        if self.fail_fast && !self.is_halted(solution) {
            self.halt = Some(solution);
        }
    }
}

impl<'a> SolutionState<'a> {
    fn new(problem: &'a Problem, run: &'a SolutionRun<'a>) -> Self {
        Self {
            run,
            build: Progress::Waiting,
            judged: Judged::default(),
            next: 0,
            settled: 0,
            running: 0,
            failures: 0,
            logged: 0,
            is_stopped: false,
            skipper: (run.stop == Stop::WhenSettled)
                .then(|| Skipper::new(&problem.scoring, &run.solution.expectation, problem.cases.len())),
        }
    }

    fn is_needless(&self, position: usize) -> bool {
        self.is_stopped
            || self.skipper.as_ref().is_some_and(|skipper| skipper.is_needless(self.run.cases[position]))
    }

    /// Takes results in the order in which one thread would have got them, and forgets those that it would
    /// not have got. A run whose milliseconds are `slightly_over` is not yet far over the limit.
    fn settle(&mut self, slightly_over: std::ops::Range<f64>, fail_fast: bool) {
        while self.settled < self.run.cases.len() {
            let position = self.settled;
            if self.is_needless(position) {
                self.judged.results.get_mut(position).map(Option::take);
            } else if let Some(Some(result)) = self.judged.results.get_mut(position) {
                self.skipper.iter_mut().for_each(|skipper| skipper.record(self.run.cases[position], result));
                let failed = result.verdict.is_failure();
                self.failures += usize::from(failed);
                // Only under `-v` does a plain pass come with a detail, which holds its stderr.
                let is_logged = !failed && result.credit.is_none() && result.detail.is_some();
                self.logged += usize::from(is_logged);
                if is_logged && self.logged > LOGGED_PASSES {
                    result.detail = None;
                    result.message += " (to see its stderr, choose it with -c)";
                } else if !is_logged && (!failed || self.failures > DETAILED_FAILURES) {
                    result.detail = None;
                }
                let is_far_over = result.verdict == Verdict::Tle && !slightly_over.contains(&result.cpu_ms);
                self.is_stopped = failed && (fail_fast || self.run.stop == Stop::AtFailure)
                    || is_far_over && self.run.stop == Stop::AtTimeout;
            } else {
                break;
            }
            self.settled += 1;
        }
    }
}

#[cfg(test)]
mod tests;
