//! Finds a folder's cases, whatever their layout.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::role::{Marked, Role};
use super::{role, sources};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault};
use crate::base::folder::natural_order;
use crate::base::wording::{some_of, unique_names};
use crate::base::{folder, text};
use crate::language::mentions;
use crate::model::{Case, CaseRules, FileKind, Problem};

/// Symlinks that branch and meet again could make a small folder endless.
pub const MAX_LINKED_FOLDERS: usize = 50_000;

struct CaseFile {
    path: PathBuf,
    /// The path relative to the problem's folder.
    inner: String,
    is_utf8: bool,
    marked: Marked,
    /// It is not a link that leads nowhere, a pipe or a device.
    is_regular: bool,
}

impl CaseFile {
    /// The files of one case agree in this.
    fn key(&self) -> (&str, bool) {
        (&self.marked.key, self.is_utf8)
    }

    fn split(&self) -> (&str, &str) {
        self.inner.rsplit_once('/').unwrap_or(("", &self.inner))
    }

    /// The folder and the extension, which the unmarked inputs of one archive share.
    fn kind(&self) -> (&str, Option<&str>) {
        let (folder, name) = self.split();
        (folder, name.rsplit_once('.').map(|(_, extension)| extension))
    }
}

struct CasePair<'a> {
    input: &'a CaseFile,
    /// The preferred one comes first.
    expected: Vec<&'a CaseFile>,
}

pub fn holds_programs(folder_name: &str) -> bool {
    folder::SOLUTION_FOLDERS.contains(&folder_name)
}

/// Gives `problem` the cases in its folder, or only in `parts` of it, outside the folders `apart` and the files `taken`.
/// It returns the files that it has no use for and has not passed over.
pub fn find(
    problem: &mut Problem,
    parts: Option<&[PathBuf]>,
    apart: &[PathBuf],
    taken: &HashSet<PathBuf>,
    rules: &Arc<CaseRules>,
) -> Result<Vec<PathBuf>, Fault> {
    let apart: HashSet<_> = apart.iter().map(|path| folder::tidy(path)).collect();
    let (mut files, mut misplaced) = (Vec::new(), Vec::new());
    for top in parts.unwrap_or(std::slice::from_ref(&problem.root)) {
        // Parts are spelt without `./`, and the paths of cases must start with the root.
        let top = if top.starts_with(&problem.root) { top } else { &problem.root.join(top) };
        walk(&problem.root, top, &apart, &mut files, &mut misplaced)?;
    }
    files.retain(|file| taken.is_empty() || !taken.contains(&folder::tidy(&file.path)));
    files.sort_unstable_by(|a, b| (a.key(), &a.path).cmp(&(b.key(), &b.path)));
    let (mut pairs, mut spare) = (Vec::new(), Vec::new());
    for namesakes in files.chunk_by(|a, b| a.key() == b.key()) {
        pair_up(namesakes, &mut pairs, &mut spare);
    }
    let unused = sort_out(problem, &mut pairs, spare);
    pass_over_scratch(problem, &mut pairs, &unused);
    check_files(problem, &pairs)?;

    let tops = match parts {
        Some(_) => [format!("tests/{}/", problem.name), format!("{}/", problem.name)],
        None => ["cases/", "data/"].map(String::from),
    };
    let names = names_of(&pairs, &tops, &mut problem.diagnostics);
    let cases = pairs.iter().zip(names).map(|(pair, name)| Case {
        sample: role::is_sample(&name),
        name,
        input: pair.input.path.clone(),
        expected: pair.expected.first().map(|file| file.path.clone()),
        rules: rules.clone(),
    });
    problem.cases = cases.collect();
    sort(&mut problem.cases);
    Ok([paths(&unused), misplaced].concat())
}

/// The samples come first.
pub fn sort(cases: &mut [Case]) {
    cases.sort_by(|a, b| b.sample.cmp(&a.sample).then_with(|| natural_order(&a.name, &b.name)));
}

fn paths(files: &[&CaseFile]) -> Vec<PathBuf> {
    files.iter().map(|file| file.path.clone()).collect()
}

