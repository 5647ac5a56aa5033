//! The folders `submissions/` and `include/`, and what `submissions.yaml` expects of each submission.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::data::{Layout, Place};
use super::groups::Part;
use super::package::{Package, quoted, safe_name};
use super::program;
use crate::base::diagnostic::Fault;
use crate::base::folder::{self, name_of, stem_of, with_slashes};
use crate::base::wording::numbered;
use crate::engine::Toolkit;
use crate::format::KATTIS_FOLDERS;
use crate::model::{CASE_FAILURES, Goal, Problem, Rule, Scope, Solution, SolutionResult, Verdict};
use crate::score::earns;

/// Gives the name in the package of each of the problem's solutions, whose `results` are in the same order.
pub fn write(
    package: &mut Package,
    toolkit: &Toolkit<'_>,
    layout: &Layout,
    results: &[SolutionResult],
) -> Result<Vec<String>, Fault> {
    let problem = toolkit.problem;
    if problem.passing().next().is_none() {
        package.warnings.warn("the problem has no accepted solution, and `verifyproblem` asks for one");
    }
    include(package, problem)?;
    let (mut names, mut yaml) = (Vec::new(), String::new());
    for (solution, result) in problem.solutions.iter().zip(results) {
        let folder = match package.is_legacy() {
            true => legacy_folder(problem, layout, solution, result),
            false => current_folder(layout, solution, result),
        };
        let (name, language) = files(package, toolkit, solution, folder)?;
        let mut own = Vec::from_iter(language.map(|code| format!("language: {code}")));
        own.extend(solution.source.entry.as_ref().map(|entry| format!("entrypoint: {}", quoted(entry))));
        let mut entries = Entries(vec![BTreeMap::from([(String::new(), own)])]);
        let implied = (!package.is_legacy()).then(|| implied_rule(problem, solution, folder));
        for rule in implied.iter().chain(&solution.expectation.rules) {
            entries.add(problem, layout, solution, rule)?;
        }
        yaml += &entries.text(&name);
        names.push(name);
    }
    // The judge holds only the first failure against a folder, and so must the package.
    for folder in [Verdict::Wa, Verdict::Tle, Verdict::Re].map(folder_for) {
        if !package.is_legacy() && names.iter().any(|name| name.starts_with(folder)) {
            yaml += &format!("{folder}:\n  permitted: [AC, WA, TLE, RTE]\n");
        }
    }
    if !yaml.is_empty() {
        package.write("submissions/submissions.yaml", yaml)?;
    }
    Ok(names)
}

fn folder_for(verdict: Verdict) -> &'static str {
    let is_its = |(_, permitted, _): &&(_, &str, _)| permitted.ends_with(verdict.kattis_code());
    KATTIS_FOLDERS.iter().find(is_its).map_or("wrong_answer", |(name, ..)| name)
}

fn current_folder(layout: &Layout, solution: &Solution, result: &SolutionResult) -> &'static str {
    let expectation = &solution.expectation;
    // A share of the points is a wrong answer here, but is accepted there.
    let is_wrong = |place: &Place| {
        result
            .cases
            .get(place.case)
            .is_none_or(|it| it.verdict == Verdict::Wa && !(place.takes_shares && earns(it)))
    };
    let has_only_shares = result.verdict == Verdict::Wa && !layout.places.iter().any(is_wrong);
    match expectation.verdicts[..] {
        _ if expectation.goal == Goal::Partial || has_only_shares => "partially_accepted",
        [verdict] => folder_for(verdict),
        _ if !expectation.verdicts.contains(&Verdict::Ac) => "rejected",
        _ if expectation.score().is_some() => "partially_accepted",
        _ => "other",
    }
}

