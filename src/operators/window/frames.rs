use std::ops::Range;

use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;
use serde::Deserialize;

use crate::values::{Result, concat, map_in_parallel};

/// A state can be four times as large as its result, so few are kept at a time.
const STATES_AT_A_TIME: usize = 4096;

pub struct Partitions<'a> {
    /// Where each starts, and then where the last ends.
    pub starts: &'a [usize],
    /// The rows that do not tie with the one before.
    pub new_peers: &'a BooleanBuffer,
    pub argument: Option<&'a ArrayRef>,
}

impl Partitions<'_> {
    /// Each of these rows with the bounds of its partition.
    pub fn rows(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, usize, usize)> {
        let [first, last] = [rows.start + 1, rows.end].map(|row| self.starts.partition_point(|&start| start < row));
        self.starts[first - 1..=last]
            .windows(2)
            .flat_map(move |ends| (ends[0].max(rows.start)..ends[1].min(rows.end)).map(|row| (row, ends[0], ends[1])))
    }

    /// Cuts all the rows into portions for workers, of at least `least_rows` each.
    pub fn portions(&self, least_rows: usize, keeps_peers: bool) -> Vec<Range<usize>> {
        let (mut portions, mut from, end) = (Vec::new(), 0, self.new_peers.len());
        while from < end {
            let near = if (end - from) / 2 < least_rows { end } else { from + least_rows };
            let to = (near..end).find(|&row| !keeps_peers || self.new_peers.value(row)).unwrap_or(end);
            portions.push(from..to);
            from = to;
        }
        portions
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Frame {
    /// From the partition's start through the row's ties.
    Running,
    /// The first and last row, relative to the current one; `None` for the partition's edge.
    Rows(Option<i64>, Option<i64>),
}

impl Frame {
    /// Where each row's frame starts and ends. Neither ever moves back.
    fn of_rows<'a>(self, input: &'a Partitions, rows: Range<usize>) -> impl Iterator<Item = (usize, usize)> + 'a {
        let mut peers_end = 0;
        input.rows(rows).map(move |(row, start, end)| match self {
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
        })
    }

    fn has_fixed_start(self) -> bool {
        matches!(self, Self::Running | Self::Rows(None, _))
    }

    /// Folds the rows of each frame, and has `finish` make results of the states, or `None` if one does not fit.
    /// Workers share the rows where that costs little and changes no result, as it would of a moving sum of floats.
    pub fn fold<State: Copy + Default + Send>(
        self,
        input: &Partitions,
        (portion_rows, is_associative): (usize, bool),
        of_row: impl Fn(usize) -> State + Sync,
        combine: impl Fn(State, State) -> State + Sync,
        finish: impl Fn(Vec<State>) -> Result<Option<ArrayRef>> + Sync,
    ) -> Result<Option<Vec<ArrayRef>>> {
        let is_short =
            matches!(self, Self::Rows(Some(first), Some(last)) if last.abs_diff(first) < portion_rows as u64);
        let least_rows = if self.has_fixed_start() || is_short && is_associative { portion_rows } else { usize::MAX };

        // What frames with a fixed start have in common is folded once, which is quick beside making results.
        let mut known = (0..0, State::default());
        let portions = input.portions(least_rows, matches!(self, Self::Running)).into_iter().map(|rows| {
            if let Some((from, to)) = self.of_rows(input, rows.clone()).next().filter(|_| self.has_fixed_start()) {
                let (next, state) =
                    if known.0.start == from { (known.0.end, known.1) } else { (from, State::default()) };
                known = (from..to, (next..to).fold(state, |state, row| combine(state, of_row(row))));
            }
            (rows, known.clone())
        });
        let results = map_in_parallel(portions.collect(), |(rows, known)| {
            let (mut states, mut results) =
                (slide(self.of_rows(input, rows.clone()), known, &of_row, &combine), Vec::new());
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
fn slide<State: Copy + Default>(
    frames: impl Iterator<Item = (usize, usize)>,
    known: (Range<usize>, State),
    of_row: impl Fn(usize) -> State,
    combine: impl Fn(State, State) -> State,
) -> impl Iterator<Item = State> {
    let (mut front, mut split, mut back, mut back_end) = (Vec::new(), known.0.start, known.1, known.0.end);
    frames.map(move |(from, to)| {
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
