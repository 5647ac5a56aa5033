//! Usage: `gen SEED [MAX_N [MAX_Y]]`
//!
//! Prints a random tower. Without MAX_N the number of digits is random too, so small towers are common.

use std::env;
use std::ops::RangeInclusive;

fn main() {
    let mut args = env::args().skip(1).map(|arg| arg.parse::<u64>().expect("arguments are numbers"));
    let mut random = Random(args.next().expect("the first argument is a seed"));
    let max_n = args.next().unwrap_or_else(|| 10u64.pow(random.pick(1..=6) as u32));
    let max_y = args.next().unwrap_or(max_n.clamp(2, 50));
    let n = random.pick(1..=max_n);
    let (a, b) = (random.pick(2..=max_y), random.pick(2..=max_y));
    println!("{n} {} {}", a.min(b), a.max(b));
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
