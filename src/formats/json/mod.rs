//! JSON lines and arrays. PHP chooses the types, and reads or writes whatever is out of the ordinary.

mod array;
mod brackets;
mod builder;
mod extractor;
mod loader;
mod sample;
mod spacing;
mod stand_ins;
mod syntax;

use std::sync::Arc;

pub use sample::Sampler;

use super::format::Format;
use super::reader::Reader;
use super::writer::Writer;
use crate::values::from_value;

pub const FORMAT: Format = Format {
    name: "json",
    reader: Reader::text::<extractor::JsonExtractor>,
    writer: |options| Ok(Writer::Text(Arc::new(from_value::<loader::JsonLoader>(options)?))),
};
