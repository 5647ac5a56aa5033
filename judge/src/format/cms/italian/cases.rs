//! The tests of an Italian task: which there are, how the missing ones are made, and what they are worth.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Italian, add_solutions};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder;
use crate::format::cms::gen_list::{GenList, Test};
use crate::format::cms::{find_program, find_tool, scoring};
use crate::format::native::settings::Settings;
use crate::format::native::{cases, tools};
use crate::format::{Stage, foreign, settings_text};
use crate::model::{
    Case, CaseRules, FileKind, Generator, MAX_POINTS, Problem, Protocol, Recipe, ScoreMode, Tool,
};

const MOST_TESTS: f64 = 100_000.0;
const MAKERS: &str = "`cmsMake` or task-maker";

impl Italian {
    /// Adds the solutions of `sol/`, the tests that are still to be made, and the score. The cases that lie in
    /// the folder are known.
    pub fn complete(&self, problem: &mut Problem, settings: &Settings, stage: Stage) -> Result<(), Fault> {
        add_solutions(problem)?;
        let list = read_list(problem)?;
        let stated = self.yaml.get("n_input");
        let count =
            stated.map(|count| count.number(0.0, MOST_TESTS)).transpose()?.map(|count| count as usize);
        let score_type = self
            .yaml
            .get("score_type")
            .zip(self.yaml.get("score_type_parameters"))
            .filter(|_| count.is_some());
        let count = match (count, &list) {
            (Some(count), Some((path, list))) if count != list.tests.len() && score_type.is_none() => {
                let why = format!(
                    "`n_input` is {count}, but {} lists {} tests. Make them agree.",
                    problem.show(path),
                    list.tests.len()
                );
                return Err(stated.unwrap_or(&self.yaml).fault(why));
            }
            (Some(count), _) => count,
            (None, Some((_, list))) => list.tests.len(),
            (None, None) => (0..).take_while(|&test| file_of(problem, "input", test).is_file()).count(),
        };
        let cases = match self.add_tests(problem, count, list.as_ref(), settings) {
            Ok(cases) if !cases.is_empty() => cases,
            Err(fault) if stage == Stage::Finished => return Err(fault),
            _ => return Ok(()),
        };
        add_validator(problem, list.as_ref(), &cases)?;
        let shown = problem.show(&self.path);
        problem.scoring = match (score_type, &list) {
            (Some((kind, parameters)), _) => scoring::stated(&shown, kind, parameters, &cases)?,
            (None, Some((path, list))) if !list.subtasks.is_empty() => {
                scoring::of_list(&problem.show(path), list, &cases, self.fold(list)?)?
            }
            _ => scoring::sum(
                &cases,
                self.yaml.get("total_value").map_or(Ok(100.0), |it| it.number(0.0, MAX_POINTS))?,
            ),
        };
        if score_type.is_none()
            && !self.is_task_makers()
            && self.yaml.any(&["score_type", "score_type_parameters"]).is_some()
        {
            let why = format!(
                "{shown}: as in CMS, the score type is not used without `n_input` and its parameters."
            );
            problem.diagnostics.add(Diagnostic::warning(why).help("State all three, or none."));
        }
        Ok(())
    }

    /// How the tests of a listed subtask add up. CMS takes the worst, and task-maker sums a lone subtask.
    fn fold(&self, list: &GenList) -> Result<ScoreMode, Fault> {
        let (sum, min) = (ScoreMode::Sum, ScoreMode::Min);
        match self.yaml.get("score_type") {
            _ if !self.is_task_makers() => Ok(min),
            Some(kind) => kind.choice(&[("Sum", sum), ("sum", sum), ("GroupMin", min), ("min", min)]),
            None => Ok(if list.subtasks.len() == 1 { sum } else { min }),
        }
    }

    /// Gives the index among the problem's cases of each test.
    fn add_tests(
        &self,
        problem: &mut Problem,
        count: usize,
        list: Option<&(PathBuf, GenList)>,
        settings: &Settings,
    ) -> Result<Vec<usize>, Fault> {
        let found: HashMap<_, _> =
            problem.cases.iter().map(|case| (folder::tidy(&case.input), case.name.clone())).collect();
        let has_reference = problem.jury.reference().is_some() || settings.reference.is_some();
        let (mut names, mut added, mut recipes, mut missing) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let mut usual = None;
        for test in 0..count {
            let mut input = file_of(problem, "input", test);
            if let Some(name) = found.get(&folder::tidy(&input)) {
                names.push(name.clone());
                continue;
            }
            let name = Some(test.to_string()).filter(|name| found.values().all(|other| other != name));
            let name = name.unwrap_or_else(|| format!("input/input{test}"));
            match list.and_then(|(_, list)| list.tests.get(test)) {
                Some(Test::Copy(inner)) => {
                    input = inside(problem, inner)?;
                    missing += usize::from(!input.is_file());
                }
                Some(Test::Run { generator, args }) => {
                    let generator = match generator {
                        Some(inner) => Some(tools::own_program(problem, inside(problem, inner)?)?),
                        None if usual.is_some() => usual.clone(),
                        None => find_program(problem, &["gen"], &["generator", "generatore"])?
                            .inspect(|found| usual = Some(found.clone())),
                    };
                    missing += usize::from(generator.is_none());
                    let generator = generator.map(|source| Generator::Program(source.into()));
                    recipes.extend(generator.map(|it| Recipe::printed(name.clone(), it, args.clone())));
                }
                None => missing += 1,
            }
            // An answer belongs to the input that it was made for, which a generator may not repeat here.
            let expected =
                Some(file_of(problem, "output", test)).filter(|file| file.is_file() && !has_reference);
            added.push(Case { expected, ..problem.new_cases.case(&name, input) });
            names.push(name);
        }
        if missing > 0 {
            let missing = format!("{missing} of {count}");
            return Err(match list {
                Some((path, _)) => foreign::ungenerated(problem, path, &missing, MAKERS),
                None => problem
                    .fault(&self.path, &format!("counts {count} tests, but {missing} are not in input/."))
                    .help("Add them, or lower `n_input`."),
            });
        }
        if !has_reference && problem.task.reads_expected() && added.iter().any(|case| case.expected.is_none())
        {
            let sol = problem.show_inner("sol");
            return Err(Fault::problem(format!(
                "the tests of {} have no answers, and {sol} has no solution.* to make them.",
                problem.name
            ))
            .help("Give the jury's solution that name, or add the files of output/."));
        }
        let is_unanswered =
            problem.cases.iter().any(|case| case.expected.is_none()) && problem.jury.reference().is_some();
        if !added.is_empty() || is_unanswered {
            problem.generation.recipes.extend(recipes);
            problem.generation.on_demand = true;
            problem.generation.without_answers = "add the files of output/";
            problem.new_cases.takes_generated = false;
            problem.cases.extend(added);
            cases::sort(&mut problem.cases);
        }
        let index: HashMap<_, _> =
            problem.cases.iter().enumerate().map(|(index, case)| (&case.name, index)).collect();
        Ok(names.iter().map(|name| index[name]).collect())
    }
}

