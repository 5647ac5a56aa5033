//! Which solutions and programs a problem has, and which of them speak for it.

use super::*;

#[test]
fn solutions_are_found_in_every_place() {
    let repository = Repository::with(
        "problems/a-b/1.in problems/a-b/1.out solutions/a-b/README.md solutions/a_b/x.py solutions/a-b.rs \
         solutions/src/bin/a_b.rs problems/a-b/solutions/y.py problems/a-b/submissions/accepted/z.py \
         problems/a-b/submissions/wrong_answer/w.py theirs/a-b/t.py mine.py",
    );
    let own = "y.py accepted/z.py wrong_answer/w.py on 1";
    assert_eq!(repository.summary("problems/a-b"), format!("a-b: x.py a-b.rs a_b.rs {own}"));
    assert_eq!(repository.warnings("problems/a-b"), "");
    assert_eq!(repository.summary("problems/a-b --solutions theirs"), format!("a-b: t.py {own}"));
    assert_eq!(repository.summary("problems/a-b -s mine.py -s ./mine.py"), "a-b: mine.py on 1");
}

#[test]
fn solutions_of_one_name_go_by_their_paths() {
    let repository = Repository::with("p/1.in solutions/p/x.py p/solutions/x.py");
    assert_eq!(repository.relative(&repository.summary("p")), "p: solutions/p/x.py p/solutions/x.py on 1");
}

#[test]
fn a_solutions_folder_outside_the_repository_is_not_used() {
    assert_eq!(Repository::with("p/1.in ../solutions/p/x.py").summary("p"), "p:  on 1");
}

#[test]
fn loose_sources_count_only_without_other_solutions() {
    let repository = Repository::with("p/1.in p/1.out p/echo.rs p/gen.rs p/gen2.rs p/validator.rs");
    assert_eq!((&*repository.summary("p"), &*repository.warnings("p")), ("p: echo.rs on 1", ""));
    assert_eq!(repository.add("p/solutions/x.py").summary("p"), "p: x.py on 1");
    assert!(repository.warnings("p").starts_with("not judged: echo.rs. A loose source"));
    assert_eq!(repository.warnings("p -s p/echo.rs"), "");
    repository.rename("p/echo.rs", "p/solutions/echo.rs");
    assert_eq!((&*repository.summary("p"), &*repository.warnings("p")), ("p: echo.rs x.py on 1", ""));
}

#[test]
fn a_helper_is_no_solution_and_draws_no_warning() {
    let repository = Repository::with("1.in 1.out lib.h");
    repository.write("a.py", "import util\nprint(util.f(input()))").write("util.py", "def f(x): return x");
    assert_eq!((&*repository.summary("."), &*repository.warnings(".")), ("top: a.py on 1", ""));
}

#[test]
fn a_folder_of_helpers_is_no_solution_unless_it_holds_a_program() {
    let repository = Repository::with("1.in 1.out");
    repository.write("solutions/a.py", "from lib.util import f\nprint(f(input()))");
    repository.write("solutions/lib/util.py", "def f(x): return x");
    assert_eq!((&*repository.summary("."), &*repository.warnings(".")), ("top: a.py on 1", ""));
    assert_eq!(repository.write("solutions/lib/main.py", "print(7)").summary("."), "top: a.py lib on 1");
}

