//! The keys of one side of a join, in a form that tells quickly which rows of another side cannot match. It may let
//! others pass too.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::BooleanBuffer;
use arrow_buffer::bit_chunk_iterator::UnalignedBitChunk;
use arrow_buffer::bit_util::set_bit;
use arrow_schema::DataType;

use super::row_hash::{MIXER, hash_rows};
use crate::functions::{SortedSet, whole_numbers};
use crate::values::rows_where;

/// Integers get a bit each from the least to the greatest, if those bits are this few or this few for each key.
const BITMAP_BITS: u64 = 1 << 24;
const BITMAP_BITS_PER_KEY: u64 = 32;

/// With four bits set for each, about one absent key in 200 passes.
const BLOOM_KEYS_PER_WORD: usize = 4;

/// Of more keys than this, statistics are compared only with the least and the greatest.
const MOST_SORTED: usize = 4096;

pub enum KeyFilter {
    /// The last bit is not set, and stands for all keys out of range.
    Bitmap { lowest: i64, bits: Vec<u8> },
    /// All the bits of a key are in one word, so a test touches memory once.
    Bloom { words: Vec<u64>, sorted: SortedSet },
}

/// A filter, and the position of the column that it tests.
#[derive(Clone)]
pub struct KeyTest {
    pub column: usize,
    pub filter: Arc<KeyFilter>,
}

impl KeyTest {
    /// Whether it dropped enough of some rows to be worth running on more of them.
    pub fn pays(passed: usize, tested: usize) -> bool {
        4 * passed <= 3 * tested
    }
}

impl KeyFilter {
    /// `parts` are pieces of one column, which must not be of floats.
    pub fn of(parts: &[ArrayRef]) -> Self {
        let rows: usize = parts.iter().map(|part| part.len()).sum();
        let (mut lowest, mut highest) = (i64::MAX, i64::MIN);
        let are_integers =
            parts.iter().all(|part| each_integer(part, |key| (lowest, highest) = (lowest.min(key), highest.max(key))));
        let span = if lowest <= highest { highest.abs_diff(lowest) } else { 0 };

        if are_integers && span <= BITMAP_BITS.max(BITMAP_BITS_PER_KEY * rows as u64) {
            let mut bits = vec![0; span as usize / 8 + 2];
            parts
                .iter()
                .for_each(|part| _ = each_integer(part, |key| set_bit(&mut bits, key.abs_diff(lowest) as usize)));
            return Self::Bitmap { lowest, bits };
        }
        let mut words = vec![0; rows / BLOOM_KEYS_PER_WORD + 64];
        for hash in parts.iter().flat_map(|part| hash_rows(std::slice::from_ref(part), part.len())) {
            let (word, bits) = bloom_bits(hash, words.len());
            words[word] |= bits;
        }
        Self::Bloom { words, sorted: SortedSet::of_values(parts, rows <= MOST_SORTED) }
    }

    /// The rows that may match. A null does not.
    pub fn select(&self, keys: &ArrayRef) -> Vec<u32> {
        let mut rows = match (self, keys.data_type()) {
            (Self::Bitmap { lowest, bits }, DataType::Int64) => {
                in_bitmap(*lowest, bits, keys.as_primitive::<Int64Type>().values().iter().copied())
            }
            (Self::Bitmap { lowest, bits }, DataType::Int32) => {
                in_bitmap(*lowest, bits, keys.as_primitive::<Int32Type>().values().iter().map(|&key| key.into()))
            }
            // Only a filter without keys is a bitmap for another type.
            (Self::Bitmap { .. }, _) => vec![],
            (Self::Bloom { words, .. }, _) => {
                let hashes = hash_rows(std::slice::from_ref(keys), keys.len());
                rows_where(hashes.into_iter().enumerate().map(|(row, hash)| {
                    let (word, bits) = bloom_bits(hash, words.len());
                    (row as u32, words[word] & bits == bits)
                }))
            }
        };
        if let Some(nulls) = keys.logical_nulls() {
            rows.retain(|&row| nulls.is_valid(row as usize));
        }
        rows
    }

