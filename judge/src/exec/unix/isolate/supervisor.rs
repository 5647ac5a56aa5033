//! The seccomp supervisor. It answers the system calls that the filter cannot decide alone; see seccomp_unotify(2).
//!
//! A call goes ahead only on the strength of its registers. One that names a file is made by the worker
//! itself, on a descriptor that it has checked, since another thread could change the path meanwhile.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::filter::{OF_A_PROCESS, RENAMEAT, SIGNALLING};
use super::{Guard, handle};
use crate::base::backend::Backend;
use crate::exec::unix::worker::tree;
use crate::exec::{MOST_TASKS, Refusal};

const HERE: u64 = libc::AT_FDCWD as u64;

pub struct Supervisor<'a> {
    guard: &'a Guard,
    listener: BorrowedFd<'a>,
    leader: i32,
    /// Never below the true number, which is dear to count.
    tasks: usize,
    /// Pages of a shared mapping stay allocated without being resident anywhere, so their sizes are capped.
    shared_memory_left: u64,
    /// The size of each shared mapping that may still exist.
    shared_mappings: Vec<u64>,
}

/// What the worker should know of a call.
pub enum Notice {
    Refused(Refusal),
    /// This thread is about to end its process, which still has its memory.
    Exiting(i32),
}

enum Response {
    GoAhead,
    Return(i64),
    Fail(i32),
    Refuse(i32, Refusal),
}

struct Syscall {
    id: u64,
    task: u32,
    arguments: [u64; 6],
}

impl<'a> Supervisor<'a> {
    pub fn new(guard: &'a Guard, listener: BorrowedFd<'a>, leader: i32, memory: u64) -> Self {
        let shared_memory_left = memory.saturating_mul(2);
        Self { guard, listener, leader, tasks: 1, shared_memory_left, shared_mappings: Vec::new() }
    }

