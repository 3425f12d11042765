//! Excel counts days from 1900, which it takes for a leap year, or from 1904.

use crate::values::calendar::MICROS_PER_DAY;

/// The serial of 1970-01-01.
const UNIX_EPOCH: i64 = 25_569;
const DAYS_TO_1904: i64 = 1462;
/// The serial of 1900-02-29, which never was.
pub const LEAP_DAY: i64 = 60;

/// 1900-01-01 and 10000-01-01, in microseconds since 1970. A sheet has no dates outside them.
pub const FIRST: i64 = (2 - UNIX_EPOCH) * MICROS_PER_DAY;
pub const END: i64 = (2_958_466 - UNIX_EPOCH) * MICROS_PER_DAY;

/// Spreadsheet programs save 15 digits, which leaves a time this far from its millisecond.
const NOISE_MICROS: i64 = 5;

/// A number of days as microseconds.
pub fn micros(days: f64) -> Option<i64> {
    let whole = Some(days.floor()).filter(|whole| whole.abs() < 1e7)?;
    let exact = ((days - whole) * MICROS_PER_DAY as f64).round() as i64;
    let rounded = (exact + 500) / 1000 * 1000;
    Some(whole as i64 * MICROS_PER_DAY + if (exact - rounded).abs() <= NOISE_MICROS { rounded } else { exact })
}

/// Microseconds since 1970, from those since the workbook's epoch. LibreOffice goes on below zero, with no leap day.
pub fn to_moment(micros: i64, is_1904: bool) -> i64 {
    let is_before_leap_day = (0..LEAP_DAY * MICROS_PER_DAY).contains(&micros);
    micros + MICROS_PER_DAY * (if is_1904 { DAYS_TO_1904 } else { i64::from(is_before_leap_day) } - UNIX_EPOCH)
}

pub fn of_moment(moment: i64) -> f64 {
    let days = moment.div_euclid(MICROS_PER_DAY) + UNIX_EPOCH;
    (days - i64::from(days <= LEAP_DAY)) as f64 + moment.rem_euclid(MICROS_PER_DAY) as f64 / MICROS_PER_DAY as f64
}
