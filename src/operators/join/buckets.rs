//! Spreads a side of a join over buckets on disk, so that equal keys meet in one bucket.

use std::hash::BuildHasher;
use std::sync::Arc;

use arrow_schema::SortOptions;
use foldhash::quality::FixedState;

use crate::memory::{SpillFile, Spilled};
use crate::operators::keys::encode;
use crate::operators::partition::rows_by_id;
use crate::values::{Batch, Result};

/// Writes the rows of each bucket that has some.
pub fn scatter(batch: &Batch, keys: &[usize], buckets: usize, file: &Arc<SpillFile>) -> Result<Vec<(usize, Spilled)>> {
    if keys.is_empty() {
        return Ok(vec![(0, file.write(batch)?)]);
    }
    // A fixed seed makes the order of the output the same in every run.
    let hasher = FixedState::default();
    let keys = encode(keys.iter().map(|&key| (&batch.columns[key], SortOptions::default())))?;
    let ids: Vec<_> = keys.iter().map(|key| (hasher.hash_one(key.data()) % buckets as u64) as u32).collect();
    let (order, ranges) = rows_by_id(&ids, buckets);
    let filled = ranges.into_iter().enumerate().filter(|(_, rows)| !rows.is_empty());
    filled.map(|(bucket, rows)| Ok((bucket, file.write(&batch.take(order[rows].to_vec())?)?))).collect()
}

/// Groups consecutive pieces so that each group weighs at most `most`, or is one piece.
pub fn group(pieces: Vec<Spilled>, most: usize, weight: impl Fn(&Spilled) -> usize) -> Vec<Vec<Spilled>> {
    let (mut groups, mut held) = (Vec::<Vec<Spilled>>::new(), 0);
    for piece in pieces {
        held += weight(&piece);
        match groups.last_mut() {
            Some(group) if held <= most => group.push(piece),
            _ => {
                held = weight(&piece);
                groups.push(vec![piece]);
            }
        }
    }
    groups
}
