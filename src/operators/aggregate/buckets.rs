//! Groups that are too many for tables wait in buckets, by the hash of their keys: in memory while they fit, and else on
//! disk. Each bucket is then aggregated alone, in a table that is small enough to be quick. One that is still too large
//! is split by another hash. A single group cannot be, so its quantiles and distinct counts spill their values.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, UInt64Type};
use arrow_array::{ArrayRef, Int64Array, NullArray, UInt64Array};
use arrow_schema::{DataType, SortOptions};
use foldhash::quality::FixedState;

use super::accumulator::Positions;
use super::lock::lock;
use super::{Aggregation, GroupBy, Table, passes};
use crate::memory::{Budget, Reservation, SpillFile, Spilled};
use crate::operators::Position;
use crate::operators::keys::{comparable_columns, encode};
use crate::operators::partition::rows_by_id;
use crate::operators::scatter::by_shard;
use crate::values::{Batch, Error, Result, Type, map_in_parallel};

pub const ONE_GROUP: &str = "The values that an aggregate keeps for one group";

const BUCKET_BITS: u32 = 6;
const SPLIT_INTO: usize = 16;
/// A table of this size is not worth splitting under any budget.
const SMALL_TABLE: usize = 64 << 10;
/// So many tables of buckets take half of the allowance.
const TABLES_AT_ONCE: usize = 4;
/// A bucket whose rows did not shrink as states tries again after so many writes.
const WRITES_PER_TRY: usize = 8;

/// What all the buckets of one aggregation share.
pub struct Shared {
    pub plan: GroupBy,
    pub budget: Arc<Budget>,
    pub allowance: usize,
    pub morsel_rows: usize,
    directory: PathBuf,
    file: Mutex<Option<Arc<SpillFile>>>,
}

pub struct Buckets {
    shared: Arc<Shared>,
    /// How often their keys have been split before.
    depth: u64,
    buckets: Vec<Mutex<Bucket>>,
    share: Mutex<Reservation>,
}

#[derive(Default)]
pub struct Bucket {
    depth: u64,
    /// Rows that are too few to be a piece yet.
    open: Vec<Batch>,
    open_rows: usize,
    held: Vec<(Kind, Batch)>,
    /// Of `open` and `held`.
    pub held_bytes: usize,
    spilled: Vec<(Kind, Spilled)>,
    writes: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Rows of the input, and then their positions.
    Rows,
    States,
}

pub enum Outcome {
    /// As [`Shared::finish`] gives it.
    Groups(Result<Batch, usize>),
    Split(Vec<Bucket>),
}

impl Shared {
    pub fn new(plan: GroupBy, budget: Arc<Budget>, allowance: usize, morsel_rows: usize, directory: PathBuf) -> Self {
        Self { plan, budget, allowance, morsel_rows, directory, file: Mutex::default() }
    }

    /// For a table with one group.
    pub fn spill(&self, table: &mut Table) -> Result<()> {
        table.spill(|values| self.file()?.write(values))
    }

    /// As [`Table::finish`], with what the table has spilled.
    pub fn finish(&self, mut table: Table) -> Result<Result<Batch, usize>> {
        if !table.spilled.is_empty() {
            self.spill(&mut table)?;
        }
        let results = std::mem::take(&mut table.spilled)
            .into_iter()
            .map(|(position, pieces)| Ok((position, self.of_spilled(&self.plan.aggregations[position], &pieces)?)));
        table.finish(&self.plan, results.collect::<Result<BTreeMap<_, _>>>()?)
    }

    fn of_spilled(&self, aggregation: &Aggregation, pieces: &[Spilled]) -> Result<Option<ArrayRef>> {
        match *aggregation {
            Aggregation::Quantile(column, fraction) => match self.plan.input[column].storage() {
                DataType::Decimal128(_, scale) => passes::quantile::<Decimal128Type>(pieces, fraction, scale),
                _ => passes::quantile::<Float64Type>(pieces, fraction, 0),
            },
            Aggregation::CountDistinct(column) => {
                let count = self.count_distinct(self.plan.input[column].clone(), pieces)?;
                Ok(Some(Arc::new(Int64Array::from(vec![count as i64]))))
            }
            _ => Err(Error::internal(format!("{aggregation:?} cannot spill"))),
        }
    }

