//! The threads of a call, and the runners that they keep warm from one piece of work to the next.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use crate::base::diagnostic::Fault;
use crate::base::sync::lock;
use crate::cache::Background;
use crate::exec::{Runner, Sandbox};

/// Abandoning a run costs its worker, so an idle thread first gives it this long to end by itself.
const GRACE: Duration = Duration::from_millis(50);

/// Hands out jobs and takes back their outcomes. It is finished when it has no job and none is running.
pub trait Queue: Send {
    /// Identifies a job while it runs.
    type Id: Copy + Send;
    type Job;
    type Outcome;

    /// `previous` is the job that the asking thread had last.
    fn take(&mut self, previous: Option<Self::Id>) -> Option<(Self::Id, Self::Job)>;

    fn finish(&mut self, id: Self::Id, outcome: Self::Outcome);

    /// Whether a running job's outcome can still count. If not, the job is interrupted.
    fn wants(&self, id: Self::Id) -> bool;
}

pub struct Pool {
    size: usize,
    sandbox: Arc<Sandbox>,
    idle: Mutex<Vec<Runner>>,
    /// Every job holds this to read. A job that must run alone holds it to write.
    machine: RwLock<()>,
    background: Option<Background>,
}

/// One thread's share of the pool. It is used as that thread's [`Runner`].
pub struct Slot<'a> {
    pool: &'a Pool,
    runner: Option<Runner>,
    share: Option<RwLockReadGuard<'a, ()>>,
}

impl Pool {
    pub fn new(sandbox: Arc<Sandbox>, size: usize, background: Option<Background>) -> Self {
        Self { size, sandbox, idle: Mutex::default(), machine: RwLock::new(()), background }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// A slot for work on the calling thread.
    pub fn slot(&self) -> Slot<'_> {
        let runner = lock(&self.idle).pop().unwrap_or_else(|| Runner::new(self.sandbox.clone()));
        runner.abandon.store(false, Ordering::Relaxed);
        Slot { pool: self, runner: Some(runner), share: None }
    }

    /// Does `work` for every item, and gives the results in order or else the earliest item's fault.
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&mut Slot<'_>, &I) -> Result<T, Fault> + Sync,
    ) -> Result<Vec<T>, Fault> {
        let done = Mutex::new(Vec::with_capacity(items.len()));
        let attempt = |slot: &mut Slot<'_>, index: u64| {
            let value = work(slot, &items[index as usize])?;
            lock(&done).push((index, value));
            Ok(None::<()>)
        };
        self.find_first(items.len() as u64, attempt).map(|(_, outcome)| outcome).transpose()?;
        let mut done = std::mem::take(&mut *lock(&done));
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, value)| value).collect())
    }

    /// The lowest number below `count` for which `attempt` finds something or fails, just as one thread
    /// would have found it.
    pub fn find_first<T: Send>(
        &self,
        count: u64,
        attempt: impl Fn(&mut Slot<'_>, u64) -> Result<Option<T>, Fault> + Sync,
    ) -> Option<(u64, Result<T, Fault>)> {
        let mut search = Search { next: 0, end: count, found: None };
        let most_jobs = usize::try_from(count).unwrap_or(usize::MAX);
        self.drain(&mut search, most_jobs, |slot, number| {
            self.sandbox.cancel.check().and_then(|()| attempt(slot, number)).transpose()
        });
        search.found.map(|found| (search.end, found))
    }

    /// Does the jobs of `queue` on the calling thread and on others, but on no more than `most_jobs`.
    pub fn drain<Q: Queue>(
        &self,
        queue: &mut Q,
        most_jobs: usize,
        work: impl Fn(&mut Slot<'_>, Q::Job) -> Q::Outcome + Sync,
    ) {
        let threads = self.size.min(most_jobs).max(1);
        let state =
            Mutex::new(State { queue, running: vec![None; threads], waiting: 0, has_panicked: false });
        let shared = Shared { state, changed: Condvar::new() };
        std::thread::scope(|scope| {
            let (shared, work) = (&shared, &work);
            for thread in 1..threads {
                // If the system has no more threads, the others do the work.
                let _ = std::thread::Builder::new()
                    .spawn_scoped(scope, move || shared.serve(thread, self.slot(), work));
            }
            shared.serve(0, self.slot(), work);
        });
    }
}

impl Slot<'_> {
    /// Waits for the other jobs to end, and does `work` while no new one starts.
    pub fn alone<T>(&mut self, work: impl FnOnce(&mut Runner) -> T) -> T {
        let pool = self.pool;
        let had_share = self.share.take().is_some();
        let whole_machine = pool.machine.write();
        pool.background
            .iter()
            .for_each(|background| background.wait(|| pool.sandbox.cancel.check().is_err()));
        let value = work(self);
        drop(whole_machine);
        self.share = had_share.then(|| pool.machine.read().unwrap_or_else(PoisonError::into_inner));
        value
    }

    /// Whether other jobs may be running beside this one.
    pub fn is_shared(&self) -> bool {
        self.share.is_some() && self.pool.size > 1 || self.pool.background.is_some()
    }
}

impl Deref for Slot<'_> {
    type Target = Runner;

    fn deref(&self) -> &Runner {
        self.runner.as_ref().expect("a slot keeps its runner until it is dropped")
    }
}

impl DerefMut for Slot<'_> {
    fn deref_mut(&mut self) -> &mut Runner {
        self.runner.as_mut().expect("a slot keeps its runner until it is dropped")
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        lock(&self.pool.idle).extend(self.runner.take());
    }
}

