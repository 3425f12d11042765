use arrow_array::{ArrayRef, ArrowPrimitiveType, PrimitiveArray};
use arrow_buffer::NullBuffer;

use crate::values::Batch;

/// The values of this many operands are held without a thought for their size.
pub const FEW_OPERANDS: usize = 8;

/// One side of a binary kernel: a column, or a constant that stands for every row.
pub struct Operand {
    pub array: ArrayRef,
    /// Zero for a constant, so that one loop serves both without a branch.
    row_mask: usize,
}

impl Operand {
    pub fn column(array: ArrayRef) -> Self {
        Self { array, row_mask: usize::MAX }
    }

    pub fn constant(one_row: ArrayRef) -> Self {
        Self { array: one_row, row_mask: 0 }
    }

    /// Other values for the same rows.
    pub fn with(&self, array: ArrayRef) -> Self {
        Self { array, ..*self }
    }

    pub fn is_constant(&self) -> bool {
        self.row_mask == 0
    }

    /// Where the value of `row` is in the array.
    #[inline(always)]
    pub fn at(&self, row: usize) -> usize {
        row & self.row_mask
    }

    pub fn nulls(&self, rows: usize) -> Option<NullBuffer> {
        let nulls = self.array.logical_nulls().filter(|nulls| nulls.null_count() > 0)?;
        Some(if self.is_constant() { NullBuffer::new_null(rows) } else { nulls })
    }

    pub fn nulls_with(&self, other: &Self, rows: usize) -> Option<NullBuffer> {
        NullBuffer::union(self.nulls(rows).as_ref(), other.nulls(rows).as_ref())
    }
}

/// Computes every row that is not null, and gives up if any of them does.
#[inline]
pub fn try_map<T: ArrowPrimitiveType>(
    rows: usize,
    nulls: Option<NullBuffer>,
    compute: impl Fn(usize) -> Option<T::Native>,
) -> Option<PrimitiveArray<T>> {
    let mut failed = false;
    let values: Vec<_> = (0..rows)
        .map(|row| {
            compute(row).unwrap_or_else(|| {
                failed |= nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
                T::Native::default()
            })
        })
        .collect();
    (!failed).then(|| PrimitiveArray::new(values.into(), nulls))
}

/// An operand that a function evaluates itself, because it may want it for some rows only.
pub trait Lazy {
    fn evaluate(&self, batch: &Batch) -> Option<ArrayRef>;
}
