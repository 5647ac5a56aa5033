//! Tells programs from the other files in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::role::{self, Role, is_among};
use crate::base::diagnostic::Diagnostic;
use crate::base::folder::{self, Entry};
use crate::language::{Languages, is_c_header};
use crate::model::{FileKind, Problem};

/// The extensions of languages that people write solutions in, whether or not judge knows them.
const SOURCE_EXTENSIONS: &str = "c cc cp cpp cxx c++ py py2 py3 pyw pyx java kt kts rs go js mjs ts cs hs pas dpr rb \
    sh bash zig swift scala php pl lua ml d nim jl dart cr ex exs erl clj lisp scm rkt fs vb f90 r bas asm ipynb";

pub const IN_NO_LANGUAGE: &str = "is in no language that judge knows";

/// Whether it is source code, in a language that judge knows or in another.
pub fn looks_like_source(file: &Path, languages: &Languages) -> bool {
    let name = folder::name_of(file);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    languages.knows(file)
        || is_among(extension, SOURCE_EXTENSIONS)
        || is_saved_as_text(&name, languages)
        || (extension.is_empty() && folder::is_script(file))
}

/// Notepad saves `a.py` as `a.py.txt`.
fn is_saved_as_text(name: &str, languages: &Languages) -> bool {
    name.strip_suffix(".txt").is_some_and(|rest| languages.knows(Path::new(rest)))
}

/// Whether it is a note, a picture, a manifest, a header or a build's leftover, and so no program or case.
pub fn is_auxiliary(name: &str) -> bool {
    const EXTENSIONS: &str = "md markdown rst pdf tex html png jpg jpeg gif svg toml lock mod sum json yaml yml xml \
        ini cfg log o hi ppu class pyc exe bak orig swp tmp iml csproj sln desc hint interaction";
    const NAMES: &str = "readme license licence copying notes authors makefile cmakelists requirements";
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    is_among(extension, EXTENSIONS)
        || is_c_header(name.as_ref())
        || (is_among(stem, NAMES) && matches!(extension, "" | "txt"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramKind {
    /// A source file, or a folder with one in it.
    Source,
    Executable,
    /// It may well be meant as a program, but it cannot be run.
    Unknown,
    Other,
}

pub fn kind_of(entry: &Entry, languages: &Languages) -> ProgramKind {
    if !entry.is_folder {
        return kind_of_file(&entry.path, languages);
    }
    let mut kind = ProgramKind::Other;
    for entry in folder::walk(&entry.path) {
        match entry.map(|entry| (!entry.file_type().is_dir()).then(|| kind_of_file(entry.path(), languages)))
        {
            // A folder that cannot be read counts as a source, so that its build reports the error.
            Ok(Some(ProgramKind::Source)) | Err(_) => return ProgramKind::Source,
            Ok(Some(ProgramKind::Executable | ProgramKind::Unknown)) => kind = ProgramKind::Unknown,
            Ok(Some(ProgramKind::Other) | None) => {}
        }
    }
    kind
}

pub fn kind_of_file(file: &Path, languages: &Languages) -> ProgramKind {
    let name = folder::name_of(file);
    let is_data = || name.to_ascii_lowercase().ends_with(".txt") || role::of(&name).role != Role::Unmarked;
    if languages.knows(file) {
        ProgramKind::Source
    } else if is_saved_as_text(&name, languages) {
        ProgramKind::Unknown
    } else if is_auxiliary(&name) || is_data() || languages.is_source(file) {
        ProgramKind::Other
    } else if folder::is_executable(file) {
        ProgramKind::Executable
    } else {
        ProgramKind::Unknown
    }
}

/// The programs among `entries`, in their order, and those that only look like one.
pub fn programs(entries: &[Entry], languages: &Languages) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let kinds: Vec<_> = entries.iter().map(|entry| (entry, kind_of(entry, languages))).collect();
    let sources: Vec<_> =
        kinds.iter().filter(|(_, kind)| *kind == ProgramKind::Source).map(|(entry, _)| *entry).collect();
    let own = languages.without_modules(sources.iter().map(|entry| entry.path.clone()).collect());
    let own: HashSet<_> = own.into_iter().collect();
    let is_built_from_source = |entry: &Entry| {
        sources.iter().any(|source| source.stem() == entry.name) && folder::is_binary(&entry.path)
    };
    let (mut programs, mut unknown) = (Vec::new(), Vec::new());
    for (entry, kind) in kinds {
        match kind {
            ProgramKind::Source if own.contains(&entry.path) => programs.push(folder::tidy(&entry.path)),
            ProgramKind::Executable if !is_built_from_source(entry) => {
                programs.push(folder::tidy(&entry.path))
            }
            ProgramKind::Unknown if !is_built_from_source(entry) => unknown.push(folder::tidy(&entry.path)),
            _ => {}
        }
    }
    (programs, unknown)
}

/// Why `path`, of [`ProgramKind::Unknown`], cannot be run, and the way out.
pub fn why_unknown(path: &Path) -> String {
    if cfg!(unix) && (folder::is_script(path) || folder::is_binary(path)) {
        "is not executable. Run `chmod +x` on it".to_owned()
    } else {
        format!("{IN_NO_LANGUAGE}. Rename it, or add its language to judge.json")
    }
}

pub fn pass_over_unknown(problem: &mut Problem, path: PathBuf) {
    let why = format!("not judged: {} {}.", problem.show(&path), why_unknown(&path));
    problem.pass_over(FileKind::Solution, [path], Diagnostic::warning(why));
}

fn has_word(stem: &str, list: &str) -> bool {
    stem.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, list))
}

/// Whether a program with this stem is a generator by convention, as `gen` and `gen_trees` are.
pub fn is_generator(stem: &str) -> bool {
    stem.split(|c: char| !c.is_alphabetic()).next().is_some_and(|word| is_among(word, "gen generator"))
}

/// Whether a file or folder with this stem is one of a problem's own programs, here or on another judge.
pub fn is_own_program(stem: &str) -> bool {
    const NAMES: &str = "checker check chk spj scorer verifier interactor validator val validate";
    is_among(stem, NAMES) || is_generator(stem)
}

/// Whether the name hints at a tool, as `random_gen` does. `spell_checker` may still be a solution.
pub fn has_tool_word(stem: &str) -> bool {
    has_word(stem, "gen generator generate testgen datagen maker checker chk spj interactor validator grader")
}

/// Whether the name may be a generator's, as `make_tests` is. `random_walk` may still be a solution.
pub fn may_make_cases(stem: &str) -> bool {
    has_word(stem, "make mk create random rand tests cases testcases mktest maketest gentest gentests")
}

pub fn may_be_solution(stem: &str) -> bool {
    !is_own_program(stem) && !is_among(stem, "template")
}

/// Whether a source with this stem can give its name to a problem of a flat round.
pub fn may_name_problem(stem: &str) -> bool {
    may_be_solution(stem) && !(is_brute_force(stem) || has_tool_word(stem) || role::is_case_folder(stem))
}

pub fn is_brute_force(stem: &str) -> bool {
    has_word(stem, "brute bruteforce naive")
}

/// Whether it was written for `stress` to compare with.
pub fn is_called_reference(stem: &str) -> bool {
    is_brute_force(stem) || has_word(stem, "reference")
}
