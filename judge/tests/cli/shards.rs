//! `--shard` and `judge merge`.

use serde_json::Value;
use snapbox::IntoData;

use crate::finding::CAT;
use crate::support::{Desk, Run};

/// A plain problem and a scored one, each with a solution that fails part of it.
fn contest() -> Desk {
    let desk = Desk::new();
    for number in 1..=5 {
        let text = format!("{number}\n");
        desk.case(&format!("problems/plain/{number}"), &text, &text);
        desk.case(
            &format!("problems/scored/{}/{number}", if number < 3 { "small" } else { "large" }),
            &text,
            &text,
        );
    }
    let groups = r#"{"groups": [{"name": "small", "cases": "small/*", "points": 40},
        {"name": "large", "cases": "large/*", "points": 60, "scoring": "sum", "requires": ["small"]}]}"#;
    desk.write("problems/scored/problem.json", groups);
    for problem in ["plain", "scored"] {
        desk.executable(&format!("solutions/{problem}/right"), CAT);
        desk.executable(&format!("solutions/{problem}/early"), "#!/bin/sh\ntr 2 0\n");
    }
    desk.executable("solutions/scored/late", "#!/bin/sh\ntr 4 0\n");
    desk
}

/// The report less what was measured.
fn outcome(run: &Run) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(fields) => {
                fields.retain(|key, _| {
                    !["cpu_ms", "wall_ms", "memory_kib", "ms", "cached", "notes"].contains(&&**key)
                });
                fields.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let mut report = run.report();
    strip(&mut report);
    report
}

/// Writes `1.json` and so on, and gives their names, last first.
fn run_shards(desk: &Desk, args: &str, count: usize) -> String {
    let names = (1..=count).rev().map(|index| {
        desk.judge(&format!("{args} --shard {index}/{count} --json {index}.json"));
        format!("{index}.json")
    });
    names.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_merges_to_single_run(desk: &Desk, args: &str, count: usize, status: i32) {
    let single = outcome(&desk.json(args).exits(status));
    let merged = outcome(&desk.json(&format!("merge {}", run_shards(desk, args, count))).exits(status));
    snapbox::assert_data_eq!(format!("{merged:#}"), format!("{single:#}").raw());
}

#[test]
fn merged_shards_equal_the_single_run() {
    let desk = contest();
    assert_eq!(desk.json("problems/scored").solution("late")["score"], 80.0);
    for count in [1, 2, 3, 7] {
        assert_merges_to_single_run(&desk, "problems", count, 1);
    }
    assert_merges_to_single_run(&desk, "problems -s solutions/plain/right", 3, 0);
    assert_merges_to_single_run(&desk, "problems/scored -c large/*", 2, 1);
    assert_merges_to_single_run(&desk, "verify --fresh problems -s solutions/plain/early", 2, 1);
}

#[test]
fn faults_survive_the_merge() {
    let desk = contest();
    desk.write("solutions/plain/broken.rs", "fn main() {").write("problems/scored/large/6.in", "6\n");
    desk.write("problems/bad/problem.json", "{").case("problems/unsolved/1", "1", "1");
    assert_merges_to_single_run(&desk, "problems", 3, 2);
}

#[test]
fn the_work_is_split_evenly_with_nothing_twice() {
    let desk = contest();
    let mut all = Vec::new();
    for index in 1..=4 {
        let (report, before) = (desk.json(&format!("problems --shard {index}/4")).report(), all.len());
        for problem in report["problems"].as_array().unwrap() {
            for solution in problem["solutions"].as_array().unwrap() {
                let cases = solution["cases"].as_array().unwrap().iter();
                all.extend(cases.map(|case| format!("{} {}", solution["path"], case["name"])));
            }
        }
        assert!((6..=7).contains(&(all.len() - before)), "{all:?}");
    }
    all.sort();
    all.dedup();
    assert_eq!(all.len(), 25);
}

#[test]
fn a_shard_with_nothing_to_do_says_so_and_still_merges() {
    let desk = contest();
    desk.judge("problems/plain -s right -c 1 --shard 2/2").exits(0).says("nothing to judge");
    assert_merges_to_single_run(&desk, "problems/plain -s right -c 1", 2, 0);
}

#[test]
fn a_missing_repeated_or_mismatched_shard_is_refused() {
    let desk = contest();
    let args = "problems/plain -s right";
    run_shards(&desk, args, 3);
    desk.judge("merge 1.json 3.json").exits(2).says("shard 2/3 is missing");
    desk.judge("merge 1.json 2.json 3.json 1.json").exits(2).says("are both shard 1/3");
    let other = |args: &str| {
        desk.judge(&format!("{args} --json other.json"));
        let run = desk.json("merge 1.json other.json 3.json").exits(2);
        assert_eq!(run.report()["ok"], false);
        run
    };
    other(args).says("other.json is not the report of a shard");
    other(&format!("{args} --shard 2/4")).says("was split into");
    other(&format!("{args} --shard 2/3 -t 1s")).says("judged different");
    desk.write("problems/plain/5.out", "6\n");
    other(&format!("{args} --shard 2/3")).says("judged different");
    desk.write("problems/plain/5.out", "5\n").executable("solutions/plain/right", format!("{CAT}\n"));
    other(&format!("{args} --shard 2/3")).says("judged different");
    desk.write("2.json", &desk.read("2.json")[..100])
        .judge("merge 1.json 2.json 3.json")
        .exits(2)
        .says("2.json");
}

#[test]
fn a_shard_that_lost_a_result_is_never_a_pass() {
    let desk = contest();
    run_shards(&desk, "problems/plain -s right", 2);
    let mut report: Value = serde_json::from_str(&desk.read("2.json")).unwrap();
    report["problems"][0]["solutions"][0]["cases"].as_array_mut().unwrap().pop();
    desk.write("2.json", report.to_string())
        .judge("merge 1.json 2.json")
        .exits(2)
        .says("no shard has a result");
}

#[test]
fn a_senseless_shard_is_refused() {
    for shard in ["0/2", "3/2", "1/0", "1", "a/b"] {
        contest().judge(&format!("problems --shard {shard}")).exits(2).says("such as 1/4");
    }
}
