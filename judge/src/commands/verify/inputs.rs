//! Checks of the inputs, and of the validators that check them.

use std::collections::{BTreeMap, HashSet};

use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::units::count;
use crate::base::wording::some_of;
use crate::cache::Stamp;
use crate::commands::probe;
use crate::engine::{HeldInput, Toolkit};
use crate::model::{Case, ProblemResult};

const INVALID_SHOWN: usize = 10;
/// No problem takes these as an input. Free text can be valid, so they hold control characters too.
const JUNK: [(&str, &[u8]); 2] = [
    ("random bytes", b"\x00\xff\xfe\x01 \x7f\x80junk\n\x1b\n"),
    ("junk text", b"~!@ junk \x07 %^&\n-x y\n\n\n?"),
];

pub fn validate(toolkit: &Toolkit<'_>, chosen: &[usize], result: &mut ProblemResult) -> Result<(), Fault> {
    if !toolkit.problem.validation.checks_inputs() {
        result.diagnostics.note("there is no validator, so the inputs were not checked");
        return Ok(());
    }
    let cases: Vec<&Case> = chosen.iter().map(|&case| &toolkit.cases()[case]).collect();
    let objections = toolkit.session.pool.map(&cases, |slot, case| toolkit.validate(slot, case, None))?;
    for (validator, groups) in toolkit.untold_groups() {
        result.diagnostics.note(format!(
            "{validator} does not work with `--group`, so it ran without that for {}",
            some_of(&groups)
        ));
    }
    let mut invalid: Vec<_> =
        cases.iter().zip(objections).filter_map(|(case, objection)| Some((case, objection?))).collect();
    if invalid.is_empty() {
        result.diagnostics.note(format!("{} valid", count(cases.len(), "input")));
        return probe_with_junk(toolkit, cases[0], result);
    }
    let rest: Vec<_> =
        invalid.drain(invalid.len().min(INVALID_SHOWN)..).map(|(case, _)| &case.name).collect();
    for (case, objection) in invalid {
        result.add(objection.about(&toolkit.describe(case), !case.sample));
    }
    if !rest.is_empty() {
        result.add(Diagnostic::error(format!("also invalid: {}", some_of(&rest))));
    }
    Ok(())
}

fn probe_with_junk(toolkit: &Toolkit<'_>, case: &Case, result: &mut ProblemResult) -> Result<(), Fault> {
    let names: Vec<_> = probe::validators(toolkit.problem).iter().map(|validator| &validator.name).collect();
    for (kind, junk) in JUNK.into_iter().filter(|_| !names.is_empty()) {
        let junk = HeldInput::new(junk.to_vec())?;
        if toolkit.validate(&mut toolkit.session.pool.slot(), case, Some(&junk))?.is_none() {
            result.diagnostics.warn(format!(
                "the validator {} accepts junk ({kind}) as an input; make it check the format",
                some_of(&names)
            ));
            break;
        }
    }
    Ok(())
}

pub fn find_duplicates(
    toolkit: &Toolkit<'_>,
    chosen: &[usize],
    result: &mut ProblemResult,
) -> Result<(), Fault> {
    let cases = toolkit.cases();
    let (mut alike, mut files) = (BTreeMap::<_, Vec<usize>>::new(), HashSet::new());
    for &index in chosen {
        // An input that comes with other arguments or files is reused on purpose, and so is a link to one.
        let Case { input, rules, .. } = &cases[index];
        let key = toolkit.results.content(input).map(|content| (content, &rules.solution_args, &rules.files));
        if let Some(key) = key.filter(|&key| files.insert((key, Stamp::of(input)))) {
            alike.entry(key).or_default().push(index);
        }
    }
    let mut sets: Vec<_> = alike.into_values().filter(|set| set.len() > 1).collect();
    sets.sort();
    let names = |set: &Vec<usize>| {
        set.iter().take(4).map(|&case| cases[case].name.as_str()).collect::<Vec<_>>().join(" = ")
    };
    if !sets.is_empty() {
        result
            .diagnostics
            .warn(format!("duplicate inputs: {}", some_of(&sets.iter().map(names).collect::<Vec<_>>())));
    }
    Ok(())
}
