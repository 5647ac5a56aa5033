//! Has the reference answer inputs, and refuses answers that cannot be trusted.

use std::fs::{self, File};
use std::path::Path;

use super::Unanswered;
use super::changes::Changes;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault};
use crate::base::sys::EMPTY_FILE;
use crate::base::{files, shell};
use crate::commands::new_case::is_blank_file;
use crate::engine::{Toolkit, judge_steadily};
use crate::model::{Case, FileAction, Source, Verdict};

/// Plans the expected file of each of `cases`. A person wrote the expected files of `by_hand`.
pub fn answer(
    toolkit: &Toolkit<'_>,
    cases: &[Unanswered],
    by_hand: &[&Case],
    changes: &mut Changes,
    warnings: &mut Diagnostics,
) -> Result<(), Fault> {
    let (problem, session) = (toolkit.problem, toolkit.session);
    let reference =
        toolkit.reference(&mut session.pool.slot(), "Add one, or write the expected output yourself.")?;
    toolkit.check_reference(
        &reference,
        &by_hand.iter().copied().filter(|case| case.sample).collect::<Vec<_>>(),
    )?;
    session.pool.map(cases, |slot, it| {
        let mut file = File::create(it.draft()).map_err(|error| session.cache.write_fault(&error))?;
        let result = toolkit.answer(slot, &reference, &it.case, None, &mut file)?;
        toolkit.require_pass(&reference, &it.case, result)
    })?;

    if changes.record.reference.is_none() && !problem.task.compares() {
        keep_equivalent(toolkit, cases)?;
    }

    let may_be_blank = by_hand.iter().any(|case| case.expected.as_deref().is_some_and(is_blank_file));
    let earlier = changes
        .record
        .reference
        .clone()
        .filter(|earlier| *earlier != reference.name && !problem.jury.is_named);
    let mut new = Vec::new();
    for it in cases {
        let action = changes.file(&it.expected, it.draft())?;
        if !matches!(action, Some(FileAction::Create | FileAction::Update)) {
            continue;
        }
        let (name, case) = (&reference.name, || toolkit.describe(&it.case));
        if !may_be_blank && is_blank_file(it.draft()) {
            return Err(Fault::problem(format!("the reference {name} printed an empty answer for {}, so nothing was written.", case())).help(format!(
                "Correct it. If an answer can really be empty, add one such case yourself: judge add {} --expected {EMPTY_FILE}",
                shell::path(&problem.path)
            )));
        }
        if let Some(earlier) = earlier.as_ref().filter(|_| it.is_old && action == Some(FileAction::Update)) {
            let message = format!(
                "{earlier} wrote the expected files, but the reference is now {name}, which gives another answer for {}.",
                case()
            );
            return Err(Fault::problem(message).help("Name the right one as `reference` in problem.json."));
        }
        new.push(&it.case);
    }
    for peer in problem.jury.references.iter().skip(1).filter(|_| !new.is_empty()) {
        warnings.extend(cross_check(toolkit, &reference.name, peer, &new)?);
    }
    if let Some(earlier) = earlier {
        let warning = format!("the reference is now {}; {earlier} wrote the expected files.", reference.name);
        warnings.add(
            Diagnostic::warning(warning)
                .help("To keep it from changing, name one as `reference` in problem.json."),
        );
    }
    if !new.is_empty() {
        changes.record.reference = Some(reference.name);
    }
    Ok(())
}

/// Where a checker allows many answers, a record that names no reference may hold those of another solution.
/// They stay as long as the checker accepts every one of the new answers beside them.
fn keep_equivalent(toolkit: &Toolkit<'_>, cases: &[Unanswered]) -> Result<(), Fault> {
    if cases.iter().any(|it| !it.is_old || !it.expected.is_file()) {
        return Ok(());
    }
    let verdicts = toolkit.session.pool.map(cases, |slot, it| {
        let mut new = files::open(it.draft()).map_err(|error| Fault::file("read", it.draft(), &error))?;
        let result = toolkit.check_output(
            slot,
            &Case { expected: Some(it.expected.clone()), ..it.case.clone() },
            &mut new,
        )?;
        Ok(crate::score::checked(toolkit.award(&it.case), &result).verdict == Verdict::Ac)
    })?;
    for it in cases.iter().filter(|_| !verdicts.contains(&false)) {
        fs::copy(&it.expected, it.draft()).map_err(|error| toolkit.session.cache.write_fault(&error))?;
    }
    Ok(())
}

impl Unanswered {
    fn draft(&self) -> &Path {
        self.case.expected.as_deref().expect("each case is given a draft before it is answered")
    }
}

/// Another accepted solution has to agree with the new answers. One that gives no answer only earns a warning.
fn cross_check(
    toolkit: &Toolkit<'_>,
    reference: &str,
    peer: &Source,
    cases: &[&Case],
) -> Result<Option<Diagnostic>, Fault> {
    let (problem, pool) = (toolkit.problem, &toolkit.session.pool);
    let path = problem.show(&peer.path);
    let unconfirmed =
        |why: String| Diagnostic::warning(format!("{path} does not confirm the new answers: {why}"));
    let program = match toolkit.tool(&mut pool.slot(), "solution", peer) {
        Ok(tool) => tool.program,
        Err(fault) => return Ok(Some(unconfirmed(fault.diagnostic()?.to_string()))),
    };
    let verdicts = pool.map(cases, |slot, case| {
        let trial = toolkit.trial(slot, &program, case, problem.limits)?;
        let result = judge_steadily(slot, &trial)?;
        if !matches!(result.verdict, Verdict::Wa | Verdict::Je) {
            return Ok(result.verdict);
        }
        let message = format!(
            "{path} and the reference {reference} disagree on {}, so nothing was written: {}.",
            toolkit.describe(case),
            result.message
        );
        Err(Fault::problem(message).help("Correct the wrong one, or move it to submissions/wrong_answer/."))
    })?;
    let failure = cases.iter().zip(verdicts).find(|(_, verdict)| verdict.is_failure());
    Ok(failure.map(|(case, verdict)| unconfirmed(format!("it gets {verdict} on {}", case.name))))
}
