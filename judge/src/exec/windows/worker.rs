//! A working folder, and the run in it.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Instant;

use windows_sys::Win32::Foundation::{ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH};
use windows_sys::Win32::System::SystemServices::MAXIMUM_WAIT_OBJECTS;
use windows_sys::Win32::System::Threading::WaitForMultipleObjects;

use super::folder::bytes_in;
use super::job::Job;
use super::line_ends::WithoutCrlf;
use super::pipes::{pipe, unread};
use super::watch::{self, Shared, Watch};
use super::{Cancel, Input, WorkingFolder, spawn, usage};
use crate::base::diagnostic::{Fault, cause};
use crate::base::sys;
use crate::exec::{Access, Command, Facts, Limit};

pub struct Worker {
    pub(in crate::exec) access: Arc<Access>,
    abandon: Arc<AtomicBool>,
    cancel: Cancel,
    folder: WorkingFolder,
    shared: Arc<Shared>,
    watching: Option<JoinHandle<Result<Facts, Fault>>>,
}

enum Output {
    /// Stdout joins stderr in the facts.
    Logged,
    To(OwnedHandle),
    /// Both go where the judge's own do.
    Attached,
}

impl Worker {
    pub(super) fn new(access: Arc<Access>, abandon: Arc<AtomicBool>, cancel: Cancel) -> Result<Self, Fault> {
        let folder = WorkingFolder::new().map_err(|error| Fault::system("make a working folder", &error))?;
        Ok(Self { access, abandon, cancel, folder, shared: Arc::default(), watching: None })
    }

    /// Where the program starts. What is put here stays until the worker is released.
    pub fn folder(&mut self) -> &WorkingFolder {
        &self.folder
    }

    pub(in crate::exec) fn folder_as_left(&self) -> &WorkingFolder {
        &self.folder
    }

    /// Empties its folder, and says whether it is fit for another run.
    pub(in crate::exec) fn tidy(&mut self) -> bool {
        self.watching.is_none() && self.folder.clear().is_ok()
    }

    /// Runs a command to its end. Its stdout joins its stderr in the facts.
    pub fn run(&mut self, command: &Command, stdin: &Input) -> Result<Facts, Fault> {
        self.start(command, handed(stdin.reopen())?, Output::Logged)?;
        self.finish()
    }

    /// Runs a command on the judge's own stdout and stderr, and on its stdin unless `stdin` is given.
    pub fn run_attached(&mut self, command: &Command, stdin: Option<&Input>) -> Result<Facts, Fault> {
        let stdin = stdin.map_or(Ok(Stdio::inherit()), |input| handed(input.reopen()))?;
        self.start(command, stdin, Output::Attached)?;
        self.finish()
    }

    /// Starts a member of a group.
    pub(in crate::exec) fn start_piped(
        &mut self,
        command: &Command,
        stdin: Option<&PipeReader>,
        stdout: Option<&PipeWriter>,
    ) -> Result<(), Fault> {
        let stdin = stdin.map_or(Ok(Stdio::null()), |pipe| handed(pipe.try_clone()))?;
        let stdout = stdout.map(|pipe| handed(pipe.try_clone())).transpose()?;
        self.start(command, stdin, stdout.map_or(Output::Logged, Output::To))
    }

    /// Starts a member of a group that reads an input and prints to a file.
    pub(in crate::exec) fn start_on_files(
        &mut self,
        command: &Command,
        stdin: &Input,
        stdout: &File,
    ) -> Result<(), Fault> {
        self.start(command, handed(stdin.reopen())?, Output::To(handed(stdout.try_clone())?))
    }

