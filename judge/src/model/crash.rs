//! Where and why a program crashed.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    pub cause: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stack_overflow: bool,
    pub file: Option<String>,
    pub line: Option<u64>,
    /// The text of that line.
    pub code: Option<String>,
    /// The solution's own lines that led there, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Caller>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caller {
    pub file: String,
    pub line: u64,
    pub code: String,
}

/// The judge's own names for usual crashes. A cause starts with one, or else is the runtime's words alone.
impl Crash {
    pub const NAMES: [&str; 11] = [
        Self::STACK_OVERFLOW,
        Self::OUT_OF_RANGE,
        Self::DIVISION_BY_ZERO,
        Self::NULL_POINTER,
        Self::BAD_ACCESS,
        Self::USE_AFTER_FREE,
        Self::EMPTY_CONTAINER,
        Self::LIBRARY_MISUSE,
        Self::ASSERTION,
        Self::ABORT,
        Self::ILLEGAL_INSTRUCTION,
    ];
    pub const STACK_OVERFLOW: &str = "stack overflow";
    pub const OUT_OF_RANGE: &str = "index out of range";
    pub const DIVISION_BY_ZERO: &str = "division by zero";
    pub const NULL_POINTER: &str = "a null pointer was used";
    pub const BAD_ACCESS: &str = "a bad memory access";
    pub const USE_AFTER_FREE: &str = "memory was used after its life had ended";
    pub const EMPTY_CONTAINER: &str = "an element was taken from an empty container";
    pub const LIBRARY_MISUSE: &str = "the standard library was misused";
    pub const ASSERTION: &str = "failed assertion";
    pub const ABORT: &str = "it called abort";
    pub const ILLEGAL_INSTRUCTION: &str = "an illegal instruction";
}