    /// For each pair of bounds, whether a key may lie within them. `None` if that is not known.
    pub fn has_keys_between(&self, min: &ArrayRef, max: &ArrayRef) -> Option<BooleanBuffer> {
        let (lowest, bits) = match self {
            Self::Bitmap { lowest, bits } => (i128::from(*lowest), bits),
            Self::Bloom { sorted, .. } => return sorted.has_members_between(min, max),
        };
        let (from, to) = (whole_numbers(min)?, whole_numbers(max)?);
        let place = |key: i128| key.saturating_sub(lowest).clamp(0, 8 * bits.len() as i128) as usize;
        Some(BooleanBuffer::collect_bool(min.len(), |zone| {
            let (from, to) = (place(from[zone]), place(to[zone].saturating_add(1)));
            let mut words = UnalignedBitChunk::new(bits, from, to.saturating_sub(from)).iter();
            min.is_null(zone) || max.is_null(zone) || words.any(|word| word != 0)
        }))
    }
}

/// Visits the values that are not null, if the column is one of integers.
fn each_integer(keys: &ArrayRef, mut visit: impl FnMut(i64)) -> bool {
    match keys.as_primitive_opt::<Int64Type>() {
        Some(keys) if keys.null_count() == 0 => keys.values().iter().copied().for_each(visit),
        Some(keys) => keys.iter().flatten().for_each(visit),
        None => match keys.as_primitive_opt::<Int32Type>() {
            Some(keys) => keys.iter().flatten().for_each(|key| visit(key.into())),
            None => return false,
        },
    }
    true
}

fn in_bitmap(lowest: i64, bits: &[u8], keys: impl ExactSizeIterator<Item = i64>) -> Vec<u32> {
    let last = 8 * bits.len() - 1;
    rows_where(keys.enumerate().map(|(row, key)| {
        let place = (key.wrapping_sub(lowest) as usize).min(last);
        (row as u32, bits[place / 8] >> (place % 8) & 1 != 0)
    }))
}

#[inline]
fn bloom_bits(hash: u64, words: usize) -> (usize, u64) {
    let mixed = hash.wrapping_mul(MIXER);
    let bits = [58, 52, 46, 40].iter().fold(0, |bits, shift| bits | 1 << (mixed >> shift & 63));
    (((u128::from(hash) * words as u128) >> 64) as usize, bits)
}

#[cfg(test)]
mod tests {
    use arrow_array::{BinaryViewArray, Int64Array};

    use super::*;

    #[test]
    fn every_key_passes_and_few_others_do() {
        let numbers = |keys: &[i64]| Arc::new(Int64Array::from(keys.to_vec())) as ArrayRef;
        let texts = |keys: &[i64]| -> ArrayRef {
            Arc::new(BinaryViewArray::from_iter_values(keys.iter().map(|key| format!("{key:08}"))))
        };
        for (count, step) in [(100, 2), (100, 1 << 40), (9000, 6), (9000, 1 << 30)] {
            for column in [&numbers as &dyn Fn(&[i64]) -> ArrayRef, &texts] {
                let keys: Vec<i64> = (-count / 2..count / 2).map(|key| key * step).collect();
                let others: Vec<i64> = keys.iter().map(|key| key + 1).collect();
                let (first, second) = keys.split_at(7);
                let (filter, keys) = (KeyFilter::of(&[column(first), column(second)]), column(&keys));

                assert_eq!(filter.select(&keys).len(), keys.len());
                assert_eq!(filter.has_keys_between(&keys, &keys).unwrap().count_set_bits(), keys.len());
                assert!(filter.select(&column(&others)).len() <= keys.len() / 50);
                let beyond = column(&[i64::MIN]);
                let is_text = keys.as_binary_view_opt().is_some();
                assert!(is_text || !filter.has_keys_between(&beyond, &beyond).unwrap().value(0));
            }
        }
    }
}
