//! What `judge exec` says around a program's own output. All of it goes to stderr.

use super::console::Console;
use super::styled::{Styled, Tone};
use super::{failure, wording};
use crate::base::units::show_millis;
use crate::model::{CaseResult, Verdict};

/// Prints why `source` does not compile.
pub fn print_build(source: &str, log: &str) {
    let console = Console::stderr();
    console.print(&[Styled::new(Tone::Strong, &format!("{source}: ")).then(Tone::Bad, Verdict::Ce.words())]);
    console.print(&failure::build_log(log, console.width, usize::MAX));
}

/// Prints the time and the memory, after why the run failed if it did.
pub fn print_ending(source: &str, result: &CaseResult, log: &str) {
    let console = Console::stderr();
    if result.verdict != Verdict::Ac {
        console.print(&[
            Styled::new(Tone::Strong, &format!("{source}: ")).then(Tone::Bad, result.verdict.words())
        ]);
        console.print(&failure::explain(result, console.width, true));
        console.print(&failure::warnings(log, console.width));
    }
    let memory =
        if result.memory_kib == 0 { "not measured".to_owned() } else { wording::memory(result.memory_kib) };
    super::print_aside(&format!("time {}, memory {memory}", show_millis(result.cpu_ms)));
}
