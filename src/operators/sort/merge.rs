//! Merges sorted runs in rounds. Each round loads a few chunks of every run, and gives the rows that no
//! unread chunk can come before. Both the loading and the merging of a round can be shared among workers.

use std::collections::VecDeque;
use std::sync::Arc;

use super::sorted::{Keyed, Sorted};
use crate::memory::Spilled;
use crate::values::{Batch, Result};

/// Sorted rows.
pub type Run = Vec<Chunk>;

/// It may have no rows.
pub enum Chunk {
    OnDisk(Spilled),
    /// A section of rows that never left memory.
    Held(Arc<Sorted>, usize),
}

impl Chunk {
    pub fn read(&self) -> Result<Batch> {
        match self {
            Self::OnDisk(spilled) => spilled.read(),
            Self::Held(sorted, section) => sorted.gather(*section),
        }
    }
}

/// Earlier runs hold earlier input, so they win ties.
pub struct Merge(Vec<Cursor>);

struct Cursor {
    loaded: VecDeque<Arc<Keyed>>,
    /// The rows of the first chunk that have been given.
    given: usize,
    unread: std::vec::IntoIter<Chunk>,
}

impl Merge {
    pub fn new(runs: Vec<Run>) -> Self {
        Self(
            runs.into_iter().map(|run| Cursor { loaded: VecDeque::new(), given: 0, unread: run.into_iter() }).collect(),
        )
    }

    /// The chunks to load, each with its run, so that every run has `depth` of them.
    pub fn wanted(&mut self, depth: usize) -> Vec<(usize, Chunk)> {
        let chunks = self.0.iter_mut().enumerate().flat_map(|(run, cursor)| {
            cursor.unread.by_ref().take(depth - cursor.loaded.len()).map(move |chunk| (run, chunk))
        });
        chunks.collect()
    }

    pub fn add(&mut self, run: usize, chunk: Keyed) {
        self.0[run].loaded.extend((chunk.rows() > 0).then(|| Arc::new(chunk)));
    }

    /// The next rows, in sections of about `rows`; or `None` at the end. No chunk may be wanted.
    pub fn round(&mut self, rows: usize) -> Option<Sorted> {
        let unfinished = self.0.iter().enumerate().filter(|(_, cursor)| cursor.unread.len() > 0);
        let last_chunks: Vec<_> =
            unfinished.filter_map(|(run, cursor)| Some((cursor.loaded.back()?.clone(), run))).collect();
        let bound = last_chunks.iter().map(|(chunk, run)| (chunk.keys.row(chunk.rows() - 1), *run)).min();

        let (mut parts, mut ranges) = (Vec::new(), Vec::new());
        for (run, cursor) in self.0.iter_mut().enumerate() {
            while let Some(chunk) = cursor.loaded.front().cloned() {
                let end =
                    chunk.end_of(cursor.given..chunk.rows(), |key, _| bound.is_none_or(|bound| (key, run) <= bound));
                let (range, is_spent) = (cursor.given..end, end == chunk.rows());
                if !range.is_empty() {
                    parts.push(chunk);
                    ranges.push(range);
                }
                cursor.given = if is_spent { 0 } else { end };
                if cursor.loaded.pop_front_if(|_| is_spent).is_none() {
                    break;
                }
            }
        }
        (!parts.is_empty()).then(|| Sorted::new(parts, ranges, rows))
    }
}
