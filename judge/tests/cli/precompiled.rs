//! What is precompiled for later builds changes no program, and nobody waits for it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use walkdir::WalkDir;

use crate::support::{Desk, Run, needs, skip, testdata};

const INCLUDE: &str = "#include <bits/stdc++.h>";

fn desk() -> Desk {
    let desk = Desk::with_own_cache();
    desk.case("p/1", "3\n", "3\n");
    desk
}

fn cached(desk: &Desk, name: &str) -> Vec<PathBuf> {
    let all = WalkDir::new(desk.cache().join("folders")).into_iter().flatten();
    all.map(|found| found.into_path()).filter(|file| file.ends_with(name)).collect()
}

/// Judges `source` twice with a change in between, and checks that the second build earns `product`.
fn earn(desk: &Desk, args: &str, file: &str, source: &str, product: &str) {
    for (edit, made) in [(1, 0), (2, 1)] {
        desk.write(file, format!("{source}// {edit}\n")).judge(args).exits(0);
        assert_eq!(cached(desk.settle(), product).len(), made);
    }
}

/// Whether the one build whose source holds `mark` was kept from reading the library's own headers.
fn skipped_headers(desk: &Desk, mark: &str) -> bool {
    let source = cached(desk, "a.cpp").into_iter().find(|it| fs::read_to_string(it).unwrap().contains(mark));
    let lists = fs::read_dir(source.unwrap().parent().unwrap().with_file_name("out")).unwrap();
    let list = lists.flatten().find(|file| file.path().extension().is_some_and(|it| it == "d"));
    !fs::read_to_string(list.unwrap().path()).unwrap().contains("stl_vector.h")
}

#[test]
fn a_header_is_used_only_where_it_changes_nothing() {
    needs!("g++");
    let desk = desk();
    let source = |first_line: &str, value: &str| {
        let body = format!("int main() {{ assert({value}); std::cout << 3; }}");
        format!("{first_line}\n{INCLUDE}\n{INCLUDE}\n#include <cassert>\n{body}\n")
    };
    earn(&desk, "p", "p/a.cpp", &source("", "1"), "stdc++.h.gch");
    desk.write("p/a.cpp", source("", "'w'")).judge("p").exits(0);
    assert!(skipped_headers(&desk, "'w'") && !skipped_headers(&desk, "// 1"));

    desk.write("p/a.cpp", source("#define _GLIBCXX_ASSERTIONS", "&std::string(\"\")[5]"));
    assert_eq!(desk.json("p").verdicts("a.cpp"), "RE");
}

#[test]
fn a_header_after_pragmas_gives_the_same_program() {
    needs!("g++");
    let (desk, source) = (desk(), fs::read_to_string(testdata("pragmas.cpp")).unwrap());
    earn(&desk, "p", "p/a.cpp", &source, "all.h.gch");
    desk.write("p/a.cpp", format!("{source}// 3\n")).judge("p").exits(0);
    assert!(skipped_headers(&desk, "// 3"));
    let programs: Vec<_> = cached(&desk, "program").iter().map(|file| fs::read(file).unwrap()).collect();
    assert!(programs.len() == 3 && programs.iter().all(|program| *program == programs[0]));

    // With fast mathematics and a target, the header could change the code.
    desk.write(
        "p/a.cpp",
        source.replace("int main", "[[gnu::target(\"arch=x86-64\")]] void aimed() {}\nint main"),
    );
    if cfg!(target_arch = "x86_64") {
        desk.judge("p").exits(0);
        assert!(!skipped_headers(&desk, "aimed"));
    }

    // The log of an error is that of a build without it.
    let run = desk.write("p/a.cpp", format!("{source}std::vector<void> v;\n")).judge("p").exits(1);
    assert!(!run.says("a.cpp:").stdout.contains("all.h"));
}

#[test]
fn a_checked_build_has_its_own_header_and_still_finds_the_line() {
    needs!("g++");
    let desk = desk();
    let source =
        |index| format!("{INCLUDE}\nint main() {{\n    std::cout << std::vector{{3}}[{index}];\n}}\n");
    earn(&desk, "p --debug", "p/a.cpp", &source(0), "stdc++.h.gch");
    desk.write("p/a.cpp", source(99)).judge("p --debug").exits(1).says("p/a.cpp:3");
    assert!(skipped_headers(&desk, "[99]"));
}

#[test]
fn javac_writes_the_same_classes_with_its_archive() {
    needs!("javac");
    let flags = Run::of(Command::new("java").arg("-XX:+PrintFlagsInitial")).stdout;
    if !flags.contains("ArchiveClassesAtExit") {
        return skip("Java is older than 13");
    }
    let desk = desk();
    let source =
        "class A { public static void main(String[] a) { System.out.println(\"\" + (a.length + 3)); } }\n";
    earn(&desk, "p", "p/A.java", source, "javac.jsa");
    let run = desk.write("p/A.java", source).json("p").exits(0);
    assert_eq!(run.solution("A.java")["build"]["log"].as_str().unwrap_or(""), "");
    let classes: Vec<_> = cached(&desk, "A.class").iter().map(|file| fs::read(file).unwrap()).collect();
    assert!(classes.len() == 3 && classes.iter().all(|class| *class == classes[0]));
}

#[test]
fn a_header_that_cannot_be_made_is_tried_once() {
    needs!("g++");
    let (desk, job) =
        (desk(), |desk: &Desk| fs::read(desk.settle().cache().join("leases/background")).unwrap());
    for edit in 1..=4 {
        desk.write("p/a.cpp", format!("#pragma GCC target(\"nonsense\")\n{INCLUDE}\n// {edit}\n"));
        desk.judge("p -s p/a.cpp").exits(1);
        assert_eq!(job(&desk).is_empty(), edit != 2);
        fs::write(desk.cache().join("leases/background"), "").unwrap();
    }
}

#[test]
fn nothing_is_made_after_a_call_in_ci_or_beside_another_background_process() {
    needs!("g++");
    let desk = desk();
    let judge = |edit: u32, variables: &[(&str, &str)]| {
        desk.write("p/a.cpp", format!("{INCLUDE}\nint main() {{ std::puts(\"3\"); }} // {edit}\n"));
        Run::of(desk.command("p").envs(variables.iter().copied())).exits(0);
    };
    (1..=2).for_each(|edit| judge(edit, &[("CI", "true")]));
    let lock = fs::File::open(desk.cache().join("leases/background")).unwrap();
    lock.try_lock().unwrap();
    (3..=4).for_each(|edit| judge(edit, &[]));
    drop(lock);
    assert!(cached(desk.settle(), "stdc++.h.gch").is_empty());
    (5..=6).for_each(|edit| judge(edit, &[("CI", "false")]));
    assert_eq!(cached(desk.settle(), "stdc++.h.gch").len(), 1);
}
