//! Hash aggregation. In a table, keys become dense group ids, and every aggregate runs one typed loop over them.
//! Groups remember the position of their first row, so their order does not depend on which worker saw what.

mod accumulator;
mod aggregation;
pub mod buckets;
mod count;
mod count_distinct;
mod digest_sum;
mod extreme;
mod few_groups;
mod first_place;
mod gather;
mod lock;
pub mod moments;
mod order;
mod passes;
mod pick;
pub mod pick_by;
pub mod quantile;
pub mod sum;
pub mod tables;

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::types::UInt64Type;
use arrow_array::{ArrayRef, UInt64Array};
use serde::Deserialize;

use accumulator::{Accumulator, Input, Positions, States};
pub use aggregation::Aggregation;
use few_groups::FewGroups;
pub use order::{Finished, in_first_seen_order};

use super::Position;
use super::keys::comparable_columns;
use super::scatter::within_shard;
use crate::hashing::Grouper;
use crate::memory::Spilled;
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
    /// How many have been added, and how many of those started a group.
    rows: usize,
    first_rows: usize,
    /// The keys of the groups, in order of their ids.
    keys: Vec<Batch>,
    key_bytes: usize,
    first_seen: Vec<Position>,
    /// Each batch that came later in the input than all before it: its start, and how many groups it found.
    arrivals: Vec<(Position, usize)>,
    /// The low bits of an integer key that its shard implies.
    shard_bits: u32,
    /// Those of the aggregations, then one for each respelled key: its group shows the value that came first.
    accumulators: Vec<(Option<usize>, Box<dyn Accumulator>)>,
    /// The values that aggregations have given up, by their position. They are of the first group.
    spilled: BTreeMap<usize, Vec<Spilled>>,
}

impl GroupBy {
    /// Those that a table keeps in another form than the rows have.
    fn respelled_keys(&self) -> impl Iterator<Item = (usize, usize)> {
        let is_respelled = |ty: &Type| *ty == Type::Float || ty.storage().is_nested();
        self.keys.iter().copied().enumerate().filter(move |&(_, column)| is_respelled(&self.input[column]))
    }
}

impl Table {
    pub fn new(plan: &GroupBy, shard_bits: u32) -> Result<Self> {
        let firsts = plan.respelled_keys().map(|(_, column)| Aggregation::First(column));
        let accumulators = plan
            .aggregations
            .iter()
            .cloned()
            .chain(firsts)
            .map(|aggregation| Ok((aggregation.column(), aggregation.accumulator(&plan.input)?)));
        Ok(Self {
            grouper: Grouper::default(),
            rows: 0,
            first_rows: 0,
            keys: vec![],
            key_bytes: 0,
            first_seen: vec![],
            arrivals: vec![],
            shard_bits,
            accumulators: accumulators.collect::<Result<_>>()?,
            spilled: BTreeMap::new(),
        })
    }

    pub fn groups(&self) -> usize {
        self.grouper.count()
    }

    pub fn bytes(&self) -> usize {
        let states: usize = self.accumulators.iter().map(|(_, accumulator)| accumulator.bytes()).sum();
        self.grouper.bytes() + self.key_bytes + size_of_val(&self.first_seen[..]) + states
    }

    /// For a table with one group.
    fn spill(&mut self, write: impl Fn(&Batch) -> Result<Spilled>) -> Result<()> {
        for (position, (_, accumulator)) in self.accumulators.iter_mut().enumerate() {
            for values in accumulator.drain()?.into_iter().filter(|values| !values.is_empty()) {
                let piece = write(&Batch { rows: values.len(), columns: vec![values] })?;
                self.spilled.entry(position).or_default().push(piece);
            }
        }
        Ok(())
    }

    /// `start` is the position of the first row of the batch that these rows came in.
    fn add(&mut self, plan: &GroupBy, batch: &Batch, start: Position, positions: Positions) -> Result<()> {
        let later = self.arrivals.partition_point(|&(other, _)| other <= start);
        let first_later_group = self.arrivals.get(later).map(|&(_, groups)| groups);
        self.note_arrival(start);
        let groups = self.groups();
        self.accumulate(plan, batch, first_later_group, positions)?;
        (self.rows, self.first_rows) = (self.rows + batch.rows, self.first_rows + self.groups() - groups);
        Ok(())
    }

