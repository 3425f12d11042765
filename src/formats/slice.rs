//! The pieces that a binary format cuts a file into.

use std::ops::Range;

use crate::values::{Batch, Result};

/// The rows that a scan has yet to pass over, and the most that it wants after them.
pub struct Wanted {
    pub skip: usize,
    pub take: usize,
}

impl Wanted {
    /// Leaves to PHP what is wanted of a file with so many rows.
    pub fn decline(&mut self, rows: usize) -> Slice {
        let rows = self.of_next(rows);
        Slice::Declined(Some(rows.start as u64..rows.end as u64))
    }

    /// Which of so many more rows it wants. It then wants those no more.
    pub fn of_next(&mut self, rows: usize) -> Range<usize> {
        let (from, to) = (rows.min(self.skip), rows.min(self.skip.saturating_add(self.take)));
        (self.skip, self.take) = (self.skip - from, self.take - (to - from));
        from..to
    }
}

pub enum Slice {
    Native {
        /// About what it decodes to.
        bytes: usize,
        /// Its share of the file, for progress.
        stored_bytes: usize,
        read: Box<ReadSlice>,
    },
    /// Stored bytes that give one batch. If they give none, PHP reads these rows.
    Declinable { bytes: usize, rows: Range<u64>, read: Box<dyn FnOnce() -> Option<Batch> + Send> },
    /// Rows that PHP must read, or `None` for all of the file.
    Declined(Option<Range<u64>>),
}

/// Gives each batch, with how many rows were looked at for it.
type ReadSlice = dyn FnOnce(&mut dyn FnMut(Batch, usize)) -> Result<()> + Send;
