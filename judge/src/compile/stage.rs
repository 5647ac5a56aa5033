//! The copies that a build works on. It sees nothing else of the user's, so they are all its input.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::origins::Origins;
use super::policy::{Policy, Reason, Withheld};
use super::program::OwnSource;
use crate::base::diagnostic::Fault;
use crate::base::folder::{
    RealPath, folder_of, identity, is_binary, is_litter_in_walk, normalise, with_slashes,
};
use crate::base::units::{MIB, show_size};
use crate::base::{files, sys, text};
use crate::cache::{Cache, Key, key_of};
use crate::exec::Sandbox;
use crate::language::{Language, Syntax, Usage};
use crate::model::{Problem, Source};

const MOST_BYTES: u64 = 512 * MIB;
const MOST_FILES: usize = 20_000;
/// A larger file that a source merely names is test data that it opens when run by hand.
const LARGEST_REFERENCE: u64 = 64 * MIB;

#[derive(Debug)]
pub struct Staged {
    /// The path of the original, as the user would type it.
    pub origin: PathBuf,
    pub content: Vec<u8>,
    pub usage: Usage,
    /// The problem added it.
    pub supplied: bool,
}

impl Staged {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.content)
    }
}

pub struct Staging<'a> {
    pub policy: Policy<'a>,
    pub problem: &'a Problem,
    pub source: &'a Source,
    /// The key is the absolute path that a file has as the source sees it.
    pub files: BTreeMap<PathBuf, Staged>,
    /// Folders that a reference passes through, as `a` in `../a/x.h`.
    folders: BTreeSet<PathBuf>,
    /// The files that were looked for, and that would have been used if they had been there.
    pub sought: BTreeSet<PathBuf>,
    pub withheld: Vec<Withheld>,
    /// The folder that the compiler names files from, if not the base.
    pub reported_from: Option<PathBuf>,
    bytes: u64,
}

impl<'a> Staging<'a> {
    /// Without a `sandbox`, everything may be staged.
    pub fn new(
        sandbox: Option<&'a Sandbox>,
        cache: &'a Cache,
        problem: &'a Problem,
        source: &'a Source,
    ) -> Self {
        let policy = Policy::new(sandbox, cache, problem, source);
        let folders = BTreeSet::from([policy.home().to_owned()]);
        let (files, sought, withheld, reported_from, bytes) = Default::default();
        Self { policy, problem, source, files, folders, sought, withheld, reported_from, bytes }
    }

    /// Adds a file that needs no permission.
    pub fn add(&mut self, origin: &Path, place: PathBuf, usage: Usage, supplied: bool) -> Result<(), Fault> {
        let mut content = files::read_start(origin, MOST_BYTES - self.bytes + 1)
            .map_err(|error| Fault::file("read", origin, &error))?;
        self.bytes += content.len() as u64;
        if self.bytes > MOST_BYTES || self.files.len() >= MOST_FILES {
            return Err(self.too_large());
        }
        if self.problem.languages.is_source(origin) {
            content = text::decode_source(content);
        }
        if let Some((_, text)) = self.source.mutated.as_ref().filter(|(file, _)| file == origin) {
            content = text.clone().into();
        }
        if !self.source.constants.is_empty()
            && (supplied || self.source.is_tool || self.source.is_example)
            && let Ok(text) = std::str::from_utf8(&content)
        {
            let filled = text::fill_in(text, &self.source.constants, MOST_BYTES);
            content = filled.ok_or_else(|| self.too_large())?.into();
        }
        self.files.insert(place, Staged { origin: origin.to_owned(), content, usage, supplied });
        Ok(())
    }

    /// Adds a file that the judge wrote.
    pub fn insert(&mut self, place: PathBuf, content: impl Into<Vec<u8>>) {
        let file =
            Staged { origin: place.clone(), content: content.into(), usage: Usage::Opened, supplied: false };
        self.files.insert(place, file);
    }

