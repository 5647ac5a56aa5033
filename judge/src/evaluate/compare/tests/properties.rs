//! Holds the streaming comparer against a plain one that has both texts in memory.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::base::testing::seeded;
use crate::evaluate::compare::scan::{is_space, token_length};

fn same_token(rules: &Comparison, expected: &str, output: &str) -> bool {
    let is_integer = |token: &str| token.bytes().all(|byte| byte.is_ascii_digit());
    let number = |token: &str| token.parse::<f64>().ok().filter(|value| value.is_finite());
    let close = number(expected).zip(number(output)).is_some_and(|(wanted, got)| {
        let error = (wanted - got).abs();
        rules.abs_tolerance.is_some_and(|bound| error <= bound)
            || rules.rel_tolerance.is_some_and(|share| error <= share * wanted.abs())
    });
    let exact_integers = rules.dialect == Dialect::Native && is_integer(expected) && is_integer(output);
    expected == output
        || rules.ignore_case && expected.eq_ignore_ascii_case(output)
        || close && !exact_integers
}

/// The tokens, and the text with each of them replaced by a dot.
fn take_apart(text: &str) -> (Vec<&str>, String) {
    let mut layout: Vec<_> = text.chars().map(|one| if one.is_whitespace() { one } else { '.' }).collect();
    layout.dedup_by(|one, other| *one == '.' && *other == '.');
    (text.split_whitespace().collect(), layout.into_iter().collect())
}

fn plainly_right(rules: &Comparison, expected: &str, output: &str) -> bool {
    let ((wanted, expected), (got, output)) = (take_apart(expected), take_apart(output));
    let same_layout = match rules.mode {
        Mode::Tokens => true,
        Mode::Words => {
            let count = |line: &str| line.split_whitespace().count();
            expected.trim_end().lines().map(count).eq(output.trim_end().lines().map(count))
        }
        Mode::Lines => {
            expected.trim_end().lines().map(str::trim_end).eq(output.trim_end().lines().map(str::trim_end))
        }
        Mode::Exact if rules.dialect == Dialect::Kattis => expected == output,
        Mode::Exact => {
            let output = output.replace("\r\n", "\n");
            let whole_lines = output.is_empty() || output.ends_with('\n');
            output == expected
                || !expected.ends_with('\n') && output == format!("{expected}\n")
                || whole_lines && expected.starts_with(&output)
        }
    };
    same_layout
        && wanted.len() == got.len()
        && wanted.iter().zip(got).all(|(one, other)| same_token(rules, one, other))
}

/// Gives its text in reads of these sizes, over and over.
struct Chunked<'a>(&'a [u8], std::iter::Cycle<std::slice::Iter<'a, usize>>);

impl Read for Chunked<'_> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        let size = to.len().min(*self.1.next().unwrap());
        self.0.read(&mut to[..size])
    }
}

fn streamed(rules: &Comparison, expected: &str, output: &str, sizes: &[usize]) -> Option<Difference> {
    let mut expected = Chunked(expected.as_bytes(), sizes.iter().cycle());
    let mut output = Chunked(output.as_bytes(), sizes[1..].iter().cycle());
    compare_streams(rules, rules.dialect == Dialect::Native, &mut expected, &mut output).unwrap()
}

fn rules() -> impl Strategy<Value = Comparison> {
    let tolerance = || select(&[None, None, Some(3e-3)][..]);
    let modes = select(&[Mode::Tokens, Mode::Words, Mode::Lines, Mode::Exact][..]);
    (modes, any::<bool>(), tolerance(), tolerance(), select(&[Dialect::Native, Dialect::Kattis][..]))
        .prop_map(|(mode, ignore_case, abs_tolerance, rel_tolerance, dialect)| Comparison {
            mode,
            ignore_case,
            abs_tolerance,
            rel_tolerance,
            dialect,
        })
}

