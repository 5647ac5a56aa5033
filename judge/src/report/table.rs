//! The table of a problem's solutions, with a mark for each case.

use std::collections::BTreeSet;

use super::band::Band;
use super::styled::{Styled, Tone, clip_start};
use super::wording::{self, Figures};
use crate::model::{CaseResult, ProblemResult, Purpose, SolutionResult, Verdict};

const GAP: usize = 2;
/// In fewer columns than this, the marks would say too little.
const NARROWEST_STRIP: usize = 16;
/// The most blocks into which `verify` folds its matrix before one mark has to stand for several cases.
const MOST_BANDS: usize = 3;

pub fn table(problem: &ProblemResult, purpose: Purpose, width: usize) -> Vec<Styled> {
    let verifying = purpose == Purpose::Verify;
    let cases = wording::case_count(problem);
    let mut rows: Vec<Vec<Styled>> =
        problem.solutions.iter().map(|solution| cells(solution, purpose, width)).collect();
    if verifying {
        let titles = ["", "expected", "got", "", "time", if problem.has_scores() { "score" } else { "" }, ""];
        rows.insert(0, titles.map(|title| Styled::new(Tone::Faint, title)).to_vec());
    }
    let strip = if verifying { 3 } else { 2 };
    let room = width.saturating_sub(
        widths(&rows).iter().filter(|width| **width > 0).map(|width| width + GAP).sum::<usize>() + GAP,
    );
    let unfolded = Band::fold(&problem.sections, cases, 1, usize::MAX);
    let inline = unfolded.iter().all(|band| band.width() <= room) || !verifying && room >= NARROWEST_STRIP;

    let name_width = widths(&rows).first().copied().unwrap_or(0);
    let band = if inline { room.max(1) } else { (width - name_width - 2 * GAP) / 10 * 10 };
    let per_mark = cases.div_ceil(if verifying { band * MOST_BANDS } else { band }).max(1);
    let bands = Band::fold(&problem.sections, cases, per_mark, band);

    let titles = usize::from(verifying);
    if let Some(only) = bands.first().filter(|_| inline) {
        for (row, solution) in rows[titles..].iter_mut().zip(&problem.solutions) {
            row[strip] = draw(only, solution);
        }
        if verifying {
            rows[0][strip] = only.heading();
        }
    }
    let widths = widths(&rows);
    let mut lines = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let mut line = Styled::default();
        for (column, (cell, width)) in
            row.iter().zip(&widths).enumerate().filter(|(_, (_, width))| **width > 0)
        {
            let padded = match column > strip && column + 1 < row.len() {
                true => Styled::indent(width - cell.width()).join(cell.clone()),
                false => cell.clone().pad_to(*width),
            };
            line = line.join(Styled::indent(GAP)).join(padded);
        }
        lines.push(line);
        if let Some(solution) = index.checked_sub(titles).map(|index| &problem.solutions[index])
            && !solution.groups.is_empty()
        {
            lines.extend(Styled::indent(4).wrap(Tone::Faint, &wording::groups(&solution.groups), 4, width));
        }
    }
    for band in bands.iter().filter(|_| !inline) {
        lines.push(Styled::default());
        lines.push(Styled::indent(name_width + 2 * GAP).join(band.heading()));
        for (row, solution) in
            rows[titles..].iter().zip(&problem.solutions).filter(|(_, it)| !it.cases.is_empty())
        {
            let name = Styled::indent(GAP).join(row[0].clone()).pad_to(name_width + 2 * GAP);
            lines.push(name.join(draw(band, solution)));
        }
    }
    let columns = || bands.iter().flat_map(Band::columns);
    let marks = problem.solutions.iter().flat_map(|it| columns().filter_map(|cases| Mark::worst(it, cases)));
    lines.extend(legend(&marks.collect(), per_mark, verifying, width));
    lines
}

