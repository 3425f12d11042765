//! A right side that fits in memory is one table, which the left side streams past. A larger one goes to buckets
//! on disk, as does the left side, and each pair of buckets is joined in turn. A bucket that is still too large,
//! such as that of a skewed key, is taken in several tables, with a pass over its left rows for each. For an as-of
//! join those tables are sorted and taken latest first, so that the first match of a left row is the one.

use std::rc::Rc;
use std::sync::{Arc, PoisonError};

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt, stream};

use super::join_condition::{Found, Pass};
use super::sorter::Sorter;
use crate::memory::{Reservation, SpillFile, Spilled};
use crate::operators::join::buckets::{group, scatter};
use crate::operators::join::{ConditionTable, Join, Matches, Table};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Link, Morsel, Stage};
use crate::plan::{Request, Spilling};
use crate::values::{Batch, Result};

pub async fn run(mut stage: Stage, join: Join, spilling: Spilling, step: usize) -> Result<Stage> {
    let (context, join) = (stage.context.clone(), Arc::new(join));
    // Building a table copies its rows once, and the steps after the join need room too.
    let table_bytes = context.allowance(&spilling) / 3;
    let mut right = right_side(context.clone(), step);

    let (mut parts, mut share) = (Vec::new(), context.budget.reservation());
    // A step with a limit of its own does not give way to the rest of the query.
    let gives_way = spilling.enabled && spilling.memory_bytes.is_none();
    let mut is_over = false;
    while !is_over {
        let Some(batch) = right.try_next().await? else { break };
        share.set(share.bytes() + batch.bytes() + batch.rows * join.bytes_per_row());
        parts.push(batch.compact()?);
        is_over = if gives_way { share.is_over(table_bytes) } else { share.bytes() > table_bytes };
    }

    if is_over {
        let table_bytes = table_bytes.min(share.bytes().max(context.budget.limit() / 8));
        let right = stream::iter(parts.into_iter().map(Ok)).chain(right).map_ok(Morsel::ready);
        let right =
            to_buckets(Stage::new(&context, right.boxed_local()), join.keys.right.clone(), spilling.buckets.get())
                .await?;
        drop(share);
        let left = to_buckets(stage, join.keys.left.clone(), spilling.buckets.get()).await?;
        let (shared, pairs) = (context.clone(), stream::iter(left.into_iter().zip(right)));
        let output =
            pairs.flat_map(move |(left, right)| bucket(shared.clone(), join.clone(), left, right, table_bytes, step));
        return Ok(Stage::new(&context, output.boxed_local()));
    }

    if join.condition.is_some() {
        let table = context.run(Job::new(share.bytes(), move || ConditionTable::build(join, parts))).await?;
        share.set(table.bytes());
        return Ok(by_condition(stage, table, share, step));
    }

    let shard_bits = shard_bits(&context, &join, parts.iter().map(|part| part.rows).sum());
    let table = context.run(Job::new(share.bytes(), move || Table::build(join, parts, shard_bits))).await?;
    share.set(table.bytes());
    let probed = table.clone();
    let probe = move |batch| {
        let _kept = &share;
        probed.probe(batch, &mut vec![], true)
    };
    let most_bytes = context.batch_size().most_bytes;
    if table.adds_no_rows() && table.adds_at_most(most_bytes / context.morsel_rows) {
        stage.push(Link::Other(Box::new(move |batch| probe(batch).and_then(|matches| matches.gather(matches.all())))));
        return Ok(stage);
    }
    Ok(Stage::new(&context, emit(&context, table, stage.run(move |batch, _| Probed::of(probe(batch)?, most_bytes)))))
}

fn by_condition(mut stage: Stage, table: Arc<ConditionTable>, share: Reservation, step: usize) -> Stage {
    let context = stage.context.clone();
    if table.adds_at_most(context.batch_size().most_bytes / context.morsel_rows) {
        stage.push(Link::Other(Box::new(move |batch| {
            let _kept = &share;
            let mut pairs = table.candidates(&batch, usize::MAX)?;
            pairs.settle(&mut vec![false; batch.rows], true);
            pairs.gather(pairs.all())
        })));
        return stage;
    }
    let pass = Pass::new(&context, table.clone(), true);
    let probing = pass.clone();
    let probed = stage.run(move |batch, _| {
        let _kept = &share;
        probing.probe(batch, Found::default())
    });
    Stage::new(&context, then_unmatched(&context, pass.emit(context.clone(), step, probed), table))
}

