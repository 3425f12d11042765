//! The steps that need the rows of each key together: distinct and repartition, and what windows share with them.

use std::rc::Rc;
use std::sync::Arc;

use arrow_array::{BooleanArray, UInt64Array};
use arrow_buffer::BooleanBuffer;
use async_stream::try_stream;
use futures::channel::oneshot;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};

use super::by_leading;
use super::sorted_keys::{mark_changes, whole_keys};
use super::sorter::Sorter;
use crate::hashing::Grouper;
use crate::operators::keys::comparable_columns;
use crate::operators::scatter::Sharded;
use crate::operators::seen_keys::{Firsts, SeenKeys, UNSEEN};
use crate::operators::sort::{Keyed, SortKey, leading};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Link, Morsel, Piece, Stage};
use crate::values::{Batch, Result};

enum NewRows {
    Distinct(Batch),
    /// They may repeat each other, since their keys are not remembered.
    Unsettled(Keyed),
}

/// Rows stream through while their keys fit in memory. Later keys wait in a sorter, and come out at the end.
pub fn distinct(stage: Stage, keys: Vec<usize>, allowance: usize) -> Flow<Morsel> {
    let (context, own_keys) = (stage.context.clone(), keys.clone());
    let thinned = stage.run(move |batch, _| {
        let batch = without_most_repeats(batch, &own_keys)?;
        Ok((SeenKeys::shard(&batch, &own_keys)?, batch))
    });
    let mut later = Sorter::new(&context, keys.iter().copied().map(SortKey::any_order).collect(), allowance / 2);
    let keyer = later.keyer();
    let jobs = with_first_positions(context.clone(), thinned, allowance / 4).map_ok(move |(batch, firsts)| {
        let keyer = keyer.clone();
        Job::new(batch.rows * batch.columns.len() * 16, move || {
            let (is_settled, rows) = (firsts.has_grown, firsts.new_rows());
            let batch = if rows.len() == batch.rows { batch } else { batch.take(rows)? };
            Ok(if is_settled { NewRows::Distinct(batch) } else { NewRows::Unsettled(keyer(batch)?) })
        })
    });
    let mut batches = context.in_order(jobs.boxed_local());

    Box::pin(try_stream! {
        while let Some(rows) = batches.try_next().await? {
            match rows {
                NewRows::Distinct(batch) => yield Morsel::ready(batch),
                NewRows::Unsettled(part) => later.add(part).await?,
            }
        }

        let mut sorted = mark_changes(Stage::new(&context, later.finish()), [keys]);
        while let Some((batch, [changes])) = sorted.try_next().await? {
            yield Morsel::of_rows(batch.rows, move || batch.filter(&BooleanArray::new(changes, None)));
        }
    })
}

/// Takes work off the shards, which must see batches in order. It is skipped if the first rows hardly repeat.
fn without_most_repeats(batch: Batch, keys: &[usize]) -> Result<Batch> {
    let first_rows = |batch: &Batch| {
        Grouper::default().assign(&comparable_columns(batch, keys), batch.rows).map(|groups| groups.first_rows)
    };
    let sample = batch.slice(0, batch.rows / 16);
    if first_rows(&sample)?.len() * 8 > sample.rows * 7 { Ok(batch) } else { batch.take(first_rows(&batch)?) }
}

/// One batch for each key.
pub fn repartition(stage: Stage, keys: Vec<usize>, allowance: usize) -> Flow<Morsel> {
    let context = stage.context.clone();
    let what = "The rows of one repartition() key";
    let sorted = mark_changes(together(stage, keys.clone(), vec![], allowance), [keys]);
    let morsels = whole_keys(&context, sorted, allowance, 0, what).map_ok(|wholes| {
        Morsel::new(wholes.bytes, move |emit| {
            let (batch, starts) = wholes.join()?;
            starts.windows(2).for_each(|ends| emit(Piece::Rows(batch.slice(ends[0], ends[1] - ends[0]))));
            Ok(())
        })
    });
    morsels.boxed_local()
}

/// Brings the rows of each key together, in `order` among themselves. Keys come in order of first appearance, for
/// as many as fit in memory; the rest follow in sorted order.
pub fn together(stage: Stage, keys: Vec<usize>, order: Vec<SortKey>, allowance: usize) -> Stage {
    let context = stage.context.clone();
    if keys.is_empty() {
        if order.is_empty() {
            return stage;
        }
        let sorter = Sorter::new(&context, order, allowance / 8 * 7);
        let keyer = sorter.keyer();
        return Stage::new(&context, sorter.sort(stage.run(move |batch, _| keyer(batch))));
    }
    // The position of the first row with the same key goes in front, which moves the other columns by one.
    let by = |keys: &[usize]| -> Vec<_> {
        let by = keys.iter().copied().map(SortKey::any_order).chain(order.iter().cloned());
        [SortKey::any_order(0)].into_iter().chain(by.map(|key| key.at(key.column() + 1))).collect()
    };
    let (by_position, mut unseen) = (by(&[]), Sorter::new(&context, by(&keys), allowance / 4));
    let keyer = unseen.keyer();

    let sharded = stage.run(move |batch, _| Ok((SeenKeys::shard(&batch, &keys)?, batch)));
    let jobs = with_first_positions(context.clone(), sharded, allowance / 8).map_ok(move |(mut batch, firsts)| {
        let keyer = keyer.clone();
        Job::new(batch.bytes(), move || {
            let firsts = firsts.positions();
            let is_seen = BooleanBuffer::collect_bool(batch.rows, |row| firsts[row] != UNSEEN);
            batch.columns.insert(0, Arc::new(UInt64Array::from(firsts)));
            let rows = |mask| batch.filter(&BooleanArray::new(mask, None));
            Ok((keyer(rows(!&is_seen)?)?, leading::sort(rows(is_seen)?)?))
        })
    });
    let mut parts = context.in_order(jobs.boxed_local());
    let (hand_over, later) = oneshot::channel();
    let seen = try_stream! {
        while let Some((unseen_part, seen)) = parts.try_next().await? {
            unseen.add(unseen_part).await?;
            if seen.rows > 0 {
                yield seen;
            }
        }
        _ = hand_over.send(unseen.finish());
    };
    let later = later.map(|unseen| stream::iter(unseen).flatten()).flatten_stream();
    let seen = by_leading::sort(context.clone(), seen.boxed_local(), by_position, allowance / 8 * 5);
    let mut sorted = Stage::new(&context, seen.chain(later).boxed_local());
    sorted.push(Link::Other(Box::new(|batch| Ok(Batch { columns: batch.columns[1..].to_vec(), rows: batch.rows }))));
    sorted
}

/// Each batch with where the keys of its rows first appeared. Once the keys take
/// `most_bytes`, new ones stay [`UNSEEN`].
fn with_first_positions(
    context: Rc<Context>,
    mut batches: Flow<(Sharded, Batch)>,
    most_bytes: usize,
) -> Flow<(Batch, Firsts)> {
    Box::pin(try_stream! {
        let (mut seen, mut share) = (Box::<SeenKeys>::default(), context.budget.reservation());
        while let Some((keys, batch)) = batches.try_next().await? {
            let may_grow = share.bytes() <= most_bytes;
            let look_up = move || seen.first_positions(keys, may_grow).map(|firsts| (seen, firsts));
            let firsts;
            (seen, firsts) = context.run(Job::new(batch.rows * 4, look_up)).await?;
            share.set(seen.bytes());
            yield (batch, firsts);
        }
    })
}
