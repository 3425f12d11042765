//! What the reader of each kind of workbook gets, and what it gives.

use std::fmt::Display;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use futures::stream::BoxStream;
use futures::{FutureExt, TryStreamExt};

use super::cell::Row;
use crate::formats::file_version::PinnedFile;
use crate::values::{Error, Result, catch_panic};

/// The widest sheet of any program.
pub const MOST_COLUMNS: u32 = 16_384;
/// The longest, in LibreOffice.
pub const MOST_ROWS: u32 = 1 << 24;

/// No limit applies below this to what is held in memory.
pub const ALWAYS_ALLOWED: u64 = 64 << 20;

/// A generator that never waits. It can own a workbook together with the reader that borrows it.
pub type Items = BoxStream<'static, Result<Item>>;

pub enum Item {
    /// Its rows follow, if it is wanted.
    Sheet {
        name: String,
        is_visible: bool,
    },
    Row(Row),
}

pub enum Choice {
    Visible,
    Named(String),
    None,
}

impl Choice {
    pub fn wants(&self, sheet: &str, is_visible: bool) -> bool {
        match self {
            Self::Visible => is_visible,
            Self::Named(name) => name == sheet,
            Self::None => false,
        }
    }
}

/// A file that fails a read once it has changed.
pub struct Input {
    file: PinnedFile,
    position: u64,
}

impl Input {
    pub fn buffered(file: PinnedFile) -> BufReader<Self> {
        BufReader::with_capacity(32 << 10, Self { file, position: 0 })
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.size().saturating_sub(self.position).min(buffer.len() as u64) as usize;
        buffer[..length].copy_from_slice(&self.file.read_at(self.position.min(self.file.size()), length)?);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Input {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.file.size().checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// calamine panics at some damage.
pub fn next(items: &mut Items) -> Result<Option<Item>> {
    catch_panic(|| items.try_next().now_or_never()).map_err(damaged)?.expect("a reader never waits")
}

/// `reason` goes on from "Cannot read "a.xlsx": ".
pub fn refused(reason: impl Into<String>) -> Error {
    Error::BadFile { message: reason.into() }
}

pub fn damaged(cause: impl Display) -> Error {
    let cause: String = cause.to_string().chars().take(200).collect();
    refused(format!("it is damaged or cut off ({}). Fetch or save it again.", cause.escape_debug()))
}

pub fn encrypted() -> Error {
    refused("it is encrypted. Open it with its password, and save a copy without one.")
}

pub fn too_large(limit: u64) -> Error {
    let limit = if limit.is_multiple_of(1 << 20) { format!("{} MiB", limit >> 20) } else { format!("{limit} bytes") };
    refused(format!(
        "it unpacks to more than the limit of {limit}. If you trust it, raise that with withMaxUnpackedBytes()."
    ))
}
