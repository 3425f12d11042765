use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

/// The bytes that repeating a row takes. Its strings are shared, but its lists and maps are copied.
pub struct RowSizes {
    /// Those of the columns in which all rows are alike.
    pub flat: usize,
    nested: Vec<ArrayRef>,
}

impl RowSizes {
    pub fn new<'a>(columns: impl IntoIterator<Item = &'a ArrayRef>) -> Self {
        let (nested, flat): (Vec<_>, Vec<_>) = columns.into_iter().partition(|column| column.data_type().is_nested());
        Self {
            flat: flat.into_iter().map(|column| copied_bytes(column, 0..1)).sum(),
            nested: nested.into_iter().cloned().collect(),
        }
    }

    pub fn are_alike(&self) -> bool {
        self.nested.is_empty()
    }

    pub fn of(&self, row: usize) -> usize {
        self.flat + self.nested.iter().map(|column| copied_bytes(column, row..row + 1)).sum::<usize>()
    }
}

fn copied_bytes(array: &dyn Array, rows: Range<usize>) -> usize {
    let items = |offsets: &[i32], values: &dyn Array| {
        4 * rows.len() + copied_bytes(values, offsets[rows.start] as usize..offsets[rows.end] as usize)
    };
    match array.data_type() {
        DataType::BinaryView => 16 * rows.len(),
        DataType::List(_) => items(array.as_list::<i32>().offsets(), array.as_list::<i32>().values()),
        DataType::Map(..) => items(array.as_map().offsets(), array.as_map().entries()),
        DataType::Struct(_) => array.as_struct().columns().iter().map(|child| copied_bytes(child, rows.clone())).sum(),
        plain => rows.len() * plain.primitive_width().unwrap_or(1),
    }
}
