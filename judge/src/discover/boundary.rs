//! Decides where each problem begins. It is a pure function of a [`Listing`].
//!
//! A folder with a marker is one problem, with all that is under it. Cases may lie at any depth, so
//! elsewhere they belong to the nearest folder above them that has solutions, or else to the path given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::round::{self, Item, ItemKind};
use crate::base::folder::{self, Entry};
use crate::format::imported::{Suite, compete};
use crate::format::native::cases::holds_programs;
use crate::format::native::role::{self, Role};
use crate::format::native::{Extent, sources};
use crate::language::Languages;

/// One problem that was found.
#[derive(Clone, Debug, Default)]
pub struct Boundary {
    pub name: String,
    pub root: PathBuf,
    pub extent: Extent,
    /// The problems among `extent.nested` that have no marker, so their cases may have been meant for this one.
    pub guessed: Vec<PathBuf>,
}

impl Boundary {
    pub fn new(name: &str, root: &Path, extent: Extent) -> Self {
        Self { name: name.to_owned(), root: root.to_owned(), extent, guessed: Vec::new() }
    }

    pub fn at(root: &Path) -> Self {
        Self::new(&folder::name_of(root), root, Extent::default())
    }
}

/// What lies among the problems and belongs to none.
#[derive(Clone, Debug, Default)]
pub struct Strays {
    /// Sources, and folders of sources, that have no cases.
    pub caseless: Vec<PathBuf>,
    /// Inputs and folders of cases, in a flat round, that are named after no solution.
    pub unowned: Vec<PathBuf>,
    pub other: Vec<PathBuf>,
    /// The sources that problems are named after. They are no strays, but some of `caseless` may be their modules.
    pub members: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Split {
    /// They are in natural order, and a problem comes before those in its folder.
    pub problems: Vec<Boundary>,
    /// The problems of a flat round that have a solution but no case yet.
    pub drafts: Vec<Boundary>,
    pub strays: Strays,
}

/// The problems in or under `top`. There are none if nothing there looks like a case or a problem.
pub fn split(top: &Listing, languages: &Languages) -> Split {
    let (node, mut split) = (Node::new(top, languages), Split::default());
    match node.kind {
        FolderKind::Empty => {}
        FolderKind::Cases | FolderKind::Problem => split.problems.push(node.whole()),
        FolderKind::Collection => node.collect(&mut split),
    }
    // `tests/a/problem.json` beside `a.cpp` is found both by its marker and by its solution.
    let named = split.problems.iter().filter(|it| !it.extent.beside.is_empty());
    let named = named.flat_map(|it| it.extent.parts.as_deref().unwrap_or(std::slice::from_ref(&it.root)));
    let named: HashSet<_> = named.cloned().collect();
    split.problems.retain(|problem| !problem.extent.beside.is_empty() || !named.contains(&problem.root));
    split
}

pub fn holds_cases(top: &Listing, languages: &Languages) -> bool {
    Node::new(top, languages).kind != FolderKind::Empty
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FolderKind {
    Empty,
    /// It has cases but no solutions, so it may be a part of a problem.
    Cases,
    Problem,
    /// It holds problems, in folders or as a flat round.
    Collection,
}

/// A folder, with what its contents suggest.
struct Node<'a> {
    listing: &'a Listing,
    languages: &'a Languages,
    children: Vec<Node<'a>>,
    loose: LooseFiles,
    kind: FolderKind,
    /// It is a problem or holds one, even if it has a name such as `tests`.
    is_certain: bool,
    is_round: bool,
}

impl<'a> Node<'a> {
    fn new(listing: &'a Listing, languages: &'a Languages) -> Self {
        let children: Vec<_> = listing.folders.iter().map(|folder| Self::new(folder, languages)).collect();
        let is_certain = listing.has_settings
            || (listing.has_marker() && listing.is_served)
            || children.iter().any(|child| child.is_certain);
        let loose = LooseFiles::of(listing, languages);
        let mut node = Self {
            listing,
            languages,
            children,
            loose,
            kind: FolderKind::Empty,
            is_certain,
            is_round: false,
        };
        let has_sources = node.loose.solutions > 1 && !listing.has_folder("solutions");
        let may_be_round = (has_sources || !listing.suites.is_empty()) && !listing.is_served;
        node.is_round = may_be_round && round::assign(node.items()).is_round;
        node.kind = node.classify();
        node
    }

