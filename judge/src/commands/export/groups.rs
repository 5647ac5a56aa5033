//! A problem's subtasks as groups that both versions of the format can hold.

use crate::model::{Child, Grader, Problem, ScoreMode, tidy};

/// Cases that are all worth the same. A subtask whose cases differ in worth becomes several.
#[derive(Clone)]
pub struct Part {
    pub name: String,
    /// The index of its subtask in the score tree. The cases that are in none have 0.
    pub subtask: usize,
    pub cases: Vec<usize>,
    pub max: f64,
    /// Each case earns its share. Otherwise the worst case decides.
    pub is_sum: bool,
    /// The subtasks that must pass, directly or through others.
    pub requires: Vec<usize>,
}

impl Part {
    pub fn worth(&self) -> f64 {
        if self.is_sum { self.max / self.cases.len() as f64 } else { self.max }
    }

    /// All the cases of a subtask, to be passed for `max` points.
    pub fn whole(problem: &Problem, subtask: usize, max: f64) -> Self {
        let (name, cases) = (problem.scoring.groups[subtask].name.clone(), problem.scoring.cases_of(subtask));
        Self { name, subtask, cases, max, is_sum: false, requires: Vec::new() }
    }
}

/// Each part comes after those that it requires.
pub fn parts(problem: &Problem) -> Vec<Part> {
    let (groups, mut order) = (&problem.scoring.groups, Vec::new());
    (1..groups.len()).for_each(|subtask| add_in_order(problem, subtask, &mut order));
    let mut parts = Vec::new();
    for subtask in order {
        let (group, mut requires) = (&groups[subtask], Vec::new());
        add_in_order(problem, subtask, &mut requires);
        requires.retain(|&other| other != subtask);
        let whole = Part { requires, ..Part::whole(problem, subtask, group.highest.unwrap_or(0.0)) };
        if !matches!(group.grader, Grader::Default(flags) if flags.score == ScoreMode::Sum) {
            parts.push(whole);
            continue;
        }
        let mut by_worth: Vec<(f64, Vec<usize>)> = Vec::new();
        for child in &group.children {
            let &Child::Case(case, worth) = child else { continue };
            match by_worth.iter_mut().find(|(known, _)| *known == worth) {
                Some((_, cases)) => cases.push(case),
                None => by_worth.push((worth, vec![case])),
            }
        }
        parts.extend(by_worth.into_iter().map(|(worth, cases)| {
            let (max, is_sum) = (tidy(worth * cases.len() as f64), worth > 0.0 && cases.len() > 1);
            Part { cases, max, is_sum, ..whole.clone() }
        }));
    }
    let cases = problem.ungrouped_cases();
    let rest =
        Part { name: "ungrouped".into(), subtask: 0, cases, max: 0.0, is_sum: false, requires: Vec::new() };
    parts.extend(Some(rest).filter(|rest| !rest.cases.is_empty()));
    parts
}

/// Adds what `subtask` requires, and then itself. Polygon's dependencies may hold a cycle.
fn add_in_order(problem: &Problem, subtask: usize, order: &mut Vec<usize>) {
    if order.contains(&subtask) {
        return;
    }
    let at = order.len();
    order.push(subtask);
    problem.scoring.groups[subtask].requires.iter().for_each(|&other| add_in_order(problem, other, order));
    order[at..].rotate_left(1);
}
