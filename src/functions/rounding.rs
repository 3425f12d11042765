use std::cmp::Ordering;

use serde::Deserialize;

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
}

impl Rounding {
    /// Rounds the digits that `value` prints as, so 1.005 counts as a tie although its float is a little less.
    pub fn round(self, value: f64, scale: u16) -> f64 {
        if !value.is_finite() {
            return value;
        }
        let Digits { digits, exponent } = Digits::shortest(value);
        let kept = exponent + 1 + i32::from(scale);
        if value == 0.0 || kept >= digits.len() as i32 {
            return value + 0.0;
        }
        let (head, dropped) = digits.split_at(kept.max(0) as usize);
        let units = head.iter().fold(0_i64, |units, digit| units * 10 + i64::from(digit - b'0'));
        let to_half = if kept < 0 { Ordering::Less } else { dropped.cmp(b"5") };
        let positive = value > 0.0;
        let away_from_zero = match self {
            Self::Up => true,
            Self::Down => false,
            Self::Ceiling => positive,
            Self::Floor => !positive,
            _ if to_half.is_ne() => to_half.is_gt(),
            Self::HalfUp => true,
            Self::HalfDown => false,
            Self::HalfCeiling => positive,
            Self::HalfFloor => !positive,
            Self::HalfEven => units % 2 == 1,
        };
        let units = (units + i64::from(away_from_zero)) * if positive { 1 } else { -1 };
        format!("{units}e-{scale}").parse().expect("digits and an exponent are a float")
    }
}
