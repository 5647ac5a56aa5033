//! A competitive-programming judge. `docs/architecture.md` describes the layers.

mod build;
mod cache;
mod check;
mod comparison;
mod exec;
mod files;
mod json;
mod language;
mod problem;
mod report;
mod results;
mod score;
#[cfg(test)]
mod testing;
mod text;
mod units;
mod verdict;

fn main() {
    if std::env::args_os().nth(1).is_some_and(|first| first == exec::worker::ARGUMENT) {
        exec::worker::main();
    }
}
