//! A join on more than equal keys. Lookups give each left row its candidates, and a test may then thin them out. Only
//! so many left rows are taken at a time as have few candidates, so no cross product is ever held.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrow_array::BooleanArray;

use super::layout::{ALONE, Join, JoinCondition, Kind, PairTest, gather};
use super::search::{Hits, SortedRows};
use crate::operators::row_sizes::RowSizes;
use crate::values::{Batch, Result, map_in_parallel};

/// The candidates that are tested at once.
const TESTED_PAIRS: usize = 4096;

/// The right side, or as much of it as fits in memory.
pub struct ConditionTable {
    join: Arc<Join>,
    right: Batch,
    sizes: RowSizes,
    /// One for each lookup.
    sorted: Vec<SortedRows>,
    /// By row, for joins that keep the right rows without a match.
    matched: Vec<AtomicBool>,
}

/// Left rows and pairs of them with right rows, in the order of the left rows and then of the right.
pub struct Pairs {
    table: Arc<ConditionTable>,
    left: Batch,
    left_rows: Vec<u32>,
    right_rows: Vec<u32>,
    /// How many have been tested, and how many of those have passed. These have moved to the front.
    tested: usize,
    passed: usize,
}

impl ConditionTable {
    pub fn build(join: Arc<Join>, parts: Vec<Batch>) -> Result<Arc<Self>> {
        let right = join.right_side(parts)?;
        let lookups = join.condition.iter().flat_map(|condition| &condition.lookups).collect();
        let sorted = map_in_parallel(lookups, |lookup| SortedRows::build(lookup, &right))?;
        let tracked = if join.kind.keeps_unmatched_right() { right.rows } else { 0 };
        let (sizes, matched) = (join.right_sizes(&right), (0..tracked).map(|_| AtomicBool::new(false)).collect());
        Ok(Arc::new(Self { join, right, sizes, sorted, matched }))
    }

    pub fn bytes(&self) -> usize {
        self.right.bytes() + self.sorted.iter().map(SortedRows::bytes).sum::<usize>() + self.matched.len()
    }

    /// Whether a left row gives one row at most, no more than `bytes` wider, and there is no test that could decline.
    pub fn adds_at_most(&self, bytes: usize) -> bool {
        self.takes_one_match() && self.sizes.are_alike() && self.sizes.flat <= bytes
    }

    /// The candidates of the first left rows: all rows, or as many as have about `most` candidates.
    pub fn candidates(self: &Arc<Self>, left: &Batch, most: usize) -> Result<Pairs> {
        let searches = self.sorted.iter().zip(&self.condition().lookups);
        let hits: Vec<Hits> = searches.map(|(sorted, lookup)| sorted.search(lookup, left)).collect::<Result<_>>()?;
        let (mut left_rows, mut right_rows) = (Vec::with_capacity(left.rows), Vec::with_capacity(left.rows));
        let (is_as_of, takes_one) = (self.condition().latest.is_some(), self.takes_one_match());
        let (mut row, mut found) = (0, Vec::new());
        while row < left.rows && (takes_one || right_rows.len() < most) {
            if is_as_of {
                right_rows.extend(hits[0].closest(row));
            } else if takes_one {
                right_rows.extend(hits.iter().any(|hits| hits.any(row)).then_some(ALONE));
            } else {
                hits.iter().for_each(|hits| hits.add_all(row, &mut found));
                if found.len() > 1 {
                    found.sort_unstable();
                    found.dedup();
                }
                right_rows.append(&mut found);
            }
            left_rows.resize(right_rows.len(), row as u32);
            row += 1;
        }
        let tested = if self.condition().test.is_some() { 0 } else { left_rows.len() };
        Ok(Pairs { table: self.clone(), left: left.slice(0, row), left_rows, right_rows, tested, passed: tested })
    }

    /// The right rows that have been in no pair, if the join keeps them.
    pub fn unmatched(&self) -> Vec<u32> {
        (0..).zip(&self.matched).filter(|(_, matched)| !matched.load(Relaxed)).map(|(row, _)| row).collect()
    }

    pub fn without_left(&self, rows: Vec<u32>) -> Result<Batch> {
        self.join.without_left(&self.right, rows)
    }

    fn takes_one_match(&self) -> bool {
        self.condition().latest.is_some() || !self.join.kind.has_right_columns() && self.condition().test.is_none()
    }

    fn condition(&self) -> &JoinCondition {
        self.join.condition.as_ref().expect("only a join with a condition builds this table")
    }
}

impl Pairs {
    pub fn left_count(&self) -> usize {
        self.left.rows
    }

