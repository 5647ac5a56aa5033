//! Reads an input as it streams, and says what is wrong with it.

use std::io::{self, Read};

use super::coverage::Coverage;
use super::expr::{Expr, Value};
use super::state::{Broken, State};
use super::syntax::Type;
use super::walk::{Source, walk};
use super::{Origin, Parts, Spec, Step};

/// Arithmetic on integers this long cannot overflow unnoticed.
const MOST_DIGITS: usize = 36;
/// Reading a number stops here, so that junk is not held in memory.
const LONGEST_NUMBER: usize = 80;
const CHUNK: u64 = 1 << 16;

/// The inner error says why the input is invalid.
type Outcome<T> = io::Result<Result<T, String>>;

impl Spec {
    /// Unless it `is_exact`, the input may lack its last line end, since a solution would be given one.
    pub fn validate(&self, input: &mut dyn Read, is_exact: bool) -> Outcome<()> {
        Ok(Reader::new(input, is_exact, None).read(self)?.map(drop))
    }

    pub fn accepts(&self, mut input: &[u8]) -> bool {
        matches!(self.validate(&mut input, false), Ok(Ok(())))
    }

    /// It is `None` if the input is invalid.
    pub fn take_apart(&self, mut input: &[u8]) -> Option<Parts> {
        Reader::new(&mut input, false, Some(Parts::default())).read(self).ok()?.ok()?.parts
    }

    /// The bounds and shapes that the input reaches, in words. An invalid input reaches none.
    pub fn reached(&self, mut input: &[u8]) -> Vec<String> {
        let reader = Reader { coverage: Some(Coverage::default()), ..Reader::new(&mut input, false, None) };
        let marks = reader.read(self).ok().and_then(|read| read.ok()?.coverage).unwrap_or_default().marks;
        marks.into_iter().map(|mark| self.describe(mark)).collect()
    }

    /// As [`super::outline::test_starts`]. A count that is called `T` surely counts tests too.
    pub fn test_starts(&self, mut input: &[u8]) -> Option<(Vec<usize>, bool)> {
        let [Step::Token(site), Step::EndLine, Step::Repeat(tests)] = self.blocks[0].steps[..] else {
            return None;
        };
        let (site, tests) = (&self.sites[site], &self.blocks[tests]);
        let is_sure = self.names[site.name].text.to_lowercase().starts_with('t')
            || tests.steps.iter().rev().skip(1).any(|step| matches!(step, Step::EndLine));
        let reader = Reader { starts: Some(Vec::new()), ..Reader::new(&mut input, false, None) };
        Some((
            reader.read(self).ok()?.ok().filter(|_| tests.count == Some(Expr::Leaf(site.symbol)))?.starts?,
            is_sure,
        ))
    }
}

struct Reader<'r> {
    input: &'r mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    is_exact: bool,
    /// How many lines are done, and how many tokens of this one.
    line: usize,
    tokens: usize,
    parts: Option<Parts>,
    starts: Option<Vec<usize>>,
    coverage: Option<Coverage>,
}

enum Stop {
    Unreadable(io::Error),
    Invalid(String),
}

impl<'r> Reader<'r> {
    fn new(input: &'r mut dyn Read, is_exact: bool, parts: Option<Parts>) -> Self {
        Self {
            input,
            buffer: Vec::new(),
            at: 0,
            is_exact,
            line: 0,
            tokens: 0,
            parts,
            starts: None,
            coverage: None,
        }
    }

    fn read(mut self, spec: &Spec) -> Outcome<Self> {
        let ended = walk(spec, &mut self).and_then(|()| match self.peek()? {
            None => Ok(()),
            Some(b'\n') => Err(self.invalid("the input should have ended, but there is an empty line")),
            Some(_) => Err(self.invalid("the input should have ended")),
        });
        match ended {
            Ok(()) => Ok(Ok(self)),
            Err(Stop::Invalid(why)) => Ok(Err(why)),
            Err(Stop::Unreadable(error)) => Err(error),
        }
    }

    fn invalid(&self, why: impl std::fmt::Display) -> Stop {
        Stop::Invalid(format!("line {}: {why}", self.line + 1))
    }

