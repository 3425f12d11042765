//! What a run tells PHP.

use std::ops::Range;

use serde::Serialize;

use crate::values::Error;

#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Comes with a batch of output.
    Rows,
    Waiting,
    Request(Request),
    Failed(Error),
    Done,
}

/// What a run asks of PHP. Steps are numbered as in the plan, files in the order that PHP gave them.
#[derive(Debug, Serialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum Request {
    /// The next batch of a fed source. No batch ends it.
    Input,
    /// The next file of the source, as a value; null after the last.
    File,
    /// Start reading a file that the native reader declined, or a range of it: bytes of a text, or else rows.
    /// A third number is that of the records before the range. Gives the first batch.
    Read { file: usize, range: Option<Vec<u64>> },
    /// The next batch of that read. No batch ends it.
    More,
    /// Judge the attached records, which a reader has set aside: their offsets, the lines of their block above them,
    /// and their texts. Gives the rows of those that are sound after all, and as a value which ones they are.
    Judge { file: usize, lines_above: usize },
    /// About `length` more bytes of a streamed file; none at its end. No earlier file than `oldest_file`, and
    /// nothing of this one before `keep_from`, will be asked for again.
    Bytes { file: usize, length: usize, keep_from: u64, oldest_file: usize },
    /// The bytes for the attached batch, which a text format declined.
    Encode { step: usize, first_row: usize },
    /// Text for a write that goes to a stream.
    Output {
        step: usize,
        #[serde(skip)]
        bytes: Vec<u8>,
    },
    /// The next batch of a join's right side. No batch ends it.
    Right { step: usize },
    /// One of a step's key filters, if there is one to be had.
    KeyFilter { step: usize, number: usize },
    /// Run a step on the attached batch, which a kernel declined. If it names the rows that the kernel `rejects`, an
    /// answer with no batch lets just those go. A check attaches only the rows that it names.
    Step { step: usize, first_row: usize, rejects: Vec<u32> },
    /// The staging directory of a write, as a value.
    Directory { step: usize },
    /// A write is complete. The attached batch holds the values of its partitions.
    Staged { step: usize, files: Vec<Staged> },
}

#[derive(Debug, Serialize)]
pub struct Staged {
    pub name: String,
    pub partition: usize,
    pub part: usize,
}

impl Request {
    pub fn read(file: usize, range: Option<Range<u64>>, records_before: Option<u64>) -> Self {
        Self::Read {
            file,
            range: range.map(|range| [range.start, range.end].into_iter().chain(records_before).collect()),
        }
    }
}
