use std::borrow::Borrow;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, UInt32Array, new_empty_array};
use arrow_buffer::OffsetBuffer;
use arrow_schema::DataType;
use arrow_select::filter::FilterBuilder;
use arrow_select::interleave::interleave;
use arrow_select::take::take;

use super::{Result, Type, list_of, map_of, structure_of};

/// Columns of equal length. The count stands apart, as a batch may have no columns.
#[derive(Clone, Debug)]
pub struct Batch {
    pub columns: Vec<ArrayRef>,
    pub rows: usize,
}

impl Batch {
    pub fn select(&self, positions: &[usize]) -> Self {
        Self { columns: positions.iter().map(|&position| self.columns[position].clone()).collect(), rows: self.rows }
    }

    pub fn empty(types: &[Type]) -> Self {
        Self { columns: types.iter().map(|ty| new_empty_array(&ty.storage())).collect(), rows: 0 }
    }

    /// Replaces the column at `position`, or appends one if there is none.
    pub fn with_column(mut self, position: usize, column: ArrayRef) -> Self {
        self.columns.splice(position..self.columns.len().min(position + 1), [column]);
        self
    }

    pub fn append(self, column: ArrayRef) -> Self {
        let position = self.columns.len();
        self.with_column(position, column)
    }

    /// Without the last `count` columns.
    pub fn drop_last(mut self, count: usize) -> Self {
        self.columns.truncate(self.columns.len() - count);
        self
    }

    pub fn slice(&self, offset: usize, rows: usize) -> Self {
        Self { columns: self.columns.iter().map(|column| column.slice(offset, rows)).collect(), rows }
    }

    /// Keeps the rows where `mask` is true.
    pub fn filter(&self, mask: &BooleanArray) -> Result<Self> {
        let builder = FilterBuilder::new(mask);
        let predicate = if self.columns.len() > 1 { builder.optimize() } else { builder }.build();
        let columns = self.columns.iter().map(|column| predicate.filter(column)).collect::<Result<_, _>>()?;
        Ok(Self { columns, rows: predicate.count() })
    }

    pub fn take(&self, rows: Vec<u32>) -> Result<Self> {
        let rows = UInt32Array::from(rows);
        let columns = self.columns.iter().map(|column| take(column, &rows, None)).collect::<Result<_, _>>()?;
        Ok(Self { columns, rows: rows.len() })
    }

    /// Joins one or more batches.
    pub fn concat(parts: &[Self]) -> Result<Self> {
        let columns = (0..parts[0].columns.len())
            .map(|position| concat(parts.iter().map(|part| &part.columns[position])))
            .collect::<Result<_>>()?;
        Ok(Self { columns, rows: parts.iter().map(|part| part.rows).sum() })
    }

    /// Gathers `(batch, row)` pairs from one or more batches.
    pub fn interleave(parts: &[impl Borrow<Self>], picks: &[(usize, usize)]) -> Result<Self> {
        let gather = |position: usize| {
            let arrays: Vec<&dyn Array> = parts.iter().map(|part| part.borrow().columns[position].as_ref()).collect();
            interleave(&arrays, picks)
        };
        Ok(Self {
            columns: (0..parts[0].borrow().columns.len()).map(gather).collect::<Result<_, _>>()?,
            rows: picks.len(),
        })
    }

    /// See [`compact`].
    pub fn compact(&self) -> Result<Self> {
        Ok(Self { columns: self.columns.iter().map(compact).collect::<Result<_>>()?, rows: self.rows })
    }

    /// The memory that the rows take. What a slice shares with other rows is left out.
    pub fn bytes(&self) -> usize {
        self.columns.iter().map(|column| used_bytes(column)).sum::<usize>().max(1)
    }
}

/// The rows that are marked. That cannot be predicted, so nothing here branches on it.
#[inline]
pub fn rows_where(rows: impl ExactSizeIterator<Item = (u32, bool)>) -> Vec<u32> {
    let (mut marked, mut count) = (Vec::with_capacity(rows.len()), 0);
    let places = marked.spare_capacity_mut();
    for (row, is_marked) in rows {
        places[count].write(row);
        count += usize::from(is_marked);
    }
    // SAFETY: the count only ever moves past a place that has just been written.
    unsafe { marked.set_len(count) };
    marked
}

fn used_bytes(array: &dyn Array) -> usize {
    let nested = |offsets: &[i32], values: &dyn Array| {
        let (first, last) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
        size_of_val(offsets) + used_bytes(&values.slice(first, last - first))
    };
    match array.data_type() {
        DataType::BinaryView => match array.as_binary_view() {
            short if short.data_buffers().is_empty() => 16 * short.len(),
            strings => 16 * strings.len() + strings.total_buffer_bytes_used(),
        },
        DataType::List(_) => nested(array.as_list::<i32>().offsets(), array.as_list::<i32>().values()),
        DataType::Map(..) => nested(array.as_map().offsets(), array.as_map().entries()),
        DataType::Struct(_) => array.as_struct().columns().iter().map(|child| used_bytes(child)).sum(),
        plain => array.len() * plain.primitive_width().unwrap_or(1),
    }
}

pub fn concat<'a>(arrays: impl IntoIterator<Item = &'a ArrayRef>) -> Result<ArrayRef> {
    Ok(arrow_select::concat::concat(&arrays.into_iter().map(AsRef::as_ref).collect::<Vec<_>>())?)
}

/// Copies strings out of buffers that are mostly dead, so that a few kept rows do not pin whole morsels.
pub fn compact(array: &ArrayRef) -> Result<ArrayRef> {
    let nulls = || array.nulls().cloned();
    match array.data_type() {
        DataType::BinaryView => {
            let strings = array.as_binary_view();
            let held: usize = strings.data_buffers().iter().map(|buffer| buffer.len()).sum();
            let wasteful = held > 0 && held > 2 * strings.total_buffer_bytes_used();
            Ok(if wasteful { Arc::new(strings.gc()) } else { array.clone() })
        }
        DataType::List(_) => {
            let lists = array.as_list::<i32>();
            let (offsets, items) = own_items(lists.offsets());
            list_of(offsets, compact(&items(lists.values()))?, nulls())
        }
        DataType::Map(..) => {
            let maps = array.as_map();
            let (offsets, items) = own_items(maps.offsets());
            map_of(offsets, compact(&items(maps.keys()))?, compact(&items(maps.values()))?, nulls())
        }
        DataType::Struct(_) => {
            structure_of(array.as_struct().columns().iter().map(compact).collect::<Result<_>>()?, nulls(), array.len())
        }
        _ => Ok(array.clone()),
    }
}

/// A slice of lists still has the items of all the rows. Gives offsets from zero, and what cuts the items to them.
fn own_items(offsets: &OffsetBuffer<i32>) -> (OffsetBuffer<i32>, impl Fn(&ArrayRef) -> ArrayRef + use<>) {
    let (first, last) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
    let own = if first == 0 { offsets.clone() } else { OffsetBuffer::from_lengths(offsets.lengths()) };
    (own, move |items: &ArrayRef| items.slice(first, last - first))
}
