//! `judge stress --largest`: runs the solutions on the largest inputs, and holds them only to the limits.

use std::collections::HashSet;

use super::Stress;
use super::programs::Finding;
use crate::base::diagnostic::{Diagnostic, Fault, Status};
use crate::engine::{HeldInput, require_bounds};
use crate::evaluate::flag_near_limit;
use crate::model::{StressEvent, Verdict};
use crate::spec::Spec;

/// A shape is left out if a validator rejects this many of its inputs.
const MOST_REJECTIONS: u64 = 5;

impl Stress<'_> {
    pub(super) fn measure(&self, spec: &Spec) -> Result<Status, Fault> {
        let Self { programs, observer, .. } = *self;
        require_bounds(spec)?;
        let problem = &programs.setup.problem;
        let (mut seen, mut first_failure) = (HashSet::new(), None);
        observer(StressEvent::Measuring { problem: &problem.name, limits: programs.limits });
        for (position, shape) in spec.shapes().into_iter().enumerate() {
            let input = match self.valid_input(spec, position)? {
                Ok(input) => input,
                Err(why) => {
                    self.say(Diagnostic::warning(format!("{why} the shape \"{shape}\", so it is left out.")));
                    continue;
                }
            };
            let slot = &mut programs.toolkit.session.pool.slot();
            let (answer, is_new) =
                (programs.answer(slot, &input, |limits| limits)?, seen.insert(blake3::hash(&input.text)));
            for (solution, own) in problem.solutions.iter().enumerate().filter(|_| is_new) {
                let mut result = programs.judge(slot, solution, &input, &answer, programs.limits)?;
                flag_near_limit(&mut result, programs.limits);
                result.name = format!("\"{shape}\"");
                let name = (problem.solutions.len() > 1).then_some(&*own.name);
                observer(StressEvent::Measured {
                    shape,
                    bytes: input.text.len(),
                    solution: name,
                    result: &result,
                    limits: programs.limits,
                });
                if result.verdict != Verdict::Ac && first_failure.is_none() {
                    first_failure =
                        Some(Finding { solution, input: input.text.clone(), answer: answer.clone(), result });
                }
            }
        }
        let Some(mut finding) = first_failure else {
            if seen.is_empty() {
                return Err(
                    Fault::problem("no input could be tried.").help("Add the validator's rules to the spec.")
                );
            }
            observer(StressEvent::WithinLimits { inputs: seen.len() });
            return Ok(Status::Success);
        };

        self.explain(&mut finding);
        let Finding { solution, result, input, .. } = finding;
        self.show(&problem.solutions[solution].name, result.clone(), &result.name, None);
        // With no answer it would be a case that no solution can pass.
        self.keep_outside("largest.in", &input)?;
        Ok(if result.verdict.is_rejection() { Status::SolutionFailed } else { Status::ProblemFault })
    }

    /// The inner error says why the shape is left out.
    fn valid_input(&self, spec: &Spec, shape: usize) -> Result<Result<HeldInput, &'static str>, Fault> {
        let (toolkit, case) = (self.programs.toolkit, &self.programs.case);
        let inputs =
            (0..MOST_REJECTIONS).map(|tried| spec.largest(shape, self.plan.seed.wrapping_add(tried)));
        // The first shape has shown that the rules can hold.
        let inputs = inputs.take_while(|made| made.is_ok() || shape == 0);
        let found = toolkit.first_valid(&mut toolkit.session.pool.slot(), case, inputs)?;
        Ok(found.map_err(|last| last.map_or("no input could be made in", |_| "the validator rejects")))
    }
}
