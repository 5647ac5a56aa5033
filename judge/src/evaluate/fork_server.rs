//! Runs a Python generator or reference in forks of a warm interpreter, since starting one takes longer than
//! most such programs do. A solution never runs this way.
//!
//! Only a quick and clean success counts. After anything else the caller runs the program as usual, so every
//! failure and every limit is that of a fresh interpreter.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::BuiltTool;
use crate::base::sync::lock;
use crate::exec::{Access, Command, Runner, Server};

const SCRIPT: &str = include_str!("fork_server.py");
/// A run that takes longer gains next to nothing, and would be made twice if it then failed.
const LONGEST_RUN: Duration = Duration::from_millis(250);
/// A miss costs about as much as this many hits save. Forking stops once the misses outweigh them.
const HITS_PER_MISS: u64 = 16;
const FREE_MISSES: u64 = 3;

pub struct ForkServer {
    access: Arc<Access>,
    command: Command,
    idle: Mutex<Vec<Server>>,
    hits: AtomicU64,
    misses: AtomicU64,
}

impl ForkServer {
    /// Gives `None` unless the tool is plain CPython. The forks share a sandbox, so strangers' code has none.
    pub fn of(runner: &Runner, tool: &BuiltTool) -> Option<Self> {
        let is_allowed = cfg!(target_os = "linux") && !runner.sandbox.strict;
        let command = tool.program.under_python(SCRIPT, tool.limits).filter(|_| is_allowed)?;
        let (idle, hits, misses) = Default::default();
        Some(Self { access: tool.program.access.clone(), command, idle, hits, misses })
    }

    /// What the tool prints, if it succeeds soon and within `time`.
    pub fn run(&self, runner: &Runner, args: &[String], input: &[u8], time: Duration) -> Option<Vec<u8>> {
        let [hits, misses] = [&self.hits, &self.misses].map(|count| count.load(Ordering::Relaxed));
        if misses >= FREE_MISSES + hits / HITS_PER_MISS {
            return None;
        }
        let printed = self.ask(runner, args, input, time);
        if printed.is_some() { &self.hits } else { &self.misses }.fetch_add(1, Ordering::Relaxed);
        printed
    }

    fn ask(&self, runner: &Runner, args: &[String], input: &[u8], time: Duration) -> Option<Vec<u8>> {
        let idle = lock(&self.idle).pop();
        let mut server = idle.or_else(|| {
            let mut server = Server::start(runner, &self.access, self.command.clone()).ok()?;
            server.receive(None).map(|_ready| server)
        })?;
        let args: String = args.iter().flat_map(|arg| [arg, "\0"]).collect();
        server.send(&[args.as_bytes(), input])?;
        let printed = server.receive(Some(Instant::now() + time.min(LONGEST_RUN)))?;
        lock(&self.idle).push(server);
        Some(printed)
    }
}
