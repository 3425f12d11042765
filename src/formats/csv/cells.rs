use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::Dialect;
use super::index::Index;

/// Well-formed records, ready to be read by column.
pub struct Records<'a> {
    bytes: &'a [u8],
    starts: &'a [u32],
    first_fields: Vec<u32>,
    enclosure: u8,
}

/// A cell without its quotes: the first `length` bytes of `source`.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub source: &'a [u8],
    pub length: usize,
}

impl<'a> Records<'a> {
    /// `None` if a record is corrupt.
    pub fn new(bytes: &'a [u8], index: &'a Index, dialect: Dialect, width: usize) -> Option<Self> {
        Some(Self { bytes, starts: &index.starts, first_fields: index.records(width)?, enclosure: dialect.enclosure })
    }

    pub fn count(&self) -> usize {
        self.first_fields.len()
    }

    /// The position after the line break of a record.
    pub fn end_of(&self, record: usize, index: &Index) -> usize {
        let own_break = index.breaks.partition_point(|&place| place <= self.first_fields[record]);
        self.starts[index.breaks[own_break] as usize] as usize
    }

    #[inline(always)]
    pub fn column(&'a self, position: usize, scratch: &'a Bump) -> Cells<'a> {
        Cells {
            bytes: self.bytes,
            starts: &self.starts[position.min(self.starts.len())..],
            records: self.first_fields.iter(),
            enclosure: self.enclosure,
            scratch,
        }
    }
}

/// The cells of one column.
pub struct Cells<'a> {
    bytes: &'a [u8],
    starts: &'a [u32],
    records: std::slice::Iter<'a, u32>,
    enclosure: u8,
    scratch: &'a Bump,
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell<'a>> {
        let field = *self.records.next()? as usize;
        let (next, start) = (self.starts[field + 1] as usize, self.starts[field] as usize);
        let cell = Cell { source: &self.bytes[start..], length: next - start - 1 };
        // An empty cell's source starts with its terminator.
        let first = cell.source[0];
        Some(if (first == self.enclosure) | (first == b' ') {
            cell.unquote(self.enclosure, self.scratch)
        } else {
            cell
        })
    }
}

impl<'a> Cell<'a> {
    #[inline(always)]
    fn unquote(self, enclosure: u8, scratch: &'a Bump) -> Self {
        // Files that quote every cell have mostly short ones, which one wide comparison can clear of inner quotes.
        if let (Some(chunk), 2..=18) = (self.source[1..].first_chunk::<16>(), self.length) {
            let quotes = chunk.iter().rev().fold(0_u32, |mask, &byte| mask << 1 | u32::from(byte == enclosure));
            if self.source[0] == enclosure
                && quotes.trailing_zeros() as usize == self.length - 2
                && self.source[self.length - 1] == enclosure
            {
                return Self { source: &self.source[1..], length: self.length - 2 };
            }
        }
        self.unquote_slowly(enclosure, scratch)
    }

    fn unquote_slowly(self, enclosure: u8, scratch: &'a Bump) -> Cell<'a> {
        let padding = self.bytes().iter().take_while(|&&byte| byte == b' ').count();
        let inner = match trim_spaces(self.bytes()) {
            [first, inner @ .., _] if *first == enclosure => inner,
            _ => return self,
        };
        if memchr::memchr(enclosure, inner).is_none() {
            return Cell { source: &self.source[padding + 1..], length: inner.len() };
        }
        let mut text = BumpVec::with_capacity_in(inner.len(), scratch);
        let mut bytes = inner.iter();
        while let Some(&byte) = bytes.next() {
            text.push(byte);
            if byte == enclosure {
                bytes.next();
            }
        }
        Cell { length: text.len(), source: text.into_bump_slice() }
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.source[..self.length]
    }
}

pub fn trim_spaces(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] | [rest @ .., b' '] = text {
        text = rest;
    }
    text
}
