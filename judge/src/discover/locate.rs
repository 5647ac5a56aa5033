//! From the paths on the command line to the problems that they stand for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::boundary::{self, Boundary, Split, Strays};
use super::listing::Listing;
use super::tree::Tree;
use super::{Broken, SolutionChoice, tree};
use crate::base::diagnostic::Fault;
use crate::base::folder::{self, Entry};
use crate::base::wording::suggestion;
use crate::cache::Cache;
use crate::format::imported::compete;
use crate::format::native::sources::ProgramKind;
use crate::format::native::{cases, role, sources};
use crate::format::{archive, settings_names};
use crate::language::Languages;
use crate::model::{Format, name_key};

/// Where a problem is, and what the call wants of it.
#[derive(Clone, Debug, Default)]
pub struct Location {
    pub boundary: Boundary,
    /// The path as the user would type it.
    pub path: PathBuf,
    /// The solutions that were given as paths. If there are none, all are wanted.
    pub only: Vec<PathBuf>,
    /// The files of `-s` that are for this problem.
    pub chosen: Vec<PathBuf>,
    /// The first problem of a folder of problems reports what belongs to none of them.
    pub strays: Strays,
    /// It was found in a folder of problems, and was not itself the path given.
    pub is_one_of_many: bool,
}

impl From<Boundary> for Location {
    fn from(boundary: Boundary) -> Self {
        Self { path: boundary.root.clone(), boundary, ..Self::default() }
    }
}

/// The problems that `paths` stand for, each once.
pub fn locations(paths: &[PathBuf], choice: &SolutionChoice, cache: &Cache) -> Vec<Result<Location, Broken>> {
    let here = [PathBuf::from(".")];
    let mut finder = Finder { tree: choice.tree.as_deref(), cache, sources: HashMap::new() };
    let mut all: Vec<Result<Location, Broken>> = Vec::new();
    let mut seen = HashMap::new();
    for path in if paths.is_empty() { &here } else { paths } {
        let path = folder::tidy(path);
        let found = finder.of_path(&path).unwrap_or_else(|fault| {
            all.push(Err(Broken { name: folder::name_of(&path), path, format: Format::Native, fault }));
            Vec::new()
        });
        for location in found {
            let Boundary { root, name, .. } = &location.boundary;
            let index = *seen.entry((folder::identity(root), name.clone())).or_insert(all.len());
            match all.get_mut(index) {
                Some(Ok(earlier)) if location.only.is_empty() => earlier.only.clear(),
                Some(Ok(earlier)) if !earlier.only.is_empty() => earlier.only.extend(location.only),
                Some(_) => {}
                None => all.push(Ok(location)),
            }
        }
    }
    if !choice.files.is_empty() {
        hand_out(&choice.files, &mut all);
    }
    all
}

/// A file of `-s` is for every problem, unless one of them is named after it, as in a flat round.
fn hand_out(files: &[PathBuf], all: &mut Vec<Result<Location, Broken>>) {
    for file in files {
        let wanted = folder::located(file);
        let owns = |location: &Location| {
            location.boundary.extent.beside.iter().any(|entry| folder::located(&entry.path) == wanted)
        };
        let is_owned = all.iter().flatten().any(owns);
        let takers = all.iter_mut().flatten().filter(|location| !is_owned || owns(location));
        takers.for_each(|location| location.chosen.push(file.clone()));
    }
    let is_idle = |location: &Location| location.chosen.is_empty() && location.only.is_empty();
    let idle: Vec<_> =
        all.extract_if(.., |location| location.as_ref().is_ok_and(is_idle)).flatten().collect();
    if let Some(first) = all.iter_mut().flatten().next() {
        for Location { strays, .. } in idle {
            first.strays.unowned.extend(strays.unowned);
            first.strays.other.extend(strays.other);
        }
    }
}

