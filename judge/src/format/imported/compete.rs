//! The `testcases/*.yml` files of cargo-compete, for the programs in `src/bin/` of a Cargo package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::GlobBuilder;
use walkdir::WalkDir;

use super::{Content, Imported, ImportedCase, Suite};
use crate::base::diagnostic::Fault;
use crate::base::folder::{self, Entry, stays_inside};
use crate::base::units::parse_time;
use crate::base::{sys, text};
use crate::format::MAX_FILE;
use crate::format::yaml::{Value, Yaml};
use crate::model::{Comparison, Mode, Problem, check_tolerance};

pub fn is_suite(file: &Path) -> bool {
    folder::extension_of(file) == "yml"
}

pub fn suites(folder: &Path, entries: &[Entry]) -> Vec<Suite> {
    if !["Cargo.toml", "testcases"].iter().all(|name| entries.iter().any(|entry| entry.name == *name)) {
        return Vec::new();
    }
    let files = folder::list(&folder.join("testcases")).unwrap_or_default();
    let files = files.iter().filter(|entry| !entry.is_folder && is_suite(&entry.path));
    files.map(|entry| Suite { name: entry.stem().to_owned(), file: folder::tidy(&entry.path) }).collect()
}

pub fn read(problem: &mut Problem, suite: &Suite) -> Result<Imported, Fault> {
    let yaml = Yaml::read(problem, &suite.file, &BTreeMap::new())?;
    yaml.check_keys("type timelimit match cases extend", "", &mut problem.diagnostics)?;
    let mut imported = Imported { file: suite.file.clone(), time: time_limit(&yaml)?, ..Imported::default() };
    let kind = required(&yaml, "type")?;
    match kind.text()? {
        "Batch" => {}
        "Interactive" => return Ok(Imported { is_interactive: true, ..imported }),
        "Unsubmittable" => {
            let help = "Delete the file, or write `type: Batch`, a `match` and `cases` in it.";
            return Err(kind.fault("an `Unsubmittable` problem has nothing to judge.").help(help));
        }
        _ => return Err(kind.must_be("Batch or Interactive")),
    }
    imported.comparison = comparison(required(&yaml, "match")?, &mut imported)?;
    for (number, case) in (1..).zip(list(&yaml, "cases")?) {
        case.check_keys("name in out timelimit match", "", &mut problem.diagnostics)?;
        let content = |value: &Yaml| value.text().map(|text| Content::Text(text.to_owned()));
        let name = case.get("name").map(Yaml::text).transpose()?.filter(|name| !name.is_empty());
        let case = ImportedCase {
            name: name.map_or_else(|| number.to_string(), str::to_owned),
            sample: true,
            input: content(required(case, "in")?)?,
            expected: case.get("out").map(content).transpose()?,
            comparison: own_rules(case, &mut imported)?,
        };
        imported.cases.push(case);
    }
    for source in list(&yaml, "extend")? {
        let comparison = own_rules(source, &mut imported)?;
        imported.cases.extend(further_cases(suite, source, comparison)?);
    }
    Ok(imported)
}

fn required<'a>(map: &'a Yaml, key: &str) -> Result<&'a Yaml, Fault> {
    map.get(key)
        .ok_or_else(|| map.fault(format!("`{key}` is missing.")).help("cargo-compete needs it too; add it."))
}

fn list<'a>(map: &'a Yaml, key: &str) -> Result<&'a [Yaml], Fault> {
    match map.get(key) {
        None => Ok(&[]),
        Some(Yaml { value: Value::List(items), .. }) => Ok(items),
        Some(other) => Err(other.must_be("a list")),
    }
}

fn time_limit(map: &Yaml) -> Result<Option<Duration>, Fault> {
    let read = |time: &Yaml| parse_time(time.text()?).map_err(|_| time.must_be("a time such as 2s or 500ms"));
    map.get("timelimit").map(read).transpose()
}

/// What a case, or a source of cases, has in place of the suite's settings.
fn own_rules(map: &Yaml, imported: &mut Imported) -> Result<Option<Comparison>, Fault> {
    if time_limit(map)?.is_some_and(|time| Some(time) != imported.time) {
        return Err(map
            .fault("this has a `timelimit` of its own, but judge has one limit for all of a problem's cases.")
            .help("Keep only the `timelimit` at the top of the file."));
    }
    map.get("match").map_or(Ok(None), |rule| comparison(rule, imported))
}

