//! Reads expressions, as they are typed or pasted from a statement.

use super::{Cursor, full_name};
use crate::base::wording::suggestion;
use crate::spec::Mistake;
use crate::spec::expr::{Expr, Op, Value};
use crate::spec::lex::{Kind, Token};
use crate::spec::syntax::{Fold, Measure, Name, Term, Type, names_in};

/// The letters that stand for any index, as in `A_i`.
const RUNNING_INDEXES: [char; 4] = ['i', 'j', 'k', 'l'];

type Read = Result<Expr<Term>, Mistake>;

pub struct Reader<'a, 't> {
    pub cursor: &'a mut Cursor<'t>,
    pub names: &'a [Name],
}

impl<'a, 't> Reader<'a, 't> {
    pub fn new(cursor: &'a mut Cursor<'t>, names: &'a [Name]) -> Self {
        Self { cursor, names }
    }

    pub fn is_word(&self, expr: &Expr<Term>) -> bool {
        match expr {
            Expr::Const(value) => matches!(value, Value::Word(_)),
            Expr::Leaf(Term::Name(name) | Term::Prev(name) | Term::Subscripted(name, _)) => {
                self.names[*name].kind == Type::Word
            }
            Expr::Leaf(Term::Total(_, inner, _)) => self.is_word(inner),
            _ => false,
        }
    }

    /// A whole number in which no subscript matters.
    pub fn count(&mut self) -> Read {
        let start = self.cursor.position();
        let read = self.expression()?;
        let is_real = matches!(read, Expr::Const(Value::Real(_)))
            || names_in(&read).iter().any(|&name| matches!(self.names[name].kind, Type::Real(_)));
        if is_real || self.is_word(&read) {
            return Err(Mistake::new(start, "this is no whole number.", "Count with an integer."));
        }
        Ok(self.without_subscripts(vec![read], start)?.remove(0))
    }

    pub fn expression(&mut self) -> Read {
        let mut sum = self.product()?;
        while let Some((_, op)) =
            [("+", Op::Add), ("-", Op::Subtract)].into_iter().find(|it| self.cursor.take(it.0))
        {
            sum = self.join(sum, op, Self::product)?;
        }
        Ok(sum)
    }

    fn join(&mut self, left: Expr<Term>, op: Op, right: fn(&mut Self) -> Read) -> Read {
        let start = self.cursor.position();
        let right = right(self)?;
        match self.is_word(&left) || self.is_word(&right) {
            true => Err(Mistake::new(start, "a word is no number.", "Write `|S|` for its length.")),
            false => Ok(left.with(op, right)),
        }
    }

