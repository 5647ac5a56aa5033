//! `problem.json`. The comments on the types are what editors show, through the JSON Schema.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{Deserializer, Error};

use crate::base::diagnostic::Fault;
use crate::base::folder;
use crate::base::json::Document;
use crate::base::units::{Limits, MAX_SIZE_LIMIT, MAX_TIME_LIMIT, MIB};
use crate::format::layout;
use crate::model::{
    Aggregation, Channel, Comparison, MAX_POINTS, MOST_COPIES, Mode, Protocol, check_tolerance,
};

const MAX_MILLIS: u64 = MAX_TIME_LIMIT.as_millis() as u64;
const MAX_MIB: u64 = MAX_SIZE_LIMIT / MIB;
const MAX_COUNT: u64 = 100_000;
const MAX_COPIES: u64 = MOST_COPIES as u64;

/// The settings of one problem. Every key is optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"time_limit_ms\": 1000}")]
#[schemars(title = "problem.json")]
pub struct Settings {
    /// Where editors find this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The problem's name, for people.
    pub title: Option<String>,
    /// Where the problem comes from, for people.
    #[serde(rename = "source")]
    _source: Option<String>,
    /// The contest that it is part of, which `judge listen` keeps apart from others.
    #[serde(rename = "contest")]
    _contest: Option<String>,
    /// Whether it is interactive, and so cannot be judged until it has an interactor.
    pub interactive: Option<bool>,
    /// CPU time of all threads and children. Wall time gets twice that plus 1 s.
    #[serde(default, deserialize_with = "whole::<_, MAX_MILLIS>")]
    #[schemars(range(min = 1, max = MAX_MILLIS), extend("default" = Limits::SOLUTION.time.as_millis() as u64))]
    pub time_limit_ms: Option<u64>,
    /// Peak resident memory. The stack may use all of it.
    #[serde(default, deserialize_with = "whole::<_, MAX_MIB>")]
    #[schemars(range(min = 1, max = MAX_MIB), extend("default" = Limits::SOLUTION.memory / MIB))]
    pub memory_limit_mib: Option<u64>,
    /// How much a solution may print.
    #[serde(default, deserialize_with = "whole::<_, MAX_MIB>")]
    #[schemars(range(min = 1, max = MAX_MIB), extend("default" = Limits::SOLUTION.output / MIB))]
    pub output_limit_mib: Option<u64>,
    /// How output is held against the expected file when there is no checker.
    pub compare: Option<Compare>,
    /// Decides whether an output is right. By default the file `checker.*` or `check.*`.
    pub checker: Option<ToolSettings>,
    /// Talks with the solution. By default the file `interactor.*`.
    pub interactor: Option<InteractorSettings>,
    /// Decides whether an input is valid. By default the file `validator.*` or `val.*`.
    pub validator: Option<ToolSettings>,
    /// A folder whose files in a solution's language are built with that solution, and usually hold `main`.
    pub grader: Option<String>,
    /// Whether a solution may be a folder or a zip of outputs, named like the expected files.
    pub output_only: Option<bool>,
    /// The most runs on one case. A checker or an interactor in the Kattis protocol asks for each further one.
    #[serde(default, deserialize_with = "whole::<_, MAX_COUNT>")]
    #[schemars(range(min = 1, max = MAX_COUNT))]
    pub passes: Option<u64>,
    /// Files in the solution's working folder that stand in for stdin and stdout.
    pub io: Option<Files>,
    /// The file name of the solution whose output becomes expected files. By default the problem's own first.
    pub reference: Option<String>,
    /// Subtasks, which make the problem a scored one.
    #[serde(default)]
    pub groups: Vec<GroupSettings>,
    /// The cases that `judge gen` writes.
    #[serde(default)]
    pub generate: Vec<Batch>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"mode\": \"lines\"}")]
pub struct Compare {
    #[serde(default)]
    mode: Mode,
    /// Whether `YES` equals `yes`.
    #[serde(default)]
    ignore_case: bool,
    /// A number may be off by this much. Two integers compare exactly.
    #[serde(default, deserialize_with = "tolerance")]
    #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
    abs_tolerance: Option<f64>,
    /// A number may be off by this part of the expected one. With both tolerances, either suffices.
    #[serde(default, deserialize_with = "tolerance")]
    #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
    rel_tolerance: Option<f64>,
}

impl From<&Compare> for Comparison {
    fn from(&Compare { mode, ignore_case, abs_tolerance, rel_tolerance }: &Compare) -> Self {
        Self { mode, ignore_case, abs_tolerance, rel_tolerance, ..Self::default() }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"source\": \"check.cpp\"}")]
#[schemars(rename = "Program")]
pub struct ToolSettings {
    /// A source file, a folder of sources or an executable, relative to the problem's folder.
    pub source: Option<String>,
    #[serde(default)]
    pub protocol: Protocol,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"source\": \"interactor.cpp\"}")]
#[schemars(rename = "Interactor")]
pub struct InteractorSettings {
    /// A source file, a folder of sources or an executable, relative to the problem's folder.
    source: Option<String>,
    /// With `cms` it is a manager.
    #[serde(default)]
    protocol: Protocol,
    /// How many copies of the solution a manager talks to.
    #[serde(default, deserialize_with = "whole::<_, MAX_COPIES>")]
    #[schemars(range(min = 1, max = MAX_COPIES), extend("default" = 1))]
    pub processes: Option<u64>,
    /// How each copy reaches a manager. By default over stdin and stdout.
    pub channel: Option<Channel>,
}

