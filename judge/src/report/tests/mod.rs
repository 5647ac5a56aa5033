//! Renders fixed reports. Those under `testdata/reports/` were written by version 0.1.0.

mod destinations;

use std::path::{Path, PathBuf};

use snapbox::{assert_data_eq, str};

use super::styled::plain;
use super::terminal::{Verbosity, lay_out};
use super::{ReportFormat, github, junit, markdown, secret};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::model::{
    BuildResult, Class, Excerpt, Line, Mark, ProblemResult, Purpose, Report, Side, SolutionResult, Student,
    Utterance, Verdict,
};

const FORMATS: [ReportFormat; 4] =
    [ReportFormat::Json, ReportFormat::Junit, ReportFormat::Markdown, ReportFormat::Html];

fn saved_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata/reports").join(name)
}

fn saved_text(name: &str) -> String {
    std::fs::read_to_string(saved_path(name)).unwrap()
}

fn saved(name: &str) -> Report {
    serde_json::from_str(&saved_text(name)).unwrap()
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn render(format: ReportFormat, report: &Report) -> String {
    written(|to| format.write(report, to))
}

fn screen(problem: &ProblemResult, verbosity: Verbosity) -> String {
    plain(&lay_out(problem, Purpose::Run, verbosity, 80))
}

/// The saved run with its first problem only, whose one solution `change` has edited.
fn run_with(change: impl FnOnce(&mut SolutionResult)) -> Report {
    let mut report = saved("run.json");
    report.problems.retain(|problem| problem.name == "p");
    change(&mut report.problems[0].solutions[0]);
    report
}

#[test]
fn saved_reports_are_read_and_written_back_whole() {
    let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    for name in ["run.json", "verify.json", "shard.json"] {
        assert_eq!(value(&render(ReportFormat::Json, &saved(name))), value(&saved_text(name)), "{name}");
    }
}

#[test]
fn a_saved_report_renders_as_it_did() {
    let report = saved("run.json");
    assert_eq!(render(ReportFormat::Markdown, &report), saved_text("run.md"));
    assert_eq!(written(|to| junit::write(&report, false, to)), saved_text("run.xml"));
}

#[test]
fn gitlab_finds_the_file_on_each_test() {
    let xml = written(|to| junit::write(&run_with(|_| {}), true, to));
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let tests = xml.descendants().filter(|node| node.has_tag_name("testcase"));
    assert_eq!(tests.filter_map(|test| test.attribute("file")).collect::<Vec<_>>(), ["p/a.py"; 2]);
}

#[test]
fn an_annotation_is_put_at_the_place_of_its_diagnostic() {
    let mut report = Report::new(Purpose::Run);
    report.add(Diagnostic::error("unknown key.").at(Place::new("q/problem.json", 3)).help("Remove it."));
    report.add(Diagnostic::warning("100% odd"));
    assert_data_eq!(
        github::annotations(&report),
        str![[r#"
::error file=q/problem.json,line=3,title=judge::q/problem.json:3: unknown key. Remove it.
::warning title=judge::100%25 odd

"#]]
    );
}

#[test]
fn the_secret_part_of_a_diagnostic_is_hidden_in_every_format() {
    let mut report = saved("verify.json");
    report.add(Diagnostic { secret: Some("classified".to_owned()), ..Diagnostic::error("it says: ") });
    for format in FORMATS {
        assert!(render(format, &report).contains("classified"));
        let hidden = render(format, &secret::conceal_report(&report));
        assert!(!hidden.contains("classified") && hidden.contains("which says:"), "{hidden}");
    }
}

#[test]
fn a_long_compile_error_is_cut_unless_verbose() {
    let report = run_with(|solution| {
        let log = (0..40).map(|number| format!("missing{number}\n")).collect();
        (solution.verdict, solution.cases) = (Verdict::Ce, Vec::new());
        solution.build = BuildResult { log, ..BuildResult::default() };
    });
    let shown = screen(&report.problems[0], Verbosity::Normal);
    assert!(shown.contains("a.py: compile error\n  | missing0\n"), "{shown}");
    assert!(shown.contains("  | missing17\n  … 22 more lines (-v shows all)\n"), "{shown}");
    assert!(screen(&report.problems[0], Verbosity::Verbose).contains("missing39"));

    let xml = render(ReportFormat::Junit, &report);
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let failure = xml.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.attribute("type"), Some("CE"));
    assert!(failure.text().unwrap().contains("missing0"));
}

#[test]
fn a_pass_near_a_limit_is_marked_and_noted() {
    let report = run_with(|solution| {
        solution.cases.remove(0);
        (solution.verdict, solution.ok) = (Verdict::Ac, true);
        (solution.cases[0].verdict, solution.cases[0].near_limit) = (Verdict::Ac, true);
        solution.cases[0].message = "90% of the time limit".to_owned();
    });
    let shown = screen(&report.problems[0], Verbosity::Normal);
    assert!(shown.contains("a.py  AC  !  1/1"), "{shown}");
    assert!(shown.contains("note: a.py on secret/1: 90% of the time limit"), "{shown}");
}

#[test]
fn many_cases_share_their_marks() {
    let report = run_with(|solution| solution.cases = vec![solution.cases[0].clone(); 200]);
    let shown = screen(&report.problems[0], Verbosity::Normal);
    assert!(shown.contains("each mark is the worst of"), "{shown}");
    assert!(shown.lines().all(|line| line.chars().count() <= 80), "{shown}");
}

#[test]
fn markdown_and_annotations_stay_within_githubs_limits() {
    let mut report = run_with(|solution| {
        let line = |number| Line { number, column: 1, text: "語 ".repeat(90), cut: false };
        let excerpt = Some(Excerpt { lines: (1..=20).map(line).collect(), ..Excerpt::default() });
        let detail = solution.cases[0].detail_mut();
        (detail.output, detail.stderr) = (excerpt.clone(), excerpt);
    });
    report.problems[0].solutions = vec![report.problems[0].solutions[0].clone(); 100];
    let page = render(ReportFormat::Markdown, &report);
    assert!(page.len() < 65_536 && page.contains("more failures did not fit"), "{}", page.len());
    assert_eq!(page.matches("```text\n").count(), page.matches("\n```\n").count());
    assert_eq!(github::annotations(&report).lines().filter(|line| line.starts_with("::error ")).count(), 10);
    assert_eq!(markdown::render(&report, 1 << 19).matches("\n### ").count(), 100);
}

#[test]
fn no_text_of_a_report_reaches_the_html_page_raw() {
    fn taint(value: &mut serde_json::Value, key: &str) {
        const FIXED: [&str; 6] = ["verdict", "expected", "format", "command", "sandbox", "from"];
        match value {
            serde_json::Value::String(text) if !FIXED.contains(&key) => text.push_str("<i>\x1b##[x]"),
            serde_json::Value::Array(items) => items.iter_mut().for_each(|item| taint(item, key)),
            serde_json::Value::Object(fields) => fields.iter_mut().for_each(|(key, it)| taint(it, key)),
            _ => {}
        }
    }
    for name in ["run.json", "verify.json"] {
        let mut report = saved(name);
        let mut student = Student { marks: vec![Mark::default()], ..Student::default() };
        student.diagnostics.warn("late");
        for class in [None, Some(Class { max_points: vec![None], students: vec![student] })] {
            report.class = class;
            let mut value = serde_json::to_value(&report).unwrap();
            taint(&mut value, "");
            let page = render(ReportFormat::Html, &serde_json::from_value(value).unwrap());
            assert!(page.contains("\\x1b##\\[x]"), "{page}");
            assert!(!["<i>", "\x1b", "##[x]"].iter().any(|raw| page.contains(raw)), "{page}");
        }
    }
}

#[test]
fn a_manager_is_named_in_a_transcript_but_is_an_interactor_to_scripts() {
    let report = run_with(|solution| {
        let said = Utterance { from: Side::Manager, text: "21".to_owned() };
        solution.cases[0].detail_mut().transcript = vec![said];
    });
    assert!(screen(&report.problems[0], Verbosity::Normal).contains("       manager > 21"));
    assert!(render(ReportFormat::Html, &report).contains(">manager<"));
    assert!(render(ReportFormat::Json, &report).contains(r#""from": "interactor""#));
}
