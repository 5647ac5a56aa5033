//! Writes a spec as a validator in Python, which needs no judge.
//!
//! The code does what `walk` and `State` do, step for step, and `script.py` is what it calls. The symbol
//! `n` is the variable `vn`, and what it remembers is `seenn`, `graphn` or `columnn`.

use std::collections::BTreeMap;

use super::expr::{Expr, Op, Relation, Value};
use super::graph::{GraphKind, Shape};
use super::pattern::Pattern;
use super::read::cite;
use super::syntax::{Fold, Measure, Test, Type};
use super::{Check, Site, Spec, Step};

/// `whole` holds for every input, and each of `by_group` for the inputs of that group.
pub fn python_validator(whole: &Spec, by_group: &[(&str, Spec)]) -> String {
    let mut bodies = vec![Writer::body(whole)];
    let mut entries = Vec::new();
    for (group, spec) in by_group {
        let body = Writer::body(spec);
        let position = bodies.iter().position(|known| *known == body).unwrap_or(bodies.len());
        bodies.extend((position == bodies.len()).then_some(body));
        entries.push(format!("{}: check_{position}", text(group)));
    }
    let functions: String = bodies
        .iter()
        .enumerate()
        .map(|(position, body)| format!("\n\ndef check_{position}():\n{body}"))
        .collect();
    format!("{}{functions}\n\nmain(check_0, {{{}}})\n", include_str!("script.py"), entries.join(", "))
}

struct Writer<'s> {
    spec: &'s Spec,
    code: String,
    depth: usize,
    /// The symbols that have something to remember, with the statement that empties that.
    memories: BTreeMap<usize, Vec<String>>,
}

