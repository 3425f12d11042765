//! Records that are the elements of an array. PHP finds where it starts.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Deserialize;

use super::brackets::{Brackets, Nesting};
use super::syntax::DEEPEST;
use crate::formats::blocks::{Block, Decoded};
use crate::formats::rejects::{LineBreaks, Rejects};
use crate::functions::json_text::Cursor;
use crate::values::{Batch, Result};

#[derive(Debug, Deserialize)]
pub struct Array {
    /// From the outside in, the name that it has in each object around it, or none in an array.
    way: Vec<Option<String>>,
    /// The elements in the blocks so far. Each block adds its own before it lets the next go on.
    #[serde(skip)]
    elements: AtomicU64,
}

impl Array {
    /// `convert` gets pieces that end with an element, and whether the first piece starts the array.
    pub fn decode(
        &self,
        mut block: Block,
        convert: impl FnOnce(&[&[u8]], bool, &mut Rejects) -> Result<Option<Batch>>,
    ) -> Result<Decoded> {
        let bytes = block.read()?;
        let mut brackets = Brackets::of(&bytes, false);
        let Some(mut head) = block.receive() else { return Ok(Decoded::Nothing) };
        let (mut nesting, in_head) = (Nesting::default(), Brackets::of(&head, false));
        if in_head.ends_in_escape {
            brackets = Brackets::of(&bytes, true);
        }
        nesting.pass(&in_head);
        let ends = nesting.pass(&brackets);
        let before = self.elements.fetch_add(ends.count, Relaxed);

        head.extend_from_slice(if ends.count == 0 { &bytes } else { &bytes[..ends.first] });
        let (pieces, rest) = match ends.count {
            0 => ([&[][..]; 2], &head[..]),
            _ => ([&head[..], &bytes[ends.first..ends.last]], &bytes[ends.last..]),
        };
        let unfinished = if block.is_last() && self.is_end(rest) { &[] } else { rest };
        Ok(
            match block
                .finish(&pieces, unfinished, LineBreaks::Any, |rejects| convert(&pieces, before == 0, rejects))?
            {
                Decoded::Declined(bytes) => Decoded::DeclinedAfter(bytes, before),
                Decoded::Checked(checked) => Decoded::Checked(checked.numbered_after(before)),
                decoded => decoded,
            },
        )
    }

    /// Whether the text ends the array and its document, and has no more records.
    pub fn is_end(&self, text: &[u8]) -> bool {
        let mut cursor = Cursor::across_lines(text, DEEPEST);
        let leave = |cursor: &mut Cursor, name: &Option<String>| {
            while cursor.accept(b',') {
                if let Some(name) = name {
                    (cursor.text()? != name.as_bytes() && cursor.accept(b':')).then_some(())?;
                }
                cursor.value()?;
            }
            cursor.accept(if name.is_some() { b'}' } else { b']' }).then_some(())
        };
        simdutf8::basic::from_utf8(text).is_ok()
            && cursor.accept(b']')
            && self.way.iter().rev().all(|name| leave(&mut cursor, name).is_some())
            && cursor.peek().is_none()
    }
}
