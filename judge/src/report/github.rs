//! Under GitHub Actions: annotations on the failing solutions' files, and the step summary.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::safe::inert;
use super::styled::plain;
use super::{FILE_WIDTH, markdown, terminal, wording};
use crate::base::diagnostic::{Diagnostic, Level, cause};
use crate::base::folder::{RealPath, checkout_of, folder_of, from_variable, with_slashes};
use crate::model::{ProblemResult, Report, SolutionResult};

/// GitHub shows this many annotations of each level for a step, and drops the rest.
const MOST_ANNOTATIONS: usize = 10;
/// GitHub drops a larger step summary whole.
const SUMMARY_BYTES: usize = 1 << 20;

/// The workflow commands that annotate the failures, errors and warnings.
pub fn annotations(report: &Report) -> String {
    let problems = report.problems.iter();
    let failures = problems.flat_map(|problem| wording::unexpected(problem).map(|it| failure(problem, it)));
    let of_level = |level| wording::diagnostics(report, level).map(diagnostic);
    let errors = of_level(Level::Error).chain(failures).take(MOST_ANNOTATIONS);
    errors.chain(of_level(Level::Warning).take(MOST_ANNOTATIONS)).collect()
}

pub fn step_summary() -> Option<PathBuf> {
    from_variable("GITHUB_STEP_SUMMARY")
}

/// Appends the Markdown report to the step summary, if there is one.
pub fn summarise(report: &Report) {
    if let Some(path) = step_summary()
        && let Err(error) = append_summary(report, &path)
    {
        let warning = format!("cannot write the step summary to {}: {}.", path.display(), cause(&error));
        super::print_diagnostic(&Diagnostic::warning(warning));
    }
}

fn append_summary(report: &Report, path: &Path) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    let room = SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize);
    // The report takes half, so that a later call in the same step has room too.
    let summary = markdown::render(report, room / 2);
    if summary.len() > room {
        return Err(io::Error::other("it is full"));
    }
    file.write_all(summary.as_bytes())
}

fn diagnostic((problem, diagnostic): (Option<&str>, &Diagnostic)) -> String {
    let mut properties = Vec::new();
    if let Some(place) = &diagnostic.place {
        properties.push(("file", in_repository(Path::new(&place.file))));
        properties.push(("line", place.line.to_string()));
        properties.extend(place.column.map(|column| ("col", column.to_string())));
    }
    properties.push(("title", problem.unwrap_or("judge").to_owned()));
    command(wording::label(diagnostic.level), &properties, &diagnostic.to_string())
}

fn failure(problem: &ProblemResult, solution: &SolutionResult) -> String {
    let path = Path::new(&solution.path);
    let place = wording::main_failure(solution).and_then(|case| wording::crash_place(case.crash()?));
    let in_this_file = place.filter(|place| Path::new(&place.file).file_name() == path.file_name());
    let (file, line) = (in_repository(path), in_this_file.map_or(1, |place| place.line).to_string());
    let title = format!("{}: {}", problem.name, wording::outcome(solution));
    let explanation = plain(&terminal::explain(solution, FILE_WIDTH, false)[0]);
    command("error", &[("file", file), ("line", line), ("title", title)], &explanation)
}

/// The path from the root of the checkout that holds the file, wherever that was checked out.
fn in_repository(path: &Path) -> String {
    let within = || {
        let folder = folder_of(path).real_path().ok()?;
        let checkout = checkout_of(&folder).map(Path::to_owned);
        let root = checkout.or_else(|| Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).real_path().ok())?;
        Some(folder.strip_prefix(root).ok()?.join(path.file_name()?))
    };
    with_slashes(within().as_deref().unwrap_or(path))
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let escape = |line: &str| inert(line).replace('%', "%25");
    let property = |(name, value): &(&str, String)| {
        format!("{name}={}", escape(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<String> = properties.iter().map(property).collect();
    let mut message = message.lines().map(escape).collect::<Vec<_>>().join("%0A");
    // The `::` before the message and its first word must not look like a second command.
    if !super::safe::command_marks(&format!("x::{message}"), true).is_empty() {
        message.insert(0, ' ');
    }
    format!("::{level} {}::{message}\n", properties.join(","))
}