    fn classify(&self) -> FolderKind {
        let Self { listing, loose, .. } = self;
        let has_cases = listing.is_broken
            || !listing.suites.is_empty()
            || loose.has_input
            || self.with_cases().next().is_some();
        let has_solutions =
            loose.solutions > 0 || listing.has_folder("solutions") || listing.has("Cargo.toml");
        if listing.has_marker() {
            FolderKind::Problem
        } else if self.is_round || self.holds_problems() {
            FolderKind::Collection
        } else if !has_cases {
            if listing.is_served { FolderKind::Problem } else { FolderKind::Empty }
        } else if (has_solutions || listing.is_served) && !is_input_folder(&listing.name) {
            FolderKind::Problem
        } else {
            FolderKind::Cases
        }
    }

    fn with_cases(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.kind != FolderKind::Empty)
    }

    /// Whether it has the name of a part of a problem, as `tests/` and `gen/` do.
    fn is_part(&self) -> bool {
        role::is_case_folder(&self.listing.name) || sources::is_own_program(&self.listing.name)
    }

    fn holds_problems(&self) -> bool {
        let is_called_so = self.listing.name == "problems";
        self.with_cases().any(|child| match child.kind {
            _ if child.is_certain || child.listing.name == "problems" => true,
            FolderKind::Cases => is_called_so && !self.loose.has_input && !child.is_part(),
            _ => is_called_so || !child.is_part(),
        })
    }

    /// Whether a folder of cases among problems is one problem, and not a folder such as `round-1/`.
    fn is_one_problem(&self) -> bool {
        let is_one_case = |node: &Self| node.loose.has_input && !node.loose.has_named_input;
        self.listing.is_broken
            || self.loose.has_input
            || self.with_cases().any(|child| child.is_part() || is_one_case(child))
    }

    fn whole(&self) -> Boundary {
        let extent = Extent { suites: self.listing.suites.clone(), ..Extent::default() };
        Boundary::new(&self.listing.name, &self.listing.path, extent)
    }

    /// Adds the problems of a folder that is not one problem, and what is left over.
    fn collect(&self, split: &mut Split) {
        let mut assigned = round::assign(self.items());
        if self.is_round {
            split.drafts.extend(assigned.drafts(&self.listing.path));
        }
        let named = assigned.take_problems(&self.listing.path, self.is_round);
        let parts =
            named.iter().flat_map(|problem| problem.extent.parts.iter().flatten().chain([&problem.root]));
        let taken: HashSet<_> = parts.collect();
        let holds_own_cases = |child: &Self| {
            child.kind == FolderKind::Cases && child.is_part() && self.listing.name != "problems"
        };
        let holds_problems = !self.is_round || self.holds_problems();
        let is_apart =
            |child: &&Self| holds_problems && !taken.contains(&child.listing.path) && !holds_own_cases(child);
        let apart: Vec<_> = self.with_cases().filter(is_apart).collect();

        let has_own_cases = !self.is_round
            && self.with_cases().all(|child| child.listing.name != "problems")
            && (self.loose.has_input && self.loose.has_expected || self.with_cases().any(holds_own_cases));
        if has_own_cases {
            let mut own = self.whole();
            own.extent.suites.clear();
            let guessed = apart.iter().filter(|child| !child.is_certain && !child.listing.has_marker());
            own.guessed = guessed.map(|child| child.listing.path.clone()).collect();
            own.extent.nested = apart.iter().map(|child| child.listing.path.clone()).collect();
            for other in &named {
                own.extent.nested.push(other.root.clone());
                own.extent.nested.extend(other.extent.beside.iter().map(|entry| entry.path.clone()));
            }
            split.problems.push(own);
        } else {
            let apart: HashSet<_> = apart.iter().map(|child| &*child.listing.path).collect();
            let is_left = |item: &Item| !item.entry.path.ancestors().any(|folder| apart.contains(folder));
            assigned.rest.into_iter().filter(is_left).for_each(|item| split.strays.add(item, self.is_round));
        }

        let members = named.iter().flat_map(|problem| &problem.extent.beside);
        split.strays.members.extend(members.map(|entry| entry.path.clone()));
        let mut named = named.into_iter().peekable();
        for child in apart {
            let is_earlier =
                |other: &Boundary| folder::natural_order(&other.name, &child.listing.name).is_lt();
            split.problems.extend(std::iter::from_fn(|| named.next_if(is_earlier)));
            match child.kind == FolderKind::Problem
                || (child.kind == FolderKind::Cases && child.is_one_problem())
            {
                true => split.problems.push(child.whole()),
                false => child.collect(split),
            }
        }
        split.problems.extend(named);
    }