/// Refuses what is not a regular file, and passes over each case's further expected files.
fn check_files(problem: &mut Problem, pairs: &[CasePair<'_>]) -> Result<(), Fault> {
    let (mut same, mut differing, mut disagreements) = (Vec::new(), Vec::new(), Vec::new());
    for CasePair { input, expected } in pairs {
        if let Some(odd) = expected.iter().chain([input]).find(|file| !file.is_regular) {
            folder::require(&odd.path)?;
            return Err(problem
                .fault(&odd.path, "is not a regular file.")
                .help("Replace it with one, or remove it."));
        }
        let [used, others @ ..] = &expected[..] else { continue };
        for &other in others {
            if same_words(&used.path, &other.path).unwrap_or(false) {
                same.push(other);
            } else {
                differing.push(other);
                disagreements.push(format!("{} (not {})", used.inner, other.inner));
            }
        }
    }
    if !differing.is_empty() {
        let why = format!("expected files disagree; judging by {}.", some_of(&disagreements));
        problem.pass_over(
            FileKind::Case,
            paths(&differing),
            Diagnostic::warning(why).help("Remove the wrong ones."),
        );
    }
    if !same.is_empty() {
        let names: Vec<_> = same.iter().map(|file| &file.inner).collect();
        let why = format!("not used: {}, as another expected file says the same.", some_of(&names));
        problem.pass_over(FileKind::Case, paths(&same), Diagnostic::note(why));
    }
    Ok(())
}

/// People keep `input.txt` beside a source to try it by hand, and `output.txt` is then what it last printed.
fn pass_over_scratch(problem: &mut Problem, pairs: &mut Vec<CasePair<'_>>, unused: &[&CaseFile]) {
    let is_scratch = |CasePair { input, expected }: &CasePair<'_>| {
        input.inner == "input.txt" && matches!(expected[..], [only] if only.inner == "output.txt")
    };
    let Some(index) = pairs.iter().position(is_scratch) else { return };
    let is_source = |file: &&&CaseFile| file.split().0.is_empty() && problem.languages.knows(&file.path);
    let sources: Vec<_> = unused.iter().filter(is_source).collect();
    // `input2.txt` and `output2.txt` show that this is how the problem names its cases.
    let is_habit = pairs.iter().filter(|pair| pair.input.inner.starts_with("input")).count() > 1;
    let help = "If it is the right answer, call it expected.txt.";
    if pairs.len() > 1 && !sources.is_empty() && !is_habit {
        let CasePair { input, expected } = pairs.remove(index);
        let why = "input.txt is not judged, as output.txt may be what an earlier run printed.";
        problem.pass_over(FileKind::Case, paths(&[input, expected[0]]), Diagnostic::warning(why).help(help));
    } else if let Some(writer) = sources.iter().find(|source| mentions(&source.path, &["output.txt"])) {
        let why =
            format!("output.txt is taken for an expected file, but {} may have written it.", writer.inner);
        problem.diagnostics.add(Diagnostic::warning(why).help(help));
    }
}

