//! Gives each distinct key a dense id, in order of first appearance.

use std::hash::BuildHasher;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef, BinaryViewArray, Int64Array};
use arrow_schema::DataType;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::byte_keys::ByteKeys;
use super::prefetch::{AHEAD, prefetch};
use super::word_keys::WordKeys;
use crate::values::Result;

/// Integer keys index an array while it would be at most this long, or not much longer than the count of groups.
const DIRECT_SLOTS: usize = 1 << 20;
const DIRECT_SLOTS_PER_GROUP: usize = 4;
pub const NO_GROUP: u32 = u32::MAX;

#[derive(Default)]
pub struct Grouper {
    ids: Ids,
    null: Option<u32>,
    integers: Integers,
    /// Strings of up to twelve bytes, by their views.
    short: HashTable<([u64; 2], u32)>,
    long: ByteKeys,
    /// For any other key.
    words: Option<WordKeys>,
    hasher: RandomState,
}

/// The groups of one batch.
pub struct Groups {
    /// For each row.
    pub ids: Vec<u32>,
    /// The row that started each new group.
    pub first_rows: Vec<u32>,
}

#[derive(Default)]
struct Ids {
    count: u32,
    first_rows: Vec<u32>,
}

impl Ids {
    /// Whether a key is new cannot be predicted, so nothing here branches on it.
    fn assign_directly(&mut self, keys: &[i64], lowest: i64, slots: &mut [u32]) -> Vec<u32> {
        assert!(keys.len() < (NO_GROUP - self.count) as usize, "there are more than four billion groups");
        let (mut first_rows, mut started, before) = (vec![0; keys.len()], 0, self.count);
        let ids = keys.iter().enumerate().map(|(row, key)| {
            prefetch(slots.as_ptr(), keys.get(row + AHEAD).map_or(0, |key| key.wrapping_sub(lowest) as usize));
            let slot = &mut slots[key.wrapping_sub(lowest) as usize];
            let (is_new, id) = (*slot == NO_GROUP, (*slot).min(before + started));
            (*slot, first_rows[started as usize]) = (id, row as u32);
            started += u32::from(is_new);
            id
        });
        let ids = ids.collect();
        first_rows.truncate(started as usize);
        (self.count, self.first_rows) = (before + started, first_rows);
        ids
    }

    fn start_group(&mut self, row: usize) -> u32 {
        assert!(self.count < NO_GROUP, "there are more than four billion groups");
        self.first_rows.push(row as u32);
        self.count += 1;
        self.count - 1
    }
}

enum Integers {
    Direct { lowest: i64, slots: Vec<u32> },
    Hashed(HashTable<(i64, u32)>),
}

impl Default for Integers {
    fn default() -> Self {
        Self::Direct { lowest: 0, slots: vec![] }
    }
}

impl Grouper {
    pub fn count(&self) -> usize {
        self.ids.count as usize
    }

    pub fn bytes(&self) -> usize {
        let integers = match &self.integers {
            Integers::Direct { slots, .. } => size_of_val(&slots[..]),
            Integers::Hashed(table) => table.allocation_size(),
        };
        integers + self.short.allocation_size() + self.long.bytes() + self.words.as_ref().map_or(0, WordKeys::bytes)
    }

    /// Keys are equal when their bits are. With no key columns, all rows form one group.
    pub fn assign(&mut self, keys: &[ArrayRef], rows: usize) -> Result<Groups> {
        let ids = match keys {
            [] if rows == 0 => vec![],
            [] => vec![self.null_group(0); rows],
            [key] if *key.data_type() == DataType::Int64 => self.assign_integers(key.as_primitive::<Int64Type>()),
            [key] if *key.data_type() == DataType::BinaryView => self.assign_strings(key.as_binary_view()),
            _ => self.words.get_or_insert_with(|| WordKeys::new(keys)).assign(keys, |row| self.ids.start_group(row))?,
        };
        Ok(Groups { ids, first_rows: std::mem::take(&mut self.ids.first_rows) })
    }

    /// The id of each row's key, or [`NO_GROUP`].
    pub fn find(&self, keys: &[ArrayRef], rows: usize) -> Result<Vec<u32>> {
        let Self { null, short, long, hasher, .. } = self;
        let null = null.unwrap_or(NO_GROUP);
        let mut ids: Vec<u32> = match (keys, &self.words) {
            ([], _) => return Ok(vec![null; rows]),
            (_, Some(words)) => return words.find(keys),
            ([key], _) if *key.data_type() == DataType::Int64 => {
                let keys = key.as_primitive::<Int64Type>().values().iter();
                match &self.integers {
                    Integers::Direct { lowest, slots } => {
                        keys.map(|key| *slots.get(key.wrapping_sub(*lowest) as usize).unwrap_or(&NO_GROUP)).collect()
                    }
                    Integers::Hashed(table) => {
                        let find = |key: i64| table.find(hasher.hash_one(key), |entry| entry.0 == key);
                        keys.map(|&key| find(key).map_or(NO_GROUP, |entry| entry.1)).collect()
                    }
                }
            }
            ([key], _) if *key.data_type() == DataType::BinaryView => {
                let strings = key.as_binary_view();
                let hashes = self.long_hashes(strings);
                let id = |row: usize, view: u128| match view as u32 {
                    ..=12 => short.find(hasher.hash_one(view), |entry| entry.0 == halves(view)).map(|entry| entry.1),
                    _ => Some(long.find(strings.value(row), &hashes[row..])),
                };
                strings.views().iter().enumerate().map(|(row, &view)| id(row, view).unwrap_or(NO_GROUP)).collect()
            }
            _ => return Ok(vec![NO_GROUP; rows]),
        };
        if let Some(nulls) = keys[0].nulls() {
            (!nulls.inner()).set_indices().for_each(|row| ids[row] = null);
        }
        Ok(ids)
    }

