use bumpalo::Bump;

/// A cell without its quotes: the first `length` bytes of `source`.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub source: &'a [u8],
    pub length: usize,
    /// Whether it had quotes or spaces around nothing, or starts with an apostrophe.
    pub is_marked: bool,
}

/// Some rows, ready to be read by column.
pub trait CellTable {
    fn count(&self) -> usize;

    /// Whether a cell that is known to be empty stands for empty text, and not for null.
    fn is_empty_text(&self, record: usize, position: usize) -> bool;

    fn column<'a>(&'a self, position: usize, scratch: &'a Bump) -> impl Iterator<Item = Cell<'a>>;
}

impl<'a> Cell<'a> {
    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.source[..self.length]
    }
}

pub fn trim_spaces(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] | [rest @ .., b' '] = text {
        text = rest;
    }
    text
}
