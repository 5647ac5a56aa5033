//! An input whose tokens know what they belong to, so that an edit keeps its counts true.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::ops::Range;
use std::rc::Rc;

use super::graph::Graph;
use crate::spec::ranks;

/// The name of a header's number, or of a run of things that nothing counts.
pub type List = u32;

/// One element of a list, by its place in the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub list: List,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Number(i64),
    Word(&'a [u8]),
    /// A letter is printed with no space before it.
    Letter(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    pub value: Value<'a>,
    pub item: Option<Item>,
    /// It is a header's number, which goes by this name.
    pub defines: Option<List>,
    /// It says how many items that list has.
    pub is_count: bool,
    /// It looks like an index into this list, or a number that its length bounds.
    pub within: Option<List>,
    /// It is one of the numbers of the graph at this position in [`Draft::graphs`].
    pub graph: Option<u32>,
    /// Lowering it alone would probably make the input invalid.
    pub is_rigid: bool,
}

#[derive(Clone, Debug)]
pub struct Line<'a> {
    pub cells: Vec<Cell<'a>>,
    /// The test that it is part of, and its own place among counted lines.
    pub items: [Option<Item>; 2],
}

#[derive(Clone, Debug)]
pub struct Draft<'a> {
    pub lines: Vec<Line<'a>>,
    /// Lists whose first item must stay, since some part of the input has one fewer than they.
    pub anchored: BTreeSet<List>,
    pub graphs: Rc<[Graph]>,
}

/// What becomes of the indexes into a list that has lost items.
#[derive(Clone, Copy, Debug)]
pub enum Renumber {
    /// The items are vertices, and each is merged into a neighbour.
    ByContraction,
    Not,
    /// They keep their order and their equalities, and close ranks.
    ByRank,
    /// They follow their items; one that has lost its item takes the one before.
    WithItems,
}

impl Cell<'_> {
    pub fn number(&self) -> Option<i64> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }
}

