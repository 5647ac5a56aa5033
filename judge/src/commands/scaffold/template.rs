//! The text that a new solution starts from: the user's own, or one that the binary carries.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Fault;
use crate::base::folder::{self, RealPath, from_variable};
use crate::base::{files, sys};
use crate::language::{Language, Languages};

const BUILT_IN: [(&str, &str, &str); 12] = [
    ("rust", "rs", include_str!("templates/template.rs")),
    ("c", "c", include_str!("templates/template.c")),
    ("cpp", "cpp", include_str!("templates/template.cpp")),
    ("python", "py", include_str!("templates/template.py")),
    ("java", "java", include_str!("templates/template.java")),
    ("kotlin", "kt", include_str!("templates/template.kt")),
    ("go", "go", include_str!("templates/template.go")),
    ("javascript", "js", include_str!("templates/template.js")),
    ("csharp", "cs", include_str!("templates/template.cs")),
    ("haskell", "hs", include_str!("templates/template.hs")),
    ("pascal", "pas", include_str!("templates/template.pas")),
    ("ruby", "rb", include_str!("templates/template.rb")),
];

pub struct SolutionTemplate {
    pub language: String,
    /// The user's file, if it is one.
    pub origin: Option<PathBuf>,
    extension: String,
    text: Vec<u8>,
}

impl SolutionTemplate {
    /// The template for the problem in `folder`, which need not exist yet. With no `language`, the user's nearest
    /// template decides, and Rust if there is none.
    pub fn find(folder: &Path, language: Option<&str>) -> Result<Self, Fault> {
        let places = existing_ancestors(folder)?;
        let languages = Languages::for_problem(places.first().map_or(Path::new("."), PathBuf::as_path))?;
        let wanted = language.map(|name| resolve(&languages, name)).transpose()?;
        for file in places.iter().chain(&config_folder()).flat_map(|place| templates_in(place)) {
            let Some(found) = languages.of_file(&file) else { continue };
            if wanted.is_none_or(|wanted| wanted.name == found.name) {
                return Ok(Self {
                    language: found.name.clone(),
                    extension: file.extension().unwrap_or_default().to_string_lossy().into_owned(),
                    text: files::read(&file)?,
                    origin: Some(file),
                });
            }
        }
        let name = wanted.map_or("rust", |wanted| &wanted.name);
        let (usual, text) = BUILT_IN
            .iter()
            .find(|(known, ..)| *known == name)
            .map_or(("", ""), |&(_, extension, text)| (extension, text));
        // `judge.json` may have given the language other extensions, or added it.
        let extension = wanted
            .filter(|wanted| !wanted.extensions.iter().any(|known| known == usual))
            .and_then(|wanted| wanted.extensions.first())
            .map_or(usual, String::as_str);
        Ok(Self {
            language: name.to_owned(),
            origin: None,
            extension: extension.to_owned(),
            text: text.into(),
        })
    }

    /// Whether `file` is empty, or still this template.
    pub fn is_unwritten(&self, file: &Path) -> bool {
        let start = files::read_start(file, self.text.len() as u64 + 1);
        start.is_ok_and(|text| text.is_empty() || text == self.text)
    }

    /// Writes a new program called `stem` into `folder`, and returns its path.
    pub fn write(&self, folder: &Path, stem: &str) -> Result<PathBuf, Fault> {
        let path = folder.join(stem).with_added_extension(&self.extension);
        files::write_new(&path, &self.text)?;
        Ok(path)
    }
}

/// Finds a language by its name, an extension, or the way that people spell it.
fn resolve<'a>(languages: &'a Languages, name: &str) -> Result<&'a Language, Fault> {
    let plain = name.to_lowercase().replace("++", "pp").replace('#', "sharp");
    let found = languages.named(name).or_else(|| languages.named(&plain));
    // One with no extension of its own cannot be told from a file's name.
    let has_files = |language: &&Language| !language.extensions.is_empty();
    let found = found.or_else(|| languages.of_file(Path::new(&format!("solution.{plain}"))));
    found.filter(has_files).ok_or_else(|| {
        let names: Vec<_> = languages.all().iter().filter(has_files).map(|known| &*known.name).collect();
        let help =
            format!("Choose one of {}, or add it with its extensions in judge.json.", names.join(", "));
        Fault::problem(format!("there is no language `{name}` to start a solution in.")).help(help)
    })
}

/// The folder and its parents, nearest first, as far as they exist.
fn existing_ancestors(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let absolute = std::path::absolute(folder).map_err(|error| Fault::file("find", folder, &error))?;
    let nearest = absolute.ancestors().find_map(|place| place.real_path().ok().filter(|real| real.is_dir()));
    Ok(nearest.iter().flat_map(|nearest| nearest.ancestors()).map(Path::to_owned).collect())
}

fn config_folder() -> Option<PathBuf> {
    Some(
        from_variable("XDG_CONFIG_HOME").or_else(|| Some(sys::home_folder()?.join(".config")))?.join("judge"),
    )
}

fn templates_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder::list(folder).into_iter().flatten();
    entries.filter(|entry| entry.stem() == "template" && entry.path.is_file()).map(|it| it.path).collect()
}
