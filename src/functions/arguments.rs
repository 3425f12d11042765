//! The operands of a function of text, and the loops over their rows.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, BinaryViewArray, BooleanArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};

use super::operand::{Operand, try_map};
use super::rowwise::try_print;
use super::slices::Slices;

pub struct Arguments<'a> {
    pub operands: &'a [Operand],
    pub rows: usize,
    /// Of the result.
    pub nulls: Option<NullBuffer>,
}

/// An operand of strings.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub operand: &'a Operand,
    pub array: &'a BinaryViewArray,
}

impl<'a> Texts<'a> {
    #[inline(always)]
    pub fn get(self, row: usize) -> &'a [u8] {
        self.array.value(self.operand.at(row))
    }
}

impl<'a> Arguments<'a> {
    /// A null in one of the first `needed` operands gives null.
    pub fn new(operands: &'a [Operand], needed: usize, rows: usize) -> Self {
        let nulls = operands[..needed]
            .iter()
            .fold(None, |all, operand| NullBuffer::union(all.as_ref(), operand.nulls(rows).as_ref()));
        Self { operands, rows, nulls }
    }

    pub fn texts(&self, position: usize) -> Option<Texts<'a>> {
        let operand = self.operands.get(position)?;
        Some(Texts { operand, array: operand.array.as_binary_view_opt()? })
    }

    pub fn texts_from(&self, first: usize) -> Option<Vec<Texts<'a>>> {
        (first..self.operands.len()).map(|position| self.texts(position)).collect()
    }

    pub fn integers(&self, position: usize) -> Option<impl Fn(usize) -> i64 + use<'a>> {
        let operand = self.operands.get(position)?;
        let values = operand.array.as_primitive_opt::<Int64Type>()?.values();
        Some(move |row| values[operand.at(row)])
    }

    #[inline(always)]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }

    pub fn test(&self, truth: impl FnMut(usize) -> bool) -> Option<ArrayRef> {
        Some(Arc::new(BooleanArray::new(BooleanBuffer::collect_bool(self.rows, truth), self.nulls.clone())))
    }

    pub fn count(&self, count: impl Fn(usize) -> usize) -> Option<ArrayRef> {
        Some(Arc::new(try_map::<Int64Type>(self.rows, self.nulls.clone(), |row| Some(count(row) as i64))?))
    }

    pub fn print(&self, write: impl FnMut(usize, &mut Vec<u8>) -> Option<()>) -> Option<ArrayRef> {
        try_print(self.rows, self.nulls.as_ref(), write)
    }

    /// A part of each text of the first operand.
    pub fn slice(&self, mut part: impl FnMut(usize, &'a [u8]) -> Option<Range<usize>>) -> Option<ArrayRef> {
        let texts = self.texts(0)?;
        let mut slices = Slices::new(texts.array, self.rows);
        for row in 0..self.rows {
            match self.is_null(row) {
                true => slices.push_empty(),
                false => slices.push(texts.operand.at(row), part(row, texts.get(row))?),
            }
        }
        Some(slices.finish(self.nulls.clone()))
    }
}

/// `None` for ASCII and for bad UTF-8, in which each byte is a character.
#[inline]
pub fn as_wide(text: &[u8]) -> Option<&str> {
    (!text.is_ascii()).then(|| simdutf8::basic::from_utf8(text).ok())?
}

pub fn characters(text: &[u8]) -> usize {
    as_wide(text).map_or(text.len(), |text| text.chars().count())
}
