//! The packages of TPS: a task's own repository once its tests are generated, and its export for CMS.

mod solutions;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{define_eval, entries, find_tool, scoring, unsupported, white_diff};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::json::{self, Document};
use crate::base::units::{MIB, is_size_limit, time_limit};
use crate::base::wording::some_of;
use crate::base::{folder, text};
use crate::format::native::settings::check_file_name;
use crate::format::native::tools;
use crate::format::{MAX_FILE, foreign, settings_text};
use crate::language::mentions;
use crate::model::{
    Batch, Case, CaseRules, Channel, Communication, FileKind, Io, MAX_POINTS, MOST_COPIES, Origin, Problem,
    Protocol, ScoreMode, SolutionGrader, Subtask, Task, Tool,
};

/// The keys of both kinds of `problem.json`. An export has `task_type`, and a repository has `type`.
#[derive(Deserialize)]
struct Settings {
    name: Option<String>,
    code: Option<String>,
    title: Option<String>,
    task_type: Option<String>,
    #[serde(rename = "type")]
    own_type: Option<String>,
    /// This is in seconds.
    time_limit: Option<f64>,
    /// This is in bytes in an export, and otherwise in MiB.
    memory_limit: Option<f64>,
    #[serde(default, alias = "task_type_parameters", alias = "type_params")]
    task_type_params: Value,
    has_grader: Option<bool>,
    has_checker: Option<bool>,
    num_processes: Option<Value>,
    user_io: Option<Value>,
}

pub fn is_package(folder: &Path) -> bool {
    let text = text::read(&folder.join("problem.json"), MAX_FILE).unwrap_or_default();
    let has = |keys: &Value, names: &[&str]| names.iter().any(|name| keys.get(name).is_some());
    serde_json::from_str(&text).is_ok_and(|keys| {
        has(&keys, &["task_type"]) || has(&keys, &["time_limit"]) && has(&keys, &["code", "type"])
    })
}

pub fn load(problem: &mut Problem) -> Result<(), Fault> {
    let path = problem.root.join("problem.json");
    problem.settings.push(path.clone());
    let document = Document::open(&path)?;
    let package = Package { settings: document.parse()?, document, path };
    let is_export = package.settings.task_type.is_some();
    problem.title = package.settings.title.clone().or(package.settings.name.clone());
    package.read_task(problem)?;
    package.read_limits(problem, if is_export { 1 } else { MIB })?;
    define_eval(&mut problem.build.submitted);
    read_tests(problem)?;
    if problem.root.join("subtasks.json").exists() {
        read_subtasks(problem)?
    } else {
        read_exported_subtasks(problem)?
    }
    solutions::read(problem)
}

struct Package {
    path: PathBuf,
    document: Document,
    settings: Settings,
}

impl Package {
    fn read_limits(&self, problem: &mut Problem, unit: u64) -> Result<(), Fault> {
        // An output-only task often has no sensible limits.
        let stated =
            |limit: Option<f64>| limit.filter(|&limit| limit > 0.0 || !problem.task.is_output_only());
        let (time, memory) = (stated(self.settings.time_limit), stated(self.settings.memory_limit));
        let senseless =
            |key| self.document.fault_at(&[key], format!("this `{key}` makes no sense. Correct it."));
        let time = time.map(time_limit);
        let time = time.map(|time| time.ok_or_else(|| senseless("time_limit"))).transpose()?;
        let memory = memory.map(|amount| (amount * unit as f64) as u64);
        if !memory.iter().all(is_size_limit) {
            return Err(senseless("memory_limit"));
        }
        problem.set_limits(time, memory, Origin::File(self.path.clone()));
        Ok(())
    }

    /// One of the task type's parameters. They are a list, or an object whose keys end in their names, and
    /// that object may be written as a string.
    fn parameter(&self, name: &str, pointer: &str) -> Option<Value> {
        let parameters = match &self.settings.task_type_params {
            Value::String(text) => &serde_json::from_str(text).ok()?,
            other => other,
        };
        let named = parameters.as_object().into_iter().flatten().find(|(key, _)| key.ends_with(name));
        named.map(|(_, value)| value).or_else(|| parameters.pointer(pointer)).cloned()
    }

