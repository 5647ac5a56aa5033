//! `judge harden`: finds what a problem's cases miss, and writes cases that close the holes.
//!
//! Most mutants that pass the cases are as right as their solution, so their number means nothing. A hole is
//! reported only with an input that proves it.

mod bounds;
mod clock;
mod damage;
mod homes;
mod inputs;
mod mutants;
mod mutate;
mod panel;
mod proofs;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use self::clock::Clock;
use self::inputs::Inputs;
use self::panel::{Panel, Test};
use super::new_case::CaseStore;
use crate::base::diagnostic::{Diagnostic, Fault, Level, Status};
use crate::discover::{Broken, Loaded, name_of, path_of};
use crate::engine::{Session, Toolkit};
use crate::model::{HardenEvent, HardenReport, HardenedProblem, Hole, Problem};

pub struct HardenPlan {
    /// Each problem gets this long.
    pub time: Duration,
    pub write: bool,
}

/// Real mistakes are subtler than mutants, so a problem that has holes also gets varied inputs: this many for
/// each hole, until it has [`ENOUGH_CASES`].
const EXTRAS_PER_HOLE: usize = 3;
const ENOUGH_CASES: usize = 40;

type Observer<'a> = &'a (dyn Fn(HardenEvent<'_>) + Sync);

struct Finding {
    hole: Hole,
    /// The case that would close it. It is not shrunk, since a larger input catches more of the same kind.
    closer: Option<Arc<Test>>,
}

pub fn harden(
    plan: &HardenPlan,
    loaded: &[Loaded],
    session: &Session,
    observer: Observer<'_>,
) -> Result<HardenReport, Fault> {
    let mut problems = Vec::new();
    for loaded in loaded {
        let (name, path) = (name_of(loaded), path_of(loaded));
        let mut report =
            HardenedProblem { name: name.to_owned(), path: path.display().to_string(), ..Default::default() };
        report.diagnostics.extend(session.warnings().filter(|_| problems.is_empty()));
        let ended = match loaded {
            Ok(problem) => harden_problem(plan, problem, session, observer, &mut report),
            Err(Broken { fault, .. }) => Err(fault.clone()),
        };
        if let Err(fault) = ended {
            report.diagnostics.add(fault.diagnostic()?);
        }
        let found = if report.holes.is_empty() { Status::Success } else { Status::SolutionFailed };
        report.status = found.max(report.diagnostics.status());
        observer(HardenEvent::Finished(&report));
        problems.push(report);
    }
    Ok(HardenReport::new("harden", problems, |problem| problem.status))
}

fn harden_problem(
    plan: &HardenPlan,
    problem: &Problem,
    session: &Session,
    observer: Observer<'_>,
    report: &mut HardenedProblem,
) -> Result<(), Fault> {
    report.diagnostics.extend(problem.warnings().cloned());
    let store = plan.write.then(|| CaseStore::of(problem)).transpose()?;
    let toolkit = Toolkit::new(session, problem);
    let clock = Clock::start(&toolkit, plan.time, observer);
    clock.show("compiling");
    toolkit.complete(&(0..problem.cases.len()).collect::<Vec<_>>(), &|step| clock.show(step))?;
    toolkit.task(&mut session.pool.slot())?;
    let panel = Panel::gather(&toolkit, &clock, 0.15, &mut report.diagnostics)?;
    report.solutions = panel.accepted.iter().map(|solution| solution.name.clone()).collect();

    clock.show("damaging answers and inputs");
    report.holes = damage::checker(&panel)?;
    report.holes.extend(damage::validators(&panel, &mut report.diagnostics)?);

    let mut inputs = Inputs::make(&panel, 0.2, &mut report.diagnostics)?;
    let findings = match inputs.tests.is_empty() {
        false => search(&panel, &mut inputs, report)?,
        true => {
            // Finding nothing with nothing to try is no pass.
            let level = if report.holes.is_empty() { Level::Error } else { Level::Warning };
            report.diagnostics.add(no_inputs(problem, level));
            Vec::new()
        }
    };
    report.diagnostics.extend(panel.timeout_warning());
    if findings.is_empty() && report.holes.is_empty() && report.mutants.tried == 0 && report.mutants.total > 0
    {
        let message = format!("the time ran out before any mutant of {} was tried.", problem.name);
        return Err(Fault::problem(message).help("Give it more --time."));
    }
    let closers: Vec<_> = findings.iter().map(|finding| finding.closer.clone()).collect();
    let first = report.holes.len();
    report.holes.extend(findings.into_iter().map(|it| Hole { closable: it.closer.is_some(), ..it.hole }));
    if let Some(store) = store {
        let room = ENOUGH_CASES.saturating_sub(problem.cases.len());
        let extras = inputs.tests.iter().filter(|test| test.is_known_to_pass());
        for test in new_cases(closers.iter().flatten(), extras, room) {
            let answer = store.answer_to_keep(test.answer());
            let name = store.save_numbered(&test.case.name, "", test.input(), answer)?.name;
            let holes = report.holes[first..].iter_mut().zip(&closers);
            for (hole, _) in
                holes.filter(|(_, closer)| closer.as_ref().is_some_and(|it| it.input() == test.input()))
            {
                hole.case = Some(name.clone());
            }
            report.written.push(name);
        }
    }
    report.holes.sort_by_key(|hole| hole.kind);
    Ok(())
}

/// Each hole's closer, and then as many of the extras as there is `room` for. No input comes twice.
fn new_cases<'t>(
    closers: impl Iterator<Item = &'t Arc<Test>> + Clone,
    extras: impl Iterator<Item = &'t Arc<Test>>,
    room: usize,
) -> Vec<&'t Test> {
    let (mut seen, holes) = (HashSet::new(), closers.clone().count());
    let mut is_new = |test: &&'t Test| seen.insert(test.input());
    let mut chosen: Vec<_> = closers.map(Arc::as_ref).filter(&mut is_new).collect();
    let wanted = (EXTRAS_PER_HOLE * holes).min(room.saturating_sub(chosen.len()));
    chosen.extend(extras.map(Arc::as_ref).filter(is_new).take(wanted));
    chosen
}

