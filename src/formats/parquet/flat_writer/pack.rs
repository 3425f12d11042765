//! Compresses the pages of a column chunk.

use std::io::{self, Write};

use flate2::write::GzEncoder;

use crate::formats::parquet::write_options::Codec;
use crate::formats::snappy;

/// The crate's defaults.
const BROTLI_QUALITY: u32 = 1;
const BROTLI_WINDOW_BITS: u32 = 22;

pub enum Packer {
    None,
    Snappy(Box<snappy::Encoder>),
    Gzip(u32),
    Brotli,
    Zstd(zstd::bulk::Compressor<'static>),
    Lz4,
}

impl Packer {
    pub fn new(codec: Codec) -> io::Result<Self> {
        Ok(match codec {
            Codec::Uncompressed => Self::None,
            Codec::Snappy => Self::Snappy(Box::default()),
            Codec::Gzip(level) => Self::Gzip(level),
            Codec::Brotli => Self::Brotli,
            Codec::Zstd(level) => Self::Zstd(zstd::bulk::Compressor::new(level)?),
            Codec::Lz4 => Self::Lz4,
        })
    }

    pub fn pack(&mut self, page: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::None => Ok(page.to_vec()),
            Self::Snappy(encoder) => encoder.pack(page),
            Self::Gzip(level) => {
                let mut encoder = GzEncoder::new(vec![], flate2::Compression::new(*level));
                encoder.write_all(page)?;
                encoder.finish()
            }
            Self::Brotli => {
                let mut encoder = brotli::CompressorWriter::new(vec![], 4096, BROTLI_QUALITY, BROTLI_WINDOW_BITS);
                encoder.write_all(page)?;
                Ok(encoder.into_inner())
            }
            Self::Zstd(compressor) => compressor.compress(page),
            Self::Lz4 => Ok(lz4_flex::compress(page)),
        }
    }
}
