//! Counts the distinct values of each group. Values are numbered once for the whole table, and each group has a bit for
//! each of its values. Those lie in words that exist only once one of their bits is set.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt32Type;
use arrow_array::{Array, ArrayRef, BooleanArray, Int64Array, UInt32Array, new_empty_array};
use arrow_buffer::OffsetBuffer;
use arrow_schema::DataType;

use super::accumulator::{Accumulator, Input, States};
use crate::hashing::{AHEAD, Grouper, prefetch};
use crate::operators::keys::comparable;
use crate::operators::partition::rows_by_id;
use crate::operators::scatter::{by_shard, within_shard};
use crate::values::{Batch, Result, list_of, map_in_parallel};

/// Pairs are taken in pieces that stay in the cache.
const PIECE: usize = 1 << 14;
/// With more values and words than this, workers share the merging.
const SMALL_SET: usize = 1 << 16;
const SHARD_BITS: u32 = 5;

const VALUES: usize = 0;
const GROUPS: usize = 1;

pub struct CountDistinct {
    set: PairSet,
    /// The set's values in order of their numbers. Never empty.
    values: Vec<Batch>,
    /// Values with their groups, from the states of other tables. They are not in the set yet.
    merged: Vec<Batch>,
    /// Those of `values` and `merged`.
    bytes: usize,
}

#[derive(Default)]
struct PairSet {
    values: Grouper,
    words: Grouper,
    bits: Vec<u64>,
    /// For each word: its group in the high half, and in the low one which 64 values it is for.
    owners: Vec<i64>,
}

impl PairSet {
    /// Gives the rows that have a new value. None may be null.
    fn add(&mut self, values: ArrayRef, groups: &[u32]) -> Result<Vec<u32>> {
        let values = self.values.assign(&[values], groups.len())?;
        let owner = |(&group, &value): (&u32, &u32)| i64::from(group) << 32 | i64::from(value / 64);
        let owners = Int64Array::from_iter_values(groups.iter().zip(&values.ids).map(owner));
        let words = self.words.assign(&[Arc::new(owners.clone())], groups.len())?;
        self.owners.extend(words.first_rows.iter().map(|&row| owners.value(row as usize)));
        self.bits.resize(self.owners.len(), 0);
        for (row, (&word, value)) in words.ids.iter().zip(values.ids).enumerate() {
            prefetch(self.bits.as_ptr(), words.ids.get(row + AHEAD).map_or(0, |&word| word as usize));
            self.bits[word as usize] |= 1 << (value % 64);
        }
        Ok(values.first_rows)
    }

    fn counts(&self, groups: usize) -> Vec<i64> {
        let mut counts = vec![0; groups];
        self.owners
            .iter()
            .zip(&self.bits)
            .for_each(|(owner, bits)| counts[(owner >> 32) as usize] += i64::from(bits.count_ones()));
        counts
    }

