//! The back end for Linux and macOS.
//!
//! A worker is a copy of this binary, small and single-threaded, and isolated once for one program.
//! A run then costs a message, a `vfork` and an `exec`. The worker watches the limits, reaps everything
//! and sends back the facts; the judge reads the output as it streams. When the judge goes away,
//! however it does, the worker's socket closes and it kills its run.

mod background;
mod cancel;
mod debugger;
mod fifo;
mod folder;
mod handle;
mod input;
#[cfg(target_os = "linux")]
mod isolate;
mod sandbox;
mod signals;
mod ulimit;
mod view;
mod wire;
mod worker;

pub use background::{is_background, start_background};
pub use cancel::Cancel;
pub use debugger::become_debugger;
pub use fifo::{Fifo, relay, tend};
pub use folder::WorkingFolder;
pub use handle::{Worker, pipe, wait_for_any};
pub use input::Input;
pub use sandbox::Sandbox;
pub use signals::describe_signal;
pub use ulimit::stack_ceiling;
pub use view::SYSTEM;
pub use worker::serve_if_worker;
