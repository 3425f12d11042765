use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, BinaryViewArray, BooleanArray, new_null_array};
use serde::Deserialize;

use super::Zone;
use super::date_format::DateFormat;
use super::operand::try_map;
use super::rounding::Rounding;
use super::rowwise::{from_text, map, print_each, try_print, with_scale};
use super::time::Time;
use crate::values::calendar::{MICROS_PER_DAY, MICROS_PER_SECOND};
use crate::values::{Type, decimal, float_text, parse};

#[derive(Clone, Debug, Deserialize)]
pub struct Conversion {
    from: Type,
    to: Type,
    /// Of the side that is a datetime.
    zone: Zone,
}

impl Conversion {
    pub fn apply(&self, array: &ArrayRef) -> Option<ArrayRef> {
        match (&self.from, &self.to) {
            (from, to) if from == to => Some(array.clone()),
            (Type::Null, to) => Some(new_null_array(&to.storage(), array.len())),
            (_, Type::Integer) => self.to_integer(array),
            (_, Type::Float) => self.to_float(array),
            (_, Type::Boolean) => self.to_boolean(array),
            (_, Type::String) => self.to_text(array),
            (_, &Type::Decimal { precision, scale }) => self.to_decimal(array, precision, scale),
            (Type::String, Type::Binary) => Some(array.clone()),
            (Type::String, Type::Date) => from_text::<Int32Type>(array, |text| {
                parse::date(text).or_else(|| parse::datetime(text).and_then(|_| parse::date(&text[..10])))
            }),
            (Type::String, Type::Datetime) => from_text::<Int64Type>(array, |text| {
                let has_offset = text.iter().skip("YYYY-MM-DD".len()).any(|byte| b"Z+-".contains(byte));
                parse::datetime(text)
                    .and_then(|micros| if has_offset { Some(micros) } else { self.zone.to_instant(micros) })
            }),
            (Type::Date, Type::Datetime) => map::<Int32Type, Int64Type>(array, |days| {
                self.zone.to_instant(i64::from(days).checked_mul(MICROS_PER_DAY)?)
            }),
            (Type::Datetime, Type::Date) => map::<Int64Type, Int32Type>(array, |micros| {
                Some(self.zone.to_local(micros).0.div_euclid(MICROS_PER_DAY) as i32)
            }),
            _ => None,
        }
    }

    fn to_integer(&self, array: &ArrayRef) -> Option<ArrayRef> {
        match self.from {
            Type::Float => map::<Float64Type, Int64Type>(array, |value| (value.abs() < 9e18).then_some(value as i64)),
            Type::Boolean => from_booleans::<Int64Type>(array, 1),
            Type::String => from_text::<Int64Type>(array, parse::integer),
            Type::Datetime => map::<Int64Type, Int64Type>(array, |micros| Some(micros.div_euclid(MICROS_PER_SECOND))),
            Type::Decimal { scale, .. } => {
                let factor = decimal::factor(scale)?;
                map::<Decimal128Type, Int64Type>(array, |units| i64::try_from(units / factor).ok())
            }
            _ => None,
        }
    }

    fn to_float(&self, array: &ArrayRef) -> Option<ArrayRef> {
        match self.from {
            Type::Integer => map::<Int64Type, Float64Type>(array, |value| Some(value as f64)),
            Type::Boolean => from_booleans::<Float64Type>(array, 1.0),
            Type::String => from_text::<Float64Type>(array, parse::float),
            Type::Decimal { scale, .. } => {
                map::<Decimal128Type, Float64Type>(array, |units| Some(decimal::to_float(units, scale)))
            }
            _ => None,
        }
    }

