//! The programs of a Polygon package.

use std::collections::BTreeMap;

use super::xml::Element;
use crate::base::diagnostic::Fault;
use crate::base::files;
use crate::base::folder::{extension_of, name_of, stem_of};
use crate::cache::Cache;
use crate::model::Verdict::{Ac, Mle, Re, Tle, Wa};
use crate::model::{
    CASE_FAILURES, Expectation, Io, Problem, Protocol, Solution, Source, Task, Tool, Verdict,
};

/// Fills in the checker, interactor, validators and solutions. Returns the generators, by name.
pub fn read(
    problem: &mut Problem,
    package: Element<'_>,
    io: Io,
    cache: &Cache,
) -> Result<BTreeMap<String, Source>, Fault> {
    let mut for_tools = Vec::new();
    let mut for_solutions = Vec::new();
    for resource in package.all("files/resources/file") {
        let path = resource.inside(&problem.root, resource.attribute("path").unwrap_or_default())?;
        if resource.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
            let language = resource.attribute("for-types").and_then(language_of).unwrap_or("default");
            for_solutions.push((format!("{language}/{}", name_of(&path)), files::read(&path)?));
        } else if path.is_file() && !["tex", "sty", "ftl"].contains(&extension_of(&path)) {
            for_tools.push(path);
        }
    }
    if !for_solutions.is_empty() {
        // The files that are built with each solution are laid out as a Kattis `include/`.
        problem.build.submitted.include = Some(cache.folder_with(&for_solutions, "write to the cache")?);
    }
    let template = Source { resources: for_tools, is_tool: true, ..Source::default() };
    let tool = |asset: Element<'_>| -> Result<Tool, Fault> {
        let source = source(problem, asset, &template)?;
        if !source.path.is_file() {
            return Err(asset
                .fault(&format!("{} is missing. Download the package again.", problem.show(&source.path))));
        }
        Ok(Tool::new(source, Protocol::Testlib))
    };
    let tools = |path: &str| package.all(path).into_iter().map(tool).collect::<Result<Vec<_>, _>>();
    let checkers = tools("assets/checker")?;
    let interactor = tools("assets/interactor")?.pop();
    let validators = [tools("assets/validators/validator")?, tools("assets/validator")?].concat();
    (problem.task, problem.validation.validators) = (Task::new(io, checkers, interactor), validators);

    for asset in package.all("assets/solutions/solution") {
        add_solution(problem, asset)?;
    }
    problem.solutions.sort_by_key(|solution| {
        (!solution.expectation.must_pass(), Some(&solution.source) != problem.jury.reference())
    });
    let mut generators = BTreeMap::new();
    for asset in package.all("files/executables/executable") {
        let source = source(problem, asset, &template)?;
        generators.insert(stem_of(&source.path).into_owned(), source);
    }
    Ok(generators)
}

fn add_solution(problem: &mut Problem, asset: Element<'_>) -> Result<(), Fault> {
    let source = source(problem, asset, &problem.build.submitted)?;
    let tag = asset.attribute("tag").unwrap_or_default();
    let shown = problem.show(&source.path);
    let verdicts: &[Verdict] = match tag {
        "main" | "accepted" => &[Ac],
        "wrong-answer" | "presentation-error" => &[Wa],
        "time-limit-exceeded" => &[Tle],
        "memory-limit-exceeded" => &[Mle],
        "runtime-error" => &[Re],
        "time-limit-exceeded-or-accepted" => &[Ac, Tle],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[Tle, Mle],
        "rejected" => &CASE_FAILURES,
        "do-not-run" => return Ok(()),
        _ => {
            problem
                .diagnostics
                .warn(format!("not judged: {shown}, as judge has no verdict for the tag `{tag}`."));
            return Ok(());
        }
    };
    if !source.path.is_file() {
        problem.diagnostics.warn(format!("not judged: {shown}, as the file is missing."));
        return Ok(());
    }
    if tag == "main" {
        problem.jury.references = vec![source.clone()];
    }
    let plain = name_of(&source.path);
    let name = if problem.solutions.iter().any(|other| other.name == plain) { shown } else { plain };
    problem.solutions.push(Solution {
        name,
        source,
        expectation: Expectation::one_of(verdicts),
        optional: true,
    });
    Ok(())
}

fn source(problem: &Problem, asset: Element<'_>, template: &Source) -> Result<Source, Fault> {
    let element = asset.need("source")?;
    let path = element.inside(&problem.root, element.attribute("path").unwrap_or_default())?;
    let language = element.attribute("type").and_then(language_of).map(str::to_owned);
    let prefers_pypy = element.attribute("type").is_some_and(|kind| kind.contains("pypy"));
    // Polygon builds Pascal in Delphi's dialect.
    let flags = Vec::from_iter((language.as_deref() == Some("pascal")).then(|| "-Mdelphi".to_owned()));
    Ok(Source { path, language, prefers_pypy, flags, ..template.clone() })
}

/// The language of a type such as `cpp.g++17`, `java8` or `python.pypy2`.
fn language_of(kind: &str) -> Option<&'static str> {
    let family = kind.split(|letter: char| !letter.is_ascii_alphabetic()).next()?;
    Some(match family {
        "python" if kind.ends_with(".2") || kind.contains("pypy2") => "python2",
        "pas" | "delphi" => "pascal",
        "js" => "javascript",
        _ => {
            let same = ["c", "cpp", "csharp", "go", "haskell", "java", "kotlin", "python", "ruby", "rust"];
            same.into_iter().find(|name| *name == family)?
        }
    })
}
