//! Reads dates as PHP's `DateFormats` does: by a format of `createFromFormat()`, or as ISO 8601.

use serde::Deserialize;

use super::Zone;
use super::reading::Unread::{Invalid, Unusual};
use super::reading::{Reading, split_while, trim};
use crate::values::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND, MONTHS, WEEKDAYS, days_since_monday};
use crate::values::{ByteString, parse};

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Description")]
pub struct DateParser {
    parts: Option<Vec<FormatPart>>,
    reads_iso: bool,
    pub zone: Zone,
}

#[derive(Deserialize)]
struct Description {
    format: Option<ByteString>,
    /// Whether all of ISO 8601 is tried before the format.
    reads_iso: bool,
    /// Of text that has no offset.
    zone: Zone,
}

#[derive(Clone, Copy, Debug)]
enum FormatPart {
    Letter(u8),
    Spaces,
    Byte(u8),
}

/// What a text spells out.
pub struct Spelled {
    pub local_micros: i64,
    offset: Option<i32>,
    has_weekday: bool,
}

impl Spelled {
    /// The zone applies where the text has no offset.
    #[inline]
    pub fn instant(&self, zone: &Zone) -> Reading<i64> {
        match self.offset {
            Some(offset) => Some(self.local_micros - i64::from(offset) * MICROS_PER_SECOND),
            None if self.has_weekday => zone.only_instant(self.local_micros),
            None => zone.to_instant(self.local_micros),
        }
        .ok_or(Unusual)
    }
}

impl From<Description> for DateParser {
    fn from(Description { format, reads_iso, zone }: Description) -> Self {
        let parts = |format: ByteString| {
            let mut bytes = format.0.into_iter();
            std::iter::from_fn(|| match bytes.next()? {
                b'\\' => bytes.next().map(FormatPart::Byte),
                b' ' => Some(FormatPart::Spaces),
                letter if letter.is_ascii_alphabetic() => Some(FormatPart::Letter(letter)),
                byte => Some(FormatPart::Byte(byte)),
            })
            .collect()
        };
        Self { parts: format.map(parts), reads_iso, zone }
    }
}

impl DateParser {
    #[inline]
    pub fn read(&self, text: &[u8]) -> Reading<Spelled> {
        let Some(parts) = &self.parts else { return iso(text) };
        if self.reads_iso
            && let Some(day) = text.get(..10)
            && parse::date(day).is_some()
        {
            return iso(text);
        }
        by_format(text, parts).or_else(|unread| {
            let trimmed = trim(text, |byte| b" \t\r\n".contains(byte));
            let again = if trimmed.len() < text.len() { by_format(trimmed, parts) } else { Err(unread) };
            // PHP takes more than spaces for a space.
            let is_plain = trimmed.iter().all(|byte| (b' '..0x7f).contains(byte));
            again.map_err(|again| if is_plain && unread == Invalid { again } else { Unusual })
        })
    }
}

/// A day, then perhaps a time to the minute or finer, then perhaps an offset.
#[inline]
pub fn iso(text: &[u8]) -> Reading<Spelled> {
    match parse::local_datetime(text) {
        Some((local_micros, false)) => Ok(Spelled { local_micros, offset: None, has_weekday: false }),
        Some((instant, true)) => {
            let mut tail = Fields::new(&text[text.len() - "+00:00".len()..]);
            let offset = tail.read_offset().and(tail.offset).unwrap_or(0);
            let local_micros = instant + i64::from(offset) * MICROS_PER_SECOND;
            Ok(Spelled { local_micros, offset: Some(offset), has_weekday: false })
        }
        _ if !has_digit(text) => Err(Invalid),
        _ => {
            let mut fields = Fields::new(text);
            fields.iso_day().ok_or(Unusual)?;
            let days = fields.date.to_days().ok_or(Invalid)?;
            fields.iso_clock().and_then(|()| fields.finish(days).ok()).ok_or(Unusual)
        }
    }
}

pub fn has_digit(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}

