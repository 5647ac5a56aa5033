//! Makes the inputs and answers that a package leaves out. They go into the cache, never into the package.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use super::Toolkit;
use crate::base::diagnostic::Fault;
use crate::cache::{content_hash, key_of};
use crate::engine::result_cache::describe;
use crate::evaluate::BuiltTool;
use crate::exec::Runner;
use crate::model::{Case, Recipe};

impl Toolkit<'_> {
    /// Gives the `chosen` cases their missing files. `working` is told of each slow step.
    pub fn complete(&self, chosen: &[usize], working: &dyn Fn(&str)) -> Result<(), Fault> {
        let (problem, pool) = (self.problem, &self.session.pool);
        if !problem.generation.on_demand {
            return Ok(());
        }
        let mut cases = problem.cases.clone();
        let wanted: HashSet<_> = chosen.iter().map(|&case| &problem.cases[case].name).collect();

        working(&format!("generating the tests of {}", problem.name));
        let mut runs = share_runs(problem.generation.recipes.iter(), |recipe| recipe);
        runs.retain(|recipes| recipes.iter().any(|recipe| wanted.contains(&recipe.case)));
        let folders = pool.map(&runs, |slot, recipes| self.cached_inputs(slot, recipes))?;
        let folder_of: HashMap<_, _> = runs
            .iter()
            .zip(&folders)
            .flat_map(|(recipes, folder)| recipes.iter().map(move |recipe| (&recipe.case, folder)))
            .collect();
        for case in &mut cases {
            if let Some(folder) = folder_of.get(&case.name) {
                case.input = file_in(folder, &case.name);
            }
        }

        let unanswered: Vec<_> =
            chosen.iter().copied().filter(|&case| cases[case].expected.is_none()).collect();
        if !unanswered.is_empty() && problem.task.reads_expected() {
            working(&format!("making the answers of {}", problem.name));
            let help = format!("Give it a main solution, or {}.", problem.generation.without_answers);
            let reference = self.reference(&mut pool.slot(), &help)?;
            let answers =
                pool.map(&unanswered, |slot, &case| self.cached_answer(slot, &reference, &cases[case]))?;
            unanswered
                .into_iter()
                .zip(answers)
                .for_each(|(case, answer)| cases[case].expected = Some(answer));
        }
        self.completed.get_or_init(|| cases);
        Ok(())
    }

    fn cached_inputs(&self, runner: &mut Runner, recipes: &[&Recipe]) -> Result<PathBuf, Fault> {
        let generator =
            recipes[0].generator.source().map(|source| self.tool(runner, "generator", source)).transpose()?;
        let outputs: Vec<_> =
            recipes.iter().map(|recipe| (&recipe.case, &recipe.files, recipe.printed)).collect();
        let key = key_of(&(
            "inputs",
            generator.map(|it| *it.program.key.as_bytes()),
            &recipes[0].args,
            outputs,
            self.outside(),
        ));
        self.session.cache.folder(key, |folder| {
            let inputs: Vec<_> =
                recipes.iter().map(|&recipe| (recipe, file_in(folder, &recipe.case))).collect();
            self.run_generator(runner, &inputs)
        })
    }

    fn cached_answer(
        &self,
        runner: &mut Runner,
        reference: &BuiltTool,
        case: &Case,
    ) -> Result<PathBuf, Fault> {
        let name = format!("{}.a", case.name);
        let (setting, files) = describe(self.task(runner)?, case);
        let contents = || {
            files.iter().map(|file| Ok(*content_hash(file)?.as_bytes())).collect::<Result<Vec<_>, Fault>>()
        };
        let before = contents()?;
        let key =
            key_of(&("answer", reference.program.key.as_bytes(), &before, setting, &name, self.outside()));
        let folder = self.session.cache.folder(key, |folder| {
            let mut file = File::create(file_in(folder, &name))
                .map_err(|error| self.session.cache.write_fault(&error))?;
            let result = self.answer(runner, reference, case, None, &mut file)?;
            if contents().ok().as_ref() != Some(&before) {
                return Err(Fault::problem(format!(
                    "{} changed while it was being answered.",
                    self.describe(case)
                ))
                .help("Judge it again."));
            }
            self.require_pass(reference, case, result)
        })?;
        Ok(file_in(&folder, &name))
    }
}

/// Groups the recipes that one run of a generator serves, because it can write each one's input to a file.
pub fn share_runs<'r, T>(
    items: impl Iterator<Item = T>,
    recipe_of: impl Fn(&T) -> &'r Recipe,
) -> Vec<Vec<T>> {
    let (mut runs, mut indexes) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let recipe = recipe_of(&item);
        let own_run = recipe.files.is_empty().then_some(runs.len());
        let index = *indexes.entry((&recipe.generator, &recipe.args, own_run)).or_insert(runs.len());
        runs.resize_with(runs.len().max(index + 1), Vec::new);
        runs[index].push(item);
    }
    runs
}

fn file_in(folder: &Path, case: &str) -> PathBuf {
    folder.join(case.replace('/', "-"))
}
