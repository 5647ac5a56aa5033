//! `problem.yaml`, and DOMjudge's files beside it.

use std::collections::BTreeMap;
use std::time::Duration;

use super::OUTPUT_VALIDATORS;
use crate::base::diagnostic::Fault;
use crate::base::units::{GIB, KIB, Limits, MIB, time_limit};
use crate::format::settings_text;
use crate::format::yaml::{Value, Yaml};
use crate::model::{LimitRules, Origin, Problem};

const KEYS: &str = "problem_format_version type validation validator_flags limits grading scoring constants";
const HARMLESS_KEYS: &str = "name uuid version credits author source source_url license rights_owner \
    embargo_until embargo-until keywords languages libraries allow_file_writing";
pub const DOMJUDGE_FILES: [&str; 2] = ["domjudge-problem.ini", ".timelimit"];
const LIMIT_KEYS: &str = "time_limit time_multiplier time_safety_margin time_multipliers time_resolution memory \
    output code compilation_time compilation_memory validation_time validation_memory validation_passes";
const HARMLESS_LIMIT_KEYS: &str = "validation_output generator_time visualizer_time";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Draft,
    Final,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Plain,
    Scoring,
    /// The package says that it has an output validator.
    Custom,
    /// That validator writes `score.txt`.
    Score,
    Interactive,
    MultiPass,
    SubmitAnswer,
}

pub struct Metadata {
    pub version: Version,
    pub yaml: Yaml,
    features: Vec<Feature>,
    pub constants: BTreeMap<String, String>,
}

impl Metadata {
    pub fn is(&self, wanted: Feature) -> bool {
        self.features.contains(&wanted)
    }

    /// The value of a key under `limits`.
    pub fn limit(&self, key: &str) -> Option<&Yaml> {
        self.yaml.get("limits")?.get(key)
    }
}

pub fn read(problem: &mut Problem) -> Result<Metadata, Fault> {
    let yaml = Yaml::read(problem, &problem.root.join("problem.yaml"), &BTreeMap::new())?;
    yaml.check_keys(KEYS, HARMLESS_KEYS, &mut problem.diagnostics)?;
    let versions = [
        ("legacy", Version::Legacy),
        ("legacy-icpc", Version::Legacy),
        ("2023-07-draft", Version::Draft),
        ("2023-07", Version::Draft),
        ("2025-09-draft", Version::Final),
        ("2025-09", Version::Final),
    ];
    let version =
        yaml.get("problem_format_version").map_or(Ok(Version::Legacy), |value| value.choice(&versions))?;
    let settings = Metadata { version, features: features(&yaml)?, constants: constants(&yaml)?, yaml };
    problem.title = title(&settings.yaml);
    set_defaults(problem, &settings);
    domjudge_time_limit(problem, &settings)?;
    if let Some(limits) = settings.yaml.get("limits") {
        set_limits(problem, limits)?;
    }
    if settings.is(Feature::SubmitAnswer) {
        problem
            .diagnostics
            .warn("`submit-answer`: each submission is run as a program that prints the answer");
    }
    Ok(settings)
}

fn features(yaml: &Yaml) -> Result<Vec<Feature>, Fault> {
    let either = [("interactive", Feature::Interactive), ("multi-pass", Feature::MultiPass)];
    let types = [
        ("pass-fail", Feature::Plain),
        ("scoring", Feature::Scoring),
        ("submit-answer", Feature::SubmitAnswer),
    ];
    let validations = [("default", Feature::Plain), ("custom", Feature::Custom), ("score", Feature::Score)];
    let mut features = Vec::new();
    for (key, own) in [("type", types), ("validation", validations)] {
        let Some(value) = yaml.get(key) else { continue };
        let choices = [&own[..], &either].concat();
        if let Value::Map(switches) = &value.value {
            // An early draft wrote `validation: {interactive: true}`.
            for (name, _) in switches.iter().filter(|(_, on)| on.text().is_ok_and(|on| on == "true")) {
                let name = if name == "multipass" { "multi-pass" } else { name };
                features.push(value.pick(name, &[&choices[..], &[("scoring", Feature::Score)]].concat())?);
            }
            continue;
        }
        for word in value.words()? {
            features.push(value.pick(&word, &choices)?);
        }
    }
    Ok(features)
}

fn title(yaml: &Yaml) -> Option<String> {
    let name = yaml.get("name")?;
    let translated = name.get("en").or_else(|| Some(&name.entries().ok()?.first()?.1));
    translated.unwrap_or(name).text().ok().map(str::to_owned)
}

fn constants(yaml: &Yaml) -> Result<BTreeMap<String, String>, Fault> {
    let mut constants = BTreeMap::new();
    for (name, constant) in yaml.get("constants").map_or(Ok(&[][..]), Yaml::entries)? {
        let value = constant.get("value").unwrap_or(constant).text()?;
        constants.insert(name.clone(), value.to_owned());
        constants.insert(format!("{name}.value"), value.to_owned());
        for (variant, value) in constant.entries().unwrap_or_default() {
            constants.insert(format!("{name}.{variant}"), value.text()?.to_owned());
        }
    }
    Ok(constants)
}

fn set_defaults(problem: &mut Problem, settings: &Metadata) {
    let (accepted_margin, too_slow_margin) =
        if settings.version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    problem.limit_rules = LimitRules {
        time: Origin::Inferred,
        counts_stderr: settings.version != Version::Legacy,
        accepted_margin,
        too_slow_margin,
        resolution: Duration::from_secs(1),
        ..LimitRules::default()
    };
    // The time stands only if there is nothing to infer one from; it is DOMjudge's default.
    problem.limits = Limits { time: Duration::from_secs(10), memory: 2 * GIB, output: 8 * MIB };
    let is_for_domjudge = DOMJUDGE_FILES.iter().any(|name| problem.root.join(name).exists());

    // Many legacy juries sorted their submissions with problemtools, whose default is half the usual one.
    if settings.version == Version::Legacy && !is_for_domjudge && settings.limit("memory").is_none() {
        (problem.limits.memory, problem.limit_rules.larger_memory) = (GIB, Some(problem.limits.memory));
    }
    problem.tool_limits.time = Duration::from_secs(60);
}

