//! What the pipeline asks of a format to write it. Any number of workers can share an encoder.

use std::any::Any;
use std::sync::Arc;

use super::staged_file::StagedFile;
use crate::values::{Batch, Error, Result};

pub enum Writer {
    Text(Arc<dyn TextEncoder>),
    Binary(Arc<dyn BinaryEncoder>),
}

/// Formats batches as records that can be cut apart and appended to any file.
pub trait TextEncoder: Send + Sync {
    /// What every file starts with.
    fn header(&self) -> &[u8] {
        b""
    }

    /// What every row starts with. The first of a file loses it.
    fn separator(&self) -> &[u8] {
        b""
    }

    /// What every file ends with.
    fn footer(&self) -> &[u8] {
        b""
    }

    /// `None` leaves the batch to PHP, which gives exactly one line for each row.
    fn encode(&self, batch: &Batch) -> Option<Text>;

    /// Why a batch was declined, for a format that PHP cannot write.
    fn bad_value(&self, _declined: &Batch) -> Option<BadValue> {
        None
    }

    /// Makes rows of those lines.
    fn adopt(&self, lines: Vec<u8>) -> Text {
        Text::of_lines(lines)
    }
}

/// Formatted rows.
pub struct Text {
    pub bytes: Vec<u8>,
    /// Where each row starts, and the last one ends.
    pub offsets: Vec<usize>,
}

impl Text {
    pub fn of_lines(bytes: Vec<u8>) -> Self {
        Self { offsets: [0].into_iter().chain(memchr::memchr_iter(b'\n', &bytes).map(|at| at + 1)).collect(), bytes }
    }
}

/// Encodes groups of rows, each for one file, in parallel. That file's writer then takes them in order.
pub trait BinaryEncoder: Send + Sync {
    /// About how many bytes of batches make a group.
    fn group_bytes(&self) -> usize;

    /// The first value, by row and then by column, that the format cannot hold.
    fn check(&self, batch: &Batch) -> Option<BadValue>;

    /// The batches have been checked.
    fn encode(&self, batches: &[Batch]) -> Result<Encoded>;

    fn create(&self, file: StagedFile) -> Result<Box<dyn FileWriter>>;
}

/// A group in whatever form the format's own writer takes.
pub type Encoded = Box<dyn Any + Send>;

/// One file. It releases its descriptor before each call returns.
pub trait FileWriter {
    fn append(&mut self, group: Encoded) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()>;
}

pub struct BadValue {
    pub column: String,
    pub row: usize,
    /// Goes on from "Column "x" in row 1".
    pub refusal: &'static str,
}

impl BadValue {
    pub fn into_error(self, rows_before: usize, destination: &str) -> Error {
        let Self { column, row, refusal } = self;
        let row = rows_before + row;
        Error::Write {
            destination: destination.into(),
            message: format!("Column \"{column}\" in row {row} {refusal}."),
        }
    }
}
