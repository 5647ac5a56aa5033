//! Work that a compiler repeats in every build, done once: a precompiled header, or javac's class archive.
//!
//! It takes several builds' time, so it waits until builds have gone without it repeatedly. A process of its
//! own then makes it after the call, so that nobody waits for it.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::compiler::Compiler;
use super::output::OutsideFiles;
use super::program::{OUTPUT, Placeholders};
use super::tools::Tools;
use super::{Builder, output};
use crate::base::diagnostic::Fault;
use crate::base::files;
use crate::base::sync::lock;
use crate::base::units::Limits;
use crate::cache::{Cache, Key, key_of};
use crate::exec::Runner;
use crate::language::Template;

/// After this many builds without it, over all calls, it is made when the call ends.
const USES_THAT_EARN_IT: u32 = 2;
/// After this many builds without it in one call, more are likely, so it is made at once.
const USES_IN_A_LONG_CALL: u32 = 4;
/// A header takes over 100 MB, and each student of a class may start with other pragmas.
const MOST_PER_CALL: usize = 4;

/// How to make one such file, and how a build uses it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Precompilation {
    /// Each name and text is written to `{out}` first.
    pub files: Vec<(String, String)>,
    pub command: Template,
    pub tools: Tools,
    /// The file in `{out}` that the command makes.
    pub product: String,
    /// The words that a build adds to its command, in which `{out}` is that folder.
    pub flags: Vec<String>,
    /// A build that fails with one of these in its log is tried again without it.
    pub doubts: Vec<String>,
}

/// What this call's builds have lacked.
#[derive(Default)]
pub struct Demand {
    builds: HashMap<Key, u32>,
    earned: HashMap<Key, Precompilation>,
    made: usize,
}

pub struct Precompiled {
    pub folder: PathBuf,
    /// A build that uses it does not report these files itself.
    pub dependencies: OutsideFiles,
}

impl Precompilation {
    /// Finds it, or notes that a build went without.
    pub(super) fn obtain(
        &self,
        builder: &Builder,
        runner: &mut Runner,
    ) -> Result<Option<Precompiled>, Fault> {
        let (cache, key) = (&builder.cache, self.key());
        if let Some(found) = self.find(cache) {
            return Ok(Some(found));
        }
        if cache.load::<()>(self.failure_key()).is_some() {
            return Ok(None);
        }
        let uses_key = key_of(&("uses", key.as_bytes()));
        let mut demand = lock(&builder.demand);
        let uses = cache.load::<u32>(uses_key).unwrap_or(0) + 1;
        cache.store(uses_key, &(uses % USES_THAT_EARN_IT));
        if uses >= USES_THAT_EARN_IT {
            demand.earned.insert(key, self.clone());
        }
        let builds = *demand.builds.entry(key).and_modify(|builds| *builds += 1).or_insert(1);
        if builds != USES_IN_A_LONG_CALL + 1 || demand.made == MOST_PER_CALL {
            return Ok(None);
        }
        demand.made += 1;
        drop(demand);
        self.make(builder, runner).map(|()| self.find(cache))
    }

    /// Builds work without it, so only an interruption is an error.
    pub fn make(&self, builder: &Builder, runner: &mut Runner) -> Result<(), Fault> {
        let cache = &builder.cache;
        let mut make = || {
            let (tools, places) = (&self.tools, &Placeholders::default());
            let compiler = Compiler { builder, cache, tools, places, limits: Limits::BUILD };
            let draft = compiler
                .draft_with(|draft| files::write_all(&draft.path().join(OUTPUT), self.files.clone()))?;
            let output = draft.path().join(OUTPUT);
            let attempt = compiler.run_in(draft, runner, &self.command)?;
            if attempt.succeeded && output.join(&self.product).is_file() {
                let dependencies = output::dependencies(attempt.draft.path(), cache.root());
                cache.commit(self.key_with(&dependencies), attempt.draft)?;
                cache.store(self.key(), &dependencies);
            } else if !attempt.over_limit {
                cache.store(self.failure_key(), &());
            }
            Ok(())
        };
        make().or_else(|fault: Fault| fault.diagnostic().map(drop))
    }

    fn find(&self, cache: &Cache) -> Option<Precompiled> {
        let dependencies = cache.load(self.key()).filter(output::are_current)?;
        Some(Precompiled { folder: cache.find(self.key_with(&dependencies))?.join(OUTPUT), dependencies })
    }

    fn key(&self) -> Key {
        key_of(&("precompiled", &self.files, &self.command, &self.tools.env, self.tools.identity()))
    }

    /// This marks what the toolchain cannot make, so that it is not tried again and again.
    fn failure_key(&self) -> Key {
        key_of(&("failed", self.key().as_bytes()))
    }

    fn key_with(&self, dependencies: &OutsideFiles) -> Key {
        key_of(&(self.key().as_bytes(), dependencies))
    }
}

impl Builder {
    /// What would speed up the next call, going by this one's builds.
    pub fn earned(&self) -> Vec<Precompilation> {
        let earned = std::mem::take(&mut lock(&self.demand).earned).into_values();
        earned.filter(|it| it.find(&self.cache).is_none()).take(MOST_PER_CALL).collect()
    }
}
