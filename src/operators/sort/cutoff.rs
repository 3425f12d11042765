//! When only the first rows of a sort are wanted, any that many rows rule out all that come after the last of them.
//! Workers share the best such row, and drop others by their first key before those are encoded.

use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, BooleanArray};
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;

use super::sorted::{Keyed, SortKey};
use crate::functions::float_order;
use crate::values::{Batch, Result};

pub struct Cutoff {
    first_key: SortKey,
    limit: usize,
    /// The row's encoded keys, and its first key.
    last: Mutex<Option<(Vec<u8>, ArrayRef)>>,
}

impl Cutoff {
    pub fn new(first_key: SortKey, limit: usize) -> Self {
        Self { first_key, limit, last: Mutex::default() }
    }

    pub fn tighten(&self, sorted: &Keyed) -> Result<()> {
        let Some(row) = self.limit.checked_sub(1).filter(|&row| row < sorted.rows()) else { return Ok(()) };
        let (keys, mut last) = (sorted.keys.row(row).data(), self.last.lock().unwrap_or_else(PoisonError::into_inner));
        if last.as_ref().is_none_or(|(held, _)| keys < held.as_slice()) {
            let mut key = sorted.batch.select(&[self.first_key.column]).take(vec![row as u32])?.compact()?;
            *last = key.columns.pop().map(|key| (keys.to_vec(), key));
        }
        Ok(())
    }

    /// Ties stay, so the outcome does not depend on which rows were seen first.
    pub fn thin(&self, batch: Batch) -> Result<Batch> {
        let last = self.last.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map(|(_, key)| key.clone());
        let keys = &batch.columns[self.first_key.column];
        let Some(near) = last.and_then(|last| self.not_after(keys, &last)) else { return Ok(batch) };
        let near = match keys.nulls() {
            Some(nulls) if self.first_key.nulls_first => &near | &!nulls.inner(),
            Some(nulls) => &near & nulls.inner(),
            None => near,
        };
        batch.filter(&BooleanArray::new(near, None))
    }

    /// It says nothing of nulls.
    fn not_after(&self, keys: &ArrayRef, last: &ArrayRef) -> Option<BooleanBuffer> {
        if last.is_null(0) {
            return self.first_key.nulls_first.then(|| BooleanBuffer::new_unset(keys.len()));
        }
        let after = if self.first_key.descending { Ordering::Less } else { Ordering::Greater };
        Some(match keys.data_type() {
            DataType::Int64 => numbers::<Int64Type>(keys, last, |key, last| key.cmp(&last) != after),
            DataType::Int32 => numbers::<Int32Type>(keys, last, |key, last| key.cmp(&last) != after),
            DataType::Decimal128(..) => numbers::<Decimal128Type>(keys, last, |key, last| key.cmp(&last) != after),
            DataType::Float64 => numbers::<Float64Type>(keys, last, |key, last| float_order(key, last) != after),
            DataType::BinaryView => {
                let (keys, last) = (keys.as_binary_view(), last.as_binary_view().value(0));
                BooleanBuffer::collect_bool(keys.len(), |row| keys.value(row).cmp(last) != after)
            }
            _ => return None,
        })
    }
}

fn numbers<T: ArrowPrimitiveType>(
    keys: &ArrayRef,
    last: &ArrayRef,
    stays: impl Fn(T::Native, T::Native) -> bool,
) -> BooleanBuffer {
    let (keys, last) = (keys.as_primitive::<T>().values(), last.as_primitive::<T>().value(0));
    BooleanBuffer::collect_bool(keys.len(), |row| stays(keys[row], last))
}
