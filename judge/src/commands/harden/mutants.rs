//! Builds mutants, and seeks a valid input that fails each one that passes the cases.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::mutate::{Mutant, can_mutate, mutants};
use super::panel::{Panel, Test};
use crate::base::diagnostic::Fault;
use crate::base::sync::lock;
use crate::commands::search::LARGEST_SAMPLE;
use crate::commands::shrink::probing_time;
use crate::compile::{Flavor, OwnSource, Program};
use crate::engine::Slot;
use crate::model::{CaseResult, Diff, MutantCounts, Mutation, Source, Verdict};

/// Most mutants that pass the cases are right, so each gets only this long before the others have had a turn.
const TURN: Duration = Duration::from_millis(400);

/// A mutant that passes every case.
pub struct Survivor {
    pub solution: usize,
    pub file: String,
    pub mutation: Mutation,
    pub diff: Diff,
    program: Arc<Program>,
    /// How many of the inputs it has passed.
    passed: usize,
}

/// An input, and the first mutant that it was found to fail.
pub struct Exposure {
    pub test: Arc<Test>,
    pub first: Survivor,
    pub result: CaseResult,
    pub others: usize,
}

struct Hunt<'a> {
    panel: &'a Panel<'a>,
    /// The small inputs, and then the large ones.
    inputs: Vec<&'a Arc<Test>>,
    /// The inputs that close other holes, and so cost no further case.
    chosen: &'a [Arc<Test>],
    exposures: Mutex<Vec<Exposure>>,
    survivors: Mutex<VecDeque<Survivor>>,
    deadline: Instant,
}

/// One solution's mutants that are yet to be tried, and the time that its others have taken.
type Queue<'a> = (VecDeque<(&'a OwnSource, Mutant)>, Duration);

pub fn hunt(
    panel: &Panel<'_>,
    inputs: &[Arc<Test>],
    chosen: &[Arc<Test>],
    deadline: Instant,
) -> Result<(Vec<Exposure>, MutantCounts), Fault> {
    let mut inputs: Vec<_> = inputs.iter().filter(|test| test.author().is_some()).collect();
    inputs.sort_by_key(|test| test.bytes > 8 * LARGEST_SAMPLE);
    let (exposures, survivors) = Default::default();
    let hunt = Hunt { panel, inputs, chosen, exposures, survivors, deadline };
    let queues: Vec<Queue<'_>> =
        (0..panel.accepted.len()).map(|by| (hunt.mutants_of(by), Duration::ZERO)).collect();
    let total = queues.iter().map(|(queue, _)| queue.len()).sum();
    let (queues, turns) = (Mutex::new(queues), vec![(); total]);
    let last_build = Instant::now() + deadline.saturating_duration_since(Instant::now()).mul_f64(0.85);
    let tried = panel.clock.until(last_build, "trying mutants", &turns, |slot, ()| {
        // Solutions share the time, so a language that builds slowly does not hold up the others.
        let (by, (file, mutant)) = {
            let mut queues = lock(&queues);
            let open = queues.iter_mut().enumerate().filter(|(_, (queue, _))| !queue.is_empty());
            let (by, (queue, _)) =
                open.min_by_key(|(_, (_, spent))| *spent).expect("there is a turn for each mutant");
            (by, queue.pop_front().expect("the queue is not empty"))
        };
        let started = Instant::now();
        hunt.try_mutant(slot, by, file, &mutant)?;
        lock(&queues)[by].1 += started.elapsed();
        Ok(())
    })?;
    while Instant::now() < deadline && !lock(&hunt.survivors).is_empty() {
        let turns = vec![(); lock(&hunt.survivors).len()];
        panel.clock.until(deadline, "trying more inputs on mutants that pass", &turns, |slot, ()| {
            let survivor = lock(&hunt.survivors).pop_front();
            survivor.map_or(Ok(()), |survivor| hunt.pursue(slot, survivor))
        })?;
    }
    let exposures = std::mem::take(&mut *lock(&hunt.exposures));
    let exposed = exposures.iter().map(|exposure| 1 + exposure.others).sum();
    Ok((exposures, MutantCounts { total, tried: tried.len(), exposed }))
}

