use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_stream::try_stream;
use futures::TryStreamExt;

use super::Flow;
use super::context::Job;
use super::stage::{Morsel, Stage};
use crate::memory::{Budget, Reservation};
use crate::operators::Position;
use crate::operators::aggregate::{Aggregated, GroupBy, Table};
use crate::values::{Batch, Error, Result};

const OPERATOR: &str = "groupBy";

/// A table for each thread, so that it stays in that core's cache.
struct Tables {
    plan: GroupBy,
    budget: Arc<Budget>,
    /// The last is for the coordinating thread.
    slots: Vec<Mutex<Option<(Table, Reservation)>>>,
}

pub fn run(stage: Stage, plan: GroupBy, step: usize) -> Flow<Morsel> {
    let context = stage.context.clone();
    let slots = (0..=context.threads).map(|_| Mutex::new(None)).collect();
    let tables = Arc::new(Tables { plan, budget: context.budget.clone(), slots });
    let shared = tables.clone();
    let mut added = stage.run(move |batch, position| shared.add(&batch, position));

    Box::pin(try_stream! {
        while added.try_next().await?.is_some() {}
        let bytes = tables.slots.iter().filter_map(|slot| lock(slot).as_ref().map(|(_, share)| share.bytes())).sum();
        let result = context.run(Job::new(bytes, move || tables.finish(step))).await?;

        let mut share = context.budget.reservation();
        share.set(result.groups.bytes());
        let row_bytes = result.groups.columns.len() * 16;
        for rows in result.order.chunks(context.morsel_rows) {
            let (groups, rows) = (result.groups.clone(), rows.to_vec());
            yield Morsel::lazy(rows.len() * row_bytes, move || groups.take(rows)?.compact());
        }
    })
}

impl Tables {
    fn add(&self, batch: &Batch, position: Position) -> Result<()> {
        let mut slot = lock(&self.slots[rayon::current_thread_index().unwrap_or(self.slots.len() - 1)]);
        let (table, share) = match &mut *slot {
            Some(started) => started,
            empty => empty.insert((Table::new(&self.plan)?, self.budget.reservation())),
        };
        table.add(&self.plan, batch, position)?;
        share.require(table.bytes(), OPERATOR)
    }

    fn finish(&self, step: usize) -> Result<Aggregated> {
        let mut tables: Vec<_> =
            self.slots.iter().filter_map(|slot| lock(slot).take()).map(|(table, _)| table).collect();
        tables.sort_by_key(Table::groups);
        let mut largest = tables.pop().map_or_else(|| Table::new(&self.plan), Ok)?;
        tables.into_iter().try_for_each(|table| largest.merge(table))?;
        largest.finish(&self.plan)?.map_err(|aggregation| Error::Overflow { step, aggregation })
    }
}

/// A panic while it was held has already failed the run.
fn lock<T>(slot: &Mutex<T>) -> MutexGuard<'_, T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
