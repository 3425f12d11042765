//! A quantile of each frame. The values are ranked once, and a Fenwick tree counts the ranks that are in the frame.

use std::ops::Range;

use arrow_array::{Array, ArrayRef};

use crate::operators::aggregate::quantile::{Fraction, Ranked};

/// A sorted float with its row, its rank, and a node of the tree.
pub const BYTES_PER_ROW: usize = size_of::<(f64, u32)>() + 2 * size_of::<u32>();

const NO_RANK: u32 = u32::MAX;

/// `None` if a result does not fit its type.
pub fn of_frames<T: Ranked>(
    column: &ArrayRef,
    frames: impl Iterator<Item = (usize, usize)>,
    fraction: Fraction,
    scale: i8,
) -> Option<ArrayRef> {
    let values = T::values(column);
    let mut sorted: Vec<_> =
        (0..values.len()).filter(|&row| values.is_valid(row)).map(|row| (values.value(row), row as u32)).collect();
    sorted.sort_unstable_by(|a, b| T::order(&a.0, &b.0));
    let mut ranks = vec![NO_RANK; values.len()];
    (0..).zip(&sorted).for_each(|(rank, &(_, row))| ranks[row as usize] = rank);

    let (mut counts, mut held, mut neighbours) = (Counts { tree: vec![0; sorted.len() + 1], total: 0 }, 0..0, None);
    let each = frames.map(|(from, to)| {
        if held != (from..to) {
            outside(&held, &(from..to)).for_each(|row| counts.add(ranks[row], -1));
            outside(&(from..to), &held).for_each(|row| counts.add(ranks[row], 1));
            held = from..to;
            neighbours = fraction
                .place(counts.total)
                .map(|place| ([place.low, place.high()].map(|place| sorted[counts.nth(place)].0), place.beyond));
        }
        neighbours
    });
    T::interpolated(each, fraction, scale)
}

fn outside(rows: &Range<usize>, others: &Range<usize>) -> impl Iterator<Item = usize> + use<> {
    (rows.start..rows.end.min(others.start)).chain(rows.start.max(others.end)..rows.end)
}

struct Counts {
    tree: Vec<u32>,
    total: usize,
}

impl Counts {
    fn add(&mut self, rank: u32, change: i32) {
        if rank == NO_RANK {
            return;
        }
        self.total = self.total.wrapping_add_signed(change as isize);
        let mut node = rank as usize + 1;
        while let Some(count) = self.tree.get_mut(node) {
            *count = count.wrapping_add_signed(change);
            node += 1 << node.trailing_zeros();
        }
    }

    /// The rank that has this many below it.
    fn nth(&self, mut below: usize) -> usize {
        (0..=self.tree.len().ilog2()).rev().fold(0, |rank, bit| match self.tree.get(rank + (1 << bit)) {
            Some(&count) if count as usize <= below => {
                below -= count as usize;
                rank + (1 << bit)
            }
            _ => rank,
        })
    }
}
