//! Puts the shrinker's proposals to the validators, and then to a test of the caller's.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::base::diagnostic::Fault;
use crate::engine::{HeldInput, Slot, Toolkit};
use crate::model::{Case, CaseResult};
use crate::spec::Spec;

/// A limit for a run that should take about as long as `earlier` did. One that takes far longer has gone astray.
pub fn probing_time(limit: Duration, earlier: &CaseResult, slack: Duration) -> Duration {
    limit.min(Duration::from_secs_f64(earlier.cpu_ms * 4e-3) + slack)
}

pub struct Reduced<T> {
    /// It is `None` if nothing smaller fails.
    pub smaller: Option<T>,
    /// What ended the search early. Running out of time counts as an interruption.
    pub fault: Option<Fault>,
}

pub struct Reduction<'a> {
    pub toolkit: &'a Toolkit<'a>,
    /// Each input has to be valid as this case.
    pub case: &'a Case,
    pub spec: Option<&'a Spec>,
    pub deadline: Instant,
    /// It is shown each smaller input.
    pub progress: &'a dyn Fn(&[u8]),
}

impl Reduction<'_> {
    /// Gives what `fails` found on the smallest valid input on which it found anything.
    pub fn run<T: Send>(
        &self,
        original: &[u8],
        fails: impl Fn(&mut Slot<'_>, HeldInput) -> Result<Option<T>, Fault> + Sync,
    ) -> Reduced<T> {
        let Self { toolkit, case, deadline, .. } = *self;
        let session = toolkit.session;
        let go_on =
            || if Instant::now() < deadline { session.cancel.check() } else { Err(Fault::Interrupted) };
        let mut reduced = Reduced { smaller: None, fault: None };
        let validates = toolkit.problem.validation.checks_inputs();
        super::shrink(original, self.spec, validates, 2 * session.pool.size(), &mut |inputs| {
            let first = session.pool.find_first(inputs.len() as u64, |slot, index| {
                go_on()?;
                let input = HeldInput::new(inputs[index as usize].clone())?;
                if toolkit.validate(slot, case, Some(&input))?.is_some() {
                    Ok(None)
                } else {
                    fails(slot, input)
                }
            });
            match first.or_else(|| go_on().err().map(|fault| (0, Err(fault)))) {
                None => ControlFlow::Continue(None),
                Some((index, Ok(finding))) => {
                    (self.progress)(&inputs[index as usize]);
                    reduced.smaller = Some(finding);
                    ControlFlow::Continue(Some(index as usize))
                }
                Some((_, Err(fault))) => {
                    reduced.fault = Some(fault);
                    ControlFlow::Break(())
                }
            }
        });
        reduced
    }
}
