//! What the Italian layout adds to a plain folder of cases: `task.yaml`, `gen/`, `sol/`, and `check/` or `cor/`.
//!
//! The task is still loaded as a native problem. So cases and solutions can be dropped in as anywhere else,
//! and a `problem.json` has the last word.

mod cases;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use self::cases::refuse_ungenerated;
use super::{SETTINGS_FILES, define_eval, entries, find_program, find_tool, solution_files, unsupported};
use crate::base::diagnostic::Fault;
use crate::base::folder;
use crate::format::native::settings::{Settings, check_file_name};
use crate::format::yaml::Yaml;
use crate::model::{
    Batch, Channel, Communication, Expectation, Io, MOST_COPIES, Origin, Problem, Solution, SolutionGrader,
    Task, Tool,
};

/// The folders that hold no case of their own.
pub const PARTS: [&str; 8] = ["gen", "sol", "check", "cor", "att", "bin", "statement", "testo"];
const TOOLS: [&str; 2] = ["check", "cor"];
const YES_OR_NO: [(&str, bool); 8] = [
    ("true", true),
    ("True", true),
    ("TRUE", true),
    ("yes", true),
    ("false", false),
    ("False", false),
    ("FALSE", false),
    ("no", false),
];

pub fn is_task(folder: &Path) -> bool {
    settings_file(folder).is_some()
}

/// Older contests keep the settings of the task `sum` beside it, in `sum.yaml`.
fn settings_file(task: &Path) -> Option<PathBuf> {
    let own = SETTINGS_FILES.iter().map(|name| task.join(name)).find(|path| path.symlink_metadata().is_ok());
    let has_one = |parts: &[&str]| parts.iter().any(|part| task.join(part).is_dir());
    own.or_else(|| {
        let is_laid_out =
            has_one(&["input", "gen"]) && has_one(&["sol", "cor", "check", "testo", "statement"]);
        let beside =
            folder::parent(task).filter(|_| is_laid_out)?.join(format!("{}.yaml", folder::name_of(task)));
        beside.is_file().then_some(beside)
    })
}

pub struct Italian {
    path: PathBuf,
    yaml: Yaml,
}

impl Italian {
    /// Applies the limits and the kind of task, if there is a `task.yaml`. The problem's own programs are known.
    pub fn open(problem: &mut Problem, settings: &Settings) -> Result<Option<Self>, Fault> {
        let Some(path) = settings_file(&problem.root) else {
            refuse_toml(problem)?;
            problem.settings.push(problem.root.join(SETTINGS_FILES[0]));
            return Ok(None);
        };
        let task = Self { yaml: Yaml::read(problem, &path, &BTreeMap::new())?, path };
        problem.title =
            task.yaml.any(&["title", "nome"]).and_then(|title| title.text().ok()).map(str::to_owned);
        let time = task.yaml.any(&["time_limit", "timeout"]).map(Yaml::time).transpose()?;
        let memory = task.yaml.any(&["memory_limit", "memlimit"]).map(Yaml::size).transpose()?;
        problem.set_limits(time, memory, Origin::File(task.path.clone()));
        task.read_kind(problem, settings)?;
        task.read_grader(problem)?;
        define_eval(&mut problem.build.submitted);
        problem.generation.generator.take_if(|generator| generator.path.join("GEN").exists());
        Ok(Some(task))
    }

    fn read_kind(&self, problem: &mut Problem, settings: &Settings) -> Result<(), Fault> {
        let yaml = &self.yaml;
        if let Some(key) = ["output_only_testcases", "output_optional_testcases"]
            .into_iter()
            .find(|key| yaml.get(key).is_some_and(|it| !matches!(it.text(), Ok(""))))
        {
            return Err(unsupported(
                problem,
                &self.path,
                &format!("a mix of programs and outputs with `{key}`"),
            ));
        }
        let is_output_only = yaml.get("output_only").map_or(Ok(false), |it| it.choice(&YES_OR_NO))?;
        let Task::Batch(Batch { mut checkers, .. }) = problem.task.clone() else { return Ok(()) };
        if checkers.is_empty() && settings.compare.is_none() {
            if let Some(controller) = find_program(problem, &TOOLS, &["controller"])? {
                return Err(unsupported(
                    problem,
                    &controller.path,
                    "a controller that starts solutions itself",
                ));
            }
            let manager = find_tool(problem, &TOOLS, &["manager"])?;
            if let Some(manager) = manager.filter(|_| !is_output_only) {
                problem.task = Task::Communication(self.communication(problem, manager)?);
                return Ok(());
            }
            checkers.extend(find_tool(problem, &TOOLS, &["checker", "correttore"])?);
            if checkers.is_empty() {
                refuse_unknown_checker(problem)?;
            }
        }
        let io = Io {
            input: self.file_name("infile", "input.txt")?,
            output: self.file_name("outfile", "output.txt")?,
        };
        let batch = Batch { io, checkers };
        problem.task = if is_output_only { Task::OutputOnly(batch) } else { Task::Batch(batch) };
        Ok(())
    }

