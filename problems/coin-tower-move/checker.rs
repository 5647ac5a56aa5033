//! Usage: `checker INPUT OUTPUT ANSWER`
//!
//! Accepts any winning move. It speaks the testlib protocol: the exit status is the verdict, and the
//! reason goes to stderr.

use std::collections::HashMap;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

enum Rejection {
    WrongAnswer(String),
    WrongFormat(String),
    /// The problem's own files are at fault.
    Failure(String),
}

fn main() -> ExitCode {
    let (status, message) = match check() {
        Ok(()) => (0, "ok".to_owned()),
        Err(Rejection::WrongAnswer(why)) => (1, format!("wrong answer {why}")),
        Err(Rejection::WrongFormat(why)) => (2, format!("wrong output format {why}")),
        Err(Rejection::Failure(why)) => (3, format!("FAIL {why}")),
    };
    eprintln!("{message}");
    ExitCode::from(status)
}

fn check() -> Result<(), Rejection> {
    let [_, input, output, answer, ..] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err(Rejection::Failure("usage: checker INPUT OUTPUT ANSWER".into()));
    };
    let Some([coins, x @ 2..=50, y @ 2..=50]) = numbers(input)? else {
        return Err(Rejection::Failure("the input is not `N X Y`".into()));
    };
    let tower = Tower { coins, x, y, outcomes: Outcomes::new(x.min(y), x.max(y)) };
    let Some([expected]) = numbers(answer)? else {
        return Err(Rejection::Failure("the expected file is not one number".into()));
    };
    tower.judge(expected).map_err(|why| Rejection::Failure(format!("the expected file is wrong: {why}")))?;
    let Some([take]) = numbers(output)? else {
        return Err(Rejection::WrongFormat("expected one number and nothing else".into()));
    };
    tower.judge(take).map_err(Rejection::WrongAnswer)
}

/// The file's numbers, if it holds `N` of them, plainly spelt, and nothing else.
fn numbers<const N: usize>(file: impl AsRef<Path>) -> Result<Option<[u64; N]>, Rejection> {
    let file = file.as_ref();
    let bytes = fs::read(file).map_err(|error| Rejection::Failure(format!("{}: {error}", file.display())))?;
    let plain = |token: &str| token.parse().ok().filter(|number: &u64| number.to_string() == token);
    let numbers: Option<Vec<u64>> =
        String::from_utf8_lossy(&bytes).split_ascii_whitespace().take(N + 1).map(plain).collect();
    Ok(numbers.and_then(|numbers| numbers.try_into().ok()))
}

struct Tower {
    coins: u64,
    x: u64,
    y: u64,
    outcomes: Outcomes,
}

impl Tower {
    fn judge(&self, take: u64) -> Result<(), String> {
        let Self { coins, x, y, outcomes } = self;
        match take {
            0 if outcomes.wins(*coins) => Err("Beerus has a winning move, so the answer is not 0".into()),
            0 => Ok(()),
            _ if ![1, *x, *y].contains(&take) => {
                Err(format!("a move removes 1, {x} or {y} coins, not {take}"))
            }
            _ if take > *coins => Err(format!("cannot remove {take} coins from a tower of {coins}")),
            _ if outcomes.wins(coins - take) => {
                Err(format!("removing {take} leaves {}, from which Whis wins", coins - take))
            }
            _ => Ok(()),
        }
    }
}

/// Which heights win for the player to move: a first stretch, whose end then repeats for ever.
struct Outcomes {
    wins: Vec<bool>,
    cycle_start: usize,
}

impl Outcomes {
    fn new(x: u64, y: u64) -> Self {
        // Bit i tells whether the height i + 1 below this one loses. Heights below 0 never do.
        let mut losses = 0u64;
        let moves = 1 | (1 << (x - 1)) | (1 << (y - 1));
        let mut first_seen = HashMap::new();
        let mut wins = Vec::new();
        loop {
            if let Some(cycle_start) = first_seen.insert(losses, wins.len()) {
                return Self { wins, cycle_start };
            }
            let win = losses & moves != 0;
            wins.push(win);
            losses = ((losses << 1) | u64::from(!win)) & ((1 << y) - 1);
        }
    }

    fn wins(&self, height: u64) -> bool {
        let start = self.cycle_start as u64;
        let period = self.wins.len() as u64 - start;
        let index = if height < start { height } else { start + (height - start) % period };
        self.wins[index as usize]
    }
}
