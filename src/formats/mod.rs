//! Readers and writers of files. They know nothing of threads: the pipeline runs their pieces of work.

pub mod blocks;
mod cells;
pub mod codec;
pub mod copy_text;
pub mod csv;
pub mod file_version;
pub mod json;
pub mod parquet;
mod staged_file;

use serde::Deserialize;

pub use staged_file::StagedFile;

use crate::values::{Batch, Scalar};

/// Formats batches as lines. Any number of workers can share one.
pub trait TextEncoder: Send + Sync {
    /// What every file starts with.
    fn header(&self) -> &[u8];

    /// `None` leaves the batch to PHP. That needs a format in which a row is exactly one line.
    fn encode(&self, batch: &Batch) -> Option<Text>;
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

/// Where one file gets a column of the output from.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin<Locator> {
    Body(Locator),
    /// A partition value, the file's address, or null for a column that the file lacks.
    Constant(Scalar),
}
