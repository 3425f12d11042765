//! Parquet, on the `parquet` crate.

mod checked_group;
mod chunk;
mod claims;
mod decode;
mod encode;
mod extractor;
mod file_types;
mod flat;
mod flat_writer;
mod hints;
mod layout;
mod legacy_calendar;
mod loader;
mod narrow_floats;
mod page_header;
mod pages;
mod pruning;
mod shared_pages;
mod sieve;
mod slice;
mod source_file;
mod stretch;
mod thrift;
mod unpack;
mod write_options;
mod zone_names;

pub use claims::Limits;
pub use extractor::{Opened, ParquetExtractor, ParquetFile, ReadOptions, describe};
pub use loader::{ParquetLoader, RowGroup, Writer};
pub use write_options::WriteOptions;
