//! Splits a file into blocks that workers read at once.
//!
//! A block cannot know whether it starts inside quotes. So its worker guesses where its first record starts and
//! scans from there. Only then does it wait for the unfinished record of the block before, which proves the guess
//! or has the block scanned again. The workers thus pass along a few bytes in order, and do all else in parallel.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use bumpalo::Bump;
use serde::Deserialize;

use super::cells::Records;
use super::convert::Column;
use super::index::Index;
use super::{Dialect, is_line_break};
use crate::formats::Origin;
use crate::values::{Batch, ByteString, Error, Field, Result};

/// Each block scans an unfinished record again. Past this length PHP takes over, and applies the record limit.
const LONGEST_RECORD: usize = 8 << 20;

/// How many line breaks are tried as the start of a record, and how far each try looks.
const GUESSES: usize = 8;
const GUESS_BYTES: usize = 1024;

#[derive(Clone, Debug, Deserialize)]
pub struct ReadOptions {
    pub fields: Vec<Field>,
    pub empty_to_null: bool,
}

#[derive(Debug, Deserialize)]
pub struct CsvFile {
    pub path: ByteString,
    pub dialect: Dialect,
    /// The cells in a record.
    pub width: usize,
    /// The bytes after the header.
    pub body: Range<u64>,
    /// For each field of the output, its cell.
    pub columns: Vec<Origin<usize>>,
}

pub enum Decoded {
    Rows(Batch),
    /// Whole records that PHP must read.
    Declined(Range<u64>),
    /// An earlier block has dealt with these bytes, or failed.
    Nothing,
}

/// The blocks of one file. They must be started in this order.
pub struct CsvExtractor {
    shared: Arc<Shared>,
    block_bytes: u64,
    position: u64,
    unfinished: Option<Receiver<Vec<u8>>>,
}

struct Shared {
    handle: File,
    file: CsvFile,
    options: ReadOptions,
}

pub struct Block {
    shared: Arc<Shared>,
    range: Range<u64>,
    from_previous: Option<Receiver<Vec<u8>>>,
    to_next: SyncSender<Vec<u8>>,
}

impl CsvExtractor {
    pub fn open(file: CsvFile, options: ReadOptions, block_bytes: usize) -> Result<Self> {
        let handle = File::open(file.path.as_path()).map_err(|cause| Error::io("open", file.path.as_path(), &cause))?;
        let position = file.body.start;
        let shared = Arc::new(Shared { handle, file, options });
        Ok(Self { shared, block_bytes: block_bytes as u64, position, unfinished: None })
    }
}

impl Iterator for CsvExtractor {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        let range = self.position..self.shared.file.body.end.min(self.position + self.block_bytes);
        if range.is_empty() {
            return None;
        }
        self.position = range.end;
        let (to_next, receiver) = sync_channel(1);
        Some(Block { shared: self.shared.clone(), range, from_previous: self.unfinished.replace(receiver), to_next })
    }
}

impl Block {
    pub fn bytes(&self) -> usize {
        (self.range.end - self.range.start) as usize
    }

    pub fn decode(self) -> Result<Decoded> {
        let file = &self.shared.file;
        let is_last = self.range.end == file.body.end;
        let mut bytes = read_range(&self.shared.handle, &self.range)
            .map_err(|cause| Error::io("read", file.path.as_path(), &cause))?;
        if is_last {
            bytes.push(b'\n');
        }

        let guess = if self.from_previous.is_some() { guess_record_start(&bytes, file) } else { 0 };
        let mut body = &bytes[guess..];
        let mut body_index = Index::scan(body, file.dialect);

        let Ok(mut head) = self.from_previous.as_ref().map_or(Ok(Vec::new()), Receiver::recv) else {
            return Ok(Decoded::Nothing);
        };
        let start = self.range.start - head.len() as u64;
        head.extend_from_slice(&bytes[..guess]);
        let mut head_index = Index::scan(&head, file.dialect);
        let joined;
        if head_index.consumed() < head.len() {
            joined = [&head, body].concat();
            (body, body_index) = (&joined, Index::scan(&joined, file.dialect));
            head_index = Index::for_bytes(0);
        }

        let unfinished = &body[body_index.consumed()..];
        if unfinished.len() > if is_last { 0 } else { LONGEST_RECORD } {
            return Ok(Decoded::Declined(start..file.body.end));
        }
        // Nobody listens after the last block, or once the run is cancelled.
        _ = self.to_next.send(unfinished.to_vec());

        Ok(match self.shared.convert([(&head, &head_index), (body, &body_index)])? {
            Some(batch) => Decoded::Rows(batch),
            None => Decoded::Declined(start..self.range.end - unfinished.len() as u64),
        })
    }
}

impl Shared {
    fn convert(&self, pieces: [(&[u8], &Index); 2]) -> Result<Option<Batch>> {
        let pieces = pieces.map(|(bytes, index)| Records::new(bytes, index, self.file.dialect, self.file.width));
        let [Some(head), Some(body)] = pieces else { return Ok(None) };
        let (rows, pieces, scratch) = (head.count() + body.count(), [head, body], Bump::new());

        let mut columns = Vec::with_capacity(self.file.columns.len());
        for (origin, field) in self.file.columns.iter().zip(&self.options.fields) {
            columns.push(match origin {
                Origin::Constant(value) => value.repeat(&field.ty, rows)?,
                &Origin::Body(position) => {
                    let cells = Column { pieces: &pieces, position, rows, scratch: &scratch };
                    let Some(array) = cells.convert(field, self.options.empty_to_null) else { return Ok(None) };
                    array
                }
            });
        }
        Ok(Some(Batch { columns, rows }))
    }
}

/// Reads with room for one more byte.
pub fn read_range(handle: &File, range: &Range<u64>) -> io::Result<Vec<u8>> {
    let length = (range.end - range.start) as usize;
    let mut bytes = vec![0; length + 1];
    bytes.pop();
    handle.read_exact_at(&mut bytes, range.start).map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("the file became shorter while it was being read"),
        _ => cause,
    })?;
    Ok(bytes)
}

/// The first position after a line break from which the text looks like records of this file.
fn guess_record_start(bytes: &[u8], file: &CsvFile) -> usize {
    let after_breaks = bytes.iter().enumerate().filter(|(_, byte)| is_line_break(**byte)).map(|(at, _)| at + 1);
    let mut candidates = after_breaks.take(GUESSES).peekable();
    let fallback = candidates.peek().copied().unwrap_or(bytes.len());
    let fits = |&start: &usize| {
        let index = Index::scan(&bytes[start..bytes.len().min(start + GUESS_BYTES)], file.dialect);
        index.records(file.width).is_some()
    };
    candidates.find(fits).unwrap_or(fallback)
}
