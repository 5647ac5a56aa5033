//! Kattis and Polygon packages, as folders and as zips.

use std::fs::{self, File};
use std::io::Write;

use serde_json::Value;
use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{Desk, Run, needs, symlink, testdata};

/// A desk with that package in `p`.
fn desk(package: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(testdata("packages").join(package), "p");
    desk
}

fn edit(desk: &Desk, file: &str, from: &str, to: &str) {
    let text = desk.read(file);
    assert!(text.contains(from), "no {from:?} in {file}");
    desk.write(file, text.replace(from, to));
}

/// Each solution as `name VERDICT score`.
pub fn summary(run: &Run) -> Vec<String> {
    let line = |solution: &Value| {
        let score = solution["score"].as_f64().map(|score| format!(" {score}")).unwrap_or_default();
        format!("{} {}{score}", solution["name"].as_str().unwrap(), solution["verdict"].as_str().unwrap())
    };
    run.report()["problems"][0]["solutions"].as_array().unwrap().iter().map(line).collect()
}

pub fn listing(desk: &Desk) -> Vec<std::path::PathBuf> {
    WalkDir::new(desk.path("p"))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .collect()
}

pub fn zip(desk: &Desk, name: &str, fill: impl FnOnce(&mut ZipWriter<File>)) {
    let mut zip = ZipWriter::new(File::create(desk.path(name)).unwrap());
    fill(&mut zip);
    zip.finish().unwrap();
}

pub fn add_folder(zip: &mut ZipWriter<File>, package: impl AsRef<std::path::Path>, prefix: &str) {
    // An absolute path stands for itself.
    let folder = testdata("packages").join(package);
    for entry in WalkDir::new(&folder).into_iter().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.path().strip_prefix(&folder).unwrap().display());
        if let Ok(target) = fs::read_link(entry.path()) {
            zip.add_symlink(name, target.display(), SimpleFileOptions::default()).unwrap();
        } else if entry.file_type().is_file() {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

#[test]
fn a_legacy_package_gets_its_flags_its_order_and_an_inferred_limit() {
    needs!("python3");
    let run = desk("kattis-legacy").json("verify p").exits(0).says("format.ctd does not check the inputs");
    let expected = [
        "accepted/halve.py AC",
        "accepted/split AC",
        "run_time_error/crash.py RE",
        "time_limit_exceeded/spin.py TLE",
        "wrong_answer/shout.py WA",
    ];
    assert_eq!(summary(&run), expected);
    assert_eq!(run.verdicts("wrong_answer/shout.py"), "AC AC AC WA");
    assert_eq!(run.solution("accepted/split")["cases"][1]["name"], "secret/10");
    let problem = &run.report()["problems"][0];
    assert_eq!((&problem["format"], &problem["memory_limit_mib"]), (&"kattis".into(), &512.into()));
    assert!([1000, 2000, 3000].contains(&problem["time_limit_ms"].as_u64().unwrap()));
}

#[test]
fn a_legacy_package_that_states_no_memory_limit_gets_that_of_problemtools() {
    needs!("python3");
    let desk = desk("kattis-legacy");
    edit(&desk, "p/problem.yaml", "memory: 512", "output: 8");
    assert_eq!(desk.json("p -t 5 --samples").exits(0).report()["problems"][0]["memory_limit_mib"], 1024);
    desk.write("p/.timelimit", "5\n");
    assert_eq!(desk.json("p --samples").exits(0).report()["problems"][0]["memory_limit_mib"], 2048);
}

#[test]
fn an_accepted_submission_raises_a_guessed_memory_limit_but_not_a_given_one() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: Big\n")
        .write("p/data/secret/1.in", "\n")
        .write("p/data/secret/1.ans", "1300\n")
        .write("p/submissions/accepted/big.py", "print((b'x' * (1300 << 20)).count(b'x') >> 20)\n");
    let run = desk.json("verify p").exits(0).says("accepted/big.py needs more than 1 GiB");
    assert_eq!(run.report()["problems"][0]["memory_limit_mib"], 2048);
    assert_eq!(desk.json("verify p -m 1G").exits(1).solution("accepted/big.py")["verdict"], "MLE");
    desk.write("p/problem.yaml", "limits:\n  memory: 1024\n");
    assert_eq!(desk.json("verify p").exits(1).solution("accepted/big.py")["verdict"], "MLE");
}

