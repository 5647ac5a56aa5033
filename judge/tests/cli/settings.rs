//! `problem.json`: what its keys do, and what a mistake in it looks like.

use crate::finding::CAT;
use crate::support::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.case("p/cases/small/1", "yes\n", "yes\n").case("p/cases/large/deep/1", "1.5\n", "1.5001\n");
    desk.executable("p/solutions/cat", CAT);
    desk
}

#[test]
fn limits_comparison_and_groups_apply() {
    let desk = desk();
    let groups = r#""groups": [{"name": "s", "cases": "small", "points": 30},
        {"name": "l", "cases": ["large/*"], "points": 70, "scoring": "sum", "requires": ["s"]}]"#;
    desk.write("p/problem.json", format!("{{{groups}}}"));
    assert_eq!(desk.json("p").exits(1).solution("cat")["score"], 30.0);

    let rest = r#""$schema": "x.json", "title": "T", "source": "S", "time_limit_ms": 1500, "reference": "cat",
        "memory_limit_mib": 64, "output_limit_mib": 1, "compare": {"abs_tolerance": 1e-3}"#;
    let run = desk.write("p/problem.json", format!("\u{feff}{{{groups},\r\n{rest}}}")).json("p").exits(0);
    assert_eq!(run.solution("cat")["score"], 100.0);
    let problem = &run.report()["problems"][0];
    assert_eq!((&problem["time_limit_ms"], &problem["memory_limit_mib"]), (&1500.into(), &64.into()));
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let desk = desk();
    desk.write("p/gen.rs", "");
    let mistakes = [
        r#""time_limit": 1"#,
        r#""time_limit_ms": 0"#,
        r#""time_limit_ms": "1s""#,
        r#""memory_limit_mib": 268435456"#,
        r#""compare": "lines""#,
        r#""compare": {"mode": "token"}"#,
        r#""compare": {"abs_tolerance": 1e6}"#,
        r#""checker": {"source": "gem.rs"}"#,
        r#""checker": {"protocol": "kattis"}"#,
        r#""validator": {"source": "gen.rs", "protocol": "katis"}"#,
        r#""io": {"input": "../cow.in"}"#,
        r#""io": {"input": "cow", "output": "cow"}"#,
        r#""reference": "cta""#,
        r#""groups": [{"name": "a", "cases": "medium/*"}]"#,
        r#""groups": [{"name": "a", "cases": "[x"}]"#,
        r#""groups": [{"name": "a", "cases": "*", "points": -1}]"#,
        r#""groups": [{"name": "a", "cases": "*"}, {"name": "a", "cases": "*"}]"#,
        r#""groups": [{"name": "easy", "cases": "*", "requires": ["esay"]}]"#,
        r#""groups": [{"name": "a", "cases": "*", "requires": ["b"]}, {"name": "b", "cases": "*", "requires": ["a"]}]"#,
        r#""groups": [{"name": "a", "cases": "r/*"}], "generate": [{"name": "r", "run": "gen.rs", "count": 1}]"#,
        r#""generate": [{"name": "../r", "run": "gen.rs"}]"#,
        r#""generate": [{"name": "r", "run": "gen.rs {sed}"}]"#,
        r#""generate": [{"name": "r", "run": "gen.py"}]"#,
        r#""generate": [{"name": "r", "run": "gen.rs", "count": 0}]"#,
        r#""generate": [{"name": "r", "run": "gen.rs", "count": 1}, {"name": "r/1", "run": "gen.rs"}]"#,
    ];
    let errors = mistakes.map(|mistake| {
        let report = desk.write("p/problem.json", format!("{{\n{mistake}\n}}")).json("p").exits(2).report();
        let error = report["problems"][0]["errors"][0].as_str().unwrap();
        error.strip_prefix("p/problem.json, line 2: ").unwrap_or_else(|| panic!("{error}")).to_owned()
    });
    snapbox::assert_data_eq!(errors.join("\n"), snapbox::str![]);
}

#[test]
fn a_checker_is_never_passed_over() {
    let desk = desk();
    desk.write("p/checker.zig", "")
        .judge("p")
        .exits(2)
        .says("p/checker.zig is in no language that judge knows");
    desk.write("p/checker.rs", "").write("p/checker.py", "").judge("p").exits(2).says("could be the checker");
}

#[test]
fn what_is_missing_or_ignored_is_warned_of() {
    let desk = desk();
    desk.write("p/problems.json", "{}").judge("p -c small/1").exits(0).says("problems.json is not read");
    let settings =
        r#"{"groups": [{"name": "s", "cases": "small/*"}], "generate": [{"name": "r", "run": "gen.rs"}]}"#;
    desk.write("p/gen.rs", "").write("p/problem.json", settings);
    let run = desk.judge("p -c small/1").exits(0);
    run.says("generated cases are missing: r.").says("in no group, and so worth no points: large/deep/1");
}
