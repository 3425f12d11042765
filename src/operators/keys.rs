use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;

/// Arrow compares floats by their bits. This leaves one zero and one NaN, which then sorts last.
pub fn comparable(array: &ArrayRef) -> ArrayRef {
    map_floats(array, |value| if value.is_nan() { f64::NAN } else { value + 0.0 })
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
