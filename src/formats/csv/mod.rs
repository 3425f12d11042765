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
mod outline;
mod quoting;
mod recent_days;
mod records;
mod regional_date;
mod regional_number;
mod sample;
mod scan;
mod shape;
mod short_number;
mod spelling;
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
