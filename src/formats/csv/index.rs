use std::ops::Range;

use serde::Deserialize;

use super::byte_set::ByteSet;
use super::dialect::{Dialect, is_line_break};
use crate::values::ByteString;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// How the records of one file make rows. PHP's `CSVFile` explains the fields.
#[derive(Debug, Deserialize)]
pub struct Table {
    pub dialect: Dialect,
    /// The cells in a record.
    pub width: usize,
    pub header_line: Option<ByteString>,
    pub is_padded: bool,
    pub blank_is_null: bool,
    pub quoted_empty: QuotedEmpty,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum QuotedEmpty {
    Null,
    Text,
    TextUnlessAlone,
}

/// Where the fields and records of some bytes are. The bytes start at a record, and may end inside one.
#[derive(Debug, PartialEq)]
pub struct Index {
    /// Zero, then the position after each separator or line break outside quotes.
    pub starts: Vec<u32>,
    /// For each line break outside quotes, its place in `starts`. CRLF counts as two, around a blank record.
    pub breaks: Vec<u32>,
    /// Whether a whole record has text after a closing quote.
    pub malformed: bool,
}

impl Index {
    pub fn for_bytes(length: usize) -> Self {
        let mut starts = Vec::with_capacity(length / 6 + 65);
        starts.push(0);
        Self { starts, breaks: Vec::with_capacity(length / 64 + 64), malformed: false }
    }

    /// The length of the whole records.
    pub fn consumed(&self) -> usize {
        self.breaks.last().map_or(0, |&last| self.starts[last as usize] as usize)
    }

    /// The bytes of the record with these fields, with all of its line break.
    pub fn bytes_of(&self, bytes: &[u8], fields: Range<usize>) -> Range<usize> {
        let (start, end) = (self.starts[fields.start] as usize, self.starts[fields.end] as usize);
        start..end + usize::from(bytes[end - 1..].starts_with(b"\r\n"))
    }

    /// The first field of each record that is a row. `None` if one is corrupt.
    pub fn rows(&self, bytes: &[u8], table: &Table) -> Option<Vec<u32>> {
        self.rows_or(bytes, table, |_| true, |_, _| None)
    }

    /// Passes over the records with too few cells, a filled surplus one or text after a closing quote, as long as
    /// `corrupt` agrees. That gets the record's fields and the rows before it.
    pub fn rows_or(
        &self,
        bytes: &[u8],
        table: &Table,
        is_malformed: impl Fn(&[u8]) -> bool,
        mut corrupt: impl FnMut(Range<usize>, usize) -> Option<()>,
    ) -> Option<Vec<u32>> {
        let header = table.header_line.as_ref().map_or(&[][..], |line| &line.0);
        // How a blank record or a repeated header can start. Four bytes of a header tell it from most rows.
        let opening = header.first_chunk::<4>();
        let initial = if let (None, [initial, ..]) = (opening, header) { *initial } else { b' ' };
        let doubtful = ByteSet::of(&[b' ', b'\t', b'\n', b'\r', table.dialect.separator, initial, BYTE_ORDER_MARK[0]]);
        let opening = opening.copied().unwrap_or([b' '; 4]);
        let is_plain = |start: &[u8; 4]| !doubtful.contains(start[0]) && *start != opening;

        let mut rows = Vec::with_capacity(self.breaks.len());
        let mut first = 0;
        for &end in &self.breaks {
            let (end, start) = (end as usize, self.starts[first] as usize);
            let is_row = if self.malformed && is_malformed(&bytes[start..self.starts[end] as usize]) {
                None
            } else if end - first == table.width && bytes[start..].first_chunk().is_some_and(is_plain) {
                Some(true)
            } else if is_line_break(bytes[start]) && !table.blank_is_null {
                Some(false)
            } else {
                self.is_row(bytes, first, end, table, header)
            };
            match is_row {
                Some(true) => rows.push(first as u32),
                Some(false) => {}
                None => corrupt(first..end, rows.len())?,
            }
            first = end;
        }
        Some(rows)
    }

    /// For the record of the fields from `first` to `end`.
    #[inline(never)]
    fn is_row(&self, bytes: &[u8], first: usize, end: usize, table: &Table, header: &[u8]) -> Option<bool> {
        let text = |from: usize, to: usize| &bytes[self.starts[from] as usize..self.starts[to] as usize];
        let is_filler = |&byte: &u8| byte == b' ' || byte == table.dialect.separator || is_line_break(byte);
        let is_empty = |text: &[u8], cells: usize| text.len() == cells || table.is_padded && text.iter().all(is_filler);
        let (line, cells, width) = (text(first, end), end - first, table.width);
        if is_empty(line, cells) {
            Some(table.blank_is_null && !(first > 0 && line == b"\n" && text(first - 1, first).ends_with(b"\r")))
        } else if cells == width || cells > width && is_empty(text(first + width, end), cells - width) {
            let line = &line[..line.len() - 1];
            Some(!(is_header(line, header) || cells == 1 && line.iter().all(|byte| b" \t".contains(byte))))
        } else {
            None
        }
    }
}

/// Files that were joined end to end bring their headers along, and their byte order marks.
#[inline(always)]
fn is_header(line: &[u8], header: &[u8]) -> bool {
    // Either test alone would often pass, and so be mispredicted.
    let is_like = (line.len().wrapping_sub(header.len()) <= BYTE_ORDER_MARK.len()) & (line.last() == header.last());
    is_like && line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line) == header
}
