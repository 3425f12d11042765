//! Decimals are 128-bit integers that count units of the column's last digit.

use std::sync::Arc;

use arrow_array::{ArrayRef, Decimal128Array};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::DataType;

pub const MAX_DIGITS: u8 = 38;

pub fn array(units: impl Into<ScalarBuffer<i128>>, nulls: Option<NullBuffer>, scale: i8) -> ArrayRef {
    Arc::new(Decimal128Array::new(units.into(), nulls).with_data_type(DataType::Decimal128(MAX_DIGITS, scale)))
}

/// What units are multiplied by to gain `digits` decimals.
pub fn factor(digits: i8) -> Option<i128> {
    10_i128.checked_pow(u32::try_from(digits).ok()?)
}

/// The checked product. Most decimals fit 64 bits, and then it needs no check, which is several times faster.
#[inline(always)]
pub fn multiply(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

/// At least the magnitude of every value, and about twice the largest at most. `None` unless that fits 64 bits.
pub fn bound(units: &[i128]) -> Option<i64> {
    // An OR finds the highest bit, and vectorises. Only if some values are negative must those be inverted first.
    if let Ok(bits @ 0..) = i64::try_from(units.iter().fold(0, |bits, units| bits | units)) {
        return Some(bits);
    }
    let (low, high) = units.iter().fold((0, 0), |(low, high), &units| {
        let sign = (units as i64) >> 63;
        (low | (units as i64 ^ sign), high | ((units >> 64) as i64 ^ sign))
    });
    low.checked_add(1).filter(|_| high == 0)
}

/// `units`, if they have at most `precision` digits.
#[inline]
pub fn within(units: i128, precision: u8) -> Option<i128> {
    const LIMITS: [u128; MAX_DIGITS as usize + 1] = {
        let mut limits = [1; MAX_DIGITS as usize + 1];
        let mut digits = 1;
        while digits < limits.len() {
            limits[digits] = limits[digits - 1] * 10;
            digits += 1;
        }
        limits
    };
    (units.unsigned_abs() < LIMITS[usize::from(precision)]).then_some(units)
}

/// Reads plain digits with at most `scale` decimals.
pub fn parse(text: &[u8], scale: i8) -> Option<i128> {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let (whole, fraction) = match unsigned.iter().position(|&byte| byte == b'.') {
        Some(point) if point + 1 == unsigned.len() => return None,
        Some(point) => (&unsigned[..point], &unsigned[point + 1..]),
        None => (unsigned, &[][..]),
    };
    if matches!(whole, [] | [b'0', _, ..]) {
        return None;
    }
    let digits = whole.iter().chain(fraction).try_fold(0_i128, |units, byte| {
        byte.is_ascii_digit().then(|| units.checked_mul(10)?.checked_add(i128::from(byte - b'0')))?
    })?;
    let units = digits.checked_mul(factor(scale.checked_sub(i8::try_from(fraction.len()).ok()?)?)?)?;
    within(if unsigned.len() < text.len() { -units } else { units }, MAX_DIGITS)
}

pub fn write(units: i128, scale: i8, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(units.unsigned_abs()).as_bytes();
    let scale = scale as usize;
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
    if units < 0 {
        out.push(b'-');
    }
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if scale > 0 {
        out.push(b'.');
        out.resize(out.len() + scale - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

/// The nearest float.
#[inline]
pub fn to_float(units: i128, scale: i8) -> f64 {
    // Both operands are exact here, so their quotient is correctly rounded.
    if let (..=0x1f_ffff_ffff_ffff, Some(divisor @ ..=1_000_000_000_000_000)) = (units.unsigned_abs(), factor(scale)) {
        return units as i64 as f64 / divisor as i64 as f64;
    }
    format!("{units}e-{scale}").parse().expect("digits and an exponent are a float")
}
