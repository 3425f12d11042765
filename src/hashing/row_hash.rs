//! A hash of each row's keys, the same in every run.

use std::hash::BuildHasher;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use foldhash::fast::FixedState;

/// The golden ratio, which carries every bit of a factor into the high bits of the product.
pub const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Float keys must be canonical.
pub fn hash_rows(keys: &[ArrayRef], rows: usize) -> Vec<u64> {
    // Fresh memory is zero without being written, and reading it first would cost a second page fault.
    let mut hashes = vec![MIXER; rows];
    keys.iter().for_each(|key| mix_column(key, &mut hashes));
    hashes
}

/// A type that is not listed adds nothing, so its values collide.
fn mix_column(key: &ArrayRef, hashes: &mut [u64]) {
    let halves = |wide: u128| (wide as u64).wrapping_mul(MIXER).rotate_left(29) ^ (wide >> 64) as u64;
    match key.data_type() {
        DataType::Int64 => mix(key, hashes, key.as_primitive::<Int64Type>().values().iter().map(|&value| value as u64)),
        DataType::Int32 => mix(key, hashes, key.as_primitive::<Int32Type>().values().iter().map(|&value| value as u64)),
        DataType::Float64 => {
            mix(key, hashes, key.as_primitive::<Float64Type>().values().iter().map(|value| value.to_bits()))
        }
        DataType::Decimal128(..) => {
            mix(key, hashes, key.as_primitive::<Decimal128Type>().values().iter().map(|&units| halves(units as u128)));
        }
        DataType::BinaryView => {
            let strings = key.as_binary_view();
            let hash = |(row, &view)| {
                if view as u32 <= 12 { halves(view) } else { FixedState::default().hash_one(strings.value(row)) }
            };
            mix(key, hashes, strings.views().iter().enumerate().map(hash));
        }
        _ => {}
    }
}

#[inline]
fn mix(key: &ArrayRef, hashes: &mut [u64], values: impl Iterator<Item = u64>) {
    let nulls = key.nulls();
    for (row, (hash, value)) in hashes.iter_mut().zip(values).enumerate() {
        let value = if nulls.is_some_and(|nulls| nulls.is_null(row)) { 0 } else { value };
        let product = (*hash ^ value).wrapping_mul(MIXER);
        *hash = product ^ (product >> 32);
    }
}
