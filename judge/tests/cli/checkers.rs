//! Checkers, interactors, groups and named files.

use crate::machine::under_each;
use crate::support::{Desk, ECHO, needs};

const KATTIS: &str = r#"{"checker": {"source": "checker.py", "protocol": "kattis"}}"#;

/// Two cases, on which the solution prints `2` and `3`; the expected files say `1`.
fn checked_by(checker: &str) -> Desk {
    let desk = Desk::new();
    desk.case("p/1", "2\n", "1\n")
        .case("p/2", "3\n", "1\n")
        .write("p/solutions/a.rs", ECHO)
        .write("p/checker.py", checker);
    desk
}

#[test]
fn a_testlib_checker_decides_and_its_message_is_shown() {
    needs!("python3");
    let desk = checked_by(
        "import sys\ngiven, output, answer = (int(open(path).read()) for path in sys.argv[1:])\nassert (given, answer) == (output, 1)\n\
         if output % 2: sys.exit(f'{output} is odd')\n",
    );
    assert_eq!(desk.json("p").verdicts("a.rs"), "AC WA");
    desk.judge("p").exits(1).says("3 is odd");
}

#[test]
fn a_kattis_checker_decides_and_its_message_is_shown() {
    needs!("python3");
    let desk = checked_by(
        "import sys\noutput = int(input())\nassert open(sys.argv[2]).read() == '1\\n'\n\
         open(sys.argv[3] + 'judgemessage.txt', 'x').write(f'saw {output}')\nsys.exit(42 + output % 2)\n",
    );
    desk.write("p/problem.json", KATTIS);
    assert_eq!(desk.json("p -j1").exits(1).says("saw 3").verdicts("a.rs"), "AC WA");
}

#[test]
fn a_checker_that_fails_is_a_judge_error_never_a_wrong_answer() {
    needs!("python3");
    for checker in [
        "raise ValueError('oops')",
        "import os; os.abort()",
        "exit(3)",
        "exit(42)",
        "exit(7)",
        "def broken(:",
    ] {
        assert_eq!(checked_by(checker).json("p").exits(2).solution("a.rs")["verdict"], "JE", "{checker}");
    }
    let desk = checked_by("exit(0)");
    desk.write("p/problem.json", KATTIS);
    assert_eq!(desk.json("p").exits(2).says("only 42 and 43").verdicts("a.rs"), "JE JE");
}

#[test]
fn a_script_that_throws_is_a_judge_error_whatever_its_name() {
    needs!("python3");
    for script in ["#!/usr/bin/env python3\nraise ValueError\n", "#!/bin/sh\nif then\n"] {
        let desk = Desk::new();
        desk.case("p/1", "1\n", "1\n").write("p/solutions/a.rs", ECHO).executable("p/check", script);
        desk.write("p/problem.json", r#"{"checker": {"source": "check"}}"#);
        assert_eq!(desk.json("p").exits(2).verdicts("a.rs"), "JE", "{script}");
    }
}

#[test]
fn a_crash_behind_a_script_is_told_from_a_message_that_looks_like_one() {
    needs!("ruby");
    for (code, verdict) in [("1 / 0", "JE"), ("abort \"Runtime error in your program\n    at line 1\"", "WA")]
    {
        let desk = Desk::new();
        desk.case("p/1", "1\n", "1\n").write("p/solutions/a.rs", ECHO).write("p/checker/c.rb", code);
        desk.executable("p/checker/run", "#!/bin/sh\nexec ruby \"${0%/*}/c.rb\"\n");
        assert_eq!(desk.json("p").verdicts("a.rs"), verdict);
    }
}

#[test]
fn a_trace_names_the_problems_own_file() {
    needs!("python3");
    let desk = checked_by("raise ValueError\n");
    desk.write("p/validator.py", "raise ValueError\n");
    desk.judge("verify p").exits(2).says(r#"File "p/checker.py""#).says(r#"File "p/validator.py""#);
}

#[test]
fn a_judge_error_after_a_wrong_answer_is_explained() {
    needs!("python3");
    let desk = checked_by("import sys\nsys.exit(1 if open(sys.argv[1]).read() == '2\\n' else 3)\n");
    desk.judge("p").exits(2).says("wrong answer on 1").says("p/checker.py failed");
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    needs!("python3");
    let run =
        checked_by("import time\nend = time.process_time() + 30\nwhile time.process_time() < end: pass\n")
            .json("p -c 1");
    assert_eq!(run.exits(2).says("CPU time").verdicts("a.rs"), "JE");
}

#[test]
fn a_checker_that_does_not_compile_or_throws_in_another_language_is_a_judge_error() {
    needs!("javac");
    let throws =
        "public class checker { public static void main(String[] a) { throw new IllegalStateException(); } }";
    for (name, source, words) in
        [("checker.rs", "fn main() { oops }", "cannot find value"), ("checker.java", throws, "crashed")]
    {
        let desk = Desk::new();
        desk.case("p/1", "1\n", "1\n").write("p/solutions/a.rs", ECHO).write(&format!("p/{name}"), source);
        assert_eq!(desk.json("p").exits(2).says(words).solution("a.rs")["verdict"], "JE");
    }
}

#[test]
fn partial_scores_count_in_groups_and_are_no_pass() {
    needs!("python3");
    let desk = checked_by(
        "import sys\nif open(sys.argv[2]).read() == '3\\n':\n    print('points 0.5 half', file=sys.stderr)\n    sys.exit(7)\n",
    );
    desk.write(
        "p/problem.json",
        r#"{"groups": [{"name": "each", "cases": "*", "points": 40, "scoring": "sum"},
                       {"name": "first", "cases": "1", "points": 10},
                       {"name": "after", "cases": "1", "points": 50, "requires": ["each"]}]}"#,
    );
    let solution = desk.json("p").exits(1).solution("a.rs");
    assert_eq!((solution["verdict"].as_str(), solution["score"].as_f64()), (Some("WA"), Some(40.0)));
    desk.judge("p").says("40/100");
}

