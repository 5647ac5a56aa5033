//! The score tree: how a problem's cases add up to a score, whatever its format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// The most points that a settings file may give to a case or a group.
pub const MAX_POINTS: f64 = 1e9;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    /// The root comes first, and every group comes before its children. A plain problem has none.
    pub groups: Vec<Group>,
    /// If this is false, only the verdict matters.
    pub scored: bool,
    /// A lower score is better.
    pub minimise: bool,
    pub convention: Convention,
    /// What a checker may award, by case. The list may end early.
    pub awards: Vec<Award>,
    /// This holds for every other case, such as a new one that `stress` makes.
    pub default_award: Award,
}

impl Scoring {
    pub fn award(&self, case: usize) -> Award {
        self.awards.get(case).copied().unwrap_or(self.default_award)
    }

    /// The subtasks as contestants know them: the root's groups, or theirs in turn, as under `secret`.
    pub fn subtasks(&self) -> impl Iterator<Item = usize> {
        let groups = &self.groups;
        let tops = groups.first().into_iter().flat_map(Group::subgroups);
        tops.flat_map(|top| match Vec::from_iter(groups[top].subgroups()) {
            inner if inner.is_empty() || groups[top].name == "sample" => vec![top],
            inner => inner,
        })
    }

    /// The cases of a group and of the groups in it, in judging order.
    pub fn cases_of(&self, group: usize) -> Vec<usize> {
        let cases = |child: &Child| match *child {
            Child::Case(case, _) => vec![case],
            Child::Group(inner) => self.cases_of(inner),
        };
        self.groups[group].children.iter().flat_map(cases).collect()
    }
}

/// Whose habits to follow where the formats differ on the same tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Convention {
    #[default]
    Plain,
    /// A group whose prerequisite failed is never run.
    Kattis,
    /// Scores have six decimals, and a solution has earned something if the root accepts it.
    KattisLegacy,
}

/// What a checker may award on one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Award {
    /// Less than `full` is a wrong answer that earns its part. More, up to `most`, earns no more.
    OutOf {
        full: f64,
        most: f64,
    },
    /// The award is optional. It is the case's score, and the case passes however low it is.
    UpTo(f64),
    /// The award is required, and is the case's score.
    AtLeast(f64),
    Ignored,
    Forbidden,
}

