//! `judge.json`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Language, Languages, Placeholder, Template, fill};
use crate::base::diagnostic::Fault;
use crate::base::folder::RealPath;
use crate::base::sys;
use crate::base::wording::least_far;

pub const FILE_NAME: &str = "judge.json";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JudgeSettings {
    #[serde(rename = "$schema")]
    _schema: Option<IgnoredAny>,
    #[serde(default)]
    languages: BTreeMap<String, LanguageSettings>,
    #[serde(default)]
    read: Vec<String>,
    #[serde(default)]
    include: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LanguageSettings {
    extensions: Option<Vec<String>>,
    /// An empty command means that there is no build step.
    build: Option<String>,
    run: Option<String>,
    flags: Option<Flags>,
    debug_flags: Option<Flags>,
    #[serde(default)]
    env: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "flags are a list of strings, such as [\"-DLOCAL\"]")]
enum Flags {
    Words(Vec<String>),
    Line(String),
}

impl Flags {
    fn words(self) -> Result<Vec<String>, String> {
        match self {
            Self::Words(words) => Ok(words),
            Self::Line(line) if line.trim().is_empty() => Ok(Vec::new()),
            Self::Line(line) => Template::parse(&line).map(|parsed| parsed.words),
        }
    }
}

impl Languages {
    pub(super) fn apply(&mut self, file: &Path) -> Result<(), Fault> {
        let settings: JudgeSettings = crate::base::json::read(file)?;
        let folder = file.parent().unwrap_or(file);
        let invalid = |why: String| Fault::problem(format!("{}: {why}.", file.display()));
        let find = |key: &str, path: &str| {
            from_home(path).unwrap_or_else(|| folder.join(path)).real_path().map_err(|_| {
                invalid(format!("\"{key}\" names `{path}`, which does not exist. Correct or remove it"))
            })
        };
        for path in settings.read {
            self.read.push(find("read", &path)?);
        }
        // The folders of the nearest file are searched first.
        for path in settings.include.iter().rev() {
            let found = find("include", path)?;
            if !found.is_dir() {
                return Err(invalid(format!("\"include\" names the file `{path}`. Name its folder")));
            }
            self.include.insert(0, found);
        }
        for (name, entry) in settings.languages {
            self.change(&name, entry, folder).map_err(|why| invalid(format!("language `{name}`: {why}")))?;
        }
        Ok(())
    }

    fn change(&mut self, name: &str, entry: LanguageSettings, folder: &Path) -> Result<(), String> {
        let config = |name| (name == Placeholder::Config).then(|| vec![OsString::from(folder)]);
        let with_config = |word: &String| fill(word, &config).to_string_lossy().into_owned();
        let command = |key: &str, text: &str| {
            let parsed = Template::parse(text).map_err(|why| format!("\"{key}\" {why}"))?;
            let mut command = Template::from_words(parsed.words.iter().map(with_config));
            if let Some(tool) = command.tool().filter(|tool| tool.contains(std::path::is_separator)) {
                command.words[0] = from_home(tool).unwrap_or_else(|| folder.join(tool)).display().to_string();
            }
            Ok::<_, String>(command)
        };

        let mut language = match self.named(name) {
            Some(known) => known.clone(),
            None if entry.extensions.is_some() && (entry.run.is_some() || entry.build.is_some()) => {
                Language::blank(name)
            }
            None => {
                let nearest = least_far(name, self.entries.iter().map(|known| &*known.name));
                return Err(format!(
                    "a new language needs \"extensions\", and \"build\" or \"run\". \
                     The nearest known language is `{nearest}`"
                ));
            }
        };
        if let Some(run) = &entry.run {
            language.run = command("run", run)?;
            if language.syntax.is_script() && !language.customised {
                // The built-in syntax check may not accept what another interpreter does.
                language.build = None;
            }
        }
        if let Some(build) = &entry.build {
            language.build = if build.trim().is_empty() { None } else { Some(command("build", build)?) };
            language.customised = true;
            language.retries = &[];
        }
        if language.build.is_none() && language.run.mentions("{exe}") {
            return Err("\"run\" starts {exe}, but there is no \"build\" to make it".to_owned());
        }
        for (key, given, all) in [
            ("flags", entry.flags, &mut language.flags),
            ("debug_flags", entry.debug_flags, &mut language.debug_flags),
        ] {
            let words =
                given.map_or(Ok(Vec::new()), Flags::words).map_err(|why| format!("\"{key}\" {why}"))?;
            if words.iter().any(|word| word.is_empty() || word.contains('\0')) {
                return Err(format!("\"{key}\" holds a flag that is empty or has a NUL. Remove it"));
            }
            all.extend(words.iter().map(with_config));
        }
        for (variable, value) in &entry.env {
            if variable.is_empty() || variable.contains(['=', '\0']) || value.contains('\0') {
                return Err(format!("\"env\" cannot set `{variable}`"));
            }
            language.env.insert(variable.clone(), with_config(value));
        }
        if let Some(extensions) = entry.extensions {
            language.extensions =
                extensions.iter().map(|one| one.trim_start_matches('.').to_owned()).collect();
            for other in &mut self.entries {
                other.extensions.retain(|one| !language.extensions.contains(one));
            }
        }
        match self.entries.iter_mut().find(|known| known.name == language.name) {
            Some(known) => *known = language,
            None => self.entries.push(language),
        }
        Ok(())
    }
}

fn from_home(path: &str) -> Option<PathBuf> {
    Some(sys::home_folder()?.join(path.strip_prefix("~/")?))
}
