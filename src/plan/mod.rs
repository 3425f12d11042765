//! The plan as PHP describes it, in JSON, and the events that PHP gets back. An operator or a function declares
//! its own options, and they are put together here. Those of a format stay in its folder.

mod event;
mod source;
mod step;
mod write;

use serde::Deserialize;

pub use event::{Event, Request, Staged};
pub use source::{Checks, Listed, Source};
pub use step::{KeyFilters, Slice, Spilling, Step};
pub use write::{Layout, Write};

use crate::formats::FormatOptions;
use crate::values::{ByteString, Error, Result, from_json};

/// Raised whenever the library and the extension of two builds could misunderstand each other.
pub const VERSION: u32 = 3;

#[derive(Deserialize)]
pub struct Plan {
    version: u32,
    pub settings: Settings,
    pub source: Source,
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
pub struct Settings {
    /// Zero for as many as the process may use.
    pub threads: usize,
    pub memory_bytes: usize,
    pub morsel_rows: usize,
    pub spill_directory: ByteString,
}

impl Plan {
    pub fn parse(description: &[u8]) -> Result<Self> {
        let plan: Self = from_json(description)?;
        if plan.version != VERSION {
            return Err(Error::internal(format!("the plan has version {}, not {VERSION}", plan.version)));
        }
        Ok(plan)
    }

    /// Gives the source, and then each step, the options that a handle has brought for it.
    pub fn with_formats(mut self, formats: Vec<Option<FormatOptions>>) -> Self {
        let source = match &mut self.source {
            Source::Files(format) | Source::CheckedFiles(format, _) => Some(format),
            Source::Fed { .. } => None,
        };
        let steps = self
            .steps
            .iter_mut()
            .map(|step| if let Step::Write(write) = step { Some(&mut write.format) } else { None });
        for (place, format) in
            [source].into_iter().chain(steps).zip(formats).filter_map(|(place, format)| place.zip(format))
        {
            *place = format;
        }
        self
    }
}
