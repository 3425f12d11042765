//! Tables that outgrow the budget are emptied into a sorter, as states. Sorted by key, those are merged a batch at
//! a time, and a second sort puts the groups back in order of first appearance.

use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt, stream};

use super::sorted_keys::{mark_changes, whole_keys};
use super::sorter::{Sorter, ranges};
use crate::operators::aggregate::tables::{ONE_GROUP, Tables};
use crate::operators::aggregate::{Finished, GroupBy, Table, in_first_seen_order};
use crate::operators::sort::SortKey;
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Morsel, Stage};
use crate::values::{Batch, Error, Result};

pub fn run(stage: Stage, plan: GroupBy, allowance: usize, step: usize) -> Flow<Morsel> {
    let context = stage.context.clone();
    let tables =
        Arc::new(Tables::new(plan, context.budget.clone(), allowance, context.threads, 2 * context.morsel_rows));
    let shared = tables.clone();
    let mut added = stage.reduce(move |batch, position| shared.add(&batch, position));

    Box::pin(try_stream! {
        let by = (0..tables.plan.keys.len()).map(SortKey::any_order).collect();
        let mut spilled = States { sorter: Sorter::new(&context, by, allowance / 3), any: false, morsel_rows: context.morsel_rows };
        while let Some(emptied) = added.try_next().await? {
            spilled.add(emptied).await?;
        }
        let (bytes, shared) = (tables.bytes(), tables.clone());
        let (rest, emptied) = context.run(Job::new(bytes, move || shared.take())).await?;
        spilled.add(emptied).await?;

        let mut groups = if spilled.any {
            for table in rest {
                let states = table.states()?;
                spilled.add(vec![states]).await?;
            }
            merge_sorted(&context, spilled.sorter.finish(), tables, step)
        } else {
            emit(context, rest, tables, step)
        };
        while let Some(morsel) = groups.try_next().await? {
            yield morsel;
        }
    })
}

struct States {
    sorter: Sorter,
    any: bool,
    morsel_rows: usize,
}

impl States {
    async fn add(&mut self, emptied: Vec<Batch>) -> Result<()> {
        for states in emptied {
            self.any = true;
            for rows in ranges(states.rows, self.morsel_rows) {
                // Copied, since a slice would keep all the states alive until the last of them is spilled.
                self.sorter.add_batch(states.take((rows.start as u32..rows.end as u32).collect())?).await?;
            }
        }
        Ok(())
    }
}

fn emit(context: Rc<Context>, complete: Vec<Table>, tables: Arc<Tables>, step: usize) -> Flow<Morsel> {
    let jobs = stream::iter(complete).map(move |table| {
        let tables = tables.clone();
        Ok(Job::new(table.bytes(), move || Ok(table.finish(&tables.plan)?.map(Finished::new))))
    });
    Box::pin(try_stream! {
        let results: Vec<_> = context.in_order(jobs.boxed_local()).try_collect().await?;
        let overflow = results.iter().filter_map(|result| result.as_ref().err()).min();
        overflow.map_or(Ok(()), |&aggregation| Err(Error::Overflow { step, aggregation }))?;

        let parts: Arc<[Finished]> = results.into_iter().flatten().collect();
        let mut share = context.budget.reservation();
        share.set(parts.iter().map(Finished::bytes).sum());
        for (rows, gather) in in_first_seen_order(parts, context.morsel_rows) {
            yield Morsel::of_rows(rows, gather);
        }
    })
}

fn merge_sorted(context: &Rc<Context>, states: Flow<Morsel>, tables: Arc<Tables>, step: usize) -> Flow<Morsel> {
    let (keys, allowance) = (tables.plan.keys.len(), tables.allowance);
    let first_seen = SortKey::any_order(keys + tables.plan.aggregations.len());
    let sorter = Sorter::new(context, vec![first_seen], allowance / 2);
    let keyer = sorter.keyer();
    let wholes =
        whole_keys(context, mark_changes(Stage::new(context, states), [(0..keys).collect()]), allowance, ONE_GROUP);
    let jobs = wholes.map_ok(move |states| {
        let (tables, keyer) = (tables.clone(), keyer.clone());
        Job::new(states.bytes, move || {
            let mut table = Table::new(&tables.plan, 0)?;
            table.merge(&tables.plan, &states.join()?.0, false)?;
            keyer(table.finish(&tables.plan)?.map_err(|aggregation| Error::Overflow { step, aggregation })?)
        })
    });
    let groups = Stage::new(context, sorter.sort(context.in_order(jobs.boxed_local()))).batches();
    groups.map_ok(|groups| Morsel::ready(groups.drop_last(1))).boxed_local()
}
