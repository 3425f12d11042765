//! calamine holds the shared strings, and streams the cells.

use std::io::{Read, Seek};

use async_stream::try_stream;
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxCellReader};
use zip::ZipArchive;

use super::cell::{Cell, Row};
use super::source::{ALWAYS_ALLOWED, Choice, Item, Items, MOST_COLUMNS, MOST_ROWS, damaged, too_large};
use crate::values::Result;

pub fn items(mut archive: ZipArchive<impl Read + Seek + Send + 'static>, choice: Choice, limit: u64) -> Items {
    Box::pin(try_stream! {
        let mut is_uncalculated = asks_for_calculation(&mut archive);
        let mut book = Xlsx::new(archive.into_inner()).map_err(damaged)?;
        let is_1904 = book.has_1904_epoch();
        for (name, is_visible) in worksheets(book.sheets_metadata()) {
            yield Item::Sheet { name: name.clone(), is_visible };
            if !choice.wants(&name, is_visible) {
                continue;
            }
            let mut reader = book.worksheet_cells_reader(&name).map_err(damaged)?;
            let mut ahead = Row::default();
            while let Some(row) = next_row(&mut reader, &mut ahead, &mut is_uncalculated, is_1904, limit)? {
                yield Item::Row(row);
            }
            yield Item::Row(ahead);
        }
    })
}

/// Libraries that calculate nothing, such as XlsxWriter, save 0 for each formula and leave the rest to Excel.
fn asks_for_calculation(archive: &mut ZipArchive<impl Read + Seek>) -> bool {
    let mut xml = Vec::new();
    archive.by_name("xl/workbook.xml").is_ok_and(|part| part.take(ALWAYS_ALLOWED).read_to_end(&mut xml).is_ok())
        && [r#"fullCalcOnLoad="1""#, r#"fullCalcOnLoad="true""#]
            .iter()
            .any(|flag| memchr::memmem::find(&xml, flag.as_bytes()).is_some())
}

/// Fills `row` until a later one starts, which then takes its place. `None` at the end of the sheet.
fn next_row(
    reader: &mut XlsxCellReader<impl Read + Seek>,
    row: &mut Row,
    is_uncalculated: &mut bool,
    is_1904: bool,
    limit: u64,
) -> Result<Option<Row>> {
    let mut bytes = 0;
    while let Some(found) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let cell = match cell(found.value, is_1904) {
            Some(cell) if *is_uncalculated && found.formula.is_some() => {
                // One real result shows that the writer did calculate.
                *is_uncalculated = matches!(cell, Cell::Number(0.0) | Cell::Time(0));
                if *is_uncalculated { Cell::Unsaved } else { cell }
            }
            Some(cell) => cell,
            None if found.formula.is_some() => Cell::Unsaved,
            None => continue,
        };
        let (number, position) = (found.pos.0.saturating_add(1), found.pos.1);
        if number < row.number || number > MOST_ROWS || position >= MOST_COLUMNS {
            return Err(damaged(format!("a cell of row {number} is out of place")));
        }
        if number > row.number {
            let mut cells = Vec::with_capacity(row.cells.len());
            cells.push((position, cell));
            return Ok(Some(std::mem::replace(row, Row { number, cells })));
        }
        // Any number of cells can name one long shared string.
        bytes += cell.bytes() as u64;
        if bytes > limit.max(ALWAYS_ALLOWED) {
            return Err(too_large(limit));
        }
        match row.cells.last() {
            Some(&(last, _)) if last >= position => match row.cells.binary_search_by_key(&position, |cell| cell.0) {
                Ok(_) => return Err(damaged(format!("row {number} has a cell twice"))),
                Err(index) => row.cells.insert(index, (position, cell)),
            },
            _ => row.cells.push((position, cell)),
        }
    }
    Ok(None)
}

/// Each with whether it is visible. A chart has no cells.
pub fn worksheets(sheets: &[calamine::Sheet]) -> Vec<(String, bool)> {
    let with_cells = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    with_cells.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
}

#[inline(always)]
pub fn cell(value: DataRef, is_1904: bool) -> Option<Cell> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(integer) => Cell::Number(integer as f64),
        DataRef::Float(number) => Cell::Number(number),
        DataRef::String(text) => Cell::Text(text),
        DataRef::SharedString(text) => Cell::Text(text.into()),
        DataRef::Bool(truth) => Cell::Boolean(truth),
        DataRef::DateTime(serial) => Cell::of_serial(serial.as_f64(), serial.is_duration(), is_1904),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => Cell::of_iso(&text),
        DataRef::Error(error) => Cell::Error(error.to_string()),
    })
}
