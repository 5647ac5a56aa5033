//! Turns paths into problems. Nothing above this layer asks which format a problem came in.

mod archive;
mod cases;
mod changes;
mod cms;
mod expectation;
mod folder;
mod git;
mod groups;
mod kattis;
mod layout;
mod locate;
mod model;
mod native;
mod polygon;
mod recipes;
mod role;
mod scoring;
mod settings;
mod solutions;
mod sources;
mod survey;
mod tools;
mod tree;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

pub use changes::{Changes, ingredients};
pub use expectation::*;
pub use folder::is_litter;
pub use layout::{CaseFiles, Layout, check_case_name};
use locate::Place;
pub use model::*;
pub use scoring::*;
use settings::SettingsFile;
pub use tools::own_program;

use crate::language::Languages;
use crate::results::Format;
use crate::verdict::Fault;

/// Where the call says to look for solutions.
#[derive(Clone, Debug, Default)]
pub struct SolutionChoice {
    /// `-s`: these, all expected to pass, in place of all that the problem has.
    pub files: Vec<PathBuf>,
    /// `--solutions`: in place of the nearest `solutions/`.
    pub tree: Option<PathBuf>,
}

impl SolutionChoice {
    /// The solutions tree that serves the problem at `path`.
    pub fn tree_for(&self, path: &Path) -> Option<PathBuf> {
        self.tree.clone().or_else(|| tree::nearest(path))
    }
}

/// A problem that could not be loaded.
#[derive(Debug)]
pub struct Broken {
    pub name: String,
    pub path: PathBuf,
    pub format: Format,
    pub fault: Fault,
}

/// Whether a problem must have all its cases yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Draft,
    Finished,
}

/// Every problem under `paths`, in order, each once. Never empty: a path with none is `Broken`.
/// A problem may come back with no cases or no solutions; the command decides whether that is wrong.
pub fn load_all(paths: &[PathBuf], choice: &SolutionChoice) -> Vec<Result<Problem, Broken>> {
    Loader { choice, stage: Stage::Finished, trees: HashMap::new() }.load_all(paths)
}

/// As [`load_all`], for commands that write cases: a group may have none yet.
pub fn load_drafts(paths: &[PathBuf], choice: &SolutionChoice) -> Vec<Result<Problem, Broken>> {
    Loader { choice, stage: Stage::Draft, trees: HashMap::new() }.load_all(paths)
}

/// The format of the package in `folder`, if it is one of another tool.
fn package_format(folder: &Path) -> Option<Format> {
    if polygon::is_package(folder) {
        Some(Format::Polygon)
    } else {
        (kattis::is_package(folder) && !folder.join("problem.json").exists()).then_some(Format::Kattis)
    }
}

struct Loader<'a> {
    choice: &'a SolutionChoice,
    stage: Stage,
    /// Each is read once, however many problems it serves.
    trees: HashMap<PathBuf, tree::Tree>,
}