    /// The length of what lies ahead before a byte that `ends` it. It may stop once there are `most`.
    fn ahead(&mut self, ends: impl Fn(u8) -> bool, most: usize) -> Result<usize, Stop> {
        let mut length = 0;
        loop {
            if let Some(end) = self.buffer[self.at + length..].iter().position(|&byte| ends(byte)) {
                return Ok(length + end);
            }
            self.buffer.drain(..std::mem::take(&mut self.at));
            length = self.buffer.len();
            if length >= most
                || self.input.take(CHUNK).read_to_end(&mut self.buffer).map_err(Stop::Unreadable)? == 0
            {
                return Ok(length);
            }
        }
    }

    fn peek(&mut self) -> Result<Option<u8>, Stop> {
        self.ahead(|_| true, 1).map(|_| self.buffer.get(self.at).copied())
    }

    /// Passes the blank before a token, and gives the token's length.
    fn next(&mut self, name: &str, takes_line: bool, most: usize) -> Result<usize, Stop> {
        let has_blank = self.tokens > 0 && self.peek()? == Some(b' ');
        self.at += usize::from(has_blank);
        self.tokens += 1;
        match self.peek()? {
            None => Err(self.invalid(format_args!("the input ends where {name} should be"))),
            Some(b' ') if !takes_line => {
                Err(self.invalid(format_args!("there is a blank too many before {name}")))
            }
            Some(b'\n') if self.tokens > 1 && !has_blank => Err(self
                .invalid(format_args!("the line ends where {name} should be, as its token {}", self.tokens))),
            Some(_) => self.ahead(|byte| byte == b'\n' || byte == b' ' && !takes_line, most),
        }
    }

    fn shown(&self, length: usize) -> Value {
        Value::Word(self.buffer[self.at..self.at + length].into())
    }
}

/// A number as it would be printed: with no `+`, no zeros in front and no `-0`.
pub fn number(text: &[u8], kind: Type) -> Option<Value> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let (whole, rest) =
        digits.split_at(digits.iter().position(|byte| !byte.is_ascii_digit()).unwrap_or(digits.len()));
    let is_negative = digits.len() < text.len();
    if !matches!(whole, [b'0'] | [b'1'..=b'9', ..]) || whole.len() > MOST_DIGITS {
        return None;
    }
    let value = match (kind, rest) {
        (Type::Integer, []) => {
            let size = whole.iter().fold(0, |size, digit| 10 * size + i128::from(digit - b'0'));
            Value::Int(if is_negative { -size } else { size })
        }
        (Type::Real(most), [] | [b'.', _, ..]) if rest.len() <= most as usize + 1 => {
            rest.iter().skip(1).all(u8::is_ascii_digit).then_some(())?;
            Value::Real(fast_float2::parse(text).ok()?)
        }
        _ => return None,
    };
    (!is_negative || !matches!(value, Value::Int(0) | Value::Real(0.0))).then_some(value)
}

pub fn cite(origin: &Origin) -> String {
    format!("`{}` (line {} of {})", origin.text, origin.line, origin.file)
}

