//! Writes. They only fill a staging directory with numbered files; PHP names, syncs and publishes them.

mod binary;
mod files;
mod row_groups;
mod text;

use futures::{StreamExt, stream};

use files::Files;

use crate::formats::writer::Writer;
use crate::pipeline::context::Flow;
use crate::pipeline::stage::{Morsel, Stage};
use crate::plan::Write;

pub fn run(stage: Stage, write: Write, step: usize) -> Flow<Morsel> {
    let files = Files::new(&stage.context, step, write.layout.max_rows_per_file);
    match write.format.into_writer() {
        Ok(Writer::Text(encoder)) if write.stream => text::to_stream(stage, encoder, write.layout, step),
        Ok(Writer::Text(encoder)) => text::to_files(stage, encoder, write.layout, files, step),
        Ok(Writer::Binary(encoder)) if write.has_no_rows => binary::empty(stage, encoder, write.layout, files),
        Ok(Writer::Binary(encoder)) => binary::run(stage, encoder, write.layout, files),
        Err(error) => stream::iter([Err(error)]).boxed_local(),
    }
}
