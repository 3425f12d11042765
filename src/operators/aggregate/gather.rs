//! Aggregates that need all the values of a group in order. They are kept with their groups and positions, and become one
//! list for each group, in input order, only at the end.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{UInt32Type, UInt64Type};
use arrow_array::{Array, ArrayRef, BooleanArray, UInt32Array, UInt64Array, new_empty_array};
use arrow_buffer::OffsetBuffer;
use arrow_schema::DataType;
use arrow_select::nullif::nullif;
use serde::Deserialize;

use super::accumulator::{Accumulator, Input, Positions, States};
use crate::hashing::Grouper;
use crate::operators::keys::comparable;
use crate::operators::partition::rows_by_id;
use crate::values::{Batch, ByteString, BytesBuilder, Result, list_of};

/// Repeats are dropped whenever the kept values have doubled, and number at least this many.
const FEWEST_TO_THIN: usize = 1 << 14;

/// From this size on, a table for each group is faster than one for all, as it stays in the cache.
const LARGE_GROUP: usize = 256;

const VALUES: usize = 0;
const GROUPS: usize = 1;
const POSITIONS: usize = 2;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finisher {
    Collect,
    CollectUnique,
    /// With `descending`, the strings are sorted first.
    Join {
        separator: ByteString,
        descending: Option<bool>,
    },
}

pub struct Gather {
    finisher: Finisher,
    /// Never empty.
    chunks: Vec<Batch>,
    rows: usize,
    bytes: usize,
    thin_at: usize,
}

/// The values of each group, in input order, with their positions.
struct Lists {
    offsets: OffsetBuffer<i32>,
    entries: Batch,
}

impl Gather {
    pub fn new(finisher: Finisher, storage: DataType) -> Self {
        let columns = [storage, DataType::UInt32, DataType::UInt64].iter().map(new_empty_array).collect();
        Self { finisher, chunks: vec![Batch { columns, rows: 0 }], rows: 0, bytes: 0, thin_at: FEWEST_TO_THIN }
    }

    fn is_distinct(&self) -> bool {
        matches!(self.finisher, Finisher::CollectUnique)
    }

    fn keep(&mut self, chunk: Batch) {
        self.rows += chunk.rows;
        self.bytes += chunk.bytes();
        self.chunks.push(chunk);
    }

    fn lists(&mut self, groups: usize) -> Result<Lists> {
        let all = Batch::concat(&std::mem::take(&mut self.chunks))?;
        let positions = all.columns[POSITIONS].as_primitive::<UInt64Type>().values();
        let ids = all.columns[GROUPS].as_primitive::<UInt32Type>().values();
        let (mut order, ranges) = rows_by_id(ids, groups);
        ranges.iter().for_each(|range| order[range.clone()].sort_by_key(|&row| positions[row as usize]));
        let mut entries = all.take(order)?;
        if self.is_distinct() {
            entries = entries.take(first_in_group(&entries, &ranges)?)?.compact()?;
        }
        let mut lengths = vec![0; groups];
        entries.columns[GROUPS].as_primitive::<UInt32Type>().values().iter().for_each(|&id| lengths[id as usize] += 1);
        Ok(Lists { offsets: OffsetBuffer::from_lengths(lengths), entries })
    }
}

impl Accumulator for Gather {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        let keeps_nulls = matches!(self.finisher, Finisher::Collect | Finisher::CollectUnique);
        let mut rows = Vec::with_capacity(input.ids.len());
        Input { values: input.values.filter(|_| !keeps_nulls), ..*input }.for_each(|row, _| rows.push(row as u32));
        let ids = UInt32Array::from_iter_values(rows.iter().map(|&row| input.ids[row as usize]));
        let positions = UInt64Array::from_iter_values(rows.iter().map(|&row| input.positions.of(row as usize)));
        let values = Batch { columns: vec![input.column().clone()], rows: input.ids.len() }.take(rows)?.compact()?;
        self.keep(values.append(Arc::new(ids)).append(Arc::new(positions)));

        if self.is_distinct() && self.rows > self.thin_at {
            let distinct = self.lists(groups)?.entries;
            (self.rows, self.bytes, self.thin_at) = (0, 0, FEWEST_TO_THIN.max(2 * distinct.rows));
            self.keep(distinct);
        }
        Ok(())
    }

    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        let Lists { offsets, entries } = self.lists(groups)?;
        [VALUES, POSITIONS]
            .into_iter()
            .map(|column| list_of(offsets.clone(), entries.columns[column].clone(), None))
            .collect()
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        let (values, positions) = (states.column().as_list::<i32>(), states.column().as_list::<i32>());
        let ids: Vec<_> = ids
            .iter()
            .zip(values.offsets().lengths())
            .flat_map(|(&id, length)| std::iter::repeat_n(id, length))
            .collect();
        let [values, positions] =
            [values, positions].map(|lists| lists.values().slice(lists.offsets()[0] as usize, ids.len()));
        let positions = Positions::Each(positions.as_primitive::<UInt64Type>().values());
        self.add(&Input { values: Some(&values), ids: &ids, positions, few: None }, groups)
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        let Lists { offsets, entries } = self.lists(groups)?;
        let values = &entries.columns[VALUES];
        let ranges = offsets.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        Ok(Some(match &self.finisher {
            Finisher::Collect | Finisher::CollectUnique => list_of(offsets, values.clone(), None)?,
            Finisher::Join { separator, descending } => {
                let (strings, mut joined) = (values.as_binary_view(), BytesBuilder::with_capacity(groups));
                for range in ranges {
                    let mut parts: Vec<_> = range.map(|entry| strings.value(entry)).collect();
                    if let &Some(descending) = descending {
                        parts.sort_unstable_by(|a, b| if descending { b.cmp(a) } else { a.cmp(b) });
                    }
                    joined.push(&parts.join(&separator.0[..]));
                }
                joined.finish()
            }
        }))
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}

/// The entries whose value is new to their group. `groups` are the ranges of each.
fn first_in_group(entries: &Batch, groups: &[Range<usize>]) -> Result<Vec<u32>> {
    let values = Batch { columns: keys(&entries.columns[VALUES])?, rows: entries.rows };
    if entries.rows < groups.len() * LARGE_GROUP {
        let pairs = values.append(entries.columns[GROUPS].clone());
        return Ok(Grouper::default().assign(&pairs.columns, entries.rows)?.first_rows);
    }
    let mut firsts = Vec::new();
    for group in groups {
        let own = Grouper::default().assign(&values.slice(group.start, group.len()).columns, group.len())?.first_rows;
        firsts.extend(own.into_iter().map(|row| group.start as u32 + row));
    }
    Ok(firsts)
}

/// Columns that tell values apart. Under a condition, each value is in a structure, which is null for the other rows.
fn keys(values: &ArrayRef) -> Result<Vec<ArrayRef>> {
    let Some(wrapped) = values.as_struct_opt() else { return Ok(vec![comparable(values)]) };
    let is_null = BooleanArray::from_iter((0..wrapped.len()).map(|row| Some(wrapped.is_null(row))));
    Ok(vec![comparable(&nullif(wrapped.column(0), &is_null)?), Arc::new(is_null)])
}