    /// Tests the candidates. If a kernel declines some, it gives their columns, and goes on after [`Self::accept`].
    pub fn test(&mut self) -> Result<Option<Batch>> {
        let table = self.table.clone();
        let Some(PairTest { function, columns }) = &table.condition().test else { return Ok(None) };
        while self.tested < self.left_rows.len() {
            let batch =
                self.gather_columns(columns, self.tested..self.left_rows.len().min(self.tested + TESTED_PAIRS))?;
            let Some(verdicts) = function.test(&batch) else { return Ok(Some(batch)) };
            self.accept(&verdicts);
        }
        Ok(None)
    }

    /// Takes the verdicts on the next candidates.
    pub fn accept(&mut self, verdicts: &BooleanArray) {
        for (place, _) in (self.tested..).zip(verdicts).filter(|&(_, verdict)| verdict == Some(true)) {
            (self.left_rows[self.passed], self.right_rows[self.passed]) =
                (self.left_rows[place], self.right_rows[place]);
            self.passed += 1;
        }
        self.tested += verdicts.len();
    }

    /// The test has failed on the next candidate, so only the left rows before that one's are left.
    pub fn stop(&mut self) {
        let failed = self.left_rows[self.tested];
        self.left = self.left.slice(0, failed as usize);
        self.passed = self.left_rows[..self.passed].partition_point(|&row| row < failed);
        self.tested = self.left_rows.len();
    }

    /// Turns the tested pairs into those that the kind of join gives. When the right side comes in several tables,
    /// `found` carries over which left rows have had a match, and only the `last` table settles those that had none.
    pub fn settle(&mut self, found: &mut [bool], last: bool) {
        let (kind, is_as_of) = (self.table.join.kind, self.table.condition().latest.is_some());
        self.left_rows.truncate(self.passed);
        self.right_rows.truncate(self.passed);
        if !self.table.matched.is_empty() {
            // Writing a mark that is there already would take its cache line from the other cores.
            let marks = self.right_rows.iter().map(|&row| &self.table.matched[row as usize]);
            marks.filter(|mark| !mark.load(Relaxed)).for_each(|mark| mark.store(true, Relaxed));
        }
        if matches!(kind, Kind::Inner | Kind::Right) {
            return;
        }
        let (mut left_rows, mut right_rows) = (Vec::with_capacity(self.left.rows), Vec::with_capacity(self.left.rows));
        let mut pairs = self.left_rows.iter().zip(&self.right_rows).peekable();
        for (row, found) in (0..self.left.rows as u32).zip(found) {
            // The tables of an as-of join come latest first.
            let takes_pairs = kind.has_right_columns() && !(is_as_of && *found);
            while let Some((_, &right_row)) = pairs.next_if(|&(&left_row, _)| left_row == row) {
                *found = true;
                right_rows.extend(takes_pairs.then_some(right_row));
            }
            right_rows.extend((last && *found == (kind == Kind::LeftSemi)).then_some(ALONE));
            left_rows.resize(right_rows.len(), row);
        }
        (self.left_rows, self.right_rows) = (left_rows, right_rows);
    }

    pub fn all(&self) -> Range<usize> {
        0..self.left_rows.len()
    }

    /// Each has at least one pair.
    pub fn portions(&self, most_rows: usize, most_bytes: usize) -> Vec<Range<usize>> {
        let (left, right, count) = (self.table.join.left_sizes(&self.left), &self.table.sizes, self.left_rows.len());
        if left.are_alike() && right.are_alike() {
            let rows = (most_bytes / (left.flat + right.flat).max(1)).clamp(1, most_rows.max(1));
            return self.all().step_by(rows).map(|start| start..count.min(start + rows)).collect();
        }
        let (mut portions, mut start, mut bytes) = (Vec::new(), 0, 0);
        for (end, (&left_row, &right_row)) in (1..).zip(self.left_rows.iter().zip(&self.right_rows)) {
            bytes += left.of(left_row as usize) + if right_row == ALONE { 0 } else { right.of(right_row as usize) };
            if bytes >= most_bytes || end - start >= most_rows || end == count {
                portions.push(start..end);
                (start, bytes) = (end, 0);
            }
        }
        portions
    }

    pub fn gather(&self, portion: Range<usize>) -> Result<Batch> {
        self.gather_columns(&self.table.join.columns, portion)
    }

    fn gather_columns(&self, columns: &[(Option<usize>, Option<usize>)], pairs: Range<usize>) -> Result<Batch> {
        let (left, right) = (self.left_rows[pairs.clone()].to_vec(), self.right_rows[pairs].to_vec());
        gather(columns, (&self.left, left), (&self.table.right, right))
    }
}
