//! Remembers where each key first appeared. Batches must come in order, so the keys are split into shards, and
//! workers share out the shards of one batch.

use super::Position;
use super::keys::comparable_columns;
use super::scatter::Sharded;
use crate::hashing::Grouper;
use crate::values::{Batch, Result, map_in_parallel, rows_where};

/// The same for any number of threads, since the size of the tables decides the order of a step that spills.
const SHARD_BITS: u32 = 4;

/// In place of a position.
pub const UNSEEN: Position = Position::MAX;

#[derive(Default)]
pub struct SeenKeys {
    /// Each with the first position of each of its groups.
    shards: [(Grouper, Vec<Position>); 1 << SHARD_BITS],
    /// How many rows have come.
    rows: Position,
}

/// For each row of a batch, the position of the first with its key.
pub struct Firsts {
    /// Unless it has, new keys are [`UNSEEN`].
    pub has_grown: bool,
    /// That of the batch's first row.
    start: Position,
    /// The rows in the order of `by_shard`.
    order: Vec<u32>,
    by_shard: Vec<Vec<Position>>,
}

impl Firsts {
    pub fn positions(&self) -> Vec<Position> {
        let mut positions = vec![UNSEEN; self.order.len()];
        self.by_shard.iter().flatten().zip(&self.order).for_each(|(&first, &row)| positions[row as usize] = first);
        positions
    }

    /// The rows with a key that was not known before them.
    pub fn new_rows(&self) -> Vec<u32> {
        let is_new = |(row, first)| (row as u32, first >= self.start + row as Position);
        rows_where(self.positions().into_iter().enumerate().map(is_new))
    }
}

impl SeenKeys {
    /// The part of a look-up that any worker can do ahead.
    pub fn shard(batch: &Batch, keys: &[usize]) -> Result<Sharded> {
        Sharded::new(&Batch { columns: comparable_columns(batch, keys), rows: batch.rows }, SHARD_BITS)
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(|(grouper, firsts)| grouper.bytes() + size_of_val(&firsts[..])).sum()
    }

    pub fn first_positions(&mut self, Sharded { order, shards }: Sharded, may_grow: bool) -> Result<Firsts> {
        let start = self.rows;
        let work = self.shards.iter_mut().zip(shards).filter(|(_, (rows, _))| !rows.is_empty());
        let by_shard = map_in_parallel(work.collect(), |((grouper, firsts), (rows, keys))| {
            let ids = if may_grow {
                let groups = grouper.assign(&keys, rows.len())?;
                firsts.extend(
                    groups.first_rows.iter().map(|&row| start + Position::from(order[rows.start + row as usize])),
                );
                groups.ids
            } else {
                grouper.find(&keys, rows.len())?
            };
            Ok(ids.iter().map(|&id| firsts.get(id as usize).copied().unwrap_or(UNSEEN)).collect::<Vec<_>>())
        })?;
        self.rows += order.len() as Position;
        Ok(Firsts { has_grown: may_grow, start, order, by_shard })
    }
}
