//! Which values a site can take, given those before it.

use super::Generator;
use crate::spec::Feed;
use crate::spec::bounds::{ENDLESS, Range};
use crate::spec::expr::Op;
use crate::spec::state::State;
use crate::spec::style::Sizes;
use crate::spec::syntax::Fold;

/// Each list has a range for every symbol.
#[derive(Default)]
pub struct Domain {
    pub is_current: bool,
    /// A value outside these leads to no valid input.
    pub possible: Vec<Range>,
    /// These leave later rounds their share of each sum. The list is empty if there is no sum.
    fair: Vec<Range>,
}

impl<'a> Generator<'a> {
    /// The error is the position of the statement that leaves no value.
    pub(super) fn update_domain(&mut self, state: &State<'a>, id: usize) -> Result<(), usize> {
        let (spec, ahead) = (self.spec, &self.spec.sites[id].lookahead);
        if self.sites[id].domain.is_current {
            return Ok(());
        }
        let mut domain = std::mem::take(&mut self.sites[id].domain);
        self.look_ahead(state, id, &mut domain.possible)?;
        for feed in ahead.feeds.iter().map(|&feed| &spec.feeds[feed]) {
            let needed = self.needed(state, feed, domain.possible[feed.total], id);
            domain.possible[feed.term] = domain.possible[feed.term].preferring(needed);
        }
        domain.fair.clear();
        if !ahead.feeds.is_empty() {
            spec.propagate(&ahead.checks, &mut domain.possible)?;
            domain.fair.clone_from(&domain.possible);
            for feed in
                ahead.feeds.iter().map(|&feed| &spec.feeds[feed]).filter(|feed| feed.fold == Fold::Sum)
            {
                let share = self.share(state, feed, domain.possible[feed.total], id);
                domain.fair[feed.term] = domain.fair[feed.term].preferring(share);
            }
            if spec.propagate(&ahead.checks, &mut domain.fair).is_err() {
                domain.fair.clear();
            }
        }
        self.tried += ahead.checks.len();
        self.sites[id].domain = Domain { is_current: ahead.is_steady, ..domain };
        Ok(())
    }

    /// The ranges by the rules that are still to come, whatever the totals are so far.
    pub(super) fn look_ahead(
        &self,
        state: &State<'a>,
        id: usize,
        ranges: &mut Vec<Range>,
    ) -> Result<(), usize> {
        let ahead = &self.spec.sites[id].lookahead;
        ranges.clone_from(&self.spec.ranges);
        ahead.known.iter().for_each(|&symbol| {
            ranges[symbol] = state.values[symbol].as_ref().map_or(Range::NONE, Range::of)
        });
        self.spec.propagate(&ahead.checks, ranges)
    }

    /// The part of a symbol's possible range that suits the style and the sums.
    pub(super) fn wanted(&self, id: usize, symbol: usize) -> Range {
        let Domain { possible, fair, .. } = &self.sites[id].domain;
        fair.get(symbol).unwrap_or(&possible[symbol]).preferring(self.preferred[symbol])
    }

    /// How many more rounds the loops between a site and a total's scope have.
    fn rounds_left(&self, state: &State<'a>, id: usize, scope: usize) -> i128 {
        let blocks = self.spec.around(self.spec.sites[id].block);
        blocks
            .take_while(|&block| self.spec.is_within(block, scope))
            .map(|block| state.rounds_left(block))
            .sum()
    }

    /// What the feed's next value must be, for its total to end within `total`.
    fn needed(&self, state: &State<'a>, feed: &Feed, total: Range, id: usize) -> Range {
        let (left, each) = (self.rounds_left(state, id, feed.scope), self.spec.ranges[feed.term]);
        let so_far = state.values[feed.total].as_ref().map(Range::of);
        let is_simple = self
            .spec
            .only_loop(feed)
            .is_some_and(|block| self.spec.is_within(self.spec.sites[id].block, block));
        let is_missed = left == 0 && is_simple && so_far.is_none_or(|so_far| so_far.and(total).is_empty());
        match feed.fold {
            Fold::Sum => {
                let later = each.apply(Op::Multiply, Range::new(left, left));
                let later = if is_simple {
                    later
                } else {
                    Range::new(if each.least < 0 { -ENDLESS } else { later.least }, ENDLESS)
                };
                total.apply(Op::Subtract, so_far.unwrap_or(Range::ALL)).apply(Op::Subtract, later)
            }
            Fold::First if so_far.is_none() => total,
            Fold::Last if left == 0 && is_simple => total,
            Fold::Min | Fold::Max if is_missed => total,
            _ => Range::ALL,
        }
    }

    /// About the part of what is left of a sum that is one round's due.
    fn share(&mut self, state: &State<'a>, feed: &Feed, total: Range, id: usize) -> Range {
        let (rounds, so_far) = (
            1 + self.rounds_left(state, id, feed.scope),
            state.values[feed.total].as_ref().map_or(0, |it| it.real() as i128),
        );
        let (least, most) = (total.least - so_far, total.most - so_far);
        // Shares are rounded at random, so that a sum of 1 is not always left to the last round.
        let mut divide =
            |amount: i128| amount.saturating_add(self.random.between(0, rounds - 1)).div_euclid(rounds);
        let factor = if matches!(self.style.sizes, Sizes::Largest(_)) || most < rounds { 1 } else { 2 };
        let most = if total.most == ENDLESS || most < 0 { ENDLESS } else { divide(factor * most) };
        Range::new(if least > 0 && least < rounds { most.min(1) } else { -ENDLESS }, most)
    }

    /// Whether the site's value lets its totals and the loops after it be valid.
    pub(super) fn leaves_room(&mut self, state: &mut State<'a>, id: usize) -> Result<(), usize> {
        let (spec, site) = (self.spec, &self.spec.sites[id]);
        let (ahead, possible) = (&site.lookahead, &self.sites[id].domain.possible);
        for feed in ahead.feeds.iter().map(|&feed| &spec.feeds[feed]).filter(|feed| feed.site == id) {
            if feed
                .expr
                .value(&state.values)
                .is_some_and(|value| Range::of(&value).and(possible[feed.term]).is_empty())
            {
                return Err(spec.origin_of_total(feed.total).unwrap_or(0));
            }
        }
        for check in &ahead.closing {
            let mut blocks = spec
                .around(site.block)
                .take_while(|&block| spec.blocks[block].end <= spec.checks[*check].order);
            if blocks.all(|block| state.rounds_left(block) == 0) {
                let before = state.values.clone();
                site.feeds
                    .iter()
                    .for_each(|&feed| state.values[spec.feeds[feed].total] = state.folded(&spec.feeds[feed]));
                let holds = state.check(std::slice::from_ref(check));
                state.values = before;
                holds.map_err(|broken| broken.check.rule.origin)?;
            }
        }
        if !ahead.is_outer {
            return Ok(());
        }
        let mut ranges = possible.clone();
        for symbol in site.measures.iter().map(|(symbol, _)| *symbol).chain([site.symbol]) {
            ranges[symbol] = state.values[symbol].as_ref().map_or(Range::ALL, Range::of);
        }
        self.tried += ahead.checks.len();
        spec.propagate(&ahead.checks, &mut ranges)
    }
}
