//! Readers and writers of files. They know nothing of threads: the pipeline runs their pieces of work.

pub mod csv;
pub mod parquet;
mod staged_file;

use serde::Deserialize;

pub use staged_file::StagedFile;

use crate::values::Scalar;

/// Where one file gets a column of the output from.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin<Locator> {
    Body(Locator),
    /// A partition value, the file's address, or null for a column that the file lacks.
    Constant(Scalar),
}
