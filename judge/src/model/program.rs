//! Programs before they are built.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Expectation;
use crate::base::folder::name_of;

/// A source file, a folder of sources, or a ready executable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
    /// A name from the language table, for when the extension must not decide.
    pub language: Option<String>,
    /// The file or class to start.
    pub entry: Option<String>,
    /// These words are added to the language's built-in build command.
    pub flags: Vec<String>,
    pub additions: Additions,
    /// A Kattis `include/`. The contents of its `<language>/` and `default/` join the sources.
    pub include: Option<PathBuf>,
    pub grader: Option<SolutionGrader>,
    /// Files that lie beside the sources during the build, such as `testlib.h`.
    pub resources: Vec<PathBuf>,
    /// These replace `{{name}}` in included files, and in the sources of a tool or an example.
    pub constants: BTreeMap<String, String>,
    /// It is one of a package's own submissions.
    pub is_example: bool,
    /// The tree that a submitted solution was found in, and must not leave under `--sandbox strict`.
    pub tree: Option<PathBuf>,
    /// The folder of the student whose work it is. Its build may use no other file but a library's.
    pub hand_in: Option<PathBuf>,
    /// It is one of the problem's own programs, so a folder may bring `build` and `run` scripts.
    pub is_tool: bool,
    /// Its jury ran Python with PyPy, so that is tried first.
    pub prefers_pypy: bool,
    /// Its jury built C++ as C++23, so that is tried if the usual standard fails.
    pub tries_newest_standard: bool,
    /// It expects its own files, and those that were included, in its working folder.
    pub runs_among_its_files: bool,
    /// A mutant has this text in place of that of one of its files. Its build is never cached.
    pub mutated: Option<(PathBuf, String)>,
}

/// The sources that a solution is built with, and that usually hold `main`. CMS calls them a grader or a stub.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SolutionGrader {
    pub folder: PathBuf,
    /// They are in all languages, and each solution gets those in its own.
    pub files: Vec<PathBuf>,
    /// The grader may import the solution by this name, or as `solution`.
    pub module: String,
}

/// What `-D` and `-I` add to the build of a solution.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Additions {
    /// Each is `NAME` or `NAME=VALUE`.
    pub macros: Vec<String>,
    /// These are absolute, so shards compare what the folders hold and not their paths.
    #[serde(skip)]
    pub folders: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// The name is unique in its problem: `dp.rs`, `wrong_answer/greedy.rs`.
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
    /// If its language is not installed, it is skipped with a warning and not an error.
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Exit status 0 accepts. A checker's arguments are input, output and answer.
    #[default]
    Testlib,
    /// Exit status 42 accepts. A checker's arguments are input, answer and a feedback folder.
    Kattis,
    /// It prints a score from 0 to 1. A checker's arguments are input, answer and output.
    Cms,
}

/// A checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub source: Source,
    pub protocol: Protocol,
}

impl Tool {
    /// It goes by the name of its file.
    pub fn new(source: Source, protocol: Protocol) -> Self {
        Self { name: name_of(&source.path), source, protocol }
    }
}
