//! The one type that every format loads into.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use globset::GlobMatcher;
use serde::Serialize;

use super::{Case, Format, Generation, NewCases, Probe, Scoring, Solution, Source, Task, Tool, covers_case};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault, Level};
use crate::base::folder::with_slashes;
use crate::base::units::Limits;
use crate::base::wording::some_of;
use crate::language::Languages;

/// Only the loaders in `format` and `discover` fill it in. Everything else gets a `&Problem`.
#[derive(Debug)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    /// The path as the user would type it.
    pub path: PathBuf,
    /// The folder that holds its files, which is `path` unless that is a zip. Other paths start with it.
    pub root: PathBuf,
    /// Other problems have the same `root`, as in a flat round.
    pub shares_folder: bool,
    /// No verdict depends on this. What a format implies is in the other fields.
    pub format: Format,
    pub task: Task,
    pub limits: Limits,
    pub limit_rules: LimitRules,
    /// The limits of checkers, interactors, validators and generators.
    pub tool_limits: Limits,
    /// The cases, in judging order.
    pub cases: Vec<Case>,
    /// The cache's folder of cases that another tool keeps as text, and the file in which it keeps them.
    pub unpacked_cases: Option<(PathBuf, PathBuf)>,
    /// The cache's folder that holds a copy of each student's folder, under `judge grade`.
    pub class_folder: Option<PathBuf>,
    pub new_cases: NewCases,
    pub generation: Generation,
    pub validation: Validation,
    pub scoring: Scoring,
    /// The program that turns the results in a Kattis group into that group's result.
    pub grader: Option<Source>,
    /// The solutions that the call chose. Those that are meant to pass come first.
    pub solutions: Vec<Solution>,
    pub jury: Jury,
    pub build: BuildRules,
    pub languages: Arc<Languages>,
    /// Every settings file that was read, or that would have been read if it existed.
    pub settings: Vec<PathBuf>,
    pub diagnostics: Diagnostics,
    pub passed_over: Vec<PassedOver>,
}

impl Problem {
    /// A problem in the folder `path` with every default, and nothing in it yet.
    pub fn new(name: String, path: &Path, format: Format, languages: Arc<Languages>) -> Self {
        Self {
            name,
            title: None,
            path: path.to_owned(),
            root: path.to_owned(),
            shares_folder: false,
            format,
            task: Task::default(),
            limits: Limits::SOLUTION,
            limit_rules: LimitRules::default(),
            tool_limits: Limits::TOOL,
            cases: Vec::new(),
            unpacked_cases: None,
            class_folder: None,
            new_cases: NewCases::default(),
            generation: Generation::default(),
            validation: Validation::default(),
            scoring: Scoring::default(),
            grader: None,
            solutions: Vec::new(),
            jury: Jury::default(),
            build: BuildRules { limits: Limits::BUILD, submitted: Source::default(), code_limit: None },
            languages,
            settings: Vec::new(),
            diagnostics: Diagnostics::default(),
            passed_over: Vec::new(),
        }
    }

    /// One of its files, as people should read it.
    pub fn show(&self, file: &Path) -> String {
        if let Some(inner) = self.class_folder.as_ref().and_then(|class| file.strip_prefix(class).ok()) {
            return with_slashes(inner);
        }
        let file = match &self.unpacked_cases {
            Some((copies, original)) if file.starts_with(copies) => original,
            _ => file,
        };
        let shown =
            file.strip_prefix(&self.root).map_or_else(|_| file.to_owned(), |inner| self.path.join(inner));
        let shown: PathBuf = shown.components().collect();
        let short = shown.strip_prefix(".").ok().filter(|short| !short.as_os_str().is_empty());
        with_slashes(short.unwrap_or(&shown))
    }

    /// As [`Self::show`], for a path from the problem's folder, such as `data/secret`.
    pub fn show_inner(&self, inner: impl AsRef<Path>) -> String {
        self.show(&self.root.join(inner))
    }

    /// As [`Self::show`], for a list that may be long.
    pub fn show_some(&self, files: &[PathBuf]) -> String {
        some_of(&files.iter().map(|file| self.show(file)).collect::<Vec<_>>())
    }

    /// An error that names one of its files, and goes on with `what`.
    pub fn fault(&self, file: &Path, what: &str) -> Fault {
        Fault::problem(format!("{} {what}", self.show(file)))
    }

    /// As [`Self::fault`], for a warning.
    pub fn warn_of(&mut self, file: &Path, what: &str) {
        self.diagnostics.warn(format!("{} {what}", self.show(file)));
    }

    /// Replaces the limits that `origin` states.
    pub fn set_limits(&mut self, time: Option<Duration>, memory: Option<u64>, origin: Origin) {
        let (limits, rules) = (&mut self.limits, &mut self.limit_rules);
        if let Some(time) = time {
            (limits.time, rules.time) = (time, origin.clone());
        }
        if let Some(memory) = memory {
            (limits.memory, rules.memory, rules.larger_memory) = (memory, origin, None);
        }
    }

