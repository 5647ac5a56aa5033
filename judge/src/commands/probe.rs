//! What `verify` and `harden` share when they give junk to a problem's checker and its validators.

use crate::model::{Award, CaseResult, Credit, Problem, Tool, Verdict};
use crate::score::{checked, earns};

/// The checker that can be given an output alone, if the problem has one.
pub fn checker(problem: &Problem) -> Option<&Tool> {
    problem.task.checkers().first().filter(|_| problem.task.has_answers())
}

/// There are none if the package has one that the judge cannot run, since that may be what rejects the junk.
pub fn validators(problem: &Problem) -> &[Tool] {
    if problem.validation.is_partial { &[] } else { &problem.validation.validators }
}

/// At most `most` of the cases, evenly spaced.
pub fn spread<T>(cases: &[T], most: usize) -> impl Iterator<Item = &T> {
    cases.iter().step_by(cases.len().div_ceil(most).max(1))
}

/// What the checker made of junk: `AC` and `JE` are flaws. To accept it for nothing is to reject it.
pub fn verdict_on_junk(award: Award, result: &CaseResult) -> Verdict {
    let is_zero = matches!(result.credit, Some(Credit::Points(0.0) | Credit::Share(0.0)));
    match checked(award, result) {
        _ if is_zero => Verdict::Wa,
        result if earns(&result) => Verdict::Ac,
        result => result.verdict,
    }
}