    /// Adds a file if the policy allows. Gives whether it did.
    pub fn offer(
        &mut self,
        origin: &Path,
        place: PathBuf,
        usage: Usage,
        supplied: bool,
    ) -> Result<bool, Fault> {
        let real = origin.real_path().map_err(|error| Fault::file("read", origin, &error))?;
        match if supplied { self.policy.refuses_supplied(&real) } else { self.policy.refuses(&real) } {
            Some(reason) => self.withhold(origin, reason),
            None => return self.add(origin, place, usage, supplied).map(|()| true),
        }
        Ok(false)
    }

    pub fn add_empty_folder(&mut self, place: &Path) {
        self.folders.insert(place.to_owned());
    }

    pub fn withhold(&mut self, origin: &Path, reason: Reason) {
        let shown = self.show(origin);
        if self.withheld.iter().all(|known| known.shown != shown) {
            self.withheld.push(Withheld { shown, reason });
        }
    }

    /// Offers everything in `folder`, to lie in `place`.
    pub fn add_folder(&mut self, folder: &Path, place: &Path, supplied: bool) -> Result<(), Fault> {
        // A program may use its packages, or a file that merely has the name of Cargo's folder.
        let is_wanted = |found: &walkdir::DirEntry| {
            let used = if found.file_type().is_dir() { "node_modules" } else { "target" };
            !is_litter_in_walk(found) || found.file_name() == used
        };
        let walk =
            WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
        for (count, found) in walk.enumerate() {
            let found = match found {
                _ if count > MOST_FILES => return Err(self.too_large()),
                Ok(found) => found,
                Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
                Err(error) => return Err(Fault::file("read", folder, &error.into())),
            };
            if found.file_type().is_file()
                && let Ok(inner) = found.path().strip_prefix(folder)
            {
                self.offer(found.path(), place.join(inner), Usage::Compiled, supplied)?;
            }
        }
        Ok(())
    }

    /// Adds what the staged sources refer to, and what that refers to in turn.
    pub fn follow_references(&mut self, language: &Language) -> Result<(), Fault> {
        let languages = &self.problem.languages;
        let is_text = |(place, file): &(&PathBuf, &Staged)| {
            languages.is_source(place) || file.usage == Usage::Compiled && place.extension().is_none()
        };
        let mut pending: Vec<_> = self.files.iter().filter(is_text).map(|(place, _)| place.clone()).collect();
        let home = self.policy.home().to_owned();
        let home_origin =
            if self.source.path.is_dir() { &self.source.path } else { folder_of(&self.source.path) };
        // The sandbox hides a problem's folder even if it is a library, so its files come as copies.
        let root = &self.problem.root;
        let is_library = language.library.contains(&identity(root));
        while let Some(place) = pending.pop() {
            let file = &self.files[&place];
            let origin = file.origin.clone();
            let references = language.references(&origin, &file.text());
            let target = origin.is_symlink().then(|| origin.real_path().ok()).flatten();
            let mut starts = vec![(folder_of(&origin), folder_of(&place))];
            starts.extend(target.as_deref().map(|target| (folder_of(target), folder_of(&place))));
            if folder_of(&place) != home {
                // Imports and `-I` search the program's folder too.
                starts.push((home_origin, &home));
            }
            starts.extend(is_library.then_some((root.as_path(), home.as_path())));
            for reference in references {
                for (from, to) in &starts {
                    let (origin, wanted) = (from.join(&reference.path), normalise(&to.join(&reference.path)));
                    self.sought.insert(origin.clone());
                    if let Some(known) = self.files.get_mut(&wanted) {
                        if language.syntax == Syntax::C && reference.usage == Usage::Opened && wanted != place
                        {
                            known.usage = Usage::Opened;
                        }
                    } else if origin
                        .metadata()
                        .is_ok_and(|file| file.is_file() && file.len() <= LARGEST_REFERENCE)
                        && self.offer(&origin, wanted.clone(), reference.usage, false)?
                    {
                        if languages.is_source(&wanted) || wanted.extension().is_none() && !is_binary(&origin)
                        {
                            pending.push(wanted);
                        }
                    } else {
                        continue;
                    }
                    self.pass_through(to, &reference.path);
                }
            }
        }
        Ok(())
    }

