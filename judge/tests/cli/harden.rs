//! `judge harden`. Each search here ends by itself, long before its time is up.

use serde_json::{Value, json};
use snapbox::{assert_data_eq, str};

use crate::support::{Desk, Run, needs, timing};

const CLAMP: &str = "print(min(int(input()), 7))\n";

/// Print the number, or 7 if it is larger.
fn problem() -> Desk {
    let desk = Desk::with_own_cache();
    desk.write("p/input.spec", "N\n1 <= N <= 9\n").write("p/submissions/accepted/a.py", CLAMP);
    desk.case("p/cases/sample/1", "1\n", "1\n");
    desk
}

fn holes(run: &Run, kind: &str) -> Vec<Value> {
    let all = run.report()["problems"][0]["holes"].as_array().unwrap().clone();
    all.into_iter().filter(|hole| hole["kind"] == kind).collect()
}

fn files(folder: &std::path::Path) -> Vec<String> {
    let all = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = all.filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.path().strip_prefix(folder).unwrap().display().to_string()).collect()
}

#[test]
fn it_proves_each_hole_and_write_closes_them() {
    needs!("python3");
    let desk = problem();
    let before = files(&desk.path("p"));
    assert_data_eq!(
        desk.judge("harden p -j 1").exits(1).stdout,
        str![[r#"
p  1 accepted solution, 8 inputs, 4 mutants

  hole no case has N = 9

  hole p/submissions/accepted/a.py:1: a mutant with another constant passes
    every case (its input also fails 1 other mutant)
    - print(min(int(input()), 7))
    + print(min(int(input()), 8))
    wrong answer on a valid input
    input
      1 | 8
    line 1, column 1: expected `7`, got `8`
      1 - 7
      1 + 8

  2 holes; --write adds cases that close them

"#]]
    );
    assert_eq!(files(&desk.path("p")), before);

    let run = desk.json("harden p --write").exits(1);
    assert_eq!(holes(&run, "bound")[0]["case"], "secret/hardened/1");
    assert_eq!(
        ["in", "out"].map(|kind| desk.read(&format!("p/cases/secret/hardened/1.{kind}"))),
        ["9\n", "7\n"]
    );
    // One case closes both holes, and each hole brings three more.
    let new: Vec<_> = files(&desk.path("p")).into_iter().filter(|file| !before.contains(file)).collect();
    assert!(
        new.len() == 2 * 7 && new.iter().all(|file| file.starts_with("cases/secret/hardened/")),
        "{new:?}"
    );
    desk.judge("harden p").exits(0).says("no hole found");
    assert!(!desk.judge("verify p").exits(0).stdout.contains("warning"));
}

#[test]
fn mutants_leave_no_builds_in_the_cache() {
    needs!("gcc");
    let desk = problem();
    std::fs::remove_file(desk.path("p/submissions/accepted/a.py")).unwrap();
    let code =
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n < 7 ? n : 7); }\n";
    desk.write("p/submissions/accepted/a.c", code).judge("p").exits(0);
    let programs = || files(desk.cache()).into_iter().filter(|file| file.starts_with("folders/")).count();
    let before = programs();
    let run = desk.json("harden p").exits(1);
    assert!(holes(&run, "mutant")[0]["diff"]["line"] == 2 && before > 0);
    assert_eq!(programs(), before);
}

