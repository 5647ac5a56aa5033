//! Adds a full set of results up along the score tree.

use super::{AskGrader, award, slack};
use crate::base::diagnostic::Fault;
use crate::model::{
    CaseResult, Child, Convention, Grader, GraderFlags, Group, GroupResult, OnReject, ScoreMode, Scoring,
    Verdict, VerdictMode, tidy,
};

/// The verdict and the score of a case or a group, as a grader sees them.
pub type Graded = (Verdict, f64);

/// The worst verdict comes first.
const SEVERITY: [Verdict; 7] =
    [Verdict::Je, Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa, Verdict::Ac];

#[derive(Debug, Default)]
pub struct Total {
    /// The root's verdict, if it rejects.
    pub rejection: Option<Verdict>,
    pub score: Option<f64>,
    /// The best score that can be had.
    pub best: Option<f64>,
    pub minimises: bool,
    /// Whether the solution earned anything at all.
    pub earned: bool,
    pub groups: Vec<GroupResult>,
}

pub fn total(
    scoring: &Scoring,
    cases: &[&CaseResult],
    grader: Option<AskGrader<'_>>,
) -> Result<Total, Fault> {
    let groups = &scoring.groups;
    let Some(root) = groups.first() else {
        return Ok(Total { earned: cases.iter().any(|case| award::earns(case)), ..Total::default() });
    };
    let mut blocked = vec![false; groups.len()];
    let fails = |child: &Child| matches!(*child, Child::Case(case, _) if cases[case].verdict.is_rejection());
    for failed in (0..groups.len()).filter(|&index| groups[index].children.iter().any(fails)) {
        block_dependents(groups, failed, &mut blocked);
    }
    let mut walk =
        Totaller { scoring, cases, grader, blocked, marks: vec![(Verdict::Skip, 0.0); groups.len()] };
    let (verdict, score) = walk.mark(0)?;
    let earned =
        if scoring.convention == Convention::KattisLegacy { verdict == Verdict::Ac } else { score > 0.0 };
    let mut total = Total { rejection: verdict.is_failure().then_some(verdict), earned, ..Total::default() };
    if scoring.scored {
        let result = |index: usize| {
            let (group, (verdict, score)) = (&groups[index], walk.marks[index]);
            GroupResult { name: group.name.clone(), verdict, score, max_score: group.highest }
        };
        total.score = Some(score);
        total.minimises = scoring.minimise;
        total.best = if scoring.minimise { root.lowest } else { root.highest };
        total.groups = scoring.subtasks().map(result).collect();
    }
    Ok(total)
}

struct Totaller<'a, 'g> {
    scoring: &'a Scoring,
    cases: &'a [&'a CaseResult],
    grader: Option<AskGrader<'g>>,
    blocked: Vec<bool>,
    /// A group that is never reached stays skipped.
    marks: Vec<Graded>,
}

impl Totaller<'_, '_> {
    fn mark(&mut self, index: usize) -> Result<Graded, Fault> {
        let (scoring, group) = (self.scoring, &self.scoring.groups[index]);
        let mut marks = Vec::new();
        for &child in &group.children {
            let (mark, earns) = match child {
                Child::Case(case, worth) => {
                    let result = self.cases[case];
                    let score =
                        award::earns(result).then(|| award::score(scoring.award(case), result, worth));
                    ((result.verdict, score.unwrap_or(group.reject_score)), score.is_some())
                }
                Child::Group(inner) => (self.mark(inner)?, false),
            };
            marks.push(mark);
            if ends(group, mark.0, earns) {
                break;
            }
        }
        let (verdict, score) = match (&group.grader, &mut self.grader) {
            (Grader::Default(flags), _) => {
                (group_verdict(*flags, &marks), group_score(*flags, &marks, group, scoring.convention))
            }
            (Grader::Custom(args), Some(ask)) => ask_grader(*ask, args, &marks, group)?,
            (Grader::Custom(_), None) => return Err(Fault::problem("the problem's grader is missing.")),
        };
        self.marks[index] = match self.blocked[index] {
            true => (if verdict.is_failure() { verdict } else { Verdict::Skip }, 0.0),
            false => (verdict, within_range(scoring, group, (verdict, score))?),
        };
        Ok(self.marks[index])
    }
}

/// Whether the children after one with this result do not count.
pub fn ends(group: &Group, verdict: Verdict, earns: bool) -> bool {
    verdict.is_rejection()
        && (group.on_reject == OnReject::Break || group.on_reject == OnReject::BreakAtZero && !earns)
}

