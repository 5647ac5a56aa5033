//! The cases under `data/`, and the folders that they lie in.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::Glob;

use super::settings::Metadata;
use super::{arguments, list};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::leads_out;
use crate::format::native::role::{self, Role};
use crate::format::yaml::Yaml;
use crate::model::{Case, CaseRules, FileKind, Probe, ProbeKind, Problem};

const ARGUMENT_KEYS: &str =
    "args input_validator_args input_validator_flags output_validator_args output_validator_flags";
const GROUP_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range scoring max_score \
    score_aggregation require_pass static_validation_score";
const HARMLESS_KEYS: &str = "hint description full_feedback input_visualizer_args output_visualizer_args \
    static_validator_args answer_validator_args";
pub const INPUT_ENDINGS: [&str; 4] = [".in", ".interaction", ".in.statement", ".in.download"];

/// Linked folders can repeat each other, so their number is bounded too.
const MAX_FOLDERS: usize = 20_000;
const MAX_DEPTH: usize = 32;

pub struct DataFolder {
    /// The path from `data/`, such as `secret/large`. That folder itself is called `data`.
    pub name: String,
    /// Its own `test_group.yaml` or `testdata.yaml`, with no keys if there is none.
    pub config: Yaml,
    pub has_config: bool,
    /// They are in judging order. Folders with no cases are left out.
    pub items: Vec<DataItem>,
    pub cases: Range<usize>,
}

pub enum DataItem {
    Case(usize),
    DataFolder(DataFolder),
}

impl DataFolder {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.items
            .iter()
            .filter_map(|item| if let DataItem::DataFolder(folder) = item { Some(folder) } else { None })
    }

    /// Itself, and the folders at any depth below it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.folders().flat_map(Self::all)).collect()
    }
}

/// Fills in the problem's cases and probes.
pub fn read(problem: &mut Problem, settings: &Metadata) -> Result<DataFolder, Fault> {
    let path = problem.root.join("data");
    let rules = arguments::of_package(problem, settings)?;
    let mut reader = DataReader { problem, settings, cases: Vec::new(), folders: 0 };
    let (mut data, rules) = reader.open(&path, "data", &rules)?;
    for name in ["sample", "secret"] {
        let folder = reader.walk(&path.join(name), name, &rules)?;
        if !folder.items.is_empty() {
            data.items.push(DataItem::DataFolder(folder));
        }
    }
    if !data.items.is_empty() && data.folders().all(|folder| folder.name != "secret") {
        reader.problem.warn_of(&path.join("secret"), "has no cases, so only the samples are judged");
    }
    data.cases.end = reader.cases.len();
    reader.problem.cases = std::mem::take(&mut reader.cases);
    check_answers(reader.problem)?;

    for name in list(reader.problem, &path)? {
        let is_valid = match name.as_str() {
            "invalid_input" | "invalid_inputs" => None,
            "invalid_output" | "invalid_outputs" => Some(false),
            "valid_output" | "valid_outputs" => Some(true),
            _ => {
                let other = path.join(&name);
                if name != "sample" && name != "secret" && (other.is_dir() || name.ends_with(".in")) {
                    reader.problem.warn_of(&other, "is not judged: only sample/ and secret/ are");
                }
                continue;
            }
        };
        reader.walk(&path.join(&name), &name, &rules)?;
        for case in std::mem::take(&mut reader.cases) {
            let output = case.input.with_extension("out");
            reader.check_link(&output)?;
            let kind =
                is_valid.map_or(ProbeKind::InvalidInput, |is_valid| ProbeKind::Output { output, is_valid });
            reader.problem.validation.probes.push(Probe { case, kind });
        }
    }
    Ok(data)
}

/// The default validator leaves such a case unchecked, but the package's own might accept anything.
fn check_answers(problem: &Problem) -> Result<(), Fault> {
    match problem.cases.iter().find(|case| case.expected.is_none()) {
        Some(case) if !problem.task.checkers().is_empty() => Err(problem.fault(
            &case.input,
            "has no .ans file, which the output validator needs. Add it; it may be empty.",
        )),
        _ => Ok(()),
    }
}

struct DataReader<'a> {
    problem: &'a mut Problem,
    settings: &'a Metadata,
    cases: Vec<Case>,
    folders: usize,
}

