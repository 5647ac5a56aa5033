//! Reads from the disk what [`super::boundary`] needs to know of a folder.

use std::path::{Path, PathBuf};

use super::boundary;
use super::tree::Tree;
use crate::base::folder::{self, Entry};
use crate::format::imported::{self, Suite};
use crate::format::native::cases::{MAX_LINKED_FOLDERS, holds_programs};
use crate::format::settings_names::{marker_folder, settings_in};
use crate::language::Languages;

/// A folder and what is in it, down to the folders that have a marker.
#[derive(Debug, Default)]
pub struct Listing {
    pub name: String,
    pub path: PathBuf,
    /// It has a settings file, such as `problem.json`.
    pub has_settings: bool,
    /// A solutions tree has solutions under its name.
    pub is_served: bool,
    /// It cannot be read, or it is a symlink loop. Loading it will say why.
    pub is_broken: bool,
    /// Its files, and the folders that were not entered, such as `solutions/`.
    pub entries: Vec<Entry>,
    /// The files in which other tools keep the cases of its sources.
    pub suites: Vec<Suite>,
    /// The folders that were entered, in natural order.
    pub folders: Vec<Listing>,
}

impl Listing {
    /// `tree` serves the problems in `top`. Unless it is fixed, a nearer `solutions/` takes its place.
    pub fn read(top: &Path, tree: Option<&Tree>, is_tree_fixed: bool, languages: &Languages) -> Self {
        let mut reader = ListingReader { languages, is_tree_fixed, links: Vec::new(), links_followed: 0 };
        reader.read(top.to_owned(), folder::name_of(top), tree)
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| !entry.is_folder && entry.name == name)
    }

    pub fn has_folder(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.is_folder && entry.name == name)
            || self.folders.iter().any(|folder| folder.name == name)
    }

    /// Whether it has a settings file, `cases/` or `submissions/`, and so is one problem.
    pub fn has_marker(&self) -> bool {
        self.has_settings || marker_folder(&self.name, |name| self.has_folder(name)).is_some()
    }
}

struct ListingReader<'a> {
    languages: &'a Languages,
    is_tree_fixed: bool,
    /// Where the symlinks on the way to the current folder led.
    links: Vec<PathBuf>,
    links_followed: usize,
}

impl ListingReader<'_> {
    fn read(&mut self, path: PathBuf, name: String, tree: Option<&Tree>) -> Listing {
        let Ok(entries) = folder::entries(&path) else {
            return Listing { name, path, is_broken: true, ..Listing::default() };
        };
        let is_served = tree.is_some_and(|tree| tree.serves(&name));
        let mut listing = Listing { name, path, is_served, entries, ..Listing::default() };
        listing.has_settings = settings_in(&listing.path, |name| listing.has(name)).is_some();
        listing.suites = imported::suites(&listing.path, &listing.entries);
        if listing.has_marker() {
            return listing;
        }
        let own_tree = (listing.has_folder("solutions") && !self.is_tree_fixed)
            .then(|| Tree::read(&listing.path.join("solutions")).ok());
        let tree = own_tree.as_ref().map_or(tree, Option::as_ref);

        // What lies beside `problems/` is not judged, and may be a large repository.
        self.enter_all(&mut listing, tree, |name| name == "problems");
        if !listing.folders.iter().any(|problems| boundary::holds_cases(problems, self.languages)) {
            self.enter_all(&mut listing, tree, |name| !holds_programs(name));
            listing.folders.sort_by(|a, b| folder::natural_order(&a.name, &b.name));
        }
        listing
    }

    fn enter_all(&mut self, listing: &mut Listing, tree: Option<&Tree>, is_wanted: fn(&str) -> bool) {
        for entry in listing.entries.extract_if(.., |entry| entry.is_folder && is_wanted(&entry.name)) {
            listing.folders.push(self.enter(&listing.path, entry, tree));
        }
    }

    fn enter(&mut self, from: &Path, entry: Entry, tree: Option<&Tree>) -> Listing {
        let (name, path) = (entry.name, folder::tidy(&entry.path));
        if !entry.is_link {
            return self.read(path, name, tree);
        }
        let target = folder::identity(&path);
        self.links_followed += 1;
        let is_loop = self.links.contains(&target) || folder::identity(from).starts_with(&target);
        if is_loop || self.links_followed > MAX_LINKED_FOLDERS {
            return Listing { name, path, is_broken: true, ..Listing::default() };
        }
        self.links.push(target);
        let listing = self.read(path, name, tree);
        self.links.pop();
        listing
    }
}
