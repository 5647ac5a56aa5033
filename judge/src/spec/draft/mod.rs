//! Drafts a spec from a problem's inputs and its statement. A line is kept only if every input obeys it.

mod constraints;
mod formulas;
mod from_format;
mod from_inputs;
mod statement;

use std::collections::BTreeMap;

use self::statement::Statement;
use super::read::number;
use super::syntax::{MOST_PLACES, Type};
use super::{Groups, Spec, Text};

pub struct Draft {
    pub text: String,
    /// How many of its lines are guesses from the inputs.
    pub guesses: usize,
    /// The statement's constraints that are not in it.
    pub left_out: Vec<String>,
}

/// A layout, before the types of its names are known.
#[derive(Clone, Default)]
struct Layout {
    text: String,
    /// The words whose length the layout gives, and that length.
    lengths: BTreeMap<String, String>,
    /// The arrays whose first subscript is not 1, and that subscript less 1.
    offsets: BTreeMap<String, i64>,
    is_guess: bool,
}

/// A draft under way.
struct Drafter<'a> {
    inputs: &'a [&'a [u8]],
    layout: Layout,
    /// The layout alone, with every name that counts nothing taken for a word.
    shape: Spec,
    /// What each name is in the inputs.
    seen: Vec<Vec<Vec<u8>>>,
    /// The rule that gives each name its type, and whether it is a guess. An integer needs none.
    types: BTreeMap<usize, (String, bool)>,
    rules: Vec<(String, bool)>,
}

/// It is `None` if no layout explains all the inputs.
pub fn draft(inputs: &[&[u8]], statement: Option<&str>) -> Option<Draft> {
    let statement = statement.map(Statement::read).unwrap_or_default();
    let stated = from_format::layout(&statement.formats).and_then(|layout| Drafter::new(inputs, layout));
    let mut drafter = stated.or_else(|| Drafter::new(inputs, from_inputs::layout(inputs, &statement)?))?;
    let left_out = constraints::apply(&mut drafter, &statement);
    drafter.guess_trees();
    Some(Draft { text: drafter.text(&left_out), guesses: drafter.guesses(), left_out })
}

fn parse(text: &str) -> Option<Spec> {
    Spec::new(&[Text { file: super::FILE_NAME, text }], Groups::default()).ok()
}

