//! The one type that every format loads into.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Expectation, Scoring};
use crate::comparison::Comparison;
use crate::language::Languages;
use crate::results::Format;
use crate::units::Limits;

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    /// As the user would type it.
    pub path: PathBuf,
    /// The folder that holds its files: `path`, unless that is a zip. Other paths start with it.
    pub root: PathBuf,
    pub format: Format,
    pub limits: Limits,
    pub timing: Timing,
    /// The memory limit is a guess. This replaces it if an accepted submission needs more.
    pub larger_memory: Option<u64>,
    /// For checkers, interactors, validators and generators.
    pub tool_limits: Limits,
    pub build_limits: Limits,
    pub io: Io,
    /// In judging order.
    pub cases: Vec<Case>,
    /// All must accept. With none, and no interactor, a case's `comparison` decides.
    pub checkers: Vec<Tool>,
    pub interactor: Option<Tool>,
    /// The most times that a Kattis checker may have the solution run on one case.
    pub passes: u32,
    pub validators: Vec<Tool>,
    /// The package has a further validator, which the judge cannot run.
    pub lacks_a_validator: bool,
    pub scoring: Scoring,
    /// Turns the results in a Kattis group into that group's.
    pub grader: Option<Source>,
    /// Those meant to pass first, then the other submissions.
    pub solutions: Vec<Solution>,
    /// Whose output becomes expected files. `-s` does not change it.
    pub reference: Option<Source>,
    /// The problem's `gen.*`.
    pub generator: Option<Source>,
    /// The cases that `judge gen` writes.
    pub recipes: Vec<Recipe>,
    /// The cases whose files a package leaves to be made before judging.
    pub unmade: Vec<Unmade>,
    /// Cases that test the validators and the checker, not the solutions.
    pub probes: Vec<Probe>,
    /// What every solution is built with, whoever wrote it. Its `path` is empty.
    pub submitted: Source,
    /// The most bytes that a solution's files may hold.
    pub code_limit: Option<u64>,
    pub languages: Arc<Languages>,
    pub warnings: Vec<String>,
}

impl Problem {
    /// A problem in the folder `path` with every default, and nothing in it yet.
    pub fn new(name: String, path: &Path, format: Format, languages: Arc<Languages>) -> Self {
        Self {
            name,
            title: None,
            path: path.to_owned(),
            root: path.to_owned(),
            format,
            limits: Limits::SOLUTION,
            timing: Timing::default(),
            larger_memory: None,
            tool_limits: Limits::TOOL,
            build_limits: Limits::BUILD,
            io: Io::default(),
            cases: Vec::new(),
            checkers: Vec::new(),
            interactor: None,
            passes: 1,
            validators: Vec::new(),
            lacks_a_validator: false,
            scoring: Scoring::default(),
            grader: None,
            solutions: Vec::new(),
            reference: None,
            generator: None,
            recipes: Vec::new(),
            unmade: Vec::new(),
            probes: Vec::new(),
            submitted: Source::default(),
            code_limit: None,
            languages,
            warnings: Vec::new(),
        }
    }

    /// One of its files, as people should read it.
    pub fn show(&self, file: &Path) -> String {
        let shown =
            file.strip_prefix(&self.root).map_or_else(|_| file.to_owned(), |inner| self.path.join(inner));
        let shown: PathBuf = shown.components().collect();
        let short = shown.strip_prefix(".").ok().filter(|short| !short.as_os_str().is_empty());
        short.unwrap_or(&shown).display().to_string()
    }
}

/// How the time limit should relate to the submissions' times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// No limit is given: it follows from the slowest accepted run.
    pub inferred: bool,
    /// The limit should be at least this many times the slowest accepted run.
    pub accepted_margin: f64,
    /// A submission that is too slow should take at least this many times the limit.
    pub too_slow_margin: f64,
    /// An inferred limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            inferred: false,
            accepted_margin: 2.0,
            too_slow_margin: 1.5,
            resolution: Duration::from_millis(100),
        }
    }
}

/// Names of files in the solution's working folder that stand in for stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Io {
    pub input: Option<String>,
    pub output: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub expected: Option<PathBuf>,
    pub sample: bool,
    pub rules: Arc<CaseRules>,
}

/// What may differ from one case to the next. Cases that agree share one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseRules {
    pub comparison: Comparison,
    /// Follow the protocol's own arguments, for checkers and the interactor.
    pub checker_args: Vec<String>,
    /// By the validator's name.
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub solution_args: Vec<String>,
    /// A folder whose contents are copied to the solution's working folder.
    pub files: Option<PathBuf>,
    /// Programs get the case's files byte for byte, without cleaning encodings and line ends.
    pub verbatim: bool,
}

/// A program before it is built: a source file, a folder of sources, or a ready executable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
    /// A name from the language table, where the extension must not decide.
    pub language: Option<String>,
    /// The file or class to start.
    pub entry: Option<String>,
    /// A Kattis `include/`: the contents of its `<language>/` or `default/` join the sources.
    pub include: Option<PathBuf>,
    /// Files that lie beside the sources during the build, such as `testlib.h`.
    pub resources: Vec<PathBuf>,
    /// Replace `{{name}}` in included files, and in the sources of a tool or an example.
    pub constants: BTreeMap<String, String>,
    /// One of a package's own submissions.
    pub is_example: bool,
    /// The tree that a submitted solution was found in, and must not leave under `--sandbox strict`.
    pub tree: Option<PathBuf>,
    /// One of the problem's own programs, so a folder may bring `build` and `run` scripts.
    pub is_tool: bool,
    /// Its jury ran Python with PyPy, so that is tried first.
    pub prefers_pypy: bool,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Unique in its problem: `dp.rs`, `wrong_answer/greedy.rs`.
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
    /// A language that is not installed makes it a SKIP with a warning, not an error.
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Exit status 0 accepts. A checker's arguments are input, output and answer.
    #[default]
    Testlib,
    /// Exit status 42 accepts. A checker's arguments are input, answer and a feedback folder.
    Kattis,
}

/// A checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub source: Source,
    pub protocol: Protocol,
}

/// How one case's input is made: it is what `generator` prints when given `args`.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub case: String,
    pub generator: Source,
    pub args: Vec<String>,
}

/// A case that lacks its input, its expected file or both. The latter is the reference's output.
#[derive(Clone, Debug)]
pub struct Unmade {
    pub case: String,
    pub input: Option<Generation>,
}

/// A run of a generator, which either prints the input or writes several as files.
#[derive(Clone, Debug)]
pub struct Generation {
    pub generator: Source,
    pub args: Vec<String>,
    /// The file that holds the input is `file`, or else is named by this number.
    pub number: usize,
    pub file: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Probe {
    pub case: Case,
    pub kind: ProbeKind,
}

#[derive(Clone, Debug)]
pub enum ProbeKind {
    /// Some validator must reject the input.
    InvalidInput,
    /// This file must be accepted as the output, or must not be.
    Output { output: PathBuf, is_valid: bool },
}
