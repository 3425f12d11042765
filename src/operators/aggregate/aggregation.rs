use std::cmp::Ordering;

use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_schema::DataType;
use serde::Deserialize;

use super::accumulator::Accumulator;
use super::count::Count;
use super::count_distinct::CountDistinct;
use super::digest_sum::DigestSum;
use super::extreme::{Bytes, Exact, Extreme, Floats};
use super::first_place::FirstPlace;
use super::gather::{Finisher, Gather};
use super::moments::Spread;
use super::pick::Pick;
use super::pick_by::PickBy;
use super::quantile::{Fraction, Quantile};
use super::sum::{Mean, Sum};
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
    LastNotNull(usize),
    /// These three read a column of structures with two fields.
    MinBy(usize),
    MaxBy(usize),
    Correlation(usize),
    FirstPlace(usize),
    Deviation(usize),
    CountDistinct(usize),
    DigestSum(usize),
    Quantile(usize, Fraction),
    /// An aggregate that needs all the values of a group.
    Gather(usize, Finisher),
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
            | Self::FirstPlace(column)
            | Self::Deviation(column)
            | Self::CountDistinct(column)
            | Self::DigestSum(column)
            | Self::LastNotNull(column)
            | Self::MinBy(column)
            | Self::MaxBy(column)
            | Self::Correlation(column)
            | Self::Quantile(column, _)
            | Self::Gather(column, _) => Some(column),
        }
    }

    pub fn accumulator(&self, input: &[Type]) -> Result<Box<dyn Accumulator>> {
        let storage = self.column().map_or(DataType::Null, |column| input[column].storage());
        let mean = if let Self::Average(_, mean) = self { Some(*mean) } else { None };
        let wanted = if matches!(self, Self::Min(_) | Self::MinBy(_) | Self::First(_) | Self::FirstNotNull(_)) {
            Ordering::Less
        } else {
            Ordering::Greater
        };
        Ok(match (self, &storage) {
            (Self::Count(_), _) => Box::new(Count::default()),
            (Self::First(_) | Self::Last(_), _) => Box::new(Pick::new(wanted, false, storage)),
            (Self::FirstNotNull(_) | Self::LastNotNull(_), _) => Box::new(Pick::new(wanted, true, storage)),
            (Self::MinBy(_) | Self::MaxBy(_), _) => Box::new(PickBy::new(wanted, storage)),
            (Self::FirstPlace(_), _) => Box::new(FirstPlace::default()),
            (Self::Deviation(_), _) => Box::new(Spread::<1>::default()),
            (Self::Correlation(_), _) => Box::new(Spread::<2>::default()),
            (&Self::Quantile(_, at), &DataType::Decimal128(_, scale)) => {
                Box::new(Quantile::<Decimal128Type>::new(at, scale))
            }
            (&Self::Quantile(_, at), _) => Box::new(Quantile::<Float64Type>::new(at, 0)),
            (Self::CountDistinct(_), _) => Box::new(CountDistinct::new(&storage)),
            (Self::DigestSum(_), DataType::BinaryView) => Box::new(DigestSum::default()),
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
