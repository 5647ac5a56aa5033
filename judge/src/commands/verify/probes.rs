//! Tests of the validators and the checker: a package's own, and output that no checker should accept.

use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::files;
use crate::base::units::count;
use crate::base::wording::some_of;
use crate::commands::new_case::is_blank_file;
use crate::commands::probe;
use crate::engine::{Objection, Slot, Toolkit};
use crate::model::{Case, CaseResult, Probe, ProbeKind, ProblemResult, Verdict};

const CASES_PROBED: usize = 5;
const BAD_OUTPUTS: [(&str, &[u8]); 2] =
    [("empty output", b""), ("junk output", b"junk ~!@ -987654321987654321987 \xff\n")];

enum ProbeResult {
    Right,
    /// The judge cannot run what would decide.
    Unknown,
    Wrong(Diagnostic),
}

pub fn run_own_tests(toolkit: &Toolkit<'_>, _: &[usize], result: &mut ProblemResult) -> Result<(), Fault> {
    let probes = &toolkit.problem.validation.probes;
    let (mut right, mut unknown) = (0, Vec::new());
    for (probe, finding) in
        probes.iter().zip(toolkit.session.pool.map(probes, |slot, probe| try_probe(toolkit, slot, probe))?)
    {
        match finding {
            ProbeResult::Right => right += 1,
            ProbeResult::Unknown => unknown.push(toolkit.problem.show(&probe.case.input)),
            ProbeResult::Wrong(error) => result.add(error),
        }
    }
    if right > 0 {
        result.diagnostics.note(format!("the validators pass {} of the package's own", count(right, "test")));
    }
    if !unknown.is_empty() {
        result.diagnostics.warn(format!("judge cannot run what would decide on {}", some_of(&unknown)));
    }
    Ok(())
}

fn try_probe(
    toolkit: &Toolkit<'_>,
    slot: &mut Slot<'_>,
    Probe { case, kind }: &Probe,
) -> Result<ProbeResult, Fault> {
    let (problem, validation) = (toolkit.problem, &toolkit.problem.validation);
    let input = problem.show(&case.input);
    Ok(ProbeResult::Wrong(match (kind, toolkit.validate(slot, case, None)?) {
        (ProbeKind::InvalidInput, Some(Objection::Invalid { .. })) => return Ok(ProbeResult::Right),
        (_, Some(objection)) => objection.about(&input, false),
        // A validator that judge cannot run may be the one that rejects it.
        (ProbeKind::InvalidInput, None) if validation.is_partial => return Ok(ProbeResult::Unknown),
        (ProbeKind::InvalidInput, None) if !validation.checks_inputs() => {
            let folder = problem.show_inner("input_validators");
            return Err(Fault::problem(
                "some inputs should be invalid, but the package has no input validator to reject them.",
            )
            .help(format!("Add one to {folder}/.")));
        }
        (ProbeKind::InvalidInput, None) => {
            Diagnostic::error(format!("{input} should be invalid, but no validator rejects it."))
                .help("Make one stricter.")
        }
        (ProbeKind::Output { .. }, None) if !problem.task.has_answers() => return Ok(ProbeResult::Unknown),
        (ProbeKind::Output { output, is_valid }, None) => {
            let mut file = files::open(output).map_err(|error| Fault::file("read", output, &error))?;
            let (CaseResult { verdict, message, .. }, output) =
                (toolkit.check_output(slot, case, &mut file)?, problem.show(output));
            match (verdict, is_valid) {
                (Verdict::Ac, true) | (Verdict::Wa, false) => return Ok(ProbeResult::Right),
                (Verdict::Ac, false) => {
                    Diagnostic::error(format!("{output} should be rejected, but is accepted."))
                        .help("Make the check stricter.")
                }
                (Verdict::Wa, true) => {
                    Diagnostic::error(format!("{output} should be accepted, but is not: {message}"))
                }
                _ => Diagnostic::error(format!("{output} could not be checked: {message}")),
            }
        }
    }))
}

pub fn probe_checker(
    toolkit: &Toolkit<'_>,
    chosen: &[usize],
    result: &mut ProblemResult,
) -> Result<(), Fault> {
    let problem = toolkit.problem;
    let Some(checker) = probe::checker(problem) else {
        return Ok(());
    };
    let title = format!("the checker {}", problem.show(&checker.source.path));
    for (kind, output) in BAD_OUTPUTS {
        // Where the answer is blank, no output may well be right.
        let is_telling = |case: &&Case| {
            case.expected.as_ref().is_some_and(|file| !output.is_empty() || !is_blank_file(file))
        };
        let spread = probe::spread(chosen, CASES_PROBED);
        let cases: Vec<_> = spread.map(|&case| &toolkit.cases()[case]).filter(is_telling).collect();
        let verdicts = toolkit.session.pool.map(&cases, |slot, case| {
            Ok(probe::verdict_on_junk(toolkit.award(case), &toolkit.check_junk(slot, case, output)?))
        })?;
        let first = |flaw| verdicts.iter().position(|verdict| *verdict == flaw).map(|at| &cases[at].name);
        if let Some(case) = first(Verdict::Ac) {
            result
                .diagnostics
                .warn(format!("{title} accepts {kind} on {case}; make it read and check the whole output"));
        } else if let Some(case) = first(Verdict::Je) {
            result
                .diagnostics
                .warn(format!("{title} fails on {kind} on {case}, where it should say wrong answer"));
        }
    }
    Ok(())
}
