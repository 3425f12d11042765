use std::ops::Range;

use arrow_array::ArrayRef;
use serde::Deserialize;

use super::partitions::Partitions;
use super::range::RangeFrame;
use crate::values::{Result, concat, map_in_parallel};

/// A state can be four times as large as its result, so few are kept at a time.
const STATES_AT_A_TIME: usize = 4096;

/// Each portion folds its first frame anew, and that of a range can be of any width.
const RANGE_PORTIONS: usize = 16;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Frame {
    /// From the partition's start through the row's ties.
    Running,
    /// The first and last row, relative to the current one; `None` for the partition's edge.
    Rows(Option<i64>, Option<i64>),
    Range(Box<RangeFrame>),
}

impl Frame {
    /// Where each row's frame starts and ends. Only those of a range ever move back, and seldom.
    pub fn of_rows<'a>(
        &'a self,
        input: &'a Partitions,
        rows: Range<usize>,
    ) -> Result<impl Iterator<Item = (usize, usize)> + 'a> {
        let mut peers_end = 0;
        let mut ranges = if let Self::Range(range) = self { Some(range.of_rows(input, rows.clone())?) } else { None };
        Ok(input.rows(rows).map(move |(row, start, end)| match *self {
            Self::Running => {
                if peers_end <= row {
                    peers_end = (row + 1..end).find(|&later| input.new_peers.value(later)).unwrap_or(end);
                }
                (start, peers_end)
            }
            Self::Rows(first, last) => {
                let at = |offset: i64| (row as i64).saturating_add(offset).clamp(start as i64, end as i64) as usize;
                let from = first.map_or(start, at);
                (from, last.map_or(end, |last| at(last.saturating_add(1))).max(from))
            }
            Self::Range(_) => {
                let (from, to) = ranges.as_mut().and_then(Iterator::next).expect("each row has a range");
                (from as usize, to.max(from) as usize)
            }
        }))
    }

    fn has_fixed_start(&self) -> bool {
        matches!(self, Self::Running | Self::Rows(None, _))
    }

    /// Folds the rows of each frame, and has `finish` make results of the states, or `None` if one does not fit.
    /// Workers share the rows where that costs little and changes no result, as it would of a moving sum of floats.
    pub fn fold<State: Copy + Default + Send>(
        &self,
        input: &Partitions,
        (portion_rows, is_associative): (usize, bool),
        of_row: impl Fn(usize) -> State + Sync,
        combine: impl Fn(State, State) -> State + Sync,
        finish: impl Fn(Vec<State>) -> Result<Option<ArrayRef>> + Sync,
    ) -> Result<Option<Vec<ArrayRef>>> {
        let is_short =
            matches!(*self, Self::Rows(Some(first), Some(last)) if last.abs_diff(first) < portion_rows as u64);
        let least_rows = match self {
            Self::Range(_) if is_associative => portion_rows.max(input.new_peers.len() / RANGE_PORTIONS),
            _ if self.has_fixed_start() || is_short && is_associative => portion_rows,
            _ => usize::MAX,
        };

        // What frames with a fixed start have in common is folded once, which is quick beside making results.
        let mut known = (0..0, State::default());
        let portions = input.portions(least_rows, matches!(self, Self::Running)).into_iter().map(|rows| {
            if self.has_fixed_start()
                && let Some((from, to)) = self.of_rows(input, rows.clone())?.next()
            {
                let (next, state) =
                    if known.0.start == from { (known.0.end, known.1) } else { (from, State::default()) };
                known = (from..to, (next..to).fold(state, |state, row| combine(state, of_row(row))));
            }
            Ok((rows, known.clone()))
        });
        let results = map_in_parallel(portions.collect::<Result<_>>()?, |(rows, known)| {
            let (mut states, mut results) =
                (slide(self.of_rows(input, rows.clone())?, known, &of_row, &combine), Vec::new());
            for _ in rows.clone().step_by(STATES_AT_A_TIME) {
                let mut some = Vec::with_capacity(STATES_AT_A_TIME.min(rows.len()));
                some.extend(states.by_ref().take(STATES_AT_A_TIME));
                let Some(result) = finish(some)? else { return Ok(None) };
                results.push(result);
            }
            concat(&results).map(Some)
        })?;
        Ok(results.into_iter().collect())
    }
}

/// Folds the rows of each frame in constant time on average, and without subtracting, which floats and `min` would
/// not survive. The frame is split in two: the front holds the fold from each of its rows to the split, the back one
/// fold of all rows since. When the front runs out, the back becomes the new front. The first back is `known`.
/// A frame that moves back starts afresh.
fn slide<State: Copy + Default>(
    frames: impl Iterator<Item = (usize, usize)>,
    known: (Range<usize>, State),
    of_row: impl Fn(usize) -> State,
    combine: impl Fn(State, State) -> State,
) -> impl Iterator<Item = State> {
    let (mut front, mut split, mut back, mut back_end) = (Vec::new(), known.0.start, known.1, known.0.end);
    frames.map(move |(from, to)| {
        if from < split - front.len() || to < back_end {
            (split, back_end, back) = (from, from, State::default());
            front.clear();
        }
        if from > split {
            (split, back_end, back) = (back_end.max(from), back_end.max(from), State::default());
            front.clear();
            for row in (from..split).rev() {
                front.push(combine(of_row(row), front.last().copied().unwrap_or_default()));
            }
        }
        front.truncate(split - from);
        back = (back_end..to).fold(back, |back, row| combine(back, of_row(row)));
        back_end = back_end.max(to);
        front.last().map_or(back, |&front| combine(front, back))
    })
}
