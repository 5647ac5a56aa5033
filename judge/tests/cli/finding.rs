//! How cases, solutions and problems are found with no settings.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::{Desk, ECHO, Run, needs};

pub const CAT: &str = "#!/bin/sh\ncat\n";

/// Writes the files, which are separated by blanks, all with the same content.
fn desk_with(files: &str) -> Desk {
    let desk = Desk::new();
    for file in files.split_whitespace() {
        desk.write(file, "7\n");
    }
    desk.executable("cat", CAT);
    desk
}

fn names(list: &Value) -> String {
    let names = list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap());
    names.collect::<Vec<_>>().join(" ")
}

pub fn case_names(run: &Run) -> String {
    names(&run.report()["problems"][0]["solutions"][0]["cases"])
}

fn solution_names(run: &Run) -> String {
    names(&run.report()["problems"][0]["solutions"])
}

fn problem_names(run: &Run) -> String {
    names(&run.report()["problems"])
}

fn warnings(run: &Run) -> String {
    let report = run.report();
    let all =
        report["problems"].as_array().unwrap().iter().flat_map(|one| one["warnings"].as_array().unwrap());
    all.map(|warning| warning.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_layout_gives_named_cases_in_order() {
    for (files, expected) in [
        ("p/1.in p/1.out p/10.in p/10.ans p/2.IN p/2.Expected", "1 2 10"),
        ("p/cases/big/1.in p/cases/big/1.out p/cases/sample/1.in p/cases/sample/1.out", "sample/1 big/1"),
        ("p/data/a/b/c.in p/data/a/b/c.ans", "a/b/c"),
        ("p/input.txt p/expected.txt p/input3.txt p/answer3.txt p/in4 p/out4", "3 4 input"),
        ("p/a/input.txt p/a/expected.txt p/b/input.txt p/b/expected_output.txt", "a b"),
        ("p/tests/01 p/tests/01.a p/tests/big p/tests/big.a", "tests/01 tests/big"),
        ("p/1.in.txt p/1.out.txt p/2_input.txt p/2_output.txt p/cow.in.3 p/cow.out.3", "1 2 cow.3"),
        ("p/input/x p/expected/x p/input/y.in p/output/y.out", "x y"),
        // AtCoder, in three of its habits.
        ("p/in/ans_0.txt p/out/ans_0.txt p/in/00_sample.txt p/out/00_sample.txt", "00_sample ans_0"),
        ("p/in/1.in p/out/1.in p/in/in2.txt p/out/in2.txt", "1 2"),
        ("p/a.txt p/out/a.txt p/README.txt", "a"),
        // HackerRank, online-judge-tools, cf-tool.
        ("p/input/input00.txt p/output/output00.txt", "00"),
        ("p/test/a.in p/test/a.out p/test/sample-1.in p/test/sample-1.out", "test/sample-1 test/a"),
        ("p/in1.txt p/ans1.txt p/in2.txt p/ans2.txt", "1 2"),
    ] {
        let run = desk_with(files).json("p -s cat").exits(0);
        assert_eq!((&*case_names(&run), &*warnings(&run)), (expected, ""), "{files}");
    }
}

#[test]
fn litter_is_no_case() {
    let desk = desk_with(
        "p/1.in p/1.out p/x.in/notes.md p/1.in~ p/.1.in.swp p/__MACOSX/2.in p/.old/3.in p/target/4.in \
         p/solutions/5.in p/submissions/6.in p/input.md p/1.in.bak",
    );
    desk.write("p/a.out", b"\x7fELF\x02\x01\x01");
    let run = desk.json("p -s cat").exits(0);
    assert_eq!((&*case_names(&run), &*warnings(&run)), ("1", ""));
}

#[test]
fn an_input_without_an_expected_file_is_never_accepted() {
    for files in
        ["p/1.in p/1.out p/2.in", "p/01 p/01.a p/02", "p/a.txt p/out/a.txt p/b.txt", "p/in/a p/out/a p/in/b"]
    {
        assert_eq!(desk_with(files).json("p -s cat").exits(2).verdicts("cat"), "AC UNCHECKED", "{files}");
    }
}

#[test]
fn a_file_without_its_partner_is_named() {
    let run = desk_with("p/1.in p/1.out p/2.out p/sign-in.txt").json("p -s cat").exits(0);
    assert!(warnings(&run).contains("no input file goes with 2.out"), "{run:?}");
    assert!(warnings(&run).contains("no expected file goes with sign-in.txt"), "{run:?}");
}

#[test]
fn the_first_expected_file_counts_and_a_disagreement_is_named() {
    let desk = desk_with("p/1.in p/1.ans p/2.in p/2.ans");
    let run = desk.write("p/1.out", "8\n").write("p/2.out", "7\r\n\r\n").json("p -s cat").exits(0);
    assert_eq!(
        warnings(&run),
        "expected files disagree; judging by 1.ans (not 1.out). Remove the wrong ones."
    );
}

#[test]
fn cases_whose_names_clash_are_all_judged_by_their_own_files() {
    let desk = desk_with("p/input1.txt p/output1.txt");
    desk.case("p/1", "a\n", "a\n")
        .case("p/cases/1", "b\n", "b\n")
        .write("p/in1.txt", "c\n")
        .write("p/out1.txt", "c\n");
    let run = desk.json("p -s cat").exits(0);
    assert_eq!(case_names(&run), "1.in cases/1.in in1.txt input1.txt");
    assert!(warnings(&run).starts_with("cases would share a name"), "{run:?}");
}

#[test]
fn links_are_followed_and_bad_ones_are_errors() {
    let desk = desk_with("p/1.in p/1.out elsewhere/2.in elsewhere/2.out");
    symlink("../elsewhere", desk.path("p/more")).unwrap();
    assert_eq!(case_names(&desk.json("p -s cat").exits(0)), "1 more/2");
    symlink("gone", desk.path("p/1.ans")).unwrap();
    desk.judge("p -s cat").exits(2).says("p/1.ans is a symlink to something that does not exist");
    symlink("../p", desk.path("elsewhere/back")).unwrap();
    desk.judge("p -s cat").exits(2).says("Remove the symlink loop");
}

#[test]
fn solutions_are_found_in_every_place() {
    let desk = desk_with("problems/a-b/1.in problems/a-b/1.out solutions/a-b/README.md");
    for place in ["solutions/a_b/x", "problems/a-b/solutions/y", "problems/a-b/submissions/accepted/z"] {
        desk.executable(place, CAT);
    }
    desk.executable("problems/a-b/submissions/wrong_answer/w", "#!/bin/sh\necho 0\n");
    desk.write("solutions/a-b.rs", ECHO).write("solutions/src/bin/a_b.rs", ECHO);
    let run = desk.json("problems/a-b").exits(0);
    assert_eq!((&*solution_names(&run), &*warnings(&run)), ("x a-b.rs a_b.rs y accepted/z", ""));

    desk.executable("theirs/a-b/t", CAT);
    assert_eq!(solution_names(&desk.json("problems/a-b --solutions theirs").exits(0)), "t y accepted/z");
    assert_eq!(solution_names(&desk.json("problems/a-b -s cat -s ./cat").exits(0)), "cat");
    assert_eq!(solution_names(&desk.json("problems/a-b -s y").exits(0)), "y");
}

#[test]
fn solutions_of_one_name_go_by_their_paths() {
    let desk = desk_with("p/1.in p/1.out");
    desk.executable("solutions/p/x", CAT).executable("p/solutions/x", CAT);
    assert_eq!(solution_names(&desk.json("p").exits(0)), "solutions/p/x p/solutions/x");
}

#[test]
fn loose_sources_count_only_without_other_solutions() {
    let desk = desk_with("p/1.in p/1.out");
    desk.write("p/echo.rs", ECHO).write("p/gen.rs", "").write("p/validator.rs", "fn main() {}");
    assert_eq!(solution_names(&desk.json("p").exits(0)), "echo.rs");
    let run = desk.executable("p/solutions/x", CAT).json("p").exits(0);
    assert_eq!(solution_names(&run), "x");
    assert!(warnings(&run).starts_with("not judged: echo.rs."), "{run:?}");
}

#[test]
fn a_solutions_folder_outside_the_repository_is_not_used() {
    let desk = desk_with("repo/.git/HEAD repo/p/1.in repo/p/1.out");
    desk.executable("solutions/p/x", CAT).judge("repo/p").exits(2).says("no solutions for p");
}

#[test]
fn what_only_looks_like_a_solution_is_named() {
    let desk = desk_with("problems/sum/1.in problems/sum/1.out solutions/sum/y.zig");
    desk.executable("solutions/sum/x", CAT)
        .write("solutions/sum/z.sh", CAT)
        .write("solutions/summ/x.rs", ECHO);
    desk.write("problems/sum/submissions/wrong-answer/x.rs", ECHO).write("problems/draft/x.rs", ECHO);
    snapbox::assert_data_eq!(
        warnings(&desk.json("problems").exits(0)),
        snapbox::str![[r#"
not judged: problems/sum/submissions/wrong-answer. Submissions belong in one of the folders accepted, wrong_answer, time_limit_exceeded, run_time_error, memory_limit_exceeded, partially_accepted. Did you mean `wrong_answer`?
not judged: solutions/summ, as no problem has that name. Did you mean `sum`?
not judged: problems/draft, with sources but no cases.
not judged: solutions/sum/y.zig is in no language that judge knows. Rename it, or add its language to judge.json.
not judged: solutions/sum/z.sh is not executable. Run `chmod +x` on it.
"#]]
    );
}

#[test]
fn a_path_may_be_a_repository_a_folder_of_problems_or_a_solution() {
    let desk = desk_with(
        "problems/p10/1.in problems/p10/1.out problems/p2/sample/1.in problems/p2/sample/1.out \
         problems/round/test/cases/1.in problems/round/test/cases/1.out testdata/x/1.in",
    );
    for file in ["p10/x", "p10/y", "p2/x", "test/x"] {
        desk.executable(&format!("solutions/{file}"), CAT);
    }
    for path in ["", ".", "problems/", "problems problems/p2 ./problems/../problems/p10"] {
        assert_eq!(problem_names(&desk.json(path).exits(0)), "p2 p10 test", "{path}");
    }
    assert_eq!(solution_names(&desk.json("solutions/p10/y").exits(0)), "y");
    assert_eq!(solution_names(&desk.json("solutions/p10").exits(0)), "x y");
    assert_eq!(solution_names(&desk.json("solutions/p10/y solutions/p10/x").exits(0)), "y x");
    let inside = Run::of(desk.command("--json -").current_dir(desk.path("problems/p10"))).exits(0);
    assert_eq!((&*problem_names(&inside), &*solution_names(&inside)), ("p10", "x y"));
    let beside = Run::of(desk.command("y --json -").current_dir(desk.path("solutions/p10"))).exits(0);
    assert_eq!((&*problem_names(&beside), &*solution_names(&beside)), ("p10", "y"));
}

#[test]
fn folders_of_cases_are_one_problem_when_the_solution_is_above_them() {
    let desk = desk_with("p/small/1.in p/small/1.out p/large/in/1 p/large/out/1");
    desk.write("p/echo.rs", ECHO);
    for path in ["p", "p/echo.rs", "."] {
        assert_eq!(case_names(&desk.json(path).exits(0)), "large/1 small/1", "{path}");
    }
}

#[test]
fn a_problem_may_lie_in_a_folder_called_solutions() {
    let desk = desk_with("solutions/p/1.in solutions/p/1.out solutions/p/gen.rs");
    desk.write("solutions/p/echo.rs", ECHO);
    for path in ["solutions/p", "solutions/p/echo.rs"] {
        assert_eq!(solution_names(&desk.json(path).exits(0)), "echo.rs", "{path}");
    }
}

#[test]
fn a_problem_without_solutions_or_cases_does_not_hide_among_others() {
    let desk = desk_with("all/a/1.in all/a/1.out all/b/input.txt all/b/output.txt all/c/README.md");
    desk.executable("solutions/a/x", CAT).executable("solutions/c/x", CAT);
    let run = desk.json("all").exits(2).says("no solutions for b").says("no cases in all/c");
    assert_eq!(run.verdicts("x"), "AC");
}

#[test]
fn a_wrong_path_gets_the_nearest_real_one() {
    let desk = desk_with("problems/coin-tower/1.in problems/coin-tower/1.out");
    desk.executable("solutions/coin-towr/x", CAT);
    desk.judge("problem/coin-towre").exits(2).says("does not exist. Did you mean problems/coin-tower?");
    desk.judge("coin-tower").exits(2).says("Did you mean problems/coin-tower?");
    desk.judge("problems/coin-tower -s cta").exits(2).says("cta does not exist. Did you mean cat?");
    desk.judge("problems/coin-tower --solutions solution").exits(2).says("Did you mean solutions?");
    desk.judge("problems/coin-tower").exits(2).says("Is `coin-towr` in the solutions folder a slip");
    desk.judge("solutions/coin-towr/x")
        .exits(2)
        .says("belongs to no problem")
        .says("Did you mean `coin-tower`?");
    desk.judge("problems/coin-tower/1.in").exits(2).says("neither a problem nor a solution");
}

#[test]
fn a_cms_task_brings_its_limits_and_file_names() {
    needs!("cp");
    let desk = desk_with("p/input/input0.txt p/output/output0.txt");
    desk.write("p/task.yaml", "name: p\ntime_limit: 1.5\nmemory_limit: 64\nn_input: 1\n");
    let report =
        desk.executable("copy", "#!/bin/sh\ncp input.txt output.txt\n").json("p -s copy").exits(0).report();
    assert_eq!(report["problems"][0]["time_limit_ms"], 1500);
    assert_eq!(report["problems"][0]["memory_limit_mib"], 64);
    desk.write("p/task.yaml", "infile: ''\noutfile: ''\n").judge("p -s cat").exits(0);
    desk.write("p/check/checker.cpp", "")
        .judge("p -s cat")
        .exits(2)
        .says("p/check/checker.cpp works in a way");
    desk.write("p/task.yaml", "name: p\ntime_limit: soon\n")
        .judge("p -s cat")
        .exits(2)
        .says("p/task.yaml")
        .says("line 2");
}
