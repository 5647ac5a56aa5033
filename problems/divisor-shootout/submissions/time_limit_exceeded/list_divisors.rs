//! Too slow: to learn whether Z divides a number, it lists all the divisors of that number.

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
        lohia -= u32::from(divisors(lohia).contains(&keeper));
        gosu -= u32::from(divisors(gosu).contains(&keeper));
    }
    (x - lohia, y - gosu)
}

fn divisors(number: u32) -> Vec<u32> {
    (1..=number).filter(|&divisor| number.is_multiple_of(divisor)).collect()
}
