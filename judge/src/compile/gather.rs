//! A program's files and commands, for building it somewhere else.

use std::path::{Path, PathBuf};

use super::plan::{self, READY_EXECUTABLE, SCRIPTS};
use super::stage::{Staging, inside};
use crate::base::diagnostic::Fault;
use crate::cache::Cache;
use crate::language::Language;
use crate::model::{Problem, Source};

/// All paths are from the deepest folder that holds all the files.
pub struct Gathered {
    /// Its commands have the flags of the source and of `judge.json`.
    pub language: Language,
    pub main: PathBuf,
    /// The files that the compiler is given.
    pub sources: Vec<PathBuf>,
    /// The folder of the program itself.
    pub folder: PathBuf,
    pub files: Vec<GatheredFile>,
}

pub struct GatheredFile {
    pub path: PathBuf,
    pub content: Vec<u8>,
    /// The problem added it.
    pub supplied: bool,
}

impl Gathered {
    /// Whether its own files are started, with no compiler or interpreter of a language.
    pub fn starts_itself(&self) -> bool {
        [READY_EXECUTABLE, SCRIPTS].contains(&&*self.language.name)
    }
}

/// Stages `source` as a build would. It compiles nothing.
pub fn gather(source: &Source, problem: &Problem, cache: &Cache) -> Result<Gathered, Fault> {
    let mut stage = Staging::new(None, cache, problem, source);
    let empty = || problem.fault(&source.path, "holds no source that may be built.");
    let plan = plan::plan(&mut stage)?.ok_or_else(|| empty().help("Run `judge verify` to see why."))?;
    let base = stage.base();
    let relative = |place: &Path| inside(&base, place).to_owned();
    let folder = relative(stage.policy.home());
    let files = stage.files.into_iter().map(|(place, file)| GatheredFile {
        path: relative(&place),
        content: file.content,
        supplied: file.supplied,
    });
    Ok(Gathered {
        language: plan.language,
        main: relative(&plan.main),
        sources: plan.sources.iter().map(|place| relative(place)).collect(),
        folder,
        files: files.collect(),
    })
}
