use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut values: Vec<i64> = input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    values.sort();
    println!("{}", values.last().unwrap());
}
