//! Refuses a problem that is known to need an interactor or a checker, and has none.

use super::Extent;
use super::settings::Settings;
use crate::base::diagnostic::Fault;
use crate::base::{shell, text};
use crate::format::MAX_FILE;
use crate::format::imported::Imported;
use crate::format::layout::settings_folder;
use crate::model::Problem;

pub fn check(
    problem: &Problem,
    settings: &Settings,
    imported: &Imported,
    extent: &Extent,
) -> Result<(), Fault> {
    let own = problem.solutions.first().map(|solution| &solution.source.path);
    let beside = extent.beside.iter().find(|entry| entry.stem().eq_ignore_ascii_case(&problem.name));
    let source = beside.map(|entry| &entry.path).or(own);
    let path = shell::path(source.filter(|_| problem.shares_folder).unwrap_or(&problem.path));
    let is_interactive =
        settings.interactive.unwrap_or_else(|| imported.is_interactive || has_dialogues(problem));
    if is_interactive && problem.task.interactor().is_none() {
        let source = source.map_or_else(|| "SOURCE".to_owned(), |source| shell::path(source));
        return Err(Fault::problem(format!("{} is interactive, and has no interactor.", problem.name)).help(
            format!("Start one with `judge new --with interactor {path}`, or play by hand with `judge exec {source}`."),
        ));
    }
    if imported.needs_checker && problem.task.compares() && settings.compare.is_none() {
        let (file, settings) =
            (problem.show(&imported.file), problem.show(&settings_folder(problem).join("problem.json")));
        return Err(Fault::problem(format!("{file} has another tool's checker decide, which judge cannot run."))
            .help(format!(
                "Start a checker with `judge new --with checker {path}`, or name a way to `compare` in {settings}."
            )));
    }
    Ok(())
}

/// Earlier versions of `judge listen` left only the statement to show that a problem is interactive.
fn has_dialogues(problem: &Problem) -> bool {
    problem.root.join(crate::format::record::RECEIVED).exists()
        && text::read(&problem.root.join("README.md"), MAX_FILE)
            .is_ok_and(|statement| statement.contains("## Sample 1\n\nYou read:\n"))
}
