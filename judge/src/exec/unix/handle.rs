//! The judge's side of a worker.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec};

use super::view::View;
use super::wire::{Ready, Reply, Run, WorkerRequest, WorkerSetup};
use super::{Cancel, Input, Sandbox, WorkingFolder, ulimit, wire, worker};
use crate::base::backend::Backend;
use crate::base::diagnostic::{Fault, cause};
use crate::base::sync::lock;
use crate::base::units::Limits;
use crate::exec::{Access, Command, Facts, Limit};

const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// Workers that were told to go. Taking namespaces down is slow, so nobody waits for it until the end.
#[derive(Default)]
pub struct ExitingWorkers(Mutex<Vec<Child>>);

impl Drop for ExitingWorkers {
    /// Nothing outlives a call: by now its sandbox and all its workers have been dropped.
    fn drop(&mut self) {
        for process in self.0.get_mut().unwrap_or_else(PoisonError::into_inner) {
            let _ = process.wait();
        }
    }
}

pub struct Worker {
    socket: UnixStream,
    process: Option<Child>,
    leaving: Arc<ExitingWorkers>,
    pub(in crate::exec) access: Arc<Access>,
    pub(super) abandon: Arc<AtomicBool>,
    cancel: Cancel,
    folder: WorkingFolder,
    dirty: bool,
    running: bool,
    /// These two are of the latest run.
    program: std::ffi::OsString,
    limits: Limits,
}

impl Worker {
    /// The inner error says which step of the set-up the system refused.
    pub(super) fn try_start(
        backend: Backend,
        view: View,
        sandbox: &Sandbox,
    ) -> Result<Result<Self, String>, Fault> {
        let cancel = &sandbox.cancel;
        let failed = |error| lost(cancel, "start a worker", &error);
        let (socket, theirs) = UnixStream::pair().map_err(failed)?;
        let mut process = worker::own_program(worker::ARGUMENT)
            .and_then(|mut own| own.env_clear().stdin(OwnedFd::from(theirs)).spawn())
            .map_err(failed)?;
        let setup = WorkerSetup { backend, view, temp: std::env::temp_dir().into() };
        wire::send(&socket, &setup, &cancel.pipes()).map_err(failed)?;
        let (ready, mut attached) = wire::receive::<Ready>(&socket)
            .unwrap_or_else(|_| (Err("the worker was killed".into()), Vec::new()));
        Ok(match (ready, attached.pop()) {
            (Ok((path, kept)), Some(folder)) => Ok(Self {
                socket,
                process: Some(process),
                leaving: sandbox.leaving.clone(),
                access: Arc::default(),
                abandon: Arc::default(),
                cancel: cancel.clone(),
                folder: WorkingFolder::new(folder, path.into(), kept),
                dirty: false,
                running: false,
                program: std::ffi::OsString::new(),
                limits: Limits::SOLUTION,
            }),
            (ready, _) => {
                drop(socket);
                let _ = process.wait();
                cancel.check()?;
                Err(ready.err().unwrap_or_else(|| "too many open files".into()))
            }
        })
    }

    /// Where the program starts. What is put here stays until the worker is released.
    pub fn folder(&mut self) -> &WorkingFolder {
        self.dirty = true;
        &self.folder
    }

    /// The same folder, only to read what a run left in it.
    pub(in crate::exec) fn folder_as_left(&self) -> &WorkingFolder {
        &self.folder
    }

    /// Empties its folder, and says whether it is fit for another run.
    pub(in crate::exec) fn tidy(&mut self) -> bool {
        !self.running && (!std::mem::take(&mut self.dirty) || self.folder.clear().is_ok())
    }

    /// Runs a command to its end. Its stdout joins its stderr in the facts.
    pub fn run(&mut self, command: &Command, stdin: &Input) -> Result<Facts, Fault> {
        self.start(command, &[stdin.rewound()], false)?;
        self.finish()
    }

    /// Runs a command on the judge's own stdout and stderr, and on its stdin unless `stdin` is given.
    /// Nothing stands in between, so the two outputs keep their order, and a terminal is line-buffered.
    pub fn run_attached(&mut self, command: &Command, stdin: Option<&Input>) -> Result<Facts, Fault> {
        let stdin = stdin.map_or(rustix::stdio::stdin(), Input::rewound);
        self.start(command, &[stdin, rustix::stdio::stdout(), rustix::stdio::stderr()], true)?;
        self.finish()
    }

