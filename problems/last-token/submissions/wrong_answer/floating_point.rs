//! Wrong: a double cannot hold every integer above 2^53.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("input is text");
    let tokens: f64 = input.trim().parse().expect("a number");
    println!("{}", if tokens % 3.0 == 1.0 { "Bharat" } else { "Aditi" });
}
