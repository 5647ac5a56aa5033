//! Turns a received problem into a folder, keeping whatever a person has put there.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::place::{self, Place};
use super::sent::{SentProblem, SentTest};
use crate::base::diagnostic::Fault;
use crate::base::{folder, shell};
use crate::cache::Cache;
use crate::commands::scaffold::{self, SolutionTemplate};
use crate::format::layout::is_unused_stem;
use crate::format::native::role::EXPECTED_EXTENSIONS;
use crate::format::record::{Owner, RECEIVED, Record};
use crate::model::Received;

pub struct ProblemStore {
    into: PathBuf,
    language: Option<String>,
    is_flat: bool,
    cache: Arc<Cache>,
    /// The contest that is arriving, and how many of its problems have.
    batch: (String, usize),
}

impl ProblemStore {
    /// Fails now, not when the first problem comes, if the folder or the language will not do.
    pub fn open(
        into: PathBuf,
        language: Option<String>,
        is_flat: bool,
        cache: Arc<Cache>,
    ) -> Result<Self, Fault> {
        SolutionTemplate::find(&into, language.as_deref())?;
        fs::create_dir_all(&into).map_err(|error| Fault::file("make the folder", &into, &error))?;
        Ok(Self { into, language, is_flat, cache, batch: Default::default() })
    }

    pub fn store(&mut self, task: &SentProblem) -> Result<Received, Fault> {
        let place = self.count(task);
        let usual = SolutionTemplate::find(&self.into, self.language.as_deref())?;
        let Place { home, folder, again } = place::choose(&self.into, task, self.is_flat, &usual);
        let template = SolutionTemplate::find(&folder, self.language.as_deref())?;
        let mut record = Record::load(&folder, RECEIVED)?;
        let mut notes = Vec::new();
        if home != self.into && !home.exists() {
            notes.push(format!(
                "its contest gets {}/, apart from what is there",
                folder::tidy(&home).display()
            ));
        }
        let written = write(task, &folder, &mut record, &mut notes);
        record.save()?;
        let samples = written?;

        let problem = crate::commands::load_draft(&folder, &self.cache)?;
        let name = folder::name_of(&folder);
        let new_solution = match (problem.solutions.is_empty(), self.is_flat) {
            (false, _) => None,
            (true, true) => Some(folder::tidy(&template.write(&home, &name)?)),
            (true, false) => {
                Some(template.write(&scaffold::solution_folder(&problem, Some(&self.into)), "solution")?)
            }
        };
        let path = if self.is_flat { folder::tidy(&home.join(name)) } else { problem.path.clone() };
        if task.interactive == Some(true) && problem.task.interactor().is_none() {
            notes.push(format!("interactive; the samples are in {}", problem.show_inner("README.md")));
            notes.push(format!(
                "play it with `judge exec`, or `judge new --with interactor {}`",
                shell::path(&path)
            ));
        }
        Ok(Received { title: task.title(), problem, path, samples, again, place, new_solution, notes })
    }

    fn count(&mut self, task: &SentProblem) -> Option<(usize, usize)> {
        let batch = task.batch.as_ref().filter(|batch| batch.size > 1)?;
        if self.batch.0 != batch.id {
            self.batch = (batch.id.clone(), 0);
        }
        self.batch.1 += 1;
        Some((self.batch.1, batch.size))
    }
}

/// Returns the number of samples that are now cases.
fn write(
    task: &SentProblem,
    folder: &Path,
    record: &mut Record,
    notes: &mut Vec<String>,
) -> Result<usize, Fault> {
    if !record.write(&folder.join("problem.json"), task.settings(notes).to_json().as_bytes())? {
        notes.push("problem.json was edited, so it is kept".to_owned());
    }
    record.write(&folder.join("README.md"), task.readme().as_bytes())?;
    if task.interactive == Some(true) {
        return Ok(0);
    }
    write_samples(&task.tests, &folder.join("cases/sample"), record)?;
    Ok(task.tests.len())
}

/// Replaces the samples received earlier, but not one with a file that a person has changed.
fn write_samples(tests: &[SentTest], folder: &Path, record: &mut Record) -> Result<(), Fault> {
    if tests.is_empty() {
        return Ok(());
    }
    for input in record.files().iter().filter(|file| is_input(file)) {
        let expected = input.with_extension("out");
        let untouched = record.owner(input)? != Owner::Person
            && record.owner(&expected)? != Owner::Person
            && !EXPECTED_EXTENSIONS
                .iter()
                .any(|&other| other != "out" && input.with_extension(other).exists());
        if untouched {
            record.delete(input)?;
            record.delete(&expected)?;
        }
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let kept: Vec<_> = entries
        .filter(|file| is_input(file) && file.is_file())
        .filter_map(|file| fs::read(file).ok())
        .collect();
    let new = tests.iter().filter(|test| !kept.iter().any(|input| input == test.input.as_bytes()));
    let free = (1u32..).map(|number| folder.join(number.to_string())).filter(|stem| is_unused_stem(stem));
    for (test, stem) in new.zip(free) {
        record.write(&stem.with_extension("out"), test.output.as_bytes())?;
        record.write(&stem.with_extension("in"), test.input.as_bytes())?;
    }
    Ok(())
}

fn is_input(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "in")
}
