//! Finds the right side's rows by key. A large side is split into shards by key, so that workers build one each.

use std::ops::Range;

use crate::hashing::{Grouper, NO_GROUP, prefetch};
use crate::operators::keys::comparable_columns;
use crate::operators::partition::rows_and_starts;
use crate::operators::scatter::{Sharded, by_shard, within_shard};
use crate::values::{Batch, Result, map_in_parallel};

/// The rows that one worker sorts into shards at a time.
const PIECE_ROWS: usize = 1 << 16;

/// The low bits of an id are its shard, and the others its id there.
pub struct Index {
    shards: Vec<Shard>,
    shard_bits: u32,
}

struct Shard {
    grouper: Grouper,
    /// The rows in order of their ids; `None` if that is all rows in their own order.
    rows: Option<Vec<u32>>,
    /// Where those of each id start; `None` if every id has one.
    starts: Option<Vec<u32>>,
}

impl Index {
    /// Without `finds_rows`, it only tells whether a key is there.
    pub fn build(keys: &Batch, shard_bits: u32, finds_rows: bool) -> Result<Self> {
        let finish = |grouper, ids: Vec<u32>, rows| match finds_rows {
            true => Shard::new(grouper, &ids, rows),
            false => Shard { grouper, rows: None, starts: None },
        };
        if shard_bits == 0 {
            let mut grouper = Grouper::default();
            let ids = grouper.assign(&keys.columns, keys.rows)?.ids;
            return Ok(Self { shards: vec![finish(grouper, ids, None)], shard_bits });
        }
        let pieces = map_in_parallel((0..keys.rows).step_by(PIECE_ROWS).collect(), |start| {
            let piece = keys.slice(start, PIECE_ROWS.min(keys.rows - start));
            Ok((start as u32, by_shard(&piece.columns, piece.rows, 1 << shard_bits)))
        })?;
        let shards = map_in_parallel((0..1 << shard_bits).collect(), |shard: usize| {
            let rows = pieces
                .iter()
                .flat_map(|(start, (order, ranges))| order[ranges[shard].clone()].iter().map(move |row| start + row));
            let (rows, mut grouper): (Vec<_>, _) = (rows.collect(), Grouper::default());
            let keys = within_shard(&keys.take(rows.clone())?.columns, shard_bits);
            let ids = grouper.assign(&keys, rows.len())?.ids;
            Ok(finish(grouper, ids, Some(rows)))
        })?;
        Ok(Self { shards, shard_bits })
    }

    /// Only tells whether a key is there, and so lets go of each part once it has been taken in.
    pub fn of_parts(parts: Vec<Batch>, keys: &[usize], shard_bits: u32) -> Result<Self> {
        let split = |part: Batch| {
            let keys = Batch { columns: comparable_columns(&part, keys), rows: part.rows };
            if shard_bits == 0 {
                return Ok(vec![keys]);
            }
            let (order, ranges) = by_shard(&keys.columns, keys.rows, 1 << shard_bits);
            ranges.into_iter().map(|rows| keys.take(order[rows].to_vec())).collect()
        };
        let mut pieces = vec![Vec::new(); 1 << shard_bits];
        for part in map_in_parallel(parts, split)? {
            pieces.iter_mut().zip(part).for_each(|(pieces, piece)| pieces.push(piece));
        }
        let shards = map_in_parallel(pieces, |pieces| {
            let mut grouper = Grouper::default();
            for keys in pieces.into_iter().filter(|keys| keys.rows > 0) {
                grouper.assign(&within_shard(&keys.columns, shard_bits), keys.rows)?;
            }
            Ok(Shard { grouper, rows: None, starts: None })
        })?;
        Ok(Self { shards, shard_bits })
    }

    pub fn bytes(&self) -> usize {
        let lists =
            |shard: &Shard| shard.rows.iter().chain(&shard.starts).map(|list| size_of_val(&list[..])).sum::<usize>();
        self.shards.iter().map(|shard| shard.grouper.bytes() + lists(shard)).sum()
    }

    /// All ids are below this, though not all below it are in use.
    pub fn id_limit(&self) -> usize {
        self.shards.iter().map(|shard| shard.grouper.count()).max().unwrap_or(0) << self.shard_bits
    }

    pub fn is_used(&self, id: u32) -> bool {
        let (shard, id) = self.locate(id);
        id < shard.grouper.count()
    }

    /// The id of each row's key, or [`NO_GROUP`].
    pub fn find(&self, keys: &Batch) -> Result<Vec<u32>> {
        if let [only] = &self.shards[..] {
            return only.grouper.find(&keys.columns, keys.rows);
        }
        let (Sharded { order, shards }, mut ids) = (Sharded::new(keys, self.shard_bits)?, vec![NO_GROUP; keys.rows]);
        for ((number, shard), (range, keys)) in (0..).zip(&self.shards).zip(shards) {
            let found = shard.grouper.find(&keys, range.len())?;
            for (&row, id) in order[range].iter().zip(found) {
                ids[row as usize] = if id == NO_GROUP { NO_GROUP } else { id << self.shard_bits | number };
            }
        }
        Ok(ids)
    }

    /// The places of an id's rows.
    #[inline]
    pub fn span(&self, id: u32) -> Range<usize> {
        let (shard, id) = self.locate(id);
        shard.starts.as_ref().map_or(id..id + 1, |starts| starts[id] as usize..starts[id + 1] as usize)
    }

    #[inline]
    pub fn row_at(&self, id: u32, place: usize) -> u32 {
        self.locate(id).0.rows.as_ref().map_or(place as u32, |rows| rows[place])
    }

    /// The row of an id, if keys are unique.
    #[inline]
    pub fn only_row(&self, id: u32) -> u32 {
        self.row_at(id, self.locate(id).1)
    }

    /// Asks the cache for an id's rows.
    #[inline]
    pub fn prefetch(&self, id: u32, place: usize) {
        self.locate(id).0.rows.iter().for_each(|rows| prefetch(rows.as_ptr(), place));
    }

    pub fn keys_are_unique(&self) -> bool {
        self.shards.iter().all(|shard| shard.starts.is_none())
    }

    #[inline]
    fn locate(&self, id: u32) -> (&Shard, usize) {
        (&self.shards[id as usize & (self.shards.len() - 1)], (id >> self.shard_bits) as usize)
    }
}

impl Shard {
    /// `rows` are those that the `ids` belong to, unless that is all.
    fn new(grouper: Grouper, ids: &[u32], rows: Option<Vec<u32>>) -> Self {
        if grouper.count() == ids.len() {
            return Self { grouper, rows, starts: None };
        }
        let (mut order, starts) = rows_and_starts(ids, grouper.count());
        if let Some(rows) = rows {
            order.iter_mut().for_each(|place| *place = rows[*place as usize]);
        }
        Self { grouper, rows: Some(order), starts: Some(starts) }
    }
}