impl<'a> Hunt<'a> {
    fn mutants_of(&self, solution: usize) -> VecDeque<(&'a OwnSource, Mutant)> {
        let (languages, accepted) = (&self.panel.toolkit.problem.languages, &self.panel.accepted[solution]);
        // A library's files are not the solution's to get wrong.
        let files =
            accepted.program.own_sources.iter().filter(|file| file.origin.starts_with(&accepted.source.path));
        let of_file = |file: &'a OwnSource| {
            let syntax = languages
                .of_file(&file.origin)
                .map(|language| language.syntax)
                .filter(|it| can_mutate(*it))?;
            Some(
                mutants(std::str::from_utf8(&file.text).ok()?, syntax)
                    .into_iter()
                    .map(move |mutant| (file, mutant)),
            )
        };
        files.filter_map(of_file).flatten().collect()
    }

    fn try_mutant(
        &self,
        slot: &mut Slot<'_>,
        solution: usize,
        file: &OwnSource,
        mutant: &Mutant,
    ) -> Result<(), Fault> {
        let (panel, text) = (self.panel, String::from_utf8_lossy(&file.text));
        let mutated = Some((file.origin.clone(), mutant.apply(&text)));
        let source = Source { mutated, ..panel.accepted[solution].source.clone() };
        let Ok(program) = panel.toolkit.build(slot, "a mutant", &source, Flavor::Optimised)? else {
            return Ok(());
        };
        for case in &panel.cases {
            if Instant::now() >= self.deadline
                || probe(panel, slot, solution, &program, case)? != Some(Verdict::Ac)
            {
                return Ok(());
            }
        }
        let (file, diff) = (file.shown.clone(), mutant.diff(&text));
        let survivor = Survivor { solution, file, mutation: mutant.mutation, diff, program, passed: 0 };
        let mut known: Vec<_> = lock(&self.exposures).iter().map(|it| it.test.clone()).collect();
        known.extend(self.chosen.iter().filter(|test| test.bytes <= LARGEST_SAMPLE).cloned());
        known.sort_by_key(|test| test.bytes);
        let survivor = self.try_on(slot, survivor, known.iter())?;
        survivor.map_or(Ok(()), |survivor| self.pursue(slot, survivor))
    }

    /// Gives a mutant one turn on the inputs that it has not seen.
    fn pursue(&self, slot: &mut Slot<'_>, survivor: Survivor) -> Result<(), Fault> {
        let (end, before) = ((Instant::now() + TURN).min(self.deadline), survivor.passed);
        let mut passed = before;
        let unseen = self.inputs[before..].iter().copied().take_while(|_| Instant::now() < end);
        // Overflows and short arrays show only on large inputs, which a first turn seldom gets to.
        let needs_size =
            matches!(survivor.mutation, Mutation::NarrowerType | Mutation::ShorterArray | Mutation::Modulus);
        let large =
            self.chosen.iter().filter(|_| before == 0 && needs_size && Instant::now() < self.deadline);
        let survivor = self.try_on(slot, survivor, unseen.inspect(|_| passed += 1).chain(large))?;
        let unfinished = survivor.filter(|_| passed < self.inputs.len());
        lock(&self.survivors).extend(unfinished.map(|survivor| Survivor { passed, ..survivor }));
        Ok(())
    }

    /// Records the first of `tests` that the mutant fails, or else gives the mutant back.
    fn try_on<'t>(
        &self,
        slot: &mut Slot<'_>,
        survivor: Survivor,
        tests: impl Iterator<Item = &'t Arc<Test>>,
    ) -> Result<Option<Survivor>, Fault> {
        for test in tests {
            let Some(result) = survivor.failure(self.panel, slot, test)? else { continue };
            let mut exposures = lock(&self.exposures);
            match exposures.iter_mut().find(|known| Arc::ptr_eq(&known.test, test)) {
                Some(known) => known.others += 1,
                None => exposures.push(Exposure { test: test.clone(), first: survivor, result, others: 0 }),
            }
            return Ok(None);
        }
        Ok(Some(survivor))
    }
}

/// The mutant's verdict under a limit that follows its solution's time, if that solution passes.
fn probe(
    panel: &Panel<'_>,
    slot: &mut Slot<'_>,
    solution: usize,
    mutant: &Program,
    test: &Test,
) -> Result<Option<Verdict>, Fault> {
    let original = panel.result(slot, solution, test)?;
    let time = probing_time(panel.limits.time, original, Duration::from_millis(100));
    (original.verdict == Verdict::Ac).then(|| Ok(panel.judge(slot, mutant, test, time)?.verdict)).transpose()
}

impl Survivor {
    /// How the mutant fails the test, if it does so twice and every accepted solution passes.
    pub fn failure(
        &self,
        panel: &Panel<'_>,
        slot: &mut Slot<'_>,
        test: &Test,
    ) -> Result<Option<CaseResult>, Fault> {
        let is_failure = |verdict| panel.condemns(verdict) && verdict != Verdict::Je;
        if test.author().is_none()
            || !probe(panel, slot, self.solution, &self.program, test)?.is_some_and(is_failure)
        {
            return Ok(None);
        }
        let result = panel.judge(slot, &self.program, test, panel.too_slow())?;
        Ok((is_failure(result.verdict) && panel.all_pass(slot, test)?).then_some(result))
    }
}
