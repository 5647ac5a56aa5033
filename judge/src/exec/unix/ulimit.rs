//! The resource limits that the judge inherited. They belong to the machine, so they must not decide a verdict.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::base::diagnostic::Fault;
use crate::base::units::{Limits, MIB, show_size};

/// Each has the flag that `ulimit` knows it by.
const INHERITED: [(Resource, char); 6] = [
    (Resource::As, 'v'),
    (Resource::Data, 'd'),
    (Resource::Fsize, 'f'),
    (Resource::Cpu, 't'),
    (Resource::Nproc, 'u'),
    (Resource::Nofile, 'n'),
];
const FEWEST_PROCESSES: u64 = crate::exec::MOST_TASKS as u64;
const FEWEST_OPEN_FILES: u64 = 64;
const LIFT: &str = "Judge from a shell that does not set that limit.";

/// Raises each soft limit as far as it goes, and fails if that leaves the judge itself too little.
pub fn raise() -> Result<(), Fault> {
    for (resource, _) in INHERITED {
        let maximum = getrlimit(resource).maximum;
        // macOS refuses an unlimited number of files, and its default is enough.
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    check(Limits { time: std::time::Duration::ZERO, memory: 0, output: 16 * MIB })
}

/// Fails if an inherited limit would stop a program that keeps within `limits`.
pub fn check(limits: Limits) -> Result<(), Fault> {
    for (resource, flag) in INHERITED {
        let (needed, show): (u64, fn(u64) -> String) = match resource {
            Resource::Fsize => (limits.output, show_size),
            Resource::Cpu => (limits.time.as_millis().div_ceil(1000) as u64, |time| format!("{time} s")),
            Resource::Nproc => (FEWEST_PROCESSES, |count| count.to_string()),
            Resource::Nofile => (FEWEST_OPEN_FILES, |count| count.to_string()),
            _ => (limits.memory, show_size),
        };
        if let Some(ceiling) = getrlimit(resource).maximum.filter(|&ceiling| ceiling < needed) {
            let (ceiling, needed) = (show(ceiling), show(needed));
            let message =
                format!("`ulimit -{flag}` allows only {ceiling} here, and a program may need {needed}.");
            return Err(Fault::machine(message).help(LIFT));
        }
    }
    Ok(())
}

/// Runtimes reserve far more address space than they use, so no finite limit on it is safe.
pub fn warning() -> Option<String> {
    INHERITED[..2].iter().find_map(|&(resource, flag)| {
        let ceiling = show_size(getrlimit(resource).maximum?);
        Some(format!(
            "`ulimit -{flag}` lets a program reserve only {ceiling} here, so one may crash within its memory \
             limit. {LIFT}"
        ))
    })
}

/// The hard limit on the stack, if there is one.
pub fn stack_ceiling() -> Option<u64> {
    getrlimit(Resource::Stack).maximum
}

pub fn ceilings() -> impl serde::Serialize {
    (INHERITED.map(|(resource, _)| getrlimit(resource).maximum), stack_ceiling())
}
