//! 70 points: it keeps only the last 64 outcomes, but still visits every height.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<u64> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let [coins, x, y] = numbers[..] else { panic!("expected N X Y") };

    // Bit i tells whether the height i + 1 below this one loses.
    let mut losses = 0u64;
    let moves = 1 | (1 << (x - 1)) | (1 << (y - 1));
    for _ in 0..coins {
        losses = (losses << 1) | u64::from(losses & moves == 0);
    }
    let winning = [1, x, y].into_iter().find(|take| (losses >> (take - 1)) & 1 == 1);
    println!("{}", winning.unwrap_or(0));
}
