//! The cases and settings that contestants' other tools keep in files of their own, read where they lie.

pub mod atcoder_tools;
pub mod compete;
pub mod cph;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use globset::GlobMatcher;

use super::native::Extent;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::{self, Entry};
use crate::cache::Cache;
use crate::model::{Case, CaseRules, Comparison, FileKind, Problem};

/// A file in which another tool keeps the cases of one source.
#[derive(Clone, Debug)]
pub struct Suite {
    /// The source's name without its extension.
    pub name: String,
    pub file: PathBuf,
}

/// The suites for the sources of `folder`, which holds `entries`.
pub fn suites(folder: &Path, entries: &[Entry]) -> Vec<Suite> {
    [cph::suites(folder, entries), compete::suites(folder, entries)].concat()
}

/// What another tool says of a problem.
#[derive(Debug, Default)]
pub struct Imported {
    /// The file that says it.
    pub file: PathBuf,
    pub title: Option<String>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub comparison: Option<Comparison>,
    pub is_interactive: bool,
    /// The tool has a checker decide, which the judge cannot run.
    pub needs_checker: bool,
    cases: Vec<ImportedCase>,
    /// The file names of those of the problem's own inputs that are samples.
    samples: Option<GlobMatcher>,
}

#[derive(Debug)]
struct ImportedCase {
    name: String,
    sample: bool,
    input: Content,
    expected: Option<Content>,
    /// It takes the place of the problem's.
    comparison: Option<Comparison>,
}

#[derive(Debug)]
enum Content {
    Text(String),
    File(PathBuf),
}

/// It is empty for a problem that no other tool knows.
pub fn read(problem: &mut Problem, extent: &Extent) -> Result<Imported, Fault> {
    let files: Vec<_> = extent.suites.iter().map(|suite| suite.file.clone()).collect();
    match &extent.suites[..] {
        [] if extent.parts.is_none() => atcoder_tools::read(problem),
        [] => Ok(Imported::default()),
        [first, rest @ ..] if rest.iter().any(|other| !other.name.eq_ignore_ascii_case(&first.name)) => {
            let why = Diagnostic::warning("not judged: the cases in {}, as this folder is one problem.");
            let help = "If each source is a problem, move problem.json and cases/ to tests/NAME/.";
            problem.pass_over_any(FileKind::Case, files, why.help(help));
            Ok(Imported::default())
        }
        [.., last] if compete::is_suite(&last.file) => compete::read(problem, last),
        _ => cph::read(problem, &files),
    }
}

impl Imported {
    /// The files that hold its cases, which must not be found a second time.
    pub fn files(&self) -> HashSet<PathBuf> {
        let contents = self.cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.expected));
        let files = contents.filter_map(|it| if let Content::File(file) = it { Some(file) } else { None });
        files.chain(Some(&self.file).filter(|file| file.is_file())).map(|file| folder::tidy(file)).collect()
    }

    /// Adds its cases to the problem's own. `chosen` is the comparison of `problem.json`, which wins.
    pub fn add_cases(
        &self,
        problem: &mut Problem,
        chosen: Option<Comparison>,
        cache: &Cache,
    ) -> Result<(), Fault> {
        if let Some(samples) = &self.samples {
            for case in &mut problem.cases {
                case.sample |= samples.is_match(folder::name_of(&case.input));
            }
        }
        // The samples of an interactive problem are dialogues, which an interactor cannot read.
        if !self.is_interactive && !self.cases.is_empty() {
            let texts = self.write_texts(cache)?;
            let path = |content: &Content, index: usize, extension: &str| match content {
                Content::Text(_) => texts.join(format!("{}.{extension}", index + 1)),
                Content::File(file) => file.clone(),
            };
            let mut names: HashSet<_> = problem.cases.iter().map(|case| case.name.clone()).collect();
            let cases = self.cases.iter().enumerate().map(|(index, case)| {
                let mut name = case.name.clone();
                if !names.insert(name.clone()) {
                    let mut numbered = (index + 1..).map(|number| format!("{name}-{number}"));
                    name = numbered.find(|name| names.insert(name.clone())).unwrap_or_default();
                }
                let comparison = chosen.or(case.comparison).or(self.comparison).unwrap_or_default();
                Case {
                    name,
                    input: path(&case.input, index, "in"),
                    expected: case.expected.as_ref().map(|expected| path(expected, index, "out")),
                    sample: case.sample,
                    rules: Arc::new(CaseRules { comparison, ..CaseRules::default() }),
                }
            });
            problem.cases.splice(..0, cases);
            problem.unpacked_cases = Some((texts, self.file.clone()));
            // A missing answer belongs in the other tool's file, which the judge never writes.
            problem.new_cases.takes_generated &= self.cases.iter().all(|case| case.expected.is_some());
        }
        problem.cases.sort_by_key(|case| !case.sample);
        Ok(())
    }

    /// A case is a pair of files everywhere else, so the texts become files in the cache.
    fn write_texts(&self, cache: &Cache) -> Result<PathBuf, Fault> {
        let mut texts = Vec::new();
        for (number, case) in (1..).zip(&self.cases) {
            for (extension, content) in [("in", Some(&case.input)), ("out", case.expected.as_ref())] {
                if let Some(Content::Text(text)) = content {
                    texts.push((format!("{number}.{extension}"), text.as_bytes().to_vec()));
                }
            }
        }
        cache.folder_with(&texts, "store a case")
    }
}
