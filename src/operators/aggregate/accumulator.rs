use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type, UInt64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, Int64Array};
use arrow_schema::DataType;
use serde::Deserialize;

use super::count_distinct::CountDistinct;
use super::deviation::Deviation;
use super::extreme::{Bytes, Exact, Extreme, Floats};
use super::few_groups::FewGroups;
use super::gather::{Finisher, Gather};
use super::median::Median;
use super::pick::Pick;
use super::sum::{Mean, Sum};
use crate::hashing::{AHEAD, CACHED_BYTES, prefetch};
use crate::operators::Position;
use crate::values::{Error, Result, Type};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregation {
    /// Of the values that are not null, or of all rows.
    Count(Option<usize>),
    Sum(usize),
    Average(usize, Mean),
    Min(usize),
    Max(usize),
    First(usize),
    Last(usize),
    FirstNotNull(usize),
    Deviation(usize),
    CountDistinct(usize),
    Median(usize),
    /// An aggregate that needs all the values of a group.
    Gather(usize, Finisher),
}

/// The state of one aggregation for all groups of a table.
pub trait Accumulator: Send {
    /// `groups` counts the table's groups, those that this batch started included.
    fn add(&mut self, input: &Input, groups: usize) -> Result<()>;

    /// The state as columns with a row for each group, so that it can be merged, sorted and spilled like any data.
    fn states(self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>>;

    /// Takes in such columns, as many as it gives. Their rows belong to the groups `ids`.
    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()>;

    /// `None` if a result does not fit its type.
    fn finish(self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>>;

    fn bytes(&self) -> usize;
}

pub struct States<'a> {
    pub columns: std::slice::Iter<'a, ArrayRef>,
    /// Whether the input has ended. Work can then wait for `finish`, where workers share it.
    pub are_last: bool,
}

impl<'a> States<'a> {
    pub fn column(&mut self) -> &'a ArrayRef {
        self.columns.next().expect("the tables of one plan have the same states")
    }

    pub fn values<T: ArrowPrimitiveType>(&mut self) -> &'a [T::Native] {
        self.column().as_primitive::<T>().values()
    }

    /// A column of values and one of their positions.
    pub fn positioned<'b>(&mut self, ids: &'b [u32]) -> Input<'b>
    where
        'a: 'b,
    {
        Input { values: Some(self.column()), ids, positions: Positions::Each(self.values::<UInt64Type>()), few: None }
    }
}

#[derive(Clone, Copy)]
pub enum Positions<'a> {
    From(Position),
    Each(&'a [Position]),
}

impl Positions<'_> {
    #[inline]
    pub fn of(self, row: usize) -> Position {
        match self {
            Self::From(start) => start + row as Position,
            Self::Each(positions) => positions[row],
        }
    }
}

pub struct Input<'a> {
    pub values: Option<&'a ArrayRef>,
    /// The group of each row.
    pub ids: &'a [u32],
    pub positions: Positions<'a>,
    pub few: Option<&'a FewGroups<'a>>,
}

impl Input<'_> {
    pub fn column(&self) -> &ArrayRef {
        self.values.expect("only count goes without a column")
    }

    /// Calls `visit` with each row that is not null, and the state of its group.
    #[inline]
    pub fn update<State>(&self, states: &mut [State], mut visit: impl FnMut(usize, &mut State)) {
        if size_of_val(states) <= CACHED_BYTES {
            return self.for_each(|row, group| visit(row, &mut states[group]));
        }
        self.for_each(|row, group| {
            prefetch(states.as_ptr(), self.ids.get(row + AHEAD).map_or(0, |&id| id as usize));
            visit(row, &mut states[group]);
        });
    }

    /// If groups are few and no value is null.
    pub fn few_groups(&self) -> Option<&FewGroups<'_>> {
        self.few.filter(|_| self.values.is_none_or(|values| values.logical_null_count() == 0))
    }

    /// Calls `visit` with each row that is not null, and its group.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize)) {
        match self.values.and_then(Array::logical_nulls) {
            None => self.ids.iter().enumerate().for_each(|(row, &id)| visit(row, id as usize)),
            Some(nulls) => nulls.valid_indices().for_each(|row| visit(row, self.ids[row] as usize)),
        }
    }
}

