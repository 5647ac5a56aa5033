//! Wrong: it plays as if taking the last token won.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let tokens: u64 = input.trim().parse().expect("a number");
    println!("{}", if tokens.is_multiple_of(3) { "Bharat" } else { "Aditi" });
}
