//! Watches one run to its end.
//!
//! Limits are sampled every few milliseconds, since resource limits cannot express them: `RLIMIT_CPU`
//! has whole seconds and one process, and `RLIMIT_AS` breaks every runtime that reserves address space.
//! The kernel's final figures then catch what fell between two samples.

use std::collections::HashMap;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::OFlags;

use super::{WorkerState, spawn, tree};
use crate::base::backend::Backend;
use crate::exec::log::Log;
#[cfg(target_os = "linux")]
use crate::exec::unix::isolate::Notice;
use crate::exec::unix::wire::{self, Reply, Run, WorkerRequest};
use crate::exec::{Exit, Facts, Limit, Refusal, Waiting};

const TICK: Duration = Duration::from_millis(5);
const CLOSE_TICK: Duration = Duration::from_micros(10);
const LONGEST_TICK: Duration = Duration::from_millis(50);
/// Files and run queues are dearer to look at, and change less.
const TICKS_PER_SURVEY: u32 = 4;
/// However busy the machine, a run ends after this many times its wall limit.
const MOST_STRETCH: u32 = 20;
/// For builds, whose forks are counted here and not gated one by one.
const MOST_TASKS: u64 = 1024;
/// The kernel counts resident pages per core, and adds them up only now and then.
const COUNTER_DRIFT: u64 = 1 << 20;
/// This covers the few pipes and sockets that any runtime has.
const FREE_BUFFERS: u64 = 4 << 20;

struct Watch<'a> {
    run: &'a Run,
    /// Its stdin and, unless they go to the log, its stdout and its stderr.
    stdio: &'a mut Vec<OwnedFd>,
    had_closed_stdout: bool,
    leader: i32,
    started: Instant,
    last_tick: Instant,
    ticks: u32,
    stored_before: u64,
    /// Time that is not the program's: paused by Ctrl-Z, or held up by the judge's reading.
    paused: Duration,
    held_up: Duration,
    queued: HashMap<i32, Duration>,
    /// The last reading of each process: nobody reports one whose parent ignores SIGCHLD.
    cpu_seen: HashMap<i32, Duration>,
    cpu_reaped: Duration,
    /// The highest that is known to be the program's own.
    memory: u64,
    /// A `ru_maxrss` that may be the worker's, since a program starts with that of its parent.
    memory_at_most: u64,
    last_shared: u64,
    /// What its pipes and sockets could hold at the last survey.
    buffers: u64,
    stack: u64,
    exit: Option<Exit>,
    limit: Option<Limit>,
    waiting: Option<Waiting>,
    refusal: Option<Refusal>,
}

enum End {
    Judged,
    Cancelled,
}

