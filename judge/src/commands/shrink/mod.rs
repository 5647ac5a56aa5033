//! Proposes ever smaller inputs. Only `reduce` runs programs, and the rest depends only on their answers.

mod draft;
mod graph;
mod read;
mod reduce;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Continue};

use self::draft::{Cell, Draft, List, Renumber};
pub use self::reduce::{Reduced, Reduction, probing_time};
use crate::spec::{Spec, steps_down};

/// A draft takes some tens of times the memory of its text.
const LARGEST: usize = 8 << 20;

/// Says which of the inputs is the first that still fails, or calls the search off.
pub type Oracle<'a> = dyn FnMut(&[Vec<u8>]) -> ControlFlow<(), Option<usize>> + 'a;

/// Each input that `oracle` picks is smaller than the last. It is offered at most `batch` at a time.
/// Unless it `validates` them, only edits that keep the input's apparent format and graphs are made.
/// With a `spec`, only inputs that obey it are offered.
fn shrink(input: &[u8], spec: Option<&Spec>, validates: bool, batch: usize, oracle: &mut Oracle<'_>) {
    if input.len() <= LARGEST {
        let mut search =
            Search { oracle, spec, validates, batch, best: input.to_vec(), refused: HashSet::new() };
        let _ = search.run();
    }
}

struct Search<'a, 'o> {
    oracle: &'a mut Oracle<'o>,
    spec: Option<&'a Spec>,
    validates: bool,
    batch: usize,
    best: Vec<u8>,
    refused: HashSet<blake3::Hash>,
}

impl Search<'_, '_> {
    fn run(&mut self) -> ControlFlow<()> {
        self.follow_spec(true)?;
        // Without a spec the format is guessed from the original, since a tiny input fits many by chance.
        let original = self.best.clone();
        self.exhaust(read::structured(&original))?;
        while self.validates {
            let before = self.best.clone();
            match self.spec {
                Some(_) => self.follow_spec(false)?,
                None => self.exhaust(read::loose(&before))?,
            }
            self.exhaust(read::structured(&self.best.clone()))?;
            if self.best == before {
                break;
            }
        }
        Continue(())
    }

    /// Goes through the spec's lists of edits, and stays with each for as long as it helps.
    fn follow_spec(&mut self, only_removes: bool) -> ControlFlow<()> {
        let mut done = 0;
        while let Some((spec, parts)) = self.spec.and_then(|spec| Some((spec, spec.take_apart(&self.best)?)))
        {
            let mut lists = spec.edits(&parts, only_removes).skip(done);
            loop {
                let Some(list) = lists.next() else { return Continue(()) };
                if self.first_smaller(list, |edit| spec.edited(&parts, edit))?.is_some() {
                    break;
                }
                done += 1;
            }
        }
        Continue(())
    }

    fn exhaust(&mut self, mut draft: Draft<'_>) -> ControlFlow<()> {
        loop {
            let before = self.best.clone();
            self.remove_items(&mut draft)?;
            self.lower_numbers(&mut draft)?;
            if self.best == before {
                return Continue(());
            }
        }
    }

    fn remove_items(&mut self, draft: &mut Draft<'_>) -> ControlFlow<()> {
        let mut from: List = 0;
        while let Some((list, mut indexes)) = draft.next_list(from) {
            let first = usize::from(draft.anchored.contains(&list));
            // Few problems allow an empty list, and only a validator knows which.
            let fewest = if self.validates { first } else { first + 1 };
            let has_indexes = draft.cells().any(|cell| cell.within == Some(list));
            let ways = [Renumber::ByContraction, Renumber::Not, Renumber::WithItems, Renumber::ByRank];
            let ways = &ways[usize::from(!draft.is_vertices(list))..if has_indexes { ways.len() } else { 2 }];
            let (mut size, mut start) = (indexes.len().next_power_of_two(), first);
            while size > 0 {
                let length = indexes.len();
                let spans = (start..length).step_by(size).map(|start| start..length.min(start + size));
                let spans = spans.filter(|span| length - span.len() >= fewest);
                let edits = spans.flat_map(|span| ways.iter().map(move |&way| (span.clone(), way)));
                match self.adopt(draft, edits, |draft, (span, way)| {
                    draft.without(list, &indexes, span.clone(), *way)
                })? {
                    Some((span, _)) => {
                        start = span.start;
                        indexes.drain(span);
                    }
                    None => (size, start) = (size / 2, first),
                }
            }
            from = list + 1;
        }
        Continue(())
    }