/// Without a `task.yaml` nothing is generated, so the tests that a list calls for have to be there.
pub fn refuse_ungenerated(problem: &mut Problem) -> Result<(), Fault> {
    let Some((path, list)) = read_list(problem)? else { return Ok(()) };
    let listed = list.tests.len();
    let own = problem.cases.iter().filter(|case| !case.input.starts_with(problem.root.join("gen")));
    match listed.saturating_sub(own.count()) {
        0 => Ok(()),
        missing => Err(foreign::ungenerated(problem, &path, &format!("{missing} of {listed}"), MAKERS)),
    }
}

/// task-maker writes a `gen/GEN` with no real commands beside a `gen/cases.gen`.
fn read_list(problem: &mut Problem) -> Result<Option<(PathBuf, GenList)>, Fault> {
    for inner in ["gen/cases.gen", "gen/GEN"] {
        let read = if inner == "gen/GEN" { GenList::of_gen } else { GenList::of_cases_gen };
        let path = problem.root.join(inner);
        if path.is_file()
            && let Some(text) = settings_text(problem, &path)?
        {
            return Ok(Some((path.clone(), read(&problem.show(&path), &text)?)));
        }
    }
    Ok(None)
}

/// `input/input3.txt` or `output/output3.txt`.
fn file_of(problem: &Problem, role: &str, test: usize) -> PathBuf {
    problem.root.join(format!("{role}/{role}{test}.txt"))
}

/// A list may be a stranger's, so the files that it names must be the task's own.
fn inside(problem: &Problem, inner: &str) -> Result<PathBuf, Fault> {
    let path = problem.root.join(inner);
    if folder::leads_out(&path, &problem.root) {
        let fault = problem
            .fault(&problem.root.join("gen"), &format!("lists `{inner}`, which lies outside the task."));
        return Err(fault.help("Copy the file into the task, and name the copy."));
    }
    Ok(path)
}

/// A validator gets the input's path and the number of its subtask.
fn add_validator(
    problem: &mut Problem,
    list: Option<&(PathBuf, GenList)>,
    cases: &[usize],
) -> Result<(), Fault> {
    let (named, subtasks) =
        list.map_or((None, &[][..]), |(_, list)| (list.validator.as_deref(), &list.subtasks));
    let found = match named {
        Some([inner, rest @ ..]) if rest.first().is_none_or(|first| first == "$INPUT") => {
            tools::own_program(problem, inside(problem, inner)?).map(|it| Some(Tool::new(it, Protocol::Cms)))
        }
        Some(_) => Ok(None),
        None => find_tool(problem, &["gen"], &["validator", "valida"]),
    };
    // No verdict depends on a validator, so one that cannot be run is no reason to stop.
    let found = found.unwrap_or_else(|fault| {
        problem.pass_over(FileKind::Tool, [], Diagnostic::note(format!("inputs are not validated: {fault}")));
        None
    });
    if let Some((path, _)) =
        list.filter(|(_, list)| list.has_other_validators || named.is_some() && found.is_none())
    {
        let why = format!(
            "{}: only the `default` validator is run, if its first argument is $INPUT.",
            problem.show(path)
        );
        problem.pass_over(FileKind::Tool, [], Diagnostic::note(why));
        problem.validation.is_partial = true;
    }
    let Some(validator) = found.filter(|_| problem.validation.validators.is_empty()) else { return Ok(()) };
    for (index, subtask) in subtasks.iter().enumerate() {
        let fill = |word: &String| match word.as_str() {
            "$ST_NUM" => index.to_string(),
            "$ST_NAME" => subtask.name.clone().unwrap_or_default(),
            _ => word.clone(),
        };
        let args = match named {
            None => vec![(index + 1).to_string()],
            Some([_]) => vec![index.to_string()],
            Some(words) => words.iter().skip(2).map(fill).collect(),
        };
        let validator_args = BTreeMap::from([(validator.name.clone(), args)]);
        let rules = problem.new_cases.case("", PathBuf::new()).rules;
        let rules = Arc::new(CaseRules { validator_args, ..CaseRules::clone(&rules) });
        for &case in subtask.tests.iter().filter_map(|&test| cases.get(test)) {
            problem.cases[case].rules = rules.clone();
        }
    }
    problem.validation.validators.push(validator);
    Ok(())
}