/// Shards cost every probe a little, which workers win back by building them at once. A lone integer key builds so
/// fast that this takes more than two. A table of keys alone has more shards than workers, since each then grows in the
/// memory that the rows of the ones before have left.
fn shard_bits(context: &Context, join: &Join, rows: usize) -> u32 {
    if join.holds_only_keys() {
        (rows / (8 * context.morsel_rows)).clamp(1, context.threads.max(16)).ilog2()
    } else if context.threads > 2 || !join.has_integer_key() {
        (rows / (4 * context.morsel_rows)).clamp(1, context.threads).ilog2()
    } else {
        0
    }
}

fn right_side(context: Rc<Context>, step: usize) -> Flow<Batch> {
    let batches = try_stream! {
        loop {
            let answer = context.host.ask(Request::Right { step }, None).await;
            answer.check()?;
            let Some(batch) = answer.batch else { break };
            yield batch;
        }
    };
    batches.boxed_local()
}

async fn to_buckets(stage: Stage, keys: Vec<usize>, count: usize) -> Result<Vec<Vec<Spilled>>> {
    let file = SpillFile::create(stage.context.spill_directory.as_path())?;
    let (context, keys) = (stage.context.clone(), Arc::new(keys));
    // A bucket's share of one morsel is too little for a write of its own.
    let least_bytes = context.morsel_rows * 2 * count.min(64);
    let mut batches = stage.run(|batch, _| Ok((batch.bytes(), batch)));
    let jobs = try_stream! {
        let mut has_ended = false;
        while !has_ended {
            let (mut parts, mut bytes) = (Vec::new(), 0);
            while bytes < least_bytes && !has_ended {
                let next = batches.try_next().await?;
                has_ended = next.is_none();
                bytes += next.as_ref().map_or(0, |(bytes, _)| *bytes);
                parts.extend(next.map(|(_, batch)| batch));
            }
            let (keys, file) = (keys.clone(), file.clone());
            if !parts.is_empty() {
                yield Job::new(2 * bytes, move || scatter(&Batch::concat(&parts)?, &keys, count, &file));
            }
        }
    };
    let mut scattered = context.in_order(jobs.boxed_local());
    let mut buckets = vec![Vec::new(); count];
    while let Some(pieces) = scattered.try_next().await? {
        pieces.into_iter().for_each(|(bucket, piece)| buckets[bucket].push(piece));
    }
    Ok(buckets)
}

fn bucket(
    context: Rc<Context>,
    join: Arc<Join>,
    left: Vec<Spilled>,
    right: Vec<Spilled>,
    table_bytes: usize,
    step: usize,
) -> Flow<Morsel> {
    let read = |pieces: &[Spilled]| pieces.iter().map(Spilled::read).collect::<Result<Vec<_>>>();
    let bytes = |pieces: &[Spilled]| pieces.iter().map(Spilled::bytes).sum::<usize>();
    let most_bytes = context.batch_size().most_bytes;
    let row_bytes = most_bytes / context.morsel_rows;
    let left: Vec<_> = group(left, most_bytes, |piece| piece.bytes().max(piece.rows * row_bytes))
        .into_iter()
        .map(|pieces| Arc::new((pieces, Found::default())))
        .collect();

    Box::pin(try_stream! {
        let tables = tables(&context, &join, right, table_bytes).await?;
        let (mut share, count) = (context.budget.reservation(), tables.len());
        for (number, pieces) in tables.into_iter().enumerate() {
            let (join, is_last) = (join.clone(), number + 1 == count);
            let mut output = if join.condition.is_some() {
                let table = context.run(Job::new(bytes(&pieces), move || ConditionTable::build(join, read(&pieces)?))).await?;
                share.set(table.bytes());

                let pass = Pass::new(&context, table.clone(), is_last);
                let probing = pass.clone();
                let probes = stream::iter(left.clone()).map(move |left| {
                    let pass = probing.clone();
                    Ok(Job::new(bytes(&left.0), move || pass.probe(Batch::concat(&read(&left.0)?)?, left.1.clone())))
                });
                then_unmatched(&context, pass.emit(context.clone(), step, context.in_order(probes.boxed_local())), table)
            } else {
                let shard_bits = shard_bits(&context, &join, pieces.iter().map(|piece| piece.rows).sum());
                let table = context.run(Job::new(bytes(&pieces), move || Table::build(join, read(&pieces)?, shard_bits))).await?;
                share.set(table.bytes());

                let probed = table.clone();
                let probes = stream::iter(left.clone()).map(move |left| {
                    let table = probed.clone();
                    Ok(Job::new(bytes(&left.0), move || {
                        let mut found = left.1.lock().unwrap_or_else(PoisonError::into_inner);
                        let matches = table.probe(Batch::concat(&read(&left.0)?)?, &mut found, is_last);
                        if is_last {
                            *found = vec![];
                        }
                        Probed::of(matches?, most_bytes)
                    }))
                });
                emit(&context, table, context.in_order(probes.boxed_local()))
            };
            while let Some(morsel) = output.try_next().await? {
                yield morsel;
            }
        }
    })
}

