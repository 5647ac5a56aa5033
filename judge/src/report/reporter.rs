//! Shows a call's progress and each problem as it finishes, and then writes the reports.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::console::Console;
use super::destination::{Destination, ReadAs};
use super::progress::{Judging, Live};
use super::terminal::{Terminal, Verbosity};
use super::{csv, github, html, json, junit, markdown, safe, secret};
use crate::base::diagnostic::Fault;
use crate::model::{Event, Purpose, Report, Student};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportFormat {
    Json,
    Junit,
    Markdown,
    Html,
    Csv,
    /// The page for the student at this index of the class.
    Feedback(usize),
}

impl ReportFormat {
    fn flag(self) -> &'static str {
        match self {
            Self::Json => "--json",
            Self::Junit => "--junit",
            Self::Markdown => "--markdown",
            Self::Html => "--html",
            Self::Csv => "--csv",
            Self::Feedback(_) => "--feedback",
        }
    }

    pub(super) fn write(self, report: &Report, to: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => json::write(report, to),
            Self::Junit => junit::write(report, std::env::var_os("GITLAB_CI").is_some(), to),
            Self::Markdown => markdown::write(report, to),
            Self::Html => html::write(report, to),
            Self::Csv => csv::write(report, to),
            Self::Feedback(student) => html::write_feedback(report, student, to),
        }
    }
}

pub struct ReportSettings {
    pub reports: Vec<(ReportFormat, PathBuf)>,
    pub hide_secret: bool,
    pub verbosity: Verbosity,
    pub colour: anstream::ColorChoice,
    pub read_as: ReadAs,
}

pub struct Reporter {
    terminal: Terminal,
    outputs: Vec<(ReportFormat, Destination)>,
    hide_secret: bool,
    read_as: ReadAs,
    progress: Option<Live<Judging>>,
    problems_shown: AtomicUsize,
}

impl Reporter {
    /// Fails if two reports would go to one place, or if one could not or may not be written.
    pub fn new(settings: impl Into<ReportSettings>, purpose: Purpose) -> Result<Self, Fault> {
        let ReportSettings { reports, hide_secret, verbosity, colour, read_as } = settings.into();
        colour.write_global();
        let mut outputs = Vec::new();
        reports.iter().try_for_each(|(format, path)| add_output(&mut outputs, *format, path))?;
        let console = Console::beside(outputs.iter().map(|(_, destination)| destination));
        Ok(Self {
            terminal: Terminal { console, purpose, verbosity },
            outputs,
            hide_secret,
            read_as,
            progress: (!matches!(verbosity, Verbosity::Quiet | Verbosity::Short))
                .then(|| Live::new(Judging::default())),
            problems_shown: AtomicUsize::new(0),
        })
    }

    /// Asks for a page in `folder` for each of the `students`, and gives their paths.
    /// It fails if one could not or may not be written.
    pub fn add_feedback(&mut self, folder: &Path, students: &[Student]) -> Result<Vec<PathBuf>, Fault> {
        let page = |(index, student): (usize, &Student)| {
            let path = folder.join(format!("{}.html", student.file_stem));
            add_output(&mut self.outputs, ReportFormat::Feedback(index), &path).map(|()| path)
        };
        students.iter().enumerate().map(page).collect()
    }

    /// The report or the page at `path` will not be written.
    pub fn withdraw(&mut self, path: &Path) {
        self.outputs.retain(|(_, destination)| !destination.is_file_named(path));
    }

    /// Refuses each report that would replace a file among `inputs`, or become part of a folder among
    /// them. Such a report is not written, but the others still are.
    pub fn protect(&mut self, inputs: &[&Path]) -> Result<(), Fault> {
        let read_as = self.read_as;
        self.withdraw_unless(|destination| destination.protect(inputs, read_as))
    }

    /// As [`Self::protect`] for `judge merge`, which replaces no shard's report, given or not.
    pub fn protect_shards(&mut self, shards: &[PathBuf]) -> Result<(), Fault> {
        let (shards, read_as) = (Vec::from_iter(shards.iter().map(PathBuf::as_path)), self.read_as);
        self.withdraw_unless(|to| to.protect_shard().and_then(|()| to.protect(&shards, read_as)))
    }

    fn withdraw_unless(&mut self, check: impl Fn(&Destination) -> Result<(), Fault>) -> Result<(), Fault> {
        let mut refusals = Vec::new();
        self.outputs.retain(|(_, destination)| check(destination).map_err(|it| refusals.push(it)).is_ok());
        refusals.into_iter().next().map_or(Ok(()), Err)
    }

    /// Any thread may call this. Dropping the reporter clears the progress and restores the terminal.
    pub fn observe(&self, event: Event<'_>) {
        if let Some(progress) = &self.progress {
            progress.update(|judging| judging.record(&event));
        }
        if let Event::Finished { result, .. } = event {
            self.terminal
                .problem(self.hide_secret.then(|| secret::conceal(result)).as_ref().unwrap_or(result));
            self.problems_shown.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Prints the problems that no event announced, the call's own diagnostics and the last line, and
    /// writes every report asked for.
    pub fn finish(self, report: &Report) -> Result<(), Fault> {
        drop(self.progress);
        let concealed = self.hide_secret.then(|| secret::conceal_report(report));
        let report = concealed.as_ref().unwrap_or(report);
        for problem in report.problems.iter().skip(self.problems_shown.into_inner()) {
            self.terminal.problem(problem);
        }
        // A class has no lines to annotate, and its failures are no fault of the run.
        if *safe::IN_GITHUB_ACTIONS && report.class.is_none() && self.terminal.verbosity != Verbosity::Short {
            self.terminal.console.write(&github::annotations(report));
            if !self.outputs.iter().any(|(_, destination)| destination.is_step_summary()) {
                github::summarise(report);
            }
        }
        self.terminal.conclude(report);
        // One report that cannot be written does not cost the others.
        let written = self.outputs.iter().map(|(format, to)| to.write(|to| format.write(report, to)));
        written.fold(Ok(()), Result::and).and(self.terminal.console.check_nothing_was_lost())
    }
}

fn add_output(
    outputs: &mut Vec<(ReportFormat, Destination)>,
    format: ReportFormat,
    path: &Path,
) -> Result<(), Fault> {
    let destination = Destination::new(format.flag(), path)?;
    if let Some((other, _)) = outputs.iter().find(|(_, other)| other.clashes_with(&destination)) {
        let place = if destination == Destination::Stdout { Path::new("stdout") } else { path }.display();
        let message = format!("{} and {} would both write to {place}.", other.flag(), format.flag());
        return Err(Fault::problem(message).help("Give each a file of its own."));
    }
    outputs.push((format, destination));
    Ok(())
}
