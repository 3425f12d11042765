use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, downcast_primitive_array};
use arrow_buffer::{ArrowNativeType, BooleanBuffer, BooleanBufferBuilder, ToByteSlice};
use arrow_schema::{DataType, SortOptions};

use super::keys::{comparable, encode};
use crate::values::{Batch, Result};

/// Marks the rows whose keys differ from those of the row before, across batches.
pub struct Changes {
    keys: Vec<usize>,
    /// The encoded keys of the last row so far.
    last: Option<Vec<u8>>,
}

impl Changes {
    pub fn new(keys: Vec<usize>) -> Self {
        Self { keys, last: None }
    }

    /// The part of marking that any worker can do: all rows but the first.
    pub fn within(batch: &Batch, keys: &[usize]) -> Result<BooleanBuffer> {
        let none = BooleanBuffer::new_unset(batch.rows);
        keys.iter().try_fold(none, |marks, &key| Ok(&marks | &differences(&comparable(&batch.columns[key]))?))
    }

    /// Adds the mark of the first row. The batch must have one.
    pub fn complete(&mut self, batch: &Batch, within: BooleanBuffer) -> Result<BooleanBuffer> {
        let before = self.last.replace(self.encoded(batch, batch.rows - 1)?);
        let mut marks = BooleanBufferBuilder::new(batch.rows);
        marks.append_buffer(&within);
        marks.set_bit(0, before != Some(self.encoded(batch, 0)?));
        Ok(marks.finish())
    }

    fn encoded(&self, batch: &Batch, row: usize) -> Result<Vec<u8>> {
        if self.keys.is_empty() {
            return Ok(vec![]);
        }
        let keys = batch.select(&self.keys).slice(row, 1);
        Ok(encode(keys.columns.iter().map(|key| (key, SortOptions::default())))?.row(0).data().to_vec())
    }
}

/// The first row is not marked.
fn differences(values: &ArrayRef) -> Result<BooleanBuffer> {
    fn from_previous(rows: usize, differ: impl Fn(usize, usize) -> bool) -> BooleanBuffer {
        BooleanBuffer::collect_bool(rows, |row| differ(row.saturating_sub(1), row))
    }
    fn numbers<T: ArrowNativeType>(values: &[T]) -> BooleanBuffer {
        from_previous(values.len(), |a, b| values[a].to_byte_slice() != values[b].to_byte_slice())
    }
    let rows = values.len();
    let differing = downcast_primitive_array!(
        values => numbers(values.values()),
        DataType::BinaryView => {
            let (strings, views) = (values.as_binary_view(), values.as_binary_view().views());
            // Views differ for equal strings only if those are long.
            from_previous(rows, |a, b| views[a] != views[b] && (views[a] as u32 <= 12 || strings.value(a) != strings.value(b)))
        }
        _ => {
            let encoded = encode([(values, SortOptions::default())].into_iter())?;
            from_previous(rows, |a, b| encoded.row(a) != encoded.row(b))
        }
    );
    Ok(match values.nulls() {
        Some(nulls) => {
            &(&differing & nulls.inner()) | &from_previous(rows, |a, b| nulls.is_null(a) != nulls.is_null(b))
        }
        None => differing,
    })
}