    fn product(&mut self) -> Read {
        let mut product = self.signed()?;
        loop {
            let ops = [("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder), ("mod", Op::Remainder)];
            let op = ops.into_iter().find(|(sign, _)| self.cursor.take(sign)).map(|(_, op)| op);
            // `2N` and `N(N-1)` are products, but only where nothing stands between the two.
            let touches = |next: &&Token| next.start == self.cursor.tokens[self.cursor.at - 1].end;
            let is_factor = |next: &Token| next.is("(") || matches!(next.kind, Kind::Name(_));
            match op.or(self.cursor.peek().filter(touches).is_some_and(is_factor).then_some(Op::Multiply)) {
                Some(op) => product = self.join(product, op, Self::signed)?,
                None => return Ok(product),
            }
        }
    }

    fn signed(&mut self) -> Read {
        if self.cursor.take("-") {
            return self.join(Expr::int(0), Op::Subtract, Self::signed);
        }
        let base = self.atom()?;
        if self.cursor.take("^") { self.join(base, Op::Power, Self::signed) } else { Ok(base) }
    }

    fn atom(&mut self) -> Read {
        let missing =
            self.cursor.mistake("a value is missing here.", "Write a number, a name or an expression.");
        let Some(token) = self.cursor.peek().cloned() else { return Err(missing) };
        self.cursor.at += 1;
        match &token.kind {
            Kind::Number(value) => Ok(Expr::Const(value.clone())),
            Kind::Quoted(text) => Ok(Expr::Const(Value::Word(text.as_bytes().into()))),
            Kind::Sign(open @ ("(" | "{")) => {
                let inner = self.expression()?;
                if self.cursor.is_at(",") {
                    return Err(self
                        .cursor
                        .mistake("a rule cannot compare pairs.", "Write `X Y is distinct`."));
                }
                self.cursor.expect(if *open == "(" { ")" } else { "}" }).map(|()| inner)
            }
            Kind::Sign("|") => {
                let inner = self.expression()?;
                self.cursor.expect("|")?;
                match self.is_word(&inner) {
                    true => self.measure(inner, Measure::Length, token.start),
                    false => Ok(Expr::Abs(Box::new(inner))),
                }
            }
            Kind::Sign("\\frac") => {
                let numerator = self.atom()?;
                self.join(numerator, Op::Divide, Self::atom)
            }
            Kind::Sign("\\sum") => self.sum(&token),
            Kind::Name(_) => self.named(&token),
            Kind::Sign(_) => Err(missing),
        }
    }

    fn measure(&self, word: Expr<Term>, measure: Measure, at: usize) -> Read {
        match self.without_subscripts(vec![word], at)?.remove(0) {
            Expr::Leaf(Term::Name(name)) => Ok(Expr::Leaf(Term::Measure(name, measure))),
            _ => Err(Mistake::new(at, "only a name can be measured.", "Write `|S|` or `count(S, \"a\")`.")),
        }
    }

    /// `sum N` and `\sum N` are over the whole input, and `\sum_{i=1}^N A_i` is over one array.
    fn sum(&mut self, sign: &Token) -> Read {
        let upper = self.cursor.take("^").then(|| self.cursor.position());
        let upper = upper.map(|start| self.atom().map(|_| self.cursor.since(start))).transpose()?;
        let inner = self.product()?;
        let has_all = |upper: &String| {
            names_in(&inner).iter().any(|&name| self.names[name].count == upper.trim_end_matches("_i"))
        };
        if !upper.as_ref().is_none_or(has_all)
            || sign.subscript.as_ref().is_some_and(|it| it.contains('=') && !it.ends_with("=1"))
        {
            return Err(Mistake::new(
                sign.start,
                "this sum is not over a whole array.",
                "Write `sum(A)`, or use a validator.",
            ));
        }
        let is_whole =
            sign.subscript.is_none() && !inner.leaves().iter().any(|it| matches!(it, Term::Subscripted(..)));
        self.total(Fold::Sum, inner, is_whole, sign.start)
    }

    pub fn total(&self, fold: Fold, inner: Expr<Term>, is_whole: bool, at: usize) -> Read {
        let inner = self.without_subscripts(vec![inner], at)?.remove(0);
        if names_in(&inner).is_empty() || fold == Fold::Sum && self.is_word(&inner) {
            return Err(Mistake::new(
                at,
                "there are no numbers here to gather.",
                "Write `sum N`, `sum |S|` or `max(A)`.",
            ));
        }
        Ok(Expr::Leaf(Term::Total(fold, Box::new(inner), is_whole)))
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        self.names.iter().position(|name| name.text == text)
    }

    fn named(&mut self, token: &Token) -> Read {
        let (Kind::Name(text), Some(full)) = (&token.kind, full_name(token)) else {
            unreachable!("it is a name")
        };
        if let Some(name) = self.find(&full) {
            return Ok(Expr::Leaf(Term::Name(name)));
        }
        if let Some((name, subscript)) = self.find(text).zip(token.subscript.clone()) {
            return Ok(Expr::Leaf(Term::Subscripted(name, subscript)));
        }
        match &*full {
            "i" => return Ok(Expr::Leaf(Term::Index)),
            "sum" if !self.cursor.is_at("(") => return self.sum(token),
            "sum" | "min" | "max" | "first" | "last" | "prev" | "count" | "abs"
                if self.cursor.take("(") || self.cursor.take("{") =>
            {
                return self.call(&full, token.start);
            }
            _ => {}
        }
        // `HW` is H times W.
        let letters: Option<Vec<_>> = full.chars().map(|letter| self.find(&letter.to_string())).collect();
        let factors = letters.filter(|all| all.iter().all(|&name| self.names[name].kind != Type::Word));
        let product = factors.into_iter().flatten().map(|name| Expr::Leaf(Term::Name(name)));
        product.reduce(|a, b| a.with(Op::Multiply, b)).ok_or_else(|| self.unknown(token))
    }

    pub fn unknown(&self, token: &Token) -> Mistake {
        let text = &self.cursor.text[token.start..token.end];
        let hint = suggestion(text, self.names.iter().map(|name| &*name.text));
        Mistake::new(
            token.start,
            format!("the layout has no `{text}` so far."),
            format!("Add it, or put text in double quotes.{hint}"),
        )
    }

    fn call(&mut self, function: &str, at: usize) -> Read {
        let mut arguments = vec![self.expression()?];
        while self.cursor.take(",") {
            arguments.push(self.expression()?);
        }
        if !self.cursor.take("}") {
            self.cursor.expect(")")?;
        }
        let folds = [
            ("sum", Fold::Sum),
            ("min", Fold::Min),
            ("max", Fold::Max),
            ("first", Fold::First),
            ("last", Fold::Last),
        ];
        let fold = folds.into_iter().find(|(name, _)| *name == function).map(|(_, fold)| fold);
        let has_word = arguments.iter().any(|argument| self.is_word(argument));
        match (function, fold, &arguments[..]) {
            (_, Some(fold), [only]) => self.total(fold, only.clone(), false, at),
            ("min" | "max", _, _) if !has_word => {
                let op = if function == "min" { Op::Min } else { Op::Max };
                Ok(arguments.into_iter().reduce(|a, b| a.with(op, b)).expect("there is an argument"))
            }
            ("abs", _, [only]) if !has_word => Ok(Expr::Abs(Box::new(only.clone()))),
            ("prev", _, [Expr::Leaf(Term::Name(name))]) => Ok(Expr::Leaf(Term::Prev(*name))),
            ("count", _, [word, Expr::Const(Value::Word(part))])
                if self.is_word(word) && !part.is_empty() =>
            {
                // In an array of words, whole words are counted.
                match word {
                    Expr::Leaf(Term::Name(name)) if self.names[*name].is_array => {
                        self.total(Fold::Sum, word.clone().with(Op::Equals, arguments[1].clone()), false, at)
                    }
                    _ => self.measure(word.clone(), Measure::Occurrences(part.clone()), at),
                }
            }
            ("count", _, [array, value]) if !has_word => {
                self.total(Fold::Sum, array.clone().with(Op::Equals, value.clone()), false, at)
            }
            _ => Err(Mistake::new(
                at,
                format!("`{function}` cannot take these."),
                "Write `min(A)`, `min(N, 5)`, `prev(A)`, `count(A, 0)` or `count(S, \"a\")`.",
            )),
        }
    }

    /// Says the same of the sides of one comparison with `prev`, `first` and `last`, or refuses.
    pub fn without_subscripts(&self, sides: Vec<Expr<Term>>, at: usize) -> Result<Vec<Expr<Term>>, Mistake> {
        let refusal = |name: usize, subscript: &str| {
            let name = &self.names[name].text;
            Mistake::new(
                at,
                format!("the subscript of {name}_{subscript} matters here, and cannot be followed."),
                format!(
                    "Use `prev({name})`, `first({name})`, `last({name})` or `{name} is distinct`, or a validator."
                ),
            )
        };
        let leaves: Vec<_> = sides.iter().flat_map(Expr::leaves).collect();
        let running: Vec<_> = (leaves.iter())
            .filter_map(|term| {
                if let Term::Subscripted(name, subscript) = term { Some((*name, subscript)) } else { None }
            })
            .filter_map(|(name, subscript)| {
                Some((self.names[name].depth, self.running_index(subscript.rsplit(',').next()?)?))
            })
            .collect();
        let latest = running.iter().map(|(_, (_, shift))| *shift).max().unwrap_or(0);
        // `A_{i+1} <= 5` leaves out the first A, unless the rule has an `A_i` too.
        let mut subscripts = self.cursor.tokens.iter().flat_map(|token| &token.subscript);
        let is_only_shifted = running.iter().all(|(_, (_, shift))| *shift == latest)
            && latest != 0
            && !subscripts.any(|it| it.ends_with(RUNNING_INDEXES));
        let mut convert = |term: &Term| {
            let Term::Subscripted(name, subscript) = term else { return Ok(Expr::Leaf(term.clone())) };
            let (own, parts) = (&self.names[*name], subscript.split(',').collect::<Vec<_>>());
            let (last, outer) = parts.split_last().expect("a split gives a part");
            let total = |fold| Term::Total(fold, Box::new(Expr::Leaf(Term::Name(*name))), false);
            Ok(Expr::Leaf(match self.running_index(last) {
                _ if parts.len() > own.depth
                    || outer
                        .iter()
                        .any(|it| self.running_index(it).is_none_or(|it| it.1 != 0) || it == last)
                    || is_only_shifted =>
                {
                    return Err(refusal(*name, subscript));
                }
                Some((letter, _))
                    if running.iter().any(|(depth, other)| *depth == own.depth && other.0 != letter) =>
                {
                    return Err(refusal(*name, subscript));
                }
                Some((_, shift)) if shift == latest && (shift == 0 || !leaves.contains(&&Term::Index)) => {
                    Term::Name(*name)
                }
                Some((_, shift)) if shift == latest - 1 => Term::Prev(*name),
                None if *last == "1" => total(Fold::First),
                None if *last == own.count => total(Fold::Last),
                _ => return Err(refusal(*name, subscript)),
            }))
        };
        sides.iter().map(|side| side.try_map(&mut convert)).collect()
    }

    /// The letter and the shift of `i`, `j+1` or `k-1`.
    fn running_index(&self, text: &str) -> Option<(char, i32)> {
        let letter = text
            .chars()
            .next()
            .filter(|it| RUNNING_INDEXES.contains(it) && self.find(&it.to_string()).is_none())?;
        Some((letter, [("", 0), ("+1", 1), ("-1", -1)].into_iter().find(|(rest, _)| *rest == &text[1..])?.1))
    }
}