impl<'a> Drafter<'a> {
    fn new(inputs: &'a [&'a [u8]], layout: Layout) -> Option<Self> {
        let plain = parse(&layout.text)?;
        let is_length = |name: &str| layout.lengths.values().any(|length| statement::mentions(length, name));
        let counts = |name: usize| {
            plain.sites.iter().any(|site| site.name == name && site.is_size)
                || is_length(&plain.names[name].text)
        };
        let words = (0..plain.names.len())
            .filter(|&name| !counts(name))
            .map(|name| format!("{} is \\S+\n", plain.names[name].text));
        let shape = parse(&(layout.text.clone() + &words.collect::<String>()))?;
        let mut seen = vec![Vec::new(); shape.names.len()];
        for input in inputs {
            for ((site, _), value) in shape.take_apart(input)?.tokens {
                seen[shape.sites[site].name].push(
                    value.int().map_or_else(|| value.word().to_vec(), |it| it.to_string().into_bytes()),
                );
            }
        }
        let mut drafter = Self { inputs, layout, shape, seen, types: BTreeMap::new(), rules: Vec::new() };
        drafter.types = (0..drafter.seen.len())
            .filter_map(|name| Some((name, (drafter.guess_type(name)?, true))))
            .collect();
        drafter.holds().then_some(drafter)
    }

    fn name(&self, name: usize) -> &str {
        &self.shape.names[name].text
    }

    fn guess_type(&self, name: usize) -> Option<String> {
        let (seen, length) = (&self.seen[name], self.layout.lengths.get(self.name(name)));
        let are_all = |kind| length.is_none() && seen.iter().all(|word| number(word, kind).is_some());
        if are_all(Type::Integer) && seen.iter().all(|word| word.len() <= 20) {
            return None;
        }
        if are_all(Type::Real(MOST_PLACES)) && seen.iter().any(|word| word.contains(&b'.')) {
            let places =
                seen.iter().filter_map(|word| word.iter().rev().position(|&byte| byte == b'.')).max()?;
            return Some(format!("{} is real({places})", self.name(name)));
        }
        // Seeing some letters of an alphabet says little about the others.
        let mut letters = seen.concat();
        let is_binary = letters.len() >= 16 && letters.iter().all(|letter| b"01".contains(letter));
        for family in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'].into_iter().filter(|_| !is_binary) {
            letters.extend(
                letters.iter().any(|letter| family.contains(letter)).then_some(family).into_iter().flatten(),
            );
        }
        let is_single = seen.len() >= 4 && seen.iter().all(|word| word.len() == 1);
        Some(format!("{} is {}", self.name(name), pattern(letters, length, is_single)))
    }

    fn lines(&self) -> impl Iterator<Item = &(String, bool)> {
        self.types.values().chain(&self.rules)
    }

    fn spec(&self) -> Option<Spec> {
        parse(&self.lines().fold(self.layout.text.clone(), |text, (rule, _)| text + rule + "\n"))
    }

    fn holds(&self) -> bool {
        self.spec().is_some_and(|spec| self.inputs.iter().all(|input| spec.accepts(input)))
    }

    /// Adds the rule if it can be read and all inputs obey it.
    fn try_rule(&mut self, rule: String, is_guess: bool) -> bool {
        if self.rules.iter().any(|(known, _)| *known == rule) {
            return true;
        }
        self.rules.push((rule, is_guess));
        self.holds() || self.rules.pop().is_none()
    }

    fn try_type(&mut self, name: usize, pattern: &str) -> bool {
        let before = self.types.clone();
        self.types.insert(name, (format!("{} is {pattern}", self.name(name)), false));
        let holds = self.holds();
        if !holds {
            self.types = before;
        }
        holds
    }

    /// Each pair of names that could be the ends of edges, with each name that could count their vertices.
    fn edge_candidates(&self) -> Vec<(String, String)> {
        let Spec { sites, .. } = &self.shape;
        let is_first = |at: usize| {
            at == 0 || sites[at - 1].block != sites[at].block || sites[at - 1].line != sites[at].line
        };
        let pairs = (1..sites.len())
            .filter(|&at| is_first(at - 1) && !is_first(at) && self.shape.is_element(&sites[at]));
        let candidates = |at: usize| {
            let ends = format!("{} {}", self.name(sites[at - 1].name), self.name(sites[at].name));
            let sizes = sites[..at - 1].iter().filter(move |site| site.lookahead.is_outer || site.block == 0);
            sizes.map(move |size| (ends.clone(), self.name(size.name).to_owned()))
        };
        pairs.flat_map(candidates).collect()
    }

    /// Lines that are as many as the vertices less one are hardly a tree by chance.
    fn guess_trees(&mut self) {
        for (ends, size) in self.edge_candidates() {
            let is_known = self.rules.iter().any(|(rule, _)| rule.starts_with(&format!("{ends} is a")));
            if !is_known && self.layout.text.contains(&format!("repeat {size}-1: {ends}")) {
                self.try_rule(format!("{ends} is a tree on {size}"), true);
            }
        }
    }

    fn guesses(&self) -> usize {
        usize::from(self.layout.is_guess) + self.lines().filter(|(_, is_guess)| *is_guess).count()
    }

    fn text(&self, left_out: &[String]) -> String {
        let mut text =
            if self.layout.is_guess { "# guess: this layout fits all the cases\n" } else { "" }.to_owned();
        text += &self.layout.text;
        text += "\n";
        for (rule, is_guess) in self.lines() {
            text += &format!("{rule}{}\n", if *is_guess { "  # guess" } else { "" });
        }
        let has_length = |shown: &&str| self.layout.lengths.contains_key(shown.trim_matches('|'));
        for shown in self.spec().iter().flat_map(Spec::unbounded).filter(|shown| !has_length(shown)) {
            let Some(name) = (0..self.seen.len()).find(|&name| self.name(name) == shown.trim_matches('|'))
            else {
                continue;
            };
            let sizes = self.seen[name].iter().filter_map(|word| match shown.starts_with('|') {
                true => Some(word.len() as i128),
                false => Some(
                    super::Range::of(&number(word, Type::Integer).or(number(word, Type::Real(MOST_PLACES)))?)
                        .most,
                ),
            });
            let seen = sizes
                .clone()
                .min()
                .zip(sizes.max())
                .map(|(least, most)| format!("; the cases have {least} <= {shown} <= {most}"));
            text += &format!("# {shown} lacks a bound{}\n", seen.unwrap_or_default());
        }
        left_out.iter().fold(text, |text, sentence| text + "# not understood: " + sentence + "\n")
    }
}

/// The pattern of a word of these letters. With no `length`, it has one letter or any number of them.
fn pattern(letters: Vec<u8>, length: Option<&String>, is_single: bool) -> String {
    let count = length.map_or(if is_single { "" } else { "+" }.to_owned(), |length| format!("{{{length}}}"));
    class(letters) + &count
}

/// A class of a pattern, with runs as ranges.
fn class(mut letters: Vec<u8>) -> String {
    letters.retain(u8::is_ascii_graphic);
    letters.sort_unstable();
    letters.dedup();
    let spelt = |letter: u8| {
        format!("{}{}", if b"\\]^-[\"".contains(&letter) { "\\" } else { "" }, char::from(letter))
    };
    let run = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", spelt(*first), spelt(*last)),
        _ => run.iter().map(|&letter| spelt(letter)).collect(),
    };
    format!(
        "[{}]",
        letters.chunk_by(|a, b| a + 1 == *b && a.is_ascii_alphanumeric()).map(run).collect::<String>()
    )
}
