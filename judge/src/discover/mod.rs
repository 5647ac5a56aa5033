//! Turns paths into problems and their solutions.

mod boundary;
pub mod class;
mod jury;
mod listing;
pub mod locate;
mod lone;
mod overrides;
mod round;
mod solutions;
mod strays;
#[cfg(test)]
mod tests;
pub mod tree;
mod unlisted;
mod unused;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use self::locate::Location;
pub use self::lone::{Lone, load_program};
pub use self::overrides::Overrides;
use self::solutions::Found;
use self::tree::Tree;
use crate::base::diagnostic::{Fault, Level};
use crate::base::folder;
use crate::cache::Cache;
use crate::format::native::settings::SettingsFile;
use crate::format::{self, PackageLoader, Stage, archive, imported, layout, native};
use crate::language::Languages;
use crate::model::{Case, FileKind, Format, Problem, name_key};

/// What a call asks to have loaded.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub choice: SolutionChoice,
    pub overrides: Overrides,
    pub stage: Stage,
}

impl Request {
    /// The problems and solutions that the call names.
    pub fn named(&self) -> Vec<&Path> {
        self.paths.iter().chain(&self.choice.files).map(PathBuf::as_path).collect()
    }
}

/// Where the call says to look for solutions.
#[derive(Clone, Debug, Default)]
pub struct SolutionChoice {
    /// The files of `-s` replace all the problem's solutions, and are all expected to pass.
    pub files: Vec<PathBuf>,
    /// The folder of `--solutions` replaces the nearest `solutions/`.
    pub tree: Option<PathBuf>,
}

impl SolutionChoice {
    /// The solutions tree that serves the problem at `path`.
    pub fn tree_for(&self, path: &Path) -> Option<PathBuf> {
        self.tree.clone().or_else(|| tree::nearest(path))
    }

    /// The folder of `--solutions`, if none of the problems has a solution from there.
    pub fn unused_tree(&self, problems: &[Loaded]) -> Option<&Path> {
        let tree = self.tree.as_deref()?;
        let real = folder::identity(tree);
        let solutions = problems.iter().flatten().flat_map(|problem| &problem.solutions);
        let mut trees = solutions.filter_map(|solution| solution.source.tree.as_ref());
        trees.all(|own| folder::identity(own) != real).then_some(tree)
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

pub type Loaded = Result<Problem, Broken>;

pub fn name_of(loaded: &Loaded) -> &str {
    loaded.as_ref().map_or_else(|broken| &broken.name, |problem| &problem.name)
}

pub fn path_of(loaded: &Loaded) -> &Path {
    loaded.as_ref().map_or_else(|broken| &broken.path, |problem| &problem.path)
}

/// The user's files and folders that the problems are made of, which no report may replace.
pub fn inputs(problems: &[Loaded]) -> Vec<&Path> {
    problems.iter().flatten().flat_map(|problem| problem.files().chain([problem.root.as_path()])).collect()
}

/// Whether `path` leads to problems. It need not exist: `a` stands for `a.cpp` in a flat round.
pub fn is_located(path: &Path, choice: &SolutionChoice, cache: &Cache) -> bool {
    locate::locations(&[path.to_owned()], choice, cache).iter().all(Result::is_ok)
}

/// Every problem under `paths`, in order, each once. Never empty: a path with none is `Broken`.
/// A problem may come back with no cases or no solutions; the command decides whether that is wrong.
pub fn load(request: &Request, cache: &Cache) -> Vec<Loaded> {
    let Request { paths, choice, .. } = request;
    let locations = locate::locations(paths, choice, cache);
    let names = locations.iter().flatten().map(|location| location.boundary.name.clone()).collect();
    let mut loader = Loader { request, cache, names, trees: HashMap::new() };
    let loaded = locations.into_iter().map(|location| {
        let location = location?;
        let (format, package) = format::identify(&location.boundary.root);
        let loaded = loader.load(&location, format, package);
        loaded.map_err(|fault| Broken { name: location.boundary.name, path: location.path, format, fault })
    });
    loaded.collect()
}

/// The sandbox cuts a problem out of a library around it, but grants a library inside it whole.
fn refuse_cases_in_library(problem: &Problem) -> Result<(), Fault> {
    let root = folder::identity(&problem.root);
    for library in problem.languages.include.iter().chain(&problem.build.submitted.additions.folders) {
        let library = folder::identity(library);
        let mut files = problem.cases.iter().flat_map(Case::files);
        if library != root
            && library.starts_with(&root)
            && let Some(file) = files.find(|file| folder::identity(file).starts_with(&library))
        {
            let (library, file) = (library.display(), problem.show(file));
            return Err(Fault::problem(format!(
                "the library {library} holds {file}, which a solution could then read."
            ))
            .help("Give `include` or -I a folder with no cases in it."));
        }
    }
    Ok(())
}

struct Loader<'a> {
    request: &'a Request,
    cache: &'a Cache,
    /// The names of all the problems of the call.
    names: Vec<String>,
    /// Each is read once, however many problems it serves.
    trees: HashMap<PathBuf, Tree>,
}

impl Loader<'_> {
    fn load(
        &mut self,
        location: &Location,
        format: Format,
        package: Option<PackageLoader>,
    ) -> Result<Problem, Fault> {
        let Location { boundary, path, only, chosen, .. } = location;
        let (root, extent) = (&boundary.root, &boundary.extent);
        let (stage, cache) = (self.request.stage, self.cache);
        if archive::is_zip(root) {
            archive::unpack(root, cache)?;
        }
        // A zip is someone else's: the judge.json that counts is the one beside it.
        let zip = archive::split(path).and_then(|(zip, _)| folder::parent(zip));
        let home = zip.as_ref().unwrap_or(root);
        let languages = Languages::for_problem(home)?;
        let mut problem = Problem::new(boundary.name.clone(), root, format, languages);
        (problem.path, problem.shares_folder) = (path.clone(), extent.parts.is_some());
        problem.settings.extend(Languages::settings_files(home)?.into_iter().rev());
        format::read_spec(&mut problem)?;
        let (mut file, mut found) = (SettingsFile::default(), Found::default());
        let mut imported = imported::Imported::default();
        if let Some(load) = package {
            load(&mut problem, cache)?;
        } else {
            file = SettingsFile::read(&layout::settings_folder(&problem))?;
            imported = imported::read(&mut problem, extent)?;
            let entries = extent.entries(root)?;
            found.seen = native::load(&mut problem, &file, extent, &entries, &imported, stage, cache)?;
            found.add_own(&mut problem, &entries, stage, cache)?;
            found.look_for_loose(&problem, entries)?;
        }
        if problem.path != problem.root {
            problem.new_cases.folder = None;
        }
        found.filed = problem.passing().cloned().collect();
        self.look_in_tree(&mut problem, location, &mut found)?;
        strays::pass_over_beside(&mut problem, location);

        // A contestant's source beside a jury's `sol/` is still the one that is meant.
        if found.filed.iter().all(|solution| solution.optional) && found.in_tree.is_empty() {
            problem.solutions.splice(..0, found.loose.iter().cloned());
        }
        jury::choose(&mut problem, &found, extent, &file, &self.request.choice)?;
        problem.solutions.splice(..0, found.in_tree.drain(..));
        let files = [solutions::among(&problem, only), chosen.clone()].concat();
        if !files.is_empty() {
            solutions::choose(&mut problem, &files, cache)?;
        }
        found.seen.retain(|path| !extent.nested.contains(&folder::tidy(path)));
        found.seen.extend_from_slice(&location.strays.other);
        unused::pass_over(&mut problem, &found);
        if package.is_some() {
            unlisted::pass_over(&mut problem);
        }
        if !files.is_empty() {
            let solutions = problem.passed_over.iter_mut().filter(|files| files.kind == FileKind::Solution);
            solutions.for_each(|files| files.why.level = Level::Note);
        }
        solutions::settle(&mut problem);
        if stage != Stage::Outline {
            native::needs::check(&problem, &file.settings, &imported, extent)?;
        }
        self.request.overrides.apply(&mut problem);
        refuse_cases_in_library(&problem)?;
        Ok(problem)
    }

