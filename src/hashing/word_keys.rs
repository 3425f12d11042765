//! A hash table for keys of several columns. Each key is the same number of words: a number takes one, and a string
//! two, which are its view if it is short and else its id among that column's long strings.

use std::hash::BuildHasher;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type, UInt32Type};
use arrow_array::{Array, ArrayRef};
use arrow_row::{RowConverter, SortField};
use arrow_schema::DataType;
use foldhash::fast::RandomState;

use super::byte_keys::ByteKeys;
use super::prefetch::{AHEAD, CACHED_BYTES, prefetch};
use super::slots::{NO_GROUP, capacity, differ, doubled, folded_product};
use crate::values::{Result, rows_where};

/// No short string has a view that starts with either.
const NULL: u64 = u64::MAX;
const LONG: u64 = u64::MAX - 1;

/// In a table of at most this many keys, most rows are likely to find theirs.
const FEW_KEYS: usize = 1 << 15;

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    id: u32,
}

const EMPTY: Slot = Slot { hash: 0, id: NO_GROUP };

pub struct WordKeys {
    width: usize,
    /// A power of two, at most half full. A key is in the first free slot from its hash on.
    slots: Vec<Slot>,
    /// The keys in order of their ids.
    words: Vec<u64>,
    /// For each column, the values that do not fit its words.
    long: Vec<ByteKeys>,
    /// Odd, and one for each word.
    factors: Vec<u64>,
}

