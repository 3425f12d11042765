//! Writes dates in the formats of PHP's `date()`.

use serde::Deserialize;

use super::Zone;
use crate::values::calendar::{self, Date, MICROS_PER_DAY, MICROS_PER_SECOND, MONTHS, SECONDS_PER_DAY, WEEKDAYS};
use crate::values::{ByteString, digits};

/// The letters that have no place in a template. `c` is the year of ISO 8601 and RFC 2822, whose sign counts as a digit.
const INSERTED: &[u8] = b"YcyoLnMFtjSzWDlNwGghAaUZT";

/// The text is kept as a template, in which only digits change from one value to the next.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "(ByteString, Zone)")]
pub struct DateFormat {
    template: Vec<u8>,
    /// Each letter, and where its text starts in the template. These change with the day or the offset.
    day_slots: Vec<(u8, usize)>,
    clock_slots: Vec<(u8, usize)>,
    /// The other letters, and where their text goes in between.
    inserts: Vec<(u8, usize)>,
    pub zone: Zone,
    /// The day and offset that the template shows, and that day's date.
    shown: Option<((i64, i32), Date)>,
}

impl TryFrom<(ByteString, Zone)> for DateFormat {
    type Error = &'static str;

    fn try_from((format, zone): (ByteString, Zone)) -> Result<Self, Self::Error> {
        Self::new(&format.0, zone).ok_or("a date format has a letter that only PHP knows")
    }
}

fn placeholder(letter: u8) -> Option<&'static [u8]> {
    Some(match letter {
        b'Y' => b"0000",
        b'm' | b'd' | b'H' | b'i' | b's' => b"00",
        b'v' => b"000",
        b'u' => b"000000",
        b'P' => b"+00:00",
        b'O' => b"+0000",
        _ => return None,
    })
}

impl DateFormat {
    pub fn new(format: &[u8], zone: Zone) -> Option<Self> {
        let (mut template, mut day_slots, mut clock_slots, mut inserts) = (vec![], vec![], vec![], vec![]);
        let mut bytes = format.iter().copied();
        let parts: Vec<_> = std::iter::from_fn(|| match bytes.next()? {
            b'\\' => Some((bytes.next()?, false)),
            byte => Some((byte, byte.is_ascii_alphabetic())),
        })
        .collect();
        let has_inserts = parts.iter().any(|&(byte, is_letter)| is_letter && placeholder(byte).is_none());
        for (byte, is_letter) in parts {
            if !is_letter {
                template.push(byte);
            } else if has_inserts && INSERTED.contains(&byte) {
                inserts.push((byte, template.len()));
            } else {
                if b"YmdPO".contains(&byte) { &mut day_slots } else { &mut clock_slots }.push((byte, template.len()));
                template.extend_from_slice(placeholder(byte)?);
            }
        }
        Some(Self { template, day_slots, clock_slots, inserts, zone, shown: None })
    }

    /// The bytes that a value can have, apart from digits and signs.
    pub fn alphabet(&self) -> Vec<u8> {
        let letters = (b'A'..=b'Z').chain(b'a'..=b'z').filter(|_| !self.inserts.is_empty());
        self.template.iter().copied().chain(letters).collect()
    }

    pub fn write_date(&mut self, days: i32, out: &mut Vec<u8>) {
        self.write(days.into(), 0, 0, out);
    }

    #[inline]
    pub fn write_datetime(&mut self, micros: i64, out: &mut Vec<u8>) {
        let (local, offset) = self.zone.to_local(micros);
        self.write(local.div_euclid(MICROS_PER_DAY), local.rem_euclid(MICROS_PER_DAY), offset, out);
    }

    #[inline]
    fn write(&mut self, days: i64, micros: i64, offset: i32, out: &mut Vec<u8>) {
        let date = match self.shown {
            Some((shown, date)) if shown == (days, offset) => date,
            _ => self.show(days, offset),
        };
        let (second, fraction) = ((micros / MICROS_PER_SECOND) as u32, (micros % MICROS_PER_SECOND) as u32);
        if !self.inserts.is_empty() {
            return self.write_with_inserts((days, date), second, fraction, offset, out);
        }

        let (start, year) = (out.len(), date.year);
        out.extend_from_slice(&self.template);
        put_clock(&self.clock_slots, second, fraction, &mut out[start..]);
        if !(0..10_000).contains(&year) {
            let year = format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
            for &(_, at) in self.day_slots.iter().rev().filter(|(letter, _)| *letter == b'Y') {
                out.splice(start + at..start + at + 4, year.bytes());
            }
        }
    }

