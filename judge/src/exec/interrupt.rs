//! Ctrl-C, SIGTERM and Ctrl-Z. Workers live in sessions of their own, so the judge passes these on:
//! every worker watches two pipes, and a byte in one means "cancelled", in the other "paused".

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::verdict::Fault;

static SIGNAL: AtomicI32 = AtomicI32::new(0);
static FLAGS: OnceLock<io::Result<Flags>> = OnceLock::new();

struct Flags {
    cancelled: Flag,
    paused: Flag,
}

/// A boolean that other processes can poll.
struct Flag {
    reader: PipeReader,
    writer: PipeWriter,
    raised: Mutex<bool>,
}

impl Flag {
    fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self { reader, writer, raised: Mutex::new(false) })
    }

    fn set(&self, wanted: impl FnOnce() -> bool) {
        let mut raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = match (*raised, wanted()) {
            (false, true) => (&self.writer).write_all(&[0]),
            (true, false) => (&self.reader).read_exact(&mut [0]),
            _ => return,
        };
        *raised ^= outcome.is_ok();
    }
}

/// From now on a signal makes [`check`] and every run fail, so that the call unwinds and tidies up.
/// Gives the two pipes that a worker watches.
pub fn install() -> Result<[BorrowedFd<'static>; 2], Fault> {
    match FLAGS.get_or_init(listen) {
        Ok(flags) => Ok([flags.cancelled.reader.as_fd(), flags.paused.reader.as_fd()]),
        Err(error) => Err(Fault::machine("watch for Ctrl-C", error)),
    }
}

fn listen() -> io::Result<Flags> {
    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGTSTP].into_iter().chain(hangup))?;
    std::thread::Builder::new().spawn(move || {
        let Ok(flags) = FLAGS.wait() else { return };
        let mut first = None;
        for signal in signals.forever() {
            if signal == SIGTSTP {
                flags.paused.set(|| true);
                let _ = emulate_default_handler(SIGTSTP);
                flags.paused.set(|| false);
            } else if first.get_or_insert_with(std::time::Instant::now).elapsed().as_secs() == 0 {
                // `timeout` and `cargo run` deliver one signal twice; only a later one means "now".
                SIGNAL.store(signal, Ordering::SeqCst);
                flags.cancelled.set(|| true);
            } else {
                signal_hook::low_level::exit(128 + signal);
            }
        }
    })?;
    Ok(Flags { cancelled: Flag::new()?, paused: Flag::new()? })
}

/// As under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The signal that asked the judge to stop.
pub fn signal() -> Option<i32> {
    Some(SIGNAL.load(Ordering::SeqCst)).filter(|&signal| signal != 0)
}

pub fn check() -> Result<(), Fault> {
    let cancelled = |flags: &Flags| *flags.cancelled.raised.lock().unwrap_or_else(PoisonError::into_inner);
    match FLAGS.get() {
        Some(Ok(flags)) if signal().is_some() || cancelled(flags) => Err(Fault::Interrupted),
        _ => Ok(()),
    }
}

/// Cancels all work as a signal would, or lets it start again. A real signal cannot be taken back.
pub fn set_cancelled(cancelled: bool) {
    if let Some(Ok(flags)) = FLAGS.get() {
        flags.cancelled.set(|| cancelled || signal().is_some());
    }
}
