//! Floats as PHP prints them.

use super::digits;

/// The significant digits of a finite float, and the power of ten of the first.
pub struct Digits {
    buffer: [u8; 24],
    length: usize,
    pub exponent: i32,
}

impl Digits {
    /// The fewest digits that read back as `value`.
    pub fn shortest(value: f64) -> Self {
        let mut buffer = zmij::Buffer::new();
        Self::of(buffer.format_finite(value.abs()))
    }

    fn of(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let point = mantissa.find('.').unwrap_or(mantissa.len()) as i32;
        let exponent = exponent.parse::<i32>().expect("a printed exponent") + point - 1;
        let mut found = Self { buffer: [b'0'; 24], length: 0, exponent };
        for digit in mantissa.bytes().filter(|&byte| byte != b'.') {
            if found.length == 0 && digit == b'0' {
                found.exponent -= 1;
            } else {
                found.buffer[found.length] = digit;
                found.length += 1;
            }
        }
        match found.digits().iter().rposition(|&digit| digit != b'0') {
            Some(last) => Self { length: last + 1, ..found },
            None => Self { length: 1, exponent: 0, ..found },
        }
    }

    pub fn digits(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    fn write(&self, letter: char, whole_suffix: &[u8], out: &mut Vec<u8>) {
        let digits = self.digits();
        if self.exponent < -4 || self.exponent >= 17 {
            out.extend_from_slice(&[digits[0], b'.']);
            out.extend_from_slice(if digits.len() > 1 { &digits[1..] } else { b"0" });
            out.extend_from_slice(format!("{letter}{:+}", self.exponent).as_bytes());
        } else if self.exponent < 0 {
            out.extend_from_slice(&b"0.000"[..(1 - self.exponent) as usize]);
            out.extend_from_slice(digits);
        } else {
            let whole = self.exponent as usize + 1;
            out.extend((0..whole).map(|place| digits.get(place).unwrap_or(&b'0')));
            if digits.len() > whole {
                out.push(b'.');
                out.extend_from_slice(&digits[whole..]);
            } else {
                out.extend_from_slice(whole_suffix);
            }
        }
    }
}

/// The text in files: it reads back as the same float, and never as an integer.
#[inline]
pub fn write_exact(value: f64, out: &mut Vec<u8>) {
    if let Some((whole, millionths)) = as_short_decimal(value) {
        digits::write_whole(whole, out);
        digits::write_fraction(millionths, out);
    } else if (1e-4..1e15).contains(&value.abs()) {
        out.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
    } else if write_sign_or_name(value, out) {
        Digits::shortest(value).write('e', b".0", out);
    }
}

/// The text of a cast: the same digits, spelled as PHP's string cast spells them.
pub fn write_cast(value: f64, out: &mut Vec<u8>) {
    if !write_sign_or_name(value, out) {
        return;
    }
    let Some((whole, millionths)) = as_short_decimal(value.abs()) else {
        return Digits::shortest(value).write('E', b"", out);
    };
    digits::write_whole(whole, out);
    if millionths > 0 {
        digits::write_fraction(millionths, out);
    }
}

/// The whole part and the millionths, which have at most 14 digits together. No two decimals of up to 15 digits are
/// the same float, so one that reads back is the shortest.
#[inline]
fn as_short_decimal(value: f64) -> Option<(u64, u64)> {
    let millionths = (value * 1e6 + 0.5) as i64;
    let is_short = (1e-4..digits::LIMIT as f64).contains(&value) && millionths as f64 / 1e6 == value;
    is_short.then_some((millionths as u64 / 1_000_000, millionths as u64 % 1_000_000))
}

/// Returns whether digits must follow.
fn write_sign_or_name(value: f64, out: &mut Vec<u8>) -> bool {
    if value.is_nan() {
        out.extend_from_slice(b"NAN");
        return false;
    }
    if value.is_sign_negative() {
        out.push(b'-');
    }
    if value.is_infinite() {
        out.extend_from_slice(b"INF");
    }
    value.is_finite()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_with_few_decimals_print_their_shortest_digits() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..100_000 {
            let (digits, decimals) = (rng.u32(1..16), rng.i32(0..9));
            let (value, mut text) =
                ((rng.u64(..10_u64.pow(digits)) as f64 / 10_f64.powi(decimals)).max(1e-4), Vec::new());
            write_exact(value, &mut text);
            assert_eq!(text, format!("{value:?}").as_bytes());
        }
    }
}
