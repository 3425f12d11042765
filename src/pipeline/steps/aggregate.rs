//! Groups end up in tables or, if they are too many, in buckets. Either way they come out in order of first appearance.

use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::{StreamExt, TryFutureExt, TryStreamExt, stream};

use super::sorter::Sorter;
use crate::operators::aggregate::buckets::{Bucket, Outcome, Shared};
use crate::operators::aggregate::tables::{Complete, Tables};
use crate::operators::aggregate::{Finished, GroupBy, Table, in_first_seen_order};
use crate::operators::sort::SortKey;
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Morsel, Stage};
use crate::values::{Batch, Error, Result};

pub fn run(stage: Stage, plan: GroupBy, allowance: usize, step: usize) -> Flow<Morsel> {
    let context = stage.context.clone();
    let directory = context.spill_directory.as_path().into();
    let shared = Arc::new(Shared::new(plan, context.budget.clone(), allowance, context.morsel_rows, directory));
    let tables = Arc::new(Tables::new(shared.clone(), context.threads));
    let filled = tables.clone();
    let added = stage.reduce(move |batch, position| filled.add(&batch, position));

    let groups = async move {
        added.try_collect::<()>().await?;
        match context.run(Job::new(tables.bytes(), move || tables.take())).await? {
            Complete::Tables(tables) => of_tables(context, tables, shared, step).await,
            Complete::Buckets(buckets) => of_buckets(context, buckets, shared, step).await,
        }
    };
    groups.try_flatten_stream().boxed_local()
}

async fn of_tables(context: Rc<Context>, tables: Vec<Table>, shared: Arc<Shared>, step: usize) -> Result<Flow<Morsel>> {
    let jobs = stream::iter(tables).map(move |table| {
        let shared = shared.clone();
        Ok(Job::new(table.bytes(), move || Ok(shared.finish(table)?.map(Finished::new))))
    });
    let results: Vec<_> = context.in_order(jobs.boxed_local()).try_collect().await?;
    check(results.iter().filter_map(|result| result.as_ref().err().copied()), step)?;
    Ok(emit(context, results.into_iter().flatten().collect()))
}

/// Groups that do not fit in memory get their order from a sort.
async fn of_buckets(
    context: Rc<Context>,
    buckets: Vec<Bucket>,
    shared: Arc<Shared>,
    step: usize,
) -> Result<Flow<Morsel>> {
    let mut finished = finish(context.clone(), buckets, shared.clone(), step);
    let (mut held, mut share) = (Vec::new(), context.budget.reservation());
    while let Some((groups, waiting_bytes)) = finished.try_next().await? {
        share.set(share.bytes() + groups.bytes());
        let first_seen = SortKey::any_order(groups.columns.len() - 1);
        held.push(Ok(groups));
        if share.is_over((shared.allowance / 4 * 3).saturating_sub(waiting_bytes)) {
            let groups = stream::iter(held).chain(finished.map_ok(|(groups, _)| groups)).boxed_local();
            let sorted = Sorter::new(&context, vec![first_seen], shared.allowance / 2).sort_batches(groups);
            return Ok(Stage::new(&context, sorted)
                .batches()
                .map_ok(|groups| Morsel::ready(groups.drop_last(1)))
                .boxed_local());
        }
    }
    let jobs = stream::iter(held).map_ok(|groups: Batch| Job::new(groups.rows * 16, || Ok(Finished::new(groups))));
    let parts: Vec<_> = context.in_order(jobs.boxed_local()).try_collect().await?;
    Ok(emit(context, parts.into()))
}

/// The groups of each bucket, with the bytes that later buckets still hold.
fn finish(context: Rc<Context>, mut buckets: Vec<Bucket>, shared: Arc<Shared>, step: usize) -> Flow<(Batch, usize)> {
    Box::pin(try_stream! {
        let (mut share, mut overflows) = (context.budget.reservation(), Vec::new());
        share.set(buckets.iter().map(|bucket| bucket.held_bytes).sum());
        while !buckets.is_empty() {
            let shared = shared.clone();
            let jobs = stream::iter(std::mem::take(&mut buckets)).map(move |bucket| {
                let shared = shared.clone();
                Ok(Job::new(bucket.work_bytes(&shared), move || Ok((bucket.held_bytes, bucket.finish(&shared)?))))
            });
            let mut outcomes = context.in_order(jobs.boxed_local());
            while let Some((freed, outcome)) = outcomes.try_next().await? {
                share.set(share.bytes() - freed);
                match outcome {
                    Outcome::Groups(Ok(groups)) => yield (groups, share.bytes()),
                    Outcome::Groups(Err(aggregation)) => overflows.push(aggregation),
                    Outcome::Split(parts) => buckets.extend(parts),
                }
            }
        }
        check(overflows.into_iter(), step)?;
    })
}

/// Of the aggregations that overflowed, the first is named, wherever its group was.
fn check(overflows: impl Iterator<Item = usize>, step: usize) -> Result<()> {
    overflows.min().map_or(Ok(()), |aggregation| Err(Error::Overflow { step, aggregation }))
}

fn emit(context: Rc<Context>, parts: Arc<[Finished]>) -> Flow<Morsel> {
    Box::pin(try_stream! {
        let mut share = context.budget.reservation();
        share.set(parts.iter().map(Finished::bytes).sum());
        for (rows, gather) in in_first_seen_order(parts, context.morsel_rows) {
            yield Morsel::of_rows(rows, gather);
        }
    })
}
