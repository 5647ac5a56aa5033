//! Too slow: it works out the winner for every count up to n.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let tokens: u64 = input.trim().parse().expect("a number");

    // Whether the player to move wins with one token fewer, and with this many.
    let (mut previous, mut current) = (true, false);
    for _ in 1..tokens {
        (previous, current) = (current, !previous || !current);
    }
    println!("{}", if current { "Aditi" } else { "Bharat" });
}