#[test]
fn a_wrong_submission_that_runs_into_an_inferred_limit_gets_the_safety_margin() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "limits:\n  time_multiplier: 1\n  time_safety_margin: 20\n")
        .write("p/data/secret/1.in", "\n")
        .write("p/data/secret/1.ans", "1\n")
        .write("p/submissions/accepted/one.py", "print(1)\n")
        .write(
            "p/submissions/wrong_answer/slow.py",
            "import time\nwhile time.process_time() < 1.5:\n    sum(range(9999))\n",
        );
    let run = desk.json("verify p").exits(0).says("only with extra time");
    assert_eq!(run.solution("wrong_answer/slow.py")["verdict"], "WA");
}

#[test]
fn a_rule_on_some_cases_bounds_the_inferred_limit_by_those_alone() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits:\n  time_resolution: 0.5\n")
        .write("p/data/secret/easy/1.in", "0.6\n")
        .write("p/data/secret/easy/1.ans", "1\n")
        .write("p/data/secret/hard/1.in", "60\n")
        .write("p/data/secret/hard/1.ans", "1\n")
        .write("p/submissions/accepted/one.py", "print(1)\n")
        .write(
            "p/submissions/time_limit_exceeded/slow.py",
            "import time\nend = float(input())\nwhile time.process_time() < end:\n    sum(range(9999))\nprint(1)\n",
        )
        .write("p/submissions/submissions.yaml", "'*/slow.py':\n  secret/easy:\n    permitted: [AC]\n");
    let run = desk.json("verify p").exits(0).says("(time_limit_exceeded/slow.py on secret/easy/1) × 2");
    assert_eq!(run.verdicts("time_limit_exceeded/slow.py"), "AC TLE");
}

#[test]
fn graders_score_linked_cases_and_groups() {
    needs!("python3");
    let run = desk("kattis-graders").json("verify p").exits(0);
    let expected =
        ["accepted/double.py AC 100", "partially_accepted/small.py WA 30", "wrong_answer/zero.py WA 0"];
    assert_eq!(summary(&run), expected);
    assert_eq!(run.verdicts("partially_accepted/small.py"), "AC AC WA SKIP SKIP");
}

#[test]
fn a_partial_score_is_no_pass() {
    needs!("python3");
    let run = desk("kattis-graders").json("p -s p/submissions/partially_accepted/small.py").exits(1);
    assert_eq!(summary(&run), ["small.py WA 30"]);
    desk("kattis-subtasks").judge("p -s p/submissions/partial/small.py").exits(1).says("it scored 70");
}

#[test]
fn a_broken_grader_is_the_problems_fault() {
    needs!("python3");
    let desk = desk("kattis-graders");
    desk.write("p/graders/all.py", "print('fine')\n").judge("p").exits(2).says("the grader printed `fine`");
    desk.write("p/graders/all.py", "print('AC 71')\n").judge("p").exits(2).says("outside its range");
}

#[test]
fn subtasks_take_multipliers_and_skip_what_is_locked() {
    needs!("python3");
    let run = desk("kattis-subtasks").json("verify p").exits(0);
    assert_eq!(
        summary(&run),
        ["accepted/double.py AC 100", "partial/small.py AC 70", "rejected/zero.py WA 0"]
    );
    assert_eq!(run.verdicts("rejected/zero.py"), "WA WA SKIP SKIP");
}

#[test]
fn every_demand_of_submissions_yaml_is_held_against_the_submission() {
    needs!("python3");
    for (from, to, complaint) in [
        ("score: 70", "score: 71", "it scored 70, but should score 71"),
        ("[45, 55]", "[0, 45]", "secret/b scored 50"),
        ("permitted: [AC]", "permitted: [WA]", "only WA is permitted"),
        ("permitted: [AC]", "required: [RTE]", "no case of secret/a got RE"),
        ("too small", "too big", "`too big` about no case"),
    ] {
        let desk = desk("kattis-subtasks");
        edit(&desk, "p/submissions/submissions.yaml", from, to);
        desk.judge("verify p").exits(1).says(complaint);
    }
}

