//! A problem's own programs, each built when it is first needed.
//!
//! This is the one place that generates, validates and answers. Commands decide only where the bytes go.

mod on_demand;
mod spec;
mod validators;

use std::collections::HashMap;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

pub use self::spec::{parse_spec, parse_spec_for, recipe_spec, require_bounds, unbounded_warning};
use super::result_cache::{ResultCache, describe, tool_identity};
use super::{Session, dependencies};
use crate::base::diagnostic::{Diagnostic, Fault, cause};
use crate::base::folder::{RealPath, name_of};
use crate::base::sync::lock;
use crate::base::units::Limits;
use crate::base::wording::first_lines;
use crate::base::{files, text};
use crate::cache::{Key, Stamp, key_of};
use crate::compile::{Flavor, Outcome, Program};
use crate::evaluate::{self, BuiltTool, ForkServer, Held, Trial};
use crate::exec::{Input, Runner};
use crate::model::{
    Award, Case, CaseResult, Generator, Problem, Protocol, Recipe, Source, Task, Tool, Verdict,
};

/// This many lines of a compiler's log go into a message.
const LOG_LINES: usize = 15;

pub struct Toolkit<'a> {
    pub session: &'a Session,
    pub problem: &'a Problem,
    pub results: ResultCache,
    /// Failures are kept too, so that a program that does not compile is tried once.
    programs: Mutex<HashMap<Source, Result<Arc<Program>, Fault>>>,
    task: OnceLock<Task<BuiltTool>>,
    validators: OnceLock<Vec<validators::Validator>>,
    /// The cases with the files that were made on demand.
    completed: OnceLock<Vec<Case>>,
    outside: OnceLock<Key>,
    specs: spec::Specs,
    /// The cases that have an award of their own, by name.
    awards: HashMap<&'a str, Award>,
}

/// An input that exists only in memory.
pub struct HeldInput {
    pub text: Vec<u8>,
    file: Input,
}

impl HeldInput {
    pub fn new(text: Vec<u8>) -> Result<Self, Fault> {
        Ok(Self { file: Input::of(&text)?, text })
    }

    /// The case's input as a solution reads it.
    pub fn of_case(case: &Case) -> Result<Self, Fault> {
        let read = files::read_start(&case.input, u64::MAX).and_then(|bytes| as_input(bytes, case));
        Self::new(read.map_err(|error| Fault::file("read", &case.input, &error))?)
    }

    pub fn with_answer<'a>(&'a self, answer: &'a [u8]) -> Option<Held<'a>> {
        Some(Held { input: &self.file, answer })
    }
}

/// Why an input is not known to be valid.
pub enum Objection {
    Invalid {
        validator: String,
        words: String,
    },
    /// A validator went over a limit, which is no fault of the input.
    Undecided(String),
}

impl Objection {
    /// The error about `subject`, such as a case. The validator's words come last, and may quote the input.
    pub fn about(self, subject: &str, is_secret: bool) -> Diagnostic {
        let (message, words) = match self {
            Self::Invalid { validator, words } => {
                (format!("{subject} is invalid; correct it or {validator}, which says: "), words)
            }
            Self::Undecided(why) => (format!("{subject} could not be validated: "), why),
        };
        Diagnostic::error(message).quoting(words, is_secret)
    }
}

