//! The one result of a call, which every output renders. Serialised, it is the JSON report.
//!
//! Text in here is raw: it may hold whatever a solution printed or is named. Each output escapes it.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::{Class, Crash, Verdict};
use crate::base::backend::Backend;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Status};
pub use crate::base::text::{Excerpt, Line};
use crate::base::units::{Limits, millis};

pub const REPORT_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub ok: bool,
    /// The exit status.
    #[serde(default)]
    pub status: Status,
    #[serde(default)]
    pub command: Purpose,
    pub sandbox: Backend,
    /// These are about the call as a whole. Each problem has its own too.
    #[serde(flatten)]
    pub diagnostics: Diagnostics,
    /// Why there was nothing to judge, when that is no fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The marks, under `judge grade`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    pub problems: Vec<ProblemResult>,
    /// Under `--shard`, this holds what `judge merge` needs. Its type is `commands::shard::Share`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<serde_json::Value>,
}

impl Report {
    pub fn new(command: Purpose) -> Self {
        Self {
            version: REPORT_VERSION,
            ok: true,
            status: Status::Success,
            command,
            sandbox: Backend::Off,
            diagnostics: Diagnostics::default(),
            note: None,
            class: None,
            problems: Vec::new(),
            shard: None,
        }
    }

    pub fn add_problem(&mut self, problem: ProblemResult) {
        self.raise(problem.status);
        self.problems.push(problem);
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.raise(diagnostic.status());
        self.diagnostics.add(diagnostic);
    }

    fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
        self.ok = self.status == Status::Success;
    }
}

/// The JSON report of a command that has its own kind of result for each problem. It starts as [`Report`] does.
#[derive(Debug, Serialize)]
pub struct CommandReport<P> {
    version: u32,
    ok: bool,
    pub status: Status,
    command: &'static str,
    pub problems: Vec<P>,
}

impl<P> CommandReport<P> {
    pub fn new(command: &'static str, problems: Vec<P>, status_of: fn(&P) -> Status) -> Self {
        let status = problems.iter().map(status_of).max().unwrap_or_default();
        Self { version: REPORT_VERSION, ok: status == Status::Success, status, command, problems }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    #[default]
    Run,
    Verify,
    Grade,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Native,
    Kattis,
    Polygon,
    /// A task for CMS, in the Italian layout or as TPS writes it.
    Cms,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Kattis => "Kattis",
            Self::Polygon => "Polygon",
            Self::Cms => "CMS",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProblemResult {
    pub name: String,
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub format: Format,
    #[serde(default)]
    pub status: Status,
    pub time_limit_ms: u64,
    pub memory_limit_mib: u64,
    #[serde(flatten)]
    pub diagnostics: Diagnostics,
    /// Under `verify`, how the cases of a scored problem fall into groups. Each case is in one of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
    pub solutions: Vec<SolutionResult>,
}

/// The cases that the matrix shows between two borders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub name: String,
    /// Indexes into each solution's `cases`, rising.
    pub cases: Vec<usize>,
}

impl ProblemResult {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.status = self.status.max(diagnostic.status());
        self.diagnostics.add(diagnostic);
    }

    pub fn add_solution(&mut self, solution: SolutionResult) {
        self.status = self.status.max(solution.status());
        self.solutions.push(solution);
    }

