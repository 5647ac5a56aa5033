//! Finds a problem's solutions.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::tree::Tree;
use super::{tree, unused};
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::{self, Entry};
use crate::base::wording::{some_of, suggestion, unique_names};
use crate::cache::Cache;
use crate::format::native::{sources, submissions};
use crate::format::{KATTIS_FOLDERS, Stage, archive};
use crate::model::{Expectation, FileKind, Problem, Solution, Source, VERDICT_FOLDERS};

fn accepted(source: Source) -> Solution {
    let name = folder::name_of(&source.path);
    Solution { name, source, expectation: Expectation::accepted(), optional: false }
}

/// A solution that was found in the folder `tree`. It goes by the name of its zip, if it is one.
fn found_in(problem: &Problem, tree: Option<&Path>, path: PathBuf, cache: &Cache) -> Solution {
    let name = folder::name_of(&path);
    // A zip that cannot be unpacked stays a file, which its build then refuses.
    let source = match archive::is_zip(&path).then(|| archive::unpack(&path, cache)) {
        Some(Ok(unpacked)) => problem.build.solution_at(unpacked),
        _ => Source { tree: tree.map(folder::tidy), ..problem.build.solution_at(path) },
    };
    Solution { name, ..accepted(source) }
}

/// A problem's solutions that are meant to pass, by where they were found.
#[derive(Default)]
pub struct Found {
    /// Those in its own `submissions/` and `solutions/`, or that its package lists.
    pub filed: Vec<Solution>,
    pub loose: Vec<Solution>,
    pub in_tree: Vec<Solution>,
    /// The files that were seen and are part of no case, whether or not they are used.
    pub seen: Vec<PathBuf>,
    /// The same for folders of solutions, where cases are not looked for.
    pub seen_among_solutions: Vec<PathBuf>,
}

impl Found {
    fn programs(&mut self, problem: &mut Problem, entries: &[Entry]) -> Vec<PathBuf> {
        let (mut programs, mut unknown) = sources::programs(entries, &problem.languages);
        if problem.task.is_output_only() {
            let bundles = entries.iter().filter(|entry| entry.is_folder || archive::is_zip(&entry.path));
            let bundles: Vec<_> =
                bundles.map(|entry| folder::tidy(&entry.path)).filter(|it| !programs.contains(it)).collect();
            unknown.retain(|path| !bundles.contains(path));
            programs.extend(bundles);
        }
        unknown.into_iter().for_each(|path| sources::pass_over_unknown(problem, path));
        self.seen_among_solutions.extend(entries.iter().map(|entry| entry.path.clone()));
        programs
    }

    /// Adds to a native problem those in its own `solutions/` and `submissions/`, which are among `entries`.
    pub fn add_own(
        &mut self,
        problem: &mut Problem,
        entries: &[Entry],
        stage: Stage,
        cache: &Cache,
    ) -> Result<(), Fault> {
        let find =
            |name| entries.iter().find(|entry| entry.is_folder && entry.name == name).map(|it| &it.path);
        if let Some(own) = find("solutions") {
            let found = self.programs(problem, &tree::with_cargo_targets(own, folder::list(own)?)?);
            let found: Vec<_> =
                found.into_iter().map(|path| found_in(problem, Some(own), path, cache)).collect();
            problem.solutions.extend(found);
        }
        let Some(top) = find("submissions") else { return Ok(()) };
        let (yaml, mut names) = (submissions::read(problem, stage)?, Vec::new());
        for entry in folder::list(top)? {
            let inside = if entry.is_folder { folder::list(&entry.path)? } else { Vec::new() };
            if inside.iter().any(|file| submissions::is_expected(&yaml, &entry.name, &file.name)) {
                for path in self.programs(problem, &inside) {
                    if submissions::is_expected(&yaml, &entry.name, &folder::name_of(&path)) {
                        let Solution { name, source, .. } = found_in(problem, Some(top), path, cache);
                        let solution = submissions::solution(&yaml, &entry.name, &name, source)?;
                        names.push(solution.name.clone());
                        problem.solutions.push(solution);
                    } else {
                        let why = Diagnostic::warning(format!("not judged: {}.", problem.show(&path)))
                            .help("Say in submissions.yaml what it should get.");
                        problem.pass_over(FileKind::Solution, [path], why);
                    }
                }
            } else if sources::kind_of(&entry, &problem.languages) == sources::ProgramKind::Other {
                self.seen_among_solutions.push(entry.path);
            } else {
                let known = VERDICT_FOLDERS.map(|(name, _)| name);
                // The name of such a folder is no slip, and `rejected` is near to `accepted`.
                let hint = match KATTIS_FOLDERS.iter().any(|(name, ..)| *name == entry.name) {
                    true => " Or say in submissions.yaml what these should get.".to_owned(),
                    false => suggestion(&entry.name, known),
                };
                let folders = known.join(", ");
                let why = Diagnostic::warning(format!("not judged: {}.", problem.show(&entry.path)))
                    .help(format!("Submissions belong in one of the folders {folders}.{hint}"));
                problem.pass_over(FileKind::Solution, [entry.path], why);
            }
        }
        yaml.warn_of_unused(problem, &names);
        Ok(())
    }

