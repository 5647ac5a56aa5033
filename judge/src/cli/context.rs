//! What one call of the judge shares among its commands.

use std::sync::{Arc, OnceLock};

use super::flags::MachineFlags;
use crate::base::diagnostic::Fault;
use crate::cache::Cache;
use crate::engine::Machine;
use crate::exec::Cancel;

pub struct Context {
    pub cancel: Cancel,
    cache: OnceLock<Result<Arc<Cache>, Fault>>,
    signals: OnceLock<Result<(), Fault>>,
}

impl Context {
    pub fn new() -> Result<Self, Fault> {
        Ok(Self { cancel: Cancel::new()?, cache: OnceLock::new(), signals: OnceLock::new() })
    }

    /// The cache is opened on first use, since some commands need none.
    pub fn cache(&self) -> Result<&Arc<Cache>, Fault> {
        self.cache.get_or_init(|| Cache::open().map(Arc::new)).as_ref().map_err(Clone::clone)
    }

    /// Until this is called, a signal ends the judge at once, as it should while a person is typing.
    pub fn follow_signals(&self) -> Result<(), Fault> {
        self.signals.get_or_init(|| self.cancel.follow_signals()).clone()
    }

    pub fn machine(&self, &MachineFlags { jobs, sandbox }: &MachineFlags) -> Result<Machine, Fault> {
        self.follow_signals()?;
        Ok(Machine { cache: self.cache()?.clone(), cancel: self.cancel.clone(), isolation: sandbox, jobs })
    }
}
