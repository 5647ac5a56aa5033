//! Olympiad tasks for CMS: its Italian layout, and the packages of TPS, which the IOI publishes.

mod gen_list;
pub mod italian;
mod scoring;
pub mod tps;

use std::path::{Path, PathBuf};

use super::MAX_FILE;
use super::native::{sources, tools};
use crate::base::diagnostic::Fault;
use crate::base::folder::{self, Entry};
use crate::base::text;
use crate::model::{Comparison, Mode, Problem, Protocol, Source, Tool};

/// task-maker writes the first from the second, and many repositories keep only the second.
pub const SETTINGS_FILES: [&str; 2] = ["task.yaml", "task.yaml.orig"];
pub const TOML_SETTINGS: &str = "task.toml";

/// This is what CMS calls its white diff.
pub fn white_diff() -> Comparison {
    Comparison { mode: Mode::Words, ..Comparison::default() }
}

/// CMS defines `EVAL`, and many solutions and graders open their files only then.
fn define_eval(source: &mut Source) {
    source.additions.macros.push("EVAL".to_owned());
}

fn entries(problem: &Problem, inner: &str) -> Result<Vec<Entry>, Fault> {
    folder::list_if_any(&problem.root.join(inner))
}

/// The program in one of `folders` that has one of the names `stems`, whatever its extension.
fn find_program(problem: &Problem, folders: &[&str], stems: &[&str]) -> Result<Option<Source>, Fault> {
    let mut all = Vec::new();
    for inner in folders {
        all.extend(entries(problem, inner)?);
    }
    // All go by one name here, so that a source in one place wins over a binary in another.
    let role = stems[0];
    all.retain(|entry| stems.contains(&entry.stem()));
    all.iter_mut().for_each(|entry| entry.name = entry.name.replacen(entry.stem(), role, 1));
    let mut found = tools::by_convention(problem, &all, role)?;
    found.dedup_by(|one, other| folder::is_same(&one.path, &other.path));
    let only = tools::only_one(problem, found, role, |_| "Remove one.".to_owned())?;
    Ok(only.map(|source| with_python_version(problem, source)))
}

/// When older tasks were written, `python` and `pypy` in a shebang meant Python 2.
fn with_python_version(problem: &Problem, mut source: Source) -> Source {
    if problem.language_name(&source.path) == "python" {
        let text = text::read(&source.path, MAX_FILE).unwrap_or_default();
        let is_statement = |line: &str| {
            line.trim().strip_prefix("print ").is_some_and(|rest| !rest.trim().starts_with(['(', '=']))
        };
        let is_old =
            |line: &str| is_statement(line) || line.contains(" xrange(") && !text.contains("xrange =");
        if text.lines().next().is_some_and(|line| line.starts_with("#!") && !line.contains('3'))
            && text.lines().any(is_old)
        {
            source.language = Some("python2".to_owned());
        }
    }
    source
}

/// As [`find_program`], for a checker, a manager or a validator.
fn find_tool(problem: &Problem, folders: &[&str], stems: &[&str]) -> Result<Option<Tool>, Fault> {
    Ok(find_program(problem, folders, stems)?.map(|mut source| {
        define_eval(&mut source);
        Tool::new(source, Protocol::Cms)
    }))
}

/// The sources among `entries`. Those that only look like one are named in a warning.
fn solution_files(problem: &mut Problem, entries: Vec<Entry>) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in entries {
        match sources::kind_of(&entry, &problem.languages) {
            _ if entry.is_folder && problem.task.is_output_only() => found.push(entry.path),
            sources::ProgramKind::Source if !entry.is_folder => found.push(entry.path),
            sources::ProgramKind::Executable if folder::is_script(&entry.path) => found.push(entry.path),
            sources::ProgramKind::Unknown if entry.name.contains('.') && !entry.is_folder => {
                sources::pass_over_unknown(problem, entry.path);
            }
            _ => {}
        }
    }
    found
}

/// A task of a type that judge lacks would get verdicts that CMS would not give.
fn unsupported(problem: &Problem, file: &Path, what: &str) -> Fault {
    problem
        .fault(file, &format!("asks for {what}, which judge lacks."))
        .help("Judge this task with CMS itself.")
}