    /// Answers one waiting call, after giving notice of it if it is worth that.
    pub fn answer(&mut self, notice: &mut dyn FnMut(Notice)) {
        // SAFETY: all zeros is a valid value, and is what the kernel demands.
        let mut asked: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut asked).is_err() {
            return;
        }
        if libc::c_long::from(asked.data.nr) == libc::SYS_exit_group {
            notice(Notice::Exiting(asked.pid as i32));
        }
        let call = Syscall { id: asked.id, task: asked.pid, arguments: asked.data.args };
        let answer = self.decide(asked.data.nr.into(), &call);
        let answer =
            answer.unwrap_or_else(|error| Response::Fail(error.raw_os_error().unwrap_or(libc::EPERM)));
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match answer {
            Response::GoAhead => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Response::Return(value) => response.val = value,
            Response::Fail(errno) | Response::Refuse(errno, _) => response.error = -errno,
        }
        // This fails only if the caller has died.
        let _ = self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
        if let Response::Refuse(_, refusal) = answer {
            notice(Notice::Refused(refusal));
        }
    }

    fn decide(&mut self, number: libc::c_long, call: &Syscall) -> io::Result<Response> {
        let [first, second, third, fourth, fifth, _] = call.arguments;
        Ok(match number {
            libc::SYS_exit_group => Response::GoAhead,
            libc::SYS_rt_sigaction => {
                let _ = self.restart_after_sigchld(call);
                Response::GoAhead
            }
            libc::SYS_clone => self.fork(),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_fork | libc::SYS_vfork => self.fork(),
            libc::SYS_mmap => self.map_shared(second),
            libc::SYS_socket if first as i32 != libc::AF_UNIX => {
                Response::Refuse(libc::EACCES, Refusal::Network)
            }
            libc::SYS_socket if second as i32 & 0xf == libc::SOCK_STREAM => Response::GoAhead,
            // libc tries such a socket for its log, which is not worth telling.
            libc::SYS_socket => Response::Fail(libc::EACCES),
            // Without a network namespace, an abstract name could be reached from outside.
            libc::SYS_bind if self.guard.backend == Backend::Namespaces => Response::GoAhead,
            libc::SYS_bind => Response::Refuse(libc::EACCES, Refusal::LocalSocket),
            libc::SYS_connect => self.connect(call)?,
            libc::SYS_openat => self.open(call, second, third)?,
            libc::SYS_linkat => self.link(call, second, fourth)?,
            libc::SYS_unlinkat => self.unlink(call, second)?,
            libc::SYS_renameat2 if fifth != 0 => Response::GoAhead,
            RENAMEAT | libc::SYS_renameat2 => {
                self.rename(&call.path(first, second)?, &call.path(third, fourth)?)?
            }
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => self.open(call, first, second)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => self.link(call, first, second)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_unlink => self.unlink(call, first)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_rename => self.rename(&call.path(HERE, first)?, &call.path(HERE, second)?)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => self.change_mode(&call.path(HERE, first)?, second)?,
            libc::SYS_fchmod => self.change_mode(&call.descriptor(first), second)?,
            libc::SYS_fchmodat => self.change_mode(&call.path(first, second)?, third)?,
            libc::SYS_utimensat => self.change_times(call, fourth as i32 & libc::AT_SYMLINK_NOFOLLOW != 0)?,
            libc::SYS_setpriority => self.reach(second as i32),
            _ if SIGNALLING.contains(&number) || OF_A_PROCESS.contains(&number) => self.reach(first as i32),
            _ => Response::Refuse(libc::EPERM, Refusal::SystemCall),
        })
    }

    fn fork(&mut self) -> Response {
        if self.tasks >= MOST_TASKS {
            self.tasks = tree::task_count();
        }
        if self.tasks >= MOST_TASKS {
            return Response::Refuse(libc::EAGAIN, Refusal::Processes);
        }
        self.tasks += 1;
        Response::GoAhead
    }

    fn map_shared(&mut self, size: u64) -> Response {
        // Whole pages are allocated.
        let size = size.checked_next_multiple_of(rustix::param::page_size() as u64).unwrap_or(u64::MAX);
        if size > self.shared_memory_left {
            // A part keeps its whole mapping alive, so only their number is known. The largest are assumed.
            self.shared_mappings.sort_unstable();
            let gone = self.shared_mappings.len().saturating_sub(tree::shared_mapping_count());
            self.shared_memory_left += self.shared_mappings.drain(..gone).sum::<u64>();
        }
        let Some(left) = self.shared_memory_left.checked_sub(size) else {
            return Response::Refuse(libc::ENOMEM, Refusal::SharedMemory);
        };
        self.shared_memory_left = left;
        self.shared_mappings.extend((size > 0).then_some(size));
        Response::GoAhead
    }

    /// Adds `SA_RESTART` to a SIGCHLD handler that is being set. Without it, a child that ends while
    /// its parent waits for the supervisor makes `fork` fail with EINTR, which no shell expects.
    fn restart_after_sigchld(&self, call: &Syscall) -> io::Result<()> {
        // The flags follow the handler, in a copy that libc makes for the kernel.
        let address = call.arguments[1].saturating_add(8);
        let mut flags = [0; 8];
        call.memory()?.read_exact_at(&mut flags, address)?;
        let mut flags = u64::from_ne_bytes(flags) | libc::SA_RESTART as u64;
        let local = libc::iovec { iov_base: (&raw mut flags).cast(), iov_len: 8 };
        let remote = libc::iovec { iov_base: address as *mut _, iov_len: 8 };
        let task = u64::from(self.guard.pass.half()) << 32 | u64::from(call.task);
        // SAFETY: `local` describes a live value, and `remote` is only an address in the other process.
        unsafe { libc::syscall(libc::SYS_process_vm_writev, task, &local, 1usize, &remote, 1usize, 0usize) };
        Ok(())
    }

    /// Lets a call through if the process, thread or group that it names is part of the run.
    fn reach(&self, target: i32) -> Response {
        if self.guard.backend == Backend::Namespaces {
            return if target == 1 { Response::Fail(libc::EPERM) } else { Response::GoAhead };
        }
        let group = match target {
            0 => self.leader,
            ..0 => target.saturating_neg(),
            // SAFETY: the call takes no pointers. rustix's cannot return group 0, which a kernel thread has.
            _ => match unsafe { libc::getpgid(target) } {
                -1 => return Response::Fail(libc::ESRCH),
                group => group,
            },
        };
        if group == self.leader {
            Response::GoAhead
        } else {
            Response::Refuse(libc::EPERM, Refusal::OtherProcess)
        }
    }

    /// Opens a file of /dev/shm in the working folder. Landlock decides on any other.
    fn open(&self, call: &Syscall, path: u64, flags: u64) -> io::Result<Response> {
        let flags = flags as i32;
        let (path, own_flags) = if flags & libc::O_TMPFILE == libc::O_TMPFILE {
            // It is made in the working folder, wherever the caller asked for it.
            (self.guard.writable[0].clone(), libc::O_TMPFILE)
        } else if let Some(path) = self.moved_from_shm(call, path) {
            (path, libc::O_NOFOLLOW | flags & (libc::O_CREAT | libc::O_TRUNC))
        } else {
            return Ok(Response::GoAhead);
        };
        let path = c_path(&path)?;
        let own_flags = own_flags | libc::O_RDWR | libc::O_CLOEXEC | flags & (libc::O_EXCL | libc::O_APPEND);
        // SAFETY: the path is a live C string, and the result a new descriptor that nothing else owns.
        let file = unsafe {
            let arguments = [HERE as usize, path.as_ptr() as usize, own_flags as usize, 0o600];
            OwnedFd::from_raw_fd(self.guard.pass.call(libc::SYS_openat, arguments)? as i32)
        };
        Ok(Response::Return(self.give(call, &file, flags, None)? as i64))
    }

    fn link(&self, call: &Syscall, from: u64, to: u64) -> io::Result<Response> {
        let Some((from, to)) = self.moved_from_shm(call, from).zip(self.moved_from_shm(call, to)) else {
            return Ok(Response::GoAhead);
        };
        self.on_two_paths(libc::SYS_linkat, &from, &to)
    }

    fn unlink(&self, call: &Syscall, path: u64) -> io::Result<Response> {
        let Some(path) = self.moved_from_shm(call, path) else { return Ok(Response::GoAhead) };
        let path = c_path(&path)?;
        // SAFETY: the path is a live C string.
        unsafe { self.guard.pass.call(libc::SYS_unlinkat, [HERE as usize, path.as_ptr() as usize, 0, 0]) }?;
        Ok(Response::Return(0))
    }

    /// The place in the working folder that stands for the path at `address`, if that is in /dev/shm.
    fn moved_from_shm(&self, call: &Syscall, address: u64) -> Option<PathBuf> {
        let path =
            call.path(HERE, address).ok().filter(|path| path.parent() == Some(Path::new("/dev/shm")))?;
        Some(self.guard.writable[0].join(path.file_name()?))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<Response> {
        let pinned = |path: &Path| {
            let (folder, _) = self.own(path.parent()?, OFlags::DIRECTORY).ok()??;
            Some((Path::new(&handle(&folder)).join(path.file_name()?), folder))
        };
        match (pinned(from), pinned(to)) {
            (Some((from, _open)), Some((to, _also_open))) => self.on_two_paths(RENAMEAT, &from, &to),
            _ => Ok(Response::GoAhead),
        }
    }

    /// Makes a call of the form `(folder, path, folder, path, 0)`.
    fn on_two_paths(&self, number: libc::c_long, from: &Path, to: &Path) -> io::Result<Response> {
        let (from, to) = (c_path(from)?, c_path(to)?);
        let arguments = [HERE as usize, from.as_ptr() as usize, HERE as usize, to.as_ptr() as usize];
        // SAFETY: both paths are live C strings.
        unsafe { self.guard.pass.call(number, arguments) }?;
        Ok(Response::Return(0))
    }

    /// Connects to a socket in a writable folder. A new socket takes the place of the caller's, since the
    /// caller could make its own block the worker.
    fn connect(&self, call: &Syscall) -> io::Result<Response> {
        let [descriptor, address, ..] = call.arguments;
        let path = call.path(HERE, address.saturating_add(size_of::<libc::sa_family_t>() as u64))?;
        let Some((file, _)) = self.own(&path, OFlags::empty())? else {
            return Ok(Response::Fail(libc::EACCES));
        };
        let mut name = (libc::AF_UNIX as libc::sa_family_t).to_ne_bytes().to_vec();
        name.extend(handle(&file).bytes());
        let kind = libc::SOCK_STREAM | libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC;
        // SAFETY: nothing else owns the new descriptor, and `name` is a `sockaddr_un` of the given length.
        let socket = unsafe {
            let made =
                self.guard.pass.call(libc::SYS_socket, [libc::AF_UNIX as usize, kind as usize, 0, 0])?;
            let socket = OwnedFd::from_raw_fd(made as i32);
            self.guard.pass.call(libc::SYS_connect, [made, name.as_ptr() as usize, name.len(), 0])?;
            socket
        };
        let flags =
            tree::descriptor_flags(call.task as i32, descriptor as i32).ok_or(rustix::io::Errno::BADF)?;
        rustix::io::ioctl_fionbio(&socket, flags & libc::O_NONBLOCK != 0)?;
        self.give(call, &socket, flags, Some(descriptor as u32))?;
        Ok(Response::Return(0))
    }

    /// Gives the caller a descriptor of `file`, under a new number or in place of an old one.
    fn give(&self, call: &Syscall, file: &OwnedFd, flags: i32, number: Option<u32>) -> io::Result<usize> {
        let mut gift = libc::seccomp_notif_addfd {
            id: call.id,
            flags: number.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: number.unwrap_or(0),
            newfd_flags: (flags & libc::O_CLOEXEC) as u32,
        };
        self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut gift)
    }

    /// Pins a file that is in a writable folder, and says whether it is that folder itself.
    fn own(&self, path: &Path, flags: OFlags) -> io::Result<Option<(OwnedFd, bool)>> {
        let file = rustix::fs::open(path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let real = fs::read_link(handle(&file))?;
        let is_top = self.guard.writable.contains(&real);
        Ok(self.guard.writable.iter().any(|folder| real.starts_with(folder)).then_some((file, is_top)))
    }

    fn change_mode(&self, path: &Path, mode: u64) -> io::Result<Response> {
        self.on_own_file(path, OFlags::empty(), libc::SYS_fchmodat, mode as usize & 0o777)
    }

    fn change_times(&self, call: &Syscall, of_link: bool) -> io::Result<Response> {
        let [folder, path, address, ..] = call.arguments;
        let path_given = path != 0;
        let path = if path_given { call.path(folder, path)? } else { call.descriptor(folder) };
        let mut times = [0; 2 * size_of::<libc::timespec>()];
        if address != 0 {
            call.memory()?.read_exact_at(&mut times, address)?;
        }
        let flags = if of_link && path_given { OFlags::NOFOLLOW } else { OFlags::empty() };
        self.on_own_file(
            &path,
            flags,
            libc::SYS_utimensat,
            if address == 0 { 0 } else { times.as_ptr() as usize },
        )
    }

    /// Makes a call of the form `(folder, path, argument, 0)`, if the file is below a writable folder.
    fn on_own_file(
        &self,
        path: &Path,
        flags: OFlags,
        number: libc::c_long,
        argument: usize,
    ) -> io::Result<Response> {
        let Some((file, false)) = self.own(path, flags)? else {
            return Ok(Response::Refuse(libc::EPERM, Refusal::Metadata));
        };
        let handle = CString::new(handle(&file))?;
        // SAFETY: the path is a live C string, and `argument` is a mode, null, or the caller's two times.
        unsafe {
            self.guard.pass.call(number, [libc::AT_FDCWD as usize, handle.as_ptr() as usize, argument, 0])
        }?;
        Ok(Response::Return(0))
    }

    fn control<T>(&self, request: libc::Ioctl, value: &mut T) -> io::Result<usize> {
        let arguments =
            [self.listener.as_raw_fd() as usize, request as usize, std::ptr::from_mut(value) as usize, 0];
        // SAFETY: each caller passes the structure that its request is defined with.
        unsafe { self.guard.pass.call(libc::SYS_ioctl, arguments) }
    }
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

impl Syscall {
    fn memory(&self) -> io::Result<File> {
        File::open(format!("/proc/{}/mem", self.task))
    }

    fn descriptor(&self, descriptor: u64) -> PathBuf {
        match descriptor as i32 {
            libc::AT_FDCWD => format!("/proc/{}/cwd", self.task).into(),
            descriptor => format!("/proc/{}/fd/{descriptor}", self.task).into(),
        }
    }

    /// The path at `address`, relative to the caller's descriptor `folder`, as the worker can open it.
    fn path(&self, folder: u64, address: u64) -> io::Result<PathBuf> {
        let mut bytes = vec![0; libc::PATH_MAX as usize];
        let got = self.memory()?.read_at(&mut bytes, address)?;
        let end = memchr::memchr(0, &bytes[..got])
            .ok_or_else(|| io::Error::from_raw_os_error(libc::ENAMETOOLONG))?;
        let path = Path::new(OsStr::from_bytes(&bytes[..end]));
        Ok(match path.strip_prefix("/proc/self") {
            Ok(own) => Path::new("/proc").join(self.task.to_string()).join(own),
            Err(_) => self.descriptor(folder).join(path),
        })
    }
}
