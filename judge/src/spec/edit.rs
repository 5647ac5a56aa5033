//! Changes a valid input. The generator then repairs what the change broke, so the result is valid too.

use std::collections::BTreeMap;
use std::ops::Range;

use super::expr::{Expr, Value};
use super::random::Random;
use super::style::Style;
use super::syntax::Test;
use super::{Address, Parts, Spec};

/// One way to make an input smaller.
#[derive(Clone, Debug)]
pub struct Edit(Change);

#[derive(Clone, Debug)]
enum Change {
    /// Removes these items of all that the token counts. With the flag, numbers that it bounds close ranks.
    Remove(Address, Range<usize>, bool),
    RemoveLetters(Address, Range<usize>),
    /// Gives all tokens of a site their simplest values.
    Forget(usize),
    /// Replaces the numbers of these sites by their ranks.
    Rank(Vec<usize>),
    /// With the flag, every token that equals it changes too.
    Set(Address, Value, bool),
}

/// Spans of `0..length`, from all of it down to single items.
fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes =
        std::iter::successors(Some(length.next_power_of_two()), |size| (*size > 1).then_some(size / 2));
    sizes.flat_map(move |size| {
        (0..length).step_by(size).rev().map(move |start| start..length.min(start + size))
    })
}

/// Numbers nearer to zero, but not under `floor` in size: the very smallest, then ever shorter steps.
pub fn steps_down(old: i128, floor: i128) -> impl Iterator<Item = i128> {
    let size = old.saturating_abs();
    let powers = (1..37).map(|digits| 10_i128.pow(digits));
    let steps = (1..127).map(move |halvings| size - (size >> halvings));
    let sizes = (floor..10).chain(powers).chain(steps);
    sizes.filter(move |&new| floor <= new && new < size).map(move |new| new * old.signum())
}

/// Gives each of `numbers` the value nearest to zero that keeps their order and their signs.
pub fn ranks(mut numbers: Vec<i128>) -> impl Fn(i128) -> i128 {
    numbers.push(0);
    numbers.sort_unstable();
    numbers.dedup();
    let position = move |number| numbers.partition_point(|&other| other < number) as i128;
    move |number| position(number) - position(0)
}

