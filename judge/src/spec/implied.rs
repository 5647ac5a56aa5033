//! Adds the rules that follow from a spec's own, such as that a tree of N vertices has at most N - 1 edges.

use super::bounds::{Conflict, ENDLESS, Range};
use super::expr::{Expr, Op, Relation};
use super::syntax::{Fold, Rule, Test, Type};
use super::{Check, Spec};

impl Spec {
    /// Adds the rules that the others imply, and finds what each symbol can be.
    pub(super) fn find_ranges(&mut self) -> Result<(), Conflict> {
        let mut ranges = vec![Range::ALL; self.symbols.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            ranges[block.length] = Range::new((id == 0).into(), if block.is_loop { ENDLESS } else { 1 });
            ranges[block.index].least = 1;
            block.shifts.iter().for_each(|&(_, prev)| ranges[prev] = Range::NONE);
        }
        self.imply_from_layout(&mut ranges);
        self.checks.clone().iter().for_each(|check| self.imply_from(check));
        self.propagate_all(&mut ranges)?;
        self.imply_from_totals(&mut ranges);
        self.propagate_all(&mut ranges)?;
        self.ranges = ranges;
        let sizes: Vec<_> = self.sizes().collect();
        for site in 0..self.sites.len() {
            self.sites[site].lookahead = self.lookahead(site);
            self.sites[site].is_size = sizes.contains(&self.sites[site].symbol);
        }
        Ok(())
    }

    /// The symbols that count tokens, lines, letters or vertices.
    fn sizes(&self) -> impl Iterator<Item = usize> {
        let of_rules = self.checks.iter().flat_map(|Check { rule, .. }| match rule.test {
            Test::Matches(_) => &rule.operands[1..],
            Test::Graph(_) => &rule.operands[2..],
            _ => &[],
        });
        of_rules.chain(self.blocks.iter().flat_map(|block| &block.count)).flat_map(Expr::leaves).copied()
    }

    /// An implied rule is never checked. It only helps the generator to look ahead.
    fn imply(
        &mut self,
        (block, order): (usize, usize),
        origin: usize,
        left: Expr<usize>,
        relation: Relation,
        right: Expr<usize>,
    ) {
        self.checks.push(Check {
            rule: Rule::compare(left, relation, right, origin),
            block,
            order,
            memory: 0,
        });
    }

    fn imply_from_layout(&mut self, ranges: &mut [Range]) {
        for id in 0..self.blocks.len() {
            let super::Block { parent, start, origin, length, index, .. } = self.blocks[id];
            if let Some(count) = self.blocks[id].count.clone() {
                self.imply((parent, start), origin, Expr::Leaf(length), Relation::Equal, count);
                self.imply((id, start), origin, Expr::Leaf(index), Relation::AtMost, Expr::Leaf(length));
            }
        }
        for site in 0..self.sites.len() {
            let (at, measures) =
                ((self.sites[site].block, self.sites[site].order), self.sites[site].measures.clone());
            for (position, &(symbol, _)) in measures.iter().enumerate() {
                // An empty word can be told from none only on a line of its own.
                ranges[symbol].least = (position == 0 && self.ends_of_line(site) != (true, true)).into();
                if position > 0 {
                    self.imply(
                        at,
                        self.blocks[at.0].origin,
                        Expr::Leaf(symbol),
                        Relation::AtMost,
                        Expr::Leaf(measures[0].0),
                    );
                }
            }
        }
        for feed in self.feeds.clone().into_iter().filter(|feed| feed.expr.leaf().is_none()) {
            let at = (self.sites[feed.site].block, self.sites[feed.site].order);
            self.imply(at, self.blocks[at.0].origin, Expr::Leaf(feed.term), Relation::Equal, feed.expr);
        }
    }

    /// The symbol that a rule makes rise or fall from round to round, whether it rises, and whether strictly.
    pub(super) fn trend(&self, check: &Check) -> Option<(usize, bool, bool)> {
        let (Test::Compare(relation), [Expr::Leaf(a), Expr::Leaf(b)]) =
            (&check.rule.test, &check.rule.operands[..])
        else {
            return None;
        };
        let is_prev_of = |prev: usize, own: usize| {
            let shifts = &self.blocks[self.symbols[prev].block].shifts;
            self.feeds.iter().any(|feed| feed.term == own && shifts.contains(&(feed.total, prev)))
        };
        let found =
            [(*a, *b, true), (*b, *a, false)].into_iter().find(|&(prev, own, _)| is_prev_of(prev, own));
        found.filter(|_| relation.is_order()).map(|(_, own, rises)| (own, rises, *relation == Relation::Less))
    }

