//! Parquet, on the `parquet` crate.

mod claims;
mod decode;
mod encode;
mod extractor;
mod file_types;
mod loader;
mod pages;
mod pruning;
mod source_file;

pub use claims::Limits;
pub use extractor::{Opened, ParquetExtractor, ParquetFile, ReadOptions, describe};
pub use loader::{ParquetLoader, RowGroup, WriteOptions, Writer};
