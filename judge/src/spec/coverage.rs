//! Which of a spec's bounds and shapes an input reaches.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use super::expr::{Relation, Value};
use super::state::State;
use super::syntax::{Fold, Test};
use super::{Check, Site, Spec};

/// Something shorter than this has a shape by chance.
const SHORTEST_SHAPE: i128 = 20;

/// The numbers are symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// A value, a length or a sum is at one of its bounds.
    Bound(usize, i128),
    /// The two sides of a `<=` are equal.
    Tie(usize, usize),
    Shape(usize, &'static str),
}

#[derive(Default)]
pub struct Coverage {
    pub marks: BTreeSet<Mark>,
    /// What each site has been so far in its array or repeat.
    runs: Vec<Run>,
}

#[derive(Default)]
struct Run {
    last: Option<Value>,
    rises: bool,
    falls: bool,
    degrees: HashMap<i128, i128>,
}

impl Coverage {
    /// Notes the value that the site has just been given.
    pub fn note(&mut self, state: &State<'_>, id: usize) {
        let (spec, site) = (state.spec, &state.spec.sites[id]);
        self.runs.resize_with(spec.sites.len(), Run::default);
        let Some(value) = &state.values[site.symbol] else { return };
        let checks = site.checks.iter().map(|&check| &spec.checks[check]);
        if let Some(graph) = checks.clone().find(|check| matches!(check.rule.test, Test::Graph(_))) {
            return self.edge(state, id, graph).unwrap_or_default();
        }
        // Which vertex has which number means nothing.
        if spec.is_vertex(site) {
            return;
        }
        let symbol = site.measured();
        let range = spec.ranges[symbol];
        let is_at =
            |bound: &i128| state.values[symbol].as_ref().is_some_and(|it| is_same(it, &Value::Int(*bound)));
        if range.least < range.most {
            self.marks.extend(
                [range.least, range.most].into_iter().filter(is_at).map(|at| Mark::Bound(symbol, at)),
            );
        }
        for feed in site.feeds.iter().map(|&feed| &spec.feeds[feed]).filter(|feed| feed.fold == Fold::Sum) {
            let (term, most) =
                (feed.expr.value(&state.values).and_then(|it| it.int()), spec.ranges[feed.total].most);
            if term.is_some_and(|term| state.int(feed.total).saturating_add(term) == most) {
                self.marks.insert(Mark::Bound(feed.total, most));
            }
        }
        let is_tied = |&(left, right): &(usize, usize)| {
            state.values[left].as_ref().zip(state.values[right].as_ref()).is_some_and(|(a, b)| is_same(a, b))
        };
        self.marks
            .extend(checks.filter_map(sides).filter(is_tied).map(|(left, right)| Mark::Tie(left, right)));
        match value {
            Value::Word(word) if is_long(state, symbol) && word.iter().all(|letter| *letter == word[0]) => {
                self.marks.insert(Mark::Shape(site.symbol, "of one letter"));
            }
            Value::Word(_) => {}
            number => self.element(state, id, number),
        }
    }

    fn element(&mut self, state: &State<'_>, id: usize, value: &Value) {
        let (site, run) = (&state.spec.sites[id], &mut self.runs[id]);
        let block = &state.spec.blocks[site.block];
        if !block.is_loop || !state.spec.is_element(site) {
            return;
        }
        if let Some(last) = run.last.replace(value.clone()) {
            run.rises |= Relation::Less.holds(&last, value);
            run.falls |= Relation::Less.holds(value, &last);
        }
        if state.rounds_left(site.block) == 0 {
            let Run { rises, falls, .. } = std::mem::take(run);
            let shape = match rises.cmp(&falls) {
                Ordering::Greater => Some("ascending"),
                Ordering::Less => Some("descending"),
                Ordering::Equal => (!rises).then_some("all equal"),
            };
            let shape = shape.filter(|_| is_long(state, block.length));
            self.marks.extend(shape.map(|shape| Mark::Shape(site.symbol, shape)));
        }
    }

    fn edge(&mut self, state: &State<'_>, id: usize, graph: &Check) -> Option<()> {
        let (site, run) = (&state.spec.sites[id], &mut self.runs[id]);
        let operand = |at: usize| graph.rule.operands[at].value(&state.values)?.int();
        let block = Some(&state.spec.blocks[site.block]).filter(|block| block.is_loop)?;
        matches!(graph.rule.test, Test::Graph(kind) if kind.is_connected && kind.is_forest()).then_some(())?;
        for end in [operand(0)?, operand(1)?] {
            *run.degrees.entry(end).or_default() += 1;
        }
        if state.rounds_left(site.block) == 0 {
            let shape = match std::mem::take(run).degrees.into_values().max()? {
                ..=2 => "a path",
                degree if degree == state.int(block.length) => "a star",
                _ => return None,
            };
            self.marks.extend(is_long(state, block.length).then_some(Mark::Shape(site.symbol, shape)));
        }
        Some(())
    }
}

fn is_same(left: &Value, right: &Value) -> bool {
    Relation::Equal.holds(left, right)
}

/// A shape tests speed and depth, so it counts only at half the largest length or more.
fn is_long(state: &State<'_>, length: usize) -> bool {
    state.int(length) >= SHORTEST_SHAPE.max(state.spec.ranges[length].most / 2)
}

/// The symbols of a rule such as `K <= N`.
fn sides(check: &Check) -> Option<(usize, usize)> {
    match (&check.rule.test, &check.rule.operands[..]) {
        (Test::Compare(Relation::AtMost), [left, right]) => left.leaf().copied().zip(right.leaf().copied()),
        _ => None,
    }
}

impl Spec {
    fn is_vertex(&self, site: &Site) -> bool {
        let mut graphs = self.checks.iter().filter(|check| matches!(check.rule.test, Test::Graph(_)));
        graphs.any(|check| check.rule.operands[..2].iter().any(|end| end.leaf() == Some(&site.symbol)))
    }

    /// A mark in words. Those of bounds and ties are rules too.
    pub(super) fn describe(&self, mark: Mark) -> String {
        let shown = |symbol: usize| &self.symbols[symbol].shown;
        match mark {
            Mark::Bound(symbol, at) => format!("{} = {at}", shown(symbol)),
            Mark::Tie(left, right) => format!("{} = {}", shown(left), shown(right)),
            Mark::Shape(_, shape @ ("a path" | "a star")) => format!("a large tree that is {shape}"),
            Mark::Shape(symbol, shape) => format!("a long {}, {shape}", shown(symbol)),
        }
    }

    /// The bounds and ties that an input might reach, as rules. Only an input can show that one does.
    pub fn targets(&self) -> BTreeSet<String> {
        let sites = self.sites.iter().filter(|site| !self.is_vertex(site));
        let bounded = sites.clone().map(Site::measured).filter(|&symbol| self.ranges[symbol].is_bounded());
        let bounds = bounded
            .flat_map(|it| [self.ranges[it].least, self.ranges[it].most].map(|at| Mark::Bound(it, at)));
        let ties = sites.flat_map(|site| &site.checks).filter_map(|&check| sides(&self.checks[check]));
        bounds
            .chain(ties.map(|(left, right)| Mark::Tie(left, right)))
            .map(|mark| self.describe(mark))
            .collect()
    }
}
