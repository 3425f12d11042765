//! Keys of several columns as byte strings. That is slower than [`super::word_keys`] for short values, but a key with
//! a long string takes one look-up and half the memory.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryViewArray};
use arrow_buffer::Buffer;

pub struct JoinedKeys {
    bytes: Vec<u8>,
    /// Where each row's key starts, and the last ends.
    offsets: Vec<usize>,
}

enum Column<'a> {
    Strings(&'a BinaryViewArray),
    Numbers(Buffer, usize),
}

impl JoinedKeys {
    pub fn suits(keys: &[ArrayRef]) -> bool {
        let has_long = |strings: &BinaryViewArray| strings.iter().flatten().any(|string| string.len() > 12);
        keys.iter().all(|key| Column::of(key).is_some())
            && keys
                .iter()
                .filter_map(|key| key.as_binary_view_opt())
                .any(|strings| !strings.data_buffers().is_empty() && has_long(strings))
    }

    /// Columns of these types must suit it.
    pub fn new(keys: &[ArrayRef], rows: usize) -> Self {
        let columns: Vec<_> =
            keys.iter().map(|key| (Column::of(key).expect("keys keep their types"), key.nulls())).collect();
        let (mut bytes, mut offsets) = (Vec::with_capacity(rows * 64), vec![0; rows + 1]);
        for (row, end) in offsets[1..].iter_mut().enumerate() {
            for (column, nulls) in &columns {
                match column {
                    _ if nulls.is_some_and(|nulls| nulls.is_null(row)) => bytes.push(0),
                    Column::Numbers(values, width) => {
                        bytes.push(1);
                        bytes.extend_from_slice(&values[row * width..][..*width]);
                    }
                    Column::Strings(strings) => push_string(strings, row, &mut bytes),
                }
            }
            *end = bytes.len();
        }
        Self { bytes, offsets }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.offsets.windows(2).map(|ends| &self.bytes[ends[0]..ends[1]])
    }
}

impl<'a> Column<'a> {
    fn of(key: &'a ArrayRef) -> Option<Self> {
        key.as_binary_view_opt().map(Self::Strings).or_else(|| {
            let (data, width) = (key.to_data(), key.data_type().primitive_width()?);
            Some(Self::Numbers(data.buffers()[0].slice(data.offset() * width), width))
        })
    }
}

/// After its length plus one, which takes a byte if it can.
#[inline]
fn push_string(strings: &BinaryViewArray, row: usize, bytes: &mut Vec<u8>) {
    let view = strings.views()[row];
    let length = view as u32;
    bytes.push(u8::try_from(length).map_or(u8::MAX, |length| length.saturating_add(1)));
    if length <= 12 {
        let end = bytes.len() + length as usize;
        bytes.extend_from_slice(&(view >> 32).to_le_bytes());
        return bytes.truncate(end);
    }
    if length >= u32::from(u8::MAX) - 1 {
        bytes.extend_from_slice(&length.to_le_bytes());
    }
    bytes.extend_from_slice(strings.value(row));
}
