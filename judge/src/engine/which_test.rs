//! Finds which test of an input of many failed. It says nothing unless that is certain.

use super::explain::if_possible;
use super::{HeldInput, parse_spec};
use crate::base::diagnostic::Fault;
use crate::base::text;
use crate::base::units::MIB;
use crate::evaluate::Trial;
use crate::exec::Runner;
use crate::model::{CaseResult, FailedTest, Verdict};
use crate::spec::outline;

/// Beyond these, the search would keep the user waiting.
const LARGEST_INPUT: u64 = 8 * MIB;
const MOST_RERUN_MS: f64 = 1500.0;

struct Tests<'a> {
    trial: Trial<'a>,
    lines: Vec<&'a [u8]>,
    /// The line on which each test starts, and then the number of lines.
    starts: Vec<usize>,
}

/// It fails only if it is interrupted.
pub fn find(runner: &mut Runner, trial: Trial<'_>, failure: &mut CaseResult) -> Result<(), Fault> {
    let is_traceable =
        trial.task.has_answers() && (failure.verdict == Verdict::Re || failure.mismatch.is_some());
    let Some([input, answer]) = is_traceable.then(|| trial.texts(runner, LARGEST_INPUT)).flatten() else {
        return Ok(());
    };
    let found = match parse_spec(trial.problem, &trial.case.name, None) {
        Ok(spec) => spec.test_starts(&input),
        Err(_) => outline::test_starts(&input),
    };
    let Some((mut starts, is_sure)) = found.filter(|(starts, _)| starts.len() > 1) else { return Ok(()) };
    let (lines, of): (Vec<_>, _) = (input.split_inclusive(|&byte| byte == b'\n').collect(), starts.len());
    starts.push(lines.len());
    let tests = Tests { trial, lines, starts };
    if let Some(Some(test)) = if_possible(tests.culprit(runner, &answer, failure, is_sure))? {
        let mut excerpt = text::head(&mut &tests.text(test..test + 1)[..]).unwrap_or_default();
        excerpt.lines.iter_mut().for_each(|line| line.number += tests.starts[test] as u64);
        let detail = failure.detail_mut();
        (detail.test, detail.test_input) = (Some(FailedTest { index: test + 1, of }), Some(excerpt));
    }
    Ok(())
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    outline::split(text).concat()
}

impl Tests<'_> {
    fn text(&self, tests: std::ops::Range<usize>) -> Vec<u8> {
        self.lines[self.starts[tests.start]..self.starts[tests.end]].concat()
    }

    /// What the solution prints for these tests alone. It is `None` if the run fails.
    fn output(&self, runner: &mut Runner, tests: std::ops::Range<usize>) -> Result<Option<Vec<u8>>, Fault> {
        let input = HeldInput::new([format!("{}\n", tests.len()).into_bytes(), self.text(tests)].concat())?;
        let mut output = Vec::new();
        let run = Trial { held: input.with_answer(b""), ..self.trial }.answer(runner, &mut output)?;
        Ok((run.verdict == Verdict::Ac).then_some(output))
    }

    /// Whether the test prints the line of its own number. Where some print nothing, another may.
    fn prints_line(&self, runner: &mut Runner, test: usize) -> Result<bool, Fault> {
        let mut lines = |tests: usize| {
            Ok::<_, Fault>(self.output(runner, 0..tests)?.map(|it| outline::split(it.trim_ascii_end()).len()))
        };
        Ok((test == 0 || lines(test)?.is_none_or(|lines| lines <= test))
            && lines(test + 1)?.is_none_or(|lines| lines > test))
    }

    /// The position of the failing test. Unless it `is_sure`, the "tests" may be the items of a mere list.
    fn culprit(
        &self,
        runner: &mut Runner,
        answer: &[u8],
        failure: &CaseResult,
        is_sure: bool,
    ) -> Result<Option<usize>, Fault> {
        let (count, answers) =
            (self.starts.len() - 1, answer.trim_ascii_end().split(|&byte| byte == b'\n').collect::<Vec<_>>());
        let may_rerun = |times: u32| failure.wall_ms * f64::from(times) < MOST_RERUN_MS;
        // Records that share one answer, such as sets and their sizes, look just like tests.
        if answers.len() < count {
            return Ok(None);
        }
        // Items are tests if each is answered alone as it is among the others.
        let mut stands_alone = |test: usize| {
            let alone = self.output(runner, test..test + 1)?;
            Ok::<_, Fault>(alone.is_some_and(|alone| tokens(&alone) == tokens(answers[test])))
        };
        let focus = failure.detail.as_ref().and_then(|detail| detail.expected.as_ref()?.focus);
        let line = focus.map(|(line, _)| line as usize - 1).filter(|&line| line < answers.len());
        let has_own_line = answers.len() == count && answers.iter().all(|line| !line.trim_ascii().is_empty());
        let mut others = (0..count).rev().filter(|&test| Some(test) != line).take(2);
        if !(is_sure
            || has_own_line
                && may_rerun(1)
                && others.try_fold(true, |all, test| Ok::<_, Fault>(all && stands_alone(test)?))?)
        {
            return Ok(None);
        }
        if let Some(line) = line.filter(|_| has_own_line)
            && (!may_rerun(2) || self.prints_line(runner, line)?)
        {
            // A token too many or too few shifts the rest, so the line must be the same on both sides.
            return Ok(failure
                .mismatch
                .as_ref()
                .is_some_and(|it| it.line as usize == line + 1)
                .then_some(line));
        }
        if !may_rerun(count.ilog2() + 1) || line.is_none() && failure.verdict != Verdict::Re {
            return Ok(None);
        }

        // The culprit is the last of the fewest first tests that crash, or whose output reaches the mismatch.
        let before = focus.zip(line).map(|((_, column), line)| {
            tokens(&answers[..line].join(&b'\n')).len()
                + tokens(answers[line].get(..column as usize - 1).unwrap_or_default()).len()
        });
        let (mut good, mut bad, mut printed) = (0, count, 0);
        while good + 1 < bad {
            let middle = usize::midpoint(good, bad);
            match (self.output(runner, 0..middle)?.map(|output| tokens(&output).len()), before) {
                (None, Some(_)) => return Ok(None),
                (Some(length), _) if before.is_none_or(|before| length <= before) => {
                    (good, printed) = (middle, length)
                }
                _ => bad = middle,
            }
        }
        // A test that prints too little shows as a mismatch at the start of the next one.
        let is_word = |token: &String| token.starts_with(char::is_alphabetic);
        let is_other_word =
            failure.mismatch.as_ref().is_some_and(|it| is_word(&it.expected) && is_word(&it.actual));
        let is_regular = answers.len() % count == 0 && line == Some(good * (answers.len() / count));
        Ok((before != Some(printed) || good == 0 || is_other_word || is_regular).then_some(good))
    }
}
