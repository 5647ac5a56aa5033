//! Accepts one line with an n from 2 to 1000 that Aditi can win, and Bharat's moves.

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
    let (n, moves) = line.split_once(' ').ok_or("expected one line with n and Bharat's moves")?;
    if integer("n", n, 2..=1000)? % 3 == 1 {
        return Err(format!("Aditi cannot win from {n} tokens"));
    }
    if !(1..=20).contains(&moves.len()) || !moves.chars().all(|digit| matches!(digit, '1' | '2')) {
        return Err(format!("Bharat's moves must be 1 to 20 digits, each 1 or 2, not {moves:?}"));
    }
    Ok(())
}

/// Takes only the plain spelling: no sign, no leading zero, no blanks.
fn integer(name: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    text.parse().ok().filter(|value: &u64| range.contains(value) && value.to_string() == text).ok_or_else(
        || format!("{name} must be an integer from {} to {}, not {text:?}", range.start(), range.end()),
    )
}
