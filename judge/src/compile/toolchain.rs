//! Finding the real compiler or interpreter behind a name, and the folders that it needs.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Seek};
use std::path::{Path, PathBuf, is_separator};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::macos;
use crate::base::folder::{RealPath, folder_of, identity, name_of};
use crate::base::sys;
use crate::cache::{Cache, Key, Stamp, key_of};
use crate::exec::SYSTEM;
use crate::language::Language;

/// A shim that has not answered after this long is waiting for something, such as a download or a prompt.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

/// What decides which version a shim starts.
const SELECTING_VARIABLES: &[&str] = &[
    "PATH",
    "HOME",
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "PYTHONUSERBASE",
    "RBENV_VERSION",
    "JAVA_HOME",
    "JENV_VERSION",
    "NODENV_VERSION",
    "GOENV_VERSION",
    "GOROOT",
    "DEVELOPER_DIR",
];
const SELECTING_FILES: &[(&str, &str, &str)] = &[
    ("RUSTUP_HOME", ".rustup", "settings.toml"),
    ("PYENV_ROOT", ".pyenv", "version"),
    ("RBENV_ROOT", ".rbenv", "version"),
    ("NODENV_ROOT", ".nodenv", "version"),
    ("JENV_ROOT", ".jenv", "version"),
    ("GOENV_ROOT", ".goenv", "version"),
    ("VOLTA_HOME", ".volta", "tools/user/platform.json"),
    ("XDG_CONFIG_HOME", ".config", "mise/config.toml"),
    ("HOME", "", ".tool-versions"),
];

/// Prints the interpreter, the user's base folder, then every folder that it imports from.
const PYTHON_PROBE: &str = "import os, site, sys
roots = [sys.prefix, getattr(sys, 'base_prefix', sys.prefix), getattr(sys, 'real_prefix', sys.prefix)]
parts = [os.path.join(root, part) for root in roots for part in ('bin', 'lib', 'lib64', 'pyvenv.cfg')]
parts += [path for path in sys.path if path.endswith('-packages')] + [os.path.dirname(os.__file__)]
user = [site.USER_BASE, site.USER_SITE] if site.ENABLE_USER_SITE else ['']
print('\\n'.join([sys.executable] + user + parts))";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    read: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    stamp: Option<Stamp>,
}

impl Toolchain {
    /// `name` is a path, or is looked up in `PATH`. A program inside one of the `untrusted` folders is
    /// never asked about itself, since that happens outside the sandbox. The error is for one that does not answer.
    pub fn find(name: &str, cache: &Cache, untrusted: &[PathBuf]) -> Option<Result<Self, String>> {
        if name.contains(is_separator) {
            let path = &files_named(name.into()).find(|path| sys::is_executable(path))?;
            let place = folder_of(path).real_path().ok()?;
            let trusted =
                !place.starts_with(cache.root()) && !untrusted.iter().any(|folder| place.starts_with(folder));
            return if trusted { Self::resolve(path, cache) } else { Self::installed_at(path).map(Ok) };
        }
        let search = env::var_os("PATH").unwrap_or_else(|| sys::SYSTEM_PATH.into());
        let folders: Vec<_> = env::split_paths(&search).filter(|folder| folder.is_absolute()).collect();
        let names = [name].into_iter().chain(stand_ins(name).iter().copied());
        let candidates =
            names.flat_map(|name| folders.iter().flat_map(move |folder| files_named(folder.join(name))));
        let preferred = |found: PathBuf| {
            let programs =
                folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
            let gcc = cfg!(target_os = "macos").then(|| macos::real_gcc(&found, programs)).flatten();
            gcc.filter(|gcc| sys::is_executable(gcc)).unwrap_or(found)
        };
        candidates
            .filter(|path| sys::is_executable(path))
            .find_map(|path| Self::resolve(&preferred(path), cache))
    }

    /// The files and folders that the sandbox has to let it read.
    pub fn read(&self) -> impl Iterator<Item = PathBuf> {
        self.read.iter().filter(|path| path.exists()).cloned()
    }

    pub fn name(&self) -> String {
        command_name(&self.program)
    }

    pub fn identity(&self) -> [u8; 32] {
        key_of(&(self.program.as_os_str(), self.stamp, &self.env)).into()
    }

    pub fn is_system(&self) -> bool {
        is_system(&self.program)
    }

