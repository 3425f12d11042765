//! The steps that need the rows of each key together: distinct and repartition, and what windows share with them.

use std::rc::Rc;
use std::sync::Arc;

use arrow_array::{BooleanArray, UInt32Array};
use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt};

use super::Flow;
use super::context::{Context, Job};
use super::sorter::Sorter;
use super::stage::{Morsel, Piece, Stage};
use crate::operators::grouper::{Grouper, NO_GROUP};
use crate::operators::keys::{Changes, comparable_columns};
use crate::operators::sort::SortKey;
use crate::values::Batch;

/// Rows stream through while their keys fit in memory. Later keys wait in a sorter, and come out at the end.
pub fn distinct(stage: Stage, keys: Vec<usize>, allowance: usize) -> Flow<Morsel> {
    let (context, own_keys) = (stage.context.clone(), keys.clone());
    let mut thinned = stage.run(move |batch, _| {
        let first_rows = Grouper::default().assign(&comparable_columns(&batch, &own_keys), batch.rows)?.first_rows;
        if first_rows.len() == batch.rows { Ok(batch) } else { batch.take(first_rows) }
    });

    Box::pin(try_stream! {
        let (mut seen, mut share) = (Grouper::default(), context.budget.reservation());
        let mut later = Sorter::new(&context, keys.iter().copied().map(SortKey::any_order).collect(), allowance / 2);
        while let Some(batch) = thinned.try_next().await? {
            let columns = comparable_columns(&batch, &keys);
            if share.bytes() <= allowance / 4 {
                let first_rows = seen.assign(&columns, batch.rows)?.first_rows;
                share.set(seen.bytes());
                yield Morsel::of_rows(first_rows.len(), move || batch.take(first_rows));
            } else {
                let is_new: BooleanArray = seen.find(&columns, batch.rows)?.into_iter().map(|id| id == NO_GROUP).collect();
                later.add_batch(batch.filter(&is_new)?).await?;
            }
        }
        drop((seen, share));

        let (mut sorted, mut changes) = (Stage::new(&context, later.finish()).batches(), Changes::new(keys));
        while let Some(batch) = sorted.try_next().await? {
            yield Morsel::ready(batch.filter(&BooleanArray::new(changes.mark(&batch)?, None))?);
        }
    })
}

/// One batch for each key.
pub fn repartition(stage: Stage, keys: Vec<usize>, allowance: usize) -> Flow<Morsel> {
    let context = stage.context.clone();
    let what = "The rows of one repartition() key";
    let wholes = whole_keys(&context, together(stage, keys.clone(), vec![], allowance), keys, allowance, what);
    let morsels = wholes.map_ok(|(batch, starts)| {
        Morsel::new(batch.bytes(), move |emit| {
            starts.windows(2).for_each(|ends| emit(Piece::Rows(batch.slice(ends[0], ends[1] - ends[0]))));
            Ok(())
        })
    });
    morsels.boxed_local()
}

/// Brings the rows of each key together, in `order` among themselves. Keys come in order of first appearance, for
/// as many as fit in memory; the rest follow in sorted order.
pub fn together(stage: Stage, keys: Vec<usize>, order: Vec<SortKey>, allowance: usize) -> Flow<Batch> {
    let context = stage.context.clone();
    // The number of a row's key goes in front, which moves the other columns by one.
    let by = keys.iter().copied().map(SortKey::any_order).chain(order).map(SortKey::shifted);
    let sorter = Sorter::new(&context, [SortKey::any_order(0)].into_iter().chain(by).collect(), allowance / 4 * 3);
    let keyer = sorter.keyer();

    let (mut batches, mut share) = (stage.batches(), context.budget.reservation());
    let jobs = try_stream! {
        let mut seen = Grouper::default();
        while let Some(mut batch) = batches.try_next().await? {
            let columns = comparable_columns(&batch, &keys);
            let numbers = match share.bytes() <= allowance / 8 {
                true => seen.assign(&columns, batch.rows)?.ids,
                false => seen.find(&columns, batch.rows)?,
            };
            share.set(seen.bytes());
            batch.columns.insert(0, Arc::new(UInt32Array::from(numbers)));
            let keyer = keyer.clone();
            yield Job::new(batch.bytes(), move || keyer(batch));
        }
    };
    Stage::new(&context, sorter.sort(context.in_order(jobs.boxed_local()))).run(|mut batch, _| {
        batch.columns.remove(0);
        Ok(batch)
    })
}

/// Cuts sorted rows so that no key spans two batches. Each comes with where its keys start, and then its length.
pub fn whole_keys(
    context: &Rc<Context>,
    mut sorted: Flow<Batch>,
    keys: Vec<usize>,
    allowance: usize,
    what: &'static str,
) -> Flow<(Batch, Vec<usize>)> {
    let (mut changes, mut share) = (Changes::new(keys), context.budget.reservation());
    Box::pin(try_stream! {
        // The rows of the last key so far.
        let (mut held, mut held_rows) = (Vec::new(), 0);
        while let Some(mut batch) = sorted.try_next().await? {
            let starts: Vec<_> = changes.mark(&batch)?.set_indices().collect();
            if let Some(&last) = starts.last().filter(|&&last| held_rows + last > 0) {
                held.push(batch.slice(0, last));
                let earlier = (held_rows > 0).then_some(0);
                let starts = earlier.into_iter().chain(starts.iter().map(|start| held_rows + start)).collect();
                yield (Batch::concat(&std::mem::take(&mut held))?, starts);
                (batch, held_rows) = (batch.slice(last, batch.rows - last), 0);
                share.set(0);
            }
            share.require(share.bytes() + batch.bytes(), allowance, what)?;
            held_rows += batch.rows;
            held.push(batch);
        }
        if held_rows > 0 {
            yield (Batch::concat(&std::mem::take(&mut held))?, vec![0, held_rows]);
        }
    })
}
