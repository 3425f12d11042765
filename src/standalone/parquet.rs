use std::path::Path;

use serde_json::{Value, json};

use super::extractor::{Extractor, choose, format_options, in_plan, unreadable, version_of};
use super::loader::Loader;
use crate::formats::parquet::{Limits, describe};
use crate::formats::reader::{Reader, Slice};
use crate::values::{Error, Field, Result};

const BATCH_ROWS: usize = 16_384;
const SLICE_BYTES: usize = 16 << 20;

pub fn extractor(path: &Path, columns: Option<&[String]>) -> Result<Extractor> {
    let (version, footer) = (version_of(path)?, describe(path, &Limits::default())?);
    let names = footer.fields.iter().map(|field| &field.name).chain(footer.unreadable.iter().map(|(name, _)| name));
    let field = |place: usize| {
        footer.fields.get(place).cloned().ok_or_else(|| {
            let (name, ty) = &footer.unreadable[place - footer.fields.len()];
            unreadable(path, format!("no type holds \"{name}\", which is {ty}. Choose others with \"columns\""))
        })
    };
    let places = choose(path, &names.map(String::as_str).collect::<Vec<_>>(), columns)?;
    let fields = places.into_iter().map(field).collect::<Result<Vec<_>>>()?;

    let options = json!({"fields": fields, "conjuncts": [], "offset": 0, "is_inferred": false});
    let Reader::Binary(reader) = format_options("parquet", options)?.into_reader()? else {
        return Err(Error::internal("Parquet is read as text"));
    };
    let (mut wanted, origins) = (reader.wanted(), vec![json!({"body": null}); fields.len()]);
    let mut file = reader.open(json!({"path": in_plan(path), "version": version, "columns": origins}), vec![])?;
    let path = path.to_owned();
    let batches = file.next_slices(&mut wanted, BATCH_ROWS, SLICE_BYTES)?.into_iter().flat_map(move |slice| {
        let mut batches = vec![];
        let outcome = match slice {
            Slice::Native { read, .. } => read(&mut |batch, _| batches.push(Ok(batch))),
            Slice::Declined(_) | Slice::Declinable { .. } => {
                Err(unreadable(&path, "its columns need a cast. Read it with from_parquet()"))
            }
        };
        batches.into_iter().chain(outcome.err().map(Err))
    });
    Ok(Extractor { fields, batches: Box::new(batches) })
}

/// With the levels that the library has by default.
pub fn codec_named(name: &str) -> Option<Value> {
    match name {
        "gzip" => Some(json!({"gzip": 9})),
        "zstd" => Some(json!({"zstd": 3})),
        "snappy" | "lz4" | "brotli" | "uncompressed" => Some(name.into()),
        _ => None,
    }
}

pub fn loader(path: &Path, fields: Vec<Field>, codec: Option<Value>, overwrites: bool) -> Result<Loader> {
    let options = json!({
        "fields": fields,
        "codec": codec.unwrap_or("snappy".into()),
        "row_group_bytes": 32 << 20,
        "page_bytes": 128 << 10,
        "page_rows": 1000,
        "dictionary": true,
        "version": 1,
    });
    Loader::create(path, fields, format_options("parquet", options)?.into_writer()?, overwrites)
}
