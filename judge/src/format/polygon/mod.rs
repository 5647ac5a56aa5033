//! Polygon packages, standard and full.

mod assets;
mod points;
mod testset;
mod xml;

use std::path::Path;
use std::time::Duration;

use self::xml::Element;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::is_file_name;
use crate::base::units::{MAX_SIZE_LIMIT, MAX_TIME_LIMIT, MIB, MIN_TIME_LIMIT, millis};
use crate::cache::Cache;
use crate::model::{FileKind, Io, Origin, Problem};

pub fn is_package(folder: &Path) -> bool {
    let file = folder.join("problem.xml");
    // One that is broken is still taken for a package, so that the error names its line.
    let is_another_tools = |text: String| {
        xml::parse("", &text).is_ok_and(|document| {
            !document.root_element().children().any(|child| child.has_tag_name("judging"))
        })
    };
    file.is_file() && !xml::read(&file).is_ok_and(is_another_tools)
}

pub fn load(problem: &mut Problem, cache: &Cache) -> Result<(), Fault> {
    let path = problem.root.join("problem.xml");
    let (file, text) = (problem.show(&path), xml::read(&path)?);
    problem.settings.push(path.clone());
    let document = xml::parse(&file, &text)?;
    let package = Element { file: &file, node: document.root_element() };

    let names = package.all("names/name");
    let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    problem.title = name.and_then(|name| name.attribute("value")).map(str::to_owned);

    let judging = package.need("judging")?;
    refuse_several_runs(package, judging)?;
    if package.first("assets/scorer").is_some() {
        let why = format!("{file}: the scorer is not run; scores come from the tests' points");
        problem.pass_over(FileKind::Tool, [], Diagnostic::warning(why));
    }
    let io = Io { input: io_file(judging, "input-file")?, output: io_file(judging, "output-file")? };
    let testsets = judging.all("testset");
    let main = testsets.iter().find(|testset| testset.attribute("name") == Some("tests"));
    let main = main.map_or_else(|| judging.need("testset"), |main| Ok(*main))?;
    for other in
        testsets.iter().filter(|other| other.node != main.node && other.first("tests/test").is_some())
    {
        let name = other.attribute("name").unwrap_or_default();
        problem.diagnostics.warn(format!("{file}: the testset `{name}` is not judged; only the main one is"));
    }
    let (time, memory) = (main.need("time-limit")?, main.need("memory-limit")?);
    let time =
        Duration::from_millis(
            time.number(time.text(), millis(MIN_TIME_LIMIT), millis(MAX_TIME_LIMIT))? as u64
        );
    let memory = memory.number(memory.text(), MIB as f64, MAX_SIZE_LIMIT as f64)? as u64;
    problem.set_limits(Some(time), Some(memory), Origin::File(path));
    problem.tool_limits.time = Duration::from_secs(60);

    let generators = assets::read(problem, package, io, cache)?;
    testset::read(problem, judging, main, &generators)
}

/// One run alone would accept a solution whose second run is wrong.
fn refuse_several_runs(package: Element<'_>, judging: Element<'_>) -> Result<(), Fault> {
    let is_run_twice = |tag: &Element<'_>| tag.attribute("value") == Some("run-twice");
    let (element, key) = match judging.attribute("run-count") {
        Some("1") => return Ok(()),
        Some(_) => (judging, "`run-count`"),
        // Packages older than `run-count` say it with a tag.
        None => match package.all("tags/tag").into_iter().find(is_run_twice) {
            Some(tag) => (tag, "the tag `run-twice`"),
            None => return Ok(()),
        },
    };
    Err(element.fault(&format!(
        "judge cannot run a Polygon solution more than once on a test, as {key} asks. \
         It can if you convert the package to a Kattis multi-pass problem."
    )))
}

fn io_file(judging: Element<'_>, attribute: &str) -> Result<Option<String>, Fault> {
    match judging.attribute(attribute) {
        None | Some("stdin" | "stdout") => Ok(None),
        Some(name) if is_file_name(name) => Ok(Some(name.to_owned())),
        Some(name) => Err(judging.fault(&format!("`{attribute}` must be a plain file name, not `{name}`."))),
    }
}
