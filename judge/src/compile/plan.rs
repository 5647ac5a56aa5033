//! Decides what a source is, and stages it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::cargo::Package;
use super::stage::{Staged, Staging, inside};
use crate::base::folder::{extension_of, folder_of, has_stem, normalise, size_of_files, stem_of};

use super::{additions, grader, outputs};
use crate::base::diagnostic::Fault;
use crate::base::sys;
use crate::base::text::line_at;
use crate::base::wording::some_of;
use crate::language::{Language, Syntax, TOOL_SCRIPTS, Template, Usage, public_java_type};
use crate::model::{Problem, Source};

/// What to build, by places in the stage.
pub struct BuildPlan {
    pub language: Language,
    pub main: PathBuf,
    pub sources: Vec<PathBuf>,
    /// This is set if Cargo builds the program.
    pub package: Option<Package>,
    /// Why it must not be built, which counts as a compile error.
    pub refusal: Option<String>,
    /// What the log is to say even if the build succeeds.
    pub remark: String,
}

impl BuildPlan {
    pub fn new(language: Language, main: PathBuf) -> Self {
        Self { language, main, sources: Vec::new(), package: None, refusal: None, remark: String::new() }
    }
}

pub const READY_EXECUTABLE: &str = "executable";
pub const SCRIPTS: &str = "scripts";
const MAIN_STEMS: &[&str] = &["main", "__main__"];
/// These are often installed outside the system's folders, where a script would not find them.
const SCRIPTED_TOOLS: [&str; 10] =
    ["rustc", "python3", "pypy3", "go", "javac", "java", "kotlinc", "node", "ruby", "ghc"];

/// Fills `stage`. Gives `None` if isolation withheld all that there was to build.
pub fn plan(stage: &mut Staging<'_>) -> Result<Option<BuildPlan>, Fault> {
    let (problem, source, home) = (stage.problem, stage.source, stage.policy.home().to_owned());
    let is_folder = source.path.is_dir();
    let may_be_outputs = is_folder && problem.task.is_output_only() && !source.is_tool;
    if may_be_outputs && let Some(plan) = outputs::plan(stage, problem, source)? {
        return Ok(Some(plan));
    }
    let own = home.join(source.path.file_name().unwrap_or_default());
    if is_folder {
        stage.add_folder(&source.path, &home, false)?;
    } else {
        stage.add(&source.path, own.clone(), Usage::Compiled, false)?;
    }
    for resource in source.resources.iter().filter(|resource| resource.is_file()) {
        let place = home.join(resource.file_name().unwrap_or_default());
        if !stage.files.contains_key(&place) {
            stage.offer(resource, place, Usage::Opened, true)?;
        }
    }
    let has_scripts = TOOL_SCRIPTS.iter().any(|name| stage.files.contains_key(&home.join(name)));
    if is_folder && source.is_tool && has_scripts {
        return Ok(Some(scripts(stage, &home)));
    }
    let mut language = language_of(stage)?;
    // A package's own submissions follow the rule of its tools, which take the first file.
    let may_choose = is_folder && source.entry.is_none() && !source.is_example && source.grader.is_none();
    let chosen = if may_choose { choose_program(stage, language)? } else { None };
    let is_settled = |file| language.is_some_and(|language| language.owns(file) || source.language.is_some());
    if let Some(file) = chosen.as_ref().filter(|file| !is_settled(file)) {
        language = problem.languages.of_file(file);
    }
    let Some(language) = language else {
        return if !is_folder && sys::is_executable(&source.path) {
            let language =
                Language { run: starter(stage, &own, "{main}"), ..Language::blank(READY_EXECUTABLE) };
            let refusal =
                source.grader.as_ref().map(|grader| grader::lack(problem, grader, "a ready executable"));
            Ok(Some(BuildPlan { refusal, ..BuildPlan::new(language, own) }))
        } else if stage.withheld.is_empty() {
            Err(unknown_language(problem, source))
        } else {
            Ok(None)
        };
    };
    let mut language = language.clone();
    if !is_folder {
        language.extensions.extend(source.path.extension().map(|it| it.to_string_lossy().into_owned()));
    }
    if language.syntax == Syntax::Python {
        language.extensions.push("py".to_owned());
    }
    if let Some(include) = &source.include {
        let names = [language.name.as_str()].into_iter().chain(language.aliases.iter().copied());
        let own = names.map(|name| include.join(name)).find(|folder| folder.is_dir());
        // The language's own files come second, so that they replace those for all languages.
        for folder in Some(include.join("default")).filter(|folder| folder.is_dir()).into_iter().chain(own) {
            stage.add_folder(&folder, &home, true)?;
        }
    }
    let single = (!is_folder).then_some(own).or(chosen);
    let Some(mut main) = entry_point(stage, &language, single) else {
        return if stage.withheld.is_empty() { Err(unknown_language(problem, source)) } else { Ok(None) };
    };
    if let Some(build) = language.build.as_mut().filter(|_| !language.customised) {
        // Outside Delphi's dialect, Free Pascal's `integer` has 16 bits.
        build.words.extend((extension_of(&main) == "dpr").then(|| "-Mdelphi".to_owned()));
        build.words.extend_from_slice(&source.flags);
    }
    additions::apply(&mut language, &problem.languages, &source.additions);
    stage.follow_references(&language)?;
    let refusal = grader::add(stage, &mut language, &mut main)?;
    match language.syntax {
        Syntax::Java => name_java_files(stage, &mut main),
        Syntax::JavaScript => declare_module_kind(stage, &main),
        _ => {}
    }
    let compiled = stage.files.iter().filter(|(_, file)| file.usage == Usage::Compiled);
    let others = compiled.map(|(place, _)| place).filter(|place| language.owns(place) && **place != main);
    let sources = [&main].into_iter().chain(others).cloned().collect();
    Ok(Some(BuildPlan { sources, refusal, ..BuildPlan::new(language, main) }))
}