#[test]
fn output_that_a_rejecting_checker_quotes_earns_nothing() {
    needs!("python3");
    let desk = checked_by("import sys\nsys.exit('wrong, got:\\n' + open(sys.argv[2]).read())\n");
    desk.write("p/1.in", "partially correct (100)\n").write("p/2.in", "partially correct (junk)\n");
    assert_eq!(desk.json("p").exits(1).verdicts("a.rs"), "WA WA");
    desk.write(
        "p/checker.py",
        "import sys\nprint('points 0.5 for:\\n' + open(sys.argv[2]).read(), file=sys.stderr)\nexit(7)\n",
    );
    desk.write("p/1.in", "points 1\n");
    assert_eq!(desk.json("p -c 1").exits(1).verdicts("a.rs"), "WA");
}

#[test]
fn named_files_stand_in_for_stdin_and_stdout() {
    needs!("python3");
    let desk = Desk::new();
    desk.case("p/1", "7\r\n", "7\n")
        .case("p/2", "8\n", "8\n")
        .write("p/problem.json", r#"{"io": {"input": "cow.in", "output": "cow.out"}}"#);
    desk.write("p/solutions/files.py", "print('noise')\nopen('cow.out', 'x').write(open('cow.in').read())\n");
    desk.write("p/solutions/stdout.py", "print(open('cow.in').read())\n");
    let run = desk.json("p -j1").exits(1).says("wrote no file cow.out");
    assert_eq!((run.verdicts("files.py"), run.verdicts("stdout.py")), ("AC AC".into(), "WA WA".into()));
}

/// The interactor sends its number, and wants it back doubled.
fn interactive(protocol: &str, solution: &str) -> Desk {
    let (accept, reject) = if protocol == "kattis" { (42, 43) } else { (0, 1) };
    let interactor = format!(
        "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nreply = sys.stdin.readline().strip()\n\
         if reply != str(2 * n):\n    print('not double:', reply, file=sys.stderr)\n    sys.exit({reject})\nprint('bye', flush=True)\nsys.exit({accept})\n"
    );
    let desk = Desk::new();
    desk.write("p/1.in", "21\n").write("p/interactor.py", interactor).write("p/solutions/a.py", solution);
    let settings = format!(
        r#"{{"time_limit_ms": 700, "interactor": {{"source": "interactor.py", "protocol": "{protocol}"}}}}"#
    );
    desk.write("p/problem.json", settings);
    desk
}

#[test]
fn the_right_side_is_blamed_whichever_ends_first() {
    needs!("python3");
    let table = [
        ("print(2 * int(input()))", "AC"),
        ("print(int(input()), flush=True)\ninput()", "WA"),
        ("print(int(input()), flush=True)\nimport time\ntime.sleep(30)", "WA"),
        ("print(end='')", "WA"),
        ("input()\nprint(1 // 0)", "RE"),
        ("print(2 * int(input()), flush=True)\ninput()\ninput()", "RE"),
        ("print(input(), end='')\nfor _ in range(10 ** 9): pass", "TLE"),
    ];
    for protocol in ["testlib", "kattis"] {
        for (solution, verdict) in table {
            assert_eq!(
                interactive(protocol, solution).json("p").verdicts("a.py"),
                verdict,
                "{protocol}: {solution}"
            );
        }
    }
}

#[test]
fn a_failed_interaction_shows_the_end_of_its_transcript() {
    needs!("python3");
    let case = interactive("testlib", "print(int(input()) + 1)")
        .json("p")
        .exits(1)
        .says("not double: 22")
        .first_case();
    let transcript =
        serde_json::json!([{"from": "interactor", "text": "21"}, {"from": "solution", "text": "22"}]);
    assert_eq!(case["detail"]["transcript"], transcript);
}

#[test]
fn a_deadlock_says_who_was_waiting_and_suggests_a_flush() {
    needs!("python3");
    let desk = interactive(
        "testlib",
        "import sys\nsys.stdout.write(f'{2 * int(sys.stdin.readline())}\\n')\nsys.stdin.readline()\n",
    );
    assert_eq!(desk.json("p").exits(1).says("waiting to read").says("Flush").verdicts("a.py"), "TLE");
}

#[test]
fn an_interactor_can_end_the_solutions_input_and_still_hear_its_answer() {
    needs!("python3");
    let desk = interactive("testlib", "import sys\nprint(2 * int(sys.stdin.read()))\n");
    desk.write("p/solutions/b.py", "import sys\nprint(3 * int(sys.stdin.read()))\n");
    desk.write("p/interactor.py", "import os\nos.write(1, b'21')\nos.close(1)\nexit(int(input() != '42'))\n");
    under_each(&desk, "p", |run| assert_eq!([run.verdicts("a.py"), run.verdicts("b.py")], ["AC", "WA"]));
}

#[test]
fn both_sides_blocking_on_full_pipes_is_a_tle_with_a_transcript() {
    needs!("python3");
    let flood = "for _ in range(20000): print('x' * 999)\n";
    let desk = interactive("testlib", flood);
    desk.write("p/interactor.py", format!("{flood}exit(1)\n"));
    let case = desk.json("p").exits(1).says("waiting to write").first_case();
    assert_eq!(case["verdict"], "TLE");
    assert!(!case["detail"]["transcript"].as_array().unwrap().is_empty());
}

#[test]
fn an_interactor_that_crashes_is_a_judge_error() {
    needs!("python3");
    for (interactor, solution) in
        [("print(1 // 0)", "print(input())"), ("input()\nprint(1 // 0)", "print(1)")]
    {
        let desk = interactive("testlib", solution);
        desk.write("p/interactor.py", interactor);
        assert_eq!(desk.json("p").exits(2).says("ZeroDivisionError").verdicts("a.py"), "JE");
    }
}

#[test]
fn an_interactor_that_hangs_is_a_judge_error_unless_it_waits_for_the_solution() {
    let spins_at_the_end = "until read -r line; do :; done";
    for (interactor, verdict) in [("exec sleep 60", "JE"), (spins_at_the_end, "TLE")] {
        let desk = Desk::new();
        desk.write("p/1.in", "1\n").executable("p/talk", format!("#!/bin/sh\n{interactor}\n"));
        desk.executable("p/solutions/a", "#!/bin/sh\nread -r line\n");
        desk.write("p/problem.json", r#"{"time_limit_ms": 200, "interactor": {"source": "talk"}}"#);
        assert_eq!(desk.json("p").verdicts("a"), verdict, "{interactor}");
    }
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    needs!("python3");
    let desk = interactive("testlib", "print('note')");
    desk.write("p/interactor.py", "import sys\nopen(sys.argv[2], 'w').write(input())\n");
    desk.write("p/checker.py", "import sys\nsys.exit('got ' + open(sys.argv[2]).read())\n");
    assert_eq!(desk.json("p").exits(1).says("got note").verdicts("a.py"), "WA");
}

#[test]
fn a_checker_that_prints_its_score_is_at_fault() {
    let desk = Desk::new();
    desk.case("p/1", "1\n", "2\n").write("p/echo.rs", ECHO).executable("p/checker", "#!/bin/sh\necho 0.0\n");
    assert_eq!(desk.json("p").exits(2).says("another system's protocol").verdicts("echo.rs"), "JE");
    desk.executable("p/checker", "#!/bin/sh\necho 0.0 >&2\nexit 1\n");
    assert_eq!(desk.json("p").exits(1).verdicts("echo.rs"), "WA");
}
