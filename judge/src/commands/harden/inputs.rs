//! Makes valid inputs from the spec, the recipes and the generator.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::bounds::{Mark, marks};
use super::homes::Homes;
use super::interleave;
use super::panel::{Panel, Test};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fault};
use crate::base::sync::lock;
use crate::base::units::{GIB, count};
use crate::commands::search::{LARGEST_SAMPLE, constants, small_inputs};
use crate::engine::{HeldInput, Slot, parse_spec, recipe_spec, unbounded_warning};
use crate::model::{Case, Generator, Recipe, Source};
use crate::spec::{Constants, Search, Spec, Text};

/// The counts are fixed, so that a call with time to spare always tries the same inputs.
const SEARCH_ROUNDS: [u64; 3] = [400, 300, 300];
const UNIFORM_SEEDS: u64 = 8;
const GENERATOR_SEEDS: u64 = 400;
const RECIPE_SEEDS: u64 = 200;
/// Inputs are held in memory, so large ones are dropped once they take this much.
const MOST_BYTES: u64 = GIB / 2;

/// One way to make one input.
enum Draw<'a> {
    Search(Arc<Search>, u64),
    Largest(Arc<Spec>, usize),
    Uniform(Arc<Spec>, u64),
    Program(&'a Source, Vec<String>),
}

pub struct Inputs<'a> {
    panel: &'a Panel<'a>,
    homes: Homes,
    constants: Arc<Constants>,
    /// The hashes of the cases' inputs, and of those made so far.
    seen: Mutex<HashSet<blake3::Hash>>,
    bytes: AtomicU64,
    /// Why each draw that gave no valid input failed.
    failures: Mutex<Vec<String>>,
    /// Each home's spec.
    pub specs: Vec<(Case, Arc<Spec>)>,
    pub reached_by_cases: BTreeSet<Mark>,
    pub tests: Vec<Arc<Test>>,
}

impl<'a> Inputs<'a> {
    /// Once the cases are read, it takes this `share` of the time that is left.
    pub fn make(panel: &'a Panel<'a>, share: f64, diagnostics: &mut Diagnostics) -> Result<Self, Fault> {
        let (toolkit, problem) = (panel.toolkit, panel.toolkit.problem);
        let homes = Homes::of(toolkit, diagnostics)?;
        let mut specs = Vec::new();
        for home in &homes.all {
            specs.extend(toolkit.spec(&home.name)?.map(|spec| (home.clone(), spec)));
        }
        diagnostics.extend(specs.last().and_then(|(_, spec)| unbounded_warning(spec)));
        let of_cases = toolkit.session.pool.map(&panel.cases, |_, test| {
            let text = HeldInput::of_case(&test.case)?.text;
            Ok((blake3::hash(&text), marks(problem, &specs, test, &text)))
        })?;
        let seen = Mutex::new(of_cases.iter().map(|(hash, _)| *hash).collect());
        let reached_by_cases = of_cases.into_iter().flat_map(|(_, marks)| marks).collect();
        let deadline = panel.clock.after(share);
        let (bytes, failures, tests) = Default::default();
        let constants = constants(problem, panel.accepted.iter().map(|solution| &solution.source));
        let mut inputs =
            Self { panel, homes, constants, seen, bytes, failures, specs, reached_by_cases, tests };

        let specs: Vec<_> = inputs.specs.iter().map(|(_, spec)| spec.clone()).collect();
        let largest = specs
            .iter()
            .map(|spec| (0..spec.shapes().len()).map(|shape| Draw::Largest(spec.clone(), shape)).collect());
        let uniform = specs
            .iter()
            .map(|spec| (1..=UNIFORM_SEEDS).map(|seed| Draw::Uniform(spec.clone(), seed)).collect());
        let generated = problem.generation.generator.iter();
        let generated = generated
            .map(|it| (1..=GENERATOR_SEEDS).map(|seed| Draw::Program(it, vec![seed.to_string()])).collect());
        let others = interleave(largest.chain(uniform).chain(generated).chain([inputs.reseeded()?]));

        // Each step gets an equal share of what those before it have left.
        let steps = if specs.is_empty() { 0 } else { SEARCH_ROUNDS.len() };
        let step_end =
            |parts: usize| Instant::now() + deadline.saturating_duration_since(Instant::now()) / parts as u32;
        let (mut samples, mut first_seed) = (small_inputs(problem), 1);
        for (round, &seeds) in SEARCH_ROUNDS[..steps].iter().enumerate() {
            let searches: Vec<_> = specs.iter().map(|spec| inputs.search(spec.clone(), &samples)).collect();
            // Strategies go by a seed's remainder, so each spec keeps a seed for a whole turn of them.
            let draw = |seed: u64| {
                Draw::Search(searches[seed as usize / Search::STRATEGIES % searches.len()].clone(), seed)
            };
            inputs.draw(
                step_end(2 + steps - round),
                &(first_seed..first_seed + seeds).map(draw).collect::<Vec<_>>(),
            )?;
            first_seed += seeds;
            samples = inputs.rarest();
        }
        inputs.draw(deadline, &others)?;
        inputs.tests = interleave(inputs.classes());
        inputs.report(Instant::now() >= deadline, diagnostics);
        Ok(inputs)
    }

    fn search(&self, spec: Arc<Spec>, samples: &[Vec<u8>]) -> Arc<Search> {
        Arc::new(Search::new(spec, samples, self.constants.clone()))
    }

