use std::ops::Range;
use std::sync::Arc;

use arrow_array::UInt32Array;
use arrow_row::{Row, Rows};
use arrow_schema::SortOptions;
use arrow_select::take::take;
use serde::Deserialize;

use super::by_key::by_key;
use crate::operators::keys::encode;
use crate::values::{Batch, Result, compact, concat, map_in_parallel};

#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct SortKey {
    pub(super) column: usize,
    pub(super) descending: bool,
    pub(super) nulls_first: bool,
}

impl SortKey {
    /// For bringing equal values together.
    pub fn any_order(column: usize) -> Self {
        Self { column, descending: false, nulls_first: true }
    }

    /// The same key, after its column has moved.
    pub fn at(&self, column: usize) -> Self {
        Self { column, ..*self }
    }

    pub fn column(&self) -> usize {
        self.column
    }
}

/// Each row's keys as bytes that compare in the wanted order.
pub fn encode_by(batch: &Batch, by: &[SortKey]) -> Result<Rows> {
    encode(by.iter().map(|&SortKey { column, descending, nulls_first }| {
        (&batch.columns[column], SortOptions { descending, nulls_first })
    }))
}

/// Sorts rows that will not be merged with others.
pub fn in_order(batch: Batch, by: &[SortKey]) -> Result<Batch> {
    let keys = encode_by(&batch, by)?;
    if keys.iter().is_sorted() {
        return Ok(batch);
    }
    batch.take(by_key(&keys.iter().map(|key| key.data()).collect::<Vec<_>>(), usize::MAX))
}

/// Whether the rows of these parts, none of them empty, are sorted as they come.
pub fn are_in_order(parts: &[Batch], by: &[SortKey]) -> Result<bool> {
    let ends = |part: &Batch| {
        let keys = encode_by(part, by)?;
        Ok(keys.iter().is_sorted().then(|| [0, part.rows - 1].map(|row| keys.row(row).data().to_vec())))
    };
    // Rows in no order show it in the first part.
    if parts.first().map(ends).transpose()? == Some(None) {
        return Ok(false);
    }
    let ends: Option<Vec<_>> = map_in_parallel(parts.iter().collect(), ends)?.into_iter().collect();
    Ok(ends.is_some_and(|ends| ends.as_flattened().is_sorted()))
}

/// Sorted rows with their keys.
pub struct Keyed {
    pub(super) batch: Batch,
    pub(super) keys: Rows,
}

impl Keyed {
    /// Keeps the first `limit` rows.
    pub fn sort(batch: Batch, by: &[SortKey], limit: usize) -> Result<Self> {
        let Self { batch, keys } = Self::presorted(batch, by)?;
        let rows = by_key(&keys.iter().map(|key| key.data()).collect::<Vec<_>>(), limit);
        if rows.len() == batch.rows && rows.is_sorted() {
            return Ok(Self { batch: batch.compact()?, keys });
        }
        Self::presorted(batch.take(rows)?.compact()?, by)
    }

    /// The first `limit` rows of one or more parts, which come in input order.
    pub fn join(parts: &[Arc<Self>], by: &[SortKey], limit: usize) -> Result<Self> {
        Self::presorted(gather(parts, parts.iter().map(|part| 0..part.rows()), limit, usize::MAX)?.remove(0), by)
    }

    pub fn presorted(batch: Batch, by: &[SortKey]) -> Result<Self> {
        Ok(Self { keys: encode_by(&batch, by)?, batch })
    }

    /// Where the leading rows of `range` end for which `is_before` holds.
    pub(super) fn end_of<'a>(&'a self, mut range: Range<usize>, is_before: impl Fn(Row<'a>, usize) -> bool) -> usize {
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            range = if is_before(self.keys.row(middle), middle) { middle + 1..range.end } else { range.start..middle };
        }
        range.start
    }

    pub fn rows(&self) -> usize {
        self.batch.rows
    }

    pub fn bytes(&self) -> usize {
        self.batch.bytes() + self.keys.size()
    }
}

/// A part, and a row in it.
type Place = (usize, usize);

/// With more parts than rows in a section, sampling more densely would come close to sorting everything.
const SPARSEST_NEEDED: usize = 32;

/// Ranges of parts in input order, and where their merged rows are cut into sections.
pub struct Sorted {
    parts: Vec<Arc<Keyed>>,
    ranges: Vec<Range<usize>>,
    /// The first row of each section but the first, and its rank among the samples.
    cuts: Vec<(Place, u32)>,
    /// The rank and the row of each part's samples. They narrow the search for a cut to a few neighbouring keys.
    samples: Vec<Vec<(u32, u32)>>,
    /// Roughly.
    pub section_rows: usize,
}

