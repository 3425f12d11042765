//! The proleptic Gregorian calendar, over the whole range of a column. Years start in March inside, so that
//! the leap day comes last.

pub const MICROS_PER_SECOND: i64 = 1_000_000;
pub const SECONDS_PER_DAY: i64 = 86_400;
pub const MICROS_PER_DAY: i64 = SECONDS_PER_DAY * MICROS_PER_SECOND;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

const DAYS_PER_400_YEARS: i64 = 146_097;
/// From 0000-03-01 to 1970-01-01.
const DAYS_TO_EPOCH: i64 = 719_468;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    pub year: i64,
    pub month: u32,
    pub day: u32,
}

impl Date {
    pub fn from_days(days: i64) -> Self {
        let days = days + DAYS_TO_EPOCH;
        let in_cycle = days.rem_euclid(DAYS_PER_400_YEARS) as u32;
        let quarter_days = 4 * in_cycle + 3;
        let (century, in_century) = (quarter_days / 146_097, (quarter_days % 146_097) | 3);
        let (year, in_year) = (in_century / 1461, in_century % 1461 / 4);
        let from_march = (5 * in_year + 2) / 153;
        let next_year = from_march >= 10;
        Self {
            year: days.div_euclid(DAYS_PER_400_YEARS) * 400 + i64::from(century * 100 + year + u32::from(next_year)),
            month: if next_year { from_march - 9 } else { from_march + 3 },
            day: in_year - (153 * from_march + 2) / 5 + 1,
        }
    }

    /// Days since 1970-01-01, or `None` if there is no such date.
    #[inline]
    pub fn to_days(self) -> Option<i64> {
        if self.day == 0 || self.day > days_in_month(self.year, self.month)? {
            return None;
        }
        let year = self.year - i64::from(self.month < 3);
        let in_year = i64::from((153 * ((self.month + 9) % 12) + 2) / 5 + self.day - 1);
        Some(year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400) + in_year - DAYS_TO_EPOCH)
    }
}

/// `None` if there is no such month.
#[inline]
pub fn days_in_month(year: i64, month: u32) -> Option<u32> {
    match month {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => Some(31),
        4 | 6 | 9 | 11 => Some(30),
        2 => Some(28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0))),
        _ => None,
    }
}

/// 1970-01-01 was a Thursday.
pub fn days_since_monday(days: i64) -> i64 {
    (days + 3).rem_euclid(7)
}

/// The year of a day, and how many of its days lie before that one.
pub fn days_into_year(days: i64) -> (i64, i64) {
    let year = Date::from_days(days).year;
    (year, days - Date { year, month: 1, day: 1 }.to_days().expect("every year has that day"))
}

/// ISO 8601's year and week. A week belongs to the year of its Thursday.
pub fn iso_week(days: i64) -> (i64, i64) {
    let (year, before) = days_into_year(days - days_since_monday(days) + 3);
    (year, before / 7 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_and_dates_convert_both_ways() {
        assert_eq!(Date::from_days(0), Date { year: 1970, month: 1, day: 1 });
        assert_eq!(Date::from_days(19_782), Date { year: 2024, month: 2, day: 29 });
        assert_eq!(Date { year: 1900, month: 2, day: 29 }.to_days(), None);
        for days in -800_000..800_000 {
            assert_eq!(Date::from_days(days).to_days(), Some(days));
        }
    }
}
