//! What a person reads as each problem finishes.

use super::console::Console;
use super::styled::{Styled, Tone, clip, clip_start, plain};
use super::{FILE_WIDTH, class, failure, short, table, wording};
use crate::base::diagnostic::{Diagnostics, Level};
use crate::base::units::show_millis;
use crate::model::{CaseResult, ProblemResult, Purpose, Report, SolutionResult, Verdict};

const BUILD_LOG_ROWS: usize = 18;
const UNCHECKED_SHOWN: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    /// Lines for an editor to read.
    Short,
    Quiet,
    Normal,
    Verbose,
}

pub struct Terminal {
    pub console: Console,
    pub purpose: Purpose,
    pub verbosity: Verbosity,
}

impl Terminal {
    pub fn problem(&self, problem: &ProblemResult) {
        if self.verbosity == Verbosity::Short {
            self.console.print(&short::lay_out(problem));
            return short::print_diagnostics(&self.console, &problem.diagnostics);
        }
        if self.purpose == Purpose::Grade {
            print_warnings_and_errors(&problem.diagnostics);
            let notes =
                problem.diagnostics.of_level(Level::Note).filter(|_| self.verbosity != Verbosity::Quiet);
            return notes.for_each(|note| super::print_diagnostic(&note.about(&problem.name)));
        }
        self.console.print(&lay_out(problem, self.purpose, self.verbosity, self.console.width));
        let printed = print_warnings_and_errors(&problem.diagnostics);
        if printed > 0 && !problem.solutions.is_empty() && self.verbosity != Verbosity::Quiet {
            Console::stderr().print(&[Styled::default()]);
        }
    }

    pub fn conclude(&self, report: &Report) {
        if self.verbosity == Verbosity::Short {
            return short::print_diagnostics(&self.console, &report.diagnostics);
        }
        if let Some(marks) = &report.class {
            let is_quiet = self.verbosity == Verbosity::Quiet;
            let remarks = class::remarks(marks).filter(|remark| !is_quiet || remark.level != Level::Note);
            remarks.for_each(|remark| super::print_diagnostic(&remark));
            if !is_quiet {
                self.console.print(&class::table(marks, &report.problems, self.console.width));
            }
        }
        print_warnings_and_errors(&report.diagnostics);
        let judged =
            report.class.is_some() || report.problems.iter().any(|problem| !problem.solutions.is_empty());
        if judged && self.verbosity == Verbosity::Verbose {
            self.console.print(&[Styled::new(Tone::Faint, &format!("sandbox: {}", report.sandbox.name()))]);
        }
        if judged && let Some(note) = &report.note {
            self.console.print(&Styled::default().wrap(Tone::Plain, note, 0, self.console.width));
        }
        if judged || report.ok {
            let tone = if report.ok { Tone::Good } else { Tone::Bad };
            self.console.print(&[Styled::new(tone, &wording::summary(report))]);
        }
    }
}

/// Gives the number that it printed.
fn print_warnings_and_errors(diagnostics: &Diagnostics) -> usize {
    let all = [Level::Warning, Level::Error].into_iter().flat_map(|level| diagnostics.of_level(level));
    all.map(super::print_diagnostic).count()
}

