//! What a build is given, and what it is not.

use std::os::unix::fs::symlink;

use crate::support::{Desk, ECHO, Run, needs};

fn sum() -> Desk {
    let desk = Desk::new();
    desk.case("problems/p/1", "1 2\n", "3\n");
    desk
}

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}); }}\n")
}

#[track_caller]
fn compile_log(run: Run, solution: &str) -> String {
    let solution = run.exits(1).solution(solution);
    assert_eq!(solution["verdict"], "CE");
    solution["build"]["log"].as_str().unwrap().to_owned()
}

#[test]
fn a_compile_error_points_at_the_users_file() {
    let desk = sum();
    desk.write("solutions/p/a.rs", "#[path = \"../../lib/util.rs\"]\nmod util;\nfn main() {}\n");
    desk.write("lib/util.rs", "\npub fn f() -> u8 { missing }\n");
    let log = compile_log(desk.json("problems/p"), "a.rs");
    assert!(log.contains("lib/util.rs:2:20") && !log.contains("p/../"), "{log}");
}

#[test]
fn a_module_beside_a_solution_is_built_with_it_and_not_judged() {
    needs!("gcc", "python3", "javac");
    let desk = sum();
    for (name, text) in [
        ("a.rs", "mod util;\nfn main() { println!(\"{}\", util::THREE); }"),
        ("util.rs", "pub const THREE: u8 = 3;"),
        ("a.c", "#include <stdio.h>\n#include \"util.h\"\nint main(void) { printf(\"%d\", three()); }"),
        ("util.h", "int three(void);"),
        ("util.c", "#include \"util.h\"\nint three(void) { return 3; }"),
        ("a.py", "from util import three\nprint(three())"),
        ("util.py", "def three():\n    return 3"),
        ("a.java", "class A { public static void main(String[] a) { System.out.println(Util.THREE); } }"),
        ("Util.java", "public class Util { static int THREE = 3; }"),
    ] {
        desk.write(&format!("solutions/p/{name}"), text);
    }
    let report = desk.json("problems/p -t 20s").exits(0).report();
    let names: Vec<_> =
        report["problems"][0]["solutions"].as_array().unwrap().iter().map(|one| &one["name"]).collect();
    assert_eq!(names, ["a.c", "a.java", "a.py", "a.rs"]);
}

#[test]
fn a_folder_and_a_ready_executable_are_solutions() {
    let desk = sum();
    desk.write("solutions/p/folder/solve.rs", format!("mod a;\n{}", printing("a::THREE")));
    desk.write("solutions/p/folder/a.rs", "pub const THREE: &str = include_str!(\"three.txt\");");
    desk.write("solutions/p/folder/three.txt", "3");
    desk.write("solutions/p/folder/__MACOSX/old.rs", "fn main() {}\n");
    desk.executable("solutions/p/ready", "#!/usr/bin/env sh\r\necho 3\n");
    let run = desk.json("problems/p").exits(0);
    assert_eq!([run.verdicts("folder"), run.verdicts("ready")], ["AC", "AC"]);
}

#[test]
fn a_compiler_cannot_read_what_isolation_withholds() {
    let desk = sum();
    desk.write("solutions/p/.secret", "3").write("notes/three.txt", "3");
    symlink("../../problems/p/1.out", desk.path("solutions/p/link.txt")).unwrap();
    let absolute = desk.path("problems/p/1.out").display().to_string();
    for (path, why) in [
        ("../../problems/p/1.out", "part of a problem's data"),
        ("link.txt", "part of a problem's data"),
        (".secret", "a hidden file"),
        ("../../notes/three.txt", "outside the program's own folder"),
        (&absolute, "The sandbox lets a compiler read only"),
    ] {
        desk.write("solutions/p/a.rs", printing(&format!("include_str!({path:?})")));
        desk.judge("problems/p --sandbox off").exits(0);
        let log = compile_log(desk.json("problems/p"), "a.rs");
        assert!(log.contains(why) && log.contains("--sandbox off"), "{log}");
    }
}

#[test]
fn a_script_that_misses_a_withheld_file_is_told_why() {
    needs!("python3");
    let desk = sum();
    desk.write("notes/three.txt", "3");
    desk.write(
        "solutions/p/a.py",
        "import sys\nprint(open(sys.path[0] + '/../../notes/three.txt').read())\n",
    );
    desk.judge("problems/p --sandbox off").exits(0);
    desk.judge("problems/p").exits(1).says("The sandbox withheld notes/three.txt");
}