/// The names of all the problems that `problem` shares a solutions tree with.
pub fn neighbours(problem: &Path, choice: &SolutionChoice) -> Vec<String> {
    let beside_tree = tree::nearest(problem).and_then(|tree| folder::parent(&tree));
    let repository = || folder::parents(problem).find(|parent| parent.join(".git").exists());
    let top = beside_tree.or_else(repository).or_else(|| folder::parent(problem)).unwrap_or_default();
    split(&top, choice.tree.as_deref()).problems.into_iter().map(|problem| problem.name).collect()
}

fn split(top: &Path, chosen_tree: Option<&Path>) -> Split {
    let languages = Languages::for_browsing(top);
    let tree = chosen_tree.map(Path::to_owned).or_else(|| tree::nearest(top));
    let tree = tree.and_then(|tree| Tree::read(&tree).ok());
    boundary::split(&Listing::read(top, tree.as_ref(), chosen_tree.is_some(), &languages), &languages)
}

/// Whether there are cases or problems in or under `top`, whatever solutions there are.
fn holds_cases(top: &Path) -> bool {
    let languages = Languages::built_in();
    boundary::holds_cases(&Listing::read(top, None, true, &languages), &languages)
}

/// Takes out the problem that is named after the source `file`, which lies in a folder of problems.
fn member_of(file: &Path, split: &mut Split) -> Option<Location> {
    let is_it = |entry: &Entry| {
        entry.path.file_name() == file.file_name() && folder::located(&entry.path) == folder::located(file)
    };
    let mut all = split.problems.iter().chain(&split.drafts);
    let boundary = all.find(|problem| problem.extent.beside.iter().any(is_it))?.clone();
    let strays = Strays { caseless: Vec::new(), ..std::mem::take(&mut split.strays) };
    Some(Location { strays, ..boundary.into() })
}

struct Finder<'a> {
    /// The folder of `--solutions`.
    tree: Option<&'a Path>,
    cache: &'a Cache,
    /// The source files of each folder that was searched for a namesake of a path.
    sources: HashMap<PathBuf, Vec<Entry>>,
}

