//! Numbers with a decimal comma, grouped thousands or an accountant's minus. PHP's `RegionalNumber` reads more.

/// Longer cells are left to PHP.
pub const LONGEST: usize = 64;

/// The same number with a decimal point and no grouping. It is still to be validated.
#[inline]
pub fn plain<'b>(text: &[u8], point: Option<u8>, buffer: &'b mut [u8; LONGEST]) -> Option<&'b [u8]> {
    if text.len() > LONGEST {
        return None;
    }
    let mut length = 0;
    let mut push = |bytes: &[u8]| {
        for &byte in bytes {
            buffer[length] = byte;
            length += 1;
        }
    };
    let (sign, unsigned): (&[u8], _) = match text {
        [b'-', rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => (b"-", rest),
        [b'+', rest @ ..] => (b"+", rest),
        [b'(', inner @ .., b')'] | [inner @ .., b'-'] if !is_year(inner) => (b"-", inner),
        _ => (b"", text),
    };
    let (first, mut rest) = split_digits(unsigned);
    let initial = *first.first()?;
    push(sign);
    push(first);

    let mark = grouping_mark(rest, point);
    if let Some(mark) = mark {
        // In India all groups but the last have two digits.
        let (mut are_thousands, mut are_lakhs, mut last) = (first.len() <= 3, first.len() <= 2 && mark == b",", 2);
        while let Some(after) = rest.strip_prefix(mark) {
            let group;
            (group, rest) = split_digits(after);
            (are_thousands, are_lakhs, last) = (are_thousands && group.len() == 3, are_lakhs && last == 2, group.len());
            push(group);
        }
        (initial != b'0' && last == 3 && (are_thousands || are_lakhs)).then_some(())?;
    }
    if let Some(after) = point.and_then(|point| rest.strip_prefix(&[point])) {
        let fraction;
        (fraction, rest) = split_digits(after);
        fraction.first()?;
        push(b".");
        push(fraction);
    }
    match rest {
        [] => {}
        [b'e' | b'E', ..] if mark.is_none() && point.is_some() => push(rest),
        _ => return None,
    }
    Some(&buffer[..length])
}

/// Whether the point might group thousands, as in 1.200.
#[inline]
pub fn has_open_point(text: &[u8]) -> bool {
    let unsigned = if let [b'+' | b'-', rest @ ..] = text { rest } else { text };
    unsigned.len() <= "123.456".len() && matches!(unsigned, [b'1'..=b'9', .., b'.', _, _, _])
}

/// (1990) and 1990- are no negative numbers.
pub fn is_year(digits: &[u8]) -> bool {
    matches!(digits, [b'1', b'9', b'0'..=b'9', b'0'..=b'9'] | [b'2', b'0', b'0'..=b'9', b'0'..=b'9'])
}

#[inline(always)]
pub fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

/// Spaces of every width, apostrophes, or whichever of point and comma does not mark decimals.
#[inline(always)]
fn grouping_mark(text: &[u8], point: Option<u8>) -> Option<&[u8]> {
    let length = match *text {
        [mark @ (b'.' | b','), ..] if point.is_some_and(|point| point != mark) => 1,
        [b' ' | b'\'', ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xe2, 0x80, 0xaf | 0x89 | 0x99, ..] => 3,
        _ => return None,
    };
    Some(&text[..length])
}
