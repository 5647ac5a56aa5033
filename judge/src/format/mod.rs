//! Reads the folder of one problem, in whichever format it is, and says where new cases go.

pub mod archive;
mod cms;
mod foreign;
pub mod imported;
mod kattis;
pub mod layout;
pub mod native;
mod polygon;
pub mod record;
pub mod settings_names;
mod submissions_yaml;
mod yaml;

use std::path::Path;

use self::layout::Layout;
pub use self::submissions_yaml::FOLDERS as KATTIS_FOLDERS;
use crate::base::diagnostic::Fault;
use crate::base::text;
use crate::base::units::MIB;
use crate::cache::Cache;
use crate::language::TOOL_SCRIPTS;
use crate::model::{Format, Problem, SpecFile};
use crate::spec;

/// The most bytes that a settings file of another tool may hold.
const MAX_FILE: u64 = 4 * MIB;

/// Whether a problem must have all its cases yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// It is being set up, so it may lack even a program that it cannot be judged without.
    Outline,
    /// Commands that write cases load drafts, in which a group may have none yet.
    Draft,
    #[default]
    Finished,
}

pub type PackageLoader = fn(&mut Problem, &Cache) -> Result<(), Fault>;

/// The format of the problem in `folder`, and its loader unless that is the native one.
pub fn identify(folder: &Path) -> (Format, Option<PackageLoader>) {
    if polygon::is_package(folder) {
        (Format::Polygon, Some(polygon::load))
    } else if kattis::is_package(folder) && !folder.join("problem.json").exists() {
        (Format::Kattis, Some(|problem, _| kattis::load(problem)))
    } else if cms::tps::is_package(folder) {
        (Format::Cms, Some(|problem, _| cms::tps::load(problem)))
    } else {
        // An Italian task is a native problem with further settings.
        (if cms::italian::is_task(folder) { Format::Cms } else { Format::Native }, None)
    }
}

/// The text of one of the problem's settings files, if it exists. Results depend on it either way.
fn settings_text(problem: &mut Problem, path: &Path) -> Result<Option<String>, Fault> {
    problem.settings.push(path.to_owned());
    path.symlink_metadata().is_ok().then(|| text::read(path, MAX_FILE)).transpose()
}

/// Whether `path` is the folder of a tool that brings its own `build` or `run` script.
fn has_scripts(path: &Path) -> bool {
    TOOL_SCRIPTS.iter().any(|script| path.join(script).is_file())
}

/// Problems that share a folder each have their own spec, such as `a.spec`.
pub fn read_spec(problem: &mut Problem) -> Result<(), Fault> {
    let own = format!("{}.spec", problem.name);
    let path = problem.root.join(if problem.shares_folder { &own } else { spec::FILE_NAME });
    let text = settings_text(problem, &path)?;
    problem.validation.spec = text.map(|text| SpecFile { shown: problem.show(&path), text });
    problem.validation.spec_path = path;
    Ok(())
}

/// Says where cases were looked for, and how to add one.
pub fn no_cases(problem: &Problem) -> Fault {
    let place = match problem.format {
        Format::Cms if problem.new_cases.folder.is_none() => Some("Add NAME.in and NAME.out under tests/"),
        Format::Native | Format::Cms => None,
        Format::Kattis => Some("Add NAME.in and NAME.ans under data/secret/"),
        Format::Polygon => Some("List its tests in problem.xml"),
    };
    if let Some(way_out) = place {
        return Fault::problem(format!("no cases in {}. {way_out}.", problem.path.display()));
    }
    let files = Layout::of(problem).files("sample/1");
    let way_out = match problem.generation.recipes.is_empty() {
        true if !problem.task.has_answers() => format!("Add {}", problem.show(&files.input)),
        true => format!("Add {} and {}", problem.show(&files.input), problem.show(&files.expected)),
        false => format!("Run `judge gen {}` to write the generated ones", problem.path.display()),
    };
    let whose = if problem.shares_folder { format!("for {} ", problem.name) } else { String::new() };
    Fault::problem(format!(
        "no cases {whose}in {}: a case is a pair of files such as 1.in and 1.out, or input.txt and expected.txt, \
         at any depth. {way_out}.",
        problem.path.display()
    ))
}
