//! Accepts T ≤ 1000, then T lines `X Y Z` with 0 ≤ X, Y ≤ 10^9 and 1 ≤ Z ≤ 10^9.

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
    let text = input.strip_suffix('\n').ok_or("the input must end with a newline")?;
    let lines: Vec<&str> = text.split('\n').collect();
    let tests = integer("T", lines[0], 1..=1000)?;
    if lines.len() as u64 != tests + 1 {
        return Err(format!("T is {tests}, but the number of lines after it is {}", lines.len() - 1));
    }
    for (number, line) in (1..).zip(lines).skip(1) {
        validate_test(line).map_err(|message| format!("line {number}: {message}"))?;
    }
    Ok(())
}

fn validate_test(line: &str) -> Result<(), String> {
    let [x, y, z] = line.split(' ').collect::<Vec<_>>()[..] else {
        return Err("expected `X Y Z`, with single spaces".into());
    };
    integer("X", x, 0..=1_000_000_000)?;
    integer("Y", y, 0..=1_000_000_000)?;
    integer("Z", z, 1..=1_000_000_000)?;
    Ok(())
}

/// Takes only the plain spelling: no sign, no leading zero, no blanks.
fn integer(name: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    text.parse().ok().filter(|value: &u64| range.contains(value) && value.to_string() == text).ok_or_else(
        || format!("{name} must be an integer from {} to {}, not {text:?}", range.start(), range.end()),
    )
}
