use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;
use serde::Deserialize;

pub struct Partitions<'a> {
    /// Where each starts, and then where the last ends.
    pub starts: &'a [usize],
    /// The rows that do not tie with the one before.
    pub new_peers: &'a BooleanBuffer,
    pub argument: Option<&'a ArrayRef>,
}

impl Partitions<'_> {
    /// Each row with the bounds of its partition.
    pub fn rows(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.starts.windows(2).flat_map(|ends| (ends[0]..ends[1]).map(|row| (row, ends[0], ends[1])))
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
    pub fn of_rows<'a>(self, input: &'a Partitions) -> impl Iterator<Item = (usize, usize)> + 'a {
        let mut peers_end = 0;
        input.rows().map(move |(row, start, end)| match self {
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
}

/// Folds the rows of each frame in constant time on average, and without subtracting, which floats and `min` would
/// not survive. The frame is split in two: the front holds the fold from each of its rows to the split, the back one
/// fold of all rows since. When the front runs out, the back becomes the new front.
pub fn slide<State: Copy + Default>(
    frames: impl Iterator<Item = (usize, usize)>,
    of_row: impl Fn(usize) -> State,
    combine: impl Fn(State, State) -> State,
) -> impl Iterator<Item = State> {
    let (mut front, mut split, mut back, mut back_end) = (Vec::new(), 0, State::default(), 0);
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