    pub fn look_in_tree(&mut self, problem: &mut Problem, tree: &Tree, cache: &Cache) -> Result<(), Fault> {
        for entries in tree.filed_under(&problem.name)? {
            for path in self.programs(problem, &entries) {
                self.in_tree.push(found_in(problem, Some(&tree.path), path, cache));
            }
        }
        Ok(())
    }

    /// Finds the source files among the `entries` of a native problem that are not its own programs.
    pub fn look_for_loose(&mut self, problem: &Problem, entries: Vec<Entry>) -> Result<(), Fault> {
        let own: HashSet<_> =
            unused::own_programs(problem).map(|source| folder::tidy(&source.path)).collect();
        let mut entries = tree::with_cargo_targets(&problem.root, entries)?;
        entries.retain(|entry| problem.languages.is_program_file(entry));
        let programs: HashSet<_> = sources::programs(&entries, &problem.languages).0.into_iter().collect();
        for entry in entries {
            let path = folder::tidy(&entry.path);
            let is_tool = sources::is_own_program(entry.stem()) && !problem.is_called(entry.stem());
            if programs.contains(&path) && !own.contains(&path) && !is_tool {
                // A source beside the problem's folder has its modules beside it too.
                let is_inside = folder::located(&path).starts_with(folder::identity(&problem.root));
                let tree = if is_inside { Some(problem.root.clone()) } else { folder::parent(&path) };
                let tree = tree.as_deref().map(folder::tidy);
                self.loose.push(accepted(Source { tree, ..problem.build.solution_at(path.clone()) }));
            }
            self.seen.push(path);
        }
        Ok(())
    }
}

/// The solutions that `paths` stand for: those that hold one or lie in one, or else the path itself.
pub fn among(problem: &Problem, paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in paths {
        let wanted = folder::identity(path);
        let before = found.len();
        let known = problem.solutions.iter().map(|solution| &solution.source.path);
        let related = known.filter(|known| {
            let known = folder::identity(known);
            known.starts_with(&wanted) || wanted.starts_with(&known)
        });
        found.extend(related.cloned());
        if found.len() == before {
            found.push(path.clone());
        }
    }
    found
}

/// Replaces the problem's solutions with `files`, all of which are to pass.
pub fn choose(problem: &mut Problem, files: &[PathBuf], cache: &Cache) -> Result<(), Fault> {
    let all = std::mem::take(&mut problem.solutions);
    let known: HashMap<_, _> = all.iter().map(|it| (folder::identity(&it.source.path), it)).collect();
    for typed in files {
        let file = &archive::resolve(typed, cache)?;
        let by_name = all.iter().find(|solution| Path::new(&solution.name) == file);
        let found = match folder::require(file) {
            Ok(_) => known.get(&folder::identity(file)).copied(),
            Err(fault) => Some(by_name.ok_or(fault)?),
        };
        // What the problem says of its own submission, such as its language, still holds.
        let source = found.map_or_else(
            || problem.build.solution_at(folder::tidy(file)),
            |solution| solution.source.clone(),
        );
        let is_zip = archive::is_zip(typed);
        if is_zip
            && !problem.task.is_output_only()
            && matches!(&folder::list(file)?[..], all @ [_, _, ..] if all.iter().all(|it| it.is_folder))
        {
            let (zip, first) = (typed.display(), &folder::list(file)?[0].name);
            return Err(Fault::problem(format!("{zip} holds several folders, but -s takes one solution."))
                .help(format!("Name one of them, as in -s {zip}/{first}.")));
        }
        let name = folder::name_of(if is_zip { typed } else { &source.path });
        problem.solutions.push(Solution { name, ..accepted(source) });
    }
    let chosen: HashSet<_> = problem.solutions.iter().map(|solution| &solution.source.path).collect();
    let others: Vec<_> = all.iter().filter(|solution| !chosen.contains(&solution.source.path)).collect();
    if !others.is_empty() {
        let names: Vec<_> = others.iter().map(|solution| &solution.name).collect();
        let why =
            Diagnostic::note(format!("not judged: {}, as the call names the solutions.", some_of(&names)));
        problem.pass_over(
            FileKind::Solution,
            others.iter().map(|solution| solution.source.path.clone()),
            why,
        );
    }
    Ok(())
}

/// Puts those meant to pass first, drops repeats, and makes the names unique.
pub fn settle(problem: &mut Problem) {
    problem.solutions.sort_by_key(|solution| !solution.expectation.must_pass());
    let mut seen = HashSet::new();
    // A symlink to another solution is a solution of its own, so the last part is not followed.
    problem.solutions.retain(|solution| seen.insert(folder::located(&solution.source.path)));
    let path_of = |index: usize| {
        folder::slashed(folder::text_of(folder::tidy(&problem.solutions[index].source.path).as_os_str()))
            .into_owned()
    };
    let names = unique_names(&Vec::from_iter(problem.solutions.iter().map(|it| &*it.name)), path_of);
    problem.solutions.iter_mut().zip(names).for_each(|(solution, name)| solution.name = name);
}
