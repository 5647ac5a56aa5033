//! Rust bin targets of a Cargo package.
//!
//! Crates are downloaded outside the sandbox, from rewritten manifests and empty sources, so none of the
//! package's code runs there. They are then built inside it, still without the solution, and cached.
//! The solution's own build starts from a copy of that, so it cannot tamper with another's dependencies.

mod dependencies;
mod manifest;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use self::manifest::{FILE_NAME, Manifest, Needs, Sources, read_table, relative, table_of, text_of};
use super::Flavor;
use super::compiler::{Attempt, Compiler};
use crate::base::folder::{folder_of, normalise};

use super::flags::RUST_UNOPTIMISED;
use super::plan::BuildPlan;
use super::program::{EXECUTABLE, OUTPUT, Placeholders};
use super::stage::{Staging, inside};
use crate::base::diagnostic::Fault;
use crate::exec::Runner;
use crate::language::{Language, Syntax, Template, Usage};

const BIN: &str = "judged-solution";
const TARGET: &str = "target";
const LOCK_FILE: &str = "Cargo.lock";
const MOST_PACKAGES: usize = 200;

pub struct Package {
    /// The top manifest's folder in the stage.
    folder: PathBuf,
    /// The manifests and the lock file, with an empty stand-in for each source, by path in the stage.
    skeleton: BTreeMap<PathBuf, String>,
    /// The names of the packages in the stage.
    local: Vec<String>,
    downloads: bool,
}

/// If the plan is for a bin target, gives it its package's edition and stages what else it needs. A manifest
/// that cannot be used becomes the plan's refusal.
pub fn adopt(stage: &mut Staging<'_>, plan: &mut BuildPlan, flavor: Flavor) -> Result<(), Fault> {
    let language = &mut plan.language;
    let profile = (flavor != Flavor::Optimised).then(|| checked_profile(language, flavor));
    // A grader is no target of the package that its solution lies in.
    let has_grader = stage.files.get(&plan.main).is_some_and(|main| main.supplied);
    let is_rust = language.syntax == Syntax::Rust && !language.customised && !has_grader;
    for folder in plan.main.ancestors().skip(1).filter(|_| is_rust) {
        stage.sought.extend([FILE_NAME, LOCK_FILE].map(|name| folder.join(name)));
    }
    let folder =
        is_rust.then(|| plan.main.ancestors().skip(1).find(|folder| folder.join(FILE_NAME).is_file()));
    let Some(folder) = folder.flatten() else { return Ok(()) };
    let mut refuse = |folder: &Path, why| {
        plan.refusal = Some(format!("{}: {why}.", folder.join(FILE_NAME).display()));
        Ok(())
    };
    let root = match Manifest::read(folder) {
        Ok(root) if root.has_bin(&plan.main) => root,
        Err(why) if plan.main.starts_with(folder.join("src")) => return refuse(folder, why),
        _ => return Ok(()),
    };
    language.retries = &[];
    if !root.needs_cargo() {
        let words = language.build.iter_mut().flat_map(|build| &mut build.words);
        let editions = words.filter(|word| word.starts_with("--edition="));
        editions.for_each(|word| *word = format!("--edition={}", root.edition()));
        return Ok(());
    }

    let allowed = match (stage.policy.is_for_strangers(), stage.policy.is_isolated()) {
        (true, _) => Sources::CratesIo,
        (false, true) => Sources::Remote,
        (false, false) => Sources::Any,
    };
    let mut needs = Needs { allowed, folders: vec![folder.to_owned()], downloads: false };
    let (mut skeleton, mut local, mut seen) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
    while let Some(next) = needs.folders.pop() {
        if seen.len() >= MOST_PACKAGES || !seen.insert(next.clone()) {
            continue;
        }
        stage.sought.insert(next.join(FILE_NAME));
        let cleaned = Manifest::read(&next).and_then(|manifest| {
            let clean = if next == folder { Manifest::clean_root } else { Manifest::clean };
            Ok((clean(&manifest, &mut needs)?, manifest))
        });
        let (mut table, manifest) = match cleaned {
            Ok(cleaned) => cleaned,
            Err(why) => return refuse(&next, why),
        };
        stage_sources(stage, &manifest, &mut skeleton)?;
        stage.sought.insert(manifest.workspace_folder.join(FILE_NAME));
        local.push(manifest.name().to_owned());
        if !next.starts_with(folder) {
            // Without this key, Cargo would look for a workspace above the stage.
            table.insert("workspace".into(), Table::new().into());
        }
        let mut stand_in = table.clone();
        if next == folder {
            add_bin(&mut table, &relative(folder, &plan.main), profile.as_ref());
            add_bin(&mut stand_in, "judged-stand-in.rs".as_ref(), profile.as_ref());
            skeleton.insert(folder.join("judged-stand-in.rs"), "fn main() {}".to_owned());
        }
        stage.insert(next.join(FILE_NAME), table.to_string());
        skeleton.insert(next.join(FILE_NAME), stand_in.to_string());
    }
    if let Ok(mut lock) = read_table(&root.workspace_folder.join(LOCK_FILE)) {
        // It may be a symlink to some other TOML file, which the build must not get to read.
        lock.retain(|key, value| {
            key == "version" && value.is_integer() || key == "package" && value.is_array()
        });
        stage.insert(folder.join(LOCK_FILE), lock.to_string());
        skeleton.insert(folder.join(LOCK_FILE), lock.to_string());
    }
    stage.follow_references(language)?;
    stage.reported_from = Some(folder.to_owned());

    language.build = Some(cargo_command(super::flags::stack_flag(language, std::env::consts::OS)));
    language.companions.push("rustc");
    // The user's flags are meant for rustc, and the edition is the manifest's to choose.
    let debug_flags =
        std::mem::take(&mut language.debug_flags).into_iter().filter(|_| flavor != Flavor::Optimised);
    let flags =
        language.flags.iter().cloned().chain(debug_flags).filter(|flag| !flag.starts_with("--edition="));
    let flags: String = flags.map(|flag| format!(" {flag}")).collect();
    language.env.insert("RUSTFLAGS".to_owned(), format!("--cfg online_judge{flags}"));
    let base = stage.base();
    let skeleton =
        skeleton.into_iter().map(|(place, text)| (inside(&base, &place).to_owned(), text)).collect();
    let folder = inside(&base, folder).to_owned();
    plan.package = Some(Package { folder, skeleton, local, downloads: needs.downloads });
    Ok(())
}

