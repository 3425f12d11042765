//! Writes what `json_encode()` would. `None` leaves a batch to PHP, which also words the errors.

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::NullBuffer;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::spacing::indented;
use crate::formats::cells::Cells;
use crate::formats::writer::{Text, TextEncoder};
use crate::functions::date_format::DateFormat;
use crate::functions::json_text::{Escapes, is_plain, separated};
use crate::values::calendar::MICROS_PER_SECOND;
use crate::values::{Batch, ByteString, Type};

#[derive(Debug, Deserialize)]
pub struct JsonLoader {
    members: Vec<Member>,
    escapes_slashes: bool,
    escapes_unicode: bool,
    keeps_zero_fraction: bool,
    /// `None` for lines.
    array: Option<Framing>,
}

#[derive(Debug, Deserialize)]
struct Framing {
    header: String,
    separator: String,
    footer: String,
    indents: bool,
}

#[derive(Debug, Deserialize)]
struct Member {
    /// The name in quotes and its colon.
    label: ByteString,
    #[serde(rename = "type")]
    ty: Type,
    format: DateFormat,
    /// For datetimes that have a fraction, if the format is the default.
    precise_format: Option<DateFormat>,
    /// The fields of a structure, or the one item of a list or a map.
    children: Vec<Member>,
}

struct Column<'a> {
    member: &'a Member,
    array: &'a ArrayRef,
    nulls: Option<NullBuffer>,
    cells: Option<Cells<'a>>,
    precise: Option<Cells<'a>>,
    children: Vec<Column<'a>>,
}

impl<'a> Column<'a> {
    fn new(array: &'a ArrayRef, member: &'a Member) -> Self {
        let arrays = match member.ty {
            Type::List { .. } => std::slice::from_ref(array.as_list::<i32>().values()),
            Type::Map { .. } => std::slice::from_ref(array.as_map().values()),
            Type::Structure { .. } => array.as_struct().columns(),
            _ => &[],
        };
        Self {
            member,
            array,
            nulls: array.logical_nulls(),
            cells: Cells::of(array, &member.ty, &member.format),
            precise: member.precise_format.as_ref().and_then(|format| Cells::of(array, &member.ty, format)),
            children: arrays.iter().zip(&member.children).map(|(array, member)| Self::new(array, member)).collect(),
        }
    }
}

impl TextEncoder for JsonLoader {
    fn header(&self) -> &[u8] {
        self.array.as_ref().map_or(b"", |array| array.header.as_bytes())
    }

    fn separator(&self) -> &[u8] {
        self.array.as_ref().map_or(b"", |array| array.separator.as_bytes())
    }

    fn footer(&self) -> &[u8] {
        self.array.as_ref().map_or(b"", |array| array.footer.as_bytes())
    }

    fn encode(&self, batch: &Batch) -> Option<Text> {
        let mut columns: Vec<_> =
            batch.columns.iter().zip(&self.members).map(|(array, member)| Column::new(array, member)).collect();
        let mut text = Text { bytes: Vec::with_capacity(batch.rows * 32 * columns.len()), offsets: vec![0] };
        let mut compact = vec![];
        for row in 0..batch.rows {
            self.add_row(&mut text, &mut compact, |out| self.object(&mut columns, row, out))?;
        }
        Some(text)
    }

    fn adopt(&self, lines: Vec<u8>) -> Text {
        let (mut text, mut compact) = (Text { bytes: vec![], offsets: vec![0] }, vec![]);
        for line in lines.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()) {
            self.add_row(&mut text, &mut compact, |out| {
                out.extend_from_slice(line);
                Some(())
            });
        }
        text
    }
}

impl JsonLoader {
    #[inline(always)]
    fn add_row(
        &self,
        text: &mut Text,
        compact: &mut Vec<u8>,
        write: impl FnOnce(&mut Vec<u8>) -> Option<()>,
    ) -> Option<()> {
        text.bytes.extend_from_slice(self.separator());
        if self.array.as_ref().is_some_and(|array| array.indents) {
            compact.clear();
            write(compact)?;
            indented(compact, &mut text.bytes);
        } else {
            write(&mut text.bytes)?;
        }
        text.bytes.extend(self.array.is_none().then_some(b'\n'));
        text.offsets.push(text.bytes.len());
        Some(())
    }

    fn object(&self, members: &mut [Column], row: usize, out: &mut Vec<u8>) -> Option<()> {
        separated(*b"{}", members, out, |column, out| {
            out.extend_from_slice(&column.member.label.0);
            self.value(column, row, out)
        })
    }

    fn value(&self, column: &mut Column, row: usize, out: &mut Vec<u8>) -> Option<()> {
        if column.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) {
            out.extend_from_slice(b"null");
            return Some(());
        }
        let entries = |offsets: &[i32]| offsets[row] as usize..offsets[row + 1] as usize;
        let (array, start) = (column.array, out.len());
        match (&column.member.ty, &mut column.cells) {
            (Type::Structure { .. }, _) => self.object(&mut column.children, row, out)?,
            (Type::List { .. }, _) => {
                separated(*b"[]", entries(array.as_list::<i32>().offsets()), out, |entry, out| {
                    self.value(&mut column.children[0], entry, out)
                })?
            }
            (Type::Map { .. }, _) => separated(*b"{}", entries(array.as_map().offsets()), out, |entry, out| {
                let keys = array.as_map().keys();
                match keys.as_binary_view_opt() {
                    Some(names) => self.escapes().write(names.value(entry), out)?,
                    None => self.escapes().write(
                        itoa::Buffer::new().format(keys.as_primitive::<Int64Type>().value(entry)).as_bytes(),
                        out,
                    )?,
                }
                out.push(b':');
                self.value(&mut column.children[0], entry, out)
            })?,
            (Type::Json, Some(Cells::Strings(texts))) => {
                let text = texts.value(row);
                (text.trim_ascii() == text && memchr::memchr2(b'\n', b'\r', text).is_none())
                    .then(|| out.extend_from_slice(text))?;
            }
            (Type::Binary, Some(Cells::Strings(values))) => {
                self.escapes().write(BASE64_STANDARD.encode(values.value(row)).as_bytes(), out)?
            }
            (_, Some(Cells::Strings(values))) => self.escapes().write(values.value(row), out)?,
            (_, Some(Cells::Floats(values))) if !values[row].is_finite() => return None,
            (Type::Boolean | Type::Integer | Type::Time | Type::Float, Some(cells)) => {
                cells.write(row, out);
                if !self.keeps_zero_fraction && out[start..].ends_with(b".0") {
                    out.truncate(out.len() - 2);
                }
            }
            (_, cells) => {
                let mut cells = cells.as_mut()?;
                if let (Cells::Datetimes(micros, format), Some(precise)) = (&*cells, &mut column.precise) {
                    // An offset with seconds cannot be written.
                    (format.zone.to_local(micros[row]).1 % 60 == 0).then_some(())?;
                    cells = if micros[row] % MICROS_PER_SECOND == 0 { cells } else { precise };
                }
                out.push(b'"');
                cells.write(row, out);
                if out[start + 1..].iter().all(|&byte| is_plain(byte)) {
                    out.push(b'"');
                } else {
                    let text = out.split_off(start);
                    self.escapes().write(&text[1..], out)?;
                }
            }
        }
        Some(())
    }

    fn escapes(&self) -> Escapes {
        Escapes { slashes: self.escapes_slashes, unicode: self.escapes_unicode }
    }
}
