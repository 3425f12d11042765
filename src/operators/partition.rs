//! Sorts rows into the partitions of a write: each batch on a worker, then their keys in order on one thread.

use std::ops::Range;

use super::keys::as_printed;
use crate::hashing::Grouper;
use crate::values::{Batch, Result};

/// The rows of one batch by partition, each in its original order.
pub struct Split {
    keys: Batch,
    ranges: Vec<Range<usize>>,
}

/// Returns the `body` columns with the rows of each partition together.
pub fn split(batch: &Batch, keys: &[usize], body: &[usize]) -> Result<(Batch, Split)> {
    if keys.is_empty() {
        let ranges = std::iter::once(0..batch.rows).collect();
        return Ok((batch.select(body), Split { keys: Batch { columns: vec![], rows: 1 }, ranges }));
    }
    let keys = Batch { columns: keys.iter().map(|&key| as_printed(&batch.columns[key])).collect(), rows: batch.rows };
    let groups = Grouper::default().assign(&keys.columns, keys.rows)?;
    let (order, ranges) = rows_by_id(&groups.ids, groups.first_rows.len());
    let body = if groups.ids.is_sorted() { batch.select(body) } else { batch.select(body).take(order)? };
    Ok((body, Split { keys: keys.take(groups.first_rows)?, ranges }))
}

/// The rows in order of their ids, which are below `count`, and where those of each id are in that order.
pub fn rows_by_id(ids: &[u32], count: usize) -> (Vec<u32>, Vec<Range<usize>>) {
    let (order, starts) = rows_and_starts(ids, count);
    (order, starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize).collect())
}

/// As [`rows_by_id`], with the start of each id's rows and then the end of the last.
pub fn rows_and_starts(ids: &[u32], count: usize) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; count + 1];
    // Each moves from its own start to that of the next id.
    let places = &mut starts[1..];
    ids.iter().for_each(|&id| places[id as usize] += 1);
    let mut start = 0;
    for place in &mut *places {
        start += std::mem::replace(place, start);
    }
    let mut order = vec![0; ids.len()];
    for (row, &id) in (0..).zip(ids) {
        let place = &mut places[id as usize];
        order[*place as usize] = row;
        *place += 1;
    }
    (order, starts)
}

/// Numbers the partitions of a whole write.
#[derive(Default)]
pub struct Partitions {
    grouper: Grouper,
    keys: Vec<Batch>,
}

impl Partitions {
    /// Each partition of the split: its number, and its rows in the body.
    pub fn number(&mut self, split: Split) -> Result<Vec<(usize, Range<usize>)>> {
        let groups = self.grouper.assign(&split.keys.columns, split.keys.rows)?;
        if !groups.first_rows.is_empty() {
            self.keys.push(split.keys.take(groups.first_rows)?.compact()?);
        }
        Ok(groups.ids.into_iter().map(|id| id as usize).zip(split.ranges).collect())
    }

    /// A row for each partition, or `None` if no row was written.
    pub fn keys(&self) -> Result<Option<Batch>> {
        (!self.keys.is_empty()).then(|| Batch::concat(&self.keys)).transpose()
    }
}
