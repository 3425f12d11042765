//! The tables of one aggregation. While groups are few, each thread has a table of its own, which stays in that
//! core's cache. With many groups those would only be large copies of each other, so the threads go over to shards
//! that they share, in which each group is kept once and nothing is left to merge. If a few of the many groups have
//! most rows, their shards would hold the others up. Then the threads keep their own tables, and empty them into the
//! shards whenever they are full. A shard that outgrows the budget is emptied into [buckets](super::buckets). If the
//! shards hardly made the rows fewer, later rows go straight there.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, TryLockError};

use super::Table;
use super::accumulator::Positions;
use super::buckets::{Bucket, Buckets, ONE_GROUP, Shared};
use super::lock::lock;
use crate::memory::Reservation;
use crate::operators::Position;
use crate::operators::keys::comparable_columns;
use crate::operators::scatter::by_shard;
use crate::values::{Batch, Result, map_in_parallel};

/// A full table of a thread was worth having if it took this many rows for each group.
const ROWS_PER_GROUP: usize = 4;

/// Keys of several columns make large tables. If nearly every row is new to shards of this size, buckets are quicker.
const LARGE_SHARDS: usize = 64 << 20;

type Slot = Mutex<Option<(Table, Reservation)>>;

pub struct Tables {
    shared: Arc<Shared>,
    /// The most groups in a thread's own table.
    few_groups: usize,
    /// The last is for the coordinating thread.
    own: Vec<Slot>,
    shards: Vec<Slot>,
    has_shards: AtomicBool,
    /// Whether rows go straight to the shards.
    is_sharded: AtomicBool,
    buckets: Buckets,
    has_buckets: AtomicBool,
    /// Whether rows go straight to the buckets.
    is_bypassed: AtomicBool,
}

/// No group is in two of them.
pub enum Complete {
    Tables(Vec<Table>),
    Buckets(Vec<Bucket>),
}

impl Tables {
    pub fn new(shared: Arc<Shared>, threads: usize) -> Self {
        let slots = |count| (0..count).map(|_| Slot::default()).collect();
        Self {
            few_groups: 2 * shared.morsel_rows,
            own: slots(threads + 1),
            shards: slots((4 * threads).next_power_of_two().min(64)),
            has_shards: false.into(),
            is_sharded: false.into(),
            buckets: Buckets::new(shared.clone(), 0),
            has_buckets: false.into(),
            is_bypassed: false.into(),
            shared,
        }
    }

    pub fn bytes(&self) -> usize {
        self.own.iter().chain(&self.shards).filter_map(|slot| lock(slot).as_ref().map(|(_, share)| share.bytes())).sum()
    }

    /// `start` is the position of the first row.
    pub fn add(&self, batch: &Batch, start: Position) -> Result<()> {
        let Shared { plan, allowance, .. } = &*self.shared;
        if self.is_bypassed.load(Relaxed) {
            return self.buckets.add_rows(batch, start, self.bucket_bytes());
        }
        if self.is_sharded.load(Relaxed) {
            return self.scatter(batch, &plan.keys, |table, part, rows| {
                let positions: Vec<_> = rows.iter().map(|&row| start + Position::from(row)).collect();
                table.add(plan, part, start, Positions::Each(&positions))
            });
        }
        let threads = self.own.len() - 1;
        let mut slot = lock(&self.own[rayon::current_thread_index().unwrap_or(threads)]);
        let (table, share) = self.started(&mut slot, 0)?;
        table.add(plan, batch, start, Positions::From(start))?;
        if plan.keys.is_empty() {
            // Every thread holds a like share of the one group.
            share.set(table.bytes());
            if share.is_over(allowance / threads) {
                self.shared.spill(table)?;
            }
            let required = share.require(table.bytes() * threads, *allowance, ONE_GROUP);
            share.set(table.bytes());
            return required;
        }
        share.set(table.bytes());
        let is_large = table.groups() > self.few_groups || share.is_over(allowance / 4 / threads);
        let Some((table, _)) = slot.take_if(|_| is_large) else { return Ok(()) };
        if table.rows < ROWS_PER_GROUP * self.few_groups {
            self.is_sharded.store(true, Relaxed);
        }
        self.move_to_shards(table)
    }

