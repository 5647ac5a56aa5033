//! Other systems' packages are plain folders of cases too, but their settings may say that those files are
//! not the whole problem. Judging the files alone could pass a wrong solution, so such a package is refused.

use std::path::Path;

use serde::Deserialize;

use super::native::settings::Settings;
use super::yaml::Yaml;
use super::{MAX_FILE, kattis};
use crate::base::diagnostic::Fault;
use crate::base::wording::some_of;
use crate::base::{folder, text};
use crate::model::Problem;

/// The way out for a checker that speaks a protocol of its own.
pub const PORT_CHECKER: &str =
    "Name a testlib or Kattis `checker` or `interactor`, or a way to `compare`, in problem.json.";

/// Call it once the problem's cases and programs are known.
pub fn check(problem: &Problem, settings: &Settings) -> Result<(), Fault> {
    library_checker(problem)?;
    sinol_cases(problem)?;
    if settings.checker.is_none() && settings.interactor.is_none() && settings.compare.is_none() {
        hydro(problem)?;
        sinol_checker(problem)?;
        kattis_validator(problem)?;
    }
    Ok(())
}

/// The cases `missing` are listed in `list`, and `command` would write them.
pub fn ungenerated(problem: &Problem, list: &Path, missing: &str, command: &str) -> Fault {
    let list = problem.show(list);
    Fault::problem(format!("{list} calls for cases that have not been generated: {missing}."))
        .help(format!("Write them with {command}, or remove {list} to judge only the cases that are there."))
}

fn hydro(problem: &Problem) -> Result<(), Fault> {
    for path in ["config.yaml", "testdata/config.yaml"].map(|name| problem.root.join(name)) {
        // The name is a common one, so a file that is no map of settings is some other tool's.
        let Ok(config) = text::read(&path, MAX_FILE).and_then(|text| Yaml::parse("", &text)) else {
            continue;
        };
        let word = |value: Option<&Yaml>| value?.get("file").or(value)?.text().ok().map(str::to_owned);
        let protocol = word(config.get("checker_type")).filter(|it| it != "default" && it != "strict");
        let (role, is_testlib) = match (word(config.get("type")).as_deref(), protocol.as_deref()) {
            (Some("interactive"), _) => ("interactor", true),
            (Some("communication"), _) => ("manager", false),
            (_, Some(protocol)) => ("checker", protocol == "testlib"),
            _ => continue,
        };
        let name = word(config.get(role)).unwrap_or_default();
        let program = path.with_file_name(&name);
        let is_it = |tool: &Path| folder::tidy(tool) == folder::tidy(&program);
        if is_testlib && problem.tools().iter().any(|(used_as, tool)| *used_as == role && is_it(&tool.path)) {
            continue;
        }
        let help = match program.strip_prefix(&problem.root) {
            Ok(inner) if is_testlib && program.is_file() => {
                format!("Name it in problem.json: {}.", serde_json::json!({role: {"source": inner}}))
            }
            _ => PORT_CHECKER.to_owned(),
        };
        let what = format!("has Hydro use the {role} `{name}`, and judge does not follow Hydro's settings.");
        return Err(problem.fault(&path, &what).help(help));
    }
    Ok(())
}

/// A `problem.json` makes a Kattis package a plain folder of cases.
fn kattis_validator(problem: &Problem) -> Result<(), Fault> {
    let mut folders = kattis::OUTPUT_VALIDATORS.iter().map(|name| problem.root.join(name));
    let found = folders.find(|path| folder::list(path).is_ok_and(|entries| !entries.is_empty()));
    let Some(path) = found.filter(|_| problem.task.compares() && kattis::is_package(&problem.root)) else {
        return Ok(());
    };
    let what = "would not be used, as problem.json takes the place of the Kattis package's settings.";
    let help = "Remove problem.json, or name a `checker` or a way to `compare` in it.";
    Err(problem.fault(&path, what).help(help))
}

/// A sinol package's program for one role, such as `prog/abcchk.cpp`.
fn sinol_program(problem: &Problem, roles: &[&str]) -> Option<folder::Entry> {
    let programs = folder::entries(&problem.root.join("prog")).ok()?;
    programs.into_iter().find(|entry| roles.iter().any(|role| entry.stem().ends_with(role)))
}

fn sinol_checker(problem: &Problem) -> Result<(), Fault> {
    let Some(program) = sinol_program(problem, &["chk", "soc"]).filter(|_| problem.task.compares()) else {
        return Ok(());
    };
    Err(problem.fault(&program.path, "judges in sinol's own protocol, which judge lacks.").help(PORT_CHECKER))
}

/// The samples are the cases of group 0, and those that end in `ocen`.
fn sinol_cases(problem: &Problem) -> Result<(), Fault> {
    let is_secret = |name: &str| name.contains(|c| ('1'..='9').contains(&c)) && !name.ends_with("ocen");
    match sinol_program(problem, &["ingen"]) {
        Some(generator) if !problem.cases.iter().any(|case| is_secret(&folder::stem_of(&case.input))) => {
            Err(ungenerated(problem, &generator.path, "all but the samples", "`sinol-make gen`"))
        }
        _ => Ok(()),
    }
}

fn library_checker(problem: &Problem) -> Result<(), Fault> {
    #[derive(Deserialize)]
    struct Info {
        tests: Vec<Tests>,
    }
    #[derive(Deserialize)]
    struct Tests {
        name: String,
        number: u16,
    }
    let path = problem.root.join("info.toml");
    let info = text::read(&path, MAX_FILE).ok().and_then(|text| toml::from_str::<Info>(&text).ok());
    let lacks_cases = |tests: &Tests| {
        let stem = folder::stem_of(Path::new(&tests.name));
        (0..tests.number).any(|index| !problem.root.join(format!("in/{stem}_{index:02}.in")).is_file())
    };
    let missing: Vec<_> =
        info.into_iter().flat_map(|info| info.tests).filter(lacks_cases).map(|tests| tests.name).collect();
    match missing.is_empty() {
        true => Ok(()),
        false => Err(ungenerated(problem, &path, &some_of(&missing), "Library Checker's `generate.py`")),
    }
}
