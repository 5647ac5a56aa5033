//! One build: finding it in the cache, or making and storing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cargo::Package;
use super::class_file::main_class;
use super::compiler::{Attempt, Compiler};
use super::output::OutsideFiles;
use super::plan::{BuildPlan, SCRIPTS};
use super::policy::Withheld;
use super::precompile::Precompiled;
use super::program::{EXECUTABLE, OUTPUT, Placeholders, Program, SOURCES, shows_any};
use super::stage::{Staging, inside};
use super::tools::Tools;
use super::{Builder, Flavor, Inputs, Outcome, advice, class_archive, flags, go, header, output, stack};
use crate::base::diagnostic::Fault;
use crate::base::folder::stem_of;
use crate::base::sync::lock;
use crate::cache::{Draft, Key, Stamp, key_of};
use crate::exec::{Access, Runner, Sandbox};
use crate::language::{Language, Syntax, Template, paths_in};

pub struct BuildJob<'a> {
    pub key: Key,
    builder: &'a Builder,
    stage: Staging<'a>,
    language: Language,
    tools: Tools,
    places: Placeholders,
    package: Option<Package>,
    checked: bool,
}

/// This is stored under a job's key. Failures never are: their cause may be a limit, or a file not yet
/// installed.
#[derive(Serialize, Deserialize)]
struct BuildRecord {
    log: String,
    class: String,
    dependencies: OutsideFiles,
}

impl<'a> BuildJob<'a> {
    /// The error names a missing toolchain.
    pub fn new(
        builder: &'a Builder,
        sandbox: &Sandbox,
        stage: Staging<'a>,
        plan: BuildPlan,
        flavor: Flavor,
    ) -> Result<Self, String> {
        let (problem, source) = (stage.problem, stage.source);
        let BuildPlan { mut language, main, sources, package, .. } = plan;
        let checked =
            flags::complete(&mut language, flavor) || package.is_some() && flavor != Flavor::Optimised;
        let granted = &problem.languages.read;
        // The compiler lists the headers that it reads, but not a library or a source that its command names.
        let words = language.build.iter().flat_map(|build| &build.words);
        let words = words.filter(|word| !word.starts_with("-I") && !language.is_macro(word));
        let mut named = Inputs::default();
        paths_in(words).for_each(|path| named.add_outside(&path, problem));
        // Nor does it list those that it sought in vain, and a new header may hide the one that it read.
        let mut searched = Inputs::default();
        if language.syntax == Syntax::C {
            language.named_paths().for_each(|path| searched.add_outside(&path, problem));
        }
        let commands = key_of(&(&language.build, &language.run));
        lock(&builder.missing).get(&commands).cloned().map_or(Ok(()), Err)?;
        let remember = |remedy: &String| drop(lock(&builder.missing).insert(commands, remedy.clone()));
        let mut tools =
            Tools::resolve(&mut language, granted, &builder.cache, &sandbox.hidden).inspect_err(remember)?;
        if checked || language.is_sanitized() {
            tools.env.extend(flags::CHECKED_ENV.iter().map(|&(name, value)| (name.into(), value.into())));
        }
        let base = stage.base();
        let relative = |place: &Path| inside(&base, place).to_owned();
        let places = Placeholders {
            main: relative(&main),
            folder: relative(stage.policy.home()),
            sources: sources.iter().map(|place| relative(place)).collect(),
            ..Placeholders::default()
        };
        let what =
            (*stage.key().as_bytes(), places.main.as_os_str(), places.folder.as_os_str(), &source.entry);
        let how = (&language.build, &language.run, &tools.env, tools.identity());
        let outside = [named.stamps(problem), searched.names(problem)].map(|key| *key.as_bytes());
        // A `build` script may write its own path into what it makes.
        let root = (language.name == SCRIPTS).then(|| builder.cache.root().as_os_str());
        let granted: Vec<_> = granted.iter().map(|path| path.as_os_str()).collect();
        let key =
            key_of(&("build", what, how, outside, root, stage.policy.is_isolated(), sandbox.strict, granted));
        Ok(Self { key, builder, stage, language, tools, places, package, checked })
    }

    pub fn cached(&self) -> Option<(String, Arc<Program>)> {
        let cache = &self.builder.cache;
        let record =
            cache.load::<BuildRecord>(self.key).filter(|record| output::are_current(&record.dependencies))?;
        let key = self.key_with(&record);
        Some(self.ready(key, cache.find(key)?, record, None))
    }