impl Loader<'_> {
    fn load_all(&mut self, paths: &[PathBuf]) -> Vec<Result<Problem, Broken>> {
        let places = locate::places(paths, self.choice).into_iter();
        let loaded = places.map(|place| {
            let place = place?;
            let format = package_format(&place.root).unwrap_or_default();
            self.load(&place, format).map_err(|fault| Broken {
                name: place.name,
                path: place.path,
                format,
                fault,
            })
        });
        loaded.collect()
    }

    fn load(&mut self, place: &Place, format: Format) -> Result<Problem, Fault> {
        if archive::is_zip(&place.root) {
            archive::unpack(&place.root)?;
        }
        // A zip is someone else's: the judge.json that counts is the one beside it.
        let zip = archive::split(&place.path).and_then(|(zip, _)| folder::parent(zip));
        let languages = Languages::for_problem(zip.as_ref().unwrap_or(&place.root))?;
        let mut problem = Problem::new(place.name.clone(), &place.root, format, languages);
        problem.path = place.path.clone();
        let mut file = SettingsFile::default();
        match format {
            Format::Native => {
                file = SettingsFile::read(&place.root)?;
                native::load(&mut problem, &file, &place.nested, self.stage)?;
            }
            Format::Kattis => kattis::load(&mut problem)?,
            Format::Polygon => polygon::load(&mut problem)?,
        }
        problem.warnings.extend_from_slice(&place.warnings);
        self.add_solutions(&mut problem, &file)?;
        if !place.only.is_empty() || !self.choice.files.is_empty() {
            let named = self.choice.files.iter().map(|file| archive::resolve(file));
            let files = [solutions::among(&problem, &place.only), named.collect::<Result<_, _>>()?].concat();
            solutions::choose(&mut problem, &files)?;
        }
        solutions::settle(&mut problem);
        Ok(problem)
    }

    /// Adds the solutions that lie outside the places of the problem's format, and picks the reference.
    fn add_solutions(&mut self, problem: &mut Problem, file: &SettingsFile) -> Result<(), Fault> {
        let zipped = || {
            let unpacked = archive::unpack(archive::split(&problem.path)?.0).ok()?;
            tree::nearest(&problem.root).filter(|tree| tree.starts_with(unpacked))
        };
        if let Some(path) = self.choice.tree.clone().or_else(zipped).or_else(|| tree::nearest(&problem.path))
        {
            let tree = match self.trees.entry(path) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let tree = tree::Tree::read(new.key())?;
                    new.insert(tree)
                }
            };
            solutions::add_from_tree(problem, tree)?;
        }
        let reference = file.settings.reference.as_deref();
        if problem.format == Format::Native {
            solutions::add_loose(problem, reference)?;
        }
        if let Some(name) = reference {
            let is_replaced = self.choice.tree.is_some() || !self.choice.files.is_empty();
            problem.reference = match native::reference(problem, name, file) {
                // Someone else's solutions need not include the setter's.
                Err(_) if is_replaced => None,
                found => Some(found?),
            };
        } else if problem.reference.is_none() {
            let first = problem.solutions.iter().find(|solution| solution.expectation.must_pass());
            problem.reference = first.map(|solution| solution.source.clone());
        }
        Ok(())
    }
}

/// Says where cases were looked for, and how to add one.
pub fn no_cases(problem: &Problem) -> Fault {
    let place = match problem.format {
        Format::Native => None,
        Format::Kattis => Some("Add NAME.in and NAME.ans under data/secret/"),
        Format::Polygon => Some("List its tests in problem.xml"),
    };
    if let Some(way_out) = place {
        return Fault::Problem(format!("no cases in {}. {way_out}.", problem.path.display()));
    }
    let files = Layout::of(problem).files("sample/1");
    let way_out = match problem.recipes.is_empty() {
        true => format!("Add {} and {}", problem.show(&files.input), problem.show(&files.expected)),
        false => format!("Run `judge gen {}` to write the generated ones", problem.path.display()),
    };
    Fault::Problem(format!(
        "no cases in {}: a case is a pair of files such as 1.in and 1.out, or input.txt and expected.txt, \
         at any depth. {way_out}.",
        problem.path.display()
    ))
}

/// Says where solutions were looked for, and how to add one.
pub fn no_solutions(problem: &Problem, choice: &SolutionChoice) -> Fault {
    let tree = choice.tree_for(&problem.path);
    let filed = tree.iter().flat_map(|tree| folder::entries(tree)).flatten().collect::<Vec<_>>();
    let others =
        filed.iter().map(folder::Entry::stem).filter(|name| tree::key(name) != tree::key(&problem.name));
    let slip =
        others.filter(|name| strsim::damerau_levenshtein(&name.to_lowercase(), &problem.name) <= 2).min();
    let slip =
        slip.filter(|name| !locate::neighbours(&problem.path, choice).iter().any(|other| other == name));
    let mut places: Vec<_> =
        tree.iter().map(|tree| format!("{}/", tree.join(&problem.name).display())).collect();
    places.extend(
        ["solutions", "submissions/accepted"]
            .map(|own| format!("{}/", problem.show(&problem.root.join(own)))),
    );
    Fault::Problem(format!(
        "no solutions for {}: there is no source file in {} or loose in {}. Add one there, or name one with -s FILE.{}",
        problem.name,
        places.join(", "),
        problem.path.display(),
        slip.map(|slip| format!(" Is `{slip}` in the solutions folder a slip for `{}`?", problem.name))
            .unwrap_or_default()
    ))
}
