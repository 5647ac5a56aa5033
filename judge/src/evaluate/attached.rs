//! Runs a program on the judge's own stdin, stdout and stderr, and judges only how it ends.

use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Duration;

use super::{ending, files};
use crate::base::diagnostic::Fault;
use crate::base::files::copy_all;
use crate::base::units::Limits;
use crate::compile::Program;
use crate::exec::{Command, Input, Runner, become_debugger};
use crate::model::{Case, CaseResult, Io};

/// This stands for no wall limit, since a person may take any time to type.
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

pub struct Attached<'a> {
    pub program: &'a Program,
    /// Its input stands in for stdin.
    pub case: Option<&'a Case>,
    pub io: &'a Io,
    pub limits: Limits,
    pub args: &'a [OsString],
}

impl Attached<'_> {
    /// `AC` means that it ran well. The memory is 0 if it ended before that could be read.
    /// If its output is a file, that is copied to `named_output`.
    pub fn run(&self, runner: &mut Runner, named_output: &mut dyn Write) -> Result<CaseResult, Fault> {
        let (command, input) = (self.command(), self.input(runner)?);
        let of_case = self.case.and_then(|case| case.rules.files.as_deref());
        let mut worker = files::lease(runner, self.program, of_case)?;
        let empty = match &input {
            Some(input) => files::put_input(&mut worker, self.io, &mut input.reader())?,
            None => files::put_input(&mut worker, self.io, &mut io::stdin())?,
        };
        let facts = worker.run_attached(&command, empty.or(input).as_ref())?;
        if let Some(mut file) = self.io.output.as_ref().and_then(|name| worker.folder().open(name)) {
            copy_all(&mut file, named_output).map_err(|error| Fault::system("print the output", &error))?;
        }
        runner.release(worker);
        let mut result = ending::result("", &facts, &command, self.limits, self.program);
        if facts.unmeasured {
            result.memory_kib = 0;
        }
        if !facts.succeeded() {
            result.detail_mut().hint = ending::blocked_by_sandbox(&facts, &runner.sandbox, self.program);
        }
        Ok(result)
    }

    /// Hands the terminal to gdb, and so returns only if that fails.
    pub fn debug(&self, runner: &Runner) -> Fault {
        match self.input(runner) {
            Ok(input) => become_debugger(&self.command(), &self.program.sources_folder(), input.as_ref()),
            Err(fault) => fault,
        }
    }

    fn input(&self, runner: &Runner) -> Result<Option<Input>, Fault> {
        self.case.map(|case| files::input(runner, case)).transpose()
    }

    fn command(&self) -> Command {
        let of_case = self.case.iter().flat_map(|case| &case.rules.solution_args).map(OsString::from);
        let limits = Limits { output: self.limits.output.max(Limits::TOOL.output), ..self.limits };
        let mut command = self.program.command(limits, of_case.chain(self.args.iter().cloned()));
        // It cannot be run again to measure a crash that came too soon.
        command.closely = true;
        if self.case.is_none() {
            command.wall = YEAR;
        }
        command
    }
}
