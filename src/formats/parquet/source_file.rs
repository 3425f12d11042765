use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

use super::claims::{Limits, check_footer, excess};
use crate::memory::read_at;

/// A file this small is read with one call, rather than one for each page.
const READ_WHOLE_BYTES: u64 = 256 << 10;

/// The footer's length and the magic.
const TAIL_BYTES: u64 = 8;

/// A file that many workers read at once. The crate's own reader for `File` shares one cursor among them.
#[derive(Clone)]
pub enum SourceFile {
    Loaded(Bytes),
    OnDisk { handle: Arc<File>, length: u64 },
}

impl SourceFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let handle = File::open(path)?;
        let length = handle.metadata()?.len();
        if length > READ_WHOLE_BYTES {
            return Ok(Self::OnDisk { handle: Arc::new(handle), length });
        }
        Ok(Self::Loaded(read_at(&handle, 0, length as usize)?.into()))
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
            Self::OnDisk { length, .. } => *length,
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
            Self::OnDisk { handle, .. } => read_at(handle, start, length)?.into(),
        })
    }
}

pub struct Cursor {
    file: SourceFile,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &self.file {
            SourceFile::Loaded(bytes) => bytes.get(self.position as usize..).unwrap_or_default().read(buffer)?,
            SourceFile::OnDisk { handle, .. } => handle.read_at(buffer, self.position)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}
