//! The worker process. It forks once: the parent only tidies up after the child, which serves runs.
//! The fork also makes that child PID 1 of a new namespace.

mod spawn;
pub(super) mod tree;
mod watch;

use std::ffi::{CStr, OsString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::process::{Pid, WaitOptions};

#[cfg(target_os = "linux")]
use super::isolate::{self, Guard};
use super::wire::{Ready, WorkerRequest, WorkerSetup};
use super::{WorkingFolder, wire};
use crate::base::backend::Backend;
use crate::base::diagnostic::cause;

/// The first argument of a worker.
pub const ARGUMENT: &str = "__worker";

/// What lasts from one run to the next.
struct WorkerState {
    socket: UnixStream,
    cancelled: OwnedFd,
    paused: OwnedFd,
    /// Gets a byte for each SIGCHLD.
    exits: UnixStream,
    home: PathBuf,
    /// The working folder first, then those that a build writes.
    folders: Vec<WorkingFolder>,
    backend: Backend,
    #[cfg(target_os = "linux")]
    guard: Option<Guard>,
}

/// Never returns if this process was started as a worker.
pub fn serve_if_worker() {
    if was_started_as(ARGUMENT) {
        main();
    }
}

/// The command for a silent copy of this binary, which signals from the terminal do not reach.
pub(super) fn own_program(argument: &str) -> io::Result<Command> {
    // This name holds even after the binary has been replaced.
    let own = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(own);
    command.arg0("judge").arg(argument).process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

/// Whether [`own_program`] started this process with `argument`. If so, it sheds what it inherited.
pub(super) fn was_started_as(argument: &str) -> bool {
    std::env::args_os().nth(1).filter(|first| first == argument).inspect(|_| shed_inheritance()).is_some()
}

fn main() -> ! {
    let served = rustix::stdio::stdin().try_clone_to_owned().map(UnixStream::from).and_then(|socket| {
        let outcome = set_up_and_serve(&socket);
        if let Err(error) = &outcome {
            wire::send(&socket, &Ready::Err(cause(error)), &[])?;
        }
        outcome
    });
    let status = i32::from(served.is_err());
    // Not `exit_group`, which the filter would hold for this very process to answer.
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes no pointers, and ends the only thread.
    unsafe {
        libc::syscall(libc::SYS_exit, status)
    };
    signal_hook::low_level::exit(status)
}

/// Descriptors and ignored signals that the judge's own caller left open must not reach a program.
fn shed_inheritance() {
    let listing = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
    let entries = std::fs::read_dir(listing).into_iter().flatten().flatten();
    let open: Vec<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: this is the start of the process, so no value owns a descriptor above 2 or a handler.
    unsafe {
        for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
            libc::close(descriptor);
        }
        for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}

fn set_up_and_serve(socket: &UnixStream) -> io::Result<()> {
    let (setup, attached) = wire::receive::<WorkerSetup>(socket)?;
    let flags = <[OwnedFd; 2]>::try_from(attached).map_err(|_| io::Error::from_raw_os_error(libc::EMFILE))?;
    let temporary = match setup.backend {
        Backend::Namespaces => None,
        _ => Some(make_working_folder(Path::new(&setup.temp))?),
    };
    #[cfg(target_os = "linux")]
    isolate::before_fork(setup.backend)?;
    // SAFETY: the process has one thread, so the child may do anything.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    if let Some(child) = Pid::from_raw(child) {
        let _ = rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(child), WaitOptions::empty()));
        tree::kill_descendants();
        return temporary.map_or(Ok(()), |folder| {
            WorkingFolder::at(&folder, Vec::new())?.clear().and_then(|()| std::fs::remove_dir(folder))
        });
    }
    let (worker, kept) = WorkerState::new(socket.try_clone()?, flags, &setup, temporary)?;
    wire::send(socket, &Ready::Ok((worker.home.clone().into(), kept)), &[worker.folders[0].as_fd()])?;
    drop(setup);
    while let Ok((request, mut stdio)) = wire::receive(socket) {
        if let WorkerRequest::Run(run) = request {
            let Ok(reply) = watch::run(&worker, &run, &mut stdio) else { break };
            // Stdout closes only after this, so the judge wakes once for both.
            if wire::send(socket, &reply, &[]).is_err() {
                break;
            }
        }
    }
    Ok(())
}

fn make_working_folder(temp: &Path) -> io::Result<PathBuf> {
    let made = tempfile::Builder::new()
        .prefix("judge-")
        .permissions(std::fs::Permissions::from_mode(0o700))
        .tempdir_in(temp)
        .and_then(|folder| folder.keep().canonicalize());
    made.map_err(|error| {
        io::Error::other(format!("{}: {}; set TMPDIR to a folder with room", temp.display(), cause(&error)))
    })
}

impl WorkerState {
    fn new(
        socket: UnixStream,
        [cancelled, paused]: [OwnedFd; 2],
        setup: &WorkerSetup,
        temporary: Option<PathBuf>,
    ) -> io::Result<(Self, Vec<OsString>)> {
        // With no controlling terminal, a program can neither read the keyboard nor type.
        rustix::process::setsid()?;
        let (exits, writer) = UnixStream::pair()?;
        exits.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        let home = temporary.unwrap_or_else(|| "/tmp".into());
        #[cfg(target_os = "linux")]
        let (guard, kept) = isolate::after_fork(setup.backend, &setup.view, &home)?;
        #[cfg(not(target_os = "linux"))]
        let kept = Vec::new();
        let mut folders = vec![WorkingFolder::at(&home, kept.clone())?];
        for path in &setup.view.write {
            folders.push(WorkingFolder::at(Path::new(path), Vec::new())?);
        }
        let worker = Self {
            socket,
            cancelled,
            paused,
            exits,
            home,
            folders,
            backend: setup.backend,
            #[cfg(target_os = "linux")]
            guard,
        };
        Ok((worker, kept))
    }

    fn bytes_stored(&self) -> u64 {
        let set_mode = |parent: BorrowedFd<'_>, name: &CStr, mode| {
            #[cfg(target_os = "linux")]
            if let Some(guard) = &self.guard {
                return guard.set_folder_mode(parent, name, mode);
            }
            Ok(rustix::fs::chmodat(parent, name, mode, rustix::fs::AtFlags::empty())?)
        };
        self.folders.iter().map(|folder| folder.usage(&set_mode)).fold(0, u64::saturating_add)
    }

    /// Sends a signal to every process of the run that `leader` began.
    fn signal_all(&self, leader: i32, signal: i32) {
        #[cfg(target_os = "linux")]
        if let Some(guard) = self.guard.as_ref().filter(|_| self.backend != Backend::Off) {
            return guard.signal_all(leader, signal);
        }
        tree::signal_descendants(Some(leader), signal);
    }
}
