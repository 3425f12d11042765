//! Finding text in text, and cutting there.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array};
use arrow_buffer::OffsetBuffer;
use memchr::memmem::{self, Finder};
use serde::Deserialize;

use super::arguments::{Arguments, Texts, as_wide, characters};
use super::operand::Operand;
use super::output_limit::OutputLimit;
use super::slices::Slices;
use crate::values::list_of;

/// The first operand is the text, and the second what is sought.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Search {
    /// Any of the other operands.
    Contains,
    EndsWith,
    /// In characters.
    IndexOf {
        last: bool,
    },
    /// What stands before or after the needle, or the whole text if that is not found.
    Cut {
        last: bool,
        after: bool,
        with_needle: bool,
    },
    /// The other operands are pairs of a needle and its replacement, which apply in turn.
    Replace,
    Split,
}

impl Search {
    pub fn apply(&self, operands: &[Operand], rows: usize) -> Option<ArrayRef> {
        let arguments = Arguments::new(operands, operands.len(), rows);
        let texts = arguments.texts(0)?;
        let needle = |position| arguments.texts(position).map(Needle::new);
        match *self {
            Self::Contains => {
                let needles: Vec<_> = (1..operands.len()).map(needle).collect::<Option<_>>()?;
                arguments.test(|row| needles.iter().any(|needle| needle.find(row, texts.get(row)).is_some()))
            }
            Self::EndsWith => {
                let ends = arguments.texts(1)?;
                arguments.test(|row| texts.get(row).ends_with(ends.get(row)))
            }
            Self::IndexOf { last } => {
                let needle = needle(1)?;
                let index = |row| {
                    let text = texts.get(row);
                    let found = needle.locate(row, text, last).filter(|_| !arguments.is_null(row))?;
                    let counts_characters = as_wide(text).is_some() && str::from_utf8(&text[found.clone()]).is_ok();
                    Some(if counts_characters { characters(&text[..found.start]) } else { found.start } as i64)
                };
                Some(Arc::new((0..rows).map(index).collect::<Int64Array>()))
            }
            Self::Cut { last, after, with_needle } => {
                let needle = needle(1)?;
                arguments.slice(|row, text| {
                    Some(needle.locate(row, text, last).map_or(0..text.len(), |found| {
                        let edge = if after == with_needle { found.start } else { found.end };
                        if after { edge..text.len() } else { 0..edge }
                    }))
                })
            }
            Self::Replace => {
                let pair = |position| needle(position).zip(arguments.texts(position + 1));
                let pairs: Vec<_> = (1..operands.len()).step_by(2).map(pair).collect::<Option<_>>()?;
                let (limit, mut before) = (OutputLimit::current(), Vec::new());
                arguments.print(|row, out| {
                    out.extend_from_slice(texts.get(row));
                    for (needle, replacement) in &pairs {
                        let Some(mut found) = needle.locate(row, out, false) else { continue };
                        std::mem::swap(out, &mut before);
                        out.clear();
                        let mut rest = &before[..];
                        loop {
                            out.extend_from_slice(&rest[..found.start]);
                            out.extend_from_slice(replacement.get(row));
                            limit.check(out.len())?;
                            rest = &rest[found.end..];
                            let Some(next) = needle.locate(row, rest, false) else { break };
                            found = next;
                        }
                        out.extend_from_slice(rest);
                    }
                    Some(())
                })
            }
            Self::Split => {
                let (needle, limits) = (needle(1)?, arguments.integers(2)?);
                let (mut pieces, mut lengths) = (Slices::new(texts.array, 2 * rows), vec![0; rows]);
                for (row, length) in lengths.iter_mut().enumerate().filter(|&(row, _)| !arguments.is_null(row)) {
                    let most = usize::try_from(limits(row)).ok().filter(|_| !needle.texts.get(row).is_empty())?;
                    let (text, index, mut from) = (texts.get(row), texts.operand.at(row), 0);
                    *length = 1;
                    while *length < most
                        && let Some(found) = needle.locate(row, &text[from..], false)
                    {
                        pieces.push(index, from..from + found.start);
                        (from, *length) = (from + found.end, *length + 1);
                    }
                    pieces.push(index, from..text.len());
                }
                list_of(OffsetBuffer::from_lengths(lengths), pieces.finish(None), arguments.nulls).ok()
            }
        }
    }
}

/// A constant keeps its search tables.
struct Needle<'a> {
    texts: Texts<'a>,
    finder: Option<Finder<'a>>,
}

impl<'a> Needle<'a> {
    fn new(texts: Texts<'a>) -> Self {
        Self { texts, finder: texts.operand.is_constant().then(|| Finder::new(texts.get(0))) }
    }

    #[inline(always)]
    fn find(&self, row: usize, text: &[u8]) -> Option<usize> {
        match &self.finder {
            Some(finder) if finder.needle().len() == 1 => memchr::memchr(finder.needle()[0], text),
            Some(finder) => finder.find(text),
            None => memmem::find(text, self.texts.get(row)),
        }
    }

    /// An empty needle is found nowhere.
    #[inline(always)]
    fn locate(&self, row: usize, text: &[u8], last: bool) -> Option<Range<usize>> {
        let needle = Some(self.texts.get(row)).filter(|needle| !needle.is_empty())?;
        let start = if last { memmem::rfind(text, needle) } else { self.find(row, text) }?;
        Some(start..start + needle.len())
    }
}
