//! Parquet, on the `parquet` crate.

mod checked_group;
mod claims;
mod decode;
mod encode;
mod extractor;
mod file_types;
mod flat;
mod loader;
mod page_header;
mod pages;
mod pruning;
mod repeats;
mod shared_pages;
mod sieve;
mod slice;
mod source_file;
mod stretch;
mod thrift;
mod unpack;

pub use claims::Limits;
pub use extractor::{Opened, ParquetExtractor, ParquetFile, ReadOptions, describe};
pub use loader::{ParquetLoader, RowGroup, WriteOptions, Writer};
