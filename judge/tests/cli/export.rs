//! `judge export`.

use std::fs::File;
use std::process::Command;

use crate::support::{Desk, ECHO, Run, needs, repository, testdata};

const VERSIONS: [&str; 2] = ["kattis", "kattis-legacy"];
const DOUBLE: &str = "print(2 * int(input()))\n";

fn doubling(desk: &Desk) -> &Desk {
    desk.case("p/cases/sample/1", "1\n", "2\n").case("p/cases/secret/1", "2\n", "4\n");
    desk.write("p/submissions/accepted/double.py", DOUBLE)
}

/// Each submission's name and score.
fn scores(run: &Run) -> Vec<String> {
    let report = run.report();
    let all = report["problems"][0]["solutions"].as_array().unwrap().iter();
    let mut scores: Vec<_> =
        all.map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["score"])).collect();
    scores.sort();
    scores
}

/// The exit status of a shell command that has no judge to call.
fn status(desk: &Desk, command: &str) -> Option<i32> {
    Run::of(Command::new("sh").args(["-c", command]).current_dir(desk.path(""))).status
}

#[track_caller]
fn refuses(desk: &Desk, flags: &str, why: &str) {
    desk.judge(&format!("export p -o out/p {flags}")).exits(2).says(why);
    assert_eq!(desk.path("out").read_dir().into_iter().flatten().count(), 0, "a draft was left");
}

#[test]
fn files_for_people_are_carried_over_or_named() {
    needs!("python3");
    let desk = Desk::new();
    desk.case("p/cases/sample/1", "1\n", "1\n").write("p/submissions/accepted/a.py", "print(input())\n");
    desk.write("p/README.md", "# Echo\n").write("p/notes.md", "later\n");
    desk.write("p/attachments/tool.py", "tool\n").write("p/cases/sample/1.hint", "hint\n");
    desk.judge("export p --to kattis-legacy -o out").exits(0).says("has no place for p/notes.md.");
    assert_eq!(
        ["out/attachments/tool.py", "out/data/sample/1.hint"].map(|it| desk.read(it)),
        ["tool\n", "hint\n"]
    );
}

