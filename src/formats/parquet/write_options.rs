use parquet::basic::{Compression, GzipLevel, ZstdLevel};
use parquet::errors::ParquetError;
use serde::Deserialize;

use crate::values::Field;

/// A column with more distinct bytes than this gains little from a dictionary, and pays for every lookup.
const DICTIONARY_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, Deserialize)]
pub struct WriteOptions {
    pub fields: Vec<Field>,
    pub codec: Codec,
    pub row_group_bytes: usize,
    pub page_bytes: usize,
    pub page_rows: usize,
    pub dictionary: bool,
    pub version: u8,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Codec {
    Uncompressed,
    Snappy,
    Gzip(u32),
    Brotli,
    Zstd(i32),
    Lz4,
}

impl WriteOptions {
    pub fn dictionary_bytes(&self) -> usize {
        self.page_bytes.clamp(DICTIONARY_BYTES, i32::MAX as usize)
    }
}

impl Codec {
    pub fn compression(self) -> Result<Compression, ParquetError> {
        Ok(match self {
            Self::Uncompressed => Compression::UNCOMPRESSED,
            Self::Snappy => Compression::SNAPPY,
            Self::Gzip(level) => Compression::GZIP(GzipLevel::try_new(level)?),
            Self::Brotli => Compression::BROTLI(Default::default()),
            Self::Zstd(level) => Compression::ZSTD(ZstdLevel::try_new(level)?),
            Self::Lz4 => Compression::LZ4_RAW,
        })
    }
}
