//! The built programs of a stress test, and the steps that one input goes through.

use std::sync::Arc;

use super::StressPlan;
use super::setup::Setup;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::units::Limits;
use crate::commands::call::one_case;
use crate::commands::search::{constants, small_inputs};
use crate::compile::Program;
use crate::engine::{self, HeldInput, Slot, Toolkit, parse_spec};
use crate::evaluate::{BuiltTool, ForkServer, Trial};
use crate::model::{Award, Case, CaseResult, CaseRules, Verdict};
use crate::spec::{Search, Spec, Text};

pub struct Programs<'a> {
    pub setup: &'a Setup,
    pub toolkit: &'a Toolkit<'a>,
    /// The limits of the solutions.
    pub limits: Limits,
    /// It has the rules for every input: those of the case to shrink, or else of the place for saving.
    pub case: Case,
    award: Award,
    pub inputs: Inputs,
    pub reference: Option<BuiltTool>,
    solutions: Vec<Arc<Program>>,
    generator_forks: Option<ForkServer>,
    reference_forks: Option<ForkServer>,
}

/// Where the inputs come from.
pub enum Inputs {
    Generator(BuiltTool),
    Spec(Arc<Spec>, Search),
    /// The user names one.
    Case,
}

/// An input on which a solution fails.
#[derive(Clone)]
pub struct Finding {
    /// An index into the solutions under test.
    pub solution: usize,
    pub input: Vec<u8>,
    pub answer: Answer,
    pub result: CaseResult,
}

/// What the reference made of an input. It is an answer only if `run` is `AC`.
#[derive(Clone)]
pub struct Answer {
    pub text: Vec<u8>,
    pub run: CaseResult,
    pub is_forked: bool,
}

impl<'a> Programs<'a> {
    /// The inner error says that a solution does not compile, which is no fault of the problem.
    pub fn build(
        setup: &'a Setup,
        toolkit: &'a Toolkit<'a>,
        plan: &StressPlan,
        limits: Limits,
    ) -> Result<Result<Self, Diagnostic>, Fault> {
        let (problem, pool) = (&setup.problem, &toolkit.session.pool);
        // The generator and the reference are built beside the solutions, and the toolkit keeps them.
        let options = &plan.options;
        let generator = setup.generator.iter().map(|source| (Some("generator"), source));
        let tools = generator.chain(setup.reference.iter().map(|source| (Some("reference"), source)));
        let all: Vec<_> = tools.chain(problem.solutions.iter().map(|it| (None, &it.source))).collect();
        let built = pool.map(&all, |slot, &(role, source)| match role {
            Some(role) => toolkit.tool(slot, role, source).map(|_| None),
            None => toolkit.build(slot, &problem.show(&source.path), source, options.flavor()).map(Some),
        })?;
        let solutions = match built.into_iter().flatten().collect() {
            Ok(solutions) => solutions,
            Err(compile_error) => return Ok(Err(compile_error)),
        };

        let slot = &mut pool.slot();
        toolkit.task(slot)?;
        let (mut case, mut award) = (problem.new_cases.stress_case(), problem.scoring.default_award);
        if let Some(pattern) = &plan.case {
            let named = one_case(problem, &pattern.as_str().into())?;
            // A smaller input need not stay within the limits of the case's group.
            let validator_args = case.rules.validator_args.clone();
            case.rules = Arc::new(CaseRules { validator_args, ..(*problem.cases[named].rules).clone() });
            award = problem.scoring.award(named);
        }
        let inputs = match &setup.generator {
            Some(source) => Inputs::Generator(toolkit.tool(slot, "generator", source)?),
            None if plan.case.is_some() => Inputs::Case,
            None => {
                let further = plan.rules.as_deref().map(|text| Text { file: "--where", text });
                let spec = Arc::new(parse_spec(problem, &case.name, further)?);
                let sources =
                    problem.solutions.iter().map(|solution| &solution.source).chain(&setup.reference);
                let search = Search::new(spec.clone(), &small_inputs(problem), constants(problem, sources));
                Inputs::Spec(spec, search)
            }
        };
        let reference =
            setup.reference.as_ref().map(|source| toolkit.as_reference(slot, source)).transpose()?;
        let limits = if options.debug { engine::checked_limits(limits) } else { limits };
        let generator_forks = match &inputs {
            Inputs::Generator(generator) => ForkServer::of(slot, generator),
            _ => None,
        };
        let uses_only_streams = problem.task.uses_streams() && case.rules.files.is_none();
        let reference_forks =
            reference.as_ref().filter(|_| uses_only_streams).and_then(|it| ForkServer::of(slot, it));
        Ok(Ok(Self {
            setup,
            toolkit,
            limits,
            case,
            award,
            inputs,
            reference,
            solutions,
            generator_forks,
            reference_forks,
        }))
    }

