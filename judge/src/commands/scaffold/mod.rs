//! Starts problems, solutions and cases. Nothing here overwrites a file.

mod skeleton;
mod template;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
pub use skeleton::Skeleton;
pub use template::SolutionTemplate;

use super::load_draft;
use crate::base::diagnostic::Fault;
use crate::base::files;
use crate::base::folder::{self, folder_of, identity};
use crate::base::units::{Limits, MIB};
use crate::cache::Cache;
use crate::discover::SolutionChoice;
use crate::format::layout::flat_folder;
use crate::format::native::sources;
use crate::format::settings_names::marker_in;
use crate::language::SETTINGS_FILE;
use crate::model::{Created, Format, Problem, Solution};

/// The part of `problem.json` that a new problem starts with.
#[derive(Default, Serialize)]
pub struct StarterSettings {
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contest: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interactive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit_mib: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub io: Option<IoSettings>,
}

#[derive(Serialize)]
pub struct IoSettings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl StarterSettings {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain fields always serialise") + "\n"
    }
}

/// What `judge new` is asked for.
pub struct Order<'a> {
    pub path: &'a Path,
    pub language: Option<&'a str>,
    /// The last part of `path` names a source in a flat round, and not a folder.
    pub is_flat: bool,
    pub skeletons: &'a [Skeleton],
}

/// Makes a problem with a solution and skeletons, or adds those that it lacks to the problem that is there.
pub fn new_problem(order: &Order<'_>, cache: &Cache) -> Result<Created, Fault> {
    let &Order { path, language, is_flat, skeletons } = order;
    let mut template = SolutionTemplate::find(path, language)?;
    let round = is_flat.then(|| round_of(path)).transpose()?;
    // In a flat round, `a` and `a.cpp` both stand for a problem.
    let existing = match path.is_dir() {
        true => Some(load_draft(path, cache)?),
        false if is_flat || !skeletons.is_empty() => load_draft(path, cache).ok(),
        false => None,
    };
    if path.is_file() && existing.is_none() && !is_flat {
        return Err(
            Fault::problem(format!("{} is a file.", path.display())).help("Name a folder for the problem.")
        );
    }
    let folder = round.as_ref().map_or_else(|| path.to_owned(), |(round, name)| flat_folder(round, name));
    let is_own = |file: &PathBuf| !file.ends_with(SETTINGS_FILE) && file.exists();
    let begun =
        existing.filter(|it| it.shares_folder || !it.cases.is_empty() || it.settings.iter().any(is_own));
    let (mut files, path) = if begun.is_some() { (Vec::new(), path) } else { (start(&folder)?, &*folder) };
    let problem = begun.map_or_else(|| load_draft(path, cache), Ok)?;
    if !skeletons.is_empty() && (problem.format != Format::Native || problem.path != problem.root) {
        return Err(Fault::problem(format!(
            "{} is a package or a zip, which takes no skeletons.",
            path.display()
        ))
        .help("Start them in a folder of your own, and copy what you need."));
    }

    let mut solution = None;
    let solutions: Vec<_> = problem.passing().map(|solution| &solution.source.path).collect();
    match solutions
        .iter()
        .find(|source| language.is_none() || problem.language_name(source) == template.language)
    {
        // With `--with`, the language is that of the skeletons.
        None if !skeletons.is_empty() && !solutions.is_empty() => {}
        None => {
            solution = Some(match &round {
                Some((round, name)) => template.write(round, name)?,
                None => template.write(&solution_folder(&problem, None), "solution")?,
            })
        }
        Some(rival) if files.is_empty() && skeletons.is_empty() => {
            let (path, rival) = (path.display(), problem.show(rival));
            return Err(Fault::problem(format!("{path} is a problem already, with the solution {rival}."))
                .help("Choose another folder, or add a solution in another language with --language."));
        }
        Some(own) => {
            template = SolutionTemplate::find(path, Some(&problem.language_name(own))).unwrap_or(template);
        }
    }

    files.extend(solution.clone());
    let mut kept = Vec::new();
    for (_, skeleton) in skeletons.iter().enumerate().filter(|(index, it)| !skeletons[..*index].contains(it))
    {
        match skeleton.existing(&problem) {
            Some(own) => kept.push(own.to_owned()),
            None => files.push(skeleton.write(&problem, &template)?),
        }
    }
    let path = if problem.shares_folder || is_flat { order.path.to_owned() } else { problem.path.clone() };
    Ok(Created { problem, path, files, kept, solution, template: template.origin })
}

/// The folder of the flat round that `path` is in, and the problem's name.
fn round_of(path: &Path) -> Result<(PathBuf, String), Fault> {
    let round = folder::tidy(folder_of(path));
    let name = folder::name_of(path);
    if path.is_dir() || path.file_name().is_none() || name.contains('.') || !sources::may_name_problem(&name)
    {
        return Err(Fault::problem(format!("{} cannot name a problem of a flat round.", path.display()))
            .help("Give a name that no folder has, with no extension, as in `judge new --flat round/a`."));
    }
    check_home_of_round(&round)?;
    Ok((round, name))
}

/// Refuses a folder in which a flat round would not be found.
pub fn check_home_of_round(home: &Path) -> Result<(), Fault> {
    let has_problems =
        || folder::entries(&home.join("problems")).is_ok_and(|all| all.iter().any(|it| it.is_folder));
    let why = match marker_in(home) {
        Some(mark) => format!("is one problem, as it has {mark}"),
        None if has_problems() => "keeps its problems in problems/".to_owned(),
        None => return Ok(()),
    };
    Err(Fault::problem(format!("{} {why}.", home.display())).help("Start the round in another folder."))
}

/// Writes the settings and the statement into `folder`, and returns those that were not there.
fn start(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    fs::create_dir_all(folder).map_err(|error| Fault::file("make the folder", folder, &error))?;
    let title = title_of(&folder::name_of(folder));
    let statement = format!("# {title}\n\n## Input\n\n## Output\n");
    let settings = StarterSettings {
        title,
        time_limit_ms: Some(Limits::SOLUTION.time.as_millis() as u64),
        memory_limit_mib: Some(Limits::SOLUTION.memory / MIB),
        ..StarterSettings::default()
    };
    let mut created = Vec::new();
    for (file, text) in
        [(folder.join("problem.json"), settings.to_json()), (folder.join("README.md"), statement)]
    {
        if file.symlink_metadata().is_err() {
            files::write_new(&file, text.as_bytes())?;
            created.push(file);
        }
    }
    Ok(created)
}

/// Where a new solution will be found without hiding the others, and, if given, inside `bound`.
pub fn solution_folder(problem: &Problem, bound: Option<&Path>) -> PathBuf {
    let in_root = |solution: &Solution| folder::is_same(folder_of(&solution.source.path), &problem.root);
    let tree = SolutionChoice::default().tree_for(&problem.path);
    let own = problem.root.join("solutions");
    match tree.filter(|tree| bound.is_none_or(|bound| identity(tree).starts_with(identity(bound)))) {
        // Loose sources count only while there is no other kind.
        _ if problem.passing().any(in_root) => problem.root.clone(),
        Some(tree) if !own.is_dir() => tree.join(&problem.name),
        _ if own.is_dir() || problem.passing().next().is_some() => own,
        _ => problem.root.clone(),
    }
}

/// `two-sum` gives `Two Sum`.
fn title_of(name: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_uppercase().chain(letters).collect::<String>())
    };
    name.split(['-', '_', ' ']).filter_map(capitalised).collect::<Vec<_>>().join(" ")
}
