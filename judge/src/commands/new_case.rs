//! Stores one new case in a problem, without overwriting anything.

use std::io::{BufReader, Read};
use std::path::Path;
use std::{fs, io};

use crate::base::diagnostic::Fault;
use crate::base::{files, text};
use crate::format::layout::{CaseFiles, Layout, is_unused_stem};
use crate::model::{Case, Problem, SavedCase};

pub struct CaseStore<'a> {
    problem: &'a Problem,
    layout: Layout<'a>,
}

impl<'a> CaseStore<'a> {
    pub fn of(problem: &'a Problem) -> Result<Self, Fault> {
        if problem.new_cases.folder.is_none() {
            let message = format!(
                "cannot add a case to {}: a zip or a Polygon package lists its own.",
                problem.path.display()
            );
            return Err(Fault::problem(message).help("Keep yours in another folder, and judge it with -s."));
        }
        Ok(Self { problem, layout: Layout::of(problem) })
    }

    /// Whether no case, recipe or stray file has the name.
    pub fn is_free(&self, name: &str) -> bool {
        let input = self.layout.files(name).input;
        !input.exists()
            && is_unused_stem(&input.with_extension(""))
            && !self.problem.generation.recipes.iter().any(|recipe| recipe.case == name)
    }

    /// Writes both files or neither, under the first of `names` that is free. Another judge may take a
    /// name at the same moment, so that is settled by creating the input. Gives `None` if all are taken.
    pub fn save(
        &self,
        names: impl IntoIterator<Item = String>,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<Option<SavedCase>, Fault> {
        let answer = answer.or(self.problem.new_cases.needs_expected.then_some(b""));

        for name in names.into_iter().filter(|name| self.is_free(name)) {
            let CaseFiles { input: input_file, expected } = self.layout.files(&name);
            match files::create(&input_file, |to| to.write_all(input)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && input_file.exists() => continue,
                written => written.map_err(|error| Fault::file("write", &input_file, &error))?,
            }
            if let Some(Err(fault)) = answer.map(|answer| files::write_new(&expected, answer)) {
                let _ = fs::remove_file(&input_file);
                return Err(fault);
            }
            return Ok(Some(SavedCase {
                name,
                input: input_file,
                expected: answer.map(|_| expected),
                was_there: false,
            }));
        }
        Ok(None)
    }

    /// As [`Self::save`], under `prefix`, the first number that is free without `suffix`, and `suffix`.
    pub fn save_numbered(
        &self,
        prefix: &str,
        suffix: &str,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<SavedCase, Fault> {
        let stems = (1u32..).map(|number| format!("{prefix}{number}")).filter(|stem| self.is_free(stem));
        Ok(self.save(stems.map(|stem| stem + suffix), input, answer)?.expect("no folder holds every number"))
    }

    /// An interactor's output is kept only if a checker is to compare with it.
    pub fn answer_to_keep<'t>(&self, answer: &'t [u8]) -> Option<&'t [u8]> {
        let task = &self.problem.task;
        (task.has_answers() || !answer.is_empty() && !task.checkers().is_empty()).then_some(answer)
    }

    /// A case that has this input and, if one is given, this answer.
    pub fn find(&self, input: &[u8], answer: Option<&[u8]>) -> Option<&'a Case> {
        self.problem.cases.iter().find(|case| {
            // A file's encoding and line ends, the last one too, make no other case of it.
            let holds = |file: &Path, text: &[u8]| {
                text::open(file, case.rules.verbatim).is_ok_and(|reader| {
                    let may_lack_end =
                        !case.rules.verbatim && matches!(text, [.., last, b'\n'] if *last != b'\n');
                    let (head, end) = text.split_at(text.len() - usize::from(may_lack_end));
                    let mut bytes = BufReader::new(reader).bytes().map_while(Result::ok);
                    bytes.by_ref().take(head.len()).eq(head.iter().copied())
                        && end.starts_with(&Vec::from_iter(bytes.take(2)))
                })
            };
            holds(&case.input, input)
                && answer.is_none_or(|answer| case.expected.as_ref().is_some_and(|file| holds(file, answer)))
        })
    }
}

/// An unwritten solution prints nothing, or a bare line end, and would then pass its own answer.
pub fn is_blank(answer: &[u8]) -> bool {
    answer.trim_ascii().is_empty()
}

pub fn is_blank_file(file: &Path) -> bool {
    file.metadata().is_ok_and(|file| file.len() < 4096) && fs::read(file).is_ok_and(|text| is_blank(&text))
}
