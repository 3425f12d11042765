//! Rows whose first key is an unsigned integer in their first column, such as the position at which a partition first
//! appeared. Batches are sorted by that alone. It then tells where to cut them into sections, so the other keys are
//! encoded and sorted only once, and are never kept.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;

use crate::operators::radix;
use crate::values::{Batch, Result};

const SAMPLES_PER_SECTION: usize = 64;

/// Stably.
pub fn sort(batch: Batch) -> Result<Batch> {
    if leading(&batch).is_sorted() {
        return batch.compact();
    }
    let mut entries: Vec<_> = leading(&batch).iter().zip(0..).map(|(&key, row)| u128::from(key) << 64 | row).collect();
    radix::sort(&mut entries, &mut vec![]);
    batch.take(entries.into_iter().map(|entry| entry as u32).collect())?.compact()
}

/// Cuts the keys of sorted parts into ranges, each with about how many rows it has: `rows`, or more where one key has.
pub fn sections(parts: &[Batch], rows: usize) -> Vec<(Range<u64>, usize)> {
    let step = rows.div_ceil(SAMPLES_PER_SECTION);
    // Each part starts elsewhere, so that the samples do not fall on the same few keys.
    let sample = |(number, part)| leading(part).iter().skip(number * 37 % step).step_by(step).copied();
    let mut samples: Vec<u64> = parts.iter().enumerate().flat_map(sample).collect();
    samples.sort_unstable();

    let (mut sections, mut from, mut count) = (Vec::new(), 0, 0);
    for equal in samples.chunk_by(|a, b| a == b) {
        if count > 0 && count + equal.len() * step > rows {
            sections.push((from..equal[0], count));
            (from, count) = (equal[0], 0);
        }
        count += equal.len() * step;
    }
    sections.push((from..u64::MAX, count));
    sections
}

/// The rows of each sorted part that has keys in this range.
pub fn slices(parts: &[Batch], keys: &Range<u64>) -> Vec<Batch> {
    let slice = |part: &Batch| {
        let [from, to] = [keys.start, keys.end].map(|bound| leading(part).partition_point(|&key| key < bound));
        (from < to).then(|| part.slice(from, to - from))
    };
    parts.iter().filter_map(slice).collect()
}

fn leading(batch: &Batch) -> &[u64] {
    batch.columns[0].as_primitive::<UInt64Type>().values()
}
