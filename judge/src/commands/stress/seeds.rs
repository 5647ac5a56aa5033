//! Tries one seed after another on all cores.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::programs::{Answer, Finding, Inputs, Programs};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::sync::lock;
use crate::base::units::{Limits, count};
use crate::engine::{HeldInput, Slot};
use crate::model::{CaseResult, Verdict};
use crate::spec::Search;

/// Validating every input of a generator would cost a quarter of the rate, so only this many and a finding are.
const VALIDATED_RUNS: u64 = 8;
/// The hashes of this many inputs are kept, to pass over repeats.
const REMEMBERED_INPUTS: usize = 1 << 20;
/// A reference that has failed on this many of a spec's inputs, and on most of them, is given up on.
const MOST_REFERENCE_FAILURES: u64 = 20;
/// With a spec, the reference gets this long, unless the time limit is longer.
const REFERENCE_TIME: Duration = Duration::from_secs(1);

pub enum Failure {
    Solution(Box<Finding>),
    Reference(u64, Box<CaseResult>),
}

pub struct Seeds<'a> {
    programs: &'a Programs<'a>,
    first: u64,
    started: Instant,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    done: u64,
    inputs: HashSet<u64>,
    /// Of a spec's inputs, how many were passed over because the validator or the reference could not take them.
    rejected: u64,
    too_large: u64,
    crashed: u64,
    first_crash: Option<(u64, CaseResult)>,
    /// How long the reference has spent in vain on the inputs of each strategy.
    wasted: [Duration; Search::STRATEGIES],
}

impl<'a> Seeds<'a> {
    pub fn new(programs: &'a Programs<'a>, first: u64) -> Self {
        Self { programs, first, started: Instant::now(), counts: Mutex::default() }
    }

    /// The first of `runs` that did not pass, counted from 0. `progress` is told how many are done.
    pub fn run(&self, runs: u64, progress: &(dyn Fn(u64) + Sync)) -> Option<(u64, Result<Failure, Fault>)> {
        self.programs.toolkit.session.pool.find_first(runs, |slot, run| {
            let failure = self.try_seed(slot, run)?;
            if failure.is_none() {
                let mut counts = lock(&self.counts);
                counts.done += 1;
                progress(counts.done);
            }
            Ok(failure)
        })
    }

    pub fn seed(&self, run: u64) -> u64 {
        self.first.wrapping_add(run)
    }

    /// A crash of the reference that did not stop the search.
    pub fn reference_failure(&self) -> Option<Failure> {
        lock(&self.counts).first_crash.take().map(|(seed, run)| Failure::Reference(seed, Box::new(run)))
    }

    /// What weakened a search that found nothing.
    pub fn doubts(&self) -> Vec<Diagnostic> {
        let (counts, mut doubts) = (lock(&self.counts), Vec::new());
        let inputs = |number: u64| count(number as usize, "input");
        if counts.done >= VALIDATED_RUNS && counts.inputs.len() == 1 && self.programs.search().is_none() {
            doubts.push(
                Diagnostic::warning("every seed gave the same input.")
                    .help("Make the generator use its first argument."),
            );
        }
        if 2 * counts.rejected > counts.inputs.len() as u64 {
            let message = format!(
                "the validator rejected {} of the {} that the spec gave.",
                counts.rejected,
                inputs(counts.inputs.len() as u64)
            );
            doubts.push(
                Diagnostic::warning(message).help("Add more of its rules to the spec, or write a generator."),
            );
        }
        if counts.too_large > 0 {
            let message = format!(
                "the reference went over its limits on {}, which were passed over.",
                inputs(counts.too_large)
            );
            doubts.push(
                Diagnostic::note(message).help("Keep inputs small with a rule such as `--where 'N <= 8'`."),
            );
        }
        doubts
    }

