//! The score types of CMS. Tests go by their numbers here, and `cases` gives each one's index in the problem.

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::gen_list::GenList;
use crate::base::diagnostic::Fault;
use crate::format::yaml::{Value, Yaml};
use crate::model::{MAX_POINTS, PointsAre, ScoreMode, Scoring, Subtask};

/// Every test earns an equal part of `points`.
pub fn sum(cases: &[usize], points: f64) -> Scoring {
    Scoring::sum_of(
        vec![Subtask::folded("tests".to_owned(), cases, points, ScoreMode::Sum)],
        PointsAre::Share,
    )
}

/// A subtask with points and no test could never be earned, and CMS fails on it.
pub fn of_subtasks(file: &str, mut subtasks: Vec<Subtask>) -> Result<Scoring, Fault> {
    subtasks.retain(|subtask| !subtask.cases.is_empty() || subtask.max != Some(0.0));
    match subtasks.iter().find(|subtask| subtask.cases.is_empty()) {
        Some(empty) => {
            Err(Fault::problem(format!("{file}: the subtask `{}` has points but no test.", empty.name))
                .help("Give it one, or remove it."))
        }
        None => Ok(Scoring::sum_of(subtasks, PointsAre::Share)),
    }
}

pub fn of_list(file: &str, list: &GenList, cases: &[usize], fold: ScoreMode) -> Result<Scoring, Fault> {
    let one = |(index, listed): (usize, &super::gen_list::ListedSubtask)| {
        let tests = list.tests_of(index).map_err(|name| {
            Fault::problem(format!("{file}: no subtask is called `{name}`.")).help("Correct that STDEP line.")
        })?;
        let is_unique =
            |name: &&String| list.subtasks.iter().filter(|it| it.name.as_ref() == Some(name)).count() == 1;
        let name = listed.name.as_ref().filter(is_unique).cloned().unwrap_or_else(|| numbered(index));
        Ok(Subtask::folded(name, &Vec::from_iter(tests.iter().map(|&test| cases[test])), listed.points, fold))
    };
    of_subtasks(file, list.subtasks.iter().enumerate().map(one).collect::<Result<_, Fault>>()?)
}

/// `score_type` and `score_type_parameters`, as `task.yaml` states them.
pub fn stated(file: &str, kind: &Yaml, parameters: &Yaml, cases: &[usize]) -> Result<Scoring, Fault> {
    if kind.text()? == "GroupThreshold" {
        let why =
            "judge lacks the score type GroupThreshold, in which a checker prints a cost and not a score.";
        return Err(kind.fault(why).help("Have the checker print 1 or 0, and use GroupMin."));
    }
    let fold = kind.choice(&[
        ("Sum", ScoreMode::Sum),
        ("GroupMin", ScoreMode::Min),
        ("GroupMul", ScoreMode::Product),
    ])?;
    let groups = match &parameters.value {
        Value::List(groups) => groups,
        _ if fold == ScoreMode::Sum => {
            return Ok(sum(cases, parameters.number(0.0, MAX_POINTS)? * cases.len() as f64));
        }
        _ => return Err(parameters.must_be("a list such as [[40, 3], [60, 7]]")),
    };
    let (mut subtasks, mut next) = (Vec::new(), 0);
    for (index, group) in groups.iter().enumerate() {
        let (points, tests) = match &group.value {
            Value::List(parts) => (parts.first(), parts.get(1)),
            _ => (group.get("max_score"), group.get("testcases")),
        };
        let (points, tests) = points.zip(tests).ok_or_else(|| group.must_be("pairs of points and tests"))?;
        let own = members(tests, cases.len(), &mut next)?.into_iter().map(|test| cases[test]);
        subtasks.push(Subtask::folded(
            numbered(index),
            &Vec::from_iter(own),
            points.number(0.0, MAX_POINTS)?,
            fold,
        ));
    }
    of_subtasks(file, subtasks)
}

/// `tests` is a count from `next` on, a regular expression, or a list. CMS names the tests `000`, `001` and so on.
fn members(tests: &Yaml, count: usize, next: &mut usize) -> Result<Vec<usize>, Fault> {
    let code = |test: &usize| format!("{test:03}");
    if let Value::List(_) = tests.value {
        let find = |name: &String| {
            (0..count)
                .find(|test| code(test) == *name)
                .ok_or_else(|| tests.fault(format!("there is no test `{name}`. Correct it.")))
        };
        return tests.words()?.iter().map(find).collect();
    }
    let text = tests.text()?;
    if let Some(length) = text.parse::<usize>().ok().filter(|_| !tests.is_string) {
        let (start, end) = (*next, next.saturating_add(length));
        *next = end;
        return match end <= count {
            true => Ok((start..end).collect()),
            false => Err(tests.fault(format!(
                "the subtasks have more than the {count} tests of `n_input`. Make them agree."
            ))),
        };
    }
    let bytes = syntax::Config::new().unicode(false).utf8(false);
    let pattern = Regex::builder().syntax(bytes).build(&format!("^(?:{text})"));
    let pattern = pattern.map_err(|_| tests.must_be("a number of tests or a regular expression"))?;
    Ok((0..count).filter(|test| pattern.is_match(&code(test))).collect())
}

fn numbered(index: usize) -> String {
    format!("subtask{}", index + 1)
}
