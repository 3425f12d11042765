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

    #[inline]
    pub fn column(&'a self, position: usize, scratch: &'a Bump) -> impl Iterator<Item = Cell<'a>> {
        self.first_fields.iter().map(move |&first| {
            let field = first as usize + position;
            let (start, next) = (self.starts[field] as usize, self.starts[field + 1] as usize);
            let cell = Cell { source: &self.bytes[start..], length: next - start - 1 };
            // An empty cell's source starts with its terminator.
            if cell.source[0] == self.enclosure || cell.source[0] == b' ' { self.unquote(cell, scratch) } else { cell }
        })
    }

    fn unquote(&self, cell: Cell<'a>, scratch: &'a Bump) -> Cell<'a> {
        let padding = cell.bytes().iter().take_while(|&&byte| byte == b' ').count();
        let inner = match trim_spaces(cell.bytes()) {
            [first, inner @ .., _] if *first == self.enclosure => inner,
            _ => return cell,
        };
        if memchr::memchr(self.enclosure, inner).is_none() {
            return Cell { source: &cell.source[padding + 1..], length: inner.len() };
        }
        let mut text = BumpVec::with_capacity_in(inner.len(), scratch);
        let mut bytes = inner.iter();
        while let Some(&byte) = bytes.next() {
            text.push(byte);
            if byte == self.enclosure {
                bytes.next();
            }
        }
        Cell { length: text.len(), source: text.into_bump_slice() }
    }
}

impl<'a> Cell<'a> {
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
