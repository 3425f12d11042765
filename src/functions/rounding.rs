use std::cmp::Ordering;

use arrow_buffer::i256;
use serde::Deserialize;

use crate::values::decimal;
use crate::values::float_text::Digits;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rounding {
    Up,
    Down,
    Ceiling,
    Floor,
    HalfUp,
    HalfDown,
    HalfCeiling,
    HalfFloor,
    HalfEven,
    HalfOdd,
}

impl Rounding {
    /// Rounds the digits that `value` prints as, so 1.005 counts as a tie although its float is a little less.
    pub fn round(self, value: f64, scale: u16) -> f64 {
        if let Some(rounded) = self.round_plainly(value, scale) {
            return rounded;
        }
        if !value.is_finite() {
            return value;
        }
        let shortest = Digits::shortest(value);
        let (digits, kept) = (shortest.digits(), shortest.exponent + 1 + i32::from(scale));
        if value == 0.0 || kept >= digits.len() as i32 {
            return value + 0.0;
        }
        let (head, dropped) = digits.split_at(kept.max(0) as usize);
        let units = head.iter().fold(0_i64, |units, digit| units * 10 + i64::from(digit - b'0'));
        let to_half = if kept < 0 { Ordering::Less } else { dropped.cmp(b"5") };
        let units = units + i64::from(self.goes_away_from_zero(value > 0.0, to_half, units % 2 == 1));
        let units = if value > 0.0 { units } else { -units };
        match i8::try_from(scale) {
            Ok(scale) => decimal::to_float(units.into(), scale),
            Err(_) => format!("{units}e-{scale}").parse().expect("digits and an exponent are a float"),
        }
    }

    /// The units of the last of `scale` decimals that a float has once it is rounded. `None` past 15 digits.
    #[inline]
    pub fn to_units(self, value: f64, scale: i8) -> Option<i128> {
        // Up to 15 digits survive a float, so the product is within rounding of the units.
        let units = self.round(value, scale as u16) * 10_i64.checked_pow(scale as u32).filter(|_| scale <= 15)? as f64;
        (units.abs() < 1e15).then(|| ((units + 0.5_f64.copysign(units)) as i64).into())
    }

    /// Where the product is small and far from a tie, its error cannot change the outcome.
    #[inline]
    fn round_plainly(self, value: f64, scale: u16) -> Option<f64> {
        let factor = 10_u32.checked_pow(scale.into()).map(f64::from)?;
        let scaled = value * factor;
        let to_nearest = !matches!(self, Self::Up | Self::Down | Self::Ceiling | Self::Floor);
        let nearest = (scaled + 0.5_f64.copysign(scaled)) as i64 as f64;
        (to_nearest && scaled.abs() < 1e12 && (scaled - nearest).abs() < 0.499).then(|| nearest / factor)
    }

    /// The divisor must be positive.
    pub fn divide(self, units: i128, divisor: i128) -> i128 {
        let (quotient, rest) = (units / divisor, (units % divisor).abs());
        let away = rest != 0 && self.goes_away_from_zero(units > 0, rest.cmp(&(divisor - rest)), quotient % 2 != 0);
        quotient + if away { units.signum() } else { 0 }
    }

    /// `dividend * 10^shift / divisor`. `None` for a zero divisor, or past 38 digits.
    #[inline]
    pub fn quotient(self, dividend: i256, divisor: i128, shift: i32) -> Option<i128> {
        let narrow = || {
            let factor = decimal::factor(shift.abs().try_into().ok()?)?;
            let (above, below) = if shift < 0 { (1, factor) } else { (factor, 1) };
            let dividend = decimal::multiply(dividend.to_i128()?, above * divisor.signum())?;
            Some(self.divide(dividend, decimal::multiply(divisor.checked_abs()?, below)?))
        };
        if divisor == 0 {
            return None;
        }
        let units = narrow().or_else(|| self.wide_quotient(dividend, i256::from_i128(divisor), shift))?;
        decimal::within(units, decimal::MAX_DIGITS)
    }

    #[cold]
    fn wide_quotient(self, dividend: i256, divisor: i256, shift: i32) -> Option<i128> {
        let positive = dividend.is_negative() == divisor.is_negative();
        let shifted = |units: i256, digits: i32| {
            units.checked_abs()?.checked_mul(i256::from_i128(10).checked_pow(digits.max(0) as u32)?)
        };
        let (dividend, divisor) = (shifted(dividend, shift)?, shifted(divisor, -shift)?);
        let (size, rest) = (dividend.checked_div(divisor)?.to_i128()?, dividend.checked_rem(divisor)?);
        let away = rest != i256::ZERO && self.goes_away_from_zero(positive, rest.cmp(&(divisor - rest)), size % 2 != 0);
        size.checked_add(away.into()).map(|size| if positive { size } else { -size })
    }

    fn goes_away_from_zero(self, positive: bool, to_half: Ordering, odd: bool) -> bool {
        match self {
            Self::Up => true,
            Self::Down => false,
            Self::Ceiling => positive,
            Self::Floor => !positive,
            _ if to_half.is_ne() => to_half.is_gt(),
            Self::HalfUp => true,
            Self::HalfDown => false,
            Self::HalfCeiling => positive,
            Self::HalfFloor => !positive,
            Self::HalfEven => odd,
            Self::HalfOdd => !odd,
        }
    }
}
