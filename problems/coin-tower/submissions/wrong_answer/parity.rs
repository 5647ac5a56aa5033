//! Wrong: the parity of N decides only when X and Y are both odd.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<u64> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let [coins, _, _] = numbers[..] else { panic!("expected N X Y") };
    println!("{}", if coins % 2 == 1 { "Beerus" } else { "Whis" });
}
