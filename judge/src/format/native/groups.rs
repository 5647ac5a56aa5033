//! The `groups` of `problem.json`.

use globset::Glob;

use super::settings::{Globs, GroupSettings, SettingsFile};
use crate::base::diagnostic::Fault;
use crate::base::wording::{some_of, suggestion};
use crate::format::Stage;
use crate::model::{PointsAre, Problem, Scoring, Subtask, covers_case};

/// Gives `problem`, whose cases and recipes are known, its scoring.
pub fn apply(problem: &mut Problem, file: &SettingsFile, stage: Stage) -> Result<(), Fault> {
    let subtasks = &file.settings.groups;
    if subtasks.is_empty() {
        return Ok(());
    }
    let names = || subtasks.iter().map(|subtask| &*subtask.name);
    let mut groups = Vec::new();
    for (index, subtask) in subtasks.iter().enumerate() {
        let name = &*subtask.name;
        if names().take(index).any(|earlier| earlier == name) {
            return Err(file.fault(
                &["groups", &index.to_string(), "name"],
                &format!("two groups are named `{name}`. Rename one."),
            ));
        }
        let requires = subtask.requires.iter().map(|required| {
            names().position(|other| other == required).ok_or_else(|| {
                let hint = suggestion(required, names());
                let message =
                    format!("group `{name}` requires `{required}`, but no group has that name.{hint}");
                file.fault(&["groups", &index.to_string(), "requires"], &message)
            })
        });
        let requires = requires.collect::<Result<_, _>>()?;
        let cases = members(problem, file, index, stage)?;
        groups.push(Subtask::even(name.to_owned(), &cases, subtask.points, subtask.scoring, requires));
    }
    if let Some(cycle) = find_cycle(&groups) {
        let names: Vec<_> = cycle.iter().map(|&index| &*groups[index].name).collect();
        let message = format!(
            "the groups require each other in a cycle: {}. Remove one `requires`.",
            names.join(" -> ")
        );
        return Err(file.fault(&["groups", &cycle[0].to_string(), "requires"], &message));
    }

    problem.validation.passes_groups = true;
    problem.scoring = Scoring::sum_of(groups, PointsAre::Share);
    Ok(())
}

pub fn warn_of_ungrouped(problem: &mut Problem) {
    if !problem.scoring.scored {
        return;
    }
    let outside: Vec<_> =
        problem.ungrouped_cases().into_iter().map(|case| &problem.cases[case].name).collect();
    if !outside.is_empty() {
        problem.diagnostics.warn(format!("in no group, and so worth no points: {}.", some_of(&outside)));
    }
}

fn members(
    problem: &mut Problem,
    file: &SettingsFile,
    index: usize,
    stage: Stage,
) -> Result<Vec<usize>, Fault> {
    let GroupSettings { name, cases, .. } = &file.settings.groups[index];
    let keys = ["groups", &index.to_string(), "cases"];
    let globs = match cases {
        Globs::One(glob) => std::slice::from_ref(glob),
        Globs::Many(globs) => globs,
    };
    if globs.is_empty() {
        return Err(file.fault(&keys, &format!("group `{name}` matches no case. Give it a glob.")));
    }
    let mut members = Vec::new();
    for glob in globs {
        let fault = |cause: &str| file.fault(&keys, &format!("`{glob}` of group `{name}` {cause}"));
        let matcher = Glob::new(glob).map_err(|error| fault(&format!("is not a glob: {}.", error.kind())))?;
        let matcher = matcher.compile_matcher();
        problem.validation.groups.push((name.clone(), matcher.clone()));
        let before = members.len();
        members.extend(
            (0..problem.cases.len()).filter(|&case| covers_case(&matcher, &problem.cases[case].name)),
        );
        if members.len() > before || stage != Stage::Finished {
            continue;
        }
        if problem.generation.recipes.iter().any(|recipe| covers_case(&matcher, &recipe.case)) {
            return Err(fault("matches no case yet. Run `judge gen` to write the generated ones."));
        }
        let examples: Vec<_> = problem.cases.iter().rev().map(|case| &case.name).collect();
        return Err(match examples.is_empty() {
            true => crate::format::no_cases(problem),
            false => fault(&format!("matches no case. The cases have names such as {}.", some_of(&examples))),
        });
    }
    Ok(members)
}

/// Groups of which each requires the next, and the last is the first again.
fn find_cycle(groups: &[Subtask]) -> Option<Vec<usize>> {
    let mut is_sound = vec![false; groups.len()];
    while let Some(next) = (0..groups.len())
        .find(|&at| !is_sound[at] && groups[at].requires.iter().all(|&other| is_sound[other]))
    {
        is_sound[next] = true;
    }
    // Each group that is left requires another that is left, so following them must come round.
    let mut trail = vec![is_sound.iter().position(|is_sound| !is_sound)?];
    loop {
        let next = *groups[*trail.last()?].requires.iter().find(|&&other| !is_sound[other])?;
        let start = trail.iter().position(|&earlier| earlier == next);
        trail.push(next);
        if let Some(start) = start {
            return Some(trail.split_off(start));
        }
    }
}
