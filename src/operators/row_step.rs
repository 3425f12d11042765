use arrow_buffer::BooleanBufferBuilder;
use serde::Deserialize;

use crate::functions::Expr;
use crate::values::Batch;

/// The rows that are tried at once in the search for those that a kernel declines.
const TRIED_ROWS: usize = 128;

/// The rows of a batch that a step declines, and what it makes of the others.
pub struct Rejected {
    pub rows: Vec<u32>,
    pub output: Batch,
}

/// A step that needs one batch at a time, so a worker can take a morsel through any number of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowStep {
    Filter(Expr),
    /// Replaces the column at `position`, or appends one if there is none.
    WithColumn {
        position: usize,
        value: Expr,
    },
    Select(Vec<usize>),
}

impl RowStep {
    /// The error is the batch, which is left to PHP.
    pub fn apply(&self, batch: Batch) -> Result<Batch, Batch> {
        match self {
            Self::Filter(condition) => condition.test(&batch).and_then(|mask| batch.filter(&mask).ok()).ok_or(batch),
            Self::WithColumn { position, value } => match value.evaluate(&batch) {
                Some(column) => Ok(batch.with_column(*position, column)),
                None => Err(batch),
            },
            Self::Select(positions) => Ok(batch.select(positions)),
        }
    }

    /// For a batch that was declined. `None` if so many rows are at fault that PHP had better take them all.
    pub fn reject(&self, batch: &Batch) -> Option<Rejected> {
        let (Self::Filter(expression) | Self::WithColumn { value: expression, .. }) = self else { return None };
        let mut open: Vec<_> =
            (0..batch.rows).step_by(TRIED_ROWS).rev().map(|from| from..batch.rows.min(from + TRIED_ROWS)).collect();
        let (mut rows, mut kept) = (Vec::new(), BooleanBufferBuilder::new(batch.rows));
        while let Some(range) = open.pop() {
            if expression.evaluate(&batch.slice(range.start, range.len())).is_some() {
                kept.append_n(range.len(), true);
            } else if range.len() > 1 {
                let middle = range.start.midpoint(range.end);
                open.extend([middle..range.end, range.start..middle]);
            } else if rows.len() < TRIED_ROWS + batch.rows / 8 {
                kept.append(false);
                rows.push(range.start as u32);
            } else {
                return None;
            }
        }
        let output = self.apply(batch.filter(&kept.finish().into()).ok()?).ok()?;
        (!rows.is_empty()).then_some(Rejected { rows, output })
    }
}
