//! Spreads rows over shards so that equal keys meet in one. The hash has no seed: the same rows go the same way in
//! every run, and so come out in the same order.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

use super::partition::rows_by_id;
use crate::hashing::{MIXER, hash_rows};
use crate::values::{Batch, Result};

/// The keys of one batch, by shard.
pub struct Sharded {
    /// The rows in order of their shards.
    pub order: Vec<u32>,
    /// Where each shard's rows are in that order, and their keys as [`within_shard`] gives them.
    pub shards: Vec<(Range<usize>, Vec<ArrayRef>)>,
}

impl Sharded {
    pub fn new(keys: &Batch, shard_bits: u32) -> Result<Self> {
        let (order, ranges) = by_shard(&keys.columns, keys.rows, 1 << shard_bits);
        let keys = keys.take(order.clone())?;
        let shard =
            |rows: Range<usize>| (rows.clone(), within_shard(&keys.slice(rows.start, rows.len()).columns, shard_bits));
        Ok(Self { order, shards: ranges.into_iter().map(shard).collect() })
    }
}

/// The rows in order of their shards, and where those of each shard are. Float keys must be canonical.
pub fn by_shard(keys: &[ArrayRef], rows: usize, shards: usize) -> (Vec<u32>, Vec<Range<usize>>) {
    let shard_of = |hash: u64| (((hash.wrapping_mul(MIXER) >> 32) * shards as u64) >> 32) as u32;
    let ids: Vec<_> = match keys {
        [key] if *key.data_type() == DataType::Int64 && shards.is_power_of_two() => {
            let shard = |&key: &i64| (key as u32 ^ shard_of((key >> shards.ilog2()) as u64)) & (shards as u32 - 1);
            let mut ids: Vec<_> = key.as_primitive::<Int64Type>().values().iter().map(shard).collect();
            key.nulls().iter().for_each(|nulls| (!nulls.inner()).set_indices().for_each(|row| ids[row] = 0));
            ids
        }
        _ => hash_rows(keys, rows).into_iter().map(shard_of).collect(),
    };
    rows_by_id(&ids, shards)
}

/// Keys that tell the rows of one of `2^shard_bits` shards apart. The shard implies the lowest bits of a lone integer
/// key, and without those, dense keys can still index an array.
pub fn within_shard(keys: &[ArrayRef], shard_bits: u32) -> Vec<ArrayRef> {
    match keys {
        [key] if shard_bits > 0 && *key.data_type() == DataType::Int64 => {
            vec![Arc::new(key.as_primitive::<Int64Type>().unary::<_, Int64Type>(|key| key >> shard_bits))]
        }
        _ => keys.to_vec(),
    }
}
