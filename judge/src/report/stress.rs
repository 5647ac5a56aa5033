//! Shows the steps of `judge stress`.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::console::Console;
use super::styled::{Styled, Tone};
use super::{Live, print_diagnostic, print_status, terminal, wording};
use crate::base::diagnostic::Diagnostic;
use crate::base::shell;
use crate::base::sync::lock;
use crate::base::units::{count, show_size, show_time};
use crate::model::{SavedCase, StressEvent, Verdict};

pub struct StressReporter {
    live: Live,
    /// When the search began, and later when the shrinking did.
    since: Mutex<Instant>,
}

impl StressReporter {
    pub fn new() -> Self {
        Self { live: Live::new("compiling".to_owned()), since: Mutex::new(Instant::now()) }
    }

    pub fn observe(&self, event: StressEvent<'_>) {
        match event {
            StressEvent::Started { problem, solutions, reference, generator, seed, runs } => {
                let against = reference.map(|name| format!(" against {name}")).unwrap_or_default();
                let bound = runs
                    .map_or("until Ctrl-C".to_owned(), |runs| format!("for {}", count(runs as usize, "run")));
                print_status(&format!(
                    "{problem}: {}{against}, with {generator} from seed {seed}, {bound}",
                    solutions.join(", ")
                ));
                self.restart_clock();
            }
            StressEvent::Passed(runs) => self.live.update(|line| *line = self.pace(runs)),
            StressEvent::NoFailure { runs, next_seed } => {
                print_status(&format!("no failure: {}; go on with --seed {next_seed}", self.pace(runs)))
            }
            StressEvent::Found { runs, seed } => {
                print_status(&format!("seed {seed} fails, after {}", self.pace(runs)));
                self.restart_clock();
            }
            StressEvent::Shrinking(input) => {
                self.live.update(|line| *line = format!("shrinking: {}", size(input)))
            }
            StressEvent::Shrunk { original, smaller, ran_out_of_time } => {
                let (before, took) = (size(original), show_time(self.elapsed()));
                print_status(&match smaller {
                    Some(smaller) => format!("shrunk from {before} to {} in {took}", size(smaller)),
                    None => format!("found nothing smaller than its {before} that fails, in {took}"),
                });
                if ran_out_of_time {
                    print_status("--shrink-time gives it longer");
                }
            }
            StressEvent::Explaining => {
                self.live.update(|line| *line = "looking for the cause".to_owned());
                print_status("");
            }
            StressEvent::Failed { program, result } => {
                let console = Console::stdout();
                console.print(&terminal::explain_case(program, result, console.width, false));
            }
            StressEvent::Saved { case, original, rerun } => {
                let kept = |case: &SavedCase| {
                    format!("{} {}", if case.was_there { "already there as" } else { "saved as" }, case.name)
                };
                print_command("  again: ", rerun);
                print_status(&format!("\n{}", kept(case)));
                if let Some(original) = original {
                    print_diagnostic(&Diagnostic::warning(format!(
                        "the shrunk input is unchecked, since the problem has no validator: it may break the statement's \
                         constraints. The original is {}.",
                        kept(original)
                    )));
                }
            }
            StressEvent::Measuring { problem, limits } => {
                self.live.update(|line| *line = "generating the largest inputs".to_owned());
                print_status(&format!(
                    "{problem}: the largest inputs, against {} and {}",
                    show_time(limits.time),
                    show_size(limits.memory)
                ));
                print_status("");
            }
            StressEvent::Measured { shape, bytes, solution, result, limits } => {
                let (time, memory) = result.parts_of(limits);
                let word = match result.verdict {
                    Verdict::Ac if result.near_limit => "close".to_owned(),
                    Verdict::Ac => "ok".to_owned(),
                    verdict => verdict.to_string(),
                };
                let figures = format!(
                    "  {shape:<25} {:>9} {:>8} {:>3.0}% {:>9} {:>3.0}%  ",
                    if bytes < 1024 { format!("{bytes} B") } else { wording::memory(bytes as u64 >> 10) },
                    show_time(Duration::from_secs_f64(result.cpu_ms / 1000.0)),
                    100.0 * time,
                    wording::memory(result.memory_kib),
                    100.0 * memory,
                );
                let row =
                    Styled::new(Tone::Plain, &figures).then(Tone::of(result.verdict), &format!("{word:<6}"));
                Console::stdout().print(&[row.then(Tone::Plain, solution.unwrap_or_default())]);
            }
            StressEvent::WithinLimits { inputs } => {
                print_status(&format!(
                    "\nwithin the limits on {}; the output was not checked",
                    count(inputs, "input")
                ));
            }
            StressEvent::Kept(file) => print_command("  the input is in ", &shell::path(file)),
            StressEvent::Said(diagnostic) => print_diagnostic(&diagnostic),
        }
    }

    fn restart_clock(&self) {
        *lock(&self.since) = Instant::now();
    }

    fn elapsed(&self) -> Duration {
        lock(&self.since).elapsed()
    }

    fn pace(&self, runs: u64) -> String {
        let time = self.elapsed();
        let rate = runs as f64 / time.as_secs_f64();
        let digits = usize::from(rate < 10.0);
        format!("{} in {}, {rate:.digits$} per second", count(runs as usize, "run"), show_time(time))
    }
}

/// The command stays on one line, so that it can be copied.
fn print_command(label: &str, command: &str) {
    Console::stdout().print(&[Styled::new(Tone::Faint, label).then(Tone::Plain, command)]);
}

fn size(input: &[u8]) -> String {
    let tokens = input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count();
    format!("{} ({})", count(tokens, "token"), count(input.len(), "byte"))
}
