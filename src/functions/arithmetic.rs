use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, PrimitiveArray};
use arrow_schema::DataType;
use serde::Deserialize;

use super::operand::{Operand, try_map};
use crate::values::{Type, decimal};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Plus,
    Minus,
    Multiply,
    Divide,
    Mod,
    Power,
}

pub fn apply(operator: Operator, left: &Operand, right: &Operand, result: &Type, rows: usize) -> Option<ArrayRef> {
    let sides = Sides { left, right, rows };
    Some(match *result {
        Type::Integer => Arc::new(match operator {
            Operator::Plus => sides.zip::<Int64Type>(i64::checked_add)?,
            Operator::Minus => sides.zip(i64::checked_sub)?,
            Operator::Multiply => sides.zip(i64::checked_mul)?,
            Operator::Mod => sides.zip(|value: i64, modulus| (modulus > 0).then(|| value.rem_euclid(modulus)))?,
            Operator::Power => sides.zip(|base: i64, exponent: i64| base.checked_pow(exponent.try_into().ok()?))?,
            Operator::Divide => return None,
        }),
        Type::Float => Arc::new(match operator {
            Operator::Plus => sides.zip::<Float64Type>(|a, b| Some(a + b))?,
            Operator::Minus => sides.zip(|a, b| Some(a - b))?,
            Operator::Multiply => sides.zip(|a, b| Some(a * b))?,
            Operator::Divide => sides.zip(|a, b| (b != 0.0).then(|| a / b))?,
            Operator::Power => sides.zip(|base: f64, exponent| Some(base.powf(exponent)))?,
            Operator::Mod => return None,
        }),
        Type::Decimal { precision, scale } => {
            let factor = |side: &Operand| match side.array.data_type() {
                DataType::Decimal128(_, own) => decimal::factor(scale - own),
                _ => None,
            };
            let (a_factor, b_factor) = (factor(left)?, factor(right)?);
            let add = |a: i128, b: i128| decimal::multiply(a, a_factor)?.checked_add(decimal::multiply(b, b_factor)?);
            let exact = || match operator {
                Operator::Plus => sides.zip::<Decimal128Type>(|a, b| decimal::within(add(a, b)?, precision)),
                Operator::Minus => sides.zip(|a, b: i128| decimal::within(add(a, b.checked_neg()?)?, precision)),
                Operator::Multiply => sides.zip(|a: i128, b| decimal::within(decimal::multiply(a, b)?, precision)),
                Operator::Divide | Operator::Mod | Operator::Power => None,
            };
            let units = sides.narrow_decimals(operator, [a_factor, b_factor], precision).or_else(exact)?;
            Arc::new(units.with_data_type(result.storage()))
        }
        _ => return None,
    })
}

struct Sides<'a> {
    left: &'a Operand,
    right: &'a Operand,
    rows: usize,
}

impl Sides<'_> {
    #[inline]
    fn zip<T: ArrowPrimitiveType>(
        &self,
        compute: impl Fn(T::Native, T::Native) -> Option<T::Native>,
    ) -> Option<PrimitiveArray<T>> {
        let Self { left, right, rows } = *self;
        let a = &left.array.as_primitive_opt::<T>()?.values()[..];
        let b = &right.array.as_primitive_opt::<T>()?.values()[..];
        let nulls = left.nulls_with(right, rows);
        let mut failed = false;
        let values = self.map(a, b, |a, b| {
            let result = compute(a, b);
            failed |= result.is_none();
            result.unwrap_or_default()
        });
        match failed {
            false => Some(PrimitiveArray::new(values.into(), nulls)),
            // The failures may all lie under nulls.
            true => try_map(rows, nulls, |row| compute(a[left.at(row)], b[right.at(row)])),
        }
    }

    /// Most decimals fit 64 bits, and then the largest tell whether any result can be out of range.
    fn narrow_decimals(
        &self,
        operator: Operator,
        factors: [i128; 2],
        precision: u8,
    ) -> Option<PrimitiveArray<Decimal128Type>> {
        let [a, b] = [self.left, self.right].map(|side| &side.array.as_primitive::<Decimal128Type>().values()[..]);
        // The results are worked out in the pass that finds the largest, and dropped if those are too large.
        let (mut a_bits, mut b_bits) = (0, 0);
        let mut narrow = |a: i128, b: i128| {
            (a_bits, b_bits) = (a_bits | a ^ (a >> 127), b_bits | b ^ (b >> 127));
            (a as i64, b as i64)
        };
        let [a_factor, b_factor] = factors.map(|factor| factor as i64);
        let b_factor = if matches!(operator, Operator::Minus) { b_factor.wrapping_neg() } else { b_factor };
        let units = match operator {
            Operator::Multiply => self.map(a, b, |a, b| {
                let (a, b) = narrow(a, b);
                i128::from(a) * i128::from(b)
            }),
            Operator::Plus | Operator::Minus => self.map(a, b, |a, b| {
                let (a, b) = narrow(a, b);
                a.wrapping_mul(a_factor).wrapping_add(b.wrapping_mul(b_factor)).into()
            }),
            Operator::Divide | Operator::Mod | Operator::Power => return None,
        };
        let most = |bits: i128| i64::try_from(bits).ok().map(|bits| i128::from(bits) + 1);
        let (a_most, b_most) = (most(a_bits)?, most(b_bits)?);
        let most = match operator {
            Operator::Multiply => a_most * b_most,
            _ => i64::try_from(a_most.checked_mul(factors[0])?.checked_add(b_most.checked_mul(factors[1])?)?)
                .ok()?
                .into(),
        };
        decimal::within(most, precision)?;
        Some(PrimitiveArray::new(units.into(), self.left.nulls_with(self.right, self.rows)))
    }

    /// A loop for each shape, which the compiler can turn into vector instructions.
    #[inline]
    fn map<T: Copy>(&self, a: &[T], b: &[T], mut compute: impl FnMut(T, T) -> T) -> Vec<T> {
        match (self.left.is_constant(), self.right.is_constant()) {
            (false, false) => a.iter().zip(b).map(|(&a, &b)| compute(a, b)).collect(),
            (false, true) => a.iter().map(|&a| compute(a, b[0])).collect(),
            (true, false) => b.iter().map(|&b| compute(a[0], b)).collect(),
            (true, true) => vec![compute(a[0], b[0]); self.rows],
        }
    }
}
