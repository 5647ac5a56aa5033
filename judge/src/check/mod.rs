//! Decides whether an output is right.

mod compare;
mod external;
mod interactive;
mod protocol;

pub use compare::{CompareError, compare, compare_held};
pub use external::{Examiner, Instrument, copy_all};
pub use interactive::{Dialogue, converse};
pub use protocol::Ruling;
