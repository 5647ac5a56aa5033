//! The `generate` of `problem.json`.

use std::collections::HashSet;

use super::settings::SettingsFile;
use super::tools;
use crate::base::diagnostic::Fault;
use crate::base::text::placeholders;
use crate::base::units::MIB;
use crate::model::{Generator, Problem, Recipe, Source};

/// The most memory that all the recipes may take, which is enough for about 250,000 usual ones.
const MAX_BYTES: u64 = 128 * MIB;

pub fn read(problem: &Problem, file: &SettingsFile) -> Result<Vec<Recipe>, Fault> {
    let mut recipes = Vec::new();
    let mut names = HashSet::new();
    let mut bytes = 0;
    for (place, batch) in file.settings.generate.iter().enumerate() {
        let key = if batch.spec.is_some() { "spec" } else { "run" };
        let fault = |message: &str| file.fault(&["generate", &place.to_string(), key], message);
        let (program, args) = match (&batch.run, &batch.spec) {
            (Some(run), None) => command(problem, run).map_err(|why| fault(&why))?,
            (None, Some(_)) if problem.validation.spec.is_some() => (None, Vec::new()),
            (None, Some(_)) => {
                return Err(fault("there is no input.spec. Write one, or draft it with `judge spec`."));
            }
            _ => return Err(fault("a recipe needs either `run` or `spec`. Give it one of the two.")),
        };
        let text = batch.run.as_ref().or(batch.spec.as_ref()).map_or(0, String::len);
        let each = size_of::<Recipe>() + 2 * (batch.name.len() + text) + 48 * (1 + args.len());
        bytes += batch.count.unwrap_or(1) * each as u64;
        if bytes > MAX_BYTES {
            return Err(fault("`generate` makes more cases than judge can hold. Lower a `count`."));
        }
        for index in 1..=batch.count.unwrap_or(1) {
            let case =
                if batch.count.is_some() { format!("{}/{index}", batch.name) } else { batch.name.clone() };
            if !names.insert(case.clone()) {
                return Err(fault(&format!("the case `{case}` is generated twice. Change one `name`.")));
            }
            let (seed, index) = (Recipe::seed(&case), index.to_string());
            let fill = |text: &String| text.replace("{seed}", &seed.to_string()).replace("{index}", &index);
            let rules = batch.spec.as_ref().map(fill).unwrap_or_default();
            let by_spec = Generator::Spec { rules, seed: seed.into() };
            let generator = program.clone().map(Box::new).map_or(by_spec, Generator::Program);
            recipes.push(Recipe::printed(case, generator, args.iter().map(fill).collect()));
        }
    }
    Ok(recipes)
}

/// The generator that `run` names, and its arguments.
fn command(problem: &Problem, run: &str) -> Result<(Option<Source>, Vec<String>), String> {
    let words = shlex::split(run).unwrap_or_default();
    let Some((program, args)) = words.split_first() else {
        return Err(format!("`{run}` is not a command. Write one such as `gen.rs {{seed}} 100`."));
    };
    if let Some(unknown) = args.iter().find_map(|arg| unknown_placeholder(arg)) {
        return Err(format!("`{{{unknown}}}` means nothing. Write `{{seed}}` or `{{index}}`."));
    }
    Ok((Some(tools::named(problem, program).map_err(|cause| cause.to_string())?), args.to_vec()))
}

fn unknown_placeholder(arg: &str) -> Option<&str> {
    placeholders(arg, ["{", "}"]).filter_map(|(_, named)| Some(named?.1)).find(|word| {
        word.len() > 1 && word.chars().all(char::is_alphabetic) && !matches!(*word, "seed" | "index")
    })
}
