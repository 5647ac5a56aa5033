//! A built program, and how to start it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::address_sanitizer;
use super::origins::Origins;
use super::outputs;
use super::policy::Withheld;
use crate::base::units::{GIB, KIB, Limits, MIB};
use crate::cache::Key;
use crate::exec::{Access, Command, stack_ceiling};
use crate::language::{Language, Placeholder, Template, fill};
use crate::model::Case;

/// The folders of a cache entry: the staged sources, and what the compiler made.
pub const SOURCES: &str = "src";
pub const OUTPUT: &str = "out";
pub const EXECUTABLE: &str = if cfg!(windows) { "program.exe" } else { "program" };

/// What the placeholders of a command stand for.
#[derive(Clone, Debug, Default)]
pub struct Placeholders {
    /// The cache entry or its draft.
    pub root: PathBuf,
    /// These three are relative to `SOURCES`.
    pub main: PathBuf,
    pub folder: PathBuf,
    pub sources: Vec<PathBuf>,
    pub class: String,
    /// Where the compiler starts, if not among the sources.
    pub cwd: Option<PathBuf>,
}

impl Placeholders {
    /// The command that `template` describes. Sources are named from `stage`.
    pub fn command(
        &self,
        template: &Template,
        env: &[(String, String)],
        stage: &Path,
        limits: Limits,
    ) -> Command {
        let values = |name| self.value(name, stage, limits.memory);
        let mut command = Command::new(template.expand(&values), limits);
        command.env = env.iter().map(|(name, value)| (name.into(), fill(value, &values))).collect();
        command
    }

    fn value(&self, name: Placeholder, stage: &Path, memory: u64) -> Option<Vec<OsString>> {
        /// What a JVM keeps resident beside its heap.
        const RUNTIME_MIB: u64 = 44;
        // Most runtimes refuse a stack of over 1 GiB. The margin lets them notice an overflow themselves.
        let stack = memory.min(stack_ceiling().unwrap_or(GIB)).min(GIB) / 16 * 15;
        let heap_mib = (memory / MIB).saturating_sub(RUNTIME_MIB + memory / MIB / 64).max(8);
        let staged = |path: &PathBuf| stage.join(path).components().collect::<PathBuf>().into_os_string();
        let number = |number: u64| number.to_string().into();
        Some(vec![match name {
            Placeholder::Sources => return Some(self.sources.iter().map(staged).collect()),
            Placeholder::Main => staged(&self.main),
            Placeholder::Folder => staged(&self.folder),
            Placeholder::Stage => self.root.join(SOURCES).into(),
            Placeholder::Out => self.root.join(OUTPUT).into(),
            Placeholder::Exe => self.root.join(OUTPUT).join(EXECUTABLE).into(),
            Placeholder::Class => self.class.as_str().into(),
            Placeholder::MemoryMib => number(memory / MIB),
            Placeholder::HeapMib => number(heap_mib),
            // The young generation is small, so that one array can take most of the heap.
            Placeholder::YoungMib => number((heap_mib / 10).clamp(2, 64)),
            Placeholder::StackMib => number((stack / MIB).max(1)),
            Placeholder::StackKib => number(stack / KIB),
            Placeholder::StackBytes => number(stack),
            // It is filled in when `judge.json` is read.
            Placeholder::Config => return None,
        }])
    }
}

/// A source file as it was built, which a report may quote.
#[derive(Debug)]
pub struct OwnSource {
    pub origin: PathBuf,
    pub shown: String,
    /// What a stack trace may call it.
    pub names: Vec<String>,
    pub text: Vec<u8>,
}

#[derive(Debug)]
pub struct Program {
    /// This changes with anything that could change what the program does.
    pub key: Key,
    /// What it needs to read.
    pub access: Arc<Access>,
    /// It is a checked build that differs from the optimised one.
    pub checked: bool,
    pub is_pypy: bool,
    /// A folder whose contents it expects in its working folder.
    pub working_files: Option<PathBuf>,
    /// This leaves out the sources that the problem supplied.
    pub own_sources: Vec<OwnSource>,
    pub(super) language: Language,
    pub(super) env: Vec<(String, String)>,
    pub(super) places: Placeholders,
    pub(super) origins: Origins,
    pub(super) withheld: Vec<Withheld>,
    /// The folder of a build that is not cached goes with the program.
    pub(super) _draft: Option<crate::cache::Draft>,
}

