use arrow_array::cast::AsArray;
use arrow_array::{Array, ListArray, UInt32Array};
use arrow_select::take::take;

use crate::values::{Batch, Result};

/// Gives a row for each element of the `lists`, side by side. Shorter lists are padded with null.
pub fn expand(batch: &Batch, lists: &[usize]) -> Result<Batch> {
    let length = |list: &ListArray, row| if list.is_null(row) { 0 } else { list.value_length(row) as u32 };
    let arrays: Vec<_> = lists.iter().map(|&list| batch.columns[list].as_list::<i32>()).collect();
    let longest: Vec<_> =
        (0..batch.rows).map(|row| arrays.iter().map(|list| length(list, row)).max().unwrap_or(0)).collect();
    let places = || longest.iter().enumerate().flat_map(|(row, &count)| (0..count).map(move |element| (row, element)));

    let rows = UInt32Array::from_iter_values(places().map(|(row, _)| row as u32));
    let column = |(position, array)| match lists.iter().position(|&list| list == position) {
        None => take(array, &rows, None),
        Some(list) => {
            let list = arrays[list];
            let index = |(row, element)| (element < length(list, row)).then(|| list.offsets()[row] as u32 + element);
            take(list.values(), &places().map(index).collect::<UInt32Array>(), None)
        }
    };
    let columns = batch.columns.iter().map(AsRef::as_ref).enumerate().map(column).collect::<Result<_, _>>()?;
    Ok(Batch { columns, rows: rows.len() })
}
