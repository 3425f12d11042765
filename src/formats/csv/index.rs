use super::{Dialect, VectorLevel, scalar_scan, vector_scan};

/// Where the fields and records of some bytes are. The bytes start at a record, and may end inside one.
#[derive(Debug, PartialEq)]
pub struct Index {
    /// Zero, then the position after each separator or line break outside quotes.
    pub starts: Vec<u32>,
    /// For each line break outside quotes, its place in `starts`. CRLF counts as two, around a blank record.
    pub breaks: Vec<u32>,
    /// Whether a whole record has text after a closing quote.
    pub malformed: bool,
}

impl Index {
    pub fn scan(bytes: &[u8], dialect: Dialect) -> Self {
        assert!(u32::try_from(bytes.len()).is_ok(), "a CSV block is too large to index");
        vector_scan::scan(bytes, dialect, VectorLevel::best()).unwrap_or_else(|| scalar_scan::scan(bytes, dialect))
    }

    pub fn for_bytes(length: usize) -> Self {
        let mut starts = Vec::with_capacity(length / 6 + 65);
        starts.push(0);
        Self { starts, breaks: Vec::with_capacity(length / 64), malformed: false }
    }

    /// The length of the whole records.
    pub fn consumed(&self) -> usize {
        self.breaks.last().map_or(0, |&last| self.starts[last as usize] as usize)
    }

    /// The first field of each record that is not blank. `None` if one has too few cells, or a filled surplus one.
    pub fn records(&self, width: usize) -> Option<Vec<u32>> {
        let mut records = Vec::with_capacity(self.breaks.len());
        let all_empty = |from: usize, to: usize| (self.starts[to] - self.starts[from]) as usize == to - from;
        let mut first = 0;
        for &end in &self.breaks {
            let end = end as usize;
            if !all_empty(first, end) {
                if end - first != width && (end - first < width || !all_empty(first + width, end)) {
                    return None;
                }
                records.push(first as u32);
            }
            first = end;
        }
        (!self.malformed).then_some(records)
    }
}
