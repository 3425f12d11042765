//! Spreads a side of a join over buckets on disk, so that equal keys meet in one bucket.

use std::sync::Arc;

use crate::memory::{SpillFile, Spilled};
use crate::operators::keys::comparable_columns;
use crate::operators::scatter::by_shard;
use crate::values::{Batch, Result};

/// Writes the rows of each bucket that has some.
pub fn scatter(batch: &Batch, keys: &[usize], buckets: usize, file: &Arc<SpillFile>) -> Result<Vec<(usize, Spilled)>> {
    let (order, ranges) = by_shard(&comparable_columns(batch, keys), batch.rows, buckets);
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
