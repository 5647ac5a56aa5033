//! Turns sources into programs.

use std::ffi::OsString;
use std::sync::Arc;

use crate::cache::{Cache, Key};
use crate::exec::{Access, Command, Runner};
use crate::problem::{Problem, Source};
use crate::results::BuildResult;
use crate::units::Limits;
use crate::verdict::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavor {
    Optimised,
    /// With debug assertions, sanitizers and line numbers, where the language has them.
    Checked,
}

#[derive(Clone, Debug)]
pub struct Build {
    pub language: String,
    pub result: BuildResult,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Ready(Arc<Program>),
    /// The source is at fault; the log says why.
    CompileError,
    /// The toolchain is not installed. The text names it, and how to get it.
    NoToolchain(String),
}

#[derive(Debug)]
pub struct Program {
    /// Changes with anything that could change what the program does.
    pub key: Key,
    /// What it needs to read.
    pub access: Arc<Access>,
}

impl Program {
    /// How to start it under `limits`.
    pub fn command(&self, limits: Limits, args: impl IntoIterator<Item = impl Into<OsString>>) -> Command {
        todo!()
    }

    /// Whether `stderr` shows that its runtime gave up for lack of memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        false
    }

    /// Whether `stderr` shows an uncaught exception or a panic.
    pub fn threw(&self, stderr: &[u8]) -> bool {
        false
    }
}

/// Shared by all threads of a call.
pub struct Builder {
    cache: &'static Cache,
}

impl Builder {
    pub fn new(cache: &'static Cache) -> Self {
        Self { cache }
    }

    /// Builds `source`, or finds it in the cache. `compiling` is called first if it is not there.
    pub fn build(
        &self,
        runner: &mut Runner<'_>,
        problem: &Problem,
        source: &Source,
        flavor: Flavor,
        compiling: &dyn Fn(),
    ) -> Result<Build, Fault> {
        todo!()
    }
}
