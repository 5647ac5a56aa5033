//! Puts a mismatch into words.

use super::scan::{is_space, token_length};
use super::walk::Divergence;
use super::{Difference, number};
use crate::base::text::{Position, Window, spell};
use crate::model::{Comparison, Dialect, Mismatch, Mode};

/// A token that agrees for fewer bytes than this is pointed at as a whole.
const NEAR: usize = 32;
/// The most bytes quoted from the mismatch on, and from before it in a long token.
const QUOTED: (usize, usize) = (48, 12);

pub fn explain(rules: &Comparison, is_text: bool, divergence: Divergence) -> Difference {
    let Divergence { mut expected, mut output, in_gap, accepted_by } = divergence;
    let inside_token = !in_gap && focus_tokens(rules, &mut expected, &mut output);
    let [wanted, got] = [&expected, &output].map(|side| {
        let bytes = if in_gap { spacing_at(side) } else { token_at(side) };
        (bytes, quote(side, bytes, inside_token))
    });
    let Position { line, column } = output.place();
    let mut message = format!(
        "line {line}, column {column}: expected {}, got {}",
        describe(&wanted.1, "nothing more"),
        describe(&got.1, "the end of the output")
    );
    let tokens = (!in_gap && !inside_token).then_some((wanted.0, got.0));
    if let Some(error) = tokens.and_then(|(wanted, got)| numeric_error(rules, wanted, got)) {
        message = format!("{message} ({error})");
    }
    let hint = match accepted_by {
        Some(laxer) => Some(remedy(rules, &laxer)),
        None => likely_cause(wanted.0, got.0, &output)
            .or_else(|| reordering(rules, &expected, &output))
            .map(str::to_owned),
    };
    let keep_returns = rules.mode == Mode::Exact && !is_text;
    Difference {
        mismatch: Mismatch { line, column, expected: wanted.1, actual: got.1 },
        message,
        hint,
        expected: expected.excerpt(keep_returns),
        output: output.excerpt(keep_returns),
    }
}

fn is_inside_character(side: &Window, at: usize) -> bool {
    side.bytes.get(at).is_some_and(|byte| byte & 0xc0 == 0x80)
}

/// Moves both sides to the first character that differs if that is deep inside their tokens, and
/// says so; or else to the start of the tokens.
fn focus_tokens(rules: &Comparison, expected: &mut Window, output: &mut Window) -> bool {
    let pairs = token_at(expected).iter().zip(token_at(output));
    let same = pairs.take_while(|(a, b)| a == b || rules.ignore_case && a.eq_ignore_ascii_case(b)).count();
    let agreed = |side: &Window| {
        side.bytes[..side.focus + same].iter().rev().take_while(|byte| !is_space(**byte)).count()
    };
    let agreed = agreed(expected).min(agreed(output));
    let back = match agreed {
        ..NEAR => agreed,
        _ => (0..4).find(|back| !is_inside_character(output, output.focus + same - back)).unwrap_or(0),
    };
    expected.focus = expected.focus + same - back;
    output.focus = output.focus + same - back;
    agreed >= NEAR
}

fn token_at(side: &Window) -> &[u8] {
    let rest = &side.bytes[side.focus..];
    &rest[..token_length(rest)]
}

/// A line end, or else the blanks at the focus with the token that follows them.
fn spacing_at(side: &Window) -> &[u8] {
    let rest = &side.bytes[side.focus..];
    let blanks = rest.iter().take_while(|byte| **byte != b'\n' && is_space(**byte)).count();
    if rest.starts_with(b"\n") { b"\n" } else { &rest[..blanks + token_length(&rest[blanks..])] }
}

/// `bytes`, which start at the focus, cut to size between characters.
fn quote(side: &Window, bytes: &[u8], with_lead: bool) -> String {
    let boundary = |at: usize| (at..at + 4).find(|at| !is_inside_character(side, *at)).unwrap_or(at);
    let from = if with_lead { boundary(side.focus - QUOTED.1) } else { side.focus };
    let end = side.focus + bytes.len();
    let to = end.min(boundary(side.focus + QUOTED.0));
    let dots = |cut| if cut { "…" } else { "" };
    format!("{}{}{}", dots(with_lead), spell(&side.bytes[from..to]), dots(to < end))
}

fn describe(quoted: &str, at_end: &str) -> String {
    match quoted {
        "" => at_end.into(),
        "\n" => "a line break".into(),
        " " => "a space".into(),
        "\t" => "a tab".into(),
        "\r" => "a carriage return".into(),
        _ if quoted.bytes().all(|byte| byte == b' ') => format!("{} spaces", quoted.len()),
        _ => format!("`{quoted}`"),
    }
}