/// Says so if a solution is longer than its problem allows.
pub fn excess_code(problem: &Problem, source: &Source) -> Option<String> {
    let limit = problem.build.code_limit.filter(|_| !source.is_tool)?;
    let size = size_of_files(&source.path);
    (size > limit).then(|| format!("The source has {size} bytes, and the problem allows {limit}."))
}

/// Plain Python, which neither `judge.json` nor a library ties to CPython.
pub fn suits_pypy(plan: &BuildPlan, stage: &Staging<'_>) -> bool {
    plan.language.name == "python"
        && !plan.language.customised
        && !["numpy", "scipy", "cpython"].into_iter().any(|word| stage.mentions(word))
}

/// The language that the source names, or else that most of its files are in.
fn language_of<'p>(stage: &Staging<'p>) -> Result<Option<&'p Language>, Fault> {
    let (Staging { problem, source, .. }, languages) = (stage, &stage.problem.languages);
    if let Some(name) = &source.language {
        let unknown = format!("is in `{name}`, an unknown language. Add it in judge.json.");
        return languages.named(name).map(Some).ok_or_else(|| problem.fault(&source.path, &unknown));
    }
    let files = |language: &'p Language| {
        stage.files.iter().filter(|(place, file)| !file.supplied && language.owns(place))
    };
    let used = languages.all().iter().filter(|language| files(language).next().is_some());
    let Some(language) = used.min_by_key(|language| Reverse(files(language).count())) else {
        return Ok(None);
    };
    let asks_for = |word: &str| {
        files(language).any(|(_, file)| shebang(&file.content).is_some_and(|line| line.contains(word)))
    };
    Ok(match language.name.as_str() {
        "python" if asks_for("python2") || asks_for("pypy2") => languages.named("python2"),
        "python" if asks_for("pypy") => languages.named("pypy"),
        _ => Some(language),
    })
}

