//! BAPCtools lists a package's cases in `generators.yaml`, and many repositories leave the files out.

use std::collections::BTreeSet;
use std::path::Path;

use super::data::INPUT_ENDINGS;
use crate::base::diagnostic::Fault;
use crate::base::folder;
use crate::base::wording::some_of;
use crate::format::foreign::ungenerated;
use crate::format::yaml::{Value, Yaml};
use crate::model::Problem;

/// A map with none of these keys is a folder.
const CASE_KEYS: [&str; 6] = ["generate", "copy", "in", "input", "count", "interaction"];

pub fn refuse_ungenerated(problem: &mut Problem) -> Result<(), Fault> {
    let path = problem.root.join("generators/generators.yaml");
    let list = Yaml::read(problem, &path, &Default::default())?;
    let mut missing = Vec::new();
    for (name, group) in items(&list).filter(|(name, _)| matches!(*name, "sample" | "secret")) {
        find_missing(group, &problem.root.join("data").join(name), name, &mut missing);
    }
    match missing.is_empty() {
        true => Ok(()),
        false => Err(ungenerated(problem, &path, &some_of(&missing), "`bt generate`")),
    }
}

/// What a folder's `data` holds. It is a map, or a list of maps whose names get a number in front.
fn items(folder: &Yaml) -> impl Iterator<Item = (&str, &Yaml)> {
    let maps = folder.get("data").map_or(&[][..], |data| match &data.value {
        Value::List(maps) => maps,
        _ => std::slice::from_ref(data),
    });
    maps.iter().flat_map(|map| map.entries().unwrap_or_default()).map(|(name, item)| (name.as_str(), item))
}

/// The numbering differs between versions of BAPCtools, so cases are known by their own names and their count.
fn find_missing(listed: &Yaml, path: &Path, shown: &str, missing: &mut Vec<String>) {
    let (folders, files): (Vec<_>, Vec<_>) =
        folder::entries(path).unwrap_or_default().into_iter().partition(|entry| entry.is_folder);
    let stems = files
        .iter()
        .filter_map(|file| INPUT_ENDINGS.iter().find_map(|ending| file.name.strip_suffix(ending)));
    let stems: BTreeSet<_> = stems.collect();
    let (mut cases, mut folders, before) = (0, folders, missing.len());
    for (name, item) in items(listed) {
        if matches!(item.value, Value::Map(_)) && item.any(&CASE_KEYS).is_none() {
            let is_it = |it: &str| it == name || it.split_once('-').map_or("", |(_, rest)| rest) == name;
            let found =
                folders.iter().position(|folder| is_it(&folder.name)).map(|at| folders.remove(at).path);
            find_missing(item, &found.unwrap_or_default(), &format!("{shown}/{name}"), missing);
        } else {
            cases += count(item);
            if !stems.iter().any(|stem| stem.contains(name.trim_end_matches(".in"))) {
                missing.push(format!("{shown}/{name}"));
            }
        }
    }
    if missing.len() == before && stems.len() < cases {
        missing.push(format!("{} of the {cases} in {shown}", cases - stems.len()));
    }
}

/// `count` is a number, a list, or a range such as `1..=5`.
fn count(case: &Yaml) -> usize {
    let number = |text: &str| match text.split_once("..=") {
        Some((first, last)) => Some(last.parse::<i16>().ok()?.abs_diff(first.parse().ok()?) as usize + 1),
        None => text.parse::<u16>().ok().map(usize::from),
    };
    match case.get("count").map(|count| &count.value) {
        Some(Value::List(items)) => items.len(),
        Some(Value::Text(text)) => number(text).unwrap_or(1),
        _ => 1,
    }
}
