//! The matrix of submissions by cases: its sections, and the cells that only `--full` fills in.

use super::skipped;
use crate::base::diagnostic::{Fault, Level};
use crate::engine::{Options, ProblemRun, SolutionRun, Stop, judge_one};
use crate::model::{Event, Observer, Problem, ProblemResult, Section, SolutionResult, Verdict};

/// Sorts the `chosen` cases by group. One that is in several goes to the smallest, so that a group which
/// takes in the easier ones does not hide them. Those in no group come first if they are samples, or else last.
pub fn sections(problem: &Problem, chosen: &[usize]) -> Vec<Section> {
    let scoring = &problem.scoring;
    if !scoring.scored {
        return Vec::new();
    }
    let groups: Vec<_> =
        scoring.subtasks().map(|it| (&*scoring.groups[it].name, scoring.cases_of(it))).collect();
    let mut homes = vec![None::<usize>; problem.cases.len()];
    for (index, (_, cases)) in groups.iter().enumerate() {
        for &case in cases {
            if homes[case].is_none_or(|home| groups[home].1.len() > cases.len()) {
                homes[case] = Some(index);
            }
        }
    }
    let names = ["sample"].into_iter().chain(groups.iter().map(|(name, _)| *name)).chain(["no group"]);
    let mut sections: Vec<_> =
        names.map(|name| Section { name: name.to_owned(), cases: Vec::new() }).collect();
    for (position, &case) in chosen.iter().enumerate() {
        let outside = if problem.cases[case].sample { 0 } else { groups.len() + 1 };
        sections[homes[case].map_or(outside, |home| home + 1)].cases.push(position);
    }
    sections.retain(|section| !section.cases.is_empty());
    sections
}

/// Runs the cases that were skipped. The submissions are graded already, so no verdict or score changes.
pub fn fill_in(
    run: &ProblemRun<'_>,
    result: &mut ProblemResult,
    options: &Options,
    observer: Observer<'_>,
) -> Result<(), Fault> {
    let (mut solutions, mut unfinished) = (Vec::new(), Vec::<&mut SolutionResult>::new());
    for (chosen, solution) in run.solutions.iter().zip(&mut result.solutions) {
        let cases: Vec<_> = skipped(chosen, solution).collect();
        if !cases.is_empty() {
            solutions.push(SolutionRun { solution: chosen.solution, cases: cases.into(), stop: Stop::Never });
            unfinished.push(solution);
        }
    }
    let options = Options { explain: None, ..options.clone() };
    // The count of cases goes on from where the first pass left it.
    let go_on = |event: Event<'_>| {
        if !matches!(event, Event::Started { .. }) {
            observer(event);
        }
    };
    let rest = judge_one(&ProblemRun { solutions, ..*run }, &options, &go_on)?;
    for (solution, more) in unfinished.into_iter().zip(rest.solutions) {
        let skipped = solution.cases.iter_mut().filter(|case| case.verdict == Verdict::Skip);
        skipped.zip(more.cases).for_each(|(case, judged)| *case = judged);
        // A checker that fails on one of these cases is the problem's fault all the same.
        result.status = result.status.max(solution.status());
    }
    rest.diagnostics.of_level(Level::Error).for_each(|error| result.add(error.clone()));
    Ok(())
}