fn set_limits(problem: &mut Problem, limits: &Yaml) -> Result<(), Fault> {
    limits.check_keys(LIMIT_KEYS, HARMLESS_LIMIT_KEYS, &mut problem.diagnostics)?;
    let multipliers = limits.get("time_multipliers").unwrap_or(limits);
    if limits.get("time_multipliers").is_some() {
        multipliers.check_keys("ac_to_time_limit time_limit_to_tle", "", &mut problem.diagnostics)?;
    }
    for (new, old, margin) in [
        ("ac_to_time_limit", "time_multiplier", &mut problem.limit_rules.accepted_margin),
        ("time_limit_to_tle", "time_safety_margin", &mut problem.limit_rules.too_slow_margin),
    ] {
        if let Some(value) = multipliers.get(new).or(limits.get(old)) {
            *margin = value.number(1.0, 1000.0)?;
        }
    }
    let time = limits.get("time_limit").map(Yaml::time).transpose()?;
    let memory = limits.get("memory").map(Yaml::size).transpose()?;
    problem.set_limits(time, memory, Origin::File(problem.root.join("problem.yaml")));
    for (key, time) in [
        ("time_resolution", &mut problem.limit_rules.resolution),
        ("compilation_time", &mut problem.build.limits.time),
        ("validation_time", &mut problem.tool_limits.time),
    ] {
        if let Some(value) = limits.get(key) {
            *time = value.time()?;
        }
    }
    for (key, size) in [
        ("output", &mut problem.limits.output),
        ("compilation_memory", &mut problem.build.limits.memory),
        ("validation_memory", &mut problem.tool_limits.memory),
    ] {
        if let Some(value) = limits.get(key) {
            *size = value.size()?;
        }
    }
    if let Some(code) = limits.get("code") {
        problem.build.code_limit = Some((code.number(1.0, f64::MAX)? * KIB as f64) as u64);
    }
    Ok(())
}

/// `problem.yaml` comes first, then `domjudge-problem.ini`, then `.timelimit`.
fn domjudge_time_limit(problem: &mut Problem, settings: &Metadata) -> Result<(), Fault> {
    let [ini, own] = DOMJUDGE_FILES.map(|name| settings_text(problem, &problem.root.join(name)));
    let ini = ini?.unwrap_or_default();
    let is_set = |key: &&str| ini_value(&ini, key).is_some_and(|value| !value.is_empty());
    // DOMjudge sets these keys itself for a package's own output validator.
    if let Some(key) = ["special_compare", "special_run"].into_iter().find(is_set)
        && !OUTPUT_VALIDATORS.iter().any(|name| problem.root.join(name).is_dir())
    {
        let file = problem.show_inner(DOMJUDGE_FILES[0]);
        return Err(Fault::problem(format!(
            "{file}: `{key}` names a program that only a DOMjudge server has."
        ))
        .help(
            "Remove the key, and give the package an output validator or `validator_flags` in its place.",
        ));
    }
    let seconds = |file: &str, text: &str| {
        let seconds = text.trim().parse().ok().filter(|&seconds| time_limit(seconds).is_some());
        seconds.ok_or_else(|| {
            let (file, text) = (problem.show_inner(file), text.trim());
            Fault::problem(format!(
                "{file}: `{text}` is no time limit. Write a number of seconds, such as 2.5."
            ))
        })
    };
    let in_ini =
        ini_value(&ini, "timelimit").map(|text| seconds("domjudge-problem.ini", text)).transpose()?;
    let in_file = own?.map(|text| seconds(".timelimit", &text)).transpose()?;
    let in_yaml = settings.limit("time_limit").and_then(|limit| limit.text().ok()?.parse().ok());
    if let Some((chosen, other)) = in_yaml.or(in_ini).zip(in_file).filter(|(chosen, other)| chosen != other) {
        return Err(Fault::problem(format!(
            "{} says {other} seconds, but {} says {chosen}. Make them agree, or remove one.",
            problem.show_inner(".timelimit"),
            if in_yaml.is_some() { "problem.yaml" } else { "domjudge-problem.ini" },
        )));
    }
    let origin = Origin::File(problem.root.join(DOMJUDGE_FILES[usize::from(in_ini.is_none())]));
    problem.set_limits(in_ini.or(in_file).map(Duration::from_secs_f64), None, origin);
    if problem.title.is_none() {
        problem.title = ini_value(&ini, "name").map(str::to_owned);
    }
    Ok(())
}

fn ini_value<'a>(ini: &'a str, key: &str) -> Option<&'a str> {
    let lines = ini.lines();
    let value = lines.filter_map(|line| line.split_once('=')).rfind(|(name, _)| name.trim() == key)?.1.trim();
    match value.chars().next() {
        Some(quote @ ('\'' | '"')) => value[1..].split(quote).next(),
        _ => value.split(';').next().map(str::trim),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(128))]

        #[test]
        fn ini_values_lose_their_quotes_and_comments(value in "[0-9.é=]{0,6}", quote in "['\"]?", gap in " {0,2}") {
            let ini = format!("name = x\r\n;timelimit=9\ntimelimit{gap}={gap}{quote}{value}{quote}{gap}; why\r\n");
            prop_assert_eq!(ini_value(&ini, "timelimit"), Some(value.as_str()));
        }
    }
}
