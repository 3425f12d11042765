//! Tables that outgrow the budget are emptied into a sorter, as states. Sorted by key, those are merged a batch at
//! a time, and a second sort puts the groups back in order of first appearance.

use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt};

use super::Flow;
use super::by_key::whole_keys;
use super::context::{Context, Job};
use super::sorter::{Sorter, ranges};
use super::stage::{Morsel, Stage};
use crate::memory::{Budget, Reservation};
use crate::operators::Position;
use crate::operators::aggregate::{GroupBy, Table, first_seen_order};
use crate::operators::sort::SortKey;
use crate::values::{Batch, Error, Result};

const ONE_GROUP: &str = "The values that an aggregate keeps for one group";

/// A table for each thread, so that it stays in that core's cache.
struct Tables {
    plan: GroupBy,
    step: usize,
    budget: Arc<Budget>,
    allowance: usize,
    /// The last is for the coordinating thread.
    slots: Vec<Mutex<Option<(Table, Reservation)>>>,
}

pub fn run(stage: Stage, plan: GroupBy, allowance: usize, step: usize) -> Flow<Morsel> {
    let context = stage.context.clone();
    let slots = (0..=context.threads).map(|_| Mutex::new(None)).collect();
    let tables = Arc::new(Tables { plan, step, budget: context.budget.clone(), allowance, slots });
    let shared = tables.clone();
    let mut emptied = stage.run(move |batch, position| shared.add(&batch, position));

    Box::pin(try_stream! {
        let mut sorter = None;
        while let Some(states) = emptied.try_next().await? {
            if let Some(states) = states {
                let by = (0..tables.plan.keys.len()).map(SortKey::any_order);
                let sorter = sorter.get_or_insert_with(|| Sorter::new(&context, by.collect(), allowance / 3));
                add_states(sorter, &states, context.morsel_rows).await?;
            }
        }
        if let Some(mut sorter) = sorter {
            for table in tables.take() {
                add_states(&mut sorter, &table.states()?, context.morsel_rows).await?;
            }
            let mut groups = merge_sorted(&context, sorter.finish(), tables);
            while let Some(batch) = groups.try_next().await? {
                yield Morsel::ready(batch);
            }
            return;
        }

        let bytes = tables.slots.iter().filter_map(|slot| lock(slot).as_ref().map(|(_, share)| share.bytes())).sum();
        let (groups, order) = context.run(Job::new(bytes, move || tables.merge())).await?;
        let mut share = context.budget.reservation();
        share.set(groups.bytes());
        for rows in order.chunks(context.morsel_rows) {
            let (groups, rows) = (groups.clone(), rows.to_vec());
            yield Morsel::of_rows(rows.len(), move || groups.take(rows)?.compact());
        }
    })
}

async fn add_states(sorter: &mut Sorter, states: &Batch, morsel_rows: usize) -> Result<()> {
    for rows in ranges(states.rows, morsel_rows) {
        // Copied, since a slice would keep all the states alive until the last of them is spilled.
        sorter.add_batch(states.take((rows.start as u32..rows.end as u32).collect())?).await?;
    }
    Ok(())
}

fn merge_sorted(context: &Rc<Context>, states: Flow<Morsel>, tables: Arc<Tables>) -> Flow<Batch> {
    let (keys, allowance) = (tables.plan.keys.len(), tables.allowance);
    let first_seen = SortKey::any_order(keys + tables.plan.aggregations.len());
    let sorter = Sorter::new(context, vec![first_seen], allowance / 2);
    let keyer = sorter.keyer();
    let wholes = whole_keys(context, Stage::new(context, states).batches(), (0..keys).collect(), allowance, ONE_GROUP);
    let jobs = wholes.map_ok(move |(states, _)| {
        let (tables, keyer) = (tables.clone(), keyer.clone());
        Job::new(states.bytes(), move || {
            let mut table = Table::new(&tables.plan)?;
            table.merge(&tables.plan, &states)?;
            keyer(tables.finish(table)?)
        })
    });
    Stage::new(context, sorter.sort(context.in_order(jobs.boxed_local()))).run(|groups, _| Ok(groups.drop_last(1)))
}

impl Tables {
    /// Gives the states of this thread's table if it has grown too large.
    fn add(&self, batch: &Batch, position: Position) -> Result<Option<Batch>> {
        let threads = self.slots.len() - 1;
        let mut slot = lock(&self.slots[rayon::current_thread_index().unwrap_or(threads)]);
        let (table, share) = match &mut *slot {
            Some(started) => started,
            empty => empty.insert((Table::new(&self.plan)?, self.budget.reservation())),
        };
        table.add(&self.plan, batch, position)?;
        if self.plan.keys.is_empty() {
            return share.require(table.bytes(), self.allowance / threads, ONE_GROUP).map(|()| None);
        }
        share.set(table.bytes());
        // Merging the tables, or emptying one, takes as much again.
        let is_over = share.is_over(self.allowance / 3 / threads);
        slot.take_if(|_| is_over).map(|(table, _)| table.states()).transpose()
    }

    fn take(&self) -> Vec<Table> {
        self.slots.iter().filter_map(|slot| lock(slot).take()).map(|(table, _)| table).collect()
    }

    /// The groups, and the order to emit them in.
    fn merge(&self) -> Result<(Batch, Vec<u32>)> {
        let mut tables = self.take();
        tables.sort_by_key(Table::groups);
        let mut largest = tables.pop().map_or_else(|| Table::new(&self.plan), Ok)?;
        tables.into_iter().try_for_each(|table| largest.merge(&self.plan, &table.states()?))?;
        let groups = self.finish(largest)?;
        let order = first_seen_order(&groups);
        Ok((groups.drop_last(1), order))
    }

    fn finish(&self, table: Table) -> Result<Batch> {
        table.finish(&self.plan)?.map_err(|aggregation| Error::Overflow { step: self.step, aggregation })
    }
}

/// A panic while it was held has already failed the run.
fn lock<T>(slot: &Mutex<T>) -> MutexGuard<'_, T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
