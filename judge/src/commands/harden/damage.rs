//! Gives the checker damaged answers, and the validators damaged inputs.

use std::ops::Range;

use super::panel::Panel;
use crate::base::diagnostic::{Diagnostics, Fault};
use crate::base::units::MIB;
use crate::commands::probe;
use crate::engine::{HeldInput, Slot};
use crate::model::{Case, Hole, HoleKind, Verdict};

const CASES_TRIED: usize = 8;
const JUNK: &str = "~!@\u{7}";
const HUGE: &str = "9876543210987654321098765432109876543210";

struct Damage {
    words: &'static str,
    /// No problem allows it. Any other damage may be harmless by chance, and counts only if it always passes.
    is_certain: bool,
    /// It would leave most inputs valid.
    is_for_answers: bool,
    /// It gives `None` if it does not apply. The second text is that of another case.
    apply: fn(&str, &str) -> Option<String>,
    /// A second form of it, which has to pass once too. Some tasks take any larger number, or any odd one.
    control: Option<fn(&str) -> Option<String>>,
}

const fn certain(words: &'static str, apply: fn(&str, &str) -> Option<String>) -> Damage {
    Damage { words, is_certain: true, is_for_answers: false, apply, control: None }
}

const fn likely(
    words: &'static str,
    is_for_answers: bool,
    apply: fn(&str, &str) -> Option<String>,
) -> Damage {
    Damage { words, is_certain: false, is_for_answers, apply, control: None }
}

const DAMAGES: &[Damage] = &[
    certain("nothing in it", |text, _| tokens(text).next().map(|_| String::new())),
    certain("junk at its end", |text, _| Some(format!("{text}{JUNK}\n"))),
    certain("junk for its first token", |text, _| replace(text, tokens(text).next()?, JUNK)),
    certain("junk for its last token", |text, _| replace(text, tokens(text).last()?, JUNK)),
    likely("`nan` for its last number", false, |text, _| replace(text, numbers(text).last()?.0, "nan")),
    likely("a huge first number", false, |text, _| replace(text, numbers(text).next()?.0, HUGE)),
    likely("a huge last number", false, |text, _| replace(text, numbers(text).last()?.0, HUGE)),
    likely("a hugely negative last number", false, |text, _| {
        replace(text, numbers(text).last()?.0, &format!("-{HUGE}"))
    }),
    likely("its last token missing", true, |text, _| replace(text, tokens(text).last()?, "")),
    Damage {
        control: Some(|text| lowered(text, numbers(text).next()?)),
        ..likely("another first number", true, |text, _| changed(text, numbers(text).next()?))
    },
    Damage {
        control: Some(|text| lowered(text, numbers(text).last()?)),
        ..likely("another last number", true, |text, _| changed(text, numbers(text).last()?))
    },
    likely("the text of another case's", true, |text, other| (text != other).then(|| other.to_owned())),
];

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let pieces = text.split_inclusive(|letter: char| letter.is_ascii_whitespace()).scan(0, |end, piece| {
        *end += piece.len();
        Some(*end - piece.len()..*end - piece.len() + piece.trim_ascii_end().len())
    });
    pieces.filter(|span| !span.is_empty())
}

/// A longer run of digits may be a string, or a number of a problem about huge ones.
fn numbers(text: &str) -> impl Iterator<Item = (Range<usize>, f64)> {
    let value = |span: Range<usize>| {
        Some((span.clone(), text[span].parse::<f64>().ok().filter(|it| it.abs() < 1e19)?))
    };
    tokens(text).filter_map(value)
}

fn replace(text: &str, span: Range<usize>, with: &str) -> Option<String> {
    Some([&text[..span.start], with, &text[span.end..]].concat())
}

/// The change is too large for any tolerance.
fn changed(text: &str, (span, number): (Range<usize>, f64)) -> Option<String> {
    replace(text, span, &(2.0 * number + number.signum()).to_string())
}

fn lowered(text: &str, (span, number): (Range<usize>, f64)) -> Option<String> {
    replace(text, span, &(number - 1.0).to_string())
}

/// What a program said to one damaged text.
struct Reply<'c> {
    case: &'c Case,
    text: String,
    verdict: Verdict,
}