/// All that is shown of a problem, but for its warnings and errors.
pub fn lay_out(problem: &ProblemResult, purpose: Purpose, verbosity: Verbosity, width: usize) -> Vec<Styled> {
    let unexpected = wording::unexpected(problem);
    if verbosity == Verbosity::Quiet {
        let line = |solution: &SolutionResult| {
            // With the verdict that was expected, only the message tells what is amiss.
            let is_foreseen = solution.expected.contains(&solution.verdict) && !solution.message.is_empty();
            let outcome = if is_foreseen { solution.message.clone() } else { wording::outcome(solution) };
            Styled::new(Tone::Strong, &format!("{}: {}: ", problem.name, solution.name))
                .then(Tone::of(solution.verdict), &outcome)
        };
        return unexpected.map(line).collect();
    }

    let verbose = verbosity == Verbosity::Verbose;
    let mut blocks = Vec::new();
    if !problem.solutions.is_empty() {
        let limits = format!("  {}", wording::limits(problem));
        blocks.push(vec![Styled::new(Tone::Strong, &problem.name).then(Tone::Faint, &limits)]);
        blocks.push(table::table(problem, purpose, width));
    }
    if verbose {
        blocks.extend(problem.solutions.iter().map(|solution| every_case(solution, width)));
    }
    blocks.extend(unexpected.flat_map(|solution| explain(solution, width, verbose)));
    let note = |note: String| Styled::new(Tone::Advice, "note: ").wrap(Tone::Plain, &note, 2, width);
    blocks.push(remarks(problem).into_iter().flat_map(note).collect());
    blocks.retain(|block| !block.is_empty());
    blocks.into_iter().flat_map(|block| block.into_iter().chain([Styled::default()])).collect()
}

/// The problem's notes, the passes near a limit, and why a solution was skipped.
pub fn remarks(problem: &ProblemResult) -> Vec<String> {
    let mut remarks = Vec::new();
    for solution in &problem.solutions {
        if solution.verdict == Verdict::Skip && !solution.message.is_empty() {
            remarks.push(format!("{} was skipped: {}", solution.name, solution.message));
        }
        let near = || solution.cases.iter().filter(|case| case.near_limit && solution.verdict == Verdict::Ac);
        if let Some(case) = near().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms)) {
            let others = match near().count() - 1 {
                0 => String::new(),
                others => format!(" and {others} more"),
            };
            let why = if case.message.is_empty() { "close to a limit" } else { &case.message };
            remarks.push(format!("{} on {}{others}: {why}", solution.name, case.name));
        }
    }
    remarks.extend(problem.diagnostics.texts(Level::Note));
    remarks
}

/// Explains why a solution did not do as expected. Each case shown gets a block that fits on a screen.
pub fn explain(solution: &SolutionResult, width: usize, verbose: bool) -> Vec<Vec<Styled>> {
    let main_failure = wording::main_failure(solution);
    let mut first = heading(&solution.name, &wording::outcome(solution), main_failure, width);
    if !solution.message.is_empty() && main_failure.is_none_or(|case| case.message != solution.message) {
        first.extend(Styled::indent(2).wrap(Tone::Plain, &solution.message, 2, width));
    }
    if solution.cases.is_empty() || solution.verdict == Verdict::Ce {
        first.extend(failure::build_log(
            &solution.build.log,
            width,
            if verbose { usize::MAX } else { BUILD_LOG_ROWS },
        ));
    }
    first.extend(main_failure.iter().flat_map(|case| failure::explain(case, width, verbose)));
    if main_failure.is_some() && solution.verdict != Verdict::Ce && !verbose {
        first.extend(failure::warnings(&solution.build.log, width));
    }

    // Output that nothing checked is shown for the person to check.
    let mut unchecked = 0;
    // A judge error decides the exit status, so one is shown even if it is not the first failure.
    let mut owes_judge_error = main_failure.is_none_or(|case| case.verdict != Verdict::Je);
    let failures = solution.cases.iter().filter(|case| case.verdict.is_failure());
    let others = failures.filter(|case| main_failure.is_none_or(|main| !std::ptr::eq(main, *case)));
    let (shown, named): (Vec<&CaseResult>, Vec<_>) = others.partition(|case| {
        unchecked += usize::from(case.verdict == Verdict::Unchecked);
        verbose
            || case.verdict == Verdict::Unchecked && unchecked < UNCHECKED_SHOWN
            || case.verdict == Verdict::Je && std::mem::take(&mut owes_judge_error)
    });
    first.extend(more_failed(&named, width));
    if let Some(rerun) = &solution.rerun {
        first.push(Styled::new(Tone::Advice, "  again: ").then(Tone::Plain, rerun));
    }
    [first]
        .into_iter()
        .chain(shown.iter().map(|case| explain_case(&solution.name, case, width, verbose)))
        .collect()
}

