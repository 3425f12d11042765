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
    /// Text files whose bad records are set aside.
    FilesWithRejects(FormatOptions, Rejecting),
}

#[derive(Deserialize)]
pub struct Rejecting {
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
