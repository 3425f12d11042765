//! Dates with a four-digit year and perhaps a time, as PHP's `RegionalDate` reads them. `None` leaves a cell to PHP.

use std::ops::RangeInclusive;

use super::regional_number::split_digits;
use crate::values::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND, MONTHS};

/// A date or a datetime.
#[derive(Clone, Copy)]
pub struct Moment {
    /// The instant if there is an offset, and else what the clock shows.
    pub micros: i64,
    pub has_time: bool,
    pub has_offset: bool,
}

/// The parts of a cell, before it is known which of them is the day.
#[derive(Clone, Copy)]
pub struct RegionalDate {
    /// With the day first, where the text leaves that open.
    date: Date,
    /// What stands between the numbers in such a text.
    pub open_separator: Option<u8>,
    time: Moment,
}

impl RegionalDate {
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let mut rest = Rest(text);
        let ((year, month, day), open_separator) = match split_digits(text).0.len() {
            0 => (rest.name_first()?, None),
            4 => (rest.year_first()?, None),
            _ => {
                let day = rest.number(1..=2)?;
                let mut numeric = rest;
                match numeric.year_last() {
                    Some((year, month, separator)) => {
                        rest = numeric;
                        ((year, month, day), Some(separator))
                    }
                    None => (rest.name_second(day)?, None),
                }
            }
        };
        (year > 0).then_some(Self { date: Date { year: year.into(), month, day }, open_separator, time: rest.time()? })
    }

    /// `None` if there is no such day.
    #[inline]
    pub fn moment(self, is_day_first: bool) -> Option<Moment> {
        let Date { year, month, day } = self.date;
        let is_swapped = self.open_separator.is_some() && !is_day_first;
        let date = if is_swapped { Date { year, month: day, day: month } } else { self.date };
        Some(Moment { micros: date.to_days()? * MICROS_PER_DAY + self.time.micros, ..self.time })
    }
}

/// The text that is still to be read. Dates come as year, month and day.
#[derive(Clone, Copy)]
struct Rest<'a>(&'a [u8]);

impl Rest<'_> {
    fn year_first(&mut self) -> Option<(u32, u32, u32)> {
        let year = self.number(4..=4)?;
        if self.accept("年") {
            let (month, (), day) = (self.number(1..=2)?, self.expect("月")?, self.number(1..=2)?);
            return self.expect("日").map(|()| (year, month, day));
        }
        let separator = self.one_of(b"/-.")?;
        let fewest = if separator == b'.' { 2 } else { 1 };
        let (month, _, day) = (self.number(fewest..=2)?, self.one_of(&[separator])?, self.number(fewest..=2)?);
        Some((year, month, day))
    }

    /// The year, the number before it, and their separator.
    #[inline]
    fn year_last(&mut self) -> Option<(u32, u32, u8)> {
        let separator = self.one_of(b"/-.")?;
        _ = separator == b'.' && self.accept(" ");
        let (second, _) = (self.number(1..=2)?, self.one_of(&[separator])?);
        _ = separator == b'.' && self.accept(" ");
        Some((self.number(4..=4)?, second, separator))
    }

    fn name_first(&mut self) -> Option<(u32, u32, u32)> {
        let (month, _, _) = (self.month()?, self.accept("."), self.one_of(b" /-")?);
        let (day, _, _, _) = (self.number(1..=2)?, self.ordinal(), self.accept(","), self.one_of(b" /-")?);
        Some((self.number(4..=4)?, month, day))
    }

    fn name_second(&mut self, day: u32) -> Option<(u32, u32, u32)> {
        _ = self.ordinal() || self.accept(".");
        let (_, month, _, _) = (self.one_of(b" /-")?, self.month()?, self.one_of(b".,"), self.one_of(b" /-")?);
        Some((self.number(4..=4)?, month, day))
    }

    fn month(&mut self) -> Option<u32> {
        let word;
        (word, self.0) = self.0.split_at(self.0.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
        let starts =
            |name: &&str| name.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        MONTHS.iter().position(starts).filter(|_| word.len() >= 3).map(|place| place as u32 + 1)
    }

    fn ordinal(&mut self) -> bool {
        ["st", "nd", "rd", "th"].into_iter().any(|suffix| self.accept(suffix))
    }

    /// All that is left, counted from midnight.
    #[inline]
    fn time(mut self) -> Option<Moment> {
        if self.0.is_empty() {
            return Some(Moment { micros: 0, has_time: false, has_offset: false });
        }
        (self.accept(" ") || self.accept("T") || self.accept(", ")).then_some(())?;
        let (hour, (), minute) = (self.number(1..=2)?, self.expect(":")?, self.number(2..=2)?);
        let (mut second, mut micros) = (0, 0);
        if self.accept(":") {
            second = self.number(2..=2)?;
            if self.accept(".") {
                let places = split_digits(self.0).0.len() as u32;
                micros = self.number(1..=6)? * 10_u32.pow(6 - places);
            }
        }
        let hour = self.hour_of_day(hour)?;
        let offset = if self.0.is_empty() { None } else { Some(self.offset()?) };
        let seconds = i64::from(hour * 3600 + minute * 60 + second) - offset.unwrap_or(0);
        let micros = seconds * MICROS_PER_SECOND + i64::from(micros);
        (minute < 60 && second < 60).then_some(Moment { micros, has_time: true, has_offset: offset.is_some() })
    }

    fn hour_of_day(&mut self, hour: u32) -> Option<u32> {
        let mut ahead = *self;
        _ = ahead.accept(" ") || ahead.accept("\u{202f}");
        let Some((half, _)) = ahead.one_of(b"AaPp").zip(ahead.one_of(b"Mm")) else {
            return (hour < 24).then_some(hour);
        };
        *self = ahead;
        (1..=12).contains(&hour).then(|| hour % 12 + if half | 0x20 == b'p' { 12 } else { 0 })
    }

    /// All that is left, in seconds.
    fn offset(mut self) -> Option<i64> {
        self.accept(" ");
        if matches!(self.0, b"Z" | b"UTC" | b"GMT") {
            return Some(0);
        }
        let sign = if self.one_of(b"+-")? == b'-' { -1 } else { 1 };
        let (hours, minutes) = match self.0.len() {
            2 => (self.number(2..=2)?, 0),
            4 => self.number(4..=4).map(|both| (both / 100, both % 100))?,
            _ => (self.number(2..=2)?, self.expect(":").and_then(|()| self.number(2..=2))?),
        };
        (hours < 24 && minutes < 60 && self.0.is_empty()).then(|| sign * i64::from(hours * 3600 + minutes * 60))
    }

    /// All the digits that follow, if there are this many.
    #[inline(always)]
    fn number(&mut self, count: RangeInclusive<usize>) -> Option<u32> {
        let digits;
        (digits, self.0) = split_digits(self.0);
        count
            .contains(&digits.len())
            .then(|| digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0')))
    }

    #[inline(always)]
    fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (&first, rest) = self.0.split_first().filter(|(first, _)| bytes.contains(first))?;
        self.0 = rest;
        Some(first)
    }

    #[inline(always)]
    fn expect(&mut self, text: &str) -> Option<()> {
        self.0.strip_prefix(text.as_bytes()).map(|rest| self.0 = rest)
    }

    #[inline(always)]
    fn accept(&mut self, text: &str) -> bool {
        self.expect(text).is_some()
    }
}
