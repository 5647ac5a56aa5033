//! Usage: `interactor INPUT OUTPUT [ANSWER]`
//!
//! Plays Bharat over stdin and stdout. It speaks the testlib protocol: the exit status is the verdict,
//! and the reason goes to stderr. The game decides everything, so it writes nothing to OUTPUT.

use std::cmp::Ordering;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::{env, fs};

fn main() -> ExitCode {
    let Some((tokens, habit)) = read_case() else {
        eprintln!("FAIL the first argument must be a file with n and Bharat's moves");
        return ExitCode::from(3);
    };
    match play(tokens, &habit) {
        Ok(()) => {
            eprintln!("ok Bharat took the last token");
            ExitCode::SUCCESS
        }
        Err(why) => {
            eprintln!("wrong answer {why}");
            ExitCode::from(1)
        }
    }
}

fn read_case() -> Option<(u32, Vec<u32>)> {
    let text = fs::read_to_string(env::args_os().nth(1)?).ok()?;
    let (tokens, moves) = text.trim().split_once(' ')?;
    let habit = moves.chars().map(|digit| digit.to_digit(3).filter(|&take| take > 0));
    Some((tokens.parse().ok()?, habit.collect::<Option<_>>()?))
}

fn play(mut tokens: u32, habit: &[u32]) -> Result<(), String> {
    let mut habit = habit.iter().copied().cycle();
    say(tokens);
    while tokens > 0 {
        let take = match hear().as_str() {
            "1" => 1,
            "2" => 2,
            "" => return Err(format!("the output ended with {tokens} left on the table")),
            other => return Err(format!("a move is 1 or 2, not {other:?}")),
        };
        match take.cmp(&tokens) {
            Ordering::Greater => return Err(format!("Aditi cannot take {take} tokens of {tokens}")),
            Ordering::Equal => return Err("Aditi took the last token".into()),
            Ordering::Less => tokens -= take,
        }
        let reply = match (tokens - 1) % 3 {
            0 => habit.next().unwrap_or(1).min(tokens),
            winning => winning,
        };
        say(reply);
        tokens -= reply;
    }
    Ok(())
}

fn say(number: u32) {
    // A solution that has gone is noticed at its next move.
    writeln!(io::stdout(), "{number}").ok();
}

/// The solution's next word, cut short if it is endless; empty once its output has ended.
fn hear() -> String {
    let bytes = io::stdin().lock().bytes().map_while(Result::ok);
    let word = bytes.skip_while(u8::is_ascii_whitespace).take_while(|byte| !byte.is_ascii_whitespace());
    String::from_utf8_lossy(&word.take(20).collect::<Vec<_>>()).into_owned()
}
