//! The cells that inference looks at. PHP chooses the types; this only spares it the cells that add nothing.

use std::fs::File;
use std::ops::Range;

use bumpalo::Bump;
use foldhash::HashSet;
use serde::Deserialize;

use super::cells::{Records, trim_spaces};
use super::index::{Index, Table};
use crate::memory::read_at;
use crate::values::{ByteString, parse};

const BLOCK_BYTES: u64 = 256 << 10;

#[derive(Deserialize)]
pub struct SampleRequest {
    pub path: ByteString,
    pub table: Table,
    pub body: Range<u64>,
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

/// A column's distinct cells, where the first plain integer, float, date, datetime or text stands for all like it.
#[derive(Default)]
pub struct Witnesses {
    pub cells: Vec<Vec<u8>>,
    seen: HashSet<Vec<u8>>,
    has_kind: [bool; 7],
}

impl Witnesses {
    fn add(&mut self, cell: &[u8], null_values: &[ByteString]) {
        let is_null = || null_values.iter().any(|null| null.0 == trim_spaces(cell));
        let is_new = match plain_kind(cell).filter(|_| !is_null()) {
            Some(kind) => !std::mem::replace(&mut self.has_kind[kind], true),
            None => !cell.is_empty() && !self.seen.contains(cell) && self.seen.insert(cell.to_vec()),
        };
        if is_new {
            self.cells.push(cell.to_vec());
        }
    }
}

fn plain_kind(cell: &[u8]) -> Option<usize> {
    if !matches!(cell, [b'0'..=b'9' | b'-', ..]) {
        is_surely_text(cell).then_some(6)
    } else if parse::integer(cell).is_some() {
        (cell.len() <= parse::EXACT_DIGITS).then_some(0)
    } else if parse::datetime(cell).is_some() {
        Some(if cell.len() == "YYYY-MM-DD".len() { 1 } else { 2 })
    } else {
        // The point in 1.234 might group thousands, and that in 1.5 cannot, and 1e5 has none: PHP must see each.
        let unsigned = cell.strip_prefix(b"-").unwrap_or(cell);
        let may_group =
            unsigned.len() <= 7 && matches!(unsigned, [b'1'..=b'9', .., b'.', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']);
        parse::float(cell).map(|_| if cell.contains(&b'.') { 3 + usize::from(may_group) } else { 5 })
    }
}

/// Whether it starts with a letter, and not as a boolean, a float, a UUID or a date can.
fn is_surely_text(cell: &[u8]) -> bool {
    const STARTS: [&[u8; 3]; 16] = [
        b"tru", b"fal", b"nan", b"inf", b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct",
        b"nov", b"dec",
    ];
    // Of the other characters, some spaces, a minus and an apostrophe occur in numbers.
    let is_letter = matches!(cell, [b'a'..=b'z' | b'A'..=b'Z' | 0xc3..=0xe1 | 0xe3.., ..]);
    is_letter
        && cell.first_chunk().is_none_or(|start: &[u8; 3]| !STARTS.contains(&&start.map(|byte| byte | 0x20)))
        && cell.first_chunk::<8>().is_none_or(|start| !start.iter().all(u8::is_ascii_hexdigit))
}

/// `None` leaves the file to PHP's sampler: it cannot be read, or has a corrupt or very long record.
pub fn sample(request: &SampleRequest) -> Option<Sample> {
    let handle = File::open(request.path.as_path()).ok()?;
    let columns = (0..request.table.width).map(|_| Witnesses::default()).collect();
    let mut sample = Sample { columns, rows: 0, bytes: 0, complete: false };
    let size = request.body.end.saturating_sub(request.body.start);
    let is_enough = |rows, bytes| rows >= request.rows && bytes >= request.bytes;

    while sample.bytes < size {
        let start = request.body.start + sample.bytes;
        let range = start..request.body.end.min(start + BLOCK_BYTES);
        let mut bytes = read_at(&handle, start, (range.end - start) as usize).ok()?;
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
            records
                .column(position, &scratch)
                .take(taken)
                .for_each(|cell| witnesses.add(cell.bytes(), &request.null_values));
        }
        if last.is_some() {
            break;
        }
    }
    sample.complete = sample.bytes == size;
    Some(sample)
}
