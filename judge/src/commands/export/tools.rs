//! The validators of the package: the problem's own programs behind `adapter.py`, and scripts for the rest.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::BufRead;
use std::path::Path;

use serde_json::{Value, json};

use super::package::{Package, ordered};
use super::program;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::folder::{stem_of, with_slashes};
use crate::base::{shell, text};
use crate::compile::Gathered;
use crate::engine::{Toolkit, parse_spec_for};
use crate::language::{Language, Placeholder, Template, fill};
use crate::model::{Award, Comparison, Mode, SolutionResult, Tool};
use crate::spec::python_validator;

/// A checker that holds none of these is taken to give no partial scores. If it does, that is a judge error.
const SIGNS_OF_SCORES: [&str; 5] = ["quitp", "_pc(", "points", "partially correct", "score"];
/// The format promises these to a `build` script.
const USUAL_TOOLS: [&str; 3] = ["python3", "gcc", "g++"];

/// How the package judges output.
#[derive(Default)]
pub struct Checking {
    /// It has an output validator of its own.
    pub is_custom: bool,
    /// These are for the default one.
    pub flags: Vec<String>,
    /// The problem is scored, and its checker may give a part of a case's points.
    pub gives_scores: bool,
}

pub fn write(
    package: &mut Package,
    toolkit: &Toolkit<'_>,
    results: &[SolutionResult],
) -> Result<Checking, Fault> {
    input_validators(package, toolkit)?;
    let problem = toolkit.problem;
    let home = if package.is_legacy() { "output_validators/validator" } else { "output_validator" };
    if problem.task.compares() {
        return comparer(package, toolkit, home);
    }
    let mut folder = ToolFolder { package, toolkit, home, build: String::new(), speaks_of_scores: false };
    let interactor = problem.task.interactor().map(|tool| folder.add(tool, "interactor")).transpose()?;
    let checkers =
        (1..).zip(problem.task.checkers()).map(|(at, tool)| folder.add(tool, &format!("checker{at}")));
    let checkers: Vec<_> = checkers.collect::<Result<_, _>>()?;
    let has_given_scores = results.iter().flat_map(|it| &it.cases).any(|case| case.credit.is_some());
    let gives_scores = problem.scoring.scored && (folder.speaks_of_scores || has_given_scores);
    let award = match problem.scoring.default_award {
        Award::OutOf { full, most } if gives_scores || !problem.scoring.scored => Some([full, most]),
        _ => None,
    };
    folder.finish(&json!({"interactor": interactor, "checkers": checkers, "award": award}))?;
    Ok(Checking { is_custom: true, flags: Vec::new(), gives_scores })
}

fn input_validators(package: &mut Package, toolkit: &Toolkit<'_>) -> Result<(), Fault> {
    let (problem, validation) = (toolkit.problem, &toolkit.problem.validation);
    if !validation.checks_inputs() {
        let why = "the problem has no input.spec and no validator, and `verifyproblem` asks for one.";
        package.warnings.add(Diagnostic::warning(why).help("`judge spec` drafts an input.spec."));
    }
    if validation.spec.is_some() {
        let mut by_group = BTreeMap::new();
        for (group, _) in &validation.groups {
            by_group.insert(&**group, parse_spec_for(problem, std::slice::from_ref(group), None)?);
        }
        let script = python_validator(&parse_spec_for(problem, &[], None)?, &Vec::from_iter(by_group));
        package.write("input_validators/input_spec.py", script)?;
    }
    let names = ordered(validation.validators.iter().map(|tool| stem_of(&tool.source.path).into_owned()));
    for (tool, name) in validation.validators.iter().zip(names) {
        let home = &format!("input_validators/{name}");
        let mut folder = ToolFolder { package, toolkit, home, build: String::new(), speaks_of_scores: false };
        let mut program = folder.add(tool, "validator")?;
        let untold = toolkit.untold_groups().into_iter().filter(|(name, _)| *name == tool.name);
        program["untold_groups"] = untold.flat_map(|(_, groups)| groups).collect();
        folder.finish(&json!({"validator": program}))?;
    }
    Ok(())
}

/// The default validator serves if it agrees. It applies a tolerance to integers too, and folds only ASCII.
fn comparer(package: &Package, toolkit: &Toolkit<'_>, home: &str) -> Result<Checking, Fault> {
    let rules = toolkit.cases()[0].rules.comparison;
    let Comparison { mode, ignore_case, abs_tolerance, rel_tolerance, .. } = rules;
    let tolerances = rules.has_tolerance().then_some([abs_tolerance, rel_tolerance]);
    let is_ascii = |file: &Path| {
        text::open_clean(file)
            .is_ok_and(|text| text.split(b'\n').all(|line| line.is_ok_and(|it| it.is_ascii())))
    };
    let mut answers = toolkit.cases().iter().filter_map(|case| case.expected.as_deref());
    if mode == Mode::Tokens && tolerances.is_none() && (!ignore_case || answers.all(is_ascii)) {
        let flags = Vec::from_iter((!ignore_case).then(|| "case_sensitive".to_owned()));
        return Ok(Checking { flags, ..Checking::default() });
    }
    let tolerances = tolerances.map(|both| both.map(|tolerance| tolerance.unwrap_or(0.0)));
    let tolerances = tolerances.map_or("None".to_owned(), |[a, r]| format!("({a:?}, {r:?})"));
    let (mode, ignore_case) = (json!(mode), if ignore_case { "True" } else { "False" });
    let call = format!("main(mode={mode}, ignore_case={ignore_case}, tolerances={tolerances})");
    package.write(&format!("{home}/compare.py"), format!("{}\n\n{call}\n", include_str!("compare.py")))?;
    Ok(Checking { is_custom: true, ..Checking::default() })
}

