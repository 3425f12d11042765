use serde::Deserialize;
use serde_json::Value;

use crate::formats::FormatOptions;
use crate::formats::blocks::Location;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Batches that PHP supplies. Unless `parallel`, each goes through whole before the next is asked for.
    Fed {
        parallel: bool,
    },
    Files(FormatOptions),
    /// Text files whose lines are counted.
    CheckedFiles(FormatOptions, Checks),
}

#[derive(Clone, Copy, Deserialize)]
pub struct Checks {
    /// Whether bad records are set aside.
    pub rejects: bool,
    /// Whether the last two columns are each row's offset and line. The reader fills them with a constant: the line on
    /// which the file's records start.
    pub places: bool,
    /// Whether a record is judged only once the rows before it have been taken, since the read may end there.
    pub lockstep: bool,
}

/// The next file of a text source.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listed {
    Native {
        #[serde(flatten)]
        location: Location,
        /// The format's own.
        #[serde(flatten)]
        layout: Value,
    },
    /// A file that PHP reads whole.
    Php,
}
