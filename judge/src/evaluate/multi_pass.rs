//! Multi-pass tasks: the checker or the interactor may have the solution run again on a new input.

use super::checker::Checkers;
use super::{BuiltTool, Pass};
use crate::base::diagnostic::Fault;
use crate::model::{CaseResult, Task, Verdict};

/// Gives the result of the last pass, with the greatest time and memory of any.
pub fn judge(
    first: &mut Pass<'_>,
    most: u32,
    each: &Task<BuiltTool>,
    checkers: &mut Checkers<'_>,
) -> Result<CaseResult, Fault> {
    let mut later_input = None;
    let mut result = CaseResult::new(&first.trial.case.name, Verdict::Ac, "");
    for pass in 1..=most {
        let before = result;
        let input = later_input.as_ref().unwrap_or(first.input);
        result = Pass { trial: first.trial, runner: first.runner, input }.judge_with(each, checkers)?;
        result.cpu_ms = result.cpu_ms.max(before.cpu_ms);
        result.wall_ms = result.wall_ms.max(before.wall_ms);
        result.memory_kib = result.memory_kib.max(before.memory_kib);
        if result.verdict != Verdict::Ac {
            result.message = format!("pass {pass}: {}", result.message);
            return Ok(result);
        }
        later_input = checkers.next_pass()?;
        if later_input.is_none() {
            return Ok(result);
        }
    }
    Err(too_many(most))
}

pub fn too_many(most: u32) -> Fault {
    Fault::problem(format!("the checker asked for pass {}, but the problem allows {most}", most + 1))
}
