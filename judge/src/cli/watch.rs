//! `judge --watch`: a round of judging after every change.

use std::io;
use std::sync::{Mutex, Once};

use super::Context;
use super::flags::JudgeFlags;
use super::report_flags::ReportFlags;
use super::run::with_reports;
use crate::base::diagnostic::{Fault, Status};
use crate::base::sync::lock;
use crate::commands::call::Call;
use crate::commands::plan::Plan;
use crate::commands::run::{self, Failures};
use crate::commands::watch::Watcher;
use crate::model::Event;
use crate::report::{self, Reporter};

/// It ends only on a signal or a fault.
pub fn main(plan: &Plan, flags: &JudgeFlags, context: &Context) -> Result<Status, Fault> {
    drop(Reporter::new(&flags.report, plan.purpose)?);
    context.follow_signals()?;
    let mut watcher = Watcher::new(&plan.request, context.cache()?, context.cancel.clone())?;
    let rounds = Rounds { plan, flags, context, failures: Mutex::default() };
    let mut change = None;
    loop {
        // A round makes its own session and pool. This thread only leaves the caller free to watch meanwhile.
        let next = std::thread::scope(|scope| {
            let round = std::thread::Builder::new().spawn_scoped(scope, || rounds.run(change.as_deref()));
            round.map_err(|error| Fault::system("start a thread", &error))?;
            let next = watcher.next_change();
            context.cancel.set(true);
            next
        });
        change = Some(next?);
        context.cancel.set(false);
    }
}

struct Rounds<'a> {
    plan: &'a Plan,
    flags: &'a JudgeFlags,
    context: &'a Context,
    failures: Mutex<Failures>,
}

impl Rounds<'_> {
    fn run(&self, change: Option<&str>) {
        self.start_screen(change);
        let outcome = with_reports(self.plan, self.flags, self.context, |call, report, observer| {
            let has_shown = self.retry_failures(call)?;
            let replace_first_look = Once::new();
            run::run(call, report, &|event| {
                if let Event::Finished { result, .. } = event {
                    lock(&self.failures).record(result);
                    if has_shown && self.owns_screen() {
                        replace_first_look.call_once(|| self.start_screen(change));
                    }
                }
                observer(event);
            })
        });
        match outcome {
            Err(Fault::Interrupted) => return,
            Err(Fault::Error(error)) => report::print_diagnostic(&error),
            Ok(_) => {}
        }
        report::print_aside("watching for changes; Ctrl-C stops");
    }

    fn owns_screen(&self) -> bool {
        report::can_redraw(io::stdout()) && !self.flags.report.takes_stdout()
    }

    /// The first round, which no change started, leaves the user's command on the screen.
    fn start_screen(&self, change: Option<&str>) {
        let Some(name) = change else { return };
        if self.owns_screen() {
            report::clear_screen();
        }
        report::print_aside(&format!("{name} changed"));
    }

    /// Shows the cases that failed last, ahead of the whole round. Gives whether there were any.
    fn retry_failures(&self, call: &Call<'_>) -> Result<bool, Fault> {
        let failures = lock(&self.failures).clone();
        if failures.is_empty() || self.flags.report.takes_stdout() {
            return Ok(false);
        }
        let ReportFlags { hide_secret, quiet, color, .. } = self.flags.report;
        let flags = ReportFlags { hide_secret, quiet, color, ..ReportFlags::default() };
        let reporter = Reporter::new(&flags, self.plan.purpose)?;
        let starting = || report::print_aside("first, the cases that failed last time");
        let has_shown = failures.retry(call, starting, &|event| reporter.observe(event))?;
        if has_shown {
            report::print_aside("now every case");
        }
        Ok(has_shown)
    }
}
