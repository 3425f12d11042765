//! Text that a spreadsheet would run. PHP's `Formula` is the reference, and explains the rules.

/// Whether a cell that starts with this byte can need an apostrophe.
#[inline(always)]
pub fn may_start(byte: u8) -> bool {
    const STARTS: [bool; 256] = {
        let (mut starts, mut byte) = ([false; 256], 0);
        while byte < 256 {
            starts[byte] = matches!(byte as u8, 0..=b' ' | b'\'' | b'=' | b'+' | b'-' | b'@' | 0xef);
            byte += 1;
        }
        starts
    };
    STARTS[usize::from(byte)]
}

/// Whether it is a formula, once any apostrophes in front are gone.
pub fn is_formula(cell: &[u8]) -> bool {
    let text = from(from(cell, |byte| byte != b'\''), |byte| byte > b' ');
    match text {
        [b'=', ..] | [0xef, 0xbc, 0x9d | 0x8b | 0x8d | 0xa0, ..] => true,
        [b'@', rest @ ..] => is_active(rest),
        [b'+' | b'-', rest @ ..] => is_active(rest) || !rest.starts_with(b" ") && is_name_or_arithmetic(rest),
        _ => false,
    }
}

fn is_active(text: &[u8]) -> bool {
    memchr::memchr2(b'|', b'=', text).is_some()
        || text.windows(2).any(|pair| pair[0] == b'!' && (pair[1].is_ascii_alphanumeric() || pair[1] == b'$'))
        || from(text, |byte| byte.is_ascii_alphabetic()).contains(&b'(')
}

fn is_name_or_arithmetic(text: &[u8]) -> bool {
    let text = from(text, |byte| byte.is_ascii_alphanumeric());
    let is_operator =
        |pair: &[u8]| matches!(pair[1], b'*' | b'^' | b'&') || pair[1] == b'+' && !matches!(pair[0], b'e' | b'E');
    text.first().is_some_and(u8::is_ascii_alphabetic) || text.windows(2).any(is_operator)
}

/// The text from the first byte that passes the test.
fn from(text: &[u8], test: impl Fn(u8) -> bool) -> &[u8] {
    &text[text.iter().position(|&byte| test(byte)).unwrap_or(text.len())..]
}
