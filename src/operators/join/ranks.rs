//! Turns a comparison of any type into `right <= left` on integers, so that one search serves them all.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::NullBuffer;
use arrow_row::Rows;
use arrow_schema::{DataType, SortOptions};
use serde::Deserialize;

use crate::functions::{Comparison, canonical_float};
use crate::operators::keys::encode;
use crate::values::{Batch, Result};

/// A left column is less or greater than a right one of the same type.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Bound {
    left: usize,
    comparison: Comparison,
    right: usize,
}

/// One for each row. A row that is null can meet no bound.
pub struct Ranks {
    pub values: Vec<i64>,
    pub nulls: Option<NullBuffer>,
}

pub struct Ranking {
    bound: Bound,
    /// For values wider than an integer: the right ones, and a row of each distinct one in order.
    wide: Option<(Rows, Vec<u32>)>,
}

impl Ranking {
    /// Also gives the ranks of the right rows.
    pub fn new(bound: Bound, right: &Batch) -> Result<(Self, Ranks)> {
        let column = &right.columns[bound.right];
        let (values, wide) = match narrow(column) {
            Some(values) => (values, None),
            None => {
                let (keys, mut order) = (bytes(column)?, Vec::from_iter(0..right.rows as u32));
                order.sort_unstable_by_key(|&row| keys.row(row as usize));
                let (mut values, mut distinct) = (vec![0; right.rows], Vec::new());
                for equal in order.chunk_by(|&a, &b| keys.row(a as usize) == keys.row(b as usize)) {
                    // Odd, which leaves the even ranks to the left values in between.
                    equal.iter().for_each(|&row| values[row as usize] = 2 * distinct.len() as i64 + 1);
                    distinct.push(equal[0]);
                }
                (values, Some((keys, distinct)))
            }
        };
        let ranking = Self { bound, wide };
        let values = ranking.directed(values);
        Ok((ranking, Ranks { values, nulls: column.logical_nulls() }))
    }

    /// The highest rank that a right row may have, for each left row.
    pub fn limits(&self, left: &Batch) -> Result<Ranks> {
        let column = &left.columns[self.bound.left];
        let mut values = self.directed(match &self.wide {
            None => narrow(column).unwrap_or_default(),
            Some((keys, distinct)) => {
                let rank = |key| match distinct.binary_search_by(|&row| keys.row(row as usize).cmp(&key)) {
                    Ok(place) => 2 * place as i64 + 1,
                    Err(place) => 2 * place as i64,
                };
                bytes(column)?.iter().map(rank).collect()
            }
        });
        let mut nulls = column.logical_nulls();
        if matches!(self.bound.comparison, Comparison::Less | Comparison::Greater) {
            if values.contains(&i64::MIN) {
                let has_lower: NullBuffer = values.iter().map(|&value| value != i64::MIN).collect();
                nulls = NullBuffer::union(nulls.as_ref(), Some(&has_lower));
            }
            values.iter_mut().for_each(|value| *value = value.wrapping_sub(1));
        }
        Ok(Ranks { values, nulls })
    }

    pub fn bytes(&self) -> usize {
        self.wide.as_ref().map_or(0, |(keys, distinct)| keys.size() + size_of_val(&distinct[..]))
    }

    fn directed(&self, mut values: Vec<i64>) -> Vec<i64> {
        if matches!(self.bound.comparison, Comparison::Less | Comparison::LessOrEqual) {
            values.iter_mut().for_each(|value| *value = !*value);
        }
        values
    }
}

fn narrow(column: &ArrayRef) -> Option<Vec<i64>> {
    let of_float = |&value: &f64| {
        let bits = canonical_float(value).to_bits() as i64;
        if bits < 0 { bits ^ i64::MAX } else { bits }
    };
    match column.data_type() {
        DataType::Int64 => Some(column.as_primitive::<Int64Type>().values().to_vec()),
        DataType::Int32 => Some(column.as_primitive::<Int32Type>().values().iter().map(|&day| day.into()).collect()),
        DataType::Float64 => Some(column.as_primitive::<Float64Type>().values().iter().map(of_float).collect()),
        _ => None,
    }
}

fn bytes(column: &ArrayRef) -> Result<Rows> {
    encode(std::iter::once((column, SortOptions::default())))
}
