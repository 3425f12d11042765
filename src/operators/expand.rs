//! Gives a row for each element of some lists, side by side. Shorter lists are padded with null.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ListArray, UInt32Array};
use arrow_select::take::take;

use super::row_sizes::RowSizes;
use crate::values::{Batch, Result};

/// What an element takes in the output, with its index.
const ELEMENT_BYTES: usize = 20;

pub struct Expansion {
    batch: Batch,
    lists: Vec<usize>,
    /// For each row, the length of its longest list.
    lengths: Vec<u32>,
    /// Of the other columns.
    sizes: RowSizes,
}

/// Some of the output: `rows` elements, from the `skipped`th of an input row on.
pub struct Portion {
    row: usize,
    skipped: u32,
    rows: usize,
    pub bytes: usize,
}

fn length(list: &ListArray, row: usize) -> u32 {
    if list.is_null(row) { 0 } else { list.value_length(row) as u32 }
}

impl Expansion {
    pub fn new(batch: Batch, lists: Vec<usize>) -> Self {
        let arrays: Vec<_> = lists.iter().map(|&list| batch.columns[list].as_list::<i32>()).collect();
        let longest = |row| arrays.iter().map(|list| length(list, row)).max().unwrap_or(0);
        let others = batch.columns.iter().enumerate().filter(|(position, _)| !lists.contains(position));
        let (lengths, sizes) = ((0..batch.rows).map(longest).collect(), RowSizes::new(others.map(|(_, other)| other)));
        Self { batch, lists, lengths, sizes }
    }

    /// Each takes about `most_bytes`, and has at least one row.
    pub fn portions(&self, most_bytes: usize) -> impl Iterator<Item = Portion> + use<'_> {
        let (mut row, mut skipped) = (0, 0);
        std::iter::from_fn(move || {
            let mut portion = Portion { row, skipped, rows: 0, bytes: 0 };
            while row < self.lengths.len() && portion.bytes < most_bytes {
                let size = self.sizes.of(row) + ELEMENT_BYTES * self.lists.len();
                let (left, room) = ((self.lengths[row] - skipped) as usize, most_bytes - portion.bytes);
                let count = if left * size <= room { left } else { room.div_ceil(size) };
                (portion.rows, portion.bytes) = (portion.rows + count, portion.bytes + count * size);
                (row, skipped) = if count == left { (row + 1, 0) } else { (row, skipped + count as u32) };
            }
            (portion.rows > 0).then_some(portion)
        })
    }

    pub fn gather(&self, portion: &Portion) -> Result<Batch> {
        let elements = |row| if row == portion.row { portion.skipped } else { 0 }..self.lengths[row];
        let places = || {
            let rows = portion.row..self.lengths.len();
            rows.flat_map(|row| elements(row).map(move |element| (row, element))).take(portion.rows)
        };

        let rows = UInt32Array::from_iter_values(places().map(|(row, _)| row as u32));
        let column = |(position, array): (usize, &dyn Array)| {
            if !self.lists.contains(&position) {
                return take(array, &rows, None);
            }
            let list = array.as_list::<i32>();
            let index = |(row, element)| (element < length(list, row)).then(|| list.offsets()[row] as u32 + element);
            take(list.values(), &places().map(index).collect::<UInt32Array>(), None)
        };
        let columns = self.batch.columns.iter().map(AsRef::as_ref).enumerate().map(column);
        Ok(Batch { columns: columns.collect::<Result<_, _>>()?, rows: rows.len() })
    }
}
