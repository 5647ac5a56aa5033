//! `input.spec`: one description of a problem's input, which validates, generates and shrinks.
//!
//! `parse` reads the text, and `place` gives each rule the point of the layout at which it can first be
//! checked. `walk` then goes through the layout, and takes each value from an input (`read`) or makes it up
//! (`generate`). So whatever is generated has passed the very checks that a validator makes.

mod bounds;
mod coverage;
pub mod draft;
mod edit;
mod expr;
mod generate;
mod graph;
mod implied;
mod lex;
mod lookahead;
pub mod outline;
mod parse;
mod pattern;
mod place;
mod random;
mod read;
mod script;
mod state;
mod style;
mod syntax;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeMap;

use self::bounds::Range;
pub use self::edit::{ranks, steps_down};
use self::expr::{Expr, Value};
pub use self::graph::is_acyclic;
use self::lookahead::Lookahead;
#[cfg(test)]
pub use self::random::Random;
pub use self::script::python_validator;
pub use self::style::{Constants, Search};
use self::syntax::{Fold, Measure, Name, Rule, Test, Type};
use crate::base::diagnostic::{Fault, Place};

pub const FILE_NAME: &str = "input.spec";
/// How deep arrays and repeats may nest.
const DEEPEST: usize = 6;

/// A spec or further rules, and the name that errors give to it.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub file: &'a str,
    pub text: &'a str,
}

/// The problem's groups, and those of them that the input is in.
#[derive(Clone, Copy, Default)]
pub struct Groups<'a> {
    pub all: &'a [String],
    pub own: &'a [String],
}

/// Its parts refer to each other by their positions in these lists.
#[derive(Debug)]
pub struct Spec {
    names: Vec<Name>,
    origins: Vec<Origin>,
    /// The first is the whole input.
    blocks: Vec<Block>,
    sites: Vec<Site>,
    symbols: Vec<Symbol>,
    checks: Vec<Check>,
    feeds: Vec<Feed>,
    /// What each symbol can be in any valid input.
    ranges: Vec<Range>,
}

impl Spec {
    /// The first text has the layout, and the others add rules. Rules that cannot hold together are an error.
    pub fn new(texts: &[Text<'_>], groups: Groups<'_>) -> Result<Self, Fault> {
        let mut spec = place::place(parse::parse(texts, groups)?)?;
        spec.find_ranges().map_err(|origin| spec.impossible(origin))?;
        Ok(spec)
    }

    fn impossible(&self, origin: usize) -> Fault {
        let origin = &self.origins[origin];
        let message = format!("no input can meet `{}` and the other rules.", origin.text);
        origin.fault(Mistake::new(0, message, "Loosen it, or one of those that share its names."))
    }

    /// The block and those around it, from the inside out.
    fn around(&self, block: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(block), |&block| (block > 0).then(|| self.blocks[block].parent))
    }

    fn is_within(&self, block: usize, outer: usize) -> bool {
        self.around(block).any(|it| it == outer)
    }

    /// The innermost array or repeat that `block` is or lies in.
    fn loop_of(&self, block: usize) -> Option<usize> {
        self.around(block).find(|&it| self.blocks[it].is_loop)
    }

    /// The symbols whose values explain why `check` is broken, the latest first.
    fn shown_symbols(&self, check: &Check) -> Vec<usize> {
        let is_set = |symbol| self.feeds.iter().any(|feed| feed.total == symbol && feed.fold == Fold::Set);
        let mut symbols: Vec<_> = check.rule.operands.iter().flat_map(Expr::leaves).copied().collect();
        symbols.retain(|&symbol| !is_set(symbol));
        symbols.sort_by_key(|&symbol| (std::cmp::Reverse(self.symbols[symbol].order), symbol));
        symbols.dedup();
        symbols
    }

    /// Where the first rule about a running total was written.
    fn origin_of_total(&self, total: usize) -> Option<usize> {
        let mut rules = self.checks.iter().map(|check| &check.rule);
        rules
            .find(|rule| rule.operands.iter().any(|it| it.leaves().contains(&&total)))
            .map(|rule| rule.origin)
    }

