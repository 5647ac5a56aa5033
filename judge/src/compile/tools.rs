//! Everything installed that one language needs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::plan::SCRIPTS;
use super::toolchain::{Toolchain, missing};
use crate::base::folder::{RealPath, folder_of};
use crate::base::sys::{PATH_SEPARATOR, SYSTEM_PATH};
use crate::cache::Cache;
use crate::language::{Language, Template};

#[derive(Clone, Serialize, Deserialize)]
pub struct Tools {
    /// The compiler comes first.
    pub all: Vec<Toolchain>,
    pub to_build: Vec<PathBuf>,
    pub to_run: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
}

impl Tools {
    /// Finds the programs that `language` names, and puts their paths into its commands.
    /// The error names one that is missing.
    pub fn resolve(
        language: &mut Language,
        granted: &[PathBuf],
        cache: &Cache,
        untrusted: &[PathBuf],
    ) -> Result<Self, String> {
        let find =
            |name: &str| Toolchain::find(name, cache, untrusted).ok_or_else(|| missing(name, language))?;
        let tool_of = |command: Option<&Template>| command.and_then(Template::tool).map(find).transpose();
        let (compiler, runtime) = (tool_of(language.build.as_ref())?, tool_of(Some(&language.run))?);
        // A script may mention a program that it never starts, and may start one as it runs.
        let is_scripted = language.name == SCRIPTS;
        let companions = language.companions.iter().map(|name| find(name));
        let companions =
            companions.filter(|found| found.is_ok() || !is_scripted).collect::<Result<Vec<_>, _>>()?;
        let running: Vec<_> =
            runtime.iter().chain(companions.iter().filter(|_| is_scripted)).cloned().collect();

        for (command, tool) in [(language.build.as_mut(), &compiler), (Some(&mut language.run), &runtime)] {
            if let Some((command, tool)) = command.zip(tool.as_ref()) {
                command.words[0] = tool.program.display().to_string();
            }
        }
        let all: Vec<_> = compiler.into_iter().chain(runtime).chain(companions).collect();
        let shared =
            || language.read.iter().filter_map(|path| path.real_path().ok()).chain(granted.iter().cloned());
        let mut env: BTreeMap<_, _> = all.iter().flat_map(|tool| tool.env.clone()).collect();
        if !all.iter().all(Toolchain::is_system) {
            let folders: String = all
                .iter()
                .map(|tool| format!("{}{PATH_SEPARATOR}", folder_of(&tool.program).display()))
                .collect();
            env.insert("PATH".to_owned(), folders + SYSTEM_PATH);
        }
        env.extend(language.env.clone());
        // These are granted one by one, since a grant around a problem leaves out a library inside it.
        let library = &language.library;
        let imported = if language.syntax.is_script() { library.clone() } else { Vec::new() };
        Ok(Self {
            to_build: [outermost(all.iter().flat_map(Toolchain::read).chain(shared())), library.clone()]
                .concat(),
            to_run: [outermost(running.iter().flat_map(Toolchain::read).chain(shared())), imported].concat(),
            env: env.into_iter().collect(),
            all,
        })
    }

    pub fn is_pypy(&self) -> bool {
        self.all.iter().any(|tool| tool.name().starts_with("pypy"))
    }

    pub fn identity(&self) -> Vec<[u8; 32]> {
        self.all.iter().map(Toolchain::identity).collect()
    }
}

fn outermost(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<_> = paths.collect();
    paths.sort();
    paths.dedup_by(|inner, outer| Path::starts_with(inner, outer));
    paths
}
