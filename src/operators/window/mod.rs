//! Window functions over whole partitions, whose rows are already together and in order.

mod frames;
mod partitions;
mod quantiles;
mod range;
mod top_rows;

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, Int64Array, UInt32Array};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, SortOptions};
use arrow_select::interleave::interleave;
use arrow_select::take::take;
use serde::Deserialize;

use frames::Frame;
pub use partitions::Partitions;
pub use top_rows::{Candidates, TopRows};

use super::aggregate::moments::{Moments, Samples};
use super::aggregate::pick_by::unpair;
use super::aggregate::quantile::Fraction;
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
    MinBy,
    MaxBy,
    First,
    Last,
    FirstNotNull,
    LastNotNull,
    Deviation,
    Correlation,
    Quantile(Fraction),
    /// The value `offset` rows later, or earlier if that is negative.
    Shift {
        offset: i64,
        /// Only the rows that have a value count.
        ignores_nulls: bool,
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

    /// The column that the frame reads.
    pub fn key(&self) -> Option<usize> {
        let key = self.order.first().map(SortKey::column);
        key.filter(|_| matches!(&self.frame, Frame::Range(range) if range.reads_key()))
    }

    /// What computing it takes for each row of a partition, beside its operands.
    pub fn work_bytes(&self) -> usize {
        if matches!(self.function, Function::Quantile(_)) { quantiles::BYTES_PER_ROW } else { 0 }
    }

    /// The results, in portions of at least `portion_rows` that workers share. `None` if one does not fit its type.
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
                self.extremes(input, portion_rows, (argument()?, argument()?, argument()?.logical_nulls()))
            }
            Function::MinBy | Function::MaxBy => self.extremes(input, portion_rows, unpair(argument()?)),
            Function::First | Function::Last | Function::FirstNotNull | Function::LastNotNull => {
                let keeps_nulls = matches!(self.function, Function::First | Function::Last);
                let is_last = matches!(self.function, Function::Last | Function::LastNotNull);
                let skipped = argument()?.logical_nulls().filter(|_| !keeps_nulls);
                self.picks(input, portion_rows, argument()?, skipped, |_, _| is_last)
            }
            Function::Deviation => self.moments::<1>(input, argument()?, portion_rows),
            Function::Correlation => self.moments::<2>(input, argument()?, portion_rows),
            &Function::Quantile(fraction) => {
                let (values, frames) = (argument()?, self.frame.of_rows(input, 0..input.new_peers.len())?);
                let results = match *values.data_type() {
                    DataType::Decimal128(_, scale) => {
                        quantiles::of_frames::<Decimal128Type>(values, frames, fraction, scale)
                    }
                    _ => quantiles::of_frames::<Float64Type>(values, frames, fraction, 0),
                };
                Ok(results.map(|results| vec![results]))
            }
            &Function::Shift { offset, ignores_nulls, ref default, ref ty } => {
                let nulls = argument()?.logical_nulls().filter(|_| ignores_nulls && offset != 0);
                let present: Option<Vec<_>> = nulls.map(|nulls| nulls.valid_indices().map(|row| row as u32).collect());
                each(false, &|rows| {
                    // How many rows have a value before this one or, looking forward, before the next.
                    let mut passed =
                        present.as_ref().map_or(0, |all| all.partition_point(|&row| (row as usize) < rows.start));
                    let picks = input.rows(rows).map(|(row, start, end)| {
                        let other = present.as_ref().map_or(row.checked_add_signed(offset as isize), |present| {
                            while present
                                .get(passed)
                                .is_some_and(|&other| (other as usize) < row + usize::from(offset > 0))
                            {
                                passed += 1;
                            }
                            let place = passed.checked_add_signed(offset as isize - isize::from(offset > 0))?;
                            present.get(place).map(|&other| other as usize)
                        });
                        other.filter(|other| (start..end).contains(other)).map_or((1, 0), |other| (0, other))
                    });
                    Ok(interleave(&[argument()?, &default.repeat(ty, 1)?], &picks.collect::<Vec<_>>())?)
                })
            }
        }
    }

    /// The value of the first row with the least or the greatest rank.
    fn extremes(
        &self,
        input: &Partitions,
        portion_rows: usize,
        (values, ranks, skipped): (&ArrayRef, &ArrayRef, Option<NullBuffer>),
    ) -> Result<Option<Vec<ArrayRef>>> {
        let wanted =
            if matches!(self.function, Function::Min | Function::MinBy) { Ordering::Less } else { Ordering::Greater };
        let ranks = encode([(ranks, SortOptions::default())].into_iter())?;
        self.picks(input, portion_rows, values, skipped, |earlier, later| {
            ranks.row(later).cmp(&ranks.row(earlier)) == wanted
        })
    }

    /// The value of one row of each frame.
    fn picks(
        &self,
        input: &Partitions,
        portion_rows: usize,
        values: &ArrayRef,
        skipped: Option<NullBuffer>,
        later_wins: impl Fn(usize, usize) -> bool + Sync,
    ) -> Result<Option<Vec<ArrayRef>>> {
        let present = |row| skipped.as_ref().is_none_or(|nulls| nulls.is_valid(row)).then_some(row as u32);
        let better = |earlier: Option<u32>, later: Option<u32>| match earlier.zip(later) {
            Some((a, b)) if later_wins(a as usize, b as usize) => later,
            _ => earlier.or(later),
        };
        let picked = |best: Vec<Option<u32>>| Ok(Some(take(values, &UInt32Array::from(best), None)?));
        self.frame.fold(input, (portion_rows, true), present, better, picked)
    }

    fn moments<const N: usize>(
        &self,
        input: &Partitions,
        values: &ArrayRef,
        portion_rows: usize,
    ) -> Result<Option<Vec<ArrayRef>>> {
        let samples = Samples::<N>::of(values);
        let one = |row| {
            let mut moments = Moments::default();
            samples.add_to(&mut moments, row);
            moments
        };
        self.frame.fold(input, (portion_rows, false), one, Moments::merge, |states| Ok(Some(Moments::results(&states))))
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