    fn resolve(found: &Path, cache: &Cache) -> Option<Result<Self, String>> {
        // The Python of Microsoft's store starts from a link that cannot be followed.
        let real = identity(found);
        if real.ends_with("ccache") {
            return None;
        }
        let name = command_name(found);
        let is_python = name == "py" || name.starts_with("python") || name.starts_with("pypy");
        let may_be_shim = ["rustc", "cargo", "node", "ruby", "go", "java", "javac"].contains(&name.as_str());
        if !(is_python
            || may_be_shim && (!is_system(&real) || real.ends_with("rustup") || cfg!(target_os = "macos")))
        {
            return Self::installed_at(found).map(Ok);
        }
        let pyenv_version = local_pyenv_version().filter(|_| is_python);
        let key = selection_key(found, pyenv_version.as_deref());
        let known = cache.load::<Self>(key).filter(|known| Stamp::of(&known.program) == known.stamp);
        if known.is_some() {
            return known.map(Ok);
        }
        let started = Instant::now();
        let probed =
            if is_python { Self::probe_python(found, pyenv_version) } else { Self::probe(found, &name) };
        match probed {
            // Going on to the next program in PATH would judge with a version that the user did not choose.
            _ if started.elapsed() >= PROBE_TIMEOUT => Some(Err(format!(
                "{} did not answer within {} s. Run it once by hand to see what it waits for, or take it out of PATH.",
                found.display(),
                PROBE_TIMEOUT.as_secs()
            ))),
            probed => probed.inspect(|probed| cache.store(key, probed)).map(Ok),
        }
    }

    fn probe(shim: &Path, name: &str) -> Option<Self> {
        let answer = |args: &[&str]| ask(Command::new(shim).args(args));
        let in_bin = |root: &str| {
            Path::new(root.trim()).join("bin").join(name).with_extension(env::consts::EXE_EXTENSION)
        };
        let program = match name {
            "rustc" => in_bin(&answer(&["--print", "sysroot"])?),
            "cargo" => ask(Command::new(shim.with_file_name("rustc")).args(["--print", "sysroot"]))
                .map_or_else(|| shim.to_owned(), |root| in_bin(&root)),
            "node" => answer(&["-p", "process.execPath"])?.lines().next()?.into(),
            "ruby" => answer(&["-e", "puts RbConfig.ruby"])?.lines().next()?.into(),
            "go" => in_bin(answer(&["env", "GOROOT"])?.lines().next()?),
            _ => {
                let settings =
                    ask(Command::new(shim.with_file_name("java")).args(["-XshowSettings", "-version"]))?;
                let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
                in_bin(home.trim_end_matches("/jre"))
            }
        };
        Self::installed_at(if sys::is_executable(&program) { &program } else { shim })
    }

    fn probe_python(shim: &Path, pyenv_version: Option<String>) -> Option<Self> {
        let mut command = Command::new(shim);
        command.args(["-c", PYTHON_PROBE]).env_remove("PYTHONPATH").env_remove("PYTHONHOME");
        command.env("PYTHONIOENCODING", "utf-8");
        let answer = ask(command.envs(pyenv_version.map(|version| ("PYENV_VERSION", version))))?;
        let mut lines = answer.lines();
        // The path is not resolved further, because a virtualenv is known by the symlink that starts it.
        let program = PathBuf::from(lines.next()?);
        let user_base = lines.next().filter(|base| !base.is_empty());
        let folders = lines.map(PathBuf::from).filter(|path| path.is_absolute());
        Some(Self {
            read: folders.chain(program.real_path().ok()).filter(|path| !is_system(path)).collect(),
            env: user_base.map(|base| ("PYTHONUSERBASE".to_owned(), base.to_owned())).into_iter().collect(),
            stamp: Some(Stamp::of(&program)?),
            program,
        })
    }

    fn installed_at(found: &Path) -> Option<Self> {
        let real = found.real_path().ok()?;
        // `clang++` is a symlink that behaves by its name.
        let keeps_name = is_system(found) && is_system(&real)
            || name_of(found).contains("++") && !name_of(&real).contains("++");
        let program = if keeps_name {
            folder_of(found).real_path().ok()?.join(found.file_name()?)
        } else {
            real.clone()
        };
        let read =
            [&program, &real].into_iter().filter(|path| !is_system(path)).flat_map(|path| installation(path));
        // The start scripts of conda's packages, such as `kotlinc`, find the rest of their files by this variable.
        let conda = real.ancestors().find(|folder| folder.join("conda-meta").is_dir());
        let env = conda
            .map(|prefix| ("CONDA_PREFIX".to_owned(), prefix.display().to_string()))
            .into_iter()
            .collect();
        Some(Self {
            read: read.chain(conda.map(Path::to_owned)).collect(),
            env,
            stamp: Stamp::of(&real),
            program,
        })
    }
}

/// What one types to start `program`: on Windows, its name less `.exe`.
pub fn command_name(program: &Path) -> String {
    let name = name_of(program);
    let is_ending = |at: usize| sys::PROGRAM_ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(&name[at..]));
    name[..name.rfind('.').filter(|&at| is_ending(at)).unwrap_or(name.len())].to_owned()
}

/// The files that typing `command` may start.
fn files_named(command: PathBuf) -> impl Iterator<Item = PathBuf> {
    let completed =
        sys::PROGRAM_ENDINGS.iter().map(|ending| [command.as_os_str(), ending.as_ref()].join(OsStr::new("")));
    let completed: Vec<_> = completed.map(PathBuf::from).collect();
    [command].into_iter().chain(completed)
}

