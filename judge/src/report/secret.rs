//! `--hide-secret`: results without anything that could quote a case other than a sample.

use crate::base::diagnostic::Diagnostics;
use crate::model::{CaseResult, Crash, Detail, ProblemResult, Report};

const HIDDEN: &str = "(hidden by --hide-secret)";

/// A crash's cause is the program's own text, and may quote the case. So only these words, and the
/// judge's own names, are taken from it.
const RUNTIME_KINDS: &str = "signed integer overflow, \
    ZeroDivisionError, IndexError, KeyError, ValueError, TypeError, UnboundLocalError, NameError, AttributeError, \
    EOFError, AssertionError, OverflowError, OutOfMemoryError, MemoryError, ModuleNotFoundError, ImportError, \
    FileNotFoundError, StopIteration, RuntimeError, ReferenceError, RangeError, SyntaxError, NoMethodError, \
    ArgumentError, ArrayIndexOutOfBoundsException, StringIndexOutOfBoundsException, IndexOutOfBoundsException, \
    IndexOutOfRangeException, NullPointerException, NullReferenceException, NumberFormatException, \
    FormatException, InputMismatchException, NoSuchElementException, ArithmeticException, DivideByZeroException, \
    ClassCastException, NegativeArraySizeException, ConcurrentModificationException, EmptyStackException, \
    IllegalArgumentException, IllegalStateException, FileNotFoundException, RuntimeException, std::bad_alloc, \
    std::length_error, std::invalid_argument, std::runtime_error, null pointer, nil pointer dereference, \
    integer divide by zero, with overflow, called `Option::unwrap()`, called `Result::unwrap()`, assertion";

pub fn conceal_report(report: &Report) -> Report {
    let mut problems: Vec<_> = report.problems.iter().map(conceal).collect();
    if report.class.is_some() {
        problems
            .iter_mut()
            .zip(&report.problems)
            .for_each(|(concealed, whole)| restore_crashes(concealed, whole));
    }
    Report {
        class: report.class.clone(),
        diagnostics: conceal_diagnostics(&report.diagnostics),
        note: report.note.clone(),
        shard: report.shard.clone(),
        problems,
        ..*report
    }
}

pub fn conceal(problem: &ProblemResult) -> ProblemResult {
    let mut problem = problem.clone();
    let cases = problem.solutions.iter_mut().flat_map(|solution| &mut solution.cases);
    cases.filter(|case| !case.sample).for_each(conceal_case);
    problem.diagnostics = conceal_diagnostics(&problem.diagnostics);
    problem
}

/// A student learns the kind and the line of a crash. That is of only one secret case for each solution, since
/// a program can choose the line that it crashes on, and so spell out a few bits.
fn restore_crashes(concealed: &mut ProblemResult, whole: &ProblemResult) {
    for (concealed, whole) in concealed.solutions.iter_mut().zip(&whole.solutions) {
        let secret = concealed.cases.iter_mut().zip(&whole.cases).filter(|(_, case)| !case.sample);
        let mut crashes = secret.filter_map(|(to, case)| Some((to, case.crash()?)));
        if let Some((case, Crash { cause, file, line, code, .. })) = crashes.next() {
            let (file, code) = (file.clone(), code.clone());
            let crash =
                Crash { cause: kind_of(cause).to_owned(), file, line: *line, code, ..Crash::default() };
            case.detail_mut().crash = Some(crash);
        }
    }
}

/// The kind that the cause names first.
fn kind_of(cause: &str) -> &'static str {
    let kinds = Crash::NAMES.into_iter().chain(RUNTIME_KINDS.split(", "));
    let found = kinds.filter_map(|kind| Some((cause.find(kind)?, kind)));
    match found.min().map(|(_, kind)| kind) {
        Some("with overflow") => "arithmetic overflow",
        kind => kind.unwrap_or("an uncaught exception, or another crash"),
    }
}

fn conceal_diagnostics(diagnostics: &Diagnostics) -> Diagnostics {
    let mut diagnostics = diagnostics.clone();
    for diagnostic in diagnostics.iter_mut() {
        if diagnostic.secret.take().is_some_and(|secret| !secret.is_empty()) {
            diagnostic.message.push_str(HIDDEN);
        }
    }
    diagnostics
}

/// This names what stays rather than what goes, so that a new field is hidden until someone decides otherwise.
fn conceal_case(case: &mut CaseResult) {
    let message = if case.verdict.is_failure() { HIDDEN } else { "" };
    let hint = case.detail.take().and_then(|detail| detail.hint);
    *case = CaseResult {
        cpu_ms: case.cpu_ms,
        wall_ms: case.wall_ms,
        memory_kib: case.memory_kib,
        cached: case.cached,
        credit: case.credit,
        near_limit: case.near_limit,
        detail: hint.map(|hint| Box::new(Detail { hint: Some(hint), ..Detail::default() })),
        ..CaseResult::new(&case.name, case.verdict, message)
    };
}
