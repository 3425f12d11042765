//! The median keeps every value. Those of a large group stay in the parts that workers gathered, and workers share the
//! search for the middle.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{ArrayRef, Float64Array};
use arrow_buffer::{OffsetBuffer, ScalarBuffer};
use foldhash::HashMap;

use super::accumulator::{Accumulator, Input, States};
use super::deviation::floats;
use crate::functions::float_order;
use crate::values::{Result, list_of, map_in_parallel};

/// The values of a group that one worker takes at a time.
const PIECE: usize = 1 << 15;
const SAMPLES: usize = 4096;
/// Four standard deviations of the place of the true middle in a sample.
const MARGIN: usize = 128;
const JOBS: usize = 64;

#[derive(Default)]
pub struct Median {
    /// The latest values of each group.
    open: Vec<Vec<f64>>,
    /// The others, for groups that have many.
    parts: HashMap<usize, Vec<ScalarBuffer<f64>>>,
    value_bytes: usize,
}

impl Median {
    fn append(&mut self, group: usize, values: &[f64]) {
        let open = &mut self.open[group];
        let before = open.capacity();
        open.extend_from_slice(values);
        self.value_bytes += (open.capacity() - before) * size_of::<f64>();
        if open.len() >= PIECE {
            self.parts.entry(group).or_default().push(std::mem::take(open).into());
        }
    }

    fn pieces(&self, group: usize) -> impl Iterator<Item = &[f64]> {
        let parts = self.parts.get(&group).into_iter().flatten();
        parts.flat_map(|part| part.chunks(PIECE)).chain([&self.open[group][..]])
    }

    fn count(&self, group: usize) -> usize {
        self.pieces(group).map(<[f64]>::len).sum()
    }

    /// `spare` only lends its memory.
    fn of(&self, group: usize, spare: &mut Vec<f64>) -> Result<Option<f64>> {
        let count = self.count(group);
        if count > 2 * PIECE {
            let (below, mut near) = near_middle(self.pieces(group).collect(), count)?;
            if below <= (count - 1) / 2 && count / 2 < below + near.len() {
                return Ok(middle(&mut near, count / 2 - below, count));
            }
        }
        spare.clear();
        self.pieces(group).for_each(|piece| spare.extend_from_slice(piece));
        Ok(middle(spare, count / 2, count))
    }
}

impl Accumulator for Median {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.open.resize(groups, vec![]);
        let values = floats(input.column());
        input.for_each(|row, group| self.append(group, &[values.value(row)]));
        Ok(())
    }

    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        self.open.resize(groups, vec![]);
        let offsets = OffsetBuffer::from_lengths((0..groups).map(|group| self.count(group)));
        let mut values = Vec::with_capacity(offsets[groups] as usize);
        for group in 0..groups {
            self.pieces(group).for_each(|piece| values.extend_from_slice(piece));
            self.parts.remove(&group);
        }
        Ok(vec![list_of(offsets, Arc::new(Float64Array::from(values)), None)?])
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.open.resize(groups, vec![]);
        let lists = states.column().as_list::<i32>();
        let values = lists.values().as_primitive::<Float64Type>().values();
        for (&id, ends) in ids.iter().zip(lists.offsets().windows(2)) {
            let (from, to) = (ends[0] as usize, ends[1] as usize);
            // A slice keeps its whole buffer alive, which only the last states can afford.
            if states.are_last && to - from >= SAMPLES {
                self.value_bytes += size_of_val(&values[from..to]);
                self.parts.entry(id as usize).or_default().push(values.slice(from, to - from));
            } else {
                self.append(id as usize, &values[from..to]);
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.open.resize(groups, vec![]);
        let each = groups.div_ceil(JOBS).max(1);
        let medians = map_in_parallel((0..groups).step_by(each).collect(), |first: usize| {
            let mut spare = Vec::new();
            (first..groups.min(first + each)).map(|group| self.of(group, &mut spare)).collect::<Result<Vec<_>>>()
        })?;
        Ok(Some(Arc::new(medians.into_iter().flatten().collect::<Float64Array>())))
    }

    fn bytes(&self) -> usize {
        self.value_bytes + size_of_val(&self.open[..])
    }
}

/// The values that a sample puts near the middle, after the number of those below them.
fn near_middle(pieces: Vec<&[f64]>, count: usize) -> Result<(usize, Vec<f64>)> {
    let mut sample: Vec<_> = pieces.iter().copied().flatten().step_by(count / SAMPLES).copied().collect();
    sample.sort_unstable_by(|a, b| float_order(*a, *b));
    let (low, high) = (sample[sample.len() / 2 - MARGIN], sample[sample.len() / 2 + MARGIN]);
    let sifted = map_in_parallel(pieces, |piece| {
        // A NaN is the largest value, and fails every comparison. If `high` is one, the caller's check may fail.
        let below = piece.iter().filter(|&&value| value < low).count();
        Ok((below, piece.iter().copied().filter(|&value| (low <= value) & (value <= high)).collect::<Vec<_>>()))
    })?;
    Ok((sifted.iter().map(|(below, _)| below).sum(), sifted.into_iter().flat_map(|(_, near)| near).collect()))
}

/// The median of `count` values, of which these hold the middle. In order, its upper one would be at `place`.
fn middle(values: &mut [f64], place: usize, count: usize) -> Option<f64> {
    let order = |a: &f64, b: &f64| float_order(*a, *b);
    let (below, high, _) = (count > 0).then(|| values.select_nth_unstable_by(place, order))?;
    let low = if count.is_multiple_of(2) { below.iter().copied().max_by(order)? } else { *high };
    let (low, high) = (low + 0.0, *high + 0.0);
    Some(if (low + high).is_finite() { (low + high) / 2.0 } else { low / 2.0 + high / 2.0 })
}