/// A solution's row, with an empty cell for its marks.
fn cells(solution: &SolutionResult, purpose: Purpose, width: usize) -> Vec<Styled> {
    let plain = |text: &str| Styled::new(Tone::Plain, text);
    let name = plain(&clip_start(&solution.name, width * 9 / 20));
    let Figures { passed, time, memory, score } = Figures::of(solution);
    // The figures have a fixed width, so that the layout does not change with what was measured.
    let (time, memory) = (format!("{time:>7}"), format!("{memory:>8}"));
    let code = solution.verdict.code();
    let score = Styled::new(Tone::Strong, &score);
    if purpose == Purpose::Run {
        let verdict = Styled::new(Tone::of(solution.verdict), code);
        return vec![
            name,
            verdict,
            plain(""),
            plain(&passed),
            plain(&time),
            plain(&memory),
            score,
            plain(""),
        ];
    }
    let (tone, outcome) = match solution.verdict {
        Verdict::Skip => (Tone::Faint, ""),
        _ if wording::needs_explaining(solution) => (Tone::Bad, "FAIL"),
        _ => (Tone::Good, "ok"),
    };
    let expected = plain(&wording::expected(solution));
    vec![name, expected, Styled::new(tone, code), plain(""), plain(&time), score, Styled::new(tone, outcome)]
}

fn widths(rows: &[Vec<Styled>]) -> Vec<usize> {
    let columns = rows.first().map_or(0, Vec::len);
    (0..columns).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect()
}

/// When several cases share a mark, the one that ranks lowest here is shown, so a failure hides a pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mark {
    standing: Standing,
    verdict: Verdict,
    reused: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Failed,
    NearLimit,
    Skipped,
    Passed,
}

impl Mark {
    fn of(case: &CaseResult) -> Self {
        let standing = match case.verdict {
            Verdict::Ac if case.near_limit => Standing::NearLimit,
            Verdict::Ac => Standing::Passed,
            Verdict::Skip => Standing::Skipped,
            _ => Standing::Failed,
        };
        Self { standing, verdict: case.verdict, reused: case.cached && standing != Standing::Skipped }
    }

    fn worst(solution: &SolutionResult, cases: &[usize]) -> Option<Self> {
        cases.iter().filter_map(|&case| solution.cases.get(case)).map(Self::of).min()
    }

    fn symbol(self) -> char {
        let fresh = symbol(self.verdict, self.standing == Standing::NearLimit);
        match fresh {
            _ if !self.reused => fresh,
            '.' => ',',
            '!' => ';',
            _ => fresh.to_ascii_lowercase(),
        }
    }
}

pub fn symbol(verdict: Verdict, near_limit: bool) -> char {
    match verdict {
        Verdict::Ac if near_limit => '!',
        Verdict::Ac => '.',
        Verdict::Skip => '-',
        Verdict::Unchecked => '?',
        _ => char::from(verdict.code().as_bytes()[0]),
    }
}

fn draw(band: &Band, solution: &SolutionResult) -> Styled {
    if solution.cases.is_empty() {
        return Styled::default();
    }
    band.row(|cases| {
        let mark = Mark::worst(solution, cases)?;
        let tone = if mark.standing == Standing::NearLimit { Tone::Caution } else { Tone::of(mark.verdict) };
        Some((tone, mark.symbol()))
    })
}

fn legend(marks: &BTreeSet<Mark>, per_mark: usize, verifying: bool, width: usize) -> Vec<Styled> {
    let mut entries = Vec::new();
    if verifying {
        let kinds: BTreeSet<Mark> = marks.iter().map(|mark| Mark { reused: false, ..*mark }).collect();
        entries.extend(kinds.iter().rev().map(|mark| match mark.standing {
            Standing::NearLimit => "! near a limit".to_owned(),
            Standing::Skipped => "- not run".to_owned(),
            _ => format!("{} {}", mark.symbol(), mark.verdict),
        }));
    }
    let reused: BTreeSet<char> = marks.iter().filter(|mark| mark.reused).map(|mark| mark.symbol()).collect();
    if !reused.is_empty() {
        let symbols: Vec<String> = reused.iter().map(char::to_string).collect();
        entries.push(format!("{} reused", symbols.join(" ")));
    }
    if per_mark > 1 {
        entries.push(format!("each mark is the worst of {per_mark} cases"));
    }
    let mut lines: Vec<Styled> = Vec::new();
    for entry in entries {
        match lines.pop_if(|line| line.width() + 3 + entry.len() <= width) {
            Some(line) => lines.push(line.then(Tone::Faint, &format!("   {entry}"))),
            None => lines.push(Styled::indent(GAP).then(Tone::Faint, &entry)),
        }
    }
    lines
}