/// The folder above `bin/` if it holds a toolchain alone, as a sysroot or a JDK does.
fn installation(program: &Path) -> Vec<PathBuf> {
    let bin = folder_of(program);
    let root = folder_of(bin);
    let home = sys::home_folder().and_then(|home| home.real_path().ok()).unwrap_or_default();
    let is_personal =
        home.starts_with(root) || root.parent() == Some(&home) && name_of(root).starts_with('.');
    if !bin.ends_with("bin") {
        vec![program.to_owned()]
    } else if is_personal
        || root.join(".git").exists()
        || !["lib", "libexec"].iter().any(|part| root.join(part).exists())
    {
        ["bin", "lib", "libexec", "include"].map(|part| root.join(part)).into()
    } else {
        vec![root.to_owned()]
    }
}

fn stand_ins(name: &str) -> &'static [&'static str] {
    match name {
        "gcc" => &["cc", "clang"],
        "cc" => &["gcc", "clang"],
        "g++" => &["c++", "clang++"],
        "python3" | "pypy3" | "python" if cfg!(windows) => &["python3", "python", "py", "pypy3"],
        "python" | "pypy3" => &["python3"],
        "python3" => &["pypy3"],
        "python2" => &["python2.7", "pypy2", "pypy"],
        "node" => &["nodejs"],
        _ => &[],
    }
}

/// Names the missing program and how to get it.
pub fn missing(tool: &str, language: &Language) -> String {
    let is_macos = cfg!(target_os = "macos");
    let package = match tool {
        "cc" => "gcc",
        _ if language.customised || tool.contains(is_separator) => "",
        _ if is_macos => language.packages.1,
        _ => language.packages.0,
    };
    let remedy = match package {
        "" => "Install it".to_owned(),
        "rustup" => "Install Rust with rustup".to_owned(),
        "gcc" | "g++" if cfg!(windows) => {
            "Install MinGW-w64, as MSYS2 or WinLibs offer it, and add its `bin` to PATH".to_owned()
        }
        _ if cfg!(windows) => "Install it, and add its folder to PATH".to_owned(),
        _ if is_macos => format!("Install it with `brew install {package}`"),
        _ => format!("Install it (on Debian or Ubuntu: `apt install {package}`)"),
    };
    let choice = if language.extensions.is_empty() { "" } else { ", or name another command in judge.json" };
    format!("`{tool}` is not installed, or not in PATH. {remedy}{choice}.")
}

/// What a trusted program prints, stdout first. It runs where no project's files can steer it.
pub fn ask(command: &mut Command) -> Option<String> {
    // Its output goes to files, which a process that it leaves behind cannot keep open as it could a pipe.
    let [stdout, stderr] = [tempfile::tempfile().ok()?, tempfile::tempfile().ok()?];
    command
        .current_dir("/")
        .stdin(Stdio::null())
        .stdout(stdout.try_clone().ok()?)
        .stderr(stderr.try_clone().ok()?);
    let (mut child, started) = (command.spawn().ok()?, Instant::now());
    while child.try_wait().ok()?.is_none() && started.elapsed() < PROBE_TIMEOUT {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait()).ok().filter(|status| status.success())?;
    let texts = [stdout, stderr]
        .map(|mut file| file.rewind().and_then(|()| io::read_to_string(file)).unwrap_or_default());
    texts.into_iter().find(|text| !text.is_empty())
}

fn selection_key(shim: &Path, pyenv_version: Option<&str>) -> Key {
    let home = sys::home_folder().unwrap_or_default();
    let variables: Vec<Option<OsString>> = SELECTING_VARIABLES.iter().map(env::var_os).collect();
    let files = SELECTING_FILES.iter().map(|(variable, usual, file)| {
        Stamp::of(&env::var_os(variable).map_or_else(|| home.join(usual), PathBuf::from).join(file))
    });
    let virtualenv = Stamp::of(&folder_of(shim).join("../pyvenv.cfg"));
    key_of(&(
        "toolchain",
        shim.as_os_str(),
        Stamp::of(shim),
        variables,
        files.collect::<Vec<_>>(),
        virtualenv,
        pyenv_version,
    ))
}

/// What `pyenv local` chose. Only names are taken, since a path there would be a program to run.
fn local_pyenv_version() -> Option<String> {
    if env::var_os("PYENV_VERSION").is_some() {
        return None;
    }
    let here = env::current_dir().ok()?;
    let file = here.ancestors().map(|folder| folder.join(".python-version")).find(|file| file.is_file())?;
    let text = fs::read_to_string(file).ok()?;
    let names = text.split_whitespace().filter(|name| !name.contains("..") && !name.starts_with(['/', '#']));
    Some(names.collect::<Vec<_>>().join(":"))
}

fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}
