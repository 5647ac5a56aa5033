//! The language table, and what `judge.json` changes in it.

mod bundle_mark;
mod references;
mod settings;
mod syntax;
mod table;
mod template;
pub mod tokens;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use self::bundle_mark::source_in_mark;
pub use self::bundle_mark::{bundle_mark, bundled_from};
pub use self::references::{Usage, python_folders, python_modules};
pub use self::settings::FILE_NAME as SETTINGS_FILE;
pub use self::syntax::{Syntax, public_java_type};
pub use self::template::{Placeholder, Template, fill};
use crate::base::diagnostic::Fault;
use crate::base::folder::{self, Entry, RealPath, extension_of, folder_of};
use crate::base::units::MIB;
use crate::base::{files, sys, text};

/// The scripts with which a tool's folder builds and starts itself.
pub const TOOL_SCRIPTS: [&str; 2] = ["build", "run"];

pub fn is_c_header(file: &Path) -> bool {
    folder::has_extension(file, &["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc", "tpp"])
}

#[derive(Clone, Debug)]
pub struct Language {
    /// `rust`, `c`, `cpp`, `python`, `java`, `kotlin`, `go`, `javascript`, `csharp`, `haskell`, `pascal`,
    /// `ruby`, `pypy`, `python2`, or one from `judge.json`.
    pub name: String,
    pub aliases: Vec<&'static str>,
    pub extensions: Vec<String>,
    pub syntax: Syntax,
    pub build: Option<Template>,
    /// Flags that make `build` a checked build.
    pub checked: Vec<&'static str>,
    /// What `judge.json` adds to the command, always and in a checked build.
    pub flags: Vec<String>,
    pub debug_flags: Vec<String>,
    /// The folders that one build searches for headers or modules.
    pub library: Vec<PathBuf>,
    pub retries: &'static [Retry],
    /// `build` comes from `judge.json`.
    pub customised: bool,
    pub run: Template,
    pub env: BTreeMap<String, String>,
    pub companions: Vec<&'static str>,
    pub read: Vec<PathBuf>,
    pub out_of_memory: &'static [&'static str],
    pub threw: &'static [&'static str],
    pub packages: (&'static str, &'static str),
}

/// A failed build whose log holds one of `clues` is tried again with the word `from` replaced.
#[derive(Debug)]
pub struct Retry {
    pub clues: &'static [&'static str],
    pub from: &'static str,
    pub to: &'static str,
}

#[derive(Clone, Debug)]
pub struct Languages {
    entries: Vec<Language>,
    /// What `judge.json` lets compilers and programs read. Absolute, with no symlinks.
    pub read: Vec<PathBuf>,
    /// The folders of the user's library, in the order of search. Absolute, with no symlinks.
    pub include: Vec<PathBuf>,
}

impl Languages {
    pub fn built_in() -> Arc<Self> {
        static TABLE: LazyLock<Arc<Languages>> = LazyLock::new(|| {
            Arc::new(Languages { entries: table::built_in(), read: Vec::new(), include: Vec::new() })
        });
        TABLE.clone()
    }

    /// The table with every `judge.json` in `problem` and its parents applied, the nearest last.
    pub fn for_problem(problem: &Path) -> Result<Arc<Self>, Fault> {
        let mut languages = Self::built_in();
        for file in Self::settings_files(problem)?.iter().filter(|file| file.symlink_metadata().is_ok()) {
            Arc::make_mut(&mut languages).apply(file)?;
        }
        Ok(languages)
    }

    /// As [`Self::for_problem`], for looking at files only. Loading the problem reports a faulty `judge.json`.
    pub fn for_browsing(folder: &Path) -> Arc<Self> {
        Self::for_problem(folder).unwrap_or_else(|_| Self::built_in())
    }

