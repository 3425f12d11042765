//! Hash aggregation. Each worker fills a table of its own: keys become dense group ids, and every aggregate runs
//! one typed loop over them. The tables are merged at the end. Groups remember the position of their first row,
//! so their order does not depend on which worker saw what.

mod accumulator;
mod extreme;
mod pick;
mod sum;

use arrow_array::ArrayRef;
use serde::Deserialize;

pub use accumulator::Aggregation;
use accumulator::{Accumulator, Input};

use super::Position;
use super::grouper::Grouper;
use super::keys::comparable;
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

/// The groups in no order, and the order to emit them in.
pub struct Aggregated {
    pub groups: Batch,
    pub order: Vec<u32>,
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
        let keys = plan.keys.iter().map(|&key| comparable(&batch.columns[key])).collect();
        let is_late = start < self.latest;
        let ids = self.assign(&Batch { columns: keys, rows: batch.rows }, is_late, |row| start + row as Position)?;
        self.latest = self.latest.max(start);
        for (column, accumulator) in &mut self.accumulators {
            let values = column.map(|column| &batch.columns[column]);
            accumulator.add(&Input { values, ids: &ids, start }, self.grouper.count())?;
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) -> Result<()> {
        let mut ids = Vec::with_capacity(other.groups());
        for keys in &other.keys {
            let first_seen = &other.first_seen[ids.len()..];
            ids.extend(self.assign(keys, true, |row| first_seen[row])?);
        }
        for ((_, ours), (_, theirs)) in self.accumulators.iter_mut().zip(other.accumulators) {
            ours.merge(theirs, &ids, self.grouper.count())?;
        }
        Ok(())
    }

    fn assign(&mut self, keys: &Batch, is_late: bool, position: impl Fn(usize) -> Position) -> Result<Vec<u32>> {
        let groups = self.grouper.assign(&keys.columns, keys.rows)?;
        self.first_seen.extend(groups.first_rows.iter().map(|&row| position(row as usize)));
        if is_late {
            for (row, &id) in groups.ids.iter().enumerate() {
                self.first_seen[id as usize] = self.first_seen[id as usize].min(position(row));
            }
        }
        if !groups.first_rows.is_empty() {
            let new_keys = keys.take(groups.first_rows)?.compact()?;
            self.key_bytes += new_keys.bytes();
            self.keys.push(new_keys);
        }
        Ok(groups.ids)
    }

    /// Gives the keys and then the aggregates, or the position of the first aggregation that overflowed.
    pub fn finish(mut self, plan: &GroupBy) -> Result<Result<Aggregated, usize>> {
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

        // Each merged table is a run that is already in order, which the stable sort makes use of.
        let mut order: Vec<_> = self.first_seen.into_iter().zip(0..).collect();
        order.sort_by_key(|&(position, _)| position);
        Ok(Ok(Aggregated { groups: Batch { columns, rows }, order: order.into_iter().map(|(_, id)| id).collect() }))
    }
}
