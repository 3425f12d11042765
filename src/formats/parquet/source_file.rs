use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

use super::limits::{Limits, check_footer, excess};
use crate::formats::file_version::PinnedFile;
use crate::values::Error;

/// A file this small is read with one call, rather than one for each page.
const READ_WHOLE_BYTES: u64 = 256 << 10;

/// The footer's length and the magic.
const TAIL_BYTES: u64 = 8;

/// A file that many workers read at once. The crate's own reader for `File` shares one cursor among them.
#[derive(Clone)]
pub enum SourceFile {
    Loaded(Bytes),
    OnDisk(Arc<PinnedFile>),
    #[cfg_attr(not(feature = "object-stores"), expect(dead_code))]
    Elsewhere(Arc<dyn Elsewhere>),
}

/// A file of which only some ranges have been fetched.
pub trait Elsewhere: Send + Sync {
    fn size(&self) -> u64;

    fn get(&self, range: Range<u64>) -> Result<Bytes>;
}

impl SourceFile {
    pub fn new(file: PinnedFile) -> io::Result<Self> {
        if file.size() > READ_WHOLE_BYTES {
            return Ok(Self::OnDisk(Arc::new(file)));
        }
        Ok(Self::Loaded(file.read_at(0, file.size() as usize)?.into()))
    }

    /// Fails if the file has been written to, since what was read may then be of two files.
    pub fn verify(&self, path: &Path) -> crate::values::Result<()> {
        match self {
            Self::Loaded(_) | Self::Elsewhere(_) => Ok(()),
            Self::OnDisk(file) => file.verify().map_err(|cause| Error::io("read", path, &cause)),
        }
    }

    /// Leaves a file without a footer for the crate to refuse.
    pub fn check_footer(&self, limits: &Limits) -> Result<()> {
        let Some(end) = self.len().checked_sub(TAIL_BYTES) else { return Ok(()) };
        let &[a, b, c, d, b'P', b'A', b'R', b'1'] = &self.get_bytes(end, TAIL_BYTES as usize)?[..] else {
            return Ok(());
        };
        let length = u32::from_le_bytes([a, b, c, d]);
        let Some(start) = end.checked_sub(length.into()) else { return Ok(()) };
        excess("the size of its footer", length as usize, limits.footer_bytes, "withMaxFooterBytes")
            .map_err(ParquetError::General)?;
        check_footer(&self.get_bytes(start, length as usize)?, limits).map_err(ParquetError::General)
    }
}

impl Length for SourceFile {
    fn len(&self) -> u64 {
        match self {
            Self::Loaded(bytes) => bytes.len() as u64,
            Self::OnDisk(file) => file.size(),
            Self::Elsewhere(file) => file.size(),
        }
    }
}

impl ChunkReader for SourceFile {
    type T = BufReader<Cursor>;

    /// Only the footer's length is read this way.
    fn get_read(&self, position: u64) -> Result<Self::T> {
        Ok(BufReader::with_capacity(TAIL_BYTES as usize, Cursor { file: self.clone(), position }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if start.saturating_add(length as u64) > self.len() {
            return Err(ParquetError::EOF(format!("{length} bytes at {start} lie beyond the end of the file")));
        }
        Ok(match self {
            Self::Loaded(bytes) => bytes.slice(start as usize..start as usize + length),
            Self::OnDisk(file) => file.read_unverified(start, length)?.into(),
            Self::Elsewhere(file) => file.get(start..start + length as u64)?,
        })
    }
}

pub struct Cursor {
    file: SourceFile,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(self.file.len().saturating_sub(self.position) as usize);
        buffer[..count].copy_from_slice(&self.file.get_bytes(self.position, count)?);
        self.position += count as u64;
        Ok(count)
    }
}
