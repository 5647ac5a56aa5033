//! Markdown for a pull request: what failed comes first, and what does not fit is counted.

use std::io::{self, Write};

use super::safe::inert;
use super::styled::{Styled, Tone, both_ends, clip, plain};
use super::wording::Figures;
use super::{FILE_WIDTH, terminal, wording};
use crate::base::diagnostic::Level;
use crate::base::units::count;
use crate::model::{ProblemResult, Purpose, Report, SolutionResult, Verdict};

/// A GitHub comment holds 65,536 characters; the rest is for whatever a workflow adds.
const COMMENT_BYTES: usize = 60_000;
/// This many bytes are kept free for the notices of what was left out.
const RESERVE: usize = 400;

pub fn write(report: &Report, to: &mut dyn Write) -> io::Result<()> {
    to.write_all(render(report, COMMENT_BYTES).as_bytes())
}

/// Whether a file that starts with `head` is such a report. A person's page may have the same heading,
/// so what follows the heading counts too.
pub fn is_report(head: &str) -> bool {
    let Some((heading, rest)) = head.split_once("\n\n") else { return false };
    let after_fence = rest.trim_start_matches('`');
    let is_message = |label| after_fence.starts_with(&format!("text\n{label}: "));
    (heading.starts_with("## ✅ ") || heading.starts_with("## ❌ "))
        && !heading.contains('\n')
        && (rest.is_empty()
            || rest.starts_with("|  | problem | solution |")
            || ["error", "warning", "note"].into_iter().any(is_message))
}

pub fn render(report: &Report, most_bytes: usize) -> String {
    let room = most_bytes.saturating_sub(RESERVE);
    let icon = if report.ok { "✅" } else { "❌" };
    let mut page = format!("## {icon} {}\n\n", escape(&clip(&wording::summary(report), 200)));
    add(&mut page, "", diagnostics(report, Level::Error), "error", room / 4);

    let all =
        report.problems.iter().flat_map(|problem| problem.solutions.iter().map(move |one| (problem, one)));
    let (unexpected, rest): (Vec<_>, Vec<_>) =
        all.partition(|(_, solution)| wording::needs_explaining(solution));
    let table = Table {
        expected: report.command == Purpose::Verify,
        score: report.problems.iter().any(ProblemResult::has_scores),
    };
    let rows = unexpected.iter().chain(&rest).map(|(problem, solution)| table.row(problem, solution));
    add(
        &mut page,
        &table.head(),
        rows,
        "solution",
        if unexpected.is_empty() { room * 7 / 8 } else { room / 2 },
    );

    let failures = unexpected.iter().map(|(problem, solution)| {
        let explanation = terminal::explanation(solution);
        format!("### {}: {}\n\n{}", code(&problem.name), code(&solution.name), fenced(&explanation))
    });
    add(&mut page, "", failures, "failure", room * 7 / 8);

    let notes = report.problems.iter().flat_map(|problem| {
        terminal::remarks(problem).into_iter().map(|note| message(Level::Note, Some(&problem.name), &note))
    });
    add(&mut page, "", diagnostics(report, Level::Warning).chain(notes), "remark", room);
    page
}

/// Adds whole parts while the page stays within `limit` bytes.
fn add(page: &mut String, mut head: &str, mut parts: impl Iterator<Item = String>, noun: &str, limit: usize) {
    let mut left_out = 0;
    while let Some(part) = parts.next() {
        if page.len() + head.len() + part.len() > limit {
            left_out = 1 + parts.count();
            break;
        }
        page.extend([std::mem::take(&mut head), &part]);
    }
    if !page.ends_with("\n\n") {
        page.push('\n');
    }
    if left_out > 0 {
        *page += &format!("*{} did not fit; see the log.*\n\n", count(left_out, &format!("more {noun}")));
    }
}

fn diagnostics(report: &Report, level: Level) -> impl Iterator<Item = String> {
    let all = wording::diagnostics(report, level);
    all.map(move |(problem, diagnostic)| message(level, problem, &diagnostic.to_string()))
}

fn message(level: Level, problem: Option<&str>, text: &str) -> String {
    let text = problem.map_or_else(|| text.to_owned(), |problem| format!("{problem}: {text}"));
    let label = Styled::new(Tone::Plain, &format!("{}: ", wording::label(level)));
    fenced(&plain(&both_ends(label.wrap(Tone::Plain, &text, 2, FILE_WIDTH), 30, 2)))
}

/// Which of the optional columns the table has.
struct Table {
    expected: bool,
    score: bool,
}

impl Table {
    fn head(&self) -> String {
        self.line(["", "problem", "solution", "expected", "verdict", "passed", "time", "memory", "score"])
            + &self.line(["-", "-", "-", "-", "-", "-:", "-:", "-:", "-:"])
    }

    fn row(&self, problem: &ProblemResult, solution: &SolutionResult) -> String {
        let icon = match solution.verdict {
            Verdict::Skip => "➖",
            _ if wording::needs_explaining(solution) => "❌",
            _ => "✅",
        };
        let Figures { passed, time, memory, score } = Figures::of(solution);
        let (problem, name, expected) =
            (code(&problem.name), code(&solution.name), wording::expected(solution));
        self.line([
            icon,
            &problem,
            &name,
            &expected,
            solution.verdict.code(),
            &passed,
            &time,
            &memory,
            &score,
        ])
    }

    fn line(&self, cells: [&str; 9]) -> String {
        let shown = [true, true, true, self.expected, true, true, true, true, self.score];
        let cells: Vec<&str> =
            cells.into_iter().zip(shown).filter_map(|(cell, shown)| shown.then_some(cell)).collect();
        format!("| {} |\n", cells.join(" | "))
    }
}

/// A name as code, in which GitHub makes no links or mentions.
fn code(name: &str) -> String {
    let name = clip(name, 120);
    match !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._/+-".contains(c)) {
        true => format!("`{name}`"),
        false => format!("<code>{}</code>", escape(&name)),
    }
}

/// A character reference is never markup, in a table or out of one.
fn escape(text: &str) -> String {
    let spell = |c: char| match c.is_ascii_punctuation() && !",.-/".contains(c) {
        true => format!("&#{};", u32::from(c)),
        false => c.to_string(),
    };
    inert(text).chars().map(spell).collect()
}

/// A code block whose fence is longer than any run of backticks in it.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}{fence}\n\n")
}