/// Which of several programs in a folder is meant. It is `main`, or else the only one that no other file
/// uses, or else the one that has the problem's name. Those that are not chosen are not compiled.
fn choose_program(stage: &mut Staging<'_>, usual: Option<&Language>) -> Result<Option<PathBuf>, Fault> {
    let (problem, source) = (stage.problem, stage.source);
    let (mut sources, mut programs, mut used) = (Vec::new(), Vec::new(), Vec::new());
    for (place, file) in stage.files.iter().filter(|(_, file)| !file.supplied) {
        // A tool's folder often holds scripts that test it.
        let counts = !source.is_tool || usual.is_some_and(|usual| usual.owns(place));
        let Some(language) = problem.languages.of_file(place).filter(|_| counts) else { continue };
        let text = file.text();
        let references = language.references(&file.origin, &text).into_iter();
        let others = references.map(|reference| normalise(&place.with_file_name(reference.path)));
        used.extend(others.filter(|other| other != place));
        programs.extend(language.syntax.is_program(&text).then(|| place.clone()));
        sources.extend(language.syntax.is_script().then(|| place.clone()));
    }
    // A script may act in a way that is not recognised.
    let programs = if programs.is_empty() { sources } else { programs };
    let rules: [&dyn Fn(&PathBuf) -> bool; 4] =
        [&|_| true, &|place| has_stem(place, MAIN_STEMS), &|place| !used.contains(place), &|place| {
            has_stem(place, &[&problem.name, &problem.name.replace('-', "_")])
        }];
    let only = |rule: &dyn Fn(&PathBuf) -> bool| {
        let mut matching = programs.iter().filter(|place| rule(place));
        matching.next().filter(|_| matching.next().is_none())
    };
    let chosen = rules.into_iter().find_map(only).cloned();
    if chosen.is_none() && !programs.is_empty() {
        let names: Vec<_> =
            programs.iter().map(|place| inside(stage.policy.home(), place).display().to_string()).collect();
        let several = problem.fault(&source.path, &format!("holds several programs: {}.", some_of(&names)));
        return Err(several.help("Call the one to run `main`, or name that file in place of the folder."));
    }
    let others = stage.files.iter_mut().filter(|(place, _)| {
        programs.contains(place) && Some(*place) != chosen.as_ref() && !used.contains(place)
    });
    others.for_each(|(_, file)| file.usage = Usage::Opened);
    Ok(chosen)
}

/// Python refuses to run a file in a code page that it does not declare, but its syntax check lets that pass.
pub fn undeclared_encoding(plan: &BuildPlan, stage: &Staging<'_>) -> Option<String> {
    let file = stage.files.get(&plan.main).filter(|_| plan.language.syntax == Syntax::Python)?;
    let valid = std::str::from_utf8(&file.content).err()?.valid_up_to();
    let is_declared =
        file.text().lines().take(2).any(|line| line.contains("coding:") || line.contains("coding="));
    let line = line_at(&file.content, valid);
    let file = stage.problem.show(&file.origin);
    (!is_declared).then(|| format!("{file}:{line}: the text is not UTF-8. Save the file as UTF-8."))
}

fn entry_point(stage: &Staging<'_>, language: &Language, single: Option<PathBuf>) -> Option<PathBuf> {
    let candidates = stage.files.iter().filter(|(place, file)| {
        file.usage == Usage::Compiled && (language.owns(place) || Some(*place) == single.as_ref())
    });
    let best = candidates.min_by_key(|(place, file)| {
        let stem = stem_of(place);
        let is_entry = stage.source.entry.as_ref().is_some_and(|it| place.ends_with(it) || *it == stem);
        let is_main = has_stem(place, MAIN_STEMS);
        let is_program = single.is_none() && language.syntax.is_program(&file.text());
        Reverse((is_entry, is_main && file.supplied, Some(*place) == single.as_ref(), is_main, is_program))
    });
    best.map(|(place, _)| place.clone())
}