#[test]
#[cfg_attr(windows, ignore = "it needs the modes of files")]
fn what_only_looks_like_a_solution_is_named_unless_the_call_names_the_solutions() {
    let repository = Repository::with(
        "problems/sum/1.in problems/sum/1.out solutions/sum/y.zig solutions/sum/x.py solutions/sum/z.sh=#!/bin/sh \
         solutions/summ/x.rs problems/sum/submissions/wrong-answer/x.rs problems/draft/x.rs problems/sum/B.CPP \
         problems/sum/old/c.py problems/sum/run.sh problems/sum/attachments/tool.py",
    );
    snapbox::assert_data_eq!(
        repository.warnings("problems"),
        snapbox::str![[r#"
not judged: problems/sum/submissions/wrong-answer. Submissions belong in one of the folders accepted, wrong_answer, time_limit_exceeded, run_time_error, memory_limit_exceeded, partially_accepted. Did you mean `wrong_answer`?
not judged: solutions/summ, as no problem has that name. Did you mean `sum`?
not judged: solutions/sum/y.zig is in no language that judge knows. Rename it, or add its language to judge.json.
not judged: solutions/sum/z.sh is not executable. Run `chmod +x` on it.
not judged: problems/draft, with sources but no cases.
not judged: problems/sum/old/c.py, as solutions are not looked for there. Move it to problems/sum/solutions, or name it with -s.
not judged: problems/sum/B.CPP is in no language that judge knows. Rename it, or add its language to judge.json.
"#]]
    );
    assert_eq!(repository.warnings("problems -s solutions/sum/x.py"), "");
}

#[test]
fn rejected_submissions_are_not_taken_for_misspelt_accepted_ones() {
    let warnings = Repository::with("p/1.in p/1.out p/submissions/rejected/x.py").warnings("p");
    assert!(warnings.contains("submissions.yaml") && !warnings.contains("Did you mean"), "{warnings}");
}

#[test]
fn a_source_called_after_its_problem_is_no_tool() {
    let repository = Repository::with("Check/1.in Check/check.py gen-tree/1.in gen-tree/gen_tree.py");
    assert_eq!(repository.summary("Check gen-tree"), "Check: check.py on 1; gen-tree: gen_tree.py on 1");
}

#[test]
fn near_misses_in_a_tree_are_named() {
    let repository = Repository::with("double/1.in double/m.py eve/Double.py bob/notes.txt class.zip");
    assert_eq!(
        repository.warnings("double --solutions eve"),
        "not judged: eve/Double.py, as no problem has that name. Did you mean `double`?"
    );
    assert!(repository.warnings("double --solutions bob").starts_with("not judged: bob/notes.txt"));
    assert!(repository.error("double --solutions class.zip").starts_with("class.zip is not a folder"));
    assert!(repository.add("solutions/DOUBLE.py").warnings("double").contains("solutions/DOUBLE.py"));
}

#[test]
fn a_path_may_be_a_repository_a_folder_of_problems_or_a_solution() {
    let repository = Repository::with(
        "problems/p10/1.in problems/p2/sample/1.in problems/round/test/cases/1.in testdata/x/1.in \
         solutions/p10/x.py solutions/p10/y.py solutions/p2/x.py solutions/test/x.py",
    );
    for call in [".", "problems/", "problems problems/p2 ./problems/../problems/p10"] {
        assert_eq!(repository.summary(call), "p2: x.py on sample/1; p10: x.py y.py on 1; test: x.py on 1");
        assert_eq!(repository.warnings(call), "");
    }
    assert_eq!(repository.summary("solutions/p10/y.py"), "p10: y.py on 1");
    assert_eq!(repository.summary("solutions/p10"), "p10: x.py y.py on 1");
    assert_eq!(repository.summary("solutions/p10/y.py solutions/p10/x.py"), "p10: y.py x.py on 1");

    let repository = Repository::with("p/small/1.in p/large/in/1 p/echo.rs");
    for call in ["p", "p/echo.rs", "."] {
        assert_eq!(repository.summary(call), "p: echo.rs on large/1 small/1");
    }
    let repository = Repository::with("solutions/p/1.in solutions/p/gen.rs solutions/p/echo.rs");
    for call in ["solutions/p", "solutions/p/echo.rs"] {
        assert_eq!(repository.summary(call), "p: echo.rs on 1");
    }
}

#[test]
fn short_names_are_tools_unless_something_says_otherwise() {
    for (files, tools, warned) in [
        ("check.py=argv val.py", "check.py val.py", ""),
        ("checker.py check.py", "checker.py", "check.py"),
        ("check.py problem.json={\"compare\":{}}", "", "check.py"),
        ("check.sh=#!/bin/sh", "", "check.sh"),
        ("spj.cpp", "", "spj.cpp"),
        ("spj.cpp problem.json={\"checker\":{\"source\":\"spj.cpp\"}}", "spj.cpp", ""),
    ] {
        let repository = Repository::with("1.in 1.out s.py");
        assert_eq!(repository.add(files).summary("."), "top: s.py on 1", "{files}");
        assert_eq!(repository.paths(repository.problem(".").tools().into_iter().map(|(_, it)| it)), tools);
        let warnings = repository.warnings(". -s s.py");
        assert!(warnings.contains(warned) && warnings.is_empty() == warned.is_empty(), "{files}: {warnings}");
    }
}

#[test]
fn settings_that_are_not_read_are_named_and_moving_them_works() {
    for (file, remedy) in [
        ("p/cases/problem.json", Some("p/problem.json")),
        ("p/Problem.JSON.txt", Some("p/problem.json")),
        ("p/cases/judge.json", Some("p/judge.json")),
        ("solutions/p/judge.json", Some("judge.json")),
        ("p/submissions.yaml", None),
        ("p/cases/test_group.yaml", None),
    ] {
        let repository = Repository::with("p/cases/1.in p/cases/1.out solutions/p/s.py");
        let warnings = repository.write(file, "{}").warnings("p -s solutions/p/s.py");
        assert!(
            warnings.contains(&format!("{} is not read.", folder::name_of(file.as_ref()))),
            "{file}: {warnings}"
        );
        let Some(remedy) = remedy else { continue };
        assert!(repository.rename(file, remedy).problem("p").settings.contains(&repository.top.join(remedy)));
        assert_eq!(repository.warnings("p"), "");
    }
}

#[test]
fn answers_come_from_the_problems_own_solutions() {
    let named = "p/problem.json={\"reference\":\"m.py\"}";
    for (files, flags, references) in [
        (
            "solutions/p/a.py p/solutions/b.py p/submissions/accepted/m.py p/loose.py",
            "",
            "p/submissions/accepted/m.py p/solutions/b.py",
        ),
        ("solutions/p/a.py p/m.py", "", "p/m.py"),
        ("solutions/p/a.py solutions/p/b.py solutions/p/naive.py", "", "solutions/p/a.py solutions/p/b.py"),
        ("p/brute.py p/solution.cpp", "", "p/solution.cpp"),
        ("p/brute.py", "", "p/brute.py"),
        ("p/brute.py solutions/p/a.py", "", "solutions/p/a.py"),
        ("p/brute.py eve/p.py", "--solutions eve", "p/brute.py"),
        ("p/random_gen.py p/gen/random.py solutions/p/gen.py", "", ""),
        (&format!("{named} p/solutions/a.py p/solutions/m.py"), "", "p/solutions/m.py p/solutions/a.py"),
        (&format!("{named} p/solutions/m.py eve/p/m.py"), "--solutions eve", "p/solutions/m.py"),
    ] {
        let repository = Repository::with("p/1.in mine.py");
        let jury = repository.add(files).problem(&format!("p {flags}")).jury;
        assert_eq!(repository.paths(&jury.references), references, "{files}");
        assert_eq!(repository.problem(&format!("p {flags} -s mine.py")).jury.references, jury.references);
    }
    let jury = Repository::with("1.in a.py naive.py solutions/x.py").problem(".").jury;
    assert_eq!(joined(jury.brute_forces.iter().map(|it| folder::name_of(&it.path))), "naive.py");
    assert_eq!(joined(jury.submissions.iter().map(|it| &it.name)), "x.py");
    let error = Repository::with("1.in gen.py problem.json={\"reference\":\"gen.py\"}").error(".");
    assert!(error.ends_with("is one of the problem's own programs. Name a solution."), "{error}");
}

#[test]
fn what_may_be_a_generator_is_the_reference_only_if_it_is_alone() {
    for (files, reference) in [
        ("make_tests.py random_cases.py sol.py", "sol.py"),
        ("make_tests.py naive.py", "naive.py"),
        ("random_walk.py", "random_walk.py"),
    ] {
        let repository = Repository::with("1.in 1.out");
        assert_eq!(repository.paths(repository.add(files).problem(".").jury.reference()), reference);
    }
}

#[test]
fn a_checker_in_a_round_is_used_once_it_is_named_after_its_problem() {
    let repository = Repository::with("a.py a1.in a1.out b.py b1.in b1.out checker.py");
    assert!(repository.warnings(".").ends_with("as a_checker.py is for a.cpp."));
    let problems = repository.rename("checker.py", "a_checker.py").problems(".");
    assert_eq!(Vec::from_iter(problems.iter().map(|it| it.task.checkers().len())), [1, 0]);
}

#[test]
fn a_check_that_reads_no_arguments_is_doubted_until_it_is_named() {
    let repository = Repository::with("a.py 1.in 1.out check.py=print('done')");
    assert!(repository.warnings(".").contains("seems not to read its arguments"));
    assert_eq!(repository.add("check.py=open(sys.argv[2])").warnings("."), "");
    assert_eq!(
        repository.add(r#"check.py problem.json={"checker":{"source":"check.py"}}"#).warnings("."),
        ""
    );
}
