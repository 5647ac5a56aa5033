//! `judge merge`.

use std::path::PathBuf;

use super::report_flags::ReportFlags;
use crate::base::diagnostic::{Fault, Status};
use crate::commands::shard;
use crate::model::{Purpose, Report};
use crate::report::Reporter;

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  judge problems --shard 1/2 --json 1.json   on one machine
  judge problems --shard 2/2 --json 2.json   on another
  judge merge 1.json 2.json --html all.html  the result of the whole run")]
pub struct Args {
    /// The JSON report of every shard
    #[arg(value_name = "REPORT.json", required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn main(args: &Args) -> Result<Status, Fault> {
    let merged = shard::merge_files(&args.reports);
    let mut reporter =
        Reporter::new(&args.report, merged.as_ref().map_or(Purpose::Run, |report| report.command))?;
    let report = reporter.protect_shards(&args.reports).and(merged).or_else(|fault| {
        let mut refusal = Report::new(Purpose::Run);
        refusal.add(fault.diagnostic()?);
        Ok::<_, Fault>(refusal)
    })?;
    reporter.finish(&report)?;
    Ok(report.status)
}
