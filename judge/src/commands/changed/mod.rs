//! What the change since a revision can affect.

mod git;

use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use self::git::Checkout;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::{self, SOLUTION_FOLDERS, identity, located};
use crate::cache::Cache;
use crate::compile::Inputs;
use crate::discover::{Broken, Loaded, SolutionChoice, locate, name_of, path_of, tree};
use crate::engine::dependencies;
use crate::format::native::sources::{self, ProgramKind};
use crate::language::{Languages, SETTINGS_FILE};
use crate::model::{Problem, Purpose, Solution, name_key};

/// The files that were added, edited or removed, as absolute paths.
pub struct ChangedFiles {
    files: BTreeSet<PathBuf>,
}

impl ChangedFiles {
    /// Collects the changes in every checkout that holds one of the problems or their solutions.
    pub fn since(revision: &str, problems: &[Loaded], choice: &SolutionChoice) -> Result<Self, Fault> {
        let mut found = Vec::new();
        let places = problems.iter().map(path_of).filter(|path| path.exists());
        let trees = trees(problems, choice);
        for place in places.chain(trees.iter().chain(&choice.files).map(PathBuf::as_path)) {
            let missing = || {
                let place = place.display();
                Fault::problem(format!(
                    "--changed-since: {place} is not in a git repository. Leave the flag out."
                ))
            };
            folder::require(place)?;
            let holder =
                folder::parent(place).filter(|_| place.is_symlink()).and_then(|up| Checkout::around(&up));
            for checkout in holder.into_iter().chain([Checkout::around(place).ok_or_else(missing)?]) {
                if !found.contains(&checkout) {
                    found.push(checkout);
                }
            }
        }
        let checkouts = found.into_iter().map(Checkout::tracker).collect::<Result<Vec<_>, _>>()?;

        let mut files = BTreeSet::new();
        let mut first_commit: Option<String> = None;
        for checkout in &checkouts {
            // `HEAD` is another commit in each checkout, so what it means in the first counts in all.
            let borrowed =
                first_commit.as_deref().map(|commit| checkout.commit(commit)).transpose()?.flatten();
            let commits = BTreeSet::from_iter(checkout.commit(revision)?.into_iter().chain(borrowed));
            first_commit
                .get_or_insert(commits.first().ok_or_else(|| checkout.unknown_revision(revision))?.clone());
            for commit in &commits {
                files.extend(checkout.changes(commit, revision)?);
            }
        }
        if let Some(tree) = trees.iter().find(|tree| tree.is_symlink() && files.contains(&located(tree))) {
            return Err(Fault::problem(format!(
                "{} has become a symlink, so what changed in it cannot be told. Make it a folder again.",
                tree.display()
            )));
        }
        Ok(Self { files })
    }

    /// Drops the problems and solutions that the change cannot affect. `verify` compares a problem's
    /// submissions, so there a problem stays whole.
    pub fn narrow(
        &self,
        problems: &mut Vec<Loaded>,
        choice: &SolutionChoice,
        purpose: Purpose,
        cache: &Cache,
    ) {
        problems.retain_mut(|loaded| match loaded {
            Err(broken) => self.affect_broken(broken, choice),
            // A path with no problem in it stays, to be reported.
            Ok(problem) if problem.cases.is_empty() && problem.solutions.is_empty() => true,
            Ok(problem) if self.remove_last_solution(problem, choice) => true,
            Ok(problem) if self.affect_problem(problem, cache) => true,
            Ok(problem) => {
                let is_affected = |solution: &Solution| {
                    (purpose == Purpose::Verify || solution.expectation.must_pass())
                        && self.affect(
                            &dependencies::of_program(&solution.source, problem, cache),
                            &solution.source.path,
                            problem,
                        )
                };
                let affected: Vec<_> = problem.solutions.iter().map(is_affected).collect();
                let mut keeps = affected.iter();
                problem.solutions.retain(|_| purpose == Purpose::Verify || keeps.next() == Some(&true));
                affected.contains(&true)
            }
        });
    }

    /// Whether the problem has no solution left that is meant to pass, and the change took one away.
    fn remove_last_solution(&self, problem: &Problem, choice: &SolutionChoice) -> bool {
        let has_lost = |place: PathBuf, is_shared: bool| {
            let place = if place.exists() { identity(&place) } else { located(&place) };
            self.under(&place).any(|file| {
                (!is_shared || is_filed_under(file, &place, &problem.name))
                    && !file.exists()
                    && !folder::is_litter(&folder::name_of(file))
                    && sources::kind_of_file(file, &problem.languages) != ProgramKind::Other
            })
        };
        // The tree itself goes with its last file, so each place where it can have been counts.
        let nearby = folder::parents(&problem.path).map(|parent| parent.join("solutions"));
        problem.passing().next().is_none()
            && (choice.tree.clone().into_iter().chain(nearby).any(|tree| has_lost(tree, true))
                || SOLUTION_FOLDERS.iter().any(|own| has_lost(problem.path.join(own), false)))
    }

    /// Whether the change can affect all solutions of the problem. A file that was removed is in no list of
    /// dependencies, so whatever lies in the problem's folder counts too, but for solutions and statements.
    fn affect_problem(&self, problem: &Problem, cache: &Cache) -> bool {
        let root = identity(&problem.path);
        let loose: HashSet<_> =
            problem.solutions.iter().map(|solution| located(&solution.source.path)).collect();
        let is_judged_by = |file: &Path| {
            let inner = file.strip_prefix(&root).unwrap_or(file);
            let is_filed = SOLUTION_FOLDERS.iter().any(|folder| inner.starts_with(folder));
            // An inferred limit may have followed from a submission that is gone.
            let was_timed =
                problem.limit_rules.infers_time() && inner.starts_with("submissions") && !file.exists();
            was_timed || !(is_filed || loose.contains(file) || is_statement(inner))
        };
        self.under(&root).any(is_judged_by)
            || self.affect(&dependencies::of_problem(problem, cache), &problem.path, problem)
    }

