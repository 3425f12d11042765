use serde::Deserialize;

use crate::formats::FormatOptions;

#[derive(Deserialize)]
pub struct Write {
    pub format: FormatOptions,
    /// Whether the text goes to PHP, and not to files.
    pub stream: bool,
    /// Whether the run has ended without rows, and PHP wants a file that holds only the schema.
    pub has_no_rows: bool,
    pub layout: Layout,
}

#[derive(Clone, Deserialize)]
pub struct Layout {
    /// For messages.
    pub destination: String,
    /// The columns that choose a row's partition, and those that are written.
    pub keys: Vec<usize>,
    pub body: Vec<usize>,
    pub max_rows_per_file: Option<usize>,
    /// Whether anything after the write wants its rows.
    pub pass_on: bool,
}
