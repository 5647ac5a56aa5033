//! Runs processes under limits and in isolation. It has never heard of a verdict.

mod command;

use std::path::PathBuf;
use std::sync::Arc;

pub use command::*;

use crate::results::Backend;
use crate::verdict::Fault;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Isolation {
    #[default]
    Auto,
    Strict,
    Off,
}

pub struct Sandbox {
    pub backend: Backend,
    pub strict: bool,
    /// Folders that no program may read: every problem of the call. Absolute, with no symlinks.
    pub hidden: Vec<PathBuf>,
}

impl Sandbox {
    pub fn new(isolation: Isolation, problems: &[PathBuf]) -> Result<Self, Fault> {
        Ok(Self { backend: Backend::Off, strict: isolation == Isolation::Strict, hidden: problems.to_vec() })
    }
}

/// One thread's way to run programs.
pub struct Runner<'a> {
    pub sandbox: &'a Sandbox,
}

impl<'a> Runner<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Self {
        Self { sandbox }
    }

    /// Runs a command with no input. Its stdout joins its stderr in the facts.
    pub fn run_logged(&mut self, access: &Arc<Access>, command: &Command) -> Result<Facts, Fault> {
        todo!()
    }
}

/// "exited with status 3", "was killed by SIGSEGV (…)", "went over the memory limit of 2 GiB".
pub fn describe_end(facts: &Facts, command: &Command) -> String {
    format!("{:?} {:?}", facts.exit, facts.limit)
}