#[test]
fn a_dispute_is_written_only_when_it_is_known_who_is_right() {
    needs!("python3");
    let desk = problem();
    desk.case("p/cases/secret/top", "9\n", "7\n");
    desk.write("p/submissions/accepted/b.py", "print(dict(zip('123456789', '123406777'))[input()])\n");
    desk.write("p/submissions/accepted/c.py", CLAMP);
    let run = desk.json("harden p --write").exits(1).says("disagree on a valid input");
    assert_eq!(holes(&run, "solution")[0]["proof"], "5\n");
    assert_eq!(run.report()["problems"][0]["written"], json!([]));

    desk.write("p/problem.json", r#"{"reference": "submissions/accepted/a.py"}"#);
    desk.judge("harden p --write").exits(1).says("b.py passes every case, but gets WA");
    assert_eq!(desk.read("p/cases/secret/hardened/1.out"), "5\n");
    desk.judge("verify p").exits(1);
}

#[test]
fn an_answer_that_no_other_solution_confirms_is_not_written() {
    needs!("python3");
    let desk = problem();
    desk.case("p/cases/secret/top", "9\n", "7\n");
    desk.write("p/submissions/accepted/b.py", "print(dict(zip('12346789', '12346777'))[input()])\n");
    let run = desk.json("harden p --write").exits(1).says("b.py passes every case, but gets RE");
    assert_eq!(run.report()["problems"][0]["written"], json!([]));
}

#[test]
fn a_part_of_the_credit_from_an_interactor_is_a_hole() {
    needs!("python3");
    let desk = problem();
    let interactor = "import sys\nn = open(sys.argv[1]).read().strip()\nprint(n, flush=True)\n\
        if input() != n:\n    print('points 0.5', file=sys.stderr)\n    sys.exit(7)\n";
    desk.write("p/interactor.py", interactor)
        .judge("harden p")
        .exits(1)
        .says("the interactor rejects the answer of");
}

#[test]
fn the_only_solution_is_found_too_slow() {
    needs!("python3");
    let (desk, _alone) = (problem(), timing());
    desk.write("p/problem.json", r#"{"time_limit_ms": 500}"#).write("p/input.spec", "N\n1 <= N <= 2\n");
    desk.write("p/submissions/accepted/a.py", "n = input()\nwhile n == '2': pass\nprint(n)\n");
    desk.judge("harden p --time 20s").exits(1).says("a.py passes every case, but gets TLE");
}

#[test]
fn a_group_that_lists_its_cases_gets_new_ones_by_limits_that_no_case_breaks() {
    needs!("python3");
    let desk = problem();
    let groups = json!([
        {"name": "small", "cases": ["secret/1"], "points": 10},
        {"name": "large", "cases": ["secret/2"], "points": 90},
    ]);
    desk.write("p/problem.json", json!({"groups": groups}).to_string());
    desk.write("p/input.spec", "N\n1 <= N <= 9\nin small: N <= 3\n");
    desk.case("p/cases/secret/1", "1\n", "1\n").case("p/cases/secret/2", "2\n", "2\n");
    desk.judge("harden p --write").exits(1).says("no case of group small has N = 3");
    assert_eq!(desk.read("p/cases/secret/hardened/1/1.in"), "3\n");
    assert!(!desk.judge("verify p").exits(0).stderr.contains("in no group"));
}

#[test]
fn new_cases_join_the_group_whose_limits_they_meet() {
    needs!("python3");
    let desk = problem();
    let groups = json!([
        {"name": "small", "cases": "secret/small", "points": 10},
        {"name": "large", "cases": "secret/large", "points": 90},
    ]);
    desk.write("p/problem.json", json!({"groups": groups}).to_string());
    desk.write("p/input.spec", "N\n1 <= N <= 9\nin small: N <= 3\n");
    desk.case("p/cases/secret/small/1", "1\n", "1\n").case("p/cases/secret/large/1", "5\n", "5\n");
    desk.write("p/submissions/partially_accepted/echo.py", "print(input())\n");
    desk.judge("verify p").exits(1);
    desk.judge("harden p --write").exits(1).says("no case of group small has N = 3");
    assert_eq!(desk.read("p/cases/secret/hardened/small/1.in"), "3\n");
    assert_eq!(desk.json("verify p").exits(0).solution("partially_accepted/echo.py")["score"], 10.0);
}

#[test]
fn a_generator_serves_in_place_of_a_spec_and_a_lax_validator_is_a_hole() {
    needs!("python3");
    let desk = problem();
    std::fs::remove_file(desk.path("p/input.spec")).unwrap();
    desk.judge("harden p").exits(2).says("no valid input could be made").says("`judge spec` can draft");
    desk.write("p/gen.c", "int main(int n, char **v) { __builtin_printf(\"%d\\n\", 1 + v[1][0] % 9); }\n");
    desk.write("p/validator.py", "assert 1 <= int(input()) <= 9\n");
    let run = desk
        .json("harden p")
        .exits(1)
        .says("validator.py accepts the input of sample/1 with junk at its end");
    assert!(!holes(&run, "mutant").is_empty());
}

#[test]
fn a_checker_that_accepts_damage_or_fails_on_it_is_a_hole() {
    needs!("python3");
    let desk = problem();
    desk.case("p/cases/secret/top", "9\n", "7\n");
    let check = |code: &str| {
        let start = "import sys\nout, ans = (open(path).read().split() for path in sys.argv[2:])\n";
        desk.write("p/checker.py", format!("{start}{code}\n")).judge("harden p")
    };
    check("sys.exit(out != ans)").exits(0);
    let any_larger_odd = "len(out) != 1 or out[0] not in map(str, range(int(ans[0]), 99, 2))";
    assert!(!check(&format!("sys.exit({any_larger_odd})")).stdout.contains("the checker"));
    check("sys.exit(out[:1] != ans)").exits(1).says("accepts an answer to sample/1 with junk at its end");
    check("sys.exit(out != ans if out else 3)").exits(1).says("should say wrong answer");
}
