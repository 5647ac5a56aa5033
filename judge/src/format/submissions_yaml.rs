//! `submissions/submissions.yaml`, which native problems and Kattis packages share.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};

use super::Stage;
use super::yaml::Yaml;
use crate::base::diagnostic::Fault;
use crate::base::wording::some_of;
use crate::model::Verdict::{Ac, Tle};
use crate::model::{
    Bound, Expectation, KATTIS_CODES, Problem, Rule, Scope, Source, TimeBound, covers, covers_case,
};

/// Each folder with the codes that it permits and requires.
pub const FOLDERS: [(&str, &str, &str); 6] = [
    ("accepted", "AC", ""),
    ("wrong_answer", "AC WA", "WA"),
    ("time_limit_exceeded", "AC TLE", "TLE"),
    ("run_time_error", "AC RTE", "RTE"),
    ("rejected", "", "WA TLE RTE"),
    ("brute_force", "AC TLE RTE", "TLE RTE"),
];
const RULE_KEYS: &str = "permitted required score message use_for_time_limit";
const PROGRAM_KEYS: &str = "language entrypoint authors model_solution";

/// A rule, and its `use_for_time_limit` if that is set.
#[derive(Clone, Default)]
struct TimedRule {
    rule: Rule,
    timing: Option<Option<TimeBound>>,
}

/// A group that a key may name.
pub struct NamedGroup {
    pub name: String,
    pub cases: Vec<usize>,
    /// The folder that holds just its cases, which names it too.
    pub folder: Option<String>,
}

/// One top-level key.
struct PatternEntry {
    pattern: String,
    glob: GlobMatcher,
    yaml: Yaml,
    whole: TimedRule,
    scoped: Vec<TimedRule>,
}

pub struct SubmissionsYaml(Vec<PatternEntry>);

impl SubmissionsYaml {
    /// The problem's cases must be known. A file that is missing has no keys.
    pub fn read(
        problem: &mut Problem,
        constants: &BTreeMap<String, String>,
        groups: &[NamedGroup],
        stage: Stage,
    ) -> Result<Self, Fault> {
        let path = problem.root.join("submissions/submissions.yaml");
        let yaml = Yaml::read(problem, &path, constants)?;
        let entries =
            yaml.entries()?.iter().map(|(pattern, yaml)| entry(problem, groups, stage, pattern, yaml));
        entries.collect::<Result<_, _>>().map(Self)
    }

    /// What it says of the submission `file` in `folder`.
    pub fn about<'a>(&'a self, folder: &'a str, file: &str) -> Demands<'a> {
        let name = format!("{folder}/{file}");
        Demands { folder, entries: self.0.iter().filter(|entry| covers(&entry.glob, &name)).collect() }
    }

    /// Warns of each key that is about none of the submissions with these `names`.
    pub fn warn_of_unused(&self, problem: &mut Problem, names: &[String]) {
        for PatternEntry { pattern, glob, yaml, .. } in &self.0 {
            let is_folder = FOLDERS.iter().any(|(folder, ..)| folder == pattern);
            if !is_folder && !names.iter().any(|name| covers(glob, name)) {
                problem.diagnostics.warn(format!("{}: `{pattern}` matches no submission", yaml.place()));
            }
        }
    }
}

/// The keys that are about one submission.
pub struct Demands<'a> {
    folder: &'a str,
    entries: Vec<&'a PatternEntry>,
}

