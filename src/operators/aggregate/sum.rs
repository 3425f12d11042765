//! Sums and averages. Exact totals are wide, which postpones the overflow check to the end, so the outcome does
//! not depend on which thread saw which rows.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Decimal256Type, Float64Type, Int64Type, UInt64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, Float64Array, PrimitiveArray, UInt64Array};
use arrow_buffer::{BooleanBuffer, NullBuffer, i256};
use serde::Deserialize;

use super::accumulator::{Accumulator, Input, States};
use super::few_groups::FewGroups;
use crate::functions::rounding::Rounding;
use crate::values::{Result, decimal};

/// What an average gives.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mean {
    Float,
    Rounded { scale: u16, rounding: Rounding },
    Decimal { scale: i8, rounding: Rounding },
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
    /// Of a decimal, its units.
    fn to_float(total: Self::Total) -> f64;

    /// `None` unless these are decimals.
    fn units(_total: Self::Total) -> Option<i256> {
        None
    }

    /// The totals of a few groups, if there is a quicker way to them.
    fn quick_totals(_few: &FewGroups, _values: &[Self::Native]) -> Option<Vec<Self::Total>> {
        None
    }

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

    fn to_float(total: i128) -> f64 {
        total as f64
    }

    fn quick_totals(few: &FewGroups, values: &[i64]) -> Option<Vec<i128>> {
        Some(few.narrow_sums(values)?.into_iter().map(i128::from).collect())
    }
}

/// A sum that may wrap around, and how often it has, upwards less downwards.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(8))]
pub struct Wrapping {
    low: i128,
    wraps: i64,
}

impl Summable for Decimal128Type {
    type Total = Wrapping;
    type Packed = Decimal256Type;

    fn pack(Wrapping { low, wraps }: Wrapping) -> i256 {
        i256::from_i128(low).wrapping_add(i256::from_parts(0, wraps.into()))
    }

    fn unpack(total: i256) -> Wrapping {
        let (low, high) = total.to_parts();
        Wrapping { low: low as i128, wraps: high as i64 + i64::from((low as i128) < 0) }
    }

    #[inline]
    fn add(total: &mut Wrapping, units: i128) {
        let (low, has_wrapped) = total.low.overflowing_add(units);
        total.low = low;
        if has_wrapped {
            std::hint::cold_path();
            total.wraps += units.signum() as i64;
        }
    }

    fn merge(total: &mut Wrapping, other: Wrapping) {
        Self::add(total, other.low);
        total.wraps += other.wraps;
    }

    fn narrow(total: Wrapping) -> Option<i128> {
        decimal::within(Self::pack(total).to_i128()?, decimal::MAX_DIGITS)
    }

    fn to_float(total: Wrapping) -> f64 {
        match total {
            Wrapping { low, wraps: 0 } => low as f64,
            _ => Self::pack(total).to_string().parse().expect("digits are a float"),
        }
    }

    #[inline]
    fn units(total: Wrapping) -> Option<i256> {
        Some(Self::pack(total))
    }

    fn quick_totals(few: &FewGroups, values: &[i128]) -> Option<Vec<Wrapping>> {
        Some(few.narrow_sums(values)?.into_iter().map(|sum| Wrapping { low: sum.into(), wraps: 0 }).collect())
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
        Some(Self::to_float(total))
    }

    fn to_float(total: Compensated) -> f64 {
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

    fn merge_state((total, count): &mut (T::Total, u64), other: (T::Total, u64)) {
        T::merge(total, other.0);
        *count += other.1;
    }

    /// `None` if one does not fit a decimal.
    fn means(&self, mean: Mean, nulls: Option<NullBuffer>) -> Option<ArrayRef> {
        // One division, by a count of units, keeps the mean of 0.10, 0.10 and 0.10 at 0.1.
        let unit = decimal::factor(self.scale)? as f64;
        let floats = self.states.iter().map(|&(total, count)| T::to_float(total) / (count as f64 * unit));
        Some(match mean {
            Mean::Float => Arc::new(Float64Array::new(floats.collect(), nulls)),
            Mean::Rounded { scale, rounding } => {
                Arc::new(Float64Array::new(floats.map(|mean| rounding.round(mean, scale)).collect(), nulls))
            }
            Mean::Decimal { scale, rounding } => {
                let units = self.states.iter().map(|&(total, count)| {
                    rounding.quotient(T::units(total)?, count.max(1).into(), (scale - self.scale).into())
                });
                decimal::array(units.collect::<Option<Vec<_>>>()?, nulls, scale)
            }
        })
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
        let values = &input.column().as_primitive::<T>().values()[..];
        let Some(few) = input.few_groups() else {
            input.update(&mut self.states, |row, (total, count)| {
                T::add(total, values[row]);
                *count += 1;
            });
            return Ok(());
        };
        let totals = T::quick_totals(few, values).unwrap_or_else(|| few.fold(values, T::add, T::merge));
        for (state, more) in self.states.iter_mut().zip(totals.into_iter().zip(few.sizes().iter().copied())) {
            Self::merge_state(state, more);
        }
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
            Self::merge_state(&mut self.states[id as usize], (T::unpack(total), *count));
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.states.resize(groups, Default::default());
        let nulls = NullBuffer::new(BooleanBuffer::collect_bool(groups, |group| self.states[group].1 > 0));
        let nulls = Some(nulls).filter(|nulls| nulls.null_count() > 0);
        if let Some(mean) = self.mean {
            return Ok(self.means(mean, nulls));
        }
        let sums: Option<Vec<_>> = self.states.iter().map(|&(total, _)| T::narrow(total)).collect();
        Ok(sums.map(|sums| T::finish(PrimitiveArray::new(sums.into(), nulls), self.scale)))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.states[..])
    }
}