#[test]
fn arguments_files_constants_and_included_files_reach_every_solution() {
    needs!("python3");
    let desk = desk("kattis-arguments");
    assert_eq!(summary(&desk.json("verify p").exits(0)), ["accepted/two AC"]);
    desk.write("mine.py", desk.read("p/submissions/accepted/two/start.py")).judge("p -s mine.py").exits(0);
}

#[test]
fn constants_are_replaced_in_the_jurys_sources_but_not_in_a_contestants() {
    needs!("python3");
    let desk = desk("kattis-arguments");
    let start = "p/submissions/accepted/two/start.py";
    let source = format!("{}\nassert '{{{{offset}}}}'.isdigit()\n", desk.read(start));
    desk.write(start, &source).write("mine.py", &source);
    desk.judge("p -s p/submissions/accepted/two").exits(0);
    desk.judge("p -s mine.py").exits(1).says("AssertionError");
}

#[test]
fn verify_holds_the_validators_to_the_packages_own_tests() {
    needs!("python3");
    for (file, content) in [
        ("invalid_input/big.in", "5\n"),
        ("invalid_output/off.out", "13\n"),
        ("valid_output/spaced.out", "12\n"),
    ] {
        desk("kattis-arguments")
            .write(&format!("p/data/{file}"), content)
            .judge("verify p")
            .exits(2)
            .says(file);
    }
}

#[test]
fn a_solution_over_the_code_limit_does_not_compile() {
    let desk = desk("kattis-draft");
    edit(&desk, "p/problem.yaml", "limits:", "limits:\n  code: 1");
    desk.write("long.py", "#".repeat(2000)).judge("p -s long.py").exits(1).says("the problem allows 1024");
}

#[test]
fn a_tag_that_is_no_verdict_leaves_out_only_its_submission() {
    needs!("python3");
    let desk = desk("domjudge");
    edit(&desk, "p/submissions/mixed/small.py", "TIMELIMIT", "CHECK-MANUALLY");
    let run = desk.json("verify p").exits(0).says("small.py, as `CHECK-MANUALLY` is no verdict");
    assert_eq!(summary(&run), ["accepted/double.py AC"]);
}

#[test]
fn a_glob_may_have_spaces_between_its_choices() {
    needs!("python3");
    let desk = desk("kattis-draft");
    desk.write("p/submissions/submissions.yaml", "accepted/{other, double}.py:\n  required: [WA]\n");
    desk.json("verify p").exits(1).says("no case got WA");
}

#[test]
fn a_package_whose_secret_cases_are_not_generated_says_so() {
    needs!("python3");
    let desk = desk("domjudge");
    fs::rename(desk.path("p/data/secret"), desk.path("p/data/sample")).unwrap();
    desk.json("p").exits(0).says("only the samples are judged");
    desk.write("p/generators/generators.yaml", "data: {secret: {data: {large: gen.py}}}");
    desk.json("p").exits(2).says("bt generate");
}

#[test]
fn drafts_dialogues_passes_and_domjudge_extras_are_honoured() {
    needs!("python3");
    for (package, expected) in [
        ("kattis-draft", ["accepted/double.py AC 100", "partially_accepted/small.py WA 40"]),
        ("kattis-interactive", ["accepted/double.py AC", "wrong_answer/small.py WA"]),
        ("kattis-multi-pass", ["accepted/double.py AC", "wrong_answer/small.py WA"]),
        ("domjudge", ["accepted/double.py AC", "mixed/small.py WA"]),
        ("polygon-full", ["double.py AC", "small.py WA"]),
        ("polygon-interactive", ["double.py AC", "small.py WA"]),
    ] {
        assert_eq!(summary(&desk(package).json("verify p").exits(0)), expected, "{package}");
    }
}

