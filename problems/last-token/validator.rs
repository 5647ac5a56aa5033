//! Accepts one line `n` with 1 ≤ n ≤ 10^18.

use std::io;
use std::ops::RangeInclusive;
use std::process::ExitCode;

fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).map_err(|error| error.to_string());
    match input.and_then(|input| validate(&input)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn validate(input: &str) -> Result<(), String> {
    let line = input.strip_suffix('\n').ok_or("the input must end with a newline")?;
    integer("n", line, 1..=10u64.pow(18))?;
    Ok(())
}

/// Takes only the plain spelling: no sign, no leading zero, no blanks.
fn integer(name: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    text.parse().ok().filter(|value: &u64| range.contains(value) && value.to_string() == text).ok_or_else(
        || format!("{name} must be an integer from {} to {}, not {text:?}", range.start(), range.end()),
    )
}
