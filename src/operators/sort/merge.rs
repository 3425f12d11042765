//! Merges sorted runs from disk, with one chunk of each in memory.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::sync::Arc;

use super::{Keyed, SortKey};
use crate::memory::Spilled;
use crate::values::{Batch, Result};

/// Sorted rows, in chunks that are not empty.
pub type Run = Vec<Spilled>;

pub struct Merge {
    by: Arc<Vec<SortKey>>,
    heap: BinaryHeap<Cursor>,
}

struct Cursor {
    /// Earlier runs hold earlier input, so they win ties.
    run: usize,
    chunk: Keyed,
    row: usize,
    rest: std::vec::IntoIter<Spilled>,
    /// The chunk's place among those that the batch in progress draws on.
    source: Option<usize>,
}

impl Merge {
    pub fn new(runs: Vec<Run>, by: Arc<Vec<SortKey>>) -> Result<Self> {
        let mut heap = BinaryHeap::new();
        for (run, chunks) in runs.into_iter().enumerate() {
            let mut rest = chunks.into_iter();
            if let Some(first) = rest.next() {
                heap.push(Cursor { run, chunk: Keyed::presorted(first.read()?, &by)?, row: 0, rest, source: None });
            }
        }
        Ok(Self { by, heap })
    }

    /// The next rows, or `None` at the end.
    pub fn take(&mut self, rows: usize) -> Result<Option<Batch>> {
        let (mut sources, mut picks) = (Vec::new(), Vec::with_capacity(rows));
        while picks.len() < rows {
            let Some(mut least) = self.heap.peek_mut() else { break };
            let cursor = &mut *least;
            let source = *cursor.source.get_or_insert_with(|| {
                sources.push(cursor.chunk.batch.clone());
                sources.len() - 1
            });
            picks.push((source, cursor.row));
            cursor.row += 1;
            if cursor.row == cursor.chunk.rows() {
                match cursor.rest.next() {
                    Some(next) => {
                        (cursor.chunk, cursor.row, cursor.source) = (Keyed::presorted(next.read()?, &self.by)?, 0, None)
                    }
                    None => drop(PeekMut::pop(least)),
                }
            }
        }
        self.heap =
            std::mem::take(&mut self.heap).into_iter().map(|cursor| Cursor { source: None, ..cursor }).collect();
        (!picks.is_empty()).then(|| Batch::interleave(&sources, &picks)?.compact()).transpose()
    }
}

impl Ord for Cursor {
    /// Reversed, as the heap gives its greatest first.
    fn cmp(&self, other: &Self) -> Ordering {
        (other.chunk.keys.row(other.row), other.run).cmp(&(self.chunk.keys.row(self.row), self.run))
    }
}

impl PartialOrd for Cursor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cursor {
    fn eq(&self, other: &Self) -> bool {
        self.run == other.run
    }
}

impl Eq for Cursor {}
