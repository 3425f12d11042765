//! The records that a text format cannot turn into rows. The block goes on without them, and PHP judges just those.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{BinaryViewArray, Int64Array};
use arrow_buffer::BooleanBufferBuilder;

use crate::values::{Batch, Result};

/// What ends a line in a format's line numbers.
#[derive(Clone, Copy)]
pub enum LineBreaks {
    LineFeed,
    /// LF, CRLF or CR.
    Any,
}

/// Where a format notes a block's bad records, in any order.
pub struct Rejects(Option<Vec<Found>>);

struct Found {
    bytes: Range<usize>,
    row: usize,
    has_row: bool,
}

/// A block of a source that has rejects.
pub struct Checked {
    /// The good rows, or `None` if PHP must read all the records.
    pub rows: Option<Batch>,
    /// Where the records are in the file.
    pub range: Range<u64>,
    /// Each reject's offset in the file, the lines of the block above it, and its text.
    pub rejects: Batch,
    /// For each reject, the good rows before it.
    pub places: Vec<usize>,
    pub lines: usize,
}

impl Rejects {
    pub fn new(are_wanted: bool) -> Self {
        Self(are_wanted.then(Vec::new))
    }

    pub fn are_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// `bytes` counts from the block's first record. The record stands before `row` of the batch or, if it `has_row`,
    /// has left that row, which is dropped. `None` if the source has no rejects, so that the block is declined.
    pub fn add(&mut self, bytes: Range<usize>, row: usize, has_row: bool) -> Option<()> {
        self.0.as_mut().map(|found| found.push(Found { bytes, row, has_row }))
    }

    /// `pieces` are the block's whole records, which stand at `range` in the file. No batch declines them all.
    pub fn check(
        self,
        batch: Option<Batch>,
        pieces: &[&[u8]],
        range: Range<u64>,
        breaks: LineBreaks,
    ) -> Result<Checked> {
        let mut found = self.0.filter(|_| batch.is_some()).unwrap_or_default();
        found.sort_unstable_by_key(|record| record.bytes.start);
        found.dedup_by_key(|record| record.bytes.start);

        let (mut texts, mut lines_above) = (Vec::new(), Vec::new());
        let (mut records, mut lines, mut start) = (found.iter().peekable(), 0, 0);
        for piece in pieces {
            let mut counted = 0;
            while let Some(record) = records.next_if(|record| record.bytes.start < start + piece.len()) {
                let from = record.bytes.start - start;
                lines += breaks.count(&piece[std::mem::replace(&mut counted, from)..from]);
                lines_above.push(lines as i64);
                texts.push(&piece[from..record.bytes.end - start]);
            }
            lines += breaks.count(&piece[counted..]);
            start += piece.len();
        }
        let offsets = found.iter().map(|record| (range.start + record.bytes.start as u64).cast_signed());
        let rejects = Batch {
            columns: vec![
                Arc::new(Int64Array::from_iter_values(offsets)),
                Arc::new(Int64Array::from(lines_above)),
                Arc::new(BinaryViewArray::from_iter_values(texts)),
            ],
            rows: found.len(),
        };

        let (mut places, mut dropped) = (Vec::new(), Vec::new());
        for record in &found {
            places.push(record.row - dropped.len());
            dropped.extend(record.has_row.then_some(record.row));
        }
        let rows = batch.map(|batch| without(batch, &dropped)).transpose()?;
        Ok(Checked { rows, range, rejects, places, lines })
    }
}

impl LineBreaks {
    fn count(self, text: &[u8]) -> usize {
        let lone_returns = match self {
            Self::LineFeed => 0,
            Self::Any => memchr::memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n')).count(),
        };
        memchr::memchr_iter(b'\n', text).count() + lone_returns
    }
}

fn without(batch: Batch, rows: &[usize]) -> Result<Batch> {
    if rows.is_empty() {
        return Ok(batch);
    }
    let mut kept = BooleanBufferBuilder::new(batch.rows);
    kept.append_n(batch.rows, true);
    rows.iter().for_each(|&row| kept.set_bit(row, false));
    batch.filter(&kept.finish().into())
}
