//! The text of each value of a column that is not nested, as the text formats share it.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{ArrayRef, BinaryViewArray, BooleanArray};

use crate::functions::date_format::DateFormat;
use crate::values::{Type, decimal, digits, float_text};

pub enum Cells<'a> {
    Null,
    Booleans(&'a BooleanArray),
    Integers(&'a [i64]),
    Floats(&'a [f64]),
    Decimals(&'a [i128], i8),
    Dates(&'a [i32], DateFormat),
    Datetimes(&'a [i64], DateFormat),
    Uuids(&'a BinaryViewArray),
    Strings(&'a BinaryViewArray),
}

impl<'a> Cells<'a> {
    /// `None` for a nested type. Only dates and datetimes use the format.
    pub fn of(array: &'a ArrayRef, ty: &Type, format: &DateFormat) -> Option<Self> {
        Some(match *ty {
            Type::Null => Self::Null,
            Type::Boolean => Self::Booleans(array.as_boolean()),
            Type::Integer | Type::Time => Self::Integers(array.as_primitive::<Int64Type>().values()),
            Type::Float => Self::Floats(array.as_primitive::<Float64Type>().values()),
            Type::Decimal { scale, .. } => Self::Decimals(array.as_primitive::<Decimal128Type>().values(), scale),
            Type::Date => Self::Dates(array.as_primitive::<Int32Type>().values(), format.clone()),
            Type::Datetime => Self::Datetimes(array.as_primitive::<Int64Type>().values(), format.clone()),
            Type::Uuid => Self::Uuids(array.as_binary_view()),
            Type::String | Type::Binary | Type::Json | Type::Enum | Type::Zone => Self::Strings(array.as_binary_view()),
            Type::List { .. } | Type::Map { .. } | Type::Structure { .. } => return None,
        })
    }

    /// Every byte that the cells can hold, or `None` for any.
    pub fn alphabet(&self) -> Option<Vec<u8>> {
        let plain = b"0123456789+-.abcdeflrstuAFIN";
        match self {
            Self::Strings(_) => None,
            Self::Dates(_, format) | Self::Datetimes(_, format) => Some([&plain[..], &format.alphabet()].concat()),
            _ => Some(plain.to_vec()),
        }
    }

    #[inline(always)]
    pub fn write(&mut self, row: usize, out: &mut Vec<u8>) {
        self.run(OneCell(row, out));
    }

    /// The loop is compiled for each type, so it does not look at the type for every cell.
    #[inline(always)]
    pub fn run(&mut self, cells: impl CellLoop) {
        match self {
            Self::Null => cells.run(|_, _| {}),
            Self::Booleans(values) => cells.run(
                #[inline(always)]
                |row, out| out.extend_from_slice(if values.value(row) { b"true" } else { b"false" }),
            ),
            Self::Integers(values) => cells.run(
                #[inline(always)]
                |row, out| digits::write_integer(values[row], out),
            ),
            Self::Floats(values) => cells.run(
                #[inline(always)]
                |row, out| float_text::write_exact(values[row], out),
            ),
            Self::Decimals(units, scale) => cells.run(
                #[inline(always)]
                |row, out| decimal::write(units[row], *scale, out),
            ),
            Self::Dates(days, format) => cells.run(
                #[inline(always)]
                |row, out| format.write_date(days[row], out),
            ),
            Self::Datetimes(micros, format) => cells.run(
                #[inline(always)]
                |row, out| format.write_datetime(micros[row], out),
            ),
            Self::Uuids(values) => cells.run(
                #[inline(always)]
                |row, out| digits::write_uuid(values.value(row), out),
            ),
            Self::Strings(values) => cells.run(
                #[inline(always)]
                |row, out| write_string(values, row, out),
            ),
        }
    }
}

pub trait CellLoop {
    /// `write` appends the text of a row's cell.
    fn run(self, write: impl FnMut(usize, &mut Vec<u8>));
}

struct OneCell<'a>(usize, &'a mut Vec<u8>);

impl CellLoop for OneCell<'_> {
    #[inline(always)]
    fn run(self, mut write: impl FnMut(usize, &mut Vec<u8>)) {
        write(self.0, self.1);
    }
}

#[inline(always)]
pub fn write_string(values: &BinaryViewArray, row: usize, out: &mut Vec<u8>) {
    let view = values.views()[row];
    if view as u32 <= 12 { write_short_string(view, out) } else { out.extend_from_slice(values.value(row)) }
}

/// For a view that holds its string. A copy of fixed size is two instructions; one of unknown size is a call.
#[inline(always)]
pub fn write_short_string(view: u128, out: &mut Vec<u8>) {
    let end = out.len() + view as u32 as usize;
    out.extend_from_slice(&(view >> 32).to_le_bytes());
    out.truncate(end);
}
