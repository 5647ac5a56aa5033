//! What a checker's or an interactor's exit means, in each protocol.

use crate::model::{CaseResult, Credit, Verdict};

const LONGEST_MESSAGE: usize = 1000;
/// What testlib adds to the exit code of a partial score under `-DTESTSYS`.
const TESTSYS_BASE: f64 = 50.0;

/// `Ac`, `Wa` or `Je`, with the program's own words.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: String,
    pub credit: Option<Credit>,
}

impl Judgement {
    pub fn new(verdict: Verdict, message: &str) -> Self {
        Self { verdict, message: message.trim().to_owned(), credit: None }
    }

    /// An earlier checker's award stands, unless this one rejects or gives its own.
    pub fn apply(self, result: &mut CaseResult) {
        result.credit = self.credit.or(result.credit.filter(|_| self.verdict == Verdict::Ac));
        (result.verdict, result.message) = (self.verdict, self.message);
    }

    fn with(self, credit: Option<Credit>) -> Self {
        Self { credit, ..self }
    }
}

/// Keeps the start and the end of a long message, and whichever of `sought` it holds.
pub fn shorten(message: &str, sought: &[String]) -> String {
    let message = message.trim();
    if message.len() <= LONGEST_MESSAGE {
        return message.to_owned();
    }
    let start = &message[..message.floor_char_boundary(LONGEST_MESSAGE / 2)];
    let end = &message[message.ceil_char_boundary(message.len() - LONGEST_MESSAGE / 2)..];
    let is_cut = |words: &&str| message.contains(words) && !start.contains(words) && !end.contains(words);
    let middle = sought.iter().map(String::as_str).filter(is_cut);
    [start].into_iter().chain(middle).chain([end]).collect::<Vec<_>>().join(" … ")
}

/// Other protocols always exit with 0, and give the verdict on stdout. Taken for testlib's, all would be `AC`.
pub fn refuse_foreign(stdout: &str) -> Result<(), String> {
    let line = stdout.trim().lines().next().unwrap_or_default().trim().to_lowercase();
    let mut words =
        line.split(|c: char| c.is_whitespace() || "{}\"':=,!".contains(c)).filter(|it| !it.is_empty());
    let (first, second) = (words.next().unwrap_or_default().trim_end_matches('.'), words.next());
    let is_score = |word: &str| number(word).is_some_and(|score| (0.0..=100.0).contains(&score));
    let is_rejection = |word: &str| matches!(word, "wrong" | "wa" | "incorrect" | "rejected");
    let is_verdict = match second {
        None => is_score(first) || matches!(first, "no" | "false" | "fail" | "failed" | "pe" | "ie"),
        Some(second) if is_score(first) => is_rejection(second),
        Some(second) => {
            matches!(first, "score" | "points" | "verdict") && (is_score(second) || is_rejection(second))
        }
    };
    // After `OK`, a sinol checker prints a comment and then a percentage.
    let is_partial = first == "ok"
        && stdout.lines().nth(2).and_then(|line| number(line.trim())).is_some_and(|it| it < 100.0);
    match is_verdict || is_partial || is_rejection(first) {
        true => Err("exited with status 0 and printed its verdict, as in another system's protocol; \
                     make it exit with 0 to accept and with 1 to reject, and print to stderr. \
                     If it is written for CMS, set its \"protocol\" to \"cms\""
            .to_owned()),
        false => Ok(()),
    }
}

