//! Writes one gzip member with several workers, as pigz does: each deflates a chunk that ends on a whole byte. The
//! chunks have one size, so the file is the same with any number of workers.

use std::io::{self, Write};

use flate2::write::ZlibEncoder;
use flate2::{Compress, Compression, Crc};

use crate::values::map_in_parallel;

const CHUNK_BYTES: usize = 128 << 10;
/// How far back deflate may refer.
const WINDOW_BYTES: usize = 32 << 10;
/// Deflate, with no name or time, from an unknown system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];

#[derive(Default)]
pub struct GzipEncoder {
    /// The end of what is deflated already, and then what waits.
    text: Vec<u8>,
    deflated: usize,
    checksum: Crc,
}

impl GzipEncoder {
    pub fn push(&mut self, bytes: &[u8]) {
        self.text.extend_from_slice(bytes);
    }

    /// Deflates the whole chunks that wait, and at the end the rest too.
    pub fn flush(&mut self, is_end: bool) -> io::Result<Vec<u8>> {
        let whole = (self.text.len() - self.deflated) / CHUNK_BYTES;
        if whole == 0 && !is_end {
            return Ok(vec![]);
        }
        let chunks = map_in_parallel((0..whole + usize::from(is_end)).collect(), |number| {
            Ok(self.deflate(self.deflated + number * CHUNK_BYTES, number == whole))
        });
        let mut packed = if self.deflated == 0 { HEADER.to_vec() } else { vec![] };
        for chunk in chunks.into_iter().flatten() {
            let (bytes, checksum) = chunk?;
            packed.extend(bytes);
            self.checksum.combine(&checksum);
        }
        if is_end {
            packed.extend([self.checksum.sum(), self.checksum.amount()].into_iter().flat_map(u32::to_le_bytes));
        } else {
            self.text.drain(..self.deflated + whole * CHUNK_BYTES - WINDOW_BYTES);
            self.deflated = WINDOW_BYTES;
        }
        Ok(packed)
    }

    fn deflate(&self, start: usize, is_last: bool) -> io::Result<(Vec<u8>, Crc)> {
        let chunk = &self.text[start..self.text.len().min(start + CHUNK_BYTES)];
        let (mut raw, mut checksum) = (Compress::new(Compression::default(), false), Crc::new());
        if start > 0 {
            raw.set_dictionary(&self.text[start - WINDOW_BYTES..start])?;
        }
        checksum.update(chunk);
        let mut encoder = ZlibEncoder::new_with_compress(vec![], raw);
        encoder.write_all(chunk)?;
        if is_last { encoder.try_finish() } else { encoder.flush() }?;
        Ok((std::mem::take(encoder.get_mut()), checksum))
    }
}
