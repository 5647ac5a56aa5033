//! Judges solutions on cases, by doing the jobs of the queue on the pool.

use std::ffi::OsString;
use std::sync::{Arc, Mutex, OnceLock};

use super::conclude::conclude;
use super::pool::Slot;
use super::queue::{JobId, JobQueue, Judged, Outcome, SolutionId, SolutionRun, Stop};
use super::{Recheck, Session, Toolkit};
use crate::base::diagnostic::Fault;
use crate::base::sync::lock;
use crate::base::units::{Limits, millis};
use crate::compile::{self, Build, Flavor};
use crate::evaluate::Trial;
use crate::model::{CaseResult, Event, Observer, ProblemResult, Verdict};

/// Sharing caches and cores with other jobs can slow a run about this much.
const BORDERLINE: f64 = 1.4;

/// A problem, and the solutions to judge on it.
#[derive(Clone)]
pub struct ProblemRun<'a> {
    /// The problem's index in the call, for events.
    pub index: usize,
    pub toolkit: &'a Toolkit<'a>,
    /// These differ from the problem's own if they were inferred or relaxed.
    pub limits: Limits,
    pub solutions: Vec<SolutionRun<'a>>,
}

impl<'a> ProblemRun<'a> {
    /// Each of the problem's chosen solutions on all of `cases`.
    pub fn new(index: usize, toolkit: &'a Toolkit<'a>, limits: Limits, cases: &[usize], stop: Stop) -> Self {
        let cases = Arc::<[usize]>::from(cases);
        let run = |solution| SolutionRun { solution, cases: cases.clone(), stop };
        Self { index, toolkit, limits, solutions: toolkit.problem.solutions.iter().map(run).collect() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Solutions are built with assertions and sanitizers.
    pub debug: bool,
    /// The first failure ends the whole call.
    pub fail_fast: bool,
    /// A slow run goes on to the problem's margin, to show how slow it is.
    pub measure_overruns: bool,
    /// If this is set, a solution's first failure is run again to explain it.
    pub explain: Option<Recheck>,
    /// Results keep whole texts, and the stderr and the transcript of cases that pass.
    pub whole: bool,
    /// The flags that a command to rerun a case has to repeat.
    pub rerun_flags: Vec<OsString>,
}

impl Options {
    pub fn flavor(&self) -> Flavor {
        if self.debug { Flavor::Checked } else { Flavor::Optimised }
    }
}

/// Hands `finished` each problem's index and result, in order. It fails only if it is interrupted.
pub fn judge(
    session: &Session,
    problems: &[ProblemRun<'_>],
    options: &Options,
    observer: Observer<'_>,
    finished: &(dyn Fn(usize, ProblemResult) + Sync),
) -> Result<(), Fault> {
    let builds = problems.iter().map(|problem| vec![OnceLock::new(); problem.solutions.len()]).collect();
    let jobs = Jobs { problems, builds, options, observer, finished };
    let parts = problems.iter().map(|run| (run.toolkit.problem, run.limits, &run.solutions[..]));
    let mut queue = JobQueue::new(parts, options.fail_fast);
    let most_jobs =
        problems.iter().flat_map(|problem| &problem.solutions).map(|run| run.cases.len() + 1).sum();
    session.pool.drain(&mut queue, most_jobs, |slot, (id, judged)| jobs.perform(slot, id, judged));
    if queue.was_interrupted { Err(Fault::Interrupted) } else { Ok(()) }
}

pub fn judge_one(
    problem: &ProblemRun<'_>,
    options: &Options,
    observer: Observer<'_>,
) -> Result<ProblemResult, Fault> {
    let result = Mutex::default();
    let keep = |_, finished| *lock(&result) = finished;
    judge(problem.toolkit.session, std::slice::from_ref(problem), options, observer, &keep)?;
    Ok(std::mem::take(&mut *lock(&result)))
}

/// Judges a trial so that other jobs cannot decide its verdict: a run that is only just too slow beside
/// them is repeated alone.
pub fn judge_steadily(slot: &mut Slot<'_>, trial: &Trial<'_>) -> Result<CaseResult, Fault> {
    if !slot.is_shared() {
        return trial.judge(slot);
    }
    let result = Trial { overtime: trial.overtime.max(BORDERLINE), ..*trial }.judge(slot)?;
    let limit = millis(trial.limits.time);
    if result.verdict == Verdict::Tle && (limit..limit * BORDERLINE).contains(&result.cpu_ms) {
        return slot.alone(|runner| trial.judge(runner));
    }
    Ok(result)
}

struct Jobs<'a> {
    problems: &'a [ProblemRun<'a>],
    /// Each solution's build, by problem.
    builds: Vec<Vec<OnceLock<Result<Build, Fault>>>>,
    options: &'a Options,
    observer: Observer<'a>,
    finished: &'a (dyn Fn(usize, ProblemResult) + Sync),
}

impl Jobs<'_> {
    fn perform(&self, slot: &mut Slot<'_>, id: JobId, judged: Vec<Option<Judged>>) -> Outcome {
        let done = match id {
            JobId::Tools(problem) => self.start(slot, &self.problems[problem]),
            JobId::Build(solution) => self.build(slot, solution),
            JobId::Case(solution, position) => Ok(Outcome::Judged(self.judge_case(slot, solution, position))),
            JobId::Conclude(problem) => {
                let (run, builds) = (&self.problems[problem], self.builds[problem].iter().map(OnceLock::get));
                let solutions = builds.zip(judged).map(|(build, judged)| build.zip(judged)).collect();
                conclude(slot, run, solutions, self.options)
                    .map(|result| (self.finished)(run.index, result))
                    .map(|()| Outcome::Done)
            }
        };
        // The conclusion reports why a build failed.
        done.unwrap_or_else(|fault| {
            if fault == Fault::Interrupted { Outcome::Interrupted } else { Outcome::Unusable }
        })
    }

