//! Chooses where a received problem goes, so that two contests never mix.

use std::path::{Path, PathBuf};

use super::sent::SentProblem;
use crate::base::{folder, json, wording};
use crate::commands::scaffold::{SolutionTemplate, check_home_of_round};
use crate::format::layout::flat_folder;
use crate::format::native::role;

pub struct Place {
    /// The folder of its round.
    pub home: PathBuf,
    /// The folder for its settings and its cases.
    pub folder: PathBuf,
    /// It was received before.
    pub again: bool,
}

/// A problem that is there already.
struct Resident {
    folder: PathBuf,
    source: Option<String>,
    contest: Option<String>,
}

/// The first contest gets `into` itself, and each further one a folder in it.
pub fn choose(into: &Path, task: &SentProblem, is_flat: bool, template: &SolutionTemplate) -> Place {
    let (contest, name) = (task.contest(), task.name_in(is_flat));
    let mut homes = vec![into.to_owned()];
    // Only a real folder will do, since a link could lead out of `into`.
    let (is_folder, mut further) =
        (|path: &Path| path.is_dir() && !path.is_symlink(), numbered(into, task.contest_folder()));
    let unused = further.find(|home| {
        homes.extend(is_folder(home).then(|| home.clone()));
        home.symlink_metadata().is_err()
    });
    let homes: Vec<_> = homes.into_iter().map(|home| (residents(&home, is_flat), home)).collect();
    for (residents, home) in &homes {
        let is_it = |it: &&Resident| {
            // One page may hold several problems, so the address alone does not settle it.
            let is_numbered = |rest: &str| rest.strip_prefix('-').is_some_and(role::is_number);
            it.source.as_deref().map(page) == Some(page(&task.url))
                && folder::name_of(&it.folder)
                    .strip_prefix(&name)
                    .is_some_and(|rest| rest.is_empty() || is_numbered(rest))
        };
        if let Some(same) = residents.iter().find(is_it) {
            return Place { home: home.clone(), folder: same.folder.clone(), again: true };
        }
    }

    let has_room = |home: &Path| !is_flat || is_free(home, &name, template);
    let is_its_own =
        |residents: &[Resident]| contest.is_some() && residents.iter().any(|it| it.contest == contest);
    // Single problems for practice come from many contests, and their whole titles keep them apart.
    let is_practice = !is_flat && task.batch.as_ref().is_none_or(|batch| batch.size < 2);
    let is_open = is_practice || homes[0].0.iter().all(|it| it.contest.is_none());
    let own = homes.iter().find(|(residents, home)| is_its_own(residents) && has_room(home));
    let home = match own {
        Some((_, home)) => home.clone(),
        None if is_open && has_room(into) => into.to_owned(),
        None => unused.unwrap_or_default(),
    };
    let folder = match is_flat {
        true => flat_folder(&home, &name),
        false => numbered(&home, name).find(|it| it.symlink_metadata().is_err()).unwrap_or_default(),
    };
    Place { home, folder, again: false }
}

fn numbered(parent: &Path, name: String) -> impl Iterator<Item = PathBuf> {
    wording::numbered(name).map(|name| parent.join(name))
}

fn page(url: &str) -> &str {
    url.split('#').next().unwrap_or(url).trim_end_matches('/')
}

fn residents(home: &Path, is_flat: bool) -> Vec<Resident> {
    let entries = folder::list(&if is_flat { flat_folder(home, "") } else { home.to_owned() });
    let folders = entries.into_iter().flatten().filter(|entry| entry.is_folder && !entry.is_link);
    let resident = |folder: PathBuf| {
        let settings = json::read::<serde_json::Value>(&folder.join("problem.json")).ok()?;
        let [source, contest] = ["source", "contest"].map(|key| settings[key].as_str().map(str::to_owned));
        Some(Resident { folder, source, contest })
    };
    folders.filter_map(|entry| resident(entry.path)).collect()
}

/// A source of that name is another problem's, unless nothing has been written in it yet.
fn is_free(home: &Path, name: &str, template: &SolutionTemplate) -> bool {
    let tests = flat_folder(home, "");
    let is_taken = |entry: &folder::Entry| {
        entry.stem().eq_ignore_ascii_case(name) && !template.is_unwritten(&entry.path)
    };
    check_home_of_round(home).is_ok()
        && !tests.is_symlink()
        && ![home, &tests].iter().flat_map(|it| folder::entries(it)).flatten().any(|entry| is_taken(&entry))
}
