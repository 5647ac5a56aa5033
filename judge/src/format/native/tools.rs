//! Finds a native problem's own programs.

use std::path::{Path, PathBuf};

use super::settings::{SettingsFile, ToolSettings};
use super::sources::{self, ProgramKind};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::{self, Entry};
use crate::format::has_scripts;
use crate::language::read_text;
use crate::model::{Problem, Source, Tool};

fn source(problem: &Problem, path: PathBuf) -> Source {
    let header = problem.root.join("testlib.h");
    let is_apart = !path.with_file_name("testlib.h").exists() && !path.join("testlib.h").exists();
    let resources = Vec::from_iter((is_apart && header.is_file()).then_some(header));
    Source { path, resources, is_tool: true, ..Source::default() }
}

fn cannot_run(problem: &Problem, path: &Path) -> Fault {
    problem.fault(path, &(sources::why_unknown(path) + "."))
}

/// The program at `inner`, relative to the problem's folder.
pub fn named(problem: &Problem, inner: &str) -> Result<Source, Fault> {
    own_program(problem, problem.root.join(inner))
}

/// The file or folder at `path`, as one of the problem's own programs.
pub fn own_program(problem: &Problem, path: PathBuf) -> Result<Source, Fault> {
    let is_runnable =
        folder::require(&path)?.is_dir() || problem.languages.knows(&path) || folder::is_executable(&path);
    if is_runnable { Ok(source(problem, path)) } else { Err(cannot_run(problem, &path)) }
}

/// The programs among `entries` that are called `role`, whatever their extension.
pub fn by_convention(problem: &Problem, entries: &[Entry], role: &str) -> Result<Vec<Source>, Fault> {
    let namesakes = entries.iter().filter(|entry| entry.stem().eq_ignore_ascii_case(role));
    let kinds: Vec<_> = namesakes
        .map(|entry| match has_scripts(&entry.path) {
            true => (entry, ProgramKind::Source),
            false => (entry, sources::kind_of(entry, &problem.languages)),
        })
        .collect();
    let of_kind =
        |wanted| kinds.iter().filter(move |(_, kind)| *kind == wanted).map(|(entry, _)| &entry.path);
    // An executable beside a source was most likely built from it, and may be out of date.
    let best = if of_kind(ProgramKind::Source).next().is_some() {
        ProgramKind::Source
    } else {
        ProgramKind::Executable
    };
    let found: Vec<_> = of_kind(best).map(|path| source(problem, path.clone())).collect();
    match of_kind(ProgramKind::Unknown).next() {
        Some(path) if found.is_empty() => Err(cannot_run(problem, path)),
        _ => Ok(found),
    }
}

/// The source files with the short name of a role, such as `check.cpp`. A folder or a script of that
/// name is too often something else, and `check.py` in the problem `check` is its solution.
fn by_short_name(problem: &mut Problem, entries: &[Entry], short: &str, role: &str) -> Vec<Source> {
    let is_one =
        |entry: &&Entry| problem.languages.is_program_file(entry) && entry.stem().eq_ignore_ascii_case(short);
    let found = entries.iter().filter(is_one).filter(|_| !problem.is_called(short));
    let found: Vec<_> = found.map(|entry| source(problem, entry.path.clone())).collect();
    if let [only] = &found[..] {
        let taken = format!("{} is taken for the {role}, by its name", problem.show(&only.path));
        if role == "checker" && !may_read_arguments(&only.path) {
            let doubt = Diagnostic::warning(format!("{taken}, but it seems not to read its arguments."));
            problem
                .diagnostics
                .add(doubt.help("Rename it if it is no checker, or else name it in problem.json."));
        } else {
            problem.diagnostics.note(format!("{taken}."));
        }
    }
    found
}

/// A person's own test script may be called `check.py` too, and as a checker it would accept everything.
fn may_read_arguments(source: &Path) -> bool {
    let text = read_text(source).unwrap_or_default().to_lowercase();
    ["argv", "args", "argc", "testlib", "paramstr", "$1", "$2"].iter().any(|word| text.contains(word))
}

/// The checker, interactor or validator: the one that `setting` names, or the file called `role` or `short`.
pub fn find(
    problem: &mut Problem,
    entries: &[Entry],
    (role, short): (&str, Option<&str>),
    setting: Option<&ToolSettings>,
    file: &SettingsFile,
) -> Result<Option<Tool>, Fault> {
    let mut found = match setting.and_then(|setting| setting.source.as_deref()) {
        Some(inner) => {
            vec![named(problem, inner).map_err(|cause| file.fault(&[role, "source"], &cause.to_string()))?]
        }
        None => by_convention(problem, entries, role)?,
    };
    if let Some(short) = short.filter(|_| found.is_empty()) {
        found = by_short_name(problem, entries, short, role);
    }
    let help =
        |name| format!("Remove one, or choose in problem.json: \"{role}\": {{\"source\": \"{name}\"}}.");
    let found = only_one(problem, found, role, help)?;
    if found.is_none() && setting.is_some() {
        return Err(
            file.fault(&[role], &format!("there is no file {role}.*. Add it, or name another as `source`."))
        );
    }
    let protocol = setting.map(|setting| setting.protocol).unwrap_or_default();
    Ok(found.map(|source| Tool::new(source, protocol)))
}

/// Refuses several programs for one role. `help` gets the name of the first.
pub fn only_one(
    problem: &Problem,
    mut found: Vec<Source>,
    role: &str,
    help: impl Fn(String) -> String,
) -> Result<Option<Source>, Fault> {
    let [first, second, ..] = &found[..] else { return Ok(found.pop()) };
    let [one, other] = [first, second].map(|source| problem.show(&source.path));
    Err(Fault::problem(format!("both {one} and {other} could be the {role}."))
        .help(help(folder::name_of(&first.path))))
}
