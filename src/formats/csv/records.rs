//! Records one by one, for a reader that has no PHP to take a header or to find a fault.

use std::ops::Range;

use csv_core::{Reader, ReaderBuilder};

use super::dialect::{Dialect, is_line_break};
use super::index::Index;
use crate::formats::parsing::trim_spaces;

pub struct Record {
    /// With its line break.
    pub range: Range<usize>,
    /// Without their quotes and the spaces around them.
    pub cells: Vec<Vec<u8>>,
}

/// The whole records that are not blank lines.
pub fn records(bytes: &[u8], dialect: Dialect) -> impl Iterator<Item = Record> {
    let Index { starts, breaks, .. } = Index::scan(bytes, dialect);
    let mut reader = ReaderBuilder::new().delimiter(dialect.separator).quote(dialect.enclosure).build();
    let mut first = 0;
    breaks.into_iter().filter_map(move |end| {
        let starts = &starts[std::mem::replace(&mut first, end as usize)..=end as usize];
        let range = starts[0] as usize..starts[starts.len() - 1] as usize;
        let cell = |pair: &[u32]| text_of(&bytes[pair[0] as usize..pair[1] as usize - 1], &mut reader);
        (!is_line_break(bytes[range.start])).then(|| Record { range, cells: starts.windows(2).map(cell).collect() })
    })
}

/// Malformed cells too, since they are shown in errors.
fn text_of(cell: &[u8], reader: &mut Reader) -> Vec<u8> {
    reader.reset();
    let mut text = vec![0; cell.len()];
    let (_, _, length) = reader.read_field(trim_spaces(cell), &mut text);
    text.truncate(length);
    text
}
