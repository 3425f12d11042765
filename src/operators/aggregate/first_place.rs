//! Where each group's first row would be, had the rows been sorted by an integer column: stably, and with nulls last.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Int64Type};
use arrow_array::{Array, ArrayRef};

use super::accumulator::{Accumulator, Input, States};
use crate::values::{Result, decimal};

/// In place of a null: more than any number of rows, and with a position still within a decimal.
const LAST: i64 = 1 << 60;

/// The integer in the high half, and the row's position in the low one.
#[derive(Default)]
pub struct FirstPlace(Vec<i128>);

impl Accumulator for FirstPlace {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.0.resize(groups, i128::MAX);
        let column = input.column().as_primitive::<Int64Type>();
        let (numbers, nulls) = (&column.values()[..], column.nulls());
        Input { values: None, ..*input }.update(&mut self.0, |row, lowest| {
            let number = if nulls.is_some_and(|nulls| nulls.is_null(row)) { LAST } else { numbers[row] };
            if number <= (*lowest >> 64) as i64 {
                *lowest = (*lowest).min(i128::from(number) << 64 | i128::from(input.positions.of(row)));
            }
        });
        Ok(())
    }

    fn states(self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        Ok(self.finish(groups)?.into_iter().collect())
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.0.resize(groups, i128::MAX);
        for (&id, &place) in ids.iter().zip(states.values::<Decimal128Type>()) {
            self.0[id as usize] = self.0[id as usize].min(place);
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.0.resize(groups, 0);
        Ok(Some(decimal::array(self.0, None, 0)))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
