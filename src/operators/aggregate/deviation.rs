//! The sample standard deviation, by Welford's method: it keeps a mean, so large values do not cancel.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{ArrayRef, Float64Array};
use arrow_schema::DataType;

use super::accumulator::{Accumulator, Input, States};
use crate::values::{Result, decimal};

#[derive(Clone, Copy, Default)]
struct Spread {
    count: f64,
    mean: f64,
    /// The sum of squared distances from the mean.
    squares: f64,
}

#[derive(Default)]
pub struct Deviation(Vec<Spread>);

/// A column of integers, floats or decimals, as floats.
pub fn floats(numbers: &ArrayRef) -> Float64Array {
    match *numbers.data_type() {
        DataType::Int64 => numbers.as_primitive::<Int64Type>().unary(|value| value as f64),
        DataType::Decimal128(_, scale) => {
            numbers.as_primitive::<Decimal128Type>().unary(|units| decimal::to_float(units, scale))
        }
        _ => numbers.as_primitive::<Float64Type>().clone(),
    }
}

impl Accumulator for Deviation {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.0.resize(groups, Spread::default());
        let values = floats(input.column());
        input.for_each(|row, group| {
            let (spread, value) = (&mut self.0[group], values.value(row));
            let distance = value - spread.mean;
            spread.count += 1.0;
            spread.mean += distance / spread.count;
            spread.squares += distance * (value - spread.mean);
        });
        Ok(())
    }

    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        self.0.resize(groups, Spread::default());
        let column =
            |part: fn(&Spread) -> f64| Arc::new(Float64Array::from_iter_values(self.0.iter().map(part))) as ArrayRef;
        Ok(vec![column(|spread| spread.count), column(|spread| spread.mean), column(|spread| spread.squares)])
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.0.resize(groups, Spread::default());
        let [counts, means, squares] = [(); 3].map(|()| states.values::<Float64Type>());
        for (row, &id) in ids.iter().enumerate().filter(|&(row, _)| counts[row] > 0.0) {
            let (ours, theirs) =
                (self.0[id as usize], Spread { count: counts[row], mean: means[row], squares: squares[row] });
            let (count, distance) = (ours.count + theirs.count, theirs.mean - ours.mean);
            self.0[id as usize] = if ours.count == 0.0 {
                theirs
            } else {
                let between = distance * distance * (ours.count * theirs.count / count);
                Spread {
                    count,
                    mean: ours.mean + distance * (theirs.count / count),
                    squares: ours.squares + theirs.squares + between,
                }
            };
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.0.resize(groups, Spread::default());
        let deviation = |spread: &Spread| (spread.count > 1.0).then(|| (spread.squares / (spread.count - 1.0)).sqrt());
        Ok(Some(Arc::new(self.0.iter().map(deviation).collect::<Float64Array>())))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