    fn null_group(&mut self, row: usize) -> u32 {
        *self.null.get_or_insert_with(|| self.ids.start_group(row))
    }

    fn assign_integers(&mut self, keys: &Int64Array) -> Vec<u32> {
        self.make_room(keys);
        if let (Integers::Direct { lowest, slots }, None) = (&mut self.integers, keys.nulls()) {
            return self.ids.assign_directly(keys.values(), *lowest, slots);
        }
        let Self { ids, null, integers, hasher, .. } = self;
        let id = |(row, &key): (usize, &i64)| match integers {
            _ if keys.is_null(row) => *null.get_or_insert_with(|| ids.start_group(row)),
            Integers::Direct { lowest, slots } => {
                let slot = &mut slots[key.wrapping_sub(*lowest) as usize];
                if *slot == NO_GROUP {
                    *slot = ids.start_group(row);
                }
                *slot
            }
            Integers::Hashed(table) => {
                let hash = hasher.hash_one(key);
                table.find(hash, |entry| entry.0 == key).map(|entry| entry.1).unwrap_or_else(|| {
                    table.insert_unique(hash, (key, ids.start_group(row)), |entry| hasher.hash_one(entry.0)).get().1
                })
            }
        };
        keys.values().iter().enumerate().map(id).collect()
    }

    /// Stretches the array over `keys`, or gives it up for a hash table.
    fn make_room(&mut self, keys: &Int64Array) {
        let Integers::Direct { lowest, slots } = &mut self.integers else { return };
        let widen = |(min, max): (i64, i64), key: i64| (min.min(key), max.max(key));
        let (min, max) = match keys.nulls() {
            None => keys.values().iter().copied().fold((i64::MAX, i64::MIN), widen),
            Some(_) => keys.iter().flatten().fold((i64::MAX, i64::MIN), widen),
        };
        if min > max {
            return;
        }
        let held_from = i128::from(if slots.is_empty() { min } else { *lowest });
        let held_to = held_from + slots.len() as i128;
        let (from, to) = (held_from.min(min.into()), held_to.max(i128::from(max) + 1));
        // A few rows must not pay for a large array.
        let seen = self.ids.count as usize + keys.len();
        if to - from > DIRECT_SLOTS.min(seen * 256).max(seen * DIRECT_SLOTS_PER_GROUP) as i128 {
            let mut table = HashTable::with_capacity(seen);
            for (offset, &id) in slots.iter().enumerate().filter(|(_, id)| **id != NO_GROUP) {
                let key = *lowest + offset as i64;
                table.insert_unique(self.hasher.hash_one(key), (key, id), |entry| self.hasher.hash_one(entry.0));
            }
            self.integers = Integers::Hashed(table);
            return;
        }
        // Growing downwards moves the array, so it takes spare room for keys that keep falling.
        let from = if from < held_from { (from - slots.len() as i128 / 8).max(i64::MIN.into()) } else { from };
        slots.splice(0..0, std::iter::repeat_n(NO_GROUP, (held_from - from) as usize));
        slots.resize((to - from) as usize, NO_GROUP);
        *lowest = from as i64;
    }

    /// None are needed if every string is short.
    fn long_hashes(&self, keys: &BinaryViewArray) -> Vec<u32> {
        if keys.data_buffers().is_empty() {
            vec![]
        } else {
            self.long.hashes((0..keys.len()).map(|row| keys.value(row)))
        }
    }

    fn assign_strings(&mut self, keys: &BinaryViewArray) -> Vec<u32> {
        let hashes = self.long_hashes(keys);
        let id = |(row, &view): (usize, &u128)| {
            if keys.is_null(row) {
                return self.null_group(row);
            }
            let Self { ids, short, long, hasher, .. } = self;
            if view as u32 > 12 {
                let key = keys.value(row);
                return long.id(key, &hashes[row..], || ids.start_group(row));
            }
            let (key, hash) = (halves(view), hasher.hash_one(view));
            short.find(hash, |entry| entry.0 == key).map(|entry| entry.1).unwrap_or_else(|| {
                let rehash =
                    |([low, high], _): &([u64; 2], u32)| hasher.hash_one(u128::from(*high) << 64 | u128::from(*low));
                short.insert_unique(hash, (key, ids.start_group(row)), rehash).get().1
            })
        };
        keys.views().iter().enumerate().map(id).collect()
    }
}

/// A `u128` would pad each entry of the table to 32 bytes.
#[inline]
fn halves(view: u128) -> [u64; 2] {
    [view as u64, (view >> 64) as u64]
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::sync::Arc;

    use super::*;

    #[test]
    fn integer_ids_survive_growth_in_both_directions_and_the_move_to_a_hash_table() {
        let mut rng = fastrand::Rng::with_seed(3);
        for centre in [0, i64::MIN, i64::MAX] {
            let (mut grouper, mut expected) = (Grouper::default(), HashMap::new());
            for spread in (0..40).map(|bits| 1_i64 << bits) {
                let mut key = || (rng.u8(..10) > 0).then(|| centre.saturating_add(rng.i64(-spread..=spread)));
                let keys: Vec<_> = (0..50).map(|_| key()).collect();
                let groups = grouper.assign(&[Arc::new(Int64Array::from(keys.clone()))], keys.len()).unwrap();
                for (key, id) in keys.into_iter().zip(groups.ids) {
                    let next = expected.len() as u32;
                    assert_eq!(id, *expected.entry(key).or_insert(next));
                }
            }
            assert!(matches!(grouper.integers, Integers::Hashed(_)));
        }
    }
}
