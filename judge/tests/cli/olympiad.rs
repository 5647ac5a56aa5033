//! Graders, managers, the CMS protocol, output-only tasks, and the packages that use them.

use std::fs;

use crate::machine::{got_backend, under};
use crate::packages::{add_folder, listing, summary, zip};
use crate::support::{Desk, Run, needs, testdata, timing};

/// A desk with that package in `p`.
fn desk(package: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(testdata("olympiad").join(package), "p");
    desk
}

/// A problem whose manager has these lines after it has opened `to` and `back` for each copy.
fn managed(settings: &str, manager: &str) -> Desk {
    let desk = Desk::new();
    let open = "import os, sys, time\nto = [open(name, 'w') for name in sys.argv[2::2]]\n\
                back = [open(name) for name in sys.argv[1::2]]\n";
    let settings = format!(r#"{{"time_limit_ms": 1000, "interactor": {{"protocol": "cms"{settings}}}}}"#);
    desk.write("p/problem.json", settings)
        .write("p/1.in", "7\n")
        .write("p/interactor.py", format!("{open}{manager}"));
    desk
}

/// The verdict and the message of `solution`, whose `ask` and `tell` are joined to the manager in either way.
fn over_each_channel(manager: &str, solution: &str) -> [String; 2] {
    let ways = [
        ("", "sys.stdin, sys.stdout"),
        (r#", "channel": "fifos""#, "open(sys.argv[1]), open(sys.argv[2], 'w')"),
    ];
    ways.map(|(settings, ends)| {
        let desk = managed(settings, manager);
        desk.write("a.py", format!("import os, sys, time\nask, tell = {ends}\n{solution}"));
        let case = desk.json("p -s a.py").first_case();
        format!("{} {}", case["verdict"].as_str().unwrap(), case["message"].as_str().unwrap())
    })
}

#[track_caller]
fn assert_both(results: [String; 2], start: &str, words: &str) {
    assert!(results.iter().all(|result| result.starts_with(start) && result.contains(words)), "{results:#?}");
}

#[test]
fn a_grader_is_the_program_and_a_solution_cannot_take_its_place() {
    needs!("gcc", "python3");
    let desk = desk("grader");
    let expected = [
        "accepted/right.c AC",
        "accepted/right.py AC",
        "wrong_answer/product.c WA",
        "wrong_answer/takes_over.py WA",
    ];
    assert_eq!(summary(&desk.json("verify p").exits(0)), expected);
    desk.write("own/grader.c", "int add(int a, int b) { return a + b; }\n")
        .judge("p -s own/grader.c")
        .exits(0);
    desk.write("main.c", "int add(int a, int b) { return 0; }\nint main() {}\n");
    desk.write("broken.py", "def add(:\n")
        .write("a.rs", "fn main() {}\n")
        .executable("run", "#!/bin/sh\necho 5\n");
    let run = desk.json("p -s main.c -s broken.py -s a.rs -s run").exits(1);
    assert_eq!(summary(&run), ["main.c CE", "broken.py CE", "a.rs CE", "run CE"]);
    run.says("no grader for rust. Write the solution in one of c, python, or add a grader to p/grader");
    desk.judge("p -s main.c").exits(1).says("The problem's grader has `main`");
    desk.judge("bundle p/submissions/accepted/right.c").exits(0).says("#include \"add.h\"");
    // The problem's own programs are built without it.
    desk.write(
        "p/checker.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n",
    );
    desk.judge("p").exits(0);
    desk.write("p/grader/grader.py", "import solution\nprint(5)\n");
    assert_eq!(desk.json("verify p").exits(1).verdicts("accepted/right.py"), "AC WA");
}

#[test]
fn each_language_is_built_with_its_grader() {
    needs!("g++", "rustc", "javac", "kotlinc", "go", "node", "mcs", "ghc", "fpc", "ruby");
    let desk = Desk::new();
    desk.case("my-sum/1", "", "5\n").write("my-sum/problem.json", r#"{"grader": "g"}"#);
    let languages = [
        (
            "cpp",
            "#include <cstdio>\nint f();\nint main() { std::printf(\"%d\", f()); }",
            "int f() { return 5; }",
        ),
        ("rs", "mod my_sum;\nfn main() { println!(\"{}\", my_sum::f()); }", "pub fn f() -> i32 { 5 }"),
        (
            "java",
            "public class grader { public static void main(String[] a) { System.out.println(Sum.f()); } }",
            "public class Sum { static int f() { return 5; } public static void main(String[] a) {} }",
        ),
        ("kt", "fun main() { println(f()) }", "fun f() = 5"),
        (
            "go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(f()) }",
            "package main\nfunc f() int { return 5 }",
        ),
        ("js", "const { f } = require('./solution');\nconsole.log(f());", "exports.f = () => 5;"),
        (
            "cs",
            "class G { static void Main() { System.Console.Write(S.F()); } }",
            "class S { public static int F() { return 5; } }",
        ),
        ("hs", "import Solution\nmain = print f", "module Solution where\nf = 5"),
        (
            "pas",
            "uses solution;\nbegin writeln(f) end.",
            "unit solution;\ninterface const f = 5;\nimplementation end.",
        ),
        ("rb", "require_relative 'solution'\nputs f", "def f\n  5\nend"),
    ];
    for (extension, grader, solution) in languages {
        desk.write(&format!("my-sum/g/grader.{extension}"), grader);
        desk.write(&format!("my-sum/solutions/mine.{extension}"), solution);
    }
    desk.judge("my-sum").exits(0).says("10 of 10 solutions accepted");
}

#[test]
fn a_cms_checker_gives_the_score_and_nothing_that_is_quoted_does() {
    needs!("python3");
    let desk = desk("cms-checker");
    let expected = [
        "accepted/largest.py AC 100",
        "partially_accepted/two.py WA 20",
        "wrong_answer/itself.py WA 0",
        "wrong_answer/prints_a_score.py WA 0",
    ];
    assert_eq!(summary(&desk.json("verify p").exits(0)), expected);
    for (checker, why) in [
        ("print(100)", "printed `100`, but in the CMS protocol"),
        ("", "printed nothing"),
        ("print(1)\nraise SystemExit(1)", "exited with status 1"),
        ("import sys\nprint(0)\nsys.stderr.write('Judge Failure; no answer')", "no answer"),
    ] {
        desk.write("p/checker.py", checker).judge("p").exits(2).says(why);
    }
}

#[test]
fn a_manager_that_says_it_failed_is_a_judge_error() {
    needs!("python3");
    let manager = "print(0)\nsys.stderr.write('Judge Failure; Contact staff!')\n";
    assert_both(over_each_channel(manager, ""), "JE", "failed: Judge Failure");
}

#[test]
fn copies_talk_only_through_the_manager() {
    needs!("python3");
    let (desk, _timing) = (desk("communication"), timing());
    for backend in ["namespaces", "landlock"].into_iter().filter(|_| cfg!(target_os = "linux")) {
        let run = Run::of(&mut under(backend, &desk, "verify p --fresh"));
        if got_backend(&run, backend) {
            assert_eq!(run.exits(0).verdicts("accepted/binary.py"), "AC AC");
        }
    }
    // Without isolation the cheats work, which shows that the sandbox is what stops them.
    let cheats =
        "-s p/submissions/wrong_answer/leaves_a_note.py -s p/submissions/wrong_answer/holds_a_lock.py";
    let cheats =
        if cfg!(target_os = "linux") { cheats } else { "-s p/submissions/wrong_answer/leaves_a_note.py" };
    let own = Desk::with_own_cache();
    own.copy(desk.path("p"), "p").judge(&format!("p -c 1 --sandbox off {cheats}")).exits(0);
    desk.judge("p -s p/submissions/wrong_answer/five_bits.py").exits(1).says("[0] 101").says("[1] 5");
}

const ECHO: &str = "print(7, file=to[0], flush=True)\nprint(float(int(back[0].readline()) == 7))\n";

#[test]
fn the_side_that_fails_first_is_blamed() {
    needs!("python3");
    let _timing = timing();
    let echo = "print(int(ask.readline()), file=tell)\n";
    assert_both(over_each_channel(ECHO, echo), "AC", "");
    // Each of these makes the other side fail too, on an end of file.
    assert_both(over_each_channel(ECHO, "ask.readline()\n1 / 0\n"), "RE", "exited with status 1");
    assert_both(over_each_channel("1 / 0\n", echo), "JE", "ZeroDivisionError");
    assert_both(over_each_channel("print(0)\n", echo), "WA", "");
    // The manager's score does not excuse what comes after it.
    let late = format!("{echo}tell.flush()\nask.read()\nos.abort()\n");
    assert_both(over_each_channel(ECHO, &late), "RE", "SIGABRT");
}

#[test]
fn the_side_that_hangs_is_blamed() {
    needs!("python3");
    let _timing = timing();
    let words = if cfg!(target_os = "linux") { "and so was the manager" } else { "" };
    assert_both(over_each_channel(ECHO, "ask.readline()\nask.readline()\n"), "TLE", words);
    if cfg!(target_os = "linux") {
        assert_both(over_each_channel("time.sleep(60)\n", "ask.readline()\n"), "JE", "the manager hung");
    }
}

#[test]
fn an_end_of_file_and_a_long_message_get_through() {
    needs!("python3");
    let _timing = timing();
    let closes = "to[0].write('x' * 300000)\nto[0].close()\nprint(float(back[0].read() == 'y' * 300000))\n";
    assert_both(over_each_channel(closes, "tell.write('y' * len(ask.read()))\n"), "AC", "");
    let answers_last = "n = len(back[0].read())\nprint(n, file=to[0], flush=True)\nprint(float(n == 2))\n";
    let closes =
        "os.write(tell.fileno(), b'hi')\nos.close(tell.fileno())\nos._exit(int(ask.readline()) - 2)\n";
    if cfg!(target_os = "linux") {
        assert_both(over_each_channel(answers_last, closes), "AC", "");
        let opens_late = "back[0].close()\ntime.sleep(0.5)\nback[0] = open(sys.argv[1])\n";
        assert_both(over_each_channel(&format!("{opens_late}{answers_last}"), closes), "AC", "");
    }
    // A manager that writes to a copy that has left is not held up.
    assert_both(over_each_channel("time.sleep(0.2)\nto[0].write('x' * 300000)\nprint(0)\n", ""), "WA", "");
}

#[test]
fn each_copy_has_the_memory_limit_and_all_share_the_time_limit() {
    needs!("python3");
    let _timing = timing();
    let desk = managed(r#", "processes": 4"#, "[file.read() for file in back]\nprint(1)\n");
    let judge = |solution: &str| {
        desk.write("a.py", format!("import sys, time\n{solution}\n"));
        desk.json("p -s a.py -m 128M")
    };
    judge("held = b'x' * (50 << 20)\ntime.sleep(0.3)").exits(0);
    judge("held = b'x' * ((300 << 20) * (sys.argv[1] == '2'))").exits(1).says("MLE").says("copy 2: ");
    judge("while time.process_time() < 0.5: pass").exits(1).says("TLE").says("all copies together");
}

#[test]
fn outputs_are_judged_from_a_folder_or_a_zip() {
    needs!("python3");
    let desk = desk("output-only");
    let expected = [
        "accepted/program.py AC 100",
        "accepted/squares AC 100",
        "wrong_answer/doubles WA 50",
        "wrong_answer/half WA 50",
    ];
    assert_eq!(summary(&desk.json("verify p").exits(0)), expected);
    let hardened = desk.write("p/input.spec", "N\n3 <= N <= 5\n").json("harden p").report();
    assert_eq!(hardened["problems"][0]["inputs"], 1, "{hardened:#}");
    desk.judge("p -s p/submissions/wrong_answer/half").exits(1).says("no output for this case; add 1.out");
    let folder = testdata("olympiad/output-only/submissions/accepted/squares");
    zip(&desk, "p/submissions/accepted/packed.zip", |zip| add_folder(zip, &folder, "mine/"));
    assert_eq!(desk.json("p").exits(0).verdicts("accepted/packed.zip"), "AC AC");
    desk.judge("p -s p/submissions/accepted/packed.zip").exits(0);
    desk.write("mine/notes.txt", "").judge("p -s mine").exits(1).says("holds no output. Name each like");
    desk.write("mine/1.out", "9")
        .write("mine/2.out", "16")
        .judge("p -s mine -v")
        .exits(0)
        .says("mine/notes.txt");
    desk.write("mine/output2.txt", "8").judge("p -s mine").exits(1).says("several outputs for the case 2");
    desk.write("class/ada/p/1.out", "9").write("class/bob/p.py", "print(16)");
    desk.judge("grade p --students class --csv marks.csv").exits(0);
    assert!(desk.read("marks.csv").replace('\r', "").ends_with("ada,50,50\nbob,50,50\n"));
}

#[test]
fn outputs_cannot_be_links_to_the_answers_or_stand_in_for_each_other() {
    let cheat = testdata("olympiad/output-only-cheat");
    let desk = Desk::with_own_cache();
    desk.copy(testdata("olympiad/output-only"), "output-only").copy(cheat, "cheat");
    desk.judge("output-only -s cheat --sandbox off").exits(0);
    if cfg!(target_os = "linux") {
        desk.judge("output-only -s cheat").exits(1).says("part of a problem's data");
    }
    desk.write("p/problem.json", r#"{"output_only": true}"#).case("p/a/1", "1", "1").case("p/b/1", "1", "1");
    desk.write("p/submissions/wrong_answer/x/a/1.out", "1")
        .write("p/submissions/wrong_answer/x/b/1.out", "2");
    assert_eq!(desk.json("verify p").exits(0).verdicts("wrong_answer/x"), "AC WA");
}

#[test]
fn passes_share_nothing_but_what_the_checker_hands_on() {
    needs!("python3");
    let desk = desk("passes");
    let expected = ["accepted/binary.py AC", "wrong_answer/leaves_a_note.py WA", "wrong_answer/parity.py WA"];
    assert_eq!(summary(&desk.json("verify p").exits(0)), expected);
    desk.write("p/problem.json", r#"{"checker": {"protocol": "kattis"}}"#)
        .judge("p")
        .exits(2)
        .says("asked for pass 2");
}

#[test]
fn an_italian_task_makes_its_tests_in_the_cache_and_builds_its_checker() {
    needs!("gcc", "python3");
    let desk = desk("italian");
    desk.executable("p/check/checker", "#!/bin/sh\necho 1\n");
    let before = listing(&desk);
    let run = desk.json("verify p").exits(0).says("4 inputs valid");
    assert_eq!(summary(&run), ["soluzione.c AC 100", "small.c WA 40", "twice.c AC 100"]);
    assert_eq!(run.report()["problems"][0]["format"], "cms");
    assert_eq!(listing(&desk), before);
    // The jury's twice.c lies beside it, and must not supply the function.
    desk.write("p/sol/empty.c", "#include \"twice.h\"\n").judge("p/sol/empty.c").exits(1).says("CE");
    fs::remove_file(desk.path("p/sol/empty.c")).unwrap();
    desk.write("p/mine.c", "int twice(int n) { return 2; }\n");
    assert_eq!(summary(&desk.json("p").exits(1)), ["mine.c WA 0", "soluzione.c AC 100"]);
    desk.write("p/gen/GEN", "#ST: 100\n5\n")
        .judge("verify p")
        .exits(2)
        .says("0 (from `p/gen/generatore.py 5`) is invalid");
    desk.judge("export p --to kattis -o out").exits(2).says("has a grader, which cannot be carried");
}

#[test]
fn the_export_of_a_tps_task_opens_as_a_zip() {
    needs!("gcc");
    let desk = Desk::new();
    zip(&desk, "twice-CMS.zip", |zip| add_folder(zip, testdata("olympiad/tps"), "twice/"));
    let expected = [
        "model_solution/right.c AC 100",
        "correct/small.c WA 40",
        "partially_correct/near.c WA 50",
        "protocol_violation/prints_a_score.c WA 0",
        "runtime_error/aborts.c RE 0",
    ];
    assert_eq!(summary(&desk.json("verify twice-CMS.zip").exits(0)), expected);
    desk.copy(testdata("olympiad/tps"), "p")
        .write("p/solutions/correct/small.c", "int twice(int n) { return 2; }");
    desk.judge("verify p").exits(1).says("should earn all the points of some subtask");
}

#[test]
fn a_tps_checker_judges_what_the_manager_printed() {
    needs!("gcc", "python3");
    let desk = desk("tps");
    desk.write("p/checker/checker.py", "import sys\nprint(float(open(sys.argv[3]).read() == '0.5\\n'))\n");
    let run = desk.json("p -s p/solutions/model_solution/right.c -s p/solutions/partially_correct/near.c");
    assert_eq!(summary(&run.exits(1)), ["right.c WA 0", "near.c AC 100"]);
}
