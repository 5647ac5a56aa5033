//! The accepted solutions, and what each of them makes of an input.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::clock::Clock;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault};
use crate::base::folder::is_same;
use crate::base::sync::lock;
use crate::base::units::Limits;
use crate::compile::{Flavor, Outcome, Program};
use crate::engine::{self, HeldInput, Slot, Toolkit};
use crate::evaluate::Trial;
use crate::model::{Case, CaseResult, Source, Verdict};

/// A limit that is inferred from the cases grows with a new one. This stands in for it.
const INFERRED_TIME: Duration = Duration::from_secs(5);

pub struct Accepted {
    pub name: String,
    pub source: Source,
    pub program: Arc<Program>,
}

/// One of the problem's cases, or a valid input that might become one.
pub struct Test {
    pub case: Case,
    /// It is `None` for a case, whose files are read instead.
    pub made: Option<Made>,
    pub bytes: u64,
    /// Each accepted solution's, once it has run.
    results: Vec<OnceLock<CaseResult>>,
}

pub struct Made {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The solution that gave the answer, unless none could.
    pub author: Option<usize>,
}

impl Test {
    pub fn input(&self) -> &[u8] {
        self.made.as_ref().map_or(&[], |made| &made.input)
    }

    pub fn answer(&self) -> &[u8] {
        self.made.as_ref().map_or(&[], |made| &made.answer)
    }

    pub fn author(&self) -> Option<usize> {
        self.made.as_ref()?.author
    }

    /// Whether every accepted solution has run on it, and passed.
    pub fn is_known_to_pass(&self) -> bool {
        self.results.iter().all(|result| result.get().is_some_and(|it| it.verdict == Verdict::Ac))
    }
}

pub struct Panel<'a> {
    pub toolkit: &'a Toolkit<'a>,
    pub clock: &'a Clock<'a>,
    pub limits: Limits,
    /// The first one answers. It is the reference if that is named or answers are rounded, and else the quickest.
    pub accepted: Vec<Accepted>,
    /// The smallest come first.
    pub cases: Vec<Arc<Test>>,
    timeout: Mutex<Option<Timeout>>,
}

/// The smallest input on which a solution was too slow for a limit that is yet to be inferred.
struct Timeout {
    solution: usize,
    bytes: u64,
    result: CaseResult,
}

