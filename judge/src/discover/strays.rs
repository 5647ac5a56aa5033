//! Names what lies among problems, or in their solutions tree, and belongs to none of them.

use super::locate::{self, Location};
use super::tree::Tree;
use super::{SolutionChoice, unused};
use crate::base::diagnostic::Diagnostic;
use crate::base::folder::{self, Entry};
use crate::base::wording::{letters, suggestion};
use crate::format::native::sources::{self, ProgramKind};
use crate::model::{FileKind, Problem};

pub fn pass_over_beside(problem: &mut Problem, location: &Location) {
    let Location { boundary, strays, .. } = location;
    // A file that others import is part of them.
    let users = strays.caseless.iter().chain(&strays.members).cloned().collect();
    let mut caseless =
        if strays.caseless.is_empty() { users } else { problem.languages.without_modules(users) };
    caseless.retain(|path| strays.caseless.contains(path) && !problem.languages.holds_library(path));
    let helpers: Vec<_> = strays.caseless.iter().filter(|path| !caseless.contains(path)).cloned().collect();
    let marked =
        boundary.extent.nested.iter().filter(|path| path.is_dir() && !boundary.guessed.contains(path));
    let marked: Vec<_> = marked.cloned().collect();
    let settings = problem.show_inner("problem.json");
    let why = Diagnostic::warning("not judged: {}, with sources but no cases.");
    problem.pass_over_any(FileKind::Solution, caseless, why);
    problem.pass_over_any(FileKind::Other, helpers, Diagnostic::note(unused::HELPER));
    let why = Diagnostic::warning("not judged: {}, as no solution here is named so.").help(
        "Start a case's name with that of its solution, as a_1.in is for a.cpp. If this is one problem, \
         add a problem.json that holds {}.",
    );
    problem.pass_over_any(FileKind::Case, strays.unowned.clone(), why);
    let why = Diagnostic::warning("the cases in {} are taken for another problem's.").help(format!(
        "If they are this one's, add {settings} that holds {{}}; if not, add such a file beside them."
    ));
    problem.pass_over_any(FileKind::Case, boundary.guessed.clone(), why);
    problem.pass_over_any(FileKind::Case, marked, Diagnostic::note("the cases in {} are another problem's."));
}

/// Names what `tree` has under the name of no problem. `names` are those of the call's problems.
pub fn pass_over_in_tree(
    problem: &mut Problem,
    tree: &Tree,
    names: &[String],
    is_one_of_many: bool,
    choice: &SolutionChoice,
) {
    let is_near_miss = |entry: &Entry| names.iter().any(|name| letters(name) == letters(entry.stem()));
    // Whoever names a tree expects something from it, so with nothing there every file is a suspect.
    let serves_none = choice.tree.is_some() && !names.iter().any(|name| tree.serves(name));
    let is_suspect = |entry: &&Entry| {
        serves_none
            || ((is_one_of_many || is_near_miss(entry))
                && sources::kind_of(entry, &problem.languages) != ProgramKind::Other)
    };
    if !choice.files.is_empty() || !tree.strays(names).iter().any(is_suspect) {
        return;
    }
    let mut names = names.to_vec();
    names.extend(locate::neighbours(&problem.path, choice));
    let strays: Vec<_> = tree.strays(&names).into_iter().filter(is_suspect).collect();
    for stray in strays {
        let (path, hint) =
            (folder::tidy(&stray.path), suggestion(stray.stem(), names.iter().map(String::as_str)));
        let why =
            Diagnostic::warning(format!("not judged: {}, as no problem has that name.", path.display()));
        problem.pass_over(FileKind::Solution, [path], why.help(hint.trim_start()));
    }
}
