//! A package's own tests of its validators and its checker.

use std::fs::File;
use std::path::Path;

use super::{Findings, some_of};
use crate::check::{self, CompareError};
use crate::evaluate::{Instruments, Trial};
use crate::exec::Runner;
use crate::problem::{Case, ProbeKind, Problem};
use crate::results::CaseResult;
use crate::schedule::Session;
use crate::units::count;
use crate::verdict::{Fault, Verdict};

pub fn run(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<(), Fault> {
    if problem.probes.is_empty() {
        return Ok(());
    }
    let validators = session.validators(problem)?;
    let instruments = session.instruments(&mut session.runner(), problem)?;
    let is_batch = problem.interactor.is_none() && problem.passes == 1;
    let findings_by_probe = session.parallel(&problem.probes, |runner, probe| {
        let input = problem.show(&probe.case.input);
        let mut rejection = None;
        for validator in &validators {
            let result = validator.validate(runner, &probe.case)?;
            match result.verdict {
                Verdict::Ac => {}
                Verdict::Je => {
                    return Ok(Finding::Wrong(format!("{input} could not be validated: {}", result.message)));
                }
                _ => rejection = Some(format!("{}, which says: {}", validator.name, result.message)),
            }
        }
        Ok(match (&probe.kind, rejection) {
            (ProbeKind::InvalidInput, Some(_)) => Finding::Right,
            // A validator that judge cannot run may be the one that rejects it.
            (ProbeKind::InvalidInput, None) if problem.lacks_a_validator => Finding::Unknown(input),
            (ProbeKind::InvalidInput, None) => Finding::Wrong(format!(
                "{input} should be invalid, but no validator rejects it. Make one stricter."
            )),
            (_, Some(rejection)) => Finding::Wrong(format!("{input} is invalid; correct it or {rejection}")),
            _ if !is_batch => Finding::Unknown(input),
            (ProbeKind::Output { output, is_valid }, None) => {
                let result = check_output(runner, &instruments, &probe.case, output)?;
                let (output, words) = (problem.show(output), result.message);
                match (result.verdict, is_valid) {
                    (Verdict::Ac, true) | (Verdict::Wa, false) => Finding::Right,
                    (Verdict::Ac, false) => Finding::Wrong(format!(
                        "{output} should be rejected, but is accepted. Make the check stricter."
                    )),
                    (Verdict::Wa, true) => {
                        Finding::Wrong(format!("{output} should be accepted, but is not: {words}"))
                    }
                    _ => Finding::Wrong(format!("{output} could not be checked: {words}")),
                }
            }
        })
    })?;
    let (mut right, mut unknown) = (0, Vec::new());
    for finding in findings_by_probe {
        match finding {
            Finding::Right => right += 1,
            Finding::Unknown(input) => unknown.push(input),
            Finding::Wrong(why) => findings.faults.push(Fault::Problem(why)),
        }
    }
    if right > 0 {
        findings.notes.push(format!("the validators pass {} of the package's own", count(right, "test")));
    }
    if !unknown.is_empty() {
        findings.warnings.push(format!("judge cannot run what would decide on {}", some_of(&unknown)));
    }
    Ok(())
}

enum Finding {
    Right,
    /// With the input's path.
    Unknown(String),
    Wrong(String),
}

fn check_output(
    runner: &mut Runner<'_>,
    instruments: &Instruments,
    case: &Case,
    path: &Path,
) -> Result<CaseResult, Fault> {
    let mut output = File::open(path).map_err(|error| Fault::file("read", path, &error))?;
    let Some(expected) = &case.expected else {
        return Ok(CaseResult::new(&case.name, Verdict::Je, "it has no .ans file. Add one."));
    };
    if !instruments.checkers.is_empty() {
        return Trial::check_output(runner, instruments, case, &mut output);
    }
    match check::compare(&case.rules.comparison, expected, &mut output) {
        Ok(None) => Ok(CaseResult::new(&case.name, Verdict::Ac, "")),
        Ok(Some(difference)) => Ok(CaseResult::new(&case.name, Verdict::Wa, difference.message)),
        Err(CompareError::Expected(error)) => Err(Fault::file("read", expected, &error)),
        Err(CompareError::Output(error)) => Err(Fault::file("read", path, &error)),
    }
}
