//! Explains one case that did not pass, within a screen.

use unicode_width::UnicodeWidthStr;

use super::diff::{AlignedLines, Cell};
use super::styled::{Styled, Tone, both_ends, clip, clip_middle, clip_start};
use super::{compiler_log, diff, wording};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::count;
use crate::model::{Caller, CaseResult, Crash, Detail, Excerpt, Line, Side, Utterance};

/// With a heading and the lines that follow an explanation, this fills 24 rows.
const MOST_ROWS: usize = 20;
/// The room that `-v` gives, in which no line is left out or cut.
const ALL: usize = usize::MAX;
const MOST_WARNINGS: usize = 3;

/// Everything known about the case but its name and verdict, indented by two.
pub fn explain(case: &CaseResult, width: usize, verbose: bool) -> Vec<Styled> {
    if verbose {
        return FailureLayout { width, room: ALL }.case(case);
    }
    let mut lines = Vec::new();
    for room in [12, 8, 6, 5, 4, 3, 2] {
        lines = FailureLayout { width, room }.case(case);
        if lines.iter().map(|line| line.width().div_ceil(width).max(1)).sum::<usize>() <= MOST_ROWS {
            break;
        }
    }
    lines
}

/// The stderr and the transcript of a case that passed.
pub fn logs(case: &CaseResult, width: usize) -> Vec<Styled> {
    let Some(detail) = case.detail.as_deref().filter(|_| !case.verdict.is_failure()) else {
        return Vec::new();
    };
    FailureLayout { width, room: ALL }.logs(detail, digits([&detail.stderr]))
}

/// The compiler's warnings that may explain a failure.
pub fn warnings(log: &str, width: usize) -> Vec<Styled> {
    let all = compiler_log::telling_warnings(log);
    let line = |warning: &Diagnostic| {
        Styled::new(Tone::Caution, "  warning: ").wrap(
            Tone::Plain,
            &clip(&warning.to_string(), 2 * width - 20),
            2,
            width,
        )
    };
    let more =
        (all.len() > MOST_WARNINGS).then(|| left_out(2, (all.len() - MOST_WARNINGS) as u64, "more warning"));
    all.iter().take(MOST_WARNINGS).flat_map(line).chain(more).collect()
}

fn left_out(indent: usize, number: u64, what: &str) -> Styled {
    Styled::indent(indent).then(Tone::Faint, &format!("… {} (-v shows all)", count(number as usize, what)))
}

/// The width of the widest line number.
fn digits<'a>(excerpts: impl IntoIterator<Item = &'a Option<Excerpt>>) -> usize {
    let lines = excerpts.into_iter().flatten().flat_map(|excerpt| &excerpt.lines);
    lines.map(|line| line.number.to_string().len()).max().unwrap_or(1)
}

/// What a compiler printed. Its first error is the one that matters.
pub fn build_log(log: &str, width: usize, most: usize) -> Vec<Styled> {
    let line = |text: &str| {
        let text = clip(&text.replace('\t', "    "), if most == ALL { ALL } else { width * 3 - 4 });
        Styled::new(Tone::Faint, "  | ").then(Tone::Plain, &text)
    };
    let (mut lines, mut rows) = (Vec::new(), 0);
    let log = log.trim_end();
    let shown: Vec<_> =
        if most == ALL { log.lines().collect() } else { compiler_log::from_first_error(log).collect() };
    for line in shown.into_iter().map(line) {
        rows += line.width().div_ceil(width);
        lines.push(line);
        if rows >= most {
            break;
        }
    }
    if let number @ 1.. = log.lines().count() - lines.len() {
        lines.push(left_out(2, number as u64, "more line"));
    }
    lines
}

struct FailureLayout {
    width: usize,
    /// How many lines one part may take.
    room: usize,
}