impl Aggregation {
    pub fn column(&self) -> Option<usize> {
        match *self {
            Self::Count(column) => column,
            Self::Sum(column)
            | Self::Average(column, _)
            | Self::Min(column)
            | Self::Max(column)
            | Self::First(column)
            | Self::Last(column)
            | Self::FirstNotNull(column)
            | Self::Deviation(column)
            | Self::CountDistinct(column)
            | Self::Median(column)
            | Self::Gather(column, _) => Some(column),
        }
    }

    pub fn accumulator(&self, input: &[Type]) -> Result<Box<dyn Accumulator>> {
        let storage = self.column().map_or(DataType::Null, |column| input[column].storage());
        let mean = if let Self::Average(_, mean) = self { Some(*mean) } else { None };
        let wanted = if matches!(self, Self::Min(_) | Self::First(_) | Self::FirstNotNull(_)) {
            Ordering::Less
        } else {
            Ordering::Greater
        };
        Ok(match (self, &storage) {
            (Self::Count(_), _) => Box::new(Count(vec![])),
            (Self::First(_) | Self::Last(_), _) => Box::new(Pick::new(wanted, false, storage)),
            (Self::FirstNotNull(_), _) => Box::new(Pick::new(wanted, true, storage)),
            (Self::Deviation(_), _) => Box::new(Deviation::default()),
            (Self::Median(_), &DataType::Decimal128(_, scale)) => Box::new(Median::<Decimal128Type>::new(scale)),
            (Self::Median(_), _) => Box::new(Median::<Float64Type>::new(0)),
            (Self::CountDistinct(_), _) => Box::new(CountDistinct::new(&storage)),
            (Self::Gather(_, finisher), _) => Box::new(Gather::new(finisher.clone(), storage)),
            (Self::Sum(_) | Self::Average(..), DataType::Int64) => Box::new(Sum::<Int64Type>::new(mean, 0)),
            (Self::Sum(_) | Self::Average(..), DataType::Float64) => Box::new(Sum::<Float64Type>::new(mean, 0)),
            (Self::Sum(_) | Self::Average(..), &DataType::Decimal128(_, scale)) => {
                Box::new(Sum::<Decimal128Type>::new(mean, scale))
            }
            (Self::Min(_) | Self::Max(_), ordered) => match ordered {
                DataType::Int64 => Box::new(Extreme::<Exact<Int64Type>>::new(wanted, storage)),
                DataType::Int32 => Box::new(Extreme::<Exact<Int32Type>>::new(wanted, storage)),
                DataType::Decimal128(..) => Box::new(Extreme::<Exact<Decimal128Type>>::new(wanted, storage)),
                DataType::Float64 => Box::new(Extreme::<Floats>::new(wanted, storage)),
                DataType::BinaryView => Box::new(Extreme::<Bytes>::new(wanted, storage)),
                _ => return Err(Error::internal(format!("{self:?} has no kernel for {storage}"))),
            },
            _ => return Err(Error::internal(format!("{self:?} has no kernel for {storage}"))),
        })
    }
}

struct Count(Vec<i64>);

impl Accumulator for Count {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.0.resize(groups, 0);
        match input.few_groups() {
            Some(few) => self.0.iter_mut().zip(few.sizes()).for_each(|(count, &more)| *count += more as i64),
            None => input.update(&mut self.0, |_, count| *count += 1),
        }
        Ok(())
    }

    fn states(self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        Ok(Vec::from_iter(self.finish(groups)?))
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.0.resize(groups, 0);
        ids.iter().zip(states.values::<Int64Type>()).for_each(|(&id, count)| self.0[id as usize] += count);
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.0.resize(groups, 0);
        Ok(Some(Arc::new(Int64Array::from(self.0))))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
