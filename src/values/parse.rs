//! Readers for the plainest spelling of each type. `None` means "ask PHP", not "invalid": PHP accepts all that
//! these do, with the same value, and more.

use super::calendar::{Date, MICROS_PER_SECOND, SECONDS_PER_DAY};

/// A float holds every integer of this many digits.
pub const EXACT_DIGITS: usize = 15;

#[inline]
fn number(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0, |value, byte| byte.is_ascii_digit().then(|| value * 10 + u64::from(byte - b'0')))
}

#[inline]
pub fn integer(text: &[u8]) -> Option<i64> {
    match text {
        [b'0'] => Some(0),
        [b'1'..=b'9', ..] if text.len() <= 19 => i64::try_from(number(text)?).ok(),
        [b'-', b'1'..=b'9', ..] if text.len() <= 20 => 0_i64.checked_sub_unsigned(number(&text[1..])?),
        _ => None,
    }
}

#[inline]
pub fn float(text: &[u8]) -> Option<f64> {
    const POWERS: [f64; EXACT_DIGITS] = [1., 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    if text == b"-0" || !matches!(unsigned, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..]) {
        return None;
    }
    if unsigned.len() > EXACT_DIGITS {
        return long_float(text);
    }
    let (mut digits, mut point) = (0_i64, None);
    for (place, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if point.is_none() && place + 1 < unsigned.len() => point = Some(place),
            _ => return long_float(text),
        }
    }
    // Both operands are exact, so their quotient is correctly rounded.
    let value = digits as f64 / POWERS[point.map_or(0, |point| unsigned.len() - point - 1)];
    Some(if unsigned.len() < text.len() { -value } else { value })
}

fn long_float(text: &[u8]) -> Option<f64> {
    let mark = text.iter().position(|byte| matches!(byte, b'.' | b'e' | b'E'))?;
    if text[mark] == b'.' && !text.get(mark + 1)?.is_ascii_digit() {
        return None;
    }
    fast_float2::parse::<f64, _>(text).ok().filter(|value| value.is_normal())
}

pub fn boolean(text: &[u8]) -> Option<bool> {
    let truth = text.eq_ignore_ascii_case(b"true");
    (truth || text.eq_ignore_ascii_case(b"false")).then_some(truth)
}

#[inline]
fn two_digits(tens: u8, ones: u8) -> Option<u32> {
    let (tens, ones) = (tens.wrapping_sub(b'0'), ones.wrapping_sub(b'0'));
    (tens < 10 && ones < 10).then(|| u32::from(tens * 10 + ones))
}

/// `YYYY-MM-DD`, as days.
#[inline(always)]
pub fn date(text: &[u8]) -> Option<i32> {
    let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text else { return None };
    let year = i64::from(two_digits(y1, y2)? * 100 + two_digits(y3, y4)?);
    let days = Date { year, month: two_digits(m1, m2)?, day: two_digits(d1, d2)? }.to_days()?;
    (year > 0).then_some(days as i32)
}

/// A date, then perhaps `THH:MM:SS` (or with a space), up to six decimals and `Z` or `±HH:MM`; as microseconds.
/// Also whether the text has an offset. Without one, the microseconds are those of its clock.
#[inline(always)]
pub fn local_datetime(text: &[u8]) -> Option<(i64, bool)> {
    let (day, clock) = text.split_at_checked(10)?;
    let midnight = i64::from(date(day)?) * SECONDS_PER_DAY;
    let &[b'T' | b' ', h1, h2, b':', m1, m2, b':', s1, s2, ref rest @ ..] = clock else {
        return clock.is_empty().then_some((midnight * MICROS_PER_SECOND, false));
    };
    let (hour @ ..24, minute @ ..60, second @ ..60) = (two_digits(h1, h2)?, two_digits(m1, m2)?, two_digits(s1, s2)?)
    else {
        return None;
    };
    let (micros, zone) = match rest {
        [b'.', rest @ ..] => {
            let places @ 1..=6 = rest.iter().take_while(|byte| byte.is_ascii_digit()).count() else { return None };
            (number(&rest[..places])? as i64 * 10_i64.pow(6 - places as u32), &rest[places..])
        }
        _ => (0, rest),
    };
    let offset = match *zone {
        [] | [b'Z'] => 0,
        [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] => {
            let (hours @ ..15, minutes @ ..60) = (two_digits(h1, h2)?, two_digits(m1, m2)?) else { return None };
            i64::from(hours * 3600 + minutes * 60) * if sign == b'-' { -1 } else { 1 }
        }
        _ => return None,
    };
    let seconds = midnight + i64::from(hour * 3600 + minute * 60 + second) - offset;
    Some((seconds * MICROS_PER_SECOND + micros, !zone.is_empty()))
}

pub fn uuid(text: &[u8]) -> Option<[u8; 16]> {
    if text.len() != 36 {
        return None;
    }
    let mut bits = 0_u128;
    for (place, &byte) in text.iter().enumerate() {
        match (place, byte) {
            (8 | 13 | 18 | 23, b'-') => {}
            (8 | 13 | 18 | 23, _) => return None,
            _ => bits = bits << 4 | u128::from(char::from(byte).to_digit(16)?),
        }
    }
    Some(bits.to_be_bytes())
}

/// Whether `text` is a JSON object or array.
pub fn is_json(text: &[u8]) -> bool {
    matches!(text, [b'{', .., b'}'] | [b'[', .., b']']) && serde_json::from_slice::<serde_json::Value>(text).is_ok()
}
