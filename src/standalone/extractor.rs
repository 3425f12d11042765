use std::path::Path;

use crate::formats::FormatOptions;
use crate::formats::file_version::FileVersion;
use crate::values::{Batch, ByteString, Error, Field, Result, from_value};

pub struct Extractor {
    pub fields: Vec<Field>,
    pub batches: Box<dyn Iterator<Item = Result<Batch>>>,
}

pub fn format_options(name: &str, options: serde_json::Value) -> Result<FormatOptions> {
    from_value(serde_json::json!({ name: options }))
}

pub fn in_plan(path: &Path) -> ByteString {
    ByteString(path.as_os_str().as_encoded_bytes().into())
}

pub fn version_of(path: &Path) -> Result<FileVersion> {
    let state = path.metadata().map_err(|cause| Error::io("open", path, &cause))?;
    match state.is_file() {
        true => Ok(FileVersion::of_state(&state)),
        false => Err(unreadable(path, "it is not a regular file")),
    }
}

/// The places among `names` of the columns that are `wanted`, or of all.
pub fn choose(path: &Path, names: &[&str], wanted: Option<&[String]>) -> Result<Vec<usize>> {
    let mut places = foldhash::HashMap::default();
    for (place, &name) in names.iter().enumerate() {
        places.entry(name).and_modify(|only| *only = None).or_insert(Some(place));
    }
    let place = |name: &str| match places.get(name) {
        Some(&Some(place)) => Ok(place),
        Some(None) => Err(unreadable(path, format!("it has two columns \"{name}\". Choose others with \"columns\""))),
        None => Err(unreadable(path, format!("it has no column \"{name}\", only \"{}\"", names.join("\", \"")))),
    };
    match wanted {
        Some(wanted) => wanted.iter().map(|name| place(name)).collect(),
        None => names.iter().map(|name| place(name)).collect(),
    }
}

pub fn unreadable(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::BadFile { message: format!("Cannot read \"{}\": {why}.", path.display()) }
}
