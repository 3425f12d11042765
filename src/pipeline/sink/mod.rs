//! Writes. They only fill a staging directory with numbered files; PHP names, syncs and publishes them.

mod empty;
mod files;
mod parquet;
mod row_groups;
mod text;

use std::sync::Arc;

use serde::Deserialize;

use files::Files;
pub use files::Staged;

use super::Flow;
use super::stage::{Morsel, Stage};
use crate::formats::csv::CsvLoader;
use crate::formats::{self, TextEncoder};

#[derive(Deserialize)]
pub struct Write {
    format: Format,
    /// Whether the text goes to PHP, and not to files.
    #[serde(default)]
    stream: bool,
    /// Whether the run has ended without rows, and PHP wants a file that holds only the schema.
    #[serde(default)]
    has_no_rows: bool,
    #[serde(flatten)]
    layout: Layout,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    Csv(formats::csv::WriteOptions),
    Json(formats::json::JsonLoader),
    Parquet(formats::parquet::WriteOptions),
}

#[derive(Clone, Deserialize)]
struct Layout {
    /// For messages.
    destination: String,
    /// The columns that choose a row's partition, and those that are written.
    keys: Vec<usize>,
    body: Vec<usize>,
    max_rows_per_file: Option<usize>,
    /// Whether anything after the write wants its rows.
    pass_on: bool,
}

pub fn run(stage: Stage, write: Write, step: usize) -> Flow<Morsel> {
    let files = Files::new(&stage.context, step, write.layout.max_rows_per_file);
    let encoder: Arc<dyn TextEncoder> = match write.format {
        Format::Csv(options) => Arc::new(CsvLoader::new(options)),
        Format::Json(loader) => Arc::new(loader),
        Format::Parquet(options) if write.has_no_rows => return empty::parquet(stage, options, write.layout, files),
        Format::Parquet(options) => return parquet::run(stage, options, write.layout, files),
    };
    if write.stream {
        text::to_stream(stage, encoder, write.layout, step)
    } else {
        text::to_files(stage, encoder, write.layout, files, step)
    }
}
