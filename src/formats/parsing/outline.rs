//! For cells that have no `Shape`, such as regional numbers and dates: those with digits in the same places tell
//! inference the same, unless the value of the digits matters to it.

use super::cell::trim_spaces;
use super::regional_date::{Moment, RegionalDate};
use super::regional_number::is_year;
use crate::values::parse::EXACT_DIGITS;

/// Longer cells are text, and seldom alike.
const LONGEST: usize = 64;

/// Appends what a cell has in common with all that it can stand for. `None` if it stands only for itself.
/// `formatted` is what the user's date formats make of it.
pub fn write(cell: &[u8], formatted: Option<Moment>, outline: &mut Vec<u8>) -> Option<()> {
    let text = trim_spaces(cell);
    if cell.len() > LONGEST || matches!(text, [b'[' | b'{', ..]) {
        return None;
    }
    // The lengths of the first runs of digits.
    let (mut runs, mut run, mut digits, mut previous) = ([0_u8; 5], 0, 0, b' ');
    let (mut has_letter, mut has_colon) = (false, false);
    for &byte in cell {
        if byte.is_ascii_digit() {
            run += usize::from(digits > 0 && !previous.is_ascii_digit());
            runs[run.min(4)] += 1;
            outline.push(if digits == 0 && byte == b'0' { b'0' } else { b'1' });
            digits += 1;
        } else if byte == 0xef || byte | 0x20 == b'e' && matches!(previous, b'0'..=b'9' | b'.') {
            // A full-width digit, or an exponent.
            return None;
        } else {
            (has_letter, has_colon) = (has_letter | byte.is_ascii_alphabetic(), has_colon | (byte == b':'));
            outline.push(byte);
        }
        previous = byte;
    }
    let is_like_date =
        matches!(runs, [4, 1..=2, 1..=2, ..] | [1..=2, 1..=2, 4, ..]) || has_letter && matches!(runs, [1..=2, 4, ..]);
    let orders = is_like_date.then(|| RegionalDate::parse(text)).flatten();
    let orders = [true, false].map(|is_day_first| orders.and_then(|date| date.moment(is_day_first)).is_some());
    outline.extend(
        [orders[0], orders[1], formatted.is_some(), formatted.is_some_and(|moment| moment.has_time)].map(u8::from),
    );

    let is_told = match runs {
        _ if is_like_date => orders != [false; 2] || formatted.is_some(),
        // An IP address, or a year in brackets.
        [3, 3, 3, 3, 0] => false,
        [4, 0, ..] => !cell.windows(4).any(is_year),
        _ => digits <= EXACT_DIGITS || has_colon,
    };
    is_told.then_some(())
}
