//! Wrong: it removes as many coins as it can.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<u64> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let [coins, x, y] = numbers[..] else { panic!("expected N X Y") };
    let largest = [y, x].into_iter().find(|&take| take <= coins);
    println!("{}", largest.unwrap_or(1));
}
