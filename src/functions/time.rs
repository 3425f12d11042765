//! Dates and datetimes. A date counts as its midnight in UTC.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type, UInt32Type};
use arrow_array::{Array, ArrayRef, Int32Array};
use arrow_schema::DataType;
use arrow_select::take::take;
use serde::Deserialize;

use super::Zone;
use super::date_format::DateFormat;
use super::date_parser::{DateParser, has_digit};
use super::reading::{Unread, read_each};
use super::rowwise::{map, print_each};
use crate::values::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND, days_into_year, days_since_monday, iso_week};
use crate::values::extent;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Time {
    Format(DateFormat),
    /// Text without a digit gives null.
    Parse {
        parser: DateParser,
        result: Parsed,
        invalid_as_null: bool,
    },
    /// When the zone's clocks show what those of UTC do at the value.
    SameClockIn(Zone),
    Part(Part, Zone),
    Truncate(Part, Zone),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parsed {
    Datetime,
    /// The day that the text spells, whatever its offset.
    Day,
    DayInZone,
}

/// Weeks and weekdays are ISO 8601's: they start on Monday, which is 1.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Year,
    Quarter,
    Month,
    Week,
    Day,
    DayOfWeek,
    DayOfYear,
    Hour,
    Minute,
    Second,
}

impl Time {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        self.by_calendar(values).or_else(|| self.by_row(values))
    }

    /// Where many rows share few days, each day of their span is worked out once.
    fn by_calendar(&self, values: &ArrayRef) -> Option<ArrayRef> {
        let days = values.as_primitive_opt::<Int32Type>()?;
        let (first, last) = extent(days)?;
        let span = last.abs_diff(first);
        ((span as usize) < days.len() / 4).then_some(())?;
        let results = self.by_row(&(Arc::new(Int32Array::from_iter_values(first..=last)) as ArrayRef))?;
        take(&results, &days.unary::<_, UInt32Type>(|day| day.abs_diff(first).min(span)), None).ok()
    }

    fn by_row(&self, values: &ArrayRef) -> Option<ArrayRef> {
        let is_date = *values.data_type() == DataType::Int32;
        let midnight = |days: i32| i64::from(days).checked_mul(MICROS_PER_DAY);
        let day_of = |micros: i64| micros.div_euclid(MICROS_PER_DAY) as i32;
        match self {
            Self::Format(format) => {
                let mut format = format.clone();
                Some(match is_date {
                    true => print_each::<Int32Type>(values, |days, out| format.write_date(days, out)),
                    false => print_each::<Int64Type>(values, |micros, out| format.write_datetime(micros, out)),
                })
            }
            &Self::Parse { ref parser, result, invalid_as_null } => {
                let zone = &parser.zone;
                let read = |text: &[u8]| {
                    parser.read(text).map_err(|unread| if has_digit(text) { unread } else { Unread::Blank })
                };
                match result {
                    Parsed::Datetime => {
                        read_each::<Int64Type>(values, invalid_as_null, |text| read(text)?.instant(zone))
                    }
                    Parsed::Day => {
                        read_each::<Int32Type>(values, invalid_as_null, |text| Ok(day_of(read(text)?.local_micros)))
                    }
                    Parsed::DayInZone => read_each::<Int32Type>(values, invalid_as_null, |text| {
                        Ok(day_of(zone.to_local(read(text)?.instant(zone)?).0))
                    }),
                }
            }
            Self::SameClockIn(zone) => map::<Int64Type, Int64Type>(values, |micros| zone.to_instant(micros)),
            Self::Part(part, _) if is_date => map::<Int32Type, Int64Type>(values, |days| part.of(midnight(days)?)),
            Self::Part(part, zone) => map::<Int64Type, Int64Type>(values, |micros| part.of(zone.to_local(micros).0)),
            Self::Truncate(unit, _) if is_date => {
                map::<Int32Type, Int32Type>(values, |days| unit.start(midnight(days)?).map(day_of))
            }
            Self::Truncate(unit, zone) => map::<Int64Type, Int64Type>(values, |micros| {
                let local = zone.to_local(micros).0;
                match unit {
                    // Going back by the surplus tells the two passes of a repeated hour apart.
                    Part::Hour | Part::Minute | Part::Second => micros.checked_sub(local - unit.start(local)?),
                    _ => zone.only_instant(unit.start(local)?),
                }
            }),
        }
    }
}

impl Part {
    fn of(self, local: i64) -> Option<i64> {
        let (days, second) = (local.div_euclid(MICROS_PER_DAY), local.rem_euclid(MICROS_PER_DAY) / MICROS_PER_SECOND);
        Some(match self {
            Self::Year => Date::from_days(days).year,
            Self::Quarter => Date::from_days(days).month.div_ceil(3).into(),
            Self::Month => Date::from_days(days).month.into(),
            Self::Week => iso_week(days).1,
            Self::Day => Date::from_days(days).day.into(),
            Self::DayOfWeek => days_since_monday(days) + 1,
            Self::DayOfYear => days_into_year(days).1 + 1,
            Self::Hour => second / 3600,
            Self::Minute => second / 60 % 60,
            Self::Second => second % 60,
        })
    }

    /// When the unit that holds a local time starts.
    fn start(self, local: i64) -> Option<i64> {
        let days = local.div_euclid(MICROS_PER_DAY);
        let whole = |seconds: i64| local.checked_sub(local.rem_euclid(seconds * MICROS_PER_SECOND));
        let months = |length: u32| {
            let date = Date::from_days(days);
            Date { month: date.month - (date.month - 1) % length, day: 1, ..date }.to_days()
        };
        let first_day = match self {
            Self::Hour => return whole(3600),
            Self::Minute => return whole(60),
            Self::Second => return whole(1),
            Self::Year => months(12)?,
            Self::Quarter => months(3)?,
            Self::Month => months(1)?,
            Self::Week => days - days_since_monday(days),
            Self::Day | Self::DayOfWeek | Self::DayOfYear => days,
        };
        first_day.checked_mul(MICROS_PER_DAY)
    }
}
