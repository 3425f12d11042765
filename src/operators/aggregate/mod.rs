//! Hash aggregation. Each worker fills a table of its own: keys become dense group ids, and every aggregate runs
//! one typed loop over them. The tables are merged at the end. Groups remember the position of their first row,
//! so their order does not depend on which worker saw what.

mod accumulator;
mod deviation;
mod extreme;
mod gather;
mod pick;
pub mod sum;

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;
use arrow_array::{ArrayRef, UInt64Array};
use rayon::slice::ParallelSliceMut;
use serde::Deserialize;

pub use accumulator::Aggregation;
use accumulator::{Accumulator, Input, Positions, States};

use super::Position;
use super::grouper::Grouper;
use super::keys::comparable_columns;
use crate::values::{Batch, Result, Type};

#[derive(Clone, Debug, Deserialize)]
pub struct GroupBy {
    /// The types of the input's columns.
    pub input: Vec<Type>,
    pub keys: Vec<usize>,
    pub aggregations: Vec<Aggregation>,
}

pub struct Table {
    grouper: Grouper,
    /// The keys of the groups, in order of their ids.
    keys: Vec<Batch>,
    key_bytes: usize,
    first_seen: Vec<Position>,
    latest: Position,
    /// Those of the aggregations, then one for each float key: its group shows the zero that came first.
    accumulators: Vec<(Option<usize>, Box<dyn Accumulator>)>,
}

impl GroupBy {
    fn float_keys(&self) -> impl Iterator<Item = (usize, usize)> {
        self.keys.iter().copied().enumerate().filter(|&(_, column)| self.input[column] == Type::Float)
    }
}

impl Table {
    pub fn new(plan: &GroupBy) -> Result<Self> {
        let firsts = plan.float_keys().map(|(_, column)| Aggregation::First(column));
        let accumulators = plan
            .aggregations
            .iter()
            .cloned()
            .chain(firsts)
            .map(|aggregation| Ok((aggregation.column(), aggregation.accumulator(&plan.input)?)));
        Ok(Self {
            grouper: Grouper::default(),
            keys: vec![],
            key_bytes: 0,
            first_seen: vec![],
            latest: 0,
            accumulators: accumulators.collect::<Result<_>>()?,
        })
    }

    pub fn groups(&self) -> usize {
        self.grouper.count()
    }

    pub fn bytes(&self) -> usize {
        let states: usize = self.accumulators.iter().map(|(_, accumulator)| accumulator.bytes()).sum();
        self.grouper.bytes() + self.key_bytes + size_of_val(&self.first_seen[..]) + states
    }

    /// `start` is the position of the batch's first row.
    pub fn add(&mut self, plan: &GroupBy, batch: &Batch, start: Position) -> Result<()> {
        let keys = comparable_columns(batch, &plan.keys);
        let is_late = start < self.latest;
        let ids = self.assign(&Batch { columns: keys, rows: batch.rows }, is_late, Positions::From(start))?;
        self.latest = self.latest.max(start);
        for (column, accumulator) in &mut self.accumulators {
            let values = column.map(|column| &batch.columns[column]);
            accumulator.add(&Input { values, ids: &ids, positions: Positions::From(start) }, self.grouper.count())?;
        }
        Ok(())
    }

    /// A row for each group: its keys, the position of its first row, and the states of the aggregates.
    pub fn states(self) -> Result<Batch> {
        let rows = self.groups();
        let mut columns = if self.keys.is_empty() { vec![] } else { Batch::concat(&self.keys)?.columns };
        drop((self.keys, self.grouper));
        columns.push(Arc::new(UInt64Array::from(self.first_seen)));
        for (_, accumulator) in self.accumulators {
            columns.extend(accumulator.states(rows)?);
        }
        Ok(Batch { columns, rows })
    }

    pub fn merge(&mut self, plan: &GroupBy, states: &Batch) -> Result<()> {
        let (keys, rest) = states.columns.split_at(plan.keys.len());
        let mut rest = States(rest.iter());
        let first_seen = Positions::Each(rest.values::<UInt64Type>());
        let ids = self.assign(&Batch { columns: keys.to_vec(), rows: states.rows }, true, first_seen)?;
        let groups = self.groups();
        self.accumulators.iter_mut().try_for_each(|(_, accumulator)| accumulator.merge(&mut rest, &ids, groups))
    }

    fn assign(&mut self, keys: &Batch, is_late: bool, positions: Positions) -> Result<Vec<u32>> {
        let groups = self.grouper.assign(&keys.columns, keys.rows)?;
        self.first_seen.extend(groups.first_rows.iter().map(|&row| positions.of(row as usize)));
        if is_late {
            for (row, &id) in groups.ids.iter().enumerate() {
                self.first_seen[id as usize] = self.first_seen[id as usize].min(positions.of(row));
            }
        }
        if !groups.first_rows.is_empty() {
            let new_keys = keys.take(groups.first_rows)?.compact()?;
            self.key_bytes += new_keys.bytes();
            self.keys.push(new_keys);
        }
        Ok(groups.ids)
    }

    /// Gives the keys, the aggregates and the position of each group's first row; or which aggregation overflowed.
    pub fn finish(mut self, plan: &GroupBy) -> Result<Result<Batch, usize>> {
        // Without keys there is one group, even if there were no rows.
        if plan.keys.is_empty() && self.groups() == 0 {
            self.first_seen.push(0);
        }
        let rows = self.first_seen.len();
        let mut values: Vec<ArrayRef> = Vec::new();
        for (position, (_, accumulator)) in self.accumulators.into_iter().enumerate() {
            let Some(array) = accumulator.finish(rows)? else { return Ok(Err(position)) };
            values.push(array);
        }
        let mut columns = if self.keys.is_empty() { vec![] } else { Batch::concat(&self.keys)?.columns };
        if rows > 0 {
            for ((key, _), first) in plan.float_keys().zip(values.split_off(plan.aggregations.len())) {
                columns[key] = first;
            }
        }
        columns.extend(values);
        columns.push(Arc::new(UInt64Array::from(self.first_seen)));
        Ok(Ok(Batch { columns, rows }))
    }
}

/// The rows of [`Table::finish`] in order of first appearance.
pub fn first_seen_order(groups: &Batch) -> Vec<u32> {
    let positions = &groups.columns[groups.columns.len() - 1].as_primitive::<UInt64Type>().values()[..];
    let mut order: Vec<u32> = (0..groups.rows as u32).collect();
    if !positions.is_sorted() {
        let mut pairs: Vec<_> = positions.iter().copied().zip(0..).collect();
        // Off the pool, a parallel sort would start rayon's global one, which does not survive a fork.
        match rayon::current_thread_index() {
            Some(_) => pairs.par_sort_unstable_by_key(|&(position, _)| position),
            None => pairs.sort_unstable_by_key(|&(position, _)| position),
        }
        order = pairs.into_iter().map(|(_, row)| row).collect();
    }
    order
}
