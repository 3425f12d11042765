//! When only the first places of each partition are wanted, any that many rows rule out all that come after them.
//! Rows are compared by the start of their encoded keys, and ties stay. The first row of a partition stays too, since it
//! decides where the partition comes out.

use std::sync::Arc;

use arrow_array::BooleanArray;
use arrow_array::cast::AsArray;
use arrow_buffer::BooleanBufferBuilder;

use crate::hashing::Grouper;
use crate::operators::scatter::Sharded;
use crate::operators::seen_keys::SeenKeys;
use crate::operators::sort::{SortKey, encode_by};
use crate::values::{Batch, Result, map_in_parallel, rows_where};

type Prefix = u128;

pub struct TopRows {
    places: usize,
    /// Whether rows that tie take one place.
    is_dense: bool,
    /// Each with the best prefixes of each of its partitions, in order.
    shards: Vec<(Grouper, Vec<Prefix>)>,
}

/// A batch after the work that any worker can do ahead.
pub struct Candidates {
    pub batch: Batch,
    keys: Sharded,
    /// In the order of the keys.
    prefixes: Vec<Prefix>,
}

impl Candidates {
    pub fn new(batch: Batch, partition: &[usize], order: &[SortKey]) -> Result<Self> {
        let (keys, encoded) = (SeenKeys::shard(&batch, partition)?, encode_by(&batch, order)?);
        let prefixes = keys.order.iter().map(|&row| prefix(encoded.row(row as usize).data())).collect();
        Ok(Self { batch, keys, prefixes })
    }

    /// Marks rows by their places in the order of the keys.
    fn mask(&self, places: impl Iterator<Item = u32>) -> BooleanArray {
        let mut mask = BooleanBufferBuilder::new(self.batch.rows);
        mask.append_n(self.batch.rows, false);
        places.for_each(|place| mask.set_bit(self.keys.order[place as usize] as usize, true));
        mask.finish().into()
    }
}

impl TopRows {
    pub fn new(places: usize, is_dense: bool) -> Self {
        Self { places, is_dense, shards: vec![] }
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(|(grouper, best)| grouper.bytes() + size_of_val(&best[..])).sum()
    }

    /// Gives the rows that can still count, with a last column that marks the first of each partition.
    pub fn add(&mut self, candidates: Candidates) -> Result<Batch> {
        let (places, is_dense, prefixes) = (self.places, self.is_dense, &candidates.prefixes);
        self.shards.resize_with(candidates.keys.shards.len(), Default::default);
        let work = self.shards.iter_mut().zip(&candidates.keys.shards).filter(|(_, (rows, _))| !rows.is_empty());
        let found = map_in_parallel(work.collect(), |((grouper, best), (rows, keys))| {
            let groups = grouper.assign(keys, rows.len())?;
            best.resize(grouper.count() * places, Prefix::MAX);
            let kept = rows_where(rows.clone().zip(groups.ids).map(|(row, id)| {
                let (prefix, best) = (prefixes[row], &mut best[id as usize * places..][..places]);
                if prefix < best[places - 1] && !(is_dense && best.binary_search(&prefix).is_ok()) {
                    let place = best.partition_point(|&other| other <= prefix);
                    best.copy_within(place..places - 1, place + 1);
                    best[place] = prefix;
                }
                (row as u32, prefix <= best[places - 1])
            }));
            Ok((kept, groups.first_rows.iter().map(|row| row + rows.start as u32).collect::<Vec<_>>()))
        })?;
        let kept = candidates.mask(found.iter().flat_map(|(kept, _)| kept).copied());
        let firsts = candidates.mask(found.iter().flat_map(|(_, firsts)| firsts).copied());
        candidates.batch.append(Arc::new(firsts)).filter(&kept)?.compact()
    }

    /// What still counts of rows that [`Self::add`] gave.
    pub fn thin(&self, candidates: Candidates) -> Result<Batch> {
        let mut kept = Vec::new();
        for ((grouper, best), (rows, keys)) in self.shards.iter().zip(&candidates.keys.shards) {
            let stays = |(row, id): (usize, u32)| {
                (row as u32, candidates.prefixes[row] <= best[(id as usize + 1) * self.places - 1])
            };
            kept.extend(rows_where(rows.clone().zip(grouper.find(keys, rows.len())?).map(stays)));
        }
        let (kept, batch) = (candidates.mask(kept.into_iter()), candidates.batch);
        let firsts = batch.columns[batch.columns.len() - 1].as_boolean();
        batch.filter(&(kept.values() | firsts.values()).into())?.compact()
    }
}

/// With zeros past the end. No key is the start of another, so those never change the order.
#[inline]
fn prefix(key: &[u8]) -> Prefix {
    match (key.first_chunk::<16>(), key.first_chunk::<8>(), key.last_chunk::<8>()) {
        (Some(&whole), ..) => Prefix::from_be_bytes(whole),
        (None, Some(&first), Some(&last)) => {
            let word = |bytes| Prefix::from(u64::from_be_bytes(bytes));
            word(first) << 64 | word(last) << (8 * (16 - key.len()))
        }
        _ => key.iter().rfold(0, |prefix, &byte| prefix >> 8 | Prefix::from(byte) << 120),
    }
}
