//! `judge exec`: one program, on whatever input the caller has.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use super::call::one_case;
use super::plan::CasePattern;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::compile::{Build, Flavor, Outcome, Program};
use crate::discover::{self, Overrides};
use crate::engine::{Machine, Session, Toolkit, cannot_build, checked_limits};
use crate::evaluate::Attached;
use crate::model::{CaseResult, Problem, Source};

pub struct Plan {
    pub source: PathBuf,
    pub case: Option<CasePattern>,
    pub args: Vec<OsString>,
    pub overrides: Overrides,
    pub flavor: Flavor,
}

/// A program that is about to be built and run.
pub struct Exec<'a> {
    plan: &'a Plan,
    problem: Problem,
    source: Source,
    case: Option<usize>,
    pub session: Session,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Exec<'a> {
    pub fn open(plan: &'a Plan, machine: &Machine) -> Result<Self, Fault> {
        let discover::Lone { problem, source, obstacle } =
            discover::load_program(&plan.source, &plan.overrides, &machine.cache)?;
        let case = match (&plan.case, &obstacle) {
            (Some(_), Some(fault)) => return Err(fault.clone()),
            (case, _) => case.as_ref().map(|pattern| choose_case(&problem, pattern)).transpose()?,
        };
        let session = Session::new(machine, [&problem])?;
        let unread = obstacle
            .map(Fault::diagnostic)
            .transpose()?
            .map(|why| Diagnostic::warning(format!("the problem's settings are not used: {why}")));
        let warnings = session.warnings().chain(unread).collect();
        Ok(Self { plan, problem, source, case, session, warnings })
    }

    pub fn build(&self, compiling: &dyn Fn()) -> Result<Build, Fault> {
        let Session { builder, pool, .. } = &self.session;
        let build =
            builder.build(&mut pool.slot(), &self.problem, &self.source, self.plan.flavor, compiling)?;
        match build.outcome {
            Outcome::NoToolchain(remedy) => Err(cannot_build(&self.plan.source.to_string_lossy(), &remedy)),
            _ => Ok(build),
        }
    }

    /// Runs the program, or under [`Flavor::Unoptimised`] replaces the judge with gdb.
    pub fn run(&self, program: &Program, named_output: &mut dyn Write) -> Result<CaseResult, Fault> {
        if program.is_outputs() {
            return Err(Fault::problem(format!(
                "{} holds outputs, and no program to run.",
                self.plan.source.display()
            ))
            .help("Judge it with `judge PROBLEM -s FOLDER`."));
        }
        let toolkit = Toolkit::new(&self.session, &self.problem);
        toolkit.complete(self.case.as_slice(), &|_| {})?;
        let io = &self.problem.task.batch().map(|task| task.io.clone()).unwrap_or_default();
        let (case, limits) = (self.case.map(|case| &toolkit.cases()[case]), self.problem.limits);
        let limits = if self.plan.flavor == Flavor::Checked { checked_limits(limits) } else { limits };
        let attached = Attached { program, case, io, limits, args: &self.plan.args };
        let (mut slot, source) = (self.session.pool.slot(), self.plan.source.display());
        match self.plan.flavor {
            Flavor::Unoptimised if !program.checked => {
                Err(Fault::problem(format!("gdb cannot debug {source}: --gdb is for C, C++ and Rust."))
                    .help("Leave it out, and the program prints its own trace."))
            }
            Flavor::Unoptimised => Err(attached.debug(&slot)),
            _ => attached.run(&mut slot, named_output),
        }
    }
}

fn choose_case(problem: &Problem, pattern: &CasePattern) -> Result<usize, Fault> {
    if problem.task.interactor().is_some() {
        let cause = format!("{} is interactive, so a case's input is for its interactor.", problem.name);
        return Err(
            Fault::problem(cause).help("Leave out -c to play by hand, or see a transcript with `judge -v`.")
        );
    }
    if problem.cases.is_empty() {
        return Err(Fault::problem(format!("there are no cases in {}.", problem.path.display()))
            .help("Leave out -c, and type or pipe the input."));
    }
    one_case(problem, pattern)
}