/// Reads a testlib program's verdict. An error says what is wrong, in words that follow the program's name.
///
/// The words may quote the solution, which must not raise its own award so. `is_quoted` tells whether the
/// solution printed a text.
pub fn testlib(code: i32, stderr: &str, is_quoted: &dyn Fn(&str) -> bool) -> Result<Judgement, String> {
    const PARTIAL: &str = "partially correct (";
    let after = |start| stderr.lines().filter_map(move |line| line.strip_prefix(start));
    // `_pc(n)` exits with n, so only its words tell it from the other codes.
    let percents = after(PARTIAL).filter_map(|rest| number(rest.split(')').next()?));
    let fitting = percents.filter(|&n| code == 0 || [n, n + TESTSYS_BASE].contains(&code.into()));
    // With status 0 the words can only lower the award, so to ignore them would be to raise it.
    if let Some(percent) = fitting.reduce(f64::min).filter(|_| code == 0 || !is_quoted(PARTIAL)) {
        return Ok(Judgement::new(Verdict::Ac, stderr).with(Some(Credit::Share(percent / 100.0))));
    }
    match code {
        0 if stderr.starts_with(PARTIAL) => Err("gave a partial score that cannot be read".to_owned()),
        0 if contradicts_acceptance(stderr) => {
            Err("exited with status 0, which accepts, though its words say \
            otherwise; make it exit with 1 to reject, and with 7 after `points X`"
                .to_owned())
        }
        0 => Ok(Judgement::new(Verdict::Ac, stderr)),
        // Wrong answer, wrong format, output left over, and an early end of file.
        1 | 2 | 4 | 8 => Ok(Judgement::new(Verdict::Wa, stderr)),
        3 => Err("failed".to_owned()),
        7 if stderr.starts_with("points points_info=") => {
            Err("called `quitpi`, which leaves the score to a scorer; make it call `quitp`".to_owned())
        }
        7 => {
            let awards =
                after("points ").chain([stderr]).filter_map(|rest| number(rest.split_whitespace().next()?));
            let points = awards.reduce(f64::min);
            let points = points.ok_or("exited with status 7 but did not print `points X`")?;
            Ok(Judgement::new(Verdict::Ac, stderr).with(Some(Credit::Points(points))))
        }
        KATTIS_ACCEPTS | KATTIS_REJECTS => Err(format!(
            "exited with status {code}, as in the Kattis protocol; set its \"protocol\" to \"kattis\""
        )),
        _ => Err(format!("exited with status {code}, which means nothing in the testlib protocol")),
    }
}

/// Some systems read only testlib's words, so their checkers need not exit with its codes.
fn contradicts_acceptance(stderr: &str) -> bool {
    let line = stderr.lines().next().unwrap_or_default().to_lowercase();
    let points = line.strip_prefix("points ").and_then(|rest| number(rest.split_whitespace().next()?));
    points.is_some() || ["wrong answer", "wrong output format"].iter().any(|words| line.starts_with(words))
}

pub const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;

