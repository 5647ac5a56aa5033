//! Names each file that was seen and is not used: in a warning if it looks as if it should be, else in a note.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::solutions::Found;
use super::tree::is_cargo_source;
use crate::base::diagnostic::Diagnostic;
use crate::base::folder;
use crate::base::wording::some_of;
use crate::format::native::role::{self, Role, is_among};
use crate::format::native::{cases, sources};
use crate::format::{archive, layout, settings_names};
use crate::model::{FileKind, Problem, Source};

pub const HELPER: &str = "not judged alone: {}, which another source uses or was bundled into.";

/// The extensions that other judges give to inputs and answers.
const CASE_EXTENSIONS: &str = "dat sol ok okay res exp std tst i o ou";

/// Why a file is not used. Warnings are shown in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum UnusedReason {
    Settings,
    Tool,
    Case,
    CaseAmongSolutions,
    Zip,
    ZippedCases,
    Loose,
    Misplaced,
    UnknownLanguage,
    Helper,
    Generator,
    Other,
}

/// The checker, the interactor, the validators and the generators.
pub fn own_programs(problem: &Problem) -> impl Iterator<Item = &Source> {
    problem.tools().into_iter().map(|(_, source)| source).chain(problem.generation.generators())
}

/// Passes over all that was seen and that `problem` does not use.
pub fn pass_over(problem: &mut Problem, found: &Found) {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for (path, reason) in reasons(problem, found) {
        by_reason.entry(reason).or_default().push(path);
    }
    for (reason, mut paths) in by_reason {
        paths.sort_by(|a, b| folder::natural_order(&folder::with_slashes(a), &folder::with_slashes(b)));
        match reason {
            UnusedReason::UnknownLanguage => {
                paths.into_iter().for_each(|path| sources::pass_over_unknown(problem, path))
            }
            UnusedReason::Settings => paths.into_iter().for_each(|path| pass_over_settings(problem, path)),
            _ => pass_over_for(problem, reason, paths),
        }
    }
}

fn reasons(problem: &Problem, found: &Found) -> Vec<(PathBuf, UnusedReason)> {
    let named = problem.jury.reference().filter(|_| problem.jury.is_named);
    let programs = own_programs(problem).chain(problem.solutions.iter().map(|it| &it.source)).chain(named);
    let programs = programs.flat_map(|source| [&source.path].into_iter().chain(&source.resources));
    let passed_over = problem.passed_over.iter().flat_map(|files| &files.paths);
    let mut known: HashSet<_> = programs.chain(passed_over).map(|path| folder::tidy(path)).collect();
    let mut all = Vec::new();
    for (seen, holds_cases) in [(&found.seen, true), (&found.seen_among_solutions, false)] {
        for path in seen.iter().map(|path| folder::tidy(path)) {
            if !path.ancestors().any(|above| known.contains(above)) && known.insert(path.clone()) {
                all.push(match reason(problem, &path) {
                    UnusedReason::Case | UnusedReason::Other if !holds_cases && is_or_holds_case(&path) => {
                        (UnusedReason::CaseAmongSolutions, path)
                    }
                    UnusedReason::Case | UnusedReason::Zip | UnusedReason::ZippedCases if !holds_cases => {
                        (UnusedReason::Other, path)
                    }
                    reason => (reason, path),
                });
            }
        }
    }
    let is_source = |reason: UnusedReason| matches!(reason, UnusedReason::Misplaced | UnusedReason::Tool);
    // A path on the command line may be spelt in any way, and those of `judge.json` are absolute.
    let chosen = problem.solutions.iter().map(|solution| &solution.source.path);
    let spelt_otherwise = LazyCell::new(|| {
        HashSet::<_>::from_iter(chosen.chain(&problem.settings).map(|it| folder::located(it)))
    });
    all.retain(|(reason, path)| {
        *reason == UnusedReason::Other || !spelt_otherwise.contains(&folder::located(path))
    });
    let programs = LazyCell::new(|| {
        let sources = known.iter().filter(|path| problem.languages.knows(path));
        HashSet::<_>::from_iter(problem.languages.without_modules(sources.cloned().collect()))
    });
    let loose: HashSet<_> = found.loose.iter().map(|solution| &solution.source.path).collect();
    let refined = all.into_iter().map(|(reason, path)| match reason {
        _ if loose.contains(&path) => (path, UnusedReason::Loose),
        _ if is_source(reason) && problem.languages.knows(&path) && !programs.contains(&path) => {
            (path, UnusedReason::Helper)
        }
        _ => (path, reason),
    });
    refined.collect()
}

