//! Runs a problem's generators, validators and graders.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::checker::{CMS_INPUT, unplaced};
pub use super::files::input;
use super::{BuiltTool, files, protocol};
use crate::base::diagnostic::Fault;
use crate::base::files::copy_all;
use crate::exec::{Exit, Facts, Input, Runner, Worker, describe_end};
use crate::model::{CaseRules, Protocol, Recipe};

/// What a validator makes of an input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Validity {
    Valid,
    /// The text is the validator's own words.
    Invalid(String),
    /// The validator went over a limit, so nothing is known. The text says how.
    Unknown(String),
}

impl BuiltTool {
    /// Gives what the tool prints. If it fails, the fault begins with `title` and quotes its stderr.
    pub fn capture(
        &self,
        runner: &mut Runner,
        title: &str,
        args: &[String],
        stdin: &[u8],
    ) -> Result<Vec<u8>, Fault> {
        let mut printed = Vec::new();
        let worker = self.run(runner, title, args, stdin, &mut printed)?;
        runner.release(worker);
        Ok(printed)
    }

    /// Runs a generator once for recipes that share their arguments, and writes each input to its path.
    pub fn generate(
        &self,
        runner: &mut Runner,
        title: &str,
        inputs: &[(&Recipe, PathBuf)],
    ) -> Result<(), Fault> {
        let Some((Recipe { args, .. }, printed)) = inputs.first() else { return Ok(()) };
        let unsaved = |error| Fault::system("save a generated input", &error);
        let mut worker = self.run(runner, title, args, b"", &mut File::create(printed).map_err(unsaved)?)?;
        let is_silent = fs::metadata(printed).map_err(unsaved)?.len() == 0;
        // The first path holds what was printed, so it is the last to be replaced.
        for (recipe, path) in inputs.iter().rev() {
            match recipe.files.iter().find_map(|name| worker.folder().open(name)) {
                Some(mut file) => File::create(path).and_then(|mut to| copy_all(&mut file, &mut to)),
                None if !recipe.printed || is_silent && inputs.len() > 1 && !recipe.files.is_empty() => {
                    let names = recipe.files.join("` or `");
                    return Err(Fault::problem(format!("{title} wrote no file `{names}`.")));
                }
                None if path == printed => Ok(()),
                None => fs::copy(printed, path).map(drop),
            }
            .map_err(unsaved)?;
        }
        runner.release(worker);
        Ok(())
    }

    /// Whether a validator reads its input without `args` but not with them, as one does that takes
    /// them for a file's name or knows no such option.
    pub fn stops_reading_with(&self, runner: &mut Runner, args: &[String]) -> Result<bool, Fault> {
        let mut reads = |args: &[String]| {
            let mut worker = files::lease(runner, &self.program, None)?;
            let reads = worker.reads_stdin(&self.program.command(self.limits, args))?;
            runner.release(worker);
            Ok::<_, Fault>(reads)
        };
        Ok(!reads(args)? && reads(&[])?)
    }

    pub fn validate(
        &self,
        runner: &mut Runner,
        rules: &CaseRules,
        args: &[String],
        input: &Input,
    ) -> Result<Validity, Fault> {
        let mut worker = files::lease(runner, &self.program, rules.files.as_deref())?;
        let file = (self.protocol == Protocol::Cms).then_some(CMS_INPUT);
        file.map_or(Ok(()), |name| files::put(worker.folder(), name, &mut input.reader()))
            .map_err(unplaced)?;
        let command =
            self.program.command(self.limits, file.into_iter().chain(args.iter().map(String::as_str)));
        let facts = worker.run(&command, input)?;
        runner.release(worker);

        let valid =
            Exit::Code(if self.protocol == Protocol::Kattis { super::protocol::KATTIS_ACCEPTS } else { 0 });
        let words = self.words(&facts);
        Ok(match facts.limit {
            None if facts.exit == valid => Validity::Valid,
            // A failed assertion is how most validators reject.
            None if !words.is_empty() => Validity::Invalid(words),
            None => Validity::Invalid(format!("it {}", describe_end(&facts, &command))),
            Some(_) => Validity::Unknown(format!("{} {}", self.title, describe_end(&facts, &command))),
        })
    }

    /// Gives the worker, whose folder still holds the files that the tool wrote.
    fn run(
        &self,
        runner: &mut Runner,
        title: &str,
        args: &[String],
        stdin: &[u8],
        to: &mut dyn Write,
    ) -> Result<Worker, Fault> {
        let command = self.program.command(self.limits, args);
        let mut worker = files::lease(runner, &self.program, None)?;
        let (written, facts) = worker.stream(&command, &Input::of(stdin)?, |output| copy_all(output, to))?;
        written.map_err(|error| Fault::system(&format!("save the output of {}", self.title), &error))?;
        if facts.succeeded() {
            return Ok(worker);
        }
        let words = self.words(&facts);
        let separator = if words.is_empty() { "." } else { ": " };
        Err(Fault::problem(format!("{title} {}{separator}{words}", describe_end(&facts, &command))))
    }

    /// Its stderr, shortened, and naming the problem's files rather than their copies.
    fn words(&self, facts: &Facts) -> String {
        protocol::shorten(&self.program.with_real_paths(&String::from_utf8_lossy(&facts.stderr)), &[])
    }
}
