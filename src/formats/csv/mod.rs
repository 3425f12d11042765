//! CSV. PHP detects the dialect, reads the header and chooses the types; this module reads and writes the rows.

mod byte_set;
mod cells;
mod dialect;
mod extractor;
mod fallback_scan;
mod index;
mod loader;
mod quoting;
mod records;
mod sample;
mod scan;
#[cfg(test)]
mod tests;
mod vector_scan;

use std::sync::Arc;

pub use dialect::Dialect;
#[cfg(test)]
pub use index::Index;
pub use records::{Record, records};
pub use sample::{SampleRequest, sample};
pub use vector_scan::VectorLevel;

use super::format::Format;
use super::reader::Reader;
use super::writer::Writer;
use crate::values::from_value;

pub const FORMAT: Format = Format {
    name: "csv",
    reader: Reader::text::<extractor::CsvExtractor>,
    writer: |options| Ok(Writer::Text(Arc::new(loader::CsvLoader::new(from_value(options)?)))),
};
