//! Splits a text file into blocks that workers read at once. A block ends inside a record, so each worker passes
//! its unfinished record to the next. Only those few bytes go in order; all else happens in parallel.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::file_version::{FileVersion, PinnedFile};
use super::rejects::{Checked, LineBreaks, Notes, Rejects};
use crate::values::{Batch, ByteString, Error, Result};

/// Each block looks at an unfinished record again. Past this length PHP takes over, and applies the record limit.
pub const LONGEST_RECORD: usize = 8 << 20;

/// A format of records that follow one another.
pub trait TextFormat: Send + Sync + 'static {
    /// What PHP has found out about one file.
    type Layout: DeserializeOwned + Send + Sync;

    fn decode(&self, layout: &Self::Layout, block: Block) -> Result<Decoded>;
}

pub enum Decoded {
    Rows(Batch),
    /// Whole records that PHP must read.
    Declined(Range<u64>),
    /// The same, for a format that numbers its records: with how many come before them.
    DeclinedAfter(Range<u64>, u64),
    /// In place of those, if the source wants any `Notes`.
    Checked(Checked),
    /// An earlier block has dealt with these bytes, or failed.
    Nothing,
}

#[derive(Debug, Deserialize)]
pub struct Location {
    /// `None` for a stream, whose bytes PHP supplies.
    pub path: Option<ByteString>,
    pub version: Option<FileVersion>,
    /// The bytes after the header.
    pub body: Range<u64>,
}

/// The blocks of one file. They must be started in this order.
pub struct Blocks {
    shared: Arc<Shared>,
    pub position: u64,
    pub notes: Notes,
    unfinished: Option<Receiver<Vec<u8>>>,
}

struct Shared {
    file: Option<(PinnedFile, ByteString)>,
    end: u64,
    /// Set once PHP reads all the rest.
    abandoned: AtomicBool,
}

pub struct Block {
    shared: Arc<Shared>,
    range: Range<u64>,
    supplied: Vec<u8>,
    notes: Notes,
    is_last: bool,
    /// Whether it ends in a line that somebody may still have been writing.
    is_unfinished: bool,
    from_previous: Option<Receiver<Vec<u8>>>,
    to_next: SyncSender<Vec<u8>>,
}

impl Blocks {
    /// `None` if the path no longer leads to the file. PHP may still have it open, and else words the error.
    pub fn open(Location { path, version, body }: Location) -> Option<Self> {
        let file = match path {
            Some(path) => Some((PinnedFile::open(path.as_path(), version?).ok()?, path)),
            None => None,
        };
        let shared = Shared { file, end: body.end, abandoned: AtomicBool::new(false) };
        Some(Self { shared: Arc::new(shared), position: body.start, notes: Notes::default(), unfinished: None })
    }

    pub fn is_stream(&self) -> bool {
        self.shared.file.is_none()
    }

    pub fn is_done(&self) -> bool {
        self.position >= self.shared.end || self.shared.abandoned.load(Relaxed)
    }

    pub fn next_on_disk(&mut self, length: usize) -> Block {
        let end = self.shared.end.min(self.position + length as u64);
        self.block(end, vec![], end == self.shared.end)
    }

    /// No bytes end the stream.
    pub fn next_supplied(&mut self, bytes: Vec<u8>) -> Block {
        let (end, is_last) = (self.position + bytes.len() as u64, bytes.is_empty());
        self.block(end, bytes, is_last)
    }

    fn block(&mut self, end: u64, supplied: Vec<u8>, is_last: bool) -> Block {
        let range = std::mem::replace(&mut self.position, if is_last { u64::MAX } else { end })..end;
        let (to_next, receiver) = sync_channel(1);
        Block {
            shared: self.shared.clone(),
            range,
            supplied,
            notes: self.notes,
            is_last,
            is_unfinished: false,
            from_previous: self.unfinished.replace(receiver),
            to_next,
        }
    }
}

impl Block {
    pub fn bytes(&self) -> usize {
        (self.range.end - self.range.start) as usize
    }

    pub fn is_first(&self) -> bool {
        self.from_previous.is_none()
    }

    pub fn is_last(&self) -> bool {
        self.is_last
    }

    /// The last block gets a line break, so that its last record is whole.
    pub fn read(&mut self) -> Result<Vec<u8>> {
        let mut bytes = match &self.shared.file {
            Some((file, path)) => {
                let failed = |cause| Error::io("read", path.as_path(), &cause);
                let bytes = file.read_at(self.range.start, self.bytes()).map_err(failed)?;
                self.is_unfinished = self.is_last && !bytes.ends_with(b"\n") && file.has_grown().map_err(failed)?;
                bytes
            }
            None => std::mem::take(&mut self.supplied),
        };
        bytes.extend(self.is_last.then_some(b'\n'));
        Ok(bytes)
    }

    /// Waits for the start of this block's first record. `None` if the block has nothing to do.
    pub fn receive(&mut self) -> Option<Vec<u8>> {
        let head = self.from_previous.as_ref().map_or(Ok(Vec::new()), Receiver::recv).ok()?;
        self.range.start -= head.len() as u64;
        Some(head)
    }

    /// For a format in which every line feed ends a record. `convert` gets pieces of whole lines.
    pub fn lines(
        mut self,
        breaks: LineBreaks,
        convert: impl FnOnce(&[&[u8]], &mut Rejects) -> Result<Option<Batch>>,
    ) -> Result<Decoded> {
        let mut bytes = self.read()?;
        let Some(mut head) = self.receive() else { return Ok(Decoded::Nothing) };
        if self.is_last && (bytes.ends_with(b"\n\n") || bytes.len() == 1 && head.is_empty()) {
            // The last line had a break of its own.
            bytes.pop();
        }
        let (Some(first), Some(last)) = (memchr::memchr(b'\n', &bytes), memchr::memrchr(b'\n', &bytes)) else {
            head.extend(bytes);
            return self.finish(&[], &head, breaks, |rejects| convert(&[], rejects));
        };
        head.extend_from_slice(&bytes[..=first]);
        let pieces = [&head, &bytes[first + 1..=last]];
        self.finish(&pieces, &bytes[last + 1..], breaks, |rejects| convert(&pieces, rejects))
    }

    /// Hands on the unfinished record, and then converts the whole ones in `pieces`. `None` from `convert` leaves them to PHP.
    pub fn finish(
        self,
        pieces: &[&[u8]],
        unfinished: &[u8],
        breaks: LineBreaks,
        convert: impl FnOnce(&mut Rejects) -> Result<Option<Batch>>,
    ) -> Result<Decoded> {
        if self.is_unfinished || unfinished.len() > if self.is_last { 0 } else { LONGEST_RECORD } {
            self.shared.abandoned.store(true, Relaxed);
            return Ok(Decoded::Declined(self.range.start..self.shared.end));
        }
        // Nobody listens after the last block, or once the run is cancelled.
        _ = self.to_next.send(unfinished.to_vec());
        let whole = self.range.start..self.range.end - unfinished.len() as u64;
        let mut rejects = Rejects::new(self.notes);
        let batch = convert(&mut rejects)?;
        if self.notes.rejects || self.notes.places {
            return rejects.check(batch, pieces, whole, breaks).map(Decoded::Checked);
        }
        Ok(batch.map_or(Decoded::Declined(whole), Decoded::Rows))
    }
}