    /// The name of the language that a file's extension stands for. It is empty if there is none.
    pub fn language_name(&self, file: &Path) -> String {
        self.languages.of_file(file).map(|language| language.name.clone()).unwrap_or_default()
    }

    /// What the output for a case may be called in a folder of outputs: like its expected file, after the
    /// case, or as CMS asks. The first is the one to suggest.
    pub fn output_names(&self, case: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let expected = self.cases.iter().find(|it| it.name == case).and_then(|it| it.expected.as_deref());
        let inner = expected.and_then(|file| file.strip_prefix(&self.root).ok());
        // The folders above the case's name say nothing. A case may itself be a folder.
        let is_folder = inner.and_then(Path::parent).is_some_and(|folder| folder.ends_with(case));
        let depth = case.split('/').count() + usize::from(is_folder);
        let short =
            inner.map(|it| PathBuf::from_iter(it.iter().skip(it.iter().count().saturating_sub(depth))));
        let usual =
            [format!("output{case}.txt"), format!("output_{case:0>3}.txt"), format!("output_{case}.txt")];
        let usual = usual.into_iter().filter(|name| !name.contains('/'));
        let named = [format!("{case}.{}", self.new_cases.expected_extension)].into_iter().chain(usual);
        short.into_iter().chain(named.map(PathBuf::from))
    }

    /// A file that is called after the problem is a solution, even if its name sounds like a tool's.
    pub fn is_called(&self, stem: &str) -> bool {
        name_key(stem).eq_ignore_ascii_case(&name_key(&self.name))
    }

    /// The names of the cases that a recipe calls for, and that are not there.
    pub fn unwritten_cases(&self) -> Vec<&String> {
        let written = LazyCell::new(|| self.cases.iter().map(|case| &case.name).collect::<HashSet<_>>());
        self.generation
            .recipes
            .iter()
            .map(|recipe| &recipe.case)
            .filter(|name| !written.contains(name))
            .collect()
    }

    /// The indexes of the cases, other than samples, that are in no group.
    pub fn ungrouped_cases(&self) -> Vec<usize> {
        let grouped: HashSet<_> = self.scoring.subtasks().flat_map(|it| self.scoring.cases_of(it)).collect();
        (0..self.cases.len()).filter(|case| !self.cases[*case].sample && !grouped.contains(case)).collect()
    }

    /// The chosen solutions that are meant to pass.
    pub fn passing(&self) -> impl Iterator<Item = &Solution> {
        self.solutions.iter().filter(|solution| solution.expectation.must_pass())
    }

    /// Records that `paths` are not used. Every run shows a warning, and only `judge list` shows a note.
    pub fn pass_over(&mut self, kind: FileKind, paths: impl IntoIterator<Item = PathBuf>, why: Diagnostic) {
        self.passed_over.push(PassedOver { kind, paths: paths.into_iter().collect(), why });
    }

    /// As [`Self::pass_over`], unless there are no `paths`. Their names replace `{}` in the message.
    pub fn pass_over_any(&mut self, kind: FileKind, paths: Vec<PathBuf>, why: Diagnostic) {
        if !paths.is_empty() {
            let message = why.message.replace("{}", &self.show_some(&paths));
            self.pass_over(kind, paths, Diagnostic { message, ..why });
        }
    }

    /// What every run of the problem has to tell the user.
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.warnings_but(None)
    }

    /// The warnings, less those about files of one kind that are passed over.
    pub fn warnings_but(&self, kind: Option<FileKind>) -> impl Iterator<Item = &Diagnostic> {
        let passed_over =
            self.passed_over.iter().filter(move |files| Some(files.kind) != kind).map(|files| &files.why);
        self.diagnostics.iter().chain(passed_over.filter(|why| why.level != Level::Note))
    }

    /// Its cases, its settings and the sources of its programs.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let solutions = self.solutions.iter().chain(&self.jury.submissions).map(|solution| &solution.source);
        let sources = self.tools().into_iter().map(|(_, source)| source).chain(solutions);
        let graders = self.build.submitted.grader.iter().flat_map(|grader| &grader.files);
        let others = self.settings.iter().chain(graders).chain(sources.map(|source| &source.path));
        self.cases.iter().flat_map(Case::files).chain(others.map(PathBuf::as_path))
    }

    /// The programs that decide verdicts or check inputs, with the word for each one's role.
    pub fn tools(&self) -> Vec<(&'static str, &Source)> {
        let validators = self.validation.validators.iter().map(|tool| ("validator", tool));
        let tools = self.task.tools().into_iter().chain(validators).map(|(role, tool)| (role, &tool.source));
        tools.chain(self.grader.iter().map(|grader| ("grader", grader))).collect()
    }
}

