//! How the results of cases become a solution's verdict and score.

mod award;
mod expect;
mod skip;
#[cfg(test)]
mod tests;
mod total;

pub use award::{check_award, checked, earns};
pub use skip::Skipper;

use self::total::{Total, total};
use crate::base::diagnostic::{Fault, Status};
use crate::model::{
    CaseResult, Child, Convention, Expectation, Grader, GroupResult, OnReject, Scoring, SolutionResult,
    Verdict,
};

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

impl Grade {
    pub fn apply(self, solution: &mut SolutionResult) {
        (solution.verdict, solution.ok, solution.message) = (self.verdict, self.ok, self.message);
        (solution.score, solution.max_score, solution.groups) = (self.score, self.max_score, self.groups);
    }

    fn failed(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, score: None, max_score: None, groups: Vec::new(), ok: false, message: message.into() }
    }
}

/// Runs the problem's own grader with these arguments and this stdin, and gives its stdout.
pub type AskGrader<'a> = &'a mut dyn FnMut(&[String], &str) -> Result<String, Fault>;

/// `cases` has an entry for each of the problem's cases. It is `None` if the call did not choose the
/// case, and then there is no score. This fails only if the machine cannot run the grader.
pub fn grade(
    scoring: &Scoring,
    expectation: &Expectation,
    cases: &[Option<&CaseResult>],
    grader: Option<AskGrader<'_>>,
) -> Result<Grade, Fault> {
    let checked: Vec<_> = (cases.iter().enumerate())
        .map(|(index, case)| case.map(|case| award::checked(scoring.award(index), case)))
        .collect();
    let cases: Vec<Option<&CaseResult>> = checked.iter().map(Option::as_deref).collect();
    let ran = || cases.iter().flatten().filter(|case| case.verdict != Verdict::Skip);
    if ran().next().is_none() {
        return Ok(Grade::failed(Verdict::Skip, "no case was judged"));
    }
    if ran().any(|case| case.verdict.is_problem_fault()) {
        let first = ran().map(|case| case.verdict).find(|verdict| verdict.is_failure());
        return Ok(Grade::failed(first.unwrap_or(Verdict::Je), ""));
    }

    let uncounted = uncounted(scoring).unwrap_or(0);
    let failed = |index: &usize| cases[*index].is_some_and(|case| case.verdict.is_failure());
    // Samples that do not count are still all that there is to go by when nothing else was chosen.
    let start = if cases.iter().skip(uncounted).any(Option::is_some) { uncounted } else { 0 };
    let first_failure = (start..cases.len()).find(failed);
    let cut_short = is_cut_short(scoring, expectation, &cases);
    if cut_short && first_failure.is_none() {
        return Ok(Grade::failed(Verdict::Skip, "it was stopped before every case was judged"));
    }

    let total = match cases.iter().copied().collect::<Option<Vec<_>>>() {
        Some(all) if !cut_short => total(scoring, &all, grader).map(Some),
        _ => Ok(None),
    };
    let total = match total {
        Ok(total) => total,
        Err(fault) if fault.status() == Status::MachineFault => return Err(fault),
        Err(fault) => return Ok(Grade::failed(Verdict::Je, fault.to_string())),
    };
    let first_verdict = first_failure.and_then(|index| cases[index]).map(|case| case.verdict);
    let verdict = total.as_ref().and_then(|total| total.rejection).or(first_verdict).unwrap_or(Verdict::Ac);
    let is_final = total.is_some()
        || !(scoring.scored && scoring.convention == Convention::KattisLegacy)
            && first_failure.is_some_and(|index| cases[..index].iter().all(Option::is_some));

    let observed = expect::Observed { verdict, is_final, total: total.as_ref(), cases: &cases };
    let (ok, message) = match expect::check(expectation, &observed) {
        Err(message) => (false, message),
        Ok(()) => match (0..start).find(failed).and_then(|index| cases[index]) {
            Some(case) if verdict == Verdict::Ac => {
                (true, format!("{} on {}, which does not count", case.verdict.words(), case.name))
            }
            _ => (true, String::new()),
        },
    };
    let Total { score, best, minimises, groups, .. } = total.unwrap_or_default();
    Ok(Grade { verdict, score, max_score: best.filter(|_| !minimises), groups, ok, message })
}

/// Whether a case was skipped although it could have mattered.
fn is_cut_short(scoring: &Scoring, expectation: &Expectation, cases: &[Option<&CaseResult>]) -> bool {
    let mut skipper = Skipper::new(scoring, expectation, cases.len());
    for (index, case) in cases.iter().enumerate() {
        match case {
            Some(_) if skipper.is_needless(index) => {}
            Some(case) if case.verdict == Verdict::Skip => return true,
            Some(case) => skipper.record(index, case),
            None => {}
        }
    }
    false
}

/// How many cases at the start are samples that the root ignores.
fn uncounted(Scoring { groups, .. }: &Scoring) -> Option<usize> {
    // A root that breaks never gets past a failed sample.
    let root = groups.first().filter(|root| root.on_reject == OnReject::Continue)?;
    let ignores = matches!(root.grader, Grader::Default(flags) if flags.ignore_sample);
    let mut child = root.children.last().filter(|_| ignores)?;
    loop {
        match *child {
            Child::Case(case, _) => return Some(case),
            Child::Group(inner) => child = groups[inner].children.first()?,
        }
    }
}

/// Scores go through decimal text and sums of fractions, so they are compared with this much slack.
fn slack(score: f64) -> f64 {
    1e-6 * score.abs().max(1.0)
}
