//! Readers and writers of files. They know nothing of threads: the pipeline runs their pieces of work.

pub mod blocks;
pub mod codec;
pub mod csv;
pub mod parquet;
mod staged_file;

use serde::Deserialize;

pub use staged_file::StagedFile;

use crate::values::{Batch, Result, Scalar};

/// Formats batches as lines. Any number of workers can share one.
pub trait TextEncoder: Send + Sync {
    /// What every file starts with.
    fn header(&self) -> &[u8];

    fn encode(&self, batch: &Batch) -> Result<Text>;
}

/// Formatted rows.
pub struct Text {
    pub bytes: Vec<u8>,
    /// Where each row starts, and the last one ends.
    pub offsets: Vec<usize>,
}

/// Where one file gets a column of the output from.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin<Locator> {
    Body(Locator),
    /// A partition value, the file's address, or null for a column that the file lacks.
    Constant(Scalar),
}
