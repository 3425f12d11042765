use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{ArrayRef, BinaryViewArray, BooleanArray};
use serde::Deserialize;

use super::Dialect;
use crate::formats::{Text, TextEncoder};
use crate::functions::date_format::DateFormat;
use crate::values::{Batch, ByteString, Error, Result, Type, decimal, float_text};

#[derive(Clone, Debug, Deserialize)]
pub struct WriteOptions {
    pub dialect: Dialect,
    pub line_ending: ByteString,
    /// What every file starts with.
    pub header: ByteString,
    pub columns: Vec<TextColumn>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct TextColumn {
    #[serde(rename = "type")]
    ty: Type,
    /// For dates and datetimes.
    format: DateFormat,
}

pub struct CsvLoader {
    options: WriteOptions,
    needs_quotes: [bool; 256],
}

enum Cells<'a> {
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

impl CsvLoader {
    pub fn new(options: WriteOptions) -> Self {
        let mut needs_quotes = [false; 256];
        for byte in [options.dialect.separator, options.dialect.enclosure, b'\n', b'\r', b'\t', b' '] {
            needs_quotes[usize::from(byte)] = true;
        }
        Self { options, needs_quotes }
    }

    #[inline]
    fn any_needs_quotes(&self, text: &[u8]) -> bool {
        text.iter().fold(false, |found, &byte| found | self.needs_quotes[usize::from(byte)])
    }
}

impl TextEncoder for CsvLoader {
    fn header(&self) -> &[u8] {
        &self.options.header.0
    }

    fn encode(&self, batch: &Batch) -> Result<Text> {
        let Dialect { separator, enclosure } = self.options.dialect;
        let mut columns = Vec::with_capacity(batch.columns.len());
        for (array, column) in batch.columns.iter().zip(&self.options.columns) {
            let cells = Cells::of(array, column).ok_or_else(|| Error::internal("CSV has no text for a column"))?;
            let may_need_quotes = cells.alphabet().is_none_or(|alphabet| self.any_needs_quotes(&alphabet));
            columns.push((cells, array.logical_nulls(), may_need_quotes));
        }

        let mut out = Vec::with_capacity(batch.rows * (12 * columns.len() + 2));
        let mut offsets = Vec::with_capacity(batch.rows + 1);
        for row in 0..batch.rows {
            let row_start = out.len();
            offsets.push(row_start);
            for (cells, nulls, may_need_quotes) in &mut columns {
                if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
                    let start = out.len();
                    cells.write(row, &mut out);
                    if *may_need_quotes && self.any_needs_quotes(&out[start..]) {
                        quote(&mut out, start, enclosure);
                    }
                }
                out.push(separator);
            }
            // Readers skip a row of only separators.
            if out.len() - row_start == columns.len() {
                out.splice(row_start..row_start, [enclosure; 2]);
            }
            out.pop();
            out.extend(self.options.line_ending.0.iter().copied());
        }
        offsets.push(out.len());
        Ok(Text { bytes: out, offsets })
    }
}

/// Encloses the text from `start` on, in place.
fn quote(out: &mut Vec<u8>, start: usize, enclosure: u8) {
    let end = out.len();
    let inner = out[start..].iter().filter(|&&byte| byte == enclosure).count();
    out.resize(end + inner + 2, enclosure);
    if inner == 0 {
        out.copy_within(start..end, start + 1);
    } else {
        let mut to = end + inner;
        for from in (start..end).rev() {
            let byte = out[from];
            let copies = 1 + usize::from(byte == enclosure);
            out[to + 1 - copies..=to].fill(byte);
            to -= copies;
        }
    }
    out[start] = enclosure;
}

impl<'a> Cells<'a> {
    fn of(array: &'a ArrayRef, column: &TextColumn) -> Option<Self> {
        Some(match column.ty {
            Type::Null => Self::Null,
            Type::Boolean => Self::Booleans(array.as_boolean()),
            Type::Integer | Type::Time => Self::Integers(array.as_primitive::<Int64Type>().values()),
            Type::Float => Self::Floats(array.as_primitive::<Float64Type>().values()),
            Type::Decimal { scale, .. } => Self::Decimals(array.as_primitive::<Decimal128Type>().values(), scale),
            Type::Date => Self::Dates(array.as_primitive::<Int32Type>().values(), column.format.clone()),
            Type::Datetime => Self::Datetimes(array.as_primitive::<Int64Type>().values(), column.format.clone()),
            Type::Uuid => Self::Uuids(array.as_binary_view()),
            Type::String | Type::Binary | Type::Json | Type::Enum | Type::Zone => Self::Strings(array.as_binary_view()),
            Type::List { .. } | Type::Map { .. } | Type::Structure { .. } => return None,
        })
    }

    /// Every byte that the cells can hold, or `None` for any.
    fn alphabet(&self) -> Option<Vec<u8>> {
        let plain = b"0123456789+-.abcdeflrstuAFIN";
        match self {
            Self::Strings(_) => None,
            Self::Dates(_, format) | Self::Datetimes(_, format) => Some([plain, format.template()].concat()),
            _ => Some(plain.to_vec()),
        }
    }

    #[inline(always)]
    fn write(&mut self, row: usize, out: &mut Vec<u8>) {
        match self {
            Self::Null => {}
            Self::Booleans(values) => out.extend_from_slice(if values.value(row) { b"true" } else { b"false" }),
            Self::Integers(values) => out.extend_from_slice(itoa::Buffer::new().format(values[row]).as_bytes()),
            Self::Floats(values) => float_text::write_exact(values[row], out),
            Self::Decimals(units, scale) => decimal::write(units[row], *scale, out),
            Self::Dates(days, format) => format.write_date(days[row], out),
            Self::Datetimes(micros, format) => format.write_datetime(micros[row], out),
            Self::Uuids(values) => {
                for (place, byte) in values.value(row).iter().enumerate() {
                    out.extend(matches!(place, 4 | 6 | 8 | 10).then_some(b'-'));
                    out.extend([byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
                }
            }
            Self::Strings(values) => {
                let view = values.views()[row];
                let length = view as u32 as usize;
                if length <= 12 {
                    // A copy of fixed size is two instructions; one of unknown size is a call.
                    let end = out.len() + length;
                    out.extend_from_slice(&(view >> 32).to_le_bytes());
                    out.truncate(end);
                } else {
                    out.extend_from_slice(values.value(row));
                }
            }
        }
    }
}
