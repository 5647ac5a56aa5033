//! The rules by which output is held against an expected file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The same tokens in the same order, however they are spaced.
    #[default]
    Tokens,
    /// The same tokens on the same lines, as CMS compares.
    Words,
    /// The same lines, ignoring blanks at their ends.
    Lines,
    /// The same text.
    Exact,
}

/// Whose reading of bytes and numbers applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Dialect {
    /// Encodings and line ends are normalised, and two integers compare exactly.
    #[default]
    Native,
    /// The Kattis default output validator, to the byte: `Mode::Exact` is its
    /// `space_change_sensitive`, and a tolerance applies to integers too.
    Kattis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: Mode,
    pub ignore_case: bool,
    /// With both tolerances set, either suffices.
    pub abs_tolerance: Option<f64>,
    pub rel_tolerance: Option<f64>,
    pub dialect: Dialect,
}

impl Comparison {
    #[inline(always)]
    pub fn has_tolerance(&self) -> bool {
        self.abs_tolerance.is_some() || self.rel_tolerance.is_some()
    }

    /// What `--tolerance` makes of the rules.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { abs_tolerance: Some(tolerance), rel_tolerance: Some(tolerance), ..self }
    }
}

/// Refuses a tolerance that cannot have been meant.
pub fn check_tolerance(tolerance: f64) -> Result<f64, String> {
    if !tolerance.is_finite() || tolerance < 0.0 {
        return Err(format!("a tolerance of {tolerance} makes no sense; write a small one such as 1e-6"));
    }
    if tolerance >= 1.0 {
        let likely = if tolerance > 1.0 { 1.0 / tolerance } else { 1e-6 };
        return Err(format!(
            "a tolerance of {tolerance:e} would accept wrong answers; it must be below 1. Did you mean {likely:.0e}?"
        ));
    }
    Ok(tolerance)
}
