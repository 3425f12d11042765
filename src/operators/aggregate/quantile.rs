//! A quantile keeps every value. Those of a large group stay in the pieces that workers gathered, and workers share the
//! search for its place.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::builder::BinaryViewBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, Decimal128Array, Float64Array, ListArray, PrimitiveArray};
use arrow_buffer::{Buffer, OffsetBuffer, ScalarBuffer, i256};
use arrow_data::ByteView;
use foldhash::HashMap;
use serde::Deserialize;

use super::accumulator::{Accumulator, Input, States};
use super::moments::floats;
use crate::functions::rounding::Rounding;
use crate::functions::{canonical_float, float_order};
use crate::values::{Result, decimal, list_of, map_in_parallel};

/// The values of a group that are kept in one piece. Growing it further would touch more memory than the values take.
const PIECE: usize = 1 << 12;
/// From this size on, a sample narrows the search in a group.
const LARGE_GROUP: usize = 1 << 15;
const SAMPLES: usize = 4096;
/// At least four standard deviations of the place of the true quantile in a sample.
const MARGIN: usize = 128;
const JOBS: usize = 64;

/// From 0 to 1, in lowest terms.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Fraction {
    numerator: u64,
    denominator: u64,
    /// How many more decimals a quantile has than the decimals that it is of.
    more_decimals: i8,
}

/// Where a quantile is among sorted values: at the one that has `low` below it, and on by `beyond` over the denominator.
#[derive(Clone, Copy)]
pub struct Place {
    pub low: usize,
    pub beyond: u64,
}

/// The values on either side of a quantile, and its place between them.
pub type Neighbours<T> = ([T; 2], u64);

impl Fraction {
    pub fn place(self, count: usize) -> Option<Place> {
        let (steps, denominator) =
            (count.checked_sub(1)? as u128 * u128::from(self.numerator), u128::from(self.denominator));
        Some(Place { low: (steps / denominator) as usize, beyond: (steps % denominator) as u64 })
    }
}

impl Place {
    pub fn high(self) -> usize {
        self.low + usize::from(self.beyond > 0)
    }
}

/// What values are kept as: decimals as they are, other numbers as floats.
pub trait Ranked: ArrowPrimitiveType + Sized {
    fn values(column: &ArrayRef) -> PrimitiveArray<Self>;
    fn order(a: &Self::Native, b: &Self::Native) -> Ordering;

    /// A number that is in the same order.
    fn key(value: Self::Native) -> u128;

    /// `None` if a result does not fit its type.
    fn interpolated(
        each: impl Iterator<Item = Option<Neighbours<Self::Native>>>,
        fraction: Fraction,
        scale: i8,
    ) -> Option<ArrayRef>;
}

impl Ranked for Float64Type {
    fn values(column: &ArrayRef) -> Float64Array {
        floats(column)
    }

    #[inline]
    fn order(a: &f64, b: &f64) -> Ordering {
        float_order(*a, *b)
    }

    #[inline]
    fn key(value: f64) -> u128 {
        let bits = canonical_float(value).to_bits();
        u128::from(if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }) << 64
    }

    fn interpolated(
        each: impl Iterator<Item = Option<Neighbours<f64>>>,
        fraction: Fraction,
        _: i8,
    ) -> Option<ArrayRef> {
        let whole = fraction.denominator as f64;
        let between = |(values, beyond): Neighbours<f64>| {
            // Adding zero leaves one zero, so the result does not depend on how the two sort.
            let [low, high] = values.map(|value| value + 0.0);
            let (of_low, of_high) = ((fraction.denominator - beyond) as f64, beyond as f64);
            match low * of_low + high * of_high {
                _ if low == high => low,
                sum if sum.is_finite() => sum / whole,
                _ => low * (of_low / whole) + high * (of_high / whole),
            }
        };
        Some(Arc::new(each.map(|neighbours| neighbours.map(between)).collect::<Float64Array>()))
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

    #[inline]
    fn key(value: i128) -> u128 {
        value.abs_diff(i128::MIN)
    }

    fn interpolated(
        each: impl Iterator<Item = Option<Neighbours<i128>>>,
        Fraction { denominator, more_decimals, .. }: Fraction,
        scale: i8,
    ) -> Option<ArrayRef> {
        let times = |units: i128, weight: u64| i256::from_i128(units) * i256::from_i128(weight.into());
        let between = |([low, high], beyond): Neighbours<i128>| {
            let sum = times(low, denominator - beyond) + times(high, beyond);
            Rounding::HalfUp.quotient(sum, denominator.into(), more_decimals.into())
        };
        let results: Decimal128Array =
            each.map(|one| one.map_or(Some(None), |one| between(one).map(Some))).collect::<Option<_>>()?;
        Some(decimal::array(results.values().clone(), results.nulls().cloned(), scale + more_decimals))
    }
}