impl DataReader<'_> {
    /// A folder with nothing in it yet, and the rules of its cases.
    fn open(
        &mut self,
        path: &Path,
        name: &str,
        inherited: &CaseRules,
    ) -> Result<(DataFolder, CaseRules), Fault> {
        self.folders += 1;
        if self.folders > MAX_FOLDERS || name.split('/').count() > MAX_DEPTH {
            let start: PathBuf = Path::new(name).components().take(4).collect();
            return Err(Fault::problem(format!(
                "{} leads to more than {MAX_FOLDERS} folders or {MAX_DEPTH} levels. Remove the symlink loop.",
                self.problem.show_inner(Path::new("data").join(start))
            )));
        }
        self.check_link(path)?;
        let files = ["test_group.yaml", "testdata.yaml"].map(|file| path.join(file));
        let file = files.iter().find(|file| file.symlink_metadata().is_ok());
        let config = self.read_yaml(file.unwrap_or(&files[0]), &format!("{ARGUMENT_KEYS} {GROUP_KEYS}"))?;
        if let Some(score) = config.get("static_validation_score") {
            return Err(score.fault(
                "judge cannot run static validators, and this one decides verdicts. Remove the key to judge without it.",
            ));
        }
        let rules = arguments::apply(self.problem, self.settings, &config, inherited)?;
        let (cases, has_config) = (self.cases.len()..self.cases.len(), file.is_some());
        Ok((DataFolder { name: name.to_owned(), config, has_config, items: Vec::new(), cases }, rules))
    }

    fn read_yaml(&mut self, file: &Path, keys: &str) -> Result<Yaml, Fault> {
        self.check_link(file)?;
        let yaml = Yaml::read(self.problem, file, &self.settings.constants)?;
        yaml.check_keys(keys, HARMLESS_KEYS, &mut self.problem.diagnostics)?;
        Ok(yaml)
    }

    fn walk(&mut self, path: &Path, name: &str, inherited: &CaseRules) -> Result<DataFolder, Fault> {
        let (mut folder, rules) = self.open(path, name, inherited)?;
        let shared = Arc::new(arguments::finish(self.problem, &rules));
        self.problem.new_cases.rules.push((format!("{name}/"), shared.clone()));
        let group = name.rsplit('/').next().unwrap_or(name).to_owned();
        self.problem.validation.groups.extend(Glob::new(name).map(|glob| (group, glob.compile_matcher())));
        let names = list(self.problem, path)?;
        let has = |stem: &str, ending: &str| names.binary_search(&format!("{stem}{ending}")).is_ok();
        // A case may have further files, such as `1.out` and `1.ans.statement`.
        let is_for_a_case = |entry: &str| {
            let mut stems = entry.match_indices('.').map(|(at, _)| &entry[..at]);
            stems.any(|stem| INPUT_ENDINGS.iter().any(|it| has(stem, it)))
        };
        // Cases and groups are sorted together, by their names without `.in`.
        let (mut sorted, mut strays) = (BTreeMap::new(), Vec::new());
        for entry in &names {
            let file = path.join(entry);
            if file.is_dir() {
                if !entry.strip_suffix(".files").is_some_and(|stem| has(stem, ".in")) {
                    sorted.insert((entry.as_str(), true), file);
                }
            } else if let Some(stem) = entry.strip_suffix(".in") {
                sorted.insert((stem, false), file);
            } else if let Some(stem) = entry.strip_suffix(".ans") {
                if !INPUT_ENDINGS.iter().any(|it| has(stem, it)) {
                    self.problem.warn_of(&file, "has no .in file, so that case is not judged");
                }
            } else if !entry.contains('.') && !file.exists() {
                // A link to a group that is not there.
                self.check_link(&file)?;
            } else if matches!(entry.as_str(), "testdata.yml" | "test_group.yml") {
                let why = Diagnostic::warning(format!("{} is not read.", self.problem.show(&file)));
                self.problem.pass_over(FileKind::Settings, [file], why.help("End its name in .yaml."));
            } else if role::of(entry).role != Role::Unmarked && !is_for_a_case(entry) {
                strays.push(file);
            }
        }
        let why = Diagnostic::warning("no case is made of {}.")
            .help("In a Kattis package, a case is a pair NAME.in and NAME.ans, in lower case.");
        self.problem.pass_over_any(FileKind::Case, strays, why);
        for ((stem, is_folder), file) in sorted {
            let name = format!("{name}/{stem}");
            if is_folder {
                let inner = self.walk(&file, &name, &rules)?;
                if !inner.items.is_empty() {
                    folder.items.push(DataItem::DataFolder(inner));
                }
                continue;
            }
            let beside = |ending: &str| has(stem, ending).then(|| path.join(format!("{stem}{ending}")));
            let (expected, files) = (beside(".ans"), beside(".files"));
            let config = beside(".yaml").filter(|_| stem != "testdata" && stem != "test_group");
            for file in [Some(&file), expected.as_ref()].into_iter().flatten() {
                self.check_link(file)?;
            }
            let rules = match (config, files) {
                (None, None) => shared.clone(),
                (config, files) => Arc::new(self.own_rules(&rules, config, files)?),
            };
            folder.items.push(DataItem::Case(self.cases.len()));
            self.cases.push(Case { sample: name.starts_with("sample/"), name, input: file, expected, rules });
        }
        folder.cases.end = self.cases.len();
        Ok(folder)
    }

    fn own_rules(
        &mut self,
        inherited: &CaseRules,
        config: Option<PathBuf>,
        files: Option<PathBuf>,
    ) -> Result<CaseRules, Fault> {
        let mut rules = inherited.clone();
        if let Some(config) = config {
            let config = self.read_yaml(&config, ARGUMENT_KEYS)?;
            rules = arguments::apply(self.problem, self.settings, &config, &rules)?;
        }
        for entry in files.iter().flat_map(|files| walkdir::WalkDir::new(files).follow_links(true)).flatten()
        {
            self.check_link(entry.path())?;
        }
        Ok(CaseRules { files, ..arguments::finish(self.problem, &rules) })
    }

    fn check_link(&self, path: &Path) -> Result<(), Fault> {
        let why = match path.is_symlink() {
            true if !path.exists() => "leads nowhere. Restore its target, or remove it",
            true if leads_out(path, &self.problem.root) => {
                "leaves the package. Replace it with a copy of its target"
            }
            _ => return Ok(()),
        };
        Err(Fault::problem(format!("the symlink {} {why}.", self.problem.show(path))))
    }
}
