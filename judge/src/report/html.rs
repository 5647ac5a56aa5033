//! The HTML report: one file that loads nothing, and reads without its script too.
//!
//! The template escapes markup. Raw text also goes through [`inert`] or [`paragraph`], which spell out
//! control codes.

use std::fmt::Display;
use std::io::{self, Write};

use askama::Template;

use super::diff::{AlignedLines, Cell};
use super::safe::inert;
use super::wording::Figures;
use super::{chart, class, diff, safe, table, terminal, wording};
use crate::base::diagnostic::{Level, Status};
use crate::base::units::show_millis;
use crate::model::{
    CaseResult, Detail, Excerpt, ProblemResult, Purpose, Report, Section, SolutionResult, Verdict,
};

/// The page wraps lines rather than cut them, so this is wider than any line of an excerpt.
const COLUMNS: usize = 1 << 14;
/// With more cases, a row of the matrix would wrap too often.
const MOST_LARGE_MARKS: usize = 120;

pub fn write(report: &Report, to: &mut dyn Write) -> io::Result<()> {
    Page { report, summary: wording::summary(report), is_feedback: false }.write(to)
}

/// The page for the student at this index of the report's class.
pub fn write_feedback(report: &Report, student: usize, to: &mut dyn Write) -> io::Result<()> {
    let all = report.class.as_ref().expect("only `grade` asks for feedback");
    let student = &all.students[student];
    let (own, summary) = (class::own_report(report, all, student), class::own_summary(all, student));
    Page { report: &own, summary, is_feedback: true }.write(to)
}

/// Whether a file that starts with `head` is such a report.
pub fn is_report(head: &str) -> bool {
    head.trim_start().starts_with("<!DOCTYPE html>") && head.contains("'unsafe-inline'\">\n<title>judge: ")
}

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    report: &'a Report,
    summary: String,
    is_feedback: bool,
}

impl Page<'_> {
    const STYLE: &'static str = include_str!("../../templates/report.css");
    const SCRIPT: &'static str = include_str!("../../templates/report.js");

    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        self.write_into(to)?;
        to.write_all(b"\n")
    }
}

fn solution_id(problem: impl Display, row: impl Display) -> String {
    format!("p{problem}s{row}")
}

/// A problem's solutions by its cases. One is made at a time, so that memory does not grow with their number.
struct Matrix<'a> {
    is_dense: bool,
    /// Each section has a column, with its share of the cases in per cent.
    columns: Vec<(String, usize)>,
    rows: Vec<Row<'a>>,
}

impl<'a> Matrix<'a> {
    fn new(index: usize, problem: &'a ProblemResult) -> Self {
        let count = wording::case_count(problem);
        let whole = [Section { name: "cases".to_owned(), cases: (0..count).collect() }];
        let sections = if problem.sections.is_empty() { &whole } else { &problem.sections[..] };
        let columns = sections.iter().map(|it| (inert(&it.name), 100 * it.cases.len() / count.max(1)));
        let row = |(row, solution)| Row::new(solution_id(index, row), solution, sections);
        let rows = problem.solutions.iter().enumerate().map(row).collect();
        Self { is_dense: count > MOST_LARGE_MARKS, columns: columns.collect(), rows }
    }
}

struct Row<'a> {
    id: String,
    solution: &'a SolutionResult,
    unexpected: bool,
    /// The scores of the groups that have no section.
    groups: String,
    sections: Vec<MatrixSection>,
    main_failure: Option<Failure<'a>>,
    /// The failures other than the main one.
    failures: Vec<Failure<'a>>,
}

impl<'a> Row<'a> {
    fn new(id: String, solution: &'a SolutionResult, sections: &[Section]) -> Self {
        let failure_id =
            |index: usize, case: &CaseResult| case.verdict.is_failure().then(|| format!("{id}c{index}"));
        let failure = |(index, case)| Some(Failure::new(failure_id(index, case)?, case));
        let mut failures: Vec<_> = solution.cases.iter().enumerate().filter_map(failure).collect();
        let unexpected = wording::needs_explaining(solution);
        let to_blame = wording::main_failure(solution).filter(|_| unexpected);
        let main_failure =
            to_blame.and_then(|case| failures.extract_if(.., |it| std::ptr::eq(it.case, case)).next());
        let mark = |&index: &usize| {
            solution.cases.get(index).map(|case| MatrixCell::new(case, failure_id(index, case)))
        };
        let section = |Section { name, cases }: &Section| {
            let score = solution.groups.iter().find(|group| group.name == *name).map(wording::group_score);
            MatrixSection { marks: cases.iter().filter_map(mark).collect(), score: score.unwrap_or_default() }
        };
        let others = solution.groups.iter().filter(|group| sections.iter().all(|it| it.name != group.name));
        let (groups, sections) = (inert(&wording::groups(others)), sections.iter().map(section).collect());
        Self { id, solution, unexpected, groups, sections, main_failure, failures }
    }
}

