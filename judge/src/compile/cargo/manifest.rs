//! Rewrites a `Cargo.toml` to the keys that a build needs. Cargo never sees the original.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::base::folder::normalise;
use crate::base::text::line_at;
use crate::base::units::MIB;

pub const FILE_NAME: &str = "Cargo.toml";
const DEPENDENCY_TABLES: [&str; 2] = ["dependencies", "build-dependencies"];
const DEPENDENCY_KEYS: &[&str] = &[
    "version",
    "features",
    "default-features",
    "optional",
    "package",
    "git",
    "branch",
    "tag",
    "rev",
    "registry",
];

pub struct Manifest {
    pub folder: PathBuf,
    table: Table,
    /// The folder and the manifest of its workspace, which may be its own.
    pub workspace_folder: PathBuf,
    workspace: Table,
}

/// What may be fetched, by a Cargo that runs outside the sandbox.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sources {
    CratesIo,
    Remote,
    Any,
}

/// What the dependencies of the manifests cleaned so far call for.
pub struct Needs {
    pub allowed: Sources,
    pub folders: Vec<PathBuf>,
    pub downloads: bool,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let table = read_table(&folder.join(FILE_NAME))?;
        let mut above =
            folder.ancestors().filter_map(|folder| Some((folder, read_table(&folder.join(FILE_NAME)).ok()?)));
        let (root, workspace) =
            above.find(|(_, table)| table.contains_key("workspace")).unwrap_or((folder, table.clone()));
        Ok(Self { folder: folder.to_owned(), table, workspace_folder: root.to_owned(), workspace })
    }

    pub fn has_bin(&self, file: &Path) -> bool {
        let Ok(inner) = file.strip_prefix(&self.folder) else { return false };
        let is_conventional = inner == Path::new("src/main.rs")
            || inner.parent() == Some("src/bin".as_ref())
            || inner.ends_with("main.rs") && inner.ancestors().nth(2) == Some("src/bin".as_ref());
        let listed = self.table.get("bin").and_then(Value::as_array).into_iter().flatten();
        let mut paths = listed.filter_map(|bin| bin.get("path")?.as_str());
        self.table.contains_key("package")
            && (is_conventional || paths.any(|path| normalise(path.as_ref()) == inner))
    }

    pub fn name(&self) -> &str {
        self.package("name").and_then(Value::as_str).unwrap_or("solution")
    }

    pub fn edition(&self) -> &str {
        self.package("edition").and_then(Value::as_str).unwrap_or("2015")
    }

    pub fn library(&self) -> Option<PathBuf> {
        let named = self.table.get("lib").and_then(|lib| lib.get("path")?.as_str());
        self.existing(named.unwrap_or("src/lib.rs"))
    }

    pub fn build_script(&self) -> Option<PathBuf> {
        match self.package("build") {
            Some(Value::Boolean(false)) => None,
            named => self.existing(named.and_then(Value::as_str).unwrap_or("build.rs")),
        }
    }

    /// Whether `rustc` alone would not do.
    pub fn needs_cargo(&self) -> bool {
        let has =
            |key: &str| self.table.get(key).and_then(Value::as_table).is_some_and(|table| !table.is_empty());
        ["dependencies", "target", "features"].into_iter().any(has)
            || self.library().or(self.build_script()).is_some()
    }

    /// The manifest with nothing inherited, no bin, and only relative paths.
    pub fn clean(&self, needs: &mut Needs) -> Result<Table, String> {
        let mut package = table_of([("name", self.name().into()), ("edition", self.edition().into())]);
        for key in ["version", "links", "rust-version"] {
            package.extend(self.package(key).map(|value| (key.to_owned(), value.clone())));
        }
        package.extend(
            ["autobins", "autoexamples", "autotests", "autobenches"]
                .map(|key| (key.to_owned(), false.into())),
        );
        package.insert("build".into(), self.build_script().map_or(false.into(), |script| text_of(&script)));
        let mut clean = self.dependency_tables(&self.table, needs)?;
        clean.insert("package".into(), package.into());
        clean.extend(
            self.table.get("features").map(|features| ("features".to_owned(), self.features(features))),
        );
        if let Some(path) = self.library() {
            let mut library = only(self.table.get("lib"), &["name", "proc-macro", "proc_macro"]);
            library.insert("path".into(), text_of(&path));
            clean.insert("lib".into(), library.into());
        }
        let targets = entries(self.table.get("target")).map(|(platform, tables)| {
            let tables = self.dependency_tables(&only(Some(tables), &DEPENDENCY_TABLES), needs)?;
            Ok((platform.clone(), tables.into()))
        });
        clean.insert("target".into(), targets.collect::<Result<Table, String>>()?.into());
        Ok(clean)
    }

    /// As [`Self::clean`], with the patches and the workspace, which only the top manifest may have.
    pub fn clean_root(&self, needs: &mut Needs) -> Result<Table, String> {
        let patches = entries(self.workspace.get("patch").and_then(|patch| patch.get("crates-io")));
        let patches = patches.map(|(name, patch)| {
            Ok((name.clone(), self.dependency(name, patch, &self.workspace_folder, needs)?.into()))
        });
        let patch = table_of([("crates-io", patches.collect::<Result<Table, String>>()?.into())]);
        let mut clean = self.clean(needs)?;
        clean.extend(table_of([
            ("patch", patch.into()),
            ("workspace", table_of([("resolver", "2".into())]).into()),
        ]));
        Ok(clean)
    }

    /// The package's features, less what they ask of dev-dependencies, which are left out.
    fn features(&self, features: &Value) -> Value {
        let has =
            |table: &str, name: &str| self.table.get(table).is_some_and(|table| table.get(name).is_some());
        let is_kept = |item: &Value| {
            let name = item.as_str().and_then(|item| item.split_once('/')).map_or("", |(name, _)| name);
            !has("dev-dependencies", name) || has("dependencies", name)
        };
        let kept = |list: &Value| {
            Value::Array(
                list.as_array().into_iter().flatten().filter(|item| is_kept(item)).cloned().collect(),
            )
        };
        Value::Table(entries(Some(features)).map(|(name, list)| (name.clone(), kept(list))).collect())
    }

    fn dependency_tables(&self, owner: &Table, needs: &mut Needs) -> Result<Table, String> {
        let mut tables = Table::new();
        for key in DEPENDENCY_TABLES {
            let mut table = Table::new();
            for (name, declared) in entries(owner.get(key)) {
                let dependency = if declared.get("workspace").is_some() {
                    self.inherited_dependency(name, declared, needs)
                } else {
                    self.dependency(name, declared, &self.folder, needs)
                };
                table.insert(name.clone(), dependency?.into());
            }
            tables.insert(key.into(), table.into());
        }
        Ok(tables)
    }

    fn inherited_dependency(&self, name: &str, declared: &Value, needs: &mut Needs) -> Result<Table, String> {
        let shared = self
            .inherited("dependencies", name)
            .ok_or_else(|| format!("the workspace has no dependency `{name}`"))?;
        let mut dependency = self.dependency(name, shared, &self.workspace_folder, needs)?;
        let features =
            [shared, declared].into_iter().filter_map(|one| one.get("features")?.as_array()).flatten();
        dependency.insert("features".into(), Value::Array(features.cloned().collect()));
        dependency.extend(only(Some(declared), &["optional"]));
        Ok(dependency)
    }

    fn dependency(
        &self,
        name: &str,
        declared: &Value,
        from: &Path,
        needs: &mut Needs,
    ) -> Result<Table, String> {
        let mut dependency = match declared {
            Value::String(_) => table_of([("version", declared.clone())]),
            _ => only(Some(declared), DEPENDENCY_KEYS),
        };
        let git = dependency.get("git").map(|url| url.as_str().unwrap_or(""));
        if needs.allowed == Sources::CratesIo && (git.is_some() || dependency.contains_key("registry")) {
            return Err(format!(
                "`{name}` is not from crates.io, which is all that --sandbox strict fetches"
            ));
        }
        if needs.allowed == Sources::Remote && git.is_some_and(|url| !url.starts_with("https://")) {
            return Err(format!(
                "the sandbox fetches `{name}` only over https. Use a path, or --sandbox off"
            ));
        }
        if let Some(path) = declared.get("path").and_then(Value::as_str) {
            let folder = normalise(&from.join(path));
            dependency.insert("path".into(), text_of(&relative(&self.folder, &folder)));
            needs.folders.push(folder);
        } else {
            needs.downloads = true;
        }
        Ok(dependency)
    }

    fn package(&self, key: &str) -> Option<&Value> {
        let value = self.table.get("package")?.get(key)?;
        if value.get("workspace").is_some() { self.inherited("package", key) } else { Some(value) }
    }

    fn inherited(&self, table: &str, key: &str) -> Option<&Value> {
        self.workspace.get("workspace")?.get(table)?.get(key)
    }

    fn existing(&self, path: &str) -> Option<PathBuf> {
        let file = normalise(&self.folder.join(path));
        file.is_file().then(|| relative(&self.folder, &file))
    }
}

pub fn table_of<const N: usize>(entries: [(&str, Value); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub fn text_of(path: &Path) -> Value {
    path.display().to_string().into()
}

/// The way from the folder `from` to `to`. Both are absolute and normalised.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.iter().zip(to).take_while(|(ours, theirs)| ours == theirs).count();
    from.iter().skip(shared).map(|_| "..".as_ref()).chain(to.iter().skip(shared)).collect()
}

/// The error quotes nothing of the file, which may be a symlink to anything.
pub fn read_table(file: &Path) -> Result<Table, String> {
    let is_plausible = file.metadata().is_ok_and(|found| found.is_file() && found.len() < 4 * MIB);
    let text =
        is_plausible.then(|| fs::read_to_string(file).ok()).flatten().ok_or("it is missing or unreadable")?;
    text.parse().map_err(|error: toml::de::Error| {
        let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
        format!("line {line} is not valid TOML")
    })
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn only(table: Option<&Value>, keys: &[&str]) -> Table {
    entries(table)
        .filter(|(key, _)| keys.contains(&key.as_str()))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}
