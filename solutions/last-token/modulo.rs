//! One token loses. Whatever a player takes, the other can make it 3 for the round, so every count of
//! the form 3k + 1 loses too, and any other count is one move away from such a count.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let tokens: u64 = input.trim().parse().expect("a number");
    println!("{}", if tokens % 3 == 1 { "Bharat" } else { "Aditi" });
}