    pub fn search(&self) -> Option<&Search> {
        if let Inputs::Spec(_, search) = &self.inputs { Some(search) } else { None }
    }

    /// Gives the input as a solution would read it from a saved case.
    pub fn generate(&self, slot: &mut Slot<'_>, seed: u64) -> Result<HeldInput, Fault> {
        let generator = match &self.inputs {
            Inputs::Generator(generator) => generator,
            Inputs::Spec(_, search) => return HeldInput::new(search.input(seed)?),
            Inputs::Case => unreachable!("a named case needs no seeds"),
        };
        let (title, args) =
            (format!("with seed {seed}, {}", generator.title), self.setup.generator_args(seed));
        let forks = self.generator_forks.as_ref();
        HeldInput::new(self.toolkit.print_input(slot, generator, forks, &title, &args, &self.case)?)
    }

    /// As [`Self::answer`], but a Python reference may run in a fork, and then its run has no figures.
    pub fn quick_answer(
        &self,
        slot: &mut Slot<'_>,
        input: &HeldInput,
        limit: impl Fn(Limits) -> Limits,
    ) -> Result<Answer, Fault> {
        let forked =
            self.reference.as_ref().zip(self.reference_forks.as_ref()).and_then(|(reference, forks)| {
                forks.run(slot, &self.case.rules.solution_args, &input.text, limit(reference.limits).time)
            });
        match forked {
            Some(text) => Ok(Answer { text, run: CaseResult::new("", Verdict::Ac, ""), is_forked: true }),
            None => self.answer(slot, input, limit),
        }
    }

    /// `limit` may tighten the reference's limits.
    pub fn answer(
        &self,
        slot: &mut Slot<'_>,
        input: &HeldInput,
        limit: impl Fn(Limits) -> Limits,
    ) -> Result<Answer, Fault> {
        let mut text = Vec::new();
        let run = match &self.reference {
            None => CaseResult::new("", Verdict::Ac, ""),
            Some(reference) => {
                let reference = BuiltTool { limits: limit(reference.limits), ..reference.clone() };
                self.toolkit.answer(slot, &reference, &self.case, Some(input), &mut text)?
            }
        };
        Ok(Answer { text, run, is_forked: false })
    }

    fn trial<'t>(
        &'t self,
        slot: &mut Slot<'_>,
        solution: usize,
        input: &'t HeldInput,
        answer: &'t Answer,
        limits: Limits,
    ) -> Result<Trial<'t>, Fault> {
        let trial = self.toolkit.trial(slot, &self.solutions[solution], &self.case, limits)?;
        Ok(Trial { held: input.with_answer(&answer.text), award: self.award, ..trial })
    }

    pub fn judge(
        &self,
        slot: &mut Slot<'_>,
        solution: usize,
        input: &HeldInput,
        answer: &Answer,
        limits: Limits,
    ) -> Result<CaseResult, Fault> {
        let trial = self.trial(slot, solution, input, answer, limits)?;
        if self.lacks_answers() {
            return slot.alone(|runner| trial.answer(runner, &mut std::io::sink()));
        }
        engine::judge_steadily(slot, &trial)
    }

    /// With no reference, only a run that ends badly is a failure.
    pub fn lacks_answers(&self) -> bool {
        self.reference.is_none() && self.setup.problem.task.has_answers()
    }

    pub fn first_failure(
        &self,
        slot: &mut Slot<'_>,
        input: HeldInput,
        answer: Answer,
    ) -> Result<Option<Finding>, Fault> {
        for solution in 0..self.solutions.len() {
            let result = self.judge(slot, solution, &input, &answer, self.limits)?;
            if result.verdict != Verdict::Ac {
                return Ok(Some(Finding { solution, input: input.text, answer, result }));
            }
        }
        Ok(None)
    }

    /// Adds a crash's line, and an interaction's transcript.
    pub fn explain(&self, finding: &mut Finding, recheck: engine::Recheck) -> Result<(), Fault> {
        let (session, input) = (self.toolkit.session, HeldInput::new(finding.input.clone())?);
        let slot = &mut session.pool.slot();
        let trial = self.trial(slot, finding.solution, &input, &finding.answer, self.limits)?;
        let source = &self.setup.problem.solutions[finding.solution].source;
        engine::explain(session, slot, trial, source, recheck, &mut finding.result)
    }
}
