//! The tables of one aggregation. While groups are few, each thread has a table of its own, which stays in that
//! core's cache. With many groups those would only be large copies of each other, so the threads go over to shards
//! that they share, in which each group is kept once and nothing is left to merge. If a few of the many groups have
//! most rows, their shards would hold the others up. Then the threads keep their own tables, and empty them into the
//! shards whenever they are full.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use super::accumulator::Positions;
use super::{GroupBy, Table};
use crate::memory::{Budget, Reservation};
use crate::operators::Position;
use crate::operators::keys::comparable_columns;
use crate::operators::scatter::by_shard;
use crate::values::{Batch, Result, map_in_parallel};

pub const ONE_GROUP: &str = "The values that an aggregate keeps for one group";

/// A full table of a thread was worth having if it took this many rows for each group.
const ROWS_PER_GROUP: usize = 4;

type Slot = Mutex<Option<(Table, Reservation)>>;

pub struct Tables {
    pub plan: GroupBy,
    pub allowance: usize,
    budget: Arc<Budget>,
    /// The most groups in a thread's own table.
    few_groups: usize,
    /// The last is for the coordinating thread.
    own: Vec<Slot>,
    shards: Vec<Slot>,
    has_shards: AtomicBool,
    /// Whether rows go straight to the shards.
    is_sharded: AtomicBool,
}

impl Tables {
    pub fn new(plan: GroupBy, budget: Arc<Budget>, allowance: usize, threads: usize, few_groups: usize) -> Self {
        let slots = |count| (0..count).map(|_| Slot::default()).collect();
        let (own, shards) = (slots(threads + 1), slots((4 * threads).next_power_of_two().min(64)));
        Self { plan, allowance, budget, few_groups, own, shards, has_shards: false.into(), is_sharded: false.into() }
    }

    pub fn bytes(&self) -> usize {
        self.own.iter().chain(&self.shards).filter_map(|slot| lock(slot).as_ref().map(|(_, share)| share.bytes())).sum()
    }

    /// `start` is the position of the first row. Gives the states of the tables that have grown too large.
    pub fn add(&self, batch: &Batch, start: Position) -> Result<Vec<Batch>> {
        if self.is_sharded.load(Relaxed) {
            return self.scatter(batch, &self.plan.keys, |table, part, rows| {
                let positions: Vec<_> = rows.iter().map(|&row| start + Position::from(row)).collect();
                table.add(&self.plan, part, start, Positions::Each(&positions))
            });
        }
        let threads = self.own.len() - 1;
        let mut slot = lock(&self.own[rayon::current_thread_index().unwrap_or(threads)]);
        let (table, share) = self.started(&mut slot, 0)?;
        table.add(&self.plan, batch, start, Positions::From(start))?;
        if self.plan.keys.is_empty() {
            // Every thread holds a like share of the one group.
            let required = share.require(table.bytes() * threads, self.allowance, ONE_GROUP);
            share.set(table.bytes());
            return required.map(|()| vec![]);
        }
        share.set(table.bytes());
        let is_large = table.groups() > self.few_groups || share.is_over(self.allowance / 4 / threads);
        let Some((table, _)) = slot.take_if(|_| is_large) else { return Ok(vec![]) };
        if table.rows < ROWS_PER_GROUP * self.few_groups {
            self.is_sharded.store(true, Relaxed);
        }
        self.move_to_shards(table)
    }

    /// Ends the input. Gives tables that have no group in common, and the states of any that became too large.
    pub fn take(&self) -> Result<(Vec<Table>, Vec<Batch>)> {
        let take = |slots: &[Slot]| -> Vec<_> { slots.iter().filter_map(|slot| Some(lock(slot).take()?.0)).collect() };
        let mut own = take(&self.own);
        let merged_groups: usize = own.iter().skip(1).map(Table::groups).sum();
        if self.has_shards.load(Relaxed) || merged_groups > self.few_groups.max(own.len()) {
            let emptied = map_in_parallel(own, |table| self.move_to_shards(table))?;
            return Ok((take(&self.shards), emptied.concat()));
        }
        let mut all = own.pop().map_or_else(|| Table::new(&self.plan, 0), Ok)?;
        map_in_parallel(own, Table::states)?.iter().try_for_each(|states| all.merge(&self.plan, states, true))?;
        Ok((vec![all], vec![]))
    }

    fn move_to_shards(&self, table: Table) -> Result<Vec<Batch>> {
        self.has_shards.store(true, Relaxed);
        let keys = Vec::from_iter(0..self.plan.keys.len());
        self.scatter(&table.states()?, &keys, |table, states, _| table.merge(&self.plan, states, false))
    }

    fn scatter(
        &self,
        batch: &Batch,
        keys: &[usize],
        add: impl Fn(&mut Table, &Batch, &[u32]) -> Result<()>,
    ) -> Result<Vec<Batch>> {
        let (order, ranges) = by_shard(&comparable_columns(batch, keys), batch.rows, self.shards.len());
        let mut waiting: VecDeque<_> = self.shards.iter().zip(ranges).filter(|(_, rows)| !rows.is_empty()).collect();
        let (mut emptied, mut passed) = (Vec::new(), 0);
        while let Some((shard, rows)) = waiting.pop_front() {
            // A busy shard goes to the back of the line, until only busy ones are left.
            let mut slot = match shard.try_lock() {
                Ok(slot) => slot,
                Err(TryLockError::WouldBlock) if passed < waiting.len() => {
                    passed += 1;
                    waiting.push_back((shard, rows));
                    continue;
                }
                Err(_) => lock(shard),
            };
            passed = 0;
            let (table, share) = self.started(&mut slot, self.shards.len().ilog2())?;
            add(table, &batch.take(order[rows.clone()].to_vec())?, &order[rows])?;
            share.set(table.bytes());
            // Finishing a table, or emptying it, takes as much again.
            let is_over = share.is_over(self.allowance / 2 / self.shards.len());
            emptied.extend(slot.take_if(|_| is_over).map(|(table, _)| table.states()).transpose()?);
        }
        Ok(emptied)
    }

    fn started<'a>(
        &self,
        slot: &'a mut Option<(Table, Reservation)>,
        shard_bits: u32,
    ) -> Result<&'a mut (Table, Reservation)> {
        Ok(match slot {
            Some(started) => started,
            empty => empty.insert((Table::new(&self.plan, shard_bits)?, self.budget.reservation())),
        })
    }
}

/// A panic while it was held has already failed the run.
fn lock<T>(slot: &Mutex<T>) -> MutexGuard<'_, T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
