//! The values of a column that are not null.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, BinaryViewArray, BooleanArray, Int64Array};
use arrow_buffer::ScalarBuffer;
use arrow_schema::DataType;
use arrow_select::filter::filter;
use parquet::basic::Type as PhysicalType;

use super::bounds::Bounds;
use crate::values::{Batch, Result};

pub enum Cells {
    /// A double is kept as its bits.
    Numbers(Int64Array, PhysicalType),
    Strings(BinaryViewArray),
}

impl Cells {
    pub fn new(array: &ArrayRef, stored: PhysicalType) -> Result<Self> {
        let array = match array.nulls().filter(|nulls| nulls.null_count() > 0) {
            Some(nulls) => &filter(array, &BooleanArray::new(nulls.inner().clone(), None))?,
            None => array,
        };
        let words = match array.data_type() {
            DataType::BinaryView => return Ok(Self::Strings(array.as_binary_view().clone())),
            DataType::Int32 => array.as_primitive::<Int32Type>().values().iter().map(|&day| i64::from(day)).collect(),
            DataType::Decimal128(..) => {
                array.as_primitive::<Decimal128Type>().values().iter().map(|&units| units as i64).collect()
            }
            DataType::Float64 => ScalarBuffer::from(array.as_primitive::<Float64Type>().values().inner().clone()),
            _ => array.as_primitive::<Int64Type>().values().clone(),
        };
        Ok(Self::Numbers(Int64Array::new(words, None), stored))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(words, _) => words.len(),
            Self::Strings(strings) => strings.len(),
        }
    }

    /// Equal exactly where the stored bytes are.
    pub fn keys(&self, cells: Range<usize>) -> ArrayRef {
        match self {
            Self::Numbers(words, _) => Arc::new(words.slice(cells.start, cells.len())),
            Self::Strings(strings) => Arc::new(strings.slice(cells.start, cells.len())),
        }
    }

    pub fn take(&self, cells: Vec<u32>) -> Result<Self> {
        let taken = &Batch { columns: vec![self.keys(0..self.len())], rows: self.len() }.take(cells)?.columns[0];
        Ok(match self {
            Self::Numbers(_, stored) => Self::Numbers(taken.as_primitive().clone(), *stored),
            Self::Strings(_) => Self::Strings(taken.as_binary_view().clone()),
        })
    }

    #[inline]
    pub fn plain_bytes(&self, cell: usize) -> usize {
        match self {
            Self::Numbers(_, PhysicalType::INT32) => 4,
            Self::Numbers(..) => 8,
            Self::Strings(strings) => 4 + strings.views()[cell] as u32 as usize,
        }
    }

    /// How many of `cells` it takes to fill a page.
    pub fn fitting(&self, mut cells: Range<usize>, page_bytes: usize) -> usize {
        let (count, mut bytes) = (cells.len(), 0);
        if let Self::Numbers(..) = self {
            return count.min(page_bytes.div_ceil(self.plain_bytes(0)).max(1));
        }
        let last = cells.position(|cell| {
            bytes += self.plain_bytes(cell);
            bytes >= page_bytes
        });
        last.map_or(count, |last| last + 1)
    }

    pub fn write_plain(&self, cells: Range<usize>, page: &mut Vec<u8>) {
        match self {
            Self::Numbers(words, PhysicalType::INT32) => {
                page.extend(words.values()[cells].iter().flat_map(|&word| (word as i32).to_le_bytes()))
            }
            Self::Numbers(words, _) => page.extend(words.values()[cells].iter().flat_map(|word| word.to_le_bytes())),
            Self::Strings(strings) => {
                for cell in cells {
                    // The view of a short string is its length and its bytes already.
                    let (view, before) = (strings.views()[cell], page.len());
                    page.extend_from_slice(&view.to_le_bytes());
                    if view as u32 <= 12 {
                        page.truncate(before + 4 + view as u32 as usize);
                    } else {
                        page.truncate(before + 4);
                        page.extend_from_slice(strings.value(cell));
                    }
                }
            }
        }
    }

    pub fn bounds(&self, cells: Range<usize>) -> Bounds<'_> {
        match self {
            Self::Numbers(words, PhysicalType::DOUBLE) => Bounds::of_floats(&words.values()[cells]),
            Self::Numbers(words, _) => Bounds::of_integers(&words.values()[cells]),
            Self::Strings(strings) => Bounds::of_strings(cells.map(|cell| strings.value(cell))),
        }
    }
}
