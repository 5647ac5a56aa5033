//! What a submission is meant to get.

use serde::{Deserialize, Serialize};

use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// Its verdict must be one of these.
    pub verdicts: Vec<Verdict>,
}

impl Expectation {
    pub fn accepted() -> Self {
        Self::one_of(&[Verdict::Ac])
    }

    pub fn one_of(verdicts: &[Verdict]) -> Self {
        Self { verdicts: verdicts.to_vec() }
    }

    /// For a submission in `submissions/<folder>/` of a native problem.
    pub fn of_native_folder(folder: &str) -> Option<Self> {
        let verdict = match folder {
            "accepted" => Verdict::Ac,
            "wrong_answer" => Verdict::Wa,
            "time_limit_exceeded" => Verdict::Tle,
            "run_time_error" => Verdict::Re,
            "memory_limit_exceeded" => Verdict::Mle,
            _ => return None,
        };
        Some(Self::one_of(&[verdict]))
    }

    /// Whether `judge run` takes it.
    pub fn must_pass(&self) -> bool {
        self.verdicts == [Verdict::Ac]
    }
}
