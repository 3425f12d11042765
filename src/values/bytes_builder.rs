use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryViewArray};
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder, Buffer, NullBuffer, bit_util};

/// The longest string that a view holds in itself.
const INLINE: usize = 12;

const MASKS: [u128; INLINE + 1] = {
    let (mut masks, mut length) = ([0; INLINE + 1], 1);
    while length <= INLINE {
        masks[length] = ((1 << (8 * length)) - 1) << 32;
        length += 1;
    }
    masks
};

const FIRST_BUFFER_BYTES: usize = 512 << 10;

/// Views address their buffer with 32 bits, so a new one starts well before that runs out.
const BUFFER_BYTES: usize = 1 << 30;

/// The view of the first `length` bytes of `source`, if it can hold them itself. Bytes after them make this faster.
#[inline(always)]
pub fn short_view(source: &[u8], length: usize) -> Option<u128> {
    let mask = *MASKS.get(length)?;
    let bytes = source.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..length].copy_from_slice(&source[..length]);
        padded
    });
    Some((u128::from_le_bytes(bytes) << 32) & mask | length as u128)
}

/// Builds a column of byte strings. Unlike Arrow's builder, it makes a short view with one masked load.
pub struct BytesBuilder {
    views: Vec<u128>,
    null_rows: Vec<usize>,
    full: Vec<Buffer>,
    open: Vec<u8>,
}

impl BytesBuilder {
    pub fn with_capacity(rows: usize) -> Self {
        Self { views: Vec::with_capacity(rows), null_rows: vec![], full: vec![], open: vec![] }
    }

    pub fn rows(&self) -> usize {
        self.views.len()
    }

    pub fn push_null(&mut self) {
        self.null_rows.push(self.views.len());
        self.views.push(0);
    }

    pub fn push(&mut self, value: &[u8]) {
        self.push_prefix(value, value.len());
    }

    /// Appends the first `length` bytes of `source`. Bytes after them make this faster, and are ignored.
    #[inline(always)]
    pub fn push_prefix(&mut self, source: &[u8], length: usize) {
        let view = short_view(source, length).unwrap_or_else(|| self.copy(&source[..length]) | length as u128);
        self.views.push(view);
    }

    fn copy(&mut self, value: &[u8]) -> u128 {
        let mut view = [0; 16];
        assert!(i32::try_from(value.len()).is_ok(), "a string is longer than 2 GiB");
        if self.open.len() > BUFFER_BYTES {
            self.full.push(std::mem::take(&mut self.open).into());
        }
        if self.open.capacity() == 0 {
            // The rows still to come are likely to be alike, and growing would copy them again and again.
            self.open.reserve((value.len() * (self.views.capacity() - self.views.len())).min(FIRST_BUFFER_BYTES));
        }
        view[4..8].copy_from_slice(&value[..4]);
        view[8..12].copy_from_slice(&(self.full.len() as u32).to_le_bytes());
        view[12..].copy_from_slice(&(self.open.len() as u32).to_le_bytes());
        self.open.extend_from_slice(value);
        u128::from_le_bytes(view)
    }

    pub fn finish(self) -> ArrayRef {
        let mut present = BooleanBufferBuilder::new(self.views.len());
        present.append_n(self.views.len(), true);
        self.null_rows.iter().for_each(|&row| present.set_bit(row, false));
        self.build(present.finish())
    }

    /// Empty values are null, except in the rows of `kept`.
    pub fn finish_with_empty_as_null(self, kept: &[usize]) -> ArrayRef {
        let bits = |views: &[u128]| views.iter().rev().fold(0, |bits, &view| bits << 1 | u8::from(view as u32 != 0));
        let (eights, rest) = self.views.as_chunks::<8>();
        let mut present: Vec<u8> = eights.iter().map(|views| bits(views)).chain([bits(rest)]).collect();
        kept.iter().for_each(|&row| bit_util::set_bit(&mut present, row));
        let present = BooleanBuffer::new(present.into(), 0, self.views.len());
        self.build(present)
    }

    fn build(mut self, present: BooleanBuffer) -> ArrayRef {
        let nulls = Some(NullBuffer::new(present)).filter(|nulls| nulls.null_count() > 0);
        if !self.open.is_empty() {
            self.open.shrink_to_fit();
            self.full.push(self.open.into());
        }
        // SAFETY: each view is zero-padded inline bytes, or the prefix and place of bytes copied into `full`.
        Arc::new(unsafe { BinaryViewArray::new_unchecked(self.views.into(), self.full.into(), nulls) })
    }
}
