//! Names the files that were dropped into a package, where its format has no place for them.

use std::collections::HashSet;

use super::unused;
use crate::base::diagnostic::Diagnostic;
use crate::base::units::MIB;
use crate::base::{folder, text};
use crate::format::native::sources;
use crate::model::{FileKind, Format, Problem};

pub fn pass_over(problem: &mut Problem) {
    let programs = unused::own_programs(problem).chain(problem.solutions.iter().map(|it| &it.source));
    let programs = programs.chain(&problem.jury.brute_forces).map(|source| &source.path);
    let passed_over = problem.passed_over.iter().flat_map(|files| &files.paths);
    let known: HashSet<_> = programs.chain(passed_over).map(|path| folder::located(path)).collect();
    // Polygon also lists copies of its programs, and solutions that are not to be run.
    let listed = text::read(&problem.root.join("problem.xml"), 16 * MIB).unwrap_or_default();
    let (mut tools, mut solutions) = (Vec::new(), Vec::new());
    for place in ["", "solutions/", "submissions/"] {
        for entry in folder::list(&problem.root.join(place)).unwrap_or_default() {
            let is_stray = problem.languages.is_program_file(&entry)
                && !sources::is_generator(entry.stem())
                && !known.contains(&folder::located(&entry.path))
                && !listed.contains(&format!("\"{place}{}\"", entry.name));
            if is_stray {
                if sources::is_own_program(entry.stem()) { &mut tools } else { &mut solutions }
                    .push(entry.path);
            }
        }
    }
    let settings = Some(problem.root.join("problem.json"))
        .filter(|path| path.exists() && !problem.settings.contains(path));
    let (as_tool, as_solution) = match problem.format {
        Format::Polygon => ("Name it in problem.xml", "list it in problem.xml"),
        Format::Cms => ("Make it checker/checker.cpp", "file it among the package's solutions"),
        _ => ("Move it to the folder of the package's validators", "move it to submissions/accepted/"),
    };
    let why = |fate| Diagnostic::warning(format!("not {fate}: {{}}, as it is no part of the package."));
    let help = "Write what it says in problem.xml.";
    problem.pass_over_any(FileKind::Settings, Vec::from_iter(settings), why("read").help(help));
    problem.pass_over_any(FileKind::Tool, tools, why("used").help(format!("{as_tool}, or remove it.")));
    let help = format!("Name it with -s, or {as_solution}.");
    problem.pass_over_any(FileKind::Solution, solutions, why("judged").help(help));
}