    /// Each place where a `judge.json` counts for `problem`, whether or not there is one. The nearest is last.
    pub fn settings_files(problem: &Path) -> Result<Vec<PathBuf>, Fault> {
        let problem = if problem.as_os_str().is_empty() { Path::new(".") } else { problem };
        let problem = problem.real_path().map_err(|error| Fault::file("open", problem, &error))?;
        let folders =
            problem.ancestors().filter(|folder| *folder == problem || !is_open_to_strangers(folder));
        let mut files: Vec<_> = folders.map(|folder| folder.join(settings::FILE_NAME)).collect();
        files.reverse();
        Ok(files)
    }

    /// The table with nothing that brings in the user's own files or macros, as on another judge.
    pub fn without_library(&self) -> Self {
        const OPTIONS: [&str; 6] = ["-D", "-I", "-include", "-isystem", "-iquote", "--cfg"];
        let strip = |words: &mut Vec<String>| {
            let mut is_value = false;
            words.retain(|word| {
                let follows_option = std::mem::replace(&mut is_value, OPTIONS.contains(&word.as_str()));
                let is_usual = word.starts_with("-DONLINE_JUDGE");
                is_usual || !(follows_option || OPTIONS.iter().any(|option| word.starts_with(option)))
            });
        };
        let mut entries = self.entries.clone();
        for language in &mut entries {
            strip(&mut language.flags);
            let is_own_command = language.customised && language.syntax == Syntax::C;
            language.build.iter_mut().filter(|_| is_own_command).for_each(|build| strip(&mut build.words));
            language.env.retain(|name, _| name != "CPATH" && !name.ends_with("_INCLUDE_PATH"));
        }
        Self { entries, read: self.read.clone(), include: Vec::new() }
    }

    /// Whether `folder` is named by `include`, or has such a folder in it.
    pub fn holds_library(&self, folder: &Path) -> bool {
        folder.real_path().is_ok_and(|real| self.include.iter().any(|library| library.starts_with(&real)))
    }

    pub fn all(&self) -> &[Language] {
        &self.entries
    }

    /// Finds a language by its name, or by another that it goes by, such as `python3` or `c++`.
    pub fn named(&self, name: &str) -> Option<&Language> {
        let by_alias = || self.entries.iter().find(|language| language.aliases.contains(&name));
        self.entries.iter().find(|language| language.name == name).or_else(by_alias)
    }

    /// Finds a file's language by its extension.
    pub fn of_file(&self, file: &Path) -> Option<&Language> {
        self.entries.iter().find(|language| language.owns(file))
    }

    /// Whether its extension is that of a program.
    pub fn knows(&self, file: &Path) -> bool {
        self.of_file(file).is_some()
    }

    /// As [`Self::knows`], which a folder such as `three.js` would pass too.
    pub fn is_program_file(&self, entry: &Entry) -> bool {
        !entry.is_folder && self.knows(&entry.path)
    }

    /// Whether its extension is that of a program, a header or a Pascal unit.
    pub fn is_source(&self, file: &Path) -> bool {
        self.knows(file) || is_c_header(file) || extension_of(file) == "pp"
    }

    /// Drops those of `paths` that are no programs of their own, but modules that another of them uses. A
    /// folder is a module if all its sources are. A bundle is dropped too if its source is among them.
    pub fn without_modules(&self, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        if paths.len() < 2 {
            return paths;
        }
        let sources: Vec<_> = paths.iter().map(|path| self.sources_at(path)).collect();
        let is_bundle = |path: &PathBuf, (file, _, text): &(PathBuf, &Language, String)| {
            let is_source = |name: &str| paths.iter().any(|other| other != path && other.ends_with(name));
            file == path && source_in_mark(text).is_some_and(is_source)
        };
        let kept = paths.iter().cloned().zip(sources);
        let kept = kept.filter(|(path, own)| !own.iter().any(|source| is_bundle(path, source)));
        let (mut paths, sources): (Vec<_>, Vec<_>) = kept.unzip();
        let modules: HashSet<_> = (paths.iter().zip(&sources))
            .filter(|(_, own)| own.iter().all(|(_, language, text)| !language.syntax.is_program(text)))
            .filter_map(|(path, own)| own.first().map(|_| path.clone()))
            .collect();
        if modules.is_empty() {
            return paths;
        }
        let mut used = HashSet::new();
        for (path, sources) in paths.iter().zip(&sources) {
            let Ok(own) = path.real_path() else { continue };
            for (file, language, text) in sources {
                let references = language.references(file, text).into_iter();
                let found = references.filter_map(|one| folder_of(file).join(one.path).real_path().ok());
                for other in found.filter(|other| other.is_file() && !other.starts_with(&own)) {
                    used.extend(other.ancestors().map(Path::to_owned));
                }
            }
        }
        paths.retain(|path| {
            !(modules.contains(path) && path.real_path().is_ok_and(|real| used.contains(&real)))
        });
        paths
    }

