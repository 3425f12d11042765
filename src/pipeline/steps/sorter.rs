//! Sorts any number of rows: in memory while they fit, and else as sorted runs on disk that are merged. Steps
//! that bring equal keys together spill through this.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt, stream};

use crate::memory::{Reservation, SpillFile};
use crate::operators::sort::{Chunk, Cutoff, Keyed, Merge, Run, SortKey, Sorted};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Morsel, Piece, Stage};
use crate::values::{Batch, Result};

/// The most runs that are merged at once.
const FAN_IN: usize = 64;
/// The most chunks that a merge holds. Together they take a quarter of the allowance.
const LOADED_CHUNKS: usize = 2 * FAN_IN;
const MOST_SHORT_PARTS: usize = 64;
/// A chunk is not worth a read with fewer rows, unless they are wide enough to have these bytes.
const FEWEST_CHUNK_ROWS: usize = 128;
const FEWEST_CHUNK_BYTES: usize = 32 << 10;
/// Looking into a part costs about as much as gathering a tenth of this.
pub const ROWS_FROM_EACH_PART: usize = 128;

/// Rows that one worker can gather.
type Section = (Arc<Sorted>, usize);

pub struct Sorter {
    context: Rc<Context>,
    by: Arc<Vec<SortKey>>,
    /// Only this many first rows are wanted. More may come out.
    limit: usize,
    cutoff: Option<Arc<Cutoff>>,
    allowance: usize,
    parts: Vec<Arc<Keyed>>,
    /// How many of the last parts are short.
    short_parts: usize,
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
            cutoff: None,
            allowance,
            parts: vec![],
            short_parts: 0,
            rows: 0,
            share: context.budget.reservation(),
            runs: vec![],
            file: None,
            row_bytes: 1,
        }
    }

    pub fn with_limit(self, limit: usize) -> Self {
        let cutoff =
            self.by.first().filter(|_| limit < usize::MAX).map(|key| Arc::new(Cutoff::new(key.clone(), limit)));
        Self { limit, cutoff, ..self }
    }

    /// The part of adding a batch that a worker can do.
    pub fn keyer(&self) -> impl Fn(Batch) -> Result<Keyed> + Send + Sync + Clone + use<> {
        let (by, limit, cutoff) = (self.by.clone(), self.limit.max(1), self.cutoff.clone());
        move |batch| {
            let Some(cutoff) = &cutoff else { return Keyed::sort(batch, &by, limit) };
            let sorted = Keyed::sort(cutoff.thin(batch)?, &by, limit)?;
            cutoff.tighten(&sorted).map(|()| sorted)
        }
    }

    pub async fn add(&mut self, part: Keyed) -> Result<()> {
        if self.limit == 0 || part.rows() == 0 {
            return Ok(());
        }
        self.rows += part.rows();
        self.share.set(self.share.bytes() + part.bytes());
        // Every section of the output looks into every part, so short ones are joined.
        let is_short = part.rows() < self.context.morsel_rows / 8;
        self.short_parts = if is_short { self.short_parts + 1 } else { 0 };
        self.parts.push(Arc::new(part));
        if self.rows / 2 > self.limit {
            self.join_from(0).await?;
        } else if self.short_parts == MOST_SHORT_PARTS {
            self.join_from(self.parts.len() - MOST_SHORT_PARTS).await?;
        }
        if self.allowance != usize::MAX && self.share.is_over(self.allowance / 4 * 3) {
            self.spill().await?;
        }
        Ok(())
    }

    /// As [`Self::sort`], with the workers keying the batches.
    pub fn sort_batches(self, batches: Flow<Batch>) -> Flow<Morsel> {
        let keyer = self.keyer();
        let parts =
            Stage::new(&self.context, batches.map_ok(Morsel::ready).boxed_local()).run(move |batch, _| keyer(batch));
        self.sort(parts)
    }

    /// Adds all of `input`, and then gives the sorted rows.
    pub fn sort(mut self, mut input: Flow<Keyed>) -> Flow<Morsel> {
        Box::pin(try_stream! {
            while let Some(part) = input.try_next().await? {
                self.add(part).await?;
            }
            if self.runs.is_empty() {
                let sorted = self.cut_parts(|sorter| sorter.section_rows(sorter.batch_rows())).await?;
                let (rows, row_bytes) = (sorted.section_rows, self.row_bytes);
                for section in sorted.sections() {
                    let (sorted, batch_rows) = (sorted.clone(), self.batch_rows());
                    yield Morsel::new(rows.min(self.rows) * row_bytes, move |emit| {
                        sorted.gather_in_pieces(section, batch_rows)?.into_iter().map(Piece::Rows).for_each(emit);
                        Ok(())
                    });
                }
                return;
            }

            if self.runs.len() < FAN_IN && !self.parts.is_empty() {
                let sorted = self.cut_parts(Self::chunk_rows).await?;
                self.runs.push(sorted.sections().map(|section| Chunk::Held(sorted.clone(), section)).collect());
            }
            self.spill().await?;
            while self.runs.len() > FAN_IN {
                self.merge_runs().await?;
            }
            let (runs, rows) = (std::mem::take(&mut self.runs), self.batch_rows().min(self.chunk_rows() * 16));
            let mut sections = self.merge(runs, rows);
            while let Some((sorted, section)) = sections.try_next().await? {
                yield Morsel::lazy(rows * self.row_bytes, move || sorted.gather(section));
            }
        })
    }

    pub fn finish(self) -> Flow<Morsel> {
        self.sort(stream::empty().boxed_local())
    }

    async fn join_from(&mut self, first: usize) -> Result<()> {
        let (parts, limit, by) = (self.parts.split_off(first), self.limit, self.by.clone());
        let (rows, bytes) = parts.iter().fold((0, 0), |(rows, bytes), part| (rows + part.rows(), bytes + part.bytes()));
        let joined = self.context.run(Job::new(bytes, move || Keyed::join(&parts, &by, limit))).await?;
        self.cutoff.iter().try_for_each(|cutoff| cutoff.tighten(&joined))?;
        self.share.set(self.share.bytes() - bytes + joined.bytes());
        (self.rows, self.short_parts) = (self.rows - rows + joined.rows(), 0);
        self.parts.push(Arc::new(joined));
        Ok(())
    }

    async fn cut_parts(&mut self, section_rows: impl Fn(&Self) -> usize) -> Result<Arc<Sorted>> {
        self.row_bytes = (self.share.bytes() / self.rows.max(1)).max(1);
        let (rows, parts) = (section_rows(self), std::mem::take(&mut self.parts));
        self.context.run(Job::new(self.rows, move || Ok(Arc::new(Sorted::of_whole(parts, rows))))).await
    }

    /// More than `wanted` if the parts are many, but still a small share of the rows.
    fn section_rows(&self, wanted: usize) -> usize {
        (self.parts.len() * ROWS_FROM_EACH_PART).min(self.rows / 64).clamp(wanted, 4 * wanted)
    }

    fn chunk_rows(&self) -> usize {
        let fewest = (FEWEST_CHUNK_BYTES / self.row_bytes).clamp(1, FEWEST_CHUNK_ROWS);
        (self.allowance / 4 / LOADED_CHUNKS / self.row_bytes).max(fewest).min(self.batch_rows())
    }

    fn batch_rows(&self) -> usize {
        (self.context.batch_size().most_bytes / 2 / self.row_bytes).clamp(1, self.context.morsel_rows)
    }

    async fn spill(&mut self) -> Result<()> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let file = match &self.file {
            Some(file) => file.clone(),
            None => self.file.insert(SpillFile::create(self.context.spill_directory.as_path())?).clone(),
        };
        let sorted = self.cut_parts(|sorter| sorter.section_rows(sorter.chunk_rows())).await?;
        let sections = stream::iter(sorted.sections()).map(move |section| Ok((sorted.clone(), section)));
        self.runs.push(self.write_run(sections.boxed_local(), file).await?);
        (self.rows, self.short_parts) = (0, 0);
        self.share.set(0);
        Ok(())
    }

    /// One pass that makes fewer, longer runs. They go to a new file, so that the disk gets the old one back.
    async fn merge_runs(&mut self) -> Result<()> {
        let file = SpillFile::create(self.context.spill_directory.as_path())?;
        self.file = None;
        let mut old = std::mem::take(&mut self.runs).into_iter();
        while old.len() > 0 {
            let sections = self.merge(old.by_ref().take(FAN_IN).collect(), self.chunk_rows());
            self.runs.push(self.write_run(sections, file.clone()).await?);
        }
        Ok(())
    }

    async fn write_run(&self, sections: Flow<Section>, file: Arc<SpillFile>) -> Result<Run> {
        let (chunk_rows, row_bytes) = (self.chunk_rows(), self.row_bytes);
        let writes = sections.map_ok(move |(sorted, section)| {
            let file = file.clone();
            Job::new(sorted.section_rows * row_bytes, move || {
                let chunks = sorted.gather_in_pieces(section, chunk_rows)?;
                chunks.iter().map(|chunk| file.write(chunk).map(Chunk::OnDisk)).collect::<Result<Run>>()
            })
        });
        self.context.in_order(writes.boxed_local()).try_concat().await
    }

    /// The rows of `runs` in order, in sections of about `rows`.
    fn merge(&self, runs: Vec<Run>, rows: usize) -> Flow<Section> {
        let (context, by) = (self.context.clone(), self.by.clone());
        let depth = (LOADED_CHUNKS / runs.len().max(1)).clamp(2, context.read_ahead());
        let (mut share, chunk_bytes) = (context.budget.reservation(), self.chunk_rows() * self.row_bytes);
        share.set(runs.len() * depth * chunk_bytes);
        let mut merge = Merge::new(runs);
        Box::pin(try_stream! {
            let _loaded = share;
            loop {
                let (wanted, by) = (merge.wanted(depth), by.clone());
                if !wanted.is_empty() {
                    let loads = stream::iter(wanted).map(move |(run, chunk)| {
                        let by = by.clone();
                        Ok(Job::new(chunk_bytes, move || Ok((run, Keyed::presorted(chunk.read()?, &by)?))))
                    });
                    let mut loaded = context.in_order(loads.boxed_local());
                    while let Some((run, chunk)) = loaded.try_next().await? {
                        merge.add(run, chunk);
                    }
                    continue;
                }
                let Some(sorted) = merge.round(rows).map(Arc::new) else { break };
                for section in sorted.sections() {
                    yield (sorted.clone(), section);
                }
            }
        })
    }
}

pub fn ranges(rows: usize, most: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    (0..rows).step_by(most).map(move |from| from..rows.min(from + most))
}
