//! Usage: `gen SEED [MAX_N]`
//!
//! Prints a random game that Aditi can win.

use std::env;
use std::ops::RangeInclusive;

fn main() {
    let mut args = env::args().skip(1).map(|arg| arg.parse::<u64>().expect("arguments are numbers"));
    let mut random = Random(args.next().expect("the first argument is a seed"));
    let max_n = args.next().unwrap_or_else(|| 10u64.pow(random.pick(1..=3) as u32));
    let n = random.pick(2..=max_n);
    let winnable = if n % 3 == 1 { n - 1 } else { n };
    let moves: String = (0..random.pick(2..=20)).map(|_| random.pick(1..=2).to_string()).collect();
    println!("{winnable} {moves}");
}

/// SplitMix64, so that a seed gives the same case on every machine.
struct Random(u64);

impl Random {
    fn pick(&mut self, range: RangeInclusive<u64>) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        range.start() + (bits ^ (bits >> 31)) % (range.end() - range.start() + 1)
    }
}