    #[inline(never)]
    fn write_with_inserts(
        &mut self,
        (days, date): (i64, Date),
        second: u32,
        fraction: u32,
        offset: i32,
        out: &mut Vec<u8>,
    ) {
        put_clock(&self.clock_slots, second, fraction, &mut self.template);
        let mut done = 0;
        for &(letter, at) in &self.inserts {
            // These are a byte or two, too few for a call that copies.
            self.template[std::mem::replace(&mut done, at)..at].iter().for_each(|&byte| out.push(byte));
            self.insert(letter, (days, date), second.into(), offset.into(), out);
        }
        out.extend_from_slice(&self.template[done..]);
    }

    #[inline(always)]
    fn insert(&self, letter: u8, (days, date): (i64, Date), second: i64, offset: i64, out: &mut Vec<u8>) {
        let (month, weekday) = (MONTHS[date.month as usize - 1], || calendar::days_since_monday(days));
        let (hour, timestamp) = (second / 3600, days * SECONDS_PER_DAY + second - offset);
        let month_length = |month| calendar::days_in_month(date.year, month).map_or(0, i64::from);
        let mut word = |word: &str| out.extend_from_slice(word.as_bytes());
        let number = match letter {
            b'Y' if date.year < 0 => return word(&format!("{:05}", date.year)),
            b'Y' | b'c' if date.year < 1000 => return word(&format!("{:04}", date.year)),
            b'Y' | b'c' => date.year,
            b'y' => date.year % 100,
            b'o' => calendar::iso_week(days).0,
            b'L' => month_length(2) - 28,
            b'n' => date.month.into(),
            b'M' => return word(&month[..3]),
            b'F' => return word(month),
            b't' => month_length(date.month),
            b'j' => date.day.into(),
            b'S' => {
                return word(match date.day {
                    1 | 21 | 31 => "st",
                    2 | 22 => "nd",
                    3 | 23 => "rd",
                    _ => "th",
                });
            }
            b'z' => calendar::days_into_year(days).1,
            b'W' => calendar::iso_week(days).1,
            b'D' => return word(&WEEKDAYS[weekday() as usize][..3]),
            b'l' => return word(WEEKDAYS[weekday() as usize]),
            b'N' => weekday() + 1,
            b'w' => (weekday() + 1) % 7,
            b'G' => hour,
            b'g' | b'h' => (hour + 11) % 12 + 1,
            b'A' => return word(if hour < 12 { "AM" } else { "PM" }),
            b'a' => return word(if hour < 12 { "am" } else { "pm" }),
            b'U' => timestamp,
            b'Z' => offset,
            _ => return word(self.zone.name_at(timestamp)),
        };
        if (0..10).contains(&number) && matches!(letter, b'y' | b'W' | b'h') {
            out.push(b'0');
        }
        digits::write_integer(number, out);
    }

    fn show(&mut self, days: i64, offset: i32) -> Date {
        let date = Date::from_days(days);
        for &(letter, at) in &self.day_slots {
            let text = &mut self.template[at..];
            match letter {
                b'Y' => put::<4>(date.year as u32, text),
                b'm' => put::<2>(date.month, text),
                b'd' => put::<2>(date.day, text),
                _ => {
                    text[0] = if offset < 0 { b'-' } else { b'+' };
                    put::<2>(offset.unsigned_abs() / 3600, &mut text[1..]);
                    put::<2>(offset.unsigned_abs() / 60 % 60, &mut text[3 + usize::from(letter == b'P')..]);
                }
            }
        }
        self.shown = Some(((days, offset), date));
        date
    }
}

#[inline(always)]
fn put_clock(slots: &[(u8, usize)], second: u32, fraction: u32, text: &mut [u8]) {
    for &(letter, at) in slots {
        let text = &mut text[at..];
        match letter {
            b'H' => put::<2>(second / 3600, text),
            b'i' => put::<2>(second / 60 % 60, text),
            b's' => put::<2>(second % 60, text),
            b'v' => put::<3>(fraction / 1000, text),
            _ => put::<6>(fraction, text),
        }
    }
}

#[inline(always)]
fn put<const WIDTH: usize>(mut value: u32, text: &mut [u8]) {
    for digit in text[..WIDTH].iter_mut().rev() {
        *digit = b'0' + (value % 10) as u8;
        value /= 10;
    }
}
