//! How a file stores its columns, by which PHP tells whether another engine would read them as this one does.

use std::collections::BTreeSet;
use std::path::Path;

use arrow_schema::{DataType, Field as ArrowField};
use parquet::file::metadata::PageIndexPolicy;
use serde::Serialize;

use super::extractor::{description_of, local, read_footer};
use super::legacy_calendar::is_legacy;
use super::limits::Limits;
use crate::formats::columnar::Description;
use crate::formats::file_version::PinnedFile;
use crate::values::Result;

#[derive(Serialize)]
pub struct Storage {
    #[serde(flatten)]
    description: Description,
    leaves: Vec<Leaf>,
}

#[derive(Serialize)]
struct Leaf {
    path: Vec<String>,
    /// The physical type and its annotation, such as `INT32 DATE`.
    stored: String,
    /// The Arrow type that it is decoded into.
    decoded: String,
    is_legacy: bool,
    codecs: BTreeSet<String>,
}

pub fn storage(path: &Path, limits: &Limits) -> Result<Storage> {
    let footer = read_footer(path, &local(path, PinnedFile::open_current(path))?, PageIndexPolicy::Skip, limits)?;
    let groups = footer.metadata().row_groups();
    let fields = footer.schema().fields().iter().flat_map(|field| leaves_of(field));
    let leaves = footer.parquet_schema().columns().iter().zip(fields).enumerate().map(|(at, (column, field))| Leaf {
        path: column.path().parts().to_vec(),
        stored: format!("{} {}", column.physical_type(), column.converted_type()),
        decoded: field.data_type().to_string(),
        is_legacy: is_legacy(field),
        codecs: groups.iter().map(|group| format!("{:?}", group.column(at).compression_codec())).collect(),
    });
    Ok(Storage { description: description_of(&footer), leaves: leaves.collect() })
}

fn leaves_of(field: &ArrowField) -> Vec<&ArrowField> {
    match field.data_type() {
        DataType::List(inner) | DataType::Map(inner, _) => leaves_of(inner),
        DataType::Struct(fields) => fields.iter().flat_map(|field| leaves_of(field)).collect(),
        _ => vec![field],
    }
}
