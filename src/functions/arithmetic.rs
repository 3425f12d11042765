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
}

pub fn apply(operator: Operator, left: &Operand, right: &Operand, result: &Type, rows: usize) -> Option<ArrayRef> {
    let sides = Sides { left, right, rows };
    Some(match *result {
        Type::Integer => Arc::new(match operator {
            Operator::Plus => sides.zip::<Int64Type>(i64::checked_add)?,
            Operator::Minus => sides.zip(i64::checked_sub)?,
            Operator::Multiply => sides.zip(i64::checked_mul)?,
            Operator::Mod => sides.zip(|value: i64, modulus| (modulus > 0).then(|| value.rem_euclid(modulus)))?,
            Operator::Divide => return None,
        }),
        Type::Float => Arc::new(match operator {
            Operator::Plus => sides.zip::<Float64Type>(|a, b| Some(a + b))?,
            Operator::Minus => sides.zip(|a, b| Some(a - b))?,
            Operator::Multiply => sides.zip(|a, b| Some(a * b))?,
            Operator::Divide => sides.zip(|a, b| (b != 0.0).then(|| a / b))?,
            Operator::Mod => return None,
        }),
        Type::Decimal { precision, scale } => {
            let factor = |side: &Operand| match side.array.data_type() {
                DataType::Decimal128(_, own) => decimal::factor(scale - own),
                _ => None,
            };
            let (a_factor, b_factor) = (factor(left)?, factor(right)?);
            let add = |a: i128, b: i128| decimal::multiply(a, a_factor)?.checked_add(decimal::multiply(b, b_factor)?);
            let units = match operator {
                Operator::Plus => sides.zip::<Decimal128Type>(|a, b| decimal::within(add(a, b)?, precision))?,
                Operator::Minus => sides.zip(|a, b: i128| decimal::within(add(a, b.checked_neg()?)?, precision))?,
                Operator::Multiply => sides.zip(|a: i128, b| decimal::within(decimal::multiply(a, b)?, precision))?,
                Operator::Divide | Operator::Mod => return None,
            };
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
        try_map(rows, left.nulls_with(right, rows), |row| compute(a[left.at(row)], b[right.at(row)]))
    }
}
