//! The cells that inference looks at. PHP chooses the types; this only spares it the cells that add nothing.

use std::ops::Range;

use bumpalo::Bump;
use foldhash::HashMap;
use serde::Deserialize;

use super::cells::{Cell, Records, trim_spaces};
use super::index::{Index, Table};
use super::shape::Shape;
use crate::formats::file_version::{FileVersion, PinnedFile};
use crate::values::ByteString;

const BLOCK_BYTES: u64 = 256 << 10;

#[derive(Deserialize)]
pub struct SampleRequest {
    pub path: ByteString,
    pub table: Table,
    pub version: FileVersion,
    pub body: Range<u64>,
    /// The bytes of the body that were sampled before.
    pub skipped: u64,
    /// Sampling goes on until it has both this many rows and this many bytes.
    pub rows: u64,
    pub bytes: u64,
    pub null_values: Vec<ByteString>,
}

pub struct Sample {
    pub columns: Vec<Witnesses>,
    pub rows: u64,
    pub bytes: u64,
    pub complete: bool,
}

/// A column's distinct cells in the order of their first appearance, where the first of a shape stands for all.
#[derive(Default)]
pub struct Witnesses {
    pub cells: Vec<Vec<u8>>,
    /// How many cells each stands for.
    pub counts: Vec<u64>,
    /// Most columns have a handful, which are found sooner in a list than by a hash.
    by_shape: Vec<(Shape, usize)>,
    by_text: HashMap<Vec<u8>, usize>,
}

impl Witnesses {
    #[inline(always)]
    fn add(&mut self, cell: Cell, null_values: &[ByteString]) {
        if cell.length == 0 || null_values.iter().any(|null| null.0 == trim_spaces(cell.bytes())) {
            return;
        }
        let shape = Shape::of(cell);
        let known = match shape {
            Some(shape) => self.by_shape.iter().find(|(known, _)| *known == shape).map(|(_, place)| place),
            None => self.by_text.get(cell.bytes()),
        };
        match known {
            Some(&place) => self.counts[place] += 1,
            None => self.add_first(cell.bytes(), shape),
        }
    }

    #[cold]
    fn add_first(&mut self, cell: &[u8], shape: Option<Shape>) {
        match shape {
            Some(shape) => self.by_shape.push((shape, self.cells.len())),
            None => _ = self.by_text.insert(cell.into(), self.cells.len()),
        }
        self.cells.push(cell.to_vec());
        self.counts.push(1);
    }
}

/// `None` leaves the file to PHP's sampler: it cannot be read, or has a corrupt or very long record.
pub fn sample(request: &SampleRequest) -> Option<Sample> {
    let handle = PinnedFile::open(request.path.as_path(), request.version.clone()).ok()?;
    let columns = (0..request.table.width).map(|_| Witnesses::default()).collect();
    let mut sample = Sample { columns, rows: 0, bytes: 0, complete: false };
    let first = request.body.start + request.skipped;
    let size = request.body.end.saturating_sub(first);
    let is_enough = |rows, bytes| rows >= request.rows && bytes >= request.bytes;

    while sample.bytes < size {
        let start = first + sample.bytes;
        let range = start..request.body.end.min(start + BLOCK_BYTES);
        let mut bytes = handle.read_at(start, (range.end - start) as usize).ok()?;
        if range.end == request.body.end {
            bytes.push(b'\n');
        }
        let index = Index::scan_part(&bytes, request.table.dialect);
        let records = Records::new(&bytes, &index, &request.table).filter(|_| index.consumed() > 0)?;

        let bytes_through = |record: usize| {
            let end = records.end_of(record, &index);
            let end = end + usize::from(bytes[end - 1..].starts_with(b"\r\n"));
            size.min(sample.bytes + end as u64)
        };
        let could_end = is_enough(sample.rows + records.count() as u64, sample.bytes + bytes.len() as u64);
        let last = (0..if could_end { records.count() } else { 0 })
            .find(|&record| is_enough(sample.rows + record as u64 + 1, bytes_through(record)));
        let taken = last.map_or(records.count(), |last| last + 1);
        sample.bytes = last.map_or(size.min(sample.bytes + index.consumed() as u64), bytes_through);
        sample.rows += taken as u64;

        let scratch = Bump::new();
        for (position, witnesses) in sample.columns.iter_mut().enumerate() {
            records.column(position, &scratch).take(taken).for_each(|cell| witnesses.add(cell, &request.null_values));
        }
        if last.is_some() {
            break;
        }
    }
    sample.complete = sample.bytes == size;
    Some(sample)
}
