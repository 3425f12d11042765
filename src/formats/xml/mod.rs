//! XML as columns. PHP finds the first row and chooses the types, and reads or writes whatever is out of the ordinary.

mod columns;
mod extractor;
mod loader;
mod sample;

use std::sync::Arc;

pub use sample::sample;

use super::format::Format;
use super::reader::Reader;
use super::writer::Writer;
use crate::values::from_value;

pub const FORMAT: Format = Format {
    name: "xml",
    reader: Reader::text::<extractor::XmlExtractor>,
    writer: |options| Ok(Writer::Text(Arc::new(from_value::<loader::XmlLoader>(options)?))),
};
