use arrow_array::ArrayRef;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_schema::DataType;
use serde::Deserialize;

use super::rounding::Rounding;
use super::rowwise::{map, with_scale};
use crate::values::{Type, decimal};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Number {
    Abs,
    Round { places: u16, rounding: Rounding, result: Type },
}

impl Number {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        match (self, values.data_type()) {
            (Self::Abs, DataType::Int64) => map::<Int64Type, Int64Type>(values, i64::checked_abs),
            (Self::Abs, DataType::Float64) => map::<Float64Type, Float64Type>(values, |value| Some(value.abs())),
            (Self::Abs, &DataType::Decimal128(_, scale)) => {
                Some(with_scale(&map::<Decimal128Type, Decimal128Type>(values, i128::checked_abs)?, scale))
            }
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
            _ => None,
        }
    }
}
