//! Builds a valid input token by token. Each value is chosen among those that leave room for the rest.

mod domain;
mod numbers;
mod plans;
mod words;

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use self::domain::Domain;
use super::bounds::Range;
use super::expr::Value;
use super::random::Random;
use super::state::{Broken, State};
use super::style::{Letters, Numbers, Order, Sizes, Style};
use super::syntax::Type;
use super::walk::{Source, walk};
use super::{Mistake, Parts, Site, Spec, Step};
use crate::base::diagnostic::Fault;
use crate::base::units::{MIB, show_size};

/// No larger input is generated.
const LARGEST_INPUT: u64 = 128 * MIB;
const MOST_ATTEMPTS: usize = 400;
/// Failed attempts may try this many values in all, which takes about a second.
const MOST_WASTE: usize = 6_000_000;

/// Why an attempt failed. The number is the position of the statement that is to blame.
#[derive(Clone, Copy)]
enum Stuck {
    Rule(usize),
    TooLarge(usize),
}

struct Generator<'a> {
    spec: &'a Spec,
    style: &'a Style<'a>,
    /// Values are kept as near to these as the rules allow.
    hints: Option<&'a Parts>,
    random: Random,
    /// How many attempts have failed. Later ones stray further from the style.
    attempt: usize,
    /// The ranges of the symbols in an input whose sizes suit the style.
    preferred: Vec<Range>,
    sites: Vec<SiteState>,
    text: Vec<u8>,
    /// How much of the text precedes the first loop.
    before_loops: usize,
    is_line_empty: bool,
    tried: usize,
    /// Some of the input's values so far, for those that are to resemble them.
    numbers: Vec<i128>,
    words: Vec<Arc<[u8]>>,
}

struct SiteState {
    numbers: Numbers,
    order: Order,
    letters: Letters,
    domain: Domain,
    /// The values for the rounds of its loop, where they are chosen together.
    plan: Vec<i128>,
    is_planned: bool,
    /// The plan holds distinct values whose order no rule fixes.
    may_trade: bool,
}

impl Spec {
    pub(super) fn generate_in(&self, style: &Style<'_>, seed: u64) -> Result<Vec<u8>, Fault> {
        let (mut seeds, mut wasted, mut blamed) = (Random::new(seed), 0, HashMap::<usize, usize>::new());
        for attempt in 0..MOST_ATTEMPTS {
            let mut generator = Generator::new(self, style, None, seeds.next(), attempt);
            match walk(self, &mut generator) {
                Ok(()) => return Ok(generator.text),
                Err(Stuck::TooLarge(origin)) => {
                    let message = format!("this makes an input of more than {}.", show_size(LARGEST_INPUT));
                    let help = "Bound its count, or the total with a rule such as `sum N <= 2*10^5`.";
                    return Err(self.origins[origin].fault(Mistake::new(0, message, help)));
                }
                Err(Stuck::Rule(origin)) => *blamed.entry(origin).or_default() += 1,
            }
            wasted += generator.tried;
            if wasted > MOST_WASTE {
                break;
            }
        }
        let origin = &self.origins
            [blamed.into_iter().max_by_key(|&(origin, count)| (count, origin)).map_or(0, |it| it.0)];
        let message = format!("no input was found that meets `{}` and the other rules.", origin.text);
        Err(origin.fault(Mistake::new(0, message, "Loosen it, or write a generator for it.")))
    }

    /// The valid input that is nearest to `parts`, if one is found at the first attempt.
    pub(super) fn repair(&self, parts: &Parts, style: &Style<'_>, seed: u64) -> Option<Vec<u8>> {
        let mut generator = Generator::new(self, style, Some(parts), seed, 0);
        walk(self, &mut generator).ok().map(|()| generator.text)
    }

