//! Runs a problem's checker or interactor, with the case's files in its own working folder.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::sync::Arc;

use super::protocol::{self, Ruling};
use crate::build::Program;
use crate::exec::{Command, Exit, Facts, Input, Runner, Stdout, Worker, describe_end};
use crate::problem::{Case, Protocol};
use crate::units::Limits;
use crate::verdict::{Fault, Verdict};

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
const NEXT_PASS: &str = "feedback/nextpass.in";

/// A checker or an interactor, built.
#[derive(Clone, Debug)]
pub struct Instrument {
    /// "the checker problems/x/checker.rs".
    pub title: String,
    pub protocol: Protocol,
    pub program: Arc<Program>,
    pub limits: Limits,
}

/// An instrument at work on one case. Its feedback folder lasts through the passes.
pub struct Examiner<'a> {
    instrument: &'a Instrument,
    args: &'a [String],
    pub(super) worker: Worker,
}

/// `io::copy`, with a buffer fit for hundreds of megabytes that costs little for a few bytes.
pub fn copy_all(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<()> {
    if io::copy(&mut from.take(1 << 16), to)? == 1 << 16 {
        io::copy(&mut io::BufReader::with_capacity(1 << 18, from), to)?;
    }
    Ok(())
}

impl<'a> Examiner<'a> {
    pub fn new(
        runner: &mut Runner<'_>,
        instrument: &'a Instrument,
        case: &'a Case,
        answer: &Input,
    ) -> Result<Self, Fault> {
        let worker = runner.lease(&instrument.program.access)?;
        let mut examiner = Self { instrument, args: &case.rules.checker_args, worker };
        examiner.place(ANSWER, answer)?;
        if instrument.protocol == Protocol::Kattis {
            examiner.worker.folder().create_folder("feedback").map_err(unplaced)?;
        }
        Ok(examiner)
    }

    pub fn release(self, runner: &mut Runner<'_>) {
        runner.release(self.worker);
    }

    fn place(&mut self, name: &str, content: &Input) -> Result<(), Fault> {
        let folder = self.worker.folder();
        let _ = folder.remove(name);
        folder.create(name).and_then(|mut file| copy_all(&mut content.reader(), &mut file)).map_err(unplaced)
    }

    /// Puts the input in place, and gives the command for it.
    pub(super) fn prepare(&mut self, input: &Input) -> Result<Command, Fault> {
        self.place(INPUT, input)?;
        let files = match self.instrument.protocol {
            Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
            Protocol::Kattis => [INPUT, ANSWER, "feedback/"],
        };
        let args = files.into_iter().chain(self.args.iter().map(String::as_str));
        Ok(self.instrument.program.command(self.instrument.limits, args))
    }

    pub fn check(&mut self, input: &Input, output: &Input) -> Result<Ruling, Fault> {
        let command = self.prepare(input)?;
        if self.instrument.protocol == Protocol::Testlib {
            self.place(OUTPUT, output)?;
            self.worker.start(&command, Input::of(b"")?.as_fd(), Stdout::Logged)?;
        } else {
            self.worker.start(&command, output.rewound(), Stdout::Logged)?;
        }
        let facts = self.worker.finish()?;
        Ok(self.ruling(&facts, &command))
    }

    pub(super) fn ruling(&mut self, facts: &Facts, command: &Command) -> Ruling {
        let stderr = self.instrument.program.with_real_paths(&String::from_utf8_lossy(&facts.stderr));
        let folder = self.worker.folder();
        let feedback = |name: &str| {
            let mut bytes = Vec::new();
            folder.open(format!("feedback/{name}"))?.take(1 << 16).read_to_end(&mut bytes).ok()?;
            Some(String::from_utf8_lossy(&bytes).into_owned())
        };
        let ruling = match (facts.limit, facts.exit, self.instrument.protocol) {
            // An uncaught exception exits with 1, as "wrong answer" does.
            (None, Exit::Code(1 | 2), _) if self.instrument.program.threw(&facts.stderr) => {
                Err("crashed".to_owned())
            }
            (None, Exit::Code(code), Protocol::Testlib) => protocol::testlib(code, &stderr),
            (None, Exit::Code(code), Protocol::Kattis) => protocol::kattis(code, &stderr, &feedback),
            _ => Err(describe_end(facts, command)),
        };
        let ruling = ruling.and_then(|ruling| match ruling.verdict {
            Verdict::Wa if folder.open(NEXT_PASS).is_some() => {
                Err("rejected the output, yet wrote nextpass.in".to_owned())
            }
            _ => Ok(ruling),
        });
        ruling.unwrap_or_else(|what| {
            let words = feedback("judgeerror.txt").unwrap_or(stderr);
            let words = words.trim();
            let words = &words[words.ceil_char_boundary(words.len().saturating_sub(600))..];
            Ruling::new(
                Verdict::Je,
                &format!(
                    "{} {what}{}{words}",
                    self.instrument.title,
                    if words.is_empty() { "" } else { ":\n" }
                ),
            )
        })
    }

    /// The input of a further pass, if it asked for one.
    pub fn next_pass(&mut self) -> Result<Option<Input>, Fault> {
        self.take(NEXT_PASS)
    }

    /// What a testlib interactor wrote for the checker.
    pub fn written_output(&mut self) -> Result<Input, Fault> {
        self.take(OUTPUT)?.map_or_else(|| Input::of(b""), Ok)
    }

    fn take(&mut self, name: &str) -> Result<Option<Input>, Fault> {
        let folder = self.worker.folder();
        let Some(mut file) = folder.open(name) else { return Ok(None) };
        folder
            .remove(name)
            .and_then(|()| Input::new(|copy| copy_all(&mut file, copy)))
            .map(Some)
            .map_err(unplaced)
    }
}

fn unplaced(error: io::Error) -> Fault {
    Fault::machine("hand files to a checker", &error)
}