pub struct Quantile<T: Ranked> {
    /// The latest values of each group.
    open: Vec<Vec<T::Native>>,
    /// The others, for groups that have many.
    parts: HashMap<usize, Vec<ScalarBuffer<T::Native>>>,
    value_bytes: usize,
    fraction: Fraction,
    scale: i8,
}

impl<T: Ranked> Quantile<T> {
    pub fn new(fraction: Fraction, scale: i8) -> Self {
        Self { open: vec![], parts: HashMap::default(), value_bytes: 0, fraction, scale }
    }

    #[inline(always)]
    fn push(&mut self, group: usize, value: T::Native) {
        if self.open[group].len() == self.open[group].capacity() {
            self.make_room(group);
        }
        self.open[group].push(value);
    }

    fn extend(&mut self, group: usize, mut values: &[T::Native]) {
        while !values.is_empty() {
            if self.open[group].len() == self.open[group].capacity() {
                self.make_room(group);
            }
            let open = &mut self.open[group];
            let (fitting, rest) = values.split_at(values.len().min(open.capacity() - open.len()));
            open.extend_from_slice(fitting);
            values = rest;
        }
    }

    #[inline(never)]
    fn make_room(&mut self, group: usize) {
        let open = &mut self.open[group];
        let more = open.len().max(4);
        if open.len() >= PIECE {
            self.parts.entry(group).or_default().push(std::mem::take(open).into());
        }
        open.reserve_exact(more);
        self.value_bytes += more * size_of::<T::Native>();
    }

    fn parts(&self, group: usize) -> &[ScalarBuffer<T::Native>] {
        self.parts.get(&group).map_or(&[], Vec::as_slice)
    }

    fn pieces(&self, group: usize) -> impl Iterator<Item = &[T::Native]> {
        self.parts(group).iter().map(|part| &part[..]).chain([&self.open[group][..]])
    }

    fn count(&self, group: usize) -> usize {
        self.pieces(group).map(<[_]>::len).sum()
    }

    /// `spare` only lends its memory.
    fn of(&self, group: usize, spare: &mut Vec<T::Native>) -> Result<Option<Neighbours<T::Native>>> {
        let count = self.count(group);
        let Some(place) = self.fraction.place(count) else { return Ok(None) };
        if count > LARGE_GROUP {
            let (below, mut near) = near::<T>(self.pieces(group).collect(), count, place.low)?;
            if below <= place.low && place.high() < below + near.len() {
                return Ok(neighbours::<T>(&mut near, Place { low: place.low - below, ..place }));
            }
        }
        spare.clear();
        self.pieces(group).for_each(|piece| spare.extend_from_slice(piece));
        Ok(neighbours::<T>(spare, place))
    }
}