#[test]
fn settings_can_grant_a_library_but_never_a_case() {
    let desk = sum();
    desk.write("notes/three.txt", "3").write("judge.json", r#"{"read": ["."]}"#);
    for (file, status) in [("notes/three.txt", 0), ("problems/p/1.out", 1)] {
        for path in [format!("../../{file}").into(), desk.path(file)] {
            desk.write("solutions/p/a.rs", printing(&format!("include_str!({path:?})")));
            desk.judge("problems/p").exits(status);
        }
    }
}

#[test]
fn an_assembler_cannot_embed_a_case_and_an_endless_header_is_a_compile_error() {
    needs!("gcc");
    let desk = sum();
    let program = r#"asm(".data\nanswer: .incbin \"../../problems/p/1.out\"\n.byte 0\n.text");
        extern char answer[]; int puts(const char *); int main(void) { puts(answer); }"#;
    desk.write("solutions/p/a.c", program).judge("problems/p --sandbox off").exits(0);
    assert!(compile_log(desk.json("problems/p"), "a.c").contains("part of a problem's data"));

    // The compiler's own address space is capped too, so this ends even if the judge's limit does not hold.
    let build = "sh -c 'ulimit -v 4000000; gcc {sources} -o {exe}'";
    desk.write("judge.json", format!(r#"{{"languages": {{"c": {{"build": "{build}"}}}}}}"#));
    desk.write("solutions/p/a.c", "#include \"/dev/zero\"\nint main(void) {}\n");
    assert!(compile_log(desk.json("problems/p"), "a.c").contains("memory"));
}

#[test]
fn strict_isolation_keeps_solutions_apart_and_in_their_tree() {
    let desk = sum();
    desk.write("solutions/p/honest.rs", printing("3")).write("elsewhere/a.rs", printing("3"));
    desk.write("solutions/p/copy.rs", "include!(\"honest.rs\"); // fn main\n");
    symlink("../../elsewhere/a.rs", desk.path("solutions/p/link.rs")).unwrap();
    desk.judge("problems/p").exits(0);
    let strict = || desk.json("problems/p --sandbox strict");
    assert_eq!(strict().verdicts("honest.rs"), "AC");
    assert!(compile_log(strict(), "copy.rs").contains("another solution"));
    assert!(compile_log(strict(), "link.rs").contains("symlink out of"));
}

#[test]
fn a_source_that_is_a_symlink_to_a_case_is_not_shown() {
    let desk = sum();
    desk.write("problems/p/1.out", "classified\n").write("solutions/p/.keep", "");
    symlink("../../problems/p/1.out", desk.path("solutions/p/a.rs")).unwrap();
    assert!(!compile_log(desk.json("problems/p"), "a.rs").contains("classified"));
}

#[test]
fn checked_builds_name_the_line_at_fault() {
    needs!("g++");
    let desk = sum();
    desk.write("a.cpp", "#include <vector>\nint main() {\n  std::vector<int> v(2);\n  return v[2] * 0;\n}\n");
    desk.write("a.rs", "fn main() {\n  let n = std::hint::black_box(255u8) + 4;\n  println!(\"{n}\");\n}\n");
    desk.judge("problems/p -s a.rs").exits(0);
    desk.judge("problems/p -s a.rs --debug").exits(1).says("a.rs:2");
    desk.json("problems/p -s a.cpp --debug").exits(1).says("a.cpp:4");
}

#[test]
fn gccs_header_of_everything_works_with_clang_and_its_own_library() {
    needs!("clang++");
    let desk = Desk::new();
    let build = "clang++ -stdlib=libc++ {sources} -o {exe}";
    let program = "#include <bits/stdc++.h>\n#include \"bits/stdc++.h\"\nusing namespace std;\nint main() {\n\
                   map<int, bitset<2>> m{{_LIBCPP_VERSION, 2}};\n\
                   cout << m.begin()->second << ' ' << __gcd(12, 18) << ' ' << std::__lg(1LL << 40) << ' '\n\
                   << (int)__lg((__int128)5 << 70) << ' ' << __lg(1u);\n}\n";
    desk.case("p/1", "", "10 6 40 72 0\n").write("p/a.cpp", program);
    for standard in ["-std=gnu++11", "-std=gnu++2b"] {
        let settings = serde_json::json!({"languages": {"cpp": {"build": format!("{build} {standard}")}}});
        desk.write("judge.json", settings.to_string()).judge("p").exits(0);
    }
    desk.write("p/a.cpp", "#include <ext/pb_ds/assoc_container.hpp>\nint main() {}\n");
    desk.judge("p").exits(1).says("brew install gcc");
}

fn workspace() -> Desk {
    let desk = sum();
    desk.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['solutions']\npackage.edition = '2021'\ndependencies.numbers.path = 'numbers'\n",
    );
    desk.write(
        "solutions/Cargo.toml",
        "[package]\nname = 's'\nedition.workspace = true\n[dependencies]\nnumbers.workspace = true\n",
    );
    desk.write("numbers/Cargo.toml", "[package]\nname = 'numbers'\n");
    desk.write("numbers/src/lib.rs", "pub const N: u8 = 3;");
    desk.write("solutions/src/bin/p.rs", printing("numbers::N"));
    desk
}

#[test]
fn a_bin_target_gets_its_packages_dependencies_and_follows_their_changes() {
    let desk = workspace();
    desk.judge("problems/p").exits(0);
    desk.write("numbers/src/lib.rs", "pub const N: u8 = 4;");
    assert_eq!(desk.json("problems/p").verdicts("p.rs"), "WA");
    assert!(!desk.path("target").exists() && !desk.path("Cargo.lock").exists());
}

#[test]
fn a_packages_library_is_no_stray_solution_from_inside_its_folder() {
    let desk = Desk::new();
    desk.case("cases/1", "", "").write("Cargo.toml", "[package]\nname = 'p'\n").write("src/main.rs", ECHO);
    let run =
        desk.write("src/lib.rs", "pub fn f() {}\n").write("build.rs", "fn main() {}\n").json("list").exits(0);
    assert!(!run.stdout.contains("not judged"), "{}", run.stdout);
}

#[test]
fn gdb_stops_at_a_panic_in_a_bin_target() {
    needs!("gdb");
    let desk = workspace();
    desk.write("solutions/src/bin/p.rs", "fn main() {\n    assert!(numbers::N == 4);\n}\n");
    desk.judge("exec solutions/src/bin/p.rs --gdb").says("SIGABRT");
}

#[test]
fn cargo_settings_above_the_cache_do_not_reach_a_build() {
    let desk = workspace();
    desk.write(".cargo/config.toml", "[build]\nrustc = 'missing'\n");
    for backend in ["landlock", "off"] {
        let mut judge = desk.command("problems/p");
        Run::of(judge.env("JUDGE_CACHE_DIR", desk.path(".cache")).env("JUDGE_SANDBOX_BACKEND", backend))
            .exits(0);
    }
}

#[test]
fn a_bin_target_gets_crates_from_the_registry() {
    let desk = workspace();
    // The judge's own dependency and lock file, so that nothing needs to be downloaded.
    desk.copy(crate::support::repository().join("Cargo.lock"), "Cargo.lock");
    desk.write(
        "solutions/Cargo.toml",
        "[package]\nname = 's'\nedition = '2021'\n[dependencies]\nstrsim = '0.11'\n",
    );
    for (word, status) in [("abc", 0), ("abcd", 1)] {
        desk.write("solutions/src/bin/p.rs", printing(&format!("strsim::levenshtein({word:?}, \"\")")));
        assert_ne!(desk.json("problems/p").exits(status).solution("p.rs")["verdict"], "CE");
    }
}

#[test]
fn a_build_script_runs_but_cannot_read_a_case() {
    let desk = workspace();
    let answer = desk.path("problems/p/1.out");
    let read = format!("std::fs::read_to_string({answer:?}).unwrap_or(\"0\".into())");
    desk.write(
        "solutions/build.rs",
        format!("fn main() {{ println!(\"cargo:rustc-env=N={{}}\", {read}); }}"),
    );
    desk.write("solutions/src/bin/p.rs", printing("env!(\"N\")"));
    desk.judge("problems/p --sandbox off").exits(0);
    assert_eq!(desk.json("problems/p").verdicts("p.rs"), "WA");
}

#[test]
fn strict_isolation_fetches_only_from_crates_io() {
    let desk = workspace();
    let repository = desk.path("repository").display().to_string();
    desk.write(
        "solutions/Cargo.toml",
        format!("[package]\nname = 's'\n[dependencies]\nn.git = 'file://{repository}'\n"),
    );
    assert!(compile_log(desk.json("problems/p --sandbox strict"), "p.rs").contains("not from crates.io"));
}