    fn read_task(&self, problem: &mut Problem) -> Result<(), Fault> {
        let Settings { task_type, own_type, has_checker, .. } = &self.settings;
        if let Value::String(text) = &self.settings.task_type_params
            && !text.is_empty()
            && serde_json::from_str::<Value>(text).is_err()
        {
            return Err(self
                .document
                .fault_at(&["task_type_params"], "this string must hold JSON. Correct it."));
        }
        let kind = task_type.as_deref().or(own_type.as_deref()).unwrap_or("Batch");
        let checker =
            if *has_checker == Some(false) { None } else { find_tool(problem, &["checker"], &["checker"])? };
        if checker.is_none()
            && (*has_checker == Some(true) || self.parameter("evaluation", "/2") == Some("comparator".into()))
        {
            return Err(missing(problem, "checker/checker.cpp"));
        }
        let checkers = Vec::from_iter(checker);
        problem.task = match kind.to_lowercase().as_str() {
            "batch" => {
                self.read_grader(problem, "/0")?;
                let io = Io {
                    input: self.file_name("inputfile", "/1/0")?,
                    output: self.file_name("outputfile", "/1/1")?,
                };
                Task::Batch(Batch { io, checkers })
            }
            "outputonly" => Task::OutputOnly(Batch { io: Io::default(), checkers }),
            "communication" => {
                self.read_grader(problem, "/1")?;
                // A repository may keep a checker that it does not use, and an export never does.
                let is_used = *has_checker == Some(true) || task_type.is_some();
                Task::Communication(self.communication(problem, if is_used { checkers } else { Vec::new() })?)
            }
            _ => return Err(unsupported(problem, &self.path, &format!("the task type {kind}"))),
        };
        Ok(())
    }

    fn file_name(&self, name: &str, pointer: &str) -> Result<Option<String>, Fault> {
        let name = self.parameter(name, pointer).and_then(|name| name.as_str().map(str::to_owned));
        let checked = name.filter(|name| !name.is_empty()).map(check_file_name).transpose();
        checked.map_err(|why| self.document.fault_at(&["task_type_params"], why + "."))
    }

    fn communication(&self, problem: &mut Problem, checkers: Vec<Tool>) -> Result<Communication, Fault> {
        let manager = find_tool(problem, &["graders", "grader"], &["manager"])?;
        let manager = manager.ok_or_else(|| missing(problem, "graders/manager.cpp"))?;
        let copies = self.parameter("num_processes", "/0").or(self.settings.num_processes.clone());
        let copies = copies
            .map_or(Some(1), |copies| copies.as_u64())
            .filter(|copies| (1..=MOST_COPIES as u64).contains(copies));
        let fault = |why: String| self.document.fault_at(&["task_type_params"], why);
        let copies = copies
            .ok_or_else(|| fault(format!("the number of processes must be from 1 to {MOST_COPIES}.")))?;
        // CMS takes stdin and stdout where the package does not say, but older stubs open FIFOs.
        let opens_fifos = |file: &&PathBuf| mentions(file, &["argv[2]"]);
        let stub = problem.build.submitted.grader.iter().flat_map(|grader| &grader.files).find(opens_fifos);
        let channel = match (self.parameter("user_io", "/2").or(self.settings.user_io.clone()), stub) {
            (Some(way), _) if way == "std_io" => Channel::Stdio,
            (Some(way), _) if way == "fifo_io" => Channel::Fifos,
            (Some(way), _) => {
                return Err(fault(format!("`user_io` cannot be {way}. Use \"std_io\" or \"fifo_io\".")));
            }
            (None, None) => Channel::Stdio,
            (None, Some(stub)) => {
                let stub = problem.show(stub);
                problem
                    .diagnostics
                    .note(format!("solutions get FIFOs and not stdin and stdout, as {stub} reads argv[2]"));
                Channel::Fifos
            }
        };
        Ok(Communication { manager, copies: copies as usize, channel, checkers })
    }

    /// An export has the graders of all languages in one folder, and a repository has a folder for each.
    fn read_grader(&self, problem: &mut Problem, pointer: &str) -> Result<(), Fault> {
        let compilation = self.parameter("compilation", pointer);
        if self.settings.has_grader == Some(false) || compilation == Some("alone".into()) {
            return Ok(());
        }
        let inner = if problem.root.join("graders").is_dir() { "graders" } else { "grader" };
        let mut files = Vec::new();
        for entry in entries(problem, inner)? {
            files.extend(if entry.is_folder { folder::list(&entry.path)? } else { vec![entry] });
        }
        files.retain(|entry| {
            problem.languages.is_source(&entry.path) && entry.stem() != "manager" && entry.name != "testlib.h"
        });
        if files.iter().any(|entry| problem.languages.knows(&entry.path)) {
            let Settings { name, code, task_type, .. } = &self.settings;
            let module = if task_type.is_some() { code } else { name };
            problem.build.submitted.grader = Some(SolutionGrader {
                folder: problem.root.join(inner),
                files: files.into_iter().map(|entry| entry.path).collect(),
                module: module.clone().unwrap_or_else(|| problem.name.clone()),
            });
        } else if compilation.is_some() || self.settings.has_grader == Some(true) {
            return Err(missing(problem, &format!("{inner}/grader.cpp")));
        }
        Ok(())
    }
}

fn missing(problem: &Problem, inner: &str) -> Fault {
    let fault =
        problem.fault(&problem.root.join(inner), "is missing, and the task cannot be judged without it.");
    fault.help("Get the whole package again.")
}