impl<T: Ranked> Accumulator for Quantile<T> {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.open.resize(groups, vec![]);
        let values = T::values(input.column());
        let values = &values.values()[..];
        match input.few_groups() {
            Some(few) => few.each_group(values, |group, values| self.extend(group, values)),
            None => input.for_each(|row, group| self.push(group, values[row])),
        }
        Ok(())
    }

    /// Two lists for each group: its latest values, and its full pieces as views of bytes, which copies none of them.
    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        self.open.resize(groups, vec![]);
        let mut views = BinaryViewBuilder::new();
        for part in (0..groups).flat_map(|group| self.parts(group)) {
            let block = views.append_block(part.inner().clone());
            views.try_append_view(block, 0, part.inner().len() as u32)?;
        }
        let latest = Arc::new(PrimitiveArray::<T>::new(self.open.concat().into(), None));
        let parts = OffsetBuffer::from_lengths((0..groups).map(|group| self.parts(group).len()));
        Ok(vec![
            list_of(OffsetBuffer::from_lengths(self.open.iter().map(Vec::len)), latest, None)?,
            list_of(parts, Arc::new(views.finish()), None)?,
        ])
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.open.resize(groups, vec![]);
        let (latest, parts) = (states.column().as_list::<i32>(), states.column().as_list::<i32>());
        let (values, views) = (latest.values().as_primitive::<T>().values(), parts.values().as_binary_view());
        let items = |lists: &ListArray, row: usize| lists.offsets()[row] as usize..lists.offsets()[row + 1] as usize;
        for (row, group) in ids.iter().map(|&id| id as usize).enumerate() {
            self.extend(group, &values[items(latest, row)]);
            for view in views.views()[items(parts, row)].iter().map(|&view| ByteView::from(view)) {
                let whole = &views.data_buffers()[view.buffer_index as usize];
                let part = whole.slice_with_length(view.offset as usize, view.length as usize);
                // One that has been spilled or compacted would keep a larger buffer alive.
                let is_own = part.capacity() == part.len() && part.as_ptr().cast::<T::Native>().is_aligned();
                self.value_bytes += part.len();
                let part = if is_own { part } else { Buffer::from_slice_ref(&part[..]) };
                self.parts.entry(group).or_default().push(part.into());
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.open.resize(groups, vec![]);
        let each = groups.div_ceil(JOBS).max(1);
        let neighbours = map_in_parallel((0..groups).step_by(each).collect(), |first: usize| {
            let mut spare = Vec::new();
            (first..groups.min(first + each)).map(|group| self.of(group, &mut spare)).collect::<Result<Vec<_>>>()
        })?;
        Ok(T::interpolated(neighbours.into_iter().flatten(), self.fraction, self.scale))
    }

    fn bytes(&self) -> usize {
        self.value_bytes + size_of_val(&self.open[..])
    }

    fn drain(&mut self) -> Result<Vec<ArrayRef>> {
        self.value_bytes = 0;
        let pieces = self.parts.drain().flat_map(|(_, parts)| parts).chain(self.open.drain(..).map(Into::into));
        Ok(pieces.map(|values| Arc::new(PrimitiveArray::<T>::new(values, None)) as ArrayRef).collect())
    }
}

/// The values that a sample puts near a place, after the number of those below them.
fn near<T: Ranked>(pieces: Vec<&[T::Native]>, count: usize, place: usize) -> Result<(usize, Vec<T::Native>)> {
    let mut sample: Vec<_> = pieces.iter().flat_map(|piece| piece.iter().step_by(count / SAMPLES)).copied().collect();
    let sampled = place * sample.len() / count;
    let [low, high] = [sampled.saturating_sub(MARGIN), (sampled + MARGIN).min(sample.len() - 1)]
        .map(|place| *sample.select_nth_unstable_by(place, T::order).1);
    let sifted = map_in_parallel(pieces.chunks(LARGE_GROUP / PIECE).collect(), |pieces| {
        let (mut below, mut near, mut kept) = (0, Vec::new(), 0);
        for piece in pieces {
            near.resize(near.len().max(kept + piece.len()), low);
            let near = &mut near[..];
            // Storing each value costs less than a branch on it. A NaN is the largest value, and fails every
            // comparison. If `high` is one, the caller's check may fail.
            for &value in *piece {
                near[kept] = value;
                kept += usize::from((low <= value) & (value <= high));
                below += usize::from(value < low);
            }
        }
        near.truncate(kept);
        Ok((below, near))
    })?;
    Ok((sifted.iter().map(|(below, _)| below).sum(), sifted.into_iter().flat_map(|(_, near)| near).collect()))
}

fn neighbours<T: Ranked>(values: &mut [T::Native], place: Place) -> Option<Neighbours<T::Native>> {
    let (_, &mut low, above) = values.select_nth_unstable_by(place.low, T::order);
    let high = if place.beyond == 0 { low } else { above.iter().copied().min_by(T::order)? };
    Some(([low, high], place.beyond))
}
