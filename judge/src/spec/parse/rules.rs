//! Reads rules: what follows `is` here, and the others in `comparison`.

use std::sync::Arc;

use super::expression::Reader;
use super::{Cursor, comparison, full_name, tokens_at};
use crate::base::wording::suggestion;
use crate::spec::Mistake;
use crate::spec::expr::{Expr, Op, Relation};
use crate::spec::graph::GraphKind;
use crate::spec::lex::Kind;
use crate::spec::pattern::Pattern;
use crate::spec::syntax::{MOST_PLACES, Name, Rule, Term, Test, Type};

pub type Rules = Result<Vec<Rule<Term>>, Mistake>;

const PROPERTIES: [&str; 9] = [
    "distinct",
    "sorted",
    "increasing",
    "decreasing",
    "nonincreasing",
    "a permutation",
    "odd",
    "even",
    "an integer",
];

/// What follows `is`.
enum Property<'a> {
    Named(&'a str),
    Real(u32),
    /// The text after `on` starts at this byte.
    Graph(GraphKind, usize),
    Pattern(usize),
}

/// Gives the names of `S is [a-z]+` and `X is real(6)` their types.
pub fn declare_type(cursor: &mut Cursor<'_>, names: &mut [Name]) -> Result<(), Mistake> {
    let kind = match property(cursor)? {
        Some(Property::Real(places)) => Type::Real(places),
        Some(Property::Pattern(_)) => Type::Word,
        _ => return Ok(()),
    };
    for name in subjects(&mut Reader::new(cursor, names))?.concat() {
        if ![Type::Integer, kind].contains(&names[name].kind) {
            return Err(Mistake::new(
                0,
                format!("{} has another type already.", names[name].text),
                "Remove one of the rules.",
            ));
        }
        names[name].kind = kind;
    }
    Ok(())
}

pub fn read(cursor: &mut Cursor<'_>, names: &[Name]) -> Rules {
    let (property, origin) = (property(cursor)?, cursor.origin);
    let reader = &mut Reader::new(cursor, names);
    let Some(property) = property else { return comparison::read(reader) };
    let mut rules = Vec::new();
    for tuple in subjects(reader)? {
        let mut operands: Vec<_> = tuple.iter().map(|&name| Expr::Leaf(Term::Name(name))).collect();
        match property {
            Property::Named("distinct") => rules.push(Rule { test: Test::Distinct, operands, origin }),
            Property::Graph(kind, at) => {
                if tuple.len() != 2 || tuple.iter().any(|&name| names[name].kind != Type::Integer) {
                    return Err(Mistake::new(0, "an edge is two integers.", "Write `U V is a tree on N`."));
                }
                let text = reader.cursor.text[at..].trim_end_matches("from 0");
                let (size, first) = (count(reader, text, at)?, Expr::int(kind.first));
                let last = if kind.first == 1 {
                    size.clone()
                } else {
                    size.clone().with(Op::Subtract, Expr::int(1))
                };
                for end in &operands {
                    rules.push(Rule::compare(first.clone(), Relation::AtMost, end.clone(), origin));
                    rules.push(Rule::compare(end.clone(), Relation::AtMost, last.clone(), origin));
                }
                operands.push(size);
                rules.push(Rule { test: Test::Graph(kind), operands, origin });
            }
            Property::Pattern(at) => {
                let (text, mut counts) = (reader.cursor.text, Vec::new());
                let pattern =
                    Arc::new(Pattern::parse(text, at, &mut counts, &mut |text, at| count(reader, text, at))?);
                let rule = |word| Rule {
                    test: Test::Matches(pattern.clone()),
                    operands: [vec![word], counts.clone()].concat(),
                    origin,
                };
                rules.extend(operands.into_iter().map(rule));
            }
            Property::Named(property) => {
                for name in tuple {
                    rules.extend(named_property(property, name, names[name].kind, origin)?);
                }
            }
            Property::Real(_) => {}
        }
    }
    Ok(rules)
}

fn count(reader: &Reader<'_, '_>, text: &str, at: usize) -> Result<Expr<Term>, Mistake> {
    let mut cursor = Cursor { tokens: tokens_at(text, at)?, at: 0, ..*reader.cursor };
    let count =
        Reader::new(&mut cursor, reader.names).count().map_err(|it| Mistake { at: it.at.max(at), ..it })?;
    cursor.expect_end("Write only a count here.").map(|()| count)
}

