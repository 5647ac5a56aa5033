//! The process that precompiles after a call has ended. It does that one job and exits.

use std::ffi::OsString;
use std::io::{self, Seek};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Machine, Session, is_in_ci};
use crate::base::backend::Backend;
use crate::base::diagnostic::Fault;
use crate::base::files::read_up_to;
use crate::base::folder::CACHE_VARIABLE;
use crate::cache::Cache;
use crate::compile::Precompilation;
use crate::exec::{self, Cancel, Isolation};

/// It works under the isolation of the call that started it.
#[derive(Serialize, Deserialize)]
struct Job {
    is_isolated: bool,
    hidden: Vec<OsString>,
    earned: Vec<Precompilation>,
}

impl Session {
    /// Ends a session whose results are out, and starts making what would speed up the next. The verdicts
    /// stand whether or not that works. A CI job has no next call.
    pub fn close(self) {
        let earned = self.builder.earned();
        if !earned.is_empty() && !is_in_ci() {
            let hidden = self.sandbox.hidden.iter().map(Into::into).collect();
            let is_isolated = self.sandbox.backend != Backend::Off;
            let _ = start(&self.cache, &Job { is_isolated, hidden, earned });
        }
    }
}

/// The job is written to the lock file, which becomes the process's stdin. So the lock is held from before
/// the process starts until it ends, however it does.
fn start(cache: &Cache, job: &Job) -> io::Result<()> {
    let mut file = cache.background_lock()?;
    file.try_lock()?;
    file.set_len(0)?;
    postcard::to_io(job, &mut file).map_err(io::Error::other)?;
    file.rewind()?;
    exec::start_background(file, (CACHE_VARIABLE, cache.root()))
}

/// Does the job that [`Session::close`] handed to this process.
pub fn work_in_background() -> Result<(), Fault> {
    let unread = |error| Fault::system("read the background job", &error);
    let bytes = read_up_to(io::stdin(), u64::MAX).map_err(unread)?;
    let job: Job = postcard::from_bytes(&bytes).map_err(io::Error::other).map_err(unread)?;
    let isolation = if job.is_isolated { Isolation::Strict } else { Isolation::Off };
    let machine = Machine { cache: Cache::open()?.into(), cancel: Cancel::new()?, isolation, jobs: None };
    let session = Session::hiding(&machine, job.hidden.into_iter().map(PathBuf::from).collect())?;
    job.earned.iter().try_for_each(|it| it.make(&session.builder, &mut session.pool.slot()))
}