impl<'a> Draft<'a> {
    pub fn cells(&self) -> impl Iterator<Item = &Cell<'a>> {
        self.lines.iter().flat_map(|line| &line.cells)
    }

    pub fn cell(&self, position: usize) -> Option<Cell<'a>> {
        self.cells().nth(position).copied()
    }

    fn cells_mut(&mut self) -> impl Iterator<Item = &mut Cell<'a>> {
        self.lines.iter_mut().flat_map(|line| &mut line.cells)
    }

    fn all_items(&self) -> impl Iterator<Item = Item> {
        self.lines.iter().flat_map(|line| line.items).chain(self.cells().map(|cell| cell.item)).flatten()
    }

    fn length(&self, list: List) -> Option<usize> {
        usize::try_from(self.cells().find(|cell| cell.defines == Some(list))?.number()?).ok()
    }

    pub fn is_vertices(&self, list: List) -> bool {
        self.graphs.iter().any(|graph| graph.vertices == list)
    }

    /// The first list from `from` on that still has items, and their indexes.
    pub fn next_list(&self, from: List) -> Option<(List, Vec<u32>)> {
        let counted = self.cells().filter(|cell| cell.is_count && cell.number() > Some(0));
        let lists = self.all_items().map(|item| item.list).chain(counted.filter_map(|cell| cell.defines));
        let list = lists.filter(|&list| list >= from).min()?;
        let mut indexes: Vec<_> = self.all_items().filter(|it| it.list == list).map(|it| it.index).collect();
        if indexes.is_empty() && self.is_vertices(list) {
            // Nothing is written for each vertex, so only the header says how many there are.
            return Some((list, (0..self.length(list)? as u32).collect()));
        }
        indexes.extend(self.anchored.contains(&list).then_some(0));
        indexes.sort_unstable();
        indexes.dedup();
        Some((list, indexes))
    }

    /// Removes the items of `list` that have these rising indexes, and lowers its count.
    fn remove(&mut self, list: List, gone: &[u32]) {
        let is_gone = |item: &Option<Item>| {
            item.is_some_and(|it| it.list == list && gone.binary_search(&it.index).is_ok())
        };
        self.lines.retain(|line| !line.items.iter().any(is_gone));
        self.lines.iter_mut().for_each(|line| line.cells.retain(|cell| !is_gone(&cell.item)));
        self.change(|cell| cell.defines == Some(list), |count| count - gone.len() as i64);
    }

    /// Renumbers every graph on the `size` vertices of `list` for the loss of those in `gone`.
    fn contract(&mut self, list: List, size: usize, gone: Range<usize>) {
        let graphs = Rc::clone(&self.graphs);
        let on_list = graphs.iter().zip(0..).filter(|(graph, _)| graph.vertices == list);
        for (order, (graph, id)) in on_list.enumerate() {
            let is_part = |cell: &Cell<'_>| cell.graph == Some(id);
            let numbers: Vec<_> =
                self.cells().filter(|cell| is_part(cell)).filter_map(Cell::number).collect();
            let Some(new) = graph.contract(size, &numbers, gone.clone()) else { continue };
            for (cell, number) in self.cells_mut().filter(|cell| is_part(cell)).zip(new.numbers) {
                cell.value = Value::Number(number);
            }
            // Any other mention of a vertex, such as the source of a path, follows the first graph.
            let merged = |old: i64| new.merged_into.get(usize::try_from(old - graph.base).ok()?).copied();
            let mentions = |cell: &Cell<'_>| order == 0 && cell.within == Some(list) && cell.graph.is_none();
            self.change(mentions, |old| merged(old).unwrap_or(old));

            let lines = self.lines.iter().filter(|line| line.cells.iter().any(is_part));
            let edges: Vec<Item> = lines.filter_map(|line| line.items[1]).collect();
            if let Some(first) = edges.first() {
                self.remove(first.list, &new.dropped.iter().map(|&at| edges[at].index).collect::<Vec<_>>());
            }
        }
    }

    /// A copy without `indexes[gone]`, where `indexes` are all of the list's.
    pub fn without(&self, list: List, indexes: &[u32], gone: Range<usize>, how: Renumber) -> Self {
        let mut draft = self.clone();
        if let Renumber::ByContraction = how {
            draft.contract(list, indexes.len(), gone.clone());
        }
        draft.remove(list, &indexes[gone.clone()]);
        let (before, lost) = (gone.start as i64, gone.len() as i64);
        let is_index = |cell: &Cell<'_>| cell.within == Some(list);
        match how {
            Renumber::ByContraction | Renumber::Not => {}
            Renumber::ByRank => draft.close_ranks(|cell| is_index(cell) && cell.defines.is_none()),
            Renumber::WithItems => {
                let base =
                    draft.cells().filter(|cell| is_index(cell)).filter_map(Cell::number).fold(1, i64::min);
                let first_gone = before + base;
                let follow =
                    |at: i64| if at < first_gone { at } else { (at - lost).max(first_gone - 1).max(base) };
                draft.change(is_index, follow);
            }
        }
        draft
    }

    pub fn change(&mut self, chosen: impl Fn(&Cell<'_>) -> bool, new: impl Fn(i64) -> i64) {
        for cell in self.cells_mut().filter(|cell| chosen(cell)) {
            if let Value::Number(number) = &mut cell.value {
                *number = new(*number);
            }
        }
    }

    pub fn set(&mut self, position: usize, number: i64) {
        self.cells_mut().skip(position).take(1).for_each(|cell| cell.value = Value::Number(number));
    }

    /// Makes the chosen numbers as small as their order and their signs allow.
    pub fn close_ranks(&mut self, chosen: impl Fn(&Cell<'_>) -> bool) {
        let rank = ranks(
            self.cells().filter(|cell| chosen(cell)).filter_map(Cell::number).map(i128::from).collect(),
        );
        self.change(chosen, |number| rank(number.into()) as i64);
    }

    /// Whether every index is in range, and every graph is still of the kind that it was.
    pub fn seems_valid(&self) -> bool {
        let lengths: HashMap<_, _> =
            self.cells().filter_map(|cell| cell.defines.zip(cell.number())).collect();
        let mut numbers = vec![Vec::new(); self.graphs.len()];
        for (id, number) in self.cells().filter_map(|cell| cell.graph.zip(cell.number())) {
            numbers[id as usize].push(number);
        }
        let is_in_range = |cell: &Cell<'_>| {
            let length = cell.within.and_then(|list| lengths.get(&list));
            length.zip(cell.number()).is_none_or(|(&length, index)| index <= length)
        };
        // A graph has no length once its whole test is gone.
        let is_kept = |(graph, numbers): (&Graph, Vec<i64>)| {
            let is_kept =
                |&size| usize::try_from(size).is_ok_and(|size| graph.keeps_promises(size, &numbers));
            lengths.get(&graph.vertices).is_none_or(is_kept)
        };
        self.cells().all(is_in_range) && self.graphs.iter().zip(numbers).all(is_kept)
    }

    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for line in &self.lines {
            for (column, cell) in line.cells.iter().enumerate() {
                if column > 0 && !matches!(cell.value, Value::Letter(_)) {
                    text.push(b' ');
                }
                match cell.value {
                    Value::Number(number) => write!(text, "{number}").expect("memory takes any write"),
                    Value::Word(word) => text.extend_from_slice(word),
                    Value::Letter(letter) => text.push(letter),
                }
            }
            text.push(b'\n');
        }
        text
    }
}
