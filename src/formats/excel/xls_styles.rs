//! Which cells of an XLS workbook are in a format that pads with zeros. calamine tells only the dates.

use foldhash::HashMap;

use super::cell::Cell;
use super::padding::Padding;

pub const FORMULA: u16 = 0x0006;
const SHORT_NUMBERS: u16 = 0x00BD;
const STYLE: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
pub const BEGIN: u16 = 0x0809;

/// The sheet, the row and the column, all from 0.
type Place = (usize, u32, u32);

#[derive(Default)]
pub struct Styles {
    /// Excel 95 has text in single bytes, with a shorter length before it.
    is_old: bool,
    formats: HashMap<u16, Padding>,
    /// The format of each style.
    styles: Vec<u16>,
    cells: HashMap<Place, u16>,
}

impl Styles {
    /// Takes a record from before the sheets. calamine refuses one that is cut short.
    pub fn note_global(&mut self, kind: u16, data: &[u8]) -> Option<()> {
        match kind {
            BEGIN => self.is_old = word(data, 0)? < 0x0600,
            STYLE => self.styles.push(word(data, 2)?),
            FORMAT => {
                let text = data.get(if self.is_old { 3.. } else { 5.. })?;
                let units: Vec<u16> = match !self.is_old && data[4] & 1 == 1 {
                    true => text.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
                    false => text.iter().map(|&byte| byte.into()).collect(),
                };
                self.formats.insert(word(data, 0)?, Padding::of(&String::from_utf16_lossy(&units))?);
            }
            _ => {}
        }
        Some(())
    }

    pub fn note_cells(&mut self, sheet: usize, kind: u16, data: &[u8]) -> Option<()> {
        let count = match kind {
            _ if self.formats.is_empty() => 0,
            FORMULA | NUMBER | SHORT_NUMBER => 1,
            SHORT_NUMBERS => data.len().saturating_sub(6) / 6,
            _ => 0,
        };
        for index in 0..count {
            let format = self.styles.get(usize::from(word(data, 4 + 6 * index)?));
            if let Some(&format) = format.filter(|format| self.formats.contains_key(format)) {
                self.cells.insert((sheet, word(data, 0)?.into(), u32::from(word(data, 2)?) + index as u32), format);
            }
        }
        Some(())
    }

    pub fn apply(&self, cell: Cell, place: Place) -> Cell {
        match (cell, self.cells.get(&place).and_then(|format| self.formats.get(format))) {
            (Cell::Number(number), Some(padding)) => padding.cell(number),
            (cell, _) => cell,
        }
    }
}

fn word(data: &[u8], position: usize) -> Option<u16> {
    data.get(position..)?.first_chunk().copied().map(u16::from_le_bytes)
}
