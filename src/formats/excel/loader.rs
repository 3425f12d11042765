//! Workers check that each value fits a cell. A workbook then takes its rows in order.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use serde::Deserialize;

use super::book::{Book, Value};
use super::cell::{EXACT_INTEGERS, clock_text};
use super::ods_book::OdsBook;
use super::serial;
use super::xlsx_book::XlsxBook;
use crate::formats::StagedFile;
use crate::formats::writer::{BadValue, BinaryEncoder, Encoded, FileWriter};
use crate::functions::Zone;
use crate::values::calendar::MICROS_PER_DAY;
use crate::values::{Batch, Error, Result, Type, catch_panic, decimal, digits, float_text};

const MOST_ROWS: u32 = 1 << 20;
const MOST_CHARACTERS: usize = 32_767;
/// So many rows of a sheet decide the widths of its columns, within these bounds.
const MEASURED_ROWS: u32 = 1000;
const WIDTHS: (usize, usize) = (9, 60);

#[derive(Deserialize)]
pub struct ExcelLoader {
    is_ods: bool,
    has_header: bool,
    /// For the rows that name none.
    sheet: String,
    /// The column of text that names each row's sheet, and is not written.
    sheet_column: Option<usize>,
    columns: Vec<Written>,
    date_format: String,
    datetime_format: String,
}

#[derive(Deserialize)]
struct Written {
    name: String,
    #[serde(rename = "type")]
    ty: Type,
    zone: Zone,
}

struct Writer {
    options: Arc<ExcelLoader>,
    file: StagedFile,
    book: Box<dyn Book>,
    /// The number of each sheet, by its name.
    sheets: HashMap<String, usize>,
    rows: Vec<u32>,
    widths: Vec<Vec<usize>>,
}

impl BinaryEncoder for Arc<ExcelLoader> {
    fn group_bytes(&self) -> usize {
        1 << 20
    }

    fn check(&self, batch: &Batch) -> Option<BadValue> {
        let bad_values = self.columns.iter().zip(&batch.columns).enumerate().filter_map(|(index, (column, array))| {
            let refusal = |row| match column.value(array, row, &mut Vec::new()) {
                Ok(Value::Text(name)) if self.sheet_column == Some(index) => bad_sheet_name(name),
                Ok(Value::Text(text)) => bad_text(text, self.is_ods),
                other => other.err(),
            };
            let may_fail = matches!(column.ty, Type::String | Type::Binary | Type::Json | Type::Date | Type::Datetime);
            let (row, refusal) = may_fail.then(|| (0..batch.rows).find_map(|row| Some((row, refusal(row)?))))??;
            Some(BadValue { column: column.name.clone(), row, refusal })
        });
        bad_values.min_by_key(|bad| bad.row)
    }

    fn encode(&self, batches: &[Batch]) -> Result<Encoded> {
        Ok(Box::new(batches.to_vec()))
    }

    fn create(&self, file: StagedFile) -> Result<Box<dyn FileWriter>> {
        let directory = file.path().parent().unwrap_or(file.path());
        let book: Box<dyn Book> = match self.is_ods {
            true => Box::new(OdsBook::new(directory.into(), self.written().count() as u16)),
            false => Box::new(XlsxBook::new(directory, &self.date_format, &self.datetime_format).map_err(failed)?),
        };
        Ok(Box::new(Writer { options: self.clone(), file, book, sheets: HashMap::new(), rows: vec![], widths: vec![] }))
    }
}

impl ExcelLoader {
    /// Each with its index in a batch.
    fn written(&self) -> impl Iterator<Item = (usize, &Written)> {
        self.columns.iter().enumerate().filter(|&(index, _)| self.sheet_column != Some(index))
    }

    fn width(&self, value: Value) -> usize {
        match value {
            Value::Null | Value::Boolean(_) => 0,
            Value::Number(number) => number.to_string().len().min(16),
            Value::Decimal(number, scale) => format!("{number:.*}", usize::from(scale)).len(),
            Value::Text(text) | Value::Name(text) => text.lines().map(|line| line.chars().count()).max().unwrap_or(0),
            // The name of a month or a day is longer than its letters in the format.
            Value::Date(_) | Value::Datetime(_) => {
                let format = if matches!(value, Value::Date(_)) { &self.date_format } else { &self.datetime_format };
                format.len() + 5 * (format.matches("mmmm").count() + format.matches("dddd").count())
            }
        }
    }
}

impl Written {
    /// What a number of a sheet would round is text.
    fn value<'a>(&self, array: &'a ArrayRef, row: usize, text: &'a mut Vec<u8>) -> Result<Value<'a>, &'static str> {
        let in_range = |moment: i64| match (serial::FIRST..serial::END).contains(&moment) {
            true => Ok(moment),
            false => Err("is outside the years 1900 to 9999, which are all that a sheet has. Cast it to string"),
        };
        let integer = || array.as_primitive::<Int64Type>().value(row);
        let mut stored = None;
        text.clear();
        match self.ty {
            _ if self.ty == Type::Null || array.is_null(row) => return Ok(Value::Null),
            Type::Boolean => return Ok(Value::Boolean(array.as_boolean().value(row))),
            Type::Integer if integer().unsigned_abs() <= EXACT_INTEGERS => return Ok(Value::Number(integer() as f64)),
            Type::Integer => digits::write_integer(integer(), text),
            Type::Float => match array.as_primitive::<Float64Type>().value(row) {
                number if number.is_finite() => return Ok(Value::Number(number)),
                number => float_text::write_exact(number, text),
            },
            Type::Decimal { scale, .. } => match array.as_primitive::<Decimal128Type>().value(row) {
                units if has_few_digits(units) => {
                    return Ok(Value::Decimal(decimal::to_float(units, scale), scale as u8));
                }
                units => decimal::write(units, scale, text),
            },
            Type::Date => {
                let days = i64::from(array.as_primitive::<Int32Type>().value(row));
                return in_range(days.saturating_mul(MICROS_PER_DAY)).map(Value::Date);
            }
            Type::Datetime => return in_range(self.zone.to_local(integer()).0).map(Value::Datetime),
            Type::Time => text.extend(clock_text(integer()).bytes()),
            Type::Uuid => digits::write_uuid(array.as_binary_view().value(row), text),
            _ => stored = Some(array.as_binary_view().value(row)),
        }
        let text = simdutf8::basic::from_utf8(stored.unwrap_or(text));
        text.map(Value::Text).map_err(|_| "is not valid UTF-8, which a workbook needs. Convert or encode it")
    }
}

