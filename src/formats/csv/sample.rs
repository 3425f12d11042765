//! The cells that inference looks at. PHP chooses the types; this only spares it the cells that add nothing.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use bumpalo::Bump;
use serde::Deserialize;

use super::cells::Records;
use super::dialect::Dialect;
use super::index::{Index, Table};
use crate::formats::file_version::{FileVersion, PinnedFile};
use crate::formats::parsing::{CellTable, DateFormats, Witnesses, of_column};
use crate::values::{ByteString, map_in_parallel};

const BLOCK_BYTES: u64 = 256 << 10;

#[derive(Deserialize)]
pub struct SampleRequest {
    /// `None` if PHP supplies the text that follows what was sampled before.
    pub path: Option<ByteString>,
    pub table: Table,
    pub version: Option<FileVersion>,
    pub body: Range<u64>,
    /// The bytes of the body that were sampled before.
    pub skipped: u64,
    /// Sampling goes on until it has both this many rows and this many bytes.
    pub rows: u64,
    pub bytes: u64,
    pub null_values: Vec<ByteString>,
    /// Whether a record with too few cells is a row.
    pub pads_short_records: bool,
    /// By the place of a cell.
    pub date_formats: Vec<(usize, DateFormats)>,
}

pub struct Sample {
    pub columns: Vec<Witnesses>,
    pub rows: u64,
    pub bytes: u64,
    pub complete: bool,
    /// Whether no corrupt record was passed over.
    pub clean: bool,
}

impl SampleRequest {
    /// About how many will be looked at.
    pub fn likely_bytes(&self) -> u64 {
        self.bytes.min(self.body.end.saturating_sub(self.body.start + self.skipped))
    }

    /// PHP may still find a row in a short record or one whose surplus cells are empty, and nothing in a blank one.
    fn is_surely_corrupt(&self, bytes: &[u8], index: &Index, fields: Range<usize>) -> bool {
        let Dialect { separator, enclosure } = self.table.dialect;
        let has_text = |fields| {
            bytes[index.bytes_of(bytes, fields)]
                .iter()
                .any(|byte| ![separator, enclosure, b' ', b'\t', b'\r', b'\n'].contains(byte))
        };
        match fields.len().cmp(&self.table.width) {
            Ordering::Less => !self.pads_short_records && has_text(fields),
            Ordering::Equal => true,
            Ordering::Greater => has_text(fields.start + self.table.width..fields.end),
        }
    }
}

/// `None` leaves the file to PHP's sampler: it cannot be read, or has a doubtful or very long record.
pub fn sample(request: &SampleRequest, supplied: &[u8]) -> Option<Sample> {
    let handle = match &request.path {
        Some(path) => Some(PinnedFile::open(path.as_path(), request.version.clone()?).ok()?),
        None => None,
    };
    let columns = (0..request.table.width).map(|_| Witnesses::default()).collect();
    let mut sample = Sample { columns, rows: 0, bytes: 0, complete: false, clean: true };
    let first = request.body.start + request.skipped;
    let size = request.body.end.saturating_sub(first);
    let is_enough = |rows, bytes| rows >= request.rows && bytes >= request.bytes;

    while sample.bytes < size {
        let start = first + sample.bytes;
        let range = start..request.body.end.min(start + BLOCK_BYTES);
        let length = (range.end - start) as usize;
        let mut bytes = match &handle {
            Some(handle) => Cow::Owned(handle.read_at(start, length).ok()?),
            None => Cow::Borrowed(supplied.get(sample.bytes as usize..)?.get(..length)?),
        };
        if range.end == request.body.end {
            bytes.to_mut().push(b'\n');
        }
        let index = Index::scan_part(&bytes, request.table.dialect);
        let mut rows_before_corrupt = None;
        let records = Records::new(&bytes, &index, &request.table, |fields, row| {
            rows_before_corrupt.get_or_insert(row);
            request.is_surely_corrupt(&bytes, &index, fields).then_some(())
        });
        let records = records.filter(|_| index.consumed() > 0)?;

        let bytes_through = |record: usize| size.min(sample.bytes + records.bytes_of(record, &index).end as u64);
        let could_end = is_enough(sample.rows + records.count() as u64, sample.bytes + bytes.len() as u64);
        let last = (0..if could_end { records.count() } else { 0 })
            .find(|&record| is_enough(sample.rows + record as u64 + 1, bytes_through(record)));
        let taken = last.map_or(records.count(), |last| last + 1);
        sample.bytes = last.map_or(size.min(sample.bytes + index.consumed() as u64), bytes_through);
        sample.rows += taken as u64;
        sample.clean &= rows_before_corrupt.is_none_or(|rows| last.is_some_and(|last| last < rows));

        let add_column = |(position, witnesses): (usize, &mut Witnesses)| {
            let scratch = Bump::new();
            let (cells, formats) = (records.column(position, &scratch), of_column(&request.date_formats, position));
            cells.take(taken).for_each(|cell| witnesses.add(cell, &request.null_values, formats));
            Ok(())
        };
        map_in_parallel(sample.columns.iter_mut().enumerate().collect(), add_column).ok()?;
        let has_next_block = size.min(sample.bytes + BLOCK_BYTES) <= supplied.len() as u64;
        if last.is_some() || handle.is_none() && !has_next_block {
            break;
        }
    }
    sample.complete = sample.bytes == size;
    Some(sample)
}