fn walk(
    root: &Path,
    top: &Path,
    apart: &HashSet<PathBuf>,
    files: &mut Vec<CaseFile>,
    misplaced: &mut Vec<PathBuf>,
) -> Result<(), Fault> {
    let is_wanted = |path: &Path, is_folder: bool| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_apart = || apart.contains(&folder::tidy(path));
        !(folder::is_litter(&name) || (is_folder && (is_apart() || folder::is_cache(path))))
    };
    let walk = WalkDir::new(top).follow_links(true).into_iter();
    let mut walk =
        walk.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry.path(), entry.file_type().is_dir()));
    let mut links = 0;
    while let Some(entry) = walk.next() {
        let (is_regular, path) = match entry {
            // No case lies among solutions. The problem's own are listed elsewhere, and others are named as unused.
            Ok(entry)
                if entry.file_type().is_dir()
                    && entry.depth() > 0
                    && holds_programs(&entry.file_name().to_string_lossy()) =>
            {
                walk.skip_current_dir();
                misplaced.extend((entry.path().parent() != Some(root)).then(|| entry.into_path()));
                continue;
            }
            Ok(entry) if entry.file_type().is_dir() => {
                links += usize::from(entry.path_is_symlink());
                if links > MAX_LINKED_FOLDERS {
                    let top = top.display();
                    return Err(Fault::problem(format!(
                        "{top} has over {MAX_LINKED_FOLDERS} symlinks to folders."
                    ))
                    .help("Remove those that lead to the same folder."));
                }
                continue;
            }
            Ok(entry) => (entry.file_type().is_file(), entry.into_path()),
            Err(error) => match (error.path().unwrap_or(root), error.io_error()) {
                (path, _)
                    if path != root
                        && (!is_wanted(path, path.is_dir())
                            || (path.is_dir() && holds_programs(&folder::name_of(path)))) =>
                {
                    continue;
                }
                (path, Some(cause))
                    if cause.kind() == io::ErrorKind::NotFound && path.extension().is_some() =>
                {
                    (false, path.to_owned())
                }
                // A link without an extension may have led to a whole folder of cases.
                (path, Some(cause)) => {
                    return Err(folder::require(path)
                        .err()
                        .unwrap_or_else(|| Fault::file("read", path, cause)));
                }
                (path, None) => {
                    return Err(Fault::problem(format!(
                        "{} leads back to a folder that holds it.",
                        path.display()
                    ))
                    .help("Remove the symlink loop."));
                }
            },
        };
        let inner = folder::text_of(path.strip_prefix(root).unwrap_or(&path).as_os_str());
        let (is_utf8, inner) = (matches!(inner, Cow::Borrowed(_)), folder::slashed(inner).into_owned());
        if !(path.ends_with("a.out") && folder::is_binary(&path)) {
            files.push(CaseFile { marked: role::of(&inner), path, inner, is_utf8, is_regular });
        }
    }
    Ok(())
}

/// Pairs the files that share a key. What is neither an input nor its expected file is `spare`.
fn pair_up<'a>(namesakes: &'a [CaseFile], pairs: &mut Vec<CasePair<'a>>, spare: &mut Vec<&'a CaseFile>) {
    let with = |role| namesakes.iter().filter(move |file| file.marked.role == role);
    // `NAME` with `NAME.a`, or beside `out/NAME`.
    let answers = |input: &CaseFile, other: &CaseFile| {
        role::answered_by(&other.inner) == Some(&input.inner)
            || (other.marked.role != Role::Input
                && other.inner != input.inner
                && other.split().1 == input.split().1)
    };
    let mut inputs: Vec<_> = with(Role::Input).collect();
    if inputs.is_empty() {
        inputs
            .extend(with(Role::Unmarked).filter(|input| namesakes.iter().any(|other| answers(input, other))));
    }
    if inputs.is_empty() {
        inputs.extend(with(Role::Either));
    }
    let is_among =
        |file: &CaseFile, files: &[&CaseFile]| files.iter().any(|other| std::ptr::eq(*other, file));
    let mut used = inputs.clone();
    for &input in &inputs {
        let mut expected: Vec<_> = namesakes
            .iter()
            .filter(|file| {
                matches!(file.marked.role, Role::Expected { .. } | Role::Either) && !is_among(file, &inputs)
            })
            .filter(|file| {
                inputs.len() == 1 || file.marked.shape == input.marked.shape || answers(input, file)
            })
            .collect();
        if inputs.len() > 1 && expected.iter().any(|file| file.marked.terse == input.marked.terse) {
            expected.retain(|file| file.marked.terse == input.marked.terse);
        }
        expected.sort_by_key(|file| {
            let rank = if let Role::Expected { rank } = file.marked.role { rank } else { 0 };
            (file.marked.shape != input.marked.shape, file.split().0 != input.split().0, rank)
        });
        used.extend(&expected);
        pairs.push(CasePair { input, expected });
    }
    spare.extend(namesakes.iter().filter(|file| !is_among(file, &used)));
}

