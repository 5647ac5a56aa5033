//! `judge gen`.

use std::path::PathBuf;

use super::Context;
use super::flags::{BuildFlags, MachineFlags};
use crate::base::diagnostic::{Fault, Status};
use crate::commands::generate;
use crate::discover::{self, Request};
use crate::engine::Session;
use crate::format::Stage;
use crate::model::Problem;
use crate::report::{Live, print_diagnostic, print_generated};

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  judge gen problems/coin-tower   write its cases and missing expected files
  judge gen --check problems      fail if any problem is out of date

A file that you wrote or edited is never overwritten or deleted.")]
pub struct Args {
    /// Problems, or folders of problems [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing; report what is out of date, and exit with 2 if anything is
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn main(args: Args, context: &Context) -> Result<Status, Fault> {
    let problems = discover::load(
        &Request {
            paths: args.paths,
            overrides: args.build.overrides(),
            stage: Stage::Draft,
            ..Request::default()
        },
        context.cache()?,
    );
    let session = Session::new(&context.machine(&args.machine)?, problems.iter().flatten())?;
    let mut status = Status::Success;
    for problem in problems {
        let updated =
            problem.map_err(|broken| broken.fault).and_then(|problem| update(&session, &problem, args.check));
        status = status.max(
            updated
                .or_else(|fault| fault.diagnostic().inspect(print_diagnostic).map(|error| error.status()))?,
        );
    }
    session.close();
    Ok(status)
}

fn update(session: &Session, problem: &Problem, check: bool) -> Result<Status, Fault> {
    problem.warnings().for_each(print_diagnostic);
    let live = Live::new(problem.name.clone());
    let generated = generate::update(session, problem, !check, &|what| {
        live.update(|line| *line = format!("{}  {what}", problem.name))
    })?;
    drop(live);
    print_generated(problem, generated.as_ref(), check);
    let is_out_of_date = check && generated.is_some_and(|generated| !generated.changes.is_empty());
    Ok(if is_out_of_date { Status::ProblemFault } else { Status::Success })
}
