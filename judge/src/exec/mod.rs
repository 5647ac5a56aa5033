//! Runs processes under limits and in isolation. It has never heard of a verdict.
//!
//! A [`Runner`] lends out a [`Worker`] for each program, which runs a [`Command`] and gives [`Facts`].
//! [`run_group`] runs several at once, joined by pipes, and [`run_star`] joins one to each of the others.
//! A [`Server`] is one run that answers many requests.
//!
//! All that depends on the system is in the module `system`, which is `unix` or `windows`. Both offer the
//! same names.

mod command;
mod describe;
mod group;
mod input;
mod log;
mod runner;
mod server;
mod star;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use command::*;
pub use describe::{describe_end, describe_refusal};
pub use group::{Member, Pipe, Rest, Tap, run_group};
pub use runner::{Isolation, Runner};
pub use server::Server;
pub use star::{Hub, run_star};
pub use system::{
    Cancel, Input, SYSTEM, Sandbox, Worker, WorkingFolder, become_debugger, is_background, serve_if_worker,
    stack_ceiling, start_background,
};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

/// How long a call gets to tidy up after a signal.
const TIME_TO_TIDY: std::time::Duration = std::time::Duration::from_secs(3);
/// What a file or a folder counts for at least, so that a limit in bytes also bounds their number.
const ENTRY_BYTES: u64 = 16 << 10;
/// The processes and threads that a run may have. A JVM needs about 32.
const MOST_TASKS: usize = 256;
