//! What is known at one point of an input, and whether the rules hold there.

use std::collections::HashSet;

use super::expr::{Expr, Op, Value};
use super::graph::{Graph, GraphKind};
use super::syntax::{Fold, Test};
use super::{Address, Check, DEEPEST, Feed, Site, Spec};

pub struct State<'s> {
    pub spec: &'s Spec,
    /// These two have an entry for each symbol.
    pub values: Vec<Option<Value>>,
    pub memory: Vec<Memory>,
    pub rounds: [u32; DEEPEST],
}

/// Each part stays empty unless a rule needs it.
#[derive(Default)]
pub struct Memory {
    keys: HashSet<u128>,
    pub column: Vec<Value>,
    graph: Graph,
}

/// A check that fails, and more about why, where the values do not show it.
#[derive(Clone, Copy)]
pub struct Broken<'s> {
    pub check: &'s Check,
    pub why: Option<&'static str>,
}

impl<'s> State<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        let memory = spec.symbols.iter().map(|_| Memory::default()).collect();
        Self { spec, values: vec![None; spec.symbols.len()], memory, rounds: [0; DEEPEST] }
    }

    pub fn address(&self, site: usize) -> Address {
        (site, self.rounds)
    }

    pub fn int(&self, symbol: usize) -> i128 {
        self.values[symbol].as_ref().and_then(Value::int).unwrap_or(0)
    }

    /// How many rounds of `block` come after this one.
    pub fn rounds_left(&self, block: usize) -> i128 {
        self.int(self.spec.blocks[block].length) - self.int(self.spec.blocks[block].index)
    }

    pub fn counts(&self, exprs: &[Expr<usize>]) -> Option<Vec<usize>> {
        exprs.iter().map(|expr| usize::try_from(expr.value(&self.values)?.int()?).ok()).collect()
    }

    pub fn assign(&mut self, site: &Site, value: Value) {
        for (symbol, measure) in &site.measures {
            self.values[*symbol] = Some(Value::Int(measure.of(value.word()) as i128));
        }
        self.values[site.symbol] = Some(value);
    }

    pub fn check(&mut self, checks: &[usize]) -> Result<(), Broken<'s>> {
        checks.iter().try_for_each(|&check| {
            let check = &self.spec.checks[check];
            // A rule about a value that does not exist, such as the first `prev(A)`, holds.
            self.objection(check).unwrap_or(Ok(())).map_err(|why| Broken { check, why })
        })
    }

    fn objection(&mut self, Check { rule, memory, .. }: &Check) -> Option<Result<(), Option<&'static str>>> {
        let require = |holds: bool| if holds { Ok(()) } else { Err(None) };
        let (first, others) = (rule.operands[0].value(&self.values)?, &rule.operands[1..]);
        Some(match &rule.test {
            Test::Compare(relation) => require(relation.holds(&first, &others[0].value(&self.values)?)),
            Test::Among(is_wanted) => {
                let mut items = others.iter().filter_map(|item| item.value(&self.values));
                require(
                    items.any(|item| item.compare(&first).is_some_and(|order| order.is_eq())) == *is_wanted,
                )
            }
            Test::Member(is_wanted) => require(
                self.memory[*others[0].leaf()?].keys.contains(&self.key(&rule.operands[..1])) == *is_wanted,
            ),
            Test::Distinct => require(!self.memory[*memory].keys.contains(&self.key(&rule.operands)))
                .or(Err(Some("it is there already"))),
            Test::Graph(kind) => {
                let edge = self.edge(*kind, &rule.operands)?;
                self.memory[*memory].graph.objection(*kind, edge).map_or(Ok(()), |why| Err(Some(why)))
            }
            Test::Matches(pattern) => {
                require(self.counts(others).is_some_and(|counts| pattern.matches(first.word(), &counts)))
            }
        })
    }

    fn edge(&self, kind: GraphKind, operands: &[Expr<usize>]) -> Option<(usize, usize)> {
        let end = |at: usize| usize::try_from(operands[at].value(&self.values)?.int()? - kind.first).ok();
        end(0).zip(end(1))
    }

    /// One number for a tuple. Integers and small pairs are kept whole, and the rest is hashed.
    fn key(&self, operands: &[Expr<usize>]) -> u128 {
        let int = |operand: &Expr<usize>| operand.value(&self.values)?.int();
        let half =
            |operand| int(operand).and_then(|it| i64::try_from(it).ok()).map(|it| u128::from(it as u64));
        let whole = match operands {
            [only] => int(only).map(|it| it as u128),
            [first, second] => half(first).zip(half(second)).map(|(first, second)| first << 64 | second),
            _ => None,
        };
        whole.unwrap_or_else(|| {
            let mut hasher = blake3::Hasher::new();
            for value in operands.iter().filter_map(|operand| operand.value(&self.values)) {
                match value {
                    Value::Word(word) => hasher.update(&word),
                    number => hasher.update(number.to_string().as_bytes()),
                }
                .update(b"\n");
            }
            u128::from_le_bytes(*hasher.finalize().as_bytes().first_chunk().expect("a hash has 32 bytes"))
        })
    }

    /// What the total would be with the feed's current value.
    pub fn folded(&self, feed: &Feed) -> Option<Value> {
        let (new, old) = (feed.expr.value(&self.values), self.values[feed.total].clone());
        let (Some(new), Some(old)) = (&new, &old) else { return new.or(old) };
        Some(match feed.fold {
            Fold::Sum => Op::Add.apply(old, new),
            Fold::Min => Op::Min.apply(old, new),
            Fold::Max => Op::Max.apply(old, new),
            Fold::First => old.clone(),
            Fold::Last | Fold::Set => new.clone(),
        })
    }

    /// Remembers the site's value, which has passed its checks.
    pub fn commit(&mut self, site: &Site) {
        for Check { rule, memory, .. } in site.checks.iter().map(|&check| &self.spec.checks[check]) {
            if let Test::Distinct = rule.test {
                let key = self.key(&rule.operands);
                self.memory[*memory].keys.insert(key);
            } else if let Test::Graph(kind) = rule.test
                && let Some(edge) = self.edge(kind, &rule.operands)
            {
                self.memory[*memory].graph.add(kind, edge);
            }
        }
        for feed in site.feeds.iter().map(|&feed| &self.spec.feeds[feed]) {
            self.values[feed.total] = self.folded(feed);
            if feed.fold == Fold::Set {
                let key = self.key(std::slice::from_ref(&feed.expr));
                let memory = &mut self.memory[feed.total];
                memory.column.extend(self.values[feed.total].clone().filter(|_| memory.keys.insert(key)));
            }
        }
        site.columns
            .iter()
            .for_each(|&symbol| self.memory[symbol].column.extend(self.values[symbol].clone()));
    }

    pub fn enter(&mut self, block: usize, length: i128) {
        let block = &self.spec.blocks[block];
        self.values[block.length] = Some(Value::Int(length));
        for (symbol, first) in &block.resets {
            (self.values[*symbol], self.memory[*symbol]) = (first.clone(), Memory::default());
        }
    }

    /// The first round is 0.
    pub fn start_round(&mut self, block: usize, round: usize) {
        let block = &self.spec.blocks[block];
        self.values[block.index] = Some(Value::Int(round as i128 + 1));
        if block.is_loop {
            self.rounds[block.depth - 1] = round as u32;
        }
        block.shifts.iter().for_each(|&(latest, prev)| self.values[prev] = self.values[latest].clone());
        block
            .recalls
            .iter()
            .for_each(|&symbol| self.values[symbol] = self.memory[symbol].column.get(round).cloned());
    }

    pub fn leave(&mut self, id: usize) -> Result<(), Broken<'s>> {
        let (spec, block) = (self.spec, &self.spec.blocks[id]);
        if block.is_loop {
            self.rounds[block.depth - 1] = 0;
        }
        for (check, kind) in spec.graphs_ending(id) {
            if let Some(size) = self.counts(&check.rule.operands[2..])
                && let why @ Some(_) = self.memory[check.memory].graph.final_objection(kind, size[0])
            {
                return Err(Broken { check, why });
            }
        }
        self.check(&block.checks)
    }
}