/// `feedback` gives the text of a file in the feedback folder.
pub fn kattis(
    code: i32,
    stderr: &str,
    feedback: &dyn Fn(&str) -> Option<String>,
) -> Result<Judgement, String> {
    let verdict = match code {
        KATTIS_ACCEPTS => Verdict::Ac,
        KATTIS_REJECTS => Verdict::Wa,
        _ => return Err(format!("exited with status {code}, but the Kattis protocol has only 42 and 43")),
    };
    let read = |name: &str| {
        feedback(name).map(|text| number(text.trim()).ok_or_else(|| format!("wrote no number in {name}")))
    };
    let credit = match (read("score.txt").transpose()?, read("score_multiplier.txt").transpose()?) {
        (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".to_owned()),
        (points, share) => points.map(Credit::Points).or(share.map(Credit::Share)),
    };
    let messages = ["judgemessage.txt", "teammessage.txt"].into_iter().filter_map(feedback);
    let message = messages.into_iter().find(|text| !text.trim().is_empty());
    Ok(Judgement::new(verdict, message.as_deref().unwrap_or(stderr)).with(credit))
}

/// The first line of stdout is the part of the case's worth that the solution earns.
pub fn cms(stdout: &str, stderr: &str) -> Result<Judgement, String> {
    let line = stdout.lines().next().unwrap_or_default().trim();
    let Some(share) = number(line).filter(|share| (0.0..=1.0).contains(share)) else {
        let printed =
            if line.is_empty() { "nothing".to_owned() } else { format!("`{}`", shorten(line, &[])) };
        return Err(format!(
            "printed {printed}, but in the CMS protocol its first line is a score from 0 to 1"
        ));
    };
    let (first, rest) = stderr.split_once('\n').unwrap_or((stderr, ""));
    let first = match first.strip_prefix("translate:").map(str::trim) {
        Some("success") => "the output is correct",
        Some("partial") => "the output is partly correct",
        Some("wrong") => "the output is not correct",
        _ => first,
    };
    let verdict = if share > 0.0 { Verdict::Ac } else { Verdict::Wa };
    let credit = (share > 0.0 && share < 1.0).then_some(Credit::Share(share));
    Ok(Judgement::new(verdict, &format!("{first}\n{rest}")).with(credit))
}

/// CMS has no way for a checker or a manager to fail, so the testlib of TPS gives 0 and says so in words.
pub fn tps_failure(stderr: &str) -> Option<String> {
    stderr.starts_with("Judge Failure").then(|| shorten(stderr, &[]))
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn credit(code: i32, stderr: &str) -> Option<Credit> {
        testlib(code, stderr, &|_| false).unwrap().credit
    }

    #[test]
    fn partial_scores_are_told_from_the_codes_that_they_share() {
        assert_eq!(credit(0, "partially correct (0) none"), Some(Credit::Share(0.0)));
        assert_eq!(credit(3, "partially correct (3) few"), Some(Credit::Share(0.03)));
        assert_eq!(credit(7, "debug\npoints 0.5 half"), Some(Credit::Points(0.5)));
        assert_eq!(credit(75, "partially correct (25)"), Some(Credit::Share(0.25)));
        assert!(testlib(7, "points nan", &|_| false).is_err());
        assert!(testlib(7, "points points_info=good", &|_| false).unwrap_err().contains("quitpi"));
    }

    #[test]
    fn quoting_the_solution_never_raises_an_award() {
        for stderr in [
            "points 0.5 for:\npoints 1",
            "read\npoints 0.5\npoints 1",
            "points 1\npoints 0.5",
            "0.5\npoints 1",
        ] {
            assert_eq!(credit(7, stderr), Some(Credit::Points(0.5)), "{stderr}");
        }
        assert_eq!(testlib(1, "partially correct (1)", &|_| true).unwrap().credit, None);
        let partial = testlib(0, "read it\npartially correct (10)", &|_| true).unwrap();
        assert_eq!(partial.credit, Some(Credit::Share(0.1)));
    }

    #[test]
    fn words_that_reject_are_no_pass_with_status_0() {
        for stderr in ["wrong answer 1st numbers differ", "Wrong Answer\n", "points 0.5"] {
            assert!(testlib(0, stderr, &|_| false).is_err(), "{stderr}");
        }
        for stderr in ["ok no wrong answer", "points are in order"] {
            assert_eq!(credit(0, stderr), None);
        }
    }

    #[test]
    fn a_verdict_on_stdout_is_another_protocol() {
        for stdout in ["0.0\n", "1", "100\n", "WRONG\nline 3\n", "OK\nalmost\n50\n"] {
            assert!(refuse_foreign(stdout).is_err(), "{stdout}");
        }
        for stdout in ["Wrong Answer!", "NO\n", "False", "0.0\nbad", "0 wrong", "Score: 0", r#"{"score": 0}"#]
        {
            assert!(refuse_foreign(stdout).is_err(), "{stdout}");
        }
        for stdout in ["", "OK\n", "Correct!", "no path exists", "3 numbers\n", "12345\n"] {
            assert_eq!(refuse_foreign(stdout), Ok(()));
        }
    }

    #[test]
    fn a_cms_score_is_the_first_line_and_nothing_else() {
        let read = |stdout| cms(stdout, "translate:partial\nof 7").map(|it| (it.verdict, it.credit));
        assert_eq!(read("1.0\n"), Ok((Verdict::Ac, None)));
        assert_eq!(read(" 0.25 \r\n1\n"), Ok((Verdict::Ac, Some(Credit::Share(0.25)))));
        assert_eq!(read("0\n1\n"), Ok((Verdict::Wa, None)));
        for stdout in ["", "\n1", "1 ok", "100", "-1", "nan"] {
            assert!(read(stdout).is_err(), "{stdout}");
        }
        assert_eq!(
            cms("0.5", "translate:partial\nof 7").unwrap().message,
            "the output is partly correct\nof 7"
        );
    }

    #[test]
    fn a_long_message_keeps_its_ends_and_what_is_sought() {
        let filler = "é".repeat(900);
        let short = shorten(&format!("first{filler}needle{filler}last"), &["needle".into(), "absent".into()]);
        assert!(short.starts_with("first") && short.ends_with("last") && short.contains(" … needle … "));
        assert!(short.len() < 1100 && !short.contains("absent"));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn only_a_cms_score_of_1_is_a_full_pass(stdout in "[01.e\n -]{0,5}", stderr in "\\PC{0,12}") {
            let is_one = stdout.lines().next().is_some_and(|line| line.trim().parse() == Ok(1.0));
            let judgement = cms(&stdout, &stderr);
            prop_assert_eq!(is_one, judgement.is_ok_and(|it| it.verdict == Verdict::Ac && it.credit.is_none()));
        }

        #[test]
        fn only_the_accepting_code_gives_a_full_pass(code in 0..256, stderr in "(points |partially correct \\()?\\PC{0,12}") {
            let is_full_pass = |judgement: Judgement| judgement.verdict == Verdict::Ac && judgement.credit.is_none();
            prop_assert!(code == 0 || !testlib(code, &stderr, &|_| false).is_ok_and(is_full_pass));
            prop_assert_eq!(code == 42, kattis(code, &stderr, &|_| None).is_ok_and(is_full_pass));
        }
    }
}
