//! Keeps results by the content of all that they depend on, so that `verify` runs only what has changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Fault;
use crate::base::sync::lock;
use crate::base::units::{Limits, millis};
use crate::cache::{Cache, Key, Stamp, hash_file, key_of};
use crate::evaluate::{BuiltTool, Trial};
use crate::model::{Case, CaseResult, CaseRules, Task, Verdict};

/// This many results that a call did not use are kept, for an edit that is undone.
const SPARE_RESULTS: usize = 5000;

type Hash = [u8; 32];

/// The default keeps nothing, so that all work is done.
#[derive(Default)]
pub struct ResultCache {
    /// Where the results are stored between calls.
    key: Option<Key>,
    earlier: StoredResults,
    reuses_earlier: AtomicBool,
    /// What this call ran or reused. The flag says that it comes from an earlier call.
    current: Mutex<HashMap<Hash, (String, bool)>>,
    /// Each file as this call first saw it.
    files: Mutex<HashMap<PathBuf, FileState>>,
}

#[derive(Default, Serialize, Deserialize)]
struct StoredResults {
    /// Results are JSON, which is parsed only when it is needed.
    results: HashMap<Hash, String>,
    /// A file whose stamp is here need not be read again.
    hashes: HashMap<Stamp, Hash>,
}

#[derive(Clone, Copy)]
struct FileState {
    stamp: Stamp,
    hash: Hash,
    /// The file was old enough that any later write had to change its stamp.
    was_settled: bool,
}

impl ResultCache {
    /// `key` has to cover whatever can change a result and is in no program's key, such as the sandbox.
    pub fn open(cache: &Cache, key: Key, reuses_earlier: bool) -> Self {
        let earlier = cache.load(key).unwrap_or_default();
        Self { key: Some(key), earlier, reuses_earlier: reuses_earlier.into(), ..Self::default() }
    }

    /// From now on, only what this call has executed is reused.
    pub fn forget_earlier(&self) {
        self.reuses_earlier.store(false, Ordering::Relaxed);
        lock(&self.current).retain(|_, (_, is_earlier)| !*is_earlier);
    }

    /// The hash of a file's content, as this call first saw it.
    pub fn content(&self, file: &Path) -> Option<Hash> {
        if let Some(known) = lock(&self.files).get(file) {
            return Some(known.hash);
        }
        let stamp = Stamp::of(file)?;
        let was_settled = stamp.is_settled();
        let known = self.earlier.hashes.get(&stamp).filter(|_| self.reuses_earlier.load(Ordering::Relaxed));
        let hash = known.copied().or_else(|| read_hash(file))?;
        Some(lock(&self.files).entry(file.to_owned()).or_insert(FileState { stamp, hash, was_settled }).hash)
    }

    /// Does `work`, unless its result is known. The result may depend only on `about` and on the content
    /// of `files`.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        about: &impl Serialize,
        files: &[PathBuf],
        work: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.remember_if(|_| true, about, files, work)
    }

    /// As [`Self::remember`], but the result is kept only if `keep` says so.
    pub fn remember_if<T: Serialize + DeserializeOwned>(
        &self,
        keep: impl FnOnce(&T) -> bool,
        about: &impl Serialize,
        files: &[PathBuf],
        work: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Some(key) = self.key_for(about, files) else { return work() };
        if let Some((value, _)) = self.find(key) {
            return Ok(value);
        }
        let value = work()?;
        if keep(&value) {
            self.keep(key, files, &value);
        }
        Ok(value)
    }

    /// Does `work`, which judges `trial`, unless its result is known.
    pub fn trial(
        &self,
        trial: &Trial<'_>,
        work: impl FnOnce() -> Result<CaseResult, Fault>,
    ) -> Result<CaseResult, Fault> {
        if self.key.is_none() {
            return work();
        }
        let Trial { problem, task, program, case, limits, award, overtime, .. } = *trial;
        let (setting, files) = describe(task, case);
        let sought = problem.jury.sought_messages();
        // Cases of the same content each have their own file among ready outputs.
        let program_key = (program.key.as_bytes(), program.output_for(case));
        let about = (program_key, setting, sought, award, Limits { time: Duration::ZERO, ..limits });
        let Some(untimed) = self.key_for(&about, &files) else { return work() };
        let timed = *key_of(&(untimed, limits.time, overtime)).as_bytes();
        // An inferred limit follows from these very results, so one that fits it holds whatever limit it ran under.
        let fits = |result: &CaseResult| {
            problem.limit_rules.infers_time()
                && result.verdict != Verdict::Tle
                && result.cpu_ms <= millis(limits.time)
                && result.wall_ms <= millis(limits.wall())
        };
        if let Some((mut result, cached)) =
            self.find(untimed).filter(|(result, _)| fits(result)).or_else(|| self.find(timed))
        {
            // It may be the result of another case with the same content.
            (result.name, result.sample, result.cached) = (case.name.clone(), case.sample, cached);
            result.detail.iter_mut().for_each(|detail| detail.input_path = problem.show(&case.input));
            return Ok(result);
        }
        let result = work()?;
        // A judge error may be a passing trouble of the machine.
        if result.verdict != Verdict::Je && !result.transient {
            self.keep(if fits(&result) { untimed } else { timed }, &files, &result);
        }
        Ok(result)
    }

    fn key_for(&self, about: &impl Serialize, files: &[PathBuf]) -> Option<Hash> {
        self.key?;
        let contents = files.iter().map(|file| self.content(file)).collect::<Option<Vec<_>>>()?;
        Some(*key_of(&(about, contents)).as_bytes())
    }

    fn find<T: DeserializeOwned>(&self, key: Hash) -> Option<(T, bool)> {
        let mut current = lock(&self.current);
        if !current.contains_key(&key) && self.reuses_earlier.load(Ordering::Relaxed) {
            current.insert(key, (self.earlier.results.get(&key)?.clone(), true));
        }
        let (json, is_earlier) = current.get(&key)?;
        Some((serde_json::from_str(json).ok()?, *is_earlier))
    }

    /// A file that was edited since it was hashed may have been judged with its new content.
    fn keep(&self, key: Hash, files: &[PathBuf], value: &impl Serialize) {
        let is_unchanged = |file: &PathBuf| {
            let state = lock(&self.files).get(file).copied();
            state.is_some_and(|state| {
                Stamp::of(file) == Some(state.stamp)
                    && (state.was_settled || read_hash(file) == Some(state.hash))
            })
        };
        if let (true, Ok(json)) = (files.iter().all(is_unchanged), serde_json::to_string(value)) {
            lock(&self.current).insert(key, (json, false));
        }
    }

    pub fn save(&self, cache: &Cache) {
        let (current, files) = (lock(&self.current), lock(&self.files));
        let settled = files.values().filter(|state| state.was_settled);
        let hashes: HashMap<_, _> = settled.map(|state| (state.stamp, state.hash)).collect();
        let has_news = current.values().any(|(_, is_earlier)| !is_earlier)
            || hashes.keys().any(|stamp| !self.earlier.hashes.contains_key(stamp));
        let Some(key) = self.key.filter(|_| has_news) else { return };
        let unused = self.earlier.results.iter().filter(|(key, _)| !current.contains_key(*key));
        let unused = unused.take(current.len() + SPARE_RESULTS.max(self.earlier.hashes.len() * 10));
        let results = current.iter().map(|(key, (json, _))| (key, json)).chain(unused);
        let results = results.map(|(key, json)| (*key, json.clone())).collect();
        cache.store(key, &StoredResults { results, hashes });
    }
}

