//! calamine loads all of an XLS workbook, with a copy of a shared string for each cell and the text of each formula.
//! A small file could so take any amount of memory. Its records are therefore walked first, to weigh the strings and
//! to blank the formulas, whose values stay.

use std::io::{self, Cursor, Read, Seek, Write};
use std::ops::Range;

use async_stream::try_stream;
use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};
use cfb::CompoundFile;

use super::cell::{Cell, Row};
use super::source::{Choice, Item, Items, MOST_COLUMNS, damaged, encrypted, refused, too_large};
use super::xls_styles::{BEGIN, FORMULA, Styles};
use crate::values::Result;

const END: u16 = 0x000A;
const DEFINED_NAME: u16 = 0x0018;
const PASSWORD: u16 = 0x002F;
const CONTINUE: u16 = 0x003C;
const SHEET: u16 = 0x0085;
const SHARED_STRINGS: u16 = 0x00FC;
const SHARED_STRING_CELL: u16 = 0x00FD;
const ARRAY_FORMULA: u16 = 0x0221;
const SHARED_FORMULA: u16 = 0x04BC;

/// Of each cell in the rectangle around a sheet's values.
const CELL_BYTES: u64 = 32;

struct Record {
    kind: u16,
    data: Range<usize>,
}

pub fn items(input: impl Read + Seek + Send + 'static, choice: Choice, limit: u64) -> Items {
    Box::pin(try_stream! {
        let mut styles = Styles::default();
        let mut book = load(input, limit, &mut styles)?;
        let is_1904 = book.has_1904_epoch();
        for (sheet, name, is_visible) in worksheets(book.sheets_metadata()) {
            yield Item::Sheet { name: name.clone(), is_visible };
            if !choice.wants(&name, is_visible) {
                continue;
            }
            let range = book.worksheet_range(&name).map_err(damaged)?;
            if range.end().is_some_and(|(_, last)| last >= MOST_COLUMNS) {
                Err(damaged("a cell is out of place"))?;
            }
            let (top, left) = range.start().unwrap_or_default();
            for (number, values) in (top + 1..).zip(range.rows()) {
                let cells = (left..).zip(values).filter_map(|(at, value)| {
                    Some((at, styles.apply(cell(value, is_1904)?, (sheet, number - 1, at))))
                });
                yield Item::Row(Row { number, cells: cells.collect() });
            }
        }
    })
}

fn load(input: impl Read + Seek, limit: u64, styles: &mut Styles) -> Result<Xls<Cursor<Vec<u8>>>> {
    let mut file = CompoundFile::open(input).map_err(damaged)?;
    if file.exists("EncryptedPackage") {
        return Err(encrypted());
    }
    let name = ["Workbook", "Book"].into_iter().find(|name| file.is_stream(name));
    let name = name.ok_or_else(|| refused("it is an Office file, but no workbook."))?;
    let mut records = Vec::new();
    let stream = file.open_stream(name).map_err(damaged)?;
    stream.take(limit.saturating_add(1)).read_to_end(&mut records).map_err(damaged)?;
    if records.len() as u64 > limit {
        return Err(too_large(limit));
    }
    let room = limit.checked_sub(disarm(&mut records, styles)?).ok_or_else(|| too_large(limit))?;
    let mut options = XlsOptions::default();
    options.max_cells = (room / CELL_BYTES) as usize;
    Xls::new_with_options(packed(records).map_err(damaged)?, options).map_err(|error| match error {
        XlsError::CellLimitExceeded { .. } => too_large(limit),
        other => damaged(other),
    })
}

fn packed(records: Vec<u8>) -> io::Result<Cursor<Vec<u8>>> {
    let mut file = CompoundFile::create(Cursor::new(Vec::new()))?;
    let mut stream = file.create_stream("Workbook")?;
    stream.write_all(&records)?;
    stream.flush()?;
    drop(stream);
    Ok(file.into_inner())
}