/// In `RUSTFLAGS` a linker's flag would also reach procedural macros, which refuse the size of a stack.
fn cargo_command(link_flag: Option<&str>) -> Template {
    let mut command = Template::from_words(["cargo", "build", "--release", "--offline", "--quiet"]);
    if let Some(flag) = link_flag {
        "rustc".clone_into(&mut command.words[1]);
        command.words.extend([format!("--bin={BIN}"), "--".to_owned(), format!("-Clink-arg={flag}")]);
    }
    command
}

/// Adds options of Cargo's own, ahead of those for rustc.
fn add_options<const N: usize>(command: &mut Template, options: [String; N]) {
    let end = command.words.iter().position(|word| word == "--").unwrap_or(command.words.len());
    command.words.splice(end..end, options);
}

/// Stages a package's library and build script, and notes their stand-ins.
fn stage_sources(
    stage: &mut Staging<'_>,
    manifest: &Manifest,
    skeleton: &mut BTreeMap<PathBuf, String>,
) -> Result<(), Fault> {
    stage.policy.admit_package(&manifest.folder);
    stage.sought.extend(["src/lib.rs", "build.rs"].map(|file| manifest.folder.join(file)));
    for (path, stand_in) in [(manifest.library(), ""), (manifest.build_script(), "fn main() {}")] {
        if let Some(place) = path.map(|path| normalise(&manifest.folder.join(path))) {
            if !stage.files.contains_key(&place) {
                stage.offer(&place, place.clone(), Usage::Opened, false)?;
            }
            // The folder is added even if the file was withheld, so that no stand-in lies outside the stage.
            stage.add_empty_folder(folder_of(&place));
            skeleton.insert(place, stand_in.to_owned());
        }
    }
    Ok(())
}

/// Cargo's words for what rustc is told in a checked build.
fn checked_profile(language: &Language, flavor: Flavor) -> Table {
    let further = RUST_UNOPTIMISED.iter().filter(|_| flavor == Flavor::Unoptimised);
    let options =
        language.checked.iter().chain(further).filter_map(|flag| flag.strip_prefix("-C")?.split_once('='));
    let setting = |(name, value): (&str, &str)| {
        let value = if value == "on" {
            true.into()
        } else {
            value.parse().map_or_else(|_| value.into(), Value::Integer)
        };
        (name.replace("debuginfo", "debug"), value)
    };
    options.map(setting).collect()
}

fn add_bin(manifest: &mut Table, path: &Path, profile: Option<&Table>) {
    let bin = table_of([("name", BIN.into()), ("path", text_of(path))]);
    manifest.insert("bin".into(), Value::Array(vec![bin.into()]));
    if let Some(profile) = profile {
        manifest.insert("profile".into(), table_of([("release", profile.clone().into())]).into());
    }
}

impl Package {
    pub fn compile(
        &self,
        compiler: &Compiler<'_>,
        runner: &mut Runner,
        stage: &Staging<'_>,
        cargo: &Template,
    ) -> Result<Attempt, Fault> {
        // Cargo reads settings from every folder above where it starts, and stops at any that it may not read.
        let places = Placeholders { cwd: Some("/".into()), ..compiler.places.clone() };
        let compiler = &Compiler { places: &places, ..*compiler };
        let manifest = Path::new("{stage}").join(&self.folder).join(FILE_NAME).display().to_string();
        let mut command = cargo.clone();
        let target = format!("--target-dir={{out}}/{TARGET}");
        add_options(&mut command, ["--manifest-path".to_owned(), manifest, target]);
        let attempt = if self.downloads {
            self.compile_with_crates(compiler, runner, stage, command)?
        } else {
            compiler.run_in(compiler.draft(stage)?, runner, &command)?
        };
        if attempt.succeeded {
            let output = attempt.draft.path().join(OUTPUT);
            let built =
                output.join(TARGET).join("release").join(BIN).with_extension(std::env::consts::EXE_EXTENSION);
            // If a build script has removed them, the build is reported to have made no executable.
            fs::rename(&built, output.join(EXECUTABLE)).ok();
            fs::rename(built.with_extension("d"), output.join("program.d")).ok();
            fs::remove_dir_all(output.join(TARGET)).ok();
        }
        Ok(attempt)
    }
}
