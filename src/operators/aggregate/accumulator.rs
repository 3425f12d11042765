use std::any::Any;
use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, Int64Array};
use arrow_schema::DataType;
use serde::Deserialize;

use super::extreme::{Bytes, Exact, Extreme, Floats};
use super::pick::Pick;
use super::sum::{Mean, Sum};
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
}

/// The state of one aggregation for all groups of a table.
pub trait Accumulator: Any + Send {
    /// `groups` counts the table's groups, those that this batch started included.
    fn add(&mut self, input: &Input, groups: usize) -> Result<()>;

    /// Takes in the same aggregation's state from another table, whose groups have the `ids` here.
    fn merge(&mut self, other: Box<dyn Accumulator>, ids: &[u32], groups: usize) -> Result<()>;

    /// `None` if a result does not fit its type.
    fn finish(self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>>;

    fn bytes(&self) -> usize;
}

pub fn downcast<T: Accumulator>(accumulator: Box<dyn Accumulator>) -> T {
    *(accumulator as Box<dyn Any>).downcast().expect("the tables of one plan have the same accumulators")
}

pub struct Input<'a> {
    pub values: Option<&'a ArrayRef>,
    /// The group of each row.
    pub ids: &'a [u32],
    pub start: Position,
}

impl Input<'_> {
    pub fn column(&self) -> &ArrayRef {
        self.values.expect("only count goes without a column")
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
            | Self::Last(column) => Some(column),
        }
    }

    pub fn accumulator(&self, input: &[Type]) -> Result<Box<dyn Accumulator>> {
        let storage = self.column().map_or(DataType::Null, |column| input[column].storage());
        let mean = if let Self::Average(_, mean) = self { Some(*mean) } else { None };
        let wanted = if matches!(self, Self::Min(_) | Self::First(_)) { Ordering::Less } else { Ordering::Greater };
        Ok(match (self, &storage) {
            (Self::Count(_), _) => Box::new(Count(vec![])),
            (Self::First(_) | Self::Last(_), _) => Box::new(Pick::new(wanted, storage)),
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
        input.for_each(|_, group| self.0[group] += 1);
        Ok(())
    }

    fn merge(&mut self, other: Box<dyn Accumulator>, ids: &[u32], groups: usize) -> Result<()> {
        self.0.resize(groups, 0);
        ids.iter().zip(downcast::<Self>(other).0).for_each(|(&id, count)| self.0[id as usize] += count);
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
