//! A few hundred rows are formatted column by column, each in a tight loop, and their cells then copied into lines.

use std::ops::Range;

use arrow_array::BinaryViewArray;
use arrow_buffer::NullBuffer;
use serde::Deserialize;

use super::dialect::Dialect;
use super::quoting::Quoting;
use crate::formats::cells::{CellLoop, Cells, write_short_string};
use crate::formats::encoding::Charset;
use crate::formats::parsing::formula;
use crate::formats::writer::{Text, TextEncoder};
use crate::functions::Zone;
use crate::functions::date_format::DateFormat;
use crate::values::calendar::MICROS_PER_SECOND;
use crate::values::{Batch, ByteString, Type};

/// About so many cells stay in the first cache, with their ends.
const BLOCK_CELLS: usize = 1536;
const FEWEST_BLOCK_ROWS: usize = 24;
/// A cell of up to this length is copied as if it had this length, which takes no call.
const SHORT_CELL: usize = 32;
/// 1973-01-01, since when no zone has had an offset with seconds.
const WHOLE_OFFSETS_SINCE: i64 = 94_694_400 * MICROS_PER_SECOND;

#[derive(Clone, Debug, Deserialize)]
pub struct WriteOptions {
    pub dialect: Dialect,
    pub line_ending: ByteString,
    /// What every file starts with.
    pub header: ByteString,
    /// The names alone, with a separator after each, or nothing.
    pub names: ByteString,
    pub quotes_any_separator: bool,
    pub verbatim: bool,
    #[serde(default)]
    pub decimal_comma: bool,
    /// That of the header. `None` leaves the bytes of the cells as they are.
    pub charset: Option<Charset>,
    pub columns: Vec<TextColumn>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct TextColumn {
    #[serde(rename = "type")]
    ty: Type,
    /// For dates and datetimes.
    format: DateFormat,
    /// For datetimes that have a fraction, if the format is the default.
    precise_format: Option<DateFormat>,
}

pub struct CsvLoader {
    options: WriteOptions,
    quoting: Quoting,
}

/// The cells of some rows, column after column, each with a separator after it.
#[derive(Default)]
struct Block {
    text: Vec<u8>,
    /// Where each cell starts, and the last ends.
    offsets: Vec<usize>,
}

/// Adds some rows of one column to a block.
struct Filler<'a> {
    block: &'a mut Block,
    rows: Range<usize>,
    nulls: Option<&'a NullBuffer>,
    separator: u8,
    /// Unless no cell can need quotes.
    quoting: Option<&'a Quoting>,
}

impl CsvLoader {
    pub fn new(options: WriteOptions) -> Self {
        Self { quoting: Quoting::new(options.dialect, options.quotes_any_separator), options }
    }

    fn write_lines(&self, block: &mut Block, rows: usize, lines: &mut Text) {
        let (columns, out) = ((block.offsets.len() - 1) / rows, &mut lines.bytes);
        block.text.extend([0; SHORT_CELL]);
        for row in 0..rows {
            let row_start = out.len();
            copy_row(&block.text, &block.offsets[row..], rows, out);
            if out.len() - row_start <= columns + 2 || out[row_start..] == self.options.names.0 {
                self.set_apart(out, row_start, columns, block.offsets[row + 1] - block.offsets[row] - 1);
            }
            out.pop();
            match self.options.line_ending.0[..] {
                [byte] => out.push(byte),
                ref bytes => out.extend_from_slice(bytes),
            }
            lines.offsets.push(out.len());
        }
    }

    /// Respells the last line, if a reader would take it for something else. PHP's `CSVEncoder` explains the cases.
    fn set_apart(&self, out: &mut Vec<u8>, start: usize, columns: usize, first_length: usize) {
        let Dialect { separator, enclosure } = self.options.dialect;
        let (line, first_end) = (&out[start..], start + first_length);
        let is_quoted = line[0] == enclosure;
        if line.len() == columns || line == self.options.names.0 && !is_quoted {
            out.insert(first_end, enclosure);
            out.insert(start, enclosure);
        } else if line == self.options.names.0 || is_quoted && first_length == 2 && line.len() == columns + 2 {
            if separator == b' ' || enclosure == b' ' { out.push(separator) } else { out.insert(first_end, b' ') }
        }
    }
}

impl TextEncoder for CsvLoader {
    fn header(&self) -> &[u8] {
        &self.options.header.0
    }

