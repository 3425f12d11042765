//! Parsing takes most of the time of a long sheet, so it moves to a thread of its own while the rows are converted.

use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{Builder, JoinHandle};

use super::cell::Row;
use super::source::{Item, Items, next, refused};
use crate::memory::{PerProcess, with_signals_blocked};
use crate::values::{Error, Result};

/// A sheet with fewer rows needs no thread.
const FIRST_ROWS: usize = 2048;
/// Each wakes the other thread, which is slow on a virtual machine.
const CHUNK_BYTES: usize = 1 << 20;
const CHUNKS_AHEAD: usize = 4;

type Chunk = Vec<Result<Row>>;

/// The rest of the sheet that a workbook's reader has come to.
pub enum SheetRows {
    /// With how many rows are left to read here.
    Here(Items, usize),
    Ahead(std::vec::IntoIter<Result<Row>>, PerProcess<Parser>),
    Ended,
}

pub struct Parser {
    chunks: Option<Receiver<Chunk>>,
    thread: Option<JoinHandle<()>>,
}

impl SheetRows {
    pub fn new(items: Items, may_read_ahead: bool) -> Self {
        Self::Here(items, if may_read_ahead { FIRST_ROWS } else { usize::MAX })
    }

    pub fn next(&mut self) -> Result<Option<Row>> {
        let row = match self {
            Self::Here(_, 0) => {
                if let Self::Here(items, _) = std::mem::replace(self, Self::Ended) {
                    *self = Self::Ahead(Vec::new().into_iter(), PerProcess::new(Parser::start(items)?));
                }
                return self.next();
            }
            Self::Here(items, left) => {
                *left -= 1;
                next_row(items)
            }
            Self::Ahead(rows, parser) => {
                if rows.len() == 0 {
                    let parser =
                        parser.get().ok_or_else(|| refused("its read began before this process was forked."))?;
                    *rows = parser.chunks.iter().flatten().next().unwrap_or_default().into_iter();
                }
                rows.next()
            }
            Self::Ended => None,
        };
        if row.is_none() {
            *self = Self::Ended;
        }
        row.transpose()
    }
}

impl Parser {
    fn start(mut items: Items) -> Result<Self> {
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        let parse = move || {
            let (mut chunk, mut bytes) = (Chunk::new(), 0);
            while let Some(row) = next_row(&mut items) {
                let Ok(size) = row.as_ref().map(Row::bytes) else {
                    chunk.push(row);
                    break;
                };
                chunk.push(row);
                bytes += size;
                if bytes >= CHUNK_BYTES {
                    bytes = 0;
                    if sender.send(std::mem::take(&mut chunk)).is_err() {
                        return;
                    }
                }
            }
            // Fails only if nobody wants the rows any more.
            _ = sender.send(chunk);
        };
        match with_signals_blocked(|| Builder::new().name("flow-sheet".into()).spawn(parse)) {
            Ok(thread) => Ok(Self { chunks: Some(chunks), thread: Some(thread) }),
            Err(cause) => Err(Error::Io { message: format!("no thread starts ({cause}). Set FLOW_THREADS to 1.") }),
        }
    }
}

/// The thread must not outlive the extension. It ends with the next chunk that nobody takes.
impl Drop for Parser {
    fn drop(&mut self) {
        self.chunks = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn next_row(items: &mut Items) -> Option<Result<Row>> {
    match next(items) {
        Ok(Some(Item::Row(row))) => Some(Ok(row)),
        Ok(_) => None,
        Err(error) => Some(Err(error)),
    }
}
