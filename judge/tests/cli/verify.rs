//! `judge verify`.

use crate::support::{Desk, Run, needs};

/// Print the number doubled. Every submission does as its folder says.
fn sound() -> Desk {
    let desk = Desk::with_own_cache();
    for number in 1..=6 {
        desk.case(&format!("p/{number}"), format!("{number}\n"), format!("{}\n", 2 * number));
    }
    desk.write("p/problem.json", r#"{"time_limit_ms": 500}"#);
    desk.write("p/validator.py", "import sys\nn = int(input())\nif n > 100: sys.exit(f'{n} is too big')\n");
    desk.write("p/submissions/accepted/right.py", "print(2 * int(input()))\n");
    desk.write("p/submissions/wrong_answer/square.py", "print(int(input()) ** 2)\n");
    desk.write("p/submissions/run_time_error/crash.py", "print(1 // 0)\n");
    desk
}

/// Which of a solution's cases were executed in this call: `"x..."`.
fn executed(run: &Run, solution: &str) -> String {
    let cases = run.solution(solution)["cases"].as_array().unwrap().clone();
    cases
        .iter()
        .map(|case| if case["cached"] == true || case["verdict"] == "SKIP" { '.' } else { 'x' })
        .collect()
}

fn warnings(run: &Run) -> String {
    run.report()["problems"][0]["warnings"].to_string()
}

#[test]
fn a_sound_problem_passes_and_each_submission_stops_once_settled() {
    needs!("python3");
    let desk = sound();
    desk.write("p/submissions/time_limit_exceeded/slow.py", "for _ in range(10 ** 9): print(end='')\n");
    let run = desk
        .json("verify p")
        .exits(0)
        .says("6 inputs valid")
        .says("the slowest accepted run takes")
        .says("the fastest too-slow");
    assert_eq!(warnings(&run), "[]");
    for (name, verdict) in [
        ("wrong_answer/square.py", "WA"),
        ("time_limit_exceeded/slow.py", "TLE"),
        ("run_time_error/crash.py", "RE"),
    ] {
        assert_eq!(run.verdicts(name), format!("{verdict} SKIP SKIP SKIP SKIP SKIP"));
    }
}

#[test]
fn a_submission_with_another_verdict_than_its_folder_fails() {
    needs!("python3");
    let desk = sound();
    desk.write("p/submissions/wrong_answer/uncaught.py", "print(int(input()) * 2)\n");
    let run = desk.json("verify p").exits(1);
    assert_eq!(run.solution("wrong_answer/uncaught.py")["ok"], false);
    assert_eq!(run.solution("wrong_answer/square.py")["ok"], true);
}

#[test]
fn an_invalid_input_is_named_with_the_validators_message() {
    needs!("python3");
    let desk = sound();
    desk.case("p/huge", "500\n", "1000\n");
    desk.judge("verify p").exits(2).says("p/huge.in").says("500 is too big");
}

#[test]
fn only_what_an_edit_touches_runs_again() {
    needs!("python3");
    let desk = sound();
    let right =
        |run: Run| executed(&run, run.report()["problems"][0]["solutions"][0]["name"].as_str().unwrap());
    assert_eq!(right(desk.json("verify p").exits(0)), "xxxxxx");
    assert_eq!(right(desk.json("verify p").exits(0)), "......");
    desk.write("p/3.out", "7\n");
    assert_eq!(right(desk.json("verify p").exits(1)), "..x...");
    desk.write("p/3.out", "6\n").write("p/submissions/wrong_answer/square.py", "print(0)\n");
    let run = desk.json("verify p").exits(0);
    assert_eq!(executed(&run, "wrong_answer/square.py"), "x.....");
    assert_eq!(right(run), "......");
    for afresh in ["verify p -t 3", "verify p --compare exact", "verify p --fresh", "run p"] {
        assert_eq!(right(desk.json(afresh).exits(0)), "xxxxxx", "{afresh}");
    }
    desk.write("p/checker.py", "exit(1)\n");
    assert_eq!(right(desk.json("verify p").exits(1)), "x.....");
}

#[test]
fn a_second_run_executes_nothing() {
    needs!("python3");
    let desk = sound();
    let log = desk.path("log");
    let logged = |code: &str| format!("open({log:?}, 'a').write('ran')\n{code}");
    for name in ["validator.py", "submissions/accepted/right.py", "submissions/wrong_answer/square.py"] {
        desk.write(&format!("p/{name}"), logged(&desk.read(&format!("p/{name}"))));
    }
    desk.write(
        "p/checker.py",
        logged("import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n"),
    );
    // A second job might start a case that the first run gave up as needless.
    desk.judge("verify p --sandbox off -j 1").exits(0);
    std::fs::remove_file(&log).unwrap();
    desk.judge("verify p --sandbox off -j 1").exits(0);
    assert!(!log.exists());
}

#[test]
fn weak_spots_are_warned_of() {
    needs!("python3");
    let desk = sound();
    desk.case("p/again", "2\n", "4\n").write("p/validator.py", "print()\n");
    desk.write("p/submissions/wrong_answer/rare.py", "n = int(input())\nprint(0 if n == 3 else 2 * n)\n");
    desk.write("p/checker.py", "import sys\nout, ans = (open(p, 'rb').read().split() for p in sys.argv[2:])\nsys.exit(bool(out) and out[0].isdigit() and out != ans)\n");
    let warnings = warnings(&desk.json("verify p").exits(0));
    for words in [
        "2 = again",
        "accepts empty output",
        "accepts junk output",
        "validator.py accepts junk",
        "catches wrong_answer/rare.py: 3",
    ] {
        assert!(warnings.contains(words), "{words} in {warnings}");
    }
    assert!(!warnings.contains("square.py"), "{warnings}");
}

#[test]
fn junk_is_not_held_against_a_validator_beside_one_that_cannot_be_run() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "limits: {time_limit: 5}\n").write("p/input_validators/v.py", "exit(42)\n");
    desk.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    desk.write("p/submissions/accepted/a.py", "print(1)\n");
    let is_blamed = || warnings(&desk.json("verify p").exits(0)).contains("accepts junk");
    assert!(is_blamed());
    desk.write("p/input_validators/format.ctd", "INT(1, 9) NEWLINE\n");
    assert!(!is_blamed());
}