/// What the solution's own folder or tag asks, where its folder in the package does not say that.
fn implied_rule(problem: &Problem, solution: &Solution, folder: &str) -> Rule {
    const LEAST: f64 = 1e-6;
    let (expectation, verdicts) = (&solution.expectation, Some(solution.expectation.verdicts.clone()));
    let best = problem.scoring.groups.first().and_then(|root| root.highest);
    match folder {
        "partially_accepted" if expectation.score().is_none() => {
            Rule { score: best.map(|best| (LEAST, best - LEAST)), ..Rule::default() }
        }
        "other" => Rule { permitted: verdicts, ..Rule::default() },
        "rejected" if expectation.verdicts != CASE_FAILURES => Rule { required: verdicts, ..Rule::default() },
        _ => Rule::default(),
    }
}

/// A legacy folder names one verdict, and its grader accepts whatever passes a group.
fn legacy_folder(
    problem: &Problem,
    layout: &Layout,
    solution: &Solution,
    result: &SolutionResult,
) -> &'static str {
    let expectation = &solution.expectation;
    if result.cases.is_empty() || result.verdict == Verdict::Skip {
        let first = expectation.verdicts.first().copied().unwrap_or(Verdict::Wa);
        return if expectation.goal == Goal::Partial { "partially_accepted" } else { folder_for(first) };
    }
    if !problem.scoring.scored || result.verdict == Verdict::Ac {
        return folder_for(result.verdict);
    }
    let failure = |part: &Part| {
        let required = part.requires.iter().flat_map(|&subtask| problem.scoring.cases_of(subtask));
        let unmet = required.map(|case| &result.cases[case]).find(|case| case.verdict.is_failure());
        let mut own = part.cases.iter().map(|&case| &result.cases[case]);
        let passes = |case: &&_| if part.max > 0.0 { earns(case) } else { case.verdict == Verdict::Ac };
        let is_accepted = part.is_sum && own.clone().any(|case| passes(&case));
        unmet.or(own.find(|case| !passes(case) && !is_accepted)).map(|case| case.verdict)
    };
    let failures: Option<Vec<_>> = layout.groups.iter().map(|(_, part)| failure(part)).collect();
    failures.and_then(|all| all.first().copied()).map_or("partially_accepted", folder_for)
}

/// Writes the solution. Gives its name, and its language if no extension tells that.
fn files(
    package: &mut Package,
    toolkit: &Toolkit<'_>,
    solution: &Solution,
    folder: &str,
) -> Result<(String, Option<String>), Fault> {
    let (problem, source) = (toolkit.problem, &solution.source);
    let mut program =
        program::stand_alone(program::files(toolkit, source)?, problem, source, &mut package.warnings)?;
    // Staging adds a `package.json` that a single file can do without.
    let is_folder = source.path.is_dir();
    program.files.retain(|file| !file.supplied && (is_folder || !file.path.ends_with("package.json")));
    let (own, stem) = (safe_name(&name_of(&source.path)), safe_name(&stem_of(&source.path)));
    let is_free = |name: &String| !package.root.join(format!("submissions/{folder}/{name}")).exists();
    // A Java file has to keep the name of its class, so it may need a folder.
    let is_single = matches!(&program.files[..], [file] if file.path == Path::new(&name_of(&source.path)));
    let is_single = is_single && is_free(&own);
    let name = if is_single { own } else { numbered(stem).find(is_free).unwrap_or_default() };
    for file in &program.files {
        let inner = if is_single { String::new() } else { format!("/{}", with_slashes(&file.path)) };
        package.write(&format!("submissions/{folder}/{name}{inner}"), &file.content)?;
    }
    let language = language_code(&program.language.name);
    let is_plain = language_code(&problem.language_name(&program.main)) == language;
    Ok((format!("{folder}/{name}"), (!is_plain).then(|| language.to_owned())))
}

fn language_code(name: &str) -> &str {
    if matches!(name, "python" | "pypy") { "python3" } else { name }
}

/// In the format a language's own folder replaces `default/`, so each gets those files too.
fn include(package: &Package, problem: &Problem) -> Result<(), Fault> {
    let Some(include) = &problem.build.submitted.include else { return Ok(()) };
    let shared = folder::entries(&include.join("default")).unwrap_or_default();
    for language in folder::list(include)? {
        let own = folder::list(&language.path)?;
        let others = shared.iter().filter(|file| own.iter().all(|it| it.name != file.name));
        for file in own.iter().chain(others) {
            package.copy(&file.path, &format!("include/{}/{}", language_code(&language.name), file.name))?;
        }
    }
    Ok(())
}

