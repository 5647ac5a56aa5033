//! Too slow: it plays every shot, and a test can have 10^9.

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

fn goals(x: u64, y: u64, mut z: u64) -> (u64, u64) {
    let (mut lohia, mut gosu) = (x, y);
    while z > 1 && lohia + gosu > 0 {
        if lohia >= gosu {
            lohia -= 1;
        } else {
            gosu -= 1;
        }
        z -= 1;
    }
    (x - lohia, y - gosu)
}
