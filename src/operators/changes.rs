use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, downcast_primitive_array};
use arrow_buffer::{ArrowNativeType, BooleanBuffer, ToByteSlice};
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

    pub fn mark(&mut self, batch: &Batch) -> Result<BooleanBuffer> {
        let Some(last_row) = batch.rows.checked_sub(1) else { return Ok(BooleanBuffer::new_unset(0)) };
        let before = self.last.replace(self.encoded(batch, last_row)?);
        let starts_anew = before != Some(self.encoded(batch, 0)?);
        let first = BooleanBuffer::collect_bool(batch.rows, |row| row == 0 && starts_anew);
        self.keys.iter().try_fold(first, |marks, &key| Ok(&marks | &differences(&comparable(&batch.columns[key]))?))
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
