//! Parquet as the pipeline reads it.

use std::sync::Arc;

use serde_json::Value;

use super::extractor::{Opened, ParquetExtractor, ReadOptions};
use crate::formats::reader::{BinaryReader, OpenFile, Slice, Wanted};
use crate::hashing::KeyTest;
use crate::values::{Result, from_value};

struct Scan {
    /// Taken by the first call, as the footer tells of all slices.
    file: Option<Opened>,
    slice_bytes: usize,
}

impl BinaryReader for ReadOptions {
    fn wanted(&self) -> Wanted {
        Wanted { skip: self.offset, take: self.limit.unwrap_or(usize::MAX) }
    }

    fn open(self: Arc<Self>, file: Value, key_tests: Vec<KeyTest>) -> Result<Box<dyn OpenFile>> {
        // Every slice sets up each column and its dictionary anew, so very wide files take larger slices.
        let slice_bytes = (self.fields.len() << 16).max(16 << 20);
        Ok(Box::new(Scan { file: Some(ParquetExtractor::open(from_value(file)?, self, key_tests)?), slice_bytes }))
    }
}

impl OpenFile for Scan {
    fn next_slices(&mut self, wanted: &mut Wanted, morsel_rows: usize, most_bytes: usize) -> Result<Vec<Slice>> {
        let Wanted { skip, take } = wanted;
        Ok(match self.file.take() {
            Some(Opened::Readable(extractor)) => {
                let slices = extractor.slices(skip, take, morsel_rows, most_bytes.min(self.slice_bytes)).into_iter();
                let slices = slices.map(|slice| Slice::Native {
                    bytes: slice.bytes,
                    stored_bytes: slice.share_of_file(),
                    read: Box::new(move |consume| slice.read(morsel_rows, consume)),
                });
                slices.collect()
            }
            Some(Opened::Declined { rows }) => {
                let (from, to) = (rows.min(*skip), rows.min(skip.saturating_add(*take)));
                (*skip, *take) = (*skip - from, *take - (to - from));
                vec![Slice::Declined(Some(from as u64..to as u64))]
            }
            None => vec![],
        })
    }
}
