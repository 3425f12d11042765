use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef};
use arrow_row::{RowConverter, Rows, SortField};
use arrow_schema::SortOptions;

use crate::functions::{canonical_float, nested_keys};
use crate::values::{Batch, Result};

/// Each row's keys as bytes that compare as the keys do. There must be a key.
pub fn encode<'a>(keys: impl Iterator<Item = (&'a ArrayRef, SortOptions)>) -> Result<Rows> {
    let (columns, fields): (Vec<_>, Vec<_>) = keys
        .map(|(array, order)| (comparable(array), order))
        .map(|(array, order)| (array.clone(), SortField::new_with_options(array.data_type().clone(), order)))
        .unzip();
    Ok(RowConverter::new(fields)?.convert_columns(&columns)?)
}

pub fn comparable_columns(batch: &Batch, keys: &[usize]) -> Vec<ArrayRef> {
    keys.iter().map(|&key| comparable(&batch.columns[key])).collect()
}

/// Arrow compares floats by their bits. This leaves one zero and one NaN, which then sorts last. Nested values
/// become byte strings.
pub fn comparable(array: &ArrayRef) -> ArrayRef {
    if array.data_type().is_nested() { nested_keys(array) } else { map_floats(array, canonical_float) }
}

/// Leaves one float for each text that floats print as.
pub fn as_printed(array: &ArrayRef) -> ArrayRef {
    map_floats(array, |value| if value.is_nan() { f64::NAN } else { value })
}

fn map_floats(array: &ArrayRef, canonical: impl Fn(f64) -> f64) -> ArrayRef {
    match array.as_primitive_opt::<Float64Type>() {
        Some(floats) => Arc::new(floats.unary::<_, Float64Type>(canonical)),
        None => array.clone(),
    }
}
