//! What `run` and `verify` share: the way from a plan to problems that are ready to judge.

use super::changed::ChangedFiles;
use super::plan::{CasePattern, Plan};
use super::shard::{ProblemShare, Work};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault, Level};
use crate::base::units::{Limits, show_size, show_time};
use crate::base::wording::{nearest, some_of};
use crate::cache::Cache;
use crate::discover::{self, Broken, Loaded, SolutionChoice};
use crate::engine::{self, Machine, ProblemRun, Session, Stop, Toolkit};
use crate::format;
use crate::model::{Event, Observer, Problem, ProblemResult, Purpose, Report};

/// The problems of one call of `run` or `verify`, and the session that judges them.
pub struct Call<'a> {
    pub plan: &'a Plan,
    pub session: Session,
    pub problems: Vec<Loaded>,
    /// Some problem has a chosen case, which excuses the others from having one.
    has_chosen_case: bool,
}

/// A problem that has all its files and its limits.
pub struct Prepared<'a> {
    pub toolkit: Toolkit<'a>,
    pub limits: Limits,
    /// The indexes of the chosen cases.
    pub cases: Vec<usize>,
    /// These say where the limits came from.
    pub notes: Diagnostics,
}

/// A problem that is ready to judge, or the result of one that will not be judged.
pub type Preparation<'a> = Result<Prepared<'a>, Box<ProblemResult>>;

impl<'a> Call<'a> {
    /// Loads the problems. What concerns the call as a whole goes into `report`.
    pub fn open(plan: &'a Plan, machine: &Machine, report: &mut Report) -> Result<Self, Fault> {
        let mut problems = discover::load(&plan.request, &machine.cache);
        let session = Session::new(machine, problems.iter().flatten())?;
        // If nothing can run, warnings about the machine only bury the error.
        let of_machine = session.warnings().filter(|_| problems.iter().any(Result::is_ok));
        report.diagnostics.extend(of_machine.chain(idle_patterns(plan, &problems)));
        let unused_tree = unused_tree(&plan.request.choice, &problems);
        keep_changed(plan, &mut problems, &machine.cache, report)?;
        unused_tree.filter(|_| !problems.is_empty()).into_iter().for_each(|error| report.add(error));
        if plan.purpose == Purpose::Run {
            problems
                .iter_mut()
                .flatten()
                .for_each(|problem| problem.solutions.retain(|it| it.expectation.must_pass()));
        }
        Ok(Self::new(plan, session, problems))
    }

    pub fn new(plan: &'a Plan, session: Session, problems: Vec<Loaded>) -> Self {
        let has_chosen_case =
            problems.iter().flatten().flat_map(|problem| &problem.cases).any(|case| plan.cases.takes(case));
        Self { plan, session, problems, has_chosen_case }
    }

    /// Makes what a problem leaves out: generated files, and inferred limits. It fails only if it is interrupted.
    pub fn prepare<'c>(
        &'c self,
        index: usize,
        loaded: &'c Loaded,
        observer: Observer<'_>,
    ) -> Result<Preparation<'c>, Fault> {
        let (mut result, why) = match loaded {
            Err(Broken { name, path, format, fault }) => {
                let (name, path) = (name.clone(), path.display().to_string());
                (ProblemResult { name, path, format: *format, ..ProblemResult::default() }, fault.clone())
            }
            Ok(problem) => match self.make_ready(index, problem, observer) {
                Ok(prepared) => return Ok(Ok(prepared)),
                Err(fault) => (engine::heading(problem, problem.limits), fault),
            },
        };
        result.add(why.diagnostic()?);
        Ok(Err(Box::new(result)))
    }

    fn make_ready<'c>(
        &'c self,
        index: usize,
        problem: &'c Problem,
        observer: Observer<'_>,
    ) -> Result<Prepared<'c>, Fault> {
        let plan = self.plan;
        let cases = plan.cases.choose(&problem.cases);
        let no_match = cases.is_empty().then(|| self.no_match(problem));
        refusal(problem, &plan.request.choice, plan.purpose, no_match).map_or(Ok(()), Err)?;

        let working = |what: &str| observer(Event::Working { problem: index, what });
        let (mut toolkit, mut notes) = (Toolkit::new(&self.session, problem), Diagnostics::default());
        let infers_time = problem.limit_rules.infers_time();
        if plan.purpose == Purpose::Verify || infers_time {
            toolkit.keep_results(!plan.fresh);
        }
        toolkit.complete(&cases, &working)?;
        let mut limits = problem.limits;
        if infers_time {
            working(&format!("timing the accepted submissions of {}", problem.name));
            limits = engine::infer_limits(&toolkit, index, &mut notes)?;
        }
        if plan.purpose == Purpose::Run {
            // `run` executes every case that it reports.
            toolkit.results.forget_earlier();
        }
        if plan.options.debug {
            limits = engine::checked_limits(limits);
            notes.note(format!(
                "--debug: checked builds, with the limits relaxed to {} and {}",
                show_time(limits.time),
                show_size(limits.memory)
            ));
        }
        Ok(Prepared { toolkit, limits, cases, notes })
    }

    fn no_match(&self, problem: &Problem) -> Diagnostic {
        let (filter, path) = (&self.plan.cases, problem.show(&problem.root));
        let error = match filter.patterns.first() {
            Some(pattern) => {
                no_such_case(problem, pattern, if filter.only_samples { "sample" } else { "case" })
            }
            None => Diagnostic::error(format!("{path} has no samples."))
                .help("Put them in a folder named sample, or leave out --samples."),
        };
        Diagnostic { level: if self.has_chosen_case { Level::Warning } else { Level::Error }, ..error }
    }

    /// Under `--shard`, works out this shard's share of `works`, and records it in the report.
    /// `limits` are those that the problems will be judged under, if they are known yet.
    pub fn share(
        &self,
        works: &[Work<'_>],
        limits: &[Limits],
        report: &mut Report,
    ) -> Option<Vec<ProblemShare>> {
        let shard = self.plan.shard?;
        let settings = (&self.plan.request.overrides, self.plan.options.debug, limits);
        let share = shard.share(works, self.plan.purpose, &settings, &self.session.cache);
        report.shard = serde_json::to_value(&share).ok();
        report.note.get_or_insert_with(|| match share.problems.is_empty() {
            true => format!("nothing to judge: all the work falls to other shards than {shard}"),
            false => format!("this is shard {shard}; `judge merge` gives the verdicts on all cases"),
        });
        Some(share.problems)
    }
}

