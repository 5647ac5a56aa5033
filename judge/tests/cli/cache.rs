//! The cache never gives a stale or damaged program, and never outgrows its cap.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;

use walkdir::WalkDir;

use crate::machine::eventually;
use crate::support::{Desk, ECHO, Run, needs};

fn echo() -> Desk {
    let desk = Desk::with_own_cache();
    desk.case("p/1", "3\n", "3\n");
    desk
}

fn cached_files(desk: &Desk) -> Vec<PathBuf> {
    let all = WalkDir::new(desk.cache()).into_iter().flatten();
    all.filter(|found| found.file_type().is_file()).map(|found| found.into_path()).collect()
}

fn was_cached(run: Run, solution: &str) -> bool {
    run.exits(0).solution(solution)["build"]["cached"] == true
}

#[test]
fn a_build_is_reused_until_any_of_its_input_changes() {
    let desk = echo();
    let outside = desk.path("outside.txt");
    let program =
        format!("mod util;\nfn main() {{ println!(\"{{}}{{}}\", util::N, include_str!({outside:?})); }}");
    desk.write("p/a.rs", program).write("p/util.rs", "pub const N: u8 = 3;").write("outside.txt", " ");
    let judge = || desk.json("p --sandbox off");
    assert!(!was_cached(judge(), "a.rs"));
    assert!(was_cached(judge(), "a.rs"));
    for (name, changed) in [("p/util.rs", "pub const N: u8 = 4;"), ("outside.txt", "0")] {
        let (before, modified) = (desk.read(name), desk.path(name).metadata().unwrap().modified().unwrap());
        desk.write(name, changed);
        File::open(desk.path(name)).unwrap().set_modified(modified).unwrap();
        assert_eq!(judge().verdicts("a.rs"), "WA", "{name} changed, with the same size and time");
        desk.write(name, before);
    }
}

#[test]
fn a_new_header_that_hides_the_one_in_use_is_seen() {
    needs!("gcc");
    let desk = echo();
    let build = "gcc -I{config}/lib/first -I{config}/lib/second {sources} -o {exe}";
    desk.write("judge.json", format!(r#"{{"read": ["lib"], "languages": {{"c": {{"build": "{build}"}}}}}}"#));
    desk.write("p/a.c", "#include <stdio.h>\n#include <n.h>\nint main() { puts(N); }");
    desk.write("lib/second/n.h", "#define N \"3\"").judge("p").exits(0);
    assert!(was_cached(desk.json("p"), "a.c"));
    assert_eq!(desk.write("lib/first/n.h", "#define N \"4\"").json("p").verdicts("a.c"), "WA");
}

#[test]
fn damage_is_repaired() {
    let desk = echo();
    desk.write("p/a.rs", ECHO).judge("p").exits(0);
    for is_victim in [|file: &PathBuf| file.ends_with("program"), |_: &PathBuf| true] {
        for file in cached_files(&desk).into_iter().filter(is_victim) {
            fs::write(&file, vec![0; file.metadata().unwrap().len() as usize]).unwrap();
        }
        assert!(!was_cached(desk.json("p"), "a.rs"));
        assert!(was_cached(desk.json("p"), "a.rs"));
    }
}

#[test]
fn several_judges_share_a_cold_cache() {
    let desk = echo();
    desk.write("p/a.rs", ECHO);
    let start = |_| desk.command("p").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for judge in [1, 2, 3].map(start) {
        Run::from(judge.wait_with_output().unwrap()).exits(0);
    }
    assert!(was_cached(desk.json("p"), "a.rs"));
}

#[test]
fn one_source_is_built_once_for_two_problems() {
    let desk = echo();
    desk.write("p/a.rs", ECHO).case("q/1", "4\n", "4\n").write("q/a.rs", ECHO);
    let report = desk.json("p q -j 2").exits(0).report();
    let cached = |problem: usize| report["problems"][problem]["solutions"][0]["build"]["cached"] == true;
    assert_ne!(cached(0), cached(1));
}

#[test]
fn a_judge_killed_while_building_leaves_nothing_that_counts() {
    let desk = echo();
    let build = "sh -c 'echo exit > {exe}; touch {out}/started; sleep 2; cp {main} {exe}'";
    let language = format!(r#"{{"extensions": ["slow"], "build": "{build}", "run": "sh {{exe}}"}}"#);
    desk.write("judge.json", format!(r#"{{"languages": {{"slow": {language}}}}}"#)).write("p/a.slow", "cat");
    let mut judge = desk.command("p").stdout(Stdio::null()).spawn().unwrap();
    eventually("the build to begin", || cached_files(&desk).iter().any(|file| file.ends_with("started")));
    judge.kill().unwrap();
    judge.wait().unwrap();
    desk.judge("p").exits(0);
    assert!(!cached_files(&desk).iter().any(|file| file.starts_with(desk.cache().join("tmp"))));
}

#[test]
fn old_builds_make_room_for_new_ones() {
    let desk = echo();
    let judge = |version: u32| {
        desk.executable("ready", format!("#!/bin/sh\nexec cat\n# {version} {}\n", "x".repeat(600_000)));
        was_cached(Run::of(desk.command("p -s ready --json -").env("JUDGE_CACHE_LIMIT", "2M")), "ready")
    };
    assert_eq!([1, 2, 3, 4, 5, 4, 1].map(judge), [false, false, false, false, false, true, false]);
    let size: u64 = cached_files(&desk).iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(size <= 2 << 20, "{size}");
}

#[test]
fn an_unusable_cache_is_the_machines_fault() {
    let desk = echo();
    desk.write("p/a.rs", ECHO).write(".cache", "a file");
    desk.judge("p").exits(3).says("JUDGE_CACHE_DIR");
}
