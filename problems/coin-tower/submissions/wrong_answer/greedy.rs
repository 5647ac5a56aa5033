//! Wrong: both players always remove as many coins as they can.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<u64> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let [coins, x, y] = numbers[..] else { panic!("expected N X Y") };
    let moves = coins / y + coins % y / x + coins % y % x;
    println!("{}", if moves % 2 == 1 { "Beerus" } else { "Whis" });
}
