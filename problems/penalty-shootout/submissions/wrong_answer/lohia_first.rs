//! Wrong: Lohia shoots until he has no energy, and only then Gosu.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<u64> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let (tests, _) = numbers[1..].as_chunks();
    for &[x, y, z] in tests {
        let (lohia, gosu) = goals(x, y, z);
        println!("{lohia} {gosu}");
    }
}

fn goals(x: u64, y: u64, z: u64) -> (u64, u64) {
    let lohia = x.min(z - 1);
    (lohia, y.min(z - 1 - lohia))
}
