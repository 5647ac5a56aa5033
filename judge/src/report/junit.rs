//! JUnit XML: a suite for each solution and a test for each case.
//!
//! Jenkins' xUnit plugin rejects any attribute that its schema, `junit-10.xsd`, lacks. That schema has
//! `file` only on a suite, while GitLab reads it only from a test, so tests get it only for GitLab.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::safe::inert;
use super::styled::plain;
use super::{FILE_WIDTH, failure, terminal, wording};
use crate::base::diagnostic::{Diagnostics, Level, Status};
use crate::model::{CaseResult, ProblemResult, Report, SolutionResult, Verdict};

/// Whether a file that starts with `head` is such a report.
pub fn is_report(head: &str) -> bool {
    head.split_once("?>").is_some_and(|(declaration, rest)| {
        declaration.starts_with("<?xml") && rest.trim_start().starts_with("<testsuites name=\"judge\"")
    })
}

pub fn write(report: &Report, for_gitlab: bool, to: &mut dyn Write) -> io::Result<()> {
    let mut junit = quick_junit::Report::new("judge");
    junit.add_test_suites(errors("judge", &report.diagnostics));
    for problem in &report.problems {
        junit.add_test_suites(errors(&problem.name, &problem.diagnostics));
        junit.add_test_suites(problem.solutions.iter().map(|solution| suite(problem, solution, for_gitlab)));
    }
    if junit.test_suites.is_empty() {
        // Jenkins fails a build whose report holds no test.
        let mut suite = TestSuite::new("judge");
        suite.add_test_case(test("judge", "nothing to judge", skipped(&wording::summary(report))));
        junit.add_test_suite(suite);
    }
    let xml = junit.to_string().map_err(io::Error::other)?;
    // The schema has no `skipped` on the root.
    to.write_all(xml.replacen(&format!(" skipped=\"{}\"", junit.skipped), "", 1).as_bytes())
}

fn errors(name: &str, diagnostics: &Diagnostics) -> Option<TestSuite> {
    let errors = diagnostics.texts(Level::Error);
    let mut suite = TestSuite::new(inert(name));
    for (error, number) in errors.iter().zip(1..) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(inert(error.lines().next().unwrap_or_default()));
        status.set_description(error.lines().map(inert).collect::<Vec<_>>().join("\n"));
        suite.add_test_case(test(name, &format!("error {number}"), status));
    }
    (!errors.is_empty()).then_some(suite)
}

fn suite(problem: &ProblemResult, solution: &SolutionResult, for_gitlab: bool) -> TestSuite {
    let name = format!("{}/{}", problem.name, solution.name);
    let mut suite = TestSuite::new(inert(&name));
    // Jenkins splits a class name into package and class at its last dot.
    let class = format!("{}.{}", problem.name, solution.name.replace('.', "_"));
    for case in &solution.cases {
        let mut test = test(&class, &case.name, case_status(solution, case));
        test.set_time(seconds(case.cpu_ms));
        suite.add_test_case(test);
    }
    // A compile error, or a wrong submission that passed, has no failing case to show for it.
    let unexplained = wording::needs_explaining(solution) && suite.failures + suite.errors == 0;
    if unexplained || solution.cases.is_empty() {
        let status = match solution.verdict {
            _ if unexplained => {
                failed(solution.verdict, &wording::outcome(solution), &terminal::explanation(solution))
            }
            Verdict::Skip => skipped(&solution.message),
            _ => TestCaseStatus::success(),
        };
        suite.add_test_case(test(
            &class,
            if solution.cases.is_empty() { "build" } else { "verdict" },
            status,
        ));
    }
    suite.extra.insert("file".into(), inert(&solution.path).into());
    for test in suite.test_cases.iter_mut().filter(|_| for_gitlab) {
        test.extra.insert("file".into(), inert(&solution.path).into());
    }
    if let Some(score) = solution.score {
        suite.add_property(("score", wording::points(score, solution.max_score).as_str()));
    }
    suite.set_time(seconds(solution.cases.iter().map(|case| case.cpu_ms).sum()));
    suite
}

fn case_status(solution: &SolutionResult, case: &CaseResult) -> TestCaseStatus {
    let foreseen = solution.status() == Status::Success || solution.expected.contains(&case.verdict);
    match case.verdict {
        Verdict::Skip => skipped(&case.message),
        Verdict::Ac => TestCaseStatus::success(),
        _ if foreseen => TestCaseStatus::success(),
        _ => failed(
            case.verdict,
            &wording::case_outcome(case),
            &plain(&failure::explain(case, FILE_WIDTH, false)),
        ),
    }
}

fn failed(verdict: Verdict, message: &str, description: &str) -> TestCaseStatus {
    let kind = if verdict.is_problem_fault() { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(verdict.code()).set_message(inert(message)).set_description(description);
    status
}

fn skipped(why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    if !why.is_empty() {
        status.set_message(inert(why));
    }
    status
}

fn test(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(inert(name), status);
    test.set_classname(inert(class));
    test
}

fn seconds(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default()
}