impl Sorted {
    pub fn of_whole(parts: Vec<Arc<Keyed>>, rows: usize) -> Self {
        let ranges = parts.iter().map(|part| 0..part.rows()).collect();
        Self::new(parts, ranges, rows)
    }

    /// Sections have about `rows` rows.
    pub(super) fn new(parts: Vec<Arc<Keyed>>, ranges: Vec<Range<usize>>, rows: usize) -> Self {
        let step = (rows / parts.len().max(1)).max(SPARSEST_NEEDED).min(rows);
        // The samples run on from one part into the next, so that short parts are sampled too.
        let mut next = step;
        let samples = ranges.iter().map(|range| {
            let rows = (range.start + next..range.end).step_by(step);
            next = next + rows.len() * step - range.len();
            rows
        });
        let (ranked, every) = (order(&parts, samples), rows / step);
        let (mut cuts, mut samples) = (Vec::new(), vec![Vec::new(); parts.len()]);
        for (rank, (part, row)) in (1..).zip(ranked) {
            samples[part].push((rank, row as u32));
            cuts.extend((rank as usize).is_multiple_of(every).then_some(((part, row), rank)));
        }
        Self { parts, ranges, cuts, samples, section_rows: rows }
    }

    pub fn sections(&self) -> Range<usize> {
        0..self.cuts.len() + usize::from(!self.parts.is_empty())
    }

    /// It may have no rows.
    pub fn gather(&self, section: usize) -> Result<Batch> {
        Ok(self.gather_in_pieces(section, usize::MAX)?.remove(0))
    }

    /// One or more, of about `piece_rows` each.
    pub fn gather_in_pieces(&self, section: usize, piece_rows: usize) -> Result<Vec<Batch>> {
        let (from, to) = (section.checked_sub(1).map(|before| self.cuts[before]), self.cuts.get(section));
        let ranges = self.ranges.iter().enumerate().map(|(part, range)| {
            from.map_or(range.start, |cut| self.rows_before(cut, part))
                ..to.map_or(range.end, |&cut| self.rows_before(cut, part))
        });
        gather(&self.parts, ranges, usize::MAX, piece_rows)
    }

    fn rows_before(&self, (cut, rank): (Place, u32), part: usize) -> usize {
        let (samples, range) = (&self.samples[part], &self.ranges[part]);
        let (before, after) = samples.split_at(samples.partition_point(|sample| sample.0 < rank));
        let near = before.last().map_or(range.start, |sample| sample.1 as usize)
            ..after.first().map_or(range.end, |sample| sample.1 as usize);
        let bound = (self.parts[cut.0].keys.row(cut.1), cut);
        self.parts[part].end_of(near, |key, row| (key, (part, row)) < bound)
    }
}

/// Copying each column's ranges first reads the parts in order, and leaves the jumping about to the cache.
fn gather(
    parts: &[Arc<Keyed>],
    rows: impl Iterator<Item = Range<usize>>,
    limit: usize,
    piece_rows: usize,
) -> Result<Vec<Batch>> {
    let ranges: Vec<_> = parts.iter().zip(rows).filter(|(_, rows)| !rows.is_empty()).collect();
    if ranges.is_empty() {
        return Ok(vec![parts[0].batch.take(vec![])?.compact()?]);
    }
    let mut keys = Vec::with_capacity(ranges.iter().map(|(_, rows)| rows.len()).sum());
    ranges.iter().for_each(|(part, rows)| keys.extend(rows.clone().map(|row| part.keys.row(row).data())));
    let order = by_key(&keys, limit);
    let count = ((order.len() + piece_rows / 2) / piece_rows).max(1);
    let mut pieces: Vec<_> =
        order.chunks(order.len().div_ceil(count)).map(|rows| (UInt32Array::from(rows.to_vec()), vec![])).collect();
    for position in 0..parts[0].batch.columns.len() {
        let slices = ranges.iter().map(|(part, rows)| part.batch.columns[position].slice(rows.start, rows.len()));
        let column = concat(&slices.collect::<Vec<_>>())?;
        for (rows, columns) in &mut pieces {
            columns.push(compact(&take(&column, rows, None)?)?);
        }
    }
    Ok(pieces.into_iter().map(|(rows, columns)| Batch { columns, rows: rows.len() }).collect())
}

/// The given rows of each part, by key and then by place.
fn order<Part: Iterator<Item = usize>>(
    parts: &[Arc<Keyed>],
    rows: impl Iterator<Item = Part>,
) -> impl Iterator<Item = Place> {
    let places: Vec<Place> = rows.enumerate().flat_map(|(part, rows)| rows.map(move |row| (part, row))).collect();
    let keys: Vec<_> = places.iter().map(|&(part, row)| parts[part].keys.row(row).data()).collect();
    by_key(&keys, usize::MAX).into_iter().map(move |number| places[number as usize])
}
