//! Turns the cells of one column into an array. `None` leaves the block to PHP.

use std::sync::Arc;

use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, PrimitiveArray};
use arrow_buffer::BooleanBufferBuilder;
use bumpalo::Bump;

use super::cells::{Cell, Records, trim_spaces};
use super::short_number;
use crate::values::{ByteString, BytesBuilder, Field, Type, decimal, parse};

pub struct Column<'a> {
    pub pieces: &'a [Records<'a>],
    pub position: usize,
    pub rows: usize,
    pub scratch: &'a Bump,
    pub null_values: &'a [ByteString],
}

impl Column<'_> {
    pub fn convert(&self, field: &Field, empty_to_null: bool) -> Option<ArrayRef> {
        let array: ArrayRef = match field.ty {
            Type::String | Type::Binary => self.strings(empty_to_null && field.nullable),
            Type::Integer => Arc::new(self.numbers::<Int64Type>(short_number::integer, parse::integer)?),
            Type::Time => Arc::new(self.primitives::<Int64Type>(parse::integer)?),
            Type::Float => Arc::new(self.numbers::<Float64Type>(short_number::float, parse::float)?),
            Type::Date => Arc::new(self.primitives::<Int32Type>(parse::date)?),
            Type::Datetime => Arc::new(self.primitives::<Int64Type>(parse::datetime)?),
            Type::Decimal { precision, scale } => Arc::new(
                self.primitives::<Decimal128Type>(|text| decimal::within(decimal::parse(text, scale)?, precision))?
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
        (field.nullable || array.null_count() == 0).then_some(array)
    }

    #[inline(always)]
    fn is_null_value(&self, text: &[u8]) -> bool {
        self.null_values.iter().any(|null| null.0 == text)
    }

    #[inline(never)]
    fn strings(&self, empty_is_null: bool) -> ArrayRef {
        let mut values = BytesBuilder::with_capacity(self.rows);
        for piece in self.pieces {
            for cell in piece.column(self.position, self.scratch) {
                if self.is_null_value(cell.bytes()) {
                    values.push_null();
                } else {
                    values.push_prefix(cell.source, cell.length);
                }
            }
        }
        if empty_is_null { values.finish_with_empty_as_null() } else { values.finish() }
    }

    fn checked_bytes(&self, push: impl Fn(&[u8], &mut BytesBuilder) -> Option<()>) -> Option<ArrayRef> {
        let mut values = BytesBuilder::with_capacity(self.rows);
        for cell in self.pieces.iter().flat_map(|piece| piece.column(self.position, self.scratch)) {
            match trim_spaces(cell.bytes()) {
                text if text.is_empty() || self.is_null_value(text) => values.push_null(),
                text => push(text, &mut values)?,
            }
        }
        Some(values.finish())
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
        let is_quick = self.null_values.iter().all(|null| parse::float(&null.0).is_none());
        let (mut values, mut null_rows) = (Vec::with_capacity(self.rows), Vec::new());
        for piece in self.pieces {
            for cell in piece.column(self.position, self.scratch) {
                let value = match quick(cell).filter(|_| is_quick) {
                    Some(value) => value,
                    None => match trim_spaces(cell.bytes()) {
                        text if text.is_empty() || self.is_null_value(text) => {
                            null_rows.push(values.len());
                            T::Native::default()
                        }
                        text => read(text)?,
                    },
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
