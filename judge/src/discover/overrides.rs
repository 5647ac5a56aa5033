//! The flags that take the place of a problem's own settings.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::model::{Additions, CaseRules, Mode, Origin, Problem};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub compare: Option<Mode>,
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
    pub additions: Additions,
}

impl Overrides {
    pub fn apply(&self, problem: &mut Problem) {
        let jury = &mut problem.jury;
        let solutions = problem.solutions.iter_mut().chain(&mut jury.submissions).map(|it| &mut it.source);
        let others = jury.references.iter_mut().chain(&mut jury.brute_forces);
        for source in solutions.chain(others).chain([&mut problem.build.submitted]) {
            source.additions.macros.extend_from_slice(&self.additions.macros);
            source.additions.folders.extend_from_slice(&self.additions.folders);
        }
        problem.set_limits(self.time_limit, self.memory_limit, Origin::Flag);
        if self.compare.is_none() && !self.ignore_case && self.tolerance.is_none() {
            return;
        }
        if !problem.task.compares() {
            problem.diagnostics.warn("--compare, --ignore-case and --tolerance change nothing here: the problem's own program decides");
        }
        // Neighbours that shared their rules go on sharing them.
        let mut last: Option<(Arc<CaseRules>, Arc<CaseRules>)> = None;
        let of_new_cases = problem.new_cases.rules.iter_mut().map(|(_, rules)| rules);
        for rules in problem.cases.iter_mut().map(|case| &mut case.rules).chain(of_new_cases) {
            let known = last.take().filter(|(before, _)| Arc::ptr_eq(before, rules));
            let (_, after) =
                last.insert(known.unwrap_or_else(|| (rules.clone(), Arc::new(self.changed(rules)))));
            *rules = after.clone();
        }
    }

    fn changed(&self, rules: &CaseRules) -> CaseRules {
        let mut rules = rules.clone();
        let comparison = &mut rules.comparison;
        comparison.mode = self.compare.unwrap_or(comparison.mode);
        comparison.ignore_case |= self.ignore_case;
        *comparison = self.tolerance.map_or(*comparison, |tolerance| comparison.with_tolerance(tolerance));
        rules
    }
}