/// What the file looks like, going by its name.
fn reason(problem: &Problem, path: &Path) -> UnusedReason {
    let name = folder::name_of(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let inner = path.strip_prefix(folder::tidy(&problem.root)).unwrap_or(path);
    let is_under =
        |names: &str| inner.iter().rev().skip(1).any(|part| is_among(&part.to_string_lossy(), names));
    let is_known = problem.languages.knows(path);
    let is_program = sources::looks_like_source(path, &problem.languages);
    let was_built = || problem.tools().iter().any(|(_, tool)| folder::stem_of(&tool.path) == name);
    if path.is_dir() && cases::holds_programs(&name) {
        UnusedReason::Misplaced
    } else if path.is_dir() || is_under("attachments") || layout::STATEMENT_FOLDERS.into_iter().any(is_under)
    {
        UnusedReason::Other
    } else if settings_names::looks_like_settings(&name) || misspelling_of(&name).is_some() {
        UnusedReason::Settings
    } else if is_program && (sources::is_generator(stem) || is_under("gen generator generators")) {
        UnusedReason::Generator
    } else if sources::is_own_program(stem) && (is_program || (folder::is_executable(path) && !was_built())) {
        UnusedReason::Tool
    } else if is_known {
        let is_in_crate = problem.root.join("Cargo.toml").exists() && is_cargo_source(inner);
        if is_in_crate || !sources::may_be_solution(stem) {
            UnusedReason::Other
        } else {
            UnusedReason::Misplaced
        }
    } else if is_program {
        let is_chore = is_among(stem, "run test build compile make clean stress doall wipe");
        if is_chore { UnusedReason::Other } else { UnusedReason::UnknownLanguage }
    } else if archive::is_zip(path) {
        let is_among_problems = !folder::located(path).starts_with(folder::identity(&problem.root));
        match is_among_problems {
            true if !path.with_extension("").is_dir() => UnusedReason::Zip,
            false if holds_other_cases(problem, path) => UnusedReason::ZippedCases,
            _ => UnusedReason::Other,
        }
    } else if looks_like_case(&name, stem, extension) && !folder::is_binary(path) {
        UnusedReason::Case
    } else {
        UnusedReason::Other
    }
}

/// Whether `path` is an input with its expected file, or a folder with one. A lone `input.txt` beside a
/// solution is there to try it by hand.
fn is_or_holds_case(path: &Path) -> bool {
    let root = path.parent().unwrap_or(path);
    WalkDir::new(path).into_iter().flatten().any(|entry| {
        let marked = role::of(&folder::with_slashes(entry.path().strip_prefix(root).unwrap_or(path)));
        let has_expected = |extension| role::expected_path(root, entry.path(), extension).is_file();
        marked.role == Role::Input
            && (entry.depth() > 0 || entry.file_name() != "input.txt")
            && role::EXPECTED_EXTENSIONS.into_iter().any(has_expected)
    })
}

/// Whether the zip holds an input that has not been unpacked anywhere in the problem.
fn holds_other_cases(problem: &Problem, zip: &Path) -> bool {
    let unpacked: HashSet<_> = problem.cases.iter().filter_map(|case| case.input.file_name()).collect();
    archive::names(zip).iter().any(|name| {
        role::of(name).role == Role::Input
            && !name.split('/').any(|part| part != "." && folder::is_litter(part))
            && Path::new(name).file_name().is_some_and(|name| !unpacked.contains(name))
    })
}

/// `2.dat`, `input2.json`, `2.in.gz` and `test2.txt` do, and `input.md` and `2.in.bak` do not.
fn looks_like_case(name: &str, stem: &str, extension: &str) -> bool {
    let is_marked = |name| role::of(name).role != Role::Unmarked;
    let is_numbered = |name: &str| name.ends_with(|c: char| c.is_ascii_digit());
    match sources::is_auxiliary(name) {
        true if is_among(extension, "json xml yaml") => is_marked(stem),
        true => extension == "o" && is_numbered(stem),
        false if name.starts_with("lib") => false,
        false => {
            is_marked(name)
                || is_marked(stem)
                || is_numbered(stem)
                || is_numbered(name)
                || is_among(extension, CASE_EXTENSIONS)
        }
    }
}

/// The settings file that `name` is a misspelling of, as `Problem.json` and `judge.json.txt` are.
fn misspelling_of(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    let is_near = |real: &&str| {
        let lower = lower.strip_suffix(".txt").unwrap_or(&lower);
        name != *real && lower.get(..1) == real.get(..1) && strsim::damerau_levenshtein(lower, real) <= 2
    };
    ["problem.json", "judge.json"].into_iter().find(is_near).filter(|_| !lower.ends_with(".js"))
}

fn pass_over_settings(problem: &mut Problem, path: PathBuf) {
    let (name, root) = (folder::name_of(&path), problem.show(&problem.root));
    let (shown, help) = match (misspelling_of(&name), &*name) {
        (Some(real), _) => (name.clone(), format!("Did you mean to call it {real}?")),
        (_, "problem.json") => (problem.show(&path), format!("The one that counts lies directly in {root}.")),
        (_, "judge.json") => (problem.show(&path), format!("Move it to {root} or a folder above that.")),
        _ => (problem.show(&path), "Write what it says in problem.json, and remove it.".to_owned()),
    };
    problem.pass_over(
        FileKind::Settings,
        [path],
        Diagnostic::warning(format!("{shown} is not read.")).help(help),
    );
}

fn pass_over_for(problem: &mut Problem, reason: UnusedReason, paths: Vec<PathBuf>) {
    let warn = |kind, why: &str, help: &str| (kind, Diagnostic::warning(why).help(help));
    let note = |why: &str| (FileKind::Other, Diagnostic::note(why));
    let solutions = problem.show_inner("solutions/");
    let (kind, why) = match reason {
        UnusedReason::Tool => warn(
            FileKind::Tool,
            "not used: {}, though named like a checker, an interactor or a validator.",
            match problem.shares_folder {
                // A problem.json would make one problem of the whole round.
                true => "Name it after its problem and its role, as a_checker.py is for a.cpp.",
                false => "Name it in problem.json, as in \"checker\": {\"source\": \"FILE\"}, or rename it.",
            },
        ),
        UnusedReason::Case => warn(
            FileKind::Case,
            "no case is made of {}.",
            "A case is a pair such as NAME.in and NAME.out in a problem's folder.",
        ),
        UnusedReason::CaseAmongSolutions => warn(
            FileKind::Case,
            "no case is made of {}, as cases are not looked for among solutions.",
            &format!("Move each input and its expected file to {}.", problem.show_inner("cases/")),
        ),
        UnusedReason::ZippedCases => {
            warn(FileKind::Case, "not judged: the cases in {}.", "Unpack it where it is.")
        }
        UnusedReason::Zip => warn(FileKind::Case, "not judged: {}.", "Give its path to judge it."),
        UnusedReason::Loose => {
            let names: Vec<_> = paths.iter().map(|path| folder::name_of(path)).collect();
            let why = Diagnostic::warning(format!("not judged: {}.", some_of(&names))).help(format!(
                "A loose source file counts only while the problem has no other solution; move it to \
                 {solutions}, or name it with -s."
            ));
            return problem.pass_over(FileKind::Solution, paths, why);
        }
        UnusedReason::Misplaced => warn(
            FileKind::Solution,
            "not judged: {}, as solutions are not looked for there.",
            &format!("Move it to {solutions}, or name it with -s."),
        ),
        UnusedReason::Helper => note(HELPER),
        UnusedReason::Generator => note("not used: {}, as no recipe runs it."),
        _ => note("not used: {}, as it is no case, solution, tool or settings."),
    };
    problem.pass_over_any(kind, paths, why);
}
