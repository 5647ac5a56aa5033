//! Scoring as of 2025-09, and in the spellings of its drafts.

use super::data::{DataFolder, DataItem};
use super::settings::{Metadata, Version};
use crate::base::diagnostic::Fault;
use crate::format::yaml::Yaml;
use crate::model::{PointsAre, Problem, ScoreMode, Scoring, Subtask};

/// What a group's file says about its score.
#[derive(Default)]
struct Stated<'a> {
    /// `Some(None)` is `unbounded`.
    max: Option<Option<f64>>,
    fold: Option<ScoreMode>,
    requires: Option<&'a Yaml>,
}

pub fn read(problem: &Problem, settings: &Metadata, data: &DataFolder) -> Result<Scoring, Fault> {
    let fault =
        |folder: &DataFolder, why: &str| problem.fault(&problem.root.join("data").join(&folder.name), why);
    let Some(secret) = data.folders().find(|folder| folder.name == "secret") else {
        let folder = problem.show_inner("data/secret");
        return Err(Fault::problem(format!("{folder} has no cases, so nothing can be scored. Add some.")));
    };
    let whole = stated(secret)?;
    let (max, fold) = (whole.max.unwrap_or(Some(100.0)), whole.fold.unwrap_or(ScoreMode::Sum));
    let is_draft = settings.version == Version::Draft;
    let has_groups = secret.folders().any(|folder| folder.has_config || is_draft);
    if has_groups && secret.items.iter().any(|item| matches!(item, DataItem::Case(_))) {
        return Err(fault(secret, "holds both cases and groups. Move the cases into a group."));
    }
    let groups: Vec<&DataFolder> = if has_groups { secret.folders().collect() } else { vec![secret] };
    for nested in groups.iter().flat_map(|group| group.all().split_off(1)) {
        if let Stated { max: Some(_), .. } | Stated { fold: Some(_), .. } | Stated { requires: Some(_), .. } =
            stated(nested)?
        {
            return Err(fault(
                nested,
                "is a scored group inside another. Move it up, to lie directly in secret/.",
            ));
        }
    }

    let stated: Vec<_> = groups.iter().map(|group| stated(group)).collect::<Result<_, _>>()?;
    let unstated = stated.iter().filter(|group| group.max.is_none()).count();
    let remainder = max.map(|max| max - stated.iter().filter_map(|group| group.max?).sum::<f64>());
    let implied_max = match fold {
        _ if !has_groups => max,
        _ if !is_draft => None,
        ScoreMode::Sum => remainder.map(|remainder| remainder.max(0.0) / unstated as f64),
        _ => max,
    };
    let samples = data.folders().find(|folder| folder.name == "sample").map_or(0..0, |it| it.cases.clone());
    let (name, cases) = ("sample".into(), samples.map(|case| (case, None)).collect());
    let mut subtasks = vec![Subtask { name, cases, fold: ScoreMode::PassFail, ..Subtask::default() }];
    for (group, own) in groups.iter().zip(&stated) {
        let own_max = own.max.unwrap_or(implied_max);
        let own_fold = own.fold.unwrap_or(if has_groups { ScoreMode::PassFail } else { fold });
        if own_max.is_none() && (max.is_some() || own_fold == ScoreMode::PassFail) {
            return Err(fault(group, "has no maximum score. Set `max_score` in its test_group.yaml."));
        }
        let worth =
            own_max.map(|max| if own_fold == ScoreMode::Sum { max / group.cases.len() as f64 } else { max });
        let mut requires = Vec::new();
        for value in [whole.requires, own.requires].into_iter().flatten() {
            for name in value.words()? {
                let earlier =
                    subtasks.iter().position(|it| it.name == name || it.name == format!("secret/{name}"));
                requires.push(earlier.ok_or_else(|| {
                    value.fault(format!(
                        "`{name}` is no group before {}. Name `sample` or an earlier group.",
                        group.name
                    ))
                })?);
            }
        }
        let (name, cases) = (group.name.clone(), group.cases.clone().map(|case| (case, worth)).collect());
        subtasks.push(Subtask { name, cases, max: own_max, fold: own_fold, requires, scored: true });
    }
    // Drafts worked the maximum out from the groups.
    let maxima = subtasks[1..].iter().map(|subtask| subtask.max);
    let max = if is_draft && whole.max.is_none() && fold == ScoreMode::Sum { maxima.sum() } else { max };
    Ok(Scoring::of_subtasks(subtasks, fold, max, PointsAre::Kattis))
}

fn stated(folder: &DataFolder) -> Result<Stated<'_>, Fault> {
    let config = &folder.config;
    let drafted = config.any(&["scoring", "grading"]);
    let get = |key: &str, older: &[&str]| config.get(key).or_else(|| drafted?.any(older));
    let folds = [("pass-fail", ScoreMode::PassFail), ("sum", ScoreMode::Sum), ("min", ScoreMode::Min)];
    let fold = get("score_aggregation", &["aggregation"]).map(|value| value.choice(&folds)).transpose()?;
    let mut max = match get("max_score", &["max_score", "score"]) {
        Some(value) if value.text()? == "unbounded" => Some(None),
        Some(value) => Some(Some(value.number(0.0, 1e15)?)),
        None => None,
    };
    // In the first draft, `score` was that of each case.
    let is_per_case =
        config.get("grading").is_some_and(|it| it.get("max_score").is_none() && it.get("score").is_some());
    if is_per_case && fold.map_or(folder.name == "secret", |fold| fold == ScoreMode::Sum) {
        max = max.map(|max| max.map(|each| each * folder.cases.len() as f64));
    }
    Ok(Stated { max, fold, requires: get("require_pass", &["require_pass", "require-pass"]) })
}
