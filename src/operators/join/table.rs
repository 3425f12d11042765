//! Hash join. The right side's keys get dense ids, each with its rows. A left batch is probed whole into ids, and
//! the columns are gathered afterwards, in portions, since one row may have any number of matches.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::index::Index;
use super::layout::{ALONE, Join, Kind, gather};
use super::presence::Presence;
use crate::hashing::{AHEAD, NO_GROUP};
use crate::operators::keys::comparable_columns;
use crate::operators::row_sizes::RowSizes;
use crate::values::{Batch, Result, rows_where};

/// In place of an id: the left row is left out. [`ALONE`] stands in for one too.
const SKIP: u32 = NO_GROUP;

/// The right side, or as much of it as fits in memory.
pub struct Table {
    join: Arc<Join>,
    right: Batch,
    /// Of the right columns in the output.
    sizes: RowSizes,
    index: Index,
    presence: Option<Presence>,
    /// By id, for joins that keep the right rows without a match.
    matched: Vec<AtomicBool>,
}

/// A probed left batch.
pub struct Matches {
    table: Arc<Table>,
    left: Batch,
    ids: Vec<u32>,
    rows: usize,
}

/// Some output of a probed batch: `rows` pairs, from a left row's `skipped`th match on.
pub struct Portion {
    left_row: usize,
    skipped: usize,
    pub rows: usize,
}

impl Table {
    pub fn build(join: Arc<Join>, parts: Vec<Batch>, shard_bits: u32) -> Result<Arc<Self>> {
        let (right, index, presence) = if join.holds_only_keys() {
            (join.right_side(vec![])?, Index::of_parts(parts, &join.keys.right, shard_bits)?, None)
        } else {
            let right = join.right_side(parts)?;
            let keys = Batch { columns: comparable_columns(&right, &join.keys.right), rows: right.rows };
            // It has no bit for null.
            let presence = join.keys.null_safe.is_empty().then(|| Presence::of(&keys.columns)).flatten();
            (right, Index::build(&keys, shard_bits, join.kind.has_right_columns())?, presence)
        };
        let tracked = if join.kind.keeps_unmatched_right() { index.id_limit() } else { 0 };
        let (sizes, matched) = (join.right_sizes(&right), (0..tracked).map(|_| AtomicBool::new(false)).collect());
        Ok(Arc::new(Self { join, right, sizes, index, presence, matched }))
    }

    pub fn bytes(&self) -> usize {
        self.right.bytes() + self.index.bytes() + self.presence.as_ref().map_or(0, Presence::bytes)
    }

    /// Whether each left row gives one row at most, and there are no others.
    pub fn adds_no_rows(&self) -> bool {
        match self.join.kind {
            Kind::LeftSemi | Kind::LeftAnti => true,
            Kind::Inner | Kind::Left => self.index.keys_are_unique(),
            Kind::Right | Kind::Full => false,
        }
    }

    /// Whether it makes no row wider by more than `bytes`.
    pub fn adds_at_most(&self, bytes: usize) -> bool {
        self.sizes.are_alike() && self.sizes.flat <= bytes
    }

    /// When the right side comes in several tables, `found` carries over which left rows have had a match, and only
    /// the `last` table settles those that had none.
    pub fn probe(self: &Arc<Self>, left: Batch, found: &mut Vec<bool>, last: bool) -> Result<Matches> {
        let keys = Batch { columns: comparable_columns(&left, &self.join.keys.left), rows: left.rows };
        let mut ids = self.find(&keys)?;
        self.join.keys.skip_nulls(&left, &mut ids);
        if !self.matched.is_empty() {
            // Writing a mark that is there already would take its cache line from the other cores.
            let marks = ids.iter().filter(|&&id| id != SKIP).map(|&id| &self.matched[id as usize]);
            marks.filter(|mark| !mark.load(Relaxed)).for_each(|mark| mark.store(true, Relaxed));
        }
        if !matches!(self.join.kind, Kind::Inner | Kind::Right) {
            found.resize(left.rows, false);
            for (id, found) in ids.iter_mut().zip(found) {
                *found |= *id != SKIP;
                *id = match self.join.kind {
                    Kind::LeftSemi if last && *found => ALONE,
                    Kind::LeftSemi => SKIP,
                    _ if last && !*found => ALONE,
                    Kind::LeftAnti => SKIP,
                    _ => *id,
                };
            }
        }
        let rows = match self.index.keys_are_unique() {
            true => ids.iter().filter(|&&id| id != SKIP).count(),
            false => ids.iter().map(|&id| self.span(id).len()).sum(),
        };
        Ok(Matches { table: self.clone(), left, ids, rows })
    }

