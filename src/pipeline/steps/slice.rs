use async_stream::try_stream;
use futures::TryStreamExt;

use crate::pipeline::context::Flow;
use crate::pipeline::stage::{Morsel, Stage};
use crate::plan::Slice;

pub fn run(stage: Stage, slice: Slice) -> Flow<Morsel> {
    let (mut skip, mut take) = (slice.offset, slice.limit.unwrap_or(usize::MAX));
    let mut batches = stage.batches();
    Box::pin(try_stream! {
        while take > 0 || slice.drain {
            let Some(batch) = batches.try_next().await? else { break };
            let from = batch.rows.min(skip);
            let rows = take.min(batch.rows - from);
            (skip, take) = (skip - from, take - rows);
            if rows > 0 {
                yield Morsel::ready(batch.slice(from, rows));
            }
        }
    })
}