/// A file that cannot be read has no hash, and judging it will say why.
pub fn read_hash(file: &Path) -> Option<Hash> {
    hash_file(file).ok().map(|hash| *hash.as_bytes())
}

/// What a verdict on `case` depends on, other than the solution and its limits: settings and files.
pub fn describe<'a>(task: &'a Task<BuiltTool>, case: &'a Case) -> (impl Serialize + 'a, Vec<PathBuf>) {
    let CaseRules { comparison, checker_args, validator_args: _, solution_args, files, verbatim } =
        &*case.rules;
    let extras = extra_files(files.as_deref());
    let names: Vec<_> = extras.iter().map(|file| file.as_os_str().to_owned()).collect();
    let rules = (comparison, checker_args, solution_args, verbatim);
    let setting = (task_identity(task), rules, case.expected.is_some(), names);
    (setting, case.files().map(Path::to_owned).chain(extras).collect())
}

/// The files that a case puts into the working folder of a solution or a validator.
pub fn extra_files(folder: Option<&Path>) -> Vec<PathBuf> {
    let walk = |folder| walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let extras = folder.into_iter().flat_map(walk).flatten().filter(|entry| entry.file_type().is_file());
    extras.map(walkdir::DirEntry::into_path).collect()
}

fn task_identity(task: &Task<BuiltTool>) -> impl Serialize + use<> {
    let Ok(identity) = task.try_map(&mut |_, tool| Ok::<_, std::convert::Infallible>(tool_identity(tool)));
    identity
}

pub fn tool_identity(tool: &BuiltTool) -> impl Serialize + use<> {
    (*tool.program.key.as_bytes(), tool.protocol, tool.limits)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;

    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::seeded;

    #[derive(Clone, Debug)]
    enum Step {
        Edit(u8),
        /// A new call reads the file, which may be edited between its hashing and its reading.
        Call(Option<u8>),
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn a_result_is_reused_only_for_the_content_that_gave_it(steps in prop::collection::vec(
            prop_oneof![(0..3u8).prop_map(Step::Edit), prop::option::weighted(0.3, 0..3u8).prop_map(Step::Call)],
            1..14,
        )) {
            let folder = tempfile::tempdir().unwrap();
            let cache = Cache::at(&folder.path().join("cache"), u64::MAX).unwrap();
            let files = [folder.path().join("1.in")];
            let write = |byte: u8| fs::write(&files[0], [byte]).unwrap();
            write(0);
            let mut known = std::collections::HashSet::new();
            for step in steps {
                let meanwhile = match step {
                    Step::Edit(byte) => {
                        write(byte);
                        continue;
                    }
                    Step::Call(meanwhile) => meanwhile,
                };
                let (before, has_run) = (fs::read(&files[0]).unwrap(), Cell::new(false));
                let results = ResultCache::open(&cache, key_of(&"results"), true);
                let read = results.remember(&"read", &files, || {
                    has_run.set(true);
                    meanwhile.into_iter().for_each(write);
                    Ok(fs::read(&files[0]).unwrap())
                });
                results.save(&cache);
                prop_assert_eq!(read.unwrap(), fs::read(&files[0]).unwrap());
                prop_assert!(!(has_run.get() && known.contains(&before)), "a known result was not reused");
                known.extend(meanwhile.is_none().then_some(before));
            }
        }
    }
}
