//! `judge stress`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use super::Context;
use super::flags::TrialFlags;
use super::report_flags::ColourFlag;
use crate::base::diagnostic::{Fault, Status};
use crate::base::units::parse_time;
use crate::commands::stress::{self, Setup, StressPlan};
use crate::engine::Session;
use crate::report::StressReporter;

/// The search stops after this many runs where nobody is there to press Ctrl-C.
const UNATTENDED_RUNS: u64 = 1000;

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  judge stress round/a                 with its input.spec or gen.*, and its brute.*
  judge stress . -s fast.cpp --reference slow.py --gen gen.py
  judge stress . --runs 5000 -- 10 3   the generator gets SEED 10 3
  judge stress a.cpp --spec 'N; A[N]; 1 <= N <= 10^5; 1 <= A <= 10^9'
  judge stress round/a --largest       is it fast enough?
  judge stress round/a -c secret/7     shrink a case that fails

Exit status: 0 nothing was found, 1 a solution failed, 2 the generator, the
reference or the call is at fault, 3 the machine is at fault.")]
pub struct Args {
    /// The problem's folder, or a solution's source file
    #[arg(default_value = ".")]
    problem: PathBuf,
    /// The solution to test (repeatable) [default: all but the reference]
    #[arg(short, long, value_name = "FILE")]
    solution: Vec<PathBuf>,
    /// The solution to trust [default: brute.* or naive.*, else the problem's reference]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Prints an input; its first argument is the seed [default: gen.*]
    #[arg(long = "gen", value_name = "FILE")]
    generator: Option<String>,
    /// Describes the input, in place of input.spec and a generator
    #[arg(long, value_name = "TEXT|FILE", conflicts_with = "generator")]
    spec: Option<String>,
    /// Further rules for the spec, such as 'N <= 8'
    #[arg(long = "where", value_name = "RULES", conflicts_with_all = ["generator", "case"], allow_hyphen_values = true)]
    rules: Option<String>,
    /// Try only the largest inputs in their worst shapes, against the limits; needs no reference
    #[arg(long, conflicts_with_all = ["generator", "reference", "case", "runs"])]
    largest: bool,
    /// Shrink this case, in place of searching
    #[arg(short, long, value_name = "CASE", conflicts_with_all = ["generator", "runs", "no_shrink"])]
    case: Option<String>,
    /// How many seeds to try [default: until Ctrl-C on a terminal, else 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// The first seed; each run takes the next
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Save the failing input as it was generated
    #[arg(long)]
    no_shrink: bool,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "30s")]
    shrink_time: Duration,
    /// More arguments for the generator; `{seed}` among them moves the seed there
    #[arg(last = true, value_name = "ARG")]
    generator_args: Vec<String>,
    #[command(flatten)]
    trial: TrialFlags,
    #[command(flatten, next_help_heading = "Report")]
    color: ColourFlag,
}

pub fn main(args: Args, context: &Context) -> Result<Status, Fault> {
    args.color.apply();
    let plan = StressPlan {
        path: args.problem,
        solutions: args.solution,
        reference: args.reference,
        generator: args.generator,
        generator_args: args.generator_args,
        spec: args.spec,
        rules: args.rules,
        largest: args.largest,
        case: args.case,
        seed: args.seed,
        runs: args.runs.or((!io::stdout().is_terminal()).then_some(UNATTENDED_RUNS)),
        shrink_time: (!args.no_shrink).then_some(args.shrink_time),
        overrides: args.trial.overrides(),
        options: args.trial.options(),
    };
    let setup = Setup::choose(&plan, context.cache()?)?;
    let session = Session::new(&context.machine(&args.trial.machine)?, [&setup.problem])?;
    let reporter = StressReporter::new();
    let status = stress::stress(&plan, &setup, &session, &|event| reporter.observe(event))?;
    drop(reporter);
    session.close();
    Ok(status)
}