    /// The numbers of the values of each group in turn.
    fn numbers(&self, groups: usize) -> Vec<u32> {
        let owners: Vec<_> = self.owners.iter().map(|owner| (owner >> 32) as u32).collect();
        let mut numbers = Vec::new();
        for word in rows_by_id(&owners, groups).0 {
            let (mut bits, first) = (self.bits[word as usize], self.owners[word as usize] as u32 * 64);
            while bits != 0 {
                numbers.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        numbers
    }
}

impl CountDistinct {
    pub fn new(storage: &DataType) -> Self {
        let values = vec![Batch { columns: vec![new_empty_array(storage)], rows: 0 }];
        Self { set: PairSet::default(), values, merged: vec![], bytes: 0 }
    }

    fn insert(&mut self, pairs: &Batch) -> Result<()> {
        let new = self.set.add(pairs.columns[VALUES].clone(), groups_of(pairs))?;
        if !new.is_empty() {
            let new = pairs.select(&[VALUES]).take(new)?.compact()?;
            self.bytes += new.bytes();
            self.values.push(new);
        }
        Ok(())
    }

    fn insert_merged(&mut self) -> Result<()> {
        for pairs in std::mem::take(&mut self.merged) {
            self.bytes -= pairs.bytes();
            self.insert(&pairs)?;
        }
        Ok(())
    }

    /// The values of each group as a list.
    fn lists(&self, groups: usize) -> Result<ArrayRef> {
        let values = Batch::concat(&self.values)?.take(self.set.numbers(groups))?;
        let lengths = self.set.counts(groups).into_iter().map(|count| count as usize);
        list_of(OffsetBuffer::from_lengths(lengths), values.columns[VALUES].clone(), None)
    }

    /// Shards by value have no pair in common, so their counts add up.
    fn count_in_shards(mut self, groups: usize) -> Result<Vec<i64>> {
        self.merged.extend(pieces(&self.lists(groups)?, &Vec::from_iter(0..groups as u32)));
        drop((self.set, self.values));
        let sharded = map_in_parallel(self.merged, |pairs| {
            let (order, ranges) = by_shard(&pairs.columns[VALUES..=VALUES], pairs.rows, 1 << SHARD_BITS);
            Ok((pairs.take(order)?, ranges))
        })?;
        let counts = map_in_parallel((0..1 << SHARD_BITS).collect(), |shard: usize| {
            let mut set = PairSet::default();
            for (pairs, ranges) in &sharded {
                let pairs = pairs.slice(ranges[shard].start, ranges[shard].len());
                set.add(within_shard(&pairs.columns[VALUES..=VALUES], SHARD_BITS).remove(0), groups_of(&pairs))?;
            }
            Ok(set.counts(groups))
        })?;
        Ok((0..groups).map(|group| counts.iter().map(|counts| counts[group]).sum()).collect())
    }
}

impl Accumulator for CountDistinct {
    fn add(&mut self, input: &Input, _: usize) -> Result<()> {
        let columns = vec![comparable(input.column()), Arc::new(UInt32Array::from(input.ids.to_vec()))];
        let pairs = Batch { columns, rows: input.ids.len() };
        match input.column().logical_nulls() {
            Some(nulls) => self.insert(&pairs.filter(&BooleanArray::new(nulls.into_inner(), None))?),
            None => self.insert(&pairs),
        }
    }

    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        self.insert_merged()?;
        Ok(vec![self.lists(groups)?])
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], _: usize) -> Result<()> {
        for pairs in pieces(states.column(), ids) {
            self.bytes += pairs.bytes();
            self.merged.push(pairs);
        }
        if states.are_last { Ok(()) } else { self.insert_merged() }
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        let counts = if !self.merged.is_empty() && self.set.values.count() + self.set.bits.len() > SMALL_SET {
            self.count_in_shards(groups)?
        } else {
            self.insert_merged()?;
            self.set.counts(groups)
        };
        Ok(Some(Arc::new(Int64Array::from(counts))))
    }

    fn bytes(&self) -> usize {
        let PairSet { values, words, bits, owners } = &self.set;
        self.bytes + values.bytes() + words.bytes() + size_of_val(&bits[..]) + size_of_val(&owners[..])
    }

    fn drain(&mut self) -> Result<Vec<ArrayRef>> {
        self.insert_merged()?;
        let values = Batch::concat(&self.values)?.columns.remove(VALUES);
        *self = Self::new(values.data_type());
        Ok((0..values.len()).step_by(PIECE).map(|from| values.slice(from, PIECE.min(values.len() - from))).collect())
    }
}

fn groups_of(pairs: &Batch) -> &[u32] {
    pairs.columns[GROUPS].as_primitive::<UInt32Type>().values()
}

/// The values in the lists of `groups`, each with its group.
fn pieces(lists: &ArrayRef, groups: &[u32]) -> Vec<Batch> {
    let lists = lists.as_list::<i32>();
    let mut owners = Vec::new();
    groups
        .iter()
        .zip(lists.offsets().lengths())
        .for_each(|(&group, length)| owners.resize(owners.len() + length, group));
    let (rows, values) = (owners.len(), lists.values().slice(lists.offsets()[0] as usize, owners.len()));
    let pairs = Batch { columns: vec![values, Arc::new(UInt32Array::from(owners))], rows };
    (0..rows).step_by(PIECE).map(|from| pairs.slice(from, PIECE.min(rows - from))).collect()
}