    fn pass_through(&mut self, start: &Path, reference: &Path) {
        let mut folder = start.to_owned();
        for part in reference.parent().into_iter().flatten() {
            folder = normalise(&folder.join(part));
            self.folders.insert(folder.clone());
        }
    }

    /// The deepest folder that holds everything; the root of the stage stands for it.
    pub fn base(&self) -> PathBuf {
        let mut base = self.policy.home().to_owned();
        for path in self.files.keys().chain(&self.folders) {
            while !path.starts_with(&base) && base.pop() {}
        }
        base
    }

    pub fn key(&self) -> Key {
        let base = self.base();
        let files = self.files.iter().map(|(place, file)| {
            (
                inside(&base, place).as_os_str(),
                *blake3::hash(&file.content).as_bytes(),
                file.usage == Usage::Compiled,
            )
        });
        let folders = self.folders.iter().map(|folder| inside(&base, folder).as_os_str());
        key_of(&(files.collect::<Vec<_>>(), folders.collect::<Vec<_>>()))
    }

    pub fn origins(&self) -> Origins {
        let show = |file: &Staged| with_slashes(&self.show(&file.origin));
        let mut origins = Origins::default();
        for start in [self.base()].iter().chain(&self.reported_from) {
            origins
                .0
                .extend(self.files.iter().map(|(place, file)| (inside(start, place).to_owned(), show(file))));
        }
        origins
    }

    /// The program's own sources, once they have been written to `root`.
    pub fn own_sources(&self, root: &Path) -> Vec<OwnSource> {
        let (base, languages) = (self.base(), &self.problem.languages);
        let is_own = |place: &Path, file: &Staged| {
            !file.supplied
                && (languages.is_source(&file.origin)
                    || file.origin == self.source.path && languages.is_source(place))
        };
        let describe = |(place, file): (&PathBuf, &Staged)| {
            let staged = inside(&base, place);
            let mut names = vec![root.join(staged), staged.to_owned()];
            names.extend(self.reported_from.iter().map(|start| inside(start, place).to_owned()));
            names.extend(place.file_name().map(PathBuf::from));
            OwnSource {
                origin: file.origin.clone(),
                shown: with_slashes(&self.show(&file.origin)),
                names: names.iter().map(|name| name.display().to_string()).collect(),
                text: file.content.clone(),
            }
        };
        self.files.iter().filter(|(place, file)| is_own(place, file)).map(describe).collect()
    }

    pub fn write(&self, root: &Path) -> io::Result<()> {
        let base = self.base();
        for folder in
            self.folders.iter().map(PathBuf::as_path).chain(self.files.keys().map(|file| folder_of(file)))
        {
            fs::create_dir_all(root.join(inside(&base, folder)))?;
        }
        for (place, file) in &self.files {
            sys::create_new(&root.join(inside(&base, place)), true)?.write_all(&file.content)?;
        }
        Ok(())
    }

    /// Whether some staged file holds `word`.
    pub fn mentions(&self, word: &str) -> bool {
        self.files.values().any(|file| memchr::memmem::find(&file.content, word.as_bytes()).is_some())
    }

    fn show(&self, origin: &Path) -> PathBuf {
        normalise(self.problem.show(origin).as_ref())
    }

    fn too_large(&self) -> Fault {
        Fault::problem(format!(
            "{} is too large for a program: with the files that it uses it has over {MOST_FILES} files or {}. \
             Move whatever is not source out of it.",
            self.problem.show(&self.source.path),
            show_size(MOST_BYTES)
        ))
    }
}

pub fn inside<'p>(base: &Path, place: &'p Path) -> &'p Path {
    place.strip_prefix(base).unwrap_or(place)
}
