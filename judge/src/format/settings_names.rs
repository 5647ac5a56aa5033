//! The names of settings files, and what each says about the folder that it is in.

use std::path::Path;

use super::cms;
use crate::format::native::role::is_among;
use crate::language;

/// Other tools use these names too, so [`super::identify`] has to look further.
const OF_PACKAGES: [&str; 2] = ["problem.yaml", "problem.xml"];
/// These are read only inside a package, or belong to systems that judge does not follow.
const OTHERS: &str = "problem.yml problem.toml task.yml submissions.yaml test_group.yaml testdata.yaml \
    generators.yaml domjudge-problem.ini config.yaml config.yml config.json init.yml data.yml problem.conf";

/// A folder that has one of these folders is a problem, unless it is a collection of them.
pub const MARKER_FOLDERS: [&str; 2] = ["cases", "submissions"];

/// A folder that has one of these is a problem.
pub fn markers() -> impl Iterator<Item = &'static str> {
    ["problem.json", "info.toml", cms::TOML_SETTINGS].into_iter().chain(cms::SETTINGS_FILES)
}

/// What makes `folder` one problem, whatever else it holds.
pub fn marker_in(folder: &Path) -> Option<&'static str> {
    let marker = markers().chain(MARKER_FOLDERS).find(|name| folder.join(name).exists());
    marker.or_else(|| super::identify(folder).1.map(|_| "the files of a package"))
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