impl<'a> Panel<'a> {
    /// A solution that fails a case within this `share` of the time is left out, with a warning.
    pub fn gather(
        toolkit: &'a Toolkit<'a>,
        clock: &'a Clock<'a>,
        share: f64,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Fault> {
        let problem = toolkit.problem;
        let time = if problem.limit_rules.infers_time() { INFERRED_TIME } else { problem.limits.time };
        let (limits, accepted) = (Limits { time, ..problem.limits }, build(toolkit, diagnostics)?);
        let mut panel =
            Self { toolkit, clock, limits, accepted, cases: Vec::new(), timeout: Mutex::default() };
        let size = |case: &Case| case.input.metadata().map_or(0, |file| file.len());
        let mut cases: Vec<_> =
            toolkit.cases().iter().map(|case| panel.test(case, None, size(case))).collect();
        cases.sort_by_key(|case| case.bytes);
        let runs: Vec<_> =
            cases.iter().flat_map(|case| (0..panel.accepted.len()).map(move |by| (case, by))).collect();
        let (smallest, others) = runs.split_at(panel.accepted.len().min(runs.len()));
        toolkit.session.pool.map(smallest, |slot, (case, by)| panel.result(slot, *by, case).map(drop))?;
        clock.until(clock.after(share), "judging the cases", others, |slot, (case, by)| {
            panel.result(slot, *by, case).map(drop)
        })?;

        let mut order = Vec::new();
        for (by, solution) in panel.accepted.iter().enumerate() {
            let results = cases.iter().filter_map(|case| case.results[by].get());
            match results.clone().find(|result| result.verdict != Verdict::Ac) {
                None => order.push((by, results.map(|result| result.cpu_ms).sum::<f64>())),
                Some(CaseResult { verdict, name, .. }) => diagnostics.add(
                    Diagnostic::warning(format!(
                        "{} gets {verdict} on {name}, so it is left out.",
                        solution.name
                    ))
                    .help("`judge verify` shows why."),
                ),
            }
        }
        // Where answers may be rounded, the quickest solution's could be the roughest.
        let is_rounded = cases.iter().any(|test| test.case.rules.comparison.has_tolerance());
        let is_other = |by: usize| !(panel.is_named(by) || is_rounded && panel.is_reference(by));
        order.sort_by(|a, b| is_other(a.0).cmp(&is_other(b.0)).then(a.1.total_cmp(&b.1)));
        for case in &mut cases {
            case.results = order.iter().map(|(by, _)| case.results[*by].clone()).collect();
        }
        let mut accepted: Vec<_> = panel.accepted.into_iter().map(Some).collect();
        panel.accepted = order.iter().filter_map(|(by, _)| accepted[*by].take()).collect();
        panel.cases = cases.into_iter().map(Arc::new).collect();
        if panel.accepted.is_empty() {
            let message = format!("{} has no accepted solution that passes its cases.", problem.name);
            return Err(Fault::problem(message).help("Add one, or name it as `reference` in problem.json."));
        }
        Ok(panel)
    }

    fn is_reference(&self, solution: usize) -> bool {
        self.toolkit.problem.jury.reference().is_some_and(|it| it.path == self.accepted[solution].source.path)
    }

    fn is_named(&self, solution: usize) -> bool {
        self.toolkit.problem.jury.is_named && self.is_reference(solution)
    }

    fn test(&self, case: &Case, made: Option<Made>, bytes: u64) -> Test {
        Test { case: case.clone(), made, bytes, results: vec![OnceLock::new(); self.accepted.len()] }
    }

    /// Makes a test of a valid input. The solutions are asked for the answer in turn, from `first` on.
    pub fn answer(
        &self,
        slot: &mut Slot<'_>,
        home: &Case,
        input: HeldInput,
        first: usize,
    ) -> Result<Test, Fault> {
        let mut test = self.test(home, None, input.text.len() as u64);
        let (mut answer, mut author) = (Vec::new(), None);
        for (by, solution) in self.accepted.iter().enumerate().skip(first) {
            answer.clear();
            let trial = self.toolkit.trial(slot, &solution.program, home, self.limits)?;
            let run = Trial { held: input.with_answer(b""), ..trial }.answer(slot, &mut answer)?;
            author = (run.verdict == Verdict::Ac).then_some(by);
            // A checker or an interactor may reject even the author, and a timeout needs a steadier run.
            if run.verdict != Verdict::Tle && (author.is_none() || self.toolkit.problem.task.compares()) {
                test.results[by] = run.into();
            }
            if author.is_some() {
                break;
            }
        }
        Ok(Test { made: Some(Made { input: input.text, answer, author }), ..test })
    }

    pub fn too_slow(&self) -> Duration {
        self.toolkit.problem.limit_rules.too_slow(self.limits.time)
    }

    pub fn judge(
        &self,
        slot: &mut Slot<'_>,
        program: &Program,
        test: &Test,
        time: Duration,
    ) -> Result<CaseResult, Fault> {
        let held = test.made.as_ref().map(|made| HeldInput::new(made.input.clone())).transpose()?;
        let trial = self.toolkit.trial(slot, program, &test.case, Limits { time, ..self.limits })?;
        let trial = Trial { held: held.as_ref().and_then(|input| input.with_answer(test.answer())), ..trial };
        // A run under a tightened limit only probes, so it is not worth the whole machine.
        if time < self.limits.time { trial.judge(slot) } else { engine::judge_steadily(slot, &trial) }
    }

    pub fn result<'t>(
        &self,
        slot: &mut Slot<'_>,
        solution: usize,
        test: &'t Test,
    ) -> Result<&'t CaseResult, Fault> {
        if let Some(known) = test.results[solution].get() {
            return Ok(known);
        }
        // Such a timeout proves nothing, and a few more would take all the time.
        let is_as_large = |timeout: &&Timeout| test.made.is_some() && 2 * test.bytes > timeout.bytes;
        if let Some(timeout) = lock(&self.timeout).as_ref().filter(is_as_large) {
            return Ok(test.results[solution].get_or_init(|| timeout.result.clone()));
        }
        let result = self.judge(slot, &self.accepted[solution].program, test, self.limits.time)?;
        if result.verdict == Verdict::Tle && !self.condemns(result.verdict) && test.made.is_some() {
            *lock(&self.timeout) = Some(Timeout { solution, bytes: test.bytes, result: result.clone() });
        }
        Ok(test.results[solution].get_or_init(|| result))
    }

    /// Whether a verdict says that a program is wrong. Nothing is too slow for a limit that is yet to be inferred.
    pub fn condemns(&self, verdict: Verdict) -> bool {
        verdict != Verdict::Ac && !(verdict == Verdict::Tle && self.toolkit.problem.limit_rules.infers_time())
    }

    /// The solutions that are known to fail the test.
    pub fn failures<'t>(&self, test: &'t Test) -> impl Iterator<Item = (usize, &'t CaseResult)> {
        let known = test.results.iter().enumerate().filter_map(|(by, result)| Some((by, result.get()?)));
        known.filter(|(_, result)| self.condemns(result.verdict))
    }

    /// Whether every accepted solution passes the test. One that is too slow to tell leaves it in doubt.
    pub fn all_pass(&self, slot: &mut Slot<'_>, test: &Test) -> Result<bool, Fault> {
        for solution in 0..self.accepted.len() {
            if test.author().is_none() || self.result(slot, solution, test)?.verdict != Verdict::Ac {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the test's answer can be trusted, though some solution fails it: it is the named reference's, or
    /// two solutions give it and none another. A majority is not enough, as solutions often share a mistake.
    pub fn is_settled(&self, slot: &mut Slot<'_>, test: &Test) -> Result<bool, Fault> {
        let Some(author) = test.author() else { return Ok(false) };
        let verdicts = (0..self.accepted.len()).map(|by| Ok(self.result(slot, by, test)?.verdict));
        let verdicts = verdicts.collect::<Result<Vec<_>, Fault>>()?;
        let votes = |vote| verdicts.iter().filter(|verdict| **verdict == vote).count();
        let is_backed = self.is_named(author) || votes(Verdict::Ac) > 1 && votes(Verdict::Wa) == 0;
        Ok(is_backed && verdicts[author] == Verdict::Ac && votes(Verdict::Je) == 0)
    }

    /// Runs again each solution that gave no answer in time, and records it if it is far too slow.
    pub fn confirm_timeouts(&self, slot: &mut Slot<'_>, test: &Test) -> Result<(), Fault> {
        for (solution, known) in self.accepted.iter().zip(&test.results).filter(|(_, it)| it.get().is_none())
        {
            let result = self.judge(slot, &solution.program, test, self.too_slow())?;
            if result.verdict == Verdict::Tle {
                known.get_or_init(|| result);
            }
        }
        Ok(())
    }

    pub fn timeout_warning(&self) -> Option<Diagnostic> {
        let timeout = lock(&self.timeout);
        let (name, seconds) = (&self.accepted[timeout.as_ref()?.solution].name, INFERRED_TIME.as_secs());
        let message =
            format!("{name} takes over {seconds} s on a valid input, so large inputs were passed over.");
        Some(
            Diagnostic::warning(message).help("Give the problem a time limit, or make that solution faster."),
        )
    }
}

fn build(toolkit: &Toolkit<'_>, diagnostics: &mut Diagnostics) -> Result<Vec<Accepted>, Fault> {
    let (problem, session) = (toolkit.problem, toolkit.session);
    let own =
        problem.jury.submissions.iter().filter(|it| it.expectation.must_pass()).chain(problem.passing());
    let mut sources: Vec<&Source> = Vec::new();
    for source in problem.jury.references.iter().chain(own.map(|solution| &solution.source)) {
        if sources.iter().all(|known| !is_same(&known.path, &source.path)) {
            sources.push(source);
        }
    }
    let builds = session.pool.map(&sources, |slot, source| {
        session.builder.build(slot, problem, source, Flavor::Optimised, &|| {})
    })?;
    let mut accepted = Vec::new();
    for (source, build) in sources.into_iter().zip(builds) {
        let name = problem.show(&source.path);
        match build.outcome {
            Outcome::Ready(program) if program.is_outputs() => {}
            Outcome::Ready(program) => accepted.push(Accepted { name, source: source.clone(), program }),
            Outcome::NoToolchain(remedy) => diagnostics.warn(format!("{name} is left out: {remedy}")),
            Outcome::CompileError => diagnostics.add(
                Diagnostic::warning(format!("{name} does not compile, so it is left out."))
                    .help("`judge verify` shows why."),
            ),
        }
    }
    Ok(accepted)
}
