//! Choosing among operands. A branch is evaluated for all rows, which is fastest, and only if that fails for its own
//! rows alone, since the condition may guard it.

use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::BooleanBuffer;
use arrow_select::filter::filter;
use arrow_select::interleave::interleave;
use arrow_select::zip::zip;

use super::compare::{Comparison, compare};
use super::logic;
use super::operand::{FEW_OPERANDS, Lazy, Operand};
use crate::values::{Batch, compact};

/// For each row, the branch that gives its value and the row there.
struct Choices<'a> {
    batch: &'a Batch,
    branches: Vec<ArrayRef>,
    picks: Vec<(usize, usize)>,
}

impl<'a> Choices<'a> {
    fn new(batch: &'a Batch) -> Self {
        Self { batch, branches: vec![], picks: vec![(0, 0); batch.rows] }
    }

    fn choose(&mut self, branch: &impl Lazy, rows: &BooleanBuffer) -> Option<&ArrayRef> {
        let number = self.branches.len();
        let mask = || BooleanArray::new(rows.clone(), None);
        let own = match branch.evaluate(self.batch) {
            Some(values) if number < FEW_OPERANDS => {
                rows.set_indices().for_each(|row| self.picks[row] = (number, row));
                self.branches.push(values);
                return self.branches.last();
            }
            // Many branches together hold no more than one value for each row.
            Some(values) => compact(&filter(&values, &mask()).ok()?).ok()?,
            None if rows.count_set_bits() < self.batch.rows => branch.evaluate(&self.batch.filter(&mask()).ok()?)?,
            None => return None,
        };
        rows.set_indices().enumerate().for_each(|(own_row, row)| self.picks[row] = (number, own_row));
        self.branches.push(own);
        self.branches.last()
    }

    fn finish(self) -> Option<ArrayRef> {
        interleave(&self.branches.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &self.picks).ok()
    }
}

pub fn when<T: Lazy>(cases: &[(T, T)], otherwise: &T, batch: &Batch) -> Option<ArrayRef> {
    let (mut choices, mut open) = (Choices::new(batch), BooleanBuffer::new_set(batch.rows));
    for (condition, result) in cases {
        let mask = logic::test_where(condition, batch, &open)?;
        let holds = mask.nulls().map_or(mask.values().clone(), |nulls| mask.values() & nulls.inner());
        choices.choose(result, &(&open & &holds))?;
        open = &open & &!&holds;
    }
    choices.choose(otherwise, &open)?;
    choices.finish()
}

pub fn coalesce(operands: &[impl Lazy], batch: &Batch) -> Option<ArrayRef> {
    let (mut choices, mut open) = (Choices::new(batch), BooleanBuffer::new_set(batch.rows));
    for operand in operands {
        let Some(nulls) = choices.choose(operand, &open)?.logical_nulls() else { break };
        open = BooleanBuffer::collect_bool(batch.rows, |row| open.value(row) && nulls.is_null(choices.picks[row].1));
    }
    choices.finish()
}

/// The first operand that no later one beats. Nulls are passed over.
pub fn extreme(beats: Comparison, operands: &[impl Lazy], batch: &Batch) -> Option<ArrayRef> {
    let (first, others) = operands.split_first()?;
    others.iter().try_fold(first.evaluate(batch)?, |best, next| {
        let (best, next) = (Operand::column(best), Operand::column(next.evaluate(batch)?));
        let wins = compare(beats, &next, &best, batch.rows)?;
        let wins = wins.nulls().map_or(wins.values().clone(), |nulls| wins.values() & nulls.inner());
        zip(&BooleanArray::new(&wins | logic::is_null(&best.array).values(), None), &next.array, &best.array).ok()
    })
}