impl InteractorSettings {
    pub fn tool(&self) -> ToolSettings {
        ToolSettings { source: self.source.clone(), protocol: self.protocol }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "an object such as {\"input\": \"cow.in\", \"output\": \"cow.out\"}"
)]
pub struct Files {
    /// The file that the solution reads. By default it reads stdin.
    #[serde(default, deserialize_with = "file_name")]
    pub input: Option<String>,
    /// The file that the solution writes. By default it writes stdout.
    #[serde(default, deserialize_with = "file_name")]
    pub output: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `name`, `cases` and `points`")]
pub struct GroupSettings {
    pub name: String,
    /// Globs over the names of cases, such as `secret/small/*`.
    pub cases: Globs,
    #[serde(default, deserialize_with = "points")]
    #[schemars(range(min = 0))]
    pub points: f64,
    #[serde(default)]
    pub scoring: Aggregation,
    /// The groups that must be passed in full for this one to score.
    #[serde(default)]
    pub requires: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`cases` must be a glob such as \"secret/small/*\", or a list of globs")]
pub enum Globs {
    One(String),
    Many(Vec<String>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `name`, and `run` or `spec`")]
pub struct Batch {
    /// The name of the case or, with `count`, of the folder for the cases 1 to `count`.
    #[serde(deserialize_with = "case_name")]
    pub name: String,
    /// The generator and its arguments. `{seed}` follows from the case's name; `{index}` is its number.
    pub run: Option<String>,
    /// In place of `run`: `input.spec` makes the input, under these further rules, such as `N = 10^6` or none.
    pub spec: Option<String>,
    #[serde(default, deserialize_with = "whole::<_, MAX_COUNT>")]
    #[schemars(range(min = 1, max = MAX_COUNT))]
    pub count: Option<u64>,
}

fn whole<'de, D: Deserializer<'de>, const MAX: u64>(from: D) -> Result<Option<u64>, D::Error> {
    let value = Option::<serde_json::Value>::deserialize(from)?;
    let checked = value.map(|value| match value.as_f64() {
        Some(number) if number.fract() == 0.0 && (1.0..=MAX as f64).contains(&number) => Ok(number as u64),
        _ => Err(Error::custom(format!("{value} makes no sense here; write a whole number from 1 to {MAX}"))),
    });
    checked.transpose()
}

fn tolerance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    Option::deserialize(from)?.map(check_tolerance).transpose().map_err(Error::custom)
}

fn points<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    match f64::deserialize(from)? {
        points @ 0.0..=MAX_POINTS => Ok(points),
        points => Err(Error::custom(format!(
            "{points} points make no sense; write a number from 0 to {MAX_POINTS:e}"
        ))),
    }
}

fn file_name<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Option::<String>::deserialize(from)?.map(check_file_name).transpose().map_err(Error::custom)
}

pub fn check_file_name(name: String) -> Result<String, String> {
    if !folder::is_file_name(&name) {
        return Err(format!("`{name}` is not a plain file name; write one such as `cow.in`, with no folder"));
    }
    Ok(name)
}

fn case_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let name = String::deserialize(from)?;
    layout::check_case_name(&name).map(|()| name).map_err(Error::custom)
}

/// A problem's settings and the file that they came from, which need not exist.
#[derive(Debug, Default)]
pub struct SettingsFile {
    pub settings: Settings,
    document: Option<Document>,
}

impl SettingsFile {
    pub fn read(problem: &Path) -> Result<Self, Fault> {
        let path = folder::tidy(&problem.join("problem.json"));
        if !path.exists() && !path.is_symlink() {
            return Ok(Self::default());
        }
        let document = Document::open(&path)?;
        Ok(Self { settings: document.parse()?, document: Some(document) })
    }

    /// A fault in the well-formed value that `keys` lead to.
    pub fn fault(&self, keys: &[&str], message: &str) -> Fault {
        self.document.as_ref().map_or_else(|| Fault::problem(message), |file| file.fault_at(keys, message))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// `SNAPSHOTS=overwrite cargo test schema` rewrites the file.
    #[test]
    fn the_published_schema_is_current() {
        let generator = schemars::generate::SchemaSettings::draft07().into_generator();
        let schema = serde_json::to_string_pretty(&generator.into_root_schema_for::<Settings>()).unwrap();
        let published = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/problem.schema.json");
        let published = snapbox::Data::read_from(&published, Some(snapbox::data::DataFormat::Text));
        snapbox::assert_data_eq!(schema + "\n", published.raw());
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(512))]

        #[test]
        fn a_limit_is_taken_as_written_or_refused(number in "-?[0-9]{1,8}(\\.[05])?(e[0-9]{1,2})?") {
            let read = serde_json::from_str::<Settings>(&format!("{{\"time_limit_ms\": {number}}}"));
            if let Ok(Settings { time_limit_ms: Some(ms), .. }) = read {
                prop_assert!((1..=MAX_MILLIS).contains(&ms));
                prop_assert_eq!(ms as f64, number.parse::<f64>().unwrap());
            }
        }
    }
}
