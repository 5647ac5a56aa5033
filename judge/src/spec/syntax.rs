//! A spec as it was written: its names, its layout and its rules.

use std::sync::Arc;

use super::expr::{Expr, Relation};
use super::graph::GraphKind;
use super::pattern::Pattern;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub kind: Type,
    /// How many arrays and repeats its first occurrence lies in.
    pub depth: usize,
    /// The count of the innermost of them as it was written, without blanks.
    pub count: String,
    /// That one is an array.
    pub is_array: bool,
}

/// The most decimal places that a real number may have.
pub const MOST_PLACES: u32 = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer,
    /// It has at most this many places.
    Real(u32),
    Word,
}

/// What an expression can mention. The numbers are positions in the list of names.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Name(usize),
    Measure(usize, Measure),
    Prev(usize),
    /// `i`.
    Index,
    /// The count of the innermost array or repeat.
    Count,
    /// It is over the whole input if the flag is set, and otherwise over the innermost array or repeat.
    Total(Fold, Box<Expr<Self>>, bool),
    /// This is gone once its comparison has been read.
    Subscripted(usize, String),
}

/// A number that a word has.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    Length,
    Occurrences(Arc<[u8]>),
}

impl Measure {
    pub fn of(&self, word: &[u8]) -> usize {
        match self {
            Self::Length => word.len(),
            Self::Occurrences(part) => word.windows(part.len()).filter(|window| *window == &part[..]).count(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
    First,
    Last,
    /// It keeps all the values, for `in`.
    Set,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule<L> {
    pub test: Test,
    pub operands: Vec<Expr<L>>,
    /// The position of its statement in the list of origins.
    pub origin: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Compare(Relation),
    /// The first operand is one of the others, or, if the flag is off, none of them.
    Among(bool),
    /// The same, for the set that the second operand is.
    Member(bool),
    Distinct,
    /// The operands are an edge's two ends, and the number of vertices.
    Graph(GraphKind),
    /// The operands are the word, and then the pattern's counts.
    Matches(Arc<Pattern>),
}

impl<L> Rule<L> {
    pub fn compare(left: Expr<L>, relation: Relation, right: Expr<L>, origin: usize) -> Self {
        Self { test: Test::Compare(relation), operands: vec![left, right], origin }
    }
}

/// One element of the layout. An array is a `Repeat` whose body does not end the line.
#[derive(Clone, Debug)]
pub enum Element {
    Token(usize),
    Literal(String),
    EndLine,
    Repeat { count: Expr<Term>, body: Vec<Self>, origin: usize },
    OneOf { lines: Vec<Vec<Self>>, origin: usize },
}

/// The names that an expression mentions.
pub fn names_in(expr: &Expr<Term>) -> Vec<usize> {
    let of_term = |term: &Term| match term {
        Term::Name(name) | Term::Measure(name, _) | Term::Prev(name) | Term::Subscripted(name, _) => {
            vec![*name]
        }
        Term::Total(_, inner, _) => names_in(inner),
        Term::Index | Term::Count => Vec::new(),
    };
    expr.leaves().into_iter().flat_map(of_term).collect()
}

/// How many subscripts there are from `first` to `last`.
pub fn count_between(first: i64, last: &str) -> String {
    let (base, added) = last
        .rsplit_once('-')
        .and_then(|(base, less)| Some((base, -less.parse::<i64>().ok()?)))
        .unwrap_or((last, 0));
    match (base.parse::<i64>(), added.saturating_add(1).saturating_sub(first)) {
        (Ok(number), more) => number.saturating_add(more).to_string(),
        (_, 0) => base.to_owned(),
        (_, more) => format!("{base}{more:+}"),
    }
}