/// The first damage that the program crashes on, and the first that it accepts.
fn flaws<'c>(
    panel: &Panel<'_>,
    texts: &[(&'c Case, String)],
    are_answers: bool,
    ask: impl Fn(&mut Slot<'_>, &Case, &str) -> Result<Verdict, Fault> + Sync,
) -> Result<Vec<(&'static str, Reply<'c>)>, Fault> {
    let mut flaws: Vec<(&str, Reply<'_>)> = Vec::new();
    for damage in DAMAGES.iter().filter(|damage| are_answers || !damage.is_for_answers) {
        let others = texts.iter().cycle().skip(1);
        let damaged = texts
            .iter()
            .zip(others)
            .filter_map(|((case, text), (_, other))| Some((*case, (damage.apply)(text, other)?)));
        let replies =
            panel.toolkit.session.pool.map(&damaged.collect::<Vec<_>>(), |slot, (case, text)| {
                Ok(Reply { case, text: text.clone(), verdict: ask(slot, case, text)? })
            })?;
        let mut counts = damage.is_certain || replies.iter().all(|reply| reply.verdict == Verdict::Ac);
        if let Some(control) = damage.control.filter(|_| counts) {
            let passes = |slot: &mut Slot<'_>, (case, text): &(&Case, String)| {
                control(text).map_or(Ok(false), |text| Ok(ask(slot, case, &text)? == Verdict::Ac))
            };
            counts = panel.toolkit.session.pool.map(texts, passes)?.contains(&true);
        }
        for reply in replies {
            let is_flaw = reply.verdict == Verdict::Je || reply.verdict == Verdict::Ac && counts;
            if is_flaw && flaws.iter().all(|(_, known)| known.verdict != reply.verdict) {
                flaws.push((damage.words, reply));
            }
        }
    }
    Ok(flaws)
}

fn tried<'p>(panel: &'p Panel<'_>) -> Vec<&'p Case> {
    let small = &panel.cases[..panel.cases.partition_point(|case| case.bytes <= MIB)];
    probe::spread(small, CASES_TRIED).map(|test| &test.case).collect()
}

pub fn checker(panel: &Panel<'_>) -> Result<Vec<Hole>, Fault> {
    let (toolkit, problem) = (panel.toolkit, panel.toolkit.problem);
    let Some(checker) = probe::checker(problem) else {
        return Ok(Vec::new());
    };
    // An expected file need not be in the form of an output, so a solution's output is what is damaged.
    let outputs = toolkit.session.pool.map(&tried(panel), |slot, &case| {
        let (trial, mut output) =
            (toolkit.trial(slot, &panel.accepted[0].program, case, panel.limits)?, Vec::new());
        let has_ended = trial.answer(slot, &mut output)?.verdict == Verdict::Ac;
        Ok(String::from_utf8(output).ok().filter(|_| has_ended).map(|output| (case, output)))
    })?;
    let outputs: Vec<_> = outputs.into_iter().flatten().collect();
    let flaws = flaws(panel, &outputs, true, |slot, case, text| {
        Ok(probe::verdict_on_junk(
            toolkit.award(case),
            &toolkit.check_output(slot, case, &mut text.as_bytes())?,
        ))
    })?;
    let name = problem.show(&checker.source.path);
    let hole = |(damage, reply): (&str, Reply<'_>)| {
        let does = if reply.verdict == Verdict::Je {
            "fails, where it should say wrong answer, on"
        } else {
            "accepts"
        };
        let message = format!("the checker {name} {does} an answer to {} with {damage}", reply.case.name);
        Hole { program: Some(name.clone()), ..Hole::new(HoleKind::Checker, message, reply.text.as_bytes()) }
    };
    Ok(flaws.into_iter().map(hole).collect())
}

pub fn validators(panel: &Panel<'_>, diagnostics: &mut Diagnostics) -> Result<Vec<Hole>, Fault> {
    let (toolkit, validation) = (panel.toolkit, &panel.toolkit.problem.validation);
    let names: Vec<_> =
        probe::validators(toolkit.problem).iter().map(|it| toolkit.problem.show(&it.source.path)).collect();
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let mut inputs = Vec::new();
    for case in tried(panel) {
        inputs.extend(String::from_utf8(HeldInput::of_case(case)?.text).ok().map(|input| (case, input)));
    }
    let flaws = flaws(panel, &inputs, false, |slot, case, text| {
        // What the spec accepts is not damaged.
        let is_valid = toolkit.spec(&case.name)?.is_some_and(|spec| spec.accepts(text.as_bytes()));
        let input = HeldInput::new(text.into())?;
        Ok(if !is_valid && toolkit.ask_validators(slot, case, Some(&input))?.is_none() {
            Verdict::Ac
        } else {
            Verdict::Wa
        })
    })?;
    let (names, mut holes) = (names.join(" and "), Vec::new());
    for (damage, Reply { case, text, .. }) in flaws {
        let message = format!("the validator {names} accepts the input of {} with {damage}", case.name);
        match &validation.spec {
            // The spec validates too, and a program beside it often checks only what the spec cannot say.
            Some(spec) => diagnostics.note(format!("{message}; {} rejects it", spec.shown)),
            None => holes.push(Hole {
                program: Some(names.clone()),
                ..Hole::new(HoleKind::Validator, message, text.as_bytes())
            }),
        }
    }
    Ok(holes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_damage_changes_one_thing() {
        let damaged: Vec<_> =
            DAMAGES.iter().map(|damage| (damage.apply)("YES\n-1  é 2.5\n", "NO\n").unwrap()).collect();
        let damaged: Vec<_> =
            damaged.iter().map(|text| text.replace(JUNK, "JUNK").replace(HUGE, "HUGE")).collect();
        let expected = [
            "",
            "YES\n-1  é 2.5\nJUNK\n",
            "JUNK\n-1  é 2.5\n",
            "YES\n-1  é JUNK\n",
            "YES\n-1  é nan\n",
            "YES\nHUGE  é 2.5\n",
            "YES\n-1  é HUGE\n",
            "YES\n-1  é -HUGE\n",
            "YES\n-1  é \n",
            "YES\n-3  é 2.5\n",
            "YES\n-1  é 6\n",
            "NO\n",
        ];
        assert_eq!(damaged, expected);
    }

    #[test]
    fn a_blank_text_can_only_gain_junk() {
        let applies = DAMAGES.iter().filter(|damage| (damage.apply)("\n", "\n").is_some());
        assert_eq!(applies.map(|damage| damage.words).collect::<Vec<_>>(), ["junk at its end"]);
    }
}
