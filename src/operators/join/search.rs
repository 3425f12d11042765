//! Finds right rows by equal keys and up to two bounds. The rows of each key are sorted by the first bound, so those
//! that meet it come first. [`Least`] picks out the ones among them that meet the second.

use std::ops::Range;

use arrow_array::Array;
use arrow_buffer::NullBuffer;
use serde::Deserialize;

use super::least::Least;
use super::ranks::{Bound, Ranking};
use crate::hashing::{Grouper, NO_GROUP};
use crate::operators::keys::comparable_columns;
use crate::operators::radix;
use crate::values::{Batch, Result};

/// Binary searches that take their steps together, so that their cache misses overlap.
const LANES: usize = 16;

#[derive(Debug, Deserialize)]
pub struct JoinKeys {
    pub left: Vec<usize>,
    pub right: Vec<usize>,
    /// The places among them where null equals null.
    pub null_safe: Vec<usize>,
}

#[derive(Debug, Deserialize)]
pub struct Lookup {
    keys: JoinKeys,
    bounds: Vec<Bound>,
}

pub struct SortedRows {
    grouper: Grouper,
    /// Where the rows of each key start, and then their end.
    starts: Vec<u32>,
    /// By key, then by the first bound, then as they came. Those with a null bound are left out.
    rows: Vec<u32>,
    first: Option<(Ranking, Vec<i64>)>,
    second: Option<(Ranking, Least)>,
}

/// What a search has found for each row of a left batch.
pub struct Hits<'a> {
    sorted: &'a SortedRows,
    /// The places that have its key and meet the first bound.
    spans: Vec<Range<u32>>,
    /// For the second bound.
    limits: Vec<i64>,
}

impl JoinKeys {
    /// Marks the left rows whose key matches nothing for a null in it.
    pub fn skip_nulls(&self, left: &Batch, ids: &mut [u32]) {
        for (place, &key) in self.left.iter().enumerate() {
            if !self.null_safe.contains(&place) {
                skip(left.columns[key].logical_nulls(), ids);
            }
        }
    }
}

impl SortedRows {
    pub fn build(lookup: &Lookup, right: &Batch) -> Result<Self> {
        let mut grouper = Grouper::default();
        let mut ids = grouper.assign(&comparable_columns(right, &lookup.keys.right), right.rows)?.ids;
        let mut rank = |bound: Option<&Bound>| -> Result<_> {
            let Some(&bound) = bound else { return Ok(None) };
            let (ranking, ranks) = Ranking::new(bound, right)?;
            skip(ranks.nulls, &mut ids);
            Ok(Some((ranking, ranks.values)))
        };
        let (first, second) = (rank(lookup.bounds.first())?, rank(lookup.bounds.get(1))?);

        let entry = |(row, id): (usize, u32)| {
            let rank = first.as_ref().map_or(0, |(_, ranks)| ranks[row].abs_diff(i64::MIN));
            u128::from(id) << 96 | u128::from(rank) << 32 | row as u128
        };
        let mut entries: Vec<_> = ids.into_iter().enumerate().filter(|&(_, id)| id != NO_GROUP).map(entry).collect();
        radix::sort(&mut entries, &mut Vec::new());
        let mut starts = vec![0; grouper.count() + 1];
        entries.iter().for_each(|entry| starts[(entry >> 96) as usize + 1] += 1);
        (1..starts.len()).for_each(|id| starts[id] += starts[id - 1]);
        let rows: Vec<_> = entries.into_iter().map(|entry| entry as u32).collect();

        let in_order = |ranks: Vec<i64>| rows.iter().map(|&row| ranks[row as usize]).collect::<Vec<_>>();
        let first = first.map(|(ranking, ranks)| (ranking, in_order(ranks)));
        let second = second.map(|(ranking, ranks)| (ranking, Least::new(in_order(ranks), &starts)));
        Ok(Self { grouper, starts, rows, first, second })
    }

