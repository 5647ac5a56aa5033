//! A competitive-programming judge. `docs/architecture.md` describes its parts.
//!
//! The library exists for the `judge` binary and its tests, and promises no Rust API.

mod base;
mod cache;
mod cli;
mod commands;
mod compile;
mod discover;
mod engine;
mod evaluate;
mod exec;
mod format;
mod language;
mod model;
mod report;
mod score;
mod spec;

/// Runs the command line of this process.
pub fn main() -> std::process::ExitCode {
    exec::serve_if_worker();
    if exec::is_background() {
        return u8::from(engine::work_in_background().is_err()).into();
    }
    base::sys::obey_escape_codes();
    cli::main()
}