impl<'a> Toolkit<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem) -> Self {
        let (results, programs, task, validators, completed, outside, specs) = Default::default();
        let names = problem.cases.iter().map(|case| &*case.name);
        let awards = names.zip(problem.scoring.awards.iter().copied()).collect();
        Self { session, problem, results, programs, task, validators, completed, outside, specs, awards }
    }

    /// Opens the result cache, which is saved when the toolkit is dropped.
    pub fn keep_results(&mut self, reuses_earlier: bool) {
        let judge = std::env::current_exe().ok().and_then(|file| Stamp::of(&file));
        let root = self.problem.root.real_path().ok().map(PathBuf::into_os_string);
        let sandbox = self.session.sandbox.fingerprint();
        let key = key_of(&("results", root, &self.problem.name, judge, sandbox, self.outside()));
        self.results = ResultCache::open(&self.session.cache, key, reuses_earlier);
    }

    /// The state of the files that programs can read without their builds knowing.
    fn outside(&self) -> &[u8; 32] {
        let stamps = || dependencies::outside_builds(self.problem).stamps(self.problem);
        self.outside.get_or_init(stamps).as_bytes()
    }

    /// The problem's cases, with whatever files [`Self::complete`] has made for them.
    pub fn cases(&self) -> &[Case] {
        self.completed.get().unwrap_or(&self.problem.cases)
    }

    /// Builds a program, which messages call `title`. The inner error says that it does not compile.
    pub fn build(
        &self,
        runner: &mut Runner,
        title: &str,
        source: &Source,
        flavor: Flavor,
    ) -> Result<Result<Arc<Program>, Diagnostic>, Fault> {
        let build = self.session.builder.build(runner, self.problem, source, flavor, &|| {})?;
        match build.outcome {
            Outcome::Ready(program) => Ok(Ok(program)),
            Outcome::NoToolchain(remedy) => Err(cannot_build(title, &remedy)),
            Outcome::CompileError => {
                let log = first_lines(&build.result.log, LOG_LINES);
                Ok(Err(Diagnostic::error(format!("{title} does not compile:\n{log}"))))
            }
        }
    }

    /// Builds a program that the problem depends on, so a compile error is the problem's fault.
    /// `role` is "generator", "reference" and so on.
    pub fn tool(&self, runner: &mut Runner, role: &str, source: &Source) -> Result<BuiltTool, Fault> {
        let title = format!("the {role} {}", self.problem.show(&source.path));
        let known = lock(&self.programs).get(source).cloned();
        let program = known.unwrap_or_else(|| {
            let built = self.build(runner, &title, source, Flavor::Optimised).and_then(|built| Ok(built?));
            if !matches!(built, Err(Fault::Interrupted)) {
                lock(&self.programs).insert(source.clone(), built.clone());
            }
            built
        })?;
        Ok(BuiltTool {
            name: name_of(&source.path),
            title,
            protocol: Protocol::default(),
            program,
            limits: self.problem.tool_limits,
            sought: self.problem.jury.sought_messages(),
        })
    }

    /// The task, with its checkers and its interactor built.
    pub fn task(&self, runner: &mut Runner) -> Result<&Task<BuiltTool>, Fault> {
        get_or_try(&self.task, || {
            self.problem.task.try_map(&mut |role, tool| self.with_protocol(runner, role, tool))
        })
    }

    fn with_protocol(&self, runner: &mut Runner, role: &str, tool: &Tool) -> Result<BuiltTool, Fault> {
        let built = self.tool(runner, role, &tool.source)?;
        Ok(BuiltTool { name: tool.name.clone(), protocol: tool.protocol, ..built })
    }

    pub fn trial<'t>(
        &'t self,
        runner: &mut Runner,
        program: &'t Program,
        case: &'t Case,
        limits: Limits,
    ) -> Result<Trial<'t>, Fault> {
        Ok(Trial {
            problem: self.problem,
            task: self.task(runner)?,
            program,
            case,
            limits,
            award: self.award(case),
            overtime: 1.0,
            record: false,
            whole: false,
            held: None,
            stack: None,
        })
    }

    /// What a checker may award on the case.
    pub fn award(&self, case: &Case) -> Award {
        self.awards.get(&*case.name).copied().unwrap_or(self.problem.scoring.default_award)
    }

    /// Writes each recipe's input to its path. A failure names the first case that could not be made.
    pub fn generate(&self, inputs: &[(&Recipe, PathBuf)]) -> Result<(), Fault> {
        let runs = on_demand::share_runs(inputs.iter().cloned(), |(recipe, _)| recipe);
        self.session.pool.map(&runs, |slot, inputs| self.run_generator(slot, inputs)).map(drop)
    }

    fn run_generator(&self, runner: &mut Runner, inputs: &[(&Recipe, PathBuf)]) -> Result<(), Fault> {
        let (recipe, path) = &inputs[0];
        match &recipe.generator {
            Generator::Program(source) => {
                let title =
                    format!("cannot make {}: the generator `{}`", recipe.case, self.command_line(recipe));
                self.tool(runner, "generator", source)?.generate(runner, &title, inputs)
            }
            Generator::Spec { rules, seed } => {
                let input = self.follow_recipe(runner, &recipe.case, rules, *seed)?;
                std::fs::write(path, input).map_err(|error| Fault::system("save a generated input", &error))
            }
        }
    }

    /// What a generator prints, as a solution would read it from `case`. Messages call the run `title`.
    pub fn print_input(
        &self,
        runner: &mut Runner,
        generator: &BuiltTool,
        forks: Option<&ForkServer>,
        title: &str,
        args: &[String],
        case: &Case,
    ) -> Result<Vec<u8>, Fault> {
        // The input is held in memory.
        let limits =
            Limits { output: generator.limits.output.min(Limits::SOLUTION.output), ..generator.limits };
        let forked = forks.and_then(|forks| forks.run(runner, args, b"", limits.time));
        let printed = match forked.filter(|printed| printed.len() as u64 <= limits.output) {
            Some(printed) => printed,
            None => BuiltTool { limits, ..generator.clone() }.capture(runner, title, args, b"")?,
        };
        let unreadable =
            |error| Fault::problem(format!("{title} printed unreadable text: {}", cause(&error)));
        as_input(printed, case).map_err(unreadable)
    }

    /// A recipe as the user would type it.
    pub fn command_line(&self, recipe: &Recipe) -> String {
        match &recipe.generator {
            Generator::Program(source) => {
                [&[self.problem.show(&source.path)], &recipe.args[..]].concat().join(" ")
            }
            Generator::Spec { rules, .. } => format!("input.spec; {rules}").trim_end_matches("; ").to_owned(),
        }
    }

    /// Has the spec and each validator check the case's input, or `held` in its place, until one objects.
    pub fn validate(
        &self,
        runner: &mut Runner,
        case: &Case,
        held: Option<&HeldInput>,
    ) -> Result<Option<Objection>, Fault> {
        self.ask_spec(case, held)?
            .map_or_else(|| self.ask_validators(runner, case, held), |objection| Ok(Some(objection)))
    }

    /// The problem's reference, built. `help` is the way out if the problem has none.
    pub fn reference(&self, runner: &mut Runner, help: &str) -> Result<BuiltTool, Fault> {
        let path = self.problem.path.display();
        let missing =
            || Fault::problem(format!("{path} has no solution to take expected output from.")).help(help);
        self.as_reference(runner, self.problem.jury.reference().ok_or_else(missing)?)
    }

    /// A reference may take as long as the problem's own programs, so that a brute force can answer, and
    /// so that a limit that is tight on this machine does not cost the answers.
    pub fn as_reference(&self, runner: &mut Runner, source: &Source) -> Result<BuiltTool, Fault> {
        let (own, tools) = (self.problem.limits, self.problem.tool_limits);
        let limits = Limits {
            time: own.time.max(tools.time),
            memory: own.memory.max(tools.memory),
            output: own.output.max(Limits::SOLUTION.output),
        };
        Ok(BuiltTool { limits, ..self.tool(runner, "reference", source)? })
    }

    /// Writes the answer of `reference` for the case, or for `held` in its place. It is an answer only if
    /// the result is `AC`; see [`Self::require_pass`].
    pub fn answer(
        &self,
        runner: &mut Runner,
        reference: &BuiltTool,
        case: &Case,
        held: Option<&HeldInput>,
        to: &mut dyn Write,
    ) -> Result<CaseResult, Fault> {
        let trial = self.trial(runner, &reference.program, case, reference.limits)?;
        Trial { held: held.and_then(|held| held.with_answer(b"")), ..trial }.answer(runner, to)
    }

    /// A reference that fails one of the samples that a person wrote is not trusted with other cases.
    pub fn check_reference(&self, reference: &BuiltTool, samples: &[&Case]) -> Result<(), Fault> {
        let judge = |slot: &mut super::Slot<'_>, case: &&Case| {
            let result = self.trial(slot, &reference.program, case, reference.limits)?.judge(slot)?;
            self.require_pass(reference, case, result)
        };
        self.session.pool.map(samples, judge).map(drop)
    }

    /// Turns the failure of a reference into the problem's fault.
    pub fn require_pass(&self, reference: &BuiltTool, case: &Case, result: CaseResult) -> Result<(), Fault> {
        if result.verdict == Verdict::Ac {
            return Ok(());
        }
        let way_out = match self.problem.generation.on_demand {
            true => self.problem.generation.without_answers,
            false => "name another as `reference` in problem.json",
        };
        let stderr =
            result.detail.iter().flat_map(|detail| &detail.stderr).flat_map(|excerpt| &excerpt.lines);
        let cause = stderr.fold(result.message.clone(), |text, line| text + "\n" + &line.text);
        let (title, verdict, subject) = (&reference.title, result.verdict, self.describe(case));
        let message = format!(
            "{title} gets {verdict} on {subject}, so it gives no answers. Correct it, or {way_out}. The cause: "
        );
        Err(Diagnostic::error(message).quoting(cause, !case.sample).into())
    }

    /// A case's name, and where its input comes from.
    pub fn describe(&self, case: &Case) -> String {
        let problem = self.problem;
        match problem.generation.recipes.iter().find(|recipe| recipe.case == case.name) {
            _ if case.input.starts_with(&problem.root) && case.input.is_file() => {
                format!("{} ({})", case.name, problem.show(&case.input))
            }
            Some(recipe) => format!("{} (from `{}`)", case.name, self.command_line(recipe)),
            None => case.name.clone(),
        }
    }

    /// Judges an output that no solution printed.
    pub fn check_output(
        &self,
        runner: &mut Runner,
        case: &Case,
        output: &mut dyn Read,
    ) -> Result<CaseResult, Fault> {
        let task = self.task(runner)?;
        evaluate::check_output(runner, task, case, output)
    }

    /// As [`Self::check_output`], for a short output. Even a judge error is remembered, since a checker
    /// that fails on junk is what the caller looks for.
    pub fn check_junk(
        &self,
        runner: &mut Runner,
        case: &Case,
        mut output: &[u8],
    ) -> Result<CaseResult, Fault> {
        let (setting, files) = describe(self.task(runner)?, case);
        let about = ("output", setting, output);
        self.results.remember(&about, &files, || self.check_output(runner, case, &mut output))
    }

    /// What a Kattis grader prints for these results of a group.
    pub fn ask_grader(
        &self,
        runner: &mut Runner,
        grader: &Source,
        args: &[String],
        results: &str,
    ) -> Result<String, Fault> {
        let grader = self.tool(runner, "grader", grader)?;
        self.results.remember(&("grade", tool_identity(&grader), args, results), &[], || {
            let printed = grader.capture(runner, "the grader", args, results.as_bytes())?;
            Ok(String::from_utf8_lossy(&printed).into_owned())
        })
    }
}

impl Drop for Toolkit<'_> {
    fn drop(&mut self) {
        self.results.save(&self.session.cache);
    }
}

/// The fault for a program that has to run, and whose toolchain is missing.
pub fn cannot_build(title: &str, remedy: &str) -> Fault {
    Fault::machine(format!("cannot build {title}: {remedy}"))
}

/// What a solution would read if the case's input file held these bytes.
fn as_input(bytes: Vec<u8>, case: &Case) -> std::io::Result<Vec<u8>> {
    if case.rules.verbatim { Ok(bytes) } else { text::clean_input(&bytes) }
}

fn get_or_try<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Fault>) -> Result<&T, Fault> {
    cell.get().map_or_else(|| make().map(|value| cell.get_or_init(|| value)), Ok)
}