    pub fn bytes(&self) -> usize {
        let first = self.first.as_ref().map_or(0, |(ranking, ranks)| ranking.bytes() + size_of_val(&ranks[..]));
        let second = self.second.as_ref().map_or(0, |(ranking, least)| ranking.bytes() + least.bytes());
        self.grouper.bytes() + size_of_val(&self.starts[..]) + size_of_val(&self.rows[..]) + first + second
    }

    pub fn search(&self, lookup: &Lookup, left: &Batch) -> Result<Hits<'_>> {
        let mut ids = self.grouper.find(&comparable_columns(left, &lookup.keys.left), left.rows)?;
        lookup.keys.skip_nulls(left, &mut ids);
        let mut limits = |ranking: Option<&Ranking>| -> Result<_> {
            let Some(ranking) = ranking else { return Ok(vec![]) };
            let limits = ranking.limits(left)?;
            skip(limits.nulls, &mut ids);
            Ok(limits.values)
        };
        let first_limits = limits(self.first.as_ref().map(|(ranking, _)| ranking))?;
        let limits = limits(self.second.as_ref().map(|(ranking, _)| ranking))?;
        let span = |id| if id == NO_GROUP { 0..0 } else { self.starts[id as usize]..self.starts[id as usize + 1] };
        let mut spans: Vec<_> = ids.into_iter().map(span).collect();
        if let Some((_, ranks)) = self.first.as_ref().filter(|_| !self.rows.is_empty()) {
            spans
                .chunks_mut(LANES)
                .zip(first_limits.chunks(LANES))
                .for_each(|(spans, limits)| cut(ranks, spans, limits));
        }
        Ok(Hits { sorted: self, spans, limits })
    }
}

impl Hits<'_> {
    #[inline]
    pub fn any(&self, row: usize) -> bool {
        match &self.sorted.second {
            Some((_, least)) => least.any(&self.span(row), self.limits[row]),
            None => !self.spans[row].is_empty(),
        }
    }

    /// The right row that comes closest to the only bound; of several, the last.
    #[inline]
    pub fn closest(&self, row: usize) -> Option<u32> {
        self.sorted.rows[self.span(row)].last().copied()
    }

    /// In no particular order.
    #[inline]
    pub fn add_all(&self, row: usize, found: &mut Vec<u32>) {
        let rows = &self.sorted.rows;
        match &self.sorted.second {
            Some((_, least)) => least.each(self.span(row), self.limits[row], &mut |place| found.push(rows[place])),
            None => found.extend_from_slice(&rows[self.span(row)]),
        }
    }

    #[inline]
    fn span(&self, row: usize) -> Range<usize> {
        self.spans[row].start as usize..self.spans[row].end as usize
    }
}

/// Ends each span after its last rank that is within the limit. There must be some rank.
fn cut(ranks: &[i64], spans: &mut [Range<u32>], limits: &[i64]) {
    let (mut ends, mut open) = ([0; LANES], [0; LANES]);
    for (lane, span) in spans.iter().enumerate() {
        (ends[lane], open[lane]) = (span.start as usize, span.len());
    }
    let steps = open.iter().max().and_then(|longest| longest.checked_ilog2()).map_or(0, |bits| bits + 1);
    for _ in 0..steps {
        for ((end, open), &limit) in ends.iter_mut().zip(&mut open).zip(limits) {
            // The outcome cannot be predicted, so nothing here branches on it.
            let is_within = ranks[(*end + *open / 2).min(ranks.len() - 1)] <= limit;
            *end += std::hint::select_unpredictable(is_within, open.div_ceil(2), 0);
            *open /= 2;
        }
    }
    spans.iter_mut().zip(ends).for_each(|(span, end)| span.end = end as u32);
}

fn skip(nulls: Option<NullBuffer>, ids: &mut [u32]) {
    nulls.iter().for_each(|nulls| (!nulls.inner()).set_indices().for_each(|row| ids[row] = NO_GROUP));
}
