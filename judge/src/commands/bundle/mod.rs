//! `judge bundle`: a program and its library as the one file to submit.

mod c;
mod c_lines;
mod proof;
mod python;
mod rust;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault};
use crate::base::folder::{self, folder_of};
use crate::base::units::{KIB, MIB, show_size};
use crate::base::{files, text};
use crate::discover::{Overrides, load_program};
use crate::engine::Machine;
use crate::language::{Language, Languages, Syntax, bundle_mark, bundled_from};
use crate::model::Additions;

/// Many judges refuse a longer source.
const USUAL_LIMIT: u64 = 64 * KIB;
/// These two end files that include each other without a guard.
const MOST_BYTES: u64 = 16 * MIB;
const MOST_DEPTH: usize = 200;

pub struct Bundle {
    pub text: Vec<u8>,
    pub warnings: Diagnostics,
}

/// Joins the files of `source`, and builds the result alone. The inner error says why that build failed.
pub fn bundle(
    source: &Path,
    additions: &Additions,
    machine: &Machine,
) -> Result<Result<Bundle, Diagnostic>, Fault> {
    if folder::require(source)?.is_dir() {
        return Err(Fault::problem(format!("{} is a folder.", source.display()))
            .help("Name the source file that the program starts in."));
    }
    let program = load_program(source, &Overrides::default(), &machine.cache)?;
    let languages = program.problem.languages;
    let language = languages.of_file(source).ok_or_else(|| unsupported(source))?;
    let mut warnings = Diagnostics::default();
    let (body, modules) = join(source, language, &languages, additions, &mut warnings)?;
    let text = marked(&body, source, language.syntax);

    let alone = Arc::new(languages.without_library());
    if let Err(why) = proof::check(&program.source, &text, &modules, alone, machine, &mut warnings)? {
        return Ok(Err(why));
    }
    if language.syntax == Syntax::Rust && !additions.macros.is_empty() {
        warnings.warn("-D is left out of the bundle, since a Rust source cannot set a cfg.");
    }
    if text.len() as u64 > USUAL_LIMIT {
        let (size, limit) = (text.len(), show_size(USUAL_LIMIT));
        warnings.add(
            Diagnostic::warning(format!(
                "the bundle has {size} bytes, and many judges take at most {limit}."
            ))
            .help("If yours does, include only the parts of the library that you use."),
        );
    }
    Ok(Ok(Bundle { text, warnings }))
}

/// Gives the joined text, and the files in it that its build would not check.
pub(super) fn join(
    source: &Path,
    language: &Language,
    languages: &Languages,
    additions: &Additions,
    warnings: &mut Diagnostics,
) -> Result<(Vec<u8>, Vec<PathBuf>), Fault> {
    let named = language.named_paths().filter(|path| path.is_dir());
    let library = additions.folders.iter().chain(&languages.include).cloned().chain(named);
    let folders: Vec<_> = [folder_of(source).to_owned()].into_iter().chain(library).collect();
    match language.syntax {
        Syntax::C => Ok((c::join(source, language, &folders, &additions.macros)?, Vec::new())),
        Syntax::Rust => Ok((rust::join(source)?.into(), Vec::new())),
        Syntax::Python if can_join(language) => {
            python::join(source, &folders, warnings).map(|(text, modules)| (text.into(), modules))
        }
        _ => Err(unsupported(source)),
    }
}

pub(super) fn can_join(language: &Language) -> bool {
    matches!(language.syntax, Syntax::C | Syntax::Rust | Syntax::Python) && language.name != "python2"
}

fn unsupported(source: &Path) -> Fault {
    Fault::problem(format!("{} is not C, C++, Python 3 or Rust, so it cannot be bundled.", source.display()))
        .help("Name a source file in one of those.")
}

/// `body` under the comment that tells a bundle from a person's file. A shebang has to stay first.
fn marked(body: &[u8], source: &Path, syntax: Syntax) -> Vec<u8> {
    let has_shebang = body.starts_with(b"#!") && !body.starts_with(b"#![");
    let first_line = body.iter().position(|&byte| byte == b'\n').filter(|_| has_shebang);
    let (shebang, rest) = body.split_at(first_line.map_or(0, |end| end + 1));
    [shebang, bundle_mark(source, syntax).as_bytes(), rest].concat()
}

/// Fails if a bundle of `source` may not be written to `file`.
pub fn check_destination(file: &Path, source: &Path) -> Result<(), Fault> {
    let is_ours = || bundled_from(file).is_some() && !folder::is_same(file, source);
    if file.symlink_metadata().is_ok() && !is_ours() {
        return Err(Fault::problem(format!("{} exists, and is not an earlier bundle.", file.display()))
            .help("Give -o another name, or remove it first."));
    }
    Ok(())
}

impl Bundle {
    pub fn write(&self, file: &Path, source: &Path) -> Result<(), Fault> {
        if file.symlink_metadata().is_err() {
            return files::write_new(file, &self.text);
        }
        check_destination(file, source)?;
        files::replace(file, |to| to.write_all(&self.text))
            .map_err(|error| Fault::file("write", file, &error))
    }
}

/// A source file, with a line end after its last line.
fn read(file: &Path) -> Result<Vec<u8>, Fault> {
    let bytes = files::read_start(file, MOST_BYTES + 1).map_err(|error| Fault::file("read", file, &error))?;
    check_growth(file, bytes.len(), 0)?;
    let mut bytes = text::decode_source(bytes);
    if !bytes.ends_with(b"\n") {
        bytes.push(b'\n');
    }
    Ok(bytes)
}

fn read_utf8(file: &Path) -> Result<String, Fault> {
    files::utf8(file, read(file)?)
}

fn check_growth(file: &Path, bytes: usize, depth: usize) -> Result<(), Fault> {
    let what = match () {
        _ if depth > MOST_DEPTH => "includes itself without end".to_owned(),
        _ if bytes as u64 > MOST_BYTES => format!("takes the bundle past {}", show_size(MOST_BYTES)),
        _ => return Ok(()),
    };
    Err(Fault::problem(format!("{} {what}.", file.display()))
        .help("Include each file once; in a header, `#pragma once` does that."))
}
