//! `judge stress`.

use crate::support::{Desk, needs};

/// `n` numbers, among which one seed in eight puts two equal neighbours.
const GENERATOR: &str = r#"fn main() {
    let mut args = std::env::args().skip(1).map(|arg| arg.parse::<u64>().unwrap());
    let (seed, n) = (args.next().unwrap(), args.next().unwrap_or(1000));
    let at = |i: u64| if seed % 8 == 7 && i == n / 2 { i - 1 } else { i };
    let row: Vec<_> = (0..n).map(|i| ((at(i) + seed) * 7_654_321 % 999_999_937 + 1).to_string()).collect();
    println!("{n}\n{}", row.join(" "));
}
"#;

/// A program that reads `n` and the row `a`, and then does `body`.
fn reading(body: &str) -> String {
    format!(
        "#![allow(unused)]\nfn main() {{\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
         let mut a: Vec<u64> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();\n    \
         let n = a.remove(0) as usize;\n    let twins = a.windows(2).any(|it| it[0] == it[1]);\n    {body}\n}}\n"
    )
}

const SUM: &str = "println!(\"{}\", a.iter().sum::<u64>());";

fn desk_with(solution: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/gen.rs", GENERATOR).write("p/brute.rs", reading(SUM)).write("p/fast.rs", reading(solution));
    desk
}

fn wrong() -> Desk {
    desk_with(&format!("a.dedup(); {SUM}"))
}