impl Demands<'_> {
    /// Whether no key asks anything of its results.
    pub fn are_empty(&self) -> bool {
        self.rules().all(|demand| demand.rule == Rule::default())
    }

    pub fn state_score(&self) -> bool {
        self.entries.iter().any(|entry| entry.whole.rule.score.is_some())
    }

    /// Whether the key that is its folder's name changes which verdicts the folder stands for.
    pub fn redefine_folder(&self) -> bool {
        let mut own = self.entries.iter().filter(|entry| entry.pattern == self.folder);
        own.any(|entry| entry.whole.rule.permitted.is_some() || entry.whole.rule.required.is_some())
    }

    /// Whether its runs are to say nothing about the time limit.
    pub fn are_untimed(&self) -> bool {
        self.entries.iter().any(|entry| entry.whole.timing == Some(None))
    }

    /// The Kattis format's rule for its folder, unless a key with the folder's name takes that over.
    pub fn folder_rule(&self) -> Rule {
        let is_taken_over = self.entries.iter().any(|entry| entry.pattern == self.folder);
        if is_taken_over { Rule::default() } else { default_rule(self.folder) }
    }

    /// Adds the file's own rules.
    pub fn impose(&self, expectation: &mut Expectation) {
        self.rules().for_each(|demand| impose(expectation, demand));
    }

    /// As [`Self::impose`], where the format's rule for the folder fills in what a key with its name leaves out.
    pub fn impose_with_defaults(&self, expectation: &mut Expectation) {
        for entry in &self.entries {
            let mut whole = entry.whole.clone();
            if entry.pattern == self.folder {
                let defaults = default_rule(self.folder);
                whole.rule.permitted = whole.rule.permitted.or(defaults.permitted);
                whole.rule.required = whole.rule.required.or(defaults.required);
            }
            impose(expectation, whole);
            entry.scoped.iter().for_each(|demand| impose(expectation, demand.clone()));
        }
    }

    pub fn impose_folder_rule(&self, expectation: &mut Expectation) {
        impose(expectation, TimedRule { rule: self.folder_rule(), timing: None });
    }

    /// Sets the source's language and entry point, if the file gives them.
    pub fn describe(&self, source: &mut Source) -> Result<(), Fault> {
        let last =
            |key| self.entries.iter().rev().find_map(|entry| entry.yaml.get(key)).map(Yaml::text).transpose();
        let code = last("language")?;
        // The table of languages has the format's other codes as aliases.
        source.language = code.map(|code| if code == "cpython3" { "python" } else { code }.to_owned());
        source.entry = last("entrypoint")?.map(str::to_owned);
        source.flags = match code {
            Some("cppgmp") => vec!["-lgmpxx".to_owned(), "-lgmp".to_owned()],
            Some("cgmp") => vec!["-lgmp".to_owned()],
            _ => Vec::new(),
        };
        Ok(())
    }

    fn rules(&self) -> impl Iterator<Item = TimedRule> {
        self.entries.iter().flat_map(|entry| [&entry.whole].into_iter().chain(&entry.scoped)).cloned()
    }
}

fn default_rule(folder: &str) -> Rule {
    let Some((_, permitted, required)) = FOLDERS.iter().find(|(name, ..)| *name == folder) else {
        return Rule::default();
    };
    let verdicts = |codes: &str| {
        let sets = KATTIS_CODES.iter().filter(|(code, _)| codes.split(' ').any(|it| it == *code));
        (!codes.is_empty()).then(|| sets.flat_map(|(_, set)| *set).copied().collect::<Vec<_>>())
    };
    Rule { permitted: verdicts(permitted), required: verdicts(required), ..Rule::default() }
}

