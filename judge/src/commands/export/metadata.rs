//! `problem.yaml`, and the files in which DOMjudge looks for the time limit.

use walkdir::WalkDir;

use super::package::{Package, quoted};
use super::statement::Names;
use super::tools::Checking;
use crate::base::diagnostic::Fault;
use crate::base::folder::size_of_files;
use crate::base::units::{KIB, MIB};
use crate::cache::content_hash;
use crate::engine::Toolkit;

/// Judges refuse a longer source, unless the package allows it.
const USUAL_CODE_KIB: u64 = 128;

pub fn write(
    package: &mut Package,
    toolkit: &Toolkit<'_>,
    names: &Names,
    checking: &Checking,
) -> Result<(), Fault> {
    let (problem, rules) = (toolkit.problem, &toolkit.problem.limit_rules);
    let (is_scored, is_interactive) = (problem.scoring.scored, problem.task.interactor().is_some());
    let (kind, seconds) =
        (if is_scored { "scoring" } else { "pass-fail" }, problem.limits.time.as_secs_f64());
    let (mut lines, mut limits) = (Vec::new(), Vec::new());
    if package.is_legacy() {
        let name = names.get("en").or(names.values().next()).unwrap_or(&problem.name);
        lines.extend([format!("name: {}", quoted(name)), format!("type: {kind}")]);
        if checking.is_custom {
            let interactive = if is_interactive { " interactive" } else { "" };
            let score = if checking.gives_scores { " score" } else { "" };
            lines.push(format!("validation: custom{interactive}{score}"));
        }
        lines.extend(
            (!checking.flags.is_empty()).then(|| format!("validator_flags: {}", checking.flags.join(" "))),
        );
        lines.extend(is_scored.then(|| "grading:\n  show_test_data_groups: true".to_owned()));
        limits.push(format!("time_multiplier: {}", rules.accepted_margin));
        limits.push(format!("time_safety_margin: {}", rules.too_slow_margin));
        package.write("domjudge-problem.ini", format!("timelimit = {seconds}\n"))?;
        package.write(".timelimit", format!("{seconds}\n"))?;
    } else {
        lines.push("problem_format_version: 2025-09".to_owned());
        lines.push(if is_interactive {
            format!("type: [{kind}, interactive]")
        } else {
            format!("type: {kind}")
        });
        lines.push("name:".to_owned());
        lines.extend(names.iter().map(|(code, name)| format!("  {}: {}", quoted(code), quoted(name))));
        limits.push(format!("time_limit: {seconds}"));
        // The limit has to be a multiple of this.
        limits.extend((seconds.fract() != 0.0).then(|| format!("time_resolution: {seconds}")));
    }
    limits.push(format!("memory: {}", problem.limits.memory.div_ceil(MIB)));
    limits.push(format!("output: {}", problem.limits.output.div_ceil(MIB)));
    let code = longest_submission(package).div_ceil(KIB);
    limits.extend((code > USUAL_CODE_KIB).then(|| format!("code: {code}")));
    lines.extend([format!("uuid: {}", uuid(toolkit)?), format!("limits:\n  {}\n", limits.join("\n  "))]);
    package.write("problem.yaml", lines.join("\n"))
}

fn longest_submission(package: &Package) -> u64 {
    let submissions = WalkDir::new(package.root.join("submissions")).min_depth(2).max_depth(2);
    submissions.into_iter().flatten().map(|entry| size_of_files(entry.path())).max().unwrap_or(0)
}

/// An archive updates the problem that has the same one, so it rests on what seldom changes.
fn uuid(toolkit: &Toolkit<'_>) -> Result<String, Fault> {
    let (problem, input) = (toolkit.problem, &toolkit.cases()[0].input);
    let first = content_hash(input)?;
    let title = problem.title.as_ref().unwrap_or(&problem.name);
    let hex = blake3::keyed_hash(first.as_bytes(), title.as_bytes()).to_hex();
    Ok(format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30]))
}