/// An error means that the judge is gone.
pub fn run(worker: &WorkerState, run: &Run, stdio: &mut Vec<OwnedFd>) -> io::Result<Reply> {
    let (stderr, stderr_writer) = io::pipe()?;
    rustix::fs::fcntl_setfl(&stderr, OFlags::NONBLOCK)?;
    let stdin = stdio.first().ok_or(io::ErrorKind::InvalidInput)?.as_fd();
    let [stdout, errors] = [1, 2].map(|number| stdio.get(number).map_or(stderr_writer.as_fd(), AsFd::as_fd));
    let stored_before = if run.has_files { worker.bytes_stored() } else { 0 };
    let started = Instant::now();
    let leader = match spawn::start(worker, &run.command, &[stdin, stdout, errors], stored_before) {
        Ok(leader) => leader,
        Err(error) => {
            return Ok(Reply::NotStarted { errno: error.raw_os_error().unwrap_or(libc::EINVAL) });
        }
    };
    let mut watch = Watch::new(run, stdio, leader, started, stored_before);
    let mut log = Log::new(run.command.log_size);
    let end = watch.until_end(worker, &stderr, &mut log);
    let wall = started.elapsed().saturating_sub(watch.paused);
    let ended = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic);
    watch.kill_and_reap(worker);
    if let End::Cancelled = end? {
        return Ok(Reply::Cancelled);
    }
    while log.total <= run.command.stderr && log.take_from(&stderr) {}
    let stored = worker.bytes_stored();
    let cpu = watch.cpu_reaped.max(watch.cpu_seen.values().sum());
    let exit = watch.exit.unwrap_or(Exit::Signal(libc::SIGKILL));
    let command = &run.command;
    let overruns = [
        (watch.memory > command.memory, Limit::Memory),
        (cpu > command.cpu, Limit::Cpu),
        (log.total > command.stderr, Limit::Stderr),
        (watch.wrote_too_much(stored) || exit == Exit::Signal(libc::SIGXFSZ), Limit::Files),
    ];
    let (stderr, stderr_gap) = log.finish();
    let facts = Facts {
        exit,
        limit: watch.limit.or(overruns.into_iter().find_map(|(over, limit)| over.then_some(limit))),
        cpu,
        wall,
        queued: watch.queued.values().sum(),
        memory: if watch.memory == 0 { watch.memory_at_most } else { watch.memory },
        unmeasured: watch.memory == 0,
        deep_stack: watch.stack > watch.memory / 2,
        waiting: watch.waiting,
        refusal: watch.refusal,
        ended: Duration::try_from(ended).unwrap_or_default(),
        stderr,
        stderr_gap,
    };
    Ok(Reply::Ran { facts, left_files: stored > 0 })
}

impl<'a> Watch<'a> {
    fn new(
        run: &'a Run,
        stdio: &'a mut Vec<OwnedFd>,
        leader: i32,
        started: Instant,
        stored_before: u64,
    ) -> Self {
        Self {
            run,
            stdio,
            had_closed_stdout: false,
            leader,
            started,
            last_tick: started,
            ticks: 0,
            stored_before,
            paused: Duration::ZERO,
            held_up: Duration::ZERO,
            queued: HashMap::new(),
            cpu_seen: HashMap::new(),
            cpu_reaped: Duration::ZERO,
            memory: 0,
            memory_at_most: 0,
            last_shared: 0,
            buffers: 0,
            stack: 0,
            exit: None,
            limit: None,
            waiting: None,
            refusal: None,
        }
    }

    fn until_end(&mut self, worker: &WorkerState, stderr: &io::PipeReader, log: &mut Log) -> io::Result<End> {
        #[cfg_attr(not(target_os = "linux"), allow(unused_mut))]
        let mut sources = vec![
            worker.exits.as_fd(),
            stderr.as_fd(),
            worker.socket.as_fd(),
            worker.cancelled.as_fd(),
            worker.paused.as_fd(),
        ];
        #[cfg(target_os = "linux")]
        let mut supervisor =
            worker.guard.as_ref().and_then(|guard| guard.supervisor(self.leader, self.run.command.memory));
        #[cfg(target_os = "linux")]
        sources.extend(worker.guard.iter().flat_map(|guard| &guard.listener).map(AsFd::as_fd));
        let mut polled: Vec<PollFd<'_>> =
            sources.iter().map(|source| PollFd::new(source, PollFlags::IN)).collect();
        let mut next_tick = self.started + if self.run.command.closely { CLOSE_TICK } else { TICK };
        while self.limit.is_none() {
            poll(&mut polled, next_tick.saturating_duration_since(Instant::now()))?;
            let is_ready =
                |index: usize| polled.get(index).is_some_and(|source| !source.revents().is_empty());
            if is_ready(0) {
                let _ = (&worker.exits).read(&mut [0; 256]);
                self.reap();
                if self.exit.is_some() {
                    break;
                }
            }
            if is_ready(1) && log.take_from(stderr) && log.total > self.run.command.stderr {
                self.limit = Some(Limit::Stderr);
            }
            if is_ready(2) {
                wire::receive::<WorkerRequest>(&worker.socket)?;
                break;
            }
            if is_ready(3) {
                return Ok(End::Cancelled);
            }
            if is_ready(4) {
                self.pause(worker)?;
            }
            #[cfg(target_os = "linux")]
            if let Some(supervisor) = supervisor.as_mut().filter(|_| is_ready(5)) {
                supervisor.answer(&mut |notice| match notice {
                    Notice::Refused(refusal) => self.refusal = Some(refusal),
                    Notice::Exiting(task) => self.memory = self.memory.max(tree::peak_memory(task)),
                });
            }
            let now = Instant::now();
            if now >= next_tick {
                self.limit = self.limit.or(self.sample(worker));
                // Watching many processes must not itself take a core, least of all from a compiler that uses them all.
                let ratio = if self.run.command.reports_memory { 10 } else { 40 };
                let pause = (now.elapsed() * ratio).clamp(TICK, LONGEST_TICK);
                let is_close = self.run.command.closely && self.started.elapsed() < LONGEST_TICK;
                next_tick = Instant::now() + if is_close { CLOSE_TICK } else { pause };
            }
        }
        Ok(End::Judged)
    }

