//! `judge new`, `judge add` and `judge completions`.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Desk, Run, needs, testdata};

const DOUBLE: &str = "print(2 * int(input()))\n";

/// With a configuration folder inside the desk, so that the caller's own templates play no part.
fn new(desk: &Desk, args: &str) -> Run {
    Run::of(desk.command(&format!("new {args}")).env("XDG_CONFIG_HOME", desk.path("config")))
}

fn piped(desk: &Desk, args: &str, input: &[u8]) -> Run {
    let mut command = desk.command(args);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_new_problem_is_judged_as_soon_as_it_has_a_sample() {
    let desk = Desk::new();
    snapbox::assert_data_eq!(
        new(&desk, "round/two-sum").exits(0).stdout,
        snapbox::str![[r#"
created round/two-sum/problem.json
created round/two-sum/README.md
created round/two-sum/solution.rs

add a sample:  judge add round/two-sum
then judge:    judge round/two-sum --watch

"#]]
    );
    assert!(desk.read("round/two-sum/README.md").starts_with("# Two Sum\n"));
    desk.write("five", "5\n").judge("add round/two-sum --input five --expected five").exits(0);
    assert_eq!(desk.json("round/two-sum").exits(0).verdicts("solution.rs"), "AC");
}

#[test]
fn the_templates_build_and_run() {
    needs!("gcc", "g++", "python3", "javac", "node");
    let desk = Desk::new();
    for language in ["c", "C++", "py", "java", "javascript"] {
        new(&desk, &format!("p --language {language}")).exits(0);
    }
    let report = desk.case("p/1", "7\n", "7\n").json("p").exits(0).report();
    assert_eq!(report["problems"][0]["solutions"].as_array().unwrap().len(), 5);
}

#[test]
fn beside_a_solutions_folder_the_solution_goes_there() {
    let desk = Desk::new();
    desk.write(".git/HEAD", "").write("solutions/other/a.py", "");
    new(&desk, "problems/two-sum --language python").exits(0).says("created solutions/two-sum/solution.py");
    assert!(desk.path("solutions/two-sum/solution.py").is_file());
}

#[test]
fn the_nearest_template_of_the_user_wins_and_picks_the_language() {
    let desk = Desk::new();
    desk.write("config/judge/template.cc", "// everywhere\n").write("round/template.py", "# this round\n");
    new(&desk, "a").exits(0);
    new(&desk, "round/b").exits(0).says("template.py");
    new(&desk, "round/c --language cpp").exits(0);
    assert_eq!(desk.read("a/solution.cc"), "// everywhere\n");
    assert_eq!(desk.read("round/b/solution.py"), "# this round\n");
    assert_eq!(desk.read("round/c/solution.cc"), "// everywhere\n");
}

#[test]
fn new_overwrites_nothing() {
    let desk = Desk::new();
    desk.write("p/README.md", "mine");
    new(&desk, "p").exits(0);
    desk.write("p/solution.rs", "mine too");
    new(&desk, "p").exits(2).says("already");
    new(&desk, "p --language rust").exits(2).says("already");
    new(&desk, "p/README.md").exits(2).says("is a file");
    assert_eq!([desk.read("p/README.md"), desk.read("p/solution.rs")], ["mine", "mine too"]);
}

#[test]
fn new_refuses_an_unknown_language_and_a_folder_of_problems() {
    let desk = Desk::new();
    new(&desk, "p --language cobol").exits(2).says("no language `cobol`").says("python");
    new(&desk, "p --language pypy").exits(2).says("no language `pypy`");
    assert!(!desk.path("p").exists());
    desk.write("round/a/problem.json", "{}").case("round/a/1", "1\n", "1\n");
    new(&desk, "round").exits(2).says("holds other problems");
}

#[test]
fn add_takes_the_next_free_name_and_cleans_the_text() {
    let desk = Desk::new();
    desk.case("p/cases/sample/1", "1\n", "2\n")
        .write("p/cases/sample/2.ans", "stray\n")
        .write("want", "8\r\n");
    piped(&desk, "add p --expected want", b"\xef\xbb\xbf4\r\n").exits(0).says("added sample/3");
    assert_eq!([desk.read("p/cases/sample/3.in"), desk.read("p/cases/sample/3.out")], ["4\n", "8\n"]);
    piped(&desk, "add p secret/v1.2 --input want --expected -", b"16\n").exits(0);
    assert_eq!(desk.read("p/cases/secret/v1.2.out"), "16\n");
}

#[test]
fn add_says_when_the_reference_gave_the_expected_output() {
    needs!("python3");
    let desk = Desk::new();
    desk.case("p/cases/sample/1", "1\n", "2\n").write("p/double.py", DOUBLE);
    snapbox::assert_data_eq!(
        piped(&desk, "add p --input -", b"21").exits(0).stdout,
        snapbox::str![[r#"
added sample/2: p/cases/sample/2.in, .out
The expected output came from the reference, double.py. Check it:
  42

"#]]
    );
    assert_eq!(desk.read("p/cases/sample/2.out"), "42\n");
}

#[test]
fn add_stores_nothing_that_is_invalid_or_has_no_answer() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.json", "{}");
    piped(&desk, "add p", b"1\n").exits(2).says("no solution").says("--expected");
    desk.write("p/silent.py", "assert input() != '13'\n");
    piped(&desk, "add p", b"1\n").exits(2).says("printed nothing");
    piped(&desk, "add p", b"13\n").exits(2).says("AssertionError");
    desk.write("p/validator.py", "import sys\nif int(input()) > 9:\n    sys.exit('n is over 9')\n");
    piped(&desk, "add p --expected p/problem.json", b"10\n").exits(2).says("n is over 9");
    desk.judge("add p").exits(2).says("no input");
    desk.judge("add p --input nowhere").exits(2).says("nowhere");
    desk.judge("add p --input - --expected -").exits(2).says("only one");
    assert!(!desk.path("p/cases").exists());
}

#[test]
fn add_overwrites_nothing_and_stays_inside_the_problem() {
    let desk = Desk::new();
    desk.case("p/cases/sample/edge", "1\n", "2\n").write("text", "3\n");
    desk.judge("add p edge --input text --expected text").exits(2).says("already");
    for name in ["../../../out", ".hidden", "solutions/1"] {
        desk.judge(&format!("add p {name} --input text --expected text")).exits(2).says("cannot name a case");
    }
    assert_eq!(desk.read("p/cases/sample/edge.in"), "1\n");
}

#[test]
fn completions_know_the_commands_and_the_flags() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish"] {
        desk.judge(&format!("completions {shell}")).exits(0).says("listen").says("time-limit");
    }
    desk.judge("completions cmd").exits(2).says("bash");
}

#[test]
fn help_gives_examples() {
    for command in ["gen", "new", "add", "listen", "export", "completions"] {
        Desk::new().judge(&format!("{command} --help")).exits(0).says(&format!("Examples: judge {command}"));
    }
}

#[test]
fn calls_of_add_at_the_same_moment_each_take_a_free_number() {
    let desk = Desk::new();
    desk.write("p/problem.json", "{}").executable("p/solutions/a", "#!/bin/sh\nsleep 0.3; cat\n");
    std::thread::scope(|scope| {
        for input in ["1\n", "2\n", "3\n"] {
            scope.spawn(|| piped(&desk, "add p", input.as_bytes()).exits(0));
        }
    });
    let mut inputs = [1, 2, 3].map(|number| desk.read(&format!("p/cases/sample/{number}.in")));
    inputs.sort();
    assert_eq!(inputs, ["1\n", "2\n", "3\n"]);
}

#[test]
fn the_skeletons_work_and_pass_no_wrong_answer() {
    needs!("g++", "python3");
    for language in ["py", "cpp", "rs"] {
        let desk = Desk::new();
        desk.write("p/right.py", "print(input())\n")
            .write("wrong.py", "print(0)\n")
            .case("p/1", "7\n", "7\n");
        new(&desk, &format!("p --with gen,checker,validator,gen -l {language}")).exits(0);
        new(&desk, "p --with checker").exits(0).says(&format!("kept p/checker.{language}"));
        desk.judge("verify p").exits(0);
        desk.judge("stress p -s wrong.py --reference p/right.py").exits(1);

        let guess = "print('? 7', flush=True)\nprint('!', 7 if input() == '=' else 0)\n";
        desk.write("q/guess.py", guess).write("q/1.in", "7\n").write("q/2.in", "8\n");
        new(&desk, &format!("q --with interactor -l {language}")).exits(0);
        assert_eq!(desk.json("q").exits(1).verdicts("guess.py"), "AC WA");
    }
}

#[test]
fn no_flat_round_begins_where_it_would_not_be_found() {
    let desk = Desk::new();
    desk.copy(testdata("packages/polygon-standard"), "p");
    new(&desk, "p/a --flat -l py").exits(2).says("p is one problem");
    assert!(!desk.path("p/a.py").exists());
    desk.write("r/problems/x/1.in", "");
    new(&desk, "r/a --flat -l py").exits(2).says("r keeps its problems in problems/");
}

#[test]
fn a_flat_round_grows_from_its_first_problem() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("five", "5\n");
    for name in ["a", "b"] {
        new(&desk, &format!("r/{name} --flat -l py")).exits(0).says(&format!("created r/{name}.py"));
        desk.judge(&format!("add r/{name} --input five --expected five")).exits(0);
        desk.judge(&format!("r/{name}.py")).exits(0);
    }
    new(&desk, "r/a --flat").exits(2).says("a problem already");
    new(&desk, "r/b.py --with brute,checker").exits(0).says("r/tests/b/checker.py");
    desk.write("r/c.py", "").case("r/c_1", "", "");
    new(&desk, "r/c --with gen").exits(0).says("created r/c_gen.py");
}
