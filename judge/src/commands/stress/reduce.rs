//! Puts the shrinker's proposals to the reference and the solution.

use std::time::{Duration, Instant};

use super::programs::{Finding, Inputs, Programs};
use crate::base::diagnostic::Fault;
use crate::base::units::Limits;
use crate::commands::shrink::{Reduced, Reduction, probing_time};
use crate::engine::{HeldInput, Slot};
use crate::model::{CaseResult, Verdict};

/// `progress` is shown each smaller input.
pub fn reduce(
    programs: &Programs<'_>,
    original: &Finding,
    deadline: Instant,
    progress: &dyn Fn(&[u8]),
) -> Reduced<Finding> {
    let spec = match &programs.inputs {
        Inputs::Spec(spec, _) => Some(spec.clone()),
        _ => programs.toolkit.spec(&programs.case.name).ok().flatten(),
    };
    let (toolkit, case) = (programs.toolkit, &programs.case);
    let mut reduced = Reduction { toolkit, case, spec: spec.as_deref(), deadline, progress }
        .run(&original.input, |slot, input| fails_alike(programs, slot, original, input, true));
    // The result is confirmed alone and under the real limits, as the saved case will be judged.
    if let Some(smaller) = &reduced.smaller
        && let Ok(input) = HeldInput::new(smaller.input.clone())
        && let Ok(confirmed) = fails_alike(programs, &mut toolkit.session.pool.slot(), original, input, false)
    {
        reduced.smaller = confirmed;
    }
    reduced
}

/// While `is_searching`, the limits follow the original's runs: a smaller input that takes far longer has
/// sent the program astray.
fn fails_alike(
    programs: &Programs<'_>,
    slot: &mut Slot<'_>,
    original: &Finding,
    input: HeldInput,
    is_searching: bool,
) -> Result<Option<Finding>, Fault> {
    let adjust = |limits: Limits, run: &CaseResult| match run.verdict {
        _ if !is_searching => limits,
        Verdict::Tle => Limits { time: programs.setup.problem.limit_rules.too_slow(limits.time), ..limits },
        _ => Limits { time: probing_time(limits.time, run, Duration::from_millis(500)), ..limits },
    };
    let ask = if is_searching { Programs::quick_answer } else { Programs::answer };
    let answer = ask(programs, slot, &input, |limits| adjust(limits, &original.answer.run))?;
    if answer.run.verdict != Verdict::Ac {
        return Ok(None);
    }
    let (solution, limits) = (original.solution, adjust(programs.limits, &original.result));
    let result = programs.judge(slot, solution, &input, &answer, limits)?;
    let is_alike = result.verdict == original.result.verdict;
    Ok(is_alike.then_some(Finding { solution, input: input.text, answer, result }))
}
