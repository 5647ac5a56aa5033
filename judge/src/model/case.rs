//! Cases: those that a problem has, those that it generates, and where new ones go.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobMatcher;

use super::{Comparison, Source};

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub expected: Option<PathBuf>,
    pub sample: bool,
    pub rules: Arc<CaseRules>,
}

impl Case {
    /// Its input, and its expected file if it has one.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.input].into_iter().chain(&self.expected).map(PathBuf::as_path)
    }
}

/// What may differ from one case to the next. Cases that agree share one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseRules {
    pub comparison: Comparison,
    /// Checkers and the interactor get these after the protocol's own arguments.
    pub checker_args: Vec<String>,
    /// The key is the validator's name.
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub solution_args: Vec<String>,
    /// A folder whose contents are copied to the solution's working folder.
    pub files: Option<PathBuf>,
    /// Programs get the case's files byte for byte, without cleaning encodings and line ends.
    pub verbatim: bool,
}

/// Where `add`, `gen` and `stress` put a case, and the rules that it then has.
#[derive(Clone, Debug)]
pub struct NewCases {
    /// It is `None` for a zip or a package that lists its own cases.
    pub folder: Option<PathBuf>,
    pub expected_extension: &'static str,
    /// The name of a case that `stress` saves is this and a number.
    pub stress_prefix: &'static str,
    /// `judge gen` may write into the problem. A package is left to its own tools.
    pub takes_generated: bool,
    /// The format wants an expected file even where nothing reads it.
    pub needs_expected: bool,
    /// Each folder of cases is a group, and `secret` holds all of them, as in a Kattis package.
    pub folders_are_groups: bool,
    /// The rules for names that start with each prefix, such as `secret/`. The longest prefix counts.
    pub rules: Vec<(String, Arc<CaseRules>)>,
}

impl Default for NewCases {
    fn default() -> Self {
        let rules = vec![(String::new(), Arc::default())];
        Self {
            folder: None,
            expected_extension: "out",
            stress_prefix: "stress/",
            takes_generated: true,
            needs_expected: false,
            folders_are_groups: false,
            rules,
        }
    }
}

/// `harden` writes its cases here.
pub const HARDENED: &str = "secret/hardened/";
/// Where a folder of new cases would be one more group, their names start with this instead.
pub const HARDENED_IN_GROUP: &str = "hardened-";

impl NewCases {
    /// Whether `stress` or `harden` saved the case of this name.
    pub fn is_from_search(&self, name: &str) -> bool {
        name.starts_with(self.stress_prefix)
            || name.starts_with(HARDENED)
            || name.contains(&format!("/{HARDENED_IN_GROUP}"))
    }

    /// The case that an input would be if `stress` saved it.
    pub fn stress_case(&self) -> Case {
        self.case(self.stress_prefix, PathBuf::new())
    }

    /// The case that `input` would be if it were saved under `name`.
    pub fn case(&self, name: &str, input: PathBuf) -> Case {
        let matching = self.rules.iter().filter(|(prefix, _)| name.starts_with(prefix));
        let rules = matching.max_by_key(|(prefix, _)| prefix.len()).map(|(_, rules)| rules.clone());
        Case { name: name.to_owned(), input, expected: None, sample: false, rules: rules.unwrap_or_default() }
    }
}

/// How a problem makes inputs.
#[derive(Clone, Debug, Default)]
pub struct Generation {
    /// The problem's `gen.*`, which `stress` uses.
    pub generator: Option<Source>,
    pub recipes: Vec<Recipe>,
    /// The recipes' inputs, and all missing answers, are made in the cache before judging.
    /// Otherwise `judge gen` writes them into the problem.
    pub on_demand: bool,
    /// The way out if answers cannot be made on demand, in words that can follow "or".
    pub without_answers: &'static str,
}

impl Generation {
    /// The problem's `gen.*`, and then the generator of each run of recipes that share one.
    pub fn generators(&self) -> impl Iterator<Item = &Source> {
        let runs = self.recipes.chunk_by(|a, b| a.generator == b.generator);
        self.generator.iter().chain(runs.filter_map(|recipes| recipes[0].generator.source()))
    }
}

/// How one case's input is made. Recipes with the same generator and arguments share one run.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub case: String,
    pub generator: Generator,
    pub args: Vec<String>,
    /// The input is the first of these files that the generator writes.
    pub files: Vec<String>,
    /// If it writes none of them, the input is what it prints.
    pub printed: bool,
}

impl Recipe {
    /// The input is what the generator prints.
    pub fn printed(case: String, generator: Generator, args: Vec<String>) -> Self {
        Self { case, generator, args, files: Vec::new(), printed: true }
    }

    /// 32-bit FNV-1a, less the top bit so that it fits a signed integer in any language.
    pub fn seed(case: &str) -> u32 {
        case.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
            & 0x7fff_ffff
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Generator {
    Program(Box<Source>),
    /// `input.spec` makes the input, under these further rules.
    Spec {
        rules: String,
        seed: u64,
    },
}

impl Generator {
    pub fn source(&self) -> Option<&Source> {
        if let Self::Program(source) = self { Some(source) } else { None }
    }
}

/// A case that tests the validators and the checker, and is not given to solutions.
#[derive(Clone, Debug)]
pub struct Probe {
    pub case: Case,
    pub kind: ProbeKind,
}

#[derive(Clone, Debug)]
pub enum ProbeKind {
    /// Some validator must reject the input.
    InvalidInput,
    /// This file must be accepted as the output, or must not be.
    Output { output: PathBuf, is_valid: bool },
}

/// Whether the glob matches the name of a case or a submission, or a folder that it is in.
pub fn covers(glob: &GlobMatcher, name: &str) -> bool {
    glob.is_match(name) || name.match_indices('/').any(|(end, _)| glob.is_match(&name[..end]))
}

/// As [`covers`], for a glob that picks cases. The case `secret/hardened/X` also counts as `X` and as
/// `secret/X`, so that `harden` can add a case to a group without changing the settings.
pub fn covers_case(glob: &GlobMatcher, name: &str) -> bool {
    let stands_for = |rest: &str| covers(glob, rest) || covers(glob, &format!("secret/{rest}"));
    covers(glob, name) || name.strip_prefix(HARDENED).is_some_and(stands_for)
}

#[cfg(test)]
mod tests {
    #[test]
    fn seeds_are_the_published_fnv_1a_values_in_31_bits() {
        assert_eq!(super::Recipe::seed("a"), 0xe40c_292c & 0x7fff_ffff);
        assert_eq!(super::Recipe::seed("foobar"), 0xbf9c_f968 & 0x7fff_ffff);
    }
}
