//! Running a compiler on a stage.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::Builder;
use super::flags::DYNAMIC_RETRIES;
use super::output::make_plain;
use super::program::{OUTPUT, Placeholders, SOURCES};
use super::stage::Staging;
use super::tools::Tools;
use crate::base::diagnostic::Fault;
use crate::base::sys;
use crate::base::units::{Limits, MIB};
use crate::cache::{Cache, Draft, Key};
use crate::exec::{Access, Runner, describe_end};
use crate::language::{Retry, Template};

#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub builder: &'a Builder,
    pub cache: &'a Cache,
    pub tools: &'a Tools,
    pub places: &'a Placeholders,
    pub limits: Limits,
}

pub struct Attempt {
    pub draft: Draft,
    pub succeeded: bool,
    /// It names sources by their paths in the stage.
    pub log: String,
    pub over_limit: bool,
}

impl Attempt {
    pub fn failure(draft: Draft, log: String) -> Self {
        Self { draft, succeeded: false, log, over_limit: false }
    }
}

impl Compiler<'_> {
    /// Tries `command`, then each variant that its failure calls for. Of several failures, the one with
    /// the fewest errors is the likeliest to be what the author needs to read.
    pub fn compile(
        &self,
        runner: &mut Runner,
        stage: &Staging<'_>,
        command: Option<&Template>,
        retries: &[&Retry],
    ) -> Result<Attempt, Fault> {
        let Some(mut command) = command.cloned() else {
            return Ok(Attempt { succeeded: true, ..Attempt::failure(self.draft(stage)?, String::new()) });
        };
        let mut best = self.run_in(self.draft(stage)?, runner, &command)?;
        let mut log = best.log.clone();
        for retry in DYNAMIC_RETRIES.iter().chain(retries.iter().copied()) {
            if best.succeeded || best.over_limit {
                break;
            }
            if retry.clues.iter().any(|clue| log.contains(clue))
                && let Some(word) = command.words.iter_mut().find(|word| *word == retry.from)
            {
                retry.to.clone_into(word);
                let next = self.run_in(self.draft(stage)?, runner, &command)?;
                log.clone_from(&next.log);
                if next.succeeded || errors_in(&next.log) < errors_in(&best.log) {
                    best = next;
                }
            }
        }
        Ok(best)
    }

    /// The cache's folder for `key`. If there is none, `command` makes it from what `prepare` has put among the
    /// sources. The inner error is an attempt that failed.
    pub fn run_once(
        &self,
        runner: &mut Runner,
        key: Key,
        prepare: impl FnOnce(&Draft) -> io::Result<()>,
        command: &Template,
    ) -> Result<Result<PathBuf, Attempt>, Fault> {
        let turn = self.builder.turn(key);
        let _making = turn.lock();
        if let Some(folder) = self.cache.find(key) {
            return Ok(Ok(folder));
        }
        let attempt = self.run_in(self.draft_with(prepare)?, runner, command)?;
        Ok(if attempt.succeeded { Ok(self.cache.commit(key, attempt.draft)?) } else { Err(attempt) })
    }

    pub fn draft(&self, stage: &Staging<'_>) -> Result<Draft, Fault> {
        self.draft_with(|draft| stage.write(&draft.path().join(SOURCES)))
    }

    /// A draft with its two folders, and with whatever `prepare` puts in them.
    pub fn draft_with(&self, prepare: impl FnOnce(&Draft) -> io::Result<()>) -> Result<Draft, Fault> {
        let draft = self.cache.draft()?;
        let made = [SOURCES, OUTPUT].iter().try_for_each(|part| fs::create_dir(draft.path().join(part)));
        made.and_then(|()| prepare(&draft)).map_err(|error| self.cache.write_fault(&error))?;
        Ok(draft)
    }

    pub fn run_in(&self, draft: Draft, runner: &mut Runner, template: &Template) -> Result<Attempt, Fault> {
        let stage = draft.path().join(SOURCES);
        let places = Placeholders { root: draft.path().to_owned(), ..self.places.clone() };
        let mut command = places.command(template, &self.tools.env, Path::new("."), self.limits);
        // A `build` script that is itself a binary.
        command.argv[0] = stage.join(&command.argv[0]).into();
        command.cwd = places.cwd.or_else(|| Some(stage.clone()));
        command.reports_memory = false;
        let access = Access { read: self.tools.to_build.clone(), write: vec![draft.path().to_owned()] };
        let facts = runner.run_logged(&Arc::new(access), &command)?;

        let mut log = String::from_utf8_lossy(&facts.stderr).replace(&*stage.join("").to_string_lossy(), "");
        if !facts.succeeded() && is_disk_full(self.cache.root(), &log) {
            let error = io::Error::new(io::ErrorKind::StorageFull, "No space left on device");
            return Err(self.cache.write_fault(&error));
        }
        if cfg!(windows) && !facts.succeeded() && trips_on_own_folders(self.cache.root(), &log) {
            return Err(Fault::machine("the compiler cannot use a folder whose name is not ASCII.")
                .help(r"Point JUDGE_CACHE_DIR and TMP at folders such as C:\judge\cache and C:\judge\tmp."));
        }
        make_plain(draft.path()).map_err(|error| self.cache.write_fault(&error))?;
        if facts.limit.is_some() || !facts.succeeded() && log.trim().is_empty() {
            log = format!("The compiler {}.\n{log}", describe_end(&facts, &command));
        }
        Ok(Attempt { draft, succeeded: facts.succeeded(), log, over_limit: facts.limit.is_some() })
    }
}

/// An older rustc that refuses the edition has not read the source, so any other log says more.
fn errors_in(log: &str) -> usize {
    let refusals = [
        "error: the crate requires edition 2024",
        "error: edition 2024 is unstable",
        "error: argument for `--edition` must be",
    ];
    let is_refusal = refusals.iter().any(|refusal| log.starts_with(refusal));
    if is_refusal { usize::MAX } else { log.matches("error").count() }
}

/// The log alone is not believed, since a source can make the compiler say anything.
fn is_disk_full(cache: &Path, log: &str) -> bool {
    let margin = if log.contains("No space left on device") { 256 * MIB } else { MIB / 16 };
    let is_full = |folder: &Path| sys::free_space(folder).is_some_and(|free| free < margin);
    is_full(cache) || is_full(&std::env::temp_dir()) || log.contains("Disk quota exceeded")
}

/// MinGW's assembler and linker fail on such a path, and by default both folders lie under the user's name.
fn trips_on_own_folders(cache: &Path, log: &str) -> bool {
    let complaints = ["cannot open output file", "can't create", ".o: No such file or directory"];
    [cache, &std::env::temp_dir()].iter().any(|folder| !folder.as_os_str().is_ascii())
        && complaints.iter().any(|complaint| log.contains(complaint))
}