#[inline]
fn by_format(text: &[u8], parts: &[FormatPart]) -> Reading<Spelled> {
    let mut fields = Fields::new(text);
    for part in parts {
        let [first, rest @ ..] = fields.rest else { return Err(Invalid) };
        match *part {
            FormatPart::Byte(byte) if byte == *first => fields.rest = rest,
            FormatPart::Byte(_) => return Err(Invalid),
            FormatPart::Spaces => fields.rest = split_while(fields.rest, |&byte| byte == b' ').1,
            FormatPart::Letter(letter) => fields.read(letter)?,
        }
    }
    fields.finish(fields.date.to_days().ok_or(Invalid)?)
}

/// What has been read so far, and the text that is left.
struct Fields<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    date: Date,
    /// Hour, minute and second.
    clock: [u32; 3],
    micros: i64,
    offset: Option<i32>,
    weekday: Option<usize>,
}

impl<'a> Fields<'a> {
    fn new(text: &'a [u8]) -> Self {
        let date = Date { year: 1970, month: 1, day: 1 };
        Self { text, rest: text, date, clock: [0; 3], micros: 0, offset: None, weekday: None }
    }

    #[inline(always)]
    fn read(&mut self, letter: u8) -> Reading<()> {
        match letter {
            b'd' | b'j' => self.date.day = self.digits(2)?.0,
            b'm' | b'n' => self.date.month = self.digits(2)?.0,
            b'H' | b'G' => self.clock[0] = self.digits(2)?.0,
            b'h' | b'g' => self.clock[0] = Some(self.digits(2)?.0).filter(|&hour| hour <= 12).ok_or(Invalid)?,
            b'i' => self.clock[1] = self.exactly(2).ok_or(Invalid)?,
            b's' => self.clock[2] = self.exactly(2).ok_or(Invalid)?,
            b'Y' => match self.digits(4)? {
                (year, 4) => self.date.year = year.into(),
                // A short year counts only if the text has it in full too, and so with a leading zero.
                _ if self.text.windows(4).any(|four| four[0] == b'0' && four.iter().all(u8::is_ascii_digit)) => {
                    return Err(Unusual);
                }
                _ => return Err(Invalid),
            },
            b'y' => match self.digits(2)? {
                (year, 2) => self.date.year = i64::from(year) + if year < 70 { 2000 } else { 1900 },
                _ => return Err(Unusual),
            },
            b'u' => self.fraction(6)?,
            b'v' => self.fraction(3)?,
            _ => self.read_word(letter)?,
        }
        Ok(())
    }

    fn read_word(&mut self, letter: u8) -> Reading<()> {
        let (word, rest) = split_while(self.rest, u8::is_ascii_alphabetic);
        let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
        let among = |names: &[&str], starts: &[u32]| {
            let found = (word.len() >= 3)
                .then(|| start(word))
                .and_then(|start| starts.iter().position(|&known| known == start));
            let found = found.filter(|&place| word.len() == 3 || is(names[place]));
            found.ok_or(if self.rest[0].is_ascii_digit() { Invalid } else { Unusual })
        };
        match letter {
            b'M' | b'F' if word.len() == 4 && is("sept") => self.date.month = 9,
            b'M' | b'F' => self.date.month = among(&MONTHS, &const { starts(MONTHS) })? as u32 + 1,
            b'D' | b'l' => {
                self.weekday = Some(among(&WEEKDAYS, &const { starts(WEEKDAYS) })?);
                rest.first().is_none_or(|byte| b" ,;:/.-()".contains(byte)).then_some(()).ok_or(Unusual)?;
            }
            b'S' if ["st", "nd", "rd", "th"].into_iter().any(is) => {}
            b'A' | b'a' if (is("am") || is("pm")) && (1..=12).contains(&self.clock[0]) => {
                self.clock[0] = self.clock[0] % 12 + if is("pm") { 12 } else { 0 };
            }
            b'e' | b'T' | b'P' | b'p' | b'O' if word.is_empty() => return self.read_offset().ok_or(Unusual),
            b'e' | b'T' | b'P' | b'p' | b'O' if matches!((word, rest), (b"Z" | b"UTC" | b"GMT", [] | [b' ', ..])) => {
                self.offset = Some(0);
            }
            b'U' => {
                let seconds = parse::integer(self.rest).filter(|seconds| seconds.unsigned_abs() < 1 << 40);
                (self.micros, self.offset) = (seconds.ok_or(Unusual)? * MICROS_PER_SECOND, Some(0));
                self.rest = &[];
                return Ok(());
            }
            _ => return Err(Unusual),
        }
        self.rest = rest;
        Ok(())
    }