/// The pieces of each table that a bucket's right rows make.
async fn tables(
    context: &Rc<Context>,
    join: &Join,
    right: Vec<Spilled>,
    most_bytes: usize,
) -> Result<Vec<Vec<Spilled>>> {
    let grouped = |pieces| group(pieces, most_bytes, |piece| piece.bytes() + piece.rows * join.bytes_per_row());
    let mut tables = grouped(right);
    if let Some(order) =
        join.condition.as_ref().and_then(|condition| condition.latest.clone()).filter(|_| tables.len() > 1)
    {
        let batches = stream::iter(tables.concat()).map(|piece| piece.read()).boxed_local();
        let sorted = Sorter::new(context, vec![order], most_bytes).sort_batches(batches);
        tables = grouped(to_buckets(Stage::new(context, sorted), vec![], 1).await?.concat());
        tables.reverse();
    }
    // Left rows come out of an outer join even when there are no right ones.
    tables.resize(tables.len().max(1), vec![]);
    Ok(tables)
}

enum Probed {
    Joined(Batch),
    /// More pairs than left rows, or wide ones, which are gathered a portion at a time.
    Many(Matches),
}

impl Probed {
    /// Gathers at once if it can, while the left rows are in the cache, and so lets go of those without a match.
    fn of(matches: Matches, most_bytes: usize) -> Result<Self> {
        let all = matches.all();
        if all.rows <= matches.left_rows() && matches.fit_in(most_bytes) {
            matches.gather(all).map(Self::Joined)
        } else {
            Ok(Self::Many(matches))
        }
    }
}

/// The pairs of each probed batch, then the table's rows that matched none.
fn emit(context: &Context, table: Arc<Table>, mut probed: Flow<Probed>) -> Flow<Morsel> {
    let (morsel_rows, most_bytes) = (context.morsel_rows, context.batch_size().most_bytes);
    Box::pin(try_stream! {
        while let Some(outcome) = probed.try_next().await? {
            let matches = match outcome {
                Probed::Joined(batch) => {
                    yield Morsel::ready(batch);
                    continue;
                }
                Probed::Many(matches) => matches,
            };
            let matches = Arc::new(matches);
            for portion in matches.portions(morsel_rows.max(matches.left_rows()), most_bytes) {
                let matches = matches.clone();
                yield Morsel::of_rows(portion.rows, move || matches.gather(portion));
            }
        }
        for morsel in without_left(table.unmatched(), morsel_rows, move |rows| table.without_left(rows)) {
            yield morsel;
        }
    })
}

fn then_unmatched(context: &Context, pairs: Flow<Morsel>, table: Arc<ConditionTable>) -> Flow<Morsel> {
    let morsel_rows = context.morsel_rows;
    let unmatched = async move { without_left(table.unmatched(), morsel_rows, move |rows| table.without_left(rows)) };
    pairs.chain(stream::once(unmatched).flat_map(stream::iter).map(Ok)).boxed_local()
}

fn without_left(
    rows: Vec<u32>,
    morsel_rows: usize,
    gather: impl Fn(Vec<u32>) -> Result<Batch> + Clone + Send + 'static,
) -> Vec<Morsel> {
    let morsel = |rows: &[u32]| {
        let (gather, rows) = (gather.clone(), rows.to_vec());
        Morsel::of_rows(rows.len(), move || gather(rows))
    };
    rows.chunks(morsel_rows).map(morsel).collect()
}
