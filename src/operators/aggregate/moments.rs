//! The standard deviation of one column and the correlation of two, by Welford's method: it keeps the means, so large
//! values do not cancel.

use std::array::from_fn;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, Float64Array};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::DataType;

use super::accumulator::{Accumulator, Input, States};
use crate::values::{Result, decimal};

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

/// A column of numbers, or of structures of `N` numbers. A row counts only if it has them all.
pub struct Samples<const N: usize> {
    columns: [ScalarBuffer<f64>; N],
    nulls: Option<NullBuffer>,
}

impl<const N: usize> Samples<N> {
    pub fn of(column: &ArrayRef) -> Self {
        let columns: [_; N] = from_fn(|i| floats(column.as_struct_opt().map_or(column, |fields| fields.column(i))));
        let nulls =
            columns.iter().fold(column.nulls().cloned(), |all, one| NullBuffer::union(all.as_ref(), one.nulls()));
        Self { columns: columns.map(|column| column.into_parts().1), nulls }
    }

    #[inline(always)]
    pub fn add_to(&self, moments: &mut Moments<N>, row: usize) {
        if self.nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
            moments.add(from_fn(|i| self.columns[i][row]));
        }
    }
}

#[derive(Clone, Copy)]
pub struct Moments<const N: usize> {
    count: f64,
    means: [f64; N],
    /// For each two columns, the sum of the products of their distances from their means.
    products: [[f64; N]; N],
}

impl<const N: usize> Default for Moments<N> {
    fn default() -> Self {
        Self { count: 0.0, means: [0.0; N], products: [[0.0; N]; N] }
    }
}

impl<const N: usize> Moments<N> {
    #[inline]
    fn add(&mut self, values: [f64; N]) {
        let distances: [_; N] = from_fn(|i| values[i] - self.means[i]);
        self.count += 1.0;
        self.means = from_fn(|i| self.means[i] + distances[i] / self.count);
        self.products = from_fn(|i| from_fn(|j| self.products[i][j] + distances[i] * (values[j] - self.means[j])));
    }

    pub fn merge(self, other: Self) -> Self {
        if self.count == 0.0 || other.count == 0.0 {
            return if self.count == 0.0 { other } else { self };
        }
        let (count, distances): (_, [_; N]) = (self.count + other.count, from_fn(|i| other.means[i] - self.means[i]));
        let between = |i: usize, j: usize| distances[i] * distances[j] * (self.count * other.count / count);
        Self {
            count,
            means: from_fn(|i| self.means[i] + distances[i] * (other.count / count)),
            products: from_fn(|i| from_fn(|j| self.products[i][j] + other.products[i][j] + between(i, j))),
        }
    }

    pub fn results(all: &[Self]) -> ArrayRef {
        Arc::new(all.iter().map(Self::result).collect::<Float64Array>())
    }

    /// There is none of one row, and no correlation with a constant.
    fn result(&self) -> Option<f64> {
        let (first, last) = (self.products[0][0], self.products[N - 1][N - 1]);
        if N == 1 {
            return (self.count > 1.0).then(|| (first / (self.count - 1.0)).sqrt());
        }
        let spread = if (first * last).is_normal() { (first * last).sqrt() } else { first.sqrt() * last.sqrt() };
        let correlation = if spread.is_finite() { self.products[0][N - 1] / spread } else { f64::NAN };
        (self.count > 1.0 && spread != 0.0).then(|| correlation.clamp(-1.0, 1.0))
    }
}

#[derive(Default)]
pub struct Spread<const N: usize>(Vec<Moments<N>>);

impl<const N: usize> Accumulator for Spread<N> {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.0.resize(groups, Moments::default());
        let samples = Samples::of(input.column());
        Input { values: None, ..*input }.update(&mut self.0, |row, moments| samples.add_to(moments, row));
        Ok(())
    }

    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        self.0.resize(groups, Moments::default());
        let column = |part: &dyn Fn(&Moments<N>) -> f64| {
            Arc::new(Float64Array::from_iter_values(self.0.iter().map(part))) as ArrayRef
        };
        let means = (0..N).map(|i| column(&|moments| moments.means[i]));
        let products = (0..N * N).map(|i| column(&|moments| moments.products[i / N][i % N]));
        Ok([column(&|moments| moments.count)].into_iter().chain(means).chain(products).collect())
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.0.resize(groups, Moments::default());
        let counts = states.values::<Float64Type>();
        let means: [_; N] = from_fn(|_| states.values::<Float64Type>());
        let products: [[_; N]; N] = from_fn(|_| from_fn(|_| states.values::<Float64Type>()));
        for (row, &id) in ids.iter().enumerate() {
            self.0[id as usize] = self.0[id as usize].merge(Moments {
                count: counts[row],
                means: means.map(|column| column[row]),
                products: products.map(|columns| columns.map(|column| column[row])),
            });
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.0.resize(groups, Moments::default());
        Ok(Some(Moments::results(&self.0)))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
