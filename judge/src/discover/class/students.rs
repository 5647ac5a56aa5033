//! Finds the students in a folder or a zip, and which files are whose.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::copy::{is_archive, sources_in, without_archive_ending};
use super::matching::Assignment;
use super::names::key;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault};
use crate::base::folder::{self, Entry};
use crate::base::units::MIB;
use crate::base::{files, text};
use crate::format::archive::{self, Allowance};

/// A student, before any file has been read.
#[derive(Debug, Default)]
pub struct Entrant {
    pub name: String,
    /// Moodle's number for the student, which tells namesakes apart.
    pub number: Option<String>,
    /// Moodle, git or the roster shows that this is one student, and no folder of several.
    pub is_certain: bool,
    /// Each file or folder, with its name in the student's own folder. That of a folder is empty.
    pub parts: Vec<(PathBuf, String)>,
}

/// Moodle calls a student's folder `Ada Lovelace_123_assignsubmission_file`, in older versions with a final `_`.
/// Without folders it puts that and `_` before the name of each file. It writes a space for `_` in a name.
struct MoodleName<'a> {
    student: &'a str,
    number: Option<&'a str>,
    file: &'a str,
}

impl<'a> MoodleName<'a> {
    fn of(name: &'a str) -> Option<Self> {
        let (owner, rest) = name.split_once("_assignsubmission_")?;
        let numbered = owner.rsplit_once('_').filter(|(_, number)| number.parse::<u64>().is_ok());
        Some(Self {
            student: numbered.map_or(owner, |(student, _)| student),
            number: numbered.map(|(_, number)| number),
            file: rest.split_once('_').map_or(rest, |(_plugin, file)| file),
        })
    }
}

