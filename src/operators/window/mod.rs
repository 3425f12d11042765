//! Window functions over whole partitions, whose rows are already together and in order.

mod frames;

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, Int64Array, UInt32Array};
use arrow_schema::{DataType, SortOptions};
use arrow_select::interleave::interleave;
use arrow_select::take::take;
use serde::Deserialize;

pub use frames::Partitions;
use frames::{Frame, slide};

use super::aggregate::sum::{Mean, Sum, Summable};
use super::keys::encode;
use super::sort::SortKey;
use crate::values::{Error, Result, Scalar, Type, concat};

const STATES_AT_A_TIME: usize = 4096;

#[derive(Debug, Deserialize)]
pub struct Window {
    pub partition: Vec<usize>,
    pub order: Vec<SortKey>,
    pub argument: Option<usize>,
    /// Where the result goes: the column there is replaced, if there is one.
    pub position: usize,
    function: Function,
    frame: Frame,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Function {
    RowNumber,
    Rank,
    DenseRank,
    Count,
    Sum,
    Average(Mean),
    Min,
    Max,
    /// The value `offset` rows later, or earlier if that is negative.
    Shift {
        offset: i64,
        default: Scalar,
        #[serde(rename = "type")]
        ty: Type,
    },
}

impl Window {
    /// `None` if a sum overflows.
    pub fn compute(&self, input: &Partitions) -> Result<Option<ArrayRef>> {
        let argument = || input.argument.ok_or_else(|| Error::internal("a window function lacks its column"));
        let frames = self.frame.of_rows(input);
        Ok(Some(match &self.function {
            Function::RowNumber => numbers(input.rows().map(|(row, start, _)| row - start + 1)),
            Function::Rank | Function::DenseRank => numbers(input.rows().scan(0, |rank, (row, start, _)| {
                if input.new_peers.value(row) {
                    *rank =
                        if row > start && matches!(self.function, Function::DenseRank) { *rank } else { row - start }
                            + 1;
                }
                Some(*rank)
            })),
            Function::Count => {
                let nulls = input.argument.and_then(Array::logical_nulls);
                let counts = |row| usize::from(nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)));
                numbers(slide(frames, counts, |a, b| a + b))
            }
            Function::Sum | Function::Average(_) => {
                let mean = if let Function::Average(mean) = self.function { Some(mean) } else { None };
                return match *argument()?.data_type() {
                    DataType::Int64 => sums::<Int64Type>(argument()?, frames, mean, 0),
                    DataType::Decimal128(_, scale) => sums::<Decimal128Type>(argument()?, frames, mean, scale),
                    _ => sums::<Float64Type>(argument()?, frames, mean, 0),
                };
            }
            Function::Min | Function::Max => {
                let wanted = if matches!(self.function, Function::Min) { Ordering::Less } else { Ordering::Greater };
                let (values, nulls) = (argument()?, argument()?.logical_nulls());
                let keys = encode([(values, SortOptions::default())].into_iter())?;
                let present = |row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)).then_some(row as u32);
                let best = slide(frames, present, |earlier, later| match earlier.zip(later) {
                    Some((a, b)) if keys.row(b as usize).cmp(&keys.row(a as usize)) == wanted => later,
                    _ => earlier.or(later),
                });
                take(values, &best.collect::<UInt32Array>(), None)?
            }
            Function::Shift { offset, default, ty } => {
                let picks = input.rows().map(|(row, start, end)| {
                    let other = row.checked_add_signed(*offset as isize).filter(|other| (start..end).contains(other));
                    other.map_or((1, 0), |other| (0, other))
                });
                interleave(&[argument()?, &default.repeat(ty, 1)?], &picks.collect::<Vec<_>>())?
            }
        }))
    }
}

fn numbers(values: impl Iterator<Item = usize>) -> ArrayRef {
    Arc::new(Int64Array::from(values.map(|value| value as i64).collect::<Vec<_>>()))
}

fn sums<T: Summable>(
    values: &ArrayRef,
    frames: impl Iterator<Item = (usize, usize)>,
    mean: Option<Mean>,
    scale: i8,
) -> Result<Option<ArrayRef>> {
    let values = values.as_primitive::<T>();
    let one = |row| {
        let mut total = T::Total::default();
        if values.is_valid(row) {
            T::add(&mut total, values.value(row));
        }
        (total, u64::from(values.is_valid(row)))
    };
    let mut totals = slide(frames, one, |(mut total, count), (other, more)| {
        T::merge(&mut total, other);
        (total, count + more)
    });
    // A state is four times as large as its result, so few are kept at a time.
    let mut results = Vec::new();
    for _ in 0..values.len().div_ceil(STATES_AT_A_TIME).max(1) {
        let mut states = Vec::with_capacity(STATES_AT_A_TIME.min(values.len()));
        states.extend(totals.by_ref().take(STATES_AT_A_TIME));
        let Some(result) = Sum::<T>::of(states, mean, scale)? else { return Ok(None) };
        results.push(result);
    }
    concat(&results).map(Some)
}
