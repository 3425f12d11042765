//! `min` and `max`.

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{ArrayRef, ArrowPrimitiveType, BinaryViewArray, Float64Array, PrimitiveArray};
use arrow_schema::DataType;

use super::accumulator::{Accumulator, Input, downcast};
use crate::functions::float_order;
use crate::operators::Position;
use crate::values::Result;

/// A kind of column whose values can be ranked.
pub trait Ranked: Send + Sized + 'static {
    type Best: Clone + Send;

    fn add(extreme: &mut Extreme<Self>, input: &Input);
    fn beats(candidate: &Self::Best, best: &Self::Best, wanted: Ordering) -> bool;
    fn finish(best: Vec<Option<Self::Best>>, storage: DataType) -> ArrayRef;
}

pub struct Extreme<T: Ranked> {
    best: Vec<Option<T::Best>>,
    wanted: Ordering,
    storage: DataType,
    heap_bytes: usize,
}

impl<T: Ranked> Extreme<T> {
    pub fn new(wanted: Ordering, storage: DataType) -> Self {
        Self { best: vec![], wanted, storage, heap_bytes: 0 }
    }

    #[inline]
    fn offer(&mut self, group: usize, candidate: T::Best) {
        let best = &mut self.best[group];
        if best.as_ref().is_none_or(|best| T::beats(&candidate, best, self.wanted)) {
            *best = Some(candidate);
        }
    }
}

impl<T: Ranked> Accumulator for Extreme<T> {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.best.resize(groups, None);
        T::add(self, input);
        Ok(())
    }

    fn merge(&mut self, other: Box<dyn Accumulator>, ids: &[u32], groups: usize) -> Result<()> {
        self.best.resize(groups, None);
        let other = downcast::<Self>(other);
        self.heap_bytes += other.heap_bytes;
        for (&id, candidate) in ids.iter().zip(other.best) {
            if let Some(candidate) = candidate {
                self.offer(id as usize, candidate);
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.best.resize(groups, None);
        Ok(Some(T::finish(self.best, self.storage)))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.best[..]) + self.heap_bytes
    }
}

/// Numbers that cannot be told apart when they are equal.
pub struct Exact<T>(PhantomData<fn(T)>);

impl<T: ArrowPrimitiveType<Native: Ord>> Ranked for Exact<T> {
    type Best = T::Native;

    fn add(extreme: &mut Extreme<Self>, input: &Input) {
        let values = &input.column().as_primitive::<T>().values()[..];
        let best = &mut extreme.best[..];
        // Storing every time costs less than a branch on a value that is still on its way from memory.
        if extreme.wanted.is_lt() {
            input.for_each(|row, group| best[group] = Some(best[group].unwrap_or(values[row]).min(values[row])));
        } else {
            input.for_each(|row, group| best[group] = Some(best[group].unwrap_or(values[row]).max(values[row])));
        }
    }

    fn beats(candidate: &T::Native, best: &T::Native, wanted: Ordering) -> bool {
        candidate.cmp(best) == wanted
    }

    fn finish(best: Vec<Option<T::Native>>, storage: DataType) -> ArrayRef {
        Arc::new(best.into_iter().collect::<PrimitiveArray<T>>().with_data_type(storage))
    }
}

/// The two zeros are equal, and the earlier one wins.
pub struct Floats;

impl Ranked for Floats {
    type Best = (f64, Position);

    fn add(extreme: &mut Extreme<Self>, input: &Input) {
        let values = &input.column().as_primitive::<Float64Type>().values()[..];
        input.for_each(|row, group| extreme.offer(group, (values[row], input.start + row as Position)));
    }

    #[inline]
    fn beats(candidate: &Self::Best, best: &Self::Best, wanted: Ordering) -> bool {
        let order = float_order(candidate.0, best.0);
        order == wanted || order.is_eq() && candidate.1 < best.1
    }

    fn finish(best: Vec<Option<Self::Best>>, _: DataType) -> ArrayRef {
        Arc::new(best.into_iter().map(|best| best.map(|(value, _)| value)).collect::<Float64Array>())
    }
}

pub struct Bytes;

impl Ranked for Bytes {
    type Best = Box<[u8]>;

    fn add(extreme: &mut Extreme<Self>, input: &Input) {
        let values = input.column().as_binary_view();
        input.for_each(|row, group| {
            let (candidate, best) = (values.value(row), &mut extreme.best[group]);
            if best.as_ref().is_none_or(|best| candidate.cmp(best) == extreme.wanted) {
                extreme.heap_bytes += candidate.len();
                extreme.heap_bytes -= best.replace(candidate.into()).map_or(0, |beaten| beaten.len());
            }
        });
    }

    fn beats(candidate: &Self::Best, best: &Self::Best, wanted: Ordering) -> bool {
        candidate.cmp(best) == wanted
    }

    fn finish(best: Vec<Option<Self::Best>>, _: DataType) -> ArrayRef {
        Arc::new(best.into_iter().collect::<BinaryViewArray>())
    }
}
