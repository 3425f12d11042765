//! Collects the rows of each binary file into row groups, within a bound on memory.
//!
//! A batch stays whole, and files note their ranges of it: a slice for each would outweigh the data when there are
//! thousands of files. When the batches exceed the bound, all of them go. A file with enough rows gets a row group;
//! the rows of the others move to a spill file, until they are enough or the input ends.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::files::Run;
use crate::memory::{Budget, Reservation, SpillFile, Spilled};
use crate::values::{Batch, Result};

/// Beyond this, larger row groups gain little.
const MOST_HELD_BYTES: usize = 96 << 20;
const MOST_ROWS: usize = 128 * 1024;
/// A smaller row group would be mostly overhead, for us and for every reader.
const FEWEST_BYTES: usize = 256 << 10;
/// Shorter ranges are joined before they are encoded, as each costs a call per column.
const SHORT_RANGE: usize = 128;

/// The rows of one row group.
#[derive(Default)]
pub struct Group {
    spilled: Vec<Spilled>,
    held: Vec<(Arc<Batch>, Range<usize>)>,
    rows: usize,
    pub bytes: usize,
}

pub struct Ready {
    pub file: usize,
    pub group: Option<Group>,
    pub ends_file: bool,
}

pub struct RowGroups {
    /// `None` once a file is complete.
    open: Vec<Option<Group>>,
    group_bytes: usize,
    most_held: usize,
    held: Reservation,
    /// How many ranges the files hold together.
    ranges: usize,
    spill: Option<Arc<SpillFile>>,
}

impl RowGroups {
    pub fn new(group_bytes: usize, budget: &Arc<Budget>) -> Self {
        let most_held = MOST_HELD_BYTES.max(group_bytes).min(budget.limit() / 4);
        Self { open: vec![], group_bytes, most_held, held: budget.reservation(), ranges: 0, spill: None }
    }

    pub fn add(&mut self, body: Batch, runs: Vec<Run>, spill_directory: &Path) -> Result<Vec<Ready>> {
        let row_bytes = body.bytes().div_ceil(body.rows);
        self.held.set(self.held.bytes() + row_bytes * body.rows + runs.len() * size_of::<(Arc<Batch>, Range<usize>)>());
        let (body, mut ready) = (Arc::new(body), Vec::new());
        let most_rows = (self.group_bytes / row_bytes).clamp(1, MOST_ROWS);

        for Run { file, mut rows, fills_file } in runs {
            if file == self.open.len() {
                self.open.push(Some(Group::default()));
            }
            while let (Some(group), false) = (&mut self.open[file], rows.is_empty()) {
                let count = rows.len().min(most_rows.saturating_sub(group.rows).max(1));
                group.held.push((body.clone(), rows.start..rows.start + count));
                (group.rows, group.bytes, rows.start) =
                    (group.rows + count, group.bytes + count * row_bytes, rows.start + count);
                self.ranges += 1;
                let ends_file = fills_file && rows.is_empty();
                if ends_file || group.rows >= most_rows || group.bytes >= self.group_bytes {
                    ready.extend(self.take(file, ends_file));
                }
            }
        }
        if self.held.is_over(self.most_held) {
            for file in 0..self.open.len() {
                match &self.open[file] {
                    Some(group) if group.bytes >= FEWEST_BYTES => ready.extend(self.take(file, false)),
                    Some(group) if !group.held.is_empty() => self.spill(file, spill_directory)?,
                    _ => {}
                }
            }
        }
        if self.ranges == 0 {
            self.held.set(0);
        }
        Ok(ready)
    }

    /// What a file holds. `None` if it is complete already.
    pub fn take(&mut self, file: usize, ends_file: bool) -> Option<Ready> {
        let group = self.open[file].take()?;
        self.open[file] = (!ends_file).then(Group::default);
        self.ranges -= group.held.len();
        Some(Ready { file, group: (group.rows > 0).then_some(group), ends_file })
    }

    fn spill(&mut self, file: usize, directory: &Path) -> Result<()> {
        let spill = match &mut self.spill {
            Some(spill) => spill,
            none => none.insert(SpillFile::create(directory)?),
        };
        if let Some(group) = &mut self.open[file] {
            self.ranges -= group.held.len();
            group.spilled.push(spill.write(&join(&std::mem::take(&mut group.held))?)?);
        }
        Ok(())
    }
}

impl Group {
    pub fn batches(self) -> Result<Vec<Batch>> {
        let mut batches = self.spilled.iter().map(Spilled::read).collect::<Result<Vec<_>>>()?;
        if self.held.len() > 1 && self.rows < self.held.len() * SHORT_RANGE {
            batches.push(join(&self.held)?);
        } else {
            batches.extend(self.held.iter().map(|(batch, rows)| batch.slice(rows.start, rows.len())));
        }
        Ok(batches)
    }
}

fn join(ranges: &[(Arc<Batch>, Range<usize>)]) -> Result<Batch> {
    let batches: Vec<&Batch> = ranges.iter().map(|(batch, _)| batch.as_ref()).collect();
    let picks = ranges.iter().enumerate().flat_map(|(batch, (_, rows))| rows.clone().map(move |row| (batch, row)));
    Batch::interleave(&batches, &picks.collect::<Vec<_>>())
}
