//! What a solution earns, and what goes wrong when the solution is not to blame.

use std::fmt;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    Skip,
}

impl Verdict {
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

/// How a call ended. Of several, the highest applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Status {
    #[default]
    Success,
    SolutionFailed,
    ProblemFault,
    MachineFault,
}

impl From<Status> for u8 {
    fn from(status: Status) -> u8 {
        status as u8
    }
}

impl TryFrom<u8> for Status {
    type Error = String;

    fn try_from(code: u8) -> Result<Self, String> {
        [Self::Success, Self::SolutionFailed, Self::ProblemFault, Self::MachineFault]
            .get(usize::from(code))
            .copied()
            .ok_or_else(|| format!("{code} is not a status from 0 to 3"))
    }
}

/// Why judging could not go on. A solution's own failure is a [`Verdict`], never a fault.
///
/// A message is one paragraph that names the file, the cause and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The call or the problem is wrong.
    #[error("{0}")]
    Problem(String),
    /// The machine lacks something: a compiler, disk space, isolation.
    #[error("{0}")]
    Machine(String),
    #[error("interrupted")]
    Interrupted,
}

impl Fault {
    pub fn status(&self) -> Status {
        match self {
            Self::Problem(_) => Status::ProblemFault,
            Self::Machine(_) | Self::Interrupted => Status::MachineFault,
        }
    }

    /// Failing to `verb` a file that the user named, or that belongs to a problem.
    pub fn file(verb: &str, path: &Path, error: &io::Error) -> Self {
        if is_exhaustion(error) {
            return Self::machine(&format!("{verb} {}", path.display()), error);
        }
        let way_out = match error.kind() {
            io::ErrorKind::PermissionDenied => "Check its permissions.",
            _ if error.raw_os_error() == Some(libc::ELOOP) => "Remove the symlink loop.",
            _ => "Check the path.",
        };
        Self::Problem(format!("cannot {verb} {}: {}. {way_out}", path.display(), cause(error)))
    }

    /// Failing to do `what`, which the judge needs for its own work.
    pub fn machine(what: &str, error: &io::Error) -> Self {
        let way_out = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                " Free some space, or point JUDGE_CACHE_DIR and TMPDIR at a disk that has it."
            }
            _ if is_exhaustion(error) => " Try fewer jobs with -j.",
            _ => "",
        };
        Self::Machine(format!("cannot {what}: {}.{way_out}", cause(error)))
    }
}

fn is_exhaustion(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(libc::ENOSPC | libc::EDQUOT | libc::ENOMEM | libc::EMFILE | libc::ENFILE | libc::EAGAIN)
    )
}

/// An error's text without the "(os error 2)" that means nothing to a reader.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