/// Where the limits come from, and how the time limit should relate to the submissions' times.
#[derive(Clone, Debug)]
pub struct LimitRules {
    pub time: Origin,
    pub memory: Origin,
    /// The memory limit is a guess, and this replaces it if an accepted submission needs more.
    pub larger_memory: Option<u64>,
    /// The output limit holds for stderr too.
    pub counts_stderr: bool,
    /// The time limit should be at least this many times the slowest accepted run.
    pub accepted_margin: f64,
    /// A submission that is too slow should take at least this many times the limit.
    pub too_slow_margin: f64,
    /// An inferred time limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for LimitRules {
    fn default() -> Self {
        Self {
            time: Origin::Default,
            memory: Origin::Default,
            larger_memory: None,
            counts_stderr: true,
            accepted_margin: 2.0,
            too_slow_margin: 1.5,
            resolution: Duration::from_millis(100),
        }
    }
}

impl LimitRules {
    /// A run that takes this long is clearly over `limit`, and not on its edge.
    pub fn too_slow(&self, limit: Duration) -> Duration {
        limit.mul_f64(self.too_slow_margin)
    }

    pub fn infers_time(&self) -> bool {
        self.time == Origin::Inferred
    }
}

/// Where a limit comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Default,
    Flag,
    /// It follows from the slowest accepted run.
    Inferred,
    #[serde(untagged)]
    File(PathBuf),
}

/// How the inputs are checked.
#[derive(Debug, Default)]
pub struct Validation {
    pub spec: Option<SpecFile>,
    /// Where the spec is, or would be.
    pub spec_path: PathBuf,
    /// The groups that a spec's rules may name, once for each glob of their cases.
    pub groups: Vec<(String, GlobMatcher)>,
    pub validators: Vec<Tool>,
    /// A validator runs once for each group of a case, with `--group NAME`.
    pub passes_groups: bool,
    /// The package has a further validator, which the judge cannot run.
    pub is_partial: bool,
    pub probes: Vec<Probe>,
}

impl Validation {
    pub fn checks_inputs(&self) -> bool {
        self.spec.is_some() || !self.validators.is_empty()
    }

    /// The groups that the case of this name is in, or would be in.
    pub fn groups_of(&self, case: &str) -> Vec<String> {
        let own = self.groups.iter().filter(|(_, glob)| covers_case(glob, case));
        own.map(|(name, _)| name.clone()).collect()
    }
}

/// The text of `input.spec`. Only the commands that need it parse it, so a slip in it never stops a run.
#[derive(Clone, Debug)]
pub struct SpecFile {
    pub shown: String,
    pub text: String,
}

/// The solutions that the problem's answers and limits come from. `-s` does not change them.
#[derive(Debug, Default)]
pub struct Jury {
    /// The problem's own solutions, whatever verdict each should get. They decide an inferred limit.
    pub submissions: Vec<Solution>,
    /// The first is the reference, whose output becomes expected files. The others must agree with it.
    pub references: Vec<Source>,
    /// The problem's settings name the reference, so it is not a guess.
    pub is_named: bool,
    /// Slow solutions that are called `brute` or the like, which `stress` trusts first.
    pub brute_forces: Vec<Source>,
}

impl Jury {
    pub fn reference(&self) -> Option<&Source> {
        self.references.first()
    }

    /// The words that the submissions' rules look for in a checker's messages.
    pub fn sought_messages(&self) -> Vec<String> {
        self.submissions
            .iter()
            .flat_map(|it| &it.expectation.rules)
            .flat_map(|rule| rule.message.clone())
            .collect()
    }
}

/// How the problem's programs and its solutions are built.
#[derive(Clone, Debug)]
pub struct BuildRules {
    pub limits: Limits,
    /// What every solution is built with, whoever wrote it. Its `path` is empty.
    pub submitted: Source,
    /// The most bytes that a solution's files may hold.
    pub code_limit: Option<u64>,
}

impl BuildRules {
    /// The solution at `path`, as this problem has it built.
    pub fn solution_at(&self, path: PathBuf) -> Source {
        Source { path, ..self.submitted.clone() }
    }
}

/// Files that were seen and are not used, and the reason.
#[derive(Clone, Debug)]
pub struct PassedOver {
    pub kind: FileKind,
    pub paths: Vec<PathBuf>,
    pub why: Diagnostic,
}

/// What a file looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    Case,
    Solution,
    /// A checker, a validator or another of the problem's own programs.
    Tool,
    Settings,
    Other,
}

/// The form in which the name of a problem is compared with that of a solution, or of its solutions' folder.
pub fn name_key(name: &str) -> String {
    name.replace('_', "-")
}