impl Prepared<'_> {
    /// Every chosen solution on every chosen case.
    pub fn run(&self, index: usize, stop: Stop) -> ProblemRun<'_> {
        ProblemRun::new(index, &self.toolkit, self.limits, &self.cases, stop)
    }
}

/// Why a call would not judge the problem. `of_flags` is what is wrong with the call's own choices.
pub fn refusal(
    problem: &Problem,
    choice: &SolutionChoice,
    purpose: Purpose,
    of_flags: Option<Diagnostic>,
) -> Option<Fault> {
    if problem.cases.is_empty() {
        return Some(format::no_cases(problem));
    }
    let lacks_solutions = match purpose {
        Purpose::Run => problem.passing().next().is_none(),
        Purpose::Verify => problem.solutions.is_empty(),
        Purpose::Grade => false,
    };
    of_flags.map(Fault::from).or_else(|| lacks_solutions.then(|| discover::no_solutions(problem, choice)))
}

/// A `-c` that matches nothing would go unnoticed beside one that does.
fn idle_patterns(plan: &Plan, problems: &[Loaded]) -> Vec<Diagnostic> {
    let cases = || problems.iter().flatten().flat_map(|problem| &problem.cases);
    if problems.iter().any(Result::is_err) || !cases().any(|case| plan.cases.takes(case)) {
        return Vec::new();
    }
    let idle = plan.cases.patterns.iter().filter(|pattern| !cases().any(|case| pattern.matches(&case.name)));
    idle.map(|pattern| Diagnostic::warning(format!("no case matches `{}`", pattern.text))).collect()
}

/// Without this error, the problem's own solutions would pass for someone who handed in nothing.
pub fn unused_tree(choice: &SolutionChoice, problems: &[Loaded]) -> Option<Diagnostic> {
    let tree = choice.unused_tree(problems)?;
    let example = tree.join(&problems.iter().flatten().next()?.name);
    let help = format!("Name each after its problem, as in {0}.cpp or {0}/main.cpp.", example.display());
    Some(Diagnostic::error(format!("no solution in {} was judged.", tree.display())).help(help))
}

/// Under `--changed-since`, drops the problems and solutions that the change cannot affect.
fn keep_changed(
    plan: &Plan,
    loaded: &mut Vec<Loaded>,
    cache: &Cache,
    report: &mut Report,
) -> Result<(), Fault> {
    let Some(revision) = &plan.changed_since else { return Ok(()) };
    let choice = &plan.request.choice;
    let changes = ChangedFiles::since(revision, loaded, choice)?;
    changes.strays(loaded, choice, cache).into_iter().for_each(|error| report.add(error));
    changes.narrow(loaded, choice, plan.purpose, cache);
    if loaded.is_empty() {
        report.note = Some(format!("nothing to judge: no solution or problem has changed since {revision}"));
    }
    Ok(())
}

/// The index of the case that `pattern` names, for the commands that take just one.
pub fn one_case(problem: &Problem, pattern: &CasePattern) -> Result<usize, Fault> {
    let name = |&case: &usize| &problem.cases[case].name;
    let matching: Vec<_> = (0..problem.cases.len()).filter(|case| pattern.matches(name(case))).collect();
    match matching[..] {
        [] if problem.cases.is_empty() => Err(format::no_cases(problem)),
        [] => Err(no_such_case(problem, pattern, "case").into()),
        [case] => Ok(case),
        _ => {
            let names = some_of(&matching.iter().map(name).collect::<Vec<_>>());
            Err(Fault::problem(format!("`{}` matches several cases: {names}.", pattern.text))
                .help("Name one."))
        }
    }
}

/// `kind` is what the pattern was to match: a "case" or a "sample".
fn no_such_case(problem: &Problem, pattern: &CasePattern, kind: &str) -> Diagnostic {
    let (path, names) = (problem.show(&problem.root), || problem.cases.iter().map(|case| case.name.as_str()));
    let help = match nearest(&pattern.text, names()) {
        Some(near) => format!("Did you mean {near}?"),
        None => format!("Its cases have names such as {}.", names().next().unwrap_or_default()),
    };
    Diagnostic::error(format!("no {kind} of {path} matches `{}`.", pattern.text)).help(help)
}
