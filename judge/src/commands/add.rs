//! `judge add`.

use std::path::PathBuf;

use super::new_case::{CaseStore, is_blank};
use crate::base::diagnostic::Fault;
use crate::base::sys::EMPTY_FILE;
use crate::base::text;
use crate::engine::{HeldInput, Session, Toolkit};
use crate::format::layout::check_case_name;
use crate::model::{Added, Case, Problem};

/// A case that is about to be added.
pub struct NewCase<'a> {
    problem: &'a Problem,
    store: CaseStore<'a>,
    /// Without one, the case gets the first free number among the samples.
    name: Option<String>,
}

impl<'a> NewCase<'a> {
    /// Fails now, before anything is typed, if the case could not be stored. A `name` with no slash is
    /// that of a sample.
    pub fn new(problem: &'a Problem, name: Option<&str>) -> Result<Self, Fault> {
        let name =
            name.map(|name| if name.contains('/') { name.to_owned() } else { format!("sample/{name}") });
        name.as_deref().map(check_case_name).transpose().map_err(|why| Fault::problem(why + "."))?;
        let case = Self { problem, store: CaseStore::of(problem)?, name };
        case.first_free_name().map(|_| case)
    }

    /// Whether storing it takes the validator or the reference.
    pub fn runs_programs(&self, has_expected: bool) -> bool {
        self.problem.validation.checks_inputs() || !has_expected && self.problem.task.has_answers()
    }

    /// Checks and stores clean text. There must be a `session` if it [runs programs](Self::runs_programs).
    pub fn add(
        self,
        session: Option<&Session>,
        input: Vec<u8>,
        mut expected: Option<Vec<u8>>,
    ) -> Result<Added, Fault> {
        let (input, mut answer) = (HeldInput::new(input)?, None);
        if let Some(toolkit) = session.map(|session| Toolkit::new(session, self.problem)) {
            let case = self.problem.new_cases.case(&self.first_free_name()?, PathBuf::new());
            toolkit.require_valid(&mut toolkit.session.pool.slot(), &case, Some(&input))?;
            if expected.is_none() && self.problem.task.has_answers() {
                let (reference, text) = ask_reference(&toolkit, &case, &input)?;
                answer = Some((reference, text::head(&mut &text[..]).unwrap_or_default()));
                expected = Some(text);
            }
        }
        let twin = self.store.find(&input.text, None).map(|twin| twin.name.clone());
        let case = self.store.save(self.names(), &input.text, expected.as_deref())?;
        Ok(Added { case: case.ok_or_else(|| self.taken())?, answer, twin })
    }

    fn names(&self) -> impl Iterator<Item = String> {
        let numbered = (1u32..).take_while(|_| self.name.is_none()).map(|number| format!("sample/{number}"));
        self.name.clone().into_iter().chain(numbered)
    }

    fn first_free_name(&self) -> Result<String, Fault> {
        self.names().find(|name| self.store.is_free(name)).ok_or_else(|| self.taken())
    }

    fn taken(&self) -> Fault {
        Fault::problem(format!(
            "{} has a case {} already.",
            self.problem.name,
            self.name.as_deref().unwrap_or_default()
        ))
        .help("Choose another name, or give none for the next free number.")
    }
}

/// Gives the reference's name and its answer.
fn ask_reference(toolkit: &Toolkit<'_>, case: &Case, input: &HeldInput) -> Result<(String, Vec<u8>), Fault> {
    let pool = &toolkit.session.pool;
    let reference = toolkit.reference(&mut pool.slot(), "Give it with --expected.")?;
    let samples: Vec<_> =
        toolkit.problem.cases.iter().filter(|case| case.sample && case.expected.is_some()).collect();
    toolkit.check_reference(&reference, &samples)?;
    let mut text = Vec::new();
    let result = toolkit.answer(&mut pool.slot(), &reference, case, Some(input), &mut text)?;
    toolkit.require_pass(&reference, case, result)?;
    if is_blank(&text) {
        return Err(Fault::problem(format!("the reference {} printed nothing.", reference.name)).help(
            format!("Give the expected output with --expected; if it really is empty, use --expected {EMPTY_FILE}."),
        ));
    }
    Ok((reference.name, text))
}
