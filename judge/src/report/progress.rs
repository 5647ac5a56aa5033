//! The live line on a terminal. An event only updates a count; a timer draws.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, io};

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use super::console::{Console, can_redraw};
use super::safe;
use super::styled::clip;
use crate::base::sync::lock;
use crate::model::Event;

const REDRAW: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 20;

/// The line now on the screen, which any printing has to lift first. It is global because a process
/// has one terminal, and nothing but the drawing depends on it.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub(super) fn suspend<T>(print: impl FnOnce() -> T) -> T {
    match &*lock(&SHOWN) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// One line on stderr that shows a changing state until it is dropped. In a pipe it prints nothing.
pub struct Live<State = String> {
    shown: Option<(ProgressBar, Arc<Mutex<State>>)>,
}

impl<State: fmt::Display + Send + 'static> Live<State> {
    pub fn new(state: State) -> Self {
        if !can_redraw(io::stderr()) {
            return Self { shown: None };
        }
        let state = Arc::new(Mutex::new(state));
        let drawn = Arc::clone(&state);
        let draw = move |_: &ProgressState, line: &mut dyn fmt::Write| {
            let text = lock(&drawn).to_string();
            let _ = line.write_str(&safe::disarm(&clip(&text, Console::stderr().width - 4)));
        };
        let style = ProgressStyle::with_template("{spinner} {state}").expect("the template is well formed");
        let bar = ProgressBar::new_spinner().with_style(style.with_key("state", draw));
        bar.enable_steady_tick(REDRAW);
        if let Some(earlier) = lock(&SHOWN).replace(bar.clone()) {
            earlier.finish_and_clear();
        }
        Self { shown: Some((bar, state)) }
    }

    /// This is cheap, and does nothing in a pipe.
    pub fn update(&self, change: impl FnOnce(&mut State)) {
        if let Some((_, state)) = &self.shown {
            change(&mut lock(state));
        }
    }
}

impl<State> Drop for Live<State> {
    fn drop(&mut self) {
        if let Some((bar, _)) = self.shown.take()
            && !bar.is_finished()
        {
            lock(&SHOWN).take();
            bar.disable_steady_tick();
            bar.finish_and_clear();
        }
    }
}

/// The problems under way. The first is shown, since its results come next.
#[derive(Default)]
pub(super) struct Judging {
    problems: BTreeMap<usize, Tally>,
}

#[derive(Default)]
struct Tally {
    name: String,
    activity: String,
    total: usize,
    done: usize,
    failed: usize,
}

impl Judging {
    pub fn record(&mut self, event: &Event<'_>) {
        match *event {
            Event::Started { problem, name, runs } => {
                let tally = self.problems.entry(problem).or_default();
                (tally.name, tally.total) = (name.to_owned(), runs);
            }
            Event::Working { problem, what } => {
                what.clone_into(&mut self.problems.entry(problem).or_default().activity)
            }
            Event::Judged { problem, verdict } => {
                let tally = self.problems.entry(problem).or_default();
                tally.activity.clear();
                tally.done += 1;
                tally.failed += usize::from(verdict.is_rejection());
            }
            Event::Finished { problem, .. } => drop(self.problems.remove(&problem)),
        }
    }
}

impl fmt::Display for Judging {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(tally) = self.problems.values().next() else { return Ok(()) };
        let done = tally.done.min(tally.total);
        let filled = done * BAR_WIDTH / tally.total.max(1);
        write!(f, "{}  [{:BAR_WIDTH$}] {done}/{}", clip(&tally.name, 24), "=".repeat(filled), tally.total)?;
        if tally.failed > 0 {
            write!(f, ", {} failed", tally.failed)?;
        }
        write!(f, "  {}", tally.activity)
    }
}