    pub fn run(&self, runner: &mut Runner) -> Result<(String, Outcome), Fault> {
        let cache = &self.builder.cache;
        let started = Stamp::of(cache.draft()?.path());
        let (attempt, mut dependencies) = self.compile(runner)?;
        let root = attempt.draft.path();
        let class = match attempt.succeeded.then(|| self.start_of(root)) {
            Some(Ok(class)) => class,
            Some(Err(lack)) => return Ok(self.failed(&format!("{}{lack}\n", attempt.log))),
            None => return Ok(self.failed(&attempt.log)),
        };
        if cfg!(windows) && self.language.run.words[0] == "{exe}" {
            stack::enlarge(&root.join(OUTPUT).join(EXECUTABLE)).map_err(|error| cache.write_fault(&error))?;
        }
        dependencies.extend(output::dependencies(root, cache.root()));
        for (_, stamp) in &mut dependencies {
            // A file saved during the build may have been read before that, so it must never look current.
            if stamp.zip(started).is_some_and(|(stamp, started)| stamp.is_newer_than(&started)) {
                *stamp = started;
            }
        }
        // A syntax check that passes has nothing to say.
        let log = if self.language.syntax.is_script() { String::new() } else { attempt.log };
        let record = BuildRecord { log, class, dependencies };
        let key = self.key_with(&record);
        if self.stage.source.mutated.is_some() {
            let (log, program) = self.ready(key, root.to_owned(), record, Some(attempt.draft));
            return Ok((log, Outcome::Ready(program)));
        }
        if self.language.name == SCRIPTS {
            output::relocate(root, &cache.path_of(key)).map_err(|error| cache.write_fault(&error))?;
        }
        let folder = cache.commit(key, attempt.draft)?;
        cache.store(self.key, &record);
        let (log, program) = self.ready(key, folder, record, None);
        Ok((log, Outcome::Ready(program)))
    }

    /// Runs the compiler. It also gives the files that were read only through a precompiled header.
    fn compile(&self, runner: &mut Runner) -> Result<(Attempt, OutsideFiles), Fault> {
        let (builder, language) = (self.builder, &self.language);
        let shortcut = header::for_build(language, &self.tools, &self.stage, &self.places.sources)
            .or_else(|| class_archive::for_build(language, &self.tools));
        if let Some(shortcut) = shortcut
            && let Some(Precompiled { folder, dependencies }) = shortcut.obtain(builder, runner)?
        {
            let attempt = self.attempt_with(runner, &shortcut.flags, folder)?;
            if attempt.succeeded || !shortcut.doubts.iter().any(|doubt| attempt.log.contains(doubt)) {
                return Ok((attempt, dependencies));
            }
        }
        let mut attempt = self.attempt(runner, language.build.as_ref(), &self.tools)?;
        if !attempt.succeeded
            && language.syntax == Syntax::C
            && let Some(folder) = header::stand_in(&attempt.log, &builder.cache)?
        {
            attempt = self.attempt_with(runner, &["-I{out}".into()], folder)?;
        }
        Ok((attempt, OutsideFiles::new()))
    }

    /// Compiles with further `flags`, in which `{out}` is a `folder` that the compiler may read.
    fn attempt_with(&self, runner: &mut Runner, flags: &[String], folder: PathBuf) -> Result<Attempt, Fault> {
        let (mut command, mut tools) = (self.language.build.clone(), self.tools.clone());
        if let Some(command) = &mut command {
            command.words.extend(flags.iter().map(|flag| flag.replace("{out}", &folder.to_string_lossy())));
        }
        tools.to_build.push(folder);
        self.attempt(runner, command.as_ref(), &tools)
    }

    fn attempt(
        &self,
        runner: &mut Runner,
        command: Option<&Template>,
        tools: &Tools,
    ) -> Result<Attempt, Fault> {
        let (builder, stage) = (self.builder, &self.stage);
        let limits = stage.problem.build.limits;
        let compiler = Compiler { builder, cache: &builder.cache, tools, places: &self.places, limits };
        match (&self.package, command) {
            (Some(package), Some(cargo)) => package.compile(&compiler, runner, stage, cargo),
            (_, Some(command)) if go::lacks_library(&self.language, tools) => {
                go::compile(&compiler, runner, stage, command)
            }
            (_, command) => {
                let tries_newest = stage.source.tries_newest_standard && !self.language.customised;
                let retries =
                    self.language.retries.iter().chain(tries_newest.then_some(&flags::NEWEST_STANDARD));
                compiler.compile(runner, stage, command, &retries.collect::<Vec<_>>())
            }
        }
    }

