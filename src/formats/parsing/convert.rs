//! Turns the cells of one column into an array. `None` leaves the block to PHP.

use std::cell::RefCell;
use std::sync::Arc;

use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, PrimitiveArray};
use arrow_buffer::BooleanBufferBuilder;
use bumpalo::Bump;
use serde::Deserialize;

use super::cell::{Cell, CellTable, trim_spaces};
use super::recent_days::RecentDays;
use super::regional_date::Moment;
use super::regional_number::{self, has_open_point};
use super::shape::{Shape, exact_float};
use super::spelling::{self, Spelling};
use super::{formula, short_number};
use crate::functions::Zone;
use crate::values::calendar::MICROS_PER_DAY;
use crate::values::{ByteString, BytesBuilder, Field, Type, decimal, parse};

/// What the text of cells means, in all columns.
#[derive(Debug, Default, Deserialize)]
pub struct Rules {
    empty_to_null: bool,
    null_values: Vec<ByteString>,
    verbatim: bool,
    /// What is null where the type is not text. Only inferred types have them.
    markers: Option<Vec<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// That of datetimes without an offset.
    Zone(Zone),
    /// No datetime of the sample had an offset, so PHP must see one that has.
    WithoutOffset,
    /// Each datetime of the sample had an offset, so PHP must see one that has none.
    WithOffset,
    /// The column had no value in the sample, so PHP must see its first ones.
    Untyped { is_text_left_out: bool },
}

pub struct Column<'a, Piece> {
    pub pieces: &'a [Piece],
    pub position: usize,
    pub rows: usize,
    pub scratch: &'a Bump,
    pub rules: &'a Rules,
    pub spelling: Option<&'a Spelling>,
    /// Takes the rows whose cells cannot be converted, if the column is to go on without them.
    pub misfits: Option<&'a RefCell<Vec<usize>>>,
}

