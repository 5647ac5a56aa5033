//! Keeps workers from one run to the next, since starting one costs more than a small run.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Access, Command, Facts, Input, Sandbox, Worker, system};
use crate::base::diagnostic::Fault;

/// This is enough for a solution, a reference, a generator, a validator, an interactor and a checker.
const IDLE_WORKERS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Isolation {
    /// The best that works here, with a warning if that is none.
    #[default]
    Auto,
    /// For strangers' code: refuse to run without isolation, and keep solutions apart.
    Strict,
    /// Limits only.
    Off,
}

/// One thread's way to run programs.
pub struct Runner {
    pub sandbox: Arc<Sandbox>,
    /// Set from another thread, it makes the current run fail as interrupted.
    pub abandon: Arc<AtomicBool>,
    idle: Vec<Worker>,
}

impl Runner {
    pub fn new(sandbox: Arc<Sandbox>) -> Self {
        Self { sandbox, abandon: Arc::default(), idle: Vec::new() }
    }

    /// A worker with an empty working folder. Give it back with [`Self::release`], or drop it.
    pub fn lease(&mut self, access: &Arc<Access>) -> Result<Worker, Fault> {
        self.sandbox.cancel.check()?;
        let fits = |worker: &Worker| Arc::ptr_eq(&worker.access, access) || worker.access == *access;
        if let Some(position) = self.idle.iter().rposition(fits) {
            return Ok(self.idle.remove(position));
        }
        self.sandbox.start_worker(access, &self.abandon)
    }

    pub fn release(&mut self, mut worker: Worker) {
        // A build's folder is never used twice.
        if worker.tidy() && worker.access.write.is_empty() {
            if self.idle.len() == IDLE_WORKERS {
                self.idle.remove(0);
            }
            self.idle.push(worker);
        }
    }

    /// Runs a command with no input. Its stdout joins its stderr in the facts.
    pub fn run_logged(&mut self, access: &Arc<Access>, command: &Command) -> Result<Facts, Fault> {
        let mut worker = self.lease(access)?;
        let facts = worker.run(command, &Input::of(b"")?)?;
        self.release(worker);
        Ok(facts)
    }
}

impl Worker {
    /// Runs a command on a short input, and says whether it read any of it. The input is a pipe, since the
    /// position in a file would miss a program that opens `/dev/stdin`.
    pub fn reads_stdin(&mut self, command: &Command) -> Result<bool, Fault> {
        const TEXT: &[u8] = b"1\n";
        let (mut reader, mut writer) = system::pipe()?;
        writer.write_all(TEXT).map_err(|error| Fault::system("use a pipe", &error))?;
        drop(writer);
        self.start_piped(command, Some(&reader), None)?;
        self.finish()?;
        Ok(reader.read_exact(&mut [0; TEXT.len()]).is_err())
    }
}