    /// Whether one of `inputs` has changed, or a symlink or a submodule on the way to `path`.
    fn affect(&self, inputs: &Inputs, path: &Path, problem: &Problem) -> bool {
        let mut way = path.ancestors().filter(|part| part.file_name().is_some());
        self.files.iter().any(|file| inputs.covers(file, problem))
            || way.any(|part| self.files.contains(&located(part)))
    }

    /// Whether a problem that could not be loaded is any concern of this change.
    fn affect_broken(&self, broken: &Broken, choice: &SolutionChoice) -> bool {
        let root = identity(&broken.path);
        let has_changed_solution = |tree: PathBuf| {
            let tree = identity(&tree);
            self.under(&tree).any(|file| is_filed_under(file, &tree, &broken.name))
        };
        !broken.path.is_dir()
            || !choice.files.is_empty()
            || self.under(&root).next().is_some()
            || root.ancestors().any(|folder| self.files.contains(&folder.join(SETTINGS_FILE)))
            || choice.tree_for(&broken.path).is_some_and(has_changed_solution)
    }

    /// A fault for each changed file that looks like a solution, but that nothing would judge.
    pub fn strays(&self, problems: &[Loaded], choice: &SolutionChoice, cache: &Cache) -> Vec<Diagnostic> {
        let (Some(first), []) = (problems.first().map(path_of), &choice.files[..]) else { return Vec::new() };
        let loaded = || problems.iter().flatten();
        let languages = Languages::for_browsing(first);
        let own = loaded()
            .flat_map(|problem| SOLUTION_FOLDERS.map(|tree| (problem.path.join(tree), Some(&problem.name))));
        let all_trees = trees(problems, choice).into_iter().map(|tree| (tree, None)).chain(own);
        let used = std::cell::LazyCell::new(|| {
            let mut inputs = Inputs::default();
            for problem in loaded() {
                problem
                    .solutions
                    .iter()
                    .for_each(|solution| inputs.add_program(&solution.source, problem, cache));
            }
            inputs.files
        });
        let names = std::cell::LazyCell::new(|| {
            let given = problems.iter().map(|problem| name_of(problem).to_owned());
            given.chain(locate::neighbours(first, choice)).collect::<Vec<_>>()
        });

        let mut faults = Vec::new();
        for (tree, owner) in all_trees {
            let real = identity(&tree);
            for file in self.under(&real).filter(|file| file.exists() || file.is_symlink()) {
                let inner = file.strip_prefix(&real).unwrap_or(file);
                let name = owner.cloned().or_else(|| tree::problem_of(inner));
                let is_named =
                    |other: &str| name.as_deref().is_some_and(|name| name_key(name) == name_key(other));
                let problem = loaded().find(|problem| is_named(&problem.name));
                let kind =
                    sources::kind_of_file(file, problem.map_or(&languages, |problem| &problem.languages));
                let is_litter = inner.iter().any(|part| folder::is_litter(&part.to_string_lossy()));
                if kind == ProgramKind::Other
                    || is_litter
                    || (problem.is_some() && kind != ProgramKind::Unknown)
                {
                    continue;
                }
                let is_library = || library_of(file).is_some_and(|package| package.starts_with(&real));
                if is_library() || file.ancestors().any(|part| used.contains(part)) {
                    continue;
                }
                let shown = folder::tidy(&tree.join(inner));
                let cause = match (problem, &name) {
                    (Some(_), _) => format!("{}.", sources::why_unknown(file)),
                    (None, _) if names.iter().any(|other| is_named(other)) => continue,
                    (None, name) => format!(
                        "belongs to no problem. Move it to the folder that has its problem's name.{}",
                        crate::base::wording::suggestion(
                            name.as_deref().unwrap_or_default(),
                            names.iter().map(String::as_str)
                        )
                    ),
                };
                faults.push(Diagnostic::error(format!("{} has changed, but {cause}", shown.display())));
            }
        }
        faults
    }

    /// The changed files at or under `path`, which has no symlinks.
    fn under<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let from_here = self.files.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        from_here.map(PathBuf::as_path).take_while(move |file| file.starts_with(path))
    }
}

fn trees(problems: &[Loaded], choice: &SolutionChoice) -> BTreeSet<PathBuf> {
    let served = problems.iter().filter(|_| choice.files.is_empty());
    served.filter_map(|problem| choice.tree_for(path_of(problem))).collect()
}

fn is_filed_under(file: &Path, tree: &Path, problem: &str) -> bool {
    let owner = file.strip_prefix(tree).ok().and_then(tree::problem_of);
    owner.is_some_and(|name| name_key(&name) == name_key(problem))
}

fn is_statement(file: &Path) -> bool {
    folder::has_extension(file, &["md", "rst", "tex", "pdf", "html", "png", "jpg", "jpeg", "gif", "svg"])
}

/// The Cargo package whose library or build script `file` is part of.
fn library_of(file: &Path) -> Option<&Path> {
    let package = file.ancestors().find(|folder| folder.join("Cargo.toml").exists())?;
    let inner = file.strip_prefix(package).ok()?;
    let is_shared =
        tree::is_cargo_source(inner) && !inner.starts_with("src/bin") && inner != Path::new("src/main.rs");
    let is_rust = file.extension().is_some_and(|extension| extension == "rs");
    (is_rust && is_shared).then_some(package)
}