/// The students at `path`. A zip is unpacked into the empty folder `scratch`.
pub fn find(
    path: &Path,
    assignment: &Assignment,
    scratch: &Path,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Entrant>, Fault> {
    let top = if folder::require(path)?.is_dir() {
        path
    } else if archive::is_zip(path) {
        archive::extract_foreign(path, scratch, &mut Allowance::default())
            .map_err(|it| it.into_fault(path))?;
        scratch
    } else {
        return Err(Fault::problem(format!("{} is neither a folder nor a zip.", path.display()))
            .help("Unpack it, and give --students the folder."));
    };

    let (mut entrants, mut strays) = (BTreeMap::<_, Entrant>::new(), Vec::new());
    let class = unwrapped(top, assignment)?;
    let mut hidden = Vec::new();
    for level in class.ancestors().take_while(|level| level.starts_with(top)) {
        hidden.extend(hidden_work(level, assignment));
        if level != class {
            strays.extend(folder::list(level)?.into_iter().filter(|it| !it.is_folder).map(|it| it.name));
        }
    }
    for entry in folder::list(&class)? {
        let (name, number, file) = match MoodleName::of(&entry.name) {
            Some(MoodleName { student, number, file }) => (student, number, file),
            None if entry.is_folder => (&*entry.name, None, ""),
            None if is_whole_class(&entry) => {
                let message = format!("{} holds a whole class, and is passed over.", entry.name);
                diagnostics
                    .add(Diagnostic::warning(message).help("To mark that class, give it to --students."));
                continue;
            }
            None if is_archive(&entry.name) => (without_archive_ending(&entry.name), None, &*entry.name),
            None => {
                strays.push(entry.name);
                continue;
            }
        };
        let (name, number) = (name.to_owned(), number.map(str::to_owned));
        let is_certain = number.is_some() || entry.path.join(".git").exists();
        let entrant = Entrant { name: name.clone(), number: number.clone(), is_certain, parts: Vec::new() };
        let file = if entry.is_folder { "" } else { file }.to_owned();
        entrants.entry((name, number)).or_insert(entrant).parts.push((entry.path, file));
    }
    let help = "Give each student a folder or a zip there.";
    if entrants.is_empty() {
        let zip = folder::list(top)?.into_iter().find(is_whole_class);
        let help = zip.map_or(help.to_owned(), |zip| format!("Give --students the zip {} itself.", zip.name));
        return Err(Fault::problem(format!("there are no students in {}.", path.display())).help(help));
    }
    // These are the teacher's own.
    strays.retain(|name| !name.ends_with(".csv") && !name.to_lowercase().starts_with("readme"));
    if !strays.is_empty() {
        let message = format!("in {} but in no student's folder: {}.", path.display(), strays.join(", "));
        diagnostics.add(Diagnostic::warning(message).help(help));
    }
    if !hidden.is_empty() {
        let message =
            format!("passed over in {}, as hidden or a build's: {}.", path.display(), hidden.join(", "));
        diagnostics.add(Diagnostic::warning(message).help("If it is a student's, rename it."));
    }
    Ok(entrants.into_values().collect())
}

/// The folders with sources, and the archives, that a listing of `level` leaves out as litter.
fn hidden_work(level: &Path, assignment: &Assignment) -> Vec<String> {
    let all = fs::read_dir(level).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_work = |path: &PathBuf| {
        let name = folder::name_of(path);
        folder::is_litter(&name)
            && !name.starts_with("._")
            && !folder::is_cache(path)
            && (is_archive(&name) || sources_in(path, assignment).next().is_some())
    };
    let mut names: Vec<_> = all.filter(is_work).map(|path| folder::name_of(&path)).collect();
    names.sort();
    names
}

/// Whether it is a zip in which Moodle names several students.
fn is_whole_class(entry: &Entry) -> bool {
    let names = if archive::is_zip(&entry.path) { archive::names(&entry.path) } else { Vec::new() };
    let owners = names.iter().filter_map(|name| MoodleName::of(name)).map(|it| (it.student, it.number));
    owners.collect::<HashSet<_>>().len() > 1
}

/// The folder that holds the students: `top`, or one that it merely wraps. A class may have one student.
fn unwrapped(top: &Path, assignment: &Assignment) -> Result<PathBuf, Fault> {
    let is_moodles = |entry: &Entry| MoodleName::of(&entry.name).is_some();
    // A loose file is nobody's, so it has no say.
    let students = |entries: &[Entry]| -> Vec<Entry> {
        entries.iter().filter(|it| it.is_folder || is_archive(&it.name) || is_moodles(it)).cloned().collect()
    };
    let mut entries = folder::list(top)?;
    while let [only] = &students(&entries)[..]
        && only.is_folder
        && !only.is_link
        && !is_moodles(only)
        && !only.path.join(".git").exists()
    {
        entries = folder::list(&only.path)?;
        let is_work = |entry: &Entry| entry.name == "src" || assignment.problem_named(&entry.name).is_some();
        if entries.iter().any(is_moodles) {
            return Ok(only.path.clone());
        } else if entries.iter().any(is_work) {
            break;
        } else if students(&entries).len() > 1 {
            return Ok(only.path.clone());
        }
    }
    Ok(top.to_owned())
}

/// Adds those on the roster who have no folder. Moodle makes none for a student who handed in nothing.
pub fn add_absent(
    entrants: &mut Vec<Entrant>,
    roster: &Path,
    diagnostics: &mut Diagnostics,
) -> Result<(), Fault> {
    let text = files::utf8(roster, text::read_bytes(roster, MIB)?)?;
    let mut present = BTreeMap::<_, usize>::new();
    entrants.iter().for_each(|entrant| *present.entry(key(&entrant.name)).or_default() += 1);
    let (mut listed, mut absent) = (HashSet::new(), Vec::new());
    for name in text.lines().map(|line| line.trim().trim_matches('"')).filter(|name| !name.is_empty()) {
        let is_new = listed.insert(key(name));
        match present.get_mut(&key(name)).filter(|left| **left > 0) {
            Some(left) => *left -= 1,
            None if is_new => absent.push(Entrant { name: name.to_owned(), ..Entrant::default() }),
            None => diagnostics.add(
                Diagnostic::warning(format!("{} repeats {name}, who gets no further row.", roster.display()))
                    .help("If that is another student, add something to the name."),
            ),
        }
    }
    entrants.iter_mut().for_each(|entrant| entrant.is_certain |= listed.contains(&key(&entrant.name)));
    let unlisted: Vec<_> =
        entrants.iter().map(|entrant| &*entrant.name).filter(|name| !listed.contains(&key(name))).collect();
    if unlisted.len() == entrants.len() {
        return Err(Fault::problem(format!("{} names none of the students.", roster.display()))
            .help(format!("Write one name on each line and nothing else, as in `{}`.", unlisted[0])));
    }
    if !unlisted.is_empty() {
        diagnostics.warn(format!("marked, but not in {}: {}.", roster.display(), unlisted.join(", ")));
    }
    entrants.extend(absent);
    Ok(())
}