    /// Starts a member of a group. The worker closes the pipes only once the run has ended, so that
    /// another member never ends first by reading this one's end of file.
    pub(in crate::exec) fn start_piped(
        &mut self,
        command: &Command,
        stdin: Option<&PipeReader>,
        stdout: Option<&PipeWriter>,
    ) -> Result<(), Fault> {
        let nothing;
        let stdin = match stdin {
            Some(pipe) => pipe.as_fd(),
            None => {
                nothing = Input::of(b"")?;
                nothing.rewound()
            }
        };
        self.start(command, &Vec::from_iter([stdin].into_iter().chain(stdout.map(AsFd::as_fd))), false)
    }

    /// Starts a member of a group that reads an input and prints to a file.
    pub(in crate::exec) fn start_on_files(
        &mut self,
        command: &Command,
        stdin: &Input,
        stdout: &std::fs::File,
    ) -> Result<(), Fault> {
        self.start(command, &[stdin.rewound(), stdout.as_fd()], false)
    }

    fn start(&mut self, command: &Command, attached: &[BorrowedFd<'_>], streamed: bool) -> Result<(), Fault> {
        self.running = true;
        self.program = command.argv.first().cloned().unwrap_or_default();
        self.limits = Limits { time: command.cpu, memory: command.memory, output: command.output };
        let request = WorkerRequest::Run(Run {
            command: command.clone(),
            streamed,
            has_files: self.dirty || !self.access.write.is_empty(),
        });
        wire::send(&self.socket, &request, attached)
            .map_err(|error| lost(&self.cancel, "reach a worker", &error))
    }

    /// Kills the run, if it has not ended. [`Self::finish`] still gives its facts.
    pub(in crate::exec) fn stop(&self) {
        let _ = wire::send(&self.socket, &WorkerRequest::Stop, &[]);
    }

    /// Runs a command and lets `read` have its stdout as it comes. What `read` leaves is discarded.
    pub fn stream<T>(
        &mut self,
        command: &Command,
        stdin: &Input,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<(T, Facts), Fault> {
        let (reader, writer) = io::pipe().map_err(|error| Fault::system("make a pipe", &error))?;
        self.start(command, &[stdin.rewound(), writer.as_fd()], true)?;
        drop(writer);
        let mut output =
            LimitedStdout { worker: self, pipe: reader, total: 0, limit: command.output, ended: false };
        let value = read(&mut output);
        let drained = if output.ended {
            Ok(0)
        } else {
            io::copy(&mut io::BufReader::with_capacity(1 << 16, &mut output), &mut io::sink())
        };
        let overflowed = output.total > output.limit;
        drained.map_err(|error| {
            self.abandoned().unwrap_or_else(|| lost(&self.cancel, "read a program's output", &error))
        })?;
        let mut facts = self.finish()?;
        if overflowed {
            facts.limit = facts.limit.or(Some(Limit::Stdout));
        }
        Ok((value, facts))
    }

    /// Waits for the run to end.
    pub(in crate::exec) fn finish(&mut self) -> Result<Facts, Fault> {
        wait_for_any(&[self], &[], None)?;
        let (reply, _) =
            wire::receive(&self.socket).map_err(|error| lost(&self.cancel, "hear from a worker", &error))?;
        self.running = false;
        match reply {
            Reply::Ran { facts, left_files } => {
                self.dirty |= left_files;
                self.blame_machine(&facts, left_files).map(|()| facts)
            }
            Reply::NotStarted { errno: libc::ENOEXEC } => Ok(Facts::of_foreign_program()),
            Reply::NotStarted { errno } => {
                let (program, cause) = (self.program.display(), cause(&io::Error::from_raw_os_error(errno)));
                Err(Fault::machine(format!(
                    "cannot start {program}: {cause}. Check that it is a program for this machine, on a disk \
                     that allows running programs, and that its interpreter is installed."
                )))
            }
            Reply::Cancelled => {
                self.dirty = true;
                Err(Fault::Interrupted)
            }
        }
    }

    /// Fails if the machine did not give the run all that its limits promise, and that may have mattered.
    fn blame_machine(&self, facts: &Facts, left_files: bool) -> Result<(), Fault> {
        const NEARLY_NOTHING: u64 = 64 << 10;
        if !facts.succeeded() && matches!(facts.limit, None | Some(Limit::Files)) {
            ulimit::check(self.limits)?;
        }
        if facts.limit.is_some() || facts.succeeded() && !left_files {
            return Ok(());
        }
        // A temporary file is gone by now, so only the program's complaint shows that it filled the disk.
        let complained = memchr::memmem::find(&facts.stderr, b"No space left on device").is_some();
        let needed = if complained { self.limits.output } else { NEARLY_NOTHING };
        if self.folder.free_space().is_some_and(|free| free < needed) {
            let error = io::Error::from_raw_os_error(libc::ENOSPC);
            return Err(Fault::system("let a program write in its working folder", &error));
        }
        Ok(())
    }

    fn abandoned(&self) -> Option<Fault> {
        self.abandon.load(Ordering::Relaxed).then_some(Fault::Interrupted)
    }
}

/// Waits until one of the runs has ended or one of the pipes is readable. It gives the position of the
/// first such, counting the workers and then the pipes, or `None` after the deadline.
pub fn wait_for_any(
    workers: &[&Worker],
    pipes: &[PipeReader],
    deadline: Option<Instant>,
) -> Result<Option<usize>, Fault> {
    let sources = workers.iter().map(|worker| worker.socket.as_fd()).chain(pipes.iter().map(AsFd::as_fd));
    let mut polled: Vec<_> = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN)).collect();
    loop {
        if let Some(fault) = workers.iter().find_map(|worker| worker.abandoned()) {
            return Err(fault);
        }
        if deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Ok(None);
        }
        match rustix::event::poll(&mut polled, Some(&POLL_INTERVAL)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(errno) => return Err(Fault::system("wait for a program", &errno.into())),
        }
        if let Some(ready) = polled.iter().position(|source| !source.revents().is_empty()) {
            return Ok(Some(ready));
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let Some(mut process) = self.process.take() else { return };
        if self.running {
            // Its program may still be writing in a folder that the caller is about to remove.
            let _ = process.wait();
            return;
        }
        let mut leaving = lock(&self.leaving.0);
        leaving.retain_mut(|earlier| matches!(earlier.try_wait(), Ok(None)));
        leaving.push(process);
    }
}