impl Finder<'_> {
    fn of_path(&mut self, path: &Path) -> Result<Vec<Location>, Fault> {
        if let Some((zip, inner)) = archive::split(path) {
            return self.of_zip(zip, inner);
        }
        if let Some(location) = self.of_solution_name(path) {
            return Ok(vec![location]);
        }
        if folder::require(path)?.is_dir() {
            return self.of_any_folder(path);
        }
        let home = folder::parent(path).unwrap_or_default();
        if settings_names::describes_problem(&folder::name_of(path)) {
            return Ok(vec![Boundary::at(&home).into()]);
        }
        match self.of_filed_solution(path) {
            Ok(Some(locations)) => return Ok(locations),
            // People also keep whole problems in a folder called `solutions`.
            Err(fault) => return self.of_loose_solution(path, &home).map_err(|_| fault),
            Ok(None) => {}
        }
        if !matches!(
            sources::kind_of_file(path, &Languages::for_browsing(&home)),
            ProgramKind::Source | ProgramKind::Executable
        ) {
            let path = path.display();
            return Err(Fault::problem(format!(
                "{path} is neither a problem nor a solution in a language that judge knows."
            ))
            .help("Give a problem's folder; to run one case, add -c and its name."));
        }
        self.of_loose_solution(path, &home)
    }

    /// The problems at `inner` in a zip, which go by the zip's path.
    fn of_zip(&mut self, zip: &Path, inner: &Path) -> Result<Vec<Location>, Fault> {
        let unpacked = archive::unpack(zip, self.cache)?;
        if !unpacked.join(inner).exists() {
            let (zip, inner) = (zip.display(), inner.display());
            return Err(Fault::problem(format!("{zip} holds no {inner}.")).help("Check the path."));
        }
        let mut locations = match unpacked.join(inner) {
            folder if inner.as_os_str().is_empty() => self.of_folder(&folder),
            path => self.of_path(&path)?,
        };
        for Location { boundary, path, .. } in &mut locations {
            let Ok(inner) = boundary.root.strip_prefix(&unpacked) else { continue };
            *path = folder::tidy(&zip.join(inner));
            if inner.as_os_str().is_empty() && boundary.extent.parts.is_none() {
                boundary.name = archive::problem_name(zip);
            }
        }
        Ok(locations)
    }

    /// A folder may also be one of zips, or one of filed solutions.
    fn of_any_folder(&mut self, path: &Path) -> Result<Vec<Location>, Fault> {
        let mut zips = folder::list(path).unwrap_or_default();
        zips.retain(|entry| archive::is_zip(&entry.path));

        if !zips.is_empty() && !holds_cases(path) {
            // One that cannot be unpacked is kept, so that it is reported and does not stop the others.
            let of_zip = |zip: PathBuf| {
                self.of_zip(&zip, Path::new("")).unwrap_or_else(|_| vec![Boundary::at(&zip).into()])
            };
            return Ok(zips.iter().map(|entry| folder::tidy(&entry.path)).flat_map(of_zip).collect());
        }
        let is_filed = folder::parents(path).any(|parent| self.holds_solutions(&parent));
        let filed = if is_filed && !holds_cases(path) { self.of_filed_solution(path)? } else { None };
        Ok(filed.unwrap_or_else(|| self.of_folder(path)))
    }

    /// With nothing in it, the folder is still a problem, so that loading it says what it lacks.
    fn of_folder(&self, path: &Path) -> Vec<Location> {
        let Split { mut problems, strays, .. } = split(path, self.tree);
        if problems.is_empty() {
            problems.push(Boundary::at(path));
        }
        let is_one_of_many = problems.len() > 1 || problems[0].root != path;
        let locations = problems.into_iter().map(|problem| Location { is_one_of_many, ..problem.into() });
        let mut locations: Vec<_> = locations.collect();
        locations[0].strays = strays;
        locations
    }

    /// The problem that `a` or `tests/a` stands for beside `a.cpp`. In a flat round, `a` need not exist.
    fn of_solution_name(&mut self, path: &Path) -> Option<Location> {
        let name = folder::name_of(path).to_lowercase();
        if role::is_case_folder(&name) || (path.extension().is_some() && path.is_file()) {
            return None;
        }
        let mut above = folder::parents(path);
        let parent = above.next().filter(|parent| !self.holds_solutions(parent))?;
        let grandparent = role::is_case_folder(&folder::name_of(&parent)).then(|| above.next()).flatten();
        let mut homes = [parent].into_iter().chain(grandparent);
        let (namesakes, home) = homes.find_map(|home| Some((self.sources_called(&name, &home)?, home)))?;
        let member = member_of(&namesakes[0].path, &mut split(&home, self.tree));
        let parts = member.as_ref().and_then(|member| member.boundary.extent.parts.as_ref());
        if !path.is_dir() || parts.is_some_and(|parts| !parts.is_empty()) {
            return member;
        }
        let [mut whole] = <[Boundary; 1]>::try_from(split(path, self.tree).problems).ok()?;
        (whole.extent.beside, whole.extent.shared) = match member {
            Some(Location { boundary, .. }) => (boundary.extent.beside, boundary.extent.shared),
            None => (namesakes, Vec::new()),
        };
        (whole.root == path).then(|| whole.into())
    }

    fn sources_called(&mut self, stem: &str, home: &Path) -> Option<Vec<Entry>> {
        let sources = self.sources.entry(home.to_owned()).or_insert_with(|| {
            let (mut entries, languages) =
                (folder::list(home).unwrap_or_default(), Languages::for_browsing(home));
            if !compete::suites(home, &entries).is_empty() {
                entries.extend(folder::list(&home.join("src/bin")).unwrap_or_default());
            }
            entries.retain(|entry| languages.is_program_file(entry));
            entries
        });
        let namesakes: Vec<_> =
            sources.iter().filter(|it| it.stem().to_lowercase() == stem).cloned().collect();
        Some(namesakes).filter(|namesakes| !namesakes.is_empty() && sources::may_be_solution(stem))
    }

    fn is_chosen_tree(&self, path: &Path) -> bool {
        self.tree.is_some_and(|tree| folder::is_same(tree, path))
    }

    fn holds_solutions(&self, path: &Path) -> bool {
        cases::holds_programs(&folder::name_of(path)) || self.is_chosen_tree(path)
    }

    /// The problem of `path`, if that lies in a `solutions/` or `submissions/` folder.
    fn of_filed_solution(&self, path: &Path) -> Result<Option<Vec<Location>>, Fault> {
        let mut inner = PathBuf::from(folder::name_of(path));
        for holder in folder::parents(path) {
            if !self.holds_solutions(&holder) {
                inner = Path::new(&folder::name_of(&holder)).join(inner);
                continue;
            }
            let is_chosen = self.is_chosen_tree(&holder);
            let top = if is_chosen { ".".into() } else { folder::parent(&holder).unwrap_or_default() };
            let mut problems = split(&top, self.tree).problems;
            if problems.is_empty() {
                break;
            }
            if is_chosen || !matches!(&problems[..], [only] if only.root == top) {
                let is_whole_folder = path.is_dir() && inner.iter().count() == 1;
                let wanted =
                    if is_whole_folder { Some(folder::name_of(path)) } else { tree::problem_of(&inner) };
                let wanted = wanted.unwrap_or_default();
                let hint = suggestion(&wanted, problems.iter().map(|problem| &*problem.name));
                problems.retain(|problem| name_key(&problem.name) == name_key(&wanted));
                if problems.is_empty() {
                    let path = path.display();
                    return Err(Fault::problem(format!(
                        "{path} belongs to no problem: none is named `{wanted}`.{hint}"
                    ))
                    .help(format!("To choose one, run `judge PROBLEM -s {path}`.")));
                }
            }
            let located = |problem: Boundary| Location { only: vec![path.to_owned()], ..problem.into() };
            return Ok(Some(problems.into_iter().map(located).collect()));
        }
        Ok(None)
    }

    /// The problem of a source file that lies in the problem's folder, or beside cases with its name.
    fn of_loose_solution(&self, file: &Path, home: &Path) -> Result<Vec<Location>, Fault> {
        let is_package = |folder: &PathBuf| {
            settings_names::marker_in(folder).is_some()
                || ["Cargo.toml", "cases"].iter().any(|it| folder.join(it).exists())
        };
        let whole = |folder: &Path, split: Split| {
            let first = split.problems.into_iter().next()?;
            (first.root == folder && first.extent.parts.is_none()).then(|| Location::from(first))
        };
        let at = |folder: PathBuf| whole(&folder, split(&folder, self.tree));
        // `test.py` beside `test/` is a solution for all the cases of the folder that holds both.
        let namesake = Some(folder::tidy(&file.with_extension("")))
            .filter(|folder| folder.is_dir() && !role::is_case_folder(&folder::name_of(folder)));
        // Two folders up reaches the problem from `src/bin/`.
        let mut above = folder::parents(home).take(2).filter(is_package);
        let around = |folder: PathBuf| {
            let mut all = split(&folder, self.tree);
            member_of(file, &mut all).or_else(|| whole(&folder, all))
        };
        let mut here = split(home, self.tree);
        let found = member_of(file, &mut here).or_else(|| namesake.and_then(at));
        match found.or_else(|| whole(home, here)).or_else(|| above.find_map(around)) {
            Some(location) => Ok(vec![Location { only: vec![file.to_owned()], ..location }]),
            None => {
                let file = file.display();
                Err(Fault::problem(format!("{file} belongs to no problem: there are no cases beside it."))
                    .help(format!("Add 1.in and 1.out there, or run `judge PROBLEM -s {file}`.")))
            }
        }
    }
}
