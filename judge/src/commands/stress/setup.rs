//! Chooses the generator, the reference, and the solutions under test.

use std::path::{Path, PathBuf};

use super::StressPlan;
use crate::base::diagnostic::Fault;
use crate::base::folder::{is_same, parent};
use crate::base::text;
use crate::base::units::MIB;
use crate::cache::Cache;
use crate::commands::load_one;
use crate::discover::{self, Request, SolutionChoice};
use crate::format::Stage;
use crate::format::native::own_program;
use crate::model::{Problem, Source, SpecFile};

const SEED: &str = "{seed}";

pub struct Setup {
    /// Its `solutions` are those under test.
    pub problem: Problem,
    /// A task that has no answers needs none.
    pub reference: Option<Source>,
    /// Without one, the inputs come from the spec or from a case.
    pub generator: Option<Source>,
    generator_args: Vec<String>,
}

impl Setup {
    pub fn choose(plan: &StressPlan, cache: &Cache) -> Result<Self, Fault> {
        let is_file = plan.path.is_file() && !crate::format::archive::is_zip(&plan.path);
        let home = if is_file { parent(&plan.path).unwrap_or_default() } else { plan.path.clone() };
        let load = |files: &[PathBuf]| {
            let load_at = |path: &Path, files: Vec<PathBuf>| {
                let choice = SolutionChoice { files, tree: None };
                load_one(
                    &Request {
                        paths: vec![path.to_owned()],
                        choice,
                        overrides: plan.overrides.clone(),
                        stage: Stage::Draft,
                    },
                    cache,
                )
            };
            let files: Vec<_> = files.iter().map(|file| locate(&home, file)).collect();
            match load_at(&plan.path, files.clone()) {
                // With no cases yet, nothing tells which problem a solution belongs to but its folder.
                Err(fault) if is_file => {
                    load_at(&home, [vec![plan.path.clone()], files].concat()).map_err(|_| fault)
                }
                loaded => loaded,
            }
        };
        let mut problem = load(&plan.solutions)?;
        problem.solutions.retain(|solution| solution.expectation.must_pass());
        if let Some(spec) = &plan.spec {
            problem.validation.spec = Some(given_spec(&problem, spec)?);
        }
        // Ready outputs cannot answer a new input.
        if problem.task.is_output_only() && plan.solutions.is_empty() && !is_file {
            problem.solutions.retain(|solution| !solution.source.path.is_dir());
        }
        if problem.solutions.is_empty() {
            return Err(discover::no_solutions(&problem, &SolutionChoice::default()));
        }
        let is_tested = |source: &Source| {
            problem.solutions.iter().any(|solution| is_same(&solution.source.path, &source.path))
        };
        let are_named = is_file || !plan.solutions.is_empty();
        let reference = match &plan.reference {
            _ if plan.largest => None,
            // The solution that is named last is this one, unless it is also the one that the path names.
            Some(file) => load(std::slice::from_ref(file))?.solutions.pop().map(|solution| solution.source),
            None => {
                let mut candidates = problem.jury.brute_forces.iter().chain(&problem.jury.references);
                candidates.find(|source| !are_named || !is_tested(source)).cloned()
            }
        };

        if plan.largest && !are_named && problem.solutions.len() > 1 {
            // A brute force is not meant to be fast.
            problem
                .solutions
                .retain(|it| !problem.jury.brute_forces.iter().any(|slow| slow.path == it.source.path));
        }
        let is_reference = |source: &Source| {
            reference.as_ref().is_some_and(|reference| is_same(&reference.path, &source.path))
        };
        let is_alone = problem.solutions.iter().all(|solution| is_reference(&solution.source));
        problem.solutions.retain(|solution| is_alone || !is_reference(&solution.source));
        let reference = reference.filter(|_| !is_alone);
        let needs_reference = problem.task.has_answers() && !plan.largest && plan.case.is_none();
        if reference.is_none() && (needs_reference || plan.reference.is_some()) {
            let (name, brute) = (&problem.solutions[0].name, problem.show_inner("brute.EXT"));
            let message = match plan.reference {
                Some(_) => {
                    format!("{name} cannot be its own reference, since it would always agree with itself.")
                }
                None => format!("there is nothing to compare {name} with."),
            };
            return Err(Fault::problem(message).help(format!(
                "Write a simple, slow solution, and call it {brute} or name it with --reference FILE."
            )));
        }

        let has_generator = plan.generator.is_some() || problem.generation.generator.is_some();
        let wants_spec = plan.spec.is_some()
            || plan.rules.is_some()
            || plan.largest
            || problem.validation.spec.is_some() && !has_generator;
        if wants_spec || plan.case.is_some() {
            if !plan.generator_args.is_empty() {
                return Err(Fault::problem("there is no generator to take the arguments after `--`.")
                    .help("Name one with --gen, or narrow the spec with --where."));
            }
            return Ok(Self { problem, reference, generator: None, generator_args: Vec::new() });
        }
        let (generator, mut generator_args) = generator(&problem, plan.generator.as_deref())?;
        generator_args.extend_from_slice(&plan.generator_args);
        if !generator_args.iter().any(|arg| arg.contains(SEED)) {
            generator_args.insert(0, SEED.to_owned());
        }
        Ok(Self { problem, reference, generator: Some(generator), generator_args })
    }

    pub fn generator_args(&self, seed: u64) -> Vec<String> {
        self.generator_args.iter().map(|arg| arg.replace(SEED, &seed.to_string())).collect()
    }
}

/// `--spec` takes a file, or else the text itself.
fn given_spec(problem: &Problem, given: &str) -> Result<SpecFile, Fault> {
    let path = locate(&problem.root, given.as_ref());
    match path.is_file() || given.ends_with(".spec") {
        true => Ok(SpecFile { shown: path.display().to_string(), text: text::read(&path, MIB)? }),
        false => Ok(SpecFile { shown: "--spec".to_owned(), text: given.to_owned() }),
    }
}

/// A file is looked for as it is given, and then in `folder`.
fn locate(folder: &Path, file: &Path) -> PathBuf {
    let inside = folder.join(file);
    if !file.exists() && inside.exists() { inside } else { file.to_owned() }
}

/// `named` is a file, perhaps with arguments.
fn generator(problem: &Problem, named: Option<&str>) -> Result<(Source, Vec<String>), Fault> {
    let Some(named) = named else {
        let missing = || {
            Fault::problem(format!("{} has no generator.", problem.name)).help(format!(
                "Describe the input in {}, which `judge spec` can draft. Or write {}, which takes a seed as its first \
                 argument and prints one input, or name one with --gen FILE.",
                problem.show(&problem.validation.spec_path),
                problem.show_inner("gen.EXT")
            ))
        };
        return Ok((problem.generation.generator.clone().ok_or_else(missing)?, Vec::new()));
    };
    let words = shlex::split(named)
        .filter(|words| !words.is_empty() && !locate(&problem.root, named.as_ref()).exists());
    let mut words = words.unwrap_or_else(|| vec![named.to_owned()]);
    let file = locate(&problem.root, words.remove(0).as_ref());
    Ok((own_program(problem, file)?, words))
}
