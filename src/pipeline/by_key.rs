//! The steps that need the rows of each key together: distinct and repartition, and what windows share with them.

use std::rc::Rc;
use std::sync::Arc;

use arrow_array::{BooleanArray, UInt64Array};
use arrow_buffer::BooleanBuffer;
use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt};

use super::Flow;
use super::context::{Context, Job};
use super::sorter::Sorter;
use super::stage::{Morsel, Piece, Stage};
use crate::hashing::Grouper;
use crate::operators::Position;
use crate::operators::changes::Changes;
use crate::operators::keys::comparable_columns;
use crate::operators::scatter::Sharded;
use crate::operators::seen_keys::{SeenKeys, UNSEEN};
use crate::operators::sort::SortKey;
use crate::values::{Batch, Result, rows_where};

/// Rows stream through while their keys fit in memory. Later keys wait in a sorter, and come out at the end.
pub fn distinct(stage: Stage, keys: Vec<usize>, allowance: usize) -> Flow<Morsel> {
    let (context, own_keys) = (stage.context.clone(), keys.clone());
    let thinned = stage.run(move |batch, _| {
        let batch = without_most_repeats(batch, &own_keys)?;
        Ok((SeenKeys::shard(&batch, &own_keys)?, batch))
    });
    let mut batches = with_first_positions(context.clone(), thinned, allowance / 4);

    Box::pin(try_stream! {
        let mut later = Sorter::new(&context, keys.iter().copied().map(SortKey::any_order).collect(), allowance / 2);
        while let Some((batch, start, firsts)) = batches.try_next().await? {
            if firsts.contains(&UNSEEN) {
                later.add_batch(batch.filter(&firsts.iter().map(|&first| first == UNSEEN).collect())?).await?;
            } else {
                let rows = rows_where(firsts.iter().enumerate().map(|(row, &first)| (row as u32, first == start + row as Position)));
                yield Morsel::of_rows(rows.len(), move || if rows.len() == batch.rows { Ok(batch) } else { batch.take(rows) });
            }
        }

        let (mut sorted, mut changes) = (Stage::new(&context, later.finish()).batches(), Changes::new(keys));
        while let Some(batch) = sorted.try_next().await? {
            yield Morsel::ready(batch.filter(&BooleanArray::new(changes.mark(&batch)?, None))?);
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
    // The position of the first row with the same key goes in front, which moves the other columns by one.
    let sorter = |keys: &[usize], allowance| {
        let by = keys.iter().copied().map(SortKey::any_order).chain(order.iter().cloned()).map(SortKey::shifted);
        Sorter::new(&context, [SortKey::any_order(0)].into_iter().chain(by).collect(), allowance)
    };
    let (mut seen, mut unseen) = (sorter(&[], allowance / 8 * 5), sorter(&keys, allowance / 4));
    let keyers = (seen.keyer(), unseen.keyer());

    let sharded = stage.run(move |batch, _| Ok((SeenKeys::shard(&batch, &keys)?, batch)));
    let jobs = with_first_positions(context.clone(), sharded, allowance / 8).map_ok(move |(mut batch, _, firsts)| {
        let (seen, unseen) = keyers.clone();
        Job::new(batch.bytes(), move || {
            let is_seen = BooleanBuffer::collect_bool(batch.rows, |row| firsts[row] != UNSEEN);
            batch.columns.insert(0, Arc::new(UInt64Array::from(firsts)));
            let rows = |mask| batch.filter(&BooleanArray::new(mask, None));
            Ok((unseen(rows(!&is_seen)?)?, seen(rows(is_seen)?)?))
        })
    });
    let mut parts = context.in_order(jobs.boxed_local());
    let sorted = try_stream! {
        while let Some((unseen_part, seen_part)) = parts.try_next().await? {
            seen.add(seen_part).await?;
            unseen.add(unseen_part).await?;
        }
        let mut sorted = seen.finish().chain(unseen.finish());
        while let Some(morsel) = sorted.try_next().await? {
            yield morsel;
        }
    };
    Stage::new(&context, sorted.boxed_local()).run(|mut batch, _| {
        batch.columns.remove(0);
        Ok(batch)
    })
}

/// Each batch with its own position, and for each row that of the first with its key. Once the keys take
/// `most_bytes`, new ones stay [`UNSEEN`].
fn with_first_positions(
    context: Rc<Context>,
    mut batches: Flow<(Sharded, Batch)>,
    most_bytes: usize,
) -> Flow<(Batch, Position, Vec<Position>)> {
    Box::pin(try_stream! {
        let (mut seen, mut share) = (Box::<SeenKeys>::default(), context.budget.reservation());
        while let Some((keys, batch)) = batches.try_next().await? {
            let (start, may_grow) = (seen.rows, share.bytes() <= most_bytes);
            let look_up = move || seen.first_positions(keys, may_grow).map(|firsts| (seen, firsts));
            let firsts;
            (seen, firsts) = context.run(Job::new(batch.rows * 4, look_up)).await?;
            share.set(seen.bytes());
            yield (batch, start, firsts);
        }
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
