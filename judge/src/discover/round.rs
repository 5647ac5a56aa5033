//! A flat round: one folder with `a.cpp` and `b.cpp`, and cases that are named after them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::boundary::Boundary;
use crate::base::folder::{self, Entry};
use crate::format::imported::Suite;
use crate::format::native::{Extent, role, sources};

/// A file or folder that may be named after a solution.
#[derive(Clone, Debug)]
pub struct Item {
    pub entry: Entry,
    pub kind: ItemKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// A source file in the round's own folder.
    Source,
    /// A source file further down, or a folder with sources and no cases.
    OtherSources,
    /// An input, or a folder of cases.
    Cases,
    /// Another tool's file of cases. Its entry has the name of its source, less the extension.
    Suite,
    /// `tests/a/` with a `problem.json`, which holds for cases elsewhere too.
    Settings,
    /// A folder that is a problem in its own right.
    Problem,
    /// A folder of further problems.
    Problems,
    Other,
}

/// A solution's name, and all that is named after it.
struct NamedItems {
    name: String,
    items: Vec<Item>,
}

pub struct Assignment {
    pub is_round: bool,
    owners: Vec<NamedItems>,
    /// What no problem has taken.
    pub rest: Vec<Item>,
    /// The generators and brute forces that are named after no solution.
    shared: Vec<Entry>,
}

/// Gives each item to the solution that it is named after, if that solution has cases.
pub fn assign(items: Vec<Item>) -> Assignment {
    // What has a suite is a solution, even if it is called `B_Spell_Checker.cpp`.
    let suites = items.iter().filter(|item| item.kind == ItemKind::Suite);
    let with_suite: HashSet<_> = suites.map(|item| &*item.entry.name).collect();
    let is_solution = |item: &&Item| {
        item.is_solution() || (item.kind == ItemKind::Source && with_suite.contains(item.entry.stem()))
    };
    let solutions = || items.iter().filter(is_solution).map(|item| item.entry.stem());
    let all: HashMap<_, _> =
        solutions().enumerate().map(|(index, name)| (name.to_lowercase(), index)).collect();
    let with_cases: HashSet<_> =
        items.iter().filter(|it| it.has_cases()).filter_map(|it| it.owner(&all)).collect();
    let (mut indexes, mut owners) = (HashMap::new(), Vec::new());
    for name in solutions().filter(|name| with_cases.contains(&all[&name.to_lowercase()])) {
        indexes.entry(name.to_lowercase()).or_insert_with(|| {
            owners.push(NamedItems { name: name.to_owned(), items: Vec::new() });
            owners.len() - 1
        });
    }
    let mut rest = Vec::new();
    for item in items {
        item.owner(&indexes).map_or(&mut rest, |index| &mut owners[index].items).push(item);
    }
    let sources = rest.iter().filter(|item| item.kind == ItemKind::Source).map(|item| &item.entry);
    let shared =
        sources.filter(|it| sources::is_generator(it.stem()) || sources::is_called_reference(it.stem()));
    Assignment { is_round: is_round(&owners, &rest), shared: shared.cloned().collect(), owners, rest }
}

/// It takes two solutions with cases of their own, or one beside another whose name is a letter too, or one with a suite.
fn is_round(owners: &[NamedItems], rest: &[Item]) -> bool {
    let is_all_owned = !rest.iter().any(|item| item.kind == ItemKind::Cases);
    // `a.in` and `b.in` may be two cases of one problem, and they surely are if `c.in` has no solution.
    let is_plain = |owner: &NamedItems| {
        let is_bare =
            |item: &Item| !item.entry.is_folder && item.entry.stem().eq_ignore_ascii_case(&owner.name);
        owner.items.iter().any(|item| item.has_cases() && !is_bare(item))
    };
    let is_letter = |name: &str| matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    let counts = |owner: &&NamedItems| is_plain(owner) || (is_all_owned && !role::is_number(&owner.name));
    let with_suite = owners.iter().filter(|owner| owner.has_suite()).count();
    match owners {
        // Whoever calls a source `main.cpp` keeps each problem in a folder, which has the better name.
        [only] if with_suite == 1 && role::is_among(&only.name, "main sol solution code") => false,
        _ if with_suite > 1 || (with_suite == 1 && is_all_owned) => true,
        [only] => {
            let has_neighbour = rest.iter().any(|item| item.is_solution() && is_letter(item.entry.stem()));
            is_all_owned && is_plain(only) && is_letter(&only.name) && has_neighbour
        }
        _ => owners.iter().filter(counts).count() > 1,
    }
}

