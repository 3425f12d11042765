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
    /// `None` leaves the batch to PHP.
    pub fn apply(&self, batch: &Batch) -> Option<Batch> {
        match self {
            Self::Filter(condition) => batch.filter(&condition.test(batch)?).ok(),
            Self::WithColumn { position, value } => Some(batch.clone().with_column(*position, value.evaluate(batch)?)),
            Self::Select(positions) => Some(batch.select(positions)),
        }
    }
}
