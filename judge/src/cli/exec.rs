//! `judge exec`.

use std::ffi::OsString;
use std::io::{IsTerminal, stdin};
use std::path::PathBuf;
use std::time::Duration;

use super::Context;
use super::flags::{BuildFlags, MachineFlags};
use crate::base::diagnostic::{Fault, Status};
use crate::base::sys::END_OF_INPUT;
use crate::base::units::{parse_size, parse_time};
use crate::commands::exec::{Exec, Plan};
use crate::commands::plan::CasePattern;
use crate::compile::{Flavor, Outcome};
use crate::discover::Overrides;
use crate::exec::Isolation;
use crate::model::Verdict;
use crate::report::{print_aside, print_build, print_diagnostic, print_ending, print_raw};

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  judge exec a.cpp                type the input, or play an interactive problem
  echo 2 3 | judge exec a.cpp     pipe it in
  judge exec a.cpp -c 2 --gdb     debug it on a case
  judge exec gen.py -- 7 100      give it arguments")]
pub struct Args {
    /// The program's source file
    source: PathBuf,
    /// Read this case's input, in place of stdin
    #[arg(short, long, value_name = "CASE", allow_hyphen_values = true)]
    case: Option<CasePattern>,
    /// Start it in gdb, unoptimised and with no isolation or limits
    #[arg(long)]
    gdb: bool,
    /// CPU time, such as 1.5s or 500ms [default: the problem's]
    #[arg(short, long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Peak memory, such as 256M or 1G [default: the problem's]
    #[arg(short, long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Build with assertions and sanitizers, and relax the limits
    #[arg(long)]
    debug: bool,
    /// The program's own arguments
    #[arg(last = true)]
    args: Vec<OsString>,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn main(args: Args, context: &Context) -> Result<Status, Fault> {
    let Args { source, case, gdb, time_limit, memory_limit, debug, args, build, machine } = args;
    if gdb && machine.sandbox == Isolation::Strict {
        return Err(Fault::problem("gdb runs a program with no isolation, which --sandbox strict forbids.")
            .help("Leave out one of them."));
    }
    let plan = Plan {
        source,
        case,
        args,
        overrides: Overrides { time_limit, memory_limit, ..build.overrides() },
        flavor: match (gdb, debug) {
            (true, _) => Flavor::Unoptimised,
            (_, true) => Flavor::Checked,
            _ => Flavor::Optimised,
        },
    };
    let (name, is_typed) = (plan.source.display().to_string(), plan.case.is_none() && stdin().is_terminal());
    let exec = Exec::open(&plan, &context.machine(&machine)?)?;
    exec.warnings.iter().for_each(print_diagnostic);
    let build = exec.build(&|| {
        if is_typed {
            print_aside(&format!("compiling {name}"));
        }
    })?;
    let Outcome::Ready(program) = &build.outcome else {
        print_build(&name, &build.result.log);
        return Ok(Status::SolutionFailed);
    };
    if is_typed && !gdb {
        print_aside(&format!("type the input; {END_OF_INPUT} ends it"));
    }
    let mut named_output = Vec::new();
    let mut result = exec.run(program, &mut named_output)?;
    print_raw(&named_output)?;
    let advice = match result.verdict {
        Verdict::Re if program.has_checked_build() => Some("--debug or --gdb shows where it failed."),
        Verdict::Tle => Some("-t gives it more time."),
        Verdict::Mle => Some("-m gives it more memory."),
        _ => None,
    };
    let hint = &mut result.detail_mut().hint;
    *hint = hint.take().or(advice.map(str::to_owned));
    print_ending(&name, &result, &build.result.log);
    exec.session.close();
    Ok(if result.verdict == Verdict::Ac { Status::Success } else { Status::SolutionFailed })
}
