//! `judge list`: what a run would judge. It builds and runs nothing.

use std::collections::HashSet;
use std::path::Path;

use super::call::{refusal, unused_tree};
use crate::base::diagnostic::{Fault, Level, Status};
use crate::base::units::MIB;
use crate::discover::{Broken, Loaded, SolutionChoice};
use crate::model::{
    ListReport, ListedCase, ListedLimits, ListedProblem, ListedProgram, ListedSolution, ListedUnused, Origin,
    Problem, Purpose,
};

pub fn list(loaded: Vec<Loaded>, choice: &SolutionChoice) -> ListReport {
    let unused_tree = unused_tree(choice, &loaded);
    let problems = loaded.into_iter().map(|loaded| match loaded {
        Ok(problem) => {
            with_fault(describe(&problem), refusal(&problem, choice, Purpose::Run, unused_tree.clone()))
        }
        Err(Broken { name, path, format, fault }) => {
            let path = path.display().to_string();
            with_fault(ListedProblem { name, path, format, ..ListedProblem::default() }, Some(fault))
        }
    });
    ListReport::new("list", problems.collect(), |problem| problem.status)
}

fn with_fault(mut listed: ListedProblem, fault: Option<Fault>) -> ListedProblem {
    listed.diagnostics.extend(fault.and_then(|fault| fault.diagnostic().ok()));
    ListedProblem { status: listed.diagnostics.status(), ..listed }
}

fn describe(problem: &Problem) -> ListedProblem {
    let show = |path: &Path| problem.show(path);
    let cases = problem.cases.iter().map(|case| ListedCase {
        name: case.name.clone(),
        input: show(&case.input),
        expected: case.expected.as_deref().map(show),
        sample: case.sample,
    });
    let solutions = problem.solutions.iter().map(|solution| ListedSolution {
        name: solution.name.clone(),
        path: show(&solution.source.path),
        expected: solution.expectation.verdicts.clone(),
    });
    let passed_over = problem.passed_over.iter().map(|files| ListedUnused {
        kind: files.kind,
        paths: files.paths.iter().map(|path| show(path)).collect(),
        reason: files.why.to_string(),
        warning: files.why.level != Level::Note,
    });
    ListedProblem {
        name: problem.name.clone(),
        path: problem.path.display().to_string(),
        format: problem.format,
        status: Status::Success,
        limits: Some(limits(problem)),
        settings: problem.settings.iter().filter(|path| path.is_file()).map(|path| show(path)).collect(),
        cases: cases.collect(),
        solutions: solutions.collect(),
        programs: programs(problem),
        passed_over: passed_over.collect(),
        diagnostics: problem.diagnostics.clone(),
    }
}

fn limits(problem: &Problem) -> ListedLimits {
    let from = |origin: &Origin| match origin {
        Origin::File(path) => Origin::File(problem.show(path).into()),
        other => other.clone(),
    };
    let rules = &problem.limit_rules;
    ListedLimits {
        time_limit_ms: (!rules.infers_time()).then_some(problem.limits.time.as_millis() as u64),
        time_limit_from: from(&rules.time),
        memory_limit_mib: problem.limits.memory / MIB,
        memory_limit_from: from(&rules.memory),
    }
}

fn programs(problem: &Problem) -> Vec<ListedProgram> {
    let mut all = problem.tools();
    all.extend(problem.generation.generators().map(|source| ("generator", source)));
    all.extend(problem.jury.reference().map(|source| ("reference", source)));
    all.extend(problem.jury.brute_forces.iter().map(|source| ("brute force", source)));
    let mut seen = HashSet::new();
    all.retain(|(role, source)| seen.insert((*role, &source.path)));
    all.into_iter().map(|(role, source)| ListedProgram { role, path: problem.show(&source.path) }).collect()
}
