//! Starts a copy of the judge that goes on after the call has ended.

use std::fs::File;
use std::io;
use std::path::Path;

use super::worker;

const ARGUMENT: &str = "__background";

/// The process holds neither the terminal nor the caller's pipes, so nothing waits for it.
pub fn start_background(stdin: File, (name, value): (&str, &Path)) -> io::Result<()> {
    let mut process =
        worker::own_program(ARGUMENT)?.env(name, value).current_dir("/").stdin(stdin).spawn()?;
    // Under `--watch` the judge outlives it, and has to reap it.
    std::thread::Builder::new().spawn(move || process.wait()).map(drop)
}

/// Whether [`start_background`] started this process. If so, it gives way to other work from now on.
/// Ask before anything is opened.
pub fn is_background() -> bool {
    worker::was_started_as(ARGUMENT).then(|| rustix::process::nice(10)).is_some()
}
