//! Some rows of one column, decoded no further than it takes to tell them apart.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryViewArray, UInt32Array, make_array};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_select::take::take;

use super::layout::Layout;
use crate::values::Type;

/// The code of a null.
pub const NO_VALUE: u32 = u32::MAX;

pub struct Vector<'a> {
    pub values: Values<'a>,
    /// Whether the values are a dictionary, and the same for all rows of the column chunk.
    pub is_shared: bool,
    /// Each row's place among the values, unless that is its own number.
    pub codes: Option<Vec<u32>>,
    pub nulls: Option<NullBuffer>,
}

#[derive(Clone)]
pub enum Values<'a> {
    Converted(ArrayRef),
    /// Still in the file's type, with the type that they must become.
    Stored(ArrayRef, Layout, &'a Type),
}

impl Values<'_> {
    pub fn array(&self) -> &ArrayRef {
        let (Self::Converted(values) | Self::Stored(values, ..)) = self;
        values
    }

    /// Converts what `choose` makes of them. `None` if a value does not fit its type.
    pub fn convert(&self, choose: impl FnOnce(&ArrayRef) -> Option<ArrayRef>) -> Option<ArrayRef> {
        match self {
            Self::Converted(values) => choose(values),
            Self::Stored(values, layout, ty) => layout.convert(&choose(values)?, ty),
        }
    }
}

impl Vector<'_> {
    pub fn whole(values: ArrayRef) -> Self {
        Self { values: Values::Converted(values), is_shared: false, codes: None, nulls: None }
    }

    /// The column for the `kept` rows, or for all.
    pub fn column(&self, kept: Option<&[u32]>) -> Option<ArrayRef> {
        self.values.convert(|values| pick(values, self.codes.as_deref(), self.nulls.as_ref(), kept))
    }
}

fn pick(
    values: &ArrayRef,
    codes: Option<&[u32]>,
    nulls: Option<&NullBuffer>,
    kept: Option<&[u32]>,
) -> Option<ArrayRef> {
    match (codes, kept) {
        (None, None) => Some(values.clone()),
        (None, Some(kept)) => take(values, &UInt32Array::from(kept.to_vec()), None).ok(),
        (Some(codes), None) => gather(values, codes.iter().copied(), nulls.cloned()),
        (Some(codes), Some(kept)) => {
            let present = || BooleanBuffer::collect_bool(kept.len(), |row| codes[kept[row] as usize] != NO_VALUE);
            let nulls = nulls.map(|_| NullBuffer::new(present())).filter(|nulls| nulls.null_count() > 0);
            gather(values, kept.iter().map(|&row| codes[row as usize]), nulls)
        }
    }
}

/// The `values`, which are numbers or strings and never null, at `codes`. [`NO_VALUE`] gives zeros.
pub fn gather(values: &ArrayRef, codes: impl Iterator<Item = u32>, nulls: Option<NullBuffer>) -> Option<ArrayRef> {
    if let Some(strings) = values.as_binary_view_opt() {
        let (views, buffers) = (at(strings.views(), codes, nulls.is_some()), strings.data_buffers().to_vec());
        // SAFETY: each view is a copy of a valid one into the same buffers, or that of the empty string.
        return Some(Arc::new(unsafe { BinaryViewArray::new_unchecked(views.into(), buffers.into(), nulls) }));
    }
    let (data, width) = (values.to_data(), values.data_type().primitive_width()?);
    let numbers = match width {
        4 => Buffer::from_vec(at(data.buffer::<u32>(0), codes, nulls.is_some())),
        8 => Buffer::from_vec(at(data.buffer::<u64>(0), codes, nulls.is_some())),
        _ => Buffer::from_vec(at(data.buffer::<i128>(0), codes, nulls.is_some())),
    };
    let gathered = ArrayData::builder(values.data_type().clone()).len(numbers.len() / width).add_buffer(numbers);
    gathered.nulls(nulls).build().ok().map(make_array)
}

fn at<T: Copy + Default>(values: &[T], codes: impl Iterator<Item = u32>, has_nulls: bool) -> Vec<T> {
    if !has_nulls {
        return codes.map(|code| values[code as usize]).collect();
    }
    let zero = T::default();
    let place = |code: u32| values.as_ptr().wrapping_add(code as usize);
    let choose = |code| std::hint::select_unpredictable((code as usize) < values.len(), place(code), &raw const zero);
    // SAFETY: the chosen pointer is within `values`, or to `zero`.
    codes.map(|code| unsafe { *choose(code) }).collect()
}