    /// Every recipe with other seeds. One that takes no seed has nothing more to give.
    fn reseeded(&self) -> Result<Vec<Draw<'a>>, Fault> {
        let problem = self.panel.toolkit.problem;
        let recipes = problem.generation.recipes.iter().filter(|recipe| recipe.printed);
        let mut draws = Vec::new();
        for (recipe, seed) in recipes.cycle().zip(1..=RECIPE_SEEDS) {
            let own_seed = Recipe::seed(&recipe.case).to_string();
            let mut args: Vec<_> =
                recipe.args.iter().map(|arg| arg.replace(&own_seed, &seed.to_string())).collect();
            // The generators of a package take their seed from all their arguments.
            args.extend(problem.generation.on_demand.then(|| seed.to_string()));
            match &recipe.generator {
                Generator::Program(source) if args != recipe.args => draws.push(Draw::Program(source, args)),
                Generator::Program(_) => {}
                Generator::Spec { rules, .. } => {
                    draws.push(Draw::Uniform(Arc::new(recipe_spec(problem, &recipe.case, rules)?), seed));
                }
            }
        }
        Ok(draws)
    }

    /// Tries for inputs that meet each of the further rules. Some rules cannot be met, which is no fault.
    pub fn aim(&mut self, deadline: Instant, rules: &[(&str, String)]) -> Result<(), Fault> {
        let problem = self.panel.toolkit.problem;
        let spec =
            |(home, text): &(&str, String)| parse_spec(problem, home, Some(Text { file: "", text })).ok();
        let searches: Vec<_> =
            rules.iter().filter_map(spec).map(|spec| self.search(Arc::new(spec), &[])).collect();
        let draws = [22, 18, 1]
            .into_iter()
            .flat_map(|seed| searches.iter().map(move |it| Draw::Search(it.clone(), seed)));
        self.draw(deadline, &draws.collect::<Vec<_>>())
    }

    fn draw(&mut self, deadline: Instant, draws: &[Draw<'_>]) -> Result<(), Fault> {
        let tests =
            self.panel.clock.until(deadline, "making inputs", draws, |slot, draw| self.admit(slot, draw))?;
        self.tests.extend(tests.into_iter().flatten().map(Arc::new));
        Ok(())
    }

    fn admit(&self, slot: &mut Slot<'_>, draw: &Draw<'_>) -> Result<Option<Test>, Fault> {
        let toolkit = self.panel.toolkit;
        let made = match draw {
            Draw::Search(search, seed) => search.input(*seed),
            Draw::Largest(spec, shape) => spec.largest(*shape, 1),
            Draw::Uniform(spec, seed) => spec.generate(*seed),
            Draw::Program(source, args) => {
                let generator = toolkit.tool(slot, "generator", source)?;
                let title = format!("`{} {}`", generator.name, args.join(" "));
                toolkit.print_input(slot, &generator, None, &title, args, &self.homes.all[0])
            }
        };
        let fail = |why: String| {
            lock(&self.failures).push(why);
            Ok(None)
        };
        let input = match made {
            Ok(text) => HeldInput::new(text)?,
            Err(fault) => return fail(fault.diagnostic()?.to_string()),
        };
        let size = input.text.len() as u64;
        let fits = || size <= LARGEST_SAMPLE || self.bytes.fetch_add(size, Ordering::Relaxed) < MOST_BYTES;
        if !lock(&self.seen).insert(blake3::hash(&input.text)) || !fits() {
            return Ok(None);
        }
        match self.homes.find(toolkit, slot, &input)? {
            Ok(home) => self.panel.answer(slot, home, input, 0).map(Some),
            Err(objection) => objection.map_or(Ok(None), |it| fail(it.about("one", false).to_string())),
        }
    }

    /// The tests by their size and the look of their answers. A rare look often marks a special case.
    fn classes(&self) -> Vec<Vec<Arc<Test>>> {
        let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        // The first draws are the plainest, and catch the least.
        for test in self.tests.iter().rev() {
            classes
                .entry((test.bytes.max(1).ilog(3).min(9), look(test.answer())))
                .or_default()
                .push(test.clone());
        }
        let mut classes: Vec<_> = classes.into_values().collect();
        classes.sort_by_key(Vec::len);
        classes
    }

    /// Small inputs of every class, for the next round to mutate.
    fn rarest(&self) -> Vec<Vec<u8>> {
        const MOST: usize = 40;
        let small =
            |class: Vec<Arc<Test>>| class.into_iter().filter(|it| it.bytes <= LARGEST_SAMPLE).collect();
        interleave(self.classes().into_iter().map(small))
            .iter()
            .take(MOST)
            .map(|it| it.input().to_vec())
            .collect()
    }

    fn report(&self, is_cut_short: bool, diagnostics: &mut Diagnostics) {
        const FEW: usize = 20;
        if is_cut_short && (1..FEW).contains(&self.tests.len()) {
            let message = format!("there was time to make only {}.", count(self.tests.len(), "input"));
            diagnostics.add(Diagnostic::warning(message).help("Give it more --time."));
        }
        let failures = lock(&self.failures);
        if let Some(first) = failures.first().filter(|_| failures.len() > self.tests.len()) {
            let (failed, made) = (count(failures.len(), "attempt"), self.tests.len());
            diagnostics
                .add(Diagnostic::warning(format!("{failed} gave no valid input, and {made} did; {first}")));
        }
    }
}

/// An answer's first tokens, each reduced to its kind.
fn look(answer: &[u8]) -> Vec<String> {
    let kind = |token: &str| match token.parse::<f64>() {
        Ok(number) if [-1.0, 0.0, 1.0].contains(&number) => number.to_string(),
        Ok(number) => format!("{}e{}", number.signum(), (number.abs().log10() / 3.0).floor()),
        Err(_) if token.len() <= 12 && token.chars().all(char::is_alphabetic) => token.to_owned(),
        Err(_) => String::new(),
    };
    String::from_utf8_lossy(&answer[..answer.len().min(100)]).split_whitespace().take(2).map(kind).collect()
}
