//! Finds fields with the `csv` crate's parser, for blocks whose quotes do not pair up simply.
//!
//! Our grammar differs from the crate's in three points, which are settled around each call: blank records count,
//! spaces may stand around the quotes of a field, and other text after a closing quote is an error.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::dialect::{Dialect, is_line_break};
use super::index::Index;
use crate::formats::parsing::trim_spaces;

pub fn scan(bytes: &[u8], dialect: Dialect) -> Index {
    let Dialect { separator, enclosure } = dialect;
    let mut reader = ReaderBuilder::new().delimiter(separator).quote(enclosure).build();
    // Cells are converted where they stand, so the crate's copy of them is dropped.
    let mut copy = [0; 1024];
    // A reader that has read something takes no byte order mark away.
    reader.read_field(b"\n", &mut copy);

    let is_padding = |&byte: &u8| byte == b' ' && byte != separator && byte != enclosure;
    let mut index = Index::for_bytes(bytes.len());
    let (mut rest, mut malformed) = (bytes, false);
    while let Some(start) = rest.iter().position(|byte| !is_padding(byte)) {
        let field = &rest[start..];
        let length = if is_line_break(field[0]) { Some(0) } else { field_length(&mut reader, field, &mut copy) };
        let Some(length) = length else { break };
        malformed |= field[0] == enclosure && !is_enclosed(trim_spaces(&field[..length]), enclosure);
        if is_line_break(field[length]) {
            index.breaks.push(index.starts.len() as u32);
            index.malformed = malformed;
        }
        rest = &field[length + 1..];
        index.starts.push((bytes.len() - rest.len()) as u32);
    }
    index
}

/// Up to its separator or line break. `None` if the bytes end first.
fn field_length(reader: &mut Reader, bytes: &[u8], copy: &mut [u8]) -> Option<usize> {
    let mut length = 0;
    while length < bytes.len() {
        let (result, read, _) = reader.read_field(&bytes[length..], copy);
        length += read;
        if let ReadFieldResult::Field { .. } = result {
            return Some(length - 1);
        }
    }
    None
}

/// Whether a field that starts with a quote ends with the one that closes it.
fn is_enclosed(field: &[u8], enclosure: u8) -> bool {
    let [_, inner @ .., last] = field else { return false };
    let mut quotes = memchr::memchr_iter(enclosure, inner);
    while let Some(quote) = quotes.next() {
        if quotes.next() != Some(quote + 1) {
            return false;
        }
    }
    *last == enclosure
}