    fn start(&mut self, command: &Command, stdin: Stdio, output: Output) -> Result<(), Fault> {
        self.shared = Arc::default();
        let (log, logged) = pipe()?;
        let (stdout, stderr, held) = match output {
            Output::Attached => (Stdio::inherit(), Stdio::inherit(), None),
            Output::Logged => (handed(logged.try_clone())?, logged.into(), None),
            Output::To(end) if command.may_hang_up => {
                (watch::closable(end.into(), self.shared.clone())?.into(), logged.into(), None)
            }
            Output::To(end) => (handed(end.try_clone())?, logged.into(), Some(end)),
        };
        let folders = [std::slice::from_ref(&self.folder.path), &self.access.write].concat();
        let stored_before = bytes_in(&folders);
        let mut job = Job::new(usage::most_committed(command))
            .map_err(|error| Fault::system("set limits for a program", &error))?;
        let process = match spawn::start(&mut job, command, &self.folder.path, [stdin, stdout, stderr]) {
            Ok(process) => process,
            Err(error)
                if sys::is_one_of(&error, &[ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH]) =>
            {
                self.watching = Some(watch::spawn(|| Ok(Facts::of_foreign_program()))?);
                return Ok(());
            }
            Err(error) => {
                let (program, cause) = (command.argv[0].display(), cause(&error));
                return Err(Fault::machine(format!("cannot start {program}: {cause}.")).help(
                    "Check that it is a program for this machine, and that no virus scanner blocks it.",
                ));
            }
        };
        let started = Instant::now();
        let watch = Watch {
            job,
            process,
            command: command.clone(),
            shared: self.shared.clone(),
            cancel: self.cancel.clone(),
            abandon: self.abandon.clone(),
            folders,
            stored_before,
            _stdout: held,
        };
        self.watching = Some(watch::spawn(move || watch.run(log, started))?);
        Ok(())
    }

    /// Kills the run, if it has not ended. [`Self::finish`] still gives its facts.
    pub(in crate::exec) fn stop(&self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }

    /// Runs a command and lets `read` have its stdout as it comes. What `read` leaves is discarded.
    pub fn stream<T>(
        &mut self,
        command: &Command,
        stdin: &Input,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<(T, Facts), Fault> {
        let (pipe, writer) = pipe()?;
        self.start(command, handed(stdin.reopen())?, Output::To(writer.into()))?;
        let stdout = WithoutCrlf::new(Stdout { pipe, shared: self.shared.clone() });
        let mut output = stdout.take(command.output.saturating_add(1));
        let value = read(&mut output);
        io::copy(&mut output, &mut io::sink())
            .map_err(|error| Fault::system("read a program's output", &error))?;
        let overflowed = output.limit() == 0;
        if overflowed {
            self.stop();
        }
        let facts = self.finish()?;
        Ok((value, Facts { limit: facts.limit.or(overflowed.then_some(Limit::Stdout)), ..facts }))
    }

    /// Waits for the run to end.
    pub(in crate::exec) fn finish(&mut self) -> Result<Facts, Fault> {
        let watching = self.watching.take().expect("a run is started before it is finished");
        watching.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Worker {
    /// Its program may still be writing in a folder that is about to be removed.
    fn drop(&mut self) {
        self.stop();
        let _ = self.watching.take().map(JoinHandle::join);
    }
}

/// A handle that is meant for a program.
fn handed<T>(handle: io::Result<impl Into<T>>) -> Result<T, Fault> {
    handle.map(Into::into).map_err(|error| Fault::system("hand a program its input and output", &error))
}

/// A program's stdout, which tells the watch when the judge is not reading it.
struct Stdout {
    pipe: PipeReader,
    shared: Arc<Shared>,
}

impl Read for Stdout {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.shared.is_held_up.store(false, Ordering::Relaxed);
        let got = self.pipe.read(buffer)?;
        // Only a program that is ahead of the judge can fill the pipe.
        self.shared.is_held_up.store(got == buffer.len(), Ordering::Relaxed);
        Ok(got)
    }
}

/// Waits until one of the runs has ended or one of the pipes is readable. It gives the position of the
/// first such, counting the workers and then the pipes, or `None` after the deadline.
pub fn wait_for_any(
    workers: &[&Worker],
    pipes: &[PipeReader],
    deadline: Option<Instant>,
) -> Result<Option<usize>, Fault> {
    const POLL_MS: u32 = 5;
    let threads = || workers.iter().map(|worker| worker.watching.as_ref());
    let handles: Vec<_> = threads().flatten().map(|thread| thread.as_handle().as_raw_handle()).collect();
    while deadline.is_none_or(|deadline| Instant::now() <= deadline) {
        let ended = threads().map(|thread| thread.is_none_or(JoinHandle::is_finished));
        let readable = pipes.iter().map(|pipe| !matches!(unread(pipe), Ok(0)));
        if let Some(ready) = ended.chain(readable).position(|is_ready| is_ready) {
            return Ok(Some(ready));
        }
        let count = MAXIMUM_WAIT_OBJECTS.min(handles.len() as u32);
        // SAFETY: the list holds at least that many handles, and the workers keep them open.
        unsafe { WaitForMultipleObjects(count, handles.as_ptr(), 0, POLL_MS) };
    }
    Ok(None)
}
