//! Prints the largest winning move where the expected files hold the smallest, so it passes only
//! through the checker.

use std::collections::HashMap;
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<u64> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let [coins, x, y] = numbers[..] else { panic!("expected N X Y") };
    let outcomes = Outcomes::new(x, y);
    let winning = [y, x, 1].into_iter().find(|&take| take <= coins && !outcomes.wins(coins - take));
    println!("{}", winning.unwrap_or(0));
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
