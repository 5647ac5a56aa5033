//! The sentences and figures that every output shares. They are raw text: each output escapes them.

use crate::base::diagnostic::{Diagnostic, Level, Place, Status};
use crate::base::units::{KIB, MIB, count, rounded, show_millis, show_size};
use crate::model::{
    CaseResult, Crash, Detail, Excerpt, FailedTest, GroupResult, ProblemResult, Purpose, Report, Side,
    SolutionResult, Verdict,
};

pub fn label(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    }
}

/// The diagnostics of one level in the whole report, each with the name of its problem if it has one.
pub fn diagnostics(report: &Report, level: Level) -> impl Iterator<Item = (Option<&str>, &Diagnostic)> {
    let of_problems = report.problems.iter().map(|problem| (Some(&*problem.name), &problem.diagnostics));
    let all = [(None, &report.diagnostics)].into_iter().chain(of_problems);
    all.flat_map(move |(name, all)| all.of_level(level).map(move |diagnostic| (name, diagnostic)))
}

/// Whether there is something to explain about the solution.
pub fn needs_explaining(solution: &SolutionResult) -> bool {
    solution.status() != Status::Success && solution.verdict != Verdict::Skip
}

/// The solutions of which there is something to explain.
pub fn unexpected(problem: &ProblemResult) -> impl Iterator<Item = &SolutionResult> {
    problem.solutions.iter().filter(|solution| needs_explaining(solution))
}

/// The case that best shows why a solution did not do as expected.
pub fn main_failure(solution: &SolutionResult) -> Option<&CaseResult> {
    let unforeseen = |case: &&CaseResult| {
        case.verdict.is_failure()
            && case.verdict != Verdict::Unchecked
            && !solution.expected.contains(&case.verdict)
    };
    solution.cases.iter().find(unforeseen).or_else(|| solution.first_failure())
}

/// `wrong answer on sample/1`, `expected WA, got accepted`.
pub fn outcome(solution: &SolutionResult) -> String {
    let got = main_failure(solution).map_or_else(|| solution.verdict.words().to_owned(), case_outcome);
    match solution.expected[..] {
        [] | [Verdict::Ac] => got,
        // The verdict is not what is amiss, and the message says what is.
        _ if solution.expected.contains(&solution.verdict) && !solution.ok => {
            format!("not as expected, with {got}")
        }
        _ => format!("expected {}, got {got}", expected(solution)),
    }
}

pub fn case_outcome(case: &CaseResult) -> String {
    match case.verdict {
        Verdict::Unchecked => format!("unchecked output on {}", case.name),
        verdict => format!("{} on {}", verdict.words(), case.name),
    }
}

/// `TLE/RE`, or a word where the list would be long. Where any verdict will do, a stated score stands for it.
pub fn expected(solution: &SolutionResult) -> String {
    let allows = |verdict| solution.expected.contains(&verdict);
    if !crate::model::CASE_FAILURES.into_iter().all(allows) {
        return solution.expected.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join("/");
    }
    match solution.expected_score {
        _ if !allows(Verdict::Ac) => "not AC".to_owned(),
        None | Some((f64::MIN, f64::MAX)) => "any".to_owned(),
        Some((least, most)) if least == most => rounded(least, 2),
        Some((least, f64::MAX)) => format!(">= {}", rounded(least, 2)),
        Some((f64::MIN, most)) => format!("<= {}", rounded(most, 2)),
        Some((least, most)) => format!("{} to {}", rounded(least, 2), rounded(most, 2)),
    }
}

/// The cause of a crash, unless the case's message has said it already.
pub fn crash_cause<'a>(crash: &'a Crash, message: &str) -> &'a str {
    if message.contains(&crash.cause) { "" } else { &crash.cause }
}

/// The part of the input that is worth showing, and its title.
pub fn input(detail: &Detail) -> (String, &Option<Excerpt>) {
    match detail.test {
        Some(FailedTest { index, of }) => (format!("input of test {index} of {of}"), &detail.test_input),
        None => ("input".to_owned(), &detail.input),
    }
}

/// The expected text and the output, if they are to be shown as a diff and not one after the other.
pub fn compared(case: &CaseResult) -> Option<(&Excerpt, &Excerpt)> {
    let detail = case.detail.as_ref().filter(|_| case.mismatch.is_some())?;
    detail.expected.as_ref().zip(detail.output.as_ref())
}

