//! The common ones of PHP's `hash_algos()`, in hexadecimal.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use serde::Deserialize;
use sha2::Digest;
use twox_hash::{XxHash3_64, XxHash3_128, XxHash64};

use super::rowwise::try_print;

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
    let digit = |half: u8| b"0123456789abcdef"[usize::from(half)];
    out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
}
