//! The tests of a Polygon package, with their groups and points.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use super::xml::Element;
use crate::problem::{
    Case, CaseRules, Fold, Generation, PointsAre, Problem, Scoring, Source, Subtask, Subtasks, Unmade,
};
use crate::verdict::Fault;

const MAX_POINTS: f64 = 1e9;

pub fn read(
    problem: &mut Problem,
    judging: Element<'_>,
    testset: Element<'_>,
    generators: &BTreeMap<String, Source>,
) -> Result<(), Fault> {
    let tests = testset.all("tests/test");
    let mut count = tests.len();
    if let Some(stated) = testset.first("test-count") {
        count = stated.number(stated.text(), 0.0, 100_000.0)? as usize;
        if !tests.is_empty() && count != tests.len() {
            return Err(stated.fault(&format!(
                "<test-count> is {count}, but {} tests are listed. Make them agree.",
                tests.len()
            )));
        }
    }
    let inputs = testset.need("input-path-pattern")?;
    let answers = testset.first("answer-path-pattern");
    let mut rules = BTreeMap::new();
    for number in 1..=count {
        let test = tests.get(number - 1).copied();
        let attribute = |name| test?.attribute(name);
        let fill = |pattern: Element<'_>| {
            numbered(pattern.text(), number)
                .ok_or_else(|| pattern.fault("the pattern needs one `%d`, as in `tests/%02d`."))
        };
        let name = fill(inputs)?;
        let input = inputs.inside(&problem.root, &name)?;
        let answer = match answers {
            Some(pattern) => pattern.inside(&problem.root, &fill(pattern)?)?,
            None => inputs.inside(&problem.root, &format!("{name}.a"))?,
        };
        let expected = answer.is_file().then_some(answer);
        let generation = match (input.is_file(), test.zip(attribute("cmd"))) {
            (true, _) => None,
            (false, Some((test, command))) => Some(generation(test, command, number, generators)?),
            (false, None) => {
                let why = format!(
                    "{} is missing, and no command makes it. Download the package again.",
                    problem.show(&input)
                );
                return Err(test.unwrap_or(testset).fault(&why));
            }
        };
        // An answer belongs to the input that it was made for, which a generator may not repeat here.
        let expected = expected.filter(|_| generation.is_none() || problem.reference.is_none());
        if generation.is_some() || expected.is_none() {
            problem.unmade.push(Unmade { case: name.clone(), input: generation });
        }
        let group = attribute("group");
        let rules =
            rules.entry(group).or_insert_with(|| Arc::new(group_rules(problem, testset, group))).clone();
        problem.cases.push(Case {
            name,
            input,
            expected,
            sample: attribute("sample") == Some("true"),
            rules,
        });
    }
    problem.scoring = scoring(judging, testset, &tests)?;
    Ok(())
}

/// Fills in a printf pattern with one `%d` or `%0Nd`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse().ok().filter(|width| *width < 20)? };
    Some(format!("{before}{number:0width$}{after}"))
}

fn generation(
    test: Element<'_>,
    command: &str,
    number: usize,
    generators: &BTreeMap<String, Source>,
) -> Result<Generation, Fault> {
    // Only quotes call for a shell's reading; to that, `#` and `\` would mean something too.
    let quoted = shlex::split(command).filter(|_| command.contains('"'));
    let mut words =
        quoted.unwrap_or_else(|| command.split_whitespace().map(str::to_owned).collect()).into_iter();
    let name = words.next().unwrap_or_default();
    let generator = generators.get(name.trim_end_matches(".exe")).ok_or_else(|| {
        test.fault(&format!(
            "the generator `{name}` is not among the <executables>. Add it, or use the full package."
        ))
    })?;
    let file = test.attribute("from-file");
    if let Some(file) = file.filter(|file| file.contains(['/', '\\'])) {
        return Err(test.fault(&format!("`from-file` must be a plain file name, not `{file}`.")));
    }
    Ok(Generation {
        generator: generator.clone(),
        args: words.collect(),
        number,
        file: file.map(str::to_owned),
    })
}

fn group_rules(problem: &Problem, testset: Element<'_>, group: Option<&str>) -> CaseRules {
    let mut args = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
    args.extend(group.into_iter().flat_map(|group| ["--group", group]));
    let args: Vec<_> = args.into_iter().map(str::to_owned).collect();
    // An older testlib takes these for the name of a report, so only a checker that asks gets them.
    let asks = problem.checkers.iter().any(|checker| {
        let source = fs::read(&checker.source.path).unwrap_or_default();
        let source = String::from_utf8_lossy(&source);
        source.contains("checker.group()") || source.contains("checker.testset()")
    });
    CaseRules {
        validator_args: problem
            .validators
            .iter()
            .map(|validator| (validator.name.clone(), args.clone()))
            .collect(),
        checker_args: if asks && problem.interactor.is_none() { args } else { Vec::new() },
        ..CaseRules::default()
    }
}

fn scoring(judging: Element<'_>, testset: Element<'_>, tests: &[Element<'_>]) -> Result<Scoring, Fault> {
    let points =
        |it: Element<'_>| it.attribute("points").map(|text| it.number(text, 0.0, MAX_POINTS)).transpose();
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (case, &test) in tests.iter().enumerate() {
        let name = test.attribute("group").unwrap_or("tests");
        let index = subtasks.iter().position(|subtask| subtask.name == name).unwrap_or_else(|| {
            let (cases, requires) = (Vec::new(), Vec::new());
            subtasks.push(Subtask {
                name: name.to_owned(),
                cases,
                max: Some(0.0),
                fold: Fold::Sum,
                requires,
                scored: true,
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
                subtask.fold = Fold::Min;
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
    let max: f64 = subtasks.iter().filter_map(|subtask| subtask.max).sum();
    if max == 0.0 {
        return Ok(Scoring::PassFail);
    }
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let points = if is_percent { PointsAre::Percent } else { PointsAre::Absolute };
    Ok(Scoring::Subtasks(Subtasks {
        subtasks,
        fold: Fold::Sum,
        max: Some((max * 1e9).round() / 1e9),
        points,
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn patterns_pad_as_printf_does(number in 1usize..2000) {
            prop_assert_eq!(numbered("tests/%02d.a", number), Some(format!("tests/{number:02}.a")));
            prop_assert_eq!(numbered("d/%d", number), Some(format!("d/{number}")));
        }

        #[test]
        fn no_pattern_gives_two_tests_one_file(pattern in "[%d0-9é/.]{0,8}") {
            prop_assert!(numbered(&pattern, 1).is_none_or(|first| Some(first) != numbered(&pattern, 2)));
        }
    }
}
