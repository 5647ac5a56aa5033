//! Turns paths into problems. Nothing above this layer asks which format a problem came in.

mod expectation;
mod model;
mod scoring;

use std::path::PathBuf;

pub use expectation::*;
pub use model::*;
pub use scoring::*;

use crate::results::Format;
use crate::verdict::Fault;

/// Where the call says to look for solutions.
#[derive(Clone, Debug, Default)]
pub struct SolutionChoice {
    /// `-s`: these, all expected to pass, in place of all that the problem has.
    pub files: Vec<PathBuf>,
    /// `--solutions`: in place of the nearest `solutions/`.
    pub tree: Option<PathBuf>,
}

/// A problem that could not be loaded.
#[derive(Debug)]
pub struct Broken {
    pub name: String,
    pub path: PathBuf,
    pub format: Format,
    pub fault: Fault,
}

/// Every problem under `paths`, in order, each once. Never empty: a path with none is `Broken`.
/// A problem may come back with no cases or no solutions; the command decides whether that is wrong.
pub fn load_all(paths: &[PathBuf], choice: &SolutionChoice) -> Vec<Result<Problem, Broken>> {
    todo!()
}

/// Says where cases were looked for, and how to add one.
pub fn no_cases(problem: &Problem) -> Fault {
    todo!()
}

/// Says where solutions were looked for, and how to add one.
pub fn no_solutions(problem: &Problem, choice: &SolutionChoice) -> Fault {
    todo!()
}