/// Decides, for each file without a partner, whether it is a case or worth a warning. It returns the rest.
fn sort_out<'a>(
    problem: &mut Problem,
    pairs: &mut Vec<CasePair<'a>>,
    spare: Vec<&'a CaseFile>,
) -> Vec<&'a CaseFile> {
    let is_data = |file: &CaseFile| {
        !sources::is_auxiliary(file.split().1)
            && !problem.languages.knows(&file.path)
            && !folder::is_binary(&file.path)
    };
    let paired = pairs.iter().filter(|pair| !pair.expected.is_empty()).map(|pair| pair.input);
    let unusual = paired.filter(|input| input.marked.role == Role::Unmarked || input.marked.doubtful);
    let kinds: HashSet<_> = unusual.map(|input| (input.kind(), input.marked.doubtful)).collect();
    let is_like_others = |file: &CaseFile| kinds.contains(&(file.kind(), file.marked.doubtful));
    let taken: HashSet<&str> = pairs.iter().map(|pair| &*pair.input.marked.key).collect();

    let (mut doubtful, mut orphans, mut unused) = (Vec::new(), Vec::new(), Vec::new());
    pairs.retain(|CasePair { input, expected }| {
        if !expected.is_empty() || folder::has_extension(&input.path, &["in"]) {
            return true;
        }
        let is_doubtful = input.marked.doubtful && !is_like_others(input);
        let is_data = is_data(input);
        doubtful.extend((is_data && is_doubtful).then_some(*input));
        unused.extend((!is_data).then_some(*input));
        is_data && !is_doubtful
    });
    for file in spare {
        if file.marked.role == Role::Unmarked {
            let looks_like_input = role::is_number(file.split().1) || is_like_others(file);
            if looks_like_input && !taken.contains(&*file.marked.key) && is_data(file) {
                pairs.push(CasePair { input: file, expected: Vec::new() });
            } else {
                unused.push(file);
            }
        } else if is_data(file) && !(file.split().1.starts_with("lib") && file.kind().1 == Some("a")) {
            orphans.push(file);
        } else {
            unused.push(file);
        }
    }
    for (mut files, lack) in [(orphans, "no input file goes with"), (doubtful, "no expected file goes with")]
    {
        if !files.is_empty() {
            files.sort_by(|a, b| natural_order(&a.inner, &b.inner));
            let names: Vec<_> = files.iter().map(|file| &file.inner).collect();
            let why = format!("{lack} {}, so no case is made of it.", some_of(&names));
            problem.pass_over(FileKind::Case, paths(&files), Diagnostic::warning(why));
        }
    }
    unused
}

/// A name leaves out a leading one of `tops`. Cases whose names would clash are named by their whole path.
fn names_of<'a>(pairs: &[CasePair<'a>], tops: &[String], diagnostics: &mut Diagnostics) -> Vec<String> {
    let short = |pair: &CasePair<'a>| -> &'a str {
        let key = &pair.input.marked.key;
        let name = tops.iter().find_map(|top| key.strip_prefix(top)).unwrap_or(key);
        Some(name.trim_end_matches('/')).filter(|name| !name.is_empty()).unwrap_or("input")
    };
    let mut clashes = Vec::new();
    let names = unique_names(&Vec::from_iter(pairs.iter().map(short)), |index| {
        clashes.push(&pairs[index].input.inner);
        pairs[index].input.inner.clone()
    });
    if !clashes.is_empty() {
        diagnostics
            .warn(format!("cases would share a name, so they go by their paths: {}.", some_of(&clashes)));
    }
    names
}

/// Whether two files hold the same, however they are encoded and spaced.
fn same_words(a: &Path, b: &Path) -> io::Result<bool> {
    fn words(path: &Path) -> io::Result<impl Iterator<Item = Option<(bool, u8)>>> {
        let mut starts_word = true;
        Ok(BufReader::new(text::open_clean(path)?).bytes().filter_map(move |byte| match byte {
            Ok(byte) if byte.is_ascii_whitespace() => {
                starts_word = true;
                None
            }
            byte => Some(byte.ok().map(|byte| (std::mem::take(&mut starts_word), byte))),
        }))
    }
    Ok(words(a)?.eq(words(b)?.map_while(|byte| byte.map(Some))))
}
