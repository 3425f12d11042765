//! The common ones of PHP's `hash_algos()`, in hexadecimal.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use serde::Deserialize;
use sha2::Digest;
use twox_hash::{XxHash3_64, XxHash3_128, XxHash64};

use super::rowwise::try_print;
use crate::values::{decimal, digits, float_text};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hash {
    Crc32b,
    Md5,
    Sha1,
    Sha256,
    Sha512,
    Xxh3,
    Xxh64,
    Xxh128,
}

impl Hash {
    pub fn apply(self, values: &ArrayRef) -> Option<ArrayRef> {
        let texts = values.as_binary_view_opt()?;
        try_print(texts.len(), texts.nulls(), |row, out| {
            let text = texts.value(row);
            match self {
                Self::Crc32b => write_hex(&crc32fast::hash(text).to_be_bytes(), out),
                Self::Md5 => write_hex(&md5::Md5::digest(text), out),
                Self::Sha1 => write_hex(&sha1::Sha1::digest(text), out),
                Self::Sha256 => write_hex(&sha2::Sha256::digest(text), out),
                Self::Sha512 => write_hex(&sha2::Sha512::digest(text), out),
                Self::Xxh3 => write_hex(&XxHash3_64::oneshot(text).to_be_bytes(), out),
                Self::Xxh64 => write_hex(&XxHash64::oneshot(0, text).to_be_bytes(), out),
                Self::Xxh128 => write_hex(&XxHash3_128::oneshot(text).to_be_bytes(), out),
            }
            Some(())
        })
    }
}

fn write_hex(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend(bytes.iter().copied().flat_map(digits::hex));
}

/// What PHP's `serialize()` makes of a list of each row's values, none of which is nested.
pub fn serialize(columns: &[ArrayRef], rows: usize) -> Option<ArrayRef> {
    let mut number = Vec::new();
    let write_string = |text: &[u8], out: &mut Vec<u8>| {
        out.extend_from_slice(b"s:");
        digits::write_integer(text.len() as i64, out);
        [b":\"", text, b"\""].into_iter().for_each(|part| out.extend_from_slice(part));
    };
    let start = format!("a:{}:{{", columns.len());
    try_print(rows, None, |row, out| {
        out.extend_from_slice(start.as_bytes());
        for (position, column) in columns.iter().enumerate() {
            out.extend_from_slice(b"i:");
            digits::write_integer(position as i64, out);
            out.push(b';');
            match *column.data_type() {
                _ if column.data_type().is_null() || column.is_null(row) => out.push(b'N'),
                DataType::Boolean => out.extend([b'b', b':', b'0' + u8::from(column.as_boolean().value(row))]),
                DataType::Int32 | DataType::Int64 => {
                    let days = column.as_primitive_opt::<Int32Type>().map(|days| days.value(row).into());
                    out.extend_from_slice(b"i:");
                    digits::write_integer(days.unwrap_or_else(|| column.as_primitive::<Int64Type>().value(row)), out);
                }
                DataType::Float64 => {
                    out.extend_from_slice(b"d:");
                    float_text::write_cast(column.as_primitive::<Float64Type>().value(row), out);
                }
                DataType::Decimal128(_, scale) => {
                    number.clear();
                    decimal::write(column.as_primitive::<Decimal128Type>().value(row), scale, &mut number);
                    write_string(&number, out);
                }
                _ => write_string(column.as_binary_view_opt()?.value(row), out),
            }
            out.push(b';');
        }
        out.push(b'}');
        Some(())
    })
}
