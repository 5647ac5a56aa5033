//! Always leaves Bharat a count of the form 3k + 1, and so, in the end, the last token.

use std::io;

fn main() {
    let mut numbers = io::stdin().lines().map_while(|line| line.ok()?.trim().parse::<u32>().ok());
    let mut tokens = numbers.next().expect("the number of tokens");
    while tokens > 0 {
        let take = (tokens - 1) % 3;
        // Rust flushes stdout at the end of each line.
        println!("{take}");
        let Some(reply) = numbers.next() else { return };
        tokens -= take + reply;
    }
}
