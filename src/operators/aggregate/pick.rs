//! `first` and `last`, for any type: each group points to a row among those kept so far.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, UInt64Array, new_null_array};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

use super::accumulator::{Accumulator, Input, States};
use crate::operators::Position;
use crate::values::{Batch, Result};

/// Rows that no group points to any more are dropped once there are this many more than groups.
const SPARE_ROWS: usize = 4096;

#[derive(Clone, Copy)]
struct Choice {
    position: Position,
    chunk: u32,
    row: u32,
}

pub struct Pick {
    choices: Vec<Option<Choice>>,
    /// The first holds a null, for groups without a choice.
    chunks: Vec<Batch>,
    kept_rows: usize,
    kept_bytes: usize,
    wanted: Ordering,
    skips_nulls: bool,
}

impl Pick {
    pub fn new(wanted: Ordering, skips_nulls: bool, storage: DataType) -> Self {
        let null = Batch { columns: vec![new_null_array(&storage, 1)], rows: 1 };
        Self { choices: vec![], chunks: vec![null], kept_rows: 0, kept_bytes: 0, wanted, skips_nulls }
    }

    fn keep(&mut self, chunk: Batch) {
        self.kept_rows += chunk.rows;
        self.kept_bytes += chunk.bytes();
        self.chunks.push(chunk);
    }

    fn chosen(&mut self, groups: usize) -> Result<Batch> {
        self.choices.resize(groups, None);
        let place =
            |choice: &Option<Choice>| choice.map_or((0, 0), |choice| (choice.chunk as usize, choice.row as usize));
        Batch::interleave(&self.chunks, &self.choices.iter().map(place).collect::<Vec<_>>())?.compact()
    }

    /// Offers each row that is not among `skipped` to its group. `wins` gets the row, the group and, if that has a choice,
    /// whether the row came before it.
    pub fn offer(
        &mut self,
        input: &Input,
        groups: usize,
        skipped: Option<NullBuffer>,
        mut wins: impl FnMut(usize, usize, Option<bool>) -> bool,
    ) -> Result<()> {
        self.choices.resize(groups, None);
        let chunk = self.chunks.len() as u32;
        let mut winners = Vec::new();
        let mut visit = |row: usize| {
            let (group, position) = (input.ids[row] as usize, input.positions.of(row));
            let choice = &mut self.choices[group];
            if wins(row, group, choice.map(|choice| position < choice.position))
                && choice
                    .replace(Choice { position, chunk, row: row as u32 })
                    .is_none_or(|beaten| beaten.chunk != chunk)
            {
                winners.push(group);
            }
        };
        match skipped {
            Some(nulls) => nulls.valid_indices().for_each(&mut visit),
            None => (0..input.ids.len()).for_each(&mut visit),
        }
        if winners.is_empty() {
            return Ok(());
        }
        let mut rows = Vec::with_capacity(winners.len());
        for (kept_row, group) in (0..).zip(winners) {
            rows.extend(self.choices[group].as_mut().map(|choice| std::mem::replace(&mut choice.row, kept_row)));
        }
        self.keep(Batch { columns: vec![input.column().clone()], rows: input.ids.len() }.take(rows)?.compact()?);

        if self.kept_rows > 2 * groups + SPARE_ROWS {
            let chosen = self.chosen(groups)?;
            self.chunks.truncate(1);
            (self.kept_rows, self.kept_bytes) = (0, 0);
            self.keep(chosen);
            for (row, choice) in (0..).zip(&mut self.choices) {
                *choice = choice.map(|choice| Choice { chunk: 1, row, ..choice });
            }
        }
        Ok(())
    }
}

impl Accumulator for Pick {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        let (skipped, wants_first) = (input.column().logical_nulls().filter(|_| self.skips_nulls), self.wanted.is_lt());
        self.offer(input, groups, skipped, |_, _, is_earlier| {
            is_earlier.is_none_or(|is_earlier| is_earlier == wants_first)
        })
    }

    fn states(mut self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        let values = self.chosen(groups)?;
        let positions = self.choices.iter().map(|choice| choice.map_or(0, |choice| choice.position));
        Ok(values.append(Arc::new(UInt64Array::from_iter_values(positions))).columns)
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.add(&states.positioned(ids), groups)
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        Ok(self.chosen(groups)?.columns.pop())
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.choices[..]) + self.kept_bytes
    }
}
