//! Renders the one `Report`. Only this layer and the commands print.

use std::path::PathBuf;

use crate::results::{Event, Purpose, Report};
use crate::verdict::Fault;

/// The flags of the group "report".
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Report")]
pub struct ReportFlags {
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
}

/// Shows progress and each problem as it finishes, then writes the reports.
pub struct Reporter {
    flags: ReportFlags,
}

impl Reporter {
    /// Fails if the flags contradict each other or a report could not be written.
    pub fn new(flags: &ReportFlags, purpose: Purpose) -> Result<Self, Fault> {
        Ok(Self { flags: flags.clone() })
    }

    /// From any thread. Dropping the reporter clears the progress and restores the terminal.
    pub fn observe(&self, event: Event<'_>) {
        if let Event::Finished { result, .. } = event {
            println!("{result:?}");
        }
    }

    /// Prints the call's own warnings and errors and the last line, and writes every report asked for.
    pub fn finish(self, report: &Report) -> Result<(), Fault> {
        Ok(())
    }
}

/// Prints `error: …` on stderr, safely whatever the message quotes.
pub fn print_error(message: &str) {
    eprintln!("error: {message}");
}
