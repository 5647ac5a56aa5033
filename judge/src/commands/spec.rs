//! `judge spec`: drafts a problem's `input.spec`.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Fault;
use crate::base::units::MIB;
use crate::base::{files, folder, text};
use crate::engine::HeldInput;
use crate::format::layout::STATEMENT_FOLDERS;
use crate::model::{DraftedSpec, Problem};
use crate::spec::{Groups, Spec, Text, draft};

/// Every rule is tried on the smallest inputs, up to this many bytes of them. The rest check the finished draft.
const STUDIED_BYTES: u64 = MIB;
const LARGEST_STATEMENT: u64 = MIB;

/// `statement` is a file in place of the one that is found.
pub fn write_draft(problem: &Problem, statement: Option<&Path>) -> Result<DraftedSpec, Fault> {
    let (path, file) = (&problem.validation.spec_path, problem.show(&problem.validation.spec_path));
    let exists = || {
        Fault::problem(format!("{file} exists already.")).help("Edit it, or remove it to get a new draft.")
    };
    if problem.validation.spec.is_some() {
        return Err(exists());
    } else if problem.path != problem.root {
        return Err(
            Fault::problem(format!("cannot write into {}.", problem.path.display())).help("Unpack it first.")
        );
    }
    let mut cases: Vec<_> =
        problem.cases.iter().filter_map(|case| Some((case.input.metadata().ok()?.len(), case))).collect();
    if cases.is_empty() && !problem.cases.is_empty() {
        return Err(Fault::problem(format!(
            "all the inputs of {} are generated, so there is none to read.",
            problem.name
        ))
        .help(format!("Write {file} yourself, starting with lines such as `N K` and `A[N]`.")));
    } else if cases.is_empty() {
        return Err(crate::format::no_cases(problem));
    }
    cases.sort_by_key(|(size, _)| *size);
    let statement = statement.map(Path::to_owned).or_else(|| find_statement(problem));
    let prose = statement.as_ref().map(|path| text::read(path, LARGEST_STATEMENT)).transpose()?;

    let fit = cases
        .iter()
        .scan(STUDIED_BYTES, |left, (size, _)| left.checked_sub(*size).map(|rest| *left = rest))
        .count();
    let mut studied = cases[..fit.max(1)]
        .iter()
        .map(|(_, case)| Ok(HeldInput::of_case(case)?.text))
        .collect::<Result<Vec<_>, Fault>>()?;
    let mut others = cases[fit.max(1)..].to_vec();
    let drafted = loop {
        let drafted = draft::draft(&studied.iter().map(Vec::as_slice).collect::<Vec<_>>(), prose.as_deref()).ok_or_else(|| {
            Fault::problem(format!("no layout that judge knows fits all the inputs of {}.", problem.name)).help(format!(
                "Look for stray blanks or lines in them, or write {file} yourself, starting with lines such as `N K` and `A[N]`."
            ))
        })?;
        let spec = Spec::new(&[Text { file: &file, text: &drafted.text }], Groups::default())?;
        let inputs = others.iter().map(|(_, case)| HeldInput::of_case(case)).enumerate();
        let mut rejected =
            inputs.filter(|(_, input)| !input.as_ref().is_ok_and(|input| spec.accepts(&input.text)));
        let Some((position, input)) = rejected.next() else { break drafted };
        studied.push(input?.text);
        others.remove(position);
    };
    files::create(path, |to| to.write_all(drafted.text.as_bytes())).map_err(|error| match error.kind() {
        std::io::ErrorKind::AlreadyExists => exists(),
        _ => Fault::file("write", path, &error),
    })?;
    let (draft::Draft { text, guesses, left_out }, statement) =
        (drafted, statement.map(|path| problem.show(&path)));
    Ok(DraftedSpec { file, text, cases: cases.len(), statement, guesses, left_out })
}

/// A file that is named like a statement comes before any other in Markdown or LaTeX.
pub(super) fn find_statement(problem: &Problem) -> Option<PathBuf> {
    let folders = [""].into_iter().chain(STATEMENT_FOLDERS);
    let entries = folders.flat_map(|inner| folder::entries(&problem.root.join(inner)).unwrap_or_default());
    let ranked = entries.filter(|entry| !entry.is_folder).filter_map(|entry| {
        let name = entry.name.to_lowercase();
        let (stem, extension) = name.rsplit_once('.')?;
        let stems = [&*problem.name.to_lowercase(), "statement", "problem.en", "problem", "task", "readme"];
        let rank = stems
            .iter()
            .take(if problem.shares_folder { 1 } else { stems.len() })
            .position(|known| *known == stem);
        let is_case = problem.files().any(|file| file == entry.path);
        let fits = matches!(extension, "md" | "markdown" | "tex") && !problem.shares_folder
            || rank.is_some() && matches!(extension, "md" | "tex" | "txt");
        (fits && !is_case).then(|| (rank.unwrap_or(stems.len()), entry.path))
    });
    ranked.min().map(|(_, path)| path)
}
