//! Starts a program. On Linux the child shares the worker's memory until `exec`, so between the two
//! it only makes system calls on values prepared beforehand.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, c_char};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::WorkerState;
use crate::base::sys::SYSTEM_PATH;
use crate::base::units::MIB;
use crate::exec::Command;

const MOST_OPEN_FILES: u64 = 1024;

struct ChildSetup<'a> {
    worker: &'a WorkerState,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    cwd: CString,
    /// These become descriptors 0, 1, 2 and so on. None has a number that low yet.
    descriptors: Vec<OwnedFd>,
    limits: [(Resource, Rlimit); 5],
    #[cfg(target_os = "linux")]
    adopts_orphans: bool,
}

/// Gives the process id, which is also that of its process group.
pub fn start(
    worker: &WorkerState,
    command: &Command,
    descriptors: &[BorrowedFd<'_>],
    stored: u64,
) -> io::Result<i32> {
    let home = worker.home.as_os_str();
    let mut variables = BTreeMap::from([
        (OsStr::new("PATH"), OsStr::new(SYSTEM_PATH)),
        (OsStr::new("LANG"), OsStr::new("C.UTF-8")),
        (OsStr::new("HOME"), home),
        (OsStr::new("TMPDIR"), home),
    ]);
    variables.extend(command.env.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str())));
    let env = variables
        .iter()
        .map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()));
    let env = env.collect::<Result<Vec<_>, _>>()?;
    let argv =
        command.argv.iter().map(|word| CString::new(word.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    let pointers =
        |strings: &[CString]| strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
    let plan = ChildSetup {
        worker,
        argv: pointers(&argv),
        env: pointers(&env),
        cwd: CString::new(command.cwd.as_deref().unwrap_or(&worker.home).as_os_str().as_bytes())?,
        descriptors: descriptors
            .iter()
            .map(|descriptor| copy_from(descriptors.len(), descriptor))
            .collect::<Result<_, _>>()?,
        limits: limits(command, stored),
        #[cfg(target_os = "linux")]
        adopts_orphans: command.adopts_orphans,
    };
    // A program that was only just written stays busy while a half-started worker holds it open.
    for _ in 0..50 {
        match launch(&plan) {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            outcome => return outcome,
        }
    }
    launch(&plan)
}

/// A copy whose number is `lowest` or more.
fn copy_from(lowest: usize, descriptor: impl AsFd) -> io::Result<OwnedFd> {
    Ok(rustix::io::fcntl_dupfd_cloexec(descriptor, lowest as i32)?)
}

fn limits(command: &Command, stored: u64) -> [(Resource, Rlimit); 5] {
    let limit = |resource, wanted: u64, raisable: bool| {
        let ceiling = getrlimit(resource).maximum;
        let current = Some(wanted.min(ceiling.unwrap_or(u64::MAX)));
        (resource, Rlimit { current, maximum: if raisable { ceiling } else { current } })
    };
    [
        // Above the memory limit, so that endless recursion always ends the same way.
        limit(Resource::Stack, command.stack + 8 * MIB, true),
        // This limit matters only for a program whose worker was killed.
        limit(Resource::Cpu, command.cpu.as_secs() + 3, false),
        limit(Resource::Fsize, command.output.saturating_add(stored).saturating_add(1), false),
        // Unlike 0, a limit of 1 also keeps cores from a `core_pattern` pipe.
        limit(Resource::Core, 1, false),
        limit(Resource::Nofile, MOST_OPEN_FILES, false),
    ]
}

/// Returns only if the program could not be started.
fn become_program(plan: &ChildSetup<'_>) -> io::Result<std::convert::Infallible> {
    let check = |status: i32| if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) };
    #[cfg(target_os = "linux")]
    let guarded = {
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        if plan.adopts_orphans {
            rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        }
        plan.worker.guard.as_ref().map(crate::exec::unix::isolate::Guard::enter).transpose()?.is_some()
    };
    #[cfg(not(target_os = "linux"))]
    let guarded = plan.worker.backend != crate::base::backend::Backend::Off;
    if !guarded {
        rustix::process::setpgid(None, None)?;
    }
    rustix::process::chdir(plan.cwd.as_c_str())?;
    for (resource, limit) in plan.limits {
        setrlimit(resource, limit)?;
    }
    // SAFETY: the descriptors are open and above all targets, and both lists hold live strings and end in null.
    unsafe {
        for (target, source) in (0..).zip(&plan.descriptors) {
            check(libc::dup2(source.as_raw_fd(), target))?;
        }
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.env.as_ptr());
    }
    Err(io::Error::last_os_error())
}

fn errno_of_failing(plan: &ChildSetup<'_>) -> i32 {
    let Err(error) = become_program(plan);
    error.raw_os_error().unwrap_or(libc::EINVAL)
}

fn reaped(child: i32, errno: i32) -> io::Error {
    let child = rustix::process::Pid::from_raw(child);
    let _ =
        rustix::io::retry_on_intr(|| rustix::process::waitpid(child, rustix::process::WaitOptions::empty()));
    io::Error::from_raw_os_error(errno)
}

#[cfg(target_os = "linux")]
fn launch(plan: &ChildSetup<'_>) -> io::Result<i32> {
    use std::ffi::c_void;
    use std::mem::MaybeUninit;
    use std::sync::atomic::{AtomicI32, Ordering};

    extern "C" fn child(shared: *mut c_void) -> i32 {
        // SAFETY: the pointer is to `shared` below, whose owner sleeps until this process execs or exits.
        let (plan, errno) = unsafe { &*shared.cast::<(&ChildSetup<'_>, AtomicI32)>() };
        errno.store(errno_of_failing(plan), Ordering::SeqCst);
        127
    }

    let shared = (plan, AtomicI32::new(0));
    let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
    let pass = plan.worker.guard.as_ref().map_or(0, |guard| guard.pass.0);
    // SAFETY: with CLONE_VFORK this thread is suspended while the child runs on `stack`, which is aligned
    // and far larger than it needs. These flags make the kernel ignore the argument that carries the pass.
    let pid = unsafe {
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        libc::clone(
            child,
            stack.as_mut_ptr_range().end.cast(),
            flags,
            (&raw const shared).cast_mut().cast(),
            pass,
        )
    };
    match shared.1.load(Ordering::SeqCst) {
        _ if pid < 0 => Err(io::Error::last_os_error()),
        0 => Ok(pid),
        errno => Err(reaped(pid, errno)),
    }
}

#[cfg(not(target_os = "linux"))]
fn launch(plan: &ChildSetup<'_>) -> io::Result<i32> {
    use std::io::{Read, Write};

    let (mut reader, writer) = io::pipe()?;
    let mut writer = io::PipeWriter::from(copy_from(plan.descriptors.len(), writer)?);
    // SAFETY: the worker has one thread, so the child may do anything.
    let pid = unsafe { libc::fork() };
    if pid == 0 {
        let _ = writer.write_all(&errno_of_failing(plan).to_ne_bytes());
        signal_hook::low_level::exit(127);
    }
    if pid < 0 {
        return Err(io::Error::last_os_error());
    }
    drop(writer);
    let mut errno = [0; 4];
    if reader.read_exact(&mut errno).is_ok() { Err(reaped(pid, i32::from_ne_bytes(errno))) } else { Ok(pid) }
}