impl FailureLayout {
    fn case(&self, case: &CaseResult) -> Vec<Styled> {
        let no_detail = Detail::default();
        let detail = case.detail.as_deref().unwrap_or(&no_detail);
        let (input_title, input) = wording::input(detail);
        let digits = digits([input, &detail.expected, &detail.output, &detail.stderr]);
        let few = if self.room == ALL { ALL } else { self.room.min(6) };

        // The words on a mismatch belong next to its diff; any other cause comes first.
        let (cause, mismatch) =
            if case.mismatch.is_some() { ("", &*case.message) } else { (&*case.message, "") };
        let mut lines = self.prose(Styled::indent(2), cause);
        lines.extend(detail.crash.iter().flat_map(|crash| self.crash(crash, &case.message)));
        lines.extend(self.excerpt(&input_title, input, digits, few));
        lines.extend(self.prose(Styled::indent(2), mismatch));
        if let Some((expected, output)) = wording::compared(case) {
            lines.extend(self.diff(expected, output, digits));
        } else {
            lines.extend(self.excerpt("expected", &detail.expected, digits, few));
            lines.extend(self.excerpt("output", &detail.output, digits, self.room));
        }
        lines.extend(self.logs(detail, digits));
        lines
    }

    /// The transcript, the stderr and the hint, which are all that a pass can have.
    fn logs(&self, detail: &Detail, digits: usize) -> Vec<Styled> {
        let mut lines = self.transcript(&detail.transcript, detail.transcript_left_out.is_none());
        lines.extend(detail.stderr.iter().flat_map(|stderr| self.stderr(stderr, digits)));
        lines.extend(self.prose(Styled::new(Tone::Advice, "  hint: "), detail.hint.as_deref().unwrap_or("")));
        lines
    }

    /// `columns`, unless no line is to be cut.
    fn fit(&self, columns: usize) -> usize {
        if self.room == ALL { ALL } else { columns }
    }

    fn prose(&self, start: Styled, text: &str) -> Vec<Styled> {
        if text.trim().is_empty() {
            return Vec::new();
        }
        both_ends(start.wrap(Tone::Plain, text, 2, self.width), self.room.max(3), 2)
    }

    fn crash(&self, crash: &Crash, message: &str) -> Vec<Styled> {
        let mut lines = self.prose(Styled::indent(2), wording::crash_cause(crash, message));
        let place = wording::crash_place(crash).map(|place| clip(&place.to_string(), 2 * self.width - 5));
        lines.extend(place.map(|place| Styled::new(Tone::Plain, "  at ").then(Tone::Strong, &place)));
        lines.extend(crash.code.iter().map(|code| {
            Styled::new(Tone::Faint, "    > ").then(Tone::Plain, &clip(code.trim(), self.fit(self.width - 6)))
        }));
        let shown = crash.callers.len().min((self.room / 3).max(1));
        for Caller { file, line, code } in &crash.callers[..shown] {
            let start = Styled::new(
                Tone::Plain,
                &format!("  from {}:{line}  ", clip_start(file, self.fit(self.width / 2))),
            );
            let code = clip(code, self.fit(self.width.saturating_sub(start.width())));
            lines.push(start.then(Tone::Faint, &code));
        }
        if let number @ 1.. = crash.callers.len() - shown {
            lines.push(left_out(2, number as u64, "more caller"));
        }
        lines
    }

    fn excerpt(&self, title: &str, excerpt: &Option<Excerpt>, digits: usize, most: usize) -> Vec<Styled> {
        let Some(excerpt) = excerpt else { return Vec::new() };
        let goes_on = excerpt.more || excerpt.lines.len() > most;
        let remark = match excerpt.lines.first() {
            None => " (empty)",
            Some(first) if first.number > 1 && goes_on => " (part)",
            Some(_) if goes_on => " (start)",
            Some(_) => "",
        };
        let shown = excerpt.lines.iter().take(most).map(|line| self.line(line, digits));
        [heading(title, remark)].into_iter().chain(shown).collect()
    }

    /// The start and the end, since either may hold the cause.
    fn stderr(&self, stderr: &Excerpt, digits: usize) -> Vec<Styled> {
        if stderr.lines.is_empty() {
            return Vec::new();
        }
        let (head, rest) = stderr.lines.split_at((self.room / 3).min(stderr.lines.len()));
        let (mut lines, mut next) = (vec![heading("stderr", "")], 1);
        for line in head.iter().chain(&rest[stderr.lines.len().saturating_sub(self.room)..]) {
            match line.number.saturating_sub(std::mem::replace(&mut next, line.number + 1)) {
                0 => {}
                _ if self.room == ALL => {
                    lines.push(Styled::indent(4).then(Tone::Faint, "… (`judge exec` shows all)"))
                }
                number => lines.push(left_out(4, number, "more line")),
            }
            let text = line.text.trim_end().replace('\t', "    ");
            // A stack frame ends with its file and line, after a path that matters less.
            let text = if line.cut { text } else { clip_middle(&text, self.fit(self.columns(digits))) };
            lines.push(self.line(&Line { text, ..*line }, digits));
        }
        lines
    }

