//! How large a batch may grow. Rows are counted where they are read, and bytes wherever they can become wider.

use crate::values::{Batch, Error};

/// A morsel of rows of the first width is never cut, and one of more than the second always is.
const ROW_BYTES: (usize, usize) = (256, 512);

/// What cannot be cut may grow by this much under any budget.
const ALWAYS_GROWS_BY: usize = 256 << 20;

#[derive(Clone, Copy)]
pub struct BatchSize {
    /// A batch with more bytes is cut.
    pub most_bytes: usize,
    /// Whether PHP code counts on the batches as they are, so that none is cut.
    pub is_fixed: bool,
    budget: usize,
}

impl BatchSize {
    /// Each of the `jobs` in flight holds a batch and what was made of it.
    pub fn new(morsel_rows: usize, budget: usize, jobs: usize) -> Self {
        let most_bytes = (budget / jobs / 2).clamp(morsel_rows * ROW_BYTES.0, morsel_rows * ROW_BYTES.1);
        Self { most_bytes, is_fixed: false, budget }
    }

    pub fn fixed_if(self, is_fixed: bool) -> Self {
        Self { is_fixed, ..self }
    }

    /// What a batch is cut to. That leaves it room to grow.
    pub fn piece_bytes(&self) -> usize {
        self.most_bytes / 4
    }

    pub fn may_cut(&self, batch: &Batch) -> bool {
        !self.is_fixed && batch.rows > 1
    }

    /// The most that one step may make of this batch at once.
    pub fn output_limit(&self, batch: &Batch) -> usize {
        if self.is_fixed { self.hard_limit(batch) } else { self.most_bytes }
    }

    /// The same, where fewer rows at a time are no way out.
    pub fn hard_limit(&self, batch: &Batch) -> usize {
        self.budget.max(ALWAYS_GROWS_BY).saturating_add(batch.bytes())
    }

    pub fn refusal(&self) -> Error {
        let what = match self.is_fixed {
            true => "The values that a step makes of one batch, which a smaller batchSize() would shorten,",
            false => "The values that a step makes of one row",
        };
        Error::Memory { what, limit: self.budget }
    }
}