/// Why a tolerance did not cover two numbers.
fn numeric_error(rules: &Comparison, wanted: &[u8], got: &[u8]) -> Option<String> {
    let value = |token| number::value(rules.dialect, token).filter(|_| rules.has_tolerance());
    let error = (value(wanted)? - value(got)?).abs();
    if rules.dialect == Dialect::Native && number::is_integer(wanted) && number::is_integer(got) {
        return Some("two integers compare exactly, whatever the tolerance".into());
    }
    let allowed = number::allowed_error(rules, value(wanted)?);
    // Just past the tolerance, it takes more digits to tell the two apart.
    let digits =
        (2..17).find(|&digits| format!("{error:.digits$e}") != format!("{allowed:.digits$e}")).unwrap_or(2);
    (error > allowed).then(|| format!("off by {error:.digits$e}, where {allowed:.digits$e} is allowed"))
}

/// What alone differs, and the flags that make `rules` into the `laxer` ones that accept it.
fn remedy(rules: &Comparison, laxer: &Comparison) -> String {
    let mut changes = Vec::new();
    if laxer.mode != rules.mode {
        changes.push(match laxer.mode {
            Mode::Lines => ("whitespace at the ends of lines", "--compare lines".to_owned()),
            _ => ("whitespace", "--compare tokens".to_owned()),
        });
    }
    if laxer.ignore_case != rules.ignore_case {
        changes.push(("letter case", "--ignore-case".to_owned()));
    }
    if (laxer.abs_tolerance, laxer.rel_tolerance) != (rules.abs_tolerance, rules.rel_tolerance)
        && let Some(tolerance) = laxer.abs_tolerance
    {
        changes.push(("the rounding of numbers", format!("--tolerance {tolerance:e}")));
    }
    let (what, flags): (Vec<_>, Vec<_>) = changes.into_iter().unzip();
    let verb = if what.len() == 1 { "differs" } else { "differ" };
    let hint = format!("only {} {verb}; `{}` would accept it", what.join(" and "), flags.join(" "));
    match rules.dialect {
        Dialect::Native => format!(
            "{hint}. To keep that, put {} in problem.json (in a flat round, tests/NAME/problem.json)",
            setting(laxer)
        ),
        Dialect::Kattis => hint,
    }
}

/// The line of `problem.json` that gives these rules.
fn setting(rules: &Comparison) -> String {
    let mode = match rules.mode {
        Mode::Tokens => None,
        Mode::Words => Some("words"),
        Mode::Lines => Some("lines"),
        Mode::Exact => Some("exact"),
    };
    let keys = [
        mode.map(|mode| format!("\"mode\": \"{mode}\"")),
        rules.ignore_case.then(|| "\"ignore_case\": true".to_owned()),
        rules.abs_tolerance.map(|tolerance| format!("\"abs_tolerance\": {tolerance:e}")),
        rules.rel_tolerance.map(|tolerance| format!("\"rel_tolerance\": {tolerance:e}")),
    ];
    format!("`\"compare\": {{{}}}`", keys.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// The same tokens in another order are often another right answer. Only texts that are seen whole can show it.
fn reordering(rules: &Comparison, expected: &Window, output: &Window) -> Option<&'static str> {
    let sorted = |side: &Window| {
        let tokens = side.bytes.split(|byte| is_space(*byte)).filter(|token| !token.is_empty());
        let mut tokens: Vec<_> = tokens.map(<[u8]>::to_vec).collect();
        tokens.sort_unstable();
        (!side.goes_on && (side.start.line, side.start.column) == (1, 1)).then_some(tokens)
    };
    (rules.dialect == Dialect::Native && sorted(expected)? == sorted(output)?).then_some(
        "only the order differs; if several answers are right, `judge new --with checker PROBLEM` starts a checker",
    )
}

/// A cause that is hard to see in the two texts.
fn likely_cause(wanted: &[u8], got: &[u8], output: &Window) -> Option<&'static str> {
    let only_in = |one: &[u8], other: &[u8], characters: &str| {
        let [one, other] = [one, other].map(String::from_utf8_lossy);
        characters.chars().any(|character| one.contains(character) && !other.contains(character))
    };
    let is_broken = |token: &[u8]| {
        str::from_utf8(token).is_err_and(|error| error.error_len().is_some() || token.len() < NEAR)
    };
    if output.bytes.is_empty() {
        Some("the solution printed nothing")
    } else if only_in(got, wanted, "\u{feff}") {
        Some("the output holds a byte order mark; print UTF-8 without one")
    } else if only_in(got, wanted, "\0") {
        Some("the output holds a NUL byte; a string may be printed past its end, or as UTF-16")
    } else if only_in(wanted, got, "\u{a0}\u{202f}\u{200b}\u{feff}\u{2212}\u{2013}") {
        Some(
            "the expected file holds a typographic space or dash, or an invisible mark, as pasted text does; retype it",
        )
    } else if only_in(wanted, got, "\0") {
        Some("the expected file holds a NUL byte; if it is meant to be text, save it again as UTF-8")
    } else if is_broken(wanted) && !is_broken(got) && !got.is_ascii() {
        Some("the output is UTF-8 here but the expected file is not; save it as UTF-8")
    } else {
        None
    }
}