    fn line(&self, line: &Line, digits: usize) -> Styled {
        if self.room != ALL {
            return self.cell(&Cell::new(line), '|', digits);
        }
        Styled::new(Tone::Faint, &format!("    {:>digits$} | ", line.number))
            .then(Tone::Plain, &line.text)
            .then(Tone::Faint, if line.cut { "…" } else { "" })
    }

    fn transcript(&self, transcript: &[Utterance], is_whole: bool) -> Vec<Styled> {
        let mut lines = Vec::new();
        for Utterance { from, text } in transcript {
            let tone = if *from == Side::Solution { Tone::Advice } else { Tone::Faint };
            let speaker = Styled::new(tone, &format!("{:>14} > ", wording::speaker(*from)));
            let room = self.fit(self.width - speaker.width());
            let said = text.strip_suffix('\n').unwrap_or(text).split('\n');
            lines.extend(said.map(|line| speaker.clone().then(Tone::Plain, &clip(line, room))));
        }
        if !lines.is_empty() {
            let title = if self.room == ALL && is_whole { "transcript" } else { "end of the transcript" };
            lines.splice(..lines.len().saturating_sub(self.room), [heading(title, "")]);
        }
        lines
    }

    fn diff(&self, expected: &Excerpt, output: &Excerpt, digits: usize) -> Vec<Styled> {
        let rows = diff::rows(expected, output);
        let first = rows.iter().position(|row| row.differs).unwrap_or(rows.len());
        let (context, rest) = rows.split_at(first);
        let mut lines: Vec<Styled> = context[first.saturating_sub((self.room / 4).min(2))..]
            .iter()
            .flat_map(|row| self.row(row, digits))
            .collect();
        let mut goes_on = expected.more || output.more;
        for (index, row) in rest.iter().enumerate() {
            let drawn = self.row(row, digits);
            if index > 0 && lines.len() + drawn.len() > self.room {
                goes_on = true;
                break;
            }
            lines.extend(drawn);
            if index == 0 {
                lines.extend(self.pointer(row, digits));
            }
        }
        if goes_on {
            lines.push(Styled::indent(digits + 3).then(Tone::Faint, "…"));
        }
        lines
    }

    fn row(&self, row: &AlignedLines, digits: usize) -> Vec<Styled> {
        let sides = match row.differs {
            true => [(row.expected.as_ref(), '-'), (row.output.as_ref(), '+')],
            false => [(row.output.as_ref(), '|'), (None, '|')],
        };
        sides.into_iter().filter_map(|(cell, sign)| Some(self.cell(cell?, sign, digits))).collect()
    }

    fn columns(&self, digits: usize) -> usize {
        self.width.saturating_sub(digits + 7)
    }

    fn cell(&self, cell: &Cell, sign: char, digits: usize) -> Styled {
        let (gutter, tone, marked) = match sign {
            '-' => (Tone::Good, Tone::Good, Tone::Missing),
            '+' => (Tone::Bad, Tone::Bad, Tone::Surplus),
            _ => (Tone::Faint, Tone::Plain, Tone::Plain),
        };
        let start = Styled::new(gutter, &format!("    {:>digits$} {sign} ", cell.number));
        let pieces = cell.window(self.columns(digits));
        pieces
            .iter()
            .fold(start, |line, piece| line.then(if piece.marked { marked } else { tone }, &piece.text))
    }

    /// Marks the wrong tokens for a reader without colour, unless the whole line is wrong.
    fn pointer(&self, row: &AlignedLines, digits: usize) -> Option<Styled> {
        let pieces = row.output.as_ref()?.window(self.columns(digits));
        let carets: String = pieces
            .iter()
            .map(|piece| if piece.marked { "^" } else { " " }.repeat(piece.text.width()))
            .collect();
        (carets.contains('^') && carets.contains(' '))
            .then(|| Styled::indent(digits + 7).then(Tone::Bad, carets.trim_end()))
    }
}

fn heading(title: &str, remark: &str) -> Styled {
    Styled::indent(2).then(Tone::Plain, title).then(Tone::Faint, remark)
}
