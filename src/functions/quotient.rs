//! Division to a given number of decimals, on the digits themselves, so that it rounds once.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_buffer::i256;
use arrow_schema::DataType;
use serde::Deserialize;

use super::operand::{Operand, try_map};
use super::rounding::Rounding;
use crate::values::float_text::Digits;
use crate::values::{Type, decimal};

#[derive(Clone, Debug, Deserialize)]
pub struct Quotient {
    scale: i8,
    /// `None` if the quotient must be exact.
    rounding: Option<Rounding>,
    result: Type,
}

impl Quotient {
    pub fn apply(&self, dividends: &Operand, divisors: &Operand, rows: usize) -> Option<ArrayRef> {
        let (dividend, divisor) = (Units::of(dividends)?, Units::of(divisors)?);
        let units = |row| {
            let ((a, a_scale), (b, b_scale)) = (dividend.at(dividends.at(row))?, divisor.at(divisors.at(row))?);
            let rounded = |rounding: Rounding| {
                rounding.quotient(i256::from_i128(a), b, i32::from(self.scale) + b_scale - a_scale)
            };
            match self.rounding {
                Some(rounding) => rounded(rounding),
                None => rounded(Rounding::Down).filter(|&down| rounded(Rounding::Up) == Some(down)),
            }
        };
        let nulls = dividends.nulls_with(divisors, rows);
        Some(match self.result {
            Type::Decimal { precision, .. } => Arc::new(
                try_map::<Decimal128Type>(rows, nulls, |row| decimal::within(units(row)?, precision))?
                    .with_data_type(self.result.storage()),
            ),
            _ => Arc::new(try_map::<Float64Type>(rows, nulls, |row| Some(decimal::to_float(units(row)?, self.scale)))?),
        })
    }
}

/// Numbers as whole units and a scale.
enum Units<'a> {
    Integers(&'a [i64]),
    Decimals(&'a [i128], i8),
    Floats(&'a [f64]),
}

impl<'a> Units<'a> {
    fn of(numbers: &'a Operand) -> Option<Self> {
        let array = &numbers.array;
        Some(match *array.data_type() {
            DataType::Int64 => Self::Integers(array.as_primitive::<Int64Type>().values()),
            DataType::Decimal128(_, scale) => Self::Decimals(array.as_primitive::<Decimal128Type>().values(), scale),
            DataType::Float64 => Self::Floats(array.as_primitive::<Float64Type>().values()),
            _ => return None,
        })
    }

    #[inline]
    fn at(&self, index: usize) -> Option<(i128, i32)> {
        match *self {
            Self::Integers(values) => Some((values[index].into(), 0)),
            Self::Decimals(values, scale) => Some((values[index], scale.into())),
            Self::Floats(values) => values[index].is_finite().then(|| as_printed(values[index])),
        }
    }
}

fn as_printed(value: f64) -> (i128, i32) {
    // Up to 15 digits survive a float, so if these read back they are the ones that it prints as.
    let millionths = (value * 1e6).round();
    if millionths.abs() < 1e15 && millionths / 1e6 == value {
        return ((millionths as i64).into(), 6);
    }
    let shortest = Digits::shortest(value);
    let (digits, exponent) = (shortest.digits(), shortest.exponent);
    let units = digits.iter().fold(0, |units, digit| units * 10 + i128::from(digit - b'0'));
    (if value < 0.0 { -units } else { units }, digits.len() as i32 - 1 - exponent)
}