    fn pause(&mut self, worker: &WorkerState) -> io::Result<()> {
        let since = Instant::now();
        worker.signal_all(self.leader, libc::SIGSTOP);
        // With the judge gone the pipe reports its end, which counts as not paused.
        while is_ready_for(worker.paused.as_fd(), PollFlags::IN) {
            let mut judge = [PollFd::new(&worker.socket, PollFlags::IN)];
            poll(&mut judge, LONGEST_TICK)?;
            if !judge[0].revents().is_empty() {
                break;
            }
        }
        worker.signal_all(self.leader, libc::SIGCONT);
        self.paused += since.elapsed();
        self.last_tick = Instant::now();
        Ok(())
    }

    fn sample(&mut self, worker: &WorkerState) -> Option<Limit> {
        let command = &self.run.command;
        let members = tree::members(Some(self.leader));
        let mut readings: Vec<(i32, tree::Reading)> =
            members.iter().filter_map(|&pid| Some((pid, tree::read(pid)?))).collect();
        // Until then the leader's memory is the worker's.
        readings.retain(|(pid, reading)| !(reading.is_fork && *pid == self.leader));
        let mut cpu = self.cpu_reaped;
        for (pid, reading) in &readings {
            cpu += reading.cpu + reading.children_cpu;
            self.cpu_seen.insert(*pid, reading.cpu);
            self.stack = self.stack.max(reading.stack);
            self.memory = self.memory.max(reading.resident).max(reading.peak);
        }
        let together = readings.iter().map(|(_, reading)| reading.resident).sum::<u64>() + self.buffers;
        if together > if command.reports_memory { self.memory } else { command.memory } {
            // Forks share pages, and a sample taken across a fork or an exit can count them twice.
            let shared = readings
                .iter()
                .map(|(pid, reading)| tree::proportional(*pid).unwrap_or(reading.resident))
                .sum::<u64>()
                + self.buffers;
            self.memory = self.memory.max(std::mem::replace(&mut self.last_shared, shared).min(shared));
        } else {
            self.last_shared = 0;
        }
        let since_last = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed();
        if self.run.streamed
            && self.stdio.get(1).is_some_and(|stdout| !is_ready_for(stdout.as_fd(), PollFlags::OUT))
        {
            self.held_up += since_last;
        }
        if self.memory > command.memory {
            return Some(Limit::Memory);
        }
        if cpu.max(self.cpu_seen.values().sum()) > command.cpu {
            self.cpu_reaped_at_least(cpu);
            return Some(Limit::Cpu);
        }
        if worker.backend != Backend::Off
            && readings.iter().map(|(_, reading)| reading.threads).sum::<u64>() > MOST_TASKS
        {
            return Some(Limit::Processes);
        }
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_PER_SURVEY) { self.survey(worker, &members) } else { None }
    }

    /// Keeps a total that the final figures might miss, under an id that no process has.
    fn cpu_reaped_at_least(&mut self, total: Duration) {
        let seen = self.cpu_seen.values().sum();
        self.cpu_seen.insert(0, total.saturating_sub(seen));
    }

    fn survey(&mut self, worker: &WorkerState, members: &[i32]) -> Option<Limit> {
        let held = tree::held(members, &worker.home, worker.backend == Backend::Namespaces);
        self.buffers = held.buffers.saturating_sub(FREE_BUFFERS);
        if self.wrote_too_much(worker.bytes_stored().saturating_add(held.deleted_files)) {
            return Some(Limit::Files);
        }
        if self.run.command.may_hang_up {
            self.pass_on_hang_up(members);
        }
        self.queued.extend(members.iter().flat_map(|&pid| tree::run_queue_times(pid)));
        let elapsed = self.started.elapsed().saturating_sub(self.paused + self.held_up);
        let wall = self.run.command.wall;
        if elapsed.saturating_sub(self.queued.values().sum()) > wall || elapsed > wall * MOST_STRETCH {
            self.waiting = members.iter().find_map(|&pid| tree::waiting(pid));
            return Some(Limit::Wall);
        }
        None
    }

    /// Only at the second sighting, since a program may close its stdout on its way out.
    fn pass_on_hang_up(&mut self, members: &[i32]) {
        let Some(stdout) = self.stdio.get(1) else { return };
        let has_closed = members.iter().all(|&pid| tree::runs_without(pid, stdout.as_fd()));
        if std::mem::replace(&mut self.had_closed_stdout, has_closed) && has_closed {
            self.stdio.truncate(1);
        }
    }

    fn wrote_too_much(&self, stored: u64) -> bool {
        stored.saturating_sub(self.stored_before) > self.run.command.output
    }

    /// Collects every child that has ended, orphans included. Returns whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            self.cpu_reaped += time(usage.ru_utime) + time(usage.ru_stime);
            let peak = peak_of(&usage);
            if peak > self.memory {
                // On macOS, `exec` starts the count afresh.
                let figure = if cfg!(target_os = "macos") || peak > own_peak() + COUNTER_DRIFT {
                    &mut self.memory
                } else {
                    &mut self.memory_at_most
                };
                *figure = peak.max(*figure);
            }
            if pid == self.leader && self.exit.is_none() {
                let signalled = libc::WIFSIGNALED(status);
                self.exit = Some(if signalled {
                    Exit::Signal(libc::WTERMSIG(status))
                } else {
                    Exit::Code(libc::WEXITSTATUS(status))
                });
            }
        }
    }

    fn kill_and_reap(&mut self, worker: &WorkerState) {
        // Only Linux hands orphans to the worker; elsewhere there may be some though it has no child.
        if !cfg!(target_os = "linux") {
            worker.signal_all(self.leader, libc::SIGKILL);
        }
        while self.reap() {
            worker.signal_all(self.leader, libc::SIGKILL);
            let _ = poll(&mut [PollFd::new(&worker.exits, PollFlags::IN)], TICK);
            let _ = (&worker.exits).read(&mut [0; 256]);
        }
    }
}

fn peak_of(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }
}

fn own_peak() -> u64 {
    // SAFETY: all zeros is a valid `rusage`, and the pointer is to a live local.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        peak_of(&usage)
    }
}

fn poll(sources: &mut [PollFd<'_>], timeout: Duration) -> io::Result<()> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| rustix::event::poll(sources, Some(&timeout)))?;
    Ok(())
}

fn is_ready_for(descriptor: BorrowedFd<'_>, wanted: PollFlags) -> bool {
    let mut polled = [PollFd::new(&descriptor, wanted)];
    // macOS cannot poll a device such as /dev/null, which is always ready.
    poll(&mut polled, Duration::ZERO).is_ok() && [wanted, PollFlags::NVAL].contains(&polled[0].revents())
}
