//! The median keeps every value. Those of a large group stay in the parts that workers gathered, and workers share the
//! search for the middle.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, Decimal128Array, Float64Array, PrimitiveArray};
use arrow_buffer::{OffsetBuffer, ScalarBuffer, i256};
use foldhash::HashMap;

use super::accumulator::{Accumulator, Input, States};
use super::deviation::floats;
use crate::functions::float_order;
use crate::functions::rounding::Rounding;
use crate::values::{Result, decimal, list_of, map_in_parallel};

/// The values of a group that one worker takes at a time.
const PIECE: usize = 1 << 15;
const SAMPLES: usize = 4096;
/// Four standard deviations of the place of the true middle in a sample.
const MARGIN: usize = 128;
const JOBS: usize = 64;

/// What values are kept as: decimals as they are, other numbers as floats.
pub trait Ranked: ArrowPrimitiveType + Sized {
    fn values(column: &ArrayRef) -> PrimitiveArray<Self>;
    fn order(a: &Self::Native, b: &Self::Native) -> Ordering;

    /// The mean of each group's two middle values. `None` if one does not fit its type.
    fn medians(middles: impl Iterator<Item = Option<[Self::Native; 2]>>, scale: i8) -> Option<ArrayRef>;
}

impl Ranked for Float64Type {
    fn values(column: &ArrayRef) -> Float64Array {
        floats(column)
    }

    #[inline]
    fn order(a: &f64, b: &f64) -> Ordering {
        float_order(*a, *b)
    }

    fn medians(middles: impl Iterator<Item = Option<[f64; 2]>>, _: i8) -> Option<ArrayRef> {
        let mean = |middle: [f64; 2]| {
            let [low, high] = middle.map(|value| value + 0.0);
            if (low + high).is_finite() { (low + high) / 2.0 } else { low / 2.0 + high / 2.0 }
        };
        Some(Arc::new(middles.map(|middle| middle.map(mean)).collect::<Float64Array>()))
    }
}

impl Ranked for Decimal128Type {
    fn values(column: &ArrayRef) -> Decimal128Array {
        column.as_primitive().clone()
    }

    #[inline]
    fn order(a: &i128, b: &i128) -> Ordering {
        a.cmp(b)
    }

    fn medians(middles: impl Iterator<Item = Option<[i128; 2]>>, scale: i8) -> Option<ArrayRef> {
        // Halving takes one more decimal.
        let more = i8::from(scale < decimal::MAX_DIGITS as i8);
        let mean = |[low, high]: [i128; 2]| {
            Rounding::HalfUp.quotient(i256::from_i128(low) + i256::from_i128(high), 2, more.into())
        };
        let means: Decimal128Array =
            middles.map(|middle| middle.map_or(Some(None), |middle| mean(middle).map(Some))).collect::<Option<_>>()?;
        Some(decimal::array(means.values().clone(), means.nulls().cloned(), scale + more))
    }
}

pub struct Median<T: Ranked> {
    /// The latest values of each group.
    open: Vec<Vec<T::Native>>,
    /// The others, for groups that have many.
    parts: HashMap<usize, Vec<ScalarBuffer<T::Native>>>,
    value_bytes: usize,
    scale: i8,
}

impl<T: Ranked> Median<T> {
    pub fn new(scale: i8) -> Self {
        Self { open: vec![], parts: HashMap::default(), value_bytes: 0, scale }
    }

    #[inline(always)]
    fn append(&mut self, group: usize, values: &[T::Native]) {
        let open = &mut self.open[group];
        let before = open.capacity();
        open.extend_from_slice(values);
        self.value_bytes += (open.capacity() - before) * size_of::<T::Native>();
        if open.len() >= PIECE {
            self.parts.entry(group).or_default().push(std::mem::take(open).into());
        }
    }

    fn pieces(&self, group: usize) -> impl Iterator<Item = &[T::Native]> {
        let parts = self.parts.get(&group).into_iter().flatten();
        parts.flat_map(|part| part.chunks(PIECE)).chain([&self.open[group][..]])
    }

    fn count(&self, group: usize) -> usize {
        self.pieces(group).map(<[_]>::len).sum()
    }

    /// `spare` only lends its memory.
    fn of(&self, group: usize, spare: &mut Vec<T::Native>) -> Result<Option<[T::Native; 2]>> {
        let count = self.count(group);
        if count > 2 * PIECE {
            let (below, mut near) = near_middle::<T>(self.pieces(group).collect(), count)?;
            if below <= (count - 1) / 2 && count / 2 < below + near.len() {
                return Ok(middle::<T>(&mut near, count / 2 - below, count));
            }
        }
        spare.clear();
        self.pieces(group).for_each(|piece| spare.extend_from_slice(piece));
        Ok(middle::<T>(spare, count / 2, count))
    }
}

impl<T: Ranked> Accumulator for Median<T> {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.open.resize(groups, vec![]);
        let values = T::values(input.column());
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
        Ok(vec![list_of(offsets, Arc::new(PrimitiveArray::<T>::new(values.into(), None)), None)?])
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.open.resize(groups, vec![]);
        let lists = states.column().as_list::<i32>();
        let values = lists.values().as_primitive::<T>().values();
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
        let middles = map_in_parallel((0..groups).step_by(each).collect(), |first: usize| {
            let mut spare = Vec::new();
            (first..groups.min(first + each)).map(|group| self.of(group, &mut spare)).collect::<Result<Vec<_>>>()
        })?;
        Ok(T::medians(middles.into_iter().flatten(), self.scale))
    }

    fn bytes(&self) -> usize {
        self.value_bytes + size_of_val(&self.open[..])
    }
}

/// The values that a sample puts near the middle, after the number of those below them.
fn near_middle<T: Ranked>(pieces: Vec<&[T::Native]>, count: usize) -> Result<(usize, Vec<T::Native>)> {
    let mut sample: Vec<_> = pieces.iter().copied().flatten().step_by(count / SAMPLES).copied().collect();
    sample.sort_unstable_by(T::order);
    let (low, high) = (sample[sample.len() / 2 - MARGIN], sample[sample.len() / 2 + MARGIN]);
    let sifted = map_in_parallel(pieces, |piece| {
        // A NaN is the largest value, and fails every comparison. If `high` is one, the caller's check may fail.
        let below = piece.iter().filter(|&&value| value < low).count();
        Ok((below, piece.iter().copied().filter(|&value| (low <= value) & (value <= high)).collect::<Vec<_>>()))
    })?;
    Ok((sifted.iter().map(|(below, _)| below).sum(), sifted.into_iter().flat_map(|(_, near)| near).collect()))
}

/// The two middle ones of `count` values, which are among these. In order, the upper one would be at `place`.
fn middle<T: Ranked>(values: &mut [T::Native], place: usize, count: usize) -> Option<[T::Native; 2]> {
    let (below, high, _) = (count > 0).then(|| values.select_nth_unstable_by(place, T::order))?;
    Some([if count.is_multiple_of(2) { below.iter().copied().max_by(T::order)? } else { *high }, *high])
}