/// A program's stdout, which ends at the output limit.
struct LimitedStdout<'a> {
    worker: &'a Worker,
    pipe: PipeReader,
    total: u64,
    limit: u64,
    ended: bool,
}

impl Read for LimitedStdout<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const PLENTY: u64 = 32 << 10;
        if self.ended || buffer.is_empty() {
            return Ok(0);
        }
        // The worker's answer ends the output too, in case a stray process holds the pipe.
        let ready =
            wait_for_any(&[self.worker], std::slice::from_ref(&self.pipe), None).map_err(io::Error::other)?;
        let is_readable = ready == Some(1) || rustix::io::ioctl_fionread(&self.pipe)? > 0;
        let got = if is_readable { self.pipe.read(buffer)? } else { 0 };
        if self.total < PLENTY && self.total + got as u64 >= PLENTY {
            widen(&self.pipe);
        }
        self.total += got as u64;
        self.ended = got == 0 || self.total > self.limit;
        if self.total > self.limit {
            self.worker.stop();
        }
        Ok(got)
    }
}

/// A pipe to join two programs.
pub fn pipe() -> Result<(PipeReader, PipeWriter), Fault> {
    let (reader, writer) = io::pipe().map_err(|error| Fault::system("make a pipe", &error))?;
    widen(&reader);
    Ok((reader, writer))
}

#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn widen(pipe: &PipeReader) {
    // Refused only when the user's pipes are over quota, and a narrow one works too.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

fn lost(cancel: &Cancel, what: &str, error: &io::Error) -> Fault {
    cancel.check().err().unwrap_or_else(|| match error.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset => {
            Fault::machine(format!(
                "cannot {what}: something killed it. Check the machine's memory, and judge again."
            ))
        }
        _ => Fault::system(what, error),
    })
}
