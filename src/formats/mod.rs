//! Readers and writers of files. They know nothing of threads: the pipeline runs their pieces of work.

pub mod arrow;
pub mod csv;
#[cfg(feature = "excel")]
pub mod excel;
pub mod floe;
pub mod json;
pub mod parquet;
pub mod snappy;
mod text;
pub mod xml;

/// All that the plan and the pipeline know of those folders.
const FORMATS: &[Format] = &[
    arrow::FORMAT,
    csv::FORMAT,
    #[cfg(feature = "excel")]
    excel::FORMAT,
    floe::FORMAT,
    json::FORMAT,
    parquet::FORMAT,
    text::FORMAT,
    xml::FORMAT,
];

pub mod archive;
pub mod blocks;
mod cells;
pub mod codec;
pub mod columnar;
pub mod copy_text;
pub mod encoding;
pub mod file_version;
mod format;
mod gzip;
pub mod markup;
mod origin;
mod parsing;
pub mod reader;
pub mod rejects;
#[cfg(feature = "object-stores")]
pub mod remote;
mod slice;
mod staged_file;
mod vector;
pub mod writer;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use format::Format;
pub use origin::Origin;
pub use staged_file::StagedFile;

use crate::values::{Error, Result};

/// One entry: a format's name, and options of a type that only its folder knows.
#[derive(Clone, Deserialize)]
pub struct FormatOptions(BTreeMap<String, Value>);

impl FormatOptions {
    pub fn into_reader(self) -> Result<reader::Reader> {
        self.find().and_then(|(format, options)| (format.reader)(options))
    }

    pub fn into_writer(self) -> Result<writer::Writer> {
        self.find().and_then(|(format, options)| (format.writer)(options))
    }

    fn find(mut self) -> Result<(&'static Format, Value)> {
        let (name, options) = self.0.pop_first().unwrap_or_default();
        let format = FORMATS.iter().find(|format| format.name == name);
        Ok((format.ok_or_else(|| Error::internal(format!("there is no format \"{name}\"")))?, options))
    }
}