    /// There are as many distinct values as they make groups.
    fn count_distinct(&self, ty: Type, pieces: &[Spilled]) -> Result<usize> {
        let plan = GroupBy { input: vec![ty], keys: vec![0], aggregations: vec![] };
        let shared =
            Arc::new(Self::new(plan, self.budget.clone(), self.allowance, self.morsel_rows, self.directory.clone()));
        let buckets = Buckets::new(shared.clone(), 0);
        pieces.iter().try_for_each(|piece| buckets.add_rows(&piece.read()?, 0, shared.table_bytes()))?;
        let (mut waiting, mut count) = (buckets.take(), 0);
        while !waiting.is_empty() {
            let some = waiting.split_off(waiting.len().saturating_sub(TABLES_AT_ONCE));
            for outcome in map_in_parallel(some, |bucket| bucket.finish(&shared))? {
                match outcome {
                    Outcome::Groups(groups) => count += groups.map_or(0, |groups| groups.rows),
                    Outcome::Split(parts) => waiting.extend(parts),
                }
            }
        }
        Ok(count)
    }

    /// The most that the table of a bucket may take.
    fn table_bytes(&self) -> usize {
        (self.allowance / 8).max(SMALL_TABLE)
    }

    fn file(&self) -> Result<Arc<SpillFile>> {
        Ok(match &mut *lock(&self.file) {
            Some(file) => file.clone(),
            none => none.insert(SpillFile::create(&self.directory)?).clone(),
        })
    }
}

impl Buckets {
    pub fn new(shared: Arc<Shared>, depth: u64) -> Self {
        let count = if depth == 0 { 1 << BUCKET_BITS } else { SPLIT_INTO };
        let buckets = (0..count).map(|_| Mutex::new(Bucket { depth, ..Bucket::default() })).collect();
        Self { depth, buckets, share: Mutex::new(shared.budget.reservation()), shared }
    }

    /// `start` is the position of the first row. Past `most_bytes` in memory, buckets go to disk.
    pub fn add_rows(&self, batch: &Batch, start: Position, most_bytes: usize) -> Result<()> {
        let GroupBy { keys, aggregations, .. } = &self.shared.plan;
        let is_used = |column| keys.contains(&column) || aggregations.iter().any(|one| one.column() == Some(column));
        let columns = batch.columns.iter().enumerate().map(|(column, values)| {
            if is_used(column) { values.clone() } else { Arc::new(NullArray::new(batch.rows)) as ArrayRef }
        });
        let positions = UInt64Array::from_iter_values(start..start + batch.rows as Position);
        let rows = Batch { columns: columns.collect(), rows: batch.rows }.append(Arc::new(positions));
        self.add(Kind::Rows, &rows, most_bytes)
    }

    pub fn add_table(&self, table: Table, most_bytes: usize) -> Result<()> {
        self.add(Kind::States, &table.states()?, most_bytes)
    }

    /// Ends the input. Gives the buckets that have something.
    pub fn take(&self) -> Vec<Bucket> {
        lock(&self.share).set(0);
        let buckets = self.buckets.iter().map(|bucket| std::mem::take(&mut *lock(bucket)));
        buckets.filter(|bucket| bucket.held_bytes > 0 || !bucket.spilled.is_empty()).collect()
    }

    fn add(&self, kind: Kind, batch: &Batch, most_bytes: usize) -> Result<()> {
        let (order, ranges) = self.spread(kind, batch)?;
        for (bucket, rows) in self.buckets.iter().zip(ranges).filter(|(_, rows)| !rows.is_empty()) {
            let piece = batch.take(order[rows].to_vec())?.compact()?;
            let mut bucket = lock(bucket);
            let before = bucket.held_bytes;
            bucket.push(kind, piece, self.shared.morsel_rows)?;
            if self.count(before, bucket.held_bytes, most_bytes) {
                let before = bucket.held_bytes;
                bucket.shrink(&self.shared)?;
                self.count(before, bucket.held_bytes, most_bytes);
            }
        }
        Ok(())
    }

    /// Notes the new size of a bucket, and tells whether it must shrink. Those below the average stay, so that writes are long.
    fn count(&self, before: usize, now: usize, most_bytes: usize) -> bool {
        let mut share = lock(&self.share);
        let bytes = share.bytes() - before + now;
        share.set(bytes);
        share.is_over(most_bytes) && now >= bytes / self.buckets.len()
    }

    /// The rows in order of their buckets, and where those of each are.
    fn spread(&self, kind: Kind, batch: &Batch) -> Result<(Vec<u32>, Vec<Range<usize>>)> {
        let keys = match kind {
            Kind::Rows => comparable_columns(batch, &self.shared.plan.keys),
            Kind::States => batch.columns[..self.shared.plan.keys.len()].to_vec(),
        };
        if self.depth == 0 {
            return Ok(by_shard(&keys, batch.rows, self.buckets.len()));
        }
        // This is slower, but parts any two keys sooner or later.
        let (keys, hasher) =
            (encode(keys.iter().map(|key| (key, SortOptions::default())))?, FixedState::with_seed(self.depth));
        let ids: Vec<_> = keys.iter().map(|key| (hasher.hash_one(key.data()) % SPLIT_INTO as u64) as u32).collect();
        Ok(rows_by_id(&ids, SPLIT_INTO))
    }
}

