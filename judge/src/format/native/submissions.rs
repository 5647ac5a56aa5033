//! What a native problem expects of its submissions, by their folders and by `submissions.yaml`.

use std::collections::BTreeMap;

use crate::base::diagnostic::Fault;
use crate::format::Stage;
use crate::format::submissions_yaml::{NamedGroup, SubmissionsYaml};
use crate::model::{Expectation, Goal, Problem, Solution, Source};

pub fn read(problem: &mut Problem, stage: Stage) -> Result<SubmissionsYaml, Fault> {
    SubmissionsYaml::read(problem, &BTreeMap::new(), &groups(problem), stage)
}

/// Whether anything says what the submission `file` in `folder` should get.
pub fn is_expected(yaml: &SubmissionsYaml, folder: &str, file: &str) -> bool {
    Expectation::of_native_folder(folder).is_some() || !yaml.about(folder, file).are_empty()
}

pub fn solution(
    yaml: &SubmissionsYaml,
    folder: &str,
    file: &str,
    mut source: Source,
) -> Result<Solution, Fault> {
    let demands = yaml.about(folder, file);
    demands.describe(&mut source)?;
    let by_folder = Expectation::of_native_folder(folder);
    // `partially_accepted` stands for a score, so other verdicts do not change its meaning.
    let by_folder = by_folder.filter(|it| it.goal == Goal::Partial || !demands.redefine_folder());
    let mut expectation = by_folder.clone().unwrap_or_else(Expectation::anything);
    if demands.state_score() {
        expectation.goal = Goal::Any;
    }
    if demands.are_untimed() {
        expectation.bounds.clear();
    }
    if by_folder.is_some() {
        demands.impose(&mut expectation);
    } else {
        demands.impose_with_defaults(&mut expectation);
        demands.impose_folder_rule(&mut expectation);
    }
    Ok(Solution { name: format!("{folder}/{file}"), source, expectation, optional: false })
}

/// The groups of `problem.json`, and `secret`, whose score is the total as it is in a Kattis package.
fn groups(problem: &Problem) -> Vec<NamedGroup> {
    let scoring = &problem.scoring;
    let group = |index: usize| {
        let cases = scoring.cases_of(index);
        let folder = own_folder(problem, &cases).filter(|folder| folder != "secret");
        NamedGroup { name: scoring.groups[index].name.clone(), cases, folder }
    };
    let mut groups: Vec<_> = scoring.subtasks().map(group).collect();
    if scoring.scored && groups.iter().all(|group| group.name != "secret") {
        groups.push(NamedGroup { name: "secret".to_owned(), cases: Vec::new(), folder: None });
    }
    groups
}

/// The innermost folder that holds these cases and no other.
fn own_folder(problem: &Problem, cases: &[usize]) -> Option<String> {
    let name = &problem.cases[*cases.first()?].name;
    let holds_just_them = |end: &usize| {
        let inside =
            (0..problem.cases.len()).filter(|&case| problem.cases[case].name.starts_with(&name[..=*end]));
        inside.eq(cases.iter().copied())
    };
    name.rmatch_indices('/').map(|(end, _)| end).find(holds_just_them).map(|end| name[..end].to_owned())
}
