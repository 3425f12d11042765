//! Makes columns of rows. A cell that does not plainly fit is left null, and shown to PHP.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Decimal128Array, Float64Array, Int32Array, Int64Array, new_null_array};
use serde::{Deserialize, Serialize};

use super::cell::{Cell, Row, whole};
use super::serial;
use super::tally::{Missing, not_finite};
use crate::functions::Zone;
use crate::values::calendar::MICROS_PER_DAY;
use crate::values::{Batch, BytesBuilder, Type, decimal, parse};

#[derive(Deserialize)]
pub struct Table {
    columns: Vec<Target>,
    /// The positions that may have a value, ascending, if no others may.
    known: Option<Vec<u32>>,
    /// A row that has no cell from this position on is short.
    last: Option<u32>,
    empty_is_null: bool,
    unsaved_is_null: bool,
    /// Whether a blank row between two others is a row.
    pub has_blank_rows: bool,
}

#[derive(Deserialize)]
struct Target {
    /// `None` if the sheet lacks it.
    position: Option<u32>,
    #[serde(rename = "type")]
    ty: Type,
    zone: Zone,
    nullable: bool,
    typing: Typing,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Typing {
    Declared,
    Inferred,
    /// Text only for want of a value in the sample.
    Untyped,
}

/// A row for PHP to judge.
#[derive(Default, Serialize)]
pub struct Doubt {
    number: u32,
    /// The texts of all its cells, by position.
    cells: BTreeMap<u32, String>,
    /// The columns whose cells do not fit, those that lack a value, and those with a formula that has none.
    misfits: Vec<usize>,
    nulls: Vec<usize>,
    unsaved: Vec<usize>,
    /// The position of a value in no column.
    stray: Option<u32>,
    is_short: bool,
}

struct Reading<'a> {
    table: &'a Table,
    missing: &'a Missing,
    rows: &'a [Row],
    doubts: BTreeMap<usize, Doubt>,
}

static EMPTY: Cell = Cell::Text(String::new());

impl Table {
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The last column has the numbers of the rows. The doubts are by their index in the batch.
    pub fn read(&self, rows: &[Row], missing: &Missing) -> (Batch, BTreeMap<usize, Doubt>) {
        let mut reading = Reading { table: self, missing, rows, doubts: BTreeMap::new() };
        let mut columns: Vec<ArrayRef> = (0..self.columns.len()).map(|column| reading.column(column)).collect();
        columns.push(Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| row.number.into()))));
        for (index, row) in rows.iter().enumerate() {
            let is_stray = |(position, cell): &&(u32, Cell)| {
                self.known.as_ref().is_some_and(|known| known.binary_search(position).is_err()) && !cell.is_blank()
            };
            if let Some(&(position, _)) = row.cells.iter().find(is_stray) {
                reading.doubt(index).stray = Some(position);
            }
            if self.last.zip(row.cells.last()).is_some_and(|(last, cell)| cell.0 < last) {
                reading.doubt(index).is_short = true;
            }
        }
        (Batch { columns, rows: rows.len() }, reading.doubts)
    }
}