impl<'s> Source<'s> for Reader<'_> {
    type Error = Stop;

    fn token(&mut self, state: &mut State<'s>, id: usize) -> Result<(), Stop> {
        let site = &state.spec.sites[id];
        let name = &state.spec.names[site.name];
        let most = if name.kind == Type::Word { usize::MAX } else { LONGEST_NUMBER };
        let length = self.next(&name.text, site.takes_line, most)?;
        let value = match name.kind {
            Type::Word => Some(self.shown(length)),
            kind => number(&self.buffer[self.at..self.at + length], kind),
        };
        let value = value.ok_or_else(|| {
            let wanted = match name.kind {
                Type::Real(places) => format!("a decimal with at most {places} places"),
                _ => format!("an integer of at most {MOST_DIGITS} digits"),
            };
            self.invalid(format_args!(
                "{} is {}, which is not {wanted} in its plain spelling",
                name.text,
                self.shown(length)
            ))
        })?;
        self.at += length;
        if let Some(parts) = &mut self.parts {
            parts.tokens.insert(state.address(id), value.clone());
        }
        state.assign(site, value);
        if let Some(coverage) = &mut self.coverage {
            coverage.note(state, id);
        }
        state.check(&site.checks).map_err(|broken| self.broken(state, broken))
    }

    fn literal(&mut self, text: &str) -> Result<(), Stop> {
        for word in text.split(' ') {
            let length = self.next(word, false, word.len() + LONGEST_NUMBER)?;
            if self.buffer[self.at..self.at + length] != *word.as_bytes() {
                return Err(
                    self.invalid(format_args!("there is {} where `{word}` should be", self.shown(length)))
                );
            }
            self.at += length;
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Stop> {
        match self.peek()? {
            Some(b'\n') => self.at += 1,
            None if self.tokens > 0 && !self.is_exact => {}
            None if self.tokens > 0 => return Err(self.invalid("the last line has no line end")),
            None => return Err(self.invalid("the input ends where an empty line should be")),
            Some(_) => {
                let length = self.ahead(|byte| byte == b'\n', LONGEST_NUMBER)?;
                return Err(self.invalid(format_args!("the line should end before {}", self.shown(length))));
            }
        }
        (self.line, self.tokens) = (self.line + 1, 0);
        Ok(())
    }

    fn choose(&mut self, state: &mut State<'s>, lines: &[usize]) -> Result<usize, Stop> {
        let (spec, length) = (state.spec, self.ahead(|byte| byte == b'\n', usize::MAX)?);
        let line = &self.buffer[self.at..self.at + length];
        // The choice with the most matching literals wins, and then one that has as many tokens as the line.
        let likeness = |&block: &usize| {
            let (mut words, mut literals, mut fits) =
                (line.split(|&byte| byte == b' ').filter(|it| !it.is_empty()), 0, true);
            for step in &spec.blocks[block].steps {
                match step {
                    Step::Literal(text) if text.split(' ').all(|it| words.next() == Some(it.as_bytes())) => {
                        literals += 1
                    }
                    Step::Literal(_) => return None,
                    Step::Token(site) => {
                        let kind = spec.names[spec.sites[*site].name].kind;
                        fits &= words
                            .next()
                            .is_some_and(|word| kind == Type::Word || number(word, kind).is_some());
                    }
                    Step::EndLine => return Some((fits && words.next().is_none(), literals)),
                    _ => break,
                }
            }
            Some((fits, literals))
        };
        let best =
            (0..lines.len()).rev().filter_map(|at| Some((likeness(&lines[at])?, at))).max_by_key(|it| it.0);
        let one_of = &spec.origins[spec.blocks[lines[0]].origin];
        let (_, chosen) = best.ok_or_else(|| {
            self.invalid(format_args!("{} is none of the lines of {}", self.shown(length), cite(one_of)))
        })?;
        self.parts.iter_mut().for_each(|parts| _ = parts.choices.insert(state.address(lines[0]), chosen));
        Ok(chosen)
    }

    fn round(&mut self, _: &State<'s>, block: usize, _: usize) -> Result<(), Stop> {
        self.starts.iter_mut().filter(|_| block == 1).for_each(|starts| starts.push(self.line));
        Ok(())
    }

    fn bad_count(&mut self, state: &State<'s>, block: usize) -> Stop {
        self.invalid(format_args!(
            "the count in {} is negative or too large",
            cite(&state.spec.origins[state.spec.blocks[block].origin])
        ))
    }

    fn broken(&mut self, state: &State<'s>, Broken { check, why }: Broken<'s>) -> Stop {
        let spec = state.spec;
        let facts = spec.shown_symbols(check).into_iter().filter_map(|symbol| {
            Some(format!("{} is {}", spec.symbols[symbol].shown, state.values[symbol].as_ref()?))
        });
        let facts = facts.collect::<Vec<_>>().join(" and ");
        let why = why.map(|why| format!(": {why}")).unwrap_or_default();
        // A rule about a whole repeat is checked after its last line.
        let line = (self.line + usize::from(self.tokens > 0)).max(1);
        let token = if self.tokens > 3 { format!(", token {}", self.tokens) } else { String::new() };
        Stop::Invalid(format!(
            "line {line}{token}: {facts}, which breaks {}{why}",
            cite(&spec.origins[check.rule.origin])
        ))
    }
}
