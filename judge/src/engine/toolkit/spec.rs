//! The problem's `input.spec`, as a validator and as a generator.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::{HeldInput, Objection, Toolkit};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::sync::lock;
use crate::base::text;
use crate::base::wording::some_of;
use crate::exec::Runner;
use crate::model::{Case, Problem};
use crate::spec::{Groups, Spec, Text};

/// A recipe gives up if a validator rejects this many of its inputs.
const MOST_REJECTIONS: u64 = 50;

/// The spec for each set of groups is parsed once.
pub type Specs = Mutex<HashMap<Vec<String>, Arc<Spec>>>;

/// The spec for a case of this name, with `further` rules.
pub fn parse_spec(problem: &Problem, case: &str, further: Option<Text<'_>>) -> Result<Spec, Fault> {
    parse_spec_for(problem, &problem.validation.groups_of(case), further)
}

/// The spec for a case that is in the groups `own`.
pub fn parse_spec_for(problem: &Problem, own: &[String], further: Option<Text<'_>>) -> Result<Spec, Fault> {
    let (validation, missing) = (&problem.validation, || {
        let (path, problem) =
            (problem.show(&problem.validation.spec_path), crate::base::shell::path(&problem.path));
        Fault::problem(format!("there is no {path}."))
            .help(format!("Write it, or draft it with `judge spec {problem}`."))
    });
    let file = validation.spec.as_ref().ok_or_else(missing)?;
    let texts: Vec<_> = [Text { file: &file.shown, text: &file.text }].into_iter().chain(further).collect();
    let all: Vec<_> = validation.groups.iter().map(|(name, _)| name.clone()).collect();
    Spec::new(&texts, Groups { all: &all, own })
}

/// The spec of the recipe for `case`, which adds these `rules`.
pub fn recipe_spec(problem: &Problem, case: &str, rules: &str) -> Result<Spec, Fault> {
    parse_spec(problem, case, Some(Text { file: &format!("the `spec` of {case}"), text: rules }))
}

/// An input that has to be the same in every release cannot rest on a guessed bound.
pub fn require_bounds(spec: &Spec) -> Result<(), Fault> {
    spec.unbounded().first().map_or(Ok(()), |name| {
        Err(Fault::problem(format!("the spec does not bound {name} on both sides."))
            .help(format!("Add a rule such as `1 <= {name} <= 100`.")))
    })
}

/// A search goes on with a guessed bound, and says so.
pub fn unbounded_warning(spec: &Spec) -> Option<Diagnostic> {
    let names = spec.unbounded();
    let help = format!("Add a rule such as `1 <= {} <= 100`.", names.first()?);
    let message = format!("the spec lacks a bound for {}, so only small values are tried.", some_of(&names));
    Some(Diagnostic::warning(message).help(help))
}

impl Toolkit<'_> {
    /// It is `None` if the problem has no spec.
    pub fn spec(&self, case: &str) -> Result<Option<Arc<Spec>>, Fault> {
        let (groups, mut known) = (self.problem.validation.groups_of(case), lock(&self.specs));
        if self.problem.validation.spec.is_some() && !known.contains_key(&groups) {
            known.insert(groups.clone(), Arc::new(parse_spec(self.problem, case, None)?));
        }
        Ok(known.get(&groups).cloned())
    }

    pub(super) fn ask_spec(&self, case: &Case, held: Option<&HeldInput>) -> Result<Option<Objection>, Fault> {
        let Some((spec, file)) = self.spec(&case.name)?.zip(self.problem.validation.spec.as_ref()) else {
            return Ok(None);
        };
        let validate = || {
            let verbatim = case.rules.verbatim;
            let read = match held {
                Some(held) => spec.validate(&mut &held.text[..], verbatim),
                None => text::open(&case.input, verbatim)
                    .and_then(|mut input| spec.validate(&mut input, verbatim)),
            };
            read.map(Result::err).map_err(|error| Fault::file("read", &case.input, &error))
        };
        let groups = self.problem.validation.groups_of(&case.name);
        let about = ("spec", &file.shown, &file.text, groups, case.rules.verbatim);
        let words = match held {
            Some(_) => validate()?,
            None => self.results.remember(&about, std::slice::from_ref(&case.input), validate)?,
        };
        Ok(words.map(|words| Objection::Invalid { validator: file.shown.clone(), words }))
    }

    /// The first input from `seed` on that the validators accept too.
    pub(super) fn follow_recipe(
        &self,
        runner: &mut Runner,
        case: &str,
        rules: &str,
        seed: u64,
    ) -> Result<Vec<u8>, Fault> {
        let spec = recipe_spec(self.problem, case, rules)?;
        require_bounds(&spec)?;
        let inputs = (0..MOST_REJECTIONS).map(|rejections| spec.generate(seed + (rejections << 32)));
        let found = self.first_valid(runner, &self.problem.new_cases.case(case, PathBuf::new()), inputs)?;
        found.map(|input| input.text).map_err(|objection| {
        let words = objection.map(|it| it.about("the last", false).to_string()).unwrap_or_default();
        Fault::problem(format!(
        "cannot make {case}: the validator rejects all {MOST_REJECTIONS} inputs that the spec gave. Add its \
                     rules to the spec, or write a generator for this recipe; {words}"
        )) })
    }

    /// The first of a spec's `inputs` that the validators accept too, or else the objection to the last.
    pub fn first_valid(
        &self,
        runner: &mut Runner,
        case: &Case,
        inputs: impl Iterator<Item = Result<Vec<u8>, Fault>>,
    ) -> Result<Result<HeldInput, Option<Objection>>, Fault> {
        let mut objection = None;
        for text in inputs {
            let input = HeldInput::new(text?)?;
            objection = self.ask_validators(runner, case, Some(&input))?;
            if objection.is_none() {
                return Ok(Ok(input));
            }
        }
        Ok(Err(objection))
    }
}
