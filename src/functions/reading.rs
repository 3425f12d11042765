//! Reading values from text that may hold anything. Where the program takes null for a failure, a kernel must tell
//! text that PHP is sure to refuse from text that only PHP can judge.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, PrimitiveArray};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unread {
    /// The text stands for null.
    Blank,
    /// PHP refuses it.
    Invalid,
    /// PHP may have a value for it.
    Unusual,
}

pub type Reading<T> = Result<T, Unread>;

pub fn read_each<T: ArrowPrimitiveType>(
    array: &ArrayRef,
    invalid_as_null: bool,
    read: impl Fn(&[u8]) -> Reading<T::Native>,
) -> Option<ArrayRef> {
    let texts = array.as_binary_view_opt()?;
    let (mut values, mut present) = (vec![T::Native::default(); texts.len()], BooleanBufferBuilder::new(texts.len()));
    present.append_n(texts.len(), true);
    for (row, value) in values.iter_mut().enumerate() {
        match if texts.is_null(row) { Err(Unread::Blank) } else { read(texts.value(row)) } {
            Ok(read) => *value = read,
            Err(Unread::Blank) => present.set_bit(row, false),
            Err(Unread::Invalid) if invalid_as_null => present.set_bit(row, false),
            Err(_) => return None,
        }
    }
    let nulls = Some(NullBuffer::new(present.finish())).filter(|nulls| nulls.null_count() > 0);
    Some(Arc::new(PrimitiveArray::<T>::new(values.into(), nulls)))
}

/// The leading bytes that pass the test, and the rest.
#[inline]
pub fn split_while(text: &[u8], test: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|byte| !test(byte)).unwrap_or(text.len()))
}

/// The text without the bytes at either end that pass the test.
#[inline]
pub fn trim(text: &[u8], test: impl Fn(&u8) -> bool) -> &[u8] {
    let text = split_while(text, &test).1;
    &text[..text.iter().rposition(|byte| !test(byte)).map_or(0, |last| last + 1)]
}
