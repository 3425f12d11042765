//! Finds fields 64 bytes at a time. Each kind of byte becomes a bit mask, and a running XOR of the quote mask
//! marks what is inside quotes. That is right only while quotes stand at the edges of fields, so the same masks
//! check it, and the scan declines otherwise.

use super::dialect::{Dialect, is_line_break};
use super::index::Index;
pub use crate::formats::vector::VectorLevel;
use crate::formats::vector::{PushBits, Scan, push_each_bit, running_xor};

struct Text<'a>(&'a [u8], Dialect);

pub fn scan(bytes: &[u8], dialect: Dialect, level: VectorLevel) -> Option<Index> {
    level.run(Text(bytes, dialect))
}

impl Scan for Text<'_> {
    type Found = Option<Index>;

    #[inline(always)]
    fn run(self, positions_of: impl Fn(&[u8; 64], u8) -> u64, push: impl PushBits) -> Option<Index> {
        scan_with(self.0, self.1, positions_of, push)
    }
}

#[inline(always)]
fn scan_with(
    bytes: &[u8],
    dialect: Dialect,
    positions_of: impl Fn(&[u8; 64], u8) -> u64,
    push: impl PushBits,
) -> Option<Index> {
    let mut index = Index::for_bytes(bytes.len());
    let (chunks, rest) = bytes.as_chunks::<64>();
    let plain =
        (b'a'..).find(|&byte| byte != dialect.separator && byte != dialect.enclosure && !is_line_break(byte))?;
    let mut last = [plain; 64];
    last[..rest.len()].copy_from_slice(rest);

    // What the last byte of the previous chunk was.
    let (mut was_inside, mut was_edge, mut was_closing) = (0_u64, 1, 0);
    for number in 0..=chunks.len() {
        let (chunk, real) = chunks.get(number).map_or((&last, (1 << rest.len()) - 1), |chunk| (chunk, u64::MAX));
        let quotes = positions_of(chunk, dialect.enclosure);
        let inside = running_xor(quotes) ^ was_inside;
        let breaks = (positions_of(chunk, b'\n') | positions_of(chunk, b'\r')) & !inside;
        let ends = positions_of(chunk, dialect.separator) & !inside | breaks;

        let (opening, closing) = (quotes & inside, quotes & !inside);
        let edges = ends | closing;
        let misplaced = opening & !(edges << 1 | was_edge) | (closing << 1 | was_closing) & !(ends | quotes);
        if misplaced & real != 0 {
            return None;
        }
        (was_inside, was_edge, was_closing) = (0_u64.wrapping_sub(inside >> 63), edges >> 63, closing >> 63);

        let fields = index.starts.len() as u32;
        push_each_bit::<2>(breaks, &mut index.breaks, |rest| {
            fields + (ends & rest.wrapping_sub(1) & !rest).count_ones()
        });
        push(ends, number as u32 * 64 + 1, &mut index.starts);
    }
    Some(index)
}
