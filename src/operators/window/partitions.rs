use std::ops::Range;

use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;

pub struct Partitions<'a> {
    /// Where each starts, and then where the last ends.
    pub starts: &'a [usize],
    /// The rows that do not tie with the one before.
    pub new_peers: &'a BooleanBuffer,
    pub argument: Option<&'a ArrayRef>,
    /// The column that orders the rows, if the frame reaches by its values.
    pub key: Option<&'a ArrayRef>,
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