/// Each step gets a share of the time that is left, so what one does not need goes to the next.
fn search(
    panel: &Panel<'_>,
    inputs: &mut Inputs<'_>,
    report: &mut HardenedProblem,
) -> Result<Vec<Finding>, Fault> {
    let clock = panel.clock;
    let mut findings = bounds::find(panel, inputs, clock.after(0.4))?;
    report.inputs = inputs.tests.len();
    proofs::confirm_timeouts(panel, &inputs.tests, clock.after(0.2))?;
    let (likely_cases, others) = inputs.tests.split_at(inputs.tests.len().min(ENOUGH_CASES));
    proofs::cross_check(panel, likely_cases, clock.after(0.45))?;
    proofs::cross_check(panel, others, clock.after(0.1))?;

    let mut chosen: Vec<_> = findings.iter().filter_map(|finding| finding.closer.clone()).collect();
    chosen.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let (exposures, counts) = mutants::hunt(panel, &inputs.tests, &chosen, clock.after(0.9))?;
    report.mutants = counts;

    let disputes = proofs::disputes(panel, &inputs.tests);
    let mut shares = (1..=disputes.len() + exposures.len()).rev().map(|left| clock.after(1.0 / left as f64));
    let mut named = Vec::new();
    for (test, deadline) in disputes.into_iter().zip(&mut shares) {
        findings.extend(proofs::of_dispute(panel, test, &mut named, deadline)?);
    }
    for (exposure, deadline) in exposures.into_iter().zip(shares) {
        findings.push(proofs::of_exposure(panel, exposure, deadline)?);
    }
    Ok(findings)
}

fn no_inputs(problem: &Problem, level: Level) -> Diagnostic {
    let has_source = problem.validation.spec.is_some() || {
        // A package's recipes have their seeds written out, and so make no new input.
        let generation = &problem.generation;
        generation.generator.is_some() || !generation.on_demand && generation.generators().next().is_some()
    };
    let message =
        format!("no valid input could be made for {}, so its cases were not put to the test.", problem.name);
    Diagnostic::new(level, message).help(match has_source {
        true => "Give it more --time, or correct what makes the inputs.".to_owned(),
        false => format!(
            "Describe the input in {}, which `judge spec` can draft, or write a generator.",
            problem.show(&problem.validation.spec_path)
        ),
    })
}

/// The first of each list, then the second of each, and so on.
fn interleave<T>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let mut ranked: Vec<_> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}
