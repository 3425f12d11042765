//! Short numbers as text, eight digits at once and without a copy of unknown length.

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

pub const LIMIT: u64 = 100_000_000;

#[inline]
pub fn write_integer(value: i64, out: &mut Vec<u8>) {
    match u64::try_from(value) {
        Ok(value @ ..LIMIT) => write_whole(value, out),
        _ => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
    }
}

/// For a value below [`LIMIT`].
#[inline]
pub fn write_whole(value: u64, out: &mut Vec<u8>) {
    let digits = eight_digits(value);
    let leading_zeros = (digits.trailing_zeros() / 8).min(7);
    append((digits | ZEROS) >> (8 * leading_zeros), 8 - leading_zeros, out);
}

/// A point and the millionths, without their trailing zeros but with at least one digit.
#[inline]
pub fn write_fraction(millionths: u64, out: &mut Vec<u8>) {
    let digits = eight_digits(millionths) >> 8;
    append((digits | ZEROS) & !0xff | u64::from(b'.'), (8 - digits.leading_zeros() / 8).max(2), out);
}

pub fn hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
}

#[inline]
pub fn write_uuid(bytes: &[u8], out: &mut Vec<u8>) {
    for (place, byte) in bytes.iter().enumerate() {
        out.extend(matches!(place, 4 | 6 | 8 | 10).then_some(b'-'));
        out.extend(hex(*byte));
    }
}

/// One digit in each byte, the first in the lowest. Each step divides all lanes by multiplying.
#[inline]
fn eight_digits(value: u64) -> u64 {
    let fours = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let pairs = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | ((pairs - 10 * tens) << 8)
}

#[inline]
fn append(text: u64, length: u32, out: &mut Vec<u8>) {
    let end = out.len() + length as usize;
    out.extend_from_slice(&text.to_le_bytes());
    out.truncate(end);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_print_as_the_standard_library_prints_them() {
        let mut rng = fastrand::Rng::with_seed(1);
        for value in
            (-10..20_000).chain((0..50_000).map(|_| rng.i64(0..2 * LIMIT as i64))).chain([99_999_999, 100_000_000])
        {
            let mut text = Vec::new();
            write_integer(value, &mut text);
            assert_eq!(text, value.to_string().as_bytes());
        }
    }
}
