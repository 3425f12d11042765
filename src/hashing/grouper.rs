//! Gives each distinct key a dense id, in order of first appearance.

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef, BinaryViewArray, Int64Array};
use arrow_schema::DataType;

use super::byte_keys::ByteKeys;
use super::inline_keys::InlineKeys;
use super::joined_keys::JoinedKeys;
use super::narrow_keys::NarrowKeys;
use super::prefetch::{AHEAD, prefetch};
use super::slots::NO_GROUP;
use super::word_keys::WordKeys;
use crate::values::{Batch, Result, extent, rows_where};

/// Integer keys index an array while it would be at most this long, or not much longer than the count of groups.
const DIRECT_SLOTS: usize = 1 << 20;
const DIRECT_SLOTS_PER_GROUP: usize = 4;
/// Keys of several columns are put together so many at a time, which stay in the first cache.
const COMPOSITE_ROWS: usize = 768;

#[derive(Default)]
pub struct Grouper {
    ids: Ids,
    null: Option<u32>,
    integers: Integers,
    /// Strings of up to twelve bytes, by their views.
    short: InlineKeys<2>,
    /// Longer strings, or joined keys.
    long: ByteKeys,
    /// For any other key. The first rows decide.
    composite: Option<Composite>,
}

enum Composite {
    Words(WordKeys),
    Joined,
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
    Hashed(InlineKeys<1>),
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
            Integers::Hashed(table) => table.bytes(),
        };
        let words = if let Some(Composite::Words(words)) = &self.composite { words.bytes() } else { 0 };
        integers + self.short.bytes() + self.long.bytes() + words
    }

    /// Keys are equal when their bits are. With no key columns, all rows form one group.
    pub fn assign(&mut self, keys: &[ArrayRef], rows: usize) -> Result<Groups> {
        let ids = match keys {
            [] if rows == 0 => vec![],
            [] => vec![self.null_group(0); rows],
            [key] if *key.data_type() == DataType::Int64 => self.assign_integers(key.as_primitive::<Int64Type>()),
            [key] if *key.data_type() == DataType::BinaryView => self.assign_strings(key.as_binary_view()),
            _ => self.assign_composite(keys, rows)?,
        };
        Ok(Groups { ids, first_rows: std::mem::take(&mut self.ids.first_rows) })
    }

    /// The id of each row's key, or [`NO_GROUP`].
    pub fn find(&self, keys: &[ArrayRef], rows: usize) -> Result<Vec<u32>> {
        let Self { null, short, long, .. } = self;
        let null = null.unwrap_or(NO_GROUP);
        let mut ids: Vec<u32> = match (keys, &self.composite) {
            ([], _) => return Ok(vec![null; rows]),
            (_, Some(Composite::Words(words))) => return words.find(keys),
            (_, Some(Composite::Joined)) => {
                let keys = JoinedKeys::new(keys, rows);
                let hashes = long.hashes(keys.iter());
                return Ok(keys.iter().enumerate().map(|(row, key)| long.find(key, &hashes[row..])).collect());
            }
            ([key], _) if *key.data_type() == DataType::Int64 => {
                let keys = key.as_primitive::<Int64Type>().values();
                match &self.integers {
                    Integers::Direct { lowest, slots } => keys
                        .iter()
                        .map(|key| *slots.get(key.wrapping_sub(*lowest) as usize).unwrap_or(&NO_GROUP))
                        .collect(),
                    Integers::Hashed(table) => {
                        let id = |(row, &key): (usize, &i64)| {
                            table.expect(|| Some([*keys.get(row + AHEAD)? as u64]));
                            table.find([key as u64])
                        };
                        keys.iter().enumerate().map(id).collect()
                    }
                }
            }
            ([key], _) if *key.data_type() == DataType::BinaryView => {
                let strings = key.as_binary_view();
                let (hashes, views) = (self.long_hashes(strings), strings.views());
                let id = |(row, &view): (usize, &u128)| {
                    if view as u32 > 12 {
                        return long.find(strings.value(row), &hashes[row..]);
                    }
                    short.expect(|| views.get(row + AHEAD).copied().map(halves));
                    short.find(halves(view))
                };
                views.iter().enumerate().map(id).collect()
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

    fn assign_composite(&mut self, keys: &[ArrayRef], rows: usize) -> Result<Vec<u32>> {
        let Some(narrow) = NarrowKeys::of(keys, rows) else { return self.look_up_composite(keys, rows) };
        let firsts = Batch { columns: keys.to_vec(), rows }.take(narrow.first_rows.clone())?;
        let ids = self.look_up_composite(&firsts.columns, firsts.rows)?;
        self.ids.first_rows.iter_mut().for_each(|row| *row = narrow.first_rows[*row as usize]);
        Ok(narrow.spread(&ids))
    }

    fn look_up_composite(&mut self, keys: &[ArrayRef], rows: usize) -> Result<Vec<u32>> {
        let Self { ids, long, composite, .. } = self;
        let composite = composite.get_or_insert_with(|| {
            if JoinedKeys::suits(keys) { Composite::Joined } else { Composite::Words(WordKeys::new(keys)) }
        });
        let mut assigned = Vec::with_capacity(rows);
        for from in (0..rows).step_by(COMPOSITE_ROWS) {
            let count = COMPOSITE_ROWS.min(rows - from);
            let keys: Vec<_> = keys.iter().map(|key| key.slice(from, count)).collect();
            if let Composite::Words(words) = composite {
                assigned.extend(words.assign(&keys, |row| ids.start_group(from + row))?);
                continue;
            }
            let keys = JoinedKeys::new(&keys, count);
            let hashes = long.hashes(keys.iter());
            let id = |(row, key)| long.id(key, &hashes[row..], || ids.start_group(from + row));
            assigned.extend(keys.iter().enumerate().map(id));
        }
        Ok(assigned)
    }

    fn assign_integers(&mut self, keys: &Int64Array) -> Vec<u32> {
        self.make_room(keys);
        let (Self { ids, null, integers, .. }, values, nulls) = (self, &keys.values()[..], keys.nulls());
        let is_null = |row| nulls.is_some_and(|nulls| nulls.is_null(row));
        let mut assigned = vec![0; values.len()];
        match integers {
            Integers::Direct { lowest, slots } if nulls.is_none() => {
                return ids.assign_directly(values, *lowest, slots);
            }
            Integers::Direct { lowest, slots } => {
                for (row, (key, id)) in values.iter().zip(&mut assigned).enumerate() {
                    if is_null(row) {
                        *id = *null.get_or_insert_with(|| ids.start_group(row));
                        continue;
                    }
                    let slot = &mut slots[key.wrapping_sub(*lowest) as usize];
                    if *slot == NO_GROUP {
                        *slot = ids.start_group(row);
                    }
                    *id = *slot;
                }
            }
            Integers::Hashed(table) => {
                for (row, (&key, id)) in values.iter().zip(&mut assigned).enumerate() {
                    table.expect(|| Some([*values.get(row + AHEAD)? as u64]));
                    *id = if is_null(row) {
                        *null.get_or_insert_with(|| ids.start_group(row))
                    } else {
                        table.id([key as u64], || ids.start_group(row))
                    };
                }
            }
        }
        assigned
    }

    /// Extends the array over `keys`, or gives it up for a hash table.
    fn make_room(&mut self, keys: &Int64Array) {
        let Integers::Direct { lowest, slots } = &mut self.integers else { return };
        let Some((min, max)) = extent(keys) else { return };
        let held_from = i128::from(if slots.is_empty() { min } else { *lowest });
        let held_to = held_from + slots.len() as i128;
        let (from, to) = (held_from.min(min.into()), held_to.max(i128::from(max) + 1));
        // A few rows must not pay for a large array.
        let seen = self.ids.count as usize + keys.len();
        if to - from > DIRECT_SLOTS.min(seen * 256).max(seen * DIRECT_SLOTS_PER_GROUP) as i128 {
            let mut table = InlineKeys::with_capacity(seen);
            for (offset, &id) in slots.iter().enumerate().filter(|(_, id)| **id != NO_GROUP) {
                table.id([(*lowest + offset as i64) as u64], || id);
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
        let (hashes, views, nulls) = (self.long_hashes(keys), &keys.views()[..], keys.nulls());
        let Self { ids, null, short, long, .. } = self;
        if hashes.is_empty()
            && nulls.is_none()
            && let Some(mut assigned) = short.in_first_slots(views.iter().copied().map(halves))
        {
            for row in rows_where(assigned.iter().enumerate().map(|(row, &id)| (row as u32, id == NO_GROUP))) {
                let row = row as usize;
                assigned[row] = short.id(halves(views[row]), || ids.start_group(row));
            }
            return assigned;
        }
        let mut assigned = vec![0; views.len()];
        for (row, (&view, id)) in views.iter().zip(&mut assigned).enumerate() {
            *id = if nulls.is_some_and(|nulls| nulls.is_null(row)) {
                *null.get_or_insert_with(|| ids.start_group(row))
            } else if view as u32 > 12 {
                long.id(keys.value(row), &hashes[row..], || ids.start_group(row))
            } else {
                short.expect(|| views.get(row + AHEAD).copied().map(halves));
                short.id(halves(view), || ids.start_group(row))
            };
        }
        assigned
    }
}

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
