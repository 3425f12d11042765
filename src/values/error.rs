use std::fmt::Display;
use std::io;
use std::path::Path;

use arrow_schema::ArrowError;
use serde::Serialize;

use super::panic::Panic;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run stopped. PHP turns each kind into its exception.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Error {
    Io {
        message: String,
    },
    /// A file is damaged, or does not hold what the plan expects.
    BadFile {
        message: String,
    },
    /// A file holds a value that the schema, taken from other files, has no room for.
    InferredSchema {
        message: String,
    },
    /// A write's own failure, as opposed to one of the steps before it.
    Write {
        destination: String,
        message: String,
    },
    /// Something that cannot spill is larger than the memory budget.
    Memory {
        what: &'static str,
        limit: usize,
    },
    /// The total of an aggregation, given by its position, does not fit its type.
    Overflow {
        step: usize,
        aggregation: usize,
    },
    /// PHP failed while it answered a request, and keeps the exception under this number.
    Host {
        failure: usize,
    },
    /// Our own bug.
    Internal {
        message: String,
    },
}

impl Error {
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::Io { message: format!("Cannot {action} \"{}\": {cause}.", path.display()) }
    }

    pub fn damaged(path: &Path, format: &str, cause: impl Display) -> Self {
        Self::BadFile {
            message: format!(
                "\"{}\" is not a whole, valid {format} file ({cause}). If a write was cut short, write the file again, or \
                 move it out of the dataset.",
                path.display(),
            ),
        }
    }

    /// Blames a write for an I/O error.
    pub fn in_write_to(self, destination: &str) -> Self {
        match self {
            Self::Io { message } => Self::Write { destination: destination.into(), message },
            other => other,
        }
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::Internal { message: message.to_string() }
    }
}

impl From<ArrowError> for Error {
    fn from(cause: ArrowError) -> Self {
        Self::internal(cause)
    }
}

impl From<Panic> for Error {
    fn from(panic: Panic) -> Self {
        Self::internal(panic.with_place())
    }
}
