//! `judge exec`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Desk, Run, needs};

const SUM: &str =
    "import sys\nprint('read', file=sys.stderr)\nprint(sum(map(int, input().split())), *sys.argv[1:])\n";

#[test]
fn a_program_with_no_problem_gets_stdin_and_its_arguments() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("a.py", SUM).write("typed", "2 3\n");
    let input = std::fs::File::open(desk.path("typed")).unwrap();
    let run = Run::of(desk.command("exec a.py -- -x 'y z'").stdin(input)).exits(0);
    assert_eq!(run.stdout, "5 -x y z\n");
    assert!(run.stderr.starts_with("read\ntime "), "{}", run.stderr);
}

#[test]
fn a_person_may_answer_after_the_wall_limit() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("a.py", "print('?', flush=True)\nprint('!', input())\n");
    let mut judge =
        desk.command("exec a.py -t 500ms").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "?");
    std::thread::sleep(std::time::Duration::from_millis(2500));
    judge.stdin.take().unwrap().write_all(b"7\n").unwrap();
    assert_eq!(lines.next().unwrap().unwrap(), "! 7");
    assert!(judge.wait().unwrap().success());
}

#[test]
fn one_case_is_the_input() {
    needs!("python3");
    let desk = Desk::new();
    desk.case("p/big/1", "\u{feff}4 5\r\n", "0\n").case("p/big/2", "1\n", "1\n").write("p/a.py", SUM);
    assert_eq!(desk.judge("exec p/a.py -c big/1").exits(0).stdout, "9\n");
    desk.judge("exec p/a.py -c big").exits(2).says("matches several cases");
    desk.judge("exec p/a.py -c bug/1").exits(2).says("Did you mean big/1?");
    desk.write("p/interactor.py", "").judge("exec p/a.py -c big/1").exits(2).says("to play by hand");
}

#[test]
fn a_solution_of_a_flat_round_goes_by_its_problems_name() {
    needs!("python3");
    let desk = Desk::new();
    desk.case("tests/a/1", "4 5\n", "9\n").write("a.py", SUM).write("b.py", "");
    assert_eq!(desk.judge("exec a -c 1").exits(0).stdout, "9\n");
    desk.judge("exec c").exits(2).says("c does not exist");
}

#[test]
fn named_files_stand_for_stdin_and_stdout() {
    needs!("python3");
    let desk = Desk::new();
    desk.case("p/1", "4\n", "4\n").write("p/a.py", "open('o', 'w').write(open('i').read())\n");
    desk.write("p/problem.json", r#"{"io": {"input": "i", "output": "o"}}"#);
    assert_eq!(desk.judge("exec p/a.py -c 1").exits(0).stdout, "4\n");
    desk.write("p/a.py", "input()\n").judge("exec p/a.py -c 1").exits(1).says("EOFError");
}

#[test]
fn every_failure_is_status_1() {
    needs!("python3");
    for (source, words) in [
        ("exit(3)", "exited with status 3"),
        ("while True: pass", "-t gives it more time"),
        ("f(", "SyntaxError"),
    ] {
        let run = Desk::new().write("a.py", source).judge("exec a.py -t 300ms").exits(1).says(words);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn gdb_stops_at_the_crash_on_the_case() {
    needs!("gcc");
    needs!("gdb");
    let desk = Desk::new();
    let source =
        "#include <stdio.h>\nint main() {\n  int n, v[2];\n  scanf(\"%d\", &n);\n  return v[n];\n}\n";
    desk.case("p/1", "41\n", "0\n").write("p/a.c", source).write("typed", "print n\n");
    let typed = std::fs::File::open(desk.path("typed")).unwrap();
    Run::of(desk.command("exec p/a.c -c 1 --gdb").stdin(typed)).says("5 return v[n];").says("$1 = 41");
    desk.judge("exec p/a.c --gdb --sandbox strict").exits(2).says("no isolation");
}
