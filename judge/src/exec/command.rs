//! A plain description of a process, and the facts of how it ran.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::units::Limits;

/// The files that a program may touch besides the system's and its own working folder.
/// Paths are absolute, and are the same inside the sandbox as outside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// Files and folders to read and execute. A hidden folder inside one of them stays hidden.
    pub read: Vec<PathBuf>,
    /// Folders to write. Only builds have any.
    pub write: Vec<PathBuf>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// The first is an absolute path.
    pub argv: Vec<OsString>,
    /// These are set besides `PATH`, `LANG`, `HOME` and `TMPDIR`. The last two name the working folder.
    pub env: Vec<(OsString, OsString)>,
    /// Where to start, if not in an empty working folder.
    pub cwd: Option<PathBuf>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Resident bytes of all its processes together.
    pub memory: u64,
    /// Bytes of it that the main thread's stack may take.
    pub stack: u64,
    /// The most bytes for stdout, and again for the files that it writes.
    pub output: u64,
    pub stderr: u64,
    /// How many bytes of stderr the facts keep.
    pub log_size: usize,
    /// Sample as often as possible at first, which slows it but measures even an instant crash.
    pub closely: bool,
    /// If it closes stdout and runs on, the reader sees the end. Otherwise that waits until the run is over,
    /// so that a reader that fails on it is sure to end second.
    pub may_hang_up: bool,
    /// If not, the memory of several processes is only held to the limit. Adding it up exactly slows them.
    pub reports_memory: bool,
    /// On Linux, a descendant whose parent ends becomes its child, so that it can tell when none is left.
    pub adopts_orphans: bool,
}

impl Command {
    pub fn new(argv: impl IntoIterator<Item = impl Into<OsString>>, limits: Limits) -> Self {
        Self {
            argv: argv.into_iter().map(Into::into).collect(),
            env: Vec::new(),
            cwd: None,
            cpu: limits.time,
            wall: limits.wall(),
            memory: limits.memory,
            stack: limits.memory,
            output: limits.output,
            stderr: limits.output,
            log_size: 32 << 10,
            closely: false,
            may_hang_up: false,
            reports_memory: true,
            adopts_orphans: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// On Windows it is the code of an exception.
    Signal(i32),
}

impl Default for Exit {
    fn default() -> Self {
        Self::Code(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Stdout,
    Stderr,
    Files,
    Processes,
}

/// Something that the sandbox refused. Runtimes try and recover, so it matters only after a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    Network,
    LocalSocket,
    Processes,
    OtherProcess,
    SharedMemory,
    Metadata,
    SystemCall,
}

/// What a program was blocked on when the wall limit came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Waiting {
    ToRead,
    ToWrite,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub exit: Exit,
    /// The limit that it went over, whether or not it had to be stopped.
    pub limit: Option<Limit>,
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` spent waiting for a core.
    pub queued: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// It died before its memory could be read, so `memory` is only an upper bound.
    pub unmeasured: bool,
    /// Most of the memory was stack.
    pub deep_stack: bool,
    pub waiting: Option<Waiting>,
    pub refusal: Option<Refusal>,
    /// When it ended, on a clock that all workers share.
    pub ended: Duration,
    /// Its start and its end, if it was long.
    pub stderr: Vec<u8>,
    pub stderr_gap: Gap,
}

/// Where the middle of a log was left out. A later line really came this many `lines` further on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Gap {
    pub after_line: u64,
    pub lines: u64,
}

impl Facts {
    /// For a file that the system cannot run, which is that file's own fault. The status is the one that shells give.
    pub(super) fn of_foreign_program() -> Self {
        let stderr = b"it is not a program that this machine can run\n".to_vec();
        Self { exit: Exit::Code(126), stderr, ..Self::default() }
    }

    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.limit.is_none()
    }
}
