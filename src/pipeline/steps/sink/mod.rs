//! Writes. They only fill a staging directory with numbered files; PHP names, syncs and publishes them.

mod empty;
mod files;
mod parquet;
mod row_groups;
mod text;

use std::sync::Arc;

use files::Files;

use crate::formats::TextEncoder;
use crate::formats::csv::CsvLoader;
use crate::pipeline::context::Flow;
use crate::pipeline::stage::{Morsel, Stage};
use crate::plan::{Format, Write};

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
