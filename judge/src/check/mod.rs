//! Decides whether an output is right.

mod compare;

pub use compare::{CompareError, Difference, compare};
