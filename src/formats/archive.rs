//! A local gzip or zstd file, unpacked from front to back.

use std::io;
use std::path::Path;

use super::codec::Codec;
use super::file_version::{FileVersion, PinnedFile};

/// Often only the header is wanted.
const FIRST_READ_BYTES: u64 = 16 << 10;
const READ_BYTES: u64 = 256 << 10;

pub struct Archive {
    file: PinnedFile,
    codec: Codec,
    position: u64,
}

pub struct Unpacked {
    /// Empty at the end.
    pub bytes: Vec<u8>,
    /// How far into the file reading has come.
    pub position: u64,
}

impl Archive {
    pub fn open(format: &str, path: &Path, version: FileVersion) -> io::Result<Self> {
        Ok(Self { file: PinnedFile::open(path, version)?, codec: Codec::new(format, false)?, position: 0 })
    }

    pub fn read(&mut self) -> io::Result<Unpacked> {
        let mut bytes = self.codec.update(&[])?;
        while bytes.is_empty() && self.position < self.file.size() {
            let length = if self.position == 0 { FIRST_READ_BYTES } else { READ_BYTES };
            let length = length.min(self.file.size() - self.position);
            bytes = self.codec.update(&self.file.read_at(self.position, length as usize)?)?;
            self.position += length;
        }
        Ok(Unpacked { bytes: if bytes.is_empty() { self.codec.finish()? } else { bytes }, position: self.position })
    }
}
