//! Chooses a problem's reference and its brute forces. What `-s` names plays no part in it.

use std::path::Path;

use super::solutions::Found;
use super::{SolutionChoice, unused};
use crate::base::diagnostic::Fault;
use crate::base::folder;
use crate::base::wording::suggestion;
use crate::format::native::settings::SettingsFile;
use crate::format::native::{Extent, sources};
use crate::model::{Format, Problem, Solution, Source};

/// Fills `problem.jury`. So far `problem.solutions` holds only the problem's own.
pub fn choose(
    problem: &mut Problem,
    found: &Found,
    extent: &Extent,
    file: &SettingsFile,
    choice: &SolutionChoice,
) -> Result<(), Fault> {
    problem.jury.submissions = problem.solutions.clone();
    problem.jury.brute_forces = brute_forces(problem, found, extent);

    let mut filed: Vec<_> = found.filed.iter().collect();
    filed.sort_by_key(|solution| !is_submission(&solution.source));
    let (filed, slow_filed) = candidates(problem, filed);
    let (loose, slow_loose) = candidates(problem, &found.loose);
    let (in_tree, slow_in_tree) = candidates(problem, &found.in_tree);
    // A contestant keeps `brute.py` in the problem and the real solution in the nearest tree, but what
    // `--solutions` names is someone else's work.
    let order = match choice.tree {
        None => [&filed, &loose, &slow_filed, &in_tree, &slow_loose, &slow_in_tree],
        Some(_) => [&filed, &loose, &slow_filed, &slow_loose, &in_tree, &slow_in_tree],
    };
    let reference = match &file.settings.reference {
        Some(name) => {
            problem.jury.is_named = true;
            match named(problem, found, name) {
                // Someone else's solutions need not include the setter's.
                Err(_) if choice.tree.is_some() || !choice.files.is_empty() => None,
                found => Some(found.map_err(|message| file.fault(&["reference"], &message))?),
            }
        }
        None => problem.jury.reference().or_else(|| order.into_iter().flatten().next().copied()).cloned(),
    };
    let Some(reference) = reference else { return Ok(()) };

    let is_among = |solutions: &[Solution]| solutions.iter().any(|it| it.source.path == reference.path);
    let mut peers = filed;
    peers.extend(loose.iter().filter(|_| found.filed.is_empty() && is_among(&found.loose)));
    peers.extend(in_tree.iter().filter(|_| is_among(&found.in_tree)));
    peers.retain(|peer| peer.path != reference.path);
    problem.jury.references = [&reference].into_iter().chain(peers).cloned().collect();
    Ok(())
}

fn is_submission(source: &Source) -> bool {
    source.tree.as_ref().is_none_or(|tree| tree.ends_with("submissions"))
}

/// The solutions that may be the reference, and apart from them the brute forces and likely generators.
fn candidates<'a>(
    problem: &Problem,
    solutions: impl IntoIterator<Item = &'a Solution>,
) -> (Vec<&'a Source>, Vec<&'a Source>) {
    let is_called = |source: &Source, has_such_name: fn(&str) -> bool| {
        let stem = folder::stem_of(&source.path);
        has_such_name(&stem) && !is_submission(source) && !problem.is_called(&stem)
    };
    let is_tool =
        |it: &Source| is_called(it, sources::is_own_program) || is_called(it, sources::has_tool_word);
    let is_doubtful = |source: &Source| is_called(source, sources::may_make_cases);
    // A folder in an output-only problem may hold only outputs, which answer no new input.
    let may_be_outputs = |source: &Source| problem.task.is_output_only() && source.path.is_dir();
    let sources = solutions.into_iter().map(|solution| &solution.source);
    let sources = sources.filter(|source| !is_tool(source) && !may_be_outputs(source));
    let (mut likely, mut last_resorts): (Vec<_>, Vec<_>) =
        sources.partition(|source| !sources::is_brute_force(&folder::stem_of(&source.path)));
    if likely.iter().chain(&last_resorts).any(|source| !is_doubtful(source)) {
        last_resorts.extend(likely.extract_if(.., |source| is_doubtful(source)));
    }
    (likely, last_resorts)
}

fn brute_forces(problem: &Problem, found: &Found, extent: &Extent) -> Vec<Source> {
    let solutions = found.in_tree.iter().chain(&found.filed).chain(&found.loose);
    // A package's loose sources are never solutions, but a contestant may still put `brute.py` there.
    let in_package = (problem.format != Format::Native).then(|| folder::list(&problem.root).ok()).flatten();
    let others = extent.shared.iter().chain(in_package.iter().flatten());
    let others = others.filter(|entry| problem.languages.is_program_file(entry));
    let others = others.map(|entry| problem.build.solution_at(entry.path.clone()));
    let all = solutions.map(|solution| solution.source.clone()).chain(others);
    all.filter(|source| sources::is_called_reference(&folder::stem_of(&source.path))).collect()
}

/// The program that `reference` names. A namesake in a solutions tree comes after the problem's own.
fn named(problem: &Problem, found: &Found, name: &str) -> Result<Source, String> {
    fn among<'a>(solutions: &'a [Solution], name: &str) -> Option<&'a Solution> {
        let by_path = || solutions.iter().find(|solution| solution.source.path.ends_with(Path::new(name)));
        solutions.iter().find(|solution| solution.name == name).or_else(by_path)
    }
    let file = problem.root.join(name);
    if name.is_empty() {
        return Err("`reference` is empty. Write a solution's file name.".to_owned());
    }
    if unused::own_programs(problem).any(|tool| folder::tidy(&tool.path) == folder::tidy(&file)) {
        return Err(format!("the reference `{name}` is one of the problem's own programs. Name a solution."));
    }
    if let Some(own) = among(&found.filed, name).or_else(|| among(&found.loose, name)) {
        return Ok(own.source.clone());
    }
    match (among(&problem.solutions, name), among(&found.in_tree, name)) {
        (None, _) if file.exists() => Ok(problem.build.solution_at(file)),
        (_, Some(in_tree)) => Ok(in_tree.source.clone()),
        (Some(_), None) => Err(format!(
            "the reference `{name}` is a submission that is meant to fail. Name one that passes."
        )),
        (None, None) => {
            let hint = suggestion(name, found.in_tree.iter().chain(&problem.solutions).map(|it| &*it.name));
            Err(format!(
                "the reference `{name}` is none of the problem's solutions. Write one's file name.{hint}"
            ))
        }
    }
}