    /// The source file at `path`, or those in the folder there, each with its text.
    fn sources_at(&self, path: &Path) -> Vec<(PathBuf, &Language, String)> {
        let read = |file: PathBuf| {
            let (language, text) = (self.of_file(&file)?, read_text(&file)?);
            Some((file, language, text))
        };
        folder::walk(path).flatten().filter_map(|entry| read(entry.into_path())).collect()
    }
}

impl Language {
    /// A language with no extensions and no build step.
    pub fn blank(name: &str) -> Self {
        table::blank(name)
    }

    /// The files and folders outside the system's that its commands and variables name, as in `-I/home/me/lib`.
    pub fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.build.iter().chain([&self.run]).flat_map(|command| &command.words);
        let words = words.chain(&self.flags).chain(&self.debug_flags).filter(|word| !self.is_macro(word));
        self.library.iter().cloned().chain(paths_in(words.chain(self.env.values())))
    }

    /// Whether the user's flags ask for a sanitizer.
    pub fn is_sanitized(&self) -> bool {
        self.flags.iter().any(|flag| flag.starts_with("-fsanitize"))
    }

    /// Whether a word of its command defines a macro, whose value is no file even if it looks like one.
    pub fn is_macro(&self, word: &str) -> bool {
        self.syntax == Syntax::C && word.starts_with("-D")
    }

    pub fn owns(&self, file: &Path) -> bool {
        file.extension().is_some_and(|extension| self.extensions.iter().any(|own| extension == own.as_str()))
    }
}

/// The existing absolute paths in words of a command, such as `-I/a`, `--path=/a:/b` or `/a/*`.
pub fn paths_in<'a>(words: impl Iterator<Item = &'a String>) -> impl Iterator<Item = PathBuf> {
    let parts = words.flat_map(|word| word.split([sys::PATH_SEPARATOR, '=', ','])).filter_map(|part| {
        // On Windows the path begins with the letter of its drive.
        let start = part.find(':').map_or_else(|| part.find('/'), |colon| colon.checked_sub(1));
        let flag = start.filter(|&start| start == 0 || part.starts_with('-') && !part.contains('{'))?;
        Path::new(part.get(flag..)?.trim_end_matches('*')).real_path().ok()
    });
    // Containers keep checkouts in `/usr/src`.
    let is_system = |path: &Path| {
        ["/usr", "/dev", "/proc"].iter().any(|it| path.starts_with(it)) && !path.starts_with("/usr/src")
    };
    parts.filter(move |path| path.parent().is_some() && !is_system(path))
}

/// Settings choose the commands to run, so they never come from a solutions tree or from `/tmp` itself.
fn is_open_to_strangers(folder: &Path) -> bool {
    folder::SOLUTION_FOLDERS.iter().any(|name| folder.ends_with(name))
        || folder.metadata().is_ok_and(|found| sys::is_shared_folder(&found))
}

/// As much of a regular file as a source could plausibly be.
pub fn read_text(file: &Path) -> Option<String> {
    let bytes = text::decode_source(files::read_start(file, 4 * MIB).ok()?);
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether the source `file` holds one of `phrases`.
pub fn mentions(file: &Path, phrases: &[&str]) -> bool {
    read_text(file).is_some_and(|text| phrases.iter().any(|phrase| text.contains(phrase)))
}