/// There is none if a checker decides.
fn comparison(rule: &Yaml, imported: &mut Imported) -> Result<Option<Comparison>, Fault> {
    let mut comparison = Comparison::default();
    match &rule.value {
        Value::Text(_) => {
            let modes = [("Exact", Mode::Exact), ("Lines", Mode::Lines), ("SplitWhitespace", Mode::Tokens)];
            comparison.mode = rule.choice(&modes)?;
        }
        Value::Map(entries) if matches!(&entries[..], [(kind, _)] if kind == "Float") => {
            let tolerance = |key| {
                let Some(value) = entries[0].1.get(key) else { return Ok(0.0) };
                check_tolerance(value.number(0.0, f64::MAX)?).map_err(|why| value.fault(why))
            };
            // cargo-compete pairs up the lines before it reads their numbers.
            comparison.mode = Mode::Lines;
            comparison.abs_tolerance = Some(tolerance("absolute_error")?);
            comparison.rel_tolerance = Some(tolerance("relative_error")?);
        }
        _ if rule.get("Checker").is_some() => {
            imported.needs_checker = true;
            return Ok(None);
        }
        _ => return Err(rule.must_be("Exact, Lines, SplitWhitespace, Float or Checker")),
    }
    Ok(Some(comparison))
}

/// The cases of one entry of `extend`, whose files pair up by their stems.
fn further_cases(
    suite: &Suite,
    source: &Yaml,
    comparison: Option<Comparison>,
) -> Result<Vec<ImportedCase>, Fault> {
    let is_text = required(source, "type")?.choice(&[("Text", true), ("SystemTestCases", false)])?;
    let (top, inputs, outputs) = if is_text {
        let [path, inputs, outputs] = ["path", "in", "out"].map(|key| required(source, key)?.text());
        (folder::tidy(&folder::folder_of(&suite.file).join(path?)), inputs?, outputs?)
    } else {
        let top = system_cases(suite, source).filter(|top| top.join("in").is_dir());
        let help = format!("Have `cargo compete test {}` download them, or remove this entry.", suite.name);
        let missing = || source.fault("the system's cases are not in cargo-compete's cache.").help(help);
        (top.ok_or_else(missing)?, "/in/*.txt", "/out/*.txt")
    };
    let mut outputs = matching(&top, outputs, source)?;
    let mut cases = Vec::new();
    for (name, input) in matching(&top, inputs, source)? {
        let expected = outputs.remove(&name).map(Content::File);
        cases.push(ImportedCase { name, sample: false, input: Content::File(input), expected, comparison });
    }
    if let Some(spare) = outputs.values().next() {
        return Err(source
            .fault(format!("{} has no input.", spare.display()))
            .help("Add one, or remove it."));
    }
    cases.sort_by(|a, b| folder::natural_order(&a.name, &b.name));
    Ok(cases)
}

/// The files under `top` that a glob in the manner of `.gitignore` matches, by their stems.
fn matching(top: &Path, glob: &str, source: &Yaml) -> Result<BTreeMap<String, PathBuf>, Fault> {
    let whole =
        if glob.contains('/') { glob.trim_start_matches('/').to_owned() } else { format!("**/{glob}") };
    let matcher = GlobBuilder::new(&whole).literal_separator(true).build();
    let matcher = matcher.map_err(|error| source.fault(format!("{error}.")))?.compile_matcher();
    let mut files = BTreeMap::new();
    // cargo-compete makes the folder empty, so git does not keep it.
    for entry in top.exists().then(|| WalkDir::new(top)).into_iter().flatten() {
        let path = entry.map_err(|error| Fault::file("read", top, &error.into()))?.into_path();
        if path.is_file()
            && path.strip_prefix(top).is_ok_and(|inner| matcher.is_match(inner))
            && let Some(other) = files.insert(folder::stem_of(&path).into_owned(), path.clone())
        {
            let (path, other) = (path.display(), other.display());
            return Err(source.fault(format!("{path} and {other} would be one case.")).help("Rename one."));
        }
    }
    Ok(files)
}

/// Where cargo-compete keeps what it downloads for the problem's address.
fn system_cases(suite: &Suite, source: &Yaml) -> Option<PathBuf> {
    let in_manifest = || {
        let manifest = text::read(&suite.file.parent()?.with_file_name("Cargo.toml"), MAX_FILE).ok()?;
        let manifest: serde_json::Value = toml::from_str(&manifest).ok()?;
        let programs = manifest["package"]["metadata"]["cargo-compete"]["bin"].as_object()?;
        let (_, program) =
            programs.iter().find(|(name, it)| **name == suite.name || it["alias"] == *suite.name)?;
        program["problem"].as_str().or(program["problem"]["url"].as_str()).map(str::to_owned)
    };
    let address =
        source.get("problem").and_then(|it| it.text().ok()).map(str::to_owned).or_else(in_manifest)?;
    let place = Path::new(address.split_once("://")?.1.split(['?', '#']).next()?);
    let top = sys::cache_folder()?.join("cargo-compete/system-test-cases");
    stays_inside(place).then(|| top.join(place))
}
