//! How a column writes its numbers or dates, where that is not the plain way. PHP has a class for each.

use std::ops::Range;

use serde::Deserialize;

use super::regional_date::{Moment, RegionalDate};
use crate::functions::Unread::{self, Invalid, Unusual};
use crate::functions::date_parser::{DateParser, has_digit};
use crate::values::calendar::MICROS_PER_DAY;
use crate::values::parse;

/// From the year 1000 to 9999. PHP has rules of its own for the others.
const USUAL_YEARS: Range<i64> = -354_285 * MICROS_PER_DAY..2_932_897 * MICROS_PER_DAY;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spelling {
    /// With its decimal separator, unless all are whole.
    RegionalNumber(Option<u8>),
    UnsettledNumber,
    /// Without an order, only dates that start with the year or name their month.
    RegionalDate(Option<DateOrder>),
    FormattedDate(Box<DateFormats>),
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct DateOrder {
    separator: u8,
    is_day_first: bool,
}

#[derive(Debug, Deserialize)]
pub struct DateFormats {
    date: Option<DateParser>,
    datetime: Option<DateParser>,
    /// Whether the datetime format gives the instant, and not a time on the clock.
    has_offset: bool,
    /// Whether a cell that fits neither may be in ISO 8601.
    takes_iso: bool,
}

/// From settings that few columns have, in the order of their places.
pub fn of_column<T>(settings: &[(usize, T)], place: usize) -> Option<&T> {
    settings.binary_search_by_key(&place, |(place, _)| *place).ok().map(|found| &settings[found].1)
}

impl Spelling {
    #[inline]
    pub fn moment(&self, text: &[u8]) -> Option<Moment> {
        match self {
            Self::RegionalDate(order) => regional(text, *order),
            Self::FormattedDate(formats) => match formats.read(text) {
                Err(Invalid) if formats.takes_iso => iso(text),
                read => read.ok(),
            },
            Self::RegionalNumber(_) | Self::UnsettledNumber => None,
        }
    }
}

impl DateFormats {
    #[inline]
    pub fn read(&self, text: &[u8]) -> Result<Moment, Unread> {
        // The parser would pass over these, as toDate() does.
        if text.trim_ascii().len() < text.len() {
            return Err(Unusual);
        }
        let read = match self.date.as_ref().map_or(Err(Invalid), |parser| parser.read(text)) {
            Ok(day) => Ok(Moment {
                micros: day.local_micros - day.local_micros.rem_euclid(MICROS_PER_DAY),
                has_time: false,
                has_offset: false,
            }),
            Err(Invalid) => self.datetime.as_ref().ok_or(Invalid).and_then(|parser| {
                let micros = parser.read(text)?.instant(&parser.zone)?;
                Ok(Moment { micros, has_time: true, has_offset: self.has_offset })
            }),
            Err(other) => Err(other),
        };
        match read {
            Ok(moment) if !USUAL_YEARS.contains(&moment.micros) => Err(Unusual),
            Err(_) if !has_digit(text) => Err(Invalid),
            read => read,
        }
    }
}

#[inline]
pub fn regional(text: &[u8], order: Option<DateOrder>) -> Option<Moment> {
    let date = RegionalDate::parse(text)?;
    match date.open_separator {
        None => date.moment(true),
        Some(separator) => date.moment(order.filter(|order| order.separator == separator)?.is_day_first),
    }
}

#[inline(always)]
pub fn iso(text: &[u8]) -> Option<Moment> {
    match parse::local_datetime(text) {
        Some((micros, has_offset)) => Some(Moment { micros, has_time: text.len() > "YYYY-MM-DD".len(), has_offset }),
        None => shortened_iso(text),
    }
}

/// Without seconds, or with an offset such as +01 or +0100.
#[inline(never)]
fn shortened_iso(text: &[u8]) -> Option<Moment> {
    let [_, _, _, _, b'-', _, _, b'-', _, b'0'..=b'9', b'T' | b' ', _, _, b':', rest @ ..] = text else { return None };
    rest.iter().all(|byte| matches!(byte, b'0'..=b':' | b'.' | b'Z' | b'+' | b'-')).then(|| regional(text, None))?
}