/// One submission's entries in `submissions.yaml`. Each has the lines for a scope, or under "" for all cases.
struct Entries(Vec<BTreeMap<String, Vec<String>>>);

impl Entries {
    fn add(
        &mut self,
        problem: &Problem,
        layout: &Layout,
        solution: &Solution,
        rule: &Rule,
    ) -> Result<(), Fault> {
        let cases = rule.scope.as_ref().map(|scope| glob(layout, scope)).unwrap_or_default();
        for (key, verdicts) in [("permitted", &rule.permitted), ("required", &rule.required)] {
            let Some(verdicts) = verdicts else { continue };
            let codes = BTreeSet::from_iter(verdicts.iter().map(|verdict| verdict.kattis_code()));
            self.put(&cases, key, format!("[{}]", Vec::from_iter(codes).join(", ")));
        }
        if let Some(message) = &rule.message {
            self.put(&cases, "message", quoted(message));
        }
        let Some((least, most)) = rule.score else { return Ok(()) };
        let (least, most) = (least.max(0.0), most.min(1e15));
        let score = if least == most { least.to_string() } else { format!("[{least}, {most}]") };
        let Some(scope) = &rule.scope else {
            self.put("", "score", score);
            return Ok(());
        };
        for name in &scope.groups {
            let own = layout.groups.iter().filter(|(_, part)| part.name == *name);
            let [(path, _)] = own.collect::<Vec<_>>()[..] else {
                return Err(Fault::problem(format!(
                    "{} has to get a score in `{name}`, which is no group of its own in the package.",
                    problem.show(&solution.source.path)
                ))
                .help("State the total score in submissions.yaml in place of that."));
            };
            self.put(path, "score", score.clone());
        }
        Ok(())
    }

    /// A key can be in an entry only once, so a second rule of its kind goes into a further one.
    fn put(&mut self, scope: &str, key: &str, value: String) {
        let has_key = |entry: &BTreeMap<String, Vec<String>>| {
            entry.get(scope).is_some_and(|lines| lines.iter().any(|line| line.starts_with(key)))
        };
        let at = self.0.iter().take_while(|entry| has_key(entry)).count();
        self.0.resize(self.0.len().max(at + 1), BTreeMap::new());
        self.0[at].entry(scope.to_owned()).or_default().push(format!("{key}: {value}"));
    }

    /// Each further entry spells the name as another glob.
    fn text(&self, name: &str) -> String {
        let mut text = String::new();
        for (at, entry) in
            self.0.iter().enumerate().filter(|(_, it)| it.values().any(|lines| !lines.is_empty()))
        {
            text += &format!("{}:\n", quoted(&one_of(vec![name; at + 1])));
            for (scope, lines) in entry {
                let indent = if scope.is_empty() { "  " } else { "    " };
                text.extend((!scope.is_empty()).then(|| format!("  {}:\n", quoted(scope))));
                text.extend(lines.iter().map(|line| format!("{indent}{line}\n")));
            }
        }
        text
    }
}

/// The glob for the scope's cases: each folder that holds no others, and single cases for the rest.
fn glob(layout: &Layout, scope: &Scope) -> String {
    let is_whole = |folder: &str| {
        let inside = layout.places.iter().filter(|it| Path::new(&it.name).starts_with(folder));
        inside.map(|place| place.case).all(|case| scope.cases.contains(&case))
    };
    let own = layout.places.iter().filter(|place| scope.cases.contains(&place.case));
    let mut names: Vec<_> = own
        .map(|place| {
            place.name.rsplit_once('/').map(|it| it.0).filter(|it| is_whole(it)).unwrap_or(&place.name)
        })
        .collect();
    names.dedup();
    one_of(names)
}

fn one_of(names: Vec<&str>) -> String {
    if let [name] = names[..] { name.to_owned() } else { format!("{{{}}}", names.join(",")) }
}
