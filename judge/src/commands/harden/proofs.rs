//! Turns failures into holes, each with an input that is as small as the time allows.

use std::sync::Arc;
use std::time::Instant;

use super::Finding;
use super::mutants::Exposure;
use super::panel::{Panel, Test};
use crate::base::diagnostic::Fault;
use crate::base::units::count;
use crate::commands::shrink::Reduction;
use crate::engine::Slot;
use crate::model::{CaseResult, Hole, HoleKind, Verdict};

/// Has every accepted solution run on as many of the inputs as there is time for.
pub fn cross_check(panel: &Panel<'_>, tests: &[Arc<Test>], deadline: Instant) -> Result<(), Fault> {
    let answered = tests.iter().filter(|test| test.author().is_some());
    let runs: Vec<_> =
        answered.flat_map(|test| (0..panel.accepted.len()).map(move |by| (test, by))).collect();
    let run = |slot: &mut Slot<'_>, (test, by): &(&Arc<Test>, usize)| panel.result(slot, *by, test).map(drop);
    panel.clock.until(deadline, "comparing the accepted solutions", &runs, run).map(drop)
}

/// Looks for a timeout among the inputs that no solution answered, the smallest first.
pub fn confirm_timeouts(panel: &Panel<'_>, tests: &[Arc<Test>], deadline: Instant) -> Result<(), Fault> {
    let mut tests: Vec<_> =
        tests.iter().filter(|test| test.author().is_none() && panel.condemns(Verdict::Tle)).collect();
    tests.sort_by_key(|test| test.bytes);
    for test in tests {
        panel.confirm_timeouts(&mut panel.toolkit.session.pool.slot(), test)?;
        if Instant::now() >= deadline || panel.failures(test).any(|(_, it)| it.verdict == Verdict::Tle) {
            break;
        }
    }
    Ok(())
}

/// The smallest input on which each accepted solution is known to fail, for each way in which it does.
pub fn disputes(panel: &Panel<'_>, tests: &[Arc<Test>]) -> Vec<Arc<Test>> {
    let mut tests = tests.to_vec();
    tests.sort_by_key(|test| test.bytes);
    let mut seen = Vec::new();
    tests.retain(|test| {
        let failures = panel.failures(test).map(|(by, result)| culprit(by, result));
        let new: Vec<_> = failures.filter(|failure| !seen.contains(failure)).collect();
        seen.extend(&new);
        !new.is_empty()
    });
    tests
}

/// A checker that fails is one hole, whichever solution it was judging.
fn culprit(solution: usize, result: &CaseResult) -> (usize, Verdict) {
    (if result.verdict == Verdict::Je { 0 } else { solution }, result.verdict)
}

/// Gives a finding for each solution that fails the test and is not `named` yet.
pub fn of_dispute(
    panel: &Panel<'_>,
    disputed: Arc<Test>,
    named: &mut Vec<(usize, Verdict)>,
    deadline: Instant,
) -> Result<Vec<Finding>, Fault> {
    let test = &*disputed;
    let settled = panel.is_settled(&mut panel.toolkit.session.pool.slot(), test)?.then(|| disputed.clone());
    let failures: Vec<_> = panel.failures(test).collect();
    let mut findings = Vec::new();
    for (by, result) in failures {
        if named.contains(&culprit(by, result)) {
            continue;
        }
        named.push(culprit(by, result));
        let fails = |slot: &mut Slot<'_>, smaller: &Test| {
            let again = panel.result(slot, by, smaller)?;
            Ok((again.verdict == result.verdict && smaller.author() == test.author()).then(|| again.clone()))
        };
        let (name, author) =
            (&panel.accepted[by].name, test.author().map(|author| &panel.accepted[author].name));
        let message = match (result.verdict, author) {
            (Verdict::Je, _) => format!("the output of {name} on a valid input cannot be judged"),
            (Verdict::Wa, Some(author)) if author == name => {
                let role = panel.toolkit.problem.task.tools().last().map_or("comparison", |(role, _)| role);
                format!("the {role} rejects the answer of {name} itself")
            }
            (Verdict::Wa, Some(author)) if settled.is_none() => format!(
                "{name} and {author} disagree on a valid input; correct one, or name the right one as `reference` in problem.json"
            ),
            (verdict, Some(author)) if settled.is_none() => format!(
                "{name} passes every case, but gets {verdict} on a valid input; to add that as a case, name {author} as `reference` in problem.json if it is right"
            ),
            (verdict, _) => format!("{name} passes every case, but gets {verdict} on a valid input"),
        };
        let hole = prove(panel, HoleKind::Solution, message, test, result, deadline, fails)?;
        findings
            .push(Finding { hole: Hole { program: Some(name.clone()), ..hole }, closer: settled.clone() });
    }
    Ok(findings)
}

pub fn of_exposure(panel: &Panel<'_>, exposure: Exposure, deadline: Instant) -> Result<Finding, Fault> {
    let Exposure { test, first, result, others } = exposure;
    let others = if others > 0 {
        format!(" (its input also fails {})", count(others, "other mutant"))
    } else {
        String::new()
    };
    let message = format!("a mutant with {} passes every case{others}", first.mutation.words());
    let fails = |slot: &mut Slot<'_>, smaller: &Test| {
        Ok(first.failure(panel, slot, smaller)?.filter(|again| again.verdict == result.verdict))
    };
    let hole = prove(panel, HoleKind::Mutant, message, &test, &result, deadline, fails)?;
    let hole =
        Hole { program: Some(first.file), mutation: Some(first.mutation), diff: Some(first.diff), ..hole };
    Ok(Finding { hole, closer: Some(test) })
}

fn prove(
    panel: &Panel<'_>,
    kind: HoleKind,
    message: String,
    test: &Test,
    result: &CaseResult,
    deadline: Instant,
    fails: impl Fn(&mut Slot<'_>, &Test) -> Result<Option<CaseResult>, Fault> + Sync,
) -> Result<Hole, Fault> {
    let toolkit = panel.toolkit;
    let mut proof = (test.input().to_vec(), result.clone());
    // A smaller input that nothing validates proves nothing, and each timeout would cost the whole limit.
    if toolkit.problem.validation.checks_inputs() && result.verdict != Verdict::Tle {
        let (spec, progress) =
            (toolkit.spec(&test.case.name)?, |_: &[u8]| panel.clock.show("shrinking inputs"));
        let reduction =
            Reduction { toolkit, case: &test.case, spec: spec.as_deref(), deadline, progress: &progress };
        let reduced = reduction.run(test.input(), |slot, input| {
            let smaller = panel.answer(slot, &test.case, input, test.author().unwrap_or(0))?;
            Ok(fails(slot, &smaller)?.map(|result| (smaller.input().to_vec(), result)))
        });
        if let Some(fault @ Fault::Error(_)) = reduced.fault {
            return Err(fault);
        }
        toolkit.session.cancel.check()?;
        proof = reduced.smaller.unwrap_or(proof);
    }
    let (input, result) = proof;
    Ok(Hole {
        result: Some(CaseResult { name: String::new(), ..result }),
        ..Hole::new(kind, message, &input)
    })
}
