use std::ops::Range;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::byte_set::ByteSet;
use super::index::{Index, QuotedEmpty, Table};
use crate::formats::parsing::{Cell, CellTable, trim_spaces};

/// Well-formed records, ready to be read by column.
pub struct Records<'a> {
    bytes: &'a [u8],
    starts: &'a [u32],
    first_fields: Vec<u32>,
    table: &'a Table,
    /// A cell that starts with any other byte is taken as it is.
    unusual_starts: ByteSet,
}

impl<'a> Records<'a> {
    /// `corrupt` gets the fields of each record that is no row for its form, and the rows before it. `None` if it gives
    /// `None`.
    pub fn new(
        bytes: &'a [u8],
        index: &'a Index,
        table: &'a Table,
        corrupt: impl FnMut(Range<usize>, usize) -> Option<()>,
    ) -> Option<Self> {
        let is_malformed =
            |record: &[u8]| record.contains(&table.dialect.enclosure) && Index::scan(record, table.dialect).malformed;
        let first_fields = index.rows_or(bytes, table, is_malformed, corrupt)?;
        let unusual_starts =
            if table.is_padded { ByteSet::ALL } else { ByteSet::of(&[table.dialect.enclosure, b' ', b'\'']) };
        Some(Self { bytes, starts: &index.starts, first_fields, table, unusual_starts })
    }

    /// Where each record starts.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        self.first_fields.iter().map(|&field| self.starts[field as usize] as usize)
    }

    /// Where a record stands, with its line break.
    pub fn bytes_of(&self, record: usize, index: &Index) -> Range<usize> {
        let first = self.first_fields[record];
        let own_break = index.breaks.partition_point(|&place| place <= first);
        index.bytes_of(self.bytes, first as usize..index.breaks[own_break] as usize)
    }
}

impl CellTable for Records<'_> {
    fn count(&self) -> usize {
        self.first_fields.len()
    }

    fn is_empty_text(&self, record: usize, position: usize) -> bool {
        let first = self.first_fields[record] as usize;
        let text =
            |from: usize, to: usize| &self.bytes[self.starts[first + from] as usize..self.starts[first + to] as usize];
        let (cell, width) = (text(position, position + 1), self.table.width);
        let is_quoted = cell.len() > 2 && cell.contains(&self.table.dialect.enclosure);
        is_quoted
            && match self.table.quoted_empty {
                QuotedEmpty::Null => false,
                QuotedEmpty::Text => true,
                QuotedEmpty::TextUnlessAlone => {
                    let line = text(0, width);
                    position > 0 || line.len() > width + 2 || line.ends_with(&[self.table.dialect.separator])
                }
            }
    }

    #[inline(always)]
    fn column<'a>(&'a self, position: usize, scratch: &'a Bump) -> impl Iterator<Item = Cell<'a>> {
        Cells {
            bytes: self.bytes,
            starts: &self.starts[position.min(self.starts.len())..],
            records: self.first_fields.iter(),
            unusual_starts: &self.unusual_starts,
            table: self.table,
            scratch,
        }
    }
}

/// The cells of one column.
struct Cells<'a> {
    bytes: &'a [u8],
    starts: &'a [u32],
    records: std::slice::Iter<'a, u32>,
    unusual_starts: &'a ByteSet,
    table: &'a Table,
    scratch: &'a Bump,
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell<'a>> {
        let field = *self.records.next()? as usize;
        let (next, start) = (self.starts[field + 1] as usize, self.starts[field] as usize);
        // An empty cell's source starts with its terminator.
        let (initial, source, length) = (self.bytes[start], &self.bytes[start..], next - start - 1);
        if !self.unusual_starts.contains(initial) {
            return Some(Cell { source, length, is_marked: false });
        }
        let (source, length) = if is_simply_quoted(source, length, self.table.dialect.enclosure) {
            (&source[1..], length - 2)
        } else {
            let text = unquote(&source[..length], self.table, self.scratch);
            (text, text.len())
        };
        Some(Cell { source, length, is_marked: length == 0 || source[0] == b'\'' })
    }
}

/// Files that quote every cell have mostly short ones, which one wide comparison can clear of inner quotes.
#[inline(always)]
fn is_simply_quoted(source: &[u8], length: usize, enclosure: u8) -> bool {
    const ONES: u128 = u128::from_le_bytes([1; 16]);
    let (Some(inner), 2..=17) = (source[1..].first_chunk(), length) else { return false };
    let others = u128::from_le_bytes(*inner) ^ (ONES * u128::from(enclosure));
    let first_quote = (others.wrapping_sub(ONES) & !others & (ONES << 7)).trailing_zeros() as usize / 8;
    source[0] == enclosure && first_quote == length - 2
}

#[inline(never)]
fn unquote<'a>(cell: &'a [u8], table: &Table, scratch: &'a Bump) -> &'a [u8] {
    let enclosure = table.dialect.enclosure;
    let inner = match trim_spaces(cell) {
        [first, inner @ .., _] if *first == enclosure => inner,
        trimmed => return if table.is_padded { trimmed } else { cell },
    };
    if memchr::memchr(enclosure, inner).is_none() {
        return inner;
    }
    let mut text = BumpVec::with_capacity_in(inner.len(), scratch);
    let mut from = 0;
    for quote in memchr::memchr_iter(enclosure, inner).step_by(2) {
        text.extend_from_slice_copy(&inner[from..=quote]);
        from = quote + 2;
    }
    text.extend_from_slice_copy(&inner[from..]);
    text.into_bump_slice()
}