/// Marks every group that requires `failed`, directly or through others.
pub fn block_dependents(groups: &[Group], failed: usize, blocked: &mut [bool]) {
    let mut pending = vec![failed];
    while let Some(required) = pending.pop() {
        for (index, _) in groups.iter().enumerate().filter(|(_, group)| group.requires.contains(&required)) {
            if !std::mem::replace(&mut blocked[index], true) {
                pending.push(index);
            }
        }
    }
}

fn counted(flags: GraderFlags, marks: &[Graded]) -> impl ExactSizeIterator<Item = Graded> {
    marks.iter().copied().skip(if flags.ignore_sample { marks.len().saturating_sub(1) } else { 0 })
}

pub fn group_verdict(flags: GraderFlags, marks: &[Graded]) -> Verdict {
    let verdicts = || counted(flags, marks).map(|mark| mark.0);
    let mut errors = verdicts().filter(|verdict| verdict.is_failure());
    let error = match flags.verdict {
        _ if flags.accept_if_any_accepted && verdicts().any(|verdict| verdict == Verdict::Ac) => None,
        VerdictMode::AlwaysAccept => None,
        VerdictMode::FirstError => errors.next(),
        VerdictMode::WorstError => {
            errors.min_by_key(|error| SEVERITY.iter().position(|known| known == error))
        }
    };
    error.unwrap_or(Verdict::Ac)
}

fn group_score(flags: GraderFlags, marks: &[Graded], group: &Group, convention: Convention) -> f64 {
    let scores = counted(flags, marks).map(|mark| mark.1);
    let count = scores.len().max(1);
    let score = match flags.score {
        ScoreMode::Sum => scores.sum(),
        ScoreMode::Average => scores.sum::<f64>() / count as f64,
        ScoreMode::Min => scores.reduce(f64::min).unwrap_or(0.0),
        ScoreMode::Max => scores.reduce(f64::max).unwrap_or(0.0),
        ScoreMode::Product => {
            let full = group.highest.filter(|&full| full > 0.0);
            full.map_or(0.0, |full| full * scores.map(|score| score / full).product::<f64>())
        }
        ScoreMode::PassFail => {
            group.highest.filter(|_| marks.iter().all(|mark| mark.0 == Verdict::Ac)).unwrap_or(0.0)
        }
    };
    match convention {
        // Kattis's own grader prints six decimals, and the group above works with those.
        Convention::KattisLegacy => format!("{score:.6}").parse().unwrap_or(score) + 0.0,
        Convention::Plain | Convention::Kattis => tidy(score),
    }
}

/// Cuts off what rounding added to the highest score. Anything more is the problem's fault.
fn within_range(scoring: &Scoring, group: &Group, (verdict, score): Graded) -> Result<f64, Fault> {
    let (lowest, highest) = (group.lowest.unwrap_or(-f64::INFINITY), group.highest.unwrap_or(f64::INFINITY));
    let accepted = verdict == Verdict::Ac;
    // A rejection may be worse than the worst score in the range.
    if !scoring.scored || scoring.minimise && !accepted {
        return Ok(score);
    }
    if score <= highest + slack(score) && (score >= lowest - slack(score) || !accepted) {
        return Ok(score.min(highest));
    }
    Err(Fault::problem(match scoring.convention {
        Convention::KattisLegacy => format!(
            "{} scored {score}, outside its range of {lowest} to {highest}. Correct `range` or the scores in testdata.yaml.",
            group.name
        ),
        _ => format!("the groups add up to {score}, above the max_score of {highest}. Correct max_score."),
    }))
}

fn ask_grader(ask: AskGrader<'_>, args: &[String], marks: &[Graded], group: &Group) -> Result<Graded, Fault> {
    let input: String =
        marks.iter().map(|&(verdict, score)| format!("{} {score}\n", verdict.kattis_code())).collect();
    let reply = ask(args, &input)?;
    read_reply(&reply).ok_or_else(|| {
        let start: String = reply.trim().chars().take(60).collect();
        Fault::problem(format!(
            "the grader printed `{start}` for {}. It must print a verdict and a score, such as `AC 10`.",
            group.name
        ))
    })
}

pub fn read_reply(reply: &str) -> Option<Graded> {
    let [code, score] = reply.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    // A grader may also name the limit that was broken.
    let is_named = |verdict: &Verdict| {
        verdict.kattis_code() == code || *verdict != Verdict::Re && verdict.code() == code
    };
    let verdict = SEVERITY[1..].iter().copied().find(is_named)?;
    Some((verdict, score.parse().ok().filter(|score: &f64| score.is_finite())?))
}
