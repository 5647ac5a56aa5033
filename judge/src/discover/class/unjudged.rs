//! Names the files of a student that are not judged, and says where one of them may be the solution.

use std::path::{Path, PathBuf};

use super::copy::HandIn;
use super::matching::{Assignment, Rank};
use super::source_at;
use crate::base::diagnostic::{Diagnostic, Level};
use crate::base::folder;
use crate::base::wording::{some_of, suggestion};
use crate::cache::Cache;
use crate::compile::Inputs;
use crate::discover::Loaded;
use crate::format::native::role::is_among;
use crate::format::native::sources::{self, IN_NO_LANGUAGE, ProgramKind};
use crate::language::Languages;
use crate::model::Problem;

/// Every project has such files, so they are not worth naming while each problem has a solution.
const PROJECT_STEMS: &str = "readme license makefile cmakelists cargo pom gradlew mvnw package-lock __init__";
const PROJECT_EXTENSIONS: &str = "class o pyc iml gradle kts properties csproj sln mod";

/// Why the problem cannot be marked, if a file that cannot be judged has a better claim than the `solutions`.
pub fn doubt(
    hand_in: &HandIn,
    assignment: &Assignment,
    (index, problem): (usize, &Problem),
    solutions: &[PathBuf],
) -> Option<Diagnostic> {
    let rank = |file: &Path| assignment.claim(file).filter(|(at, _)| *at == index).map(|(_, rank)| rank);
    let is_plain = |path: &PathBuf| {
        path.is_dir() || path.strip_prefix(&hand_in.folder).ok().and_then(rank) > Some(Rank::InFolder)
    };
    if solutions.iter().any(is_plain) {
        return None;
    }
    let is_foreign = |file: &&PathBuf| {
        let (path, languages) = (hand_in.folder.join(file), &problem.languages);
        let has_claim = match rank(file) {
            None => false,
            Some(Rank::InFolder) => solutions.is_empty() && !is_project_file(file),
            Some(_) => solutions.is_empty() || sources::looks_like_source(&path, languages),
        };
        has_claim
            && !assignment.is_source(file)
            && sources::kind_of_file(&path, languages) == ProgramKind::Unknown
    };
    let is_set_aside = |file: &&PathBuf| {
        solutions.is_empty() && assignment.is_source(file) && rank(file) > Some(Rank::InFolder)
    };
    let (file, why, help) = match hand_in.files.iter().chain(&hand_in.set_aside).find(is_foreign) {
        Some(file) => (file, IN_NO_LANGUAGE, "Rename or remove it, or add its language to judge.json."),
        None => (
            hand_in.set_aside.iter().find(is_set_aside)?,
            "lies among tests, build output or hidden files",
            "Move it out of there, or remove it.",
        ),
    };
    Some(
        Diagnostic::warning(format!("{} is not marked: {} {why}.", problem.name, folder::with_slashes(file)))
            .help(help),
    )
}

/// A source that is not used is always worth a warning, and any other file is while a problem has no solution.
pub fn remarks(
    hand_in: &HandIn,
    assignment: &Assignment,
    problems: &[Loaded],
    solutions: &[Vec<PathBuf>],
    cache: &Cache,
) -> Vec<Diagnostic> {
    let lacking = assignment.names.iter().zip(solutions).filter(|(_, own)| own.is_empty());
    let lacking: Vec<&str> = lacking.map(|(name, _)| &**name).collect();
    let is_worth_naming = |file: &&PathBuf| {
        !is_project_file(file)
            || lacking.len() == solutions.len()
            || !lacking.is_empty() && !is_among(&folder::stem_of(file), PROJECT_STEMS)
    };
    let mut unused: Vec<&PathBuf> = hand_in.files.iter().filter(is_worth_naming).collect();
    unused.retain(|file| !solutions.iter().flatten().any(|path| hand_in.folder.join(file) == *path));
    for (loaded, paths) in problems.iter().zip(solutions) {
        if let Some(problem) = loaded.as_ref().ok().filter(|_| !unused.is_empty()) {
            let mut inputs = Inputs::default();
            for path in paths {
                inputs.add_program(&source_at(problem, hand_in, path.clone()), problem, cache);
            }
            unused.retain(|file| !inputs.covers(&hand_in.folder.join(file), problem));
        }
    }

    let (known, others): (Vec<_>, Vec<_>) = unused.into_iter().partition(|file| assignment.is_source(file));
    let languages = Languages::built_in();
    let (foreign, others): (Vec<_>, Vec<_>) = others
        .into_iter()
        .partition(|file| sources::looks_like_source(&hand_in.folder.join(file), &languages));
    let left_out = hand_in.left_out.iter().filter(|_| !lacking.is_empty()).collect();
    let near = |file: &&PathBuf| suggestion(&folder::stem_of(file), lacking.iter().copied());
    let hint = known.iter().map(near).find(|hint| !hint.is_empty()).unwrap_or_default();
    let level = if lacking.is_empty() { Level::Note } else { Level::Warning };
    let kinds = [
        (known, Level::Warning, "no problem's solution", hint.trim()),
        (foreign, Level::Warning, "in no language that judge knows", ""),
        (others, level, "not source code", ""),
        (left_out, level, "tests, build output or large data", ""),
    ];
    let remark = |(files, level, why, help): (Vec<&PathBuf>, _, &str, &str)| {
        let names: Vec<_> = files.iter().map(|file| folder::with_slashes(file)).collect();
        Diagnostic::new(level, format!("not judged, as {why}: {}.", many_of(&names))).help(help)
    };
    kinds.into_iter().filter(|(files, ..)| !files.is_empty()).map(remark).collect()
}

fn is_project_file(file: &Path) -> bool {
    is_among(&folder::stem_of(file), PROJECT_STEMS)
        || is_among(folder::extension_of(file), PROJECT_EXTENSIONS)
}

/// All the names, unless they are so many that they must be a library or a set of tests.
fn many_of(names: &[String]) -> String {
    const MOST: usize = 20;
    if names.len() > MOST { some_of(names) } else { names.join(", ") }
}
