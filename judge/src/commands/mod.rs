//! One module for each use of the judge. They return data, and leave the printing to `report`.

pub mod add;
pub mod bundle;
pub mod call;
pub mod changed;
pub mod doctor;
pub mod exec;
pub mod export;
pub mod generate;
pub mod grade;
pub mod harden;
pub mod list;
pub mod listen;
pub mod new_case;
pub mod plan;
mod probe;
pub mod run;
pub mod scaffold;
mod search;
pub mod shard;
mod shrink;
pub mod spec;
pub mod stress;
pub mod verify;
pub mod watch;

use std::path::Path;

use crate::base::diagnostic::Fault;
use crate::base::folder::is_same;
use crate::cache::Cache;
use crate::discover::{self, Request};
use crate::format::Stage;
use crate::model::Problem;

/// The one problem at `path`, which may still lack cases and solutions.
pub fn load_draft(path: &Path, cache: &Cache) -> Result<Problem, Fault> {
    load_one(&Request { paths: vec![path.to_owned()], stage: Stage::Outline, ..Request::default() }, cache)
}

/// The problem of a request that has one path, for the commands that work on a single problem.
fn load_one(request: &Request, cache: &Cache) -> Result<Problem, Fault> {
    let (path, mut found) = (&request.paths[0], discover::load(request, cache));
    let first = found.swap_remove(0);
    let first_path = discover::path_of(&first);
    if path.is_dir() && !is_same(first_path, path) {
        let message = format!("{} holds other problems, such as {}.", path.display(), first_path.display());
        return Err(Fault::problem(message).help("Name the folder of one problem."));
    }
    // In a flat round, several problems share a folder.
    if let Some(other) = found.iter().flatten().find(|other| other.path == first_path) {
        let example = other
            .solutions
            .first()
            .map(|solution| format!(", such as {}", other.show(&solution.source.path)));
        let help = format!("Name the solution of one{}.", example.unwrap_or_default());
        return Err(Fault::problem(format!("{} holds several problems.", path.display())).help(help));
    }
    first.map_err(|broken| broken.fault)
}
