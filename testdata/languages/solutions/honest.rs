use std::fs;

fn depth(n: u32) -> u32 {
    if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + 1 }
}

fn main() {
    let file = std::env::temp_dir().join("number");
    fs::write(&file, fs::read("/dev/stdin").unwrap()).unwrap();
    let n = depth(fs::read_to_string(file).unwrap().trim().parse().unwrap());
    std::thread::spawn(move || println!("{n}")).join().unwrap();
}