impl Writer {
    fn sheet(&mut self, name: &str) -> io::Result<usize> {
        if let Some(&sheet) = self.sheets.get(name) {
            return Ok(sheet);
        }
        if let Some(twin) = self.sheets.keys().find(|other| other.to_lowercase() == name.to_lowercase()) {
            let reason = format!("The sheets \"{twin}\" and \"{name}\" differ only in case, which a workbook forbids");
            return Err(io::Error::other(reason));
        }
        let (sheet, options) = (self.rows.len(), self.options.clone());
        self.book.add_sheet(name)?;
        self.sheets.insert(name.into(), sheet);
        self.rows.push(0);
        self.widths.push(vec![WIDTHS.0; options.written().count()]);
        if options.has_header {
            for (column, (_, written)) in (0..).zip(options.written()) {
                self.write(sheet, column, Value::Name(&written.name))?;
            }
            self.rows[sheet] += 1;
        }
        Ok(sheet)
    }

    fn write(&mut self, sheet: usize, column: u16, value: Value) -> io::Result<()> {
        if self.rows[sheet] < MEASURED_ROWS {
            let width = &mut self.widths[sheet][usize::from(column)];
            *width = (self.options.width(value) + 2).clamp(*width, WIDTHS.1);
        }
        self.book.write(sheet, self.rows[sheet], column, value)
    }

    fn write_rows(&mut self, batch: &Batch) -> io::Result<()> {
        let (options, mut text) = (self.options.clone(), Vec::new());
        for row in 0..batch.rows {
            let named = options.sheet_column.map(|at| options.columns[at].value(&batch.columns[at], row, &mut text));
            let name = match named {
                Some(Ok(Value::Text(name))) if !name.is_empty() => name,
                _ => &options.sheet,
            };
            let sheet = self.sheet(name)?;
            if self.rows[sheet] == MOST_ROWS {
                return Err(io::Error::other(format!(
                    "The sheet \"{name}\" would have more than 1,048,576 rows, which is all that a sheet holds. \
                     Spread them with withMaxRowsPerFile() or withSheetNameFromColumn()"
                )));
            }
            for (column, (index, written)) in (0..).zip(options.written()) {
                self.write(
                    sheet,
                    column,
                    written.value(&batch.columns[index], row, &mut text).map_err(io::Error::other)?,
                )?;
            }
            self.rows[sheet] += 1;
        }
        Ok(())
    }
}

impl FileWriter for Writer {
    fn append(&mut self, group: Encoded) -> Result<()> {
        let batches = group.downcast::<Vec<Batch>>().map_err(|_| Error::internal("a group is not of batches"))?;
        guarded(|| batches.iter().try_for_each(|batch| self.write_rows(batch)))
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        guarded(|| {
            if self.sheets.is_empty() {
                self.sheet(&self.options.clone().sheet)?;
            }
            self.book.save(&self.widths, self.options.has_header, &mut self.file)?;
            self.file.release()
        })
    }
}

/// rust_xlsxwriter panics when the disk is full.
fn guarded(work: impl FnOnce() -> io::Result<()>) -> Result<()> {
    catch_panic(work).unwrap_or_else(|panic| Err(io::Error::other(panic.to_string()))).map_err(failed)
}

fn failed(cause: io::Error) -> Error {
    Error::Io { message: format!("{}.", cause.to_string().trim_end_matches('.')) }
}

/// At most the 15 that a spreadsheet keeps, zeros at the end aside.
fn has_few_digits(units: i128) -> bool {
    let digits = units.unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
    digits <= 15 || units % 10_i128.pow(digits - 15) == 0
}

fn bad_text(text: &str, is_ods: bool) -> Option<&'static str> {
    let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r');
    if text.len() > MOST_CHARACTERS && text.encode_utf16().count() > MOST_CHARACTERS {
        return Some("has more than 32,767 characters, which is all that a cell holds. Shorten or drop it");
    }
    (is_ods && text.bytes().any(is_control) || !text.is_ascii() && text.contains(['\u{FFFE}', '\u{FFFF}']))
        .then_some("has a control character that this kind of workbook cannot hold. Take it out with regexReplace()")
}

/// The twin of `SheetName::PATTERN`. An empty name stands for the usual one.
fn bad_sheet_name(name: &str) -> Option<&'static str> {
    let is_bad = name.encode_utf16().count() > 31
        || name.contains(|character| character < ' ' || "/\\*?:[]\u{FFFE}\u{FFFF}".contains(character))
        || name.starts_with('\'')
        || name.ends_with('\'');
    is_bad.then_some(
        "cannot name a sheet. A name has 1 to 31 characters, none of / \\ * ? : [ ] and no apostrophe at either end",
    )
}