#[test]
fn a_standard_polygon_package_is_completed_outside_itself() {
    needs!("python3");
    let desk = desk("polygon-standard");
    desk.write("p/tests/01", "1\r\n");
    let before = listing(&desk);
    let run = desk.json("verify p").exits(0);
    assert_eq!(summary(&run), ["double.py AC 100", "small.py WA 65", "odd.py WA 0"]);
    assert_eq!(listing(&desk), before);

    edit(&desk, "p/problem.xml", "one 4", "one 10");
    desk.judge("verify p").exits(2).says("tests/02");
}

#[test]
fn a_package_that_cannot_be_completed_says_which_program_failed() {
    needs!("python3");
    for file in ["files/one.py", "solutions/double.py"] {
        let desk = desk("polygon-standard");
        desk.write(&format!("p/{file}"), "raise SystemExit(5)\n").judge("p").exits(2).says(file);
    }
}

#[test]
fn what_could_change_a_verdict_is_an_error_with_its_place() {
    let bomb: String =
        (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    let bomb = format!("a0: &a0 x\n{bomb}");
    for (package, file, content, complaint) in [
        ("kattis-legacy", "problem.yaml", "name: x\nlimits: [1\n", "p/problem.yaml:2: not valid YAML"),
        ("kattis-legacy", "problem.yaml", &bomb, "expands too far"),
        (
            "kattis-legacy",
            "problem.yaml",
            "\nlimits:\n  memory: lots\n",
            "problem.yaml:3: `memory` must be a number",
        ),
        ("kattis-legacy", "problem.yaml", "validator_flag: x\n", "Did you mean `validator_flags`?"),
        ("kattis-legacy", "problem.yaml", "validator_flags: float_tolerance\n", "needs a number"),
        ("kattis-legacy", "problem.yaml", "validation: custom\n", "calls for an output validator"),
        ("kattis-legacy", "problem.yaml", "problem_format_version: 2031-01\n", "cannot be `2031-01`"),
        ("kattis-subtasks", "data/secret/a/test_group.yaml", "", "secret/a has no maximum score"),
        (
            "kattis-subtasks",
            "data/secret/test_group.yaml",
            "static_validation_score: 5\n",
            "static validators",
        ),
        ("kattis-subtasks", "data/secret/a/9.in", "1\n", "9.in has no .ans file"),
        ("domjudge", ".timelimit", "3\n", "domjudge-problem.ini says 2.5"),
        ("polygon-full", "problem.xml", "<problem>\n<judging>\n</problem>", "p/problem.xml:3: not valid XML"),
        (
            "polygon-full",
            "problem.xml",
            "\n<!DOCTYPE a [<!ENTITY a '&a;'>]><a>&a;</a>",
            "xml:2: not valid XML",
        ),
        ("polygon-full", "problem.xml", &"<a>".repeat(200_000), "not valid XML"),
    ] {
        desk(package).write(&format!("p/{file}"), content).judge("p").exits(2).says(complaint);
    }
}

#[test]
fn a_polygon_problem_with_a_second_run_is_not_judged_on_the_first_alone() {
    for (new, complaint) in [
        ("<judging run-count=\"2\" ", "as `run-count` asks"),
        ("<tags><tag value=\"run-twice\"/></tags><judging ", "as the tag `run-twice` asks"),
    ] {
        let desk = desk("polygon-full");
        edit(&desk, "p/problem.xml", "<judging ", new);
        desk.judge("p").exits(2).says("p/problem.xml:4").says(complaint);
    }
}

#[test]
fn a_polygon_scorer_is_named_as_unused() {
    needs!("python3");
    let desk = desk("polygon-full");
    edit(&desk, "p/problem.xml", "<solutions>", "<scorer/><solutions>");
    desk.judge("verify p").exits(0).says("the scorer is not run");
}

#[test]
fn a_package_cannot_name_files_outside_itself() {
    let polygon = desk("polygon-full");
    edit(&polygon, "p/problem.xml", ">tests/%02d<", ">../%02d<");
    polygon.judge("p").exits(2).says("`../01` leaves the package");

    for (target, link, complaint) in [
        ("../../../mine", "3.in", "leaves the package"),
        ("gone", "3.in", "leads nowhere"),
        (".", "loop", "loop"),
    ] {
        let desk = desk("domjudge");
        symlink(target, desk.write("mine", "1\n").path("p/data/secret").join(link)).unwrap();
        desk.judge("p").exits(2).says(complaint);
    }
}

#[test]
fn zips_are_judged_under_their_own_paths() {
    needs!("python3");
    let desk = Desk::new();
    zip(&desk, "graded.kpp", |zip| add_folder(zip, "kattis-graders", "graded/"));
    zip(&desk, "double-3$linux.zip", |zip| add_folder(zip, "polygon-full", ""));
    let report = desk.json("verify .").exits(0).report();
    let names: Vec<_> = report["problems"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect();
    assert_eq!(names, ["double", "graded"]);

    zip(&desk, "contest.zip", |zip| {
        ["a/", "b/"].into_iter().for_each(|name| add_folder(zip, "domjudge", name))
    });
    assert_eq!(desk.json("contest.zip").exits(0).report()["problems"][1]["path"], "contest.zip/b");
    let run = desk.json("contest.zip/b -s contest.zip/b/submissions/mixed/small.py").exits(1);
    let again = run.solution("small.py")["rerun"].as_str().unwrap().replacen("judge ", "", 1);
    desk.judge(&again).exits(1).says("contest.zip/b/data/secret/2.in");
}

#[test]
fn a_zip_of_plain_cases_takes_a_solution() {
    needs!("python3");
    let desk = Desk::new();
    zip(&desk, "tests.zip", |zip| add_folder(zip, "domjudge/data/secret", ""));
    desk.write("mine.py", "print(2 * int(input()))\n");
    assert_eq!(desk.json("tests.zip -s mine.py").exits(0).verdicts("mine.py"), "AC AC");
}

#[test]
fn a_zip_that_is_unsafe_or_damaged_is_refused() {
    let desk = Desk::new();
    let options = SimpleFileOptions::default();
    zip(&desk, "path.zip", |zip| zip.start_file("../1.in", options).unwrap());
    desk.judge("path.zip").exits(2).says("the path `../1.in` leaves it");
    zip(&desk, "link.zip", |zip| zip.add_symlink("a/1.in", "../../mine", options).unwrap());
    desk.judge("link.zip").exits(2).says("the link `a/1.in` to `../../mine` leaves it");
    desk.write("text.zip", "no zip").judge("text.zip").exits(2).says("cannot unpack text.zip");

    // Three entries that each claim nearly 4 GiB in the table of contents.
    zip(&desk, "big.zip", |zip| {
        ["a", "b", "c"].into_iter().for_each(|name| zip.start_file(name, options).unwrap())
    });
    let mut bytes = fs::read(desk.path("big.zip")).unwrap();
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(b"PK\x01\x02") {
            bytes[start + 27] = 0xf0;
        }
    }
    desk.write("big.zip", bytes).judge("big.zip").exits(2).says("more than the limit of 8 GiB");
}

#[test]
#[cfg(target_os = "linux")]
fn a_solution_beside_a_zip_cannot_read_it() {
    let desk = Desk::new();
    zip(&desk, "p.zip", |zip| {
        for name in ["p/1.in", "p/1.out"] {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(b"1\n").unwrap();
        }
    });
    desk.write("peek.rs", r#"fn main() { println!("{}", include_bytes!("p.zip").len().min(1)); }"#);
    let run = desk.json("p.zip -s peek.rs");
    if run.report()["sandbox"] == "off" {
        return crate::support::skip("no isolation works here");
    }
    run.exits(1).says("withheld");
    desk.judge("p.zip -s peek.rs --sandbox off").exits(0);
}

/// A Kattis package with one case, which doubles 2.
fn doubling(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", settings).write("p/.timelimit", "5");
    desk.write("p/data/secret/1.in", "2\n").write("p/data/secret/1.ans", "4\n");
    desk
}

#[test]
fn programs_find_their_own_files_and_the_case_s_in_their_working_folder() {
    needs!("python3");
    let desk = doubling("problem_format_version: 2025-09\n");
    desk.write("p/include/default/factor.txt", "2").write("p/data/secret/1.files/most.txt", "9");
    desk.write("p/submissions/accepted/a.py", "print(int(input()) * int(open('factor.txt').read()))");
    desk.write("p/input_validators/range/least.txt", "1").write(
        "p/input_validators/range/main.py",
        "n, (a, b) = int(input()), (int(open(f).read()) for f in ['least.txt', 'most.txt'])\nexit(42 if a <= n <= b else 43)",
    );
    assert_eq!(desk.json("verify p").exits(0).verdicts("accepted/a.py"), "AC");
    desk.write("p/data/secret/1.files/most.txt", "1").judge("verify p").exits(2).says("is invalid");
}

#[test]
fn a_header_beside_a_validators_folder_leaves_it_among_its_own_files() {
    needs!("python3");
    let desk = doubling("problem_format_version: 2025-09\n");
    desk.write("p/output_validator/v/v.py", "exit(int(open('status.txt').read()))\n");
    desk.write("p/output_validator/v/status.txt", "42").write("p/output_validator/testlib.h", "");
    desk.write("p/submissions/accepted/a.py", "print(5)\n").judge("p").exits(0);
}

#[test]
fn a_case_is_shrunk_for_falling_short_of_its_own_points() {
    needs!("python3");
    let desk = Desk::new();
    let xml = r#"<problem short-name="p"><judging><testset name="tests">
          <time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
          <input-path-pattern>tests/%d</input-path-pattern>
          <answer-path-pattern>tests/%d.a</answer-path-pattern>
          <tests><test points="5"/><test points="10"/></tests></testset></judging>
          <assets><checker><source path="check.py" type="python.3"/></checker></assets></problem>"#;
    desk.write("p/problem.xml", xml).write("a.py", "print(1)\n").write("b.py", "print(2)\n");
    desk.write("p/check.py", "import sys\nprint('points 5', file=sys.stderr)\nsys.exit(7)\n");
    for file in ["1", "1.a", "2", "2.a"] {
        desk.write(&format!("p/tests/{file}"), "1\n");
    }
    assert_eq!(desk.json("p -s a.py").verdicts("a.py"), "AC WA");
    desk.judge("stress p -s a.py --reference b.py -c tests/1").exits(0).says("nothing fails");
    desk.judge("stress p -s a.py --reference b.py -c tests/2").exits(1);
}

#[test]
fn a_run_script_may_change_its_folder_and_bury_its_message() {
    needs!("python3");
    let desk = doubling("problem_format_version: 2025-09\n");
    let script = "#!/bin/sh\ncd /\ncmp -s - \"$2\" && exit 42\n\
                  { seq 900; echo too small; seq 900; } > \"$3judgemessage.txt\"\nexit 43\n";
    desk.executable("p/output_validator/run", script);
    desk.write("p/submissions/accepted/a.py", "print(4)")
        .write("p/submissions/wrong_answer/b.py", "print(3)");
    desk.write("p/submissions/submissions.yaml", "wrong_answer/b.py: {message: too small}");
    assert_eq!(summary(&desk.json("verify p").exits(0)), ["accepted/a.py AC", "wrong_answer/b.py WA"]);
}

#[test]
fn stderr_counts_as_output_only_since_the_legacy_format() {
    needs!("python3");
    for (version, verdict) in [("legacy", "AC"), ("2025-09", "OLE")] {
        let desk = doubling(&format!("problem_format_version: {version}\nlimits: {{output: 1}}"));
        desk.write("a.py", "import sys\nsys.stderr.write('x' * 2**21)\nprint(4)");
        assert_eq!(desk.json("p -s a.py").verdicts("a.py"), verdict);
    }
}

#[test]
fn a_package_s_c_plus_plus_may_be_of_the_newest_standard_and_use_both_includes() {
    needs!("g++");
    let desk = doubling("name: doubling\n");
    desk.write("p/include/default/two.h", "#define TWO 2uz\n")
        .write("p/include/cpp/four.h", "#define FOUR TWO * TWO\n");
    let source = "#include <cstdio>\n#include <bit>\n#include \"two.h\"\n#include \"four.h\"\n\
                  int main() { printf(\"%zu\", std::byteswap(std::byteswap(FOUR))); }";
    desk.write("p/submissions/accepted/a.cpp", source).judge("p").exits(0);
}