    fn encode(&self, batch: &Batch) -> Option<Text> {
        let mut columns = Vec::with_capacity(batch.columns.len());
        for (array, column) in batch.columns.iter().zip(&self.options.columns) {
            let cells = Cells::of(array, &column.ty, &column.format)?;
            let may_need_quotes = cells.alphabet().is_some_and(|alphabet| self.quoting.is_needed(&alphabet));
            let precise = match (&cells, &column.precise_format) {
                (Cells::Datetimes(micros, _), Some(precise)) => {
                    let is_unusual =
                        |&micros: &i64| micros % MICROS_PER_SECOND != 0 || has_odd_offset(micros, &precise.zone);
                    micros.iter().any(is_unusual).then(|| precise.clone())
                }
                _ => None,
            };
            let disarms = !self.options.verbatim && matches!(column.ty, Type::String | Type::Binary);
            columns.push((cells, array.logical_nulls(), may_need_quotes.then_some(&self.quoting), precise, disarms));
        }

        let mut lines = Text { bytes: Vec::with_capacity(batch.bytes() + batch.rows * 2), offsets: vec![0] };
        lines.offsets.reserve(batch.rows);
        let (mut block, block_rows) = (Block::default(), (BLOCK_CELLS / columns.len().max(1)).max(FEWEST_BLOCK_ROWS));
        for from in (0..batch.rows).step_by(block_rows) {
            let (rows, separator) = (from..batch.rows.min(from + block_rows), self.options.dialect.separator);
            block.text.clear();
            block.offsets.splice(.., [0]);
            for (cells, nulls, quoting, precise, disarms) in &mut columns {
                let filler = Filler {
                    block: &mut block,
                    rows: rows.clone(),
                    nulls: nulls.as_ref(),
                    separator,
                    quoting: *quoting,
                };
                match (cells, precise) {
                    (Cells::Strings(strings), _) => filler.fill_strings(strings, &self.quoting, *disarms),
                    (Cells::Datetimes(micros, whole), Some(precise)) => filler.run(|row, out| {
                        let format = if micros[row] % MICROS_PER_SECOND == 0 { &mut *whole } else { &mut *precise };
                        if has_odd_offset(micros[row], &format.zone) {
                            let mut in_utc = format.clone();
                            in_utc.zone = Zone::default();
                            in_utc.write_datetime(micros[row], out);
                        } else {
                            format.write_datetime(micros[row], out);
                        }
                    }),
                    (numbers @ (Cells::Floats(_) | Cells::Decimals(..)), _) if self.options.decimal_comma => {
                        let needs_quotes = filler.quoting.is_some() || self.quoting.is_needed(b",");
                        Filler { quoting: needs_quotes.then_some(&self.quoting), ..filler }.run(|row, out| {
                            let start = out.len();
                            numbers.write(row, out);
                            out[start..].iter_mut().filter(|byte| **byte == b'.').for_each(|point| *point = b',');
                        });
                    }
                    (others, _) => others.run(filler),
                }
            }
            self.write_lines(&mut block, rows.len(), &mut lines);
        }
        match &self.options.charset {
            Some(charset) => charset.encode(lines),
            None => Some(lines),
        }
    }
}

/// Appends the cell that `offsets` starts with, and every one that is a multiple of `step` after it.
#[inline(never)]
fn copy_row(text: &[u8], offsets: &[usize], step: usize, out: &mut Vec<u8>) {
    let mut next = 1;
    while let Some(&[start, end]) = offsets.get(next - 1..next + 1) {
        let (cell, length) = (&text[start..], end - start);
        match cell.first_chunk::<SHORT_CELL>() {
            Some(padded) if length <= SHORT_CELL => {
                let end = out.len() + length;
                out.extend_from_slice(padded);
                out.truncate(end);
            }
            _ => out.extend_from_slice(&cell[..length]),
        }
        next += step;
    }
}

/// An offset with seconds cannot be written.
fn has_odd_offset(micros: i64, zone: &Zone) -> bool {
    micros < WHOLE_OFFSETS_SINCE && zone.to_local(micros).1 % 60 != 0
}

#[cold]
fn write_doubtful(cell: &[u8], quoting: &Quoting, disarms: bool, out: &mut Vec<u8>) {
    if disarms && formula::is_formula(cell) {
        quoting.write(&[b"'", cell].concat(), out);
    } else {
        quoting.write(cell, out);
    }
}

impl Filler<'_> {
    fn fill_strings(self, strings: &BinaryViewArray, quoting: &Quoting, disarms: bool) {
        let views = &strings.views()[..];
        self.fill(|row, out| {
            let view = views[row];
            // The first byte of an empty value is zero, so that goes the long way too.
            if formula::may_start((view >> 32) as u8) {
                write_doubtful(strings.value(row), quoting, disarms, out);
            } else if view as u32 <= 12 && !quoting.has_special(&(view >> 32).to_le_bytes()) {
                write_short_string(view, out);
            } else {
                quoting.write(strings.value(row), out);
            }
        });
    }

    #[inline(never)]
    fn fill(self, mut write: impl FnMut(usize, &mut Vec<u8>)) {
        // As a local, its length can stay in a register.
        let mut text = std::mem::take(&mut self.block.text);
        let first = self.block.offsets.len();
        self.block.offsets.resize(first + self.rows.len(), 0);
        for (row, end) in self.rows.zip(&mut self.block.offsets[first..]) {
            if self.nulls.is_none_or(|nulls| nulls.is_valid(row)) {
                write(row, &mut text);
            }
            text.push(self.separator);
            *end = text.len();
        }
        self.block.text = text;
    }
}

impl CellLoop for Filler<'_> {
    fn run(self, mut write: impl FnMut(usize, &mut Vec<u8>)) {
        let (Some(quoting), mut cell) = (self.quoting, Vec::new()) else { return self.fill(write) };
        self.fill(|row, out| {
            cell.clear();
            write(row, &mut cell);
            quoting.write(&cell, out);
        });
    }
}