    fn find(&self, keys: &Batch) -> Result<Vec<u32>> {
        let candidates = self.presence.as_ref().and_then(|presence| presence.candidates(&keys.columns));
        let Some(rows) = candidates.filter(|rows| rows.len() < keys.rows / 2) else { return self.index.find(keys) };
        let mut ids = vec![SKIP; keys.rows];
        rows.iter().zip(self.index.find(&keys.take(rows.clone())?)?).for_each(|(&row, id)| ids[row as usize] = id);
        Ok(ids)
    }

    /// The right rows that no probe has matched, if the join keeps them.
    pub fn unmatched(&self) -> Vec<u32> {
        let ids = (0..).zip(&self.matched).filter(|&(id, matched)| !matched.load(Relaxed) && self.index.is_used(id));
        let mut rows: Vec<_> =
            ids.flat_map(|(id, _)| self.span(id).map(move |place| self.index.row_at(id, place))).collect();
        rows.sort_unstable();
        rows
    }

    pub fn without_left(&self, rows: Vec<u32>) -> Result<Batch> {
        self.join.without_left(&self.right, rows)
    }

    #[inline]
    fn span(&self, id: u32) -> Range<usize> {
        match id {
            SKIP => 0..0,
            ALONE => 0..1,
            _ => self.index.span(id),
        }
    }
}

impl Matches {
    pub fn all(&self) -> Portion {
        Portion { left_row: 0, skipped: 0, rows: self.rows }
    }

    /// Each has at least one pair.
    pub fn portions(&self, most_rows: usize, most_bytes: usize) -> impl Iterator<Item = Portion> + use<'_> {
        let (table, sizes) = (&self.table, self.left_sizes());
        let are_alike = sizes.are_alike() && table.sizes.are_alike();
        let most_rows = (most_bytes / (sizes.flat + table.sizes.flat).max(1)).clamp(1, most_rows.max(1));
        let (mut left_row, mut skipped, mut remaining) = (0, 0, self.rows);
        std::iter::from_fn(move || {
            let (mut portion, mut bytes) = (Portion { left_row, skipped, rows: 0 }, 0);
            while portion.rows < most_rows.min(remaining) && bytes < most_bytes {
                let (id, span) = (self.ids[left_row], table.span(self.ids[left_row]));
                let count = (span.len() - skipped).min(if are_alike { most_rows - portion.rows } else { 1 });
                if !are_alike && count > 0 {
                    let right_row = (id != ALONE).then(|| table.index.row_at(id, span.start + skipped));
                    bytes += sizes.of(left_row) + right_row.map_or(0, |row| table.sizes.of(row as usize));
                }
                portion.rows += count;
                (left_row, skipped) =
                    if skipped + count == span.len() { (left_row + 1, 0) } else { (left_row, skipped + count) };
            }
            remaining -= portion.rows;
            (portion.rows > 0).then_some(portion)
        })
    }

    /// Whether all pairs together take no more than about `bytes`.
    pub fn fit_in(&self, bytes: usize) -> bool {
        let (left, right) = (self.left_sizes(), &self.table.sizes);
        match left.are_alike() && right.are_alike() {
            true => self.rows * (left.flat + right.flat) <= bytes,
            false => self.portions(usize::MAX, bytes).nth(1).is_none(),
        }
    }

    fn left_sizes(&self) -> RowSizes {
        self.table.join.left_sizes(&self.left)
    }

    pub fn left_rows(&self) -> usize {
        self.left.rows
    }

    /// The left and the right row of each pair.
    fn pairs(&self, Portion { mut left_row, mut skipped, rows }: Portion) -> (Vec<u32>, Vec<u32>) {
        let index = &self.table.index;
        let right_row = |id, place| if id == ALONE { ALONE } else { index.row_at(id, place) };
        if rows == self.rows && index.keys_are_unique() {
            let left = rows_where(self.ids.iter().enumerate().map(|(row, &id)| (row as u32, id != SKIP)));
            let ids = left.iter().map(|&row| self.ids[row as usize]);
            let right = ids.map(|id| if id == ALONE { ALONE } else { index.only_row(id) }).collect();
            return (left, right);
        }
        let (mut left, mut right) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        while left.len() < rows {
            let (id, later) = (self.ids[left_row], self.ids[(left_row + AHEAD).min(self.ids.len() - 1)]);
            index.prefetch(later, self.table.span(later).start);
            for place in self.table.span(id).skip(std::mem::take(&mut skipped)).take(rows - left.len()) {
                left.push(left_row as u32);
                right.push(right_row(id, place));
            }
            left_row += 1;
        }
        (left, right)
    }

    pub fn gather(&self, portion: Portion) -> Result<Batch> {
        let (left, right) = self.pairs(portion);
        gather(&self.table.join.columns, (&self.left, left), (&self.table.right, right))
    }
}
