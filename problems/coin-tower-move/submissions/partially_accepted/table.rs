//! 70 points: a table over all heights, which gives up on the large group.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<usize> =
        input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let [coins, x, y] = numbers[..] else { panic!("expected N X Y") };
    if coins > 1_000_000 {
        println!("0");
        return;
    }

    let mut wins = vec![false; coins + 1];
    for height in 1..=coins {
        wins[height] = [1, x, y].iter().any(|&take| take <= height && !wins[height - take]);
    }
    let winning = [1, x, y].into_iter().find(|&take| take <= coins && !wins[coins - take]);
    println!("{}", winning.unwrap_or(0));
}
