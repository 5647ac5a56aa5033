//! The stronger striker shoots alone until the two are level. From then on they alternate, Lohia first.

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
    let shots = (z - 1).min(x + y);
    let lohia_alone = x.saturating_sub(y).min(shots);
    let gosu_alone = y.saturating_sub(x).min(shots);
    let shared = shots - lohia_alone - gosu_alone;
    (lohia_alone + shared.div_ceil(2), gosu_alone + shared / 2)
}
