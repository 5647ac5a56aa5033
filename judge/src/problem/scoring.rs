//! How a problem's cases add up to a score.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Scoring {
    #[default]
    PassFail,
    Groups(Vec<Group>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// Indexes into the problem's cases, rising.
    pub cases: Vec<usize>,
    pub points: f64,
    pub aggregation: Aggregation,
    /// Indexes of the groups that must be passed in full for this one to score. No cycles.
    pub requires: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    /// The group's worst case decides its points.
    #[default]
    All,
    /// Each case earns an equal part of the points.
    Sum,
}