impl Program {
    /// How to start it under `limits`.
    pub fn command(&self, limits: Limits, args: impl IntoIterator<Item = impl Into<OsString>>) -> Command {
        let mut command =
            self.places.command(&self.language.run, &self.env, &self.places.root.join(SOURCES), limits);
        command.argv.extend(args.into_iter().map(Into::into));
        command
    }

    /// The command that has CPython run `script` with the program's file as its argument, if that is its language.
    pub fn under_python(&self, script: &str, limits: Limits) -> Option<Command> {
        let is_plain = self.language.name == "python" && !self.language.customised && !self.is_pypy;
        (is_plain && self.working_files.is_none()).then(|| {
            let mut command = self.command(limits, [""; 0]);
            let main = command.argv.len() - 1;
            command.argv.splice(main..main, ["-c".into(), script.into()]);
            command
        })
    }

    /// The class that starts it, if it runs on the JVM.
    pub fn class(&self) -> &str {
        &self.places.class
    }

    /// The folder of the copies that it was built from.
    pub fn sources_folder(&self) -> PathBuf {
        self.places.root.join(SOURCES)
    }

    /// Whether it is a folder of outputs, and no program.
    pub fn is_outputs(&self) -> bool {
        self.language.name == outputs::LANGUAGE
    }

    /// Where its output for `case` is, or would be, if it is a folder of outputs.
    pub fn output_for(&self, case: &Case) -> Option<PathBuf> {
        let folder = || self.sources_folder().join(&self.places.folder);
        self.is_outputs().then(|| folder().join(outputs::staged_name(&case.name)))
    }

    /// Whether it is optimised, and a checked build would differ.
    pub fn has_checked_build(&self) -> bool {
        !self.checked && !self.language.checked.is_empty()
    }

    /// Whether its runtime makes a stack of its own, whose depth cannot be seen from outside.
    pub fn sizes_own_stack(&self) -> bool {
        self.language.run.mentions("{stack_mib}")
    }

    /// The variable that makes it print a trace when its stack overflows, if it needs one.
    pub fn overflow_tracer(&self) -> Option<(OsString, OsString)> {
        // Rust prints none, but leaves the signal to a handler that was there first.
        let needs_one = self.checked && self.language.name == "rust";
        Some(("LD_PRELOAD".into(), needs_one.then(address_sanitizer)??.into()))
    }

    /// Whether `stderr` shows that its runtime gave up for lack of memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        shows_any(stderr, self.language.out_of_memory)
    }

    /// Whether `stderr` shows an uncaught exception or a panic.
    pub fn threw(&self, stderr: &[u8]) -> bool {
        shows_any(stderr, self.language.threw)
    }

    /// What it printed, with the user's own paths in place of those of the copies that it was built from.
    pub fn with_real_paths(&self, stderr: &str) -> String {
        let stage = self.places.root.join(SOURCES).join("").display().to_string();
        self.origins.restore(&stderr.replace(&format!("file://{stage}"), "").replace(&stage, ""))
    }

    /// If `stderr` complains of a file that isolation kept from it, says so and names the way out.
    pub fn explain_withheld(&self, stderr: &str) -> Option<String> {
        let is_named = |file: &&Withheld| {
            let name = file.shown.file_name().unwrap_or_default().to_string_lossy();
            stderr.contains(&*name)
                || name.split_once('.').is_some_and(|(stem, _)| stderr.contains(&format!("{stem}'")))
        };
        self.withheld.iter().find(is_named).map(Withheld::explain)
    }
}

pub fn shows_any(stderr: &[u8], marks: &[&str]) -> bool {
    marks.iter().any(|mark| memchr::memmem::find(stderr, mark.as_bytes()).is_some())
}