    fn communication(&self, problem: &Problem, manager: Tool) -> Result<Communication, Fault> {
        let copies =
            self.yaml.get("num_processes").map_or(Ok(1.0), |it| it.number(1.0, MOST_COPIES as f64))?;
        let has_stub =
            entries(problem, "sol")?.iter().any(|entry| entry.stem() == "stub" && entry.name != "stub");
        let channel = match self.yaml.get("user_io") {
            Some(way) => way.choice(&[("std_io", Channel::Stdio), ("fifo_io", Channel::Fifos)])?,
            None if has_stub && !self.is_task_makers() => Channel::Fifos,
            None => Channel::Stdio,
        };
        Ok(Communication { manager, copies: copies as usize, channel, checkers: Vec::new() })
    }

    /// task-maker has other defaults than CMS, and writes them into the `task.yaml` that CMS reads.
    fn is_task_makers(&self) -> bool {
        self.path.ends_with(SETTINGS_FILES[1])
    }

    /// An empty name stands for stdin or stdout.
    fn file_name(&self, key: &str, usual: &str) -> Result<Option<String>, Fault> {
        if self.yaml.entries()?.iter().all(|(name, _)| name != key) {
            return Ok((!self.is_task_makers()).then(|| usual.to_owned()));
        }
        let Some(value) = self.yaml.get(key).filter(|value| !matches!(value.text(), Ok(""))) else {
            return Ok(None);
        };
        check_file_name(value.text()?.to_owned()).map(Some).map_err(|why| value.fault(why + "."))
    }

    fn read_grader(&self, problem: &mut Problem) -> Result<(), Fault> {
        let stem = if problem.task.interactor().is_some() { "stub" } else { "grader" };
        let languages = &problem.languages;
        let mut files = entries(problem, "sol")?;
        files.retain(|entry| !entry.is_folder && languages.is_source(&entry.path));
        if files.iter().any(|entry| entry.stem() == stem) {
            files.retain(|entry| {
                entry.stem() == stem || entry.name.ends_with("lib.pas") || !languages.knows(&entry.path)
            });
            let name = self.yaml.any(&["name", "nome_breve"]).and_then(|name| name.text().ok());
            problem.build.submitted.grader = Some(SolutionGrader {
                folder: problem.root.join("sol"),
                files: files.into_iter().map(|entry| entry.path).collect(),
                module: name.unwrap_or(&problem.name).to_owned(),
            });
        }
        Ok(())
    }
}

/// task-maker's newest settings say what `task.yaml` would, so the files alone are not the task.
fn refuse_toml(problem: &Problem) -> Result<(), Fault> {
    let path = problem.root.join(super::TOML_SETTINGS);
    match path.exists() && ["gen", "sol"].iter().any(|part| problem.root.join(part).is_dir()) {
        true => Err(Fault::problem(format!("judge does not read {}.", problem.show(&path)))
            .help("Run task-maker once, which writes task.yaml and the tests.")),
        false => Ok(()),
    }
}

/// CMS would compare the outputs, but a program here shows that its author meant otherwise.
fn refuse_unknown_checker(problem: &Problem) -> Result<(), Fault> {
    for inner in TOOLS {
        if let Some(entry) = entries(problem, inner)?.iter().find(|it| problem.languages.knows(&it.path)) {
            let help = format!("Rename it if it is one of those, or else move it out of {inner}/.");
            return Err(problem.fault(&entry.path, "is called neither checker nor manager.").help(help));
        }
    }
    Ok(())
}

/// Only `solution.*` and `soluzione.*` have to pass. The layout does not say what the others should get.
fn add_solutions(problem: &mut Problem) -> Result<(), Fault> {
    let is_official = |path: &Path| matches!(&*folder::stem_of(path), "solution" | "soluzione");
    let mut files = entries(problem, "sol")?;
    files.retain(|entry| !matches!(entry.stem(), "grader" | "stub") && !entry.name.ends_with("lib.pas"));
    let mut files = solution_files(problem, files);
    let linked: Vec<_> =
        files.iter().filter(|it| it.is_symlink()).map(|link| folder::identity(link)).collect();
    files.retain(|file| !linked.contains(&folder::located(file)));
    files.sort_by_key(|file| (!is_official(file), problem.language_name(file) != "cpp" && is_official(file)));
    for path in files {
        let expectation = if is_official(&path) { Expectation::accepted() } else { Expectation::anything() };
        let (name, source) = (folder::name_of(&path), problem.build.solution_at(folder::tidy(&path)));
        if expectation.must_pass() && problem.jury.references.is_empty() {
            problem.jury.references.push(source.clone());
        }
        problem.solutions.push(Solution { name, source, expectation, optional: true });
    }
    Ok(())
}
