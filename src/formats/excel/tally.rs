//! Counts the kinds of cell in each column. PHP chooses the types.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::cell::{Cell, whole};
use super::serial;
use crate::values::calendar::MICROS_PER_DAY;
use crate::values::parse;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Integer,
    Float,
    /// The text of a float that a sheet has no number for.
    NotFinite,
    /// Text that spells a number.
    Numeral,
    /// A number in a format that pads with zeros, but shown as it is.
    Code,
    Boolean,
    Date,
    Datetime,
    Time,
    Duration,
    /// Midnight among times. Among dates, it is what a formula makes of an empty cell.
    Zero,
    /// 24:00 among times, and 1900-01-01 among dates.
    DayOne,
    Uuid,
    Json,
    Text,
    /// Null, or a marker for it.
    Missing,
}

/// The texts that stand for no value.
#[derive(Default, Deserialize)]
pub struct Missing {
    /// In any column.
    nulls: Vec<String>,
    /// In an inferred column that is not text.
    markers: HashSet<String>,
}

#[derive(Default, Serialize)]
pub struct Tally {
    kinds: BTreeMap<Kind, usize>,
    /// How many digits the numbers have before their point; 0 for a negative one.
    widths: BTreeSet<usize>,
    /// The row and the start of the first cell of text.
    example: Option<(u32, String)>,
}

impl Missing {
    pub fn is_null(&self, cell: &Cell) -> bool {
        matches!(cell, Cell::Error(_))
            || !self.nulls.is_empty() && self.nulls.iter().any(|null| null == cell.text().trim())
    }

    pub fn is_marker(&self, text: &str) -> bool {
        self.markers.contains(text.trim())
    }
}

impl Tally {
    pub fn add(&mut self, cell: &Cell, row: u32, missing: &Missing) {
        let kind = kind(cell, missing);
        *self.kinds.entry(kind).or_default() += 1;
        if matches!(kind, Kind::Integer | Kind::Float | Kind::Numeral | Kind::Code) && self.widths.len() < 2 {
            self.widths.insert(cell.text().trim().bytes().take_while(u8::is_ascii_digit).count());
        }
        if matches!(kind, Kind::Text | Kind::Numeral | Kind::Code) && self.example.is_none() {
            self.example = Some((row, cell.text().chars().take(100).collect()));
        }
    }
}

pub fn not_finite(text: &str) -> Option<f64> {
    match text {
        "NAN" | "NaN" | "nan" | "INF" | "inf" | "-INF" | "-inf" => text.parse().ok(),
        _ => None,
    }
}

fn kind(cell: &Cell, missing: &Missing) -> Kind {
    match cell {
        _ if missing.is_null(cell) => Kind::Missing,
        Cell::Error(_) | Cell::Unsaved => Kind::Missing,
        Cell::Number(number) => whole(*number).map_or(Kind::Float, |_| Kind::Integer),
        Cell::Code(..) if cell.number().is_some() => Kind::Code,
        Cell::Code(..) => Kind::Numeral,
        Cell::Boolean(_) => Kind::Boolean,
        Cell::Moment(serial::FIRST) => Kind::DayOne,
        Cell::Moment(micros) if micros % MICROS_PER_DAY == 0 => Kind::Date,
        Cell::Moment(_) => Kind::Datetime,
        Cell::Time(0) => Kind::Zero,
        Cell::Time(1..MICROS_PER_DAY) => Kind::Time,
        Cell::Time(_) => Kind::Duration,
        Cell::Text(text) => match text.trim() {
            text if missing.is_marker(text) => Kind::Missing,
            text if not_finite(text).is_some() => Kind::NotFinite,
            text if is_numeral(text) => Kind::Numeral,
            text if parse::uuid(text.as_bytes()).is_some() => Kind::Uuid,
            text if parse::is_json(text.as_bytes()) => Kind::Json,
            _ => Kind::Text,
        },
    }
}

fn is_numeral(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
    digits.first().is_some_and(u8::is_ascii_digit)
        && digits.iter().filter(|byte| !byte.is_ascii_digit()).enumerate().all(|mark| matches!(mark, (0, b'.' | b',')))
}
