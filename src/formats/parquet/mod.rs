//! Parquet, on the `parquet` crate.

mod checked_group;
mod chunk;
mod deleted_rows;
mod extractor;
mod file_types;
mod flat;
mod flat_writer;
mod hints;
mod inspection;
mod layout;
mod legacy_calendar;
mod limits;
mod loader;
mod page_header;
mod pages;
mod pruning;
#[cfg(feature = "object-stores")]
mod remote;
mod row_filter;
mod scan;
mod shared_pages;
mod slice;
mod source_file;
mod storage;
mod summary;
mod table_columns;
mod thrift;
mod unpack;
mod vector;
mod write_options;

use std::sync::Arc;

pub use extractor::describe;
pub use inspection::inspect;
pub use limits::Limits;
#[cfg(feature = "object-stores")]
pub use remote::describe_object;
pub use storage::storage;
pub use summary::summarize;

use super::format::Format;
use super::reader::Reader;
use super::writer::Writer;
use crate::values::from_value;

pub const FORMAT: Format = Format {
    name: "parquet",
    reader: |options| Ok(Reader::Binary(Arc::new(from_value::<extractor::ReadOptions>(options)?))),
    writer: |options| Ok(Writer::Binary(Arc::new(loader::ParquetLoader::new(&from_value(options)?)?))),
};
