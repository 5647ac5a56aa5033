//! A height wins if some move leads to a height that loses. A table over all heights takes O(N).

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<usize> =
        input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let [coins, x, y] = numbers[..] else { panic!("expected N X Y") };

    let mut wins = vec![false; coins + 1];
    for height in 1..=coins {
        wins[height] = [1, x, y].iter().any(|&take| take <= height && !wins[height - take]);
    }
    println!("{}", if wins[coins] { "Beerus" } else { "Whis" });
}
