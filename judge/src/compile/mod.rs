//! Turns sources into programs.
//!
//! A source and the files that it refers to are read once into a stage. The stage, the commands and the
//! toolchain make the key; on a miss the stage is written to a draft in the cache and compiled there.

mod additions;
mod advice;
mod cargo;
mod class_archive;
mod class_file;
mod compiler;
mod doctor;
mod flags;
mod gather;
mod go;
mod grader;
mod header;
mod inputs;
mod job;
mod macos;
mod origins;
mod output;
mod outputs;
mod plan;
mod policy;
mod pragmas;
mod precompile;
mod program;
mod stack;
mod stage;
mod toolchain;
mod tools;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub use self::advice::missing_crate;
pub use self::doctor::availability;
pub use self::gather::{Gathered, GatheredFile, gather};
pub use self::inputs::{Counts, Inputs};
use self::job::BuildJob;
use self::policy::Withheld;
pub use self::precompile::Precompilation;
pub use self::program::{OwnSource, Program, shows_any};
use self::stage::Staging;
use crate::base::diagnostic::Fault;
use crate::base::folder::RealPath;
use crate::base::sync::lock;
use crate::cache::{Cache, Key};
use crate::exec::Runner;
use crate::model::{BuildResult, Problem, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavor {
    Optimised,
    /// With debug assertions, sanitizers and line numbers, where the language has them.
    Checked,
    /// As `Checked`, but with every variable kept for a debugger to show.
    Unoptimised,
}

#[derive(Clone, Debug)]
pub struct Build {
    pub language: String,
    pub result: BuildResult,
    pub outcome: Outcome,
}

impl Build {
    fn refused(language: String, log: String) -> Self {
        let result = BuildResult { log, ..BuildResult::default() };
        Self { language, result, outcome: Outcome::CompileError }
    }
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Ready(Arc<Program>),
    /// The source is at fault; the log says why.
    CompileError,
    /// The toolchain is not installed. The text names it, and how to get it.
    NoToolchain(String),
}

/// Builds the programs of a call. All its threads share one.
pub struct Builder {
    cache: Arc<Cache>,
    /// A lock is held while its key is being built, so that a second thread waits and then finds the build.
    turns: Mutex<HashMap<Key, Arc<Mutex<()>>>>,
    demand: Mutex<precompile::Demand>,
    /// Why a language's commands cannot be run. Finding that out may take long, so it is done once.
    missing: Mutex<HashMap<Key, String>>,
}

impl Builder {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, turns: Mutex::default(), demand: Mutex::default(), missing: Mutex::default() }
    }

    /// Builds `source`, or finds it in the cache. `compiling` is called first if it is not there.
    pub fn build(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        source: &Source,
        flavor: Flavor,
        compiling: &dyn Fn(),
    ) -> Result<Build, Fault> {
        let real = source.path.real_path().map_err(|error| Fault::file("read", &source.path, &error))?;
        if !real.is_file() && !real.is_dir() {
            let file = problem.show(&source.path);
            return Err(Fault::problem(format!("{file} is not a regular file. Save the source to one.")));
        }
        if let Some(log) = plan::excess_code(problem, source) {
            return Ok(Build::refused(problem.language_name(&source.path), log));
        }
        let sandbox = &*runner.sandbox.clone();
        let mut stage = Staging::new(Some(sandbox), &self.cache, problem, source);
        let plan = match stage.policy.refuses_source(&real) {
            Some(reason) => {
                stage.withhold(&source.path, reason);
                None
            }
            None => plan::plan(&mut stage)?,
        };
        let Some(mut plan) = plan else {
            let log = stage.withheld.iter().map(Withheld::explain).collect::<Vec<_>>().join("\n");
            return Ok(Build::refused(problem.language_name(&source.path), log));
        };
        if source.prefers_pypy && plan::suits_pypy(&plan, &stage) {
            let for_pypy = Source { language: Some("pypy".into()), prefers_pypy: false, ..source.clone() };
            let build = self.build(runner, problem, &for_pypy, flavor, compiling)?;
            if matches!(build.outcome, Outcome::Ready(_)) {
                return Ok(build);
            }
        }
        let language = plan.language.name.clone();
        plan.refusal = plan.refusal.take().or_else(|| plan::undeclared_encoding(&plan, &stage));
        if plan.refusal.is_none() {
            cargo::adopt(&mut stage, &mut plan, flavor)?;
        }
        if let Some(log) = plan.refusal {
            return Ok(Build::refused(language, log));
        }
        let remark = std::mem::take(&mut plan.remark);
        let job = match BuildJob::new(self, sandbox, stage, plan, flavor) {
            Ok(job) => job,
            Err(missing) => {
                return Ok(Build {
                    language,
                    result: BuildResult::default(),
                    outcome: Outcome::NoToolchain(missing),
                });
            }
        };

        let turn = self.turn(job.key);
        let _building = turn.lock();
        if let Some((log, program)) = job.cached() {
            let result = BuildResult { cached: true, ms: 0, log: remark + &log };
            return Ok(Build { language, result, outcome: Outcome::Ready(program) });
        }
        compiling();
        let started = Instant::now();
        let (log, outcome) = job.run(runner)?;
        let result =
            BuildResult { cached: false, ms: started.elapsed().as_millis() as u64, log: remark + &log };
        Ok(Build { language, result, outcome })
    }

    fn turn(&self, key: Key) -> Arc<Mutex<()>> {
        lock(&self.turns).entry(key).or_default().clone()
    }
}