    /// `doubtful` is as for [`Self::assign`].
    fn accumulate(
        &mut self,
        plan: &GroupBy,
        batch: &Batch,
        doubtful: Option<usize>,
        positions: Positions,
    ) -> Result<()> {
        let keys = Batch { columns: comparable_columns(batch, &plan.keys), rows: batch.rows };
        let ids = self.assign(&keys, doubtful, positions)?;
        let few = FewGroups::new(&ids, self.groups());
        for (column, accumulator) in &mut self.accumulators {
            let values = column.map(|column| &batch.columns[column]);
            accumulator.add(&Input { values, ids: &ids, positions, few: few.as_ref() }, self.grouper.count())?;
        }
        Ok(())
    }

    /// A row for each group: its keys, the position of its first row, and the states of the aggregates.
    pub fn states(self) -> Result<Batch> {
        assert!(self.spilled.is_empty(), "states do not hold spilled values");
        let rows = self.groups();
        let mut columns = if self.keys.is_empty() { vec![] } else { Batch::concat(&self.keys)?.columns };
        drop((self.keys, self.grouper));
        columns.push(Arc::new(UInt64Array::from(self.first_seen)));
        for (_, accumulator) in self.accumulators {
            columns.extend(accumulator.states(rows)?);
        }
        Ok(Batch { columns, rows })
    }

    pub fn merge(&mut self, plan: &GroupBy, states: &Batch, are_last: bool) -> Result<()> {
        let (keys, rest) = states.columns.split_at(plan.keys.len());
        let mut rest = States { columns: rest.iter(), are_last };
        let first_seen = rest.values::<UInt64Type>();
        self.note_arrival(first_seen.iter().copied().max().unwrap_or(0));
        let first_seen = Positions::Each(first_seen);
        let ids = self.assign(&Batch { columns: keys.to_vec(), rows: states.rows }, Some(0), first_seen)?;

        let groups = self.groups();
        self.accumulators.iter_mut().try_for_each(|(_, accumulator)| accumulator.merge(&mut rest, &ids, groups))
    }

    fn note_arrival(&mut self, start: Position) {
        match (self.groups(), self.arrivals.last_mut()) {
            (_, Some((latest, _))) if *latest >= start => {}
            (groups, Some((latest, before))) if *before == groups => *latest = start,
            (groups, _) => self.arrivals.push((start, groups)),
        }
    }

    /// Only groups from `doubtful` on can have a first row that is later than one of these.
    fn assign(&mut self, keys: &Batch, doubtful: Option<usize>, positions: Positions) -> Result<Vec<u32>> {
        let groups = self.grouper.assign(&within_shard(&keys.columns, self.shard_bits), keys.rows)?;
        self.first_seen.extend(groups.first_rows.iter().map(|&row| positions.of(row as usize)));
        if let Some(doubtful) = doubtful {
            for (row, &id) in groups.ids.iter().enumerate().filter(|&(_, &id)| id as usize >= doubtful) {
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
    /// `known` has the results of the aggregations that spilled.
    fn finish(mut self, plan: &GroupBy, mut known: BTreeMap<usize, Option<ArrayRef>>) -> Result<Result<Batch, usize>> {
        // Without keys there is one group, even if there were no rows.
        if plan.keys.is_empty() && self.groups() == 0 {
            self.first_seen.push(0);
        }
        let rows = self.first_seen.len();
        let mut values: Vec<ArrayRef> = Vec::new();
        for (position, (_, accumulator)) in self.accumulators.into_iter().enumerate() {
            let result = known.remove(&position).map_or_else(|| accumulator.finish(rows), Ok)?;
            let Some(array) = result else { return Ok(Err(position)) };
            values.push(array);
        }
        let mut columns = if self.keys.is_empty() { vec![] } else { Batch::concat(&self.keys)?.columns };
        if rows > 0 {
            for ((key, _), first) in plan.respelled_keys().zip(values.split_off(plan.aggregations.len())) {
                columns[key] = first;
            }
        }
        columns.extend(values);
        columns.push(Arc::new(UInt64Array::from(self.first_seen)));
        Ok(Ok(Batch { columns, rows }))
    }
}
