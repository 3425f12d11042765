//! Sorts any number of rows: in memory while they fit, and else as sorted runs on disk that are merged. Every
//! operator that brings equal keys together spills through this.

use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt, stream};

use super::Flow;
use super::context::{Context, Job};
use super::stage::Morsel;
use crate::memory::{Reservation, SpillFile};
use crate::operators::sort::{Keyed, Merge, Run, SortKey, Sorted, top};
use crate::values::{Batch, Result};

/// The most runs that are merged at once. Their chunks together take a quarter of the allowance.
const FAN_IN: usize = 64;
const FEWEST_CHUNK_ROWS: usize = 128;

pub struct Sorter {
    context: Rc<Context>,
    by: Arc<Vec<SortKey>>,
    /// Only this many first rows are wanted.
    limit: usize,
    allowance: usize,
    parts: Vec<Keyed>,
    rows: usize,
    share: Reservation,
    runs: Vec<Run>,
    file: Option<Arc<SpillFile>>,
    /// Of the latest run.
    row_bytes: usize,
}

impl Sorter {
    /// With an allowance of `usize::MAX` it never spills.
    pub fn new(context: &Rc<Context>, by: Vec<SortKey>, allowance: usize) -> Self {
        Self {
            context: context.clone(),
            by: Arc::new(by),
            limit: usize::MAX,
            allowance,
            parts: vec![],
            rows: 0,
            share: context.budget.reservation(),
            runs: vec![],
            file: None,
            row_bytes: 1,
        }
    }

    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// The part of adding a batch that a worker can do.
    pub fn keyer(&self) -> impl Fn(Batch) -> Result<Keyed> + Send + Sync + Clone + use<> {
        let (by, limit) = (self.by.clone(), self.limit.max(1));
        move |batch| match batch.rows > limit {
            true => top(vec![Keyed::new(batch, &by)?], limit, &by),
            false => Keyed::new(batch.compact()?, &by),
        }
    }

    pub async fn add(&mut self, part: Keyed) -> Result<()> {
        if self.limit == 0 || part.rows() == 0 {
            return Ok(());
        }
        self.rows += part.rows();
        self.share.set(self.share.bytes() + part.bytes());
        self.parts.push(part);
        if self.rows / 2 > self.limit {
            let (parts, limit, by) = (std::mem::take(&mut self.parts), self.limit, self.by.clone());
            let best = self.context.run(Job::new(self.share.bytes(), move || top(parts, limit, &by))).await?;
            self.share.set(best.bytes());
            (self.rows, self.parts) = (best.rows(), vec![best]);
        }
        if self.allowance != usize::MAX && self.share.is_over(self.allowance / 4 * 3) {
            self.spill().await?;
        }
        Ok(())
    }

    pub async fn add_batch(&mut self, batch: Batch) -> Result<()> {
        self.add(self.keyer()(batch)?).await
    }

    /// Adds all of `input`, and then gives the sorted rows.
    pub fn sort(mut self, mut input: Flow<Keyed>) -> Flow<Morsel> {
        Box::pin(try_stream! {
            while let Some(part) = input.try_next().await? {
                self.add(part).await?;
            }
            if self.runs.is_empty() {
                let (sorted, row_bytes) = self.sort_parts().await?;
                for rows in ranges(sorted.rows(), self.context.morsel_rows) {
                    let sorted = sorted.clone();
                    yield Morsel::lazy(rows.len() * row_bytes, move || sorted.gather(rows));
                }
                return;
            }

            self.spill().await?;
            while self.runs.len() > FAN_IN {
                self.merge_runs().await?;
            }
            self.share.set(self.runs.len() * self.chunk_rows() * self.row_bytes);
            let (mut merge, mut wanted) = (Merge::new(std::mem::take(&mut self.runs), self.by.clone())?, self.limit);
            let rows = self.context.morsel_rows.min(self.chunk_rows() * 8);
            while let Some(batch) = merge.take(rows.min(wanted))? {
                wanted -= batch.rows;
                yield Morsel::ready(batch);
            }
        })
    }

    pub fn finish(self) -> Flow<Morsel> {
        self.sort(stream::empty().boxed_local())
    }

    /// Also gives the bytes of a row.
    async fn sort_parts(&mut self) -> Result<(Arc<Sorted>, usize)> {
        let (parts, limit, bytes) = (std::mem::take(&mut self.parts), self.limit, self.share.bytes());
        let row_bytes = bytes / std::mem::take(&mut self.rows).max(1);
        let sort = Job::new(bytes.min(self.context.morsel_rows), move || Ok(Arc::new(Sorted::new(parts, limit))));
        Ok((self.context.run(sort).await?, row_bytes.max(1)))
    }

    fn chunk_rows(&self) -> usize {
        (self.allowance / 4 / FAN_IN / self.row_bytes).max(FEWEST_CHUNK_ROWS).min(self.context.morsel_rows)
    }

    async fn spill(&mut self) -> Result<()> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let file = match &self.file {
            Some(file) => file.clone(),
            None => self.file.insert(SpillFile::create(self.context.spill_directory.as_path())?).clone(),
        };
        let (sorted, row_bytes) = self.sort_parts().await?;
        self.row_bytes = row_bytes;
        let writes = stream::iter(ranges(sorted.rows(), self.chunk_rows())).map(move |rows| {
            let (sorted, file) = (sorted.clone(), file.clone());
            Ok(Job::new(rows.len() * row_bytes, move || file.write(&sorted.gather(rows)?)))
        });
        self.runs.push(self.context.in_order(writes.boxed_local()).try_collect().await?);
        self.share.set(0);
        Ok(())
    }

    /// One pass that makes fewer, longer runs. They go to a new file, so that the disk gets the old one back.
    async fn merge_runs(&mut self) -> Result<()> {
        let file = SpillFile::create(self.context.spill_directory.as_path())?;
        self.file = None;
        let mut old = std::mem::take(&mut self.runs).into_iter();
        while old.len() > 0 {
            let mut merge = Merge::new(old.by_ref().take(FAN_IN).collect(), self.by.clone())?;
            let (rows, file) = (self.chunk_rows(), file.clone());
            let writes = stream::iter(std::iter::from_fn(move || merge.take(rows).transpose())).map_ok(move |batch| {
                let file = file.clone();
                Job::new(batch.bytes(), move || file.write(&batch))
            });
            self.runs.push(self.context.in_order(writes.boxed_local()).try_collect().await?);
        }
        Ok(())
    }
}

pub fn ranges(rows: usize, most: usize) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
    (0..rows).step_by(most).map(move |from| from..rows.min(from + most))
}
