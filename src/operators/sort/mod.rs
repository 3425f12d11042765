//! A stable sort. Keys become bytes that compare in the wanted order; only small entries that point to rows are
//! sorted, and the columns are gathered once, at the end.

mod merge;

use std::cmp::Ordering;
use std::ops::Range;

use arrow_row::Rows;
use arrow_schema::SortOptions;
use rayon::slice::ParallelSliceMut;
use serde::Deserialize;

pub use merge::{Merge, Run};

use super::keys::encode;
use crate::values::{Batch, Result};

#[derive(Clone, Debug, Deserialize)]
pub struct SortKey {
    column: usize,
    descending: bool,
    nulls_first: bool,
}

impl SortKey {
    /// For bringing equal values together.
    pub fn any_order(column: usize) -> Self {
        Self { column, descending: false, nulls_first: true }
    }

    /// The same key, after a column has been put in front of the others.
    pub fn shifted(self) -> Self {
        Self { column: self.column + 1, ..self }
    }

    pub fn column(&self) -> usize {
        self.column
    }
}

/// A batch with its keys.
pub struct Keyed {
    batch: Batch,
    keys: Rows,
}

impl Keyed {
    pub fn new(batch: Batch, by: &[SortKey]) -> Result<Self> {
        let keys = by.iter().map(|&SortKey { column, descending, nulls_first }| {
            (&batch.columns[column], SortOptions { descending, nulls_first })
        });
        Ok(Self { keys: encode(keys)?, batch })
    }

    pub fn rows(&self) -> usize {
        self.batch.rows
    }

    /// The memory that sorting these rows takes.
    pub fn bytes(&self) -> usize {
        self.batch.bytes() + self.keys.size() + self.batch.rows * size_of::<Entry>()
    }
}

/// The start of a key settles most comparisons without a jump to the rest.
#[derive(Clone, Copy)]
struct Entry {
    prefix: [u64; 3],
    batch: u32,
    row: u32,
}

pub struct Sorted {
    batches: Vec<Batch>,
    entries: Vec<Entry>,
}

impl Sorted {
    /// Orders the first `limit` rows of the parts, which come in input order.
    pub fn new(parts: Vec<Keyed>, limit: usize) -> Self {
        let mut entries = Vec::with_capacity(parts.iter().map(|part| part.batch.rows).sum());
        for (batch, part) in (0..).zip(&parts) {
            entries.extend((0..).zip(&part.keys).map(|(row, key)| Entry { prefix: prefix(key.data()), batch, row }));
        }
        let key = |entry: &Entry| parts[entry.batch as usize].keys.row(entry.row as usize).data();
        let order = |a: &Entry, b: &Entry| -> Ordering {
            a.prefix.cmp(&b.prefix).then_with(|| key(a).cmp(key(b)).then((a.batch, a.row).cmp(&(b.batch, b.row))))
        };
        if limit < entries.len() {
            entries.select_nth_unstable_by(limit, order);
            entries.truncate(limit);
        }
        // Off the pool, a parallel sort would start rayon's global one, which does not survive a fork.
        match rayon::current_thread_index() {
            Some(_) => entries.par_sort_unstable_by(order),
            None => entries.sort_unstable_by(order),
        }
        Self { batches: parts.into_iter().map(|part| part.batch).collect(), entries }
    }

    pub fn rows(&self) -> usize {
        self.entries.len()
    }

    pub fn gather(&self, rows: Range<usize>) -> Result<Batch> {
        let picks: Vec<_> = self.entries[rows].iter().map(|entry| (entry.batch as usize, entry.row as usize)).collect();
        Batch::interleave(&self.batches, &picks)?.compact()
    }
}

/// The first `limit` rows of the parts, in order. There must be a part, and a limit above zero.
pub fn top(parts: Vec<Keyed>, limit: usize, by: &[SortKey]) -> Result<Keyed> {
    let sorted = Sorted::new(parts, limit);
    Keyed::new(sorted.gather(0..sorted.rows())?, by)
}

fn prefix(key: &[u8]) -> [u64; 3] {
    let mut bytes = [0; 24];
    let length = key.len().min(bytes.len());
    bytes[..length].copy_from_slice(&key[..length]);
    let words = bytes.as_chunks::<8>().0;
    [0, 1, 2].map(|word| u64::from_be_bytes(words[word]))
}