/// As [`explain`], for a report that holds plain text.
pub fn explanation(solution: &SolutionResult) -> String {
    plain(&explain(solution, FILE_WIDTH, false).concat())
}

pub fn explain_case(solution: &str, case: &CaseResult, width: usize, verbose: bool) -> Vec<Styled> {
    let mut lines = heading(solution, &wording::case_outcome(case), Some(case), width);
    lines.extend(failure::explain(case, width, verbose));
    lines
}

fn heading(solution: &str, outcome: &str, case: Option<&CaseResult>, width: usize) -> Vec<Styled> {
    let tone = case.map_or(Tone::Bad, |case| Tone::of(case.verdict));
    let line = Styled::new(Tone::Strong, &format!("{}: ", clip_start(solution, width))).then(tone, outcome);
    let path = case.and_then(|case| case.detail.as_ref()).map_or("", |detail| &detail.input_path);
    let place = Styled::new(Tone::Faint, &format!(" ({path})"));
    match path {
        "" => vec![line],
        _ if line.width() + place.width() <= width => vec![line.join(place)],
        _ => vec![line, Styled::indent(1).join(place)],
    }
}

/// `2 more failed: secret/2, secret/7`, with as many names as fit on the line.
fn more_failed(cases: &[&CaseResult], width: usize) -> Option<Styled> {
    cases.first()?;
    let unchecked = cases.iter().all(|case| case.verdict == Verdict::Unchecked);
    let what = if unchecked { "unchecked" } else { "failed" };
    let mut line = Styled::new(Tone::Plain, &format!("  {} more {what}: ", cases.len()));
    for (index, case) in cases.iter().enumerate() {
        let comma = if index + 1 < cases.len() { ", " } else { "" };
        let name = Styled::new(Tone::Plain, &clip(&case.name, width)).then(Tone::Plain, comma);
        if line.width() + name.width() >= width {
            return Some(line.then(Tone::Plain, "…"));
        }
        line = line.join(name);
    }
    Some(line)
}

fn every_case(solution: &SolutionResult, width: usize) -> Vec<Styled> {
    let build = match solution.build.cached {
        true => "build reused".to_owned(),
        false => format!("built in {}", show_millis(solution.build.ms as f64)),
    };
    let about = format!("  {}, {build}", solution.language);
    let mut lines = vec![Styled::new(Tone::Strong, &solution.path).then(Tone::Faint, &about)];
    if solution.verdict != Verdict::Ce {
        lines.extend(failure::build_log(&solution.build.log, width, usize::MAX));
    }
    let name = |case: &CaseResult| Styled::indent(2).then(Tone::Plain, &clip_start(&case.name, width / 2));
    let names = solution.cases.iter().map(|case| name(case).width()).max().unwrap_or(0);
    let codes = solution.cases.iter().map(|case| case.verdict.code().len()).max().unwrap_or(0);
    for case in &solution.cases {
        let mut line =
            name(case).pad_to(names + 2).then(Tone::of(case.verdict), &format!("{:codes$}", case.verdict));
        if case.verdict != Verdict::Skip {
            let figures =
                format!("  {:>7}  {:>9}", show_millis(case.cpu_ms), wording::memory(case.memory_kib));
            line =
                line.then(Tone::Plain, &figures).then(Tone::Faint, if case.cached { "  reused" } else { "" });
        }
        let message = if case.verdict.is_failure() { "" } else { case.message.trim() };
        lines.extend(line.then(Tone::Plain, "  ").wrap(Tone::Faint, message, 4, width));
        lines.extend(failure::logs(case, width).into_iter().map(|line| Styled::indent(2).join(line)));
    }
    lines
}
