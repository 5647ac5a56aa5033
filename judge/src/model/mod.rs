//! The types that describe problems and results. Nothing here reads a file or runs a program.

mod case;
mod class;
mod comparison;
mod crash;
mod expectation;
mod harden;
mod list;
mod outcomes;
mod problem;
mod program;
mod results;
mod scoring;
mod task;
mod verdict;

pub use case::*;
pub use class::*;
pub use comparison::*;
pub use crash::*;
pub use expectation::*;
pub use harden::*;
pub use list::*;
pub use outcomes::*;
pub use problem::*;
pub use program::*;
pub use results::*;
pub use scoring::*;
pub use task::*;
pub use verdict::*;
