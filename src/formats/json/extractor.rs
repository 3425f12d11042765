use serde::Deserialize;

use super::builder::{Object, Reading};
use super::cursor::Cursor;
use crate::formats::Origin;
use crate::formats::blocks::{Block, Decoded, TextFormat};
use crate::values::{Batch, Field, Result};

/// The parser recurses, so deeper records go to PHP whatever the user's limit.
const DEEPEST: usize = 64;

#[derive(Debug, Deserialize)]
pub struct JsonExtractor {
    fields: Vec<Field>,
    /// One for each field that is in the files.
    readings: Vec<Reading>,
    /// The names that records may have besides.
    skipped: Vec<String>,
    allows_other_names: bool,
    max_depth: usize,
    longest_record: usize,
}

#[derive(Debug, Deserialize)]
pub struct JsonFile {
    columns: Vec<Origin<()>>,
}

impl TextFormat for JsonExtractor {
    type Layout = JsonFile;

    fn decode(&self, file: &JsonFile, block: Block) -> Result<Decoded> {
        block.lines(|pieces| self.convert(file, pieces))
    }
}

impl JsonExtractor {
    fn convert(&self, file: &JsonFile, pieces: &[&[u8]]) -> Result<Option<Batch>> {
        let origins = file.columns.iter().zip(&self.fields);
        let body = origins.filter(|(origin, _)| matches!(origin, Origin::Body(()))).map(|(_, field)| field);
        let mut records = Object::new(body.zip(&self.readings), &self.skipped, self.allows_other_names);
        let read = pieces.iter().try_for_each(|lines| self.read_lines(lines, &mut records));
        let read = read.and_then(|()| records.finish());
        read.map(|(columns, rows)| Origin::complete(&file.columns, &self.fields, columns, rows)).transpose()
    }

    fn read_lines(&self, lines: &[u8], records: &mut Object) -> Option<()> {
        simdutf8::basic::from_utf8(lines).ok()?;
        let mut cursor = Cursor::new(lines, self.max_depth.min(DEEPEST));
        while cursor.position < lines.len() {
            let start = cursor.position;
            if cursor.peek()? != b'\n' {
                records.read(&mut cursor)?;
            }
            (cursor.accept(b'\n') && cursor.position - start <= self.longest_record).then_some(())?;
        }
        Some(())
    }
}
