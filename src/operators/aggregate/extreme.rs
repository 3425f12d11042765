//! `min` and `max`.

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{ArrayRef, ArrowPrimitiveType, BinaryViewArray, Float64Array, PrimitiveArray, UInt64Array};
use arrow_schema::DataType;

use super::accumulator::{Accumulator, Input, Positions, States};
use crate::functions::float_order;
use crate::operators::Position;
use crate::values::Result;

/// A kind of column whose values can be ranked.
pub trait Ranked: Send + Sized + 'static {
    type Best: Clone + Send;

    fn add(extreme: &mut Extreme<Self>, input: &Input);
    fn finish(best: Vec<Option<Self::Best>>, storage: DataType) -> ArrayRef;

    /// Where the best values were, if equal ones can be told apart.
    fn positions(_best: &[Option<Self::Best>]) -> Option<ArrayRef> {
        None
    }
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
}

impl<T: Ranked> Accumulator for Extreme<T> {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.best.resize(groups, None);
        T::add(self, input);
        Ok(())
    }

    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        self.best.resize(groups, None);
        let positions = T::positions(&self.best);
        Ok([T::finish(self.best, self.storage)].into_iter().chain(positions).collect())
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        let input = match T::positions(&[]) {
            Some(_) => states.positioned(ids),
            None => Input { values: Some(states.column()), ids, positions: Positions::From(0), few: None },
        };
        self.add(&input, groups)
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
            input.update(best, |row, best| *best = Some(best.unwrap_or(values[row]).min(values[row])));
        } else {
            input.update(best, |row, best| *best = Some(best.unwrap_or(values[row]).max(values[row])));
        }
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
        input.update(&mut extreme.best, |row, best| {
            let candidate = (values[row], input.positions.of(row));
            let beats = |(value, position): Self::Best| match float_order(candidate.0, value) {
                Ordering::Equal => candidate.1 < position,
                order => order == extreme.wanted,
            };
            if best.is_none_or(beats) {
                *best = Some(candidate);
            }
        });
    }

    fn positions(best: &[Option<Self::Best>]) -> Option<ArrayRef> {
        Some(Arc::new(UInt64Array::from_iter_values(best.iter().map(|best| best.map_or(0, |(_, position)| position)))))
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

    fn finish(best: Vec<Option<Self::Best>>, _: DataType) -> ArrayRef {
        Arc::new(best.into_iter().collect::<BinaryViewArray>())
    }
}
