//! PHP's `date()` formats, for the letters of fixed width.

use serde::Deserialize;

use super::Zone;
use crate::values::ByteString;
use crate::values::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND};

/// The text is kept as a template, and only its digits change from one value to the next.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "(ByteString, Zone)")]
pub struct DateFormat {
    template: Vec<u8>,
    /// Each letter, and where its text starts in the template. These change with the day or the offset.
    day_slots: Vec<(u8, usize)>,
    clock_slots: Vec<(u8, usize)>,
    pub zone: Zone,
    /// The day and offset that the template shows, and that day's year.
    shown: Option<((i64, i32), i64)>,
}

/// What a text spells out.
pub struct Spelled {
    pub local_micros: i64,
    offset: Option<i32>,
}

impl Spelled {
    /// The zone applies where the text has no offset.
    pub fn instant(&self, zone: &Zone) -> Option<i64> {
        match self.offset {
            Some(offset) => Some(self.local_micros - i64::from(offset) * MICROS_PER_SECOND),
            None => zone.to_instant(self.local_micros),
        }
    }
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
        let (mut template, mut day_slots, mut clock_slots) = (Vec::new(), Vec::new(), Vec::new());
        let mut letters = format.iter().copied();
        while let Some(letter) = letters.next() {
            if letter.is_ascii_alphabetic() {
                if b"YmdPO".contains(&letter) { &mut day_slots } else { &mut clock_slots }
                    .push((letter, template.len()));
                template.extend_from_slice(placeholder(letter)?);
            } else {
                template.push(if letter == b'\\' { letters.next()? } else { letter });
            }
        }
        Some(Self { template, day_slots, clock_slots, zone, shown: None })
    }

    /// The bytes that every value has, apart from digits and signs.
    pub fn template(&self) -> &[u8] {
        &self.template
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
        let year = match self.shown {
            Some((shown, year)) if shown == (days, offset) => year,
            _ => self.show(days, offset),
        };
        let start = out.len();
        out.extend_from_slice(&self.template);

        let (second, fraction) = ((micros / MICROS_PER_SECOND) as u32, (micros % MICROS_PER_SECOND) as u32);
        for &(letter, at) in &self.clock_slots {
            let text = &mut out[start + at..];
            match letter {
                b'H' => put::<2>(second / 3600, text),
                b'i' => put::<2>(second / 60 % 60, text),
                b's' => put::<2>(second % 60, text),
                b'v' => put::<3>(fraction / 1000, text),
                _ => put::<6>(fraction, text),
            }
        }

        if !(0..10_000).contains(&year) {
            let year = format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
            for &(_, at) in self.day_slots.iter().rev().filter(|(letter, _)| *letter == b'Y') {
                out.splice(start + at..start + at + 4, year.bytes());
            }
        }
    }

    fn show(&mut self, days: i64, offset: i32) -> i64 {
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
        self.shown = Some(((days, offset), date.year));
        date.year
    }

    /// Reads a valid moment that is written exactly as this format would write it.
    pub fn read(&self, text: &[u8]) -> Option<Spelled> {
        let fits = |(&byte, &expected): (&u8, &u8)| match expected {
            b'0' => byte.is_ascii_digit(),
            b'+' => byte == b'+' || byte == b'-',
            _ => byte == expected,
        };
        if text.len() != self.template.len() || !text.iter().zip(&self.template).all(fits) {
            return None;
        }
        let number =
            |at: usize, width| text[at..][..width].iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
        let below = |at, limit| Some(i64::from(number(at, 2))).filter(|&value| value < limit);
        let (mut date, mut micros, mut offset) = (Date { year: 0, month: 0, day: 0 }, 0, None);
        for &(letter, at) in self.day_slots.iter().chain(&self.clock_slots) {
            match letter {
                b'Y' => date.year = number(at, 4).into(),
                b'm' => date.month = number(at, 2),
                b'd' => date.day = number(at, 2),
                b'H' => micros += below(at, 24)? * 3600 * MICROS_PER_SECOND,
                b'i' => micros += below(at, 60)? * 60 * MICROS_PER_SECOND,
                b's' => micros += below(at, 60)? * MICROS_PER_SECOND,
                b'v' => micros += i64::from(number(at, 3)) * 1000,
                b'u' => micros += i64::from(number(at, 6)),
                _ => {
                    let seconds = below(at + 1, 15)? * 3600 + below(at + 3 + usize::from(letter == b'P'), 60)? * 60;
                    offset = Some(if text[at] == b'-' { -seconds } else { seconds } as i32);
                }
            }
        }
        Some(Spelled { local_micros: date.to_days()? * MICROS_PER_DAY + micros, offset })
    }
}

#[inline(always)]
fn put<const WIDTH: usize>(mut value: u32, text: &mut [u8]) {
    for digit in text[..WIDTH].iter_mut().rev() {
        *digit = b'0' + (value % 10) as u8;
        value /= 10;
    }
}
