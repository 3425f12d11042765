//! Plain text: a row for each line.

mod extractor;
mod loader;

use std::sync::Arc;

use super::format::Format;
use super::reader::Reader;
use super::writer::Writer;
use crate::values::from_value;

pub const FORMAT: Format = Format {
    name: "text",
    reader: Reader::text::<extractor::TextExtractor>,
    writer: |options| Ok(Writer::Text(Arc::new(from_value::<loader::TextLoader>(options)?))),
};
