//! Which values inference cannot tell apart, so that the first may stand for the others. `None` stands for itself alone.

use super::builder::{FLOAT_DIGITS, significant};
use crate::values::parse::{self, EXACT_DIGITS};

/// Longer numbers fit no decimal, and are rare.
const LONGEST_NUMBER: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Null,
    Boolean,
    Array,
    Object,
    Text,
    RegionalDate,
    Number(Digits),
    /// An integer that no float holds.
    LongInteger(Digits),
    QuotedNumber(Digits),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Digits {
    is_negative: bool,
    whole: u8,
    /// With the point.
    fraction: u8,
}

/// For a value that is no string and no container.
pub fn of_word(text: &[u8]) -> Option<Class> {
    match text[0] {
        b'n' => return Some(Class::Null),
        b't' | b'f' => return Some(Class::Boolean),
        _ => {}
    }
    let digits = digits(text)?;
    if text.len() <= EXACT_DIGITS {
        return Some(Class::Number(digits));
    }
    if digits.fraction > 0 {
        return (significant(text).count() <= FLOAT_DIGITS).then_some(Class::Number(digits));
    }
    let value = parse::integer(text)?;
    if value as f64 as i128 == i128::from(value) {
        return Some(Class::Number(digits));
    }
    // With fewer digits, it may still be how a float is printed.
    (usize::from(digits.whole) > FLOAT_DIGITS && value % 10 != 0).then_some(Class::LongInteger(digits))
}

pub fn of_string(text: &[u8]) -> Option<Class> {
    if !matches!(text.first(), Some(b'0'..=b'9' | b'+' | b'-' | b'.' | ..=b' ')) {
        return Some(Class::Text);
    }
    if let Some(digits) = digits(text) {
        return Some(Class::QuotedNumber(digits));
    }
    let trimmed = std::str::from_utf8(text).ok()?.trim_matches(|letter| letter <= ' ');
    trimmed.parse::<f64>().is_err().then(|| if is_regional_date(text) { Class::RegionalDate } else { Class::Text })
}

/// Of a number with no exponent. After a minus, leading zeros would not count.
fn digits(text: &[u8]) -> Option<Digits> {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let (whole, fraction) = unsigned.split_at(unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let is_plain = match fraction {
        [] => true,
        [b'.', places @ ..] => places.iter().all(u8::is_ascii_digit),
        _ => false,
    };
    let is_negative = unsigned.len() < text.len();
    (is_plain && !whole.is_empty() && text.len() <= LONGEST_NUMBER && !(is_negative && matches!(whole, [b'0', _, ..])))
        .then_some(Digits { is_negative, whole: whole.len() as u8, fraction: fraction.len() as u8 })
}

fn is_regional_date(text: &[u8]) -> bool {
    let Some(mark) = text.iter().take(3).find(|byte| !byte.is_ascii_digit()) else { return false };
    let mut parts = text.splitn(3, |byte| byte == mark);
    let (Some([_, ..]), Some(month), Some([c1, c2, b'0'..=b'9', b'0'..=b'9', rest @ ..])) =
        (parts.next(), parts.next(), parts.next())
    else {
        return false;
    };
    b"./ -".contains(mark)
        && matches!(month, [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'] | [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z'])
        && matches!(&[*c1, *c2], b"19" | b"20")
        && !rest.first().is_some_and(|&next| next.is_ascii_alphanumeric() || next == b'_')
}