/// Gives the bytes of the shared strings, counted once for each cell.
fn disarm(bytes: &mut [u8], styles: &mut Styles) -> Result<u64> {
    let (mut position, mut sheets, mut strings) = (0, Vec::new(), Vec::new());
    loop {
        let record = next(bytes, &mut position)?;
        styles.note_global(record.kind, &bytes[record.data.clone()]);
        match record.kind {
            PASSWORD => return Err(encrypted()),
            SHEET => sheets.push((number_at(&bytes[record.data], 0)?, sheets.len())),
            SHARED_STRINGS => {
                let mut pieces = vec![&bytes[record.data]];
                while bytes[position..].starts_with(&CONTINUE.to_le_bytes()) {
                    pieces.push(&bytes[next(bytes, &mut position)?.data]);
                }
                strings = string_bytes(&pieces).ok_or_else(|| damaged("its strings break off"))?;
            }
            DEFINED_NAME => blank(bytes, &record),
            END => break,
            _ => {}
        }
    }
    sheets.sort_unstable();
    let mut total = 0;
    for (start, sheet) in sheets {
        if start < std::mem::replace(&mut position, start) {
            return Err(damaged("its sheets overlap"));
        }
        // A chart within a sheet begins and ends too.
        let mut depth = 0;
        loop {
            let record = next(bytes, &mut position)?;
            if depth == 1 {
                styles.note_cells(sheet, record.kind, &bytes[record.data.clone()]);
            }
            match record.kind {
                BEGIN => depth += 1,
                END if depth <= 1 => break,
                END => depth -= 1,
                SHARED_STRING_CELL => {
                    let string = strings.get(number_at(&bytes[record.data], 6)?);
                    total += string.ok_or_else(|| damaged("a cell's string is missing"))?;
                }
                FORMULA if record.data.len() > 20 => bytes[record.data][20..].fill(0),
                ARRAY_FORMULA | SHARED_FORMULA => blank(bytes, &record),
                _ => {}
            }
        }
    }
    Ok(total)
}

fn next(bytes: &[u8], position: &mut usize) -> Result<Record> {
    let head = number_at(bytes, *position)?;
    let data = *position + 4..*position + 4 + (head >> 16);
    *position = data.end;
    if data.end > bytes.len() { Err(damaged("a record breaks off")) } else { Ok(Record { kind: head as u16, data }) }
}

fn number_at(bytes: &[u8], position: usize) -> Result<usize> {
    let number = bytes.get(position..).and_then(<[u8]>::first_chunk).ok_or_else(|| damaged("a record breaks off"))?;
    Ok(u32::from_le_bytes(*number) as usize)
}

/// Gives a record a kind that means nothing.
fn blank(bytes: &mut [u8], record: &Record) {
    bytes[record.data.start - 4..][..2].fill(0xFF);
}

/// At most what each shared string takes in UTF-8. Where its characters go on in the next piece, that starts with a
/// byte that says how wide they are.
fn string_bytes(pieces: &[&[u8]]) -> Option<Vec<u64>> {
    let (mut later, mut rest, mut sizes) = (pieces[1..].iter().copied(), pieces[0].get(8..)?, Vec::new());
    let take = |rest: &mut &[u8], length: usize| {
        Some(rest.split_off(..length)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    loop {
        if rest.is_empty() {
            let Some(piece) = later.next() else { return Some(sizes) };
            rest = piece;
        }
        let (mut characters, mut flags) = (take(&mut rest, 2)?, take(&mut rest, 1)?);
        sizes.push(characters as u64 * 3);
        let runs = take(&mut rest, if flags & 8 == 0 { 0 } else { 2 })?;
        let mut skipped = 4 * runs + take(&mut rest, if flags & 4 == 0 { 0 } else { 4 })?;
        while characters << (flags & 1) > rest.len() {
            characters -= rest.len() >> (flags & 1);
            rest = later.next()?;
            flags = take(&mut rest, 1)?;
        }
        skipped += characters << (flags & 1);
        while skipped > rest.len() {
            (skipped, rest) = (skipped - rest.len(), later.next()?);
        }
        rest = &rest[skipped..];
    }
}

/// Each with its index, and whether it is visible. A chart has no cells.
fn worksheets(sheets: &[calamine::Sheet]) -> Vec<(usize, String, bool)> {
    let with_cells = sheets.iter().enumerate().filter(|(_, sheet)| sheet.typ == SheetType::WorkSheet);
    with_cells.map(|(index, sheet)| (index, sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
}

fn cell(value: &Data, is_1904: bool) -> Option<Cell> {
    Some(match value {
        Data::Empty => return None,
        &Data::Int(integer) => Cell::Number(integer as f64),
        &Data::Float(number) => Cell::Number(number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Cell::Text(text.clone()),
        &Data::Bool(truth) => Cell::Boolean(truth),
        Data::DateTime(serial) => Cell::of_serial(serial.as_f64(), serial.is_duration(), is_1904),
        Data::Error(error) => Cell::Error(error.to_string()),
    })
}