fn read_tests(problem: &mut Problem) -> Result<(), Fault> {
    let rules = Arc::new(CaseRules { comparison: white_diff(), ..CaseRules::default() });
    problem.new_cases.rules = vec![(String::new(), rules)];
    problem.new_cases.takes_generated = false;
    for entry in entries(problem, "tests")?.into_iter().filter(|entry| entry.name.ends_with(".in")) {
        let expected = Some(entry.path.with_extension("out")).filter(|file| file.exists());
        if expected.is_none() && problem.task.reads_expected() {
            return Err(missing(problem, &format!("tests/{}.out", entry.stem())));
        }
        problem.cases.push(Case { expected, ..problem.new_cases.case(entry.stem(), entry.path.clone()) });
    }
    let list = problem.root.join("gen");
    if problem.cases.is_empty() && list.exists() {
        let fault = problem.fault(&list, "calls for tests that have not been generated.");
        return Err(fault.help("Write them with `tps gen`, or use the task's export for CMS."));
    }
    Ok(())
}

/// A subtask's name, its points and the names of its tests.
type Named = (String, f64, Vec<String>);

fn read_exported_subtasks(problem: &mut Problem) -> Result<(), Fault> {
    #[derive(Deserialize)]
    struct File {
        score: f64,
        testcases: Vec<String>,
    }
    let mut subtasks = Vec::new();
    for entry in entries(problem, "subtasks")? {
        let File { score, testcases } = json::read(&entry.path)?;
        let name = entry.stem().split_once('-').map_or(entry.stem(), |(_, name)| name);
        let is_taken = subtasks.iter().any(|(other, ..): &Named| other == name);
        subtasks.push((if is_taken { entry.stem() } else { name }.to_owned(), score, testcases));
        problem.settings.push(entry.path);
    }
    score(problem, "subtasks", subtasks)
}

fn read_subtasks(problem: &mut Problem) -> Result<(), Fault> {
    #[derive(Deserialize)]
    struct File {
        subtasks: BTreeMap<String, Entry>,
        #[serde(default)]
        global_validators: Vec<String>,
        #[serde(default)]
        subtask_sensitive_validators: Vec<String>,
    }
    #[derive(Deserialize)]
    struct Entry {
        index: i64,
        score: f64,
        #[serde(default)]
        validators: Vec<String>,
    }
    let (path, mapping) = (problem.root.join("subtasks.json"), problem.root.join("tests/mapping"));
    let file: File = json::read(&path)?;
    let mapping = settings_text(problem, &mapping)?.ok_or_else(|| missing(problem, "tests/mapping"))?;
    let pairs: Vec<_> =
        mapping.lines().filter_map(|line| line.trim().split_once(char::is_whitespace)).collect();
    let mut listed = Vec::from_iter(&file.subtasks);
    listed.sort_by_key(|(_, entry)| entry.index);
    let named = listed.into_iter().map(|(name, entry)| {
        let tests =
            pairs.iter().filter(|(subtask, _)| subtask == name).map(|(_, test)| test.trim().to_owned());
        (name.clone(), entry.score, tests.collect())
    });
    score(problem, "tests/mapping", named.collect())?;

    let mut is_partial = !file.subtask_sensitive_validators.is_empty()
        || file.subtasks.values().any(|it| !it.validators.is_empty());
    for name in &file.global_validators {
        match tools::named(problem, &format!("validator/{name}")) {
            Ok(source) => problem.validation.validators.push(Tool {
                name: name.clone(),
                source,
                protocol: Protocol::Testlib,
            }),
            Err(_) => is_partial = true,
        }
    }
    if is_partial {
        let why = format!("{}: only global validators without arguments are run.", problem.show(&path));
        problem.pass_over(FileKind::Tool, [], Diagnostic::note(why));
        problem.validation.is_partial = true;
    }
    problem.settings.push(path);
    Ok(())
}

/// The tests of a subtask called `samples` are the samples.
fn score(problem: &mut Problem, inner: &str, named: Vec<Named>) -> Result<(), Fault> {
    if problem.cases.is_empty() {
        return Ok(());
    }
    if named.is_empty() {
        problem.scoring = scoring::sum(&Vec::from_iter(0..problem.cases.len()), 100.0);
        return Ok(());
    }
    let index: HashMap<_, _> =
        problem.cases.iter().enumerate().map(|(index, case)| (case.name.clone(), index)).collect();
    let mut subtasks = Vec::new();
    for (name, points, tests) in named {
        let (cases, absent): (Vec<_>, Vec<_>) = tests.iter().partition(|test| index.contains_key(*test));
        if !absent.is_empty() {
            let absent = some_of(&absent);
            return Err(foreign::ungenerated(problem, &problem.root.join(inner), &absent, "`tps gen`"));
        }
        if !(0.0..=MAX_POINTS).contains(&points) {
            return Err(Fault::problem(format!(
                "the subtask `{name}` of {} has {points} points.",
                problem.name
            ))
            .help("Give it 0 or more."));
        }
        let cases: Vec<_> = cases.into_iter().map(|test| index[test]).collect();
        cases.iter().for_each(|&case| problem.cases[case].sample |= name == "samples");
        subtasks.push(Subtask::folded(name, &cases, points, ScoreMode::Min));
    }
    problem.scoring = scoring::of_subtasks(&problem.show_inner(inner), subtasks)?;
    Ok(())
}
