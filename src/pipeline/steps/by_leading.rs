//! Sorts rows by [a leading integer](leading) and then by other keys, in sections of whole leading keys. A section that
//! is too much for one worker goes through a sorter, as does everything if it does not fit in memory.

use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::{StreamExt, TryFutureExt, TryStreamExt, stream};

use super::sorter::{ROWS_FROM_EACH_PART, Sorter, ranges};
use crate::operators::sort::{SortKey, are_in_order, in_order, leading};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Morsel, Piece};
use crate::values::Batch;

/// Each batch of `input` has rows, and is sorted by its leading key, which is the first of `by`.
pub fn sort(context: Rc<Context>, mut input: Flow<Batch>, by: Vec<SortKey>, allowance: usize) -> Flow<Morsel> {
    let sorted = async move {
        let (mut parts, mut share) = (Vec::new(), context.budget.reservation());
        while let Some(batch) = input.try_next().await? {
            share.set(share.bytes() + batch.bytes());
            parts.push(batch);
            if share.is_over(allowance / 2) {
                let batches = stream::iter(parts).map(Ok).chain(input).boxed_local();
                return Ok(Sorter::new(&context, by, allowance).sort_batches(batches));
            }
        }
        let rest = allowance - share.bytes();
        let morsels = in_sections(context, parts.into(), share.bytes(), by.into(), rest);
        Ok(morsels.inspect(move |_| _ = &share).boxed_local())
    };
    sorted.try_flatten_stream().boxed_local()
}

fn in_sections(
    context: Rc<Context>,
    parts: Arc<[Batch]>,
    bytes: usize,
    by: Arc<[SortKey]>,
    allowance: usize,
) -> Flow<Morsel> {
    let rows: usize = parts.iter().map(|part| part.rows).sum();
    let (row_bytes, most_bytes) = (bytes.div_ceil(rows.max(1)).max(1), context.batch_size().most_bytes);
    let batch_rows = (most_bytes / 2 / row_bytes).clamp(1, context.morsel_rows);
    let section_rows =
        (parts.len() * ROWS_FROM_EACH_PART).min(most_bytes / row_bytes).clamp(batch_rows, 4 * batch_rows);

    Box::pin(try_stream! {
        let sampled = parts.clone();
        for (keys, rows) in context.run(Job::new(rows, move || Ok(leading::sections(&sampled, section_rows)))).await? {
            if rows * row_bytes > 2 * most_bytes {
                let slices = leading::slices(&parts, &keys);
                let each = (slices.len() * batch_rows / rows).max(1);
                let batches: Vec<_> = slices.chunks(each).map(<[Batch]>::to_vec).collect();
                let keys = by.clone();
                if context.run(Job::new(rows, move || are_in_order(&slices, &keys))).await? {
                    for slices in batches {
                        yield Morsel::lazy(batch_rows * row_bytes, move || Batch::concat(&slices)?.compact());
                    }
                    continue;
                }
                let sorter = Sorter::new(&context, by.to_vec(), allowance);
                let keyer = sorter.keyer();
                let jobs = stream::iter(batches).map(move |slices| {
                    let keyer = keyer.clone();
                    Ok(Job::new(batch_rows * row_bytes, move || keyer(Batch::concat(&slices)?)))
                });
                let mut sorted = sorter.sort(context.in_order(jobs.boxed_local()));
                while let Some(morsel) = sorted.try_next().await? {
                    yield morsel;
                }
                continue;
            }
            let (parts, by) = (parts.clone(), by.clone());
            yield Morsel::new(rows * row_bytes, move |emit| {
                let slices = leading::slices(&parts, &keys);
                if slices.is_empty() {
                    return Ok(());
                }
                let sorted = in_order(Batch::concat(&slices)?, &by)?;
                let each = sorted.rows.div_ceil((sorted.rows / batch_rows).max(1));
                for rows in ranges(sorted.rows, each) {
                    emit(Piece::Rows(sorted.slice(rows.start, rows.len()).compact()?));
                }
                Ok(())
            });
        }
    })
}
