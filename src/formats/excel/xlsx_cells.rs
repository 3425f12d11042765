//! The rows of an XLSX sheet, from their elements.

use super::cell::{Cell, Row};
use super::number_format::Shown;
use super::part::Element;
use super::source::{ALWAYS_ALLOWED, MOST_COLUMNS, MOST_ROWS, damaged, too_large};
use super::strings::{SharedStrings, push_text, unescaped};
use crate::values::{Error, Result};

/// What the workbook says about its cells.
#[derive(Default)]
pub struct Cells {
    pub strings: SharedStrings,
    pub styles: Vec<Shown>,
    pub is_1904: bool,
    /// Libraries that calculate nothing, such as XlsxWriter, save 0 for each formula and leave the rest to Excel.
    pub is_uncalculated: bool,
}

/// A cell may name its own place, so a row is finished only once a later one starts.
pub struct Rows {
    pub finished: Vec<Row>,
    pub last: Row,
    /// Of the last row's element.
    number: u32,
    /// Of the cells since `finished` was last taken.
    bytes: u64,
    limit: u64,
}

#[derive(Default)]
struct Stored<'a> {
    place: Option<&'a [u8]>,
    style: &'a [u8],
    kind: &'a [u8],
    value: Option<Element<'a>>,
    inline: Option<Element<'a>>,
    is_formula: bool,
}

impl Rows {
    pub fn new(limit: u64) -> Self {
        Self { finished: vec![], last: Row::default(), number: 0, bytes: 0, limit }
    }

    pub fn add(&mut self, row: Element, cells: &mut Cells) -> Result<()> {
        if row.name() != b"row" {
            return Err(unknown(row));
        }
        self.number = self.number.saturating_add(1);
        let mut position = 0_u32;
        for member in row.members() {
            match (member.is_attribute(), member.name()) {
                (false, b"c") => {
                    let stored = Stored::of(member)?;
                    let number;
                    (number, position) = match stored.place {
                        Some(name) => place(name).ok_or_else(|| self.bad("place"))?,
                        None => (self.number, position),
                    };
                    if let Some(cell) = cells.cell(stored, || self.bad("value"))? {
                        self.put(number, position, cell)?;
                    }
                    (self.number, position) = (number, position.saturating_add(1));
                }
                (true, b"r") => self.number = index(member.bytes()?).ok_or_else(|| self.bad("place"))?,
                (true, _) | (_, b"extLst") => {}
                _ => return Err(unknown(member)),
            }
        }
        if !self.finished.is_empty() {
            self.bytes = self.last.bytes() as u64;
        }
        Ok(())
    }

    #[inline(always)]
    fn put(&mut self, number: u32, position: u32, cell: Cell) -> Result<()> {
        if number < self.last.number.max(1) || number > MOST_ROWS || position >= MOST_COLUMNS {
            return Err(damaged(format!("a cell of row {number} is out of place")));
        }
        if number > self.last.number {
            let row = Row { number, cells: Vec::with_capacity(self.last.cells.len()) };
            self.finished.push(std::mem::replace(&mut self.last, row));
        }
        // Any number of cells can name one long shared string.
        self.bytes += cell.bytes() as u64;
        if self.bytes > self.limit.max(ALWAYS_ALLOWED) {
            return Err(too_large(self.limit));
        }
        let cells = &mut self.last.cells;
        match cells.last() {
            Some(&(last, _)) if last >= position => match cells.binary_search_by_key(&position, |cell| cell.0) {
                Ok(_) => return Err(damaged(format!("row {number} has a cell twice"))),
                Err(index) => cells.insert(index, (position, cell)),
            },
            _ => cells.push((position, cell)),
        }
        Ok(())
    }

    #[cold]
    fn bad(&self, what: &str) -> Error {
        damaged(format!("a cell of row {} has no valid {what}", self.number))
    }
}

