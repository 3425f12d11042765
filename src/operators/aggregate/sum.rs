//! Sums and averages. Exact totals are wide, which postpones the overflow check to the end, so the outcome does
//! not depend on which thread saw which rows.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Decimal256Type, Float64Type, Int64Type, UInt64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, Float64Array, PrimitiveArray, UInt64Array};
use arrow_buffer::{BooleanBuffer, NullBuffer, i256};
use serde::Deserialize;

use super::accumulator::{Accumulator, Input, States};
use crate::functions::rounding::Rounding;
use crate::values::{Result, decimal};

/// How an average is rounded.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Mean {
    scale: u16,
    rounding: Rounding,
}

pub trait Summable: ArrowPrimitiveType + Sized {
    type Total: Copy + Default + Send;
    /// A type of column that is as wide as a total.
    type Packed: ArrowPrimitiveType;

    fn pack(total: Self::Total) -> <Self::Packed as ArrowPrimitiveType>::Native;
    fn unpack(packed: <Self::Packed as ArrowPrimitiveType>::Native) -> Self::Total;
    fn add(total: &mut Self::Total, value: Self::Native);
    fn merge(total: &mut Self::Total, other: Self::Total);
    fn narrow(total: Self::Total) -> Option<Self::Native>;
    fn to_float(total: Self::Total, scale: i8) -> f64;

    fn finish(sums: PrimitiveArray<Self>, _scale: i8) -> ArrayRef {
        Arc::new(sums)
    }
}

impl Summable for Int64Type {
    type Total = i128;
    type Packed = Decimal128Type;

    fn pack(total: i128) -> i128 {
        total
    }

    fn unpack(total: i128) -> i128 {
        total
    }

    #[inline]
    fn add(total: &mut i128, value: i64) {
        *total += i128::from(value);
    }

    fn merge(total: &mut i128, other: i128) {
        *total += other;
    }

    fn narrow(total: i128) -> Option<i64> {
        total.try_into().ok()
    }

    fn to_float(total: i128, _: i8) -> f64 {
        total as f64
    }
}

impl Summable for Decimal128Type {
    type Total = i256;
    type Packed = Decimal256Type;

    fn pack(total: i256) -> i256 {
        total
    }

    fn unpack(total: i256) -> i256 {
        total
    }

    #[inline]
    fn add(total: &mut i256, units: i128) {
        Self::merge(total, i256::from_i128(units));
    }

    fn merge(total: &mut i256, other: i256) {
        *total = total.wrapping_add(other);
    }

    fn narrow(total: i256) -> Option<i128> {
        decimal::within(total.to_i128()?, decimal::MAX_DIGITS)
    }

    fn to_float(total: i256, scale: i8) -> f64 {
        format!("{total}e-{scale}").parse().expect("digits and an exponent are a float")
    }

    fn finish(sums: PrimitiveArray<Self>, scale: i8) -> ArrayRef {
        let (_, units, nulls) = sums.into_parts();
        decimal::array(units, nulls, scale)
    }
}

/// Neumaier's sum: `lost` collects what each addition rounds away.
#[derive(Clone, Copy, Default)]
pub struct Compensated {
    sum: f64,
    lost: f64,
}

impl Summable for Float64Type {
    type Total = Compensated;
    type Packed = Decimal128Type;

    fn pack(total: Compensated) -> i128 {
        i128::from(total.sum.to_bits()) << 64 | i128::from(total.lost.to_bits())
    }

    fn unpack(bits: i128) -> Compensated {
        Compensated { sum: f64::from_bits((bits >> 64) as u64), lost: f64::from_bits(bits as u64) }
    }

    #[inline]
    fn add(total: &mut Compensated, value: f64) {
        // Knuth's two-sum finds the same error as comparing magnitudes does, without the branch.
        let sum = total.sum + value;
        let value_part = sum - total.sum;
        total.lost += (total.sum - (sum - value_part)) + (value - value_part);
        total.sum = sum;
    }

    fn merge(total: &mut Compensated, other: Compensated) {
        Self::add(total, other.sum);
        total.lost += other.lost;
    }

    fn narrow(total: Compensated) -> Option<f64> {
        Some(Self::to_float(total, 0))
    }

    fn to_float(total: Compensated, _: i8) -> f64 {
        if total.lost.is_finite() { total.sum + total.lost } else { total.sum }
    }
}

pub struct Sum<T: Summable> {
    /// Each group's total and count of values.
    states: Vec<(T::Total, u64)>,
    mean: Option<Mean>,
    scale: i8,
}

impl<T: Summable> Sum<T> {
    pub fn new(mean: Option<Mean>, scale: i8) -> Self {
        Self { states: vec![], mean, scale }
    }

    /// The results for totals and counts that were added up elsewhere.
    pub fn of(states: Vec<(T::Total, u64)>, mean: Option<Mean>, scale: i8) -> Result<Option<ArrayRef>> {
        let groups = states.len();
        Box::new(Self { states, mean, scale }).finish(groups)
    }
}

impl<T: Summable> Accumulator for Sum<T> {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.states.resize(groups, Default::default());
        let (values, states) = (&input.column().as_primitive::<T>().values()[..], &mut self.states[..]);
        input.update(states, |row, (total, count)| {
            T::add(total, values[row]);
            *count += 1;
        });
        Ok(())
    }

    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        self.states.resize(groups, Default::default());
        let totals =
            PrimitiveArray::<T::Packed>::from_iter_values(self.states.iter().map(|&(total, _)| T::pack(total)));
        let counts = UInt64Array::from_iter_values(self.states.iter().map(|&(_, count)| count));
        Ok(vec![Arc::new(totals), Arc::new(counts)])
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.states.resize(groups, Default::default());
        for ((&id, &total), count) in ids.iter().zip(states.values::<T::Packed>()).zip(states.values::<UInt64Type>()) {
            T::merge(&mut self.states[id as usize].0, T::unpack(total));
            self.states[id as usize].1 += count;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.states.resize(groups, Default::default());
        let nulls = NullBuffer::new(BooleanBuffer::collect_bool(groups, |group| self.states[group].1 > 0));
        let nulls = Some(nulls).filter(|nulls| nulls.null_count() > 0);
        if let Some(Mean { scale, rounding }) = self.mean {
            let mean = |&(total, count): &(T::Total, u64)| {
                rounding.round(T::to_float(total, self.scale) / count as f64, scale)
            };
            return Ok(Some(Arc::new(Float64Array::new(self.states.iter().map(mean).collect(), nulls))));
        }
        let sums: Option<Vec<_>> = self.states.iter().map(|&(total, _)| T::narrow(total)).collect();
        Ok(sums.map(|sums| T::finish(PrimitiveArray::new(sums.into(), nulls), self.scale)))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.states[..])
    }
}
