//! Reads the state of a file that PHP planned for, or fails. `IO\Stream\PinnedFile` is its twin.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::memory::read_at;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct FileVersion {
    device: i64,
    inode: i64,
    size: u64,
    /// In seconds, which is all that PHP has.
    modified: i64,
    /// The offset, length and CRC-32 of the head and the tail. They tell an append from a rewrite, so without them
    /// the file may not grow.
    #[serde(default)]
    ends: Vec<(u64, usize, u32)>,
}

impl FileVersion {
    pub fn of_state(state: &Metadata) -> Self {
        let (device, inode) = (state.dev().cast_signed(), state.ino().cast_signed());
        Self { device, inode, size: state.len(), modified: state.mtime(), ends: vec![] }
    }
}

pub struct PinnedFile {
    handle: File,
    version: FileVersion,
    opened: Metadata,
}

impl PinnedFile {
    pub fn open(path: &Path, version: FileVersion) -> io::Result<Self> {
        let handle = File::open(path)?;
        let opened = handle.metadata()?;
        let is_same = (opened.dev().cast_signed(), opened.ino().cast_signed()) == (version.device, version.inode)
            && if opened.len() == version.size {
                opened.mtime() == version.modified
            } else {
                opened.len() > version.size && !version.ends.is_empty()
            };
        let file = Self { handle, version, opened };
        if is_same && file.has_same_ends() { Ok(file) } else { Err(changed()) }
    }

    /// Pins whatever is at the path.
    pub fn open_current(path: &Path) -> io::Result<Self> {
        let handle = File::open(path)?;
        let opened = handle.metadata()?;
        Ok(Self { handle, version: FileVersion::of_state(&opened), opened })
    }

    pub fn size(&self) -> u64 {
        self.version.size
    }

    /// For many small reads. The caller verifies before it lets go of their rows.
    pub fn read_unverified(&self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        read_at(&self.handle, start, length)
    }

    /// The same, into bytes that are there.
    pub fn fill_unverified(&self, start: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.handle.read_exact_at(bytes, start)
    }

    /// `length` bytes from `start` on, with room for one more.
    pub fn read_at(&self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        let bytes = self.read_unverified(start, length);
        self.verify()?;
        bytes
    }

    pub fn has_grown(&self) -> io::Result<bool> {
        Ok(self.handle.metadata()?.len() > self.version.size)
    }

    /// Fails unless all that was read so far is of this version.
    pub fn verify(&self) -> io::Result<()> {
        let written = |state: &Metadata| (state.len(), state.mtime(), state.mtime_nsec());
        let touched = |state: &Metadata| (state.ctime(), state.ctime_nsec());
        // An append sets the time a moment before it sets the size.
        for pause in [0, 1, 50] {
            std::thread::sleep(Duration::from_millis(pause));
            let now = self.handle.metadata()?;
            let is_same = written(&now) == written(&self.opened);
            if is_same && touched(&now) == touched(&self.opened) {
                return Ok(());
            }
            if is_same || now.len() > self.opened.len() && !self.version.ends.is_empty() {
                return if self.has_same_ends() { Ok(()) } else { Err(changed()) };
            }
            if now.len() != self.opened.len() {
                break;
            }
        }
        Err(changed())
    }

    fn has_same_ends(&self) -> bool {
        self.version.ends.iter().all(|&(start, length, checksum)| {
            let mut found = flate2::Crc::new();
            self.read_unverified(start, length).map(|bytes| found.update(&bytes)).is_ok() && found.sum() == checksum
        })
    }
}

fn changed() -> io::Error {
    io::Error::other(
        "it was replaced, cut or rewritten while it was being read. Run again once its writer has finished",
    )
}