    fn try_seed(&self, slot: &mut Slot<'_>, run: u64) -> Result<Option<Failure>, Fault> {
        let (programs, seed) = (self.programs, self.seed(run));
        let (has_spec, strategy) = (programs.search().is_some(), Search::strategy(seed));
        // A strategy whose inputs are too hard for the reference must not take the others' time.
        if has_spec && lock(&self.counts).wasted[strategy] > self.started.elapsed() / 16 && strategy != 0 {
            return programs.toolkit.session.cancel.check().map(|()| None);
        }
        let input = programs.generate(slot, seed)?;
        if !self.is_new(&input.text) && has_spec {
            return programs.toolkit.session.cancel.check().map(|()| None);
        }
        if has_spec && programs.toolkit.ask_validators(slot, &programs.case, Some(&input))?.is_some() {
            lock(&self.counts).rejected += 1;
            return Ok(None);
        }
        let time = |limits: Limits| {
            if has_spec { limits.time.min(programs.limits.time.max(REFERENCE_TIME)) } else { limits.time }
        };
        let answer = programs.quick_answer(slot, &input, |limits| Limits { time: time(limits), ..limits })?;
        self.try_answer(slot, run, input, answer)
    }

    fn try_answer(
        &self,
        slot: &mut Slot<'_>,
        run: u64,
        input: HeldInput,
        answer: Answer,
    ) -> Result<Option<Failure>, Fault> {
        let (programs, seed) = (self.programs, self.seed(run));
        if run < VALIDATED_RUNS || answer.run.verdict != Verdict::Ac {
            self.require_valid(slot, &input, seed)?;
        }
        if answer.run.verdict != Verdict::Ac {
            return Ok(if programs.search().is_some() {
                self.note_failure(seed, answer.run)
            } else {
                Some(Failure::Reference(seed, Box::new(answer.run)))
            });
        }
        let Some(mut finding) = programs.first_failure(slot, input, answer)? else { return Ok(None) };
        let input = HeldInput::new(finding.input.clone())?;
        // The answer will be saved, so it has to be that of an ordinary run.
        if finding.answer.is_forked {
            let answer = programs.answer(slot, &input, |limits| limits)?;
            if answer.run.verdict != Verdict::Ac || answer.text != finding.answer.text {
                return self.try_answer(slot, run, input, answer);
            }
            finding.answer = answer;
        }
        self.require_valid(slot, &input, seed)?;
        if !finding.result.verdict.is_rejection() {
            return Err(Fault::problem(format!("with seed {seed}, {}", finding.result.message)));
        }
        Ok(Some(Failure::Solution(Box::new(finding))))
    }

    fn is_new(&self, input: &[u8]) -> bool {
        let hash =
            u64::from_le_bytes(*blake3::hash(input).as_bytes().first_chunk().expect("a hash has 32 bytes"));
        let inputs = &mut lock(&self.counts).inputs;
        if inputs.len() < REMEMBERED_INPUTS { inputs.insert(hash) } else { !inputs.contains(&hash) }
    }

    /// A spec reaches sizes that a brute force cannot take, and may lack a guarantee, so the search goes on.
    fn note_failure(&self, seed: u64, run: CaseResult) -> Option<Failure> {
        let mut counts = lock(&self.counts);
        if matches!(run.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole) {
            counts.wasted[Search::strategy(seed)] += Duration::from_secs_f64(run.wall_ms / 1000.0);
            counts.too_large += 1;
        } else {
            counts.crashed += 1;
            counts.first_crash =
                counts.first_crash.take().filter(|(first, _)| *first < seed).or(Some((seed, run.clone())));
        }
        let failed = counts.crashed + counts.too_large;
        let is_hopeless = failed >= MOST_REFERENCE_FAILURES && 10 * failed > 9 * counts.inputs.len() as u64;
        let (seed, run) = counts.first_crash.clone().unwrap_or((seed, run));
        is_hopeless.then(|| Failure::Reference(seed, Box::new(run)))
    }

    /// A spec's own inputs need no checking.
    fn require_valid(&self, slot: &mut Slot<'_>, input: &HeldInput, seed: u64) -> Result<(), Fault> {
        let Programs { toolkit, case, inputs: Inputs::Generator(generator), .. } = self.programs else {
            return Ok(());
        };
        let subject = format!("with seed {seed}, the input from {}", generator.title);
        toolkit.validate(slot, case, Some(input))?.map_or(Ok(()), |it| Err(it.about(&subject, false).into()))
    }
}
