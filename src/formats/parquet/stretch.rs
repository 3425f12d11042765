//! Some rows of one column, decoded no further than it takes to tell them apart.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BinaryViewArray, PrimitiveArray, UInt32Array, downcast_primitive_array,
};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::DataType;
use arrow_select::take::take;

use super::flat::Layout;
use crate::values::Type;

/// The code of a null.
pub const NO_VALUE: u32 = u32::MAX;

pub enum Stretch<'a> {
    Whole(ArrayRef),
    /// For each row, a place in the dictionary. A shared dictionary is the same for all rows of the column chunk.
    Coded {
        dictionary: ArrayRef,
        is_shared: bool,
        codes: Vec<u32>,
        nulls: Option<NullBuffer>,
    },
    /// The values that are not null, in the file's type; and if there are nulls, each row's place among them.
    Plain {
        stored: ArrayRef,
        layout: Layout,
        ty: &'a Type,
        codes: Option<Vec<u32>>,
        nulls: Option<NullBuffer>,
    },
}

impl Stretch<'_> {
    /// The column for the `kept` rows, or for all. `None` if a value does not fit its type.
    pub fn column(&self, kept: Option<&[u32]>) -> Option<ArrayRef> {
        match self {
            Self::Whole(values) => pick(values, None, None, kept),
            Self::Coded { dictionary, codes, nulls, .. } => pick(dictionary, Some(codes), nulls.as_ref(), kept),
            Self::Plain { stored, layout, ty, codes, nulls } => {
                layout.convert(&pick(stored, codes.as_deref(), nulls.as_ref(), kept)?, ty)
            }
        }
    }
}

fn pick(
    values: &ArrayRef,
    codes: Option<&[u32]>,
    nulls: Option<&NullBuffer>,
    kept: Option<&[u32]>,
) -> Option<ArrayRef> {
    let (codes, nulls) = match (codes, kept) {
        (None, None) => return Some(values.clone()),
        (None, Some(kept)) => return take(values, &UInt32Array::from(kept.to_vec()), None).ok(),
        (Some(codes), None) => (Cow::Borrowed(codes), nulls.cloned()),
        (Some(codes), Some(kept)) => {
            let codes: Vec<_> = kept.iter().map(|&row| codes[row as usize]).collect();
            let present = || BooleanBuffer::collect_bool(codes.len(), |row| codes[row] != NO_VALUE);
            let nulls = nulls.map(|_| NullBuffer::new(present())).filter(|nulls| nulls.null_count() > 0);
            (Cow::Owned(codes), nulls)
        }
    };
    gather(values, &codes, nulls)
}

/// The `values`, which are numbers or strings and never null, at `codes`. [`NO_VALUE`] gives zeros.
pub fn gather(values: &ArrayRef, codes: &[u32], nulls: Option<NullBuffer>) -> Option<ArrayRef> {
    fn at<T: Copy + Default>(values: &[T], codes: &[u32]) -> Vec<T> {
        let zero = T::default();
        let place = |code: u32| values.as_ptr().wrapping_add(code as usize);
        let choose =
            |code| std::hint::select_unpredictable((code as usize) < values.len(), place(code), &raw const zero);
        // SAFETY: the chosen pointer is within `values`, or to `zero`.
        codes.iter().map(|&code| unsafe { *choose(code) }).collect()
    }
    fn numbers<T: ArrowPrimitiveType>(
        values: &PrimitiveArray<T>,
        codes: &[u32],
        nulls: Option<NullBuffer>,
    ) -> ArrayRef {
        Arc::new(
            PrimitiveArray::<T>::new(at(values.values(), codes).into(), nulls)
                .with_data_type(values.data_type().clone()),
        )
    }
    downcast_primitive_array!(
        values => Some(numbers(values, codes, nulls)),
        DataType::BinaryView => {
            let strings = values.as_binary_view();
            let (views, buffers) = (at(strings.views(), codes), strings.data_buffers().to_vec());
            // SAFETY: each view is a copy of a valid one into the same buffers, or that of the empty string.
            Some(Arc::new(unsafe { BinaryViewArray::new_unchecked(views.into(), buffers.into(), nulls) }))
        }
        _ => None
    )
}
