//! A problem as the extension describes it. Every text in it comes from a web page.

use serde::Deserialize;

use crate::base::units::{MIB, is_size_limit, time_limit};
use crate::base::wording;
use crate::commands::scaffold::{IoSettings, StarterSettings};
use crate::format::layout;
use crate::format::native::sources;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentProblem {
    pub name: String,
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    pub url: String,
    pub interactive: Option<bool>,
    /// A limit is null where the extension could not read the page's.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<SentTest>,
    input: Option<SentStream>,
    output: Option<SentStream>,
    pub batch: Option<SentBatch>,
}

#[derive(Debug, Deserialize)]
pub struct SentTest {
    pub input: String,
    pub output: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SentStream {
    r#type: String,
    file_name: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct SentBatch {
    pub id: String,
    pub size: usize,
}

impl SentProblem {
    pub fn title(&self) -> String {
        one_line(&self.name)
    }

    pub fn contest(&self) -> Option<String> {
        Some(one_line(&self.group)).filter(|contest| !contest.is_empty())
    }

    /// `Codeforces - Round 7` gives `round-7`.
    pub fn contest_folder(&self) -> String {
        let name = slug(self.group.split_once(" - ").map_or(&self.group, |(_site, contest)| contest));
        if self.contest().is_some() && sources::may_name_problem(&name) { name } else { "round".to_owned() }
    }

    /// The name of its folder or, in a flat round, of its source, where `C1. Two Sum` gives `c1`.
    pub fn name_in(&self, is_flat: bool) -> String {
        if !is_flat {
            return slug(&self.name);
        }
        let label = [". ", " - "].iter().filter_map(|end| self.name.split_once(end)).map(|(label, _)| label);
        let label = label.filter(|it| it.len() <= 3 && it.chars().all(|c| c.is_ascii_alphanumeric())).min();
        let name = slug(label.unwrap_or(&self.name));
        // A word such as `checker` would make a tool of it.
        if sources::may_name_problem(&name) { name } else { format!("problem{}", name.replace('-', "")) }
    }

    /// What could not be carried over goes into `notes`.
    pub fn settings(&self, notes: &mut Vec<String>) -> StarterSettings {
        let mut limit = |what: &str, value: Option<f64>, is_usable: fn(u64) -> bool| {
            let value = value.map(|value| value as u64).filter(|&value| is_usable(value));
            if value.is_none() {
                notes.push(format!("the page gave no usable {what} limit, so the default applies"));
            }
            value
        };
        let time_limit_ms = limit("time", self.time_limit, |ms| time_limit(ms as f64 / 1000.0).is_some());
        let memory_limit_mib =
            limit("memory", self.memory_limit, |mib| is_size_limit(&mib.saturating_mul(MIB)));
        let mut file = |standard: &str, stream: &Option<SentStream>| {
            let stream = stream.as_ref().filter(|stream| stream.r#type != standard)?;
            let name = stream.file_name.clone().filter(|name| stream.r#type == "file" && is_plain(name));
            if name.is_none() {
                notes.push(format!(
                    "the page names no plain file in place of {standard}, so {standard} is used"
                ));
            }
            name
        };
        // A pattern names an input that the contestant downloads, as in Meta Hacker Cup. The output's
        // name is then only that of the file to upload, and the program uses stdin and stdout.
        let is_downloaded = self.input.as_ref().is_some_and(|input| input.r#type == "regex");
        let io = match is_downloaded {
            true => IoSettings { input: None, output: None },
            false => IoSettings { input: file("stdin", &self.input), output: file("stdout", &self.output) },
        };
        StarterSettings {
            title: self.title(),
            source: Some(self.url.clone()),
            contest: self.contest(),
            interactive: self.interactive == Some(true),
            time_limit_ms,
            memory_limit_mib,
            io: (io.input.is_some() || io.output.is_some()).then_some(io),
        }
    }

    pub fn readme(&self) -> String {
        let mut text =
            format!("# {}\n\n{}\n\n{}\n", self.title(), one_line(&self.group), one_line(&self.url));
        if self.interactive == Some(true) {
            let indented =
                |text: &str| text.lines().flat_map(|line| ["    ", line, "\n"]).collect::<String>();
            for (number, test) in (1..).zip(&self.tests) {
                let (read, print) = (indented(&test.input), indented(&test.output));
                text += &format!("\n## Sample {number}\n\nYou read:\n\n{read}\nYou print:\n\n{print}");
            }
        }
        text
    }
}

fn one_line(text: &str) -> String {
    wording::one_line(&text.replace(char::is_control, " ")).chars().take(300).collect()
}

/// `A. Two Sum!` gives `a-two-sum`.
fn slug(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let short: String = words.join("-").chars().take(50).collect();
    match short.trim_end_matches('-') {
        "" => "problem".to_owned(),
        slug if layout::is_reserved(slug) => format!("{slug}-problem"),
        slug => slug.to_owned(),
    }
}

fn is_plain(file: &str) -> bool {
    (1..=100).contains(&file.len())
        && !file.starts_with('.')
        && file.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn names_become_readable_folders() {
        assert_eq!(slug("A. Bob's Two Sum!"), "a-bobs-two-sum");
        assert_eq!(slug("Б. Сумма"), "б-сумма");
        for name in ["solutions", "problems", "secret", "target"] {
            assert_eq!(slug(name), format!("{name}-problem"));
        }
        assert_eq!(slug("../.."), "problem");
    }

    fn settings(input: serde_json::Value, output: serde_json::Value) -> (serde_json::Value, usize) {
        let task = json!({
            "name": "Cows", "url": "u", "tests": [], "timeLimit": null, "memoryLimit": 0,
            "input": input, "output": output,
        });
        let mut notes = Vec::new();
        let settings = serde_json::from_value::<SentProblem>(task).unwrap().settings(&mut notes);
        (serde_json::to_value(settings).unwrap(), notes.len())
    }

    #[test]
    fn named_files_are_carried_over_and_senseless_settings_are_not() {
        let file = |name| json!({"type": "file", "fileName": name});
        let expected = json!({"title": "Cows", "source": "u", "io": {"input": "cow.in"}});
        assert_eq!(settings(file("cow.in"), file("../cow.out")), (expected, 3));
    }

    #[test]
    fn a_downloaded_input_means_stdin_and_stdout() {
        let input = json!({"type": "regex", "pattern": "cows_.*input[.]txt"});
        let output = json!({"type": "file", "fileName": "cows_output.txt"});
        assert_eq!(settings(input, output), (json!({"title": "Cows", "source": "u"}), 2));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn any_name_becomes_one_visible_folder(name in "([./\\\\ \\x00\\x1b-]|\\PC){0,300}") {
            let slug = slug(&name);
            prop_assert_eq!(Path::new(&slug).file_name(), Some(slug.as_ref()));
            prop_assert!(slug.len() <= 200 && !slug.starts_with(['.', '-']));
        }
    }
}
