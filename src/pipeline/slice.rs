use async_stream::try_stream;
use futures::TryStreamExt;
use serde::Deserialize;

use super::Flow;
use super::stage::{Morsel, Stage};

/// An offset, a limit or both.
#[derive(Deserialize)]
pub struct Slice {
    pub offset: usize,
    pub limit: Option<usize>,
    /// Whether the input must run to its end although the limit is satisfied, because it feeds a write.
    pub drain: bool,
}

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