    /// The names that lack a lower or an upper bound, for which the generator has to guess one.
    pub fn unbounded(&self) -> Vec<&str> {
        let symbols = self.sites.iter().map(Site::measured);
        let mut names: Vec<_> =
            symbols.filter(|&it| !self.ranges[it].is_bounded()).map(|it| &*self.symbols[it].shown).collect();
        names.dedup();
        names
    }

    /// The ranges of the symbols if no size is more than `excess` above its least.
    fn capped_ranges(&self, excess: i128) -> Vec<Range> {
        let mut ranges = self.ranges.clone();
        for site in &self.sites {
            let Some(size) = site.measures.first().map(|it| it.0).or(site.is_size.then_some(site.symbol))
            else {
                continue;
            };
            let mut capped = ranges.clone();
            capped[size].most = capped[size].most.min(capped[size].least.max(1).saturating_add(excess));
            if self.propagate_all(&mut capped).is_ok() {
                ranges = capped;
            }
        }
        ranges
    }
}

impl<'a> Generator<'a> {
    fn new(
        spec: &'a Spec,
        style: &'a Style<'a>,
        hints: Option<&'a Parts>,
        seed: u64,
        attempt: usize,
    ) -> Self {
        let mut random = Random::new(seed);
        let is_straying = attempt >= 8;
        let of_site = |site: &Site| SiteState {
            numbers: match *random.pick(if spec.is_element(site) { style.elements } else { style.scalars }) {
                _ if is_straying => *random.pick(&[Numbers::Uniform, Numbers::Magnitude, Numbers::Tiny(10)]),
                numbers => numbers,
            },
            order: if is_straying { Order::Any } else { *random.pick(style.orders) },
            letters: if is_straying { Letters::Uniform } else { *random.pick(style.letters) },
            domain: Domain::default(),
            plan: Vec::new(),
            is_planned: false,
            may_trade: false,
        };
        let sites = spec.sites.iter().map(of_site).collect();
        let preferred = match style.sizes {
            Sizes::UpTo(excess) => spec.capped_ranges(excess + attempt as i128 / 4),
            // Small inputs have fewer places at which to go wrong.
            Sizes::Uniform if is_straying => spec.capped_ranges(1 << 20 >> (attempt / 8).min(17)),
            _ => spec.ranges.clone(),
        };
        let (text, numbers, words) = Default::default();
        Self {
            spec,
            style,
            hints,
            random,
            attempt,
            preferred,
            sites,
            text,
            before_loops: 0,
            is_line_empty: true,
            tried: 0,
            numbers,
            words,
        }
    }

    fn start_token(&mut self) {
        if !std::mem::take(&mut self.is_line_empty) {
            self.text.push(b' ');
        }
    }

    /// The error is the position of the statement that rejects the value.
    fn offer(&mut self, state: &mut State<'a>, id: usize, value: Value) -> Result<(), usize> {
        let site = &self.spec.sites[id];
        self.tried += 1 + value.word().len() / 16;
        state.assign(site, value);
        state.check(&site.checks).map_err(|broken| broken.check.rule.origin)?;
        self.leaves_room(state, id)
    }
}