    /// What a solution could be named after: the files and folders here, and those in `tests/` and its like.
    fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        self.add_items(&mut items, true);
        for Suite { name, file } in &self.listing.suites {
            let entry = Entry { name: name.clone(), path: file.clone(), is_folder: false, is_link: false };
            items.push(Item { entry, kind: ItemKind::Suite });
        }
        items.sort_by(|a, b| folder::natural_order(&a.entry.name, &b.entry.name));
        items
    }

    fn add_items(&self, items: &mut Vec<Item>, is_top: bool) {
        let holds_inputs = !is_top && is_input_folder(&self.listing.name);
        for entry in self.listing.entries.iter().filter(|entry| entry.name != "solutions") {
            let kind = match entry.is_folder {
                false if self.languages.knows(&entry.path) => {
                    if is_top {
                        ItemKind::Source
                    } else {
                        ItemKind::OtherSources
                    }
                }
                false if holds_inputs || is_input(&entry.name) => ItemKind::Cases,
                _ => ItemKind::Other,
            };
            items.push(Item { entry: Entry { path: folder::tidy(&entry.path), ..entry.clone() }, kind });
        }
        for child in &self.children {
            let kind = match child.kind {
                // cargo-compete's solutions are the programs of the package.
                _ if child.listing.name == "src"
                    && self.listing.suites.iter().any(|it| compete::is_suite(&it.file)) =>
                {
                    let programs = child.children.iter().filter(|inner| inner.listing.name == "bin");
                    programs.for_each(|programs| programs.add_items(items, true));
                    continue;
                }
                FolderKind::Empty if child.has_sources() => ItemKind::OtherSources,
                FolderKind::Empty => {
                    child.add_items(items, false);
                    continue;
                }
                FolderKind::Cases | FolderKind::Collection if role::is_case_folder(&child.listing.name) => {
                    child.add_items(items, false);
                    continue;
                }
                FolderKind::Cases => ItemKind::Cases,
                FolderKind::Problem if self.listing.name == "tests" && child.has_only_settings() => {
                    ItemKind::Settings
                }
                FolderKind::Problem => ItemKind::Problem,
                FolderKind::Collection => ItemKind::Problems,
            };
            let (name, path) = (child.listing.name.clone(), child.listing.path.clone());
            items.push(Item { entry: Entry { name, path, is_folder: true, is_link: false }, kind });
        }
    }

    /// Whether it has a `problem.json`, but no program and no `cases/`.
    fn has_only_settings(&self) -> bool {
        let is_more = |entry: &Entry| {
            matches!(&*entry.name, "cases" | crate::spec::FILE_NAME)
                || holds_programs(&entry.name)
                || self.languages.knows(&entry.path)
        };
        self.listing.has("problem.json") && !self.listing.entries.iter().any(is_more)
    }

    fn has_sources(&self) -> bool {
        self.loose.solutions > 0
            || self.listing.has_folder("solutions")
            || self.children.iter().any(Self::has_sources)
    }
}

impl Strays {
    fn add(&mut self, Item { entry, kind }: Item, is_round: bool) {
        let list = match kind {
            ItemKind::Source if sources::may_be_solution(entry.stem()) => &mut self.caseless,
            ItemKind::OtherSources if entry.is_folder => &mut self.caseless,
            ItemKind::Cases if is_round || entry.is_folder => &mut self.unowned,
            ItemKind::Problem | ItemKind::Problems | ItemKind::Settings | ItemKind::Suite => {
                &mut self.unowned
            }
            _ => &mut self.other,
        };
        list.push(entry.path);
    }
}

fn is_input_folder(name: &str) -> bool {
    role::of(&format!("{name}/file")).role == Role::Input
}

/// `NAME.a` stands for its input, which has no marker of its own.
fn is_input(name: &str) -> bool {
    role::of(name).role == Role::Input
        || role::is_number(name)
        || (role::answered_by(name).is_some() && !name.starts_with("lib"))
}

/// What lies directly in a folder.
#[derive(Default)]
struct LooseFiles {
    has_input: bool,
    /// It has an input that is called more than `input.txt`.
    has_named_input: bool,
    has_expected: bool,
    solutions: usize,
}

impl LooseFiles {
    fn of(listing: &Listing, languages: &Languages) -> Self {
        let mut loose = Self::default();
        let holds_inputs = is_input_folder(&listing.name);
        for file in listing.entries.iter().filter(|entry| !entry.is_folder) {
            let marked = role::of(&file.name);
            loose.has_input |= holds_inputs;
            if marked.role == Role::Input || role::is_number(&file.name) {
                loose.has_input = true;
                loose.has_named_input |= !marked.key.is_empty();
            } else if marked.role != Role::Unmarked {
                loose.has_expected |= file.name != "a.out";
                loose.has_input =
                    loose.has_input || role::answered_by(&file.name).is_some_and(|it| listing.has(it));
            } else if languages.knows(&file.path) && !sources::is_own_program(file.stem()) {
                loose.solutions += 1;
            }
        }
        loose
    }
}

#[cfg(test)]
mod tests;
