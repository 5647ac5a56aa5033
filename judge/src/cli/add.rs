//! `judge add`.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::Context;
use super::flags::{BuildFlags, MachineFlags};
use crate::base::diagnostic::{Fault, Status, cause};
use crate::base::files::read_up_to;
use crate::base::sys::END_OF_INPUT;
use crate::base::text;
use crate::base::units::{GIB, show_size};
use crate::commands::add::NewCase;
use crate::commands::load_draft;
use crate::commands::new_case::is_blank;
use crate::engine::Session;
use crate::report::{Live, print_added, print_status};

const LARGEST_FILE: u64 = GIB;

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  judge add round/a                    paste the input, then its answer
  echo 5 3 4 | judge add round/a       take the answer from the reference
  judge add . edge --input a.txt --expected b.txt")]
pub struct Args {
    /// The problem's folder
    problem: PathBuf,
    /// `edge` gives sample/edge; `secret/edge` is taken whole [default: the next free number]
    name: Option<String>,
    /// The input; `-` is stdin [default: -]
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The expected output; `-` is stdin [default: the reference's output]
    #[arg(short, long, value_name = "FILE")]
    expected: Option<PathBuf>,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn main(args: &Args, context: &Context) -> Result<Status, Fault> {
    let mut problem = load_draft(&args.problem, context.cache()?)?;
    args.build.overrides().apply(&mut problem);
    let case = NewCase::new(&problem, args.name.as_deref())?;
    let (input, expected) = gather(args, problem.task.has_answers())?;
    let start = || Session::new(&context.machine(&args.machine)?, [&problem]);
    let session = case.runs_programs(expected.is_some()).then(start).transpose()?;
    let live = Live::new("checking the case".to_owned());
    let added = case.add(session.as_ref(), input, expected)?;
    drop(live);
    print_added(&problem, &added);
    session.into_iter().for_each(Session::close);
    Ok(Status::Success)
}

/// Gives the input, and the expected output unless that is left to the reference.
fn gather(args: &Args, has_answers: bool) -> Result<(Vec<u8>, Option<Vec<u8>>), Fault> {
    let stdin = Path::new("-");
    let source = args.input.as_deref().unwrap_or(stdin);
    let is_typed = io::stdin().is_terminal();
    if source == stdin && args.expected.as_deref() == Some(stdin) && !is_typed {
        return Err(Fault::problem("only one of the input and the expected output can come from a pipe.")
            .help("Give a file for the other."));
    }
    let prompt = |what: &str| format!("Paste the {what}, then press {END_OF_INPUT} on an empty line.");
    let input = read(source, &prompt("input"))?;
    if source == stdin && input.is_empty() {
        return Err(
            Fault::problem("no input was given.").help("Paste it, pipe it in, or name a file with --input.")
        );
    }
    let expected = match &args.expected {
        Some(source) => Some(read(source, &prompt("expected output"))?),
        None if source == stdin && is_typed && has_answers => {
            let what = "the expected output, or nothing to take the reference's";
            Some(read(stdin, &format!("Paste {what}; then {END_OF_INPUT}."))?).filter(|text| !is_blank(text))
        }
        None => None,
    };
    Ok((input, expected))
}

/// Reads a file or stdin as clean text. The file may be a pipe, as `<(command)` is, so its size is bounded.
fn read(source: &Path, prompt: &str) -> Result<Vec<u8>, Fault> {
    let is_stdin = source == Path::new("-");
    if is_stdin && io::stdin().is_terminal() {
        print_status(prompt);
    }
    let name = if is_stdin { Path::new("stdin") } else { source };
    let unreadable = |error| Fault::file("read", name, &error);
    let file: Box<dyn Read> =
        if is_stdin { Box::new(io::stdin()) } else { Box::new(fs::File::open(source).map_err(unreadable)?) };
    let bytes = read_up_to(file, LARGEST_FILE + 1).map_err(unreadable)?;
    if bytes.len() as u64 > LARGEST_FILE {
        let message = format!("{} holds more than {}.", name.display(), show_size(LARGEST_FILE));
        return Err(Fault::problem(message).help("Copy so large a case into the problem yourself."));
    }
    text::clean_input(&bytes)
        .map_err(|error| Fault::problem(format!("cannot read {}: {}", name.display(), cause(&error))))
}
