use std::sync::Arc;

use async_stream::try_stream;
use futures::TryStreamExt;

use super::Flow;
use super::context::Job;
use super::stage::{Morsel, Stage};
use crate::operators::sort::{Keyed, SortKey, Sorted, top};

const OPERATOR: &str = "sortBy";

/// With a limit, only that many rows of each morsel are kept, and of all morsels once they hold twice as many.
pub fn run(stage: Stage, by: Vec<SortKey>, limit: Option<usize>) -> Flow<Morsel> {
    let context = stage.context.clone();
    let (by, limit) = (Arc::new(by), limit.unwrap_or(usize::MAX));
    let keys = by.clone();
    let mut keyed = stage.run(move |batch, _| match batch.rows > limit && limit > 0 {
        true => top(vec![Keyed::new(batch, &keys)?], limit, &keys),
        false => Keyed::new(batch.compact()?, &keys),
    });

    Box::pin(try_stream! {
        let mut share = context.budget.reservation();
        let (mut parts, mut rows) = (Vec::new(), 0);
        while let Some(part) = keyed.try_next().await? {
            if limit == 0 {
                continue;
            }
            rows += part.rows();
            share.require(share.bytes() + part.bytes(), OPERATOR)?;
            parts.push(part);
            if rows / 2 > limit {
                let by = by.clone();
                let best = context.run(Job::new(share.bytes(), move || top(parts, limit, &by))).await?;
                share.set(best.bytes());
                (rows, parts) = (best.rows(), vec![best]);
            }
        }

        let row_bytes = share.bytes() / rows.max(1);
        let sorted = Arc::new(context.run(Job::new(share.bytes(), move || Ok(Sorted::new(parts, limit)))).await?);
        for from in (0..sorted.rows()).step_by(context.morsel_rows) {
            let (sorted, to) = (sorted.clone(), sorted.rows().min(from + context.morsel_rows));
            yield Morsel::lazy((to - from) * row_bytes, move || sorted.gather(from..to));
        }
    })
}
