//! Whether the cases and the time limit tell the right submissions from the wrong ones.

use super::skipped;
use crate::base::diagnostic::{Diagnostics, Fault, Status};
use crate::base::units::{Limits, millis, rounded, show_millis, show_time};
use crate::engine::{Options, ProblemRun, SolutionRun, Stop, Timing, judge_one};
use crate::model::{Bound, CaseResult, ProblemResult, SolutionResult, TimeBound, Verdict};

/// An inferred limit follows this machine, so a submission that is meant to fail in some other way may
/// run into it first. As on Kattis, it gets a second try with the safety margin.
pub fn grant_extra_time(run: &ProblemRun<'_>, result: &mut ProblemResult) -> Result<(), Fault> {
    let rules = &run.toolkit.problem.limit_rules;
    if !rules.infers_time() || result.status != Status::SolutionFailed {
        return Ok(());
    }
    let limits = Limits { time: rules.too_slow(run.limits.time), ..run.limits };
    for (chosen, solution) in run.solutions.iter().zip(&mut result.solutions) {
        let timed_out = solution.cases.iter().any(|case| case.verdict == Verdict::Tle);
        if solution.ok || !timed_out || chosen.solution.expectation.must_pass() {
            continue;
        }
        let again = ProblemRun { limits, solutions: vec![chosen.clone()], ..*run };
        let second = judge_one(&again, &Options::default(), &|_| {})?.solutions.pop();
        if let Some(second) = second.filter(|second| second.status() == Status::Success) {
            result.diagnostics.warn(format!(
                "{} does as expected only with extra time: it was given {}",
                second.name,
                show_time(limits.time)
            ));
            *solution = second;
        }
    }
    result.status = result.solutions.iter().map(SolutionResult::status).max().unwrap_or(result.status);
    Ok(())
}

/// Finds weak spots in the cases and the time limit. Two questions need cases that the verdicts did not:
/// whether a second case catches a wrong submission, and whether a too-slow one is far over the limit
/// anywhere. Each submission is run only until that is answered.
pub fn assess(
    run: &ProblemRun<'_>,
    results: &[SolutionResult],
    options: &Options,
) -> Result<Diagnostics, Fault> {
    let judged = || run.solutions.iter().zip(results);
    let solutions = judged().filter_map(|(chosen, result)| further_cases(run, chosen, result)).collect();
    let further = ProblemRun { solutions, ..*run };
    let options = Options { explain: None, ..options.clone() };
    let further_results = judge_one(&further, &options, &|_| {})?.solutions;

    let (mut findings, mut accepted, mut too_slow) = (Diagnostics::default(), Vec::new(), Vec::new());
    for (chosen, result) in judged() {
        let more = further.solutions.iter().zip(&further_results).find(|(_, more)| more.name == result.name);
        let parts = [Some((chosen, result)), more].into_iter().flatten();
        let slowest = |bound| {
            parts
                .clone()
                .filter_map(|(chosen, result)| slowest(run, chosen, result, bound))
                .max_by(Timing::order)
        };
        let expectation = &chosen.solution.expectation;
        accepted.extend(expectation.bounds_on(TimeBound::Lower).filter_map(slowest));
        too_slow.extend(expectation.bounds_on(TimeBound::Upper).filter_map(slowest));

        let catches: Vec<_> = parts.flat_map(|(_, result)| catches(result)).collect();
        if let ([only], true) =
            (&catches[..], is_wrong(result) && chosen.cases.len() == run.toolkit.cases().len())
        {
            findings
                .warn(format!("only one case catches {}: {}. Add another like it", result.name, only.name));
        }
    }
    if let Some(accepted) = accepted.into_iter().max_by(Timing::order) {
        let (note, warning) = advise(run, accepted, too_slow.into_iter().min_by(Timing::order));
        findings.note(note);
        warning.into_iter().for_each(|warning| findings.warn(warning));
    }
    Ok(findings)
}

