//! Decides which job runs when. Jobs run in parallel and are judged in order, so that no result
//! depends on `-j`.

mod board;
mod complete;
mod conclude;
mod engine;
mod ledger;
mod merge;
mod plan;
mod recheck;
mod session;
mod shard;
mod time_limit;
mod verify;

pub use complete::complete;
pub use conclude::heading;
pub use engine::judge;
pub use ledger::Ledger;
pub use merge::merge;
pub use plan::{Assignment, Entry, Options, Stop};
pub use recheck::Recheck;
pub use session::Session;
pub use shard::{ProblemShare, Shard, Work};
pub use time_limit::infer_limits;
pub use verify::verify;