    /// `+HH:MM`, `+HHMM` or `+HH`.
    fn read_offset(&mut self) -> Option<()> {
        let sign = if self.accept(b'-') { -1 } else { self.accept(b'+').then_some(1)? };
        let hours = self.exactly(2)?;
        let has_minutes = self.accept(b':') || self.rest.first().is_some_and(u8::is_ascii_digit);
        let minutes = if has_minutes { self.exactly(2)? } else { 0 };
        self.offset = Some(sign * (hours * 3600 + minutes * 60) as i32);
        (hours < 24 && minutes < 60 && !matches!(self.rest, [b'0'..=b':' | b')', ..])).then_some(())
    }

    fn iso_day(&mut self) -> Option<()> {
        let (year, month, day) = (self.exactly(4)?, self.two_after(b'-')?, self.two_after(b'-')?);
        self.date = Date { year: year.into(), month, day };
        self.rest.first().is_none_or(|byte| !byte.is_ascii_digit()).then_some(())
    }

    fn iso_clock(&mut self) -> Option<()> {
        self.clock[0] = self.two_after(if self.rest.starts_with(b"T") { b'T' } else { b' ' })?;
        self.clock[1] = self.two_after(b':')?;
        if self.rest.starts_with(b":") {
            self.clock[2] = self.two_after(b':')?;
            if self.accept(b'.') || self.accept(b',') {
                self.fraction(6).ok()?;
                self.rest = split_while(self.rest, u8::is_ascii_digit).1;
            }
        }
        if self.accept(b'Z') {
            self.offset = Some(0);
        } else if !self.rest.is_empty() {
            self.read_offset()?;
        }
        Some(())
    }

    #[inline(always)]
    fn finish(&self, days: i64) -> Reading<Spelled> {
        let ([hour @ ..24, minute @ ..60, second @ ..60], []) = (self.clock, self.rest) else { return Err(Invalid) };
        if self.date.year == 0 || self.weekday.is_some_and(|weekday| weekday as i64 != days_since_monday(days)) {
            return Err(Unusual);
        }
        let clock = i64::from(hour * 3600 + minute * 60 + second) * MICROS_PER_SECOND + self.micros;
        Ok(Spelled {
            local_micros: days * MICROS_PER_DAY + clock,
            offset: self.offset,
            has_weekday: self.weekday.is_some(),
        })
    }

    /// The value of at least one digit and at most `most`, and how many there are.
    #[inline(always)]
    fn digits(&mut self, most: usize) -> Reading<(u32, usize)> {
        let (mut value, mut count) = (0, 0);
        while count < most
            && let Some(digit @ b'0'..=b'9') = self.rest.get(count)
        {
            (value, count) = (value * 10 + u32::from(digit - b'0'), count + 1);
        }
        self.rest = &self.rest[count..];
        if count > 0 { Ok((value, count)) } else { Err(Invalid) }
    }

    #[inline(always)]
    fn exactly(&mut self, count: usize) -> Option<u32> {
        self.digits(count).ok().and_then(|(value, found)| (found == count).then_some(value))
    }

    fn two_after(&mut self, byte: u8) -> Option<u32> {
        self.accept(byte).then(|| self.exactly(2))?
    }

    fn fraction(&mut self, most: usize) -> Reading<()> {
        let (value, count) = self.digits(most)?;
        self.micros = i64::from(value * 10_u32.pow(6 - count as u32));
        Ok(())
    }

    fn accept(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }
}

/// The first three letters in lower case, which tell the names of months and days apart.
const fn start(name: &[u8]) -> u32 {
    u32::from_le_bytes([name[0], name[1], name[2], 0]) | 0x20_2020
}

const fn starts<const COUNT: usize>(names: [&str; COUNT]) -> [u32; COUNT] {
    let (mut starts, mut place) = ([0; COUNT], 0);
    while place < COUNT {
        starts[place] = start(names[place].as_bytes());
        place += 1;
    }
    starts
}
