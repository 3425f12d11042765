//! Unsigned numbers of up to eight bytes, read as one word. A loop over their digits would end at another place in
//! every row, and mispredicting that costs more than the parsing. `None` leaves the cell to the general parser.

use super::cell::Cell;

const ONES: u64 = u64::from_le_bytes([1; 8]);
const HIGH_BITS: u64 = ONES << 7;

/// The cell's bytes less `'0'`, with the last in the highest byte and zeros in front.
#[inline(always)]
fn word(cell: Cell) -> Option<u64> {
    let bytes = cell.source.first_chunk::<8>().filter(|_| (1..=8).contains(&cell.length))?;
    Some((u64::from_le_bytes(*bytes) ^ (ONES * u64::from(b'0'))) << (8 * (8 - cell.length)))
}

#[inline(always)]
fn value(digits: u64) -> Option<u64> {
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    ((digits.wrapping_add(ONES * (128 - 10)) | digits) & HIGH_BITS == 0)
        .then(|| (fours & 0xffff) * 10_000 + (fours >> 32))
}

#[inline(always)]
pub fn integer(cell: Cell) -> Option<i64> {
    let value = value(word(cell)?)?;
    ((cell.source[0] != b'0') | (cell.length == 1)).then_some(value as i64)
}

#[inline(always)]
pub fn float(cell: Cell, point: u8) -> Option<f64> {
    const POWERS: [f64; 8] = [1., 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

    let word = word(cell)?;
    let others = word ^ (ONES * u64::from(point ^ b'0'));
    let points = others.wrapping_sub(ONES) & !others & HIGH_BITS;
    if points == 0 {
        return integer(cell).map(|value| value as f64);
    }
    let point = points.trailing_zeros() as usize / 8;
    let (decimals, before) = (7 - point, (1_u64 << (8 * point)) - 1);
    let whole_digits = cell.length - 1 - decimals;
    let value = value((word & before) << 8 | word & !(before << 8 | 0xff))?;
    let is_plain = (decimals > 0) & (whole_digits > 0) & ((cell.source[0] != b'0') | (whole_digits == 1));
    // Both operands are exact, so their quotient is correctly rounded.
    is_plain.then(|| value as i64 as f64 / POWERS[decimals])
}

/// The digits before and after the point, in a cell that [`float`] reads.
#[inline(always)]
pub fn digits(cell: Cell) -> Option<(usize, usize)> {
    let word = word(cell)?;
    let others = (word.wrapping_add(ONES * (128 - 10)) | word) & HIGH_BITS;
    let (whole, scale) = if others == 0 {
        (cell.length, 0)
    } else {
        let point = others.trailing_zeros() as usize / 8;
        let is_point = others.is_power_of_two() && (word >> (8 * point)) as u8 == b'.' ^ b'0';
        (is_point && point < 7).then(|| (cell.length + point - 8, 7 - point))?
    };
    ((whole == 1) | (whole > 1) & (cell.source[0] != b'0')).then_some((whole, scale))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::parse;

    #[test]
    fn it_reads_every_short_unsigned_number_as_the_general_parser_does() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..300_000 {
            let source = [(); 9].map(|()| b"0001234567899../:,e\xff"[rng.usize(..20)]);
            let cell = Cell { source: &source, length: rng.usize(1..=8), is_marked: false };
            assert_eq!(integer(cell), parse::integer(cell.bytes()), "{}", cell.bytes().escape_ascii());
            let general = parse::float(cell.bytes()).filter(|_| !cell.bytes().contains(&b'e'));
            assert_eq!(float(cell, b'.'), general, "{}", cell.bytes().escape_ascii());
            let mut parts = cell.bytes().split(|&byte| byte == b'.').map(<[u8]>::len);
            let lengths = general.and(parts.next()).map(|whole| (whole, parts.next().unwrap_or(0)));
            assert_eq!(digits(cell), lengths, "{}", cell.bytes().escape_ascii());
        }
    }
}
