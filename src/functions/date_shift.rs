//! Arithmetic in units: `date_add`, `date_diff`, and the modifiers that count, such as `+1 month -2 days`. PHP's `DateUnit`
//! and `Modifier` are the reference.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use serde::Deserialize;

use super::operand::{Operand, try_map};
use super::reading::split_while;
use super::zone::Zone;
use crate::values::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND, days_in_month};

/// So many of one of these.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Months(i64),
    Days(i64),
    /// Elapsed time.
    Micros(i64),
}

/// A function of a datetime and one more operand.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    /// By the text of a modifier.
    Modify,
    Add(Unit),
    /// The starts of a unit from one datetime to another.
    Count(Unit),
}

#[derive(Clone, Copy, Default)]
pub struct Shift {
    months: i64,
    days: i64,
    micros: i64,
    /// The day to go to, or else the month's last.
    day_of_month: Option<u32>,
}

impl Span {
    pub fn apply(self, zone: &Zone, moments: &Operand, others: &Operand, rows: usize) -> Option<ArrayRef> {
        let (micros, nulls) = (moments.array.as_primitive_opt::<Int64Type>()?, moments.nulls_with(others, rows));
        let moment = |row| micros.value(moments.at(row));
        let results = match self {
            Self::Modify => {
                let texts = others.array.as_binary_view_opt()?;
                let constant = others.is_constant().then(|| Shift::parse(texts.value(0)));
                let shift = |row| constant.unwrap_or_else(|| Shift::parse(texts.value(row)));
                try_map::<Int64Type>(rows, nulls, |row| shift(row)?.apply(moment(row), zone))
            }
            Self::Add(unit) => {
                let amounts = others.array.as_primitive_opt::<Int64Type>()?;
                try_map(rows, nulls, |row| Shift::by(amounts.value(others.at(row)), unit)?.apply(moment(row), zone))
            }
            Self::Count(unit) => {
                let ends = others.array.as_primitive_opt::<Int64Type>()?;
                try_map(rows, nulls, |row| unit.count(moment(row), ends.value(others.at(row)), zone))
            }
        };
        Some(Arc::new(results?))
    }
}

impl Unit {
    #[inline]
    fn count(self, start: i64, end: i64, zone: &Zone) -> Option<i64> {
        let day = |micros| zone.to_local(micros).0.div_euclid(MICROS_PER_DAY);
        match self {
            Self::Months(length) => {
                let [start, end] =
                    [start, end].map(|micros| month_number(Date::from_days(day(micros))).div_euclid(length));
                Some(end - start)
            }
            Self::Days(length) => Some((day(end) - day(start)) / length),
            Self::Micros(length) => {
                let whole = |micros: i64| micros.checked_sub(zone.to_local(micros).0.rem_euclid(length));
                Some(whole(end)?.checked_sub(whole(start)?)? / length)
            }
        }
    }
}

fn month_number(date: Date) -> i64 {
    date.year * 12 + i64::from(date.month) - 1
}

impl Shift {
    #[inline]
    pub fn by(amount: i64, unit: Unit) -> Option<Self> {
        let times = |length| amount.checked_mul(length).filter(|total| total.unsigned_abs() < 1 << 40);
        Some(match unit {
            Unit::Months(length) => Self { months: times(length)?, ..Self::default() },
            Unit::Days(length) => Self { days: times(length)?, ..Self::default() },
            Unit::Micros(length) => Self { micros: amount.checked_mul(length)?, ..Self::default() },
        })
    }

    fn parse(text: &[u8]) -> Option<Self> {
        let edge = [(&b"first day of "[..], 1), (b"last day of ", 31)]
            .into_iter()
            .find_map(|(words, day)| Some((text.strip_prefix(words)?, Some(day))));
        let (mut text, day_of_month) = edge.unwrap_or((text, None));
        let (mut shift, mut seconds) = (Self { day_of_month, ..Self::default() }, 0);
        let direction = text.strip_suffix(b" ago").map(|rest| text = rest).map_or(1, |()| -1);
        loop {
            let (count, rest) = count(text)?;
            let (unit, rest) = split_while(rest, u8::is_ascii_lowercase);
            let (field, size) = match unit.strip_suffix(b"s").unwrap_or(unit) {
                b"year" => (&mut shift.months, 12),
                b"month" => (&mut shift.months, 1),
                _ if day_of_month.is_some() => return None,
                b"week" => (&mut shift.days, 7),
                b"day" => (&mut shift.days, 1),
                b"hour" => (&mut seconds, 3600),
                b"minute" | b"min" => (&mut seconds, 60),
                b"second" | b"sec" => (&mut seconds, 1),
                _ => return None,
            };
            *field = Some(*field + count * size * direction).filter(|total| total.abs() < 1 << 40)?;
            let Some(rest) = rest.strip_prefix(b" ") else {
                return rest.is_empty().then_some(Self { micros: seconds * MICROS_PER_SECOND, ..shift });
            };
            text = rest;
        }
    }

    #[inline]
    fn apply(self, micros: i64, zone: &Zone) -> Option<i64> {
        // About 9,000 years to either side, far from the ends of a column's range.
        self.reach(micros, zone).filter(|micros| micros.unsigned_abs() < 1 << 58)
    }

    /// `None` if that is beyond every datetime.
    #[inline]
    pub fn reach(self, mut micros: i64, zone: &Zone) -> Option<i64> {
        if self.months != 0 || self.days != 0 || self.day_of_month.is_some() {
            let local = zone.to_local(micros).0;
            let mut days = local.div_euclid(MICROS_PER_DAY);
            if self.months != 0 || self.day_of_month.is_some() {
                let date = Date::from_days(days);
                let months = month_number(date) + self.months;
                let (year, month) = (months.div_euclid(12), months.rem_euclid(12) as u32 + 1);
                days =
                    Date { year, month, day: self.day_of_month.unwrap_or(date.day).min(days_in_month(year, month)?) }
                        .to_days()?;
            }
            let midnight = (days + self.days).checked_mul(MICROS_PER_DAY)?;
            micros = zone.to_instant(midnight.checked_add(local.rem_euclid(MICROS_PER_DAY))?)?;
        }
        micros.checked_add(self.micros)
    }
}

/// The count in front of a unit, and the text from that unit on.
fn count(text: &[u8]) -> Option<(i64, &[u8])> {
    let words = [(&b"this "[..], 0), (b"next ", 1), (b"last ", -1), (b"previous ", -1)];
    if let Some((count, rest)) = words.into_iter().find_map(|(word, count)| Some((count, text.strip_prefix(word)?))) {
        // "Next week" goes by weekdays.
        return (!rest.starts_with(b"week")).then_some((count, rest));
    }
    let (signs, rest) = split_while(text, |byte| matches!(byte, b'+' | b'-'));
    let (digits, rest) = split_while(rest, u8::is_ascii_digit);
    let size = (1..=10)
        .contains(&digits.len())
        .then(|| digits.iter().fold(0, |size, digit| size * 10 + i64::from(digit - b'0')))?;
    Some((signs.iter().fold(size, |count, &sign| if sign == b'-' { -count } else { count }), rest.strip_prefix(b" ")?))
}
