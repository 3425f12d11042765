//! PHP's `date()` formats, for the fixed-width letters and zones with a fixed offset.

use crate::values::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND};

/// The text is kept as a template, and only its digits change from one value to the next.
#[derive(Clone)]
pub struct DateFormat {
    template: Vec<u8>,
    /// Each letter, and where its digits start in the template.
    day_slots: Vec<(u8, usize)>,
    clock_slots: Vec<(u8, usize)>,
    offset_micros: i64,
    /// The day that the template shows.
    day: Option<(i64, Date)>,
}

impl DateFormat {
    /// `None` if the format has a letter that only PHP knows.
    pub fn new(format: &[u8], offset_seconds: i32) -> Option<Self> {
        let (mut template, mut day_slots, mut clock_slots) = (Vec::new(), Vec::new(), Vec::new());
        let mut letters = format.iter().copied();
        while let Some(letter) = letters.next() {
            let (slots, width) = match letter {
                b'Y' => (&mut day_slots, 4),
                b'm' | b'd' => (&mut day_slots, 2),
                b'H' | b'i' | b's' => (&mut clock_slots, 2),
                b'v' => (&mut clock_slots, 3),
                b'u' => (&mut clock_slots, 6),
                b'P' | b'O' => {
                    let sign = if offset_seconds < 0 { '-' } else { '+' };
                    let colon = if letter == b'P' { ":" } else { "" };
                    let minutes = offset_seconds.abs() / 60;
                    template.extend(format!("{sign}{:02}{colon}{:02}", minutes / 60, minutes % 60).bytes());
                    continue;
                }
                _ if letter.is_ascii_alphabetic() => return None,
                _ => {
                    template.push(if letter == b'\\' { letters.next()? } else { letter });
                    continue;
                }
            };
            slots.push((letter, template.len()));
            template.resize(template.len() + width, b'0');
        }
        let offset_micros = i64::from(offset_seconds) * MICROS_PER_SECOND;
        Some(Self { template, day_slots, clock_slots, offset_micros, day: None })
    }

    /// The bytes that every value has, with zeros for its digits.
    pub fn template(&self) -> &[u8] {
        &self.template
    }

    pub fn write_date(&mut self, days: i32, out: &mut Vec<u8>) {
        self.write(days.into(), 0, out);
    }

    #[inline]
    pub fn write_datetime(&mut self, micros: i64, out: &mut Vec<u8>) {
        let local = micros.saturating_add(self.offset_micros);
        self.write(local.div_euclid(MICROS_PER_DAY), local.rem_euclid(MICROS_PER_DAY), out);
    }

    #[inline]
    fn write(&mut self, days: i64, micros: i64, out: &mut Vec<u8>) {
        let date = match self.day {
            Some((shown, date)) if shown == days => date,
            _ => self.show_day(days),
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

        if !(0..10_000).contains(&date.year) {
            let year = format!("{}{:04}", if date.year < 0 { "-" } else { "" }, date.year.abs());
            for &(_, at) in self.day_slots.iter().rev().filter(|(letter, _)| *letter == b'Y') {
                out.splice(start + at..start + at + 4, year.bytes());
            }
        }
    }

    fn show_day(&mut self, days: i64) -> Date {
        let date = Date::from_days(days);
        for &(letter, at) in &self.day_slots {
            let text = &mut self.template[at..];
            match letter {
                b'Y' => put::<4>(date.year as u32, text),
                b'm' => put::<2>(date.month, text),
                _ => put::<2>(date.day, text),
            }
        }
        self.day = Some((days, date));
        date
    }
}

#[inline(always)]
fn put<const WIDTH: usize>(mut value: u32, text: &mut [u8]) {
    for digit in text[..WIDTH].iter_mut().rev() {
        *digit = b'0' + (value % 10) as u8;
        value /= 10;
    }
}
