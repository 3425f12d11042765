//! CSV. PHP detects the dialect, reads the header and chooses the types; this module reads and writes the rows.

mod byte_set;
mod cells;
mod convert;
mod dialect;
mod extractor;
mod fallback_scan;
mod formula;
mod index;
mod loader;
mod quoting;
mod sample;
mod scan;
mod shape;
mod short_number;
#[cfg(test)]
mod tests;
mod vector_scan;

pub use extractor::CsvExtractor;
pub use loader::{CsvLoader, WriteOptions};
pub use sample::sample;
pub use vector_scan::VectorLevel;