    pub fn has_scores(&self) -> bool {
        self.solutions.iter().any(|solution| solution.score.is_some())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SolutionResult {
    pub name: String,
    pub path: String,
    pub language: String,
    pub verdict: Verdict,
    /// The verdicts that it may get.
    pub expected: Vec<Verdict>,
    /// The least and the greatest score that `submissions.yaml` allows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_score: Option<(f64, f64)>,
    /// Whether it did what was expected of it.
    pub ok: bool,
    /// Why it is not `ok` or was skipped, where the verdict does not say.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    pub build: BuildResult,
    /// Every chosen case, in order. Empty if there was no program to run.
    pub cases: Vec<CaseResult>,
    /// The command that repeats the first failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

impl SolutionResult {
    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    pub fn status(&self) -> Status {
        if self.verdict.is_problem_fault() || self.cases.iter().any(|case| case.verdict.is_problem_fault()) {
            Status::ProblemFault
        } else if self.ok {
            Status::Success
        } else {
            Status::SolutionFailed
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BuildResult {
    pub cached: bool,
    pub ms: u64,
    /// What the compiler printed.
    pub log: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    /// A sample is public, so `--hide-secret` leaves its contents in the reports.
    #[serde(default)]
    pub sample: bool,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// The result was reused from an earlier `verify`.
    pub cached: bool,
    /// The cause in a sentence or two, or the checker's words. May quote the case or the output.
    pub message: String,
    pub mismatch: Option<Box<Mismatch>>,
    /// What a checker awarded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// The case passed, but close to the time or memory limit. `message` says which.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_limit: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    /// The cause lies outside all that the result depends on, as a missing module does, so it is never reused.
    #[serde(skip)]
    pub transient: bool,
    /// A thread crashed, yet the program exited with 0. This is the verdict if the output is wrong.
    #[serde(skip)]
    pub thread_crash: Option<Verdict>,
}

impl CaseResult {
    /// A result with nothing measured.
    pub fn new(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self { name: name.to_owned(), verdict, message: message.into(), ..Self::default() }
    }

    /// The parts of the time limit and of the memory limit that it used.
    pub fn parts_of(&self, limits: Limits) -> (f64, f64) {
        (self.cpu_ms / millis(limits.time), (self.memory_kib << 10) as f64 / limits.memory as f64)
    }

    pub fn crash(&self) -> Option<&Crash> {
        self.detail.as_ref()?.crash.as_ref()
    }

    pub fn detail_mut(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// testlib's `points`, Kattis's `score.txt`. The problem's scoring says what they count for.
    Points(f64),
    /// A part of the case's worth, from 0 to 1.
    Share(f64),
}

/// The first place at which the output is wrong, counted from 1 in the output's characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    pub line: u64,
    pub column: u64,
    /// The tokens there, cut if long. Empty where a file has ended.
    pub expected: String,
    pub actual: String,
}

/// What explains a case that did not pass, or under `-v` what a passing one logged. Every part is of bounded size.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub input_path: String,
    pub input: Option<Excerpt>,
    /// This and `output` show the lines round the mismatch, or the first lines if there is none.
    pub expected: Option<Excerpt>,
    pub output: Option<Excerpt>,
    pub stderr: Option<Excerpt>,
    /// The likely mistake and its remedy. It never quotes the case.
    pub hint: Option<String>,
    /// The end of an interaction.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<Utterance>,
    /// How many lines of the interaction came before the transcript.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript_left_out: Option<NonZeroU64>,
    pub crash: Option<Crash>,
    /// Which of the input's many tests failed, where that is certain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<FailedTest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_input: Option<Excerpt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedTest {
    /// It counts from 1.
    pub index: usize,
    pub of: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Utterance {
    pub from: Side,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Solution,
    Interactor,
    /// Scripts know only two sides.
    #[serde(rename(serialize = "interactor"))]
    Manager,
}

/// What happens while judging, for live progress. Indexes count within the call and the problem.
#[derive(Debug)]
pub enum Event<'a> {
    /// Work on a problem begins. Several may be under way at once.
    Started { problem: usize, name: &'a str, runs: usize },
    /// Slow work that is no case: "compiling dp.rs", "validating inputs".
    Working { problem: usize, what: &'a str },
    /// These come in any order, and are not final: a case may yet turn out to be skipped.
    Judged { problem: usize, verdict: Verdict },
    /// These come in the order of the problems. One that could not be loaded has no `Started`.
    Finished { problem: usize, result: &'a ProblemResult },
}

/// Receives events from any thread.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);
