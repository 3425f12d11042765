//! Numbers in text, as PHP's casts read them: with white space around them, a plus sign or leading zeros.

use super::reading::{Reading, Unread, split_while, trim};
use crate::values::{decimal, parse};

pub struct Numeral<'a> {
    /// Without the white space.
    text: &'a [u8],
    whole: &'a [u8],
    pub fraction: &'a [u8],
    has_exponent: bool,
}

impl<'a> Numeral<'a> {
    /// `None` unless PHP's `is_numeric()` holds.
    pub fn of(text: &'a [u8]) -> Option<Self> {
        let text = trim(text, |byte| matches!(byte, b' ' | b'\t'..=b'\r'));
        let (whole, rest) = split_while(unsigned(text), u8::is_ascii_digit);
        let (fraction, rest) =
            rest.strip_prefix(b".").map_or((&[][..], rest), |rest| split_while(rest, u8::is_ascii_digit));
        let ends_well = match rest {
            [] => true,
            [b'e' | b'E', exponent @ ..] => {
                matches!(split_while(unsigned(exponent), u8::is_ascii_digit), ([_, ..], []))
            }
            _ => false,
        };
        (ends_well && whole.len() + fraction.len() > 0).then_some(Self {
            text,
            whole,
            fraction,
            has_exponent: !rest.is_empty(),
        })
    }

    /// The digits up to `scale` decimals, without the others.
    fn units(&self, scale: usize) -> Option<i128> {
        let decimals = self.fraction.iter().chain(std::iter::repeat(&b'0')).take(scale);
        let append = |units: i128, digit: &u8| decimal::multiply(units, 10)?.checked_add((digit - b'0').into());
        let units = self.whole.iter().chain(decimals).try_fold(0, append).filter(|_| !self.has_exponent)?;
        Some(units * self.sign())
    }

    fn sign(&self) -> i128 {
        if self.text[0] == b'-' { -1 } else { 1 }
    }
}

fn unsigned(text: &[u8]) -> &[u8] {
    if let [b'+' | b'-', rest @ ..] = text { rest } else { text }
}

/// Decimals are cut off.
#[inline]
pub fn integer(text: &[u8]) -> Reading<i64> {
    parse::integer(text).map_or_else(
        || {
            Numeral::of(text)
                .ok_or(Unread::Invalid)?
                .units(0)
                .and_then(|units| units.try_into().ok())
                .ok_or(Unread::Unusual)
        },
        Ok,
    )
}

#[inline]
pub fn float(text: &[u8]) -> Reading<f64> {
    parse::float(text).map_or_else(
        || match Numeral::of(text) {
            Some(numeral) => {
                fast_float2::parse(numeral.text).ok().filter(|value: &f64| value.is_finite()).ok_or(Unread::Unusual)
            }
            None if matches!(text, b"NAN" | b"INF" | b"-INF") => Err(Unread::Unusual),
            None => Err(Unread::Invalid),
        },
        Ok,
    )
}

/// Surplus decimals round half away from zero.
pub fn decimal(text: &[u8], precision: u8, scale: i8) -> Reading<i128> {
    let numeral = Numeral::of(text).ok_or(Unread::Invalid)?;
    let carry = i128::from(numeral.fraction.get(scale as usize).is_some_and(|&digit| digit >= b'5')) * numeral.sign();
    let units = numeral.units(scale as usize).and_then(|units| units.checked_add(carry)).ok_or(Unread::Unusual)?;
    decimal::within(units, precision).ok_or(Unread::Invalid)
}