fn property<'t>(cursor: &Cursor<'t>) -> Result<Option<Property<'t>>, Mistake> {
    let Some(is) = cursor.tokens.last().filter(|token| token.is("is")) else { return Ok(None) };
    let text = cursor.text[is.end..].trim_start();
    let at = cursor.text.len() - text.len();
    if PROPERTIES.contains(&text) {
        return Ok(Some(Property::Named(text)));
    }
    if let Some(rest) =
        text.strip_prefix("real").filter(|rest| rest.is_empty() || rest.starts_with(['(', ' ']))
    {
        let places = rest.trim_matches(['(', ')', ' ']).parse().ok().filter(|places| *places <= MOST_PLACES);
        let mistake = || {
            Mistake::new(
                at,
                "this does not say how many places.",
                format!("Write `real(6)`, with at most {MOST_PLACES}."),
            )
        };
        return places.map(|places| Some(Property::Real(places))).ok_or_else(mistake);
    }
    if let Some((words, size)) = text.split_once(" on ")
        && let Some(kind) = GraphKind::parse(words, size.ends_with(" from 0"))
    {
        return Ok(Some(Property::Graph(kind, cursor.text.len() - size.len())));
    }
    // Plain words are far more often a slip than the one text that a name may be.
    let words = text.trim_end_matches('.').to_lowercase();
    if text.len() != 1 && text.chars().all(|c| c.is_ascii_lowercase() || c == ' ' || c == '-')
        || PROPERTIES.contains(&&*words)
        || words.contains(' ') && words.chars().all(|c| c.is_ascii_alphanumeric() || " -,".contains(c))
        || text.contains(" on ")
    {
        let help = format!(
            "Use a pattern such as `[a-z]+`, `real(6)`, `a tree on N`, `a connected simple graph on N`, or one of: {}.{}",
            PROPERTIES.join(", "),
            suggestion(text, PROPERTIES)
        );
        return Err(Mistake::new(at, format!("nothing can be `{text}`."), help));
    }
    Ok(Some(Property::Pattern(at)))
}

/// The names before `is`. Those that no comma separates are one tuple.
fn subjects(reader: &mut Reader<'_, '_>) -> Result<Vec<Vec<usize>>, Mistake> {
    let (mut tuples, mut is_bracketed) = (vec![Vec::new()], false);
    for token in &reader.cursor.tokens[..reader.cursor.tokens.len() - 1] {
        match &token.kind {
            Kind::Sign(sign @ ("(" | ")")) => is_bracketed = *sign == "(",
            Kind::Sign(",") => tuples.extend((!is_bracketed).then(Vec::new)),
            Kind::Name(text) => {
                // Unlike in a comparison, these count even where they are names, as `l` often is.
                let is_running =
                    token.subscript.as_deref().is_some_and(|it| it.chars().all(|c| "ijk,".contains(c)));
                let name = reader
                    .find(&full_name(token).unwrap_or_default())
                    .or(reader.find(text).filter(|_| is_running));
                tuples.last_mut().expect("there is a tuple").push(name.ok_or_else(|| reader.unknown(token))?);
            }
            _ => tuples.push(Vec::new()),
        }
    }
    match tuples.iter().any(Vec::is_empty) {
        true => Err(Mistake::new(
            0,
            "only names can stand before `is`.",
            "Write `A is distinct`, or `S, T is [a-z]+`.",
        )),
        false => Ok(tuples),
    }
}

fn named_property(property: &str, name: usize, kind: Type, origin: usize) -> Rules {
    let (own, prev) = (Expr::Leaf(Term::Name(name)), Expr::Leaf(Term::Prev(name)));
    let compare = |left, relation, right| Rule::compare(left, relation, right, origin);
    Ok(match property {
        "sorted" => vec![compare(prev, Relation::AtMost, own)],
        "increasing" => vec![compare(prev, Relation::Less, own)],
        "nonincreasing" => vec![compare(own, Relation::AtMost, prev)],
        "decreasing" => vec![compare(own, Relation::Less, prev)],
        _ if kind != Type::Integer => {
            return Err(Mistake::new(
                0,
                format!("only an integer can be {property}."),
                "Remove one of the rules.",
            ));
        }
        "odd" | "even" => {
            vec![compare(
                own.with(Op::Remainder, Expr::int(2)),
                Relation::Equal,
                Expr::int((property == "odd").into()),
            )]
        }
        "a permutation" => vec![
            compare(Expr::int(1), Relation::AtMost, own.clone()),
            compare(own.clone(), Relation::AtMost, Expr::Leaf(Term::Count)),
            Rule { test: Test::Distinct, operands: vec![own], origin },
        ],
        _ => Vec::new(),
    })
}
