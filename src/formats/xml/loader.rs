use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_buffer::NullBuffer;
use serde::Deserialize;

use crate::formats::cells::Cells;
use crate::formats::writer::{Text, TextEncoder};
use crate::functions::date_format::DateFormat;
use crate::values::calendar::MICROS_PER_SECOND;
use crate::values::{Batch, Type};

#[derive(Deserialize)]
pub struct XmlLoader {
    row: Template,
    header: String,
    footer: String,
}

#[derive(Deserialize)]
struct Template {
    name: String,
    role: Role,
    #[serde(rename = "type")]
    ty: Type,
    format: DateFormat,
    /// For datetimes that have a fraction, if the format would drop it unasked.
    precise_format: Option<DateFormat>,
    /// The fields of a structure, the item of a list, or a map's entry.
    inner: Vec<Template>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Role {
    Element,
    Attribute,
    Text,
}

struct Column<'a> {
    template: &'a Template,
    nulls: Option<NullBuffer>,
    cells: Option<Cells<'a>>,
    precise: Option<Cells<'a>>,
    /// Of a list or a map.
    offsets: Option<&'a [i32]>,
    inner: Vec<Column<'a>>,
}

impl TextEncoder for XmlLoader {
    fn header(&self) -> &[u8] {
        self.header.as_bytes()
    }

    fn footer(&self) -> &[u8] {
        self.footer.as_bytes()
    }

    fn encode(&self, batch: &Batch) -> Option<Text> {
        let mut rows = Column::of_fields(&batch.columns, &self.row);
        let mut text = Text { bytes: Vec::with_capacity(2 * batch.bytes()), offsets: vec![0] };
        for row in 0..batch.rows {
            rows.element(row, &mut text.bytes)?;
            text.bytes.push(b'\n');
            text.offsets.push(text.bytes.len());
        }
        simdutf8::basic::from_utf8(&text.bytes).is_ok().then_some(text)
    }
}

impl<'a> Column<'a> {
    fn of_fields(arrays: &'a [ArrayRef], template: &'a Template) -> Self {
        let inner = arrays.iter().zip(&template.inner).map(|(array, template)| Self::new(array, template)).collect();
        Self { template, nulls: None, cells: None, precise: None, offsets: None, inner }
    }

    fn new(array: &'a ArrayRef, template: &'a Template) -> Self {
        let (offsets, inner) = match template.ty {
            Type::List { .. } => {
                let list = array.as_list::<i32>();
                (Some(list.value_offsets()), vec![Self::new(list.values(), &template.inner[0])])
            }
            Type::Map { .. } => {
                let map = array.as_map();
                (Some(map.value_offsets()), vec![Self::of_fields(map.entries().columns(), &template.inner[0])])
            }
            Type::Structure { .. } => (None, Self::of_fields(array.as_struct().columns(), template).inner),
            _ => (None, vec![]),
        };
        let cells = |format| Cells::of(array, &template.ty, format);
        let (cells, precise) = (cells(&template.format), template.precise_format.as_ref().and_then(cells));
        Self { template, nulls: array.logical_nulls(), cells, precise, offsets, inner }
    }

    fn is_valid(&self, row: usize) -> bool {
        self.nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row))
    }

    fn element(&mut self, row: usize, out: &mut Vec<u8>) -> Option<()> {
        let name = self.template.name.as_bytes();
        out.push(b'<');
        out.extend_from_slice(name);
        if !self.is_valid(row) {
            out.push(b'>');
        } else if let Some(offsets) = self.offsets {
            out.push(b'>');
            (offsets[row]..offsets[row + 1]).try_for_each(|item| self.inner[0].element(item as usize, out))?;
        } else if self.cells.is_some() {
            out.push(b'>');
            self.text(row, out)?;
        } else {
            for field in self.fields(Role::Attribute).filter(|field| field.is_valid(row)) {
                [b" ", field.template.name.as_bytes(), b"=\""].iter().for_each(|part| out.extend_from_slice(part));
                field.text(row, out)?;
                out.push(b'"');
            }
            out.push(b'>');
            self.fields(Role::Text).filter(|field| field.is_valid(row)).try_for_each(|field| field.text(row, out))?;
            self.fields(Role::Element).try_for_each(|field| field.element(row, out))?;
        }
        out.extend_from_slice(b"</");
        out.extend_from_slice(name);
        out.push(b'>');
        Some(())
    }

    fn fields(&mut self, role: Role) -> impl Iterator<Item = &mut Self> {
        self.inner.iter_mut().filter(move |field| field.template.role == role)
    }

    /// `None` for what XML may not be able to hold.
    fn text(&mut self, row: usize, out: &mut Vec<u8>) -> Option<()> {
        let (start, is_attribute) = (out.len(), self.template.role == Role::Attribute);
        let has_fraction =
            matches!(&self.precise, Some(Cells::Datetimes(micros, _)) if micros[row] % MICROS_PER_SECOND != 0);
        let cells = if has_fraction { &mut self.precise } else { &mut self.cells };
        cells.as_mut()?.write(row, out);
        if out.len() == start && !is_attribute {
            out.extend_from_slice(b"<![CDATA[]]>");
            return Some(());
        }
        let is_special = |byte: u8| byte < b' ' || matches!(byte, b'&' | b'<' | b'>' | b'"' | 0xef);
        if !out[start..].iter().fold(false, |found, &byte| found | is_special(byte)) {
            return Some(());
        }
        let text = out.split_off(start);
        for (at, byte) in text.iter().enumerate() {
            out.extend_from_slice(match byte {
                b'&' => b"&amp;",
                b'<' => b"&lt;",
                b'>' => b"&gt;",
                b'\n' => b"&#10;",
                b'\r' => b"&#13;",
                b'"' if is_attribute => b"&quot;",
                b'\t' if is_attribute => b"&#9;",
                b'\t' => b"\t",
                ..b' ' => return None,
                0xef if matches!(text[at..], [_, 0xbf, 0xbe | 0xbf, ..]) => return None,
                _ => std::slice::from_ref(byte),
            });
        }
        Some(())
    }
}
