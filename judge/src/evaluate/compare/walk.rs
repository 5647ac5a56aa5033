//! Walks both texts in step, a gap of whitespace and then a token, leaping over what agrees.
//!
//! The first difference that the rules forbid is the mismatch. If laxer rules would allow it, the
//! walk goes on under those, so that a hint to use them is true of the whole output.

use std::io::Read;
use std::ops::ControlFlow::{self, Break, Continue};

use super::decimal::DecimalReader;
use super::scan::{agreeing, common_prefix, is_space, token_length};
use super::stream::{SHORT_TOKEN, Stream};
use super::{CompareError, number};
use crate::base::text::Window;
use crate::model::{Comparison, Dialect, Mode};

pub struct Divergence {
    pub expected: Window,
    pub output: Window,
    /// Whether the mismatch is one of whitespace, rather than of tokens.
    pub in_gap: bool,
    /// Laxer rules that accept the whole output.
    pub accepted_by: Option<Comparison>,
}

/// A difference, by what it would take to allow it.
#[derive(Clone, Copy)]
enum Deviation {
    Spacing(Mode),
    Case,
    Rounding(f64),
    Wrong,
}

struct Walk<'a> {
    rules: Comparison,
    is_text: bool,
    expected: Stream<'a>,
    output: Stream<'a>,
    divergence: Option<Divergence>,
    /// Whether the last tokens were the same bytes, which makes a leap worth trying.
    in_step: bool,
}

pub fn walk(
    rules: &Comparison,
    is_text: bool,
    expected: &mut dyn Read,
    output: &mut dyn Read,
) -> Result<Option<Divergence>, CompareError> {
    let (expected, output) = (Stream::new(expected), Stream::new(output));
    let mut walk = Walk { rules: *rules, is_text, expected, output, divergence: None, in_step: true };
    let accepted_by = walk.run().is_continue().then_some(walk.rules);
    walk.expected.finish().map_err(CompareError::Expected)?;
    walk.output.finish().map_err(CompareError::Output)?;
    Ok(walk.divergence.map(|divergence| Divergence { accepted_by, ..divergence }))
}

