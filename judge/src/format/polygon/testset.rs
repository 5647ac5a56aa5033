//! The tests of a Polygon package, with their groups and points.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::xml::Element;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder;
use crate::language::mentions;
use crate::model::{Case, CaseRules, FileKind, Generator, Problem, Recipe, Source};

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
            (false, Some((test, command))) => Some(recipe(test, command, &name, number, generators)?),
            (false, None) => {
                let why = format!(
                    "{} is missing, and no command makes it. Download the package again.",
                    problem.show(&input)
                );
                return Err(test.unwrap_or(testset).fault(&why));
            }
        };
        // An answer belongs to the input that it was made for, which a generator may not repeat here.
        let expected = expected.filter(|_| generation.is_none() || problem.jury.reference().is_none());
        problem.generation.recipes.extend(generation);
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
    pass_over_unlisted(problem, inputs.text(), count);
    problem.generation.on_demand = true;
    problem.generation.without_answers = "use the full package";
    problem.new_cases.rules = vec![(String::new(), Arc::new(group_rules(problem, testset, None)))];
    problem.scoring = super::points::scoring(judging, testset, &tests)?;
    Ok(())
}

/// Names the inputs whose numbers are past the last test's.
fn pass_over_unlisted(problem: &mut Problem, pattern: &str, count: usize) {
    let input = |number| Some(problem.root.join(numbered(pattern, number)?));
    let entries = input(1).and_then(|first| folder::list(first.parent()?).ok()).unwrap_or_default();
    let is_unlisted = |entry: &folder::Entry| {
        let number = entry.name.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok();
        number
            .filter(|&number| number > count)
            .and_then(input)
            .is_some_and(|path| path.ends_with(&entry.name))
    };
    let paths = entries.into_iter().filter(is_unlisted).map(|entry| entry.path).collect();
    let why = Diagnostic::warning("no case is made of {}.").help("List each test in problem.xml.");
    problem.pass_over_any(FileKind::Case, paths, why);
}

/// Fills in a printf pattern with one `%d` or `%0Nd`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse().ok().filter(|width| *width < 20)? };
    Some(format!("{before}{number:0width$}{after}"))
}

fn recipe(
    test: Element<'_>,
    command: &str,
    case: &str,
    number: usize,
    generators: &BTreeMap<String, Source>,
) -> Result<Recipe, Fault> {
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
    if let Some(file) = file.filter(|file| !folder::is_file_name(file)) {
        return Err(test.fault(&format!("`from-file` must be a plain file name, not `{file}`.")));
    }
    let numbered = (1..=3).map(|width| format!("{number:0width$}"));
    let mut files: Vec<_> = file.map(str::to_owned).into_iter().chain(numbered).collect();
    files.dedup();
    Ok(Recipe {
        case: case.to_owned(),
        generator: Generator::Program(generator.clone().into()),
        args: words.collect(),
        files,
        printed: file.is_none(),
    })
}

fn group_rules(problem: &Problem, testset: Element<'_>, group: Option<&str>) -> CaseRules {
    let mut args = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
    args.extend(group.into_iter().flat_map(|group| ["--group", group]));
    let args: Vec<_> = args.into_iter().map(str::to_owned).collect();
    // An older testlib takes these for the name of a report, so only a checker that asks gets them.
    let calls = ["checker.group(", "checker.testset(", "getGroup(", "getTestset("];
    let asks = problem.task.checkers().iter().any(|checker| mentions(&checker.source.path, &calls));
    let validators = problem.validation.validators.iter();
    CaseRules {
        validator_args: validators.map(|validator| (validator.name.clone(), args.clone())).collect(),
        checker_args: if asks && problem.task.interactor().is_none() { args } else { Vec::new() },
        ..CaseRules::default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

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
