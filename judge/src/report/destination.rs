//! Where a report goes, and the rule that keeps it off a person's files.
//!
//! A report replaces only an earlier report or an empty file, and never a file that the call reads.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::IgnoredAny;

use super::{csv, github, html, json, junit, markdown};
use crate::base::diagnostic::Fault;
use crate::base::folder::{RealPath, identity, normalise};
use crate::base::{files, sys};

/// Every format shows within this many bytes that it is a report.
const HEAD_BYTES: u64 = 4096;
/// The kernel follows no more links than this either.
const MOST_LINKS: usize = 40;
/// A script may start the reader of a FIFO just after the judge.
const WAIT_FOR_READER: Duration = Duration::from_secs(2);

/// Says what the judge would take a file (the second path) for, in a folder that it reads (the first).
pub type ReadAs = fn(&Path, &Path) -> Option<&'static str>;

#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
    Stdout,
    /// A regular file, which is replaced in one step.
    File(ReportFile),
    /// A pipe, a device or GitHub's step summary, which is appended to.
    Stream(PathBuf),
}

#[derive(Debug, PartialEq, Eq)]
pub struct ReportFile {
    flag: &'static str,
    /// The path as it was typed.
    named: PathBuf,
    /// The path with every link followed.
    real: PathBuf,
}

pub fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

impl Destination {
    /// Fails now, rather than after the judging, if the report could not or may not be written there.
    pub fn new(flag: &'static str, path: &Path) -> Result<Self, Fault> {
        if is_stdout(path) {
            return Ok(Self::Stdout);
        }
        let kind = fs::metadata(path).map(|metadata| metadata.file_type()).ok();
        if kind.is_some_and(|kind| kind.is_dir()) || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            let cause = format!("{flag} needs a file to write, but {} is a folder.", path.display());
            return Err(Fault::problem(cause).help("Name a file, or - for stdout."));
        }
        let is_descriptor =
            ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name));
        if is_descriptor || kind.is_some_and(|kind| !kind.is_file()) || is_step_summary(path) {
            return Ok(Self::Stream(path.to_owned()));
        }
        let file = ReportFile { flag, named: path.to_owned(), real: resolve(path) };
        file.check_contents()?;
        let folder = file.real.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&file.real);
        tempfile::tempfile_in(folder)
            .map_err(|error| Fault::file("write", path, &io::Error::from(error.kind())))?;
        Ok(Self::File(file))
    }

    /// Whether two reports written to these would spoil each other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stdout, Self::Stdout) => true,
            (Self::File(one), Self::File(other)) => one.real == other.real,
            _ => false,
        }
    }

    pub fn is_file_named(&self, path: &Path) -> bool {
        matches!(self, Self::File(file) if file.named == path)
    }

    pub fn is_step_summary(&self) -> bool {
        matches!(self, Self::Stream(path) if is_step_summary(path))
    }

    /// Fails if the report would replace a file among `inputs`, or would become a case, a source or
    /// settings in a folder among them.
    pub fn protect(&self, inputs: &[&Path], read_as: ReadAs) -> Result<(), Fault> {
        let Self::File(file) = self else { return Ok(()) };
        let existing = fs::metadata(&file.real).ok().map(|found| (found.len(), found.modified().ok()));
        for &input in inputs {
            let found = fs::metadata(input).ok();
            if found.as_ref().is_some_and(|found| found.is_dir()) {
                let folder = resolve(input);
                if file.real.starts_with(&folder)
                    && let Some(what) = read_as(&folder, &file.real)
                    && !file.head().is_ok_and(|head| is_report(&head))
                {
                    return Err(file.refusal(&format!("the judge would read as {what}")));
                }
            // Resolving a path is slow, and there may be 20,000, so sizes and times are compared first.
            } else if found.map(|found| (found.len(), found.modified().ok())) == existing
                && resolve(input) == file.real
            {
                return Err(file.refusal("this call reads"));
            }
        }
        Ok(())
    }

    /// Fails if the file holds the report of a shard. In `merge --json 1.json 2.json` the flag has
    /// swallowed what was meant as an input.
    pub fn protect_shard(&self) -> Result<(), Fault> {
        #[derive(serde::Deserialize)]
        struct Fields {
            shard: Option<IgnoredAny>,
        }
        let Self::File(file) = self else { return Ok(()) };
        let fields = File::open(&file.real).map(BufReader::new).map(serde_json::from_reader);
        match fields {
            Ok(Ok(Fields { shard: Some(_) })) => Err(file.refusal("is the report of a shard")),
            _ => Ok(()),
        }
    }

    pub fn write_json(&self, report: &impl serde::Serialize) -> Result<(), Fault> {
        self.write(|to| json::write(report, to))
    }

    pub fn write(&self, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Fault> {
        let (path, outcome) = match self {
            Self::Stdout => (Path::new("stdout"), stream(io::stdout().lock(), render)),
            Self::File(file) => {
                // A person may have saved something there while the judging ran.
                file.check_contents()?;
                (file.named.as_path(), files::replace(&file.real, render))
            }
            Self::Stream(path) => (path.as_path(), stream(open_stream(path)?, render)),
        };
        super::despite_closed_pipe(outcome).map_err(|error| Fault::file("write", path, &error))
    }
}

impl ReportFile {
    fn check_contents(&self) -> Result<(), Fault> {
        match self.head() {
            Ok(head) if head.is_empty() || is_report(&head) => Ok(()),
            // Only `--csv` checks that nobody has edited the marks.
            Ok(head) if self.flag == "--csv" && csv::is_report(&head) => Ok(()),
            Ok(_) => Err(self.refusal("exists and is not a report of judge")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(Fault::file("write", &self.named, &error)),
        }
    }

    fn head(&self) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&files::read_start(&self.real, HEAD_BYTES)?).into_owned())
    }

    fn refusal(&self, which: &str) -> Fault {
        let Self { flag, named, .. } = self;
        let help = match *flag {
            "--feedback" => "Move it away, or put the name of a new folder after --feedback.".to_owned(),
            _ => format!("Put the name of a new file after {flag}, or - for stdout."),
        };
        Fault::problem(format!("{flag} will not write to {}, which {which}.", named.display())).help(help)
    }
}

/// Whether a file that starts with `head` is a report, in any of the formats.
fn is_report(head: &str) -> bool {
    // Git and editors on Windows add these to a report that is kept in a repository.
    let head = head.trim_start_matches('\u{feff}').replace('\r', "");
    [json::is_report, junit::is_report, markdown::is_report, html::is_report].iter().any(|test| test(&head))
}

fn is_step_summary(path: &Path) -> bool {
    github::step_summary().is_some_and(|summary| resolve(&summary) == resolve(path))
}

/// Where `path` leads once every link is followed, whether or not anything is there yet.
fn resolve(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    let nearest =
        path.ancestors().find_map(|part| Some((part.real_path().ok()?, path.strip_prefix(part).ok()?)));
    let Some((real, missing)) = nearest else { return path };
    // `missing/../link` has only now come to name something that exists.
    identity(&normalise(&real.join(missing)))
}

fn open_stream(path: &Path) -> Result<File, Fault> {
    let started = Instant::now();
    while started.elapsed() < WAIT_FOR_READER {
        match sys::open_to_append(path).map_err(|error| Fault::file("write", path, &error))? {
            Some(file) => return Ok(file),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    Err(Fault::problem(format!("cannot write {}: it is a FIFO that nothing reads.", path.display()))
        .help("Start its reader first, or name a regular file."))
}

fn stream(to: impl Write, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::new(to);
    render(&mut buffered)?;
    buffered.flush()
}
