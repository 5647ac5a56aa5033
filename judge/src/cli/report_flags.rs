//! The flags that choose reports, and how much the terminal shows.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Fault;
use crate::base::folder::with_slashes;
use crate::discover::{self, Loaded, Request};
use crate::format::native::role::{self, Role};
use crate::format::settings_names;
use crate::language::Languages;
use crate::report::{Destination, ReportFormat, ReportSettings, Verbosity, is_stdout};

/// The flags of the group "report".
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Report")]
pub struct ReportFlags {
    /// Write the result as JSON; `-` is stdout, here and below
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write JUnit XML, for Jenkins or GitLab
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write Markdown that fits in a pull request comment
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
    /// Write one HTML file with the matrix, charts and every diff
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Keep the contents of all cases but the samples out of every output
    #[arg(long)]
    pub hide_secret: bool,
    /// List every case with its stderr, and explain every failure in full
    #[arg(short, long, conflicts_with = "quiet")]
    pub verbose: bool,
    /// Print only a line for each failing solution, warnings, errors, and the last line
    #[arg(short, long)]
    pub quiet: bool,
    /// How to print the result
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t, conflicts_with = "verbose")]
    pub format: Layout,
    #[command(flatten)]
    pub color: ColourFlag,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// For people.
    #[default]
    Full,
    /// For editors: only `file:line:column: severity: message` lines.
    Short,
}

impl ReportFlags {
    /// Whether a report goes to stdout, which may then carry nothing else.
    pub fn takes_stdout(&self) -> bool {
        self.reports().any(|(_, path)| is_stdout(&path))
    }

    fn reports(&self) -> impl Iterator<Item = (ReportFormat, PathBuf)> {
        [
            (ReportFormat::Json, &self.json),
            (ReportFormat::Junit, &self.junit),
            (ReportFormat::Markdown, &self.markdown),
            (ReportFormat::Html, &self.html),
        ]
        .into_iter()
        .filter_map(|(format, path)| Some((format, path.clone()?)))
    }
}

impl From<&ReportFlags> for ReportSettings {
    fn from(flags: &ReportFlags) -> Self {
        Self {
            reports: flags.reports().collect(),
            hide_secret: flags.hide_secret,
            verbosity: match (flags.quiet, flags.verbose) {
                _ if flags.format == Layout::Short => Verbosity::Short,
                (true, _) => Verbosity::Quiet,
                (_, true) => Verbosity::Verbose,
                _ => Verbosity::Normal,
            },
            colour: flags.color.choice(),
            read_as,
        }
    }
}

/// `--json`, for a command that has no other report.
#[derive(Clone, Debug, clap::Args)]
pub struct JsonFlag {
    /// Write the result as JSON; `-` is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl JsonFlag {
    /// Fails if the file cannot be written, or would replace or join what `request` names or `problems` hold.
    pub fn destination(&self, request: &Request, problems: &[Loaded]) -> Result<Option<Destination>, Fault> {
        let Some(path) = &self.json else { return Ok(None) };
        let destination = Destination::new("--json", path)?;
        destination.protect(
            &[request.named(), Vec::from_iter(request.choice.tree.as_deref()), discover::inputs(problems)]
                .concat(),
            read_as,
        )?;
        Ok(Some(destination))
    }
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ColourFlag {
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

impl ColourFlag {
    /// Applies it to everything printed from now on. `auto` respects `NO_COLOR`.
    pub fn apply(self) {
        self.choice().write_global();
    }

    fn choice(self) -> anstream::ColorChoice {
        match self.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }
}

/// What the judge would take `file` for, if it were in the problem folder `folder`.
fn read_as(folder: &Path, file: &Path) -> Option<&'static str> {
    let name = file.file_name()?.to_string_lossy();
    let relative = with_slashes(file.strip_prefix(folder).ok()?);
    // Any file under `in/` is an input, but `out/r.json` is only a report while there is no `in/r.json`.
    if role::of(&name).role != Role::Unmarked || role::of(&relative).role == Role::Input {
        return Some("a file of a case");
    }
    if settings_names::is_read(&name) {
        return Some("settings");
    }
    let languages = Languages::for_browsing(folder);
    languages.of_file(file).map(|_| "a source file")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_the_judge_reads_are_reserved() {
        let folder = tempfile::tempdir().unwrap();
        let is_read = |name| read_as(folder.path(), &folder.path().join(name)).is_some();
        for name in
            ["2.out", "cases/2.in", "output3.txt", "in/r.json", "b.py", "a/b.cpp", "judge.json", "task.yaml"]
        {
            assert!(is_read(name), "{name}");
        }
        for name in ["r.json", "out.json", "out/r.json", "report", "report.txt", "tmp.Xa81kQ", "result.md"] {
            assert!(!is_read(name), "{name}");
        }
    }
}
