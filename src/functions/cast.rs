use std::io::Write;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, BinaryViewArray, BooleanArray, new_null_array};
use serde::Deserialize;

use super::date_format::DateFormat;
use super::date_parser::iso;
use super::operand::try_map;
use super::reading::{Unread, read_each};
use super::rounding::Rounding;
use super::rowwise::{map, print_each, try_print, with_scale};
use super::time::Time;
use super::{Zone, numeral};
use crate::values::calendar::{MICROS_PER_DAY, MICROS_PER_SECOND, SECONDS_PER_DAY};
use crate::values::{Type, decimal, digits, float_text, parse};

#[derive(Clone, Debug, Deserialize)]
pub struct Conversion {
    from: Type,
    to: Type,
    /// Of the side that is a datetime.
    zone: Zone,
    /// Whether text that is sure to fail gives null.
    invalid_as_null: bool,
}

impl Conversion {
    /// From text, in UTC.
    pub fn of_text(to: Type) -> Self {
        Self { from: Type::String, to, zone: Zone::default(), invalid_as_null: false }
    }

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
            (Type::String, Type::Date) => read_each::<Int32Type>(array, self.invalid_as_null, |text| {
                Ok(iso(text)?.local_micros.div_euclid(MICROS_PER_DAY) as i32)
            }),
            (Type::String, Type::Datetime) => {
                read_each::<Int64Type>(array, self.invalid_as_null, |text| iso(text)?.instant(&self.zone))
            }
            (Type::String, Type::Time) => {
                read_each::<Int64Type>(array, false, |text| clock(text).ok_or(Unread::Unusual))
            }
            (Type::String, Type::Uuid) => {
                let texts = array.as_binary_view();
                try_print(texts.len(), texts.nulls(), |row, out| {
                    parse::uuid(texts.value(row)).map(|uuid| out.extend(uuid))
                })
            }
            (Type::Integer, Type::Datetime) => map::<Int64Type, Int64Type>(array, |seconds| {
                // PHP doubts a number that may count milliseconds or spell a day.
                let is_plain = seconds.unsigned_abs() < 253_402_300_800 && !(19_000_101..21_000_000).contains(&seconds);
                is_plain.then(|| seconds * MICROS_PER_SECOND)
            }),
            (Type::Datetime, Type::Time) => map::<Int64Type, Int64Type>(array, |micros| {
                Some(self.zone.to_local(micros).0.rem_euclid(MICROS_PER_DAY))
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
            Type::String => read_each::<Int64Type>(array, self.invalid_as_null, numeral::integer),
            Type::Date => map::<Int32Type, Int64Type>(array, |days| Some(i64::from(days) * SECONDS_PER_DAY)),
            Type::Time => map::<Int64Type, Int64Type>(array, |micros| Some(micros / MICROS_PER_SECOND)),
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
            Type::String => read_each::<Float64Type>(array, self.invalid_as_null, numeral::float),
            Type::Decimal { scale, .. } => {
                map::<Decimal128Type, Float64Type>(array, |units| Some(decimal::to_float(units, scale)))
            }
            _ => None,
        }
    }

    fn to_boolean(&self, array: &ArrayRef) -> Option<ArrayRef> {
        let test = |truth: &dyn Fn(usize) -> Option<bool>, may_fail: bool| {
            let truth = |row| truth(row).map(Some).or(may_fail.then_some(None));
            let truths = (0..array.len()).map(|row| if array.is_null(row) { Some(None) } else { truth(row) });
            Some(Arc::new(truths.collect::<Option<BooleanArray>>()?) as ArrayRef)
        };
        match self.from {
            Type::Integer => Some(Arc::new(BooleanArray::from_unary(array.as_primitive::<Int64Type>(), |n| n != 0))),
            Type::Float => {
                let floats = array.as_primitive::<Float64Type>();
                test(&|row| floats.value(row).is_finite().then_some(floats.value(row) != 0.0), false)
            }
            Type::String => {
                let texts = array.as_binary_view();
                let words: [&[u8]; 8] = [b"0", b"1", b"false", b"true", b"no", b"yes", b"off", b"on"];
                let truth =
                    |row| Some(words.iter().position(|word| texts.value(row).eq_ignore_ascii_case(word))? % 2 == 1);
                test(&truth, self.invalid_as_null)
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
                map::<Float64Type, Decimal128Type>(array, |value| rescale(Rounding::HalfUp.to_units(value, scale)?, 1))
            }
            Type::Decimal { scale: own, .. } => {
                let factor = decimal::factor(scale - own)?;
                map::<Decimal128Type, Decimal128Type>(array, |units| rescale(units, factor))
            }
            Type::String => read_each::<Decimal128Type>(array, self.invalid_as_null, |text| {
                numeral::decimal(text, precision, scale)
            }),
            _ => None,
        }?;
        Some(with_scale(&units, scale))
    }

    fn to_text(&self, array: &ArrayRef) -> Option<ArrayRef> {
        Some(match self.from {
            Type::Binary | Type::Json | Type::Zone | Type::Enum => array.clone(),
            Type::Uuid => {
                let uuids = array.as_binary_view();
                try_print(uuids.len(), uuids.nulls(), |row, out| {
                    digits::write_uuid(uuids.value(row), out);
                    Some(())
                })?
            }
            Type::Time => print_each::<Int64Type>(array, write_clock),
            Type::Boolean => {
                let words =
                    array.as_boolean().iter().map(|truth| truth.map(|truth| if truth { "true" } else { "false" }));
                Arc::new(BinaryViewArray::from_iter(words))
            }
            Type::Integer => print_each::<Int64Type>(array, digits::write_integer),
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

/// `HH:MM` or `HH:MM:SS`.
fn clock(text: &[u8]) -> Option<i64> {
    let mut seconds = 0;
    for (part, unit) in text.split(|&byte| byte == b':').zip([3600, 60, 1]) {
        let &[tens @ b'0'..=b'5', ones @ b'0'..=b'9'] = part else { return None };
        seconds += i64::from((tens - b'0') * 10 + ones - b'0') * unit;
    }
    matches!(text.len(), 5 | 8).then_some(seconds * MICROS_PER_SECOND)
}

fn write_clock(micros: i64, out: &mut Vec<u8>) {
    let (seconds, fraction) = ((micros / MICROS_PER_SECOND).abs(), (micros % MICROS_PER_SECOND).abs());
    out.extend((micros < 0).then_some(b'-'));
    _ = write!(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if fraction > 0 {
        _ = write!(out, ".{fraction:06}");
    }
}