    fn imply_from(&mut self, check: &Check) {
        let (Rule { test, operands, origin }, one) = (&check.rule, || Expr::int(1));
        if let Test::Matches(pattern) = test
            && let Some(site) = self.sites.iter().find(|site| operands[0].leaf() == Some(&site.symbol))
        {
            let ((least, most), length) = (pattern.lengths(&operands[1..]), Expr::Leaf(site.measures[0].0));
            self.imply((check.block, check.order), *origin, least, Relation::AtMost, length.clone());
            most.into_iter().for_each(|most| {
                self.imply((check.block, check.order), *origin, length.clone(), Relation::AtMost, most)
            });
        }
        let Some(scope) = self.loop_of(check.block).filter(|&scope| scope == check.block) else { return };
        let (at, count) =
            ((self.blocks[scope].parent, self.blocks[scope].start), Expr::Leaf(self.blocks[scope].length));
        let rising =
            self.trend(check).filter(|(.., is_strict)| *is_strict).map(|(own, ..)| vec![Expr::Leaf(own)]);
        let mut at_most = Vec::new();
        if let Some(tuple) = rising.or((*test == Test::Distinct).then(|| operands.clone())) {
            // There cannot be more distinct tuples than the bounds have room for.
            let widths: Vec<_> = tuple.iter().map(|item| self.widths(item, scope)).collect();
            let firsts = widths.iter().map(|widths| widths.first().cloned()).collect::<Option<Vec<_>>>();
            at_most
                .extend(firsts.and_then(|firsts| firsts.into_iter().reduce(|a, b| a.with(Op::Multiply, b))));
            at_most.extend(widths[0].iter().skip(1).filter(|_| widths.len() == 1).cloned());
        }
        if let Test::Graph(kind) = test {
            let fewer = operands[2].clone().with(Op::Subtract, one());
            let pairs = operands[2].clone().with(Op::Multiply, fewer.clone());
            let halves = Expr::int(if kind.is_directed && !kind.is_acyclic { 1 } else { 2 });
            at_most.extend(kind.is_simple.then(|| pairs.with(Op::Divide, halves)));
            at_most.extend(kind.is_forest().then(|| fewer.clone().with(Op::Max, Expr::int(0))));
            kind.is_connected.then(|| self.imply(at, *origin, fewer, Relation::AtMost, count.clone()));
        }
        at_most.into_iter().for_each(|most| self.imply(at, *origin, count.clone(), Relation::AtMost, most));
    }

    /// How many values `item` can have, by each pair of its bounds that hold for the whole loop.
    fn widths(&self, item: &Expr<usize>, scope: usize) -> Vec<Expr<usize>> {
        let is_fixed = |bound: &Expr<usize>| {
            bound.leaves().iter().all(|&&it| self.symbols[it].order <= self.blocks[scope].start)
        };
        let bounds = |side: usize| {
            let checks = self
                .checks
                .iter()
                .filter(move |it| it.block == scope && it.rule.operands.get(side) == Some(item));
            checks.filter_map(move |Check { rule, .. }| match rule.test {
                Test::Compare(relation) if relation.is_order() && is_fixed(&rule.operands[1 - side]) => {
                    Some((rule.operands[1 - side].clone(), i128::from(relation == Relation::Less)))
                }
                _ => None,
            })
        };
        let pairs = bounds(1).flat_map(|least| bounds(0).map(move |most| (least.clone(), most)));
        let width = |((least, a), (most, b)): ((_, i128), (Expr<_>, i128))| {
            most.with(Op::Subtract, least).with(Op::Add, Expr::int(1 - a - b)).with(Op::Max, Expr::int(0))
        };
        pairs.filter(|_| self.type_of(item) == Type::Integer).take(8).map(width).collect()
    }

    /// The one loop that lies between a total's only feed and its scope, if it is as simple as that.
    pub(super) fn only_loop(&self, feed: &super::Feed) -> Option<usize> {
        let block = self.sites[feed.site].block;
        let is_alone = self.feeds.iter().filter(|other| other.total == feed.total).count() == 1;
        (is_alone
            && self.blocks[block].is_loop
            && [block, 0].contains(&feed.scope)
            && (block == feed.scope || self.blocks[block].parent == 0))
            .then_some(block)
    }

    fn imply_from_totals(&mut self, ranges: &mut [Range]) {
        for feed in self
            .feeds
            .clone()
            .into_iter()
            .filter(|feed| self.symbols[feed.total].kind != Type::Word)
            .collect::<Vec<_>>()
        {
            let (each, total, term) = (ranges[feed.term], Expr::Leaf(feed.total), Expr::Leaf(feed.term));
            let Some(origin) = self.origin_of_total(feed.total) else { continue };
            let at = (self.sites[feed.site].block, self.sites[feed.site].order);
            let is_rising =
                self.feeds.iter().all(|other| other.total != feed.total || ranges[other.term].least >= 0);
            let rises = self
                .checks
                .iter()
                .filter_map(|check| self.trend(check))
                .find(|it| it.0 == feed.term)
                .map(|it| it.1);
            // The last of a rising array is its greatest, and so on.
            let fold = match (feed.fold, rises) {
                (Fold::First, Some(true)) | (Fold::Last, Some(false)) => Fold::Min,
                (Fold::Last, Some(true)) | (Fold::First, Some(false)) => Fold::Max,
                (fold, _) => fold,
            };
            match fold {
                Fold::Min => self.imply(at, origin, total.clone(), Relation::AtMost, term),
                Fold::Max => self.imply(at, origin, term, Relation::AtMost, total.clone()),
                Fold::Sum if is_rising => self.imply(at, origin, term, Relation::AtMost, total.clone()),
                _ => {}
            }
            let Some(block) = self.only_loop(&feed).filter(|_| feed.fold != Fold::Set) else { continue };
            let super::Block { parent, start, length, .. } = self.blocks[block];
            let (times, at) = if feed.fold == Fold::Sum {
                (Expr::Leaf(length), (parent, start))
            } else {
                (Expr::int(1), (block, start))
            };
            let all = |each: i128| times.clone().with(Op::Multiply, Expr::int(each));
            self.imply(at, origin, all(each.least), Relation::AtMost, total.clone());
            self.imply(at, origin, total, Relation::AtMost, all(each.most));
        }
    }
}