pub fn crash_place(crash: &Crash) -> Option<Place> {
    Some(Place::new(crash.file.as_ref()?, crash.line?))
}

pub fn speaker(side: Side) -> &'static str {
    match side {
        Side::Solution => "solution",
        Side::Interactor => "interactor",
        Side::Manager => "manager",
    }
}

pub fn case_count(problem: &ProblemResult) -> usize {
    problem.solutions.iter().map(|solution| solution.cases.len()).max().unwrap_or(0)
}

/// `1 s, 256 MiB, 24 cases`. A problem that could not be loaded lacks some of these.
pub fn limits(problem: &ProblemResult) -> String {
    let mut parts = Vec::new();
    if problem.time_limit_ms > 0 {
        parts.push(show_millis(problem.time_limit_ms as f64));
        parts.push(show_size(problem.memory_limit_mib.saturating_mul(MIB)));
    }
    if let cases @ 1.. = case_count(problem) {
        parts.push(count(cases, "case"));
    }
    parts.join(", ")
}

pub fn memory(kib: u64) -> String {
    show_size(kib.saturating_mul(KIB))
}

/// `30/100`.
pub fn points(score: f64, most: Option<f64>) -> String {
    most.map_or_else(|| rounded(score, 2), |most| format!("{}/{}", rounded(score, 2), rounded(most, 2)))
}

/// `small: 30/30, large: 0/70 WA`.
pub fn groups<'a>(groups: impl IntoIterator<Item = &'a GroupResult>) -> String {
    let each = groups.into_iter().map(|group| format!("{}: {}", group.name, group_score(group)));
    each.collect::<Vec<_>>().join(", ")
}

/// `0/70 WA`.
pub fn group_score(group: &GroupResult) -> String {
    let verdict = if group.verdict == Verdict::Ac { String::new() } else { format!(" {}", group.verdict) };
    points(group.score, group.max_score) + &verdict
}

/// A solution's row in a table. A figure is empty where there is none.
#[derive(Default)]
pub struct Figures {
    pub passed: String,
    pub time: String,
    pub memory: String,
    pub score: String,
}

impl Figures {
    pub fn of(solution: &SolutionResult) -> Self {
        let score = solution.score.map(|score| points(score, solution.max_score)).unwrap_or_default();
        let ran = || solution.cases.iter().filter(|case| case.verdict != Verdict::Skip);
        let Some(peak) = ran().map(|case| case.memory_kib).max() else {
            return Self { score, ..Self::default() };
        };
        let passed = ran().filter(|case| case.verdict == Verdict::Ac).count();
        Self {
            passed: format!("{passed}/{}", solution.cases.len()),
            time: show_millis(ran().map(|case| case.cpu_ms).fold(0.0, f64::max)),
            memory: memory(peak),
            score,
        }
    }
}

/// The last line: `1 of 2 solutions accepted`.
pub fn summary(report: &Report) -> String {
    if let Some(class) = &report.class {
        return super::class::summary(class);
    }
    let solutions = || report.problems.iter().flat_map(|problem| &problem.solutions);
    let total = solutions().count();
    if total == 0 {
        return report.note.clone().unwrap_or_else(|| "nothing was judged".to_owned());
    }
    let skipped = solutions().filter(|solution| solution.verdict == Verdict::Skip).count();
    let good = total - skipped - solutions().filter(|solution| needs_explaining(solution)).count();
    let mut summary = match report.command {
        Purpose::Run | Purpose::Grade => format!("{good} of {} accepted", count(total, "solution")),
        Purpose::Verify => format!("{good} of {} as expected", count(total, "submission")),
    };
    if report.problems.len() > 1 {
        summary += &format!(" in {} problems", report.problems.len());
    }
    if skipped > 0 {
        summary += &format!(", {skipped} skipped");
    }
    let reused = solutions().flat_map(|solution| &solution.cases).filter(|case| case.cached).count();
    if reused > 0 {
        summary += &format!(", {} reused", count(reused, "result"));
    }
    let errors = diagnostics(report, Level::Error).count();
    if errors > 0 {
        summary += &format!(", {}", count(errors, "error"));
    }
    summary
}
