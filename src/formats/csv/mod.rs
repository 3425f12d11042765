//! CSV. PHP detects the dialect, reads the header and chooses the types; this module reads and writes the rows.

mod cells;
mod convert;
mod extractor;
mod formula;
mod index;
mod loader;
mod quoting;
mod sample;
mod scalar_scan;
mod shape;
mod short_number;
#[cfg(test)]
mod tests;
mod vector_scan;

use serde::Deserialize;

pub use extractor::CsvExtractor;
pub use loader::{CsvLoader, WriteOptions};
pub use sample::sample;
pub use vector_scan::VectorLevel;

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Dialect {
    pub separator: u8,
    pub enclosure: u8,
}

/// Tests a byte against several with one load.
struct ByteSet([bool; 256]);

impl ByteSet {
    const ALL: Self = Self([true; 256]);

    fn of(bytes: &[u8]) -> Self {
        let mut set = [false; 256];
        bytes.iter().for_each(|&byte| set[usize::from(byte)] = true);
        Self(set)
    }

    #[inline(always)]
    fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

#[inline]
fn is_line_break(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}
