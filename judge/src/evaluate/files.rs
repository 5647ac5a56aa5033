//! A case's files, as programs get them.

use std::io::{self, Read};
use std::path::Path;

use crate::base::diagnostic::Fault;
use crate::base::files::{self, copy_all};
use crate::base::text;
use crate::cache::{Stamp, key_of};
use crate::compile::Program;
use crate::exec::{Input, Runner, Worker, WorkingFolder};
use crate::model::{Case, Io};

pub fn input(runner: &Runner, case: &Case) -> Result<Input, Fault> {
    let key = key_of(&(case.input.as_os_str(), Stamp::of(&case.input), case.rules.verbatim));
    let held = runner.sandbox.inputs.get(key.into(), |held| match case.rules.verbatim {
        true => copy_all(&mut files::open(&case.input)?, held),
        false => text::copy_clean_input(&case.input, held).map(drop),
    });
    held.map_err(|error| unreadable(&case.input, &error))
}

/// The case's expected output, which is empty if it has no such file.
pub fn answer(case: &Case) -> Result<Input, Fault> {
    let Some(path) = &case.expected else { return Input::of(b"") };
    let held = Input::new(|held| copy_all(&mut text::open(path, case.rules.verbatim)?, held));
    held.map_err(|error| unreadable(path, &error))
}

pub fn unreadable(path: &Path, error: &io::Error) -> Fault {
    match error.kind() {
        // It names its own way out.
        io::ErrorKind::InvalidData => Fault::problem(format!("{}: {error}", path.display())),
        _ => Fault::file("read", path, error),
    }
}

/// A worker for `program`, whose working folder holds what the program and the case bring.
pub fn lease(runner: &mut Runner, program: &Program, of_case: Option<&Path>) -> Result<Worker, Fault> {
    let mut worker = runner.lease(&program.access)?;
    for folder in program.working_files.as_deref().into_iter().chain(of_case) {
        copy_folder(folder, worker.folder())?;
    }
    Ok(worker)
}

fn copy_folder(from: &Path, to: &WorkingFolder) -> Result<(), Fault> {
    for entry in walkdir::WalkDir::new(from).follow_links(true) {
        let entry = entry.map_err(|error| Fault::file("read", from, &error.into()))?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(from)) {
            let copied = files::open(entry.path()).and_then(|mut file| put(to, name, &mut file));
            copied.map_err(|error| Fault::file("copy", entry.path(), &error))?;
        }
    }
    Ok(())
}

/// Hands the input over as a file, if the task has it read from one. It then gives the empty stdin to use.
pub fn put_input(worker: &mut Worker, io: &Io, input: &mut dyn Read) -> Result<Option<Input>, Fault> {
    let Some(name) = &io.input else { return Ok(None) };
    put(worker.folder(), name, input)
        .map_err(|error| Fault::system(&format!("put {name} in the working folder"), &error))?;
    Input::of(b"").map(Some)
}

/// Writes a file into a working folder. It replaces one of that name, as a case's file does the program's own.
pub fn put(folder: &WorkingFolder, name: impl AsRef<Path>, content: &mut dyn Read) -> io::Result<()> {
    let _ = folder.remove(name.as_ref());
    copy_all(content, &mut folder.create(name.as_ref())?)
}
