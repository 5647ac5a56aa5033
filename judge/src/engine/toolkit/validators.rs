//! Runs the problem's validators, with the arguments that each case calls for.
//!
//! A validator that was written for no arguments has to go on working in a problem with groups. `--group` can
//! upset it in two ways: it reads no input, as when it takes the word for a file, or it rejects every input.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use super::{HeldInput, Objection, Toolkit, get_or_try, lock};
use crate::base::diagnostic::Fault;
use crate::engine::result_cache::{extra_files, tool_identity};
use crate::evaluate::BuiltTool;
use crate::evaluate::tool::{self, Validity};
use crate::exec::Runner;
use crate::model::{Case, Tool};

const MADE_UP_GROUP: &str = "no-such-group";

pub struct Validator {
    tool: BuiltTool,
    /// It reads no input if it is told of one of these groups.
    reads_nothing_for: BTreeSet<String>,
    /// Whether it accepts any of the problem's cases when it is told a group.
    accepts_a_group: OnceLock<bool>,
    /// The groups whose inputs it has checked without being told of them.
    untold: Mutex<BTreeSet<String>>,
}

fn group_args(group: &str) -> [String; 2] {
    ["--group".to_owned(), group.to_owned()]
}

/// A validator's words without what differs from run to run: the group's name, and numbers such as a thread's.
fn gist(words: &str, group: &str) -> String {
    words.replace(MADE_UP_GROUP, "").replace(group, "").replace(|letter: char| letter.is_ascii_digit(), "")
}

impl Toolkit<'_> {
    fn validators(&self, runner: &mut Runner) -> Result<&Vec<Validator>, Fault> {
        let tools = &self.problem.validation.validators;
        get_or_try(&self.validators, || tools.iter().map(|tool| self.validator(runner, tool)).collect())
    }

    fn validator(&self, runner: &mut Runner, tool: &Tool) -> Result<Validator, Fault> {
        let (tool, validation) = (self.with_protocol(runner, "validator", tool)?, &self.problem.validation);
        let groups = validation.groups.iter().map(|(name, _)| name).filter(|_| validation.passes_groups);
        let mut reads_nothing_for = BTreeSet::new();
        for group in BTreeSet::from_iter(groups) {
            let (about, args) = (("reads nothing", tool_identity(&tool), group), group_args(group));
            if self.results.remember(&about, &[], || tool.stops_reading_with(runner, &args))? {
                reads_nothing_for.insert(group.clone());
            }
        }
        Ok(Validator { tool, reads_nothing_for, accepts_a_group: OnceLock::new(), untold: Mutex::default() })
    }

    /// The name of each validator that has had to run without `--group`, and the groups that it was not told.
    pub fn untold_groups(&self) -> Vec<(&str, Vec<String>)> {
        let all = self.validators.get().into_iter().flatten();
        let all = all.map(|it| (it.tool.name.as_str(), Vec::from_iter(lock(&it.untold).iter().cloned())));
        all.filter(|(_, groups)| !groups.is_empty()).collect()
    }

    /// As [`Self::validate`], where an objection is the problem's fault.
    pub fn require_valid(
        &self,
        runner: &mut Runner,
        case: &Case,
        held: Option<&HeldInput>,
    ) -> Result<(), Fault> {
        let objection = self.validate(runner, case, held)?;
        objection.map_or(Ok(()), |objection| Err(objection.about(&self.describe(case), false).into()))
    }

    pub fn ask_validators(
        &self,
        runner: &mut Runner,
        case: &Case,
        held: Option<&HeldInput>,
    ) -> Result<Option<Objection>, Fault> {
        let validation = &self.problem.validation;
        let groups = if validation.passes_groups { validation.groups_of(&case.name) } else { Vec::new() };
        // testlib keeps only the last `--group`, so each group has a run of its own.
        let mut runs: Vec<_> = groups.iter().map(|group| Some(group.as_str())).collect();
        runs.dedup();
        runs.extend(runs.is_empty().then_some(None));
        for validator in self.validators(runner)? {
            for &group in &runs {
                let (validity, told) = self.validity_in_group(runner, validator, group, case, held)?;
                match validity {
                    Validity::Valid => {}
                    Validity::Invalid(words) => {
                        let told = told.map(|group| format!(" --group {group}")).unwrap_or_default();
                        let validator = validator.tool.name.clone() + &told;
                        return Ok(Some(Objection::Invalid { validator, words }));
                    }
                    Validity::Unknown(why) => return Ok(Some(Objection::Undecided(why))),
                }
            }
        }
        Ok(None)
    }

    /// Also gives the group that the validator was told, which is none if `--group` upsets it.
    fn validity_in_group<'g>(
        &self,
        runner: &mut Runner,
        validator: &Validator,
        group: Option<&'g str>,
        case: &Case,
        held: Option<&HeldInput>,
    ) -> Result<(Validity, Option<&'g str>), Fault> {
        let tool = &validator.tool;
        if let Some(name) = group.filter(|name| !validator.reads_nothing_for.contains(*name)) {
            let validity = self.validity(runner, tool, group, case, held)?;
            let Validity::Invalid(words) = &validity else { return Ok((validity, group)) };
            // The group's own limits are not the cause if no case passes and the name makes no difference.
            let is_upset = !self.accepts_a_group(runner, validator)?
                && matches!(
                    self.validity(runner, tool, Some(MADE_UP_GROUP), case, held)?,
                    Validity::Invalid(others) if gist(&others, name) == gist(words, name)
                );
            if !is_upset {
                return Ok((validity, group));
            }
        }
        let validity = self.validity(runner, tool, None, case, held)?;
        lock(&validator.untold).extend(group.filter(|_| validity == Validity::Valid).map(str::to_owned));
        Ok((validity, None))
    }

    fn accepts_a_group(&self, runner: &mut Runner, validator: &Validator) -> Result<bool, Fault> {
        let find = || {
            for case in self.cases().iter().filter(|case| case.input.is_file()) {
                for group in self.problem.validation.groups_of(&case.name) {
                    if self.validity(runner, &validator.tool, Some(&group), case, None)? == Validity::Valid {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        };
        get_or_try(&validator.accepts_a_group, find).copied()
    }

    fn validity(
        &self,
        runner: &mut Runner,
        validator: &BuiltTool,
        group: Option<&str>,
        case: &Case,
        held: Option<&HeldInput>,
    ) -> Result<Validity, Fault> {
        let mut args = case.rules.validator_args.get(&validator.name).cloned().unwrap_or_default();
        args.extend(group.into_iter().flat_map(group_args));
        let args = &args[..];
        let mut files = extra_files(case.rules.files.as_deref());
        let names: Vec<_> = files.iter().map(|file| file.as_os_str().to_owned()).collect();
        files.extend(held.is_none().then(|| case.input.clone()));
        let text = held.map(|held| &held.text);
        let about = ("valid", tool_identity(validator), args, case.rules.verbatim, text, names);
        // A validator that rejects a real case may only lack a module, so it is asked again next time.
        let keep = |validity: &Validity| match validity {
            Validity::Valid => true,
            Validity::Invalid(_) => held.is_some(),
            Validity::Unknown(_) => false,
        };
        self.results.remember_if(keep, &about, &files, || match held {
            Some(held) => validator.validate(runner, &case.rules, args, &held.file),
            None => tool::input(runner, case)
                .and_then(|input| validator.validate(runner, &case.rules, args, &input)),
        })
    }
}
