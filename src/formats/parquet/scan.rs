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
}

impl BinaryReader for ReadOptions {
    fn wanted(&self) -> Wanted {
        Wanted { skip: self.offset, take: self.limit.unwrap_or(usize::MAX) }
    }

    fn open(self: Arc<Self>, file: Value, key_tests: Vec<KeyTest>) -> Result<Box<dyn OpenFile>> {
        Ok(Box::new(Scan { file: Some(ParquetExtractor::open(from_value(file)?, self, key_tests)?) }))
    }

    #[cfg(feature = "object-stores")]
    fn remote(self: Arc<Self>) -> Option<Box<crate::formats::remote::OpenRemote>> {
        Some(Box::new(move |object, file, key_tests| {
            Ok(Box::pin(super::remote::open(object, from_value(file)?, self.clone(), key_tests)))
        }))
    }
}

impl OpenFile for Scan {
    fn next_slices(&mut self, wanted: &mut Wanted, morsel_rows: usize, most_bytes: usize) -> Result<Vec<Slice>> {
        Ok(match self.file.take() {
            Some(Opened::Readable(extractor)) => {
                let slices = extractor.slices(&mut wanted.skip, &mut wanted.take, morsel_rows, most_bytes);
                slices.into_iter().map(|slice| slice.into_work(morsel_rows)).collect()
            }
            Some(Opened::Declined { rows }) => vec![wanted.decline(rows)],
            None => vec![],
        })
    }
}