    /// Ends the input.
    pub fn take(&self) -> Result<Complete> {
        let mut own = take(&self.own);
        let merged_groups: usize = own.iter().skip(1).map(Table::groups).sum();
        if self.has_shards.load(Relaxed) || merged_groups > self.few_groups.max(own.len()) {
            map_in_parallel(own, |table| self.move_to_shards(table))?;
            if !self.has_buckets.load(Relaxed) {
                return Ok(Complete::Tables(take(&self.shards)));
            }
            map_in_parallel(take(&self.shards), |table| self.move_to_buckets(table))?;
            return Ok(Complete::Buckets(self.buckets.take()));
        }
        let plan = &self.shared.plan;
        let mut all = own.pop().map_or_else(|| Table::new(plan, 0), Ok)?;
        for (position, pieces) in own.iter_mut().flat_map(|table| std::mem::take(&mut table.spilled)) {
            all.spilled.entry(position).or_default().extend(pieces);
        }
        map_in_parallel(own, Table::states)?.iter().try_for_each(|states| all.merge(plan, states, true))?;
        Ok(Complete::Tables(vec![all]))
    }

    fn move_to_shards(&self, table: Table) -> Result<()> {
        self.has_shards.store(true, Relaxed);
        let plan = &self.shared.plan;
        self.scatter(&table.states()?, &Vec::from_iter(0..plan.keys.len()), |table, states, _| {
            table.merge(plan, states, false)
        })
    }

    fn move_to_buckets(&self, table: Table) -> Result<()> {
        self.has_buckets.store(true, Relaxed);
        self.buckets.add_table(table, self.bucket_bytes())
    }

    /// What the buckets may hold in memory: the room of the shards too, once those are out of use.
    fn bucket_bytes(&self) -> usize {
        self.shared.allowance / 8 * if self.is_bypassed.load(Relaxed) { 5 } else { 1 }
    }

    fn scatter(
        &self,
        batch: &Batch,
        keys: &[usize],
        add: impl Fn(&mut Table, &Batch, &[u32]) -> Result<()>,
    ) -> Result<()> {
        let (order, ranges) = by_shard(&comparable_columns(batch, keys), batch.rows, self.shards.len());
        let mut waiting: VecDeque<_> = self.shards.iter().zip(ranges).filter(|(_, rows)| !rows.is_empty()).collect();
        let (mut passed, mut is_futile) = (0, false);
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
            let is_over = share.is_over(self.shared.allowance / 2 / self.shards.len());
            let is_large = keys.len() > 1 && share.bytes() > LARGE_SHARDS / self.shards.len();
            is_futile |= is_over && table.first_rows * 2 > table.rows
                || is_large && table.rows > self.shared.morsel_rows / 4 && table.first_rows * 16 > table.rows * 15;
            let full = slot.take_if(|_| is_over);
            drop(slot);
            full.map_or(Ok(()), |(table, _)| self.move_to_buckets(table))?;
        }
        if is_futile {
            self.has_buckets.store(true, Relaxed);
            self.is_bypassed.store(true, Relaxed);
            self.shards
                .iter()
                .filter_map(|slot| lock(slot).take())
                .try_for_each(|(table, _)| self.move_to_buckets(table))?;
        }
        Ok(())
    }

    fn started<'a>(
        &self,
        slot: &'a mut Option<(Table, Reservation)>,
        shard_bits: u32,
    ) -> Result<&'a mut (Table, Reservation)> {
        Ok(match slot {
            Some(started) => started,
            empty => empty.insert((Table::new(&self.shared.plan, shard_bits)?, self.shared.budget.reservation())),
        })
    }
}

fn take(slots: &[Slot]) -> Vec<Table> {
    slots.iter().filter_map(|slot| Some(lock(slot).take()?.0)).collect()
}
