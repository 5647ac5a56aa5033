//! Runs a call's work on all cores. Jobs run in parallel and their results are taken in order, so
//! that no result depends on `-j`.

mod background;
mod conclude;
pub mod dependencies;
mod explain;
mod judge;
mod limits;
mod pool;
mod queue;
mod result_cache;
mod session;
mod toolkit;
mod which_test;

pub use self::background::work_in_background;
pub use self::conclude::{heading, rerun_command};
pub use self::explain::{Recheck, explain};
pub use self::judge::{Options, ProblemRun, judge, judge_one, judge_steadily};
pub use self::limits::{Timing, checked_limits, infer_limits};
pub use self::pool::Slot;
pub use self::queue::{SolutionRun, Stop};
pub use self::session::{Machine, Session, is_in_ci};
pub use self::toolkit::{
    HeldInput, Objection, Toolkit, cannot_build, parse_spec, parse_spec_for, recipe_spec, require_bounds,
    unbounded_warning,
};
pub use crate::exec::Cancel;
