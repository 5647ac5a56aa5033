//! What a solution earns on a case.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// One of the problem's own programs or files failed.
    Je,
    /// The solution ran, but nothing says what it should have printed.
    Unchecked,
    #[default]
    Skip,
}

/// What the Kattis format calls verdicts. There, going over the memory or output limit is a crash.
pub const KATTIS_CODES: [(&str, &[Verdict]); 4] = [
    ("AC", &[Verdict::Ac]),
    ("WA", &[Verdict::Wa]),
    ("TLE", &[Verdict::Tle]),
    ("RTE", &[Verdict::Re, Verdict::Mle, Verdict::Ole]),
];

impl Verdict {
    pub fn kattis_code(self) -> &'static str {
        KATTIS_CODES.iter().find(|(_, all)| all.contains(&self)).map_or(self.code(), |(code, _)| code)
    }
    pub fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Je => "JE",
            Self::Unchecked => "UNCHECKED",
            Self::Skip => "SKIP",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Re => "runtime error",
            Self::Ce => "compile error",
            Self::Je => "judge error",
            Self::Unchecked => "unchecked",
            Self::Skip => "skipped",
        }
    }

    /// Whether the solution is to blame.
    pub fn is_rejection(self) -> bool {
        matches!(self, Self::Wa | Self::Tle | Self::Mle | Self::Ole | Self::Re | Self::Ce)
    }

    /// Whether the problem is to blame, because it could not say if the solution is right.
    pub fn is_problem_fault(self) -> bool {
        matches!(self, Self::Je | Self::Unchecked)
    }

    /// Whether the case was judged and did not pass, whoever is to blame.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
