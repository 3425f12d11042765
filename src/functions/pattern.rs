//! Functions of a regular expression that is the same for every row.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use serde::Deserialize;

use super::output_limit::OutputLimit;
use super::pcre::Regex;
use super::rowwise::try_print;
use crate::values::{ByteString, BytesBuilder, list_of};

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Description")]
pub struct Pattern {
    /// Without it, every batch is declined.
    regex: Option<Arc<Regex>>,
    action: Action,
}

#[derive(Deserialize)]
struct Description {
    source: ByteString,
    modifiers: String,
    most_steps: u32,
    action: Action,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Test,
    Replace {
        pieces: Vec<Piece>,
        most: usize,
    },
    /// Those of the first match. One that took no part is null, or else empty and at the end left out.
    Groups {
        unmatched_as_null: bool,
    },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Piece {
    Text(ByteString),
    Group(usize),
}

impl From<Description> for Pattern {
    fn from(Description { source, modifiers, most_steps, action }: Description) -> Self {
        Self { regex: Regex::new(&source.0, &modifiers, most_steps).map(Arc::new), action }
    }
}

impl Pattern {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        let (texts, mut searcher) = (values.as_binary_view_opt()?, self.regex.as_ref()?.searcher()?);
        let limit = OutputLimit::current();
        match &self.action {
            Action::Test => {
                let test = |text: Option<_>| text.map_or(Some(0), |text| searcher.for_each(text, 1, |_| {}));
                let counts: Vec<_> = texts.iter().map(test).collect::<Option<_>>()?;
                let found = BooleanBuffer::collect_bool(counts.len(), |row| counts[row] > 0);
                Some(Arc::new(BooleanArray::new(found, texts.nulls().cloned())))
            }
            Action::Replace { pieces, most } => try_print(texts.len(), texts.nulls(), |row, out| {
                let (text, mut done) = (texts.value(row), 0);
                searcher.for_each(text, *most, |found| {
                    let whole = found.group(0).unwrap_or_default();
                    out.extend_from_slice(&text[done..whole.start]);
                    done = whole.end;
                    for piece in pieces {
                        if limit.check(out.len()).is_none() {
                            return;
                        }
                        out.extend_from_slice(match piece {
                            Piece::Text(fixed) => &fixed.0,
                            Piece::Group(number) => &text[found.group(*number).unwrap_or_default()],
                        });
                    }
                })?;
                out.extend_from_slice(&text[done..]);
                Some(())
            }),
            &Action::Groups { unmatched_as_null } => {
                let (mut items, mut lengths) = (BytesBuilder::with_capacity(texts.len()), vec![0; texts.len()]);
                let all_groups = searcher.groups;
                for (text, length) in texts.iter().zip(&mut lengths) {
                    let Some(text) = text else { continue };
                    searcher.for_each(text, 1, |found| {
                        *length = if unmatched_as_null { all_groups } else { found.groups() };
                        (0..*length).for_each(|number| match found.group(number) {
                            None if unmatched_as_null => items.push_null(),
                            range => items.push(&text[range.unwrap_or_default()]),
                        });
                    })?;
                }
                let matched: NullBuffer = lengths.iter().map(|&length| length > 0).collect();
                list_of(OffsetBuffer::from_lengths(lengths), items.finish(), Some(matched)).ok()
            }
        }
    }
}
