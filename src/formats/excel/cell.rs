//! What the three kinds of workbook have in common: rows of typed cells.

use std::borrow::Cow;

use super::serial;
use crate::values::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND};
use crate::values::{float_text, parse};

/// Up to here, a float holds every integer.
pub const EXACT_INTEGERS: u64 = 1 << 53;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    /// A whole number in a format that pads it with zeros, and the text that this shows.
    Code(f64, Box<str>),
    Boolean(bool),
    Text(String),
    /// What a calendar and a clock show, as microseconds since 1970.
    Moment(i64),
    /// A time of day or a duration, in microseconds.
    Time(i64),
    /// Such as `#N/A`.
    Error(String),
    /// A formula that was never calculated.
    Unsaved,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// From 1.
    pub number: u32,
    /// By their positions from 0, ascending.
    pub cells: Vec<(u32, Cell)>,
}

impl Cell {
    /// A number in the format of a date or a time.
    pub fn of_serial(days: f64, is_duration: bool, is_1904: bool) -> Self {
        match serial::micros(days) {
            Some(micros) if is_duration || micros.abs() < MICROS_PER_DAY => Self::Time(micros),
            Some(micros) if !is_1904 && micros / MICROS_PER_DAY == serial::LEAP_DAY => Self::Text("1900-02-29".into()),
            Some(micros) if (-700_000.0..2_958_466.0).contains(&days) => {
                Self::Moment(serial::to_moment(micros, is_1904))
            }
            _ => Self::Number(days),
        }
    }

    /// A fraction or a negative number is no code, whatever its format.
    pub fn of_padded(number: f64, shown: impl FnOnce(i64) -> String) -> Self {
        match whole(number) {
            Some(integer @ 0..) => Self::Code(number, shown(integer).trim().into()),
            _ => Self::Number(number),
        }
    }

    /// A date, a time or a duration in ISO 8601.
    pub fn of_iso(text: &str) -> Self {
        let digits = |point: usize| text[point + 1..].bytes().all(|byte| byte.is_ascii_digit());
        let to_micros = text.find('.').filter(|&point| digits(point)).and_then(|point| text.get(..point + 7));
        let clock = || parse::local_datetime(format!("1970-01-01T{text}").as_bytes()).map(|(micros, _)| micros);
        match parse::local_datetime(to_micros.unwrap_or(text).as_bytes()) {
            Some((micros, _)) => Self::Moment(micros),
            None => duration(text).or_else(clock).map_or_else(|| Self::Text(text.into()), Self::Time),
        }
    }

    /// `None` too for a code that shows more than its digits.
    pub fn number(&self) -> Option<f64> {
        match self {
            &Self::Number(number) => Some(number),
            Self::Code(number, shown) => (**shown == *Self::Number(*number).text()).then_some(*number),
            _ => None,
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    pub fn bytes(&self) -> usize {
        let text = match self {
            Self::Text(text) | Self::Error(text) => text.len(),
            Self::Code(_, shown) => shown.len(),
            _ => 0,
        };
        size_of::<(u32, Self)>() + text
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) | Self::Error(text) => text.into(),
            Self::Code(_, shown) => Cow::Borrowed(shown),
            Self::Boolean(truth) => if *truth { "true" } else { "false" }.into(),
            Self::Number(number) => match whole(*number) {
                Some(integer) => integer.to_string().into(),
                None => {
                    let mut text = Vec::new();
                    float_text::write_cast(*number, &mut text);
                    String::from_utf8_lossy(&text).into_owned().into()
                }
            },
            Self::Moment(micros) => moment_text(*micros, ' ').into(),
            Self::Time(micros) => clock_text(*micros).into(),
            Self::Unsaved => "#UNSAVED".into(),
        }
    }
}

impl Row {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.cells.iter().map(|(_, cell)| cell.bytes()).sum::<usize>()
    }

    pub fn get(&self, position: u32) -> Option<&Cell> {
        // Most rows have no gaps.
        let index = match self.cells.get(position as usize) {
            Some(&(found, _)) if found == position => position as usize,
            _ => self.cells.binary_search_by_key(&position, |cell| cell.0).ok()?,
        };
        Some(&self.cells[index].1)
    }

    pub fn filled(&self) -> impl Iterator<Item = &(u32, Cell)> {
        self.cells.iter().filter(|(_, cell)| !cell.is_blank())
    }
}

pub fn whole(number: f64) -> Option<i64> {
    Some(number as i64).filter(|&integer| integer as f64 == number && integer.unsigned_abs() <= EXACT_INTEGERS)
}

/// Without the time at midnight.
pub fn moment_text(micros: i64, before_time: char) -> String {
    let Date { year, month, day } = Date::from_days(micros.div_euclid(MICROS_PER_DAY));
    match micros.rem_euclid(MICROS_PER_DAY) {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        time => format!("{year:04}-{month:02}-{day:02}{before_time}{}", clock_text(time)),
    }
}

/// As `Temporal::clock()` has it.
pub fn clock_text(micros: i64) -> String {
    let (sign, seconds) = (if micros < 0 { "-" } else { "" }, (micros / MICROS_PER_SECOND).abs());
    let clock = format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    match (micros % MICROS_PER_SECOND).abs() {
        0 => clock,
        fraction => format!("{clock}.{fraction:06}"),
    }
}

/// Such as `PT08H30M00S` or `-P1DT2H`.
fn duration(text: &str) -> Option<i64> {
    let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |unsigned| (-1, unsigned));
    let (days, time) = unsigned.strip_prefix('P').map(|parts| parts.split_once('T').unwrap_or((parts, "")))?;
    let mut seconds = if days.is_empty() { 0.0 } else { days.strip_suffix('D')?.parse::<f64>().ok()? * 86_400.0 };
    let mut rest = time;
    for (unit, length) in [('H', 3600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, after)) = rest.split_once(unit) {
            (seconds, rest) = (seconds + count.parse::<f64>().ok()? * length, after);
        }
    }
    rest.is_empty().then(|| Some(sign * serial::micros(seconds / 86_400.0)?))?
}