impl<'a> Source<'a> for Generator<'a> {
    type Error = Stuck;

    fn token(&mut self, state: &mut State<'a>, id: usize) -> Result<(), Stuck> {
        let site = &self.spec.sites[id];
        let hint = self.hints.and_then(|hints| hints.tokens.get(&state.address(id)));
        self.update_domain(state, id).map_err(Stuck::Rule)?;
        let kind = self.spec.names[site.name].kind;
        if kind == Type::Word {
            self.word(state, id, hint)?
        } else {
            self.number(state, id, hint)?
        }
        self.start_token();
        match (&state.values[site.symbol], kind) {
            (Some(Value::Int(number)), _) => {
                self.text.extend_from_slice(itoa::Buffer::new().format(*number).as_bytes())
            }
            (Some(Value::Real(number)), Type::Real(places)) => {
                _ = write!(self.text, "{number:.*}", places as usize)
            }
            (value, _) => self.text.extend_from_slice(value.as_ref().map_or(&[], Value::word)),
        }
        Ok(())
    }

    fn literal(&mut self, text: &str) -> Result<(), Stuck> {
        self.start_token();
        self.text.extend_from_slice(text.as_bytes());
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Stuck> {
        self.text.push(b'\n');
        self.is_line_empty = true;
        Ok(())
    }

    fn choose(&mut self, state: &mut State<'a>, lines: &[usize]) -> Result<usize, Stuck> {
        let hint = self.hints.and_then(|hints| hints.choices.get(&state.address(lines[0])).copied());
        let (first, spec) = (hint.unwrap_or_else(|| self.random.below(lines.len())), self.spec);
        let mut conflict = 0;
        for at in (first..lines.len()).chain(0..first) {
            state.enter(lines[at], 1);
            state.start_round(lines[at], 0);
            let site = spec.blocks[lines[at]].steps.iter().find(|step| !matches!(step, Step::Literal(_)));
            match if let Some(&Step::Token(site)) = site { self.update_domain(state, site) } else { Ok(()) } {
                Ok(()) => return Ok(at),
                Err(origin) => conflict = origin,
            }
        }
        Err(Stuck::Rule(conflict))
    }

    fn round(&mut self, state: &State<'a>, block: usize, round: usize) -> Result<(), Stuck> {
        if self.text.len() as i128 + 2 * state.rounds_left(block) > LARGEST_INPUT.into() {
            return Err(Stuck::TooLarge(self.spec.blocks[block].origin));
        }
        // Where no sum bounds the rounds together, the first ones show what the rest will take.
        let is_first = self.spec.blocks[block].start == self.spec.blocks[1].start;
        if is_first && round == 0 {
            self.before_loops = self.text.len();
        }
        let to_come =
            (self.text.len() - self.before_loops) as i128 * state.rounds_left(block) / (round as i128 + 1);
        if is_first && to_come > 16 * LARGEST_INPUT as i128 && self.spec.feeds.is_empty() {
            return Err(Stuck::TooLarge(self.spec.blocks[block].origin));
        }
        for (site, own) in self.spec.sites.iter().zip(&mut self.sites).filter(|_| round == 0) {
            if self.spec.loop_of(site.block) == Some(block) {
                (own.domain.is_current, own.is_planned) = (false, false);
            }
        }
        Ok(())
    }

    /// A tree is valid as it was planned, and checking it edge by edge would take most of the time.
    fn rest_of_loop(&mut self, state: &State<'a>, block: usize) -> bool {
        let Some([u, v]) = self.planned_tree(state, block) else { return false };
        let mut digits = itoa::Buffer::new();
        let widest = digits.format(self.sites[u].plan.len() + 1).len();
        self.text.reserve(2 * (widest + 1) * self.sites[u].plan.len());
        for (&u, &v) in self.sites[u].plan.iter().zip(&self.sites[v].plan).skip(1) {
            for (vertex, end) in [(u, b' '), (v, b'\n')] {
                self.text.extend_from_slice(digits.format(vertex as u64).as_bytes());
                self.text.push(end);
            }
        }
        true
    }

    fn bad_count(&mut self, state: &State<'a>, block: usize) -> Stuck {
        let block = &self.spec.blocks[block];
        let is_large =
            block.count.as_ref().and_then(|count| count.value(&state.values)?.int()).is_some_and(|it| it > 0);
        if is_large { Stuck::TooLarge(block.origin) } else { Stuck::Rule(block.origin) }
    }

    fn broken(&mut self, _: &State<'a>, broken: Broken<'a>) -> Stuck {
        Stuck::Rule(broken.check.rule.origin)
    }
}

/// Keeps the last few items, so that memory stays small.
fn remember<T>(items: &mut Vec<T>, item: T) {
    if items.len() == 64 {
        items.drain(8..40);
    }
    items.push(item);
}
