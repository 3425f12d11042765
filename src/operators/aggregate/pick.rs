//! `first` and `last`, for any type: each group points to a row among those kept so far.

use std::cmp::Ordering;

use arrow_array::{ArrayRef, new_null_array};
use arrow_schema::DataType;

use super::accumulator::{Accumulator, Input, downcast};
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
    chunks: Vec<Batch>,
    kept_rows: usize,
    kept_bytes: usize,
    wanted: Ordering,
    storage: DataType,
}

impl Pick {
    pub fn new(wanted: Ordering, storage: DataType) -> Self {
        Self { choices: vec![], chunks: vec![], kept_rows: 0, kept_bytes: 0, wanted, storage }
    }

    /// Returns the choice that lost, if the candidate won.
    fn offer(&mut self, group: u32, candidate: Choice) -> Option<Option<Choice>> {
        let choice = &mut self.choices[group as usize];
        choice
            .is_none_or(|choice| candidate.position.cmp(&choice.position) == self.wanted)
            .then(|| choice.replace(candidate))
    }

    fn keep(&mut self, chunk: Batch) {
        self.kept_rows += chunk.rows;
        self.kept_bytes += chunk.bytes();
        self.chunks.push(chunk);
    }

    /// The chosen rows, in order of their groups. Every group has one, as nulls are not skipped.
    fn chosen(&self) -> Result<Batch> {
        let picks: Vec<_> =
            self.choices.iter().flatten().map(|choice| (choice.chunk as usize, choice.row as usize)).collect();
        Batch::interleave(&self.chunks, &picks)?.compact()
    }
}

impl Accumulator for Pick {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.choices.resize(groups, None);
        let chunk = self.chunks.len() as u32;
        let mut winners = Vec::new();
        for (row, &id) in (0..).zip(input.ids) {
            let lost = self.offer(id, Choice { position: input.start + Position::from(row), chunk, row });
            if lost.is_some_and(|lost| lost.is_none_or(|lost| lost.chunk != chunk)) {
                winners.push(id);
            }
        }
        if winners.is_empty() {
            return Ok(());
        }
        let mut rows = Vec::with_capacity(winners.len());
        for (kept_row, id) in (0..).zip(winners) {
            rows.extend(self.choices[id as usize].as_mut().map(|choice| std::mem::replace(&mut choice.row, kept_row)));
        }
        self.keep(Batch { columns: vec![input.column().clone()], rows: input.ids.len() }.take(rows)?.compact()?);

        if self.kept_rows > 2 * groups + SPARE_ROWS {
            let chosen = self.chosen()?;
            (self.chunks, self.kept_rows, self.kept_bytes) = (vec![], 0, 0);
            self.keep(chosen);
            (0..)
                .zip(self.choices.iter_mut().flatten())
                .for_each(|(row, choice)| (choice.chunk, choice.row) = (0, row));
        }
        Ok(())
    }

    fn merge(&mut self, other: Box<dyn Accumulator>, ids: &[u32], groups: usize) -> Result<()> {
        self.choices.resize(groups, None);
        let other = downcast::<Self>(other);
        let first_chunk = self.chunks.len() as u32;
        for (&id, choice) in ids.iter().zip(other.choices.into_iter().flatten()) {
            self.offer(id, Choice { chunk: first_chunk + choice.chunk, ..choice });
        }
        other.chunks.into_iter().for_each(|chunk| self.keep(chunk));
        Ok(())
    }

    fn finish(self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        Ok(if self.chunks.is_empty() {
            Some(new_null_array(&self.storage, groups))
        } else {
            self.chosen()?.columns.pop()
        })
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.choices[..]) + self.kept_bytes
    }
}
