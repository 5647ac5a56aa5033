//! Renders results, for the terminal and as files.

mod band;
mod cases;
mod chart;
mod class;
mod compiler_log;
mod console;
mod csv;
mod destination;
mod diff;
mod doctor;
mod exec;
mod failure;
mod github;
mod harden;
mod html;
pub mod json;
mod junit;
pub mod list;
mod markdown;
mod progress;
mod reporter;
mod safe;
mod scaffold;
mod secret;
mod short;
mod stress;
mod styled;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod wording;

use std::io::{self, Write};

pub use self::cases::{print_added, print_drafted, print_generated};
use self::console::Console;
pub use self::console::can_redraw;
pub use self::destination::{Destination, is_stdout};
pub use self::doctor::print_checkup;
pub use self::exec::{print_build, print_ending};
pub use self::harden::HardenReporter;
pub use self::progress::Live;
pub use self::reporter::{ReportFormat, ReportSettings, Reporter};
pub use self::scaffold::{print_created, print_received};
pub use self::stress::StressReporter;
use self::styled::Styled;
pub use self::terminal::Verbosity;
use crate::base::diagnostic::{Diagnostic, Fault};

/// The width of explanations in a report, where no terminal sets one.
const FILE_WIDTH: usize = 100;

/// Prints `error: …`, `warning: …` or `note: …` on stderr.
pub fn print_diagnostic(diagnostic: &Diagnostic) {
    Console::stderr().diagnostic(diagnostic);
}

/// As [`print_diagnostic`]. An interruption prints nothing.
pub fn print_fault(fault: &Fault) {
    if let Fault::Error(error) = fault {
        print_diagnostic(error);
    }
}

/// Prints a line, or several, on stdout.
pub fn print_status(message: &str) {
    Console::stdout().paragraph(Styled::default(), message);
}

/// Prints data on stdout as it is.
pub fn print_raw(bytes: &[u8]) -> Result<(), Fault> {
    despite_closed_pipe(io::stdout().write_all(bytes)).map_err(|error| Fault::system("print", &error))
}

/// A reader that has had enough is no fault.
fn despite_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Prints on stderr, faintly, what the judge itself is doing.
pub fn print_aside(message: &str) {
    Console::stderr().print(&[Styled::new(styled::Tone::Faint, message)]);
}

/// Clears the terminal that stdout is.
pub fn clear_screen() {
    Console::stdout().write("\x1b[H\x1b[2J");
    let _ = io::stdout().flush();
}