/// Two texts made of the same parts, but for a few that are swapped for a relative.
fn texts() -> impl Strategy<Value = (String, String)> {
    let family = |members: &[&str]| members.iter().map(|member| member.to_string()).collect::<Vec<_>>();
    let pair = |members: Vec<String>| {
        (select(members.clone()), select(members), 0..5)
            .prop_map(|(one, other, dice)| (one.clone(), if dice == 0 { other } else { one }))
    };
    let (word, digits) = ("w".repeat(1023), "3".repeat(1100));
    let token = prop_oneof![
        4 => pair(family(&["yes", "YES", "Yes", "yes!"])),
        4 => pair(family(&["1000", "1001", "1000.0", "1e3", "1000.0001", "1E3"])),
        2 => pair(family(&["é", "\0", "nan", "", "a-longer-token", "a-longer-t0ken"])),
        1 => pair(family(&[&format!("{word}a"), &format!("{word}A"), &format!("{word}ab"), &format!("{word}Ab"), &word])),
        1 => pair(family(&[&format!("0.{digits}"), &format!("0.{digits}4"), "0.333"])),
    ];
    let gap =
        pair(family(&[" ", "\n", "\n", " \n", "\r\n", "\n\n", "\t", "\n ", "\x0b\x0c", "          \n", ""]));
    // Long enough at times to put the rest near where the buffer first drops its start.
    let lead = prop_oneof![30 => 0..3usize, 1 => 32_000..33_000usize];
    (lead, prop::collection::vec((token, gap), 0..8)).prop_map(|(lead, parts)| {
        let (mut expected, mut output) = ("1 2\n".repeat(lead), "1 2\n".repeat(lead));
        for (token, gap) in parts {
            expected.extend([token.0, gap.0]);
            output.extend([token.1, gap.1]);
        }
        (expected, output)
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn streaming_changes_nothing(
        rules in rules(),
        (mut expected, output) in texts(),
        sizes in prop::collection::vec(prop_oneof![1..4usize, 1..40usize, 1..9000usize], 2..5),
    ) {
        if rules.dialect == Dialect::Native {
            expected = expected.replace('\r', "");
        }
        let difference = streamed(&rules, &expected, &output, &sizes);
        prop_assert_eq!(difference.is_none(), plainly_right(&rules, &expected, &output));
        prop_assert_eq!(&difference, &streamed(&rules, &expected, &output, &[usize::MAX; 2]));
        let Some(difference) = difference else { return Ok(()) };

        let Mismatch { line, column, actual, .. } = &difference.mismatch;
        let lines = output.split_inclusive('\n').skip(*line as usize - 1);
        let there: String = lines.flat_map(str::chars).skip(*column as usize - 1).collect();
        prop_assert!(actual.starts_with('…') || there.starts_with(actual.trim_end_matches('…')));

        if difference.hint.as_ref().is_some_and(|hint| hint.starts_with("only the order")) {
            let [mut wanted, mut got] = [&expected, &output].map(|text| Vec::from_iter(text.split_whitespace()));
            wanted.sort_unstable();
            got.sort_unstable();
            prop_assert_eq!(wanted, got);
        } else if let Some(hint) = difference.hint.filter(|hint| hint.starts_with("only")) {
            let mut laxer = rules;
            laxer.ignore_case |= hint.contains("--ignore-case");
            if hint.contains("--compare") {
                laxer.mode = if hint.contains("--compare lines") { Mode::Lines } else { Mode::Tokens };
            }
            if let Some((_, rest)) = hint.split_once("--tolerance ") {
                laxer = laxer.with_tolerance(rest[..4].parse()?);
            }
            prop_assert_eq!(streamed(&laxer, &expected, &output, &sizes), None);
        }
    }

    #[test]
    fn words_find_the_whitespace_that_bytes_do(bytes in prop::collection::vec(any::<u8>(), 0..80)) {
        prop_assert_eq!(token_length(&bytes), bytes.iter().take_while(|byte| !is_space(**byte)).count());
    }

    #[test]
    fn an_error_on_the_bound_is_decided_exactly(wanted: i64, beyond in -2..3i128, sign in select(&[-1, 1][..]), relative: bool) {
        // In units of 1e-12, with `wanted` in units of 1e-6.
        let bound = if relative { i128::from(wanted).abs() } else { 1_000_000 };
        let got = i128::from(wanted) * 1_000_000 + sign * (bound + beyond);
        let rules = if relative { RELATIVE } else { ABSOLUTE };
        let close = number::is_close(&rules, format!("{wanted}e-6").as_bytes(), format!("{got}e-12").as_bytes());
        prop_assert_eq!(close, (bound + beyond).abs() <= bound);
    }

    #[test]
    fn a_number_read_in_pieces_has_the_same_value(token in "[+-]?[0-9.]{0,25}([eE][+-]?[0-9]{0,3})?[.e-]?") {
        let respelt = decimal::Decimal::parse(token.as_bytes()).map(|number| number.to_string().parse::<f64>().unwrap());
        prop_assert_eq!(respelt, token.parse().ok());
        prop_assert_eq!(number::value(Dialect::Native, token.as_bytes()), respelt.filter(|value| value.is_finite()));
    }
}