    /// Finds the problem's solutions in its solutions tree. The first problem of a tree names its strays.
    fn look_in_tree(
        &mut self,
        problem: &mut Problem,
        location: &Location,
        found: &mut Found,
    ) -> Result<(), Fault> {
        let choice = &self.request.choice;
        let zipped = || {
            let unpacked = archive::unpack(archive::split(&problem.path)?.0, self.cache).ok()?;
            tree::nearest(&problem.root).filter(|tree| tree.starts_with(unpacked))
        };
        let nearest = || tree::nearest(&problem.path);
        let Some(path) = choice.tree.clone().or_else(zipped).or_else(nearest) else { return Ok(()) };
        let tree = match self.trees.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let tree = Tree::read(new.key())?;
                strays::pass_over_in_tree(problem, &tree, &self.names, location.is_one_of_many, choice);
                new.insert(tree)
            }
        };
        found.look_in_tree(problem, tree, self.cache)
    }
}

/// Says where solutions were looked for, and how to add one.
pub fn no_solutions(problem: &Problem, choice: &SolutionChoice) -> Fault {
    let tree = choice.tree_for(&problem.path);
    let filed = tree.iter().flat_map(|tree| folder::entries(tree)).flatten().collect::<Vec<_>>();
    let others =
        filed.iter().map(folder::Entry::stem).filter(|name| name_key(name) != name_key(&problem.name));
    let misspelt =
        others.filter(|name| strsim::damerau_levenshtein(&name.to_lowercase(), &problem.name) <= 2).min();
    let misspelt =
        misspelt.filter(|name| !locate::neighbours(&problem.path, choice).iter().any(|other| other == name));
    let mut places: Vec<_> =
        tree.iter().map(|tree| format!("{}/", tree.join(&problem.name).display())).collect();
    places.extend(["solutions", "submissions/accepted"].map(|own| format!("{}/", problem.show_inner(own))));
    let (name, places, path) = (&problem.name, places.join(", "), problem.path.display());
    let misspelt =
        misspelt.map(|misspelt| format!(" Is `{misspelt}` in the solutions folder a slip for `{name}`?"));
    let what = if problem.task.is_output_only() { "a folder or a zip of outputs" } else { "one" };
    Fault::problem(format!(
        "no solutions for {name}: there is no source file in {places} or loose in {path}."
    ))
    .help(format!("Add one there, or name {what} with -s FILE.{}", misspelt.unwrap_or_default()))
}
