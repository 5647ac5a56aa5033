//! The back end for Windows. It has limits, and no isolation.
//!
//! Each run is a job object, which holds every process that the program starts. A thread of the judge samples
//! the job, ends it and gives the facts. When the judge goes away, however it does, Windows ends its jobs.

mod cancel;
mod exceptions;
mod fifo;
mod folder;
mod input;
mod job;
mod line_ends;
mod pipes;
mod sandbox;
mod spawn;
mod usage;
mod watch;
mod worker;

use std::io;
use std::path::Path;

pub use cancel::Cancel;
pub use exceptions::describe_signal;
pub use fifo::{Fifo, relay, tend};
pub use folder::WorkingFolder;
pub use input::Input;
pub use pipes::pipe;
pub use sandbox::Sandbox;
pub use worker::{Worker, wait_for_any};

use super::Command;
use crate::base::diagnostic::Fault;
use crate::base::shell;

/// No toolchain comes with Windows.
pub const SYSTEM: &[&str] = &[];

/// A worker is no process of its own here.
pub fn serve_if_worker() {}

/// A process cannot inherit a lock here, so nothing is done after a call.
pub fn start_background(_stdin: std::fs::File, _variable: (&str, &Path)) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn is_background() -> bool {
    false
}

/// Each program's file states the size of its stack.
pub fn stack_ceiling() -> Option<u64> {
    None
}

/// Windows cannot put one process in the place of another, so this gives the command to type.
pub fn become_debugger(command: &Command, sources: &Path, _stdin: Option<&Input>) -> Fault {
    let (sources, program) = (shell::path(sources), shell::join(&command.argv));
    Fault::machine("--gdb does not work on Windows.")
        .help(format!("The program is built. Start the debugger yourself: gdb -d {sources} --args {program}"))
}

/// The outcome of a call that gives zero when it fails.
fn check(status: i32) -> io::Result<()> {
    if status == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
