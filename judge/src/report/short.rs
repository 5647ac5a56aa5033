//! `--format short`: lines of `file:line:column: severity: message`, which editors jump to.

use super::console::Console;
use super::styled::{Styled, Tone, clip};
use super::{compiler_log, wording};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Level, Place};
use crate::model::{ProblemResult, SolutionResult, Verdict};

const LONGEST_MESSAGE: usize = 400;

/// For each solution that did not do as expected, its error comes first, and then what explains that.
pub fn lay_out(problem: &ProblemResult) -> Vec<Styled> {
    let unexpected = wording::unexpected(problem);
    unexpected.flat_map(messages).filter_map(|message| line(&message)).collect()
}

/// A warning or an error that is about no line of a file goes to stderr, as it always does.
pub fn print_diagnostics(console: &Console, diagnostics: &Diagnostics) {
    for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.level != Level::Note) {
        match line(diagnostic) {
            Some(line) => console.print(&[line]),
            None => super::print_diagnostic(diagnostic),
        }
    }
}

fn messages(solution: &SolutionResult) -> Vec<Diagnostic> {
    let (log, outcome, top) =
        (&solution.build.log, wording::outcome(solution), Place::new(&solution.path, 1));
    let error = |why: &str| {
        Diagnostic::error(if why.is_empty() { outcome.clone() } else { format!("{outcome}: {why}") })
    };
    if solution.verdict == Verdict::Ce {
        let mut errors = compiler_log::messages(log);
        errors.retain(|message| message.level == Level::Error);
        // A linker names no line.
        return if errors.is_empty() { vec![error(log).at(top)] } else { errors };
    }
    let Some(case) = wording::main_failure(solution) else { return vec![error(&solution.message).at(top)] };
    let crash = case.crash();
    let place = crash.and_then(wording::crash_place).unwrap_or(top);
    let mut all = vec![error(crash.map_or(&case.message, |crash| &crash.cause)).at(place.clone())];
    let callers = crash.iter().flat_map(|crash| &crash.callers);
    all.extend(callers.map(|it| Diagnostic::note("called from here").at(Place::new(&it.file, it.line))));
    if let Some(detail) = &case.detail {
        all.extend(detail.hint.iter().map(|hint| Diagnostic::note(hint).at(place.clone())));
        if !detail.input_path.is_empty() {
            let title = format!("the {} of {}", wording::input(detail).0, case.name);
            all.push(Diagnostic::note(title).at(Place::new(&detail.input_path, 1)));
        }
    }
    all.extend(compiler_log::telling_warnings(log));
    all
}

fn line(message: &Diagnostic) -> Option<Styled> {
    let Place { file, line, column } = message.place.as_ref()?;
    let text = Diagnostic { place: None, ..message.clone() }.to_string();
    let text = clip(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "), LONGEST_MESSAGE);
    let (column, severity) = (column.unwrap_or(1), wording::label(message.level));
    Some(Styled::new(Tone::Plain, &format!("{file}:{line}:{column}: {severity}: {text}")))
}
