//! Values in the plain encoding.

use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryViewArray, make_array};
use arrow_buffer::{Buffer, MutableBuffer};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use bytes::{Buf, Bytes};

pub use crate::formats::parquet::layout::Layout;
use crate::formats::parquet::layout::length_at;
use crate::values::short_view;

/// Collects values from one page after another.
pub struct Collector<'a> {
    layout: &'a Layout,
    pub count: usize,
    expected: usize,
    fixed: MutableBuffer,
    views: Vec<u128>,
    pages: Vec<Buffer>,
    /// False once strings have failed halfway, since their views lead to a page that is not in `pages`.
    is_whole: bool,
}

impl<'a> Collector<'a> {
    pub fn new(layout: &'a Layout, expected: usize) -> Self {
        Self { layout, count: 0, expected, fixed: MutableBuffer::new(0), views: vec![], pages: vec![], is_whole: true }
    }

    /// Takes `count` values off the front of `page`.
    pub fn take(&mut self, page: &mut Bytes, count: usize) -> Option<()> {
        let room = self.expected.saturating_sub(self.count);
        self.count += count;
        let Some(width) = self.layout.width() else {
            // Every string has at least its length, and a view has 32 bits for an offset.
            (count <= page.len() / 4 && u32::try_from(page.len()).is_ok()).then(|| self.views.reserve(room))?;
            return self.take_strings(page, count);
        };
        let bytes = page.get(..count * width)?;
        if let Layout::BigEndian(..) = self.layout {
            self.fixed.extend(bytes.chunks_exact(width).map(|value| {
                value[1..].iter().fold(i128::from(value[0].cast_signed()), |units, &byte| units << 8 | i128::from(byte))
            }));
        } else {
            self.fixed.reserve(room * width);
            self.fixed.extend_from_slice(bytes);
        }
        page.advance(count * width);
        Some(())
    }

    /// All the values of a page. Numbers stay where they are, if they are aligned.
    pub fn whole_page(layout: &Layout, mut page: Bytes, count: usize) -> Option<ArrayRef> {
        if let (Layout::Fixed(stored) | Layout::Units(stored, _), Some(width)) = (layout, layout.width())
            && page.len() == count * width
            && page.as_ptr().addr().is_multiple_of(width)
        {
            return ArrayData::builder(stored.clone()).len(count).add_buffer(page.into()).build().ok().map(make_array);
        }
        let mut values = Collector::new(layout, count);
        values.take(&mut page, count)?;
        values.finish()
    }

    /// Long strings stay where they are in the page.
    fn take_strings(&mut self, page: &mut Bytes, count: usize) -> Option<()> {
        std::mem::take(&mut self.is_whole).then_some(())?;
        let (first, buffer) = (self.views.len(), (self.pages.len() as u128) << 64);
        let (bytes, mut at, mut longest) = (&page[..], 0, 0);
        for _ in 0..count {
            let length = length_at(bytes, at)?;
            let rest = bytes.get(at + 4..).filter(|rest| rest.len() >= length)?;
            self.views.push(short_view(rest, length).unwrap_or_else(|| {
                let prefix = u32::from_le_bytes([rest[0], rest[1], rest[2], rest[3]]);
                length as u128 | u128::from(prefix) << 32 | buffer | (at as u128 + 4) << 96
            }));
            (at, longest) = (at + 4 + length, longest.max(length));
        }
        let used = page.split_to(at);
        if let Layout::Strings { are_text: true } = self.layout {
            // Lengths below 128 are ASCII, so they cut no character and hide no broken one.
            let is_text = |bytes: &[u8]| simdutf8::basic::from_utf8(bytes).is_ok();
            let mut rest = &used[..];
            let mut strings = self.views[first..].iter().map(|&view| rest.split_off(..4 + view as u32 as usize));
            let are_text = if longest < 128 {
                is_text(&used)
            } else {
                strings.all(|value| value.is_some_and(|value| is_text(&value[4..])))
            };
            are_text.then_some(())?;
        }
        self.pages.extend((longest > 12).then(|| used.into()));
        self.is_whole = true;
        Some(())
    }

    pub fn finish(self) -> Option<ArrayRef> {
        let data_type = match self.layout {
            Layout::Fixed(stored) | Layout::Units(stored, _) => stored.clone(),
            Layout::BigEndian(_, scale) => DataType::Decimal128(38, *scale),
            Layout::Strings { .. } => {
                self.is_whole.then_some(())?;
                // SAFETY: each view is zero-padded inline bytes, or the prefix and checked place of bytes in `pages`.
                return Some(Arc::new(unsafe {
                    BinaryViewArray::new_unchecked(self.views.into(), self.pages.into(), None)
                }));
            }
        };
        ArrayData::builder(data_type).len(self.count).add_buffer(self.fixed.into()).build().ok().map(make_array)
    }
}
