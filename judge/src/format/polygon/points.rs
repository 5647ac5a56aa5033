//! The points and groups of a Polygon testset.

use super::xml::Element;
use crate::base::diagnostic::Fault;
use crate::model::{Award, MAX_POINTS, PointsAre, ScoreMode, Scoring, Subtask};

pub fn scoring(judging: Element<'_>, testset: Element<'_>, tests: &[Element<'_>]) -> Result<Scoring, Fault> {
    let points =
        |it: Element<'_>| it.attribute("points").map(|text| it.number(text, 0.0, MAX_POINTS)).transpose();
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (case, &test) in tests.iter().enumerate() {
        let name = test.attribute("group").unwrap_or("tests");
        let index = subtasks.iter().position(|subtask| subtask.name == name).unwrap_or_else(|| {
            subtasks.push(Subtask {
                name: name.to_owned(),
                max: Some(0.0),
                scored: true,
                ..Subtask::default()
            });
            subtasks.len() - 1
        });
        let (subtask, worth) = (&mut subtasks[index], points(test)?.unwrap_or(0.0));
        subtask.cases.push((case, Some(worth)));
        subtask.max = subtask.max.map(|max| max + worth);
    }
    let groups = testset.all("groups/group");
    for &group in &groups {
        let find =
            |name: Option<&str>| subtasks.iter().position(|subtask| Some(subtask.name.as_str()) == name);
        let Some(index) = find(group.attribute("name")) else { continue };
        let mut requires = Vec::new();
        for dependency in group.all("dependencies/dependency") {
            let name = dependency.attribute("group");
            match find(name) {
                Some(required) => requires.push(required),
                None if groups.iter().any(|empty| empty.attribute("name") == name) => {}
                None => return Err(dependency.fault("this dependency names no group. Correct it.")),
            }
        }
        let subtask = &mut subtasks[index];
        subtask.requires = requires;
        match group.attribute("points-policy") {
            None | Some("each-test") => {}
            Some("complete-group") => {
                subtask.fold = ScoreMode::Min;
                subtask.max = points(group)?.filter(|points| *points > 0.0).or(subtask.max);
                // The points are often written on one test alone, but every test can lose them.
                if subtask.cases.iter().any(|(_, worth)| *worth == Some(0.0)) {
                    subtask.cases.iter_mut().for_each(|(_, worth)| *worth = subtask.max);
                }
            }
            Some(other) => {
                return Err(group
                    .fault(&format!("`points-policy` must be each-test or complete-group, not `{other}`.")));
            }
        }
    }
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    if subtasks.iter().all(|subtask| subtask.max == Some(0.0)) {
        let full = if is_percent { 100.0 } else { 1.0 };
        return Ok(Scoring { default_award: Award::OutOf { full, most: full }, ..Scoring::default() });
    }
    Ok(Scoring::sum_of(subtasks, if is_percent { PointsAre::Percent } else { PointsAre::Absolute }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checker_gives_percentages_even_where_no_test_has_points() {
        let text = r#"<judging treat-points-from-checker-as-percent="true"><test/></judging>"#;
        let document = roxmltree::Document::parse(text).unwrap();
        let judging = Element { file: "", node: document.root_element() };
        let scoring = scoring(judging, judging, &judging.all("test")).unwrap();
        assert_eq!((scoring.scored, scoring.award(0)), (false, Award::OutOf { full: 100.0, most: 100.0 }));
    }
}
