//! What all the work of one call shares.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::build::{Builder, Flavor, Outcome, Program};
use crate::cache::Cache;
use crate::check::Instrument;
use crate::evaluate::Instruments;
use crate::evaluate::tool::Validator;
use crate::exec::{Isolation, Runner, Sandbox};
use crate::problem::{Problem, Source, Tool};
use crate::verdict::Fault;

pub struct Session {
    pub sandbox: Sandbox,
    pub builder: Builder,
    pub cache: &'static Cache,
    pub jobs: usize,
}

impl Session {
    /// `problems` are the folders that no program may read.
    pub fn new(
        isolation: Isolation,
        jobs: Option<NonZeroUsize>,
        problems: &[PathBuf],
    ) -> Result<Self, Fault> {
        let cache = Cache::open()?;
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        Ok(Self { sandbox: Sandbox::new(isolation, problems)?, builder: Builder::new(cache), cache, jobs })
    }

    pub fn runner(&self) -> Runner<'_> {
        Runner::new(&self.sandbox)
    }

    /// Does `work` for every item on all cores, and gives the results in order. It stops at a fault, and
    /// gives that of the earliest item.
    pub fn parallel<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&mut Runner<'_>, &I) -> Result<T, Fault> + Sync,
    ) -> Result<Vec<T>, Fault> {
        let next = AtomicUsize::new(0);
        let done = Mutex::new(Vec::with_capacity(items.len()));
        on_threads(self.jobs.min(items.len()), |_| {
            let mut runner = self.runner();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { break };
                let outcome = crate::exec::interrupt::check().and_then(|()| work(&mut runner, item));
                if outcome.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                done.lock().unwrap_or_else(PoisonError::into_inner).push((index, outcome));
            }
        });
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, outcome)| outcome).collect()
    }

    /// Builds a program that the problem depends on, so a compile error is the problem's fault.
    /// `role` is "checker", "generator" and so on.
    pub fn program(
        &self,
        runner: &mut Runner<'_>,
        problem: &Problem,
        role: &str,
        source: &Source,
    ) -> Result<Arc<Program>, Fault> {
        let build = self.builder.build(runner, problem, source, Flavor::Optimised, &|| {})?;
        let title = format!("the {role} {}", problem.show(&source.path));
        match build.outcome {
            Outcome::Ready(program) => Ok(program),
            Outcome::NoToolchain(remedy) => Err(Fault::Machine(format!("cannot build {title}: {remedy}"))),
            Outcome::CompileError => {
                let log: Vec<&str> = build.result.log.lines().take(15).collect();
                Err(Fault::Problem(format!("{title} does not compile:\n{}", log.join("\n"))))
            }
        }
    }

    fn instrument(
        &self,
        runner: &mut Runner<'_>,
        problem: &Problem,
        role: &str,
        tool: &Tool,
    ) -> Result<Instrument, Fault> {
        Ok(Instrument {
            title: format!("the {role} {}", problem.show(&tool.source.path)),
            protocol: tool.protocol,
            program: self.program(runner, problem, role, &tool.source)?,
            limits: problem.tool_limits,
        })
    }

    pub fn instruments(&self, runner: &mut Runner<'_>, problem: &Problem) -> Result<Instruments, Fault> {
        let checkers = problem.checkers.iter().map(|tool| self.instrument(runner, problem, "checker", tool));
        let checkers = checkers.collect::<Result<_, _>>()?;
        let interactor =
            problem.interactor.as_ref().map(|tool| self.instrument(runner, problem, "interactor", tool));
        Ok(Instruments { checkers, interactor: interactor.transpose()? })
    }

    pub fn validator(
        &self,
        runner: &mut Runner<'_>,
        problem: &Problem,
        tool: &Tool,
    ) -> Result<Validator, Fault> {
        Ok(Validator {
            name: tool.name.clone(),
            instrument: self.instrument(runner, problem, "validator", tool)?,
        })
    }

    pub fn validators(&self, problem: &Problem) -> Result<Vec<Validator>, Fault> {
        self.parallel(&problem.validators, |runner, tool| self.validator(runner, problem, tool))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.cache.trim();
    }
}

/// Runs `work` on this thread and on up to `count - 1` others, each with its own number.
pub(super) fn on_threads(count: usize, work: impl Fn(usize) + Sync) {
    std::thread::scope(|scope| {
        let work = &work;
        for number in 1..count {
            // If the system has no more threads, the others do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || work(number));
        }
        work(0);
    });
}
