//! What can be said of a cell without PHP's inference, which stays the judge of all the others.

use super::cell::Cell;
use super::short_number;
use crate::values::{decimal, parse};

/// Cells of one shape tell inference the same.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Shape {
    /// The digits before and after the point, the sign, and the form of any exponent, packed.
    Number(u32),
    Date,
    Datetime {
        has_offset: bool,
    },
    Uuid,
    Word,
    /// Text with a digit.
    Code,
}

impl Shape {
    #[inline(always)]
    pub fn of(cell: Cell) -> Option<Self> {
        if let Some((whole, scale)) = short_number::digits(cell) {
            return Some(Self::number(usize::from(cell.source[0] == b'0') << 1, whole, scale));
        }
        let cell = cell.bytes();
        if !matches!(cell, [b'0'..=b'9' | b'-', ..]) {
            Self::of_text(cell).or_else(|| parse::uuid(cell).map(|_| Self::Uuid))
        } else if let Some((_, has_offset)) = parse::local_datetime(cell) {
            Some(if cell.len() == "YYYY-MM-DD".len() { Self::Date } else { Self::Datetime { has_offset } })
        } else {
            Self::of_number(cell).or_else(|| parse::uuid(cell).map(|_| Self::Uuid))
        }
    }

    fn of_number(cell: &[u8]) -> Option<Self> {
        let unsigned = cell.strip_prefix(b"-").unwrap_or(cell);
        let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let whole = digits(unsigned);
        let (scale, exponent) = match &unsigned[whole..] {
            [b'.', rest @ ..] => (Some(digits(rest)).filter(|&scale| scale > 0)?, &rest[digits(rest)..]),
            rest => (0, rest),
        };
        let is_usual = (1..=parse::EXACT_DIGITS).contains(&whole) && (unsigned[0] != b'0' || whole == 1) && scale < 64;
        let exponent = match exponent {
            [] if cell != b"-0" && (cell.len() <= SHORT || exact_float(cell).is_some()) => 0,
            // Without a sign it may be a code.
            [b'e' | b'E', sign @ (b'+' | b'-'), ..] if parse::float(cell).is_some() => 1 + usize::from(*sign == b'-'),
            _ => return None,
        };
        // The point in 1.234 might group thousands, and that in 0.234 cannot.
        let flags = || exponent << 2 | usize::from(unsigned[0] == b'0') << 1 | (cell.len() - unsigned.len());
        is_usual.then(|| Self::number(flags(), whole, scale))
    }

    fn number(flags: usize, whole: usize, scale: usize) -> Self {
        Self::Number((flags << 16 | whole << 8 | scale) as u32)
    }

    /// For a cell that starts with a letter, and not as a boolean, a float, a UUID, a date, a null marker or an
    /// amount of money can.
    pub fn of_text(cell: &[u8]) -> Option<Self> {
        #[rustfmt::skip]
        let is_reserved = |start: &[u8; 3]| matches!(
            &start.map(|byte| byte | 0x20),
            b"tru" | b"fal" | b"nan" | b"inf" | b"jan" | b"feb" | b"mar" | b"apr" | b"may" | b"jun" | b"jul" | b"aug"
                | b"sep" | b"oct" | b"nov" | b"dec"
        );
        // Of the other characters, some spaces, signs and digits occur in numbers.
        let is_letter = matches!(cell, [b'a'..=b'z' | b'A'..=b'Z' | 0xc3..=0xe1 | 0xe3..=0xee | 0xf0.., ..]);
        let is_text = is_letter
            && !cell.first_chunk().is_some_and(is_reserved)
            && cell.first_chunk::<8>().is_none_or(|start| !start.iter().all(u8::is_ascii_hexdigit))
            && (cell[0] | 0x20 != b'n' || cell.trim_ascii_end().len() > 4);
        if !is_text {
            return None;
        }
        match cell {
            _ if !cell.iter().any(u8::is_ascii_digit) => Some(Self::Word),
            [_, b'$', ..] | [_, _, b'$', ..] | [_, b'A'..=b'Z', b'A'..=b'Z', b' ', ..] => None,
            _ => Some(Self::Code),
        }
    }
}

/// A number of this many bytes has no digit that a float would lose.
const SHORT: usize = 16;

/// As [`parse::float`], but `None` too where PHP's `Scalars::isLongFraction()` may hold.
#[inline]
pub fn exact_float(text: &[u8]) -> Option<f64> {
    parse::float(text).filter(|&value| {
        text.len() <= SHORT || value.abs() < 1e11 && text.len() <= 18 || keeps_every_digit(text, value) == Some(true)
    })
}

fn keeps_every_digit(text: &[u8], value: f64) -> Option<bool> {
    // The zeros of a small number are no digits to lose.
    let leading = text.iter().take_while(|byte| matches!(byte, b'-' | b'0' | b'.')).count();
    let most = if value.abs() < 1. { 17 } else { 18 };
    if value.abs() < 1e11 && text.len() - leading <= most || memchr::memchr2(b'e', b'E', text).is_some() {
        return Some(true);
    }
    let text = &text[..=text.iter().rposition(|&byte| byte != b'0')?];
    if text.len() <= SHORT {
        return Some(true);
    }
    // The float is `mantissa / 2^shift`, and must be within half a unit of the last digit.
    let scale = text.len() - 1 - memchr::memchr(b'.', text)?;
    let units = decimal::parse(text, i8::try_from(scale).ok()?)?.unsigned_abs();
    let bits = value.abs().to_bits();
    let (mantissa, shift) = (u128::from(bits & ((1 << 52) - 1) | 1 << 52), 1075_u32.checked_sub((bits >> 52) as u32)?);
    let one = 1_u128.checked_shl(shift)?;
    let scaled = mantissa.checked_mul(10_u128.checked_pow(scale as u32)?)?;
    Some(scaled.abs_diff(units.checked_mul(one)?) < one / 2)
}
