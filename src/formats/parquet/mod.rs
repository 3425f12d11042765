//! Parquet, on the `parquet` crate.

mod checked_group;
mod chunk;
mod decode;
mod encode;
mod extractor;
mod file_types;
mod flat;
mod flat_writer;
mod hints;
mod layout;
mod legacy_calendar;
mod limits;
mod loader;
mod narrow_floats;
mod page_header;
mod pages;
mod pruning;
mod row_filter;
mod shared_pages;
mod slice;
mod source_file;
mod thrift;
mod unpack;
mod vector;
mod write_options;
mod zone_names;

pub use extractor::{Opened, ParquetExtractor, ParquetFile, ReadOptions, describe};
pub use limits::Limits;
pub use loader::{ParquetLoader, RowGroup, Writer};
pub use write_options::WriteOptions;