impl Walk<'_> {
    fn run(&mut self) -> ControlFlow<()> {
        loop {
            if self.in_step {
                self.leap();
            }
            self.gap()?;
            let (expected, output) = (self.expected.peek(), self.output.peek());
            // A side that has ended keeps its mark from the gap, which is where more was due.
            if expected.is_some() {
                self.expected.mark();
            }
            if output.is_some() {
                self.output.mark();
            }
            match (expected, output) {
                (None, None) => return Continue(()),
                (Some(_), Some(_)) => self.token()?,
                _ => return self.note(Deviation::Wrong),
            }
        }
    }

    /// Records a difference at the marks, and goes on if some rules would allow it.
    #[cold]
    fn note(&mut self, deviation: Deviation) -> ControlFlow<()> {
        self.divergence.get_or_insert_with(|| Divergence {
            expected: self.expected.window(),
            output: self.output.window(),
            in_gap: matches!(deviation, Deviation::Spacing(_)),
            accepted_by: None,
        });
        match deviation {
            Deviation::Spacing(mode) => self.rules.mode = mode,
            Deviation::Case => self.rules.ignore_case = true,
            Deviation::Rounding(tolerance) => self.rules = self.rules.with_tolerance(tolerance),
            Deviation::Wrong => return Break(()),
        }
        Continue(())
    }

    fn leap(&mut self) {
        self.expected.unmark();
        self.output.unmark();
        let any_spacing = self.rules.mode == Mode::Tokens;
        let (expected, output) = agreeing(self.expected.ahead(1), self.output.ahead(1), any_spacing);
        self.expected.advance(expected);
        self.output.advance(output);
    }

    #[inline(always)]
    fn mark(&mut self) {
        self.expected.mark();
        self.output.mark();
    }

    #[inline(always)]
    fn advance(&mut self, length: usize) {
        self.expected.advance(length);
        self.output.advance(length);
    }

    /// Returns what each side stops at.
    #[inline(always)]
    fn skip(&mut self, skipped: impl Fn(u8) -> bool + Copy) -> (Option<u8>, Option<u8>) {
        self.expected.skip(skipped);
        self.output.skip(skipped);
        (self.expected.peek(), self.output.peek())
    }

    /// Takes each side to its next token or its end.
    #[inline(always)]
    fn gap(&mut self) -> ControlFlow<()> {
        loop {
            let (expected, output) = (self.expected.peek(), self.output.peek());
            if expected == output && expected.is_some_and(is_space) {
                self.advance(1);
            } else if !expected.is_some_and(is_space) && !output.is_some_and(is_space) {
                self.mark();
                return Continue(());
            } else if self.is_text && self.output.ahead(2).starts_with(b"\r\n") {
                self.output.advance(1);
            } else if self.uneven_gap()? {
                return Continue(());
            }
        }
    }

    /// Goes on from where two gaps part. Returns whether it took both to their ends.
    fn uneven_gap(&mut self) -> ControlFlow<(), bool> {
        self.mark();
        if self.rules.mode == Mode::Tokens {
            self.skip(is_space);
            return Continue(true);
        }
        let exact = self.rules.mode == Mode::Exact;
        let ends_cleanly = exact && self.is_text && self.output_ends_cleanly();
        match self.skip(|byte| byte != b'\n' && is_space(byte)) {
            (Some(b'\n'), Some(b'\n')) => {
                if exact {
                    self.note(Deviation::Spacing(Mode::Lines))?;
                }
                return Continue(false);
            }
            // If either side has tokens left, the caller reports those.
            (None, _) | (_, None) => {
                if self.skip(is_space) == (None, None) && exact && !ends_cleanly {
                    self.note(Deviation::Spacing(Mode::Lines))?;
                }
            }
            (Some(one), Some(other)) if self.rules.mode == Mode::Words && one != b'\n' && other != b'\n' => {}
            _ => {
                self.note(Deviation::Spacing(Mode::Tokens))?;
                self.skip(is_space);
            }
        }
        Continue(true)
    }

    /// Whether the output ends here as the expected file would, but for its blank lines at the end
    /// or its lack of a final newline.
    fn output_ends_cleanly(&mut self) -> bool {
        let previous = self.expected.previous();
        match self.output.ahead(2) {
            [] => matches!(previous, None | Some(b'\n')),
            [b'\n'] => previous != Some(b'\n') && self.expected.peek().is_none(),
            _ => false,
        }
    }

    #[inline(always)]
    fn token(&mut self) -> ControlFlow<()> {
        let (Some(expected), Some(output)) = (self.expected.short_token(), self.output.short_token()) else {
            return self.long_token();
        };
        self.in_step = expected == output;
        let deviation = if self.in_step { None } else { deviation_between(&self.rules, expected, output) };
        let lengths = (expected.len(), output.len());
        self.expected.advance(lengths.0);
        self.output.advance(lengths.1);
        deviation.map_or(Continue(()), |deviation| self.note(deviation))
    }

    /// Compares tokens of any length piece by piece, and marks the first byte that differs.
    #[cold]
    fn long_token(&mut self) -> ControlFlow<()> {
        let mut numbers = self.rules.has_tolerance().then(<[DecimalReader; 2]>::default);
        let mut deviation = None;
        while !matches!(deviation, Some(Deviation::Wrong)) {
            let (expected, output) = (piece(&mut self.expected), piece(&mut self.output));
            if expected.is_empty() && output.is_empty() {
                break;
            }
            let folded = self.rules.ignore_case || deviation.is_some();
            let mut same = common_prefix(expected, output);
            if folded {
                let pairs = expected[same..].iter().zip(&output[same..]);
                same += pairs.take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count();
            }
            if let Some([one, other]) = &mut numbers {
                one.push(&expected[..same]);
                other.push(&output[..same]);
            }
            if same == 0 {
                let only_case =
                    expected.first().zip(output.first()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
                if deviation.replace(if only_case { Deviation::Case } else { Deviation::Wrong }).is_none() {
                    self.mark();
                }
            }
            self.advance(same);
        }
        let Some(deviation) = deviation else { return Continue(()) };
        if let Some([expected, output]) = numbers
            && let Some(expected) = finish_number(expected, &mut self.expected)
            && let Some(output) = finish_number(output, &mut self.output)
            && number::is_close(&self.rules, expected.as_bytes(), output.as_bytes())
        {
            return Continue(());
        }
        self.note(deviation)
    }
}

/// The next part of the current token; empty at its end.
fn piece<'a>(stream: &'a mut Stream) -> &'a [u8] {
    let ahead = stream.ahead(SHORT_TOKEN);
    &ahead[..token_length(&ahead[..ahead.len().min(SHORT_TOKEN)])]
}

/// Reads the rest of a token, and spells it in a bounded length if it is a number.
fn finish_number(mut reader: DecimalReader, stream: &mut Stream) -> Option<String> {
    while reader.may_be_number()
        && let part @ [_, ..] = piece(stream)
    {
        reader.push(part);
        let length = part.len();
        stream.advance(length);
    }
    reader.finish().map(|number| number.to_string())
}

/// How two tokens that are not the same bytes differ, unless the rules allow it.
#[inline(always)]
fn deviation_between(rules: &Comparison, expected: &[u8], output: &[u8]) -> Option<Deviation> {
    if rules.has_tolerance() && number::is_close(rules, expected, output) {
        None
    } else if same_letters(rules.dialect, expected, output) {
        (!rules.ignore_case).then_some(Deviation::Case)
    } else {
        Some(
            number::rounding_tolerance(rules, expected, output).map_or(Deviation::Wrong, Deviation::Rounding),
        )
    }
}

fn same_letters(dialect: Dialect, expected: &[u8], output: &[u8]) -> bool {
    // Asking for both cases keeps look-alikes such as the kelvin sign from passing for a letter.
    let beyond_ascii = || match (str::from_utf8(expected), str::from_utf8(output)) {
        (Ok(one), Ok(other)) => {
            one.to_lowercase() == other.to_lowercase() && one.to_uppercase() == other.to_uppercase()
        }
        _ => false,
    };
    expected.eq_ignore_ascii_case(output)
        || dialect == Dialect::Native && !expected.is_ascii() && beyond_ascii()
}
