//! No Z above 1 divides two neighbouring numbers, so each striker scores at most once for each value of
//! Z, and neither affects the other. One pass over the keeper's energy takes O(Z).

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let numbers: Vec<u32> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let (tests, _) = numbers[1..].as_chunks();
    for &[x, y, z] in tests {
        let (lohia, gosu) = goals(x, y, z);
        println!("{lohia} {gosu}");
    }
}

fn goals(x: u32, y: u32, z: u32) -> (u32, u32) {
    let (mut lohia, mut gosu) = (x, y);
    for keeper in (2..=z).rev() {
        lohia -= u32::from(lohia.is_multiple_of(keeper));
        gosu -= u32::from(gosu.is_multiple_of(keeper));
    }
    (x - lohia, y - gosu)
}
