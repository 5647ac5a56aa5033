//! `judge run`: every solution that is meant to pass, on every case.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::call::{Call, Preparation};
use super::shard::SolutionShare;
use crate::base::diagnostic::Fault;
use crate::base::sync::lock;
use crate::engine::{self, SolutionRun, Stop};
use crate::model::{Event, Observer, ProblemResult, Report};

/// `--watch` retries this many failures of a solution first, so that the first look stays quick.
const RETRIED_CASES: usize = 5;

pub fn run(call: &Call<'_>, report: &mut Report, observer: Observer<'_>) -> Result<(), Fault> {
    let prepare = |(index, loaded)| call.prepare(index, loaded, observer);
    let all: Vec<Preparation<'_>> =
        call.problems.iter().enumerate().map(prepare).collect::<Result<_, _>>()?;
    let works = all
        .iter()
        .map(|it| it.as_ref().map(|it| (it.toolkit.problem, &*it.cases)).map_err(|result| &*result.name));
    let limits: Vec<_> = all.iter().flatten().map(|prepared| prepared.limits).collect();
    let shares = call.share(&works.collect::<Vec<_>>(), &limits, report);
    let own: Vec<_> = shares.as_ref().map_or_else(
        || all.iter().collect(),
        |shares| shares.iter().map(|share| &all[share.place]).collect(),
    );

    // The engine's results come in order, and a problem that is not judged takes its turn among them.
    let growing = Mutex::new(&mut *report);
    let add = |mut next: Option<ProblemResult>| {
        let mut report = lock(&growing);
        while let Some(preparation) = own.get(report.problems.len())
            && let Some(mut result) =
                next.take().or_else(|| preparation.as_ref().err().map(|it| (**it).clone()))
        {
            result.diagnostics.extend(preparation.iter().flat_map(|prepared| prepared.notes.clone()));
            observer(Event::Finished { problem: report.problems.len(), result: &result });
            report.add_problem(result);
        }
    };
    add(None);
    let mut runs = Vec::new();
    for (index, preparation) in own.iter().enumerate() {
        let Ok(prepared) = preparation else { continue };
        let mut run = prepared.run(index, Stop::Never);
        if let Some(shares) = &shares {
            let part = |part: &SolutionShare| SolutionRun {
                cases: part.cases[..].into(),
                ..run.solutions[part.place]
            };
            run.solutions = shares[index].solutions.iter().map(part).collect();
        }
        runs.push(run);
    }
    let outcome =
        engine::judge(&call.session, &runs, &call.plan.options, observer, &|_, result| add(Some(result)));
    report.sandbox = call.session.backend();
    outcome
}

/// The names of the cases that each solution failed last, by its problem's name and its own path.
#[derive(Clone, Default)]
pub struct Failures(BTreeMap<(String, String), Vec<String>>);

impl Failures {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn record(&mut self, problem: &ProblemResult) {
        // After a compile error, the failures before it are still the latest.
        for solution in problem.solutions.iter().filter(|solution| !solution.cases.is_empty()) {
            let failed = solution.cases.iter().filter(|case| case.verdict.is_rejection());
            let names = failed.take(RETRIED_CASES).map(|case| case.name.clone()).collect();
            self.0.insert((problem.name.clone(), solution.path.clone()), names);
        }
        self.0.retain(|_, names| !names.is_empty());
    }

    /// Judges just these cases, unless they are all that there is. `starting` is called first.
    /// Gives whether anything was judged.
    pub fn retry(
        &self,
        call: &Call<'_>,
        starting: impl FnOnce(),
        observer: Observer<'_>,
    ) -> Result<bool, Fault> {
        let mut prepared = Vec::new();
        for loaded in &call.problems {
            if loaded.as_ref().is_ok_and(|problem| self.0.keys().any(|(name, _)| *name == problem.name)) {
                prepared.extend(call.prepare(prepared.len(), loaded, &|_| {})?);
            }
        }
        let mut runs = Vec::new();
        for prepared in &prepared {
            let (problem, mut run) = (prepared.toolkit.problem, prepared.run(runs.len(), Stop::AtFailure));
            run.solutions.retain_mut(|run| {
                let names = self.0.get(&(problem.name.clone(), problem.show(&run.solution.source.path)));
                let failed =
                    |&case: &usize| names.is_some_and(|names| names.contains(&problem.cases[case].name));
                run.cases = run.cases.iter().copied().filter(failed).collect();
                !run.cases.is_empty()
            });
            let retried: usize = run.solutions.iter().map(|run| run.cases.len()).sum();
            runs.extend(
                (1..problem.solutions.len() * prepared.cases.len()).contains(&retried).then_some(run),
            );
        }
        if !runs.is_empty() {
            starting();
            let finished = |problem, result| observer(Event::Finished { problem, result: &result });
            engine::judge(&call.session, &runs, &call.plan.options, observer, &finished)?;
        }
        Ok(!runs.is_empty())
    }
}