impl WordKeys {
    pub fn new(keys: &[ArrayRef]) -> Self {
        let width = keys.iter().map(words_of).sum::<usize>()
            + keys.iter().filter(|key| needs_null_bit(key)).count().div_ceil(64);
        let hasher = RandomState::default();
        Self {
            width,
            slots: vec![EMPTY; 256],
            words: vec![],
            long: keys.iter().map(|_| ByteKeys::default()).collect(),
            factors: (0..width).map(|word| hasher.hash_one(word) | 1).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
            + size_of_val(&self.words[..])
            + self.long.iter().map(ByteKeys::bytes).sum::<usize>()
    }

    /// Calls `start_group` with each row that has a new key. Ids count from zero.
    pub fn assign(&mut self, keys: &[ArrayRef], start_group: impl FnMut(usize) -> u32) -> Result<Vec<u32>> {
        let words = encode(keys, self.width, |column, values| {
            let long = &mut self.long[column];
            let hashes = long.hashes(values.iter().copied());
            let id = |(place, value): (usize, &&[u8])| {
                let next = long.count() as u32;
                long.id(value, &hashes[place..], || next)
            };
            values.iter().enumerate().map(id).collect()
        })?;
        // With the width known, the loops over a key unroll.
        Ok(match self.width {
            2 => self.assign_words(&words, 2, start_group),
            3 => self.assign_words(&words, 3, start_group),
            4 => self.assign_words(&words, 4, start_group),
            5 => self.assign_words(&words, 5, start_group),
            width => self.assign_words(&words, width, start_group),
        })
    }

    pub fn find(&self, keys: &[ArrayRef]) -> Result<Vec<u32>> {
        let words = encode(keys, self.width, |column, values| {
            let hashes = self.long[column].hashes(values.iter().copied());
            values.iter().enumerate().map(|(place, value)| self.long[column].find(value, &hashes[place..])).collect()
        })?;
        let hashes = self.hashes(&words, self.width);
        Ok(words
            .chunks_exact(self.width)
            .enumerate()
            .map(|(row, key)| self.slots[self.place(key, &hashes[row..])].id)
            .collect())
    }

    #[inline(always)]
    fn assign_words(&mut self, words: &[u64], width: usize, mut start_group: impl FnMut(usize) -> u32) -> Vec<u32> {
        let (hashes, mut ids) = (self.hashes(words, width), vec![0; words.len() / width]);
        let others = if (width..=FEW_KEYS * width).contains(&self.words.len()) {
            self.in_first_slots(words, width, &hashes, &mut ids)
        } else {
            (0..ids.len() as u32).collect()
        };
        for row in others.into_iter().map(|row| row as usize) {
            let (key, id) = (&words[row * width..][..width], &mut ids[row]);
            let place = self.place(key, &hashes[row..]);
            *id = self.slots[place].id;
            if *id == NO_GROUP {
                *id = start_group(row);
                self.slots[place] = Slot { hash: hashes[row], id: *id };
                self.words.extend_from_slice(key);
                if *id as usize >= capacity(self.slots.len()).min(self.slots.len() / 2) {
                    self.grow();
                }
            }
        }
        ids
    }

    /// Sets the ids of the keys that are in their first slot, with no branch to mispredict. Gives the other rows.
    #[inline(always)]
    fn in_first_slots(&self, words: &[u64], width: usize, hashes: &[u32], ids: &mut [u32]) -> Vec<u32> {
        let (mask, last) = (self.slots.len() - 1, (self.words.len() / width - 1) as u32);
        ids.iter_mut().zip(hashes).for_each(|(id, &hash)| *id = self.slots[hash as usize & mask].id.min(last));
        rows_where(
            words
                .chunks_exact(width)
                .zip(&*ids)
                .enumerate()
                .map(|(row, (key, &id))| (row as u32, differ(&self.words[id as usize * width..][..width], key))),
        )
    }

    /// With room at the end for looking ahead.
    #[inline(always)]
    fn hashes(&self, words: &[u64], width: usize) -> Vec<u32> {
        let (mut hashes, factors) = (vec![0; words.len() / width + AHEAD], &self.factors[..width]);
        for (hash, key) in hashes.iter_mut().zip(words.chunks_exact(width)) {
            let mixed = key.iter().zip(factors).fold(0, |mixed, (&word, &factor)| mixed ^ folded_product(word, factor));
            *hash = (mixed.wrapping_mul(factors[0]) >> 32) as u32;
        }
        hashes
    }

    /// `hashes` starts with that of the key.
    #[inline(always)]
    fn place(&self, key: &[u64], hashes: &[u32]) -> usize {
        let (hash, mask) = (hashes[0], self.slots.len() - 1);
        if size_of_val(&self.words[..]) > CACHED_BYTES {
            prefetch(self.slots.as_ptr(), hashes[AHEAD] as usize & mask);
            // A key may lie across two cache lines.
            let start = self.slots[hashes[AHEAD / 2] as usize & mask].id as usize * key.len();
            prefetch(self.words.as_ptr(), start);
            prefetch(self.words.as_ptr(), start + key.len() - 1);
        }
        let mut place = hash as usize & mask;
        loop {
            let slot = self.slots[place];
            let holds_key = || !differ(&self.words[slot.id as usize * key.len()..][..key.len()], key);
            if slot.id == NO_GROUP || slot.hash == hash && holds_key() {
                return place;
            }
            place = (place + 1) & mask;
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = doubled(&self.slots, EMPTY, |slot| slot.id == NO_GROUP, |slot| slot.hash);
    }
}

fn words_of(key: &ArrayRef) -> usize {
    if matches!(key.data_type(), DataType::BinaryView | DataType::Decimal128(..)) { 2 } else { 1 }
}

/// Whether its values leave no pattern free for null.
fn needs_null_bit(key: &ArrayRef) -> bool {
    matches!(key.data_type(), DataType::Int64 | DataType::Float64 | DataType::Decimal128(..))
}

/// The words of each row in turn. `long_ids` numbers values of the column at a position.
fn encode(keys: &[ArrayRef], width: usize, mut long_ids: impl FnMut(usize, &[&[u8]]) -> Vec<u32>) -> Result<Vec<u64>> {
    let mut words = vec![0; keys[0].len() * width];
    let (mut at, mut null_bit) = (0, 0);
    for (column, key) in keys.iter().enumerate() {
        let rows = words.chunks_exact_mut(width);
        let wide = |value: u128| [value as u64, (value >> 64) as u64];
        match key.data_type() {
            DataType::Int64 => {
                fill(rows, at, key.as_primitive::<Int64Type>().values().iter().map(|&value| [value as u64]))
            }
            DataType::Float64 => {
                fill(rows, at, key.as_primitive::<Float64Type>().values().iter().map(|value| [value.to_bits()]))
            }
            DataType::Int32 => {
                fill(rows, at, key.as_primitive::<Int32Type>().values().iter().map(|&value| [u64::from(value as u32)]))
            }
            DataType::UInt32 => {
                fill(rows, at, key.as_primitive::<UInt32Type>().values().iter().map(|&value| [value.into()]))
            }
            DataType::Boolean => fill(rows, at, key.as_boolean().values().iter().map(|value| [u64::from(value)])),
            DataType::Decimal128(..) => {
                fill(rows, at, key.as_primitive::<Decimal128Type>().values().iter().map(|&units| wide(units as u128)))
            }
            DataType::BinaryView => {
                let strings = key.as_binary_view();
                fill(rows, at, strings.views().iter().map(|&view| wide(view)));
                let candidates = if strings.data_buffers().is_empty() { 0 } else { strings.len() };
                let long: Vec<_> = (0..candidates).filter(|&row| strings.views()[row] as u32 > 12).collect();
                let ids = long_ids(column, &long.iter().map(|&row| strings.value(row)).collect::<Vec<_>>());
                long.iter()
                    .zip(ids)
                    .for_each(|(row, id)| words[row * width + at..][..2].copy_from_slice(&[LONG, id.into()]));
            }
            other => {
                let encoded = RowConverter::new(vec![SortField::new(other.clone())])?
                    .convert_columns(std::slice::from_ref(key))?;
                let ids = long_ids(column, &encoded.iter().map(|value| value.data()).collect::<Vec<_>>());
                fill(rows, at, ids.into_iter().map(|id| [u64::from(id)]));
            }
        }
        let (length, has_bit) = (words_of(key), needs_null_bit(key));
        for row in key.nulls().map(|nulls| !nulls.inner()).iter().flat_map(|nulls| nulls.set_indices()) {
            let row = &mut words[row * width..][..width];
            row[at..at + length].fill(NULL);
            if has_bit {
                row[width - 1 - null_bit / 64] |= 1 << (null_bit % 64);
            }
        }
        (at, null_bit) = (at + length, null_bit + usize::from(has_bit));
    }
    Ok(words)
}

#[inline]
fn fill<'a, const WORDS: usize>(
    rows: impl Iterator<Item = &'a mut [u64]>,
    at: usize,
    values: impl Iterator<Item = [u64; WORDS]>,
) {
    rows.zip(values).for_each(|(row, value)| row[at..at + WORDS].copy_from_slice(&value));
}
