//! `judge gen`.

use std::fs;

use crate::support::{Desk, needs};

const DOUBLE: &str = "print(2 * int(input()))\n";

/// A problem whose generator prints its last argument, and whose answer is twice the input.
fn problem(run: &str, count: u32) -> Desk {
    let desk = Desk::new();
    desk.write("p/gen.py", "import sys\nprint(sys.argv[-1])\n").write("p/solutions/double.py", DOUBLE);
    recipe(&desk, run, count);
    desk
}

fn recipe(desk: &Desk, run: &str, count: u32) {
    let recipe = format!(r#"{{"generate": [{{"name": "secret/r", "run": "{run}", "count": {count}}}]}}"#);
    desk.write("p/problem.json", recipe);
}

fn case(desk: &Desk, number: u32) -> [String; 2] {
    ["in", "out"].map(|role| desk.read(&format!("p/cases/secret/r/{number}.{role}")))
}

/// Every file under `p`, hidden ones too, with its content.
fn contents(desk: &Desk) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(desk.path("p")).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap_or_default())).collect()
}

#[test]
fn it_writes_generated_cases_and_missing_expected_files() {
    needs!("python3");
    let desk = problem("gen.py {index}", 2);
    desk.write("p/cases/sample/1.in", "21\n");
    snapbox::assert_data_eq!(
        desk.judge("gen p").exits(0).stdout,
        snapbox::str![[r#"
p: 5 files changed; the reference is double.py
  new      cases/sample/1.out
  new      cases/secret/r/1.in, .out
  new      cases/secret/r/2.in, .out

"#]]
    );
    assert_eq!(case(&desk, 2), ["2\n", "4\n"]);
    assert_eq!(desk.read("p/cases/sample/1.out"), "42\n");
    assert_eq!(desk.json("p").exits(0).verdicts("double.py"), "AC AC AC");
    desk.judge("gen p").exits(0).says("p: up to date");
}

#[test]
fn a_seed_follows_from_the_name_of_its_case() {
    needs!("python3");
    let (first, second) = (problem("gen.py {seed}", 2), problem("gen.py {seed}", 3));
    first.judge("gen p").exits(0);
    second.judge("gen p").exits(0);
    assert_eq!(case(&first, 2), case(&second, 2));
    assert_ne!(case(&first, 1), case(&first, 2));
}

#[test]
fn check_names_what_is_out_of_date_and_writes_nothing() {
    needs!("python3");
    let desk = problem("gen.py {index}", 3);
    desk.judge("gen --check p").exits(2).says("missing cases/secret/r/1.in");
    assert!(!desk.path("p/cases").exists());
    desk.judge("gen p").exits(0);
    desk.judge("gen --check p").exits(0);

    recipe(&desk, "gen.py 1", 2);
    let before = contents(&desk);
    snapbox::assert_data_eq!(
        desk.judge("gen --check p").exits(2).stdout,
        snapbox::str![[r#"
p: 4 files out of date
  stale    cases/secret/r/2.in, .out
  surplus  cases/secret/r/3.in, .out
  update: judge gen p

"#]]
    );
    assert_eq!(contents(&desk), before);
}

#[test]
fn a_copy_of_the_folder_knows_which_files_were_generated() {
    needs!("python3");
    let original = problem("gen.py {index}", 2);
    original.judge("gen p").exits(0);
    let clone = Desk::with_own_cache();
    clone.copy(original.path("p"), "p").judge("gen --check p").exits(0);
    recipe(&clone, "gen.py 7", 1);
    clone.judge("gen p").exits(0).says("updated").says("deleted");
    assert_eq!(case(&clone, 1), ["7\n", "14\n"]);
    assert!(!clone.path("p/cases/secret/r/2.in").exists() && !clone.path("p/cases/secret/r/2.out").exists());
}

#[test]
fn a_case_that_a_person_wrote_or_edited_is_neither_overwritten_nor_deleted() {
    needs!("python3");
    let desk = problem("gen.py {index}", 3);
    desk.case("p/cases/secret/r/1", "50\n", "100\n");
    desk.judge("gen p").exits(0).says("cases/secret/r/1.in was written or edited by hand");
    desk.write("p/cases/secret/r/2.in", "60\n").write("p/cases/secret/r/3.out", "6 \n");
    desk.judge("gen --check p").exits(2).says("edited cases/secret/r/2.in");

    let kept = [["50\n", "100\n"], ["60\n", "120\n"], ["3\n", "6 \n"]];
    recipe(&desk, "gen.py 9", 3);
    desk.judge("gen p").exits(0);
    assert_eq!([1, 2, 3].map(|number| case(&desk, number)), kept);
    desk.write("p/problem.json", "{}").judge("gen p").exits(0);
    assert_eq!([1, 2, 3].map(|number| case(&desk, number)), kept);
    desk.judge("gen --check p").exits(0);

    // Deleting the files, as the warning says, gives the cases back to the recipe.
    recipe(&desk, "gen.py 9", 1);
    for file in ["1.in", "1.out"] {
        desk.judge("gen p").exits(0).says(file).says("Delete the file");
        fs::remove_file(desk.path(&format!("p/cases/secret/r/{file}"))).unwrap();
    }
    desk.judge("gen p").exits(0);
    assert_eq!(case(&desk, 1), ["9\n", "18\n"]);
}

#[test]
fn an_expected_file_of_a_person_is_never_paired_with_a_new_input() {
    needs!("python3");
    for name in ["1.ans", "1.a"] {
        let desk = problem("gen.py {index}", 1);
        desk.write(&format!("p/cases/secret/r/{name}"), "99\n")
            .judge("gen p")
            .says(&format!("{name} was written or edited by hand"));
        assert!(!desk.path("p/cases/secret/r/1.in").exists());
    }
}

#[test]
fn expected_files_that_it_wrote_follow_their_input() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/double.py", DOUBLE).write("p/1.in", "1\n").judge("gen p").exits(0);
    desk.write("p/1.in", "5\n").judge("gen --check p").exits(2).says("stale 1.out");
    desk.judge("gen p").exits(0);
    assert_eq!(desk.read("p/1.out"), "10\n");
    fs::remove_file(desk.path("p/1.in")).unwrap();
    desk.case("p/2", "2\n", "4\n").judge("gen p").exits(0).says("deleted 1.out");
}

#[test]
fn missing_expected_files_are_named_as_the_layout_asks() {
    needs!("python3");
    for input in ["input3.txt", "in/a.txt", "one/input.txt", "input/input00.txt"] {
        let desk = Desk::new();
        desk.write("p/problem.json", "{}").write("p/double.py", DOUBLE).write(&format!("p/{input}"), "4\n");
        desk.judge("gen p").exits(0);
        assert_eq!(desk.json("p").exits(0).verdicts("double.py"), "AC", "{input}");
    }
}

#[test]
fn a_failure_gives_its_cause_and_changes_nothing() {
    needs!("python3");
    let fails_on_two = |value: &str, then: &str| {
        format!("import sys\nn = int({value})\n{then}\nif n == 2:\n    sys.exit('two is unlucky')\n")
    };
    for (file, source, blamed) in [
        ("gen.py", fails_on_two("sys.argv[1]", "print(n)"), "generator"),
        ("validator.py", fails_on_two("input()", ""), "invalid"),
        ("solutions/double.py", fails_on_two("input()", "print(2 * n)"), "reference"),
    ] {
        let desk = problem("gen.py {index}", 3);
        desk.write(&format!("p/{file}"), source);
        let before = contents(&desk);
        desk.judge("gen p").exits(2).says(blamed).says("secret/r/2").says("two is unlucky");
        assert_eq!(contents(&desk), before);
    }
}

#[test]
fn a_reference_that_fails_a_sample_writes_no_expected_files() {
    needs!("python3");
    let desk = problem("gen.py {index}", 1);
    desk.case("p/cases/sample/1", "3\n", "9\n").judge("gen p").exits(2).says("double.py").says("sample/1");
    assert!(!desk.path("p/cases/secret").exists());
}

#[test]
fn one_broken_problem_does_not_stop_the_others() {
    needs!("python3");
    let desk = problem("gen.py {index}", 1);
    desk.write("a/1.in", "1\n").judge("gen a p").exits(2).says("no solution");
    assert_eq!(case(&desk, 1), ["1\n", "2\n"]);
}

#[test]
fn the_reference_may_use_named_files() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.json", r#"{"io": {"input": "cow.in", "output": "cow.out"}}"#)
        .write("p/cow.py", "print('noise')\nopen('cow.out', 'w').write(open('cow.in').read() * 2)\n")
        .write("p/1.in", "moo\n");
    desk.judge("gen p").exits(0);
    assert_eq!(desk.read("p/1.out"), "moo\nmoo\n");
}

#[test]
fn an_interactive_problem_gets_no_expected_files() {
    needs!("python3");
    let desk = problem("gen.py {index}", 1);
    desk.write("p/interactor.py", "print(1)\n").judge("gen p").exits(0);
    assert!(desk.path("p/cases/secret/r/1.in").exists() && !desk.path("p/cases/secret/r/1.out").exists());
}

#[test]
fn a_damaged_record_is_an_error_that_gives_the_way_out() {
    needs!("python3");
    for record in ["<<<<<<< HEAD", r#"{"../notes.txt": "0"}"#] {
        let desk = problem("gen.py {index}", 1);
        desk.write("p/.generated.json", record)
            .judge("gen p")
            .exits(2)
            .says(".generated.json is damaged")
            .says("delete it");
        fs::remove_file(desk.path("p/.generated.json")).unwrap();
        desk.judge("gen p").exits(0);
    }
}

#[test]
fn an_empty_answer_is_refused_until_a_case_shows_that_it_can_be_right() {
    let desk = Desk::new();
    desk.write("p/1.in", "0\n")
        .write("p/none", "-1\n")
        .executable("p/solutions/count", "#!/bin/sh\nread n; seq $n\n");
    desk.judge("gen p")
        .exits(2)
        .says("printed an empty answer for 1")
        .says("judge add p --expected /dev/null");
    assert!(!desk.path("p/1.out").exists());
    desk.judge("add p --expected /dev/null --input p/none").exits(0);
    desk.judge("gen p").exits(0);
    assert_eq!(desk.read("p/1.out"), "");
}

const SHELL_DOUBLE: &str = "#!/bin/sh\nread n; echo $((2 * n))\n";
const SHELL_SQUARE: &str = "#!/bin/sh\nread n; echo $((n * n))\n";

#[test]
fn accepted_solutions_that_disagree_stop_it() {
    let desk = Desk::new();
    desk.write("p/1.in", "2\n").write("p/2.in", "3\n");
    desk.executable("p/submissions/accepted/a", SHELL_SQUARE)
        .executable("p/submissions/accepted/b", SHELL_DOUBLE);
    desk.judge("gen p").exits(2).says("disagree on 2").says("submissions/wrong_answer/");
    assert!(!desk.path("p/1.out").exists());

    fs::remove_file(desk.path("p/submissions/accepted/a")).unwrap();
    desk.executable("p/submissions/wrong_answer/a", SHELL_SQUARE)
        .executable("p/submissions/accepted/c", "#!/bin/sh\nexit 1\n");
    desk.judge("gen p").exits(0).says("c does not confirm the new answers: it gets RE on 1");
    assert_eq!(desk.read("p/2.out"), "6\n");
}

#[test]
fn a_solution_that_earns_only_a_part_neither_writes_nor_confirms_an_answer() {
    needs!("python3");
    let checker = "import sys\nif 'half' in open(sys.argv[2]).read():\n    \
        print('points 0.5', file=sys.stderr)\n    sys.exit(7)\n";
    let desk = Desk::new();
    desk.case("p/sample/1", "1\n", "2\n").write("p/2.in", "2\n").write("p/checker.py", checker);
    desk.write("p/submissions/accepted/b.py", "print('half')\n")
        .judge("gen p")
        .exits(2)
        .says("b.py gets WA on sample/1");
    desk.write("p/submissions/accepted/a.py", DOUBLE).judge("gen p").exits(2).says("disagree on 2");
    assert!(!desk.path("p/2.out").exists());
}

#[test]
fn a_submitted_solution_does_not_write_the_answers_of_a_problem_that_has_its_own() {
    let desk = Desk::new();
    desk.write(".git/HEAD", "").write("problems/p/1.in", "3\n").executable("solutions/p/aaron", SHELL_SQUARE);
    desk.executable("problems/p/submissions/accepted/model", SHELL_DOUBLE).judge("gen problems").exits(0);
    assert_eq!(desk.read("problems/p/1.out"), "6\n");
}

#[test]
fn a_new_reference_changes_no_answer_until_it_is_named() {
    let desk = Desk::new();
    desk.write("p/1.in", "3\n").executable("p/solutions/old", SHELL_DOUBLE).judge("gen p").exits(0);
    fs::rename(desk.path("p/solutions/old"), desk.path("p/solutions/new")).unwrap();
    desk.judge("gen p").exits(0).says("the reference is now new");
    desk.executable("p/solutions/new", SHELL_SQUARE);
    desk.judge("gen p").exits(2).says("old wrote the expected files").says("`reference` in problem.json");
    assert_eq!(desk.read("p/1.out"), "6\n");
    desk.write("p/problem.json", r#"{"reference": "new"}"#).judge("gen p").exits(0);
    assert_eq!(desk.read("p/1.out"), "9\n");
}

#[test]
fn valid_answers_in_a_record_that_names_no_reference_stay() {
    let desk = Desk::new();
    desk.write("p/1.in", "1\n").executable("p/solutions/a", "#!/bin/sh\necho yes\n");
    desk.executable("p/checker", "#!/bin/sh\ngrep -qi yes \"$2\"\n").judge("gen p").exits(0);
    let mut record: serde_json::Value = serde_json::from_str(&desk.read("p/.generated.json")).unwrap();
    record.as_object_mut().unwrap().remove("$reference").unwrap();
    desk.write("p/.generated.json", record.to_string());
    desk.executable("p/solutions/a", "#!/bin/sh\necho YES\n").judge("gen --check p").exits(0);
    let full_marks = "#!/bin/sh\ngrep -qi yes \"$2\" || exit 1\necho points 1 >&2\nexit 7\n";
    desk.executable("p/checker", full_marks).judge("gen --check p").exits(0);
    desk.executable("p/solutions/a", "#!/bin/sh\necho no\n").judge("gen --check p").exits(2).says("stale");
}
