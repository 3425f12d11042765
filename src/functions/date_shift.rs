//! The modifiers that count units, such as `+1 month -2 days`. PHP's `Modifier` is the reference.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;

use super::Zone;
use super::operand::{Operand, try_map};
use super::reading::split_while;
use crate::values::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND, days_in_month};

#[derive(Clone, Copy, Default)]
struct Shift {
    months: i64,
    days: i64,
    seconds: i64,
    /// The day to go to, or else the month's last.
    day_of_month: Option<u32>,
}

pub fn apply(zone: &Zone, moments: &Operand, modifiers: &Operand, rows: usize) -> Option<ArrayRef> {
    let (micros, texts) = (moments.array.as_primitive_opt::<Int64Type>()?, modifiers.array.as_binary_view_opt()?);
    let constant = modifiers.is_constant().then(|| Shift::parse(texts.value(0)));
    let shift =
        |row| constant.unwrap_or_else(|| Shift::parse(texts.value(row)))?.apply(micros.value(moments.at(row)), zone);
    Some(Arc::new(try_map::<Int64Type>(rows, moments.nulls_with(modifiers, rows), shift)?))
}

impl Shift {
    fn parse(text: &[u8]) -> Option<Self> {
        let edge = [(&b"first day of "[..], 1), (b"last day of ", 31)]
            .into_iter()
            .find_map(|(words, day)| Some((text.strip_prefix(words)?, Some(day))));
        let (mut text, day_of_month) = edge.unwrap_or((text, None));
        let mut shift = Self { day_of_month, ..Self::default() };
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
                b"hour" => (&mut shift.seconds, 3600),
                b"minute" | b"min" => (&mut shift.seconds, 60),
                b"second" | b"sec" => (&mut shift.seconds, 1),
                _ => return None,
            };
            *field = Some(*field + count * size * direction).filter(|total| total.abs() < 1 << 40)?;
            let Some(rest) = rest.strip_prefix(b" ") else { return rest.is_empty().then_some(shift) };
            text = rest;
        }
    }

    #[inline]
    fn apply(self, mut micros: i64, zone: &Zone) -> Option<i64> {
        if self.months != 0 || self.days != 0 || self.day_of_month.is_some() {
            let local = zone.to_local(micros).0;
            let mut days = local.div_euclid(MICROS_PER_DAY);
            if self.months != 0 || self.day_of_month.is_some() {
                let date = Date::from_days(days);
                let months = date.year * 12 + i64::from(date.month) - 1 + self.months;
                let (year, month) = (months.div_euclid(12), months.rem_euclid(12) as u32 + 1);
                days =
                    Date { year, month, day: self.day_of_month.unwrap_or(date.day).min(days_in_month(year, month)?) }
                        .to_days()?;
            }
            let midnight = (days + self.days).checked_mul(MICROS_PER_DAY)?;
            micros = zone.to_instant(midnight.checked_add(local.rem_euclid(MICROS_PER_DAY))?)?;
        }
        // About 9,000 years to either side, far from the ends of a column's range.
        micros.checked_add(self.seconds * MICROS_PER_SECOND).filter(|micros| micros.unsigned_abs() < 1 << 58)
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
