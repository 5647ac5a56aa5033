//! A temporary folder to judge in, and what came of it.

use std::fs;
use std::io::Write;
#[cfg(unix)]
pub use std::os::unix::fs::symlink;
#[cfg(windows)]
pub use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// A solution that needs nothing but Rust: it copies its input to its output.
pub const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }\n";

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

pub fn testdata(path: &str) -> PathBuf {
    repository().join("testdata").join(path)
}

/// Leaves the test, saying so, if one of these programs is missing.
macro_rules! needs {
    ($($program:expr),+) => {
        $(if !$crate::support::is_installed($program) {
            return $crate::support::skip(&format!("{} is not installed", $program));
        })+
    };
}
pub(crate) use needs;

pub fn is_installed(program: &str) -> bool {
    let program =
        if cfg!(windows) { program.replace("python3", "python") + ".exe" } else { program.to_owned() };
    std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(|folder| folder.join(&program).is_file())
}

/// Says that the test was skipped, or fails it where none may skip.
pub fn skip(why: &str) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    assert!(std::env::var_os("JUDGE_TEST_NO_SKIP").is_none(), "{test} may not skip: {why}");
    // Not `eprintln!`, which the harness would hide.
    std::io::stderr().write_all(format!("skipped {test}: {why}\n").as_bytes()).unwrap();
}

/// Tests that depend on timing hold this, so that they run one at a time.
pub fn timing() -> std::sync::MutexGuard<'static, ()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// A fresh folder in which the judge runs. Builds go to one cache that all tests share.
pub struct Desk {
    folder: TempDir,
    cache: PathBuf,
}

impl Drop for Desk {
    fn drop(&mut self) {
        if self.cache.starts_with(&self.folder) {
            self.settle();
        }
    }
}

impl Desk {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache") }
    }

    /// For tests of the cache, and of anything that reuses results.
    pub fn with_own_cache() -> Self {
        let folder = TempDir::new().unwrap();
        Self { cache: folder.path().join(".cache"), folder }
    }

    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// Waits until the process that precompiles after a call has ended, if there is one.
    pub fn settle(&self) -> &Self {
        let _ = fs::File::open(self.cache.join("leases/background")).map(|lock| lock.lock_shared());
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn executable(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        self.write(name, content);
        #[cfg(unix)]
        fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `<stem>.in` and `<stem>.out`.
    pub fn case(&self, stem: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{stem}.in"), input).write(&format!("{stem}.out"), expected)
    }

    /// Copies a file or folder to `name`, keeping symlinks.
    pub fn copy(&self, from: impl AsRef<Path>, name: &str) -> &Self {
        let to = self.path(name);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        for entry in walkdir::WalkDir::new(&from).follow_root_links(false) {
            let entry = entry.unwrap();
            let copy: PathBuf = to.join(entry.path().strip_prefix(&from).unwrap()).components().collect();
            match entry.file_type() {
                kind if kind.is_dir() => fs::create_dir_all(copy).unwrap(),
                kind if kind.is_symlink() => symlink(entry.path().read_link().unwrap(), copy).unwrap(),
                _ => drop(fs::copy(entry.path(), copy).unwrap()),
            }
        }
        self
    }

    /// The judge with these arguments, split as a shell would, free of the caller's CI and colour settings.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(JUDGE);
        command.args(shlex::split(args).unwrap()).current_dir(self.folder.path()).stdin(Stdio::null());
        for name in
            "CI GITHUB_ACTIONS GITHUB_STEP_SUMMARY GITLAB_CI NO_COLOR CLICOLOR_FORCE COLUMNS".split(' ')
        {
            command.env_remove(name);
        }
        command.env("JUDGE_CACHE_DIR", &self.cache);
        command
    }

    pub fn judge(&self, args: &str) -> Run {
        Run::of(&mut self.command(args))
    }

    /// As [`Self::judge`], with the JSON report on stdout.
    pub fn json(&self, args: &str) -> Run {
        self.judge(&format!("{args} --json -"))
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the judge prints only UTF-8");
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr holds `text`, wherever lines were wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let all = format!("{}\n{}", self.stdout, self.stderr);
        assert!(unwrapped(&all).contains(&unwrapped(text)), "no {text:?} in\n{all}");
        self
    }

    #[track_caller]
    pub fn report(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    /// The solution of that name in the first problem.
    #[track_caller]
    pub fn solution(&self, name: &str) -> Value {
        let report = self.report();
        let found = report["problems"][0]["solutions"]
            .as_array()
            .and_then(|all| all.iter().find(|one| one["name"] == name));
        found.unwrap_or_else(|| panic!("no solution {name} in {report:#}")).clone()
    }

    /// The first case of the first solution of the first problem.
    #[track_caller]
    pub fn first_case(&self) -> Value {
        let case = self.report()["problems"][0]["solutions"][0]["cases"][0].clone();
        assert!(case.is_object(), "no case in\n{}\n{}", self.stdout, self.stderr);
        case
    }

    /// The verdicts of a solution's cases: `"AC WA SKIP"`.
    #[track_caller]
    pub fn verdicts(&self, solution: &str) -> String {
        let solution = self.solution(solution);
        let verdicts =
            solution["cases"].as_array().unwrap().iter().map(|case| case["verdict"].as_str().unwrap());
        verdicts.collect::<Vec<_>>().join(" ")
    }
}