impl Default for Award {
    fn default() -> Self {
        Self::OutOf { full: 1.0, most: 1.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// They are in judging order. A case may be in several groups.
    pub children: Vec<Child>,
    /// This group scores only if every case of these groups passes, and of those that they require.
    pub requires: Vec<usize>,
    pub on_reject: OnReject,
    pub grader: Grader,
    /// The score of a case that earns nothing.
    pub reject_score: f64,
    pub lowest: Option<f64>,
    pub highest: Option<f64>,
}

impl Group {
    pub fn subgroups(&self) -> impl Iterator<Item = usize> {
        self.children
            .iter()
            .filter_map(|child| if let Child::Group(inner) = child { Some(*inner) } else { None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Child {
    /// An index into the problem's cases, and what the case is worth in this group.
    Case(usize, f64),
    Group(usize),
}

/// Whether a child that is rejected ends its group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnReject {
    #[default]
    Continue,
    Break,
    /// The group goes on after partial credit, since a later case may earn less.
    BreakAtZero,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Grader {
    Default(GraderFlags),
    /// The problem's `grader`, with these arguments.
    Custom(Vec<String>),
}

impl Default for Grader {
    fn default() -> Self {
        Self::Default(GraderFlags::default())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraderFlags {
    pub verdict: VerdictMode,
    pub score: ScoreMode,
    pub accept_if_any_accepted: bool,
    /// Only the last child counts.
    pub ignore_sample: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum VerdictMode {
    #[default]
    WorstError,
    FirstError,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScoreMode {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's highest score is multiplied by each child's part of it.
    Product,
    /// The group gets its highest score if every child is accepted, and otherwise nothing.
    PassFail,
}

/// A group of cases, as the formats without nested groups describe it to [`Scoring::of_subtasks`].
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Subtask {
    pub name: String,
    /// The index of each case, rising, and what it is worth. `None` is unbounded, here and in `max`.
    pub cases: Vec<(usize, Option<f64>)>,
    pub max: Option<f64>,
    pub fold: ScoreMode,
    /// Indexes of other subtasks.
    pub requires: Vec<usize>,
    /// Kattis's samples are not scored. They are a subtask only so that others can require them.
    pub scored: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    /// The group's worst case decides its points.
    #[default]
    All,
    /// Each case earns an equal part of the points.
    Sum,
}

/// What the number that a checker awards stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum PointsAre {
    /// A part of the case's worth, from 0 to 1.
    Share,
    Percent,
    /// The case's score.
    Absolute,
    /// The case's score. The case is accepted however low that is.
    Kattis,
}

impl Subtask {
    /// A group of `problem.json`, whose cases are all worth the same.
    pub fn even(name: String, cases: &[usize], points: f64, by: Aggregation, requires: Vec<usize>) -> Self {
        let fold = match by {
            Aggregation::All => ScoreMode::Min,
            Aggregation::Sum => ScoreMode::Sum,
        };
        Self { requires, ..Self::folded(name, cases, points, fold) }
    }

    /// A group whose cases share its points if they are summed, and otherwise each put them all at stake.
    /// They may come in any order, and more than once.
    pub fn folded(name: String, cases: &[usize], points: f64, fold: ScoreMode) -> Self {
        let cases = BTreeSet::from_iter(cases.iter().copied());
        let worth = if fold == ScoreMode::Sum { points / cases.len() as f64 } else { points };
        let cases = cases.iter().map(|&case| (case, Some(worth))).collect();
        Self { name, cases, max: Some(points), fold, requires: Vec::new(), scored: true }
    }

    fn award(&self, worth: Option<f64>, points: PointsAre) -> Award {
        match (points, self.fold, worth.unwrap_or(0.0)) {
            (PointsAre::Kattis, ..) if !self.scored => Award::Ignored,
            (PointsAre::Kattis, ScoreMode::PassFail, _) => Award::Forbidden,
            (PointsAre::Kattis, ..) => worth.map_or(Award::AtLeast(0.0), Award::UpTo),
            // A checker cannot know that a sample is worth nothing.
            (.., 0.0) => Award::OutOf { full: 0.0, most: f64::MAX },
            (_, ScoreMode::Min, full) => Award::OutOf { full, most: full.max(self.max.unwrap_or(0.0)) },
            (.., full) => Award::OutOf { full, most: full },
        }
    }

    fn into_group(self) -> Group {
        // Where the worst case decides, each case can lose all the points.
        let at_stake = self.max.filter(|_| self.fold == ScoreMode::Min);
        let child = |(case, worth)| Child::Case(case, at_stake.or(worth).unwrap_or(0.0));
        Group {
            name: self.name,
            children: self.cases.into_iter().map(child).collect(),
            requires: self.requires.iter().map(|required| required.saturating_add(1)).collect(),
            on_reject: match self.fold {
                ScoreMode::PassFail => OnReject::Break,
                ScoreMode::Min | ScoreMode::Product => OnReject::BreakAtZero,
                _ => OnReject::Continue,
            },
            grader: grader(VerdictMode::FirstError, self.fold),
            highest: self.max,
            ..Group::default()
        }
    }
}

impl Scoring {
    /// A tree that is graded as legacy Kattis packages are, where all cases have the same kind of award.
    pub fn legacy(groups: Vec<Group>, scored: bool, minimise: bool, default_award: Award) -> Self {
        Self {
            groups,
            scored,
            minimise,
            convention: Convention::KattisLegacy,
            default_award,
            ..Self::default()
        }
    }

    /// As [`Self::of_subtasks`], where the scores and the maxima add up.
    pub fn sum_of(subtasks: Vec<Subtask>, points: PointsAre) -> Self {
        let max = tidy(subtasks.iter().filter_map(|subtask| subtask.max).sum());
        Self::of_subtasks(subtasks, ScoreMode::Sum, Some(max), points)
    }

    /// Puts a root over the subtasks, which makes the total by `fold`.
    pub fn of_subtasks(subtasks: Vec<Subtask>, fold: ScoreMode, max: Option<f64>, points: PointsAre) -> Self {
        let cases =
            || subtasks.iter().flat_map(|subtask| subtask.cases.iter().map(move |&case| (subtask, case)));
        let mut awards = Vec::new();
        if matches!(points, PointsAre::Absolute | PointsAre::Kattis) {
            // These formats put every case in exactly one subtask.
            let mut cases: Vec<_> = cases().collect();
            cases.sort_by_key(|(_, (case, _))| *case);
            awards.extend(cases.into_iter().map(|(subtask, (_, worth))| subtask.award(worth, points)));
        }
        let worths = cases().filter_map(|(_, (_, worth))| worth).filter(|worth| *worth > 0.0);
        let default_award = match points {
            PointsAre::Share => Award::default(),
            PointsAre::Percent => Award::OutOf { full: 100.0, most: 100.0 },
            // A new case has no worth yet, so it asks no more than the cheapest scored one.
            PointsAre::Absolute => {
                Award::OutOf { full: worths.reduce(f64::min).unwrap_or(1.0), most: f64::MAX }
            }
            PointsAre::Kattis => Award::UpTo(f64::MAX),
        };
        let scored = (1..).zip(&subtasks).filter(|(_, subtask)| subtask.scored);
        let root = Group {
            children: scored.map(|(index, _)| Child::Group(index)).collect(),
            grader: grader(VerdictMode::AlwaysAccept, fold),
            highest: max,
            ..Group::default()
        };
        let groups = [root].into_iter().chain(subtasks.into_iter().map(Subtask::into_group)).collect();
        let convention = if points == PointsAre::Kattis { Convention::Kattis } else { Convention::Plain };
        Self { groups, scored: true, minimise: false, convention, awards, default_award }
    }
}

fn grader(verdict: VerdictMode, score: ScoreMode) -> Grader {
    Grader::Default(GraderFlags { verdict, score, ..GraderFlags::default() })
}

/// Drops the noise that adding up thirds leaves behind.
pub fn tidy(score: f64) -> f64 {
    let rounded = (score * 1e9).round() / 1e9;
    // Adding zero turns the -0 of an empty sum into 0.
    if score.abs() < 1e6 { rounded + 0.0 } else { score }
}
