//! Downloading a package's crates and building them, once for all its solutions.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{FILE_NAME, LOCK_FILE, Package, TARGET};
use crate::base::diagnostic::Fault;
use crate::base::files;
use crate::base::folder::{folder_of, name_of};
use crate::base::units::Limits;
use crate::base::wording::one_line;
use crate::cache::{Draft, Key, key_of};
use crate::compile::compiler::{Attempt, Compiler};
use crate::compile::output::copy_tree;
use crate::compile::program::{OUTPUT, SOURCES};
use crate::compile::stage::Staging;
use crate::exec::Runner;
use crate::language::Template;

const CRATES: &str = "crates";
const CONFIG: &str = "config.toml";

impl Package {
    pub(super) fn compile_with_crates(
        &self,
        compiler: &Compiler<'_>,
        runner: &mut Runner,
        stage: &Staging<'_>,
        mut command: Template,
    ) -> Result<Attempt, Fault> {
        let cache = compiler.cache;
        let skeleton: Vec<_> = self.skeleton.iter().map(|(path, text)| (path.as_os_str(), text)).collect();
        let crates_key = key_of(&("crates", skeleton, compiler.tools.identity()));
        let crates = match self.download(compiler, crates_key)? {
            Ok(crates) => crates,
            Err(log) => return Ok(Attempt::failure(cache.draft()?, log)),
        };
        let mut tools = compiler.tools.clone();
        tools.to_build.push(crates.clone());
        let compiler = Compiler { tools: &tools, ..*compiler };
        let directory = toml::Value::from(crates.join(CRATES).display().to_string());
        let sources = format!("--config=source.vendored-sources.directory={directory}");
        super::add_options(&mut command, [format!("--config={}", crates.join(CONFIG).display()), sources]);
        let lock = fs::read(crates.join(LOCK_FILE)).map_err(|error| cache.write_fault(&error))?;
        let add_lock =
            |draft: &Draft| fs::write(draft.path().join(SOURCES).join(&self.folder).join(LOCK_FILE), &lock);

        let built_key = key_of(&("built crates", &command, &lock, &tools.env, stage.policy.is_isolated()));
        // A large crate may need longer than a solution is given.
        let limits = Limits { time: compiler.limits.time * 10, ..compiler.limits };
        let prepare = |draft: &Draft| self.write_skeleton(draft).and_then(|()| add_lock(draft));
        let built = match (Compiler { limits, ..compiler }).run_once(runner, built_key, prepare, &command)? {
            Ok(built) => built,
            Err(failed) => return Ok(failed),
        };

        let draft = compiler.draft(stage)?;
        let target = |root: &Path| root.join(OUTPUT).join(TARGET);
        add_lock(&draft)
            .and_then(|()| self.copy_built(&target(&built), &target(draft.path())))
            .map_err(|error| cache.write_fault(&error))?;
        compiler.run_in(draft, runner, &command)
    }

    /// A folder with the crates' sources, the settings that point at them, and the lock file.
    /// The inner error is Cargo's complaint about the manifest.
    fn download(&self, compiler: &Compiler<'_>, key: Key) -> Result<Result<PathBuf, String>, Fault> {
        let cache = compiler.cache;
        let turn = compiler.builder.turn(key);
        let _downloading = turn.lock();
        if let Some(found) = cache.find(key) {
            return Ok(Ok(found));
        }
        let (skeleton, draft) = (cache.draft()?, cache.draft()?);
        self.write_skeleton(&skeleton).map_err(|error| cache.write_fault(&error))?;
        let stage = skeleton.path().join(SOURCES);
        let package = stage.join(&self.folder);
        let vendor = |flags: &[&str]| {
            let mut cargo = Command::new(&compiler.tools.all[0].program);
            cargo.args(["vendor", "--color=never", "--respect-source-config"]).args(flags);
            cargo.arg("--manifest-path").arg(package.join(FILE_NAME)).arg(draft.path().join(CRATES));
            cargo.envs(compiler.tools.all.last().map(|rustc| ("RUSTC", &rustc.program)));
            // From the root, Cargo reads the user's own settings and no project's.
            cargo.current_dir("/").stdin(Stdio::null());
            cargo.output().map_err(|error| Fault::system("start cargo", &error))
        };
        let mut output = vendor(&["--offline"])?;
        if !output.status.success() {
            output = vendor(&[])?;
        }
        if !output.status.success() {
            let log = String::from_utf8_lossy(&output.stderr).replace(&format!("{}/", stage.display()), "");
            let log = log.find("error").map_or(&*log, |start| &log[start..]);
            let is_the_authors =
                ["no matching package", "failed to select a version", "failed to parse", "cyclic"];
            if is_the_authors.iter().any(|words| log.contains(words)) {
                return Ok(Err(log.to_owned()));
            }
            let cause = one_line(log);
            return Err(Fault::machine(format!(
                "cannot download the crates of the package `{}` ({cause}). Check the network, or run `cargo fetch` in it first.",
                self.local[0]
            )));
        }
        fs::create_dir_all(draft.path().join(CRATES))
            .and_then(|()| fs::write(draft.path().join(CONFIG), output.stdout))
            .and_then(|()| fs::rename(package.join(LOCK_FILE), draft.path().join(LOCK_FILE)))
            .map_err(|error| cache.write_fault(&error))?;
        cache.commit(key, draft).map(Ok)
    }

    fn write_skeleton(&self, draft: &Draft) -> io::Result<()> {
        files::write_all(&draft.path().join(SOURCES), &self.skeleton)
    }

    /// Copies a target folder with its times, by which Cargo knows that the crates are fresh.
    /// The stand-ins' fingerprints stay behind, so that the real sources are always compiled.
    fn copy_built(&self, from: &Path, to: &Path) -> io::Result<()> {
        let is_stand_in = |path: &Path| {
            let name = name_of(path);
            let package = name.rsplit_once('-').map_or("", |(package, _)| package);
            folder_of(path).ends_with(".fingerprint") && self.local.iter().any(|local| local == package)
        };
        copy_tree(from, to, |path| !is_stand_in(path))
    }
}
