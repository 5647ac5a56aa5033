//! What all the work of one call shares.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use super::pool::Pool;
use crate::base::backend::Backend;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::cache::{Background, Cache};
use crate::compile::Builder;
use crate::exec::{Cancel, Isolation, Sandbox};
use crate::model::{Capability, Problem};

/// What a call may use of the machine.
#[derive(Clone)]
pub struct Machine {
    pub cache: Arc<Cache>,
    pub cancel: Cancel,
    pub isolation: Isolation,
    /// The default is one for each core.
    pub jobs: Option<NonZeroUsize>,
}

pub struct Session {
    pub pool: Pool,
    pub builder: Builder,
    pub cache: Arc<Cache>,
    pub cancel: Cancel,
    pub(super) sandbox: Arc<Sandbox>,
}

impl Session {
    /// No program of the session can read the folder of any of `problems`.
    pub fn new<'a>(
        machine: &Machine,
        problems: impl IntoIterator<Item = &'a Problem>,
    ) -> Result<Self, Fault> {
        Self::hiding(machine, problems.into_iter().map(|problem| problem.root.clone()).collect())
    }

    /// No program of the session can read these files and folders.
    pub fn hiding(machine: &Machine, hidden: Vec<PathBuf>) -> Result<Self, Fault> {
        let Machine { cache, cancel, isolation, jobs } = machine.clone();
        let sandbox = Arc::new(Sandbox::new(isolation, &hidden, cache.root(), cancel.clone())?);
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        Ok(Self {
            pool: Pool::new(sandbox.clone(), jobs, Background::find(&cache)),
            builder: Builder::new(cache.clone()),
            cache,
            cancel,
            sandbox,
        })
    }

    pub fn backend(&self) -> Backend {
        self.sandbox.backend_in_use()
    }

    /// Tries each back end.
    pub fn backends(&self) -> Result<Vec<Capability>, Fault> {
        let mut all = Vec::new();
        for (backend, words) in [
            (Backend::Namespaces, "programs see only their own files and processes"),
            (Backend::Landlock, "programs can use only their own files, but can stat others"),
            (Backend::Off, "limits only"),
        ] {
            let gap = if backend == Backend::Off { None } else { self.sandbox.probe(backend)? };
            let state = gap.map_or_else(|| Ok(words.to_owned()), Err);
            all.push(Capability {
                name: backend.name().to_owned(),
                is_in_use: backend == self.backend(),
                state,
            });
        }
        let missing = |gap: &str| Capability {
            name: "supervisor".to_owned(),
            is_in_use: false,
            state: Err(gap.to_owned()),
        };
        all.extend(self.sandbox.supervisor_gap().map(missing));
        Ok(all)
    }

    /// The guarantees that were wanted and that this machine does not give.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.sandbox.warnings().map(Diagnostic::warning)
    }
}

/// Most CI systems set this variable, and people set it to `false` to undo that.
pub fn is_in_ci() -> bool {
    std::env::var_os("CI").is_some_and(|ci| !["", "0", "false"].iter().any(|no| ci == *no))
}

impl Drop for Session {
    fn drop(&mut self) {
        self.cache.trim();
    }
}
