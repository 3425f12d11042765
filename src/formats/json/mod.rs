//! JSON lines. PHP chooses the types, and reads or writes whatever is out of the ordinary.

mod builder;
mod extractor;
mod loader;

use std::sync::Arc;

use super::format::Format;
use super::reader::Reader;
use super::writer::Writer;
use crate::values::from_value;

pub const FORMAT: Format = Format {
    name: "json",
    reader: Reader::text::<extractor::JsonExtractor>,
    writer: |options| Ok(Writer::Text(Arc::new(from_value::<loader::JsonLoader>(options)?))),
};
