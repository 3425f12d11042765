//! Loops that make a column from one value at a time. Each gives `None` if that does for a row that is not null.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_buffer::NullBuffer;

use super::operand::try_map;
use super::output_limit::OutputLimit;
use crate::values::{BytesBuilder, decimal};

pub fn map<From: ArrowPrimitiveType, To: ArrowPrimitiveType>(
    array: &ArrayRef,
    convert: impl Fn(From::Native) -> Option<To::Native>,
) -> Option<ArrayRef> {
    let values = &array.as_primitive::<From>().values()[..];
    Some(Arc::new(try_map::<To>(values.len(), array.nulls().cloned(), |row| convert(values[row]))?))
}

/// Says what the units of a mapped decimal column count.
pub fn with_scale(units: &ArrayRef, scale: i8) -> ArrayRef {
    decimal::array(units.as_primitive::<Decimal128Type>().values().clone(), units.nulls().cloned(), scale)
}

pub fn print_each<T: ArrowPrimitiveType>(array: &ArrayRef, mut write: impl FnMut(T::Native, &mut Vec<u8>)) -> ArrayRef {
    let values = array.as_primitive::<T>();
    let printed = print_within(OutputLimit::NONE, values.len(), values.nulls(), |row, out| {
        write(values.value(row), out);
        Some(())
    });
    printed.expect("no row fails")
}

pub fn try_print(
    rows: usize,
    nulls: Option<&NullBuffer>,
    write: impl FnMut(usize, &mut Vec<u8>) -> Option<()>,
) -> Option<ArrayRef> {
    print_within(OutputLimit::current(), rows, nulls, write)
}

fn print_within(
    limit: OutputLimit,
    rows: usize,
    nulls: Option<&NullBuffer>,
    mut write: impl FnMut(usize, &mut Vec<u8>) -> Option<()>,
) -> Option<ArrayRef> {
    let (mut texts, mut text, mut bytes) = (BytesBuilder::with_capacity(rows), Vec::new(), 0);
    for row in 0..rows {
        if nulls.is_some_and(|nulls| nulls.is_null(row)) {
            texts.push_null();
        } else {
            text.clear();
            write(row, &mut text)?;
            bytes += text.len();
            limit.check(bytes)?;
            // Bytes after a short text let the builder copy it in one piece.
            let length = text.len();
            text.extend_from_slice(&[0; 16]);
            texts.push_prefix(&text, length);
        }
    }
    Some(texts.finish())
}