#[test]
fn a_thousand_elements_shrink_to_two_and_the_original_is_kept() {
    let desk = wrong();
    let run = desk.judge("stress p").exits(1).says("the shrunk input is unchecked");
    snapbox::assert_data_eq!(
        run.stdout,
        snapbox::str![[r#"
p: fast.rs against brute.rs, with gen.rs from seed 1, for 1000 runs
seed 7 fails, after 7 runs in [..] per second
shrunk from 1001 tokens ([..] bytes) to 3 tokens (6 bytes) in [..]

fast.rs: wrong answer on stress/1 (p/cases/stress/1.in)
  input
    1 | 2
    2 | 1 1
  line 1, column 1: expected `2`, got `1`
    1 - 2
    1 + 1
  again: judge p -s p/fast.rs -c stress/1

saved as stress/1

"#]]
    );
    assert_eq!(desk.read("p/cases/stress/1.out"), "2\n");
    assert!(desk.read("p/cases/stress/1-original.in").starts_with("1000\n"));
    assert_eq!(desk.json("p -s p/fast.rs").exits(1).verdicts("fast.rs"), "WA WA");
}

#[test]
fn only_inputs_that_the_validator_accepts_are_kept() {
    let desk = wrong();
    desk.write("p/validator.rs", reading("assert!(n == a.len() && n >= 3 && a.iter().all(|&it| it >= 5));"));
    let run = desk.judge("stress p").exits(1);
    assert_eq!(desk.read("p/cases/stress/1.in"), "3\n5 5 5\n");
    assert!(!desk.path("p/cases/stress/1-original.in").exists() && !run.stderr.contains("unchecked"));
}

#[test]
fn an_input_on_which_the_reference_fails_is_no_shrink() {
    let desk = wrong();
    desk.write("p/brute.rs", reading(&format!("assert!(n >= 4); {SUM}")));
    desk.judge("stress p").exits(1);
    assert_eq!(desk.read("p/cases/stress/1.in"), "4\n1 1 1 1\n");
}

#[test]
fn the_finding_does_not_depend_on_the_jobs() {
    let found = |jobs: usize| {
        let desk = wrong();
        desk.judge(&format!("stress p --seed 40 -j {jobs} -- 30")).exits(1).says("seed 47 fails");
        [desk.read("p/cases/stress/1.in"), desk.read("p/cases/stress/1-original.in")]
    };
    assert_eq!(found(1), found(9));
}

#[test]
fn no_case_is_overwritten_or_saved_twice() {
    let desk = wrong();
    desk.case("p/cases/stress/1", "mine\n", "too\n");
    desk.judge("stress p --no-shrink").exits(1).says("saved as stress/2");
    desk.judge("stress p --no-shrink").exits(1).says("already there as stress/2");
    assert_eq!(desk.read("p/cases/stress/1.in"), "mine\n");
    desk.write("p/cases/stress/2.in", desk.read("p/cases/stress/2.in").trim_end().replace('\n', "\r\n"));
    desk.judge("stress p --no-shrink").exits(1).says("already there as stress/2");
    assert!(!desk.path("p/cases/stress/3.in").exists());
}

#[test]
fn a_blank_last_line_makes_another_case() {
    needs!("python3");
    let desk = Desk::new();
    desk.case("p/1", "0\n", "1\n").write("p/gen.py", "print('0\\n')\n").write("p/brute.py", "print(1)\n");
    desk.write("p/a.py", "print(len(open(0).readlines()))\n");
    desk.judge("stress p -s p/a.py --no-shrink").exits(1).says("saved as stress/1");
}

#[test]
fn an_inferred_time_limit_holds_for_a_case_but_not_for_new_inputs() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: p\n").write("p/submissions/accepted/ok.py", "print(1)\n");
    desk.write("slow.py", "import time\nwhile time.process_time() < 8: pass\nprint(1)\n");
    desk.write("fast.py", "print(1)\n").write("gen.py", "print(2)\n");
    desk.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    desk.judge("stress p -s fast.py --gen gen.py --runs 1").exits(0).says("a run gets 10 s");
    desk.judge("stress p -s slow.py -c secret/1").exits(1).says("no time limit is given, so it is");
}

#[test]
fn a_right_solution_gives_status_0_and_leaves_no_file() {
    let desk = desk_with(SUM);
    desk.judge("stress p/fast.rs --runs 20 --seed 5").exits(0).says("no failure: 20 runs").says("--seed 25");
    assert!(!desk.path("p/cases").exists());
}

#[test]
fn a_crash_is_found_with_its_line() {
    let desk = desk_with(&format!("if twins {{ a[n] = 0; }} {SUM}"));
    desk.judge("stress p").exits(1).says("runtime error on stress/1").says("at p/fast.rs:7");
    assert_eq!(desk.read("p/cases/stress/1.in"), "2\n1 1\n");
}

#[test]
fn an_endless_loop_is_found() {
    let desk = desk_with(&format!("while std::hint::black_box(twins) {{}} {SUM}"));
    desk.judge("stress p -t 100ms -- 4").exits(1).says("time limit exceeded on stress/1");
    assert_eq!(desk.read("p/cases/stress/1.in"), "2\n1 1\n");
}

#[test]
fn the_checker_decides() {
    needs!("python3");
    let desk = desk_with("println!(\"{}\", a.iter().sum::<u64>() + if twins { 1 } else { 2 });");
    desk.write(
        "p/checker.py",
        "import sys\nout, ans = (int(open(f).read()) for f in sys.argv[2:4])\n\
         if (out - ans) % 2:\n    print('wrong parity', file=sys.stderr)\n    sys.exit(1)\n",
    );
    desk.judge("stress p --no-shrink -- 4").exits(1).says("seed 7 fails").says("wrong parity");
}

#[test]
fn a_failing_generator_reference_or_input_is_status_2() {
    let desk = wrong();
    desk.judge("stress p -- many")
        .exits(2)
        .says("with seed 1, the generator p/gen.rs exited with status 101");
    desk.write("crash.rs", reading(&format!("assert!(!twins); {SUM}")));
    desk.judge("stress p -s fast.rs --reference crash.rs")
        .exits(2)
        .says("the reference crash.rs failed with seed 7");
    desk.write("p/validator.rs", reading("assert!(!twins);"));
    desk.judge("stress p --seed 8 --gen 'gen.rs {seed} 9'")
        .exits(2)
        .says("seed 15, the input from the generator p/gen.rs is invalid");
    assert!(!desk.path("p/cases").exists());
}

#[test]
fn a_missing_part_is_named() {
    let desk = Desk::new();
    desk.write("p/fast.rs", reading(SUM));
    desk.judge("stress p").exits(2).says("there is nothing to compare fast.rs with");
    desk.write("p/brute.rs", reading(SUM));
    desk.judge("stress p").exits(2).says("p has no generator");
    desk.write("p/gen.rs", GENERATOR).judge("stress p --runs 1").exits(0);
    desk.write("p/fast.rs", "fn main(");
    desk.judge("stress p").exits(1).says("p/fast.rs does not compile");
}

#[test]
fn a_generator_that_ignores_its_seed_is_pointed_out() {
    let desk = desk_with(SUM);
    desk.judge("stress p --runs 10 -- 1 5 {seed}").exits(0).says("every seed gave the same input");
}

#[test]
fn a_solution_is_not_its_own_reference() {
    let desk = wrong();
    desk.judge("stress p/fast.rs --reference p/fast.rs").exits(2).says("cannot be its own reference");
    desk.judge("stress p/fast.rs --reference p/brute.rs --no-shrink --sandbox off -t 3 -- 4")
        .exits(1)
        .says("-c stress/1 -t 3s --sandbox off");
}

#[test]
fn an_input_is_judged_by_the_rules_of_the_place_where_it_is_saved() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: p\n").write("p/.timelimit", "5\n");
    for group in ["sample", "secret"] {
        desk.write(&format!("p/data/{group}/1.in"), "1\n").write(&format!("p/data/{group}/1.ans"), "yes\n");
    }
    desk.write("p/submissions/accepted/ok.py", "print('yes')\n")
        .write("loud.py", "print('YES')\n")
        .write("gen.py", "print(2)\n");
    desk.judge("stress p -s loud.py --gen gen.py --runs 1").exits(0);
    desk.write("p/data/secret/testdata.yaml", "output_validator_flags: case_sensitive\n");
    desk.judge("stress p -s loud.py --gen gen.py --runs 1 --no-shrink")
        .exits(1)
        .says("saved as secret/stress-1");
    desk.judge("p -s loud.py -c secret/stress-1").exits(1);

    std::fs::rename(desk.path("p/data/secret/testdata.yaml"), desk.path("p/data/sample/testdata.yaml"))
        .unwrap();
    desk.write("p/data/sample/1.in", "3\n4 5 6\n")
        .judge("stress p -s loud.py -c sample/1")
        .exits(1)
        .says("not saved: its case has settings")
        .says("the input is in");
    assert!(!desk.path("p/data/secret/stress-2.in").exists());
}

#[test]
fn a_validator_that_runs_out_of_time_does_not_blame_the_generator() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "limits: {time_limit: 5, validation_time: 0.2}\n")
        .write("p/input_validators/v.py", "while True: pass\n");
    desk.write("p/submissions/accepted/ok.py", "print(1)\n")
        .write("a.py", "print(1)\n")
        .write("gen.py", "print(2)\n");
    let run = desk.judge("stress p -s a.py --gen gen.py --runs 1").exits(2).says("could not be validated");
    assert!(!run.stderr.contains("is invalid"));
}
