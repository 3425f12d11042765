//! The records that a text format cannot turn into rows. The block goes on without them, and PHP judges just those.
//! Lines are counted here, so this is also where good rows learn their places.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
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

/// What a source wants to know of its blocks besides their rows.
#[derive(Clone, Copy, Default)]
pub struct Notes {
    pub rejects: bool,
    pub places: bool,
}

/// Where a format notes a block's bad records, in any order, and where its rows start.
pub struct Rejects {
    found: Option<Vec<Found>>,
    row_starts: Option<Vec<usize>>,
}

struct Found {
    bytes: Range<usize>,
    row: usize,
    has_row: bool,
}

/// A block of a source that wants `Notes`.
pub struct Checked {
    /// The good rows, or `None` if PHP must read all the records.
    pub rows: Option<Batch>,
    /// Where the records are in the file.
    pub range: Range<u64>,
    /// For a format that numbers its records, how many come before them.
    pub records_before: Option<u64>,
    /// Each reject's offset in the file, the lines of the block above it, and its text.
    pub rejects: Batch,
    /// For each reject, the good rows before it.
    pub places: Vec<usize>,
    pub lines: usize,
}

impl Rejects {
    pub fn new(wanted: Notes) -> Self {
        Self { found: wanted.rejects.then(Vec::new), row_starts: wanted.places.then(Vec::new) }
    }

    pub fn are_wanted(&self) -> bool {
        self.found.is_some()
    }

    /// Where the next rows of the batch start, counted from the block's first record.
    #[inline]
    pub fn note_rows(&mut self, starts: impl IntoIterator<Item = usize>) {
        if let Some(noted) = &mut self.row_starts {
            noted.extend(starts);
        }
    }

    /// `bytes` counts from the block's first record. The record stands before `row` of the batch or, if it `has_row`,
    /// has left that row, which is dropped. `None` if the source has no rejects, so that the block is declined.
    pub fn add(&mut self, bytes: Range<usize>, row: usize, has_row: bool) -> Option<()> {
        self.found.as_mut().map(|found| found.push(Found { bytes, row, has_row }))
    }

    /// `pieces` are the block's whole records, which stand at `range` in the file. No batch declines them all.
    pub fn check(
        self,
        batch: Option<Batch>,
        pieces: &[&[u8]],
        range: Range<u64>,
        breaks: LineBreaks,
    ) -> Result<Checked> {
        let mut found = self.found.filter(|_| batch.is_some()).unwrap_or_default();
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
        let placed = batch.map(|batch| match &self.row_starts {
            Some(starts) => with_places(batch, starts, pieces, range.start, breaks),
            None => batch,
        });
        let rows = placed.map(|batch| without(batch, &dropped)).transpose()?;
        Ok(Checked { rows, range, records_before: None, rejects, places, lines })
    }
}

impl Checked {
    /// For a format without rejects, whose offsets are the numbers of its records, from 1.
    pub fn numbered_after(self, before: u64) -> Self {
        let numbered = |rows: Batch| {
            let numbers = Int64Array::from_iter_values((1..=rows.rows as u64).map(|row| (before + row).cast_signed()));
            let position = rows.columns.len() - 2;
            rows.with_column(position, Arc::new(numbers))
        };
        Self { rows: self.rows.map(numbered), records_before: Some(before), ..self }
    }
}

fn with_places(batch: Batch, starts: &[usize], pieces: &[&[u8]], first_byte: u64, breaks: LineBreaks) -> Batch {
    let mut lines_above = Vec::with_capacity(starts.len());
    let (mut rows, mut lines, mut piece_start) = (starts.iter().peekable(), 0, 0);
    for piece in pieces {
        for end in breaks.ends(piece) {
            while rows.next_if(|&&start| start <= piece_start + end).is_some() {
                lines_above.push(lines);
            }
            lines += 1;
        }
        piece_start += piece.len();
    }
    // Where records are not lines, some start after the last break.
    lines_above.resize(starts.len(), lines);
    let offsets = starts.iter().map(|&start| (first_byte + start as u64).cast_signed());
    let position = batch.columns.len() - 2;
    let batch = batch.with_column(position, Arc::new(Int64Array::from_iter_values(offsets)));
    with_lines_added(batch, |row| lines_above[row])
}

/// Adds to the last column, which holds the line of each row.
pub fn with_lines_added(batch: Batch, more: impl Fn(usize) -> i64) -> Batch {
    let position = batch.columns.len() - 1;
    let lines = batch.columns[position].as_primitive::<Int64Type>().values().iter().enumerate();
    let lines = Int64Array::from_iter_values(lines.map(|(row, line)| line + more(row)));
    batch.with_column(position, Arc::new(lines))
}

impl LineBreaks {
    /// The last byte of each line.
    fn ends(self, text: &[u8]) -> impl Iterator<Item = usize> {
        let other = if matches!(self, Self::Any) { b'\r' } else { b'\n' };
        memchr::memchr2_iter(b'\n', other, text).filter(|&at| !text[at..].starts_with(b"\r\n"))
    }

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
