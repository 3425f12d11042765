//! Functions of what a reader sees as one character, such as a letter with its accents.

use std::sync::{Arc, LazyLock};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, Int64Array};
use serde::Deserialize;

use super::pcre::Regex;
use super::rowwise::try_print;
use crate::values::ByteString;

static GRAPHEME: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(br"\X", "u", u32::MAX >> 1));

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Graphemes {
    Count,
    Reverse,
    /// A text of more than `length` keeps the first `kept`. Before an ellipsis it loses its white space.
    Truncate {
        length: usize,
        kept: usize,
        ellipsis: ByteString,
    },
}

impl Graphemes {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        let (texts, mut searcher) = (values.as_binary_view_opt()?, GRAPHEME.as_ref()?.searcher()?);
        let mut find_ends = |text: &[u8], ends: &mut Vec<usize>| {
            ends.clear();
            if text.is_ascii() && !text.contains(&b'\r') {
                ends.extend(1..=text.len());
                return Some(());
            }
            searcher.for_each(text, usize::MAX, |found| ends.extend(found.group(0).map(|range| range.end))).map(drop)
        };
        let mut ends = Vec::new();
        match self {
            Self::Count => {
                let count =
                    |text: Option<_>| find_ends(text.unwrap_or_default(), &mut ends).map(|()| ends.len() as i64);
                let counts: Vec<_> = texts.iter().map(count).collect::<Option<_>>()?;
                Some(Arc::new(Int64Array::new(counts.into(), texts.nulls().cloned())))
            }
            Self::Reverse => try_print(texts.len(), texts.nulls(), |row, out| {
                let mut text = texts.value(row);
                find_ends(text, &mut ends)?;
                for &start in ends.iter().rev().chain(&[0]) {
                    out.extend_from_slice(text.split_off(start..)?);
                }
                Some(())
            }),
            Self::Truncate { length, kept, ellipsis } => try_print(texts.len(), texts.nulls(), |row, out| {
                let text = texts.value(row);
                if text.len() <= *length || find_ends(text, &mut ends).map(|()| ends.len())? <= *length {
                    out.extend_from_slice(text);
                    return Some(());
                }
                out.extend_from_slice(&text[..ends[..*kept].last().copied().unwrap_or(0)]);
                while !ellipsis.0.is_empty() && out.pop_if(|byte| b" \t\n\r\0\x0b".contains(byte)).is_some() {}
                out.extend_from_slice(&ellipsis.0);
                Some(())
            }),
        }
    }
}
