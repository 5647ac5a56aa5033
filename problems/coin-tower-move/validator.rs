//! Accepts one line `N X Y` with 1 ≤ N ≤ 10^18 and 2 ≤ X ≤ Y ≤ 50.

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
    let [n, x, y] = line.split(' ').collect::<Vec<_>>()[..] else {
        return Err("expected one line `N X Y`, with single spaces".into());
    };
    integer("N", n, 1..=10u64.pow(18))?;
    let x = integer("X", x, 2..=50)?;
    integer("Y", y, x..=50)?;
    Ok(())
}

/// Takes only the plain spelling: no sign, no leading zero, no blanks.
fn integer(name: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    text.parse().ok().filter(|value: &u64| range.contains(value) && value.to_string() == text).ok_or_else(
        || format!("{name} must be an integer from {} to {}, not {text:?}", range.start(), range.end()),
    )
}
