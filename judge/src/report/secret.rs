//! `--hide-secret`: results without anything that could quote a case other than a sample.

use crate::results::{CaseResult, Detail, ProblemResult, Report};
use crate::verdict::Verdict;

const HIDDEN: &str = "(hidden by --hide-secret)";

pub fn conceal_report(report: &Report) -> Report {
    Report {
        errors: report.errors.clone(),
        warnings: report.warnings.clone(),
        note: report.note.clone(),
        shard: report.shard.clone(),
        problems: report.problems.iter().map(conceal).collect(),
        ..*report
    }
}

pub fn conceal(problem: &ProblemResult) -> ProblemResult {
    let mut problem = problem.clone();
    let mut quotes = std::mem::take(&mut problem.secret_quotes);
    for case in
        problem.solutions.iter_mut().flat_map(|solution| &mut solution.cases).filter(|case| !case.sample)
    {
        // A broken checker's words may have been repeated as the problem's error.
        if case.verdict == Verdict::Je {
            quotes.push(case.message.clone());
        }
        conceal_case(case);
    }
    quotes.retain(|quote| !quote.is_empty());
    // The longest first, so that hiding a short quote cannot spoil the match of one that holds it.
    quotes.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
    quotes.dedup();
    let of_solutions = problem.solutions.iter_mut().map(|solution| &mut solution.message);
    for message in
        problem.errors.iter_mut().chain(&mut problem.warnings).chain(&mut problem.notes).chain(of_solutions)
    {
        *message =
            quotes.iter().fold(std::mem::take(message), |message, quote| message.replace(quote, HIDDEN));
    }
    problem
}

/// Names what stays rather than what goes, so that a new field is hidden until someone decides otherwise.
fn conceal_case(case: &mut CaseResult) {
    let message = if case.verdict.is_failure() { HIDDEN } else { "" };
    let hint = case.detail.take().and_then(|detail| detail.hint);
    *case = CaseResult {
        cpu_ms: case.cpu_ms,
        wall_ms: case.wall_ms,
        memory_kib: case.memory_kib,
        cached: case.cached,
        credit: case.credit,
        near_limit: case.near_limit,
        detail: hint.map(|hint| Box::new(Detail { hint: Some(hint), ..Detail::default() })),
        ..CaseResult::new(&case.name, case.verdict, message)
    };
}
