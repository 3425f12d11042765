//! The file of a result with no rows. PHP writes those of the text formats itself.

use async_stream::try_stream;
use futures::TryStreamExt;

use super::files::Files;
use crate::formats::parquet::{ParquetLoader, WriteOptions};
use crate::pipeline::context::Flow;
use crate::pipeline::stage::{Morsel, Stage};
use crate::plan::Layout;

pub fn parquet(stage: Stage, options: WriteOptions, layout: Layout, mut files: Files) -> Flow<Morsel> {
    let mut input = stage.run(|batch, _| Ok(batch));
    Box::pin(try_stream! {
        while let Some(batch) = input.try_next().await? {
            yield Morsel::ready(batch);
        }
        let path = files.start_empty().await?;
        let written = ParquetLoader::new(&options)?.create(path).and_then(|writer| writer.finish());
        written.map_err(|error| error.in_write_to(&layout.destination))?;
        files.hand_over().await?;
    })
}
