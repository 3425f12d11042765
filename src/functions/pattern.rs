//! Functions of a regular expression that is the same for every row.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::BooleanBuffer;
use serde::Deserialize;

use super::groups::Groups;
use super::output_limit::OutputLimit;
use super::pcre::Regex;
use super::rowwise::try_print;
use crate::values::ByteString;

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
    Replace { pieces: Vec<Piece>, most: usize },
    Groups(Groups),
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
            Action::Groups(groups) => groups.apply(texts, &mut searcher),
        }
    }
}
