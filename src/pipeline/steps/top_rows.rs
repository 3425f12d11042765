//! Ahead of a window of which only the first places are wanted, drops most rows that cannot have one. Later rows rule
//! out earlier ones, so those are held back and thinned again. If they do not fit in memory, the rest pass as they are.

use std::sync::Arc;

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt};

use crate::operators::window::{Candidates, TopRows, Window};
use crate::pipeline::context::{Flow, Job};
use crate::pipeline::stage::{Morsel, Stage};
use crate::values::{Batch, Result, map_in_parallel};

pub fn run(stage: Stage, mut top: TopRows, window: Arc<Window>, allowance: usize) -> Flow<Morsel> {
    let (context, own_window) = (stage.context.clone(), window.clone());
    let mut input = stage.run(move |batch, _| Candidates::new(batch, &own_window.partition, &own_window.order)).fuse();

    Box::pin(try_stream! {
        let (mut held, mut held_bytes, mut share) = (Vec::new(), 0, context.budget.reservation());
        let least_bytes = context.batch_size().most_bytes * 4;
        let (mut thin_at, mut has_ended) = (least_bytes, false);
        while !has_ended {
            if let Some(candidates) = input.try_next().await? {
                let kept: Batch;
                (top, kept) = context.run(Job::new(candidates.batch.rows * 4, move || top.add(candidates).map(|kept| (top, kept)))).await?;
                held_bytes += kept.bytes();
                held.extend((kept.rows > 0).then_some(kept));
                share.set(top.bytes() + held_bytes);
            } else {
                has_ended = true;
            }
            if has_ended || held_bytes > thin_at || share.is_over(allowance / 4) {
                let window = window.clone();
                (top, held) = context.run(Job::new(held_bytes, move || thin(&top, held, &window).map(|held| (top, held)))).await?;
                held_bytes = held.iter().map(Batch::bytes).sum();
                share.set(top.bytes() + held_bytes);
                thin_at = least_bytes.max(3 * held_bytes);
                if share.is_over(allowance / 8) {
                    break;
                }
            }
        }
        drop((top, share));
        for batch in held {
            yield Morsel::ready(batch.drop_last(1));
        }
        while let Some(candidates) = input.try_next().await? {
            yield Morsel::ready(candidates.batch);
        }
    })
}

fn thin(top: &TopRows, held: Vec<Batch>, window: &Window) -> Result<Vec<Batch>> {
    let mut thinned =
        map_in_parallel(held, |batch| top.thin(Candidates::new(batch, &window.partition, &window.order)?))?;
    thinned.retain(|batch| batch.rows > 0);
    Ok(thinned)
}