impl<Piece: CellTable> Column<'_, Piece> {
    pub fn convert(&self, field: &Field, reading: Option<&Reading>) -> Option<ArrayRef> {
        if let Some(&Reading::Untyped { is_text_left_out }) = reading {
            let mut cells = self.pieces.iter().flat_map(|piece| piece.column(self.position, self.scratch));
            let is_idle = |text: &[u8]| {
                text.is_empty()
                    || is_text_left_out && Shape::of_text(text).is_some()
                    || self.is_null_value(text)
                    || self.is_marker(text)
            };
            cells.all(|cell| is_idle(cell.bytes())).then_some(())?;
        }
        let array: ArrayRef = match field.ty {
            Type::String | Type::Binary => self.strings(self.rules.empty_to_null && field.nullable),
            Type::Integer => Arc::new(self.spelled_numbers::<Int64Type>(short_number::integer, |text| {
                parse::integer(text).or_else(|| parse::integer(without_plus(text)?))
            })?),
            Type::Time => Arc::new(self.primitives::<Int64Type>(parse::integer)?),
            Type::Float => {
                let read = |text: &[u8]| {
                    self.float(text).or_else(|| non_finite(text)).or_else(|| self.float(without_plus(text)?))
                };
                Arc::new(match self.spelling {
                    Some(&Spelling::RegionalNumber(point)) => {
                        self.spelled_numbers::<Float64Type>(|cell| short_number::float(cell, point?), read)
                    }
                    _ => self.spelled_numbers::<Float64Type>(|cell| short_number::float(cell, b'.'), read),
                }?)
            }
            Type::Date => Arc::new(match self.spelling {
                None => self.primitives::<Int32Type>(|text| parse::date(text).or_else(|| self.day(text))),
                Some(_) => {
                    let recent = RecentDays::new();
                    self.primitives::<Int32Type>(|text| recent.day(text, |text| self.day(text)))
                }
            }?),
            Type::Datetime => Arc::new(self.primitives::<Int64Type>(|text| self.instant(text, reading))?),
            Type::Decimal { precision, scale } => Arc::new(
                self.spelled_numbers::<Decimal128Type>(
                    |_| None,
                    |text| decimal::within(decimal::parse(text, scale)?, precision),
                )?
                .with_data_type(field.ty.storage()),
            ),
            Type::Boolean => {
                let truths = self.primitives::<Int32Type>(|text| parse::boolean(text).map(i32::from))?;
                Arc::new(BooleanArray::from_unary(&truths, |truth| truth == 1))
            }
            Type::Uuid => self.checked_bytes(|text, values| parse::uuid(text).map(|bytes| values.push(&bytes)))?,
            Type::Json => self.checked_bytes(|text, values| parse::is_json(text).then(|| values.push(text)))?,
            _ => return None,
        };
        if let Some(nulls) = array.nulls().filter(|nulls| !field.nullable && nulls.null_count() > 0) {
            (!nulls.inner()).set_indices().try_for_each(|row| self.misfit(row))?;
        }
        Some(array)
    }

    #[cold]
    fn misfit(&self, row: usize) -> Option<()> {
        self.misfits.map(|misfits| misfits.borrow_mut().push(row))
    }

    #[inline(always)]
    fn is_null_value(&self, text: &[u8]) -> bool {
        self.rules.null_values.iter().any(|null| null.0 == text)
    }

    #[inline(never)]
    fn is_marker(&self, text: &[u8]) -> bool {
        self.rules.markers.iter().flatten().any(|marker| marker.as_bytes() == text)
    }

    #[inline(always)]
    fn is_declared(&self) -> bool {
        self.rules.markers.is_none()
    }

    /// A declared float may round, and an inferred one may not.
    #[inline(always)]
    fn float(&self, text: &[u8]) -> Option<f64> {
        if self.is_declared() { parse::float(text) } else { exact_float(text) }
    }

    #[inline(never)]
    fn strings(&self, empty_is_null: bool) -> ArrayRef {
        let (mut values, mut empty_texts, mut first_row) = (BytesBuilder::with_capacity(self.rows), Vec::new(), 0);
        let has_null_values = !self.rules.null_values.is_empty();
        for piece in self.pieces {
            for cell in piece.column(self.position, self.scratch) {
                if has_null_values && self.is_null_value(cell.bytes()) {
                    values.push_null();
                } else if !cell.is_marked {
                    values.push_prefix(cell.source, cell.length);
                } else if cell.length == 0 {
                    let row = values.rows();
                    empty_texts.extend(piece.is_empty_text(row - first_row, self.position).then_some(row));
                    values.push(b"");
                } else {
                    values.push(self.without_apostrophe(cell.bytes()));
                }
            }
            first_row += piece.count();
        }
        if empty_is_null { values.finish_with_empty_as_null(&empty_texts) } else { values.finish() }
    }

    #[cold]
    fn without_apostrophe<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        &text[usize::from(!self.rules.verbatim && formula::is_formula(text))..]
    }

    fn checked_bytes(&self, push: impl Fn(&[u8], &mut BytesBuilder) -> Option<()>) -> Option<ArrayRef> {
        let mut values = BytesBuilder::with_capacity(self.rows);
        for cell in self.pieces.iter().flat_map(|piece| piece.column(self.position, self.scratch)) {
            match trim_spaces(cell.bytes()) {
                text if text.is_empty() || self.is_null_value(text) => values.push_null(),
                text if push(text, &mut values).is_some() => {}
                text => {
                    if !self.is_marker(text) {
                        self.misfit(values.rows())?;
                    }
                    values.push_null();
                }
            }
        }
        Some(values.finish())
    }

    #[inline(always)]
    fn moment(&self, text: &[u8]) -> Option<Moment> {
        match self.spelling {
            Some(spelling) => spelling.moment(text),
            None => spelling::iso(text).or_else(|| self.is_declared().then(|| spelling::regional(text, None))?),
        }
    }

    /// A declared date may come with the time of midnight.
    #[inline(never)]
    fn day(&self, text: &[u8]) -> Option<i32> {
        let Moment { micros, has_time, .. } = self.moment(text)?;
        (!has_time || self.is_declared() && micros % MICROS_PER_DAY == 0).then_some((micros / MICROS_PER_DAY) as i32)
    }

    #[inline(always)]
    fn instant(&self, text: &[u8], reading: Option<&Reading>) -> Option<i64> {
        let Moment { micros, has_offset, .. } = self.moment(text)?;
        match reading {
            Some(Reading::Zone(zone)) if !has_offset => zone.to_instant(micros),
            Some(Reading::WithoutOffset) if has_offset => None,
            Some(Reading::WithOffset) if !has_offset => None,
            _ => Some(micros),
        }
    }

    /// `read` gets each number in the plain spelling.
    fn spelled_numbers<T: ArrowPrimitiveType>(
        &self,
        quick: impl Fn(Cell) -> Option<T::Native>,
        read: impl Fn(&[u8]) -> Option<T::Native>,
    ) -> Option<PrimitiveArray<T>> {
        match self.spelling {
            Some(&Spelling::RegionalNumber(point)) => self.numbers(quick, |text| {
                let mut buffer = [0; regional_number::LONGEST];
                read(regional_number::plain(text, point, &mut buffer).or_else(|| non_finite(text).map(|_| text))?)
            }),
            Some(Spelling::UnsettledNumber) => self.numbers(
                |cell| quick(cell).filter(|_| !has_open_point(cell.bytes())),
                |text| read(text).filter(|_| !has_open_point(text)),
            ),
            _ => self.numbers(quick, read),
        }
    }

    fn primitives<T: ArrowPrimitiveType>(
        &self,
        read: impl Fn(&[u8]) -> Option<T::Native>,
    ) -> Option<PrimitiveArray<T>> {
        self.numbers(|_| None, read)
    }

    /// `quick` takes the commonest cells as they are.
    #[inline(never)]
    fn numbers<T: ArrowPrimitiveType>(
        &self,
        quick: impl Fn(Cell) -> Option<T::Native>,
        read: impl Fn(&[u8]) -> Option<T::Native>,
    ) -> Option<PrimitiveArray<T>> {
        let is_quick = self.rules.null_values.iter().all(|null| !null.0.first().is_some_and(u8::is_ascii_digit));
        let (mut values, mut null_rows) = (Vec::with_capacity(self.rows), Vec::new());
        for piece in self.pieces {
            for cell in piece.column(self.position, self.scratch) {
                let value = match quick(cell).filter(|_| is_quick) {
                    Some(value) => value,
                    None => {
                        let text = trim_spaces(cell.bytes());
                        let is_null = text.is_empty() || self.is_null_value(text);
                        match if is_null { None } else { read(text) } {
                            Some(value) => value,
                            None if is_null || self.is_marker(text) => {
                                null_rows.push(values.len());
                                T::Native::default()
                            }
                            None => {
                                self.misfit(values.len())?;
                                T::Native::default()
                            }
                        }
                    }
                };
                values.push(value);
            }
        }
        let mut present = BooleanBufferBuilder::new(self.rows);
        present.append_n(self.rows, true);
        null_rows.iter().for_each(|&row| present.set_bit(row, false));
        Some(PrimitiveArray::new(values.into(), (!null_rows.is_empty()).then(|| present.finish().into())))
    }
}

fn without_plus(text: &[u8]) -> Option<&[u8]> {
    matches!(text, [b'+', b'0'..=b'9', ..]).then(|| &text[1..])
}

#[cold]
fn non_finite(text: &[u8]) -> Option<f64> {
    [(&b"nan"[..], f64::NAN), (b"inf", f64::INFINITY), (b"-inf", f64::NEG_INFINITY)]
        .into_iter()
        .find_map(|(word, value)| text.eq_ignore_ascii_case(word).then_some(value))
}