/// A tool's folder with `build` or `run`.
fn scripts(stage: &Staging<'_>, home: &Path) -> BuildPlan {
    let [build, run] = TOOL_SCRIPTS.map(|name| home.join(name));
    let build = stage.files.contains_key(&build).then(|| starter(stage, &build, "{folder}/build"));
    // A `build` may replace `run`, so then only the kernel knows how to start it, or on Windows a shell.
    let start = match build {
        Some(_) if cfg!(windows) => Template::from_words(["sh", "-c", "exec \"$0\" \"$@\"", "{main}"]),
        Some(_) => Template::from_words(["{main}"]),
        None => starter(stage, &run, "{main}"),
    };
    let texts = TOOL_SCRIPTS.map(|name| stage.files.get(&home.join(name)).map_or(&[][..], |it| &it.content));
    let mentions = |tool: &&str| {
        let mut words = texts.iter().flat_map(|text| text.split(|byte| !byte.is_ascii_alphanumeric()));
        words.any(|word| word == tool.as_bytes())
    };
    let companions = SCRIPTED_TOOLS.into_iter().filter(mentions).collect();
    let language = Language { build, run: start, companions, customised: true, ..Language::blank(SCRIPTS) };
    BuildPlan::new(language, run)
}

/// The command for a ready executable. The judge reads a shebang itself: it may end in CRLF, or name an
/// interpreter that is installed elsewhere.
fn starter(stage: &Staging<'_>, file: &Path, placeholder: &str) -> Template {
    let content = &stage.files[file].content;
    let Some(line) = shebang(content) else {
        let is_binary = content.iter().take(64).any(|&byte| byte == 0);
        return Template::from_words(if is_binary { vec![placeholder] } else { vec!["sh", placeholder] });
    };
    let mut words: Vec<&str> = line.split_whitespace().collect();
    if words.first().is_some_and(|first| first.ends_with("/env")) {
        words.drain(..if words.get(1) == Some(&"-S") { 2 } else { 1 });
    }
    // Only a system's interpreter is taken at its word: any other path would be a folder to expose.
    let is_system =
        |path: &Path| ["/bin", "/usr/bin"].map(Path::new).contains(&folder_of(path)) && path.exists();
    match words.first_mut() {
        Some(first) if is_system(first.as_ref()) => {}
        Some(first) => *first = first.rsplit('/').next().unwrap_or(first),
        None => words.push("sh"),
    }
    Template::from_words(words.into_iter().chain([placeholder]))
}

fn shebang(content: &[u8]) -> Option<&str> {
    std::str::from_utf8(content.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?).ok()
}

fn name_java_files(stage: &mut Staging<'_>, main: &mut PathBuf) {
    let renames = stage.files.iter().filter(|(place, _)| extension_of(place) == "java" || *place == main);
    let name_of = |file: &Staged| Some(format!("{}.java", public_java_type(&file.text())?));
    let renames =
        renames.filter_map(|(place, file)| Some((place.clone(), place.with_file_name(name_of(file)?))));
    for (old, new) in renames.collect::<Vec<_>>() {
        if !stage.files.contains_key(&new)
            && let Some(file) = stage.files.remove(&old)
        {
            if *main == old {
                main.clone_from(&new);
            }
            stage.files.insert(new, file);
        }
    }
}

/// Node takes `.js` for an ES module or for CommonJS by the nearest `package.json`.
fn declare_module_kind(stage: &mut Staging<'_>, main: &Path) {
    let text = stage.files[main].text();
    let starts = ["import ", "import{", "export "];
    let is_module = text.lines().any(|line| starts.iter().any(|start| line.starts_with(start)));
    let manifest = stage.base().join("package.json");
    if !stage.files.contains_key(&manifest) {
        stage.insert(manifest, if is_module { r#"{"type": "module"}"# } else { "{}" });
    }
}

fn unknown_language(problem: &Problem, source: &Source) -> Fault {
    if problem.task.is_output_only() && !source.is_tool {
        let fault = problem.fault(&source.path, "is neither a program nor a folder or a zip of outputs.");
        return fault.help("If it is an output, name the folder that holds it.");
    }
    let known = problem.languages.all().iter().filter_map(|language| language.extensions.first());
    let known = known.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(" ");
    let is_folder = source.path.is_dir();
    let what = if is_folder { "holds no source file" } else { "is neither an executable nor a source file" };
    let what = format!("{what} in a known language ({known}). Rename it, or add its language in judge.json.");
    problem.fault(&source.path, &what)
}