#[test]
fn a_checker_may_accept_no_output_where_the_answer_is_blank() {
    needs!("python3");
    let desk = Desk::new();
    let checker =
        "import sys\nout, ans = (open(p, 'rb').read().split() for p in sys.argv[2:])\nsys.exit(out != ans)\n";
    desk.case("p/1", "0\n", "\r\n")
        .write("p/checker.py", checker)
        .write("p/submissions/accepted/a.py", "print()\n");
    assert!(!warnings(&desk.json("verify p").exits(0)).contains("accepts empty output"));
}

#[test]
fn an_impossible_award_for_junk_is_a_failure_of_the_checker() {
    needs!("python3");
    let checker = "import sys\nout, ans = (open(p, 'rb').read() for p in sys.argv[2:])\n\
        if out != ans:\n    print('points -1', file=sys.stderr)\n    sys.exit(7)\n";
    let desk = Desk::new();
    desk.case("p/1", "0\n", "1\n")
        .write("p/checker.py", checker)
        .write("p/submissions/accepted/a.py", "print(1)\n");
    assert!(warnings(&desk.json("verify p").exits(0)).contains("fails on junk output"));
}

#[test]
fn a_tight_time_limit_gets_advice() {
    needs!("python3");
    let desk = sound();
    desk.write(
        "p/submissions/accepted/heavy.py",
        "import time\nwhile time.process_time() < 0.6: pass\nprint(2 * int(input()))\n",
    );
    desk.judge("verify p -c 1 -t 1s").exits(0).says("× 2 = at least 1.").says("raise it to");
}

#[test]
fn installing_a_missing_module_outdates_the_failures_that_it_caused() {
    needs!("python3");
    let desk = Desk::with_own_cache();
    let library = desk.path("library").display().to_string();
    let source = format!("import sys\nsys.path.append({library:?})\nimport late\nprint(input())\n");
    desk.case("p/1", "1\n", "1\n").write("p/solutions/a.py", &source).write("p/validator.py", &source);
    desk.write("library/other.py", "").write("judge.json", format!(r#"{{"read": [{library:?}]}}"#));
    assert_eq!(desk.json("verify p").exits(2).verdicts("a.py"), "RE");
    desk.write("library/late.py", "");
    desk.judge("verify p").exits(0);
}

#[test]
fn a_case_that_changes_while_it_is_judged_leaves_no_result_behind() {
    let desk = Desk::with_own_cache();
    let (flag, answer) = (desk.path("edit"), desk.path("p/2.out"));
    // While the first case runs, the second one's wrong answer is put right, as a checkout might do.
    let edit = format!("#!/bin/sh\nrm {} 2>/dev/null && echo 2 >{}\ncat\n", flag.display(), answer.display());
    desk.case("p/1", "1\n", "1\n").case("p/2", "2\n", "9\n").executable("p/solutions/a", edit);
    desk.write("edit", "").judge("verify p -j1 --sandbox off").exits(0);
    desk.write("p/2.out", "9\n").judge("verify p -j1 --sandbox off").exits(1);
}

#[test]
fn a_submission_that_idles_past_an_inferred_limit_fails_on_every_call() {
    let desk = Desk::with_own_cache();
    desk.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 0.05}\n");
    desk.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    needs!("gcc");
    desk.write(
        "p/submissions/accepted/a.c",
        "#include <stdio.h>\n#include <unistd.h>\nint main() { sleep(2); puts(\"1\"); }\n",
    );
    for call in ["p", "verify p"] {
        assert_eq!(desk.json(call).exits(1).verdicts("accepted/a.c"), "TLE", "{call}");
    }
    desk.judge("p --time-limit 2").exits(0);
}