#[test]
fn shares_groups_and_stated_scores_hold_in_both_versions() {
    needs!("python3");
    let desk = Desk::new();
    desk.copy(testdata("export/shares"), "p");
    for version in VERSIONS {
        desk.judge(&format!("export p --to {version} -o {version}/p"))
            .exits(0)
            .says("6 cases and 4 submissions");
        let expected = [
            "accepted/double.py 100.0",
            "partially_accepted/half_large.py 70.0",
            "partially_accepted/half_small.py 30.0",
            "wrong_answer/zero.py 0.0",
        ];
        assert_eq!(scores(&desk.json(&format!("verify {version}/p")).exits(0)), expected);

        desk.write(&format!("{version}/p/submissions/partially_accepted/half_small.py"), "print(4)\n");
        desk.judge(&format!("verify {version}/p")).exits(1).says("should score 30");
    }
    let large = desk.read("kattis/p/data/secret/3-large/test_group.yaml");
    assert!(large.contains("min\nrequire_pass: [\"secret/2-small-passed\"]"), "{large}");
    assert!(desk.read("kattis/p/problem.yaml").contains("time_limit: 2.5\n  time_resolution: 2.5\n"));
    assert!(desk.read("kattis/p/problem.yaml").contains(r#""en": "Double & \"more\"""#));
    assert!(desk.read("kattis/p/statement/problem.en.md").starts_with("Print $2N$"));
    assert!(desk.path("kattis/p/statement/sum.png").is_file());
    assert_eq!(desk.read("kattis-legacy/p/domjudge-problem.ini"), "timelimit = 2.5\n");
    let statement = desk.read("kattis-legacy/p/problem_statement/problem.en.tex");
    assert!(statement.starts_with("\\problemname{Double \\& \"more\"}\n\nPrint $2N$, where N $\\le$ 100."));
}

#[test]
fn the_programs_of_a_package_speak_the_protocol_without_the_judge() {
    needs!("python3");
    let desk = Desk::new();
    desk.copy(testdata("export/shares"), "p").judge("export p -o out").exits(0);
    std::fs::remove_dir_all(desk.path("p")).unwrap();
    for (input, args, code) in
        [("50", "", 42), ("50", "--group large", 42), ("50", "--group small", 43), ("0", "", 43)]
    {
        let command = format!("echo {input} | python3 out/input_validators/input_spec.py {args}");
        assert_eq!(status(&desk, &command), Some(code), "{command}");
    }
    assert_eq!(status(&desk, "mkdir feedback && out/output_validator/build"), Some(0));
    // Some tools build and run a program among symlinks to its files.
    assert_eq!(status(&desk, "cd out/output_validator && mv adapter.py .. && ln -s ../adapter.py"), Some(0));
    for (output, args, code) in [("2", "", 42), ("9", "--shares", 43), ("3", "", 43), ("3", "--shares", 42)] {
        let files = "out/data/sample/1.in out/data/sample/1.ans feedback/";
        let command = format!("echo {output} | out/output_validator/run {files} {args}");
        assert_eq!(status(&desk, &command), Some(code), "{command}");
    }
    assert_eq!(desk.read("feedback/score_multiplier.txt").trim().parse(), Ok(0.5));
}

#[test]
fn a_polygon_package_gets_its_generated_tests_and_its_statements() {
    needs!("python3");
    let desk = Desk::new();
    desk.copy(testdata("packages/polygon-standard"), "p");
    desk.write("p/statement-sections/english/legend.tex", "Double it. \\includegraphics{a.png}\r\n");
    desk.write("p/statement-sections/english/input.tex", "One $n$.")
        .write("p/statement-sections/english/a.png", "a");
    desk.write("p/statements/russian/problem-properties.json", r#"{"name": "Два", "legend": "Удвойте."}"#);
    for (version, folder) in VERSIONS.into_iter().zip(["statement", "problem_statement"]) {
        desk.judge(&format!("export p --to {version} -o {version}/p")).exits(0);
        let scores = scores(&desk.json(&format!("verify {version}/p")).exits(0));
        assert!(scores.iter().any(|it| it.ends_with("/small.py 65.0")), "{scores:?}");
        assert!(scores.iter().any(|it| it.ends_with("/odd.py 0.0")), "{scores:?}");
        let read = |name: &str| desk.read(&format!("{version}/p/{folder}/{name}"));
        let english =
            "\\problemname{Double}\n\nDouble it. \\includegraphics{a.png}\n\n\\section*{Input}\n\nOne $n$.\n";
        assert_eq!([read("problem.en.tex"), read("a.png")], [english, "a"]);
        assert_eq!(read("problem.ru.tex"), "\\problemname{Два}\n\nУдвойте.\n");
    }
    desk.write("kattis/p/data/secret/1-small/02.in", "10\n")
        .judge("verify kattis/p")
        .exits(2)
        .says("is invalid");
}

#[test]
fn an_interactor_and_its_checker_become_one_validator_in_a_zip() {
    needs!("python3");
    let desk = Desk::new();
    desk.copy(testdata("packages/polygon-interactive"), "p");
    for (version, run) in
        VERSIONS.into_iter().zip(["a/output_validator/run", "output_validators/validator/run"])
    {
        desk.judge(&format!("export p --to {version} -o {version}/a.zip")).exits(0).says("has no statement");
        let judged = desk.json(&format!("verify {version}/a.zip")).exits(0);
        assert_eq!(
            [judged.verdicts("accepted/double.py"), judged.verdicts("wrong_answer/small.py")],
            ["AC", "WA"]
        );
        let mut zip =
            zip::ZipArchive::new(File::open(desk.path(&format!("{version}/a.zip"))).unwrap()).unwrap();
        assert_eq!(zip.by_name(run).unwrap().unix_mode().unwrap() & 0o777, 0o755);
    }
}

#[test]
fn a_shipped_problem_has_its_interactor_and_its_validator_compiled() {
    needs!("python3");
    let (desk, problem) = (Desk::new(), repository().join("problems/last-token-duel"));
    desk.copy(problem, "p").copy(repository().join("solutions/last-token-duel"), "p/solutions");
    std::fs::remove_dir_all(desk.path("p/submissions/time_limit_exceeded")).unwrap();
    desk.judge("export p --to kattis-legacy -o duel").exits(0).says("needs `rustc` for p/interactor.rs");
    assert!(desk.read("duel/problem.yaml").contains("validation: custom interactive\n"));
    assert_eq!(desk.json("verify duel").exits(0).solution("wrong_answer/greedy.rs")["verdict"], "WA");
}

#[test]
fn a_grader_is_included_but_files_for_input_are_refused() {
    needs!("python3");
    let desk = Desk::new();
    desk.copy(testdata("packages/polygon-full"), "p");
    refuses(&desk, "", "use the file in.txt, but a Kattis package has only stdin and stdout");
    desk.write("p/problem.xml", desk.read("p/problem.xml").replace("in.txt", "").replace("out.txt", ""));
    desk.write("p/files/grader.py", "NUMBER, answer = int(input()), print\n");
    desk.judge("export p -o q").exits(0);
    assert_eq!(desk.read("q/include/python3/grader.py"), desk.read("p/files/grader.py"));
    assert_eq!(desk.read("q/submissions/accepted/double.py"), desk.read("p/solutions/double.py"));
}

#[test]
fn a_library_goes_into_the_programs_that_use_it() {
    needs!("python3", "gcc");
    let desk = Desk::new();
    doubling(&desk).write("judge.json", r#"{"include": ["lib"]}"#).write("lib/two.h", "#define TWO 2\n");
    let program =
        |body: &str| format!("#include <stdio.h>\n#include <two.h>\nint main() {{ int n; {body} }}\n");
    desk.write("p/submissions/accepted/a.c", program(r#"scanf("%d", &n); printf("%d\n", TWO * n);"#));
    desk.write("p/validator.c", program(r#"return scanf("%d", &n) != 1 || n > TWO;"#));
    desk.judge("export p -o q").exits(0);
    std::fs::remove_dir_all(desk.path("lib")).unwrap();
    desk.write("judge.json", "{}").judge("verify q").exits(0).says("2 inputs valid");
}

#[test]
fn each_way_to_compare_gives_the_verdicts_that_it_gave() {
    needs!("python3");
    let outputs = ["Yé 10 0.5\n", "yé 10 0.5\n", "YÉ 10 0.5\n", "Yé 11 0.5\n", "Yé 10 0.6\n", "Yé 10 0.7\n"];
    let outputs = outputs.into_iter().chain([
        "Yé  10 0.5\n",
        "Yé 10 0.5 \n\n",
        "Yé 10 0.5",
        "Yé 10 0.5\r\n",
        "Yé\n10 0.5\n",
        "",
    ]);
    let desk = Desk::new();
    for (number, output) in outputs.enumerate() {
        // A solution gets clean inputs, so the line ends are spelt out.
        desk.case(&format!("p/cases/{number}"), format!("{output:?}\n"), "Yé 10 0.5\r\n");
    }
    desk.write("show.py", "import sys\nsys.stdout.buffer.write(eval(sys.stdin.buffer.read()).encode())\n");
    let ways = [
        r#""mode": "tokens""#,
        r#""mode": "words""#,
        r#""mode": "lines""#,
        r#""mode": "exact""#,
        r#""ignore_case": true"#,
    ];
    let mut seen = std::collections::BTreeSet::new();
    for (number, way) in ways.into_iter().chain([r#""rel_tolerance": 0.2"#]).enumerate() {
        desk.write("p/problem.json", format!(r#"{{"compare": {{{way}}}}}"#));
        desk.judge(&format!("export p -o q{number}")).exits(0);
        let before = desk.json("p -s show.py").verdicts("show.py");
        assert_eq!(desk.json(&format!("q{number} -s show.py")).verdicts("show.py"), before, "{way}");
        assert!(seen.insert(before), "{way} is like another way");
    }
    assert!(!desk.path("q0/output_validator").exists());
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new();
    desk.case("p/cases/1", "1\n", "1\n")
        .write("p/echo.rs", ECHO)
        .write("q/mine", "mine")
        .write("q.zip", "mine");
    desk.judge("export p -o q").exits(2).says("q exists already");
    desk.judge("export p -o q.zip").exits(2).says("q.zip exists already");
    desk.judge("export p -o p/q").exits(2).says("is inside the problem");
    assert_eq!([desk.read("q/mine"), desk.read("q.zip")], ["mine"; 2]);
}

#[test]
fn what_cannot_be_carried_over_is_an_error() {
    needs!("python3");
    let group = |name: &str, points: f64| {
        format!(r#"{{"groups": [{{"name": "{name}", "cases": "secret", "points": {points}}}]}}"#)
    };
    for (file, content, flags, why) in [
        ("problem.json", &*group("a", 2.5), "", "worth 2.5 points"),
        ("problem.json", &*group("a b", 1.0), "--to kattis-legacy", "cannot tell a validator of `a b`"),
        ("README.md", "# A\n\n<kbd>\n", "--to kattis-legacy", "p/README.md:3: a legacy statement is LaTeX"),
        ("README.md", "![](../a.png)\n", "", "p/README.md:1: the image ../a.png"),
        ("README.md", "![](input.spec)\n", "", "cannot show the image input.spec"),
        ("statement.tex", "\\documentclass{article}\n", "", "p/statement.tex needs its own LaTeX class"),
        ("cases/secret/2.in", "3\n", "", "the case secret/2 of p lacks a file"),
        ("cases/secret/1.in", "x\n", "", "secret/1.in) is invalid"),
        ("spj.cpp", "int main() {}\n", "", "the package would lack a part of p"),
        ("submissions/wrong_answer/right.py", DOUBLE, "", "right.py gets AC, and does not do as expected"),
    ] {
        let desk = Desk::new();
        doubling(&desk).write("p/input.spec", "N\n").write(&format!("p/{file}"), content);
        refuses(&desk, flags, why);
    }
}

#[test]
fn cases_that_are_compared_in_two_ways_are_refused_until_one_is_named() {
    needs!("python3");
    let desk = Desk::new();
    let saved = r#"{"name": "a", "srcPath": "a.py", "tests": [{"input": "1\n", "output": "2\n"}]}"#;
    desk.write("p/a.py", DOUBLE).write("p/.cph/.a.py_0f.prob", saved).case("p/a_1", "2\n", "4\n");
    refuses(&desk, "", "compares cph/1 and a_1 by different rules");
    desk.write("p/problem.json", r#"{"compare": {"mode": "tokens"}}"#).judge("export p -o out/p").exits(0);
}

#[test]
fn a_java_checker_is_started_by_the_class_that_it_has() {
    needs!("python3", "javac");
    let desk = Desk::new();
    doubling(&desk).write("p/checker.java", "class Check { public static void main(String[] a) {} }\n");
    desk.judge("export p -o out").exits(0);
}

#[test]
fn a_package_that_judges_otherwise_is_not_written() {
    needs!("python3", "gcc");
    let desk = Desk::new();
    doubling(&desk).write("judge.json", r#"{"languages": {"c": {"flags": ["-DMINE"]}}}"#);
    let source =
        "#include <stdio.h>\nint main() {\nint n; scanf(\"%d\", &n);\n#ifdef MINE\nn *= 2;\n#endif\n";
    desk.write("p/submissions/accepted/a.c", format!("{source}printf(\"%d\\n\", n);\n}}\n"));
    refuses(&desk, "", "a.c gets AC on sample/1, but WA in the package");
}
