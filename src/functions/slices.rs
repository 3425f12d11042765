use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryViewArray};
use arrow_buffer::NullBuffer;

use crate::values::short_view;

/// Builds a column from parts of the strings of another, without copying long ones.
pub struct Slices<'a> {
    source: &'a BinaryViewArray,
    views: Vec<u128>,
}

impl<'a> Slices<'a> {
    pub fn new(source: &'a BinaryViewArray, capacity: usize) -> Self {
        Self { source, views: Vec::with_capacity(capacity) }
    }

    #[inline(always)]
    pub fn push(&mut self, index: usize, range: Range<usize>) {
        let (whole, text) = (self.source.views()[index], self.source.value(index));
        let (start, part) = (range.start, &text[range]);
        let view = if whole as u32 <= 12 {
            (whole >> (32 + 8 * start.min(11)) & ((1 << (8 * part.len())) - 1)) << 32 | part.len() as u128
        } else {
            short_view(&text[start..], part.len()).unwrap_or_else(|| {
                let prefix = u32::from_le_bytes([part[0], part[1], part[2], part[3]]);
                ((whole >> 64 << 64) + ((start as u128) << 96)) | u128::from(prefix) << 32 | part.len() as u128
            })
        };
        self.views.push(view);
    }

    pub fn push_empty(&mut self) {
        self.views.push(0);
    }

    pub fn finish(self, nulls: Option<NullBuffer>) -> ArrayRef {
        assert!(nulls.as_ref().is_none_or(|nulls| nulls.len() == self.views.len()));
        let is_used = self.views.iter().any(|&view| view as u32 > 12);
        let buffers = if is_used { self.source.data_buffers().to_vec() } else { vec![] };
        // SAFETY: each view is zero-padded inline bytes, or the prefix and place of bytes within a string of the source.
        Arc::new(unsafe { BinaryViewArray::new_unchecked(self.views.into(), buffers.into(), nulls) })
    }
}