fn catches(result: &SolutionResult) -> impl Iterator<Item = &CaseResult> {
    result.cases.iter().filter(|case| case.verdict.is_rejection())
}

/// Whether it fails as it should, and not by time, where each further case would cost the whole limit.
fn is_wrong(result: &SolutionResult) -> bool {
    result.ok && result.verdict.is_rejection() && result.verdict != Verdict::Tle
}

fn further_cases<'a>(
    run: &ProblemRun<'_>,
    chosen: &SolutionRun<'a>,
    result: &SolutionResult,
) -> Option<SolutionRun<'a>> {
    let far_over = millis(run.toolkit.problem.limit_rules.too_slow(run.limits.time));
    let is_open =
        |bound: &&Bound| slowest(run, chosen, result, bound).is_some_and(|timing| timing.ms < far_over);
    let open: Vec<_> = chosen.solution.expectation.bounds_on(TimeBound::Upper).filter(is_open).collect();
    let stop = match chosen.solution.expectation.must_be_too_slow() {
        true => Stop::AtTimeout,
        false => (is_wrong(result) && catches(result).count() == 1).then_some(Stop::AtFailure)?,
    };
    let can_tell = |case: &usize| stop == Stop::AtFailure || open.iter().any(|bound| bound.covers(*case));
    let cases = skipped(chosen, result).filter(can_tell).collect();
    Some(SolutionRun { solution: chosen.solution, cases, stop }).filter(|further| !further.cases.is_empty())
}

/// The slowest of the solution's runs that `bound` is about.
fn slowest<'a>(
    run: &ProblemRun<'_>,
    chosen: &SolutionRun<'_>,
    result: &'a SolutionResult,
    bound: &Bound,
) -> Option<Timing<'a>> {
    let covered = chosen.cases.iter().zip(&result.cases).filter(|(case, _)| bound.covers(**case));
    covered.filter_map(|(_, case)| Timing::of(run.limits, result, case)).max_by(Timing::order)
}

/// Gives the arithmetic of the time limit, and a warning if the limit should change. `accepted` is the
/// slowest run that has to fit. `too_slow` is the slowest run of the fastest submission that must not.
fn advise(
    run: &ProblemRun<'_>,
    accepted: Timing<'_>,
    too_slow: Option<Timing<'_>>,
) -> (String, Option<String>) {
    let (rules, limit) = (&run.toolkit.problem.limit_rules, millis(run.limits.time));
    let least = accepted.ms * rules.accepted_margin;
    let most = too_slow.map_or(f64::INFINITY, |run| run.ms / rules.too_slow_margin);
    let [limit_shown, least_shown, most_shown] = [limit, least, most].map(show_millis);
    let [times, margin] = [rules.accepted_margin, rules.too_slow_margin].map(|margin| rounded(margin, 2));
    let from_above = match too_slow {
        None => "no too-slow submission bounds it from above".to_owned(),
        Some(run) if most >= limit => {
            format!("the fastest too-slow one needs at least {run}, ÷ {margin} = room for {most_shown}")
        }
        Some(run) => format!("the fastest too-slow one takes {run}, ÷ {margin} = at most {most_shown}"),
    };
    let note = format!(
        "time limit {limit_shown}: the slowest accepted run takes {accepted}, × {times} = at least {least_shown}; {from_above}"
    );
    let warning = match (limit < least, limit > most) {
        (false, false) => None,
        (true, false) => Some(format!(
            "the time limit is tight for the accepted submissions; raise it to {least_shown} or more"
        )),
        (false, true) if least <= most => Some(format!(
            "the time limit is too close to a too-slow submission; choose one from {least_shown} to {most_shown}"
        )),
        _ => Some(format!(
            "no time limit separates the submissions: the accepted need {least_shown}, the too-slow allow {most_shown}. Add larger cases"
        )),
    };
    (note, warning)
}
