//! Compression of byte streams, a piece at a time.

use std::io::{self, Write};

use flate2::{Decompress, FlushDecompress, Status};
use zstd::stream::raw::{Decoder as ZstdDecoder, Operation};

use super::gzip::GzipEncoder;

/// A few bytes can stand for gigabytes, so decoding stops here and keeps the rest of its input.
const MOST_DECODED: usize = 512 << 10;
const GZIP_WINDOW_BITS: u8 = 15;

pub enum Codec {
    Gzip(GzipEncoder),
    Zstd(zstd::Encoder<'static, Vec<u8>>),
    Decoder { inflater: Inflater, input: Vec<u8>, is_inside_member: bool },
}

pub enum Inflater {
    Gzip(Decompress),
    Zstd(ZstdDecoder<'static>),
}

impl Codec {
    pub fn new(format: &str, compress: bool) -> io::Result<Self> {
        let decoder = |inflater| Self::Decoder { inflater, input: vec![], is_inside_member: false };
        Ok(match (format, compress) {
            ("gzip", true) => Self::Gzip(GzipEncoder::default()),
            ("gzip", false) => decoder(Inflater::Gzip(Decompress::new_gzip(GZIP_WINDOW_BITS))),
            ("zstd", true) => {
                let mut encoder = zstd::Encoder::new(vec![], zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
            ("zstd", false) => decoder(Inflater::Zstd(ZstdDecoder::new()?)),
            _ => return Err(io::Error::other(format!("there is no codec \"{format}\""))),
        })
    }

    pub fn update(&mut self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => {
                encoder.push(bytes);
                encoder.flush(false)
            }
            Self::Zstd(encoder) => encoder.write_all(bytes).map(|()| std::mem::take(encoder.get_mut())),
            Self::Decoder { inflater, input, is_inside_member } => {
                input.extend_from_slice(bytes);
                let (mut output, mut read) = (Vec::with_capacity(MOST_DECODED), 0);
                while output.len() < output.capacity() && (read < input.len() || *is_inside_member) {
                    let before = output.len();
                    let (used, ended) = inflater.run(&input[read..], &mut output)?;
                    (read, *is_inside_member) = (read + used, !ended);
                    if used == 0 && output.len() == before {
                        break;
                    }
                }
                input.drain(..read);
                Ok(output)
            }
        }
    }

    pub fn finish(&mut self) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => return encoder.flush(true),
            Self::Zstd(encoder) => encoder.do_finish()?,
            Self::Decoder { .. } => {}
        }
        let rest = self.update_after_end()?;
        match self {
            Self::Decoder { is_inside_member: true, .. } => Err(io::Error::other("the data ends too early")),
            _ => Ok(rest),
        }
    }

    fn update_after_end(&mut self) -> io::Result<Vec<u8>> {
        let mut rest = Vec::new();
        loop {
            let piece = self.update(&[])?;
            if piece.is_empty() {
                return Ok(rest);
            }
            rest.extend(piece);
        }
    }
}

impl Inflater {
    /// Returns the input bytes used, and whether a member ended.
    fn run(&mut self, input: &[u8], output: &mut Vec<u8>) -> io::Result<(usize, bool)> {
        match self {
            Self::Gzip(inflater) => {
                let before = inflater.total_in();
                let ended = inflater.decompress_vec(input, output, FlushDecompress::None)? == Status::StreamEnd;
                let used = (inflater.total_in() - before) as usize;
                if ended {
                    *inflater = Decompress::new_gzip(GZIP_WINDOW_BITS);
                }
                Ok((used, ended))
            }
            Self::Zstd(decoder) => {
                let (mut input, filled) = (zstd::stream::raw::InBuffer::around(input), output.len());
                let remaining =
                    decoder.run(&mut input, &mut zstd::stream::raw::OutBuffer::around_pos(output, filled))?;
                Ok((input.pos(), remaining == 0))
            }
        }
    }
}