/// One solution's cases between two borders.
struct MatrixSection {
    marks: Vec<MatrixCell>,
    score: String,
}

/// A case in the matrix.
struct MatrixCell {
    class: String,
    symbol: String,
    title: String,
    failure: Option<String>,
}

impl MatrixCell {
    fn new(case: &CaseResult, failure: Option<String>) -> Self {
        let mut class = if case.near_limit { "near" } else { case.verdict.code() }.to_owned();
        let mut title = format!("{}: {}", inert(&case.name), case.verdict.words());
        if case.verdict != Verdict::Skip {
            title += &format!(", {}, {}", show_millis(case.cpu_ms), wording::memory(case.memory_kib));
        }
        if case.near_limit {
            title += ", near a limit";
        }
        if case.cached {
            class += " reused";
            title += ", reused";
        }
        let symbol = Some(table::symbol(case.verdict, case.near_limit)).filter(|symbol| *symbol != '.');
        Self { class, symbol: String::from_iter(symbol), title, failure }
    }
}

struct Failure<'a> {
    id: String,
    case: &'a CaseResult,
    path: String,
    sentences: Vec<String>,
    listings: Vec<TextBlock>,
    diff: Vec<AlignedLines>,
    stderr: Option<TextBlock>,
    hint: Option<String>,
}

impl<'a> Failure<'a> {
    fn new(id: String, case: &'a CaseResult) -> Self {
        let no_detail = Detail::default();
        let detail = case.detail.as_deref().unwrap_or(&no_detail);
        let mut sentences = vec![case.message.clone()];

        let (title, input) = wording::input(detail);
        let mut listings = Vec::from_iter(TextBlock::of(&title, input.as_ref()));
        if let Some(crash) = &detail.crash {
            sentences.push(wording::crash_cause(crash, &case.message).to_owned());
            let code = crash.code.as_ref().map(|code| format!(": {}", code.trim())).unwrap_or_default();
            sentences.extend(wording::crash_place(crash).map(|place| format!("at {place}{code}")));
            sentences
                .extend(crash.callers.iter().map(|it| format!("from {}:{}: {}", it.file, it.line, it.code)));
        }
        sentences.retain(|sentence| !sentence.trim().is_empty());

        let diff = wording::compared(case).map(|(expected, output)| diff::rows(expected, output));
        if diff.is_none() {
            listings.extend(TextBlock::of("expected", detail.expected.as_ref()));
            listings.extend(TextBlock::of("output", detail.output.as_ref()));
        }
        if !detail.transcript.is_empty() {
            let lines = detail
                .transcript
                .iter()
                .map(|it| (wording::speaker(it.from).to_owned(), paragraph(&it.text)));
            listings.push(TextBlock { title: "end of the transcript".to_owned(), lines: lines.collect() });
        }
        let stderr =
            TextBlock::of("stderr", detail.stderr.as_ref().filter(|stderr| !stderr.lines.is_empty()));
        let (path, hint) = (inert(&detail.input_path), detail.hint.clone());
        Self { id, case, path, sentences, listings, diff: diff.unwrap_or_default(), stderr, hint }
    }
}

struct TextBlock {
    title: String,
    /// A label and a text.
    lines: Vec<(String, String)>,
}

impl TextBlock {
    fn of(title: &str, excerpt: Option<&Excerpt>) -> Option<Self> {
        let excerpt = excerpt?;
        let aside = |text: &str| (String::new(), text.to_owned());
        let (mut lines, mut next) = (Vec::new(), 1);
        for line in &excerpt.lines {
            lines.extend((line.number > next).then(|| aside("…")));
            let text: String = Cell::new(line).window(COLUMNS).into_iter().map(|piece| piece.text).collect();
            lines.push((line.number.to_string(), inert(&text)));
            next = line.number.saturating_add(1);
        }
        lines.extend(excerpt.more.then(|| aside("…")));
        lines.extend(lines.is_empty().then(|| aside("(empty)")));
        Some(Self { title: title.to_owned(), lines })
    }
}

fn paragraph(text: &str) -> String {
    text.trim_end().lines().map(|line| inert(&line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}
