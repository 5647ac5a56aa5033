//! Too slow: without a table, the same heights are solved exponentially often.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<u64> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let [coins, x, y] = numbers[..] else { panic!("expected N X Y") };
    println!("{}", if wins(coins, &[y, x, 1]) { "Beerus" } else { "Whis" });
}

fn wins(height: u64, moves: &[u64; 3]) -> bool {
    moves.iter().any(|&take| take <= height && !wins(height - take, moves))
}