impl<'a> Stored<'a> {
    #[inline(always)]
    fn of(cell: Element<'a>) -> Result<Self> {
        let mut stored = Self::default();
        for member in cell.members() {
            match (member.is_attribute(), member.name()) {
                (true, b"r") => stored.place = Some(member.bytes()?),
                (true, b"s") => stored.style = member.bytes()?,
                (true, b"t") => stored.kind = member.bytes()?,
                (true, _) | (_, b"extLst") => {}
                (_, b"v") => stored.value = Some(member),
                (_, b"is") => stored.inline = Some(member),
                (_, b"f") => stored.is_formula = true,
                _ => return Err(unknown(member)),
            }
        }
        Ok(stored)
    }
}

impl Cells {
    #[inline(always)]
    fn cell(&mut self, stored: Stored, bad: impl Fn() -> Error) -> Result<Option<Cell>> {
        Ok(match self.value(&stored, bad)? {
            Some(cell) if stored.is_formula && self.is_uncalculated => {
                // One real result shows that the writer did calculate.
                self.is_uncalculated = matches!(cell, Cell::Number(0.0) | Cell::Time(0));
                Some(if self.is_uncalculated { Cell::Unsaved } else { cell })
            }
            None if stored.is_formula => Some(Cell::Unsaved),
            cell => cell,
        })
    }

    #[inline(always)]
    fn value(&self, stored: &Stored, bad: impl Fn() -> Error) -> Result<Option<Cell>> {
        if let Some(item) = stored.inline {
            let mut text = String::new();
            return push_text(item, &mut text).map(|()| Some(Cell::Text(text)));
        }
        let Some(value) = stored.value else { return Ok(None) };
        Ok(Some(match (stored.kind, value.bytes()?.trim_ascii()) {
            (b"str", _) => Cell::Text(unescaped(value.text()?).into_owned()),
            (_, b"") => return Ok(None),
            (b"" | b"n", digits) => match fast_float2::parse(digits) {
                Ok(number) => self.number(number, stored.style),
                Err(_) if stored.kind.is_empty() => Cell::Text(value.text()?.into()),
                Err(_) => return Err(bad()),
            },
            (b"s", digits) => {
                Cell::Text(index(digits).and_then(|index| self.strings.get(index as usize)).ok_or_else(bad)?.into())
            }
            (b"b", truth) if truth == b"1" || truth.eq_ignore_ascii_case(b"true") => Cell::Boolean(true),
            (b"b", truth) if truth == b"0" || truth.eq_ignore_ascii_case(b"false") => Cell::Boolean(false),
            (b"d", _) => Cell::of_iso(value.text()?.trim_ascii()),
            (b"e", _) => Cell::Error(value.text()?.into()),
            (b"inlineStr", _) => Cell::Text(unescaped(value.text()?).into_owned()),
            _ => return Err(bad()),
        }))
    }

    #[inline(always)]
    fn number(&self, number: f64, style: &[u8]) -> Cell {
        match index(style).and_then(|style| self.styles.get(style as usize)) {
            None | Some(Shown::Number) => Cell::Number(number),
            Some(Shown::Code(padding)) => padding.cell(number),
            Some(shown) => Cell::of_serial(number, *shown == Shown::Duration, self.is_1904),
        }
    }
}

#[cold]
fn unknown(element: Element) -> Error {
    damaged(format!("a sheet has <{}> among its cells", String::from_utf8_lossy(element.name())))
}

#[inline(always)]
fn index(digits: &[u8]) -> Option<u32> {
    let add = |sum: u32, &digit: &u8| sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?);
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// The row from 1 and the column from 0, of a name such as `AB12`.
#[inline(always)]
fn place(name: &[u8]) -> Option<(u32, u32)> {
    let (letters, digits) = name.split_at(name.iter().position(|byte| !byte.is_ascii_alphabetic())?);
    let add = |sum: u32, &letter: &u8| sum.checked_mul(26)?.checked_add(u32::from(letter & 0x1F));
    Some((index(digits)?, letters.iter().try_fold(0, add)?.checked_sub(1)?))
}