    fn start(&self, slot: &mut Slot<'_>, run: &ProblemRun<'_>) -> Result<Outcome, Fault> {
        let runs = run.solutions.len() * run.solutions.iter().map(|run| run.cases.len()).max().unwrap_or(0);
        (self.observer)(Event::Started { problem: run.index, name: &run.toolkit.problem.name, runs });
        run.toolkit.task(slot).map(|_| Outcome::Done)
    }

    fn build(&self, slot: &mut Slot<'_>, (problem, solution): SolutionId) -> Result<Outcome, Fault> {
        let ProblemRun { index, toolkit, solutions, .. } = &self.problems[problem];
        let chosen = solutions[solution].solution;
        let compiling = || {
            (self.observer)(Event::Working { problem: *index, what: &format!("compiling {}", chosen.name) })
        };
        let (builder, flavor) = (&toolkit.session.builder, self.options.flavor());
        let build = || builder.build(slot, toolkit.problem, &chosen.source, flavor, &compiling);
        Ok(match self.builds[problem][solution].get_or_init(build).as_ref().map_err(Fault::clone)?.outcome {
            compile::Outcome::Ready(_) => Outcome::Done,
            compile::Outcome::CompileError => Outcome::CompileError,
            compile::Outcome::NoToolchain(_) => Outcome::Unusable,
        })
    }

    fn judge_case(
        &self,
        slot: &mut Slot<'_>,
        (problem, solution): SolutionId,
        position: usize,
    ) -> Result<CaseResult, Fault> {
        let ProblemRun { index, toolkit, limits, solutions } = &self.problems[problem];
        let Some(Ok(Build { outcome: compile::Outcome::Ready(program), .. })) =
            self.builds[problem][solution].get()
        else {
            unreachable!("the queue hands out a solution's cases only once it is built");
        };
        let run = &solutions[solution];
        let overtime = match self.options.measure_overruns {
            true if run.solution.expectation.must_be_too_slow() => {
                toolkit.problem.limit_rules.too_slow_margin.max(BORDERLINE)
            }
            true => BORDERLINE,
            false => 1.0,
        };
        let trial = Trial {
            overtime,
            whole: self.options.whole,
            ..toolkit.trial(slot, program, &toolkit.cases()[run.cases[position]], *limits)?
        };
        let result = match run.solution.source.hand_in {
            // The result of a classmate's identical program would name the classmate's files.
            Some(_) => judge_steadily(slot, &trial)?,
            None => toolkit.results.trial(&trial, || judge_steadily(slot, &trial))?,
        };
        (self.observer)(Event::Judged { problem: *index, verdict: result.verdict });
        Ok(result)
    }
}
