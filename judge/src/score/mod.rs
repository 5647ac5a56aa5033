//! How the results of cases become a solution's verdict and score.

use crate::problem::{Expectation, Problem};
use crate::results::{CaseResult, GroupResult};
use crate::verdict::{Fault, Verdict};

#[derive(Debug)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    pub groups: Vec<GroupResult>,
    /// Whether the expectation is met; if not, `message` says how, unless the verdict does.
    pub ok: bool,
    pub message: String,
}

/// Runs the problem's own grader with these arguments and this stdin, and gives its stdout.
pub type RunGrader<'a> = &'a mut dyn FnMut(&crate::problem::Source, &[String], &str) -> Result<String, Fault>;

/// `cases` has an entry for each of the problem's cases: `None` if the call did not choose it, in
/// which case there is no score. A case that [`Tally`] found needless is a `SKIP`.
pub fn grade(
    problem: &Problem,
    expectation: &Expectation,
    cases: &[Option<&CaseResult>],
    grader: RunGrader<'_>,
) -> Grade {
    let first = cases.iter().flatten().map(|case| case.verdict).find(|verdict| verdict.is_failure());
    let verdict = first.unwrap_or(Verdict::Ac);
    let ok = expectation.verdicts.contains(&verdict);
    Grade { verdict, score: None, max_score: None, groups: Vec::new(), ok, message: String::new() }
}

/// Follows one submission's results, in order, and knows which later cases cannot change its
/// verdict, its score, or whether it meets its expectation.
pub struct Tally<'a> {
    problem: &'a Problem,
    settled: bool,
}

impl<'a> Tally<'a> {
    pub fn new(problem: &'a Problem, expectation: &'a Expectation) -> Self {
        Self { problem, settled: false }
    }

    /// Called with rising indexes, for each case that was not needless.
    pub fn record(&mut self, case: usize, result: &CaseResult) {
        self.settled |= result.verdict.is_rejection();
    }

    /// Once true for a case, it stays true.
    pub fn is_needless(&self, case: usize) -> bool {
        self.settled
    }
}
