//! A competitive-programming judge. `docs/architecture.md` describes the layers.

mod build;
mod cache;
mod check;
mod cli;
mod comparison;
mod evaluate;
mod exec;
mod files;
mod generate;
mod json;
mod language;
mod listen;
mod problem;
mod record;
mod report;
mod results;
mod scaffold;
mod schedule;
mod score;
mod stress;
#[cfg(test)]
mod testing;
mod text;
mod units;
mod verdict;

fn main() -> std::process::ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == exec::worker::ARGUMENT) {
        exec::worker::main();
    }
    cli::main()
}
