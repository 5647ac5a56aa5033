//! `judge harden`.

use std::path::PathBuf;
use std::time::Duration;

use super::Context;
use super::flags::MachineFlags;
use super::report_flags::{ColourFlag, JsonFlag};
use crate::base::diagnostic::{Fault, Status};
use crate::base::units::parse_time;
use crate::commands::harden::{HardenPlan, harden};
use crate::discover::{self, Request};
use crate::engine::Session;
use crate::report::HardenReporter;

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  judge harden problems/coin-tower            look for holes for a minute
  judge harden problems --time 5m --write     look longer, and add cases")]
pub struct Args {
    /// A problem, or a folder of problems
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Spend about this long on each problem
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "60s")]
    time: Duration,
    /// Add cases that close the holes, under secret/hardened/
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    json: JsonFlag,
    /// Show every mutant's input, and not only the first few
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    color: ColourFlag,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn main(args: &Args, context: &Context) -> Result<Status, Fault> {
    args.color.apply();
    let request = Request { paths: args.paths.clone(), ..Request::default() };
    let problems = discover::load(&request, context.cache()?);
    let json = args.json.destination(&request, &problems)?;
    let session = Session::new(&context.machine(&args.machine)?, problems.iter().flatten())?;
    let reporter = HardenReporter::new(json, args.verbose);
    let plan = HardenPlan { time: args.time, write: args.write };
    let report = harden(&plan, &problems, &session, &|event| reporter.observe(event))?;
    reporter.finish(&report)?;
    session.close();
    Ok(report.status)
}
