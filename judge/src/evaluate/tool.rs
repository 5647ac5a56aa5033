//! Runs a problem's generators, validators and graders.

use std::io::Write;
use std::os::fd::AsFd;

use super::files;
use crate::build::Program;
use crate::check::{Instrument, Ruling, copy_all};
use crate::exec::{Exit, Facts, Input, Runner, Stdout, describe_end};
use crate::problem::{Case, Protocol};
use crate::results::CaseResult;
use crate::units::Limits;
use crate::verdict::{Fault, Verdict};

/// Writes what a program prints to `to`. If it fails, the fault begins with `title` and quotes its stderr.
pub fn capture(
    runner: &mut Runner<'_>,
    title: &str,
    program: &Program,
    limits: Limits,
    args: &[String],
    stdin: &[u8],
    to: &mut dyn Write,
) -> Result<(), Fault> {
    let command = program.command(limits, args);
    let mut worker = runner.lease(&program.access)?;
    let (written, facts) =
        worker.stream(&command, Input::of(stdin)?.as_fd(), |output| copy_all(output, to))?;
    runner.release(worker);
    written.map_err(|error| Fault::machine(&format!("save the output of {title}"), &error))?;
    if facts.succeeded() {
        return Ok(());
    }
    let words = words_of(program, &facts);
    Err(Fault::Problem(format!(
        "{title} {}{}{words}",
        describe_end(&facts, &command),
        if words.is_empty() { "." } else { ": " }
    )))
}

/// Its stderr, shortened, and naming the problem's files rather than their copies.
fn words_of(program: &Program, facts: &Facts) -> String {
    Ruling::new(Verdict::Je, &program.with_real_paths(&String::from_utf8_lossy(&facts.stderr))).message
}

/// A problem's validator, built.
#[derive(Clone, Debug)]
pub struct Validator {
    pub name: String,
    pub instrument: Instrument,
}

impl Validator {
    /// `AC` if the case's input is valid, `WA` with the validator's words if not, `JE` if it hit a limit.
    pub fn validate(&self, runner: &mut Runner<'_>, case: &Case) -> Result<CaseResult, Fault> {
        self.validate_text(runner, case, &files::input(case)?)
    }

    /// As [`Self::validate`], with `input` in place of the case's own.
    pub fn validate_text(
        &self,
        runner: &mut Runner<'_>,
        case: &Case,
        input: &Input,
    ) -> Result<CaseResult, Fault> {
        let Instrument { title, protocol, program, limits } = &self.instrument;
        let command =
            program.command(*limits, case.rules.validator_args.get(&self.name).into_iter().flatten());
        let mut worker = runner.lease(&program.access)?;
        worker.start(&command, input.rewound(), Stdout::Logged)?;
        let facts = worker.finish()?;
        runner.release(worker);
        let valid = Exit::Code(if *protocol == Protocol::Kattis { 42 } else { 0 });
        let words = words_of(program, &facts);
        let (verdict, message) = match facts.limit {
            None if facts.exit == valid => (Verdict::Ac, String::new()),
            // A failed assertion is how most validators reject.
            None if !words.is_empty() => (Verdict::Wa, words),
            None => (Verdict::Wa, format!("it {}", describe_end(&facts, &command))),
            Some(_) => (Verdict::Je, format!("{title} {}", describe_end(&facts, &command))),
        };
        Ok(CaseResult::new(&case.name, verdict, message))
    }
}