    /// The rules about graphs that are whole once `block` has ended.
    fn graphs_ending(&self, block: usize) -> impl Iterator<Item = (&Check, graph::GraphKind)> {
        let checks = self.checks.iter().filter(move |_| !self.blocks[block].resets.is_empty());
        checks.filter_map(move |check| match check.rule.test {
            Test::Graph(kind) if self.loop_of(check.block) == Some(block) => Some((check, kind)),
            _ => None,
        })
    }
}

/// The whole input, an array, a repeat, or one line of a `one of`.
#[derive(Debug, Default)]
struct Block {
    parent: usize,
    is_loop: bool,
    /// How many loops it is or lies in.
    depth: usize,
    steps: Vec<Step>,
    /// Only a loop has one.
    count: Option<Expr<usize>>,
    origin: usize,
    /// Where it starts and ends in the order of the layout.
    start: usize,
    end: usize,
    /// The symbols for how often it runs, and for `i`.
    length: usize,
    index: usize,
    /// These are made when it ends.
    checks: Vec<usize>,
    /// These symbols start afresh with it, with these values.
    resets: Vec<(usize, Option<Value>)>,
    /// Each round starts by copying the first symbol, a latest value, to the second, its `prev`.
    shifts: Vec<(usize, usize)>,
    /// Each round starts by giving these symbols the values that they had in that round of an earlier loop.
    recalls: Vec<usize>,
}

#[derive(Clone, Debug)]
enum Step {
    Token(usize),
    Literal(String),
    EndLine,
    Repeat(usize),
    OneOf(Vec<usize>),
}

/// One occurrence of a name in the layout.
#[derive(Debug, Default)]
struct Site {
    name: usize,
    block: usize,
    order: usize,
    /// Which line of the layout it is on.
    line: usize,
    symbol: usize,
    /// A word's first is its length.
    measures: Vec<(usize, Measure)>,
    checks: Vec<usize>,
    feeds: Vec<usize>,
    /// A later loop recalls the values of these symbols.
    columns: Vec<usize>,
    /// It is a word that may hold blanks, and so takes the rest of its line.
    takes_line: bool,
    /// It counts tokens, lines or letters.
    is_size: bool,
    lookahead: Lookahead,
}

impl Site {
    /// The symbol that its bounds are about, which for a word is its length.
    fn measured(&self) -> usize {
        self.measures.first().map_or(self.symbol, |(length, _)| *length)
    }
}

/// Something that has a value while the input is walked: a site, a length, a total, an `i`.
#[derive(Debug)]
struct Symbol {
    shown: String,
    kind: Type,
    block: usize,
    /// From here on its value is known.
    order: usize,
}

#[derive(Clone, Debug)]
struct Check {
    rule: Rule<usize>,
    block: usize,
    order: usize,
    /// The symbol under which it remembers earlier values.
    memory: usize,
}

/// Adds a value to a total, each time that its site is passed.
#[derive(Clone, Debug)]
struct Feed {
    site: usize,
    expr: Expr<usize>,
    /// The symbol that stands for `expr`.
    term: usize,
    fold: Fold,
    total: usize,
    /// The block that the total is over.
    scope: usize,
}

/// Where each token of an input lies: its site, and its round in each loop around it, from the outside in.
type Address = (usize, [u32; DEEPEST]);

/// A valid input, taken apart.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    tokens: BTreeMap<Address, Value>,
    /// The address has the first line of a `one of` in place of a site.
    choices: BTreeMap<Address, usize>,
}

/// A statement of a spec.
#[derive(Debug)]
struct Origin {
    file: String,
    line: u64,
    /// The number of characters before it on its line.
    offset: usize,
    text: String,
}

impl Origin {
    fn fault(&self, Mistake { at, message, help }: Mistake) -> Fault {
        let column = 1 + self.offset + self.text[..self.text.floor_char_boundary(at)].chars().count();
        Fault::problem(message)
            .help(help)
            .at(Place { column: Some(column as u64), ..Place::new(&self.file, self.line) })
    }
}

/// What is wrong at one byte of a statement.
#[derive(Debug)]
struct Mistake {
    at: usize,
    message: String,
    help: String,
}

impl Mistake {
    fn new(at: usize, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { at, message: message.into(), help: help.into() }
    }
}
