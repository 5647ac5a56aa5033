//! Hangs: its moves are right but stay in a buffer, so each side waits for the other.

use std::io::{self, BufWriter, Write};

fn main() {
    let mut numbers = io::stdin().lines().map_while(|line| line.ok()?.trim().parse::<u32>().ok());
    let mut tokens = numbers.next().expect("the number of tokens");
    let mut output = BufWriter::new(io::stdout());
    while tokens > 0 {
        let take = (tokens - 1) % 3;
        writeln!(output, "{take}").expect("room in the buffer");
        let Some(reply) = numbers.next() else { return };
        tokens -= take + reply;
    }
}