impl NamedItems {
    fn has_suite(&self) -> bool {
        self.items.iter().any(|item| item.kind == ItemKind::Suite)
    }
}

impl Item {
    fn has_cases(&self) -> bool {
        matches!(self.kind, ItemKind::Cases | ItemKind::Problem | ItemKind::Suite | ItemKind::Settings)
    }

    fn is_solution(&self) -> bool {
        self.kind == ItemKind::Source && sources::may_name_problem(self.entry.stem())
    }

    /// The longest of `names` that its name starts with. `a1.in` starts with `a`, but `ab.in` does not.
    fn owner(&self, names: &HashMap<String, usize>) -> Option<usize> {
        let name = self.entry.name.to_lowercase();
        if matches!(self.kind, ItemKind::Problem | ItemKind::Problems | ItemKind::Suite | ItemKind::Settings)
        {
            return names.get(&name).copied().filter(|_| self.kind != ItemKind::Problems);
        }
        let splits_a_number =
            |at: usize, next: char| next.is_numeric() && name[..at].ends_with(char::is_numeric);
        let ends =
            name.char_indices().filter(|&(at, next)| !next.is_alphabetic() && !splits_a_number(at, next));
        ends.map(|(at, _)| at).chain([name.len()]).rev().find_map(|end| names.get(&name[..end]).copied())
    }
}

impl Assignment {
    /// A problem for each solution in `folder` that has no cases yet, so that one can be added.
    pub fn drafts(&self, folder: &Path) -> Vec<Boundary> {
        let solutions = self.rest.iter().filter(|item| item.is_solution());
        let drafts = solutions
            .map(|item| self.problem(item.entry.stem(), folder, vec![item.clone()], Some(Vec::new())));
        drafts.collect()
    }

    /// A problem for each solution in `folder` that has cases. Outside a round, only a folder with a
    /// solution's very name counts as its cases.
    pub fn take_problems(&mut self, folder: &Path, is_round: bool) -> Vec<Boundary> {
        let mut problems = Vec::new();
        for owner in std::mem::take(&mut self.owners) {
            let is_certain =
                is_round || owner.has_suite() || owner.items.iter().any(|it| it.kind == ItemKind::Settings);
            let NamedItems { name, mut items } = owner;
            let is_alone = items.iter().filter(|item| item.has_cases()).count() == 1;
            let own_folder = items.iter().position(|item| {
                let is_namesake =
                    item.entry.is_folder && item.entry.name.to_lowercase() == name.to_lowercase();
                let is_near =
                    is_round || folder::parent(&item.entry.path).is_some_and(|parent| parent == folder);
                item.kind == ItemKind::Problem
                    || (item.kind == ItemKind::Settings && is_alone)
                    || (item.kind == ItemKind::Cases && is_namesake && is_alone && is_near)
            });
            if own_folder.is_none() && !is_certain {
                self.rest.extend(items);
                continue;
            }
            let own_folder = own_folder.map(|index| items[index].entry.clone());
            let suites = items.extract_if(.., |item| item.kind == ItemKind::Suite);
            let suites =
                suites.map(|Item { entry, .. }| Suite { name: entry.name, file: entry.path }).collect();
            let (programs, mut others): (Vec<_>, Vec<_>) =
                items.into_iter().partition(|it| it.kind == ItemKind::Source);
            let mut problem = match own_folder {
                Some(own) => {
                    others.retain(|item| item.entry.path != own.path);
                    self.rest.extend(others);
                    self.problem(&own.name, &own.path, programs, None)
                }
                None => {
                    let parts: Vec<_> = others.into_iter().map(|item| item.entry.path).collect();
                    self.problem(&name, folder, programs, Some(parts))
                }
            };
            problem.extent.suites = suites;
            problems.push(problem);
        }
        problems
    }

    fn problem(&self, name: &str, root: &Path, programs: Vec<Item>, parts: Option<Vec<PathBuf>>) -> Boundary {
        let beside = programs.into_iter().map(|item| without_prefix(item.entry, name)).collect();
        let extent = Extent { parts, beside, shared: self.shared.clone(), ..Extent::default() };
        Boundary::new(name, root, extent)
    }
}

/// To the problem `a`, the file `a_checker.py` is `checker.py`.
fn without_prefix(mut entry: Entry, problem: &str) -> Entry {
    if entry.stem().len() > problem.len()
        && let Some(rest) = entry.name.get(problem.len()..)
    {
        entry.name = rest.trim_start_matches(role::is_separator).to_owned();
    }
    entry
}