impl Bucket {
    /// About what finishing it takes.
    pub fn work_bytes(&self, shared: &Shared) -> usize {
        let spilled: usize = self.spilled.iter().map(|(_, piece)| piece.bytes()).sum();
        (2 * (self.held_bytes + spilled)).min(shared.table_bytes())
    }

    pub fn finish(mut self, shared: &Arc<Shared>) -> Result<Outcome> {
        self.close()?;
        let (mut table, mut taken_bytes) = (Table::new(&shared.plan, BUCKET_BITS)?, 0);
        let all = || {
            let spilled = self.spilled.iter().map(|(kind, piece)| piece.read().map(|batch| (*kind, batch)));
            spilled.chain(self.held.iter().cloned().map(Ok))
        };
        let mut pieces = all();
        while let Some((kind, batch)) = pieces.next().transpose()? {
            kind.add(&batch, &mut table, &shared.plan)?;
            taken_bytes += batch.bytes();
            if table.groups() == 1 {
                if table.bytes() > shared.table_bytes() {
                    shared.spill(&mut table)?;
                }
                shared.budget.reservation().require(table.bytes().min(taken_bytes), shared.allowance, ONE_GROUP)?;
            } else if table.bytes() > shared.table_bytes() || !table.spilled.is_empty() {
                let (parts, most_bytes) = (Buckets::new(shared.clone(), self.depth + 1), shared.allowance / 16);
                if table.spilled.is_empty() {
                    parts.add_table(table, most_bytes)?;
                } else {
                    // The group that spilled was not alone after all.
                    drop(table);
                    pieces = all();
                }
                pieces.try_for_each(|piece| piece.and_then(|(kind, batch)| parts.add(kind, &batch, most_bytes)))?;
                let mut parts = parts.take();
                parts.iter_mut().try_for_each(|part| part.write(shared))?;
                return Ok(Outcome::Split(parts));
            }
        }
        shared.finish(table).map(Outcome::Groups)
    }

    fn push(&mut self, kind: Kind, piece: Batch, piece_rows: usize) -> Result<()> {
        self.held_bytes += piece.bytes();
        match kind {
            Kind::States => self.held.push((kind, piece)),
            Kind::Rows => {
                self.open_rows += piece.rows;
                self.open.push(piece);
            }
        }
        if self.open_rows >= piece_rows { self.close() } else { Ok(()) }
    }

    /// Joins the open rows in the order of the input, so that groups mostly start in the order of the output.
    fn close(&mut self) -> Result<()> {
        if std::mem::take(&mut self.open_rows) > 0 {
            self.open.sort_by_key(|rows| positions(rows)[0]);
            self.held.push((Kind::Rows, Batch::concat(&std::mem::take(&mut self.open))?));
        }
        Ok(())
    }

    /// What it holds stays in memory if half the room does for its states, and else goes to disk.
    fn shrink(&mut self, shared: &Shared) -> Result<()> {
        self.close()?;
        if self.writes.is_multiple_of(WRITES_PER_TRY) {
            let mut table = Table::new(&shared.plan, BUCKET_BITS)?;
            self.held.iter().try_for_each(|(kind, batch)| kind.add(batch, &mut table, &shared.plan))?;
            let states = table.states()?;
            if states.bytes() < self.held_bytes / 2 {
                (self.held_bytes, self.held) = (states.bytes(), vec![(Kind::States, states)]);
                return Ok(());
            }
        }
        self.write(shared)
    }

    fn write(&mut self, shared: &Shared) -> Result<()> {
        self.close()?;
        for (kind, batch) in std::mem::take(&mut self.held) {
            self.spilled.push((kind, shared.file()?.write(&batch)?));
        }
        (self.held_bytes, self.writes) = (0, self.writes + 1);
        Ok(())
    }
}

impl Kind {
    fn add(self, batch: &Batch, table: &mut Table, plan: &GroupBy) -> Result<()> {
        match self {
            Self::Rows => table.accumulate(plan, batch, Some(0), Positions::Each(positions(batch))),
            Self::States => table.merge(plan, batch, false),
        }
    }
}

fn positions(rows: &Batch) -> &[Position] {
    rows.columns[rows.columns.len() - 1].as_primitive::<UInt64Type>().values()
}