impl<'a> Reading<'a> {
    fn column(&mut self, column: usize) -> ArrayRef {
        let Target { ty, zone, typing, .. } = &self.table.columns[column];
        // Only a declared type makes a value of text.
        let spelled = |cell: &'a Cell| match cell {
            Cell::Text(text) if *typing == Typing::Declared => Some(text.trim().as_bytes()),
            _ => None,
        };
        // A code loses its zeros only to a declared type.
        let number = |cell: &Cell| match *cell {
            Cell::Code(number, _) if *typing == Typing::Declared => Some(number),
            _ => cell.number(),
        };
        let trimmed = |cell: &'a Cell| if let Cell::Text(text) = cell { Some(text.trim()) } else { None };
        match *ty {
            Type::Integer => Arc::new(Int64Array::from(self.values(column, |cell| match number(cell) {
                Some(number) => whole(number),
                None => parse::integer(spelled(cell)?),
            }))),
            Type::Float => Arc::new(Float64Array::from(self.values(column, |cell| match number(cell) {
                Some(number) => Some(number),
                None => not_finite(trimmed(cell)?).or_else(|| parse::float(spelled(cell)?)),
            }))),
            Type::Decimal { precision, scale } => {
                let units = self.values(column, |cell| match number(cell) {
                    Some(number) => decimal::within(units(number, scale)?, precision),
                    None => decimal::within(decimal::parse(spelled(cell)?, scale)?, precision),
                });
                Arc::new(Decimal128Array::from(units).with_data_type(ty.storage()))
            }
            Type::Boolean => Arc::new(BooleanArray::from(self.values(column, |cell| match *cell {
                Cell::Boolean(truth) => Some(truth),
                _ => parse::boolean(spelled(cell)?),
            }))),
            Type::Date => Arc::new(Int32Array::from(self.values(column, |cell| match *cell {
                Cell::Moment(micros) => (micros % MICROS_PER_DAY == 0).then_some((micros / MICROS_PER_DAY) as i32),
                _ => parse::date(spelled(cell)?),
            }))),
            Type::Datetime => Arc::new(Int64Array::from(self.values(column, |cell| match *cell {
                Cell::Moment(micros) => zone.only_instant(micros),
                _ => None,
            }))),
            Type::Time => Arc::new(Int64Array::from(self.values(column, |cell| match *cell {
                Cell::Time(micros) => Some(micros),
                Cell::Moment(serial::FIRST) => Some(MICROS_PER_DAY),
                _ => None,
            }))),
            Type::Uuid => bytes(self.values(column, |cell| parse::uuid(trimmed(cell)?.as_bytes())), |uuid| uuid),
            Type::Json => {
                let json = |cell| trimmed(cell).filter(|text| parse::is_json(text.as_bytes()));
                bytes(self.values(column, json), |text| text.as_bytes())
            }
            Type::String | Type::Binary => {
                let text = |cell: &'a Cell| {
                    (*typing != Typing::Untyped || matches!(cell, Cell::Text(_) | Cell::Code(..))).then(|| cell.text())
                };
                bytes(self.values(column, text), |text| text.as_bytes())
            }
            _ => new_null_array(&ty.storage(), self.values(column, |_| None::<()>).len()),
        }
    }

    fn values<T>(&mut self, column: usize, convert: impl Fn(&'a Cell) -> Option<T>) -> Vec<Option<T>> {
        let Self { table, missing, rows, .. } = *self;
        let Target { position, ty, nullable, typing, .. } = &table.columns[column];
        let is_text = matches!(ty, Type::String | Type::Binary);
        let is_null = |cell: &Cell| match cell {
            _ if missing.is_null(cell) => true,
            Cell::Text(text) if is_text => text.is_empty() && (table.empty_is_null || position.is_none()),
            Cell::Text(text) => cell.is_blank() || *typing != Typing::Declared && missing.is_marker(text),
            Cell::Time(0) => matches!(ty, Type::Date | Type::Datetime),
            Cell::Unsaved => table.unsaved_is_null,
            _ => false,
        };
        let value = |(index, row): (usize, &'a Row)| {
            let cell = position.and_then(|position| row.get(position)).unwrap_or(&EMPTY);
            match (is_null(cell), cell) {
                (true, _) if *nullable => {}
                (true, _) => self.doubt(index).nulls.push(column),
                (false, Cell::Unsaved) => self.doubt(index).unsaved.push(column),
                (false, _) => match convert(cell) {
                    None => self.doubt(index).misfits.push(column),
                    value => return value,
                },
            }
            None
        };
        rows.iter().enumerate().map(value).collect()
    }

    fn doubt(&mut self, index: usize) -> &mut Doubt {
        let Row { number, cells } = &self.rows[index];
        self.doubts.entry(index).or_insert_with(|| Doubt {
            number: *number,
            cells: cells.iter().map(|(position, cell)| (*position, cell.text().into())).collect(),
            ..Doubt::default()
        })
    }
}

/// A spreadsheet shows 15 digits. Beyond them, the result of a formula has only the noise of binary fractions.
fn units(number: f64, scale: i8) -> Option<i128> {
    let factor = decimal::factor(scale)?;
    if let Some(integer) = whole(number) {
        return decimal::multiply(integer.into(), factor);
    }
    let near = (number * factor as f64).round();
    if near.abs() < 1e15 && scale <= 15 && near / factor as f64 == number {
        return Some(near as i128);
    }
    decimal::parse(format!("{number:.14e}").parse::<f64>().ok()?.to_string().as_bytes(), scale)
}

fn bytes<T>(values: Vec<Option<T>>, of: impl Fn(&T) -> &[u8]) -> ArrayRef {
    let mut builder = BytesBuilder::with_capacity(values.len());
    for value in &values {
        match value {
            Some(value) => builder.push(of(value)),
            None => builder.push_null(),
        }
    }
    builder.finish()
}
