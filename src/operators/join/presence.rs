//! A bit for each integer between the least and the greatest key. After a filter, a join's keys are too sparse to index
//! an array and most probes miss, and this answers those several times faster than a hash table.

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_buffer::bit_util::{get_bit, set_bit};

use crate::values::{extent_of, rows_where};

/// With fewer bits for each key the table is an array anyway, and with more the bits outweigh it.
const BITS_PER_KEY: std::ops::Range<u64> = 4..256;

pub struct Presence {
    lowest: i64,
    /// The last bit is not set, and stands for all keys out of range.
    bits: Vec<u8>,
}

impl Presence {
    pub fn of(keys: &[ArrayRef]) -> Option<Self> {
        let [key] = keys else { return None };
        let keys = key.as_primitive_opt::<Int64Type>()?.values();
        let (lowest, highest) = extent_of(keys.iter().copied())?;
        BITS_PER_KEY.contains(&(highest.abs_diff(lowest) / keys.len() as u64)).then_some(())?;
        let mut bits = vec![0; highest.abs_diff(lowest) as usize / 8 + 2];
        keys.iter().for_each(|key| set_bit(&mut bits, key.abs_diff(lowest) as usize));
        Some(Self { lowest, bits })
    }

    pub fn bytes(&self) -> usize {
        self.bits.len()
    }

    /// The rows that may have a match.
    pub fn candidates(&self, keys: &[ArrayRef]) -> Option<Vec<u32>> {
        let keys = keys[0].as_primitive_opt::<Int64Type>()?.values();
        let is_present =
            |key: &i64| get_bit(&self.bits, (key.wrapping_sub(self.lowest) as usize).min(self.bits.len() * 8 - 1));
        Some(rows_where(keys.iter().map(is_present).enumerate().map(|(row, keep)| (row as u32, keep))))
    }
}