/// A folder with `build` and `run`. DOMjudge takes no subfolders, so its programs lie side by side.
struct ToolFolder<'a> {
    package: &'a mut Package,
    toolkit: &'a Toolkit<'a>,
    home: &'a str,
    build: String,
    speaks_of_scores: bool,
}

impl ToolFolder<'_> {
    /// Adds the tool's files and its build, and gives its entry in `adapter.json`.
    fn add(&mut self, tool: &Tool, role: &str) -> Result<Value, Fault> {
        let shown = self.toolkit.problem.show(&tool.source.path);
        let program = program::files(self.toolkit, &tool.source)?;
        let mut texts = program.files.iter().filter(|file| !file.path.ends_with("testlib.h"));
        self.speaks_of_scores |= texts.any(|file| {
            SIGNS_OF_SCORES.iter().any(|sign| memchr::memmem::find(&file.content, sign.as_bytes()).is_some())
        });
        let program =
            program::stand_alone(program, self.toolkit.problem, &tool.source, &mut self.package.warnings)?;
        for file in &program.files {
            self.package.write(&format!("{}/{}", self.home, with_slashes(&file.path)), &file.content)?;
        }
        let language = &program.language;
        let build = language.build.as_ref().filter(|_| !language.syntax.is_script());
        for command in build.into_iter().chain([&language.run]) {
            if let Some(word) =
                command.words.iter().find(|it| it.starts_with('/') || it.get(2..3) == Some("/"))
            {
                return Err(Fault::problem(format!("{shown} needs `{word}`, which only this machine has."))
                    .help("Take that out of judge.json."));
            }
            if let Some(name) = command.tool().filter(|name| !USUAL_TOOLS.contains(name)) {
                self.package
                    .warnings
                    .warn(format!("the judge that takes the package needs `{name}` for {shown}"));
            }
        }
        let out = format!("{role}-build");
        let built = self.toolkit.tool(&mut self.toolkit.session.pool.slot(), role, &tool.source)?.program;
        if let Some(build) = build {
            let values = |name| value(&program, built.class(), ".", &out, name);
            let attempts: Vec<_> =
                attempts(language, build).iter().map(|it| shell::join_for_unix(it.expand(&values))).collect();
            self.build += &format!("mkdir -p {out}\n{}\n", attempts.join(" ||\n    "));
        }
        let values = |name| value(&program, built.class(), "{here}", &out, name);
        let lossy = |word: OsString| word.to_string_lossy().into_owned();
        let command: Vec<_> = language.run.expand(&values).into_iter().map(lossy).collect();
        let env: BTreeMap<_, _> =
            language.env.iter().map(|(name, it)| (name, lossy(fill(it, &values)))).collect();
        Ok(json!({"command": command, "env": env, "protocol": tool.protocol, "crash_signs": language.threw}))
    }

    fn finish(self, settings: &Value) -> Result<(), Fault> {
        if cfg!(windows) {
            let why = format!(
                "the package would start {} by Unix scripts, which cannot be tested on Windows.",
                self.home
            );
            return Err(Fault::machine(why).help("Export this problem in WSL, or on Linux."));
        }
        let write = |name: &str, content: &str| self.package.write(&format!("{}/{name}", self.home), content);
        write("adapter.py", include_str!("adapter.py"))?;
        write("adapter.json", &format!("{settings:#}\n"))?;
        write(
            "build",
            &format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n{}chmod +x run\n", self.build),
        )?;
        write("run", "#!/bin/sh\nexec python3 -S \"${0%/*}/adapter.py\" \"$@\"\n")
    }
}

/// The command, and those that the judge would try after it, as with an older standard.
fn attempts(language: &Language, build: &Template) -> Vec<Template> {
    let mut all = vec![build.clone()];
    for retry in language.retries.iter().filter(|_| !language.customised) {
        let Some(base) = all.iter().find(|it| it.words.iter().any(|word| word == retry.from)) else {
            continue;
        };
        all.push(Template::from_words(
            base.words.iter().map(|it| if it == retry.from { retry.to } else { it }),
        ));
    }
    all
}

/// What a placeholder of a command stands for in the folder `here`. The sizes suit the format's 2 GiB.
fn value(program: &Gathered, class: &str, here: &str, out: &str, name: Placeholder) -> Option<Vec<OsString>> {
    let path = |path: &Path| format!("{here}/{}", with_slashes(path));
    let word = match name {
        Placeholder::Sources => {
            return Some(program.sources.iter().map(|source| path(source).into()).collect());
        }
        Placeholder::Main => path(&program.main),
        Placeholder::Folder | Placeholder::Stage => here.to_owned(),
        Placeholder::Out => format!("{here}/{out}"),
        Placeholder::Exe => format!("{here}/{out}/program"),
        Placeholder::Class => class.to_owned(),
        Placeholder::MemoryMib | Placeholder::HeapMib => "1024".to_owned(),
        Placeholder::YoungMib => "64".to_owned(),
        Placeholder::StackMib => "8".to_owned(),
        Placeholder::StackKib => "7680".to_owned(),
        Placeholder::StackBytes => (8 << 20).to_string(),
        Placeholder::Config => return None,
    };
    Some(vec![word.into()])
}