struct Shared<'q, Q: Queue> {
    state: Mutex<State<'q, Q>>,
    changed: Condvar,
}

struct State<'q, Q: Queue> {
    queue: &'q mut Q,
    /// Each thread's job, and the flag that makes the thread give it up.
    running: Vec<Option<(Q::Id, Arc<AtomicBool>)>>,
    waiting: usize,
    has_panicked: bool,
}

impl<Q: Queue> State<'_, Q> {
    fn abandon_unwanted(&self) {
        for (id, abandon) in self.running.iter().flatten() {
            abandon.fetch_or(!self.queue.wants(*id), Ordering::Relaxed);
        }
    }
}

impl<Q: Queue> Shared<'_, Q> {
    fn serve(&self, thread: usize, mut slot: Slot<'_>, work: &impl Fn(&mut Slot<'_>, Q::Job) -> Q::Outcome) {
        let _others = ReleaseOnPanic(self);
        let mut previous = None;
        let mut state = lock(&self.state);
        while !state.has_panicked {
            if let Some((id, job)) = state.queue.take(previous) {
                previous = Some(id);
                state.abandon_unwanted();
                slot.abandon.store(false, Ordering::Relaxed);
                state.running[thread] = Some((id, slot.abandon.clone()));
                drop(state);

                slot.share = Some(slot.pool.machine.read().unwrap_or_else(PoisonError::into_inner));
                let outcome = work(&mut slot, job);
                slot.share = None;

                state = lock(&self.state);
                state.running[thread] = None;
                state.queue.finish(id, outcome);
                if state.waiting > 0 {
                    self.changed.notify_all();
                }
            } else if state.running.iter().all(Option::is_none) {
                break;
            } else {
                state.waiting += 1;
                let wait;
                (state, wait) =
                    self.changed.wait_timeout(state, GRACE).unwrap_or_else(PoisonError::into_inner);
                state.waiting -= 1;
                if wait.timed_out() {
                    state.abandon_unwanted();
                }
            }
        }
    }
}

/// Keeps a bug in one thread from leaving the others waiting for ever.
struct ReleaseOnPanic<'s, 'q, Q: Queue>(&'s Shared<'q, Q>);

impl<Q: Queue> Drop for ReleaseOnPanic<'_, '_, Q> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.state).has_panicked = true;
        }
    }
}

/// Hands out rising numbers until one of them finds something.
struct Search<T> {
    next: u64,
    /// The lowest number that found something, or else the count.
    end: u64,
    found: Option<T>,
}

impl<T: Send> Queue for Search<T> {
    type Id = u64;
    type Job = u64;
    type Outcome = Option<T>;

    fn take(&mut self, _: Option<u64>) -> Option<(u64, u64)> {
        let number = Some(self.next).filter(|&number| self.wants(number))?;
        self.next += 1;
        Some((number, number))
    }

    fn finish(&mut self, number: u64, found: Option<T>) {
        if found.is_some() && self.wants(number) {
            (self.end, self.found) = (number, found);
        }
    }

    fn wants(&self, number: u64) -> bool {
        number < self.end
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;
    use crate::exec::{Cancel, Isolation};

    fn pool(size: usize) -> Pool {
        let sandbox = Sandbox::new(Isolation::Off, &[], &std::env::temp_dir(), Cancel::new().unwrap());
        Pool::new(Arc::new(sandbox.unwrap()), size, None)
    }

    /// Makes later numbers overtake earlier ones.
    fn dawdle(number: u64) {
        std::thread::sleep(Duration::from_micros(number * 7919 % 13 * 40));
    }

    #[test]
    fn results_and_faults_are_those_of_one_thread() {
        let numbers: Vec<u64> = (0..40).collect();
        for pool in [1, 2, 7].map(pool) {
            let below = |end: u64| {
                pool.map(&numbers, |_, &number| {
                    dawdle(number);
                    if number < end { Ok(number) } else { Err(Fault::problem(number.to_string())) }
                })
            };
            assert_eq!(below(40), Ok(numbers.clone()));
            assert_eq!(below(9), Err(Fault::problem("9")));
            let first = pool.find_first(u64::MAX, |_, number| {
                dawdle(number);
                Ok((number > 20).then_some(number * 2))
            });
            assert_eq!(first, Some((21, Ok(42))));
        }
    }

    #[test]
    fn a_job_after_the_finding_is_abandoned() {
        let has_begun = std::sync::Barrier::new(2);
        let was_abandoned = AtomicBool::new(false);
        let first = pool(2).find_first(2, |slot, number| {
            has_begun.wait();
            for _ in 0..number * 5000 {
                if !was_abandoned.fetch_or(slot.abandon.load(Ordering::Relaxed), Ordering::Relaxed) {
                    std::thread::sleep(Duration::from_millis(2));
                }
            }
            Ok(Some(number))
        });
        assert_eq!((first, was_abandoned.into_inner()), (Some((0, Ok(0))), true));
    }

    #[test]
    fn nothing_runs_beside_a_job_that_is_alone() {
        let busy = AtomicUsize::new(0);
        let company = pool(4).map(&Vec::from_iter(0..40), |slot, &number| {
            let work = || {
                let others = busy.fetch_add(1, Ordering::SeqCst);
                dawdle(number);
                others.max(busy.fetch_sub(1, Ordering::SeqCst) - 1)
            };
            work();
            Ok(if number % 3 == 0 { slot.alone(|_| work()) } else { 0 })
        });
        assert_eq!(company, Ok(vec![0; 40]));
    }
}
