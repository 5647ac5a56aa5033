//! The `.cph/*.prob` files of Competitive Programming Helper, an extension of VS Code.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Content, Imported, ImportedCase, Suite};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::{self, Entry};
use crate::base::units::{KIB, MIB, is_size_limit, time_limit};
use crate::base::{files, json};
use crate::format::native::sources;
use crate::model::{Comparison, FileKind, Mode, Problem};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    #[serde(skip)]
    file: PathBuf,
    name: Option<String>,
    /// It was typed in, and its name is only that of the source.
    local: Option<bool>,
    interactive: Option<bool>,
    /// This is in milliseconds.
    time_limit: Option<f64>,
    /// This is in MiB.
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    src_path: Option<String>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    /// The time at which it was made, in milliseconds.
    id: Option<f64>,
    input: String,
    #[serde(default)]
    output: String,
}

/// `.a.cpp_HASH.prob` is for `a.cpp`. The hash is of a path on the machine that wrote it, so it is of no use.
fn source_name(file: &str) -> Option<&str> {
    Some(file.strip_prefix('.')?.strip_suffix(".prob")?.rsplit_once('_')?.0)
}

pub fn suites(folder: &Path, entries: &[Entry]) -> Vec<Suite> {
    let Ok(saved) = fs::read_dir(folder.join(".cph")) else { return Vec::new() };
    let sources: HashMap<_, _> =
        entries.iter().filter(|it| !it.is_folder).map(|it| (&*it.name, it)).collect();
    let suite = |file: PathBuf| {
        let name = sources.get(source_name(&folder::name_of(&file))?)?.stem().to_owned();
        // cph saves a file for whatever was once run in it, such as a generator.
        let start = files::read_start(&file, 4 * KIB).unwrap_or_default();
        let is_empty = String::from_utf8_lossy(&start).contains(r#""tests":[]"#);
        (sources::may_be_solution(&name) && !is_empty).then(|| Suite { name, file: folder::tidy(&file) })
    };
    let mut suites: Vec<_> = saved.flatten().filter_map(|entry| suite(entry.path())).collect();
    suites.sort_by(|a, b| a.file.cmp(&b.file));
    suites
}

/// `files` are those of one source, or of namesakes such as `a.cpp` and `a.py`.
pub fn read(problem: &mut Problem, files: &[PathBuf]) -> Result<Imported, Fault> {
    problem.settings.extend_from_slice(files);
    let mut by_source = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        let source = source_name(&folder::name_of(file)).unwrap_or_default().to_owned();
        by_source.entry(source).or_default().push(Saved { file: file.clone(), ..json::read(file)? });
    }
    let mut chosen = Vec::new();
    for (source, all) in by_source {
        chosen.extend(choose(problem, &source, all)?);
    }
    refuse_rivals(
        problem,
        &chosen,
        "Rename one of the two sources, or delete the file that is out of date.",
    )?;

    let Some(main) = chosen.iter().min_by_key(|saved| saved.title().is_none()) else {
        return Ok(Imported::default());
    };
    let mut tests: Vec<&Test> = Vec::new();
    for test in chosen.iter().flat_map(|saved| &saved.tests) {
        let is_blank = test.input.trim().is_empty() && test.output.trim().is_empty();
        if !is_blank && !tests.iter().any(|known| known.input == test.input && known.output == test.output) {
            tests.push(test);
        }
    }
    let cases = (1..).zip(tests).map(|(number, Test { input, output, .. })| ImportedCase {
        name: format!("cph/{number}"),
        sample: true,
        input: Content::Text(input.clone()),
        // An empty box means that the answer is unknown, and must not pass a program that prints nothing.
        expected: (!output.trim().is_empty())
            .then(|| Content::Text(output.trim_start_matches(['\r', '\n']).to_owned())),
        comparison: Some(Comparison { mode: Mode::Lines, ..Comparison::default() }),
    });
    let has_checker =
        |saved: &Saved| saved.custom_checker_path.as_ref().is_some_and(|it| !it.trim().is_empty());
    Ok(Imported {
        file: main.file.clone(),
        title: main.title().map(str::to_owned),
        time: main.time_limit.and_then(|ms| time_limit(ms.trunc() / 1000.0)),
        memory: main.memory_limit.map(|mib| (mib as u64).saturating_mul(MIB)).filter(is_size_limit),
        is_interactive: chosen.iter().any(|saved| saved.interactive == Some(true)),
        needs_checker: chosen.iter().any(has_checker),
        cases: cases.collect(),
        ..Imported::default()
    })
}

/// A source gets a further file at each path that it has had. The path that ends most like today's counts,
/// and then the latest case.
fn choose(problem: &mut Problem, source: &str, mut all: Vec<Saved>) -> Result<Option<Saved>, Fault> {
    let here = all.first().and_then(|saved| saved.file.parent()?.parent()).unwrap_or(Path::new(""));
    let here = folder::identity(&folder::tidy(here)).join(source);
    let likeness = |saved: &Saved| {
        let parts = saved.src_path.as_deref().unwrap_or_default().rsplit(['/', '\\']);
        parts.zip(here.iter().rev()).take_while(|(then, now)| now == then).count()
    };
    let latest = |saved: &Saved| saved.tests.iter().filter_map(|test| test.id).fold(0.0, f64::max) as u64;
    all.sort_by_key(|saved| (likeness(saved), latest(saved)));
    let best = all.last().map_or(0, likeness);
    let equals = &all[all.partition_point(|saved| likeness(saved) < best)..];
    refuse_rivals(problem, equals, "Delete the one that is out of date.")?;
    let chosen = all.pop();
    for Saved { file, .. } in all {
        let why =
            format!("not used: {}, which cph saved when {source} had another path.", problem.show(&file));
        problem.pass_over(FileKind::Case, [file], Diagnostic::note(why));
    }
    Ok(chosen)
}

fn refuse_rivals(problem: &Problem, all: &[Saved], way_out: &str) -> Result<(), Fault> {
    let mut titled = all.iter().filter_map(|saved| Some((saved.title()?, problem.show(&saved.file))));
    let Some((title, file)) = titled.next() else { return Ok(()) };
    match titled.find(|(other, _)| *other != title) {
        None => Ok(()),
        Some((other, other_file)) => Err(Fault::problem(format!(
            "cph has two problems for {}: `{title}` in {file}, and `{other}` in {other_file}.",
            problem.name
        ))
        .help(way_out)),
    }
}

impl Saved {
    fn title(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.local != Some(true))
    }
}
