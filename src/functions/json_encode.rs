//! What `json_encode()` makes of a value as PHP holds it, in which a map without entries is an empty list.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use serde::Deserialize;

use super::json_text::{Escapes, separated};
use super::rowwise::try_print;
use crate::values::{Type, decimal, digits, float_text};

#[derive(Clone, Debug, Deserialize)]
pub struct JsonEncode {
    #[serde(rename = "type")]
    ty: Type,
    escapes: Escapes,
    keeps_zero_fraction: bool,
}

impl JsonEncode {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        try_print(values.len(), values.nulls(), |row, out| self.write(values, &self.ty, row, out))
    }

    fn write(&self, values: &ArrayRef, ty: &Type, row: usize, out: &mut Vec<u8>) -> Option<()> {
        let entries = |offsets: &[i32]| offsets[row] as usize..offsets[row + 1] as usize;
        let member = |name: &[u8], values, ty, row, out: &mut Vec<u8>| {
            self.escapes.write(name, out)?;
            out.push(b':');
            self.write(values, ty, row, out)
        };
        match ty {
            _ if *ty == Type::Null || values.is_null(row) => out.extend_from_slice(b"null"),
            Type::Boolean => out.extend_from_slice(if values.as_boolean().value(row) { b"true" } else { b"false" }),
            Type::Integer => digits::write_integer(values.as_primitive::<Int64Type>().value(row), out),
            Type::Float => {
                float_text::write_exact(
                    Some(values.as_primitive::<Float64Type>().value(row)).filter(|it| it.is_finite())?,
                    out,
                );
                out.truncate(out.len() - if !self.keeps_zero_fraction && out.ends_with(b".0") { 2 } else { 0 });
            }
            &Type::Decimal { scale, .. } => {
                out.push(b'"');
                decimal::write(values.as_primitive::<Decimal128Type>().value(row), scale, out);
                out.push(b'"');
            }
            Type::String => self.escapes.write(values.as_binary_view().value(row), out)?,
            Type::List { element } => {
                let lists = values.as_list::<i32>();
                separated(*b"[]", entries(lists.offsets()), out, |item, out| {
                    self.write(lists.values(), &element.ty, item, out)
                })?;
            }
            Type::Map { value, .. } => {
                let maps = values.as_map();
                let (names, entries) = (maps.keys().as_binary_view_opt()?, entries(maps.offsets()));
                // Keys that count from zero make a list.
                (entries.is_empty() || names.value(entries.start) != b"0").then_some(())?;
                separated(if entries.is_empty() { *b"[]" } else { *b"{}" }, entries, out, |entry, out| {
                    member(names.value(entry), maps.values(), &value.ty, entry, out)
                })?;
            }
            Type::Structure { fields } => {
                separated(*b"{}", fields.iter().zip(values.as_struct().columns()), out, |(field, values), out| {
                    member(field.name.as_bytes(), values, &field.ty, row, out)
                })?;
            }
            _ => return None,
        }
        Some(())
    }
}
