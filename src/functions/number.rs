use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_schema::DataType;
use serde::Deserialize;

use super::rounding::Rounding;
use super::rowwise::{map, try_print, with_scale};
use crate::values::{ByteString, Type, decimal};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Number {
    Abs,
    /// The float that equals an integer.
    ExactFloat,
    Round {
        places: u16,
        rounding: Rounding,
        result: Type,
    },
    /// Rounds half away from zero.
    Format {
        places: i8,
        point: ByteString,
        thousands: ByteString,
    },
}

impl Number {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        match (self, values.data_type()) {
            (Self::Abs, DataType::Int64) => map::<Int64Type, Int64Type>(values, i64::checked_abs),
            (Self::Abs, DataType::Float64) => map::<Float64Type, Float64Type>(values, |value| Some(value.abs())),
            (Self::Abs, &DataType::Decimal128(_, scale)) => {
                Some(with_scale(&map::<Decimal128Type, Decimal128Type>(values, i128::checked_abs)?, scale))
            }
            (Self::ExactFloat, DataType::Int64) => map::<Int64Type, Float64Type>(values, |value| {
                (value as f64 as i128 == value.into()).then_some(value as f64)
            }),
            (Self::Round { result: Type::Integer, .. }, DataType::Int64) => Some(values.clone()),
            (Self::Round { .. }, DataType::Int64) => map::<Int64Type, Float64Type>(values, |value| Some(value as f64)),
            (&Self::Round { places, rounding, .. }, DataType::Float64) => {
                map::<Float64Type, Float64Type>(values, |value| {
                    Some(match (rounding, places) {
                        (Rounding::Floor, 0) => value.floor(),
                        (Rounding::Ceiling, 0) => value.ceil(),
                        _ => rounding.round(value, places).copysign(value),
                    })
                })
            }
            (
                &Self::Round { rounding, result: Type::Decimal { precision, scale }, .. },
                &DataType::Decimal128(_, own),
            ) => {
                let divisor = decimal::factor(own - scale)?;
                let round = |units| decimal::within(rounding.divide(units, divisor), precision);
                Some(with_scale(&map::<Decimal128Type, Decimal128Type>(values, round)?, scale))
            }
            (Self::Format { places, point, thousands }, storage) => {
                let marks = [&point.0[..], &thousands.0];
                match *storage {
                    DataType::Int64 => format::<Int64Type>(values, *places, marks, |value| Some((value.into(), 0))),
                    DataType::Decimal128(_, scale) => {
                        format::<Decimal128Type>(values, *places, marks, |units| Some((units, scale)))
                    }
                    _ => format::<Float64Type>(values, *places, marks, |value| {
                        Some((Rounding::HalfUp.to_units(value, *places)?, *places))
                    }),
                }
            }
            _ => None,
        }
    }
}

/// `to_units` gives a value's units and their scale.
fn format<T: ArrowPrimitiveType>(
    values: &ArrayRef,
    places: i8,
    [point, thousands]: [&[u8]; 2],
    to_units: impl Fn(T::Native) -> Option<(i128, i8)>,
) -> Option<ArrayRef> {
    let (values, mut plain) = (values.as_primitive_opt::<T>()?, Vec::new());
    try_print(values.len(), values.nulls(), |row, out| {
        let (units, scale) = to_units(values.value(row))?;
        let units = match scale - places {
            0 => units,
            surplus @ 1.. => Rounding::HalfUp.divide(units, decimal::factor(surplus)?),
            surplus => decimal::multiply(units, decimal::factor(-surplus)?)?,
        };
        plain.clear();
        decimal::write(units.checked_abs()?, places, &mut plain);
        let (whole, fraction) = plain.split_at(plain.len() - places as usize - usize::from(places > 0));
        out.extend((units < 0).then_some(b'-'));
        for (number, group) in whole.rchunks(3).rev().enumerate() {
            out.extend(if number > 0 { thousands } else { &[] });
            out.extend(group);
        }
        if let [_, decimals @ ..] = fraction {
            out.extend(point.iter().chain(decimals));
        }
        Some(())
    })
}
