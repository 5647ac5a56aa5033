//! Hand-ins that could be misread, and then give a wrong mark.

use super::{Desk, PYTHON, assert_has, zip_of};

#[test]
fn a_file_outranks_its_whole_project() {
    let desk = Desk::new();
    desk.hand_in("a/Sum/src/Sum.java|a/Sum/test/Tester.java|a/Sum/demo/Main.java")
        .hand_in("b/sum/sum.py|b/sum/setup.py|b/sum/docs/conf.py|b/product/main.py|b/product/docs/conf.py")
        .hand_in("c/sum/mine.py|c/sum/env/pyvenv.cfg|c/sum/env/bin/activate_this.py|c/sum/test/check.py")
        .hand_in("d/sum/sum.py|d/product/product.py|d/product/app.py")
        .write("class/d/sum/app.py", "import sum\nprint(sum.add())\n");
    let filed = [
        "a: -, Sum/src/Sum.java",
        "b: product/main.py, sum/sum.py",
        "c: -, sum/mine.py",
        "d: product/product.py, sum/app.py",
    ];
    assert_eq!(desk.filed(), filed);
    assert_has(&desk.remarks(), &["b: not judged, as no problem's solution: product/docs/conf.py, sum/docs"]);
}

#[test]
fn what_may_be_the_solution_and_cannot_be_judged_is_never_a_zero() {
    let desk = Desk::new();
    desk.hand_in(
        "a/sum.swift|a/product.py.txt|b/Sum.R|b/product/work.zig|c/target/sum.py|c/.hw/product/main.py",
    )
    .hand_in("d/sum/sum.swift|d/sum/gen.py|d/product/main.py|d/product/product.docx")
    .hand_in("e/Solution.class|f/sum.py|f/sum.ipynb|f/other.swift|f/product.pdf");
    let filed = ["a: ?, ?", "b: ?, ?", "c: ?, ?", "d: product/main.py, ?", "e: -, -", "f: -, sum.py"];
    assert_eq!(desk.filed(), filed);
    let remarks = [
        "a: sum is not marked: sum.swift is in no language that judge knows",
        "c: sum is not marked: target/sum.py lies among",
        "e: not judged, as not source code: Solution.class",
        "f: not judged, as in no language that judge knows: other.swift, sum.ipynb",
    ];
    assert_has(&desk.remarks(), &remarks);
}

#[test]
fn loose_files_do_not_hide_the_class_and_nobody_vanishes() {
    let desk = Desk::new();
    desk.hand_in("README.md|grades.csv|dan.pdf|all/eve.md|all/.cy/sum.py|all/target/sum.py|all/.idea/a.xml")
        .hand_in("all/bob/sum.py")
        .write("class/all/ada.zip", zip_of(&[("Ada_1_assignsubmission_file/sum.py", PYTHON.as_bytes())]));
    assert_eq!(desk.filed(), ["ada: -, ada.zip/Ada_1_assignsubmission_file/sum.py", "bob: -, sum.py"]);
    assert_has(&desk.remarks(), &["no student's folder: dan.pdf, eve.md.", "a build's: .cy, target."]);
    let class = ["A_1_assignsubmission_file/sum.py", "B_2_assignsubmission_file/sum.py"];
    desk.write("class/all/old.zip", zip_of(&class.map(|name| (name, PYTHON.as_bytes()))));
    assert_has(&desk.remarks(), &["old.zip holds a whole class"]);
}

#[test]
fn a_section_is_not_marked_as_one_student() {
    let desk = Desk::new();
    desk.hand_in("a/ada/sum.py|a/bob/sum/main.py|b/cy/sum.py|b/di/product.py");
    assert_has(&desk.error("problems", "class"), &["several students may share a folder: a."]);
    desk.hand_in("c/sum/new/sum.py|c/sum/old/sum.py");
    let students = ["a: ?, ?", "b: di/product.py, cy/sum.py", "c: -, sum/new/sum.py + sum/old/sum.py"];
    assert_eq!(desk.filed(), students);
    assert_has(&desk.remarks(), &["a: not marked, as it may hold several students: ada, bob"]);
    desk.write("roster.txt", "a\n");
    assert_eq!(desk.filed()[0], "a: -, ada/sum.py + bob/sum/main.py");
}

#[test]
fn problems_that_nobody_solves_are_refused() {
    let desk = Desk::new();
    for file in ["sum/1.in", "sum/1.out", "product/1.in", "product/1.out"] {
        desk.write(&format!("hw1/{file}"), "1\n");
    }
    desk.hand_in("ada/task.py");
    assert_has(&desk.error("problems", "class"), &["the call has product, sum, and ada has task.py"]);
    desk.hand_in("bob/hw1/sum.py");
    assert_has(&desk.error("hw1", "class"), &["hw1 is read as one problem", "Give each problem's folder"]);
    desk.write("hw1/submissions/notes.md", "");
    assert_has(&desk.error("hw1", "class"), &["hw1 is read as one problem"]);
    desk.write("hw1/problem.json", "{}");
    assert_eq!(desk.filed_in("hw1", "class"), ["ada: -", "bob: hw1/sum.py"]);
}

#[test]
fn a_repeated_line_of_the_roster_adds_nobody() {
    let desk = Desk::new();
    desk.hand_in("Ada_1_assignsubmission_file/sum.py")
        .hand_in("Li_2_assignsubmission_file/sum.py|Li_3_assignsubmission_file/sum.py")
        .write("roster.txt", "Ada\nBob\nLi\nLi\nada\nBob\n");
    assert_eq!(desk.filed(), ["Ada: -, sum.py", "Bob: -, -", "Li (2): -, sum.py", "Li (3): -, sum.py"]);
    assert_has(&desk.remarks(), &["repeats ada", "repeats Bob"]);
    assert!(!desk.remarks().contains("repeats Li"));
}
