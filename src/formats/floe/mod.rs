//! Floe files with no codec. PHP reads their footers, and words whatever is wrong with a frame.

mod decode;
mod encode;
mod extractor;
mod layout;
mod loader;
mod weights;

use std::sync::Arc;

use super::format::Format;
use super::reader::Reader;
use super::writer::Writer;
use crate::values::from_value;

pub const FORMAT: Format = Format {
    name: "floe",
    reader: |options| Ok(Reader::Binary(Arc::new(from_value::<extractor::FloeExtractor>(options)?))),
    writer: |options| Ok(Writer::Binary(Arc::new(Arc::new(from_value::<loader::FloeLoader>(options)?)))),
};
