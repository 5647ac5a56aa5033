//! `judge stress`: searches for an input on which a solution fails, shrinks it, and saves it as a case.

mod largest;
mod programs;
mod reduce;
mod seeds;
mod setup;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::programs::{Finding, Inputs, Programs};
use self::seeds::{Failure, Seeds};
pub use self::setup::Setup;
use super::call::one_case;
use super::new_case::{CaseStore, is_blank};
use crate::base::diagnostic::{Blame, Diagnostic, Diagnostics, Fault, Status};
use crate::base::units::{Limits, show_time};
use crate::cache::hash_file;
use crate::commands::shrink::Reduced;
use crate::discover::Overrides;
use crate::engine::{HeldInput, Options, Session, Toolkit, infer_limits, rerun_command, unbounded_warning};
use crate::model::{CaseResult, FileKind, Problem, SavedCase, Solution, Source, StressEvent};

pub struct StressPlan {
    /// The problem, or a solution's source file.
    pub path: PathBuf,
    pub solutions: Vec<PathBuf>,
    pub reference: Option<PathBuf>,
    /// A file, perhaps with arguments.
    pub generator: Option<String>,
    pub generator_args: Vec<String>,
    /// A spec or its file, in place of the problem's own.
    pub spec: Option<String>,
    /// Further rules for the spec.
    pub rules: Option<String>,
    /// Only the largest inputs are tried, and only against the limits.
    pub largest: bool,
    /// This case is shrunk, in place of a search.
    pub case: Option<String>,
    pub seed: u64,
    /// Without a number, the search goes on until it is interrupted.
    pub runs: Option<u64>,
    /// Without a time, the input is not shrunk.
    pub shrink_time: Option<Duration>,
    pub overrides: Overrides,
    pub options: Options,
}

