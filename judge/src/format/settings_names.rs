//! The names of settings files, and what each says about the folder that it is in.

use std::path::Path;

use super::cms;
use crate::base::folder::name_of;
use crate::format::native::role::is_among;
use crate::language;
use crate::model::Format;

/// Other tools use these names too, so [`super::identify`] has to look further.
const OF_PACKAGES: [&str; 2] = ["problem.yaml", "problem.xml"];
/// These are read only inside a package, or belong to systems that judge does not follow.
const OTHERS: &str = "problem.yml problem.toml task.yml submissions.yaml test_group.yaml testdata.yaml \
    generators.yaml domjudge-problem.ini config.yaml config.yml config.json init.yml data.yml problem.conf";

/// A folder that has one of these folders is a problem, unless it is a collection of them.
const MARKER_FOLDERS: [&str; 2] = ["cases", "submissions"];

/// A folder that has one of these is a problem.
fn markers() -> impl Iterator<Item = &'static str> {
    ["problem.json", "info.toml", cms::TOML_SETTINGS].into_iter().chain(cms::SETTINGS_FILES)
}

/// The settings by which someone has said that `folder` is one problem.
pub fn settings_in(folder: &Path, has_file: impl Fn(&str) -> bool) -> Option<&'static str> {
    let is_package = || super::identify(folder).0 != Format::Native;
    markers().find(|name| has_file(name)).or_else(|| is_package().then_some("the files of a package"))
}

/// The folder that makes one problem of the folder called `name`.
pub fn marker_folder(name: &str, has_folder: impl Fn(&str) -> bool) -> Option<&'static str> {
    let is_collection = name == "problems" || has_folder("problems");
    MARKER_FOLDERS.into_iter().find(|marker| !is_collection && has_folder(marker))
}

/// What makes `folder` one problem, whatever else it holds.
pub fn marker_in(folder: &Path) -> Option<&'static str> {
    settings_in(folder, |name| folder.join(name).is_file())
        .or_else(|| marker_folder(&name_of(folder), |name| folder.join(name).is_dir()))
}

/// Whether a file of this name describes the problem in its folder.
pub fn describes_problem(name: &str) -> bool {
    markers().chain(OF_PACKAGES).any(|known| known == name)
}

/// Whether a new file of this name could change how the problem in its folder is judged.
pub fn is_read(name: &str) -> bool {
    describes_problem(name) || name == language::SETTINGS_FILE || name == "Cargo.toml"
}

/// Whether a person who left a file of this name in a problem would expect it to be read.
pub fn looks_like_settings(name: &str) -> bool {
    // `task.yaml.orig` is rightly passed over beside the `task.yaml` that was made from it.
    let mut known = markers().filter(|it| !it.ends_with(".orig")).chain(OF_PACKAGES);
    known.any(|known| is_among(name, known))
        || is_among(name, language::SETTINGS_FILE)
        || is_among(name, OTHERS)
}
