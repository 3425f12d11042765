use serde::Deserialize;

use crate::functions::Expr;
use crate::values::Batch;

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
}
