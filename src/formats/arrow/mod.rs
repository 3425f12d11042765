//! Arrow IPC files and streams, on the `arrow-ipc` crate.

mod extractor;
mod loader;
mod message;
mod source_file;

use std::sync::Arc;

pub use extractor::describe;

use super::format::Format;
use super::reader::Reader;
use crate::values::from_value;

pub const FORMAT: Format = Format {
    name: "arrow",
    reader: |options| Ok(Reader::Binary(Arc::new(from_value::<extractor::ReadOptions>(options)?))),
    writer: |options| loader::writer(&from_value(options)?),
};
