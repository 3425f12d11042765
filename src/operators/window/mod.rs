//! Window functions over whole partitions, whose rows are already together and in order.

mod frames;
mod top_rows;

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, Int64Array, UInt32Array};
use arrow_schema::{DataType, SortOptions};
use arrow_select::interleave::interleave;
use arrow_select::take::take;
use serde::Deserialize;

use frames::Frame;
pub use frames::Partitions;
pub use top_rows::{Candidates, TopRows};

use super::aggregate::sum::{Mean, Sum, Summable};
use super::keys::encode;
use super::sort::SortKey;
use crate::values::{Error, Result, Scalar, Type, map_in_parallel};

/// Keeping more best rows for each partition would cost what it saves.
const MOST_PLACES: usize = 256;

#[derive(Debug, Deserialize)]
pub struct Window {
    pub partition: Vec<usize>,
    pub order: Vec<SortKey>,
    pub argument: Option<usize>,
    /// Where the result goes: the column there is replaced, if there is one.
    pub position: usize,
    function: Function,
    frame: Frame,
    /// Rows that a ranking function puts after this place are not wanted. Some may come out, with a wrong one after it.
    places: Option<usize>,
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
    pub fn top_rows(&self) -> Option<TopRows> {
        let places = self.places.filter(|places| (1..=MOST_PLACES).contains(places))?;
        Some(TopRows::new(places, matches!(self.function, Function::DenseRank)))
    }

    /// The results, in portions of at least `portion_rows` that workers share. `None` if a sum overflows.
    pub fn compute(&self, input: &Partitions, portion_rows: usize) -> Result<Option<Vec<ArrayRef>>> {
        let argument = || input.argument.ok_or_else(|| Error::internal("a window function lacks its column"));
        let each = |keeps_peers, work: &(dyn Fn(Range<usize>) -> Result<ArrayRef> + Sync)| {
            map_in_parallel(input.portions(portion_rows, keeps_peers), work).map(Some)
        };
        match &self.function {
            Function::RowNumber => {
                each(false, &|rows| Ok(numbers(input.rows(rows).map(|(row, start, _)| row - start + 1))))
            }
            Function::Rank | Function::DenseRank => {
                each(true, &|rows| Ok(ranks(input, rows, matches!(self.function, Function::DenseRank))))
            }
            Function::Count => {
                let nulls = input.argument.and_then(Array::logical_nulls);
                let counts = |row| usize::from(nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)));
                self.frame.fold(
                    input,
                    (portion_rows, true),
                    counts,
                    |a, b| a + b,
                    |counts| Ok(Some(numbers(counts.into_iter()))),
                )
            }
            Function::Sum | Function::Average(_) => match *argument()?.data_type() {
                DataType::Int64 => self.sums::<Int64Type>(input, argument()?, portion_rows, 0),
                DataType::Decimal128(_, scale) => self.sums::<Decimal128Type>(input, argument()?, portion_rows, scale),
                _ => self.sums::<Float64Type>(input, argument()?, portion_rows, 0),
            },
            Function::Min | Function::Max => {
                let wanted = if matches!(self.function, Function::Min) { Ordering::Less } else { Ordering::Greater };
                let (values, nulls) = (argument()?, argument()?.logical_nulls());
                let keys = encode([(values, SortOptions::default())].into_iter())?;
                let present = |row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)).then_some(row as u32);
                let better = |earlier: Option<u32>, later: Option<u32>| match earlier.zip(later) {
                    Some((a, b)) if keys.row(b as usize).cmp(&keys.row(a as usize)) == wanted => later,
                    _ => earlier.or(later),
                };
                let picked = |best: Vec<Option<u32>>| Ok(Some(take(values, &UInt32Array::from(best), None)?));
                self.frame.fold(input, (portion_rows, true), present, better, picked)
            }
            Function::Shift { offset, default, ty } => each(false, &|rows| {
                let picks = input.rows(rows).map(|(row, start, end)| {
                    let other = row.checked_add_signed(*offset as isize).filter(|other| (start..end).contains(other));
                    other.map_or((1, 0), |other| (0, other))
                });
                Ok(interleave(&[argument()?, &default.repeat(ty, 1)?], &picks.collect::<Vec<_>>())?)
            }),
        }
    }

    fn sums<T: Summable>(
        &self,
        input: &Partitions,
        values: &ArrayRef,
        portion_rows: usize,
        scale: i8,
    ) -> Result<Option<Vec<ArrayRef>>> {
        let mean = if let Function::Average(mean) = self.function { Some(mean) } else { None };
        let values = values.as_primitive::<T>();
        let one = |row| {
            let mut total = T::Total::default();
            if values.is_valid(row) {
                T::add(&mut total, values.value(row));
            }
            (total, u64::from(values.is_valid(row)))
        };
        let add = |(mut total, count): (T::Total, u64), (other, more): (T::Total, u64)| {
            T::merge(&mut total, other);
            (total, count + more)
        };
        let sharing = (portion_rows, T::DATA_TYPE != DataType::Float64);
        self.frame.fold(input, sharing, one, add, |states| Sum::<T>::of(states, mean, scale))
    }
}

fn numbers(values: impl Iterator<Item = usize>) -> ArrayRef {
    Arc::new(Int64Array::from(values.map(|value| value as i64).collect::<Vec<_>>()))
}

/// The first of the rows does not tie with the one before.
fn ranks(input: &Partitions, rows: Range<usize>, is_dense: bool) -> ArrayRef {
    let start = input.rows(rows.clone()).next().map_or(rows.start, |(_, start, _)| start);
    let before = input.new_peers.slice(start, rows.start - start).count_set_bits();
    numbers(input.rows(rows).scan(before, |rank, (row, start, _)| {
        if input.new_peers.value(row) {
            *rank = if row > start && is_dense { *rank } else { row - start } + 1;
        }
        Some(*rank)
    }))
}