    fn to_boolean(&self, array: &ArrayRef) -> Option<ArrayRef> {
        let test = |truth: &dyn Fn(usize) -> Option<bool>| {
            let truths = (0..array.len()).map(|row| if array.is_null(row) { Some(None) } else { truth(row).map(Some) });
            Some(Arc::new(truths.collect::<Option<BooleanArray>>()?) as ArrayRef)
        };
        match self.from {
            Type::Integer => Some(Arc::new(BooleanArray::from_unary(array.as_primitive::<Int64Type>(), |n| n != 0))),
            Type::Float => {
                let floats = array.as_primitive::<Float64Type>();
                test(&|row| floats.value(row).is_finite().then_some(floats.value(row) != 0.0))
            }
            Type::String => {
                let texts = array.as_binary_view();
                test(&|row| match texts.value(row) {
                    b"1" | b"yes" | b"on" => Some(true),
                    b"0" | b"no" | b"off" => Some(false),
                    word => parse::boolean(word),
                })
            }
            _ => None,
        }
    }

    fn to_decimal(&self, array: &ArrayRef, precision: u8, scale: i8) -> Option<ArrayRef> {
        let rescale = |units: i128, factor: i128| decimal::within(units.checked_mul(factor)?, precision);
        let units = match self.from {
            Type::Integer => {
                let factor = decimal::factor(scale)?;
                map::<Int64Type, Decimal128Type>(array, |value| rescale(value.into(), factor))
            }
            Type::Decimal { scale: own, .. } if own > scale => {
                let divisor = decimal::factor(own - scale)?;
                map::<Decimal128Type, Decimal128Type>(array, |units| {
                    rescale(Rounding::HalfUp.divide(units, divisor), 1)
                })
            }
            Type::Float => {
                let factor = decimal::factor(scale).filter(|_| scale <= 15)? as f64;
                // Up to 15 digits survive a float, so the product is within rounding of the units.
                map::<Float64Type, Decimal128Type>(array, |value| {
                    let units = (Rounding::HalfUp.round(value, scale as u16) * factor).round();
                    (units.abs() < 1e15).then(|| rescale((units as i64).into(), 1))?
                })
            }
            Type::Decimal { scale: own, .. } => {
                let factor = decimal::factor(scale - own)?;
                map::<Decimal128Type, Decimal128Type>(array, |units| rescale(units, factor))
            }
            Type::String => from_text::<Decimal128Type>(array, |text| rescale(decimal::parse(text, scale)?, 1)),
            _ => None,
        }?;
        Some(with_scale(&units, scale))
    }

    fn to_text(&self, array: &ArrayRef) -> Option<ArrayRef> {
        Some(match self.from {
            Type::Binary | Type::Json | Type::Zone => array.clone(),
            Type::Boolean => {
                let words = array.as_boolean().iter().map(|truth| truth.map(|truth| truth.to_string()));
                Arc::new(BinaryViewArray::from_iter(words))
            }
            Type::Integer => print_each::<Int64Type>(array, |value, out| {
                out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
            }),
            Type::Float => print_each::<Float64Type>(array, float_text::write_cast),
            Type::Decimal { scale, .. } => {
                print_each::<Decimal128Type>(array, |units, out| decimal::write(units, scale, out))
            }
            Type::Date => Time::Format(DateFormat::new(b"Y-m-d\\TH:i:sP", self.zone.clone())?).apply(array)?,
            Type::Datetime => self.print_datetimes(array)?,
            _ => return None,
        })
    }

    /// RFC 3339, with a fraction where there is one.
    fn print_datetimes(&self, array: &ArrayRef) -> Option<ArrayRef> {
        let mut whole = DateFormat::new(b"Y-m-d\\TH:i:sP", self.zone.clone())?;
        let mut precise = DateFormat::new(b"Y-m-d\\TH:i:s.uP", self.zone.clone())?;
        let values = array.as_primitive::<Int64Type>();
        try_print(values.len(), values.nulls(), |row, out| {
            let micros = values.value(row);
            let format = if micros % MICROS_PER_SECOND == 0 { &mut whole } else { &mut precise };
            // An offset with seconds cannot be written.
            (self.zone.to_local(micros).1 % 60 == 0).then(|| format.write_datetime(micros, out))
        })
    }
}

fn from_booleans<T: ArrowPrimitiveType>(array: &ArrayRef, one: T::Native) -> Option<ArrayRef> {
    let truths = array.as_boolean();
    let number = |row| Some(if truths.value(row) { one } else { T::Native::default() });
    Some(Arc::new(try_map::<T>(truths.len(), array.nulls().cloned(), number)?))
}