fn glob(pattern: &str, place: &Yaml) -> Result<GlobMatcher, Fault> {
    // No name has a space, so `{a, b}` means `{a,b}`.
    let glob = GlobBuilder::new(pattern.replace(' ', "").trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build();
    let glob =
        glob.map_err(|error| place.fault(format!("`{pattern}` is no glob: {}. Correct it.", error.kind())))?;
    Ok(glob.compile_matcher())
}

fn entry(
    problem: &Problem,
    groups: &[NamedGroup],
    stage: Stage,
    pattern: &str,
    yaml: &Yaml,
) -> Result<PatternEntry, Fault> {
    let mut scoped = Vec::new();
    for (key, inner) in yaml.entries()? {
        if RULE_KEYS.split(' ').chain(PROGRAM_KEYS.split(' ')).any(|known| known == key) {
            continue;
        }
        let scope = scope(problem, groups, key, &glob(key, inner)?);
        // A draft may lack the cases that `gen` is about to write.
        let is_draft = stage != Stage::Finished;
        if scope.cases.is_empty() && (key == "sample" || is_draft) {
            continue;
        }
        if scope.cases.is_empty() {
            return Err(inner.fault(format!(
                "`{key}` matches no group or case, and is not one of: {RULE_KEYS} {PROGRAM_KEYS}."
            )));
        }
        if let Some((unknown, value)) =
            inner.entries()?.iter().find(|(key, _)| !RULE_KEYS.split(' ').any(|it| it == key))
        {
            return Err(value.fault(format!("unknown key `{unknown}`. Use one of: {RULE_KEYS}.")));
        }
        let mut demand = demand(inner)?;
        if demand.rule.score.is_some() && scope.groups.is_empty() && !is_draft {
            let way_out = match &Vec::from_iter(groups.iter().map(|group| &group.name))[..] {
                [] => "Give the problem groups".to_owned(),
                names => format!("Name one of {}", some_of(names)),
            };
            return Err(
                inner.fault(format!("`{key}` matches no group, and only groups have a `score`. {way_out}."))
            );
        }
        demand.rule.scope = Some(scope);
        scoped.push(demand);
    }
    let (glob, whole) = (glob(pattern, yaml)?, demand(yaml)?);
    Ok(PatternEntry { pattern: pattern.to_owned(), glob, yaml: yaml.clone(), whole, scoped })
}

/// The cases and the groups that `key` stands for.
fn scope(problem: &Problem, groups: &[NamedGroup], key: &str, glob: &GlobMatcher) -> Scope {
    let is_named = |group: &&NamedGroup| {
        group.name == key || [&group.name].into_iter().chain(&group.folder).any(|name| glob.is_match(name))
    };
    let named: Vec<_> = groups.iter().filter(is_named).collect();
    let by_name = (0..problem.cases.len()).filter(|&case| covers_case(glob, &problem.cases[case].name));
    let mut cases: Vec<_> = by_name.chain(named.iter().flat_map(|group| &group.cases).copied()).collect();
    cases.sort_unstable();
    cases.dedup();
    Scope { pattern: key.to_owned(), cases, groups: named.iter().map(|group| group.name.clone()).collect() }
}

fn demand(yaml: &Yaml) -> Result<TimedRule, Fault> {
    let verdicts = |key| -> Result<_, Fault> {
        let Some(value) = yaml.get(key) else { return Ok(None) };
        let sets: Result<Vec<_>, _> =
            value.words()?.iter().map(|code| value.pick(code, &KATTIS_CODES)).collect();
        Ok(Some(sets?.concat()))
    };
    let score = |value: &Yaml| {
        let ends: Vec<f64> = value.words()?.iter().map(|word| word.parse().unwrap_or(f64::NAN)).collect();
        match ends[..] {
            [exact] if exact.is_finite() => Ok((exact, exact)),
            [least, most] if least <= most => Ok((least.max(f64::MIN), most.min(f64::MAX))),
            _ => Err(value.must_be("a number, or a list of the least and the greatest score")),
        }
    };
    let timing = match yaml.get("use_for_time_limit") {
        Some(value) => {
            let (lower, upper) = (Some(Some(TimeBound::Lower)), Some(Some(TimeBound::Upper)));
            let choices = [("false", Some(None)), ("true", None), ("lower", lower), ("upper", upper)];
            value.pick(&value.text()?.to_ascii_lowercase(), &choices)?
        }
        None => None,
    };
    let message = yaml.get("message").map(Yaml::text).transpose()?.filter(|text| !text.is_empty());
    let rule = Rule {
        scope: None,
        permitted: verdicts("permitted")?,
        required: verdicts("required")?,
        message: message.map(str::to_owned),
        score: yaml.get("score").map(score).transpose()?,
    };
    Ok(TimedRule { rule, timing })
}

fn impose(expectation: &mut Expectation, TimedRule { mut rule, timing }: TimedRule) {
    match timing.flatten() {
        Some(TimeBound::Lower) => {
            let permitted = rule.permitted.get_or_insert_with(|| Expectation::anything().verdicts);
            permitted.retain(|verdict| *verdict != Tle);
        }
        Some(TimeBound::Upper) => {
            rule.required.get_or_insert_with(|| vec![Tle]);
        }
        None => {}
    }
    let is_whole = rule.scope.is_none();
    let side = if rule.required.as_deref() == Some(&[Tle]) {
        Some(TimeBound::Upper)
    } else {
        rule.permitted.as_ref().filter(|permitted| !permitted.contains(&Tle)).map(|_| TimeBound::Lower)
    };
    let side = side.filter(|_| timing != Some(None));
    expectation.bounds.extend(side.map(|side| Bound { side, scope: rule.scope.clone() }));
    if let Some(permitted) = rule.permitted.as_ref().filter(|_| is_whole) {
        expectation.verdicts.retain(|verdict| permitted.contains(verdict));
    }
    if rule.required.as_ref().is_some_and(|required| !required.contains(&Ac)) {
        expectation.verdicts.retain(|verdict| *verdict != Ac);
    }
    if rule != Rule::default() {
        expectation.rules.push(rule);
    }
}