    /// Checks that the build made something to start. Gives the class, if that is what starts.
    fn start_of(&self, root: &Path) -> Result<String, &'static str> {
        let run = &self.language.run;
        if run.mentions("{class}") {
            main_class(&root.join(OUTPUT), self.stage.source.entry.as_deref(), &stem_of(&self.places.main))
                .ok_or("No class has a main method.")
        } else if run.words[0] == "{exe}" && !root.join(OUTPUT).join(EXECUTABLE).is_file() {
            Err("The compiler made no executable: the source needs a main function, and the command {exe}.")
        } else if self.language.name == SCRIPTS && !root.join(SOURCES).join(&self.places.main).is_file() {
            Err("The `build` script left no file named `run`.")
        } else {
            Ok(String::new())
        }
    }

    fn key_with(&self, record: &BuildRecord) -> Key {
        key_of(&(self.key.as_bytes(), &record.dependencies))
    }

    fn ready(
        &self,
        key: Key,
        root: PathBuf,
        record: BuildRecord,
        draft: Option<Draft>,
    ) -> (String, Arc<Program>) {
        let read = self.tools.to_run.iter().cloned().chain([root.clone()]).collect();
        let sources = root.join(SOURCES);
        let program = Program {
            key,
            access: Arc::new(Access { read, write: Vec::new() }),
            checked: self.checked,
            is_pypy: self.tools.is_pypy(),
            working_files: self.stage.source.runs_among_its_files.then(|| sources.join(&self.places.folder)),
            own_sources: self.stage.own_sources(&sources),
            language: self.language.clone(),
            env: self.tools.env.clone(),
            places: Placeholders { root, class: record.class, ..self.places.clone() },
            origins: self.stage.origins(),
            withheld: self.stage.withheld.clone(),
            _draft: draft,
        };
        (program.with_real_paths(&record.log), Arc::new(program))
    }

    /// The log, led by what isolation had to do with the failure.
    fn failed(&self, log: &str) -> (String, Outcome) {
        let named = self.stage.withheld.iter().filter(|file| log.contains(&*stem_of(&file.shown)));
        let mut notes: Vec<_> = named.map(Withheld::explain).collect();
        if notes.is_empty() {
            notes.extend(self.unseen_file(log).or_else(|| self.missing_library(log)));
        }
        if self.stage.source.grader.is_some()
            && shows_any(log.as_bytes(), &["multiple definition of", "duplicate symbol"])
        {
            notes.push(
                "The problem's grader has `main`, so a solution has only the functions that it calls.".into(),
            );
        }
        notes.push(self.stage.origins().restore(log));
        (notes.join("\n"), Outcome::CompileError)
    }

    fn missing_library(&self, log: &str) -> Option<String> {
        match self.language.syntax {
            Syntax::C => advice::for_header(log),
            Syntax::Rust if self.package.is_none() => advice::for_crate(log, &self.places.main),
            _ => None,
        }
    }

    /// Advice for a file that the compiler did not find, if that file is there and was kept from it.
    fn unseen_file(&self, log: &str) -> Option<String> {
        let marks = ["No such file or directory", "Permission denied", "file not found"];
        let is_complaint = |line: &&str| shows_any(line.as_bytes(), &marks);
        // What stands before `error` is the file that asked, which the compiler could read.
        let complaints =
            log.lines().filter(is_complaint).map(|line| line.split_once("error: ").map_or(line, |it| it.1));
        let words = complaints.flat_map(|line| line.split([' ', ':', '\'', '"', '`']));
        let names: Vec<&Path> = words.filter(|word| !word.is_empty()).map(Path::new).collect();
        let holds_one =
            |folder: &Path| names.iter().any(|name| name.is_relative() && folder.join(name).is_file());
        for variable in ["CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "CPATH"] {
            let folders = std::env::var_os(variable).unwrap_or_default();
            if let Some(folder) =
                std::env::split_paths(&folders).find(|folder| folder.is_absolute() && holds_one(folder))
            {
                let settings = serde_json::json!({"include": [folder]});
                return Some(format!(
                    "Compilers do not get your {variable}. Name the folder with -I, or put this in judge.json: {settings}"
                ));
            }
        }
        let is_outside = names.iter().any(|name| name.is_absolute())
            || log.contains("Permission denied")
            || self.language.named_paths().any(|folder| holds_one(&folder));
        (is_outside && self.stage.policy.is_isolated()).then(|| {
            "The sandbox lets a compiler read only the system's folders and what the source names by a \
             relative path. To allow more, list it under \"read\" in judge.json, or use --sandbox off."
                .to_owned()
        })
    }
}
