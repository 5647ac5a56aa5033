//! `judge run` and `judge verify`.

use std::path::PathBuf;

use super::Context;
use super::flags::JudgeFlags;
use crate::base::diagnostic::{Fault, Status};
use crate::commands::call::Call;
use crate::commands::plan::Plan;
use crate::commands::{run, verify};
use crate::discover;
use crate::engine::Session;
use crate::model::{Observer, Purpose, Report};
use crate::report::Reporter;

#[derive(Clone, Debug, clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub flags: JudgeFlags,
    /// Judge again whenever a solution, a case or a setting changes
    #[arg(long, help_heading = "Run")]
    watch: bool,
}

#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "\
Examples:
  judge verify problems/coin-tower   after an edit, only what it touches runs
  judge verify contest.zip --fresh   every problem of a package, all afresh")]
pub struct VerifyArgs {
    #[command(flatten)]
    flags: JudgeFlags,
    /// Run everything, ignoring the results of earlier calls
    #[arg(long, help_heading = "Run")]
    fresh: bool,
    /// Run every submission on every case, to fill in the matrix
    #[arg(long, help_heading = "Run")]
    full: bool,
}

pub fn run(RunArgs { flags, watch }: &RunArgs, context: &Context) -> Result<Status, Fault> {
    let plan = flags.plan(Purpose::Run);
    // There is nothing to watch at a path that stands for nothing, and one round says so.
    let is_there = |path: &PathBuf| {
        path.exists()
            || context.cache().is_ok_and(|cache| discover::is_located(path, &plan.request.choice, cache))
    };
    if *watch && flags.paths.iter().all(is_there) {
        return super::watch::main(&plan, flags, context);
    }
    with_reports(&plan, flags, context, run::run)
}

pub fn verify(VerifyArgs { flags, fresh, full }: &VerifyArgs, context: &Context) -> Result<Status, Fault> {
    let plan = Plan { fresh: *fresh, full: *full, ..flags.plan(Purpose::Verify) };
    with_reports(&plan, flags, context, verify::verify)
}

/// Opens the call and has `judge` fill in the report, which is written whatever comes of that.
pub fn with_reports(
    plan: &Plan,
    flags: &JudgeFlags,
    context: &Context,
    judge: impl FnOnce(&Call<'_>, &mut Report, Observer<'_>) -> Result<(), Fault>,
) -> Result<Status, Fault> {
    let mut reporter = Reporter::new(&flags.report, plan.purpose)?;
    let mut report = Report::new(plan.purpose);
    let named = plan.request.named();
    let judged =
        reporter.protect(&named).and_then(|()| context.machine(&flags.trial.machine)).and_then(|machine| {
            let call = Call::open(plan, &machine, &mut report)?;
            reporter.protect(&discover::inputs(&call.problems))?;
            judge(&call, &mut report, &|event| reporter.observe(event))?;
            Ok(call.session)
        });
    if let Err(fault) = &judged {
        report.add(fault.clone().diagnostic()?);
    }
    reporter.finish(&report)?;
    judged.into_iter().for_each(Session::close);
    Ok(report.status)
}
