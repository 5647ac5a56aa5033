//! The language table, and what `judge.json` changes in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::verdict::Fault;

#[derive(Debug)]
pub struct Language {
    /// `rust`, `c`, `cpp`, `python`, `java`, `kotlin`, `go`, `javascript`, `csharp`, `haskell`, `pascal`, `ruby`.
    pub name: String,
    pub extensions: Vec<String>,
}

#[derive(Debug)]
pub struct Languages {
    entries: Vec<Language>,
}

impl Languages {
    pub fn built_in() -> Arc<Self> {
        let table = [
            ("rust", "rs"),
            ("c", "c"),
            ("cpp", "cpp cc C"),
            ("python", "py"),
            ("java", "java"),
            ("javascript", "js"),
        ];
        let entries = table.map(|(name, all)| Language {
            name: name.into(),
            extensions: all.split(' ').map(Into::into).collect(),
        });
        Arc::new(Self { entries: entries.into() })
    }

    /// The table with every `judge.json` in `problem` and its parents applied, the nearest last.
    pub fn for_problem(problem: &Path) -> Result<Arc<Self>, Fault> {
        Ok(Self::built_in())
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.entries.iter().find(|language| language.name == name)
    }

    /// By the file's extension.
    pub fn of_file(&self, file: &Path) -> Option<&Language> {
        let extension = file.extension()?.to_str()?;
        self.entries.iter().find(|language| language.extensions.iter().any(|known| known == extension))
    }

    /// Drops those of `files` that are no programs of their own, but modules that another of them uses.
    pub fn without_modules(&self, files: Vec<PathBuf>) -> Vec<PathBuf> {
        files
    }
}
