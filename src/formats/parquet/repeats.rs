//! Guesses whether a dictionary would help a column. The crate only finds out by filling one.

use std::hash::BuildHasher;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use foldhash::HashSet;
use foldhash::fast::FixedState;

const SAMPLE_ROWS: usize = 2048;

/// Whether the first values repeat so rarely that a dictionary would outgrow `most_bytes`, or hold most of the rows.
pub fn rarely_repeats<'a>(arrays: impl Iterator<Item = &'a ArrayRef> + Clone, most_bytes: usize) -> bool {
    let rows: usize = arrays.clone().map(|array| array.len() - array.null_count()).sum();
    let (mut seen, mut sampled, mut bytes) =
        (HashSet::with_capacity_and_hasher(rows.min(SAMPLE_ROWS), Default::default()), 0, 0);
    for array in arrays {
        let data = array.to_data();
        let value = |row: usize| match (array.as_binary_view_opt(), array.data_type().primitive_width()) {
            (Some(strings), _) => Some(strings.value(row)),
            (_, width) => data.buffers().first()?.get((data.offset() + row) * width?..)?.get(..width?),
        };
        for row in (0..array.len()).filter(|&row| array.is_valid(row)).take(SAMPLE_ROWS - sampled) {
            let Some(value) = value(row) else { return false };
            seen.insert(FixedState::default().hash_one(value));
            (sampled, bytes) = (sampled + 1, bytes + value.len());
        }
        if sampled == SAMPLE_ROWS {
            break;
        }
    }
    // Among n draws from d values, about n * n / 2d are repeats while those are few.
    let (repeats, entries) = (sampled - seen.len(), (most_bytes * sampled / bytes.max(1)).min(rows / 2));
    repeats < sampled / 16 && 2 * repeats * entries < sampled * sampled
}