impl<'s> Writer<'s> {
    fn body(spec: &'s Spec) -> String {
        let mut writer = Self { spec, code: String::new(), depth: 1, memories: memories(spec) };
        for (id, symbol) in spec.symbols.iter().enumerate() {
            writer.line(format!("v{id} = None  # {}", symbol.shown.escape_debug()));
            writer.forget(id);
        }
        writer.block(0);
        writer.code
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.code += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn under(&mut self, head: String, body: impl FnOnce(&mut Self)) {
        self.line(head + ":");
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn forget(&mut self, symbol: usize) {
        self.memories.get(&symbol).cloned().into_iter().flatten().for_each(|line| self.line(line));
    }

    fn block(&mut self, id: usize) {
        let (spec, block) = (self.spec, &self.spec.blocks[id]);
        let length = block.length;
        self.line(format!("v{length} = {}", block.count.as_ref().map_or("1".to_owned(), expression)));
        if block.count.is_some() {
            let why = format!("the count in {} is negative or too large", cite(&spec.origins[block.origin]));
            self.under(format!("if not is_count(v{length})"), |it| {
                it.line(format!("reject({})", text(&why)))
            });
        }
        for (symbol, first) in &block.resets {
            self.line(format!("v{symbol} = {}", first.as_ref().map_or("None".to_owned(), constant)));
            self.forget(*symbol);
        }
        if block.count.is_some() {
            self.under(format!("for v{} in range(1, v{length} + 1)", block.index), |it| it.round(id));
        } else {
            self.line(format!("v{} = 1", block.index));
            self.round(id);
        }
        for (check, _) in spec.graphs_ending(id) {
            let vertices = expression(&check.rule.operands[2]);
            self.require(format!("graph{}.is_whole({vertices})", check.memory), check);
        }
        block.checks.iter().for_each(|&check| self.check(&spec.checks[check]));
    }

    fn round(&mut self, id: usize) {
        let (spec, block) = (self.spec, &self.spec.blocks[id]);
        block.shifts.iter().for_each(|(latest, prev)| self.line(format!("v{prev} = v{latest}")));
        for symbol in &block.recalls {
            let (column, index) = (format!("column{symbol}"), block.index);
            self.line(format!("v{symbol} = {column}[v{index} - 1] if v{index} <= len({column}) else None"));
        }
        for step in &block.steps {
            match step {
                Step::Token(site) => self.token(&spec.sites[*site]),
                Step::Literal(words) => self.line(format!("literal({})", bytes(words.as_bytes()))),
                Step::EndLine => self.line("end_line()"),
                Step::Repeat(inner) => self.block(*inner),
                Step::OneOf(lines) => self.one_of(lines),
            }
        }
    }

    fn one_of(&mut self, lines: &[usize]) {
        let spec = self.spec;
        let outline = |&line: &usize| {
            let steps = &spec.blocks[line].steps;
            let tests: Vec<_> = (steps.iter())
                .map_while(|step| match step {
                    Step::Literal(words) => Some(bytes(words.as_bytes())),
                    Step::Token(site) => Some(match spec.names[spec.sites[*site].name].kind {
                        Type::Integer => "INTEGER".to_owned(),
                        Type::Real(places) => format!("lambda text: is_real(text, {places})"),
                        Type::Word => "bool".to_owned(),
                    }),
                    _ => None,
                })
                .collect();
            let ends = matches!(steps.get(tests.len()), Some(Step::EndLine));
            format!("([{}], {})", tests.join(", "), boolean(ends))
        };
        let rule = text(&cite(&spec.origins[spec.blocks[lines[0]].origin]));
        self.line(format!("chosen = choose({rule}, {})", list(lines, outline)));
        for (position, &line) in lines.iter().enumerate() {
            let keyword = if position == 0 { "if" } else { "elif" };
            self.under(format!("{keyword} chosen == {position}"), |it| it.block(line));
        }
    }

    fn token(&mut self, site: &Site) {
        let (spec, own) = (self.spec, site.symbol);
        let name = text(&spec.names[site.name].text);
        self.line(match spec.names[site.name].kind {
            Type::Integer => format!("v{own} = integer({name})"),
            Type::Real(places) => format!("v{own} = real({name}, {places})"),
            Type::Word => format!("v{own} = word({name}, {})", boolean(site.takes_line)),
        });
        for (symbol, measure) in &site.measures {
            self.line(match measure {
                Measure::Length => format!("v{symbol} = len(v{own})"),
                Measure::Occurrences(part) => format!("v{symbol} = occurrences(v{own}, {})", bytes(part)),
            });
        }
        site.checks.iter().for_each(|&check| self.check(&spec.checks[check]));
        for feed in site.feeds.iter().map(|&feed| &spec.feeds[feed]) {
            let (total, value) = (feed.total, expression(&feed.expr));
            let combine = match feed.fold {
                Fold::Sum => "add",
                Fold::Min => "smaller",
                Fold::Max => "larger",
                Fold::First => "lambda old, new: old",
                Fold::Last | Fold::Set => "lambda old, new: new",
            };
            self.line(format!("v{total} = fold({combine}, v{total}, {value})"));
            if feed.fold == Fold::Set {
                self.line(format!("seen{total}.add(key({value}))"));
            }
        }
        for symbol in &site.columns {
            self.under(format!("if v{symbol} is not None"), |it| {
                it.line(format!("column{symbol}.append(v{symbol})"))
            });
        }
    }

    fn check(&mut self, check: &Check) {
        let (operands, memory) = (&check.rule.operands, check.memory);
        let (first, others) = (expression(&operands[0]), list(&operands[1..], expression));
        let all = list(operands, expression);
        let condition = match &check.rule.test {
            Test::Compare(relation) => {
                let (sign, orders) = match relation {
                    Relation::Less => ("<", "-1"),
                    Relation::AtMost => ("<=", "-1, 0"),
                    Relation::Equal => ("==", "0"),
                    Relation::Unequal => ("!=", "-1, 1"),
                };
                // Most checks are bounds on a token, and a call for each would be several times slower.
                let is_plain = operands.iter().all(|operand| self.is_known_integer(operand, check));
                let condition = if is_plain {
                    format!("{first} {sign} {others}")
                } else {
                    format!("compares({all}, {orders})")
                };
                return self.require(condition, check);
            }
            Test::Among(is_wanted) => {
                format!("any(equals({first}, item) for item in [{others}]) == {}", boolean(*is_wanted))
            }
            Test::Member(is_wanted) => {
                let Some(set) = operands[1].leaf() else { return };
                format!("(key({first}) in seen{set}) == {}", boolean(*is_wanted))
            }
            Test::Distinct => format!("key({all}) not in seen{memory}"),
            Test::Graph(_) => format!("graph{memory}.takes({})", list(&operands[..2], expression)),
            Test::Matches(pattern) => format!("matches({}, {all})", pattern_tuple(pattern)),
        };
        self.require(format!("({first} is None or {condition})"), check);
        if check.rule.test == Test::Distinct {
            self.line(format!("seen{memory}.add(key({all}))"));
        }
    }

    /// Whether it is a constant integer, or an integer token that is sure to have been read by then.
    fn is_known_integer(&self, operand: &Expr<usize>, check: &Check) -> bool {
        let spec = self.spec;
        match operand {
            Expr::Const(value) => value.int().is_some(),
            Expr::Leaf(symbol) => spec.sites.iter().any(|site| {
                site.symbol == *symbol
                    && spec.names[site.name].kind == Type::Integer
                    && site.order <= check.order
                    && spec.is_within(check.block, site.block)
            }),
            _ => false,
        }
    }

    fn require(&mut self, condition: String, check: &Check) {
        let spec = self.spec;
        let symbols = spec.shown_symbols(check);
        let facts = list(&symbols, |&symbol| format!("({}, v{symbol})", text(&spec.symbols[symbol].shown)));
        let rule = text(&cite(&spec.origins[check.rule.origin]));
        self.under(format!("if not {condition}"), |it| it.line(format!("broken({rule}, {facts})")));
    }
}

fn memories(spec: &Spec) -> BTreeMap<usize, Vec<String>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    let set = |symbol: usize| (symbol, format!("seen{symbol} = set()"));
    let of_checks = spec.checks.iter().filter_map(|Check { rule, memory, .. }| match rule.test {
        Test::Distinct => Some(set(*memory)),
        Test::Graph(kind) => Some((*memory, format!("graph{memory} = {}", graph(kind)))),
        _ => None,
    });
    let sets = spec.feeds.iter().filter(|feed| feed.fold == Fold::Set).map(|feed| set(feed.total));
    let columns = spec.sites.iter().flat_map(|site| &site.columns);
    let columns = columns.map(|&symbol| (symbol, format!("column{symbol} = []")));
    of_checks.chain(sets).chain(columns).for_each(|(symbol, line)| all.entry(symbol).or_default().push(line));
    all.values_mut().for_each(Vec::dedup);
    all
}

fn graph(kind: GraphKind) -> String {
    let words = [
        ("simple", kind.is_simple),
        ("connected", kind.is_connected),
        ("directed", kind.is_directed),
        ("acyclic", kind.is_acyclic),
        ("path", kind.shape == Some(Shape::Path)),
        ("star", kind.shape == Some(Shape::Star)),
    ];
    let words: String =
        words.iter().filter(|(_, holds)| *holds).map(|(word, _)| format!(", \"{word}\"")).collect();
    format!("Graph({}{words})", kind.first)
}

fn pattern_tuple(pattern: &Pattern) -> String {
    match pattern {
        Pattern::Class(letters) => format!("(\"class\", {})", bytes(letters)),
        Pattern::Sequence(parts) => format!("(\"sequence\", [{}])", list(parts, pattern_tuple)),
        Pattern::Either(parts) => format!("(\"either\", [{}])", list(parts, pattern_tuple)),
        Pattern::Repeat(inner, least, most) => {
            let most = most.map_or("None".to_owned(), |most| most.to_string());
            format!("(\"repeat\", {}, {least}, {most})", pattern_tuple(inner))
        }
    }
}

fn expression(expr: &Expr<usize>) -> String {
    match expr {
        Expr::Const(value) => constant(value),
        Expr::Leaf(symbol) => format!("v{symbol}"),
        Expr::Abs(inner) => format!("size({})", expression(inner)),
        Expr::Binary(op, sides) => {
            let function = match op {
                Op::Add => "add",
                Op::Subtract => "subtract",
                Op::Multiply => "multiply",
                Op::Divide => "divide",
                Op::Remainder => "remainder",
                Op::Power => "power",
                Op::Min => "smaller",
                Op::Max => "larger",
                Op::Equals => "equals",
            };
            format!("{function}({})", list(&sides[..], expression))
        }
    }
}

fn constant(value: &Value) -> String {
    match value {
        Value::Int(number) => number.to_string(),
        Value::Real(number) if number.is_finite() => format!("{number:?}"),
        Value::Real(number) => format!("float(\"{number}\")"),
        Value::Word(word) => bytes(word),
    }
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    items.iter().map(write).collect::<Vec<_>>().join(", ")
}

fn boolean(holds: bool) -> &'static str {
    if holds { "True" } else { "False" }
}

/// Python reads every escape that JSON is written with.
fn text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn bytes(bytes: &[u8]) -> String {
    format!("b\"{}\"", bytes.escape_ascii())
}