    fn lower_numbers(&mut self, draft: &mut Draft<'_>) -> ControlFlow<()> {
        let validates = self.validates;
        let is_free = |cell: &Cell<'_>| !cell.is_count && (validates || !cell.is_rigid);
        let is_element = |cell: &Cell<'_>| cell.defines.is_none();
        let ranked: [&dyn Fn(&Cell<'_>) -> bool; 3] = [
            &|cell| {
                is_element(cell)
                    && cell.within.is_none()
                    && (validates || cell.item.is_some() || !cell.is_rigid)
            },
            &|cell| is_element(cell) && cell.within.is_some(),
            &|cell| validates && !cell.is_count,
        ];
        for chosen in ranked {
            self.adopt(draft, [()], |draft, ()| edited(draft, |draft| draft.close_ranks(chosen)))?;
        }
        let has_zero = draft.cells().any(|cell| is_element(cell) && cell.number().is_some_and(|it| it <= 0));
        let floor = |cell: &Cell<'_>| i64::from(!(validates || has_zero && is_element(cell)));

        for position in 0..draft.cells().count() {
            // A number is first lowered with its equals, since a failure often depends on two numbers being the same.
            for with_equals in [true, false] {
                while let Some(cell) = draft.cell(position).filter(is_free)
                    && let Some(old) = cell.number()
                {
                    let is_equal = |other: &Cell<'_>| {
                        is_free(other)
                            && other.value == cell.value
                            && (validates || is_element(other) == is_element(&cell))
                    };
                    let lower = |draft: &mut Draft<'_>, new: i64| match with_equals {
                        true => draft.change(is_equal, |_| new),
                        false => draft.set(position, new),
                    };
                    if self
                        .adopt(draft, steps_down(old.into(), floor(&cell).into()), |it, &new| {
                            edited(it, |it| lower(it, new as i64))
                        })?
                        .is_none()
                    {
                        break;
                    }
                }
            }
        }
        Continue(())
    }

    /// Makes the first of `edits` that leaves a smaller input that still fails, and gives it back.
    fn adopt<'d, Edit>(
        &mut self,
        draft: &mut Draft<'d>,
        edits: impl IntoIterator<Item = Edit>,
        apply: impl Fn(&Draft<'d>, &Edit) -> Draft<'d>,
    ) -> ControlFlow<(), Option<Edit>> {
        let validates = self.validates;
        let text = |edit: &Edit| {
            Some(apply(draft, edit)).filter(|it| validates || it.seems_valid()).map(|it| it.text())
        };
        let edit = self.first_smaller(edits, text)?;
        edit.iter().for_each(|edit| *draft = apply(draft, edit));
        Continue(edit)
    }

    /// Takes the text of the first edit that gives a smaller input that still fails.
    fn first_smaller<Edit>(
        &mut self,
        edits: impl IntoIterator<Item = Edit>,
        text_of: impl Fn(&Edit) -> Option<Vec<u8>>,
    ) -> ControlFlow<(), Option<Edit>> {
        let mut edits = edits.into_iter().peekable();
        while edits.peek().is_some() {
            let (mut offered, mut texts) = (Vec::new(), Vec::new());
            // Edits that come to nothing count too, so that the oracle can call off a search of any size.
            for edit in edits.by_ref().take(self.batch * 4) {
                let Some(text) = text_of(&edit) else { continue };
                let is_new = !texts.contains(&text) && !self.refused.contains(&blake3::hash(&text));
                let is_smaller = (text.len(), &text) < (self.best.len(), &self.best);
                if is_new && is_smaller && self.spec.is_none_or(|spec| spec.accepts(&text)) {
                    offered.push(edit);
                    texts.push(text);
                }
                if texts.len() == self.batch {
                    break;
                }
            }
            let picked = (self.oracle)(&texts)?;
            self.refused.extend(texts[..picked.unwrap_or(texts.len())].iter().map(|text| blake3::hash(text)));
            if let Some(picked) = picked {
                self.best = texts.swap_remove(picked);
                return Continue(Some(offered.swap_remove(picked)));
            }
        }
        (self.oracle)(&[]).map_continue(|_| None)
    }
}

fn edited<'d>(draft: &Draft<'d>, edit: impl FnOnce(&mut Draft<'d>)) -> Draft<'d> {
    let mut copy = draft.clone();
    edit(&mut copy);
    copy
}