impl Spec {
    /// The early lists remove items, and the later ones lower values. Each starts with its boldest edit.
    pub fn edits<'a>(
        &'a self,
        parts: &'a Parts,
        only_removes: bool,
    ) -> impl Iterator<Item = Box<dyn Iterator<Item = Edit> + 'a>> + 'a {
        let list = |changes: Box<dyn Iterator<Item = Change> + 'a>| -> Box<dyn Iterator<Item = Edit> + 'a> {
            Box::new(changes.map(Edit))
        };
        let removals = parts.tokens.iter().filter_map(move |(&at, value)| match value {
            Value::Int(size @ 1..=0xffff_ffff) if self.sites[at.0].is_size => {
                let both = move |span: Range<usize>| {
                    [true, false].map(|closes| Change::Remove(at, span.clone(), closes))
                };
                Some(list(Box::new(spans(*size as usize).flat_map(both))))
            }
            Value::Word(word) => {
                Some(list(Box::new(spans(word.len()).map(move |span| Change::RemoveLetters(at, span)))))
            }
            _ => None,
        });
        let free: Vec<_> = (0..self.sites.len()).filter(|&site| !self.sites[site].is_size).collect();
        let each = free.clone().into_iter().flat_map(|site| [Change::Forget(site), Change::Rank(vec![site])]);
        let whole = list(Box::new([Change::Rank(free)].into_iter().chain(each)));
        let lowerings =
            parts.tokens.iter().filter(|(at, _)| !self.sites[at.0].is_size).map(move |(&at, value)| {
                let lower: Vec<_> = match value {
                    Value::Int(old) => {
                        steps_down(*old, 0).chain((*old < 0).then_some(-old)).map(Value::Int).collect()
                    }
                    Value::Real(old) => steps_down(old.round() as i128, 0)
                        .map(|it| it as f64)
                        .chain([old.trunc()])
                        .map(Value::Real)
                        .collect(),
                    Value::Word(word) => {
                        let plain = |kept: usize| {
                            word.iter()
                                .zip(0..)
                                .map(move |(&it, at)| if at == kept { 0 } else { it })
                                .collect()
                        };
                        (0..word.len().min(64)).map(plain).map(Value::Word).collect()
                    }
                };
                list(Box::new([true, false].into_iter().flat_map(move |with_equals| {
                    lower.clone().into_iter().map(move |value| Change::Set(at, value, with_equals))
                })))
            });
        removals.chain([whole].into_iter().chain(lowerings).take_while(move |_| !only_removes))
    }

    /// The valid input that the edit leads to, if any is found.
    pub fn edited(&self, parts: &Parts, Edit(change): &Edit) -> Option<Vec<u8>> {
        let mut parts = parts.clone();
        match change {
            Change::Remove(at, span, closes_ranks) => self.remove(&mut parts, *at, span, *closes_ranks),
            Change::RemoveLetters(at, span) => remove_letters(parts.tokens.get_mut(at)?, span),
            Change::Forget(site) => parts.tokens.retain(|at, _| at.0 != *site),
            Change::Rank(sites) => {
                let mut chosen: Vec<_> =
                    parts.tokens.iter_mut().filter(|(at, _)| sites.contains(&at.0)).map(|it| it.1).collect();
                let rank = ranks(chosen.iter().filter_map(|value| value.int()).collect());
                for value in &mut chosen {
                    value.int().into_iter().for_each(|number| **value = Value::Int(rank(number)));
                }
            }
            Change::Set(at, new, with_equals) => {
                let old = parts.tokens.insert(*at, new.clone())?;
                let equals = parts
                    .tokens
                    .iter_mut()
                    .filter(|(at, value)| *with_equals && !self.sites[at.0].is_size && **value == old);
                equals.for_each(|(_, value)| *value = new.clone());
            }
        }
        self.repair(&parts, &Style::SIMPLEST, 0)
    }

    fn remove(&self, parts: &mut Parts, (size, rounds): Address, span: &Range<usize>, closes_ranks: bool) {
        let (symbol, depth) = (self.sites[size].symbol, self.blocks[self.sites[size].block].depth);
        let mentions = |expr: &Expr<usize>| expr.leaves().contains(&&symbol);
        let is_counted = |block: &usize| self.blocks[*block].count.as_ref().is_some_and(mentions);
        let is_beside = |at: &Address| at.1[..depth] == rounds[..depth];
        let levels =
            |block: usize| self.around(block).filter(is_counted).map(|block| self.blocks[block].depth - 1);
        let moved = |at: Address, block: usize| {
            levels(block).filter(|_| is_beside(&at)).try_fold(at, |mut at, level| {
                let round = at.1[level] as usize;
                at.1[level] -= if round >= span.end { span.len() as u32 } else { 0 };
                (!span.contains(&round)).then_some(at)
            })
        };
        rekey(&mut parts.tokens, |at| moved(at, self.sites[at.0].block));
        rekey(&mut parts.choices, |at| moved(at, at.0));
        let (first, lost) = (span.start as i128, span.len() as i128);
        for (at, value) in parts.tokens.iter_mut().filter(|(at, _)| is_beside(at)) {
            let mut rules = self.sites[at.0].checks.iter().map(|&check| &self.checks[check].rule);
            let is_tied = |rule: &super::Rule<usize>| {
                rule.operands.iter().any(mentions)
                    || rule.test == Test::Distinct && levels(self.sites[at.0].block).count() > 0
            };
            match value {
                Value::Int(number) if at.0 == size => *number -= lost,
                Value::Int(number) if closes_ranks && *number > first && rules.any(is_tied) => {
                    *number = (*number - lost).max(first)
                }
                Value::Word(_) if rules.any(|rule| rule.operands.iter().any(mentions)) => {
                    remove_letters(value, span)
                }
                _ => {}
            }
        }
    }

    /// A few random changes, after which the parts may be invalid.
    pub(super) fn mutate(&self, sample: &Parts, random: &mut Random) -> Parts {
        let mut parts = sample.clone();
        for _ in 0..*random.pick(&[1, 1, 2, 3, 6]) {
            let addresses: Vec<_> = parts.tokens.keys().copied().collect();
            if addresses.is_empty() {
                break;
            }
            // Each site is as likely as any other, however many tokens it has.
            let site = random.below(self.sites.len());
            let own: Vec<_> = addresses.iter().copied().filter(|at| at.0 == site).collect();
            let at = *random.pick(if own.is_empty() { &addresses } else { &own });
            let (value, other) =
                (parts.tokens[&at].clone(), *random.pick(if own.len() > 1 { &own } else { &addresses }));
            let is_alike = std::mem::discriminant(&value) == std::mem::discriminant(&parts.tokens[&other])
                && !self.sites[other.0].is_size;
            let new = match (value, random.below(6)) {
                (Value::Int(size @ 1..=0xffff_ffff), 0..4) if self.sites[at.0].is_size => {
                    let start = random.below(size as usize);
                    let end = if random.one_in(2) { start + 1 } else { size as usize };
                    self.remove(&mut parts, at, &(start..end), random.one_in(2));
                    continue;
                }
                (Value::Int(size), _) if self.sites[at.0].is_size => Some(Value::Int(size + 1)),
                (value, 0) if is_alike => parts.tokens.insert(other, value),
                (_, 1) if is_alike => Some(parts.tokens[&other].clone()),
                (Value::Int(number), 2 | 3) => Some(Value::Int(number + random.pick(&[-1, 1, -1, 1, -2, 2]))),
                (Value::Word(word), 0..5) if !word.is_empty() => {
                    let (mut word, a, b) =
                        (word.to_vec(), random.below(word.len()), random.below(word.len()));
                    match random.below(6) {
                        0 => word.swap(a, b),
                        1 => word[a] = word[b],
                        2 => _ = word.remove(a),
                        3 => word.insert(a, word[b]),
                        4 => word.rotate_left(a),
                        // No pattern allows this byte, so the generator picks a letter for it.
                        _ => word[a] = 0,
                    }
                    Some(Value::Word(word.into()))
                }
                _ => None,
            };
            parts.tokens.remove(&at);
            parts.tokens.extend(new.map(|new| (at, new)));
        }
        parts
    }
}

fn rekey<T>(map: &mut BTreeMap<Address, T>, moved: impl Fn(Address) -> Option<Address>) {
    *map = std::mem::take(map).into_iter().filter_map(|(at, value)| Some((moved(at)?, value))).collect();
}

fn remove_letters(value: &mut Value, span: &Range<usize>) {
    *value = Value::Word(
        value
            .word()
            .iter()
            .zip(0..)
            .filter(|(_, at)| !span.contains(at))
            .map(|(letter, _)| *letter)
            .collect(),
    );
}