type Observer<'a> = &'a (dyn Fn(StressEvent<'_>) + Sync);

/// A stress test whose programs are built.
struct Stress<'a> {
    plan: &'a StressPlan,
    programs: &'a Programs<'a>,
    observer: Observer<'a>,
}

pub fn stress(
    plan: &StressPlan,
    setup: &Setup,
    session: &Session,
    observer: Observer<'_>,
) -> Result<Status, Fault> {
    let problem = &setup.problem;
    // A solution that `run` passes over, such as a loose brute force, may well have a part here.
    let warnings = problem.warnings_but(Some(FileKind::Solution)).cloned();
    session.warnings().chain(warnings).for_each(|warning| observer(StressEvent::Said(warning)));
    let toolkit = Toolkit::new(session, problem);
    let programs = match Programs::build(setup, &toolkit, plan, limits_of(plan, problem, session, observer)?)?
    {
        Ok(programs) => programs,
        Err(compile_error) => {
            observer(StressEvent::Said(compile_error));
            return Ok(Status::SolutionFailed);
        }
    };
    let stress = Stress { plan, programs: &programs, observer };
    match (&programs.inputs, &plan.case) {
        (Inputs::Spec(spec, _), _) if plan.largest => stress.measure(spec),
        (_, Some(case)) => stress.shrink_case(case),
        _ => stress.search(),
    }
}

/// An inferred time limit holds only for the cases that it follows from, since a new one could raise it.
fn limits_of(
    plan: &StressPlan,
    problem: &Problem,
    session: &Session,
    observer: Observer<'_>,
) -> Result<Limits, Fault> {
    if !problem.limit_rules.infers_time() {
        return Ok(problem.limits);
    }
    let mut notes = Diagnostics::default();
    let inferred = plan.case.is_some().then(|| {
        let mut toolkit = Toolkit::new(session, problem);
        toolkit.keep_results(true);
        infer_limits(&toolkit, 0, &mut notes)
    });
    let limits = match inferred {
        None | Some(Err(Fault::Error(_))) => {
            notes.note(format!(
                "no time limit is given, so a run gets {}; -t sets one",
                show_time(problem.limits.time)
            ));
            problem.limits
        }
        Some(inferred) => inferred?,
    };
    notes.into_iter().for_each(|note| observer(StressEvent::Said(note)));
    Ok(limits)
}

impl Stress<'_> {
    fn say(&self, diagnostic: Diagnostic) {
        (self.observer)(StressEvent::Said(diagnostic));
    }

    fn search(&self) -> Result<Status, Fault> {
        let Self { plan, programs, observer } = *self;
        let Setup { problem, reference, .. } = programs.setup;
        let generator = match &programs.inputs {
            Inputs::Generator(generator) => &generator.name,
            _ => problem.validation.spec.as_ref().map_or("", |spec| &spec.shown),
        };
        observer(StressEvent::Started {
            problem: &problem.name,
            solutions: &problem.solutions.iter().map(|solution| solution.name.as_str()).collect::<Vec<_>>(),
            reference: programs.reference.as_ref().map(|reference| reference.name.as_str()),
            generator,
            seed: plan.seed,
            runs: plan.runs,
        });
        if let Inputs::Spec(spec, _) = &programs.inputs
            && let Some(guess) = unbounded_warning(spec)
        {
            self.say(guess);
        }

        let content = |source: &Source| hash_file(&source.path).ok();
        let is_copy = |it: &&Solution| {
            reference.as_ref().and_then(content).is_some_and(|own| Some(own) == content(&it.source))
        };
        for copy in problem.solutions.iter().filter(is_copy) {
            let warning = Diagnostic::warning(format!(
                "the reference is a copy of {}, so it will agree with it.",
                copy.name
            ));
            self.say(warning.help("Write a simple solution of its own."));
        }

        let (seeds, runs) = (Seeds::new(programs, plan.seed), plan.runs.unwrap_or(u64::MAX));
        let end = seeds.run(runs, &|passed| observer(StressEvent::Passed(passed)));
        let passed = end.as_ref().map_or(runs, |(run, _)| *run);
        let seed = seeds.seed(passed);
        let failure = match end.map(|(_, failure)| failure) {
            None | Some(Err(Fault::Interrupted)) => {
                observer(StressEvent::NoFailure { runs: passed, next_seed: seed });
                seeds.doubts().into_iter().for_each(|doubt| self.say(doubt));
                seeds.reference_failure()
            }
            Some(failure) => Some(failure?),
        };
        match failure {
            None => Ok(Status::Success),
            Some(Failure::Reference(seed, result)) => {
                let program =
                    &reference.as_ref().map(|source| problem.show(&source.path)).unwrap_or_default();
                self.show(program, *result, &format!("seed {seed}"), None);
                let help = match programs.inputs {
                    Inputs::Generator(_) => {
                        "Correct it, or have the generator print inputs that it can solve."
                    }
                    _ => "Correct it, or add the rule that this input breaks to the spec.",
                };
                Err(Fault::problem(format!(
                    "the reference {program} failed with seed {seed}, so that input has no answer."
                ))
                .help(help))
            }
            Some(Failure::Solution(finding)) => {
                observer(StressEvent::Found { runs: passed + 1, seed });
                self.follow_up(*finding, &format!("seed {seed}"))
            }
        }
    }

    fn shrink_case(&self, pattern: &str) -> Result<Status, Fault> {
        let programs = self.programs;
        let (problem, toolkit) = (&programs.setup.problem, programs.toolkit);
        let case = one_case(problem, &pattern.into())?;
        toolkit.complete(&[case], &|_| {})?;
        let (case, mut slot) = (&toolkit.cases()[case], toolkit.session.pool.slot());
        let name = &case.name;
        let input = HeldInput::of_case(case)?;
        toolkit.require_valid(&mut slot, case, Some(&input))?;
        let answer = programs.answer(&mut slot, &input, |limits| limits)?;
        programs
            .reference
            .iter()
            .try_for_each(|reference| toolkit.require_pass(reference, case, answer.run.clone()))?;
        let finding = programs.first_failure(&mut slot, input, answer)?;
        drop(slot);
        match finding {
            Some(finding) if !finding.result.verdict.is_rejection() => {
                Err(Fault::problem(finding.result.message))
            }
            Some(finding) => self.follow_up(finding, name),
            None if programs.lacks_answers() => Err(Fault::problem(format!(
                "nothing crashes on {name}, and to shrink a wrong answer takes a reference."
            ))
            .help("Write a simple, slow solution, and name it with --reference FILE.")),
            None => {
                self.say(Diagnostic::note(format!(
                    "nothing fails on {name}, so there is nothing to shrink."
                )));
                Ok(Status::Success)
            }
        }
    }

    /// Shrinks, saves and shows a finding. Ctrl-C cuts the shrinking short, but loses nothing.
    fn follow_up(&self, original: Finding, source: &str) -> Result<Status, Fault> {
        let Self { plan, programs, observer } = *self;
        let problem = &programs.setup.problem;
        let warn = |warning: String| self.say(Diagnostic::warning(warning));
        let smaller = plan.shrink_time.and_then(|time| {
            let (deadline, progress) =
                (Instant::now() + time, |input: &[u8]| observer(StressEvent::Shrinking(input)));
            progress(&original.input);
            let Reduced { smaller, fault } = reduce::reduce(programs, &original, deadline, &progress);
            let ran_out_of_time = fault == Some(Fault::Interrupted) && Instant::now() >= deadline;
            observer(StressEvent::Shrunk {
                original: &original.input,
                smaller: smaller.as_ref().map(|it| &it.input[..]),
                ran_out_of_time,
            });
            fault
                .into_iter()
                .flat_map(Fault::diagnostic)
                .for_each(|error| warn(format!("shrinking stopped early: {error}")));
            smaller
        });
        let unchecked = (smaller.is_some() && !problem.validation.checks_inputs()).then_some(&original);
        let mut finding = smaller.unwrap_or_else(|| original.clone());
        let saved = save(programs, &finding, unchecked);

        self.explain(&mut finding);
        let solution = &problem.solutions[finding.solution];
        self.show(&solution.name, finding.result, source, saved.as_ref().ok().map(|(case, _)| case));
        match saved {
            Ok((case, original)) => {
                let rerun = &rerun_command(problem, &solution.source, &case.name, &plan.options);
                observer(StressEvent::Saved { case: &case, original: original.as_ref(), rerun });
            }
            Err(Fault::Error(why)) if why.blame == Blame::Problem => {
                warn(format!("the input is not saved: {why}"));
                self.keep_outside("failing.in", &finding.input)?;
            }
            Err(fault) => return Err(fault),
        }
        if programs.reference.is_some() && problem.task.has_answers() && is_blank(&finding.answer.text) {
            warn(
                "the reference printed nothing for this input. Make sure that an empty answer is right."
                    .to_owned(),
            );
        }
        Ok(Status::SolutionFailed)
    }

    /// Keeps an input that cannot be a case in the cache, and says where.
    fn keep_outside(&self, name: &str, input: &[u8]) -> Result<(), Fault> {
        let cache = &self.programs.toolkit.session.cache;
        let folder =
            cache.folder_with(&[(name.to_owned(), input.to_vec())], "keep the input in the cache")?;
        (self.observer)(StressEvent::Kept(&folder.join(name)));
        Ok(())
    }

    fn explain(&self, finding: &mut Finding) {
        (self.observer)(StressEvent::Explaining);
        // The failure is known, so it is shown whatever comes of this.
        let _ = self.plan.options.explain.map(|recheck| self.programs.explain(finding, recheck));
    }

    /// Shows a failure under the name of its saved case, or else under the `source` of its input.
    fn show(&self, program: &str, mut result: CaseResult, source: &str, saved: Option<&SavedCase>) {
        let problem = &self.programs.setup.problem;
        result.name = saved.map_or(source, |case| &case.name).to_owned();
        result.detail_mut().input_path = saved.map(|case| problem.show(&case.input)).unwrap_or_default();
        (self.observer)(StressEvent::Failed { program, result: &result });
    }
}

/// Stores `finding` under the next free number, and `original` beside it.
fn save(
    programs: &Programs<'_>,
    finding: &Finding,
    original: Option<&Finding>,
) -> Result<(SavedCase, Option<SavedCase>), Fault> {
    let problem = &programs.setup.problem;
    let store = CaseStore::of(problem)?;
    let save = |finding: &Finding, suffix: &str| -> Result<SavedCase, Fault> {
        let answer = store.answer_to_keep(&finding.answer.text).filter(|_| !programs.lacks_answers());
        if let Some(twin) = store.find(&finding.input, answer) {
            return Ok(SavedCase {
                name: twin.name.clone(),
                input: twin.input.clone(),
                expected: twin.expected.clone(),
                was_there: true,
            });
        }
        if programs.case.rules != problem.new_cases.stress_case().rules {
            return Err(Fault::problem(
                "its case has settings that a new one would lack, so its answer might not hold.",
            )
            .help("Put it beside that case yourself."));
        }
        // The original is saved first, so a number is free for either if the finding's own name is.
        store.save_numbered(problem.new_cases.stress_prefix, suffix, &finding.input, answer)
    };
    let original = original.map(|original| save(original, "-original")).transpose()?;
    Ok((save(finding, "")?, original))
}
