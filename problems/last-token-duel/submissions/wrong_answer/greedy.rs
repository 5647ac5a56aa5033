//! Wrong: it takes two tokens unless that would empty the table.

use std::io;

fn main() {
    let mut numbers = io::stdin().lines().map_while(|line| line.ok()?.trim().parse::<u32>().ok());
    let mut tokens = numbers.next().expect("the number of tokens");
    while tokens > 0 {
        let take = if tokens > 2 { 2 } else { 1 };
        // Rust flushes stdout at the end of each line.
        println!("{take}");
        let Some(reply) = numbers.next() else { return };
        tokens -= take + reply;
    }
}
