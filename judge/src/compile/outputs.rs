//! Stages a solution of an output-only task that is a folder of outputs.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::plan::BuildPlan;
use super::policy::Reason;
use super::stage::Staging;
use crate::base::diagnostic::Fault;
use crate::base::folder;
use crate::language::{Language, Template, Usage};
use crate::model::{Problem, Source};

/// This stands where a program has its language.
pub const LANGUAGE: &str = "outputs";

/// What the stage calls the output for a case.
pub fn staged_name(case: &str) -> String {
    blake3::hash(case.as_bytes()).to_string()
}

/// Gives `None` if the folder holds no output but a source, and so is a program.
pub fn plan(stage: &mut Staging<'_>, problem: &Problem, source: &Source) -> Result<Option<BuildPlan>, Fault> {
    let owners = owners(problem);
    let (mut outputs, mut others) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for entry in folder::walk(&source.path) {
        let entry = entry.map_err(|error| Fault::file("read", &source.path, &error.into()))?;
        let inner = entry.path().strip_prefix(&source.path).unwrap_or(entry.path());
        // The longest end of its path that names anything decides, so that `a/1.out` is not taken for `1.out`.
        let ends = (0..inner.iter().count()).map(|skipped| PathBuf::from_iter(inner.iter().skip(skipped)));
        match ends.filter_map(|end| owners.get(&end)).next() {
            _ if entry.file_type().is_dir() || entry.depth() == 0 => {}
            Some(Some(case)) => outputs.entry(*case).or_default().push(entry.into_path()),
            _ => others.push(entry.into_path()),
        }
    }
    if outputs.is_empty() && others.iter().any(|file| problem.languages.knows(file)) {
        return Ok(None);
    }

    let home = stage.policy.home().to_owned();
    let language = Language { run: Template::from_words(["{main}"]), ..Language::blank(LANGUAGE) };
    let mut plan = BuildPlan::new(language, home.clone());
    for (case, files) in &outputs {
        let [file] = &files[..] else {
            plan.refusal = Some(format!(
                "There are several outputs for the case {case}: {}. Keep one.",
                problem.show_some(files)
            ));
            return Ok(Some(plan));
        };
        let place = home.join(staged_name(case));
        // A link could lead to the expected file. A folder that really holds it was named by the caller.
        if !(file.is_symlink() || source.path.is_symlink()) {
            stage.add(file, place, Usage::Opened, false)?;
        } else if !file.is_file() {
            stage.withhold(file, Reason::Outside);
        } else {
            stage.offer(file, place, Usage::Opened, false)?;
        }
    }
    plan.refusal = stage.withheld.first().map(|file| file.explain());
    if outputs.is_empty() {
        let example = problem.cases.first().and_then(|case| problem.output_names(&case.name).next());
        let (folder, example) = (problem.show(&source.path), example.unwrap_or_default());
        let example = example.display();
        plan.refusal =
            Some(format!("{folder} holds no output. Name each like its expected file, as in {example}."));
    } else if !others.is_empty() {
        let others = problem.show_some(&others);
        plan.remark = format!("warning: not the output for one case, and so not used: {others}.\n");
    }
    Ok(Some(plan))
}

/// The case that each name stands for, or `None` if it could stand for several.
fn owners(problem: &Problem) -> HashMap<PathBuf, Option<&str>> {
    let mut owners = HashMap::<PathBuf, (usize, Option<&str>)>::new();
    for case in &problem.cases {
        for name in problem.output_names(&case.name) {
            // A whole name comes before the end of a longer one.
            for skipped in 0..name.iter().count() {
                let end = PathBuf::from_iter(name.iter().skip(skipped));
                let (rank, own) = (skipped.min(1), Some(case.name.as_str()));
                let known = owners.entry(end).or_insert((rank, own));
                if rank < known.0 {
                    *known = (rank, own);
                } else if rank == known.0 && known.1 != own {
                    known.1 = None;
                }
            }
        }
    }
    owners.into_iter().map(|(name, (_, case))| (name, case)).collect()
}
